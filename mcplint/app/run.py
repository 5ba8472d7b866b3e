"""Runs what `render` has checked and planned."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

from mcplint.app.recheck import Rechecker
from mcplint.app.render import RenderResult
from mcplint.app.subject import Subject
from mcplint.base.errors import CannotProceed
from mcplint.base.words import quote
from mcplint.launch.plan import LaunchOptions
from mcplint.model.steps import Approval, Call, Pipeline, Prompt, Step
from mcplint.runtime.cancel import Cancel, Cancelled
from mcplint.runtime.locate import find_claude
from mcplint.runtime.outputs import Outputs
from mcplint.runtime.pipeline import PipelineRun, declared_outputs
from mcplint.runtime.progress import Listener, Progress, Record, StepFailed
from mcplint.runtime.sessions import run_review
from mcplint.runtime.variables import unset_variables

if TYPE_CHECKING:  # only a run under a lock with records pays for probing
    from mcplint.app.probe import ProbeResult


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


def require_runnable(subject: Subject) -> None:
    """For a dry run too."""
    if subject.is_review:
        return
    step, pipeline = subject.request.step, subject.pipeline
    if pipeline is None or not pipeline.steps:
        raise CannotProceed(f"{subject.document.path} has no steps to run. `render` shows it.")
    if step and len(pipeline.steps) > 1:
        raise CannotProceed(f"several steps are named {quote(step)}. Give them distinct names.")
    if not step and any(name.startswith("steps.") for name in subject.request.reading.inputs):
        raise CannotProceed("--input steps.KEY stands in for an earlier step, so it needs --step.")


def prepare(rendered: RenderResult, can_approve: bool, cancel: Cancel) -> RenderResult:
    """Whatever would stop the run later is said now, before anything is spent."""
    subject, plans = rendered.subject, rendered.plans
    require_runnable(subject)
    for plan in plans:
        if not subject.workspace.files.is_folder(plan.cwd):
            raise CannotProceed(f"the working directory {plan.cwd} does not exist.")
    if subject.pipeline:
        asks = any(isinstance(step, Approval) for step in subject.pipeline.all_steps())
        if asks and not can_approve:
            raise CannotProceed(
                "this pipeline asks for approval, and there is no terminal. Pass --yes."
            )
        if subject.request.step:
            _require_values(subject.pipeline.steps[0], subject.request.reading.inputs)
    _require_variables(rendered)
    claude = find_claude(plans, subject.workspace.files.root, cancel) if plans else None
    return rendered._replace(options=rendered.options._replace(claude=claude))


def probe_recorded(prepared: RenderResult, cancel: Cancel) -> "ProbeResult | None":
    """What the servers offer now, where the lock has a record. None if it has none of them."""
    subject, lock, options = prepared.subject, prepared.lock, prepared.options
    if lock is None or not lock.probed:
        return None
    from mcplint.app.drift import record_for, with_drift
    from mcplint.app.probe import DEFAULT_TIMEOUT, ProbePlan, ProbeResult, probe
    from mcplint.app.probe_targets import probe_targets
    from mcplint.runtime.probe.pool import require_sdk

    reading = subject.request.reading
    found = probe_targets([subject.document], (), reading, options.environ, options.directory)
    running = [
        each for each in found.targets if not set(each.sessions).isdisjoint(subject.sessions)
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
    subject = prepared.subject
    progress = Progress(listener, subject.workspace.files.root)
    outputs = Outputs(subject.request.reading.inputs if subject.request.step else {})
    result = RunResult("succeeded", None, {}, None, 0, 0, progress.records)
    try:
        if subject.pipeline:
            recheck = Rechecker(subject, prepared.checked.findings, listener).checked
            pipeline_run = PipelineRun(prepared.options, progress, recheck)
            output = pipeline_run.run(subject.pipeline, outputs, cancel)
        else:
            output = _review(subject, prepared.options, progress, cancel)
        result = result._replace(output=output)
    except StepFailed as failure:
        result = result._replace(status="failed", error=str(failure), log=failure.log)
    except Cancelled:
        result = result._replace(status="cancelled")

    if subject.pipeline:
        result = result._replace(outputs=declared_outputs(subject.pipeline, outputs))
        if result.status == "succeeded":
            _warn_of_missing_outputs(subject.pipeline, result.outputs, progress)
    return result._replace(cost_usd=progress.cost, duration_seconds=round(progress.elapsed, 3))


def _review(subject: Subject, options: LaunchOptions, progress: Progress, cancel: Cancel) -> str:
    with progress.step(subject.request.project or "review") as step:
        return run_review(subject.sessions[0], options, step, cancel)


def _warn_of_missing_outputs(pipeline: Pipeline, found: dict[str, str], progress: Progress) -> None:
    for name in pipeline.outputs:
        if name not in found:
            progress.say("outputs", f"warning: {quote(name)} has no value", "warning")


def _require_variables(rendered: RenderResult) -> None:
    """The sessions include those of sub-pipelines."""
    users: dict[str, str] = {}
    for session, plan in zip(rendered.subject.sessions, rendered.plans, strict=True):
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
    elif isinstance(step, Call):
        pending = [reference for value in step.inputs.values() for reference in value.pending]
    for reference in pending:
        if reference.state == "later" and reference.name not in inputs:
            raise CannotProceed(
                f"this step uses {quote(reference.written)}. Give --input {reference.name}=TEXT."
            )
