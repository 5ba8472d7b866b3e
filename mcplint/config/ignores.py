"""Finds the `[[ignore]]` entries that match a finding, without trying each one."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Literal, NamedTuple

from mcplint.base.globs import PathGlobs, config_globs
from mcplint.base.paths import join
from mcplint.config.settings import Ignore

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
