"""The same files, with paths that start from another folder."""

from collections.abc import Mapping

from mcplint.files.system import EntryKind, FileSystem


class Rerooted(FileSystem):
    def __init__(self, files: FileSystem, root: str) -> None:
        super().__init__(files.absolute(root))
        self._files = files

    def read(self, path: str) -> bytes:
        return self._files.read(self.absolute(path))

    def read_if_small(self, path: str, largest: int) -> bytes | None:
        return self._files.read_if_small(self.absolute(path), largest)

    def list_folder(self, path: str) -> dict[str, EntryKind]:
        return self._files.list_folder(self.absolute(path))

    def is_folder(self, path: str) -> bool:
        return self._files.is_folder(self.absolute(path))

    def exists(self, path: str) -> bool:
        return self._files.exists(self.absolute(path))

    def is_listed(self, path: str) -> bool:
        return self._files.is_listed(self.absolute(path))

    def real_path(self, path: str) -> str:
        return self._files.real_path(self.absolute(path))

    def tracked_though_ignored(self, folder: str) -> list[str]:
        return self._files.tracked_though_ignored(self.absolute(folder))

    def ignore_lists(self, repository: str) -> list[str]:
        return self._files.ignore_lists(self.absolute(repository))

    def is_ignored(self, path: str) -> bool:
        return self._files.is_ignored(self.absolute(path))

    def ignores_nothing(self) -> bool:
        return self._files.ignores_nothing()

    def submodules(self) -> Mapping[str, str]:
        found = self._files.submodules().items()
        return {self.relative(self._files.absolute(path)): commit for path, commit in found}


def rooted_at(files: FileSystem, root: str) -> FileSystem:
    """`root` is absolute."""
    return files if files.root == root else Rerooted(files, root)
