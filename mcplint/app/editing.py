"""Checks a file that is open in an editor, as `check` would if every buffer were saved."""

import codecs
from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

from mcplint.app.check import Checker, CheckRequest, CheckResult
from mcplint.app.discovery import candidates, find_targets
from mcplint.app.grants import GrantsResult, recorded_offers
from mcplint.app.reading import Reading
from mcplint.base.errors import CannotProceed
from mcplint.base.paths import name_of, with_parents
from mcplint.config.expect import BadSetting
from mcplint.config.settings import Config
from mcplint.files.system import FileSystem
from mcplint.files.unsaved import Unsaved
from mcplint.formats.workspace import Workspace
from mcplint.grants.summary import SessionSummary, summaries_of
from mcplint.loading.documents import Target, load
from mcplint.lock import LOCK_NAME
from mcplint.model.document import Document
from mcplint.model.server import Server

Buffers = Mapping[str, str]
"""The text of each open file, by its absolute path."""


class Checked(NamedTuple):
    path: str
    result: CheckResult
    """Its findings are those in this file. Its documents are all that were read for them."""
    checker: Checker

    def grants_of(self, servers: Set[Server]) -> GrantsResult:
        """The sessions that start one of these servers, each without its other servers."""
        documents = self.result.documents
        narrowed = [_with_only(servers, grant) for grant in summaries_of(documents)]
        offers = recorded_offers(documents, Reading(self.result.files), [self.path])
        sessions = [grant for grant in narrowed if grant.servers]
        return GrantsResult(sessions, errors=[], offers=offers)


class NotChecked(NamedTuple):
    """A broken configuration, baseline or lock is in the way."""

    path: str
    error: CannotProceed


class _Known(NamedTuple):
    """What is remembered of a document, to tell which files must be checked with it."""

    consulted: Set[str]
    project: str | None
    """For a client's file. The clients of one project are compared with each other."""


class EditedFolder:
    """A bundle has findings only through the files that use it, so this remembers those."""

    def __init__(self, saved: FileSystem, may_be_walked: bool) -> None:
        self.saved = saved
        self._may_be_walked = may_be_walked
        self._known: dict[str, _Known] = {}
        self._needs_a_walk = may_be_walked

    def look_again(self) -> None:
        """Files may have changed on the disk."""
        self._needs_a_walk = self._may_be_walked

    def check(self, absolute_path: str, buffers: Buffers) -> Checked | NotChecked | None:
        """None for a file that is not ours."""
        texts = {path: self._as_saved(path, text) for path, text in buffers.items()}
        reading = Reading(Unsaved(self.saved, texts))
        path = reading.files.relative(absolute_path)
        try:
            return self._check(path, reading)
        except CannotProceed as error:
            is_at_fault = isinstance(error, BadSetting) and error.span.source.path == path
            if is_at_fault or name_of(path) == LOCK_NAME or self._is_ours(path, reading.files):
                return NotChecked(path, error)
            return None

    def _check(self, path: str, reading: Reading) -> Checked | None:
        files, config = reading.files, reading.config()
        if self._needs_a_walk:
            self._known = {}
            self._learn(find_targets(files, ["."], config), files)
            self._needs_a_walk = False

        is_a_setting = name_of(path) == LOCK_NAME or files.absolute(path) in config.every_file()
        if is_a_setting and self._may_be_walked:  # its findings are about all the other files
            request = CheckRequest(reading)
        else:
            self._learn(candidates(files, [path], config), files)
            paths = self._to_check_with(path, files)
            request = CheckRequest(reading._replace(as_in_a_walk=True), paths)
        checker = Checker(request)
        result = checker.check()
        findings = [finding for finding in result.findings if finding.path == path]
        if not result.documents and not findings:
            return None
        result = result._replace(findings=findings, fingerprints=None)
        return Checked(path, result, checker)

    def _learn(self, targets: Iterable[Target], files: FileSystem) -> None:
        for document in load(targets, Workspace(files), {}):
            self._known[document.path] = _Known(document.consulted, _project_of(document))

    def _to_check_with(self, path: str, files: FileSystem) -> list[str]:
        users = self._users_of(path)
        projects = {self._known[user].project for user in users} - {None}
        neighbours = [name for name, known in self._known.items() if known.project in projects]
        return sorted(filter(files.is_listed, {path, *users, *neighbours}))

    def _users_of(self, path: str) -> list[str]:
        places = with_parents(path)  # a bundle may be a whole folder
        return [
            name for name, known in self._known.items() if not known.consulted.isdisjoint(places)
        ]

    def _is_ours(self, path: str, files: FileSystem) -> bool:
        """As far as can be told without a configuration."""
        self._learn(candidates(files, [path], Config(files.root)), files)
        return bool(self._users_of(path))

    def _as_saved(self, path: str, text: str) -> bytes:
        """An editor hides a byte order mark, and writes it back. Some clients fail on it."""
        data = text.encode(errors="surrogatepass")
        try:
            has_a_mark = self.saved.read(path).startswith(codecs.BOM_UTF8)
        except OSError:
            return data
        return codecs.BOM_UTF8 + data.removeprefix(codecs.BOM_UTF8) if has_a_mark else data


def _project_of(document: Document) -> str | None:
    is_a_clients = document.client and document.client.permissions.asks_the_user
    return document.project_folder if is_a_clients else None


def _with_only(servers: Set[Server], grant: SessionSummary) -> SessionSummary:
    """A server that is merged over one of them counts too."""
    kept = {}
    for name in {server.name for server in servers}:
        found = grant.servers.get(name)
        if found and (found.server in servers or found.server.base in servers):
            kept[name] = found
    return grant._replace(servers=kept)
