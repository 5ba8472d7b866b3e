"""Checks one file, and works out what `run` would start."""

import os
import re
from typing import TYPE_CHECKING, NamedTuple

from mcplint.analysis.secrets import redactor_of
from mcplint.app.admission import findings_before_launch, worth_showing
from mcplint.app.check import CheckResult
from mcplint.app.locks import lock_in
from mcplint.app.reviewed_folder import without_reviewed_code
from mcplint.app.subject import Subject, SubjectRequest, read_subject
from mcplint.base.errors import CannotProceed
from mcplint.base.paths import folder_of
from mcplint.base.words import quote
from mcplint.files.disk import write_atomically
from mcplint.launch import launch_plan
from mcplint.launch.plan import LaunchOptions, LaunchPlan
from mcplint.syntax.tree import TEXT

if TYPE_CHECKING:
    from mcplint.lock.file import HeldLock, Lock

_LONGEST_NAME = 40


class RenderResult(NamedTuple):
    subject: Subject
    checked: CheckResult
    """If this fails, there are no plans."""
    options: LaunchOptions
    plans: list[LaunchPlan]
    notes: list[str]
    lock: "Lock | None"


def render(request: SubjectRequest, options: LaunchOptions) -> RenderResult:
    subject = read_subject(request)
    document = subject.document
    if options.prompt is not None and subject.sessions and not subject.is_review:
        raise CannotProceed("--prompt applies to review settings only.")
    if document.client and document.client.permissions.granted_by in ("user", "job"):
        raise CannotProceed(
            f"{document.client.name} starts the servers of {document.path} itself. "
            "`mcplint config show` prints them."
        )
    held = _held_lock(subject)
    findings = findings_before_launch(
        subject.part_to_check(),
        subject.pipeline,
        subject.sessions,
        subject.config,
        subject.workspace.files,
        lock=held,
    )
    checked = subject.result_of(worth_showing(findings, subject.threshold))
    plans = []
    if not checked.fails:
        options = options._replace(instructions_from_file=_instructions_from_file(subject))
        if subject.is_review:
            options = without_reviewed_code(subject, options)
        plans = _plans(subject, options)
    notes = subject.notes() + _withheld(plans)
    return RenderResult(subject, checked, options, plans, notes, held.lock if held else None)


def with_prompt(rendered: RenderResult, prompt: str | None) -> RenderResult:
    """A review's prompt may be piped in, and is not waited for until the file has passed."""
    options = rendered.options._replace(prompt=prompt)
    return rendered._replace(options=options, plans=_plans(rendered.subject, options))


def write_plans(rendered: RenderResult, folder: str) -> RenderResult:
    """Write each plan's files, and put their paths in its argv."""
    folder = rendered.subject.workspace.files.absolute(folder)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    redactor = redactor_of(rendered.subject.document)
    plans = []
    for number, plan in enumerate(rendered.plans, 1):
        words = re.findall(r"[a-z0-9]+", redactor.text(plan.name).lower()[:_LONGEST_NAME])
        stem = "-".join([f"{number:02}", *words])
        paths = {}
        for file in plan.files():
            paths[file.placeholder] = f"{folder}/{stem}.{file.name}"
            write_atomically(paths[file.placeholder], file.content)
        plans.append(plan.with_paths(paths))
    return rendered._replace(plans=plans)


def _held_lock(subject: Subject) -> "HeldLock | None":
    """The whole file is held to it, whichever step or project is chosen."""
    files = subject.workspace.files
    lock = lock_in(files, subject.config, folder_of(subject.document.path))
    if lock is None:
        return None
    from mcplint.app.holding import Asked, hold

    return hold(lock, [subject.document], files, Asked())


def _instructions_from_file(subject: Subject) -> str:
    """As in gitlab-reviewer, the path starts at the working directory."""
    review = subject.sessions[0].review if subject.sessions else None
    if review is None or not review.instructions_file:
        return ""
    source = subject.workspace.source(review.instructions_file, TEXT)
    if source.failure:
        raise CannotProceed(f"the review's instructions_file, {source.path}: {source.failure}.")
    return source.text


def _plans(subject: Subject, options: LaunchOptions) -> list[LaunchPlan]:
    stand_ins = subject.request.reading.inputs if subject.request.step else {}
    return [launch_plan(session, options, stand_ins) for session in subject.sessions]


def _withheld(plans: list[LaunchPlan]) -> list[str]:
    return [
        f"{quote(name)} holds a GitLab credential, so the review does not get it."
        for name in sorted({name for plan in plans for name in plan.withheld_env})
    ]
