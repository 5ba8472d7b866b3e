"""Text that is not on disk: standard input, an editor's buffer, or a fix that is being tried."""

from collections.abc import Mapping

from mcplint.base.paths import folder_of, name_of, with_parents
from mcplint.files.system import EntryKind, FileSystem


class Unsaved(FileSystem):
    """Another file system, with some files replaced or added."""

    def __init__(self, saved: FileSystem, texts: Mapping[str, bytes]) -> None:
        super().__init__(saved.root)
        self._saved = saved
        self._texts = {self.relative(path): data for path, data in texts.items()}
        self._folders: dict[str, dict[str, EntryKind]] = {}
        for path in self._texts:
            for entry in with_parents(path):
                if name_of(entry) != "..":
                    entries = self._folders.setdefault(folder_of(entry), {})
                    entries[name_of(entry)] = "other" if entry == path else "folder"

    def read(self, path: str) -> bytes:
        data = self._texts.get(self.relative(path))
        return self._saved.read(path) if data is None else data

    def list_folder(self, path: str) -> dict[str, EntryKind]:
        added = self._folders.get(self.relative(path), {})
        if added and not self._saved.is_folder(path):
            return added
        return added | self._saved.list_folder(path)

    def is_folder(self, path: str) -> bool:
        return self.relative(path) in self._folders or self._saved.is_folder(path)

    def exists(self, path: str) -> bool:
        return self._has(path) or self._saved.exists(path)

    def is_listed(self, path: str) -> bool:
        return self._has(path) or self._saved.is_listed(path)

    def real_path(self, path: str) -> str:
        return self._saved.real_path(path)

    def tracked_though_ignored(self, folder: str) -> list[str]:
        return self._saved.tracked_though_ignored(folder)

    def ignore_lists(self, repository: str) -> list[str]:
        return self._saved.ignore_lists(repository)

    def is_ignored(self, path: str) -> bool:
        return self._saved.is_ignored(path)

    def ignores_nothing(self) -> bool:
        return self._saved.ignores_nothing()

    def submodules(self) -> Mapping[str, str]:
        return self._saved.submodules()

    def _has(self, path: str) -> bool:
        path = self.relative(path)
        return path in self._texts or path in self._folders
