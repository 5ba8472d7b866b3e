"""The words of an agent's command line, and how the action makes them from `claude_args`."""

import re
from typing import NamedTuple

from mcplint.clients.ci.expressions import EXPRESSION, expressions_in, split
from mcplint.model.faults import Fault
from mcplint.syntax.excerpts import Excerpt

_COMMENT_LINE = r"(?m)^[ \t]*#.*"
_SINGLE_QUOTED = r"'[^']*'"
_DOUBLE_QUOTED = r'"(?:[^"\\]|\\[\s\S])*+"'
_WORD = rf"""(?:{_SINGLE_QUOTED}|{_DOUBLE_QUOTED}|\\\S|[^\s"'\\])+"""
_PIECE = rf"""{_SINGLE_QUOTED}|{_DOUBLE_QUOTED}|(?:\\\S|[^"'\\])+"""
_VARIABLE = r"\$\{\w+\}|\$\w+"
_UNQUOTED_COMMENT = r"(?<!\\)#"
_UNQUOTED_OPERATOR = r"(?<!\\)[()*]"


class Word(NamedTuple):
    value: Excerpt
    """Without its quotes."""
    code: tuple[str, ...] = ()
    """What can add a command or an option, wherever the word stands."""
    may_split: bool = False
    """A part of it is not known, and is not in quotes."""
    may_be_dropped: bool = False
    """It may never reach the agent. A grant in it counts all the same, and a limit does not."""

    @property
    def text(self) -> str:
        return self.value.text


class ActionWords(NamedTuple):
    words: list[Word]
    slips: list[Fault]
    """Where the action reads something other than what was meant."""
    misread: list[Excerpt]
    """Among `words` as they were meant, though a limit in them may be lost."""


def without_comment_lines(excerpt: Excerpt) -> Excerpt:
    return excerpt.replace(_COMMENT_LINE, lambda match: "")


def split_like_the_action(arguments: Excerpt) -> ActionWords:
    """No shell runs. A library removes the quotes, and knows no variable."""
    found = ActionWords([], [], [])
    all_written = split(without_comment_lines(arguments), _WORD)
    is_dropped = False
    for index, written in enumerate(all_written):
        pieces = split(written, _PIECE)
        bare = [piece for piece in pieces if piece.text[0] not in "'\""]
        comments = [mark for piece in bare for mark in split(piece, _UNQUOTED_COMMENT)]
        if comments and not is_dropped:
            rest = all_written[index:]
            if _is_a_last_comment(rest):
                break
            is_dropped = True
            message = "the action drops all that follows this `#`, on later lines too"
            found.slips.append(Fault(comments[0].span, message, "give a comment a line of its own"))
            found.misread.append(Excerpt.joined(rest, written.span))
        value = Excerpt.joined([_unquoted(piece, found.slips) for piece in pieces], written.span)
        if not value.text.startswith("{") and any(split(p, _UNQUOTED_OPERATOR) for p in bare):
            message = "older versions of the action drop a `*` or parentheses outside quotes"
            help = "put the value in quotes: a limit that is lost allows the whole tool"
            found.slips.append(Fault(written.span, message, help, "note"))
            found.misread.append(written)
        may_split = any(expressions_in(piece.text) for piece in bare)
        found.words.append(Word(value, tuple(expressions_in(written.text)), may_split, is_dropped))
    return found


def _is_a_last_comment(words: list[Excerpt]) -> bool:
    is_on_one_line = words[0].span.line == words[-1].span.line
    has_an_option = any(word.text.startswith("--") for word in words)
    return words[0].text.startswith("#") and is_on_one_line and not has_an_option


def _unquoted(piece: Excerpt, slips: list[Fault]) -> Excerpt:
    if piece.text.startswith("'"):
        return piece.part(1, -1)
    is_quoted = piece.text.startswith('"')
    inner = piece.part(1, -1) if is_quoted else piece
    escape = r"""\\["\\$]""" if is_quoted else r"\\."

    def meaning(match: re.Match[str]) -> Excerpt | str | None:
        if match[0].startswith("${{"):
            return None
        if match[0].startswith("\\"):
            return match[0][1]
        message = "the action fills no variable in `claude_args`, and leaves this empty"
        help = "write `${{ env.NAME }}`, or use single quotes to leave it for Claude Code"
        slips.append(Fault(inner.part(*match.span()).span, message, help))
        return ""

    return inner.replace(f"{EXPRESSION}|{escape}|{_VARIABLE}", meaning)
