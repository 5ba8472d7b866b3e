"""A pipeline's control flow. Parallel steps are threads that each wait on their own process."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from mcplint.base.words import quote
from mcplint.launch import LaunchOptions, launch_plan
from mcplint.model.steps import (
    Approval,
    Concurrency,
    Guard,
    Loop,
    Parallel,
    Pipeline,
    Prompt,
    Step,
    SubPipeline,
)
from mcplint.runtime.cancel import Cancel, Cancelled
from mcplint.runtime.outputs import Outputs, as_json, items_of
from mcplint.runtime.progress import Progress, Record, StepFailed
from mcplint.runtime.sessions import run_step
from mcplint.syntax.tree import Node
from mcplint.values.templates import Reference, Template

DEFAULT_CONCURRENCY = 8

Recheck = Callable[[str, dict[str, str]], Pipeline]
"""Reads and checks the sub-pipeline at a path with its real inputs. Raises StepFailed."""


class PipelineRun:
    def __init__(self, launch: LaunchOptions, progress: Progress, recheck: Recheck) -> None:
        self.launch = launch
        self.progress = progress
        self.recheck = recheck
        self._reached: set[Node] = set()
        self._declined = False

    def run(self, pipeline: Pipeline, outputs: Outputs, cancel: Cancel) -> str | None:
        """The last step's output. Whatever happens, `outputs` keeps those of finished steps."""
        try:
            return self.steps(pipeline.steps, outputs, cancel)
        finally:
            for step in pipeline.all_steps():
                if isinstance(step, Prompt) and step.node not in self._reached:
                    self.progress.records.append(Record(step.name.fill()))

    def steps(self, steps: Sequence[Step], outputs: Outputs, cancel: Cancel) -> str | None:
        last = None
        for step in steps:
            cancel.check()
            try:
                result = self.step(step, outputs, cancel)
            except StepFailed:
                if (
                    self._declined
                    or not isinstance(step, Prompt | SubPipeline)
                    or not step.optional
                ):
                    raise
                self.progress.say(step.name.fill(outputs.values), "is optional, so the run goes on")
            else:
                last = last if result is None else result
        return last

    def step(self, step: Step, outputs: Outputs, cancel: Cancel) -> str | None:
        match step:
            case Prompt():
                return self.prompt(step, outputs, cancel)
            case Loop():
                return self.loop(step, outputs, cancel)
            case Parallel():
                return self.parallel(step, outputs, cancel)
            case SubPipeline():
                return self.call(step, outputs, cancel)
            case Guard():
                self.guard(step, outputs)
            case Approval():
                self.approval(step, outputs, cancel)
        return None

    def prompt(self, step: Prompt, outputs: Outputs, cancel: Cancel) -> str:
        self._reached.add(step.node)
        session, name = step.session, step.name.fill(outputs.values)
        item = None if step.name.pending else outputs.values.get("loop.index")
        with self.progress.step(name, item=item) as running:
            values = self.values_for(session.pending, outputs, name)
            plan = launch_plan(session, self.launch, values)
            output = run_step(plan, step.retry, running, cancel)
            if step.fail_if and step.fail_if.casefold() in output.casefold():
                running.say("answered:", quotation=output)
                told = step.fail_message.fill(values) if step.fail_message else ""
                raise StepFailed(told or f"its output holds {quote(step.fail_if)}")
        outputs.put(step.output_key, output)
        return output

    def loop(self, step: Loop, outputs: Outputs, cancel: Cancel) -> str:
        items = [item for item in self.items(step.collection, outputs, "foreach") if item.strip()]
        if not items:
            with self.progress.step("foreach", "foreach"):
                raise StepFailed("the collection is empty")
        layers = [
            outputs.nested({"loop.item": item, "loop.index": str(index), step.item_var: item})
            for index, item in enumerate(items)
        ]
        jobs = [partial(self.steps, step.steps, layer) for layer in layers]
        if step.concurrency:
            results = _together(jobs, step.concurrency, cancel)
        else:
            results = [job(cancel) for job in jobs]
        produced = [layer.own for layer in layers]
        outputs.put(step.output_key, as_json(produced))
        return as_json(produced if any(produced) else results)

    def parallel(self, step: Parallel, outputs: Outputs, cancel: Cancel) -> str:
        layers = [(branch, outputs.nested()) for branch in step.branches]
        jobs = [partial(self.steps, branch.steps, layer) for branch, layer in layers]
        results = _together(jobs, step.concurrency, cancel)
        for branch, layer in layers:
            outputs.take_in(layer.own, branch.output_key)
        names = [branch.output_key or branch.name.fill(outputs.values) for branch in step.branches]
        return as_json(dict(zip(names, results, strict=True)))

    def call(self, step: SubPipeline, outputs: Outputs, cancel: Cancel) -> str | None:
        assert step.pipeline, "a missing sub-pipeline does not pass the gate"
        name = step.name.fill(outputs.values)
        inputs = {key: self.fill(value, outputs, name) for key, value in step.inputs.items()}
        inner = Outputs({})
        with self.progress.step(name, "pipeline") as running:
            child = self.recheck(step.pipeline.path, inputs)
            running.record.output = self.steps(child.steps, inner, cancel)
        produced = declared_outputs(child, inner) if child.outputs else inner.own
        outputs.take_in(produced, step.output_key)
        return running.record.output

    def guard(self, step: Guard, outputs: Outputs) -> None:
        items = self.items(step.collection, outputs, "guard")
        with self.progress.step("guard", "guard"):
            if not items or not all(item.strip() for item in items):
                told = self.fill(step.error_message, outputs, "guard")
                fault = "has a blank item" if items else "is empty"
                raise StepFailed(told or f"the collection {fault}")

    def approval(self, step: Approval, outputs: Outputs, cancel: Cancel) -> None:
        name = step.name.fill(outputs.values)
        shown = outputs.get(step.display_key) if step.display_key else None
        texts = [shown or "", self.fill(step.message, outputs, name) or name]
        with self.progress.step(name, "approval"):
            if not self.progress.listener.approve(texts, cancel):
                self._declined = True
                raise StepFailed("not approved")

    def items(self, collection: Template, outputs: Outputs, name: str) -> list[str]:
        text = self.fill(collection, outputs, name)
        if "```" in text and not text.lstrip().startswith("["):
            self.progress.say(
                name, "warning: a collection with a code fence is split as plain text"
            )
        return items_of(text)

    def fill(self, template: Template | None, outputs: Outputs, name: str) -> str:
        return template.fill(self.values_for(template.pending, outputs, name)) if template else ""

    def values_for(
        self, pending: list[Reference], outputs: Outputs, name: str
    ) -> Mapping[str, str]:
        """An optional step that failed left no output, and that is filled in as empty."""
        absent = {
            reference.name: ""
            for reference in pending
            if reference.state == "later" and reference.name not in outputs.values
        }
        for variable in absent:
            self.progress.say(name, f"warning: {quote(variable)} has no value, and is left empty")
        return outputs.values.new_child(absent)


def declared_outputs(pipeline: Pipeline, outputs: Outputs) -> dict[str, str]:
    found = {name: outputs.get(key) for name, key in pipeline.outputs.items()}
    return {name: text for name, text in found.items() if text is not None}


def _together(
    jobs: Sequence[Callable[[Cancel], str | None]], concurrency: Concurrency, cancel: Cancel
) -> list[str | None]:
    group = Cancel(cancel)

    def attempt(job: Callable[[Cancel], str | None]) -> str | None:
        try:
            return job(group)
        except Exception as error:
            if concurrency.fail_fast or not isinstance(error, StepFailed):
                group.set()
            raise

    with ThreadPoolExecutor(concurrency.limit or DEFAULT_CONCURRENCY) as pool:
        futures = [pool.submit(attempt, job) for job in jobs]
    cancel.check()
    for future in futures:
        if (error := future.exception()) and not isinstance(error, Cancelled):
            raise error
    return [future.result() for future in futures]
