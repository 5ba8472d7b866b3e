"""What a shell makes of a word or a here-document, as far as that is known before the run."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from tree_sitter import Node

from mcplint.clients.ci.expressions import EXPRESSION, expressions_in, split, unknown
from mcplint.clients.ci.words import Word
from mcplint.syntax.excerpts import Excerpt
from mcplint.values.shell import EXPANSIONS, parts_of

Variables = Mapping[str, Excerpt]
"""Those whose values are known."""

_PLAIN_WORD = re.compile(r"[\w./:=,@+-]+")
_MAX_VALUE = 100_000
# $NAME or ${NAME}
_PLAIN_VARIABLE = r"\$(?:\{(?P<braced>\w+)\}|(?P<bare>\w+))"
# Those, ${NAME:-a}, $(a $(b)) and `a`
_EXPANSION = r"\$\w+|\$\{[^{}]*\}|\$\((?:[^()]|\([^()]*\))*+\)|`[^`]*`"
_RUNS_A_COMMAND = r"(?<!\\)(?:\\\\)*(?:[$<>]\(|`)"
_ESCAPED = r"\\[\s\S]"
_ESCAPED_IN_QUOTES = r"""\\[$`"\\\n]"""
_ESCAPED_IN_A_DOCUMENT = r"\\[$`\\\n]"


class _Piece(NamedTuple):
    value: Excerpt
    splits: bool = False
    """At spaces, into several words."""


def words_of(node: Node, script: Excerpt, variables: Variables) -> list[Word]:
    """A variable outside quotes can give any number of words."""
    written = _written(node, script)
    if _PLAIN_WORD.fullmatch(written.text):
        return [Word(written)]
    pieces = [_piece(part, script, variables) for part in parts_of(node)]
    value = Excerpt.joined([piece.value for piece in pieces], written.span)
    code = (*expressions_in(written.text), *_substitutions(node, script))
    may_split = any(piece.splits and expressions_in(piece.value.text) for piece in pieces)
    if all(piece.splits for piece in pieces):
        return [Word(part, code, may_split) for part in split(value, r"\S+")]
    return [Word(value, code, may_split)]


def value_of(node: Node, script: Excerpt, variables: Variables) -> Excerpt:
    """For the right side of an assignment, which is never split."""
    pieces = [_piece(part, script, variables).value for part in parts_of(node)]
    return Excerpt.joined(pieces, _written(node, script).span)


def document_of(redirect: Node, script: Excerpt, variables: Variables) -> Word | None:
    """The text of a here-document."""
    parts = {child.type: _written(child, script) for child in redirect.children}
    body = parts.get("heredoc_body")
    if body is None:
        return None
    code = tuple(expressions_in(body.text))
    if re.search(r"""['"\\]""", parts["heredoc_start"].text):
        return Word(body, code)
    if re.search(_RUNS_A_COMMAND, body.text):  # the grammar misses some of these
        code += (body.text,)
    return Word(expanded(body, variables), code)


def expanded(text: Excerpt, variables: Variables) -> Excerpt:
    """For a text in which quotes mean nothing."""

    def meaning(match: re.Match[str]) -> Excerpt | str | None:
        if match[0].startswith("${{"):
            return None
        if match[0].startswith("\\"):
            return match[0][1].strip("\n")
        return _expansion(text.part(*match.span()), variables)

    return text.replace(f"{EXPRESSION}|{_ESCAPED_IN_A_DOCUMENT}|{_EXPANSION}", meaning)


def _piece(part: Node, script: Excerpt, variables: Variables) -> _Piece:
    written = _written(part, script)
    if part.type == "raw_string":
        return _Piece(written.part(1, -1))
    if part.type == "string":
        return _Piece(_in_double_quotes(part, script, variables), splits="[@]" in written.text)
    if part.type == "ansi_c_string" and "\\" not in written.text:
        return _Piece(written.part(2, -1))
    if part.type in EXPANSIONS or part.type in ("ansi_c_string", "array"):
        return _Piece(_expansion(written, variables), splits=part.type in EXPANSIONS)
    return _Piece(_unescaped(written, _ESCAPED), splits=bool(expressions_in(written.text)))


def _in_double_quotes(string: Node, script: Excerpt, variables: Variables) -> Excerpt:
    pieces = []
    position = string.start_byte + 1
    for child in string.children:
        if child.type in EXPANSIONS:
            written = _written(child, script).stripped()  # the grammar may take in a space
            start = child.end_byte - len(written.text)
            pieces.append(_unescaped(script.part(position, start), _ESCAPED_IN_QUOTES))
            pieces.append(_expansion(written, variables))
            position = child.end_byte
    pieces.append(_unescaped(script.part(position, string.end_byte - 1), _ESCAPED_IN_QUOTES))
    return Excerpt.joined(pieces, _written(string, script).span)


def _expansion(written: Excerpt, variables: Variables) -> Excerpt:
    variable = re.fullmatch(_PLAIN_VARIABLE, written.text)
    if variable is None:
        return Excerpt.at(written.span, unknown("shell " + written.text.replace("$", "")))
    name = variable["braced"] or variable["bare"]
    if name in variables and len(variables[name].text) <= _MAX_VALUE:
        return variables[name]
    return Excerpt.at(written.span, unknown(f"env.{name}"))


def _substitutions(word: Node, script: Excerpt) -> list[str]:
    """The parts of a word that run a command, or may."""
    found = []
    for part in parts_of(word):
        inner = part.children if part.type == "string" else [part]
        texts = [_written(node, script).text for node in inner if node.type != "raw_string"]
        found += [text.strip() for text in texts if re.search(_RUNS_A_COMMAND, text)]
    return found


def _unescaped(text: Excerpt, pattern: str) -> Excerpt:
    return text.replace(pattern, lambda match: match[0][1].strip("\n"))


def _written(node: Node, script: Excerpt) -> Excerpt:
    return script.part(node.start_byte, node.end_byte)
