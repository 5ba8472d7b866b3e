"""An agent may run every command, or fetch from every domain, without asking.

Text that the agent reads can tell it what to do. With every command it can do whatever its user
can, and with every domain it can send away what it has read. A shell or an interpreter with any
arguments, as in `bash *`, counts as every command, and so does skipping permissions.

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
from mcplint.model.faults import Fault, Related, Severity
from mcplint.model.session import Session
from mcplint.values.arguments import names, program_name
from mcplint.values.interpreters import SHELLS, is_interpreter

_START_ANY_COMMAND = SHELLS | names("env sudo eval exec xargs timeout nice nohup npx uvx bunx")
_GEMINIS_SHELL = "run_shell_command"
# bash *, python3:* or sh -c *
_WITH_ANY_ARGUMENTS = r"(?P<program>[^\s:*]+)(?: -l?[ce])?[ :]?\*"
# *, or *.com
_EVERY_DOMAIN = r"[*.]*\*(?:\.(?:com|net|org|io|dev))?"


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    if not session.tool_rules and not session.mode_node and not session.in_ci:
        return
    from mcplint.analysis.unasked import limit_of, unasked_built_ins

    trigger = session.in_ci.open_trigger if session.in_ci else None
    reads_untrusted_text = session.client.permissions.reads_untrusted_text or trigger is not None
    severity: Severity = "warning" if reads_untrusted_text else "note"
    agent = "an agent that reads strangers' text" if reads_untrusted_text else "the agent"
    related = (Related(trigger.span, "anyone can write what starts this"),) if trigger else ()
    for rule in unasked_built_ins(session, "Bash"):
        if _is_every_command(limit_of(rule.tool)):
            example = "git log *" if session.review else "Bash(git log *)"
            help = f"name the commands that it needs, as in `{example}`"
            yield Fault(rule.span, f"this lets {agent} run any command", help, severity, related)
    for rule in unasked_built_ins(session, _GEMINIS_SHELL) if session.in_ci else ():
        if rule.tool == _GEMINIS_SHELL and rule.node is not session.mode_node:
            is_a_default = "run-gemini-cli" in rule.node.text
            help = f"list the commands in `tools.core`, as in `{_GEMINIS_SHELL}(git log)`"
            message = f"this lets {agent} run any command"
            yield Fault(rule.span, message, help, "note" if is_a_default else severity, related)
    for rule in unasked_built_ins(session, "WebFetch"):
        if rule.node is session.mode_node:
            continue  # the finding about commands is there already
        if re.fullmatch(_EVERY_DOMAIN, limit_of(rule.tool).removeprefix("domain:")):
            example = "docs.example.com" if session.review else "WebFetch(domain:docs.example.com)"
            help = f"name the domains that it needs, as in `{example}`"
            yield Fault(
                rule.span, f"this lets {agent} send data to anyone", help, severity, related
            )


def _is_every_command(limit: str) -> bool:
    if not limit.strip("*: "):
        return "*" in limit
    command = re.fullmatch(_WITH_ANY_ARGUMENTS, limit)
    if command is None:
        return False
    program = program_name(command["program"])
    return program in _START_ANY_COMMAND or is_interpreter(program)


RULE = Rule(
    id="broad-grant", topic="tools", severity="warning", manual=__doc__, check_session=check_session
)
