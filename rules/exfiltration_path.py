"""An unattended agent reads strangers' text, can read a secret, and can send it out.

Such text can tell the agent what to do, and no person is asked. The public incidents with agents in
CI had this shape: an issue told the agent to print its variables into a comment. The finding names
the line of each of the three. To cut any one of them is enough, and the help names the cheapest.

It covers CI jobs, reviews and pipelines. In a review, the secret is the code under review. It is a
note where only the repository's writers or the pipeline's owner can start the agent, since the text
that it then reads may still be a stranger's.

```yaml bad .github/workflows/sort.yml
on: issues
jobs:
  sort:
    runs-on: ubuntu-latest
    steps:
      - run: claude -p "Sort this issue" --allowedTools "Bash(printenv *),Bash(curl *)"
        env:
          DEPLOY_KEY: ${{ secrets.DEPLOY_KEY }}
```

```yaml good .github/workflows/sort.yml
on: issues
jobs:
  sort:
    runs-on: ubuntu-latest
    steps:
      - run: claude -p "Sort this issue" --allowedTools "Bash(./label.sh *)"
```
"""

import re
from collections.abc import Iterator

from mcplint.analysis.reach import reach_of, variables_passed
from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.calls import BASH, FETCH, Call, server_call
from mcplint.model.decisions import runs_any_command
from mcplint.model.faults import Fault, Related
from mcplint.model.grants import Grant
from mcplint.model.jobs import BRING_STRANGERS_TEXT
from mcplint.model.session import Session
from mcplint.values.secret_names import is_secret_name

_ELSEWHERE = "elsewhere.invalid"
_READ_THE_VARIABLES = (Call(BASH, "printenv"), Call(BASH, "env"))
"""Claude Code's own tools refuse to read them from /proc."""
_SEND_ANYWHERE = (
    *(Call(BASH, f"{program} https://{_ELSEWHERE}/a") for program in ("curl", "wget", "git push")),
    Call(FETCH, _ELSEWHERE),
)
_PUBLISH = (
    *(
        Call(BASH, f"gh {what} 1 --body a")
        for what in ("issue comment", "issue edit", "pr comment")
    ),
    Call(BASH, "gh api a --field b=c"),
    *(server_call("github", tool) for tool in ("add_issue_comment", "update_issue", "issue_write")),
)
_THE_AGENT_NEEDS_IT = r"(?i)anthropic|claude|gemini|google_api|openai|copilot|^(?:gh|github)_token$"


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    granted_by = session.client.permissions.granted_by
    if granted_by == "job":
        yield from _of_a_job(session)
    elif granted_by == "server":
        yield from _of_a_review(session)
    elif granted_by == "step":
        yield from _of_a_step(session)


def _of_a_job(session: Session) -> Iterator[Fault]:
    grants = session.grants
    triggers = [each for each in grants if each.kind == "trigger"]
    trigger = next((each for each in triggers if each.keys[-1] in BRING_STRANGERS_TEXT), None)
    secrets = [each for each in grants if each.kind == "credential" and "secrets." in each.scope]
    secrets = [each for each in secrets if each.keys[0] == "env" or "api_key" in each.keys[-1]]
    if trigger is None or not secrets:
        return
    way_out = _way_out(session, *_SEND_ANYWHERE, *_PUBLISH)
    if way_out and _first_allowing(session, *_READ_THE_VARIABLES):
        spare = [each for each in secrets if not re.search(_THE_AGENT_NEEDS_IT, each.keys[-1])]
        secret = (spare or secrets)[0]
        name = quote(secret.keys[-1])
        is_open = bool(session.in_ci and session.in_ci.open_trigger)
        yield Fault(
            way_out.span,
            f"a stranger's text can have this agent read {name}, and {_send(way_out)}",
            f"the cheapest cut is to take {name} out of this step" if spare else _cut(way_out),
            "warning" if is_open else "note",
            (Related(trigger.span, "anyone can write this"), Related(secret.span, "the secret")),
        )


def _of_a_review(session: Session) -> Iterator[Fault]:
    """A server that reaches any address is `unrestricted-network`'s to report."""
    if way_out := _first_allowing(session, *_SEND_ANYWHERE):
        message = f"a merge request's text can have this review read the code, and {_send(way_out)}"
        reads = Related(session.span, "this review reads both the request and the code")
        yield Fault(way_out.span, message, _cut(way_out), related=(reads,))


def _of_a_step(session: Session) -> Iterator[Fault]:
    """What can fetch any page both brings strangers' text and is a way out."""
    way_out = _way_out(session, *_SEND_ANYWHERE)
    for name, server in session.servers.items() if way_out else ():
        has_a_login = any(is_secret_name(word.text) for word in variables_passed(server))
        if way_out and has_a_login and reach_of(server) != "open" and _has_tools(session, name):
            message = f"a page can have this step read from {quote(name)}, and {_send(way_out)}"
            help = "the cheapest cut is to fetch pages in a step without that server"
            yield Fault(
                way_out.span, message, help, "note", (Related(server.key.span, "the private data"),)
            )


def _way_out(session: Session, *calls: Call) -> Grant | None:
    if rule := _first_allowing(session, *calls):
        return rule
    open_ones = [name for name, server in session.servers.items() if reach_of(server) == "open"]
    return next(filter(None, (_has_tools(session, name) for name in open_ones)), None)


def _has_tools(session: Session, server: str) -> Grant | None:
    allowing = session.rules_with(server).allowing(session.tools_of(server))
    return next((rule for rule, _ in allowing), None) if session.starts(server) else None


def _first_allowing(session: Session, *calls: Call) -> Grant | None:
    usable = [call for call in calls if call.server is None or session.starts(call.server)]
    any_command = (
        rule
        for rule, _ in session.rules.allowing(Call(BASH))
        if rule.keys and runs_any_command(rule)
    )
    return next(filter(None, map(session.allows, usable)), None) or next(any_command, None)


def _send(rule: Grant) -> str:
    return (
        f"send it out by {quote(rule.scope)}" if rule.keys and rule.scope != "*" else "send it out"
    )


def _cut(way_out: Grant) -> str:
    if runs_any_command(way_out):
        return "the cheapest cut is to name the commands that it needs"
    return "the cheapest cut is to remove this tool, or to wrap it in a script with one target"


RULE = Rule(
    id="exfiltration-path",
    topic="reach",
    severity="warning",
    manual=__doc__,
    check_session=check_session,
)
