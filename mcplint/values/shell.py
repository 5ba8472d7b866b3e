"""The one reader of shell scripts: their commands and assignments, in the order in which they run.

What a word comes to depends on who asks, so words are left as nodes of the grammar.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from mcplint.values.arguments import names

EXPANSIONS = names(
    "simple_expansion expansion command_substitution process_substitution arithmetic_expansion"
)
MAX_LENGTH = 65_536
"""The parser's time can grow with the square of a script's length."""
_MAX_DEPTH = 100
_REDIRECTS = names("file_redirect herestring_redirect heredoc_redirect")
_ALWAYS_RUN_THEIR_PARTS = ("program", "declaration_command", "pipeline", "redirected_statement")
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_SEQUENCES = ("list", "pipeline", "negated_command")
# Any other command before `&&` may be a question, whose "no" does not stop the script.
_ASK_NOTHING = ("mkdir", "cd", "pushd", "echo", "printf", "cat", "tee", "touch", "chmod", "set")
ESCAPED = r"(?s)\\(.)"
ESCAPED_IN_QUOTES = r"""\\([$`"\\\n])"""


class Range(NamedTuple):
    """Of the script's bytes."""

    start: int
    end: int

    def holds(self, other: Range) -> bool:
        return self.start <= other.start and other.end <= self.end


class Redirect(NamedTuple):
    operator: str
    """Such as `>`, `2>&` or `<<`."""
    target: Node
    """For a here-document, the whole of it."""


class Assignment(NamedTuple):
    name: Node
    value: Node | None
    is_certain: bool
    """From here on, the variable has just this value."""


class _Context(NamedTuple):
    is_certain: bool = True
    redirects: tuple[Node, ...] = ()
    """The grammar hangs those of `a && b > c` on the list, so they are handed down."""
    outer_redirects: tuple[Node, ...] = ()
    piped_from: Command | None = None
    fed_by: tuple[Range, ...] = ()
    subshells: tuple[int, ...] = ()
    depth: int = 0


@dataclass(eq=False)
class Command:
    script: Script
    node: Node
    is_certain: bool
    """It runs whenever the script goes well."""
    piped_from: Command | None
    fed_by: tuple[Range, ...]
    """The parts of the script whose output it may read."""
    subshells: tuple[int, ...]
    """Those that it stands in. A `cd` ends with the innermost."""
    words: list[Node] = field(default_factory=list)
    own_redirects: list[Redirect] = field(default_factory=list)
    redirects: list[Redirect] = field(default_factory=list)
    """With those of the loops and groups around it."""

    @property
    def texts(self) -> list[str]:
        return [self.script.unquoted(word) for word in self.words]

    @property
    def variables(self) -> list[str]:
        """The names of those that are set for it alone."""
        own = [child for child in self.node.children if child.type == "variable_assignment"]
        return [self.script.written(each.children[0]) for each in own]

    @property
    def written(self) -> str:
        """With its variables, and without its redirections."""
        end = max((word.end_byte for word in self.words), default=self.node.end_byte)
        return self.script.between(self.node.start_byte, min(end, self.node.end_byte))

    @property
    def with_redirects(self) -> str:
        parent = self.node.parent
        is_redirected = parent is not None and parent.type == "redirected_statement"
        return self.script.written(parent if parent and is_redirected else self.node)


class Script:
    def __init__(self, text: bytes, readable: bytes | None = None) -> None:
        """`readable` is of the same length, without what the grammar would stumble over."""
        self._text = text
        self.steps: list[Command | Assignment] = []
        """A command comes after those that are substituted in it."""
        is_short = len(text) <= MAX_LENGTH
        self.root = _parser().parse((readable or text) + b"\n" if is_short else b"").root_node
        self.is_understood = is_short and not self.root.has_error
        self._visit(self.root, _Context())

    @property
    def commands(self) -> list[Command]:
        return [step for step in self.steps if isinstance(step, Command)]

    @property
    def has_substitution(self) -> bool:
        return any(node.type in _SUBSTITUTIONS for node in self.nodes())

    def nodes(self) -> Iterator[Node]:
        waiting = [self.root]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children)

    def between(self, start: int, end: int) -> str:
        return self._text[start:end].decode(errors="replace")

    def written(self, node: Node) -> str:
        return self.between(node.start_byte, node.end_byte)

    def unquoted(self, word: Node) -> str:
        """Its expansions stay as they are written."""
        return "".join(map(self._unquoted_part, parts_of(word)))

    def _unquoted_part(self, part: Node) -> str:
        text = self.written(part)
        if part.type == "word":
            return re.sub(ESCAPED, r"\1", text)
        if part.type == "raw_string":
            return text[1:-1]
        if part.type == "string":
            return re.sub(ESCAPED_IN_QUOTES, lambda match: match[1].strip("\n"), text[1:-1])
        if part.type == "ansi_c_string" and "\\" not in text:
            return text[2:-1]
        return text

    def _visit(self, node: Node, context: _Context) -> None:
        if not node.child_count:  # as most words are
            return
        context = context._replace(depth=context.depth + 1)
        body = node.child_by_field_name("body")
        if context.depth > _MAX_DEPTH:
            self.is_understood = False
        elif node.type == "command" or (node.type == "redirected_statement" and body is None):
            self._read_command(node, context)
        elif node.type == "redirected_statement" and body:
            self._read_redirected(node, body, context)
        elif node.type == "variable_assignment":
            self._read_children(node, context)
            is_whole = context.is_certain and node.children[1].type == "="
            value = node.child_by_field_name("value")
            self.steps.append(Assignment(node.children[0], value, is_whole))
        else:
            self._read_children(node, context)

    def _read_children(self, node: Node, context: _Context) -> None:
        if node.type == "for_statement" and (name := node.child_by_field_name("variable")):
            self.steps.append(Assignment(name, None, is_certain=False))
        context = self._inside(node, context)
        is_a_chain = node.type == "list" and node.children[1].type == "&&"
        is_certain = context.is_certain and (is_a_chain or node.type in _ALWAYS_RUN_THEIR_PARTS)
        children, first = node.named_children, len(self.steps)
        for child in children:
            redirects = context.redirects if child is children[-1] else ()
            self._visit(child, context._replace(is_certain=is_certain, redirects=redirects))
            context = context._replace(piped_from=None)
            if node.type == "pipeline":
                context = self._after_a_pipe(Range(node.start_byte, child.end_byte), context)
            if is_a_chain and is_certain and context.depth < _MAX_DEPTH:
                is_certain = not _may_be_a_question(child, self.steps[first:])

    def _inside(self, node: Node, context: _Context) -> _Context:
        """The redirections of a loop or a group hold for each command in it."""
        if node.type == "subshell" or node.type in _SUBSTITUTIONS:
            context = context._replace(subshells=(*context.subshells, node.start_byte))
        if node.type == "process_substitution" and node.children[0].type == ">(":
            context = context._replace(fed_by=(*context.fed_by, Range(0, 0)))
        if node.type in _SEQUENCES or not context.redirects:
            return context
        for redirect in context.redirects:
            self._read_children(redirect, _Context(is_certain=False, depth=context.depth))
        outer = (*context.outer_redirects, *context.redirects)
        return context._replace(redirects=(), outer_redirects=outer)

    def _after_a_pipe(self, before: Range, context: _Context) -> _Context:
        last = next((step for step in reversed(self.steps) if isinstance(step, Command)), None)
        others = [place for place in context.fed_by if not before.holds(place)]
        return context._replace(piped_from=last, fed_by=(*others, before))

    def _read_redirected(self, node: Node, body: Node, context: _Context) -> None:
        """The grammar puts the rest of a here-document's first line inside it."""
        own = [child for child in node.named_children if child.type in _REDIRECTS]
        documents = [redirect for redirect in own if redirect.type == "heredoc_redirect"]
        inside = [child for document in documents for child in document.named_children]
        own += [child for child in inside if child.type in _REDIRECTS]
        self._visit(body, context._replace(redirects=(*own, *context.redirects)))
        rest = context._replace(redirects=())
        for document in documents:
            for pipe in [child for child in document.named_children if child.type == "pipeline"]:
                self._visit(pipe, self._after_a_pipe(place_of(body), rest))
            for following in document.children_by_field_name("right"):
                self._visit(following, rest._replace(is_certain=False, piped_from=None))

    def _read_command(self, node: Node, context: _Context) -> None:
        command = Command(self, node, context.is_certain, context.piped_from, (), context.subshells)
        inner = _Context(
            False, fed_by=context.fed_by, subshells=context.subshells, depth=context.depth
        )
        for child in [*node.named_children, *context.redirects]:
            if child.type in _REDIRECTS:
                redirect, words = _redirect(child, self)
                command.own_redirects.append(redirect)
                bodies = [each for each in child.children if each.type == "heredoc_body"]
                for part in bodies if redirect.target is child else [redirect.target]:
                    self._visit(part, inner._replace(fed_by=()))
            else:
                words = (
                    [] if child.type in ("variable_assignment", "subshell", "comment") else [child]
                )
                if not words:
                    self._visit(child, inner)
            for word in words:
                self._visit(word, inner)
                command.words.append(word)
        outer = [_redirect(each, self)[0] for each in context.outer_redirects]
        command.redirects = outer + command.own_redirects
        inputs = [place_of(each.target) for each in command.redirects if "<" in each.operator]
        command.fed_by = (*context.fed_by, *inputs)
        self.steps.append(command)


@lru_cache(maxsize=256)  # jobs share steps, and files share hooks
def parse(text: str) -> Script:
    return Script(text.encode(errors="replace"))


def place_of(node: Node) -> Range:
    return Range(node.start_byte, node.end_byte)


def parts_of(word: Node) -> list[Node]:
    if word.type == "command_name":
        word = word.children[0]
    return word.children if word.type == "concatenation" else [word]


def _redirect(node: Node, script: Script) -> tuple[Redirect, list[Node]]:
    """With the words after its target, which belong to the command. `>&-` has no target."""
    operands = [child for child in node.named_children if child.type != "file_descriptor"]
    if node.type == "heredoc_redirect":
        return Redirect("<<", node), node.children_by_field_name("argument")
    end = operands[0].start_byte if operands else node.end_byte
    operator = script.between(node.start_byte, end).strip()
    if operator.endswith("-") or not operands:
        return Redirect(operator, node), operands
    return Redirect(operator, operands[0]), operands[1:]


def _may_be_a_question(node: Node, steps: list[Command | Assignment]) -> bool:
    is_a_test = node.type in ("test_command", "negated_command", "compound_statement")
    programs = [text for step in steps if isinstance(step, Command) for text in step.texts[:1]]
    if is_a_test or any(program not in _ASK_NOTHING for program in programs):
        return True
    return node.type in ("list", "redirected_statement", "subshell") and any(
        _may_be_a_question(child, []) for child in node.named_children
    )


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_bash.language()))
