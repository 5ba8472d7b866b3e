"""A bundle's Markdown files: front matter and body.

Front matter looks like YAML, and is not. CodeGenesis trims each line and cuts it at its first
colon, so indentation, quotes, brackets and comments mean nothing.
"""

import re
from typing import NamedTuple

from mcplint.syntax.tree import Entry, Scalar, Source

_MARK = "---"
_LINE = re.compile(r"[^\n]+")


class Page(NamedTuple):
    lines: list[Entry]
    """Every `key: value` line of the front matter, in order."""
    body: Scalar


def whole(source: Source, start: int = 0) -> Scalar:
    """The text from `start` on, trimmed."""
    return _trimmed(source, start, len(source.text))


def with_its_indent(source: Source) -> Scalar:
    """The whole text, trimmed at its end only."""
    return _between(source, 0, len(source.text.rstrip()))


def read_page(source: Source) -> Page:
    text = source.text
    if not text.lstrip().startswith(_MARK):
        return Page([], whole(source))
    start = text.index(_MARK) + len(_MARK)
    end = text.find(f"\n{_MARK}", start)
    if end < 0:
        return Page([], whole(source))

    lines = []
    for line in _LINE.finditer(text, start, end):
        colon = text.find(":", line.start(), line.end())
        is_comment = line[0].lstrip().startswith("#")
        if colon >= 0 and not is_comment:
            key = _trimmed(source, line.start(), colon)
            lines.append(Entry(key, _trimmed(source, colon + 1, line.end())))
    return Page(lines, whole(source, end + len(f"\n{_MARK}")))


def split_list(node: Scalar) -> list[Scalar]:
    """The items between a value's commas, each with its own place."""
    parts = re.compile(r"[^,]+").finditer(node.source.text, node.start, node.end)
    items = [_trimmed(node.source, *part.span()) for part in parts]
    return [item for item in items if item.text]


def _trimmed(source: Source, start: int, end: int) -> Scalar:
    written = source.text[start:end]
    if written.strip():
        start += len(written) - len(written.lstrip())
    return _between(source, start, start + len(written.strip()))


def _between(source: Source, start: int, end: int) -> Scalar:
    text = source.text[start:end].replace("\r\n", "\n")
    return Scalar(source, text, text, "block").placed(start, end)
