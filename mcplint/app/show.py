"""Reads one file's merged servers, for `config show`."""

from typing import NamedTuple

from mcplint.app.check import CheckResult
from mcplint.app.chosen_file import ChosenFile, ChosenFileRequest, projects_of, read_chosen_file
from mcplint.app.reading import reading_errors
from mcplint.base.words import count


class ShowResult(NamedTuple):
    chosen_file: ChosenFile
    checked: CheckResult
    """Only the errors that leave the servers in doubt."""
    notes: list[str]


def show(request: ChosenFileRequest) -> ShowResult:
    chosen_file = read_chosen_file(request)
    notes = chosen_file.notes()
    projects = projects_of(chosen_file.document)
    if projects and not request.project:
        notes.append(f"--project shows the rest: this file has {count(len(projects), 'project')}.")
    errors = reading_errors([chosen_file.part_to_check()], request.reading.files)
    return ShowResult(chosen_file, chosen_file.result_of(errors), notes)
