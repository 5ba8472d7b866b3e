"""A list of tools in front matter, which may also be one text with commas."""

from collections.abc import Callable, Iterable

from mcplint.syntax.tree import Entry, Node, Scalar, Sequence, one_or_more_scalars


def entries_in(node: Node | None, split: Callable[[str], Iterable[str]]) -> list[Scalar]:
    """Each tool by itself, with the place where it is written."""
    found = []
    for item in one_or_more_scalars(node):
        offset = 0
        for text in split(item.text):
            offset = item.text.index(text, offset)
            span = item.find(text, offset)
            found.append(Scalar(item.source, text, text, item.style).placed(span.start, span.end))
            offset += len(text)
    return found


def as_setting(key: Scalar, entries: list[Scalar]) -> Entry:
    """The same for `diff` whether it was written as a text or as a list."""
    return Entry(key, Sequence(key.source, list(entries)))
