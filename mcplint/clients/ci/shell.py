"""The commands of a job's script, in order, each with what it reads and where it writes."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from mcplint.clients.ci.expressions import without_expressions
from mcplint.clients.ci.shell_words import Variables, document_of, value_of, words_of
from mcplint.clients.ci.words import Word
from mcplint.syntax.excerpts import Excerpt
from mcplint.values.bash import REDIRECTS, parse_bash

_MAX_LENGTH = 65_536
"""The parser's time can grow with the square of a script's length."""
_MAX_DEPTH = 100
_ALWAYS_RUN_THEIR_PARTS = ("program", "declaration_command", "pipeline", "redirected_statement")
_SUBSHELLS = ("subshell", "command_substitution", "process_substitution")
# Any other command before `&&` may be a question, whose "no" does not stop the script.
_ASK_NOTHING = ("mkdir", "cd", "pushd", "echo", "printf", "cat", "tee", "touch", "chmod", "set")
_SET_VARIABLES = ("read", "readarray", "mapfile", "unset", "getopts")


class Range(NamedTuple):
    """Of the script's text."""

    start: int
    end: int

    def holds(self, other: Range) -> bool:
        return self.start <= other.start and other.end <= self.end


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
    whole = [Range(0, len(text.text))]
    if len(text.text) > _MAX_LENGTH:
        return Script(text, [], whole, [], is_understood=False)
    # With one byte for each character, the parser's offsets are those of the text.
    readable = re.sub(r"[^\t\n -~]", "_", without_expressions(text.text))
    root = parse_bash(readable.encode() + b"\n")
    reader = _Reader(text, variables)
    reader.visit(root, _Context())
    if root.has_error or reader.is_too_deep:
        return Script(text, reader.commands, whole, [], is_understood=False)
    statements = [_place(node) for node in root.named_children if node.type != "comment"]
    return Script(text, reader.commands, statements, reader.comments, is_understood=True)


class _Context(NamedTuple):
    is_certain: bool = True
    redirects: tuple[Node, ...] = ()
    """The grammar hangs those of `a && b > c` on the list, so they are handed down."""
    piped_from: Command | None = None
    depth: int = 0


class _Reader:
    def __init__(self, text: Excerpt, variables: Variables) -> None:
        self.commands: list[Command] = []
        self.comments: list[Range] = []
        self.is_too_deep = False
        self._text = text
        self._variables = dict(variables)
        self._moves: tuple[Word, ...] = ()

    def visit(self, node: Node, context: _Context) -> None:
        context = context._replace(depth=context.depth + 1)
        if context.depth > _MAX_DEPTH:
            self.is_too_deep = True
        elif node.type == "comment":
            self.comments.append(_place(node))
        elif node.type == "command":
            self._read_command(node, context)
        elif node.type == "variable_assignment":
            self._read_assignment(node, context)
        elif node.type == "redirected_statement" and (body := node.child_by_field_name("body")):
            self._read_redirected(node, body, context)
        else:
            self._read_children(node, context)

    def _read_children(self, node: Node, context: _Context) -> None:
        if node.type == "for_statement" and (name := node.child_by_field_name("variable")):
            self._variables.pop(self._written(name), None)
        is_a_chain = node.type == "list" and node.children[1].type == "&&"
        is_certain = context.is_certain and (is_a_chain or node.type in _ALWAYS_RUN_THEIR_PARTS)
        passes_redirects = node.type in ("list", "pipeline", "negated_command")
        moves, piped_from = self._moves, context.piped_from
        children = node.named_children
        first = len(self.commands)
        for child in children:
            redirects = context.redirects if passes_redirects and child is children[-1] else ()
            self.visit(child, _Context(is_certain, redirects, piped_from, context.depth))
            piped_from = self._last_command() if node.type == "pipeline" else None
            if is_a_chain and is_certain and not self.is_too_deep:
                is_certain = not _may_be_a_question(child, self.commands[first:])
        if node.type in _SUBSHELLS:
            self._moves = moves

    def _read_redirected(self, node: Node, body: Node, context: _Context) -> None:
        """The grammar puts the rest of a here-document's first line inside it."""
        own = [child for child in node.named_children if child.type in REDIRECTS]
        documents = [redirect for redirect in own if redirect.type == "heredoc_redirect"]
        inside = [child for document in documents for child in document.named_children]
        own += [child for child in inside if child.type in REDIRECTS]
        self.visit(body, context._replace(redirects=(*own, *context.redirects)))
        for document in documents:
            pipes = [child for child in document.named_children if child.type == "pipeline"]
            for pipe in pipes:
                self.visit(pipe, context._replace(redirects=(), piped_from=self._last_command()))
            for rest in document.children_by_field_name("right"):
                self.visit(rest, _Context(is_certain=False, depth=context.depth))

    def _read_command(self, node: Node, context: _Context) -> None:
        command = Command(_place(node), context.is_certain, self._moves, context.piped_from)
        inner = _Context(is_certain=False, depth=context.depth)
        for child in [*node.named_children, *context.redirects]:
            if child.type in REDIRECTS:
                self._read_redirect(child, command, inner)
            elif child.type in ("variable_assignment", "subshell", "comment"):
                self._read_children(child, inner)
            else:
                self._add_word(child, command, inner)
        if not command.words:
            return
        self.commands.append(command)
        program, *arguments = command.words
        if program.text in ("cd", "pushd"):
            self._moves += tuple(arguments[-1:])
        elif program.text == "popd":
            self._moves = self._moves[:-1]
        elif program.text in _SET_VARIABLES:
            for argument in arguments:
                self._variables.pop(argument.text, None)

    def _read_redirect(self, node: Node, command: Command, context: _Context) -> None:
        """The words after its target belong to the command."""
        if node.type == "heredoc_redirect":
            command.input = document_of(node, self._text, self._variables)
            for body in [child for child in node.children if child.type == "heredoc_body"]:
                command.input_place = _place(body)
                self._read_children(body, context)
            for argument in node.children_by_field_name("argument"):
                self._add_word(argument, command, context)
            return
        operands = [child for child in node.named_children if child.type != "file_descriptor"]
        if not operands:
            return
        target, *arguments = operands
        self.visit(target, context)
        operator = self._text.text[node.start_byte : target.start_byte].strip()
        word = Word(value_of(target, self._text, self._variables))
        if operator in (">", "1>", ">|"):
            command.output = word
        elif operator == "<<<":
            command.input = next(iter(words_of(target, self._text, self._variables)), word)
            command.input_place = _place(target)
        elif operator == "<":
            command.reads_a_file = True
        for argument in operands if operator.endswith("-") else arguments:
            self._add_word(argument, command, context)

    def _add_word(self, node: Node, command: Command, context: _Context) -> None:
        self.visit(node, context)
        for word in words_of(node, self._text, self._variables):
            command.words.append(word)
            command.word_places.append(_place(node))

    def _read_assignment(self, node: Node, context: _Context) -> None:
        self._read_children(node, context)
        name = self._written(node.children[0])
        value = node.child_by_field_name("value")
        if context.is_certain and value and node.children[1].type == "=":
            self._variables[name] = value_of(value, self._text, self._variables)
        else:
            self._variables.pop(name, None)

    def _last_command(self) -> Command | None:
        return self.commands[-1] if self.commands else None

    def _written(self, node: Node) -> str:
        return self._text.text[node.start_byte : node.end_byte]


def _may_be_a_question(node: Node, commands: list[Command]) -> bool:
    is_a_test = node.type in ("test_command", "negated_command", "compound_statement")
    if is_a_test or any(command.words[0].text not in _ASK_NOTHING for command in commands):
        return True
    return node.type in ("list", "redirected_statement", "subshell") and any(
        _may_be_a_question(child, []) for child in node.named_children
    )


def _place(node: Node) -> Range:
    return Range(node.start_byte, node.end_byte)
