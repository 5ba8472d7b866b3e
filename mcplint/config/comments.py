"""Finds the `# mcplint: ignore[rule]` comments of a file, and those that are misspelt."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mcplint.base.words import closest
from mcplint.config.unread_configs import is_like_our_name
from mcplint.syntax.outline import outline
from mcplint.syntax.tree import Source, Span

_COMMENT_START = r"(?:#|//|/\*)[ \t]*"
_COMMENT = _COMMENT_START + r"mcplint:[ \t]*ignore\b(?:[ \t]*\[(?P<rules>[^\]\n]{0,1000})\])?"
# `# mcp-lint: ignore`, `# mcplint ignore[`, `// mcplint-disable-next-line`
_LIKE_A_COMMENT = (
    rf"(?i){_COMMENT_START}(?P<tool>m[a-z]{{1,3}}[-_ ]?[lint]{{3,5}})"
    r"(?P<joint>[ \t]*:[ \t]*|[ \t]+|-)(?P<verb>[a-z]{1,20})(?P<bracket>[ \t]*\[)?"
)
_VERBS = ("ignore", "disable", "suppress", "skip", "allow", "noqa", "off")


class Comment(NamedTuple):
    span: Span
    rules: list[str]
    line: int
    """The line that it is for. One on a line of its own is for the next that is no comment."""


def comments_in(source: Source) -> Iterator[Comment]:
    line = 0
    for match in re.finditer(_COMMENT, source.head):
        if source.root is None or outline(source).in_scalar(match.start()):
            continue
        span = Span(source, *match.span())
        line = max(line, span.line)
        while line < len(source.line_starts) and _is_comment(source.line(line)):
            line += 1
        yield Comment(span, [rule.strip() for rule in (match["rules"] or "").split(",")], line)


def _is_comment(line: Span) -> bool:
    return bool(re.compile(r"\s*(?:#|//)").match(line.source.text, line.start, line.end))


def misspelt_comments(source: Source) -> Iterator[Span]:
    for match in re.finditer(_LIKE_A_COMMENT, source.head):
        if source.root is None or re.compile(_COMMENT).match(source.text, match.start()):
            continue
        is_prose = match["joint"].isspace() and not match["bracket"]
        if is_prose or outline(source).in_scalar(match.start()):
            continue
        means_to_suppress = match["bracket"] or closest(match["verb"], _VERBS)
        if means_to_suppress and is_like_our_name(match["tool"]):
            yield Span(source, match.start(), match.end("verb"))
