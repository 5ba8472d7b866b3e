"""Limits on what one document may grow to, through inheritance and templates."""

from typing import Protocol

from mcplint.model.faults import Fault
from mcplint.syntax.tree import Span

MAX_ENTRIES = 1_000_000
MAX_TEXT = 64 * 2**20


class Placed(Protocol):
    @property
    def span(self) -> Span: ...


class OverBudget(Exception):
    """A small file would take time or memory without bound."""

    def __init__(self, node: Placed, message: str, help: str) -> None:
        self.fault = Fault(node.span, message, help)


class Budget:
    """Each method raises `OverBudget`, at `node`, once the document's total is past a limit."""

    def __init__(self) -> None:
        self._inherited = 0
        self._references = 0
        self._characters = 0

    def inherit(self, node: Placed, entries: int, characters: int = 0) -> None:
        """Count the servers, values or tools that one step or project takes over."""
        self._inherited += entries
        if self._inherited > MAX_ENTRIES:
            message = f"steps or projects inherit over {MAX_ENTRIES:,} servers and values in all"
            raise OverBudget(node, message, "define each server only where it is needed")
        self._add_text(node, characters)

    def fill(self, node: Placed, references: int, characters: int) -> None:
        """Count one template, with the length that it has once it is filled."""
        self._references += references
        if self._references > MAX_ENTRIES:
            message = f"this file's templates hold over {MAX_ENTRIES:,} references in all"
            raise OverBudget(node, message, "repeat less")
        self._add_text(node, characters)

    def _add_text(self, node: Placed, characters: int) -> None:
        self._characters += characters
        if self._characters > MAX_TEXT:
            message = "filled templates and inherited values come to over 64 MiB of text in all"
            raise OverBudget(node, message, "repeat long values less")
