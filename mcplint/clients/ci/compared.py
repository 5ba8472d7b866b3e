"""Gathers the settings of an agent from its workflow, its job and its step."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable
from hashlib import sha256

from mcplint.formats.shapes import list_at, mapping_at, scalar_at
from mcplint.syntax.tree import Entry, Node, Sequence, Span
from mcplint.values.masking import MASK
from mcplint.values.templates import Filled

_MAY_BE_SECRET = r"""(?is)((?:headers|env)[\\"']*\s*[:=]|(?<!\S)(?:-H|--header)(?=[\s=])).*"""
"""In a script, nothing tells which of the headers and variables after this are secret."""


class Compared:
    """A name is one key, or a section and a key."""

    def __init__(self, inherited: Compared | None = None) -> None:
        self._entries: dict[tuple[str, ...], Entry] = dict(inherited._entries) if inherited else {}
        self._code: list[str] = list(inherited._code) if inherited else []
        self._own_lists: set[Node] = set()
        """Those that nothing has inherited, and that may therefore grow in place."""
        if inherited:
            inherited._own_lists.clear()

    def node(self, *name: str, value: Node, at: Span) -> None:
        self._entries[name] = Entry(scalar_at(at, name[-1]), value)

    def text(self, *name: str, value: str, at: Span) -> None:
        self.node(*name, value=scalar_at(at, value), at=at)

    def add(self, *name: str, values: Iterable[str], at: Span) -> None:
        """Lengthen a list. An empty one is left out."""
        self._lengthen(name, [scalar_at(at, text) for text in values], at)

    def _lengthen(self, name: tuple[str, ...], items: list[Node], at: Span) -> None:
        if not items:
            return
        earlier = self._entries[name].value if name in self._entries else None
        if not isinstance(earlier, Sequence) or earlier not in self._own_lists:
            earlier = list_at(at, earlier.items if isinstance(earlier, Sequence) else [])
            self._own_lists.add(earlier)
        earlier.items += items
        earlier.value += [item.value for item in items]
        self.node(*name, value=earlier, at=at)

    def code(self, name: str, text: str, at: Span, shown: str = "") -> None:
        """Its value is a digest, since a lock must not hold a script. A report shows the text."""
        self._code.append(text)
        shown = shown or re.sub(_MAY_BE_SECRET, f"\\1 {MASK}", text.strip())
        digest = sha256(text.encode(errors="replace")).hexdigest()[:32]
        self._lengthen((name,), [Filled(scalar_at(at, shown), digest)], at)

    def all_text(self) -> str:
        """For finding what the compared values refer to."""
        return " ".join(
            [*self._code, *(str(entry.value.value) for entry in self._entries.values())]
        )

    def section(self, name: str, entries: dict[str, Entry], but: Container[str] = ()) -> None:
        for key in filter(lambda key: key not in but, entries):
            self._entries[name, key] = entries[key]

    def entries(self) -> dict[str, Entry]:
        found: dict[str, Entry] = {}
        sections: dict[str, dict[str, Entry]] = {}
        for name in self._entries:
            if len(name) == 1:
                found[name[0]] = self._entries[name]
            else:
                sections.setdefault(name[0], {})[name[1]] = self._entries[name]
        for section, entries in sections.items():
            place = next(iter(entries.values())).key.span
            found[section] = Entry(scalar_at(place, section), mapping_at(place, entries))
        return found
