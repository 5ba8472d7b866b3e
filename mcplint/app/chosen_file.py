"""What `render`, `run` and `config show` act on: one file, and the sessions chosen from it."""

from collections.abc import Sequence
from typing import NamedTuple

from mcplint.app.check import CheckResult
from mcplint.app.discovery import as_included, named_target
from mcplint.app.reading import Reading
from mcplint.base.errors import CannotProceed
from mcplint.base.paths import folder_of
from mcplint.base.words import did_you_mean, quote
from mcplint.clients.reviewer import read_for_project
from mcplint.config.settings import LAUNCH_THRESHOLD, Config
from mcplint.formats.workspace import Workspace
from mcplint.loading.documents import load_one
from mcplint.model.document import Document
from mcplint.model.faults import Severity
from mcplint.model.findings import Finding
from mcplint.model.session import Session
from mcplint.model.steps import Pipeline, Prompt, SubPipeline


class ChosenFileRequest(NamedTuple):
    reading: Reading
    file: str
    step: str | None = None
    project: str | None = None
    fail_on: Severity | None = None


class ChosenFile(NamedTuple):
    request: ChosenFileRequest
    workspace: Workspace
    document: Document
    config: Config
    pipeline: Pipeline | None
    """With `step`, one that holds only the steps of that name."""
    sessions: Sequence[Session]

    @property
    def threshold(self) -> Severity:
        return self.request.fail_on or self.config.fail_on or LAUNCH_THRESHOLD

    @property
    def is_review(self) -> bool:
        return any(session.review for session in self.sessions)

    def part_to_check(self) -> Document:
        """The document, less the sections of other projects: their faults stop no review here."""
        if not self.is_review:
            return self.document
        return read_for_project(self.workspace, self.document.path, self.request.project)

    def result_of(self, findings: list[Finding]) -> CheckResult:
        # Only the whole document knows all the secrets to mask.
        findings = [finding._replace(document=self.document) for finding in findings]
        return CheckResult(findings, [self.document], self.workspace.files, self.threshold)

    def notes(self) -> list[str]:
        """About options and configurations that have no effect."""
        notes = list(self.config.notes)
        if self.is_review:
            return notes + _review_notes(self)
        return notes + _unused_input_notes(self) if self.sessions else notes


def read_chosen_file(request: ChosenFileRequest) -> ChosenFile:
    reading = request.reading
    workspace = Workspace(reading.files)
    target = named_target(reading.files, request.file, reading.kind)
    config = reading.config(folder_of(target.path))
    document = load_one(as_included(reading.files, target, config), workspace, reading.inputs)
    was_given_up = document.over_limit and not document.sessions
    if document.source.root is None or was_given_up:  # its errors say more than a missing step
        return ChosenFile(request, workspace, document, config, document.pipeline, [])
    pipeline = _chosen_pipeline(document, request.step)
    sessions = _chosen_sessions(document, pipeline, request.project)
    return ChosenFile(request, workspace, document, config, pipeline, sessions)


def _chosen_pipeline(document: Document, name: str | None) -> Pipeline | None:
    whole = document.pipeline
    if name is None:
        return whole
    if whole is None:
        raise CannotProceed("--step applies to pipelines only.")
    named = [step for step in whole.all_steps() if isinstance(step, Prompt | SubPipeline)]
    chosen = [step for step in named if step.name.fill() == name]
    if not chosen:
        hint = did_you_mean(name, [step.name.fill() for step in named])
        raise CannotProceed(f"{document.path} has no step named {quote(name)}.{hint}")
    return Pipeline(whole.path, chosen)


def _chosen_sessions(
    document: Document, pipeline: Pipeline | None, project: str | None
) -> Sequence[Session]:
    """A pipeline's prompt steps, or the one session of any other file."""
    if project is not None and not any(session.review for session in document.sessions):
        raise CannotProceed("--project applies to review settings only.")
    if pipeline and pipeline.steps:
        return [step.session for step in pipeline.all_steps() if isinstance(step, Prompt)]
    own = [session for session in projects_of(document) if session.name == project]
    return own or document.sessions[:1]


def projects_of(document: Document) -> list[Session]:
    return [
        session for session in document.sessions if session.review and not session.review.is_global
    ]


def _review_notes(chosen_file: ChosenFile) -> list[str]:
    notes = []
    if chosen_file.request.reading.inputs:
        notes.append("review settings have no inputs, so --input has no effect.")
    project = chosen_file.request.project
    names = [session.name for session in projects_of(chosen_file.document)]
    if project and project not in names:
        hint = did_you_mean(project, names)
        notes.append(f"{quote(project)} has no section, so the global settings apply.{hint}")
    return notes


def _unused_input_notes(chosen_file: ChosenFile) -> list[str]:
    if chosen_file.document.pipeline is None:
        return []
    used = set(chosen_file.document.pipeline.names_used)
    if chosen_file.request.step:
        for session in chosen_file.sessions:
            used.update(reference.name for reference in session.pending)
    return [
        f"nothing uses the input {quote(name)}.{did_you_mean(name, used)}"
        for name in chosen_file.request.reading.inputs
        if name not in used
    ]
