"""Rules about built-in tools that do nothing. The client says why."""

from collections.abc import Iterator

from mcplint.base.words import quote
from mcplint.formats.keys import SHELL_LINES
from mcplint.model.calls import BASH, Call
from mcplint.model.client import Dead
from mcplint.model.decisions import Decision, Place
from mcplint.model.faults import Fault, Severity, unsafe
from mcplint.model.grants import Effect, Grant
from mcplint.model.session import Session
from mcplint.syntax import edits
from mcplint.values.patterns import literal

_VERBS = {Effect.ALLOW: "allows", Effect.ASK: "asks about", Effect.DENY: "denies"}
_ANY_PROJECT = Place("/project", "/project", None, "/project")


def written_rules(session: Session) -> list[Grant]:
    """Those about built-in tools, less any that a CI job fills in."""
    if any(rule.scope.count("${{") > rule.scope.count("}}") for rule in session.grants):
        return []  # the list was split inside an expression, which the job fills in first
    about_servers = {rule.node.span for rule in session.rules_about_servers}
    return [
        rule
        for rule in session.grants
        if rule.is_a_rule and not rule.is_implied
        if "${{" not in rule.node.text and not (about_servers and rule.span in about_servers)
    ]


def does_nothing(rule: Grant, dead: Dead) -> Fault:
    severity: Severity = "warning" if rule.effect is Effect.ALLOW else "error"
    how_much = "less than it seems to" if dead.severity else "nothing"
    edit = edits.replace(rule.node, dead.meant) if dead.meant else None
    message = f"this rule {_VERBS[rule.effect]} {how_much}"
    return Fault(rule.span, message, dead.help, dead.severity or severity, fix=unsafe(edit))


def dead_rules(session: Session) -> Iterator[Fault]:
    why_dead = session.client.permissions.why_dead
    if why_dead is None or not session.settings:
        return
    rules = written_rules(session)
    written = {(rule.effect, rule.scope) for rule in rules}
    on_a_command_line = {entry.span for entry in session.allowed_tools}
    for rule in rules:
        is_split = rule.span in on_a_command_line and rule.scope.count("(") != rule.scope.count(")")
        if not is_split and (dead := why_dead(rule)):
            if (rule.effect, dead.meant) in written:
                help = f"remove it, since {quote(dead.meant or '')} does what it was meant to"
                yield does_nothing(rule, Dead(help))._replace(severity="note")
            else:
                yield does_nothing(rule, dead)


def shell_lines_not_allowed(session: Session) -> Iterator[Fault]:
    """Nobody is asked about these. If a rule does not allow one, the skill fails to load."""
    if SHELL_LINES not in session.settings or not session.client.permissions.why_dead:
        return
    from mcplint.grants.can import can

    for line in session.grants:
        may_be_read_only = line.scope.startswith("git ")  # the CLI knows more of git than we do
        if line.keys == (SHELL_LINES,) and "$" not in line.scope and not may_be_read_only:
            answer = can(session, Call(BASH, literal(line.scope)), _ANY_PROJECT)
            if answer.decision not in (Decision.ALLOWED, Decision.UNKNOWN):
                message = "no rule allows this shell line, so the skill may fail to load"
                yield Fault(line.span, message, "allow its commands in `allowed-tools`", "note")
