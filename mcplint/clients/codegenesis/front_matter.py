"""What an agent's front matter sets, and where that is not what YAML would make of it."""

import re
from collections.abc import Iterator, Sequence

from mcplint.base.words import quote
from mcplint.formats.server_keys import names_servers
from mcplint.model.faults import Fault
from mcplint.syntax.tree import Entry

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
