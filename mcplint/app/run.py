"""Runs what `render` has checked and planned."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

from mcplint.app.chosen_file import ChosenFile
from mcplint.app.render import RenderResult
from mcplint.base.errors import CannotProceed
from mcplint.base.words import quote
from mcplint.launch.plan import LaunchOptions
from mcplint.model.steps import Approval, Pipeline, Prompt, Step, SubPipeline
from mcplint.runtime.cancel import Cancel, Cancelled
from mcplint.runtime.locate import find_claude
from mcplint.runtime.outputs import Outputs
from mcplint.runtime.pipeline import PipelineRun, declared_outputs
from mcplint.runtime.progress import Listener, Progress, Record, StepFailed
from mcplint.runtime.sessions import run_review
from mcplint.runtime.variables import unset_variables

if TYPE_CHECKING:  # only a run under a lock with records pays for probing
    from mcplint.app.probe import ProbeResult

import re
import threading

from mcplint.app.before_launch import findings_before_launch, worth_showing
from mcplint.clients.codegenesis import PIPELINE
from mcplint.loading.documents import read_as
from mcplint.model.document import Document
from mcplint.model.findings import Finding, at_or_above
from mcplint.syntax.tree import Scalar


class _Expansion(NamedTuple):
    """A variable that the CLI would expand, and the value that holds it."""

    node: Scalar
    name: str


class Rechecker:
    def __init__(
        self, chosen_file: ChosenFile, reported: list[Finding], listener: Listener
    ) -> None:
        self._chosen_file = chosen_file
        self._listener = listener
        self._reported = set(map(_identity, reported))
        self._expansions = _expansions(chosen_file.document)
        self._lock = threading.Lock()

    def checked(self, path: str, inputs: dict[str, str]) -> Pipeline:
        """The workspace still holds the text that was first checked. No file is read again."""
        chosen_file = self._chosen_file
        with self._lock:
            document = read_as(PIPELINE.kind, chosen_file.workspace, path, inputs)
            findings = findings_before_launch(
                document,
                document.pipeline,
                document.sessions,
                chosen_file.config,
                chosen_file.workspace.files,
                callers=[chosen_file.document.path],
            )
            shown = worth_showing(findings, chosen_file.threshold)
            new = [finding for finding in shown if _identity(finding) not in self._reported]
            self._reported.update(map(_identity, new))
            self._listener.rechecked(document, new)

        stopping = at_or_above(findings, chosen_file.threshold)
        if stopping or document.pipeline is None:
            rules = ", ".join(sorted({finding.rule for finding in stopping}))
            raise StepFailed(f"with these inputs, {path} does not pass the check ({rules})")
        # The CLI expands `${NAME}` with no way to escape it, so a step could steal any variable.
        if _expansions(document) - self._expansions:
            raise StepFailed("an earlier step's output puts a `${...}` into a server of " + path)
        return document.pipeline


class RunResult(NamedTuple):
    status: Literal["succeeded", "failed", "cancelled"]
    output: str | None
    outputs: dict[str, str]
    error: str | None
    cost_usd: float
    duration_seconds: float
    steps: list[Record]
    log: str = ""
    """What the CLI or a server wrote, which may explain the error."""


def require_runnable(chosen_file: ChosenFile) -> None:
    """For a dry run too."""
    if chosen_file.is_review:
        return
    step, pipeline = chosen_file.request.step, chosen_file.pipeline
    if pipeline is None or not pipeline.steps:
        raise CannotProceed(f"{chosen_file.document.path} has no steps to run. `render` shows it.")
    if step and len(pipeline.steps) > 1:
        raise CannotProceed(f"several steps are named {quote(step)}. Give them distinct names.")
    if not step and any(name.startswith("steps.") for name in chosen_file.request.reading.inputs):
        raise CannotProceed("--input steps.KEY stands in for an earlier step, so it needs --step.")


def prepare(rendered: RenderResult, can_approve: bool, cancel: Cancel) -> RenderResult:
    """Whatever would stop the run later is said now, before anything is spent."""
    chosen_file, plans = rendered.chosen_file, rendered.plans
    require_runnable(chosen_file)
    for plan in plans:
        if not chosen_file.workspace.files.is_folder(plan.cwd):
            raise CannotProceed(f"the working directory {plan.cwd} does not exist.")
    if chosen_file.pipeline:
        asks = any(isinstance(step, Approval) for step in chosen_file.pipeline.all_steps())
        if asks and not can_approve:
            raise CannotProceed(
                "this pipeline asks for approval, and there is no terminal. Pass --yes."
            )
        if chosen_file.request.step:
            _require_values(chosen_file.pipeline.steps[0], chosen_file.request.reading.inputs)
    _require_variables(rendered)
    claude = find_claude(plans, chosen_file.workspace.files.root, cancel) if plans else None
    return rendered._replace(options=rendered.options._replace(claude=claude))


def probe_recorded(prepared: RenderResult, cancel: Cancel) -> "ProbeResult | None":
    """What the servers offer now, where the lock has a record. None if it has none of them."""
    chosen_file, lock, options = prepared.chosen_file, prepared.lock, prepared.options
    if lock is None or not lock.probed:
        return None
    from mcplint.app.probe import DEFAULT_TIMEOUT, ProbePlan, ProbeResult, probe
    from mcplint.app.probe_targets import probe_targets
    from mcplint.app.tool_records import record_for, with_drift
    from mcplint.runtime.probe.pool import require_sdk

    reading = chosen_file.request.reading
    found = probe_targets([chosen_file.document], (), reading, options.environ, options.directory)
    running = [
        each for each in found.targets if not set(each.sessions).isdisjoint(chosen_file.sessions)
    ]
    targets = [target for target in running if record_for(target, lock, reading.files)]
    if not targets:
        return None
    require_sdk("comparing the servers with the lock's records")
    patience = options.environ.get("MCP_TIMEOUT", "")
    seconds = int(patience) / 1000 if patience.isdecimal() else DEFAULT_TIMEOUT
    probed = probe(ProbePlan(prepared.checked, targets, []), seconds, cancel, lambda each: None)
    servers = with_drift(probed, lock, reading.files, options.environ).servers
    # Only a slash command brings a prompt to the model, and a run has none.
    return ProbeResult(
        [
            each._replace(drift=[drift for drift in each.drift if drift.kind != "prompt"])
            for each in servers
        ]
    )


def run(prepared: RenderResult, listener: Listener, cancel: Cancel) -> RunResult:
    """`prepared` comes from `prepare`."""
    chosen_file = prepared.chosen_file
    progress = Progress(listener, chosen_file.workspace.files.root)
    outputs = Outputs(chosen_file.request.reading.inputs if chosen_file.request.step else {})
    result = RunResult("succeeded", None, {}, None, 0, 0, progress.records)
    try:
        if chosen_file.pipeline:
            recheck = Rechecker(chosen_file, prepared.checked.findings, listener).checked
            pipeline_run = PipelineRun(prepared.options, progress, recheck)
            output = pipeline_run.run(chosen_file.pipeline, outputs, cancel)
        else:
            output = _review(chosen_file, prepared.options, progress, cancel)
        result = result._replace(output=output)
    except StepFailed as failure:
        result = result._replace(status="failed", error=str(failure), log=failure.log)
    except Cancelled:
        result = result._replace(status="cancelled")

    if chosen_file.pipeline:
        result = result._replace(outputs=declared_outputs(chosen_file.pipeline, outputs))
        if result.status == "succeeded":
            _warn_of_missing_outputs(chosen_file.pipeline, result.outputs, progress)
    return result._replace(cost_usd=progress.cost, duration_seconds=round(progress.elapsed, 3))


def _review(
    chosen_file: ChosenFile, options: LaunchOptions, progress: Progress, cancel: Cancel
) -> str:
    with progress.step(chosen_file.request.project or "review") as step:
        return run_review(chosen_file.sessions[0], options, step, cancel)


def _warn_of_missing_outputs(pipeline: Pipeline, found: dict[str, str], progress: Progress) -> None:
    for name in pipeline.outputs:
        if name not in found:
            progress.say("outputs", f"warning: {quote(name)} has no value", "warning")


def _require_variables(rendered: RenderResult) -> None:
    """The sessions include those of sub-pipelines."""
    users: dict[str, str] = {}
    for session, plan in zip(rendered.chosen_file.sessions, rendered.plans, strict=True):
        set_names = {*rendered.options.environ, *plan.env}
        for server in session.servers.values():
            for name in unset_variables(server, set_names):
                users.setdefault(name, server.name)
    if users:
        listed = [f"{quote(name)} (server {quote(server)})" for name, server in users.items()]
        example = "${" + next(iter(users)) + ":-}"
        raise CannotProceed(
            f"not set in the environment: {', '.join(listed)}. The CLI would send the name in "
            f"place of a value. Set it, or give it a default, as in {quote(example)}."
        )


def _require_values(step: Step, inputs: Mapping[str, str]) -> None:
    """A step that runs alone has no earlier steps to fill its references."""
    pending = []
    if isinstance(step, Prompt):
        pending = step.session.pending
        for server in step.session.servers.values():
            if any(reference.state == "later" for reference in server.references):
                raise CannotProceed(
                    "this step's servers need its caller's inputs. Run its own file."
                )
    elif isinstance(step, SubPipeline):
        pending = [reference for value in step.inputs.values() for reference in value.pending]
    for reference in pending:
        if reference.state == "later" and reference.name not in inputs:
            raise CannotProceed(
                f"this step uses {quote(reference.written)}. Give --input {reference.name}=TEXT."
            )


def _identity(finding: Finding) -> object:
    return finding.rule, finding.span, finding.severity, finding.message


def _expansions(document: Document) -> set[_Expansion]:
    return {
        _Expansion(value.node.written, name)
        for server in document.servers
        for value in server.values
        for name in re.findall(r"\$\{(\w*)", value.node.text)
    }
