"""An agent's job cannot do what it is there for, and still ends without an error.

With a `prompt`, claude-code-action allows no command by itself, so a review that is told to use
`gh pr comment` posts nothing. With no `prompt`, it waits for a mention, which a schedule never
brings. Gemini CLI refuses to start in a folder that it does not trust.

Allow the command, give a prompt, or set `GEMINI_CLI_TRUST_WORKSPACE` if the checkout is your own.

```yaml bad .github/workflows/review.yml
on: pull_request
jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: anthropics/claude-code-action@v1
        with:
          prompt: Post a review with gh pr comment.
```

```yaml good .github/workflows/review.yml
on: pull_request
jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: anthropics/claude-code-action@v1
        with:
          prompt: Post a review with gh pr comment.
          claude_args: --allowedTools "Bash(gh pr comment *)"
```
"""

import re
from collections.abc import Iterator

from mcplint.clients.ci.keys import ANSWERS_MENTIONS
from mcplint.lint.rule import Context, Rule
from mcplint.model.calls import BASH, Call
from mcplint.model.faults import Fault
from mcplint.model.grants import Effect
from mcplint.model.session import Session
from mcplint.syntax.tree import Scalar, entries_of
from mcplint.values.patterns import ANY

_POSTS = r"(?<!not use )(?<!not use `)\bgh (?:pr|issue) (?:comment|review|edit|create)\b"
_BRING_NO_MENTION = {"push", "schedule", "workflow_dispatch", "workflow_run", "release"}
_TRUST = "GEMINI_CLI_TRUST_WORKSPACE"


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    in_ci = session.in_ci
    if in_ci is None or in_ci.action is None or in_ci.unread:
        return
    if "/claude-code-action@" in in_ci.action.text:
        yield from _of_claude(session, in_ci.action, in_ci.prompt)
    elif "/run-gemini-cli@" in in_ci.action.text and not _is_trusted(session, in_ci.action):
        message = "from version 0.39.1, Gemini CLI stops in a folder that it does not trust"
        help = f"if the checkout is your own code, set `{_TRUST}: true` in the step's `env`"
        yield Fault(in_ci.action.span, message, help)


def _of_claude(session: Session, action: Scalar, prompt: Scalar | None) -> Iterator[Fault]:
    events = {grant.keys[-1] for grant in session.grants if grant.kind == "trigger"}
    if prompt is None and events and events <= _BRING_NO_MENTION:
        message = "with no `prompt` this waits for a mention, and none of its events brings one"
        yield Fault(action.span, message, "give it a `prompt`")
    if prompt is None or ANSWERS_MENTIONS in session.settings:
        return
    rules = [each for each in (*session.grants, *session.inherited) if each.effect is Effect.ALLOW]
    for command in dict.fromkeys(re.findall(_POSTS, prompt.text)):
        wanted = Call(BASH, f"{command} {ANY}")
        if not any(call.overlaps(wanted) for rule in rules for call in rule.calls):
            help = f"add `Bash({command} *)` to `--allowedTools`"
            yield Fault(
                prompt.find(command), f"no rule allows `{command}`, and nobody is asked", help
            )


def _is_trusted(session: Session, action: Scalar) -> bool:
    inputs = entries_of(session.settings["with"].value if "with" in session.settings else None)
    return "gemini_cli_version" in inputs or _TRUST in action.source.text


RULE = Rule(
    id="idle-job", topic="tools", severity="note", manual=__doc__, check_session=check_session
)
