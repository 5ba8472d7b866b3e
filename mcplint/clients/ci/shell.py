"""The commands of a job's script, with the values that its variables are known to have."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from mcplint.clients.ci.expressions import without_expressions
from mcplint.clients.ci.shell_words import Variables, document_of, value_of, words_of
from mcplint.clients.ci.words import Word
from mcplint.syntax.excerpts import Excerpt
from mcplint.values import shell
from mcplint.values.shell import Range, place_of

_SET_VARIABLES = ("read", "readarray", "mapfile", "unset", "getopts")


@dataclass(eq=False)
class Command:
    place: Range
    is_certain: bool
    """It runs whenever the script goes well."""
    moves: tuple[Word, ...]
    """The folders that `cd` has been given before it."""
    piped_from: Command | None
    words: list[Word] = field(default_factory=list)
    word_places: list[Range] = field(default_factory=list)
    input: Word | None = None
    """A here-document or a here-string."""
    input_place: Range | None = None
    reads_a_file: bool = False
    output: Word | None = None
    """The file of a `>`."""


class Script(NamedTuple):
    text: Excerpt
    commands: list[Command]
    statements: list[Range]
    comments: list[Range]
    is_understood: bool


def read_script(text: Excerpt, variables: Variables) -> Script:
    # With one byte for each character, the parser's offsets are those of the text.
    parsed = shell.parse(re.sub(r"[^\t\n -~]", "_", without_expressions(text.text)))
    reader = _Reader(text, variables)
    for step in parsed.steps:
        reader.read(step)
    commands = list(reader.commands.values())
    if not parsed.is_understood:
        return Script(text, commands, [Range(0, len(text.text))], [], is_understood=False)
    statements = [place_of(node) for node in parsed.root.named_children if node.type != "comment"]
    comments = (
        [place_of(node) for node in parsed.nodes() if node.type == "comment"]
        if "#" in text.text
        else []
    )
    return Script(text, commands, statements, comments, is_understood=True)


class _Reader:
    def __init__(self, text: Excerpt, variables: Variables) -> None:
        self.commands: dict[shell.Command | None, Command] = {}
        self._text = text
        self._variables = dict(variables)
        self._moves: dict[tuple[int, ...], tuple[Word, ...]] = {(): ()}
        """By the subshell that has made them."""

    def read(self, step: shell.Command | shell.Assignment) -> None:
        if isinstance(step, shell.Command):
            self._read_command(step)
            return
        name = self._text.text[step.name.start_byte : step.name.end_byte]
        if step.is_certain and step.value:
            self._variables[name] = value_of(step.value, self._text, self._variables)
        else:
            self._variables.pop(name, None)

    def _read_command(self, parsed: shell.Command) -> None:
        inside = parsed.subshells
        around = (inside[:depth] for depth in range(len(inside), -1, -1))
        moves = self._moves[next(filter(self._moves.__contains__, around))]
        piped_from = self.commands.get(parsed.piped_from)
        command = Command(place_of(parsed.node), parsed.is_certain, moves, piped_from)
        for node in parsed.words:
            words = words_of(node, self._text, self._variables)
            command.words += words
            command.word_places += [place_of(node)] * len(words)
        if not command.words:
            return
        for redirect in parsed.own_redirects:
            self._read_redirect(redirect, command)
        self.commands[parsed] = command
        program, *arguments = command.words
        if program.text in ("cd", "pushd", "popd"):
            self._moves[inside] = (
                moves[:-1] if program.text == "popd" else (*moves, *arguments[-1:])
            )
        elif program.text in _SET_VARIABLES:
            for argument in arguments:
                self._variables.pop(argument.text, None)

    def _read_redirect(self, redirect: shell.Redirect, command: Command) -> None:
        operator, target = redirect
        if operator == "<<":
            command.input = document_of(target, self._text, self._variables)
            for body in [child for child in target.children if child.type == "heredoc_body"]:
                command.input_place = place_of(body)
        elif operator in (">", "1>", ">|"):
            command.output = Word(value_of(target, self._text, self._variables))
        elif operator == "<<<":
            whole = Word(value_of(target, self._text, self._variables))
            command.input = next(iter(words_of(target, self._text, self._variables)), whole)
            command.input_place = place_of(target)
        elif operator == "<":
            command.reads_a_file = True
