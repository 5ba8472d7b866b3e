"""Asks each session of some files what it does with one call."""

from collections.abc import Sequence
from typing import NamedTuple

from mcplint.app.grants import GrantsRequest, grants
from mcplint.app.reading import Reading
from mcplint.base.paths import join
from mcplint.grants.can import can as answer_of
from mcplint.grants.can import read_call
from mcplint.grants.summary import SessionSummary
from mcplint.model.decisions import Answer, Decision, Place
from mcplint.model.findings import Finding


class CanResult(NamedTuple):
    call: str
    answers: list[tuple[SessionSummary, Answer]]
    errors: list[Finding]
    """Where a file could not be read in full."""


def can(reading: Reading, call: str, paths: Sequence[str], home: str | None) -> CanResult:
    """`home` is what `~` stands for, in the call and in rules."""
    read_call(call)  # a call that is misspelt is an error, even where there is no session
    found, files = grants(GrantsRequest(reading, paths)), reading.files
    unparsed = {error.path for error in found.errors if error.hides_a_file}
    answers = []
    for summary in found.sessions:
        session, folder = summary.session, summary.document.project_folder
        is_about_calls = session.servers or any(grant.calls for grant in session.grants)
        if session.client.role and not is_about_calls:
            continue
        project = join(files.absolute(folder), session.directory)
        place = Place(project, files.repository_root(folder), home, folder=project)
        answer = answer_of(session, read_call(call, session), place)
        if any(source.path in unparsed for source in summary.document.sources):
            answer = Answer(Decision.UNKNOWN, note="one of its files cannot be read")
        answers.append((summary, answer))
    return CanResult(call, answers, found.errors)
