"""A pipeline's control flow."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from mcplint.model.session import Session
from mcplint.syntax.tree import Node
from mcplint.values.templates import Reference, Template


class Retry(NamedTuple):
    retry_max: float
    retry_backoff_seconds: float
    rate_limit_pause_seconds: float
    rate_limit_max_pauses: float


class Prompt(NamedTuple):
    node: Node
    name: Template
    session: Session
    output_key: str | None
    optional: bool
    fail_if: str | None
    fail_message: Template | None
    retry: Retry


class Concurrency(NamedTuple):
    limit: int | None
    fail_fast: bool


class Loop(NamedTuple):
    collection: Template
    item_var: str
    steps: Sequence[Step]
    output_key: str | None
    concurrency: Concurrency | None
    """None for `foreach`."""


class Branch(NamedTuple):
    name: Template
    steps: Sequence[Step]
    output_key: str | None


class Parallel(NamedTuple):
    branches: Sequence[Branch]
    concurrency: Concurrency


class Approval(NamedTuple):
    name: Template
    message: Template | None
    display_key: str | None


class Guard(NamedTuple):
    collection: Template
    error_message: Template | None


class SubPipeline(NamedTuple):
    name: Template
    pipeline: Pipeline | None
    """As far as it is known before the run. None if it is missing or circular."""
    inputs: Mapping[str, Template]
    output_key: str | None
    optional: bool


Step = Prompt | Loop | Parallel | Approval | Guard | SubPipeline


@dataclass(frozen=True, eq=False, repr=False)
class Pipeline:
    path: str
    steps: Sequence[Step] = ()
    outputs: Mapping[str, str] = field(default_factory=dict)
    """Each declared output, and the `output_key` that it comes from."""
    exposed: Set[str] | None = None
    """The keys that a caller gets. None if the file could not be read."""
    names_used: Set[str] = frozenset()
    unset: Sequence[Reference] = ()
    """Inputs without a value that its control flow needs."""

    def all_steps(self) -> list[Step]:
        """Every step in file order, with those of each sub-pipeline once."""
        found: list[Step] = []
        entered: set[Pipeline] = set()

        def visit(steps: Sequence[Step]) -> None:
            for step in steps:
                found.append(step)
                if isinstance(step, Loop):
                    visit(step.steps)
                elif isinstance(step, Parallel):
                    for branch in step.branches:
                        visit(branch.steps)
                elif (
                    isinstance(step, SubPipeline) and step.pipeline and step.pipeline not in entered
                ):
                    entered.add(step.pipeline)
                    visit(step.pipeline.steps)

        visit(self.steps)
        return found
