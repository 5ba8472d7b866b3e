"""Lists the files in a folder as git would see them."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from mcplint.base.globs import PathGlobs
from mcplint.base.paths import join
from mcplint.files.system import EntryKind, FileSystem


class Found(NamedTuple):
    path: str
    error: OSError | None = None
    """Set for a folder that cannot be listed."""


class _Folder(NamedTuple):
    prefix: str
    """What goes before a name to make its path: empty, or ending in `/`."""
    absolute_prefix: str
    ignores: list[PathGlobs]
    """The .gitignore files in force, nearest first."""


def walk(
    files: FileSystem, top: str, is_wanted: Callable[[str], bool], exclude: PathGlobs | None
) -> Iterator[Found]:
    """The files whose absolute path is wanted. Links to folders are not followed.

    A pattern that matches `top` itself is set aside, since the user asked for it.
    """
    absolute = files.absolute(top)
    if exclude and exclude.matches(absolute, is_folder=True):
        exclude = None
    ignores = [
        globs
        for globs in _ignores_above(files, absolute)
        if not globs.matches(absolute, is_folder=True)
    ]
    start = _Folder("" if top == "." else f"{top}/", absolute.removesuffix("/") + "/", ignores)
    return _Walk(files, start, is_wanted, exclude).run()


def is_ignored(files: FileSystem, repository: str, path: str) -> bool:
    """Whether git would ignore a file, which need not exist. Both paths are absolute."""
    return _would_be_ignored(files, repository, _lists_of(files, repository), path)


def ignored_by_git(files: FileSystem, paths: Collection[str]) -> set[str]:
    """Those of some files under the root that git ignores, and does not track."""
    if not paths or files.ignores_nothing():
        return set()
    top = files.repository_root() or files.root
    lists = _lists_of(files, top)
    ignored = {path for path in paths if _would_be_ignored(files, top, lists, files.absolute(path))}
    return ignored.difference(files.tracked_though_ignored(".")) if ignored else ignored


def _would_be_ignored(files: FileSystem, folder: str, ignores: list[PathGlobs], path: str) -> bool:
    for name in files.relative(path, folder).split("/"):
        ignores = _read_ignores(files, folder, ".gitignore") + ignores
        entry = join(folder, name)
        if _is_ignored(ignores, entry, is_folder=entry != path):
            return True
        folder = entry
    return False


class _Walk:
    def __init__(
        self,
        files: FileSystem,
        top: _Folder,
        is_wanted: Callable[[str], bool],
        exclude: PathGlobs | None,
    ) -> None:
        self._top = top
        self._repositories = [top]
        self._files = files
        self._is_wanted = is_wanted
        self._exclude = exclude
        self._pending = [top]
        self._ignored_something = False

    def run(self) -> Iterator[Found]:
        while self._pending:
            folder = self._pending.pop()
            try:
                entries = self._files.list_folder(folder.absolute_prefix)
            except OSError as error:
                yield Found(folder.prefix.rstrip("/") or ".", error)
            else:
                yield from self._visit(folder, entries)
        for repository in self._repositories if self._ignored_something else ():
            yield from self._tracked_though_ignored(repository)

    def _visit(self, folder: _Folder, entries: dict[str, EntryKind]) -> Iterator[Found]:
        ignores = folder.ignores
        if ".git" in entries and folder is not self._top:  # it has lists of its own
            ignores = ignores + _lists_of(self._files, folder.absolute_prefix)
            self._repositories.append(folder)
        if ".gitignore" in entries:
            ignores = _read_ignores(self._files, folder.absolute_prefix, ".gitignore") + ignores
        for name, kind in entries.items():
            is_folder = kind == "folder"
            absolute = folder.absolute_prefix + name
            if name == ".git" or not (is_folder or self._is_wanted(absolute)):
                continue
            if self._exclude and self._exclude.matches(absolute, is_folder):
                continue
            if ignores and _is_ignored(ignores, absolute, is_folder):
                self._ignored_something = True
            elif is_folder:
                self._pending.append(_Folder(f"{folder.prefix}{name}/", f"{absolute}/", ignores))
            else:
                yield Found(folder.prefix + name)

    def _tracked_though_ignored(self, top: _Folder) -> Iterator[Found]:
        """git ignores no file that it tracks."""
        for path in self._files.tracked_though_ignored(top.absolute_prefix):
            absolute = top.absolute_prefix + path
            if not self._is_wanted(absolute):
                continue
            is_excluded = self._exclude and self._exclude.matches(absolute)
            if not is_excluded and self._files.is_listed(absolute):
                yield Found(top.prefix + path)


def _is_ignored(ignores: list[PathGlobs], path: str, is_folder: bool) -> bool:
    """The nearest file that has an opinion decides."""
    for globs in ignores:
        verdict = globs.verdict(path, is_folder)
        if verdict is not None:
            return verdict
    return False


def _ignores_above(files: FileSystem, folder: str) -> list[PathGlobs]:
    repository = files.repository_root(folder)
    if repository is None:
        return []
    found = []
    for parent in files.folders_above(folder)[1:]:
        if len(parent) >= len(repository):
            found += _read_ignores(files, parent, ".gitignore")
    return found + _lists_of(files, repository)


def _lists_of(files: FileSystem, repository: str) -> list[PathGlobs]:
    names = files.ignore_lists(repository)
    return [globs for name in names for globs in _read_ignores(files, repository, name)]


def _read_ignores(files: FileSystem, folder: str, name: str) -> list[PathGlobs]:
    if files.ignores_nothing():
        return []
    try:
        text = files.read(join(folder, name)).decode("utf-8-sig", "surrogateescape")
    except OSError:
        return []
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    return [PathGlobs(folder, lines)] if lines else []
