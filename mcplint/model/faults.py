"""What a rule says is wrong, and how to mend it."""

from typing import Literal, NamedTuple

from mcplint.syntax.edits import Edit
from mcplint.syntax.tree import Span

Severity = Literal["note", "warning", "error"]
SEVERITIES: tuple[Severity, ...] = ("note", "warning", "error")
"""From the mildest to the worst."""


def is_at_least(severity: Severity, threshold: Severity) -> bool:
    return SEVERITIES.index(severity) >= SEVERITIES.index(threshold)


class Related(NamedTuple):
    """Another place that explains a fault."""

    span: Span
    label: str


class Fix(NamedTuple):
    edit: Edit
    safe: bool
    """Whether it leaves no doubt about what the author meant."""
    enables: bool = False
    """Its whole purpose is to make an entry take effect as it is written. Only such a fix may
    widen a grant, and then it is not safe."""


def safe(edit: Edit | None, enables: bool = False) -> Fix | None:
    return Fix(edit, safe=True, enables=enables) if edit else None


def unsafe(edit: Edit | None, enables: bool = False) -> Fix | None:
    return Fix(edit, safe=False, enables=enables) if edit else None


class Fault(NamedTuple):
    """What a rule yields. Users' text stands in backticks, where `publish` looks for secrets."""

    span: Span
    message: str
    help: str
    severity: Severity | None = None
    """Given where it differs from the rule's default."""
    related: tuple[Related, ...] = ()
    fix: Fix | None = None
    stops_a_launch: bool = False
    """It stands in for a `schema` or `transport` error, and so always stops a run."""
    change: object = None
    """A `FileChange`. `publish` masks it and puts it into words, after the message."""
