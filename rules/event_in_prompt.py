"""A stranger's text is placed in the prompt of an agent that can write.

`${{ github.event.issue.title }}` is filled in before the agent starts, so the agent cannot tell it
from your own instructions. It is a warning where anyone can start the job, and otherwise a note.

Give the agent the issue's number, and let it fetch the text as data.

```yaml bad .github/workflows/sort.yml
on: issues
jobs:
  sort:
    runs-on: ubuntu-latest
    permissions: {issues: write}
    steps:
      - uses: anthropics/claude-code-action@v1
        with:
          prompt: "Label this: ${{ github.event.issue.title }}"
          claude_args: --allowedTools "Bash(gh issue edit *)"
```

```yaml good .github/workflows/sort.yml
on: issues
jobs:
  sort:
    runs-on: ubuntu-latest
    permissions: {issues: write}
    steps:
      - uses: anthropics/claude-code-action@v1
        with:
          prompt: "Label issue ${{ github.event.issue.number }}"
          claude_args: --allowedTools "Bash(gh issue view *),Bash(gh issue edit *)"
```
"""

import re
from collections.abc import Iterator

from mcplint.lint.rule import Context, Rule
from mcplint.model.faults import Fault, Related
from mcplint.model.grants import Effect
from mcplint.model.session import Session

_STRANGERS_TEXT = (
    r"github\.event\.(?:issue|pull_request|comment|discussion|review)\.(?:title|body)\b"
)
_WRITES = r"(?<!id-token): write|write-all"


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    in_ci = session.in_ci
    placed = re.search(_STRANGERS_TEXT, in_ci.prompt.text) if in_ci and in_ci.prompt else None
    if in_ci is None or in_ci.prompt is None or placed is None:
        return
    token = next((each for each in session.grants if each.keys == ("permissions",)), None)
    has_tools = any(each.is_a_rule and each.effect is Effect.ALLOW for each in session.grants)
    if token and has_tools and re.search(_WRITES, token.scope):
        yield Fault(
            in_ci.prompt.find(placed[0]),
            f"`{placed[0]}` is a stranger's text, and becomes a part of this agent's instructions",
            "give the agent the number, and let it fetch the text",
            "warning" if in_ci.open_trigger else "note",
            (Related(token.span, "its token can write"),),
        )


RULE = Rule(
    id="event-in-prompt",
    topic="reach",
    severity="warning",
    manual=__doc__,
    check_session=check_session,
)
