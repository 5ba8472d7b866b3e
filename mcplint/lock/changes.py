"""How the files differ from their lock, by the comparison that `diff` uses."""

import json
from collections.abc import Iterator, Sequence
from copy import copy
from functools import lru_cache

from mcplint.base.digests import digest_of, digest_of_file
from mcplint.clients.ci import CI_KINDS
from mcplint.config.config_tables import include_of
from mcplint.config.settings import Config
from mcplint.files.system import FileSystem
from mcplint.grants.changes import Change, FileChange
from mcplint.grants.compare import compare, with_uncovered_servers
from mcplint.grants.followed_changes import followed_changes, less_what_is_trusted
from mcplint.grants.summary import (
    SessionSummary,
    is_shown_by_its_users,
    summaries_of,
    used_by_others,
)
from mcplint.grants.waivers import configuration_changes
from mcplint.lock.digests import Data, Restorer, digests_in, values_in
from mcplint.lock.file import LockedFiles
from mcplint.lock.rebuilding import summaries_in
from mcplint.lock.recording import entry_of
from mcplint.model.document import Document
from mcplint.syntax.tree import Source, Span


@lru_cache(maxsize=1)  # two rules ask
def changes_since(held: LockedFiles, files: FileSystem) -> list[FileChange]:
    """Each has a span, whose path starts from the root of `files`."""
    places = _Places(held, files)
    lock = held.lock
    found = [*_grant_changes(held), *followed_changes(lock.followed, held.followed)]
    found = less_what_is_trusted(found, [lock.config, held.config or lock.config], lock.top)
    found += _files_with_errors(held)
    return [*map(places.of, found), *_scope_changes(held)]


def _grant_changes(held: LockedFiles) -> Iterator[FileChange]:
    lock = held.lock
    used = used_by_others(held.documents)
    before: list[SessionSummary] = []
    changed: list[Document] = []
    for document in held.documents:
        if is_shown_by_its_users(document, used):
            continue
        if document.path not in lock.files:
            changed.append(document)
            continue
        today = entry_of(document)
        locked = _restored(lock.files[document.path], [today])
        if _text(locked) != _text(today):
            changed.append(document)
            before += summaries_in(document.path, locked, lock.span_of(document.path), document)
            yield from _lost_agents(document, locked)

    newcomers = [document for document in changed if document.path not in lock.files]
    entries = {document: entry_of(document) for document in newcomers}
    with_its_secrets: dict[str, list[Document]] = {}
    for path in [*held.gone, *held.gone_elsewhere]:
        with_its_secrets[path] = _holding_its_secrets(lock.files[path], entries)
        locked = _restored(lock.files[path], [entries[each] for each in with_its_secrets[path]])
        before += summaries_in(path, locked, lock.span_of(path), None)

    not_asked_about = set(held.gone_elsewhere)
    servers = {path: entry.get("servers", ()) for path, entry in lock.files.items()}
    servers |= {each.path: [server.name for server in each.servers] for each in held.documents}
    servers |= dict.fromkeys(held.gone, ())
    changes = compare(before, summaries_of(changed, used)).changes
    for entry in with_uncovered_servers(changes, servers):
        if entry.path not in not_asked_about:
            # Those that a value was put back from know how to mask it.
            knowing = [
                each for side in entry.documents for each in with_its_secrets.get(side.path, ())
            ]
            yield entry._replace(documents=entry.documents + knowing)


def _lost_agents(document: Document, locked: Data) -> Iterator[FileChange]:
    """A lock lacks a job's other steps, so it cannot show that none took an agent's place."""
    if document.kind in CI_KINDS and len(document.sessions) < len(locked.get("sessions", [locked])):
        change = Change("agent-replaced", "unknown", span=document.source.character(0))
        yield FileChange(document.path, change, [document], [])


def _restored(locked: Data, todays: Sequence[Data | None]) -> Data:
    if not digests_in(locked):
        return locked
    restored: Data = Restorer(values_in(list(todays))).restored(locked)
    return restored


def _holding_its_secrets(locked: Data, entries: dict[Document, Data | None]) -> list[Document]:
    """The new files that a locked one may have been moved to."""
    digests = digests_in(locked)
    return [
        document
        for document, entry in entries.items()
        if digests and not digests.isdisjoint(map(digest_of, values_in(entry)))
    ]


def _text(entry: Data | None) -> str:
    """To Python, `1` equals `true`."""
    return json.dumps(entry)


def _files_with_errors(held: LockedFiles) -> Iterator[FileChange]:
    """What its tool makes of a faulty file is not certain, so only the very text is approved."""
    first_errors = {error.path: error for error in reversed(held.errors)}
    for path, error in first_errors.items():
        if held.lock.faulty.get(path) != digest_of_file(error.span.source.text):
            change = Change("has-errors", "unknown", after=(error.rule,), span=error.span)
            yield FileChange(path, change, [error.document] if error.document else [], [])


def _scope_changes(held: LockedFiles) -> Iterator[FileChange]:
    """A file that is left out is held to nothing."""
    if held.config is None:
        return
    locked, config = held.lock.config, held.config
    includes = tuple(include_of(each.path, each.kind, locked.folder) for each in config.includes)
    today = Config(
        config.folder,
        exclude=config.exclude,
        includes=includes,
        trusted_code=config.trusted_code,
        places=config.places,
    )
    for entry in configuration_changes(locked, today):
        span = entry.change.span or held.lock.source.character(0)
        yield entry._replace(change=entry.change._replace(span=span))


class _Places:
    """The files were read from the lock's folder, and are reported from the user's."""

    def __init__(self, held: LockedFiles, files: FileSystem) -> None:
        self._lock = held.lock
        self._files = files
        self._sources: dict[Source, Source] = {}

    def of(self, entry: FileChange) -> FileChange:
        span = entry.change.span
        assert span
        change = entry.change._replace(span=Span(self._source(span.source), span.start, span.end))
        return entry._replace(path=self._path(entry.path), change=change)

    def _source(self, source: Source) -> Source:
        if source.text is self._lock.source.text:  # it belongs to a grant that was rebuilt
            return self._lock.source
        if self._files.root == self._lock.top:
            return source
        if source not in self._sources:
            self._sources[source] = copy(source)
            self._sources[source].path = self._path(source.path)
        return self._sources[source]

    def _path(self, path: str) -> str:
        return self._files.relative(f"{self._lock.top}/{path}")
