"""Lists who can reach what."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mcplint.app.locks import lock_for
from mcplint.app.reading import Reading, reading_errors
from mcplint.base.errors import CannotProceed
from mcplint.base.words import did_you_mean, quote
from mcplint.formats.workspace import Workspace
from mcplint.grants.summary import SessionSummary, summaries_of
from mcplint.loading.documents import load
from mcplint.lock.probed_tools import probed_servers
from mcplint.model.document import Document
from mcplint.model.findings import Finding
from mcplint.model.server import Server
from mcplint.model.tools import Offer


class GrantsRequest(NamedTuple):
    reading: Reading
    paths: Sequence[str] = (".",)
    step: str | None = None
    project: str | None = None


class GrantsResult(NamedTuple):
    sessions: list[SessionSummary]
    errors: list[Finding]
    """Where a file could not be read in full."""
    offers: Mapping[Server, Offer]
    """Those that the lock has."""


def grants(request: GrantsRequest) -> GrantsResult:
    reading = request.reading
    targets = reading.targets(request.paths, reading.config())
    workspace = Workspace(reading.files)
    documents = load(targets, workspace, reading.inputs)
    sessions = [each for each in summaries_of(documents) if not each.grants_nothing]
    errors = reading_errors(documents, reading.files)
    if request.step:
        if not errors:  # or the step may be in a file that could not be read
            _require_step(sessions, request.step)
        sessions = _of_step(sessions, request.step)
    elif request.project:
        sessions = _of_project(sessions, request.project)
        if not sessions and not errors:
            raise CannotProceed("--project applies to review settings, and none were found.")
    offers = recorded_offers(documents, reading, request.paths)
    return GrantsResult(sessions, errors, offers)


def recorded_offers(
    documents: Sequence[Document], reading: Reading, paths: Sequence[str]
) -> dict[Server, Offer]:
    offers: dict[Server, Offer] = {}
    if reading.user is None and (lock := lock_for(reading.files, reading.config(), paths)):
        for document in documents:
            records = probed_servers(document, lock, reading.files)
            offers |= {server: record.offer for server, record in records.items()}
    return offers


def _of_step(grants: list[SessionSummary], name: str) -> list[SessionSummary]:
    """A sub-pipeline's step has its file before its name, which may be left out."""
    steps = [grant for grant in grants if not grant.session.review]
    named = [grant for grant in steps if grant.name == name]
    return named or [grant for grant in steps if grant.session.name == name]


def _require_step(grants: list[SessionSummary], name: str) -> None:
    if not _of_step(grants, name):
        hint = did_you_mean(name, [grant.session.name for grant in grants if grant.is_a_step])
        raise CannotProceed(f"no step with a prompt is named {quote(name)}.{hint}")


def _of_project(grants: list[SessionSummary], name: str) -> list[SessionSummary]:
    """In a file that has no section for it, a project gets the global settings."""
    own = [grant for grant in grants if grant.name == name and grant.session.review]
    with_a_section = {grant.path for grant in own}
    defaults = [grant for grant in grants if grant.is_default and grant.path not in with_a_section]
    return sorted(own + defaults, key=lambda grant: grant.path)
