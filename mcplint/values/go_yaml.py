"""What Go's YAML parser, which gitlab-reviewer uses, takes an unquoted value for."""

import re

from mcplint.syntax.tree import Node, Scalar

_TOO_LONG_FOR_A_NUMBER = 100
# 2024-01-02, 2024-01-02T10:30:00Z or 2024-01-02 10:30:00. A zone comes only after a `T`.
_TIME = r"(?:[01]?\d|2[0-3]):[0-5]?\d:[0-5]?\d(?:\.\d+)?"
_DATE = rf"(\d{{4}})-(\d\d?)-(\d\d?)(?:[Tt]{_TIME}(?:Z|[-+]\d\d:\d\d)| {_TIME})?"
_OCTAL = r"[-+]?0[0-7]+"
_INTEGER = r"(?i)[-+]?(?:0x[0-9a-f]+|0o[0-7]+|0b[01]+|0|[1-9][0-9]*)"
_FLOAT = r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]{1,2})?"
_GO_INTEGERS = range(-(2**63), 2**64)


def is_unquoted(node: Scalar) -> bool:
    return node.style in ("plain", "flow")


def is_date(node: Node) -> bool:
    written = isinstance(node, Scalar) and is_unquoted(node) and re.fullmatch(_DATE, node.text)
    if not written:
        return False
    from calendar import monthrange

    year, month, day = map(int, written.groups())
    return 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]


def number_in(node: Scalar) -> int | float | None:
    """None for a value that Go leaves as text."""
    if not is_unquoted(node) or not node.text.startswith(tuple("+-.0123456789")):
        return None
    whole = integer(node.text)
    return fraction(node.text.replace("_", "")) if whole is None else whole


def integer(text: str) -> int | None:
    """As Go reads `12`, `1_000`, `010` and `0x1F`."""
    digits = text.replace("_", "")
    if len(text) >= _TOO_LONG_FOR_A_NUMBER:
        return None
    if re.fullmatch(_OCTAL, digits):
        return int(digits, 8)
    if re.fullmatch(_INTEGER, digits) and int(digits, 0) in _GO_INTEGERS:
        return int(digits, 0)
    return None


def fraction(text: str) -> float | None:
    if len(text) < _TOO_LONG_FOR_A_NUMBER and re.fullmatch(_FLOAT, text):
        return float(text)
    return None
