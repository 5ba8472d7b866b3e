"""TOML 1.1. `tomli` decides what is valid and what the values are; a scan finds the positions.

The scan goes first, because `tomli` has no limits and does not say where a repeated key was
first written. It stops at anything that it does not expect, and leaves that to `tomli`.
"""

import re
from itertools import islice
from typing import Any

import tomli

from mcplint.syntax.failures import MAX_NODES, Cause, OverLimit, Unreadable
from mcplint.syntax.toml_scanner import Place, Scanner
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Sequence, Source

# (at line 3, column 7)
_POSITION = r"\(at line (?P<line>\d+), column (?P<column>\d+)\)$"

# By how the parser's message starts.
_CAUSES = {
    "Invalid value": Cause("a TOML value must come here", "put text in quotes"),
    "Unescaped": Cause("this `\\` starts no known escape", "double it, or use single quotes"),
    "Invalid hex": Cause("this `\\` starts no known escape", "double it, or use single quotes"),
    "Expected '='": Cause("a `=` is missing after the key", "write `key = value`"),
    "Expected ']": Cause("this table's name is not closed", "add `]`, and quote odd names"),
    "Expected newline": Cause("text follows the end of the value", "put text in quotes"),
    "Unclosed": Cause("a `,` or a closing bracket is missing", "add it"),
    "Unterminated": Cause("a string is never closed", "add the closing quote"),
    "Illegal character": Cause(
        "a string is open at a line end or control", "add the closing quote"
    ),
    "Cannot": Cause("this redefines a value or table from above", "define it in one place"),
}


# The closing quotes are optional, so that no pattern fails and starts again: they stay linear.
# "text", or the same in triple quotes
_BASIC_STRING = r'"""[\s\S]*?(?:"""|\Z)|"[^"\n]*"?'
# 'text', or the same in triple quotes
_LITERAL_STRING = r"'{3}[\s\S]*?(?:'{3}|\Z)|'[^'\n]*'?"
# A comment, or else a node: "text", [ or 12:30
_COMMENT_OR_NODE = rf"#.*|(?P<node>{_BASIC_STRING}|{_LITERAL_STRING}|[\[{{]|[\w:+-]+)"


def parse(source: Source) -> Node | None:
    """The tree, or None if keys are repeated, as TOML then has no value."""
    if len(source.text) > MAX_NODES:
        _check_size(source.text)
    scanner = Scanner(source)
    reached_the_end = scanner.scan()
    if source.duplicates and reached_the_end:
        return None
    try:
        data = tomli.loads(source.text)
    except tomli.TOMLDecodeError as error:
        raise _explain(str(error), source) from None
    except RecursionError:
        raise OverLimit.depth() from None
    except ValueError:
        raise OverLimit.digits() from None
    return _build(data, scanner.root, source)


def _check_size(text: str) -> None:
    """Words and opening brackets are near enough the nodes, and far quicker to count."""
    nodes = (match for match in re.finditer(_COMMENT_OR_NODE, text) if match["node"])
    past_the_limit = islice(nodes, MAX_NODES, None)
    if excess := next(past_the_limit, None):
        raise OverLimit.nodes(excess.start())


def _build(data: Any, place: Place, source: Source) -> Node:
    node: Node
    if isinstance(data, dict):
        pairs = []
        for name, value in data.items():
            child = place.children[name]
            pairs.append(Entry(child.key, _build(value, child, source)))
        node = Mapping(source, pairs)
    elif isinstance(data, list):
        items = [_build(item, place.children[index], source) for index, item in enumerate(data)]
        node = Sequence(source, items)
    elif isinstance(data, str):
        node = Scalar(source, data, data)
    else:
        node = Scalar(source, data, source.text[place.start : place.end], "plain")
    node.start, node.end = place.start, place.end
    return node


def _explain(problem: str, source: Source) -> Unreadable:
    text = source.text
    offset = _offset_of(problem, text)
    if text.startswith("\r", offset) and not text.startswith("\r\n", offset):
        return Unreadable("TOML does not take CR alone as a line end", "save it with LF", offset)
    for clue, cause in _CAUSES.items():
        if problem.startswith(clue):
            return cause.at(offset)
    return Unreadable("this is not valid TOML", "write `key = value` or `[table]`", offset)


def _offset_of(problem: str, text: str) -> int:
    """Where the message says that the problem is, or else the end of the text."""
    position = re.search(_POSITION, problem)
    if not position:
        return len(text.rstrip())
    lines_above = text.split("\n")[: int(position["line"]) - 1]
    line_start = sum(len(line) + 1 for line in lines_above)
    return line_start + int(position["column"]) - 1
