"""Text that is taken out of a YAML value, and still knows where each character was written."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from mcplint.syntax.tree import Scalar, Span

# What YAML leaves as it is, up to the end of a line. Before that, what stands for one character:
# \n, \x41, \u0041, a continued line, or ''.
_IN_DOUBLE_QUOTES = r"(?s)(\\(?:x..|u....|U........|\r\n|.))|[^\s\\](?:[^\n\r\\]*[^\s\\])?"
_IN_SINGLE_QUOTES = r"('')|[^\s'](?:[^\n\r']*[^\s'])?"
_UNQUOTED = r"\S(?:[^\n\r]*\S)?"
_ESCAPED_SPACE = r"\\(?:[\sfnrtvNLP_]|\r\n)"
_ESCAPED_NUMBER = r"\\[xuU](?P<digits>[0-9A-Fa-f]+)"
_SPACES = re.compile(r"\s*")


class _Piece(NamedTuple):
    """A stretch of a text."""

    length: int
    place: Span
    is_verbatim: bool
    """Each character has its own place. Otherwise all have the whole place."""

    def cut(self, start: int, end: int) -> _Piece:
        source, first, _ = self.place
        place = Span(source, first + start, first + end) if self.is_verbatim else self.place
        return _Piece(end - start, place, self.is_verbatim)


class Excerpt:
    def __init__(self, text: str, pieces: list[_Piece], origin: Span) -> None:
        self.text = text
        self.origin = origin
        """Where the text is, if it is empty."""
        self._pieces = pieces
        """They may lie far apart, once a variable is filled in. None is empty."""
        self._ends: list[int] = []

    @classmethod
    def at(cls, place: Span, text: str) -> Excerpt:
        """A text that stands for what is written at one place."""
        return cls(text, [_Piece(len(text), place, False)] if text else [], place)

    @classmethod
    def joined(cls, parts: Iterable[Excerpt], origin: Span) -> Excerpt:
        parts = list(parts)
        pieces = [piece for part in parts for piece in part._pieces]
        return cls("".join(part.text for part in parts), pieces, origin)

    @property
    def places(self) -> list[Span]:
        """One for each character."""
        return [piece.cut(at, at + 1).place for piece in self._pieces for at in range(piece.length)]

    @property
    def span(self) -> Span:
        if not self._pieces:
            return self.origin
        first, last = self._pieces[0].place, self._pieces[-1].place
        ends_further_on = last.source is first.source and last.end >= first.end
        return Span(first.source, first.start, last.end) if ends_further_on else first

    @property
    def node(self) -> Scalar:
        """It has the style of a block, which no fix rewrites whole."""
        source, start, end = self.span
        return Scalar(source, self.text, self.text, "block").placed(start, end)

    def part(self, start: int, end: int | None = None) -> Excerpt:
        if start >= len(self.text):
            return Excerpt("", [], self.origin)
        text = self.text[start:end]
        pieces = self._pieces_between(start, start + max(len(text), 1))
        return Excerpt(text, pieces if text else [], pieces[0].place)

    def _pieces_between(self, start: int, end: int) -> list[_Piece]:
        ends = self._ends = self._ends or list(accumulate(each.length for each in self._pieces))
        first, last = bisect_right(ends, start), bisect_right(ends, end - 1)
        pieces = self._pieces[first : last + 1]
        pieces[-1] = pieces[-1].cut(0, end - (ends[last] - pieces[-1].length))
        pieces[0] = pieces[0].cut(start - (ends[first - 1] if first else 0), pieces[0].length)
        return pieces

    def stripped(self) -> Excerpt:
        start = len(self.text) - len(self.text.lstrip())
        return self.part(start, max(start, len(self.text.rstrip())))

    def find_all(self, pattern: str) -> list[Excerpt]:
        return [self.part(*match.span()) for match in re.finditer(pattern, self.text)]

    def replace(self, pattern: str, by: Callable[[re.Match[str]], Excerpt | str | None]) -> Excerpt:
        """Like `re.sub`. A plain text takes the place of the match, and None keeps the match."""
        pieces = []
        position = 0
        for match in re.finditer(pattern, self.text):
            new = by(match)
            if new is None:
                continue
            if isinstance(new, str):
                new = Excerpt.at(self.part(*match.span()).span, new)
            pieces += [self.part(position, match.start()), new]
            position = match.end()
        return Excerpt.joined([*pieces, self.part(position)], self.origin) if pieces else self


def excerpt_of(node: Scalar) -> Excerpt:
    """YAML changes only spaces and escapes, so the other characters come in the order written."""
    text, span = node.text, node.span
    pieces, done = [], 0
    between = None
    for piece in _written_pieces(node):
        start = _after_spaces(text, done)
        if piece.is_verbatim and not text.startswith(piece.place.text, start):
            return Excerpt.at(span, text)
        if start > done:
            between = between or piece.place._replace(end=piece.place.start)
            pieces.append(_Piece(start - done, between, False))
        pieces.append(piece)
        done = start + piece.length
        between = Span(span.source, piece.place.end, piece.place.end)
    if done > len(text) or text[done:].strip():
        return Excerpt.at(span, text)
    if done < len(text):
        pieces.append(_Piece(len(text) - done, between or span, False))
    return Excerpt(text, pieces, span)


def _after_spaces(text: str, start: int) -> int:
    spaces = _SPACES.match(text, start)
    return spaces.end() if spaces else start


def _written_pieces(node: Scalar) -> Iterator[_Piece]:
    """All of the value but the spaces between them."""
    source, start, end = node.span
    pattern = _UNQUOTED
    if node.style == "block":
        start = source.line(node.span.line).end
    elif node.style == "quoted" and start < end:
        pattern = _IN_DOUBLE_QUOTES if source.text[start] == '"' else _IN_SINGLE_QUOTES
        start, end = start + 1, end - 1
    for match in re.compile(pattern).finditer(source.text, start, end):
        place, is_an_escape = Span(source, *match.span()), bool(match.lastindex)
        if not is_an_escape:
            yield _Piece(place.end - place.start, place, True)
        elif not _is_an_escaped_space(match[0]):
            yield _Piece(1, place, False)


def _is_an_escaped_space(written: str) -> bool:
    if number := re.fullmatch(_ESCAPED_NUMBER, written):
        return chr(int(number["digits"], 16)).isspace()
    return bool(re.fullmatch(_ESCAPED_SPACE, written))
