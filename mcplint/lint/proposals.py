"""A finding's fix, with the value that the finding names."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from mcplint.model.findings import Finding
from mcplint.syntax.edits import Edit
from mcplint.syntax.tree import Mapping, Node, Scalar, Sequence, Source, Span

_MAX_TURNS = 32
"""Of the edits that touch one place, any more than this are left out."""


class Proposal(NamedTuple):
    finding: Finding
    edit: Edit
    safe: bool
    enables: bool
    named: Node | None
    """The key or the value that the finding points at. None in a file that has no tree."""


def proposals_of(findings: Iterable[Finding], source: Source) -> list[Proposal]:
    """For findings whose fixes edit one file, in the order of their edits."""
    places = _Places(source)
    proposals = [
        Proposal(finding, fix.edit, fix.safe, fix.enables, places.node_at(finding.span))
        for finding in findings
        if (fix := finding.fix)
    ]
    return sorted(proposals, key=lambda proposal: proposal.edit.splice)


def in_turns(proposals: list[Proposal]) -> list[list[Proposal]]:
    """Sort proposals into as few groups as it takes for no two edits of a group to touch."""
    turns: list[list[Proposal]] = []
    for proposal in proposals:
        start = proposal.edit.span.start
        turn = next((turn for turn in turns if turn[-1].edit.span.end < start), None)
        if turn is not None:
            turn.append(proposal)
        elif len(turns) < _MAX_TURNS:
            turns.append([proposal])
    return turns


class _Places:
    def __init__(self, source: Source) -> None:
        self._by_span: dict[Span, Node] = {}
        self._seen: set[Node] = set()
        if source.root:
            self._visit(source.root)
        scalars = [node for node in self._by_span.values() if isinstance(node, Scalar)]
        self._scalars = sorted(scalars, key=lambda node: node.start)

    def node_at(self, span: Span) -> Node | None:
        """The node that has this span, or else the scalar that holds it."""
        if span in self._by_span:
            return self._by_span[span]
        count = bisect_right(self._scalars, span.start, key=lambda node: node.start)
        scalar = self._scalars[count - 1] if count > 0 else None
        if scalar and scalar.source is span.source and span.end <= scalar.end:
            return scalar
        return None

    def _visit(self, node: Node) -> None:
        if node in self._seen:  # an alias
            return
        self._seen.add(node)
        self._by_span[node.span] = node
        if isinstance(node, Sequence):
            for item in node.items:
                self._visit(item)
        elif isinstance(node, Mapping):
            for key, value in node.pairs:
                self._visit(key)
                self._visit(value)
