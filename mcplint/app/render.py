"""Checks one file, and works out what `run` would start."""

import os
import re
from typing import TYPE_CHECKING, NamedTuple

from mcplint.analysis.secrets import redactor_of
from mcplint.app.before_launch import findings_before_launch, worth_showing
from mcplint.app.check import CheckResult
from mcplint.app.chosen_file import ChosenFile, ChosenFileRequest, read_chosen_file
from mcplint.app.locks import lock_in
from mcplint.base.errors import CannotProceed
from mcplint.base.paths import folder_of
from mcplint.base.words import quote
from mcplint.files.disk import write_atomically
from mcplint.launch import launch_plan
from mcplint.launch.plan import LaunchOptions, LaunchPlan
from mcplint.syntax.tree import TEXT

if TYPE_CHECKING:
    from mcplint.lock.file import Lock, LockedFiles


from mcplint.values.script_paths import script_paths

_LONGEST_NAME = 40


class RenderResult(NamedTuple):
    chosen_file: ChosenFile
    checked: CheckResult
    """If this fails, there are no plans."""
    options: LaunchOptions
    plans: list[LaunchPlan]
    notes: list[str]
    lock: "Lock | None"


def render(request: ChosenFileRequest, options: LaunchOptions) -> RenderResult:
    chosen_file = read_chosen_file(request)
    document = chosen_file.document
    if options.prompt is not None and chosen_file.sessions and not chosen_file.is_review:
        raise CannotProceed("--prompt applies to review settings only.")
    if document.client and document.client.permissions.granted_by in ("user", "job"):
        raise CannotProceed(
            f"{document.client.name} starts the servers of {document.path} itself. "
            "`mcplint config show` prints them."
        )
    held = _held_lock(chosen_file)
    findings = findings_before_launch(
        chosen_file.part_to_check(),
        chosen_file.pipeline,
        chosen_file.sessions,
        chosen_file.config,
        chosen_file.workspace.files,
        lock=held,
    )
    checked = chosen_file.result_of(worth_showing(findings, chosen_file.threshold))
    plans = []
    if not checked.fails:
        options = options._replace(instructions_from_file=_instructions_from_file(chosen_file))
        if chosen_file.is_review:
            options = without_reviewed_code(chosen_file, options)
        plans = _plans(chosen_file, options)
    notes = chosen_file.notes() + _withheld(plans)
    return RenderResult(chosen_file, checked, options, plans, notes, held.lock if held else None)


def with_prompt(rendered: RenderResult, prompt: str | None) -> RenderResult:
    """A review's prompt may be piped in, and is not waited for until the file has passed."""
    options = rendered.options._replace(prompt=prompt)
    return rendered._replace(options=options, plans=_plans(rendered.chosen_file, options))


def write_plans(rendered: RenderResult, folder: str) -> RenderResult:
    """Write each plan's files, and put their paths in its argv."""
    folder = rendered.chosen_file.workspace.files.absolute(folder)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    redactor = redactor_of(rendered.chosen_file.document)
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


def _held_lock(chosen_file: ChosenFile) -> "LockedFiles | None":
    """The whole file is held to it, whichever step or project is chosen."""
    files = chosen_file.workspace.files
    lock = lock_in(files, chosen_file.config, folder_of(chosen_file.document.path))
    if lock is None:
        return None
    from mcplint.app.locked_files import Asked, locked_files

    return locked_files(lock, [chosen_file.document], files, Asked())


def _instructions_from_file(chosen_file: ChosenFile) -> str:
    """As in gitlab-reviewer, the path starts at the working directory."""
    review = chosen_file.sessions[0].review if chosen_file.sessions else None
    if review is None or not review.instructions_file:
        return ""
    source = chosen_file.workspace.source(review.instructions_file, TEXT)
    if source.failure:
        raise CannotProceed(f"the review's instructions_file, {source.path}: {source.failure}.")
    return source.text


def _plans(chosen_file: ChosenFile, options: LaunchOptions) -> list[LaunchPlan]:
    stand_ins = chosen_file.request.reading.inputs if chosen_file.request.step else {}
    return [launch_plan(session, options, stand_ins) for session in chosen_file.sessions]


def _withheld(plans: list[LaunchPlan]) -> list[str]:
    return [
        f"{quote(name)} holds a GitLab credential, so the review does not get it."
        for name in sorted({name for plan in plans for name in plan.withheld_env})
    ]


def without_reviewed_code(chosen_file: ChosenFile, options: LaunchOptions) -> LaunchOptions:
    """The servers start elsewhere, so only a full path or `PATH` can lead into that folder."""
    files, session = chosen_file.workspace.files, chosen_file.sessions[0]
    folder = files.real_path(options.directory or session.directory)

    def is_inside(path: str) -> bool:
        return folder in files.folders_above(files.real_path(path))

    # Such a folder is the user's own, and its settings could name any command anyway.
    if is_inside(chosen_file.document.path) or is_inside(options.environ.get("HOME", "/")):
        return options
    for server in session.servers.values():
        for script in script_paths(list(server.command_line.words)) if server.command_line else ():
            path = os.path.join(script.folder, script.word.text)
            if os.path.isabs(path) and is_inside(path):
                raise CannotProceed(
                    f"the server {quote(server.name)} would run {quote(path)}, which is in the "
                    "folder under review. Install it elsewhere."
                )
    searched = options.environ.get("PATH", "").split(os.pathsep)
    kept = [each for each in searched if os.path.isabs(each) and not is_inside(each)]
    if kept == searched or "PATH" not in options.environ:
        return options
    return options._replace(environ={**options.environ, "PATH": os.pathsep.join(kept)})
