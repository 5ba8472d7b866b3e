"""What a script in a server's settings starts, and whether all of it is understood."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from mcplint.syntax.tree import Scalar
from mcplint.values import shell, templates
from mcplint.values.arguments import Assignment, ComputedWord, Word, assignment_in, names
from mcplint.values.script import Command, Input, Script, downloads, split_script
from mcplint.values.shell import EXPANSIONS, parts_of, place_of
from mcplint.values.variables import variables_in

_MAX_LENGTH = 4096
"""The parser's time can grow with the square of a script's length."""
# What a client fills before the shell starts, and the grammar does not know:
# {{ input }}, ${{ secrets.A }}, ${env:A}, ${user_config.a} and ${/}
_FILLED_BY_THE_CLIENT = (
    rf"{templates.PATTERN}|\$\{{\{{[\w .-]*\}}\}}|\$\{{(?:\w+[:.][A-Za-z_][\w .:-]*|/)\}}"
)
# The grammar takes control characters for spaces, and splits a word at a continued line.
_MISREAD_TEXT = r"[\x00-\x08\x0b-\x1f]|[^\s]\\\n[^\s]"
# The grammar leaves some substitutions as text, such as that of ${a#$(b)}.
_SUBSTITUTION = r"`|[$<>]\("
_SHELL_SYNTAX = r"""[;&|<>`'"\n]"""
_BETWEEN_WORDS = r"(?:[ \t]|\\\n)*"
_LITERALS = names("word regex string_content extglob_pattern")


def read_bash(values: list[Word]) -> Script:
    """Several values are joined by spaces, as `ssh` and `eval` join them."""
    text = " ".join(value.text for value in values)
    if len(text) > _MAX_LENGTH:
        return split_script(values, "posix")
    readable = re.sub(_FILLED_BY_THE_CLIENT, lambda match: "%" * len(_bytes(match[0])), text)
    parsed = shell.Script(_bytes(text), _bytes(readable))
    if not parsed.is_understood:
        return split_script(values, "posix")
    reader = _Reader(values, parsed, _bytes(readable))
    is_plain = not re.search(_MISREAD_TEXT, text.rstrip()) and not _has_code_in_a_default(text)
    is_understood = is_plain and not any(map(reader.is_misread, parsed.nodes()))
    return Script(reader.commands(), list(reader.assignments()), is_understood)


def _has_code_in_a_default(text: str) -> bool:
    """A client that fills `${A:-; b}` hands the shell a second command."""
    return any(re.search(_SHELL_SYNTAX, found.default or "") for found in variables_in(text))


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")


class _Reader:
    def __init__(self, values: list[Word], script: shell.Script, readable: bytes) -> None:
        self._script = script
        self._readable = readable
        self._owners = [value.node for value in values for _ in range(len(_bytes(value.text)) + 1)]
        """The value that each byte comes from."""
        self._downloads = [
            place_of(command.node)
            for command in script.commands
            if downloads([Word(text, values[0].node) for text in command.texts])
        ]

    def commands(self) -> list[Command]:
        return [
            Command([self._word(word) for word in command.words], self._input_of(command))
            for command in self._script.commands
            if command.words
        ]

    def assignments(self) -> Iterator[Assignment]:
        for step in self._script.steps:
            if isinstance(step, shell.Assignment):
                name = Word(
                    self._script.written(step.name).partition("[")[0], self._owner(step.name)
                )
                is_of_a_loop = (
                    step.name.parent is not None and step.name.parent.type == "for_statement"
                )
                no_value = Word(f"${name.text}" if is_of_a_loop else "", name.node)
                yield Assignment(name, self._word(step.value) if step.value else no_value)
        for word in self._declared():
            if not word.text.startswith("-"):
                yield assignment_in(word)

    def is_misread(self, node: Node) -> bool:
        """Whether the grammar misses something there that a shell would do."""
        written = self._script.written
        if node.type in _LITERALS:
            pattern = r"`|\$\(" if node.type == "string_content" else rf"{_SUBSTITUTION}|\n"
            return bool(re.search(pattern, re.sub(shell.ESCAPED, "", written(node))))
        if node.type == "comment":
            before = self._script.between(max(node.start_byte - 2, 0), node.start_byte)
            return before[-1:] not in " \t\n;" or before.startswith("\\")
        if node.type == "command_substitution":
            return node.children[0].type != "$(" and "\\" in written(node)
        if node.type == "command":
            gaps = (self._readable[a.end_byte : b.start_byte] for a, b in pairwise(node.children))
            return not all(
                re.fullmatch(_BETWEEN_WORDS, gap.decode(errors="replace")) for gap in gaps
            )
        if node.type == "declaration_command":  # `declare -n` makes one name stand for another
            return any(
                re.match(r"-\w*n", self._script.unquoted(word)) for word in node.named_children
            )
        return node.type in ("``", "heredoc_redirect")

    def _declared(self) -> list[Word]:
        """What follows `export` and its kin, where the grammar sees no assignment."""
        return [
            self._word(child)
            for node in self._script.nodes()
            if node.type == "declaration_command"
            for child in node.named_children
            if child.type != "variable_assignment"
        ]

    def _input_of(self, command: shell.Command) -> Input:
        if any(map(self._holds_a_download, command.fed_by)):
            return Input.DOWNLOAD
        return Input.FED if command.fed_by else Input.INHERITED

    def _holds_a_download(self, place: shell.Range) -> bool:
        return any(map(place.holds, self._downloads))

    def _word(self, node: Node) -> Word:
        parts, text = parts_of(node), self._script.unquoted(node)
        may_split = any(self._may_split(part) for part in parts)
        if not may_split and not any(self._is_computed(part) for part in parts):
            return Word(text, self._owner(node))
        word = ComputedWord(text, self._owner(node))
        word.may_split = may_split
        word.holds_a_download = self._holds_a_download(place_of(node))
        return word

    def _is_computed(self, part: Node) -> bool:
        if part.type == "string":
            return any(child.type in EXPANSIONS for child in part.children)
        return part.type in EXPANSIONS

    def _may_split(self, part: Node) -> bool:
        readable = self._readable[part.start_byte : part.end_byte]
        if part.type == "string":
            return b"$@" in readable or b"${@" in readable or b"[@]" in readable
        if part.type == "word":
            return bool(re.search(rb"(?<!\\)[*?{]", readable))
        return part.type in EXPANSIONS or part.type == "brace_expression"

    def _owner(self, node: Node) -> Scalar:
        return self._owners[node.start_byte]
