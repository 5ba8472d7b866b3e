"""Finds mcplint's own configurations, baselines and locks on both sides of a comparison."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mcplint.app.reading import Reading
from mcplint.app.recorded_checks import looks_like_a_baseline
from mcplint.app.rules import all_rules
from mcplint.base.errors import CannotProceed
from mcplint.base.paths import folder_of, join, name_of, with_parents
from mcplint.config.baseline import BaselineEntry, read_baseline
from mcplint.config.config_file import find_config
from mcplint.config.settings import Config
from mcplint.config.unread_configs import FILE_NAMES
from mcplint.files.system import FileSystem, read_if_present
from mcplint.files.trees import Trees
from mcplint.grants.changes import Change, FileChange
from mcplint.grants.waivers import baseline_growth, configuration_changes
from mcplint.lock import LOCK_NAME
from mcplint.lock.file import Lock, read_lock
from mcplint.lock.record_changes import record_changes


class _Configs(NamedTuple):
    """What is in effect in one folder. None where it cannot be read."""

    before: Config | None
    after: Config | None


class OwnChecks:
    def __init__(self, trees: Trees, reading: Reading) -> None:
        self._trees = trees
        repository, here = trees.working_tree, reading.files
        named = reading.config_path and repository.relative(here.absolute(reading.config_path))
        folder = repository.relative(here.root)
        now = find_config(repository, all_rules(), named, folder)
        earlier = _config_or_none(trees.commit, named, folder)
        self._main = _Configs(earlier, now)
        earlier = earlier or Config(now.folder)
        # A change cannot hide a file by dropping its entry, or by giving it another kind.
        includes = (*earlier.includes, *(each.for_unread_files() for each in now.includes))
        self.configs = [config._replace(includes=includes) for config in (now, earlier)]
        """Those whose `exclude` counts. Both have the `[[include]]` entries of both."""

    def changes(self) -> Iterator[FileChange]:
        """`render` and `run` take the configuration that is nearest to their file, so all count."""
        found = [*self._changes_of(self._main, self.configs[0].path or "mcplint.toml")]
        for path in self._changed_configurations():
            folder = folder_of(path)
            before = _config_or_none(self._trees.commit, None, folder)
            after = _config_or_none(self._trees.working_tree, None, folder)
            found += self._changes_of(_Configs(before, after), path)
        found += self._baseline_changes()
        found += self._lock_changes()
        distinct = {(entry.path, entry.change._replace(span=None)): entry for entry in found}
        yield from distinct.values()

    def _changes_of(self, configs: _Configs, path: str) -> Iterator[FileChange]:
        if configs.before and configs.after:
            yield from configuration_changes(configs.before, configs.after)
        elif self._has_changed(path):
            yield FileChange(path, Change("has-errors", "unknown", noun="configuration"), [], [])

    def _baseline_changes(self) -> Iterator[FileChange]:
        files = self._trees.working_tree
        paths = {path for path in self._trees.working_paths if looks_like_a_baseline(files, path)}
        if baseline := self.configs[0].baseline:
            paths.add(files.relative(baseline))
        for path in sorted(paths):
            if self._has_changed(path):
                before = _entries(self._trees.commit, path)
                yield from baseline_growth(path, before, _entries(files, path))

    def _lock_changes(self) -> Iterator[FileChange]:
        """A lock that is damaged now stops the comparison, as it stops `check`."""
        commit, files = self._trees.commit, self._trees.working_tree
        before, after = self._locks(commit.paths), self._locks(self._trees.working_paths)
        after = {path for path in after if files.is_listed(path)}
        for path in sorted(before - after):
            yield FileChange(path, Change("lock-removed", "widens"), [], [])
        for path in sorted(after):
            lock = read_lock(files, path)
            above = [join(folder, "..", LOCK_NAME) for folder in with_parents(folder_of(path))]
            if path in before and self._has_changed(path):
                yield from _changes_to(lock, commit)
            elif path not in before and (outer := (before | after).intersection(above)):
                change = Change("lock-shadowed", "unknown", before=(max(outer, key=len),))
                yield FileChange(path, change, [], [])

    def _locks(self, paths: Iterable[str]) -> set[str]:
        """`exclude` leaves out a sample's lock, but not the one that is in force."""
        in_force = {".", *(self._trees.working_tree.relative(each.folder) for each in self.configs)}
        locks = {path for path in paths if name_of(path) == LOCK_NAME}
        return {
            path for path in locks if folder_of(path) in in_force or not self._is_excluded(path)
        }

    def _changed_configurations(self) -> list[str]:
        listed = {*self._trees.commit.paths, *self._trees.working_paths}
        wanted = sorted(path for path in listed if name_of(path) in FILE_NAMES)
        return [path for path in wanted if not self._is_excluded(path) and self._has_changed(path)]

    def _is_excluded(self, path: str) -> bool:
        absolute = self._trees.working_tree.absolute(path)
        patterns = [config.excluded() for config in self.configs]
        return all(globs and globs.matches(absolute) for globs in patterns)

    def _has_changed(self, path: str) -> bool:
        before = read_if_present(self._trees.commit, path)
        return before != read_if_present(self._trees.working_tree, path)


def _changes_to(lock: Lock, commit: FileSystem) -> Iterator[FileChange]:
    path = lock.source.path
    try:
        earlier = read_lock(commit, path)
    except CannotProceed:
        yield FileChange(path, Change("has-errors", "unknown", noun="lock"), [], [])
    else:
        yield from record_changes(earlier, lock)


def _config_or_none(files: FileSystem, named: str | None, folder: str) -> Config | None:
    if named and not files.is_listed(named):
        return Config(files.absolute(folder_of(named)))
    try:
        return find_config(files, all_rules(), named, folder)
    except CannotProceed:
        return None


def _entries(files: FileSystem, path: str) -> list[BaselineEntry]:
    """A file that is missing, or no baseline, waives nothing."""
    try:
        return read_baseline(files, path)
    except CannotProceed:
        return []
