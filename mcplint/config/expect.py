"""Takes a value of one type from the configuration, or stops at its line."""

from collections.abc import Collection
from datetime import date
from typing import NoReturn, TypeVar

from mcplint.base.errors import CannotProceed
from mcplint.base.words import did_you_mean, either, quote
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Sequence, Span

Choice = TypeVar("Choice", bound=str)


class BadSetting(CannotProceed):
    def __init__(self, span: Span, reason: str) -> None:
        super().__init__(f"{span.place}: {reason}")
        self.span = span
        self.reason = reason


def table(node: Node, keys: Collection[str] = ()) -> dict[str, Entry]:
    """With no `keys`, any key is allowed."""
    if not isinstance(node, Mapping):
        fail(node.span, "a table must come here.")
    for name, entry in node.entries.items():
        if keys and name not in keys:
            hint = did_you_mean(name, keys) or f" Use {either(map(quote, keys))}."
            fail(entry.key.span, f"unknown key {quote(name)}.{hint}")
    return node.entries


def tables(node: Node, name: str) -> list[Node]:
    if not isinstance(node, Sequence):
        fail(node.span, f"write each entry under `[[{name}]]`, with two brackets.")
    return node.items


def strings(node: Node | None) -> list[str] | None:
    if node is None:
        return None
    if not isinstance(node, Sequence):
        fail(node.span, "a list of strings must come here.")
    return [string(item) for item in node.items]


def string(node: Node) -> str:
    if not isinstance(node, Scalar) or not isinstance(node.value, str):
        fail(node.span, "a string must come here.")
    return node.text


def path(node: Node) -> str:
    text = string(node)
    if not text.strip() or "\0" in text:
        fail(node.span, "a path must come here.")
    return text


def day(node: Node) -> date:
    """With or without quotes."""
    try:
        return date.fromisoformat(node.text if isinstance(node, Scalar) else "")
    except ValueError:
        fail(node.span, "a date such as 2027-03-31 must come here.")


def choice(node: Node, choices: Collection[Choice]) -> Choice:
    text = node.text if isinstance(node, Scalar) else ""
    chosen = next((candidate for candidate in choices if candidate == text), None)
    if chosen is None:
        fail(node.span, f"use {either(map(quote, choices))}.{did_you_mean(text, choices)}")
    return chosen


def fail(span: Span, message: str) -> NoReturn:
    raise BadSetting(span, message)
