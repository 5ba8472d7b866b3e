"""An agent may run every command, or fetch from every domain, without asking.

Text that the agent reads can tell it what to do. With every command it can do whatever its user
can, and with every domain it can send away what it has read. A shell or an interpreter with any
arguments, as in `bash *` or `uv run *`, counts as every command. So does skipping permissions, and
a script that the agent may both run and rewrite.

This is a warning where strangers write that text: in gitlab-reviewer's settings, and in a workflow
that they can start by an issue, a comment or `pull_request_target`. It is a note elsewhere.
claude-code-action and agentic workflows admit only the repository's writers, unless
`allowed_non_write_users` or `roles: all` is set.

Name the commands and the domains that the agent needs.

```json bad .claude/settings.json
{"permissions": {"allow": ["Bash"]}}
```

```json good .claude/settings.json
{"permissions": {"allow": ["Bash(git log *)"]}}
```
"""

import re
from collections.abc import Iterator

from mcplint.lint.rule import Context, Rule
from mcplint.model.calls import BASH, FETCH, WRITE, Call
from mcplint.model.decisions import runs_any_command
from mcplint.model.faults import Fault, Related, Severity
from mcplint.model.grants import Effect, Grant
from mcplint.model.session import Session
from mcplint.values.interpreters import starts_any_command
from mcplint.values.patterns import shown
from mcplint.values.started_files import is_code

# *, or *.com
_EVERY_DOMAIN = r"[*.]*\*(?:\.(?:com|net|org|io|dev))?"


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    if not session.grants:
        return
    trigger = session.in_ci.open_trigger if session.in_ci else None
    reads_untrusted_text = session.client.permissions.reads_untrusted_text or trigger is not None
    agent = "an agent that reads strangers' text" if reads_untrusted_text else "the agent"
    related = (Related(trigger.span, "anyone can write what starts this"),) if trigger else ()

    def fault(rule: Grant, does: str, help: str) -> Fault:
        severity: Severity = "warning" if reads_untrusted_text and rule.keys else "note"
        return Fault(rule.span, f"this lets {agent} {does}", help, severity, related)

    examples = session.client.permissions.examples
    commands = [
        rule
        for rule, call in _allowing(session, BASH)
        if runs_any_command(rule._replace(calls=(call,)))
    ]
    for rule in commands:
        help = "name the commands that it needs" + (
            f", as in {examples.command}" if examples.command else ""
        )
        yield fault(rule, "run any command", help)
    for rule, writer in () if commands else _scripts_it_can_rewrite(session):
        found = fault(rule, "run any command, by rewriting this script", "deny edits to the script")
        yield found._replace(
            related=(*related, Related(writer.span, "this lets it edit the script"))
        )
    for rule, call in _allowing(session, FETCH):
        if re.fullmatch(_EVERY_DOMAIN, shown(call.argument)) and rule not in commands:
            help = (
                f"name the domains that it needs, as in {examples.domain}"
                if examples.domain
                else "have it ask first"
            )
            yield fault(rule, "send data to anyone", help)


def _scripts_it_can_rewrite(session: Session) -> Iterator[tuple[Grant, Grant]]:
    for rule, call in _allowing(session, BASH):
        program, script, *_ = *shown(call.argument).split(), "", ""
        script = script if starts_any_command(program) and is_code(script) else program
        if is_code(script) and re.match(r"\./|\w", script) and rule.keys:
            path = f"./{script.removeprefix('./').lower()}"
            writer = session.rules.deciding(Call(WRITE, path))
            is_protected = path.startswith(("./.claude/", "./.git/"))
            if writer and writer.effect is Effect.ALLOW and writer.keys and not is_protected:
                yield rule, writer


def _allowing(session: Session, tool: str) -> Iterator[tuple[Grant, Call]]:
    """What a person's own client does by default, or may not do at all, is left out."""
    for rule, call in session.rules.allowing(Call(tool)):
        is_overridden = not rule.keys and session.rules.deciding(call) is not rule
        if not is_overridden and (session.in_ci or (rule.keys and rule.is_certain)):
            yield rule, call


RULE = Rule(
    id="broad-grant", topic="tools", severity="warning", manual=__doc__, check_session=check_session
)
