"""Decides which findings a comment or an `[[ignore]]` waives, and which of those go unused."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from mcplint.base.globs import PathGlobs, config_globs
from mcplint.base.paths import join
from mcplint.clients.table import FORMATS
from mcplint.config.settings import Config, Ignore
from mcplint.files.system import FileSystem
from mcplint.model.document import Document
from mcplint.model.findings import Finding
from mcplint.syntax.outline import outline
from mcplint.syntax.tree import Scalar, Source, Span

_PLAIN_START = r"[^\[\\]*"  # before any character class or escape
_PLAIN_PIECE = r"[^*?/\s]+"


class _Clue(NamedTuple):
    """Text that a finding's path or server must hold, if an entry is to match it."""

    rule: str
    field: Literal["path", "server"]
    text: str


class _Scope:
    """The entries that have one rule, path and server."""

    def __init__(self, first: Ignore) -> None:
        self.entries: list[Ignore] = []
        self._first = first
        self.clues = [
            *(_Clue(first.rule, "path", piece) for piece in _plain_pieces(first.path)),
            *(_Clue(first.rule, "server", piece) for piece in _plain_pieces(first.server)),
        ]

    def covers(self, path: str, server: str | None) -> bool:
        ignore = self._first
        if ignore.server is not None and (server is None or not fnmatchcase(server, ignore.server)):
            return False
        return not ignore.path or path == file_of(ignore) or self._globs.matches(path)

    @cached_property
    def _globs(self) -> PathGlobs:
        return config_globs(self._first.folder, [self._first.path or ""])


class IgnoreIndex:
    """Each scope is filed under its rarest clue, so a finding meets only those that may match."""

    def __init__(self, ignores: Iterable[Ignore]) -> None:
        scopes: dict[object, _Scope] = {}
        for ignore in ignores:
            identity = ignore.rule, ignore.folder, ignore.path, ignore.server
            scopes.setdefault(identity, _Scope(ignore)).entries.append(ignore)

        uses = Counter(clue for scope in scopes.values() for clue in scope.clues)
        self._scopes: dict[_Clue, list[_Scope]] = {}
        self._lengths: dict[str, set[int]] = {}
        for scope in scopes.values():
            always_found = _Clue(scope.entries[0].rule, "path", "")
            clue = min(scope.clues, key=uses.__getitem__, default=always_found)
            self._scopes.setdefault(clue, []).append(scope)
            self._lengths.setdefault(clue.rule, set()).add(len(clue.text))

    def has_rule(self, rule: str) -> bool:
        return rule in self._lengths

    def matching(self, rule: str, path: str, server: str | None) -> Iterator[list[Ignore]]:
        """Lists of entries with one scope. `path` is absolute."""
        lengths = self._lengths.get(rule, set())
        clues = [
            *(_Clue(rule, "path", piece) for piece in _all_pieces(path, lengths)),
            *(_Clue(rule, "server", piece) for piece in _all_pieces(server or "", lengths)),
        ]
        for clue in clues:
            for scope in self._scopes.get(clue, ()):
                if scope.covers(path, server):
                    yield scope.entries


_SERVER_KEYS = frozenset(format.servers_key for format in FORMATS.values())


class Suppression(NamedTuple):
    rule: str
    """Empty for a comment that names none."""
    span: Span
    document: Document | None = None
    """None for an entry of the configuration."""
    is_misspelt: bool = False
    """It is not written as a suppression must be, and so is none."""
    enforced_by: str | None = None
    """The path of the configuration that keeps it from having any effect."""
    expired_on: date | None = None


class _Target(NamedTuple):
    """What a comment suppresses."""

    path: str
    line: int
    rule: str


class Suppressions:
    def __init__(self, documents: Sequence[Document], config: Config, files: FileSystem) -> None:
        self._files = files
        self._config = config
        self._documents = documents
        self._today = date.today()
        self._entries = IgnoreIndex(filter(self._is_in_force, config.ignores))
        self._comments: dict[_Target, list[Suppression]] = {}
        self._without_effect: list[Suppression] = []
        self._used_comments: set[_Target] = set()
        self._used_entries: set[Ignore] = set()
        self._server_names: dict[Document | None, set[str]] = {None: set()}
        owners = {source.file: document for document in documents for source in document.sources}
        for source, document in owners.items():
            text = source.head.lower()
            # Even a comment with a typing mistake has one of these two words right.
            if "lint" in text or "ignor" in text:
                self._add_comments(source, document)

    def covers(self, finding: Finding) -> bool:
        if not self._comments and not self._entries.has_rule(finding.rule):
            return False
        server = self._server_of(finding)
        places = [finding.span, server.span] if server else [finding.span]
        if finding.document and any(session.in_ci for session in finding.document.sessions):
            # No comment can stand inside a step's input or script, so one on its first line counts.
            values = outline(finding.span.source.file).scalars_in(finding.span)
            places += [value.span for value in values[:1]]
        targets = [_Target(place.source.path, place.line, finding.rule) for place in places]
        comments = [target for target in targets if target in self._comments]
        self._used_comments.update(comments)

        path = self._files.absolute(finding.path)
        scopes = list(self._entries.matching(finding.rule, path, server.text if server else None))
        for entries in scopes:
            if entries[0] not in self._used_entries:
                self._used_entries.update(entries)
        return bool(comments or scopes)

    def unused(self, did_not_run: Collection[str], whole_tree: bool) -> list[Suppression]:
        """Those that matched nothing, though their rule ran on their file."""
        unused = list(self._without_effect)
        for target, comments in self._comments.items():
            if target not in self._used_comments:
                unused += comments
        unused += self._unused_entries(whole_tree)
        return [suppression for suppression in unused if suppression.rule not in did_not_run]

    def _unused_entries(self, whole_tree: bool) -> Iterator[Suppression]:
        """A base's entries are not judged, as they may be meant for other repositories."""
        config = self._config
        own = [ignore for ignore in config.ignores if ignore.span.source.path == config.path]
        if not own:
            return
        checked = {self._files.absolute(document.path) for document in self._documents}
        for ignore in own:
            if ignore not in self._used_entries and (whole_tree or file_of(ignore) in checked):
                yield Suppression(
                    ignore.rule,
                    ignore.span,
                    enforced_by=None if config.honours(ignore) else config.enforcer_of(ignore.rule),
                    expired_on=ignore.expires if self._has_expired(ignore) else None,
                )

    def _is_in_force(self, ignore: Ignore) -> bool:
        return self._config.honours(ignore) and not self._has_expired(ignore)

    def _has_expired(self, ignore: Ignore) -> bool:
        return ignore.expires is not None and ignore.expires < self._today

    def _add_comments(self, source: Source, document: Document) -> None:
        from mcplint.config.comments import comments_in, misspelt_comments  # few files need it

        for span in misspelt_comments(source):
            self._without_effect.append(Suppression("", span, document, is_misspelt=True))
        for comment in comments_in(source):
            for rule in comment.rules:
                enforcer = self._config.enforcer_of(rule)
                suppression = Suppression(rule, comment.span, document, enforced_by=enforcer)
                if enforcer:
                    self._without_effect.append(suppression)
                else:
                    target = _Target(source.path, comment.line, rule)
                    self._comments.setdefault(target, []).append(suppression)

    def _server_of(self, finding: Finding) -> Scalar | None:
        """The name of the server that a finding is about."""
        document = finding.document
        if document and document not in self._server_names:
            self._server_names[document] = {server.key.text for server in document.servers}
        keys = _keys_in_server_tables(finding.span)
        known = [key for key in keys if key.text in self._server_names[document]]
        candidates = known or keys
        return candidates[0] if candidates else finding.server


def _keys_in_server_tables(span: Span) -> list[Scalar]:
    """The trail also holds the names of steps, and a step may be named `servers`."""
    tree = outline(span.source)
    return [
        key
        for parent, key in pairwise(tree.trail(span.start))
        if parent.text in _SERVER_KEYS and tree.value_of(parent) is not None
    ]


def file_of(ignore: Ignore) -> str | None:
    """Its `path`, taken as the absolute path of one file."""
    return None if ignore.path is None else join(ignore.folder, ignore.path)


def _plain_pieces(pattern: str | None) -> list[str]:
    if pattern is None or ".." in pattern:
        return []
    start = re.match(_PLAIN_START, pattern)
    pieces = re.findall(_PLAIN_PIECE, start[0]) if start else []
    return [piece for piece in pieces if piece != "."]


def _all_pieces(text: str, lengths: Iterable[int]) -> set[str]:
    return {
        text[start : start + length]
        for length in lengths
        for start in range(len(text) - length + 1)
    }
