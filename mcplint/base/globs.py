"""The patterns of mcplint.toml: paths in the syntax of .gitignore, and long lists of names."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

_WILDCARD = r"[*?\[\]]"


class PathGlobs:
    """Patterns that start from one folder. It, and every path that is tested, is absolute."""

    def __init__(self, folder: str, lines: Iterable[str]) -> None:
        from pathspec import GitIgnoreSpec

        self._prefix = folder.removesuffix("/") + "/"
        patterns: list[Any] = []
        for line in lines:
            # `a/**` matches what is in `a`, not `a` itself, so a later `!a/b` still counts.
            pattern = line.rstrip() + "/?*" if line.rstrip().endswith("/**") else line
            with suppress(ValueError, re.error):  # git passes over a malformed pattern too
                patterns += GitIgnoreSpec.from_lines([pattern], backend="simple").patterns
        self._spec = GitIgnoreSpec(patterns, backend="simple")

    def verdict(self, path: str, is_folder: bool = False) -> bool | None:
        """True if a pattern matches, False if a `!` pattern does, and None if none does."""
        if not path.startswith(self._prefix):
            return None
        inner = path.removeprefix(self._prefix)
        return self._spec.check_file(f"{inner}/" if is_folder else inner).include

    def matches(self, path: str, is_folder: bool = False) -> bool:
        return bool(self.verdict(path, is_folder))


def config_globs(folder: str, patterns: Iterable[str]) -> PathGlobs:
    """People write `./a` for what .gitignore calls `/a`."""
    anchored = [pattern[1:] if pattern.startswith("./") else pattern for pattern in patterns]
    return PathGlobs(folder, anchored)


class _Ends(NamedTuple):
    start: str
    end: str


class GlobList:
    """Globs, filed by their plain start and end, so that a name is tried against few of them."""

    def __init__(self, globs: Iterable[str]) -> None:
        self._by_ends: dict[_Ends, list[str]] = {}
        for glob in globs:
            plain_parts = re.split(_WILDCARD, glob)
            self._by_ends.setdefault(_Ends(plain_parts[0], plain_parts[-1]), []).append(glob)
        self._lengths = {(len(ends.start), len(ends.end)) for ends in self._by_ends}

    def matching(self, name: str) -> Iterator[str]:
        for start, end in self._lengths:
            ends = _Ends(name[:start], name[len(name) - end :])
            for glob in self._by_ends.get(ends, ()):
                if glob == name or fnmatchcase(name, glob):
                    yield glob

    def matches(self, name: str) -> bool:
        return next(self.matching(name), None) is not None
