"""All reading goes through a `FileSystem`: the disk, a commit, or either with unsaved text."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Literal

MAX_READ = 64 * 2**20
"""Reading stops one byte past this. It is above the size limit, to tell whose a large file is."""

EntryKind = Literal["folder", "other"]
"""A link to a folder is no folder."""


class FileSystem(ABC):
    """Paths are written with `/`. A relative one starts from `root`, and may lead out of it."""

    def __init__(self, root: str) -> None:
        self.root = _with_slashes(os.path.normpath(root))
        """An absolute path."""

    @abstractmethod
    def read(self, path: str) -> bytes:
        """The file's bytes. Raises OSError."""

    @abstractmethod
    def list_folder(self, path: str) -> dict[str, EntryKind]:
        """A folder's entries by name. Raises OSError."""

    @abstractmethod
    def is_folder(self, path: str) -> bool: ...

    @abstractmethod
    def exists(self, path: str) -> bool:
        """False for a broken link."""

    @abstractmethod
    def is_listed(self, path: str) -> bool:
        """Like `exists`, but true for a broken link."""

    @abstractmethod
    def real_path(self, path: str) -> str:
        """The absolute path, with every link followed."""

    def read_if_small(self, path: str, largest: int) -> bytes | None:
        """None for a file of more bytes than that. Raises OSError."""
        data = self.read(path)
        return data if len(data) <= largest else None

    def tracked_though_ignored(self, folder: str) -> list[str]:
        """The files that .gitignore matches and git tracks anyway, as paths from that folder."""
        return []

    def ignore_lists(self, repository: str) -> list[str]:
        """Git's lists beside the .gitignore files, the stronger first, as paths from there."""
        return [".git/info/exclude"]

    def is_ignored(self, path: str) -> bool:
        """Whether git ignores a path, and does not track it."""
        return False

    def ignores_nothing(self) -> bool:
        """True of a commit, whose files are all tracked."""
        return False

    def submodules(self) -> Mapping[str, str]:
        """The commit of each one under the root, by its path."""
        return {}

    def absolute(self, path: str) -> str:
        return _with_slashes(os.path.normpath(os.path.join(self.root, path)))

    def relative(self, path: str, start: str = ".") -> str:
        absolute, inside = self.absolute(path), f"{self.root}/"
        if start == "." and absolute.startswith(inside):  # the usual case, and far quicker
            return absolute.removeprefix(inside)
        return _with_slashes(os.path.relpath(absolute, self.absolute(start)))

    def folders_above(self, folder: str) -> list[str]:
        """The absolute path of the folder and of each one above it, nearest first."""
        found = [self.absolute(folder)]
        while (parent := os.path.dirname(found[-1])) != found[-1]:
            found.append(parent)
        return found

    def repository_root(self, folder: str = ".") -> str | None:
        for candidate in self.folders_above(folder):
            if self.exists(f"{candidate}/.git"):
                return candidate
        return None


class RepositoryPaths:
    """Paths from the repository's root, or from the file system's root outside one."""

    def __init__(self, files: FileSystem) -> None:
        self._files = files
        self._start = files.repository_root() or files.root
        self._known: dict[str, str] = {}

    def of(self, path: str) -> str:
        if self._start == self._files.root:
            return path
        if path not in self._known:
            self._known[path] = self._files.relative(path, self._start)
        return self._known[path]


def _with_slashes(path: str) -> str:
    return path.replace(os.sep, "/")


def read_if_present(files: FileSystem, path: str) -> bytes | None:
    try:
        return files.read(path)
    except OSError:
        return None
