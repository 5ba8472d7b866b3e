"""What `diff` compares of an agent's step, beside its servers and its tool rules."""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import sha256

from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Sequence, Span


def scalar_at(place: Span, text: str) -> Scalar:
    """A value that is implied by what is written at a place."""
    return Scalar(place.source, text, text, "block").placed(place.start, place.end)


def list_at(place: Span, items: Iterable[Node]) -> Sequence:
    node = Sequence(place.source, list(items))
    node.start, node.end = place.start, place.end
    return node


def mapping_at(place: Span, entries: dict[str, Entry]) -> Mapping:
    node = Mapping(place.source, list(entries.values()))
    node.start, node.end = place.start, place.end
    return node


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
        items: list[Node] = [scalar_at(at, text) for text in values]
        if not items:
            return
        earlier = self._entries[name].value if name in self._entries else None
        if not isinstance(earlier, Sequence) or earlier not in self._own_lists:
            earlier = list_at(at, earlier.items if isinstance(earlier, Sequence) else [])
            self._own_lists.add(earlier)
        earlier.items += items
        earlier.value += [item.value for item in items]
        self.node(*name, value=earlier, at=at)

    def code(self, name: str, text: str, at: Span) -> None:
        """Only its digest is kept, as nobody can tell which parts of a script are secret."""
        self._code.append(text)
        self.add(name, values=[sha256(text.encode(errors="replace")).hexdigest()[:32]], at=at)

    def all_text(self) -> str:
        """For finding what the compared values refer to."""
        return " ".join(
            [*self._code, *(str(entry.value.value) for entry in self._entries.values())]
        )

    def section(self, name: str, entries: dict[str, Entry], but: Iterable[str] = ()) -> None:
        for key in entries.keys() - but:
            self._entries[name, key] = entries[key]

    def entries(self) -> dict[str, Entry]:
        found: dict[str, Entry] = {}
        sections: dict[str, dict[str, Entry]] = {}
        for name in sorted(self._entries):
            if len(name) == 1:
                found[name[0]] = self._entries[name]
            else:
                sections.setdefault(name[0], {})[name[1]] = self._entries[name]
        for section, entries in sections.items():
            place = next(iter(entries.values())).key.span
            found[section] = Entry(scalar_at(place, section), mapping_at(place, entries))
        return found
