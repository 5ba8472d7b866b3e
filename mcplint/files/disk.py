"""The files on this machine."""

import errno
import os
import stat
from collections.abc import Mapping

from mcplint.base.errors import CannotProceed
from mcplint.files.system import MAX_READ, EntryKind, FileSystem


class Disk(FileSystem):
    def read(self, path: str) -> bytes:
        path = os.path.join(self.root, path)
        return _read(path, os.stat(path))

    def read_if_small(self, path: str, largest: int) -> bytes | None:
        path = os.path.join(self.root, path)
        status = os.stat(path)
        return _read(path, status) if status.st_size <= largest else None

    def list_folder(self, path: str) -> dict[str, EntryKind]:
        with os.scandir(os.path.join(self.root, path)) as entries:
            return {
                entry.name: "folder" if entry.is_dir(follow_symlinks=False) else "other"
                for entry in entries
            }

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(os.path.join(self.root, path))

    def exists(self, path: str) -> bool:
        return os.path.exists(os.path.join(self.root, path))

    def is_listed(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self.root, path))

    def real_path(self, path: str) -> str:
        return self.absolute(os.path.realpath(os.path.join(self.root, path)))

    def tracked_though_ignored(self, folder: str) -> list[str]:
        from mcplint.files import git

        try:
            return git.tracked_though_ignored(self.absolute(folder))
        except CannotProceed:  # there is no git, or no repository
            return []

    def ignore_lists(self, repository: str) -> list[str]:
        from mcplint.files import git

        try:
            return git.ignore_lists(self.absolute(repository))
        except CannotProceed:
            return super().ignore_lists(repository)

    def is_ignored(self, path: str) -> bool:
        from mcplint.files import git

        return git.is_ignored(*os.path.split(self.absolute(path)))

    def submodules(self) -> Mapping[str, str]:
        from mcplint.files import git

        repository = self.repository_root()
        if repository is None or not self.exists(f"{repository}/.gitmodules"):
            return {}
        entries = filter(lambda entry: entry.is_submodule, git.staged_entries(repository))
        return {self.relative(f"{repository}/{entry.path}"): entry.object for entry in entries}


def _read(path: str, status: os.stat_result) -> bytes:
    if not stat.S_ISREG(status.st_mode):  # opening a FIFO would block
        raise OSError(errno.EINVAL, "Not a regular file")
    with open(path, "rb", buffering=0) as file:
        return file.readall() if status.st_size <= MAX_READ else file.read(MAX_READ + 1)


def write_atomically(path: str, data: bytes, mode: int = 0o600) -> None:
    """Replace the file at an absolute path in one step, so that a crash leaves the old one."""
    import tempfile

    descriptor, temporary = tempfile.mkstemp(dir=os.path.dirname(path), prefix=".mcplint-")
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
        os.chmod(temporary, mode)
        os.replace(temporary, path)
    except BaseException:
        os.unlink(temporary)
        raise
