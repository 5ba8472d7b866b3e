"""The files of a commit, read without a checkout."""

import errno
import hashlib
import os
from collections.abc import Mapping
from typing import IO, NamedTuple

from mcplint.base.paths import folder_of, join, name_of
from mcplint.files import git
from mcplint.files.disk import Disk
from mcplint.files.system import MAX_READ, EntryKind, FileSystem

_MAX_LINKS = 40
_HASH_BY_LENGTH = {40: "sha1", 64: "sha256"}


class BlobReader:
    """Talks to `git cat-file --batch`."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests = requests
        self._replies = replies

    def read(self, blob: str) -> bytes:
        self._requests.write(f"{blob}\n".encode())
        self._requests.flush()
        last_word = self._replies.readline().rpartition(b" ")[2].strip()
        if not last_word.isdigit():
            raise OSError(errno.ENOENT, "Missing from this clone")
        size = int(last_word)
        data = self._replies.read(min(size, MAX_READ + 1))
        left = size + 1 - len(data)  # a line end follows the blob
        while left and (chunk := self._replies.read(min(left, 2**20))):
            left -= len(chunk)
        return data


class _Blob(NamedTuple):
    reader: BlobReader
    name: str

    def read(self) -> bytes:
        return self.reader.read(self.name)

    def holds(self, data: bytes) -> bool:
        """A blob is named by the hash of its bytes."""
        digest = hashlib.new(_HASH_BY_LENGTH[len(self.name)], b"blob %d\0" % len(data))
        digest.update(data)
        return digest.hexdigest() == self.name


class Commit(FileSystem):
    """What lies outside the repository is in no commit, and is read from the disk."""

    def __init__(self, repository: str) -> None:
        super().__init__(repository)
        self._outside = Disk(repository)
        self._blobs: dict[str, _Blob] = {}
        self._links: set[str] = set()
        self._submodules: dict[str, str] = {}
        self._git_folders: set[str] = set()
        """They are in no commit, but tell a reader where a repository starts."""
        self._folders: dict[str, dict[str, EntryKind]] = {".": {}}

    @property
    def paths(self) -> list[str]:
        return list(self._blobs)

    def add_repository(self, prefix: str, entries: list[git.Entry], reader: BlobReader) -> None:
        """`prefix` is empty, or a submodule's path and a `/`."""
        self._git_folders.add(f"{prefix}.git")
        self._add_to_its_folder(f"{prefix}.git")
        for entry in entries:
            path = prefix + entry.path
            if entry.is_submodule:
                self._submodules[path] = entry.object
                continue
            self._blobs[path] = _Blob(reader, entry.object)
            self._add_to_its_folder(path)
            if entry.is_link:
                self._links.add(path)

    def submodules(self) -> Mapping[str, str]:
        return self._submodules

    def ignores_nothing(self) -> bool:
        return True

    def _add_to_its_folder(self, path: str) -> None:
        kind: EntryKind = "other"
        while (folder := folder_of(path)) not in self._folders:
            self._folders[folder] = {name_of(path): kind}
            path, kind = folder, "folder"
        self._folders[folder][name_of(path)] = kind

    def holds(self, path: str, data: bytes) -> bool:
        """Whether the commit has a file with these bytes here. The file is not read."""
        target = self._resolve(path)
        return self._is_file(target) and self._blobs[target].holds(data)

    def read(self, path: str) -> bytes:
        target = self._resolve(path)
        if _is_outside(target):
            return self._outside.read(target)
        if not self._is_file(target):
            raise OSError(errno.ENOENT, "No such file in the commit")
        return self._blobs[target].read()

    def list_folder(self, path: str) -> dict[str, EntryKind]:
        target = self._resolve(path)
        if _is_outside(target):
            return self._outside.list_folder(target)
        if target not in self._folders:
            raise OSError(errno.ENOENT, "No such folder in the commit")
        return self._folders[target]

    def is_folder(self, path: str) -> bool:
        target = self._resolve(path)
        return self._outside.is_folder(target) if _is_outside(target) else target in self._folders

    def exists(self, path: str) -> bool:
        target = self._resolve(path)
        if _is_outside(target):
            return self._outside.exists(target)
        return self._is_file(target) or target in self._folders or target in self._git_folders

    def is_listed(self, path: str) -> bool:
        if path in self._blobs:
            return True
        path = self.relative(path)
        entry = join(self._resolve(folder_of(path)), name_of(path))
        if _is_outside(entry):
            return self._outside.is_listed(entry)
        return entry in self._blobs or entry in self._folders

    def real_path(self, path: str) -> str:
        return self.absolute(self._resolve(path))

    def _is_file(self, resolved: str) -> bool:
        """A path that is still a link when it is resolved is part of a loop."""
        return resolved in self._blobs and resolved not in self._links

    def _resolve(self, path: str) -> str:
        """The path from the root, with the commit's own links followed."""
        if self._is_file(path):
            return path
        if not self._links and not os.path.isabs(path):
            return join(path)
        resolved = "."
        names = self._names_in(path)
        links_left = _MAX_LINKS
        while names:
            entry = join(resolved, names.pop(0))
            if entry in self._links and links_left:
                links_left -= 1
                target = os.fsdecode(self._blobs[entry].read())
                names = self._names_in(target) + names
                if os.path.isabs(target):
                    resolved = "."
            else:
                resolved = entry
        return resolved

    def _names_in(self, path: str) -> list[str]:
        return (self.relative(path) if os.path.isabs(path) else path).split("/")


def _is_outside(path: str) -> bool:
    return path == ".." or path.startswith("../")
