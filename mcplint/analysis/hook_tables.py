"""Finds a session's tables of hooks as they are written, for the rules on their shape."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mcplint.model.grants import Hooks, Key, Keys, row_for
from mcplint.model.session import Session
from mcplint.syntax.tree import Entry, Node, Scalar, entries_of


class HookTable(NamedTuple):
    key: Scalar
    events: Node
    siblings: Mapping[str, Entry]
    shape: Hooks


def hook_tables(session: Session) -> Iterator[HookTable]:
    """Only those of a client whose events are known."""
    return _tables_in(session.settings, session.client.permissions.keys, depth=2)


def _tables_in(entries: Mapping[str, Entry], table: Keys, depth: int) -> Iterator[HookTable]:
    for name, (key, value) in entries.items():
        row = row_for(table, name)
        if row is None or isinstance(row, Key):
            continue
        each_event = row.get("*")
        if isinstance(each_event, Key) and each_event.hooks:
            if each_event.hooks.events and value.value:
                yield HookTable(key, value, entries, each_event.hooks)
        elif depth > 1:
            yield from _tables_in(entries_of(value), row, depth - 1)
