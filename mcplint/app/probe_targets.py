"""Which servers a probe is about, and how each would be reached."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from mcplint.analysis.secrets import new_redactor
from mcplint.app.reading import Reading
from mcplint.base.words import quote
from mcplint.grants.summary import summaries_of, used_by_others
from mcplint.model.document import Document
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.runtime.probe.connection import ProbeFailed
from mcplint.runtime.probe.environment import surroundings_of
from mcplint.runtime.probe.expansion import Surroundings
from mcplint.runtime.probe.planning import Planned, plan_connection
from mcplint.runtime.probe.secrets import environment_redactor
from mcplint.values.masking import Redactor


class ProbeTarget(NamedTuple):
    """One server of one file. It has a plan or a failure, and never both."""

    document: Document
    server: Server
    sessions: list[Session]
    """All that start it in this way, under this name."""
    planned: Planned | None
    failure: ProbeFailed | None
    redactor: Redactor
    """It knows the file's secrets, the environment's, and all that the server is handed."""

    @property
    def name(self) -> str:
        return self.server.name


class Targets(NamedTuple):
    targets: list[ProbeTarget]
    notes: list[str]
    """About the servers that are left out."""


def probe_targets(
    documents: Sequence[Document],
    names: Collection[str],
    reading: Reading,
    environ: Mapping[str, str],
    directory: str | None = None,
) -> Targets:
    """With no names, every enabled server. `directory` takes the place of each step's own.

    The others are planned too: a variable that is one server's secret may be printed by any.
    """
    collector = _Collector(reading, environ, used_by_others(documents))
    for grant in summaries_of(documents):
        document, session = grant.document, grant.session
        surroundings = surroundings_of(document, session, reading.files, environ, reading.inputs)
        if directory:
            surroundings = surroundings._replace(folder=reading.files.absolute(directory))
        for name in grant.servers:
            collector.add(document, session, session.servers[name], surroundings)
    for redactor in collector.redactors.values():
        redactor.adopt(collector.secrets)
    return Targets(
        [target for target in collector.targets.values() if not names or target.name in names],
        [note for note, name in collector.notes.items() if not names or name in names],
    )


class _Collector:
    def __init__(self, reading: Reading, environ: Mapping[str, str], used: set[str]) -> None:
        self._files = reading.files
        self._used = used
        self.secrets = environment_redactor(environ)
        self.redactors: dict[Document, Redactor] = {}
        self.targets: dict[object, ProbeTarget] = {}
        self.notes: dict[str, str] = {}
        """Each with the name of its server."""

    def add(
        self, document: Document, session: Session, server: Server, surroundings: Surroundings
    ) -> None:
        states = {reference.state for reference in server.references}
        if "unset" in states and document.path in self._used:
            return  # it is probed through the pipeline that gives it its inputs
        if reason := _why_left_out(server, session):
            note = f"{quote(server.name)} in {document.path} is left out: {reason}."
            self.notes[note] = server.name
            return
        planned = failure = None
        try:
            planned = plan_connection(server, surroundings, self._files, self.secrets)
        except ProbeFailed as error:
            failure = error
        if document not in self.redactors:
            self.redactors[document] = new_redactor(document)
        target = ProbeTarget(document, server, [], planned, failure, self.redactors[document])
        identity = document.path, server.name, planned.connection if planned else str(failure)
        self.targets.setdefault(identity, target).sessions.append(session)


def _why_left_out(server: Server, session: Session) -> str | None:
    if session.in_ci:
        return "it is started by a CI job, with that job's secrets and files"
    if server.client.variables.contexts and "${{" in server.text:
        return "only GitHub can fill its `${{ }}`"
    if server.command is None and server.url is None:
        return "it has no command and no URL"
    if any(reference.state == "later" for reference in server.references):
        return f"its inputs are known only during a run. Probe {session.path} with --input"
    return None
