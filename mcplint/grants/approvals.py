"""Which of a pipeline's steps wait for a person."""

from collections.abc import Sequence
from typing import NamedTuple

from mcplint.model.session import Session
from mcplint.model.steps import Approval, Loop, Parallel, Pipeline, Prompt, Step, SubPipeline

_MOST_COUNTED = 50


class Approvals(NamedTuple):
    """Those that are certain to come before a step."""

    in_all: int = 0
    each_time: int = 0
    """Of those, the ones inside a loop, which are asked for every item."""

    def lacks_some_of(self, other: "Approvals") -> bool:
        return self.in_all < other.in_all or self.each_time < other.each_time


def approvals_before_steps(pipeline: Pipeline) -> dict[Session, Approvals]:
    """A step that is reached on several ways has the approvals of the least guarded one."""
    counter = _Counter()
    counter.follow(pipeline.steps, Approvals(), in_loop=False)
    return counter.before


class _Visit(NamedTuple):
    pipeline: Pipeline
    approvals: Approvals
    in_loop: bool


class _Counter:
    def __init__(self) -> None:
        self.before: dict[Session, Approvals] = {}
        self._visited: dict[_Visit, Approvals] = {}

    def follow(self, steps: Sequence[Step], approvals: Approvals, in_loop: bool) -> Approvals:
        """The approvals that have been given once the steps are done."""
        for step in steps:
            approvals = self._after(step, approvals, in_loop)
        return approvals

    def _after(self, step: Step, approvals: Approvals, in_loop: bool) -> Approvals:
        if isinstance(step, Prompt):
            self._note(step, approvals)
        elif isinstance(step, Approval):
            each_time = approvals.each_time + 1 if in_loop else approvals.each_time
            return Approvals(approvals.in_all + 1, each_time)
        elif isinstance(step, Loop):  # an empty collection fails, so the body runs at least once
            after = self.follow(step.steps, approvals, in_loop=True)
            return approvals._replace(in_all=after.in_all)
        elif isinstance(step, Parallel):
            ends = [self.follow(branch.steps, approvals, in_loop) for branch in step.branches]
            return max(ends, default=approvals)
        elif isinstance(step, SubPipeline) and step.pipeline:
            after = self._after_call(_Visit(step.pipeline, approvals, in_loop))
            return approvals if step.optional else after
        return approvals

    def _after_call(self, visit: _Visit) -> Approvals:
        """Counts stop at a few, or calls that double at each level would make countless visits."""
        if visit not in self._visited:
            after = self.follow(visit.pipeline.steps, visit.approvals, visit.in_loop)
            self._visited[visit] = Approvals(*(min(count, _MOST_COUNTED) for count in after))
        return self._visited[visit]

    def _note(self, step: Prompt, approvals: Approvals) -> None:
        if (earlier := self.before.get(step.session)) is not None:
            approvals = Approvals(*map(min, approvals, earlier))
        self.before[step.session] = approvals
