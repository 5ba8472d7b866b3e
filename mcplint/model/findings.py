"""A finding is a fault after the engine has named and ranked it. Its text is not masked yet."""

from collections.abc import Iterable
from typing import NamedTuple

from mcplint.model.document import Document
from mcplint.model.faults import Fix, Related, Severity, is_at_least
from mcplint.syntax.tree import Scalar, Span


class Finding(NamedTuple):
    rule: str
    severity: Severity
    span: Span
    message: str
    help: str
    related: tuple[Related, ...]
    fix: Fix | None
    stops_a_launch: bool
    """No setting, suppression or baseline lets `render` or `run` past it."""
    document: Document | None
    """None for a finding in mcplint's own configuration."""
    server: Scalar | None
    """The name of the server that was being checked."""
    enforced_by: str | None = None
    """The path of the configuration that enforces its rule. No baseline waives it."""
    always_fails: bool = False
    """It fails under a configuration that enforces it, so no other threshold lets it pass."""
    cannot_be_waived: bool = False
    """Nothing waives it."""
    change: object = None
    """As in its fault."""

    @property
    def path(self) -> str:
        return self.span.source.path

    @property
    def hides_a_file(self) -> bool:
        """Its file did not parse, so nothing else in it was checked."""
        return self.severity == "error" and self.span.source.unparsed

    def fails_at(self, threshold: Severity) -> bool:
        return self.always_fails or is_at_least(self.severity, threshold)


def at_or_above(findings: Iterable[Finding], threshold: Severity) -> list[Finding]:
    return [finding for finding in findings if finding.fails_at(threshold)]
