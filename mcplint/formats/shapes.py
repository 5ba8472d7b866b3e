"""Makes the nodes that a file only implies, such as the usual fields of an unusual server.

Nothing that is written gets lost on the way, since `diff` compares the fields.
"""

from collections import abc

from mcplint.model.grants import MAY_NOT_LOAD
from mcplint.syntax.tree import (
    Entry,
    Mapping,
    Node,
    Scalar,
    Sequence,
    Span,
    entries_of,
    one_or_more_scalars,
)

Entries = abc.Mapping[str, Entry]


def scalar_at(place: Span, text: str) -> Scalar:
    """A value that is implied by what is written at a place."""
    return Scalar(place.source, text, text, "block").placed(place.start, place.end)


def list_at(place: Span, items: abc.Iterable[Node]) -> Sequence:
    node = Sequence(place.source, list(items))
    node.start, node.end = place.start, place.end
    return node


def mapping_at(place: Span, entries: Entries) -> Mapping:
    node = Mapping(place.source, list(entries.values()))
    node.start, node.end = place.start, place.end
    return node


def section(place: Span, name: str, entries: Entries) -> Entry:
    """Some entries under a key that the file does not have."""
    return Entry(scalar_at(place, name), Mapping.of(place.source, dict(entries)))


def renamed(fields: Entries, usual_names: abc.Mapping[str, str]) -> dict[str, Entry]:
    """`usual_names` is by the client's names. A field that has a usual name anyway is not read."""
    return {
        usual_names.get(name) or _aside(name, usual_names.values()): entry
        for name, entry in fields.items()
    }


def lifted(fields: Entries, section: str, usual_names: abc.Mapping[str, str]) -> dict[str, Entry]:
    """With some entries of a nested mapping as the server's own fields, in place of any others."""
    if section not in fields:
        return dict(fields)
    key, nested = fields[section]
    inner = entries_of(nested)
    taken = {usual_names[name]: entry for name, entry in inner.items() if name in usual_names}
    if not taken:
        return dict(fields)
    outer = {_aside(name, taken): entry for name, entry in fields.items() if name != section}
    if rest := {name: entry for name, entry in inner.items() if name not in usual_names}:
        outer[_aside(section, taken)] = Entry(key, Mapping.of(nested.source, rest))
    return outer | taken


def with_command_split(fields: Entries) -> dict[str, Entry]:
    """For a `command` that is a list of the executable and its arguments."""
    split = {_aside(name, ["args"]): entry for name, entry in fields.items()}
    key, words = split.get("command") or (None, None)
    if key and isinstance(words, Sequence) and words.items:
        split["command"] = Entry(key, words.items[0])
        split["args"] = Entry(key, list_at(words.span, words.items[1:]))
    return split


def _aside(name: str, taken: abc.Container[str]) -> str:
    return f"{name} (not read)" if name in taken else name


def entries_in(node: Node | None, split: abc.Callable[[str], abc.Iterable[str]]) -> list[Scalar]:
    """Each entry of a list that may be one text, with the place where it is written."""
    found = []
    for item in one_or_more_scalars(node):
        offset = 0
        for text in split(item.text):
            offset = item.text.index(text, offset)
            span = item.find(text, offset)
            found.append(Scalar(item.source, text, text, item.style).placed(span.start, span.end))
            offset += len(text)
    return found


def text_setting(place: Span, name: str, text: str) -> dict[str, Entry]:
    """One that a reader works out."""
    return {name: Entry(scalar_at(place, name), scalar_at(place, text))}


def list_setting(name: str, items: abc.Sequence[Node]) -> dict[str, Entry]:
    """Empty if there are no items."""
    if not items:
        return {}
    return {name: Entry(scalar_at(items[0].span, name), list_at(items[0].span, items))}


def may_not_load(place: Span) -> dict[str, Entry]:
    return text_setting(place, MAY_NOT_LOAD, "yes")
