"""Reads each file once, so that what runs is what was checked."""

from collections.abc import Iterable

from mcplint import syntax
from mcplint.base.paths import join
from mcplint.files.system import FileSystem
from mcplint.formats.schemas import Schema
from mcplint.formats.validation import Validation, validate
from mcplint.model.client import Client
from mcplint.syntax.tree import Source


class Workspace:
    def __init__(self, files: FileSystem) -> None:
        self.files = files
        self.without_a_clue: set[str] = set()
        """Files whose bytes were seen to define no server, so that none is read twice for that."""
        self._asked_for: set[str] = set()
        self._sources: dict[tuple[str, str], Source] = {}
        self._validations: dict[tuple[Source, Schema], Validation] = {}
        self._folders: dict[str, list[str] | None] = {}
        self._folded: dict[str, set[str] | None] = {}
        self._folders_with: dict[tuple[str, str], list[str]] = {}
        self._tops: dict[str, str] = {}
        self._present: dict[str, bool] = {}

    def ask_for(self, paths: Iterable[str]) -> None:
        self._asked_for.update(paths)

    def is_asked_for(self, path: str) -> bool:
        """Whether the file was named, or met in a walk."""
        return path in self._asked_for

    def source(self, path: str, language: str, data: bytes | None = None) -> Source:
        """`data` spares a second read when the caller has looked at the file already."""
        key = path, language
        if key not in self._sources:
            try:
                self._sources[key] = syntax.parse(path, data or self.files.read(path), language)
            except OSError as error:
                self._sources[key] = syntax.unopened(path, error)
        return self._sources[key]

    def validation(self, source: Source, schema: Schema, client: Client) -> Validation:
        key = source, schema
        if key not in self._validations:
            self._validations[key] = validate(source.root, schema, client)
        return self._validations[key]

    def names_in(self, path: str) -> list[str] | None:
        """A folder's entries in name order, or None if this is no folder that can be listed."""
        if path not in self._folders:
            try:
                self._folders[path] = sorted(self.files.list_folder(path))
            except (OSError, ValueError):  # the latter for a name that no file can have
                self._folders[path] = None
        return self._folders[path]

    def may_hold(self, folder: str, name: str) -> bool:
        """False only if the folder surely lacks the name. One listing answers many questions."""
        if folder not in self._folded:
            names = self.names_in(folder)
            # On some file systems, a name is found in any case.
            self._folded[folder] = None if names is None else set(map(str.casefold, names))
        folded = self._folded[folder]
        return folded is None or name.casefold() in folded

    def folders_with(self, name: str, folder: str) -> list[str]:
        """The folders that have this name in them, from one folder up to its repository's root."""
        if (name, folder) not in self._folders_with:
            here = [folder] if self._holds(folder, name) else []
            above = self.files.relative(f"{folder}/..")
            is_the_top = self._holds(folder, ".git") or above == self.files.relative(folder)
            self._folders_with[name, folder] = here + (
                [] if is_the_top else self.folders_with(name, above)
            )
        return self._folders_with[name, folder]

    def _holds(self, folder: str, name: str) -> bool:
        is_outside = folder.startswith("..")  # such a folder may be large, so it is not listed
        return (is_outside or self.may_hold(folder, name)) and self.exists(join(folder, name))

    def stays_inside(self, path: str, folder: str) -> bool:
        """Whether a path that a file in this folder names is in its repository, links followed."""
        files = self.files
        if folder not in self._tops:
            is_under_the_root = not files.relative(folder).startswith("..")
            top = files.repository_root(folder) or ("." if is_under_the_root else folder)
            self._tops[folder] = files.real_path(top)
        return "\0" not in path and self._tops[folder] in files.folders_above(files.real_path(path))

    def is_folder(self, path: str) -> bool:
        return self.names_in(path) is not None

    def exists(self, path: str) -> bool:
        if path not in self._present:
            self._present[path] = self.files.exists(path)
        return self._present[path]
