"""What keeps a hook from running: its shape, or the name of its event."""

from collections.abc import Iterator
from functools import cache

from mcplint.analysis.hook_tables import HookTable, hook_tables
from mcplint.base.words import closest, fold, quote
from mcplint.clients.table import FORMATS
from mcplint.formats.keys import started_by
from mcplint.model.faults import Fault, Severity, unsafe
from mcplint.model.grants import Key
from mcplint.model.session import Session
from mcplint.syntax import edits
from mcplint.syntax.tree import Mapping, Node, Sequence, Span, entries_of

_HANDLER = '{"type": "command", "command": "..."}'
_GROUP = f'{{"matcher": "...", "hooks": [{_HANDLER}]}}'


def shape_faults(session: Session) -> Iterator[Fault]:
    """Only Claude Code's refusals were seen, so the others' are warnings."""
    is_measured = session.client.name == "Claude Code"
    severity: Severity = "error" if is_measured else "warning"
    for table in hook_tables(session):
        for fault in _of_table(table):
            yield fault._replace(severity=severity)


def _of_table(table: HookTable) -> Iterator[Fault]:
    entry = _GROUP if table.shape.are_grouped else '{"command": "..."}'
    if table.shape.needs_a_version and "version" not in table.siblings:
        yield Fault(table.key.span, "without a `version`, no hook here runs", 'add `"version": 1`')
    if not isinstance(table.events, Mapping):
        message = "`hooks` must map each event to a list, so none of these runs"
        yield Fault(table.key.span, message, f'write `{{"EVENT": [{entry}]}}`')
    for event, (key, listed) in entries_of(table.events).items():
        if event not in table.shape.events or not listed.value:
            continue
        if not isinstance(listed, Sequence):
            yield Fault(key.span, f"`{event}` needs a list, so it never runs", f"write `[{entry}]`")
        elif table.shape.are_grouped:
            yield from filter(None, map(_of_group, listed.items))
        else:
            yield from filter(
                None, (_of_handler(each, False) for each in listed.items if not each.get("hooks"))
            )


def _of_group(group: Node) -> Fault | None:
    handlers, matcher = group.get("hooks"), group.get("matcher")
    if not isinstance(handlers, Sequence):
        message = "this has no inner list of `hooks`, so it never runs"
        return Fault(_start_of(group), message, f"write `{_GROUP}`")
    if matcher and not isinstance(matcher.value, str):
        message = "`matcher` must be a text, so this hook never runs"
        return Fault(_start_of(matcher), message, 'write it as in `"Edit|Write"`')
    return next(filter(None, (_of_handler(each, True) for each in handlers.items)), None)


def _of_handler(handler: Node, needs_a_type: bool) -> Fault | None:
    timeout = handler.get("timeout")
    if (needs_a_type and not handler.text_at("type")) or not started_by(entries_of(handler)):
        lacks = "`type`" if started_by(entries_of(handler)) else "`command`"
        message = f"this hook has no {lacks}, so it never runs"
        return Fault(_start_of(handler), message, f"write `{_HANDLER}`")
    if timeout and type(timeout.value) not in (int, float):
        return Fault(timeout.span, "`timeout` must be a number", "write it without quotes")
    return None


def _start_of(node: Node) -> Span:
    return node.span.source.character(node.span.start)


def event_faults(session: Session) -> Iterator[Fault]:
    """Clients add events, so one that is like no other gets only a note."""
    client = session.client.name
    for table in hook_tables(session):
        for event, (key, listed) in entries_of(table.events).items():
            if event in table.shape.events or not isinstance(listed, Sequence) or not listed.items:
                continue
            meant = closest(event, sorted(table.shape.events))
            message = f"{client} has no event {quote(event)}, so these hooks never run"
            if meant:
                is_free = fold(meant) == fold(event) and table.events.get(meant) is None
                fix = unsafe(edits.replace(key, meant), enables=True) if is_free else None
                yield Fault(key.span, message, f"did you mean `{meant}`?", "warning", fix=fix)
            elif event in _events_of_any_client():
                yield Fault(key.span, message, f"that is another client's: use one of {client}'s")
            else:
                message = f"{client} is not known to have the event {quote(event)}"
                yield Fault(key.span, message, "check the name against its manual", "note")


@cache
def _events_of_any_client() -> set[str]:
    tables = [format.client.permissions.keys.get("hooks") for format in FORMATS.values()]
    rows = [table.get("*") for table in tables if table and not isinstance(table, Key)]
    return {
        event for row in rows if isinstance(row, Key) and row.hooks for event in row.hooks.events
    }
