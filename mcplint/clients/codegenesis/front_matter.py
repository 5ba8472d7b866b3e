"""A bundle's Markdown: its body, and what its front matter sets, which is not quite YAML."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mcplint.base.words import quote
from mcplint.formats.server_keys import names_servers
from mcplint.model.faults import Fault
from mcplint.syntax.tree import Entry, Scalar, Source

_MARK = "---"
_LINE = re.compile(r"[^\n]+")


class Page(NamedTuple):
    lines: list[Entry]
    """Every `key: value` line of the front matter, in order."""
    body: Scalar


# Each key of the front matter, in lower case, with the bundle's key that it sets.
_BUNDLE_KEYS = {
    "model": "model",
    "prompt": "prompt",
    "tools": "allowed_tools",
    "maxturns": "max_turns",
    "max_turns": "max_turns",
}
_WHOLE_NUMBER = r"[-+]?[0-9]{1,9}"
# `|`, or `>-`: in YAML, the text would be on the next lines
_BLOCK_MARK = r"[|>][-+]?"
# "Read", [Read], or Read # a comment
_YAML_PUNCTUATION = r"""^["'\[]|\s#"""


def settings_of(lines: Sequence[Entry]) -> dict[str, Entry]:
    """By the bundle's keys. The last line of a key wins."""
    settings = {}
    for line in lines:
        name = _BUNDLE_KEYS.get(line.key.text.lower())
        if name and not _is_skipped_number(line):
            settings[name] = line
    return settings


def surprises(lines: Sequence[Entry]) -> Iterator[Fault]:
    for line in lines:
        if names_servers(line.key.text):
            message = "servers in an agent's front matter are not loaded"
            yield Fault(line.key.span, message, "move them to the step")
        elif _is_skipped_number(line):
            message = f"CodeGenesis skips {quote(line.key.text)} unless it is a bare whole number"
            yield Fault(line.key.span, message, "write the number alone")
    for name, line in settings_of(lines).items():
        if fault := _misread(name, line, lines[0]):
            yield fault


def _is_skipped_number(line: Entry) -> bool:
    needs_a_number = _BUNDLE_KEYS.get(line.key.text.lower()) == "max_turns"
    return needs_a_number and not re.fullmatch(_WHOLE_NUMBER, line.value.value)


def _misread(name: str, line: Entry, first_line: Entry) -> Fault | None:
    key, text = line.key, line.value.value
    if _indent(line) > _indent(first_line):
        message = f"CodeGenesis takes this indented line for the agent's {quote(key.text)}"
        return Fault(key.span, message, "reword it, or remove the indent if that is meant")
    if not text or re.fullmatch(_BLOCK_MARK, text):
        message = f"CodeGenesis reads {quote(key.text)} from this line alone, where it has no value"
        help = "write the value after the colon"
        if name == "allowed_tools":
            help = "list the tools after the colon, as in `tools: Read, Grep`"
        return Fault(key.span, message, help)
    if name != "prompt" and re.search(_YAML_PUNCTUATION, text):
        message = f"CodeGenesis keeps quotes, brackets and comments as part of {quote(key.text)}"
        return Fault(line.value.span, message, "write the bare value")
    if name == "allowed_tools" and any(map(_leaves_a_parenthesis_open, text.split(",")[:-1])):
        message = "CodeGenesis splits the tools at every comma, even between parentheses"
        return Fault(line.value.span, message, "write the pattern without a comma")
    return None


def _leaves_a_parenthesis_open(tool: str) -> bool:
    return tool.rfind("(") > tool.rfind(")")


def _indent(line: Entry) -> int:
    return line.key.span.bounds.column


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
