"""A server's fields as a flat table of values. Whatever differs in it is a change."""

from collections import abc
from typing import NamedTuple

from mcplint.model.grants import NAMED_BY_USERS, is_only_words, row_for, text_of
from mcplint.model.server import Server
from mcplint.syntax.tree import Mapping, Node, Scalar, Sequence, Span

Keys = tuple[str, ...]
"""The keys that lead to a value, such as `("env", "MODE")`."""


class Leaf(NamedTuple):
    """A value, or a list of plain values."""

    texts: tuple[str, ...]
    """After inputs were filled in."""
    written: tuple[str, ...]
    is_list: bool
    span: Span | None

    def equals(self, other: "Leaf") -> bool:
        return self._replace(span=None) == other._replace(span=None)


Leaves = dict[Keys, Leaf]


class Difference(NamedTuple):
    keys: Keys
    old: Leaf | None
    new: Leaf | None

    @property
    def before(self) -> tuple[str, ...] | None:
        return self._shown(self.old)

    @property
    def after(self) -> tuple[str, ...] | None:
        return self._shown(self.new)

    @property
    def span(self) -> Span | None:
        return self.new.span if self.new else None

    def _shown(self, leaf: Leaf | None) -> tuple[str, ...] | None:
        if leaf is None:
            return None
        is_filled_alike = self.old and self.new and self.old.texts == self.new.texts
        return leaf.written if is_filled_alike else leaf.texts


def differences(old: Leaves, new: Leaves) -> list[Difference]:
    return [
        Difference(keys, old.get(keys), new.get(keys))
        for keys in new | old
        if keys not in old or keys not in new or not old[keys].equals(new[keys])
    ]


def server_leaves(server: Server) -> Leaves:
    """Every field that has no row, but for one whose being empty is the same as being absent."""
    filled = {value.node.written: value.node.text for value in server.values}
    words = server.client.fields
    may_be_empty = {"command", "args", "env", "type", words.headers, *words.urls}
    entries = {
        name: entry
        for name, entry in server.fields.items()
        if not (name in may_be_empty and entry.value.value in (None, "", [], {}))
        and not row_for(server.client.permissions.server_keys, name)
    }
    flattener = _Flattener(filled)
    for name, entry in entries.items():
        flattener.add((name,), entry.key, entry.value)
    return flattener.leaves


class _Flattener:
    def __init__(self, filled: abc.Mapping[Scalar, str]) -> None:
        self.leaves: Leaves = {}
        self._filled = filled

    def add(self, keys: Keys, key: Scalar, node: Node) -> None:
        if is_only_words(keys, node):
            return
        if isinstance(node, Scalar):
            self._add_leaf(keys, key, [node], is_list=False)
        elif isinstance(node, Sequence):
            self._add_list(keys, key, node)
        elif isinstance(node, Mapping) and node.entries:
            for name, entry in node.entries.items():
                self.add((*keys, name), entry.key, entry.value)
        else:
            self.leaves[keys] = Leaf(("{}",), ("{}",), False, key.span)

    def _add_list(self, keys: Keys, key: Scalar, node: Sequence) -> None:
        scalars = [item for item in node.items if isinstance(item, Scalar)]
        if len(scalars) == len(node.items):
            self._add_leaf(keys, key, scalars, is_list=True)
            return
        ids = [item.text_at("id") or "" for item in node.items]
        has_own_ids = all(ids) and len(set(ids)) == len(ids)
        for index, item in enumerate(node.items):
            self.add((*keys, ids[index] if has_own_ids else str(index)), key, item)

    def _add_leaf(self, keys: Keys, key: Scalar, nodes: list[Scalar], is_list: bool) -> None:
        written = tuple(_text(node, keys) for node in nodes)
        texts = tuple(
            self._filled[node] if self._was_filled(node) else text
            for node, text in zip(nodes, written, strict=True)
        )
        self.leaves[keys] = Leaf(texts, written, is_list, key.span)

    def _was_filled(self, node: Scalar) -> bool:
        return self._filled.get(node, node.text) != node.text


def _text(node: Scalar, keys: Keys) -> str:
    """In JSON and TOML, `"true"` is not `true`. To a program's arguments it is all one."""
    is_always_text = keys[0] in ("args", *NAMED_BY_USERS) and node.value is not None
    return node.text if is_always_text else text_of(node)
