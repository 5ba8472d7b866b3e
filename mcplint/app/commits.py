"""Finds what a commit touches: its own files, and the files that use them."""

from collections.abc import Sequence

from mcplint.app.discovery import Includes, candidates, find_targets, not_excluded
from mcplint.base.paths import name_of, with_parents
from mcplint.clients.unread import may_define_servers
from mcplint.config.settings import Config
from mcplint.config.unread_configs import FILE_NAMES
from mcplint.files import git
from mcplint.files.system import FileSystem
from mcplint.loading.documents import Target
from mcplint.loading.recognition import YAML_SUFFIXES, format_at, formats_at, is_candidate
from mcplint.lock import LOCK_NAME, find_lock
from mcplint.model.document import Document


class PendingCommit:
    def __init__(
        self,
        files: FileSystem,
        paths: Sequence[str],
        config: Config,
        between: tuple[str, str] | None,
    ) -> None:
        """`between` names two commits, whose difference stands in for what is staged."""
        self._files = files
        self._paths = paths
        self._real_root = files.real_path(".")
        written, deleted = git.changed_files(files.root, between)
        passed = {files.relative(path) for path in paths}
        # As with pre-commit's --all-files
        is_beyond_a_commit = not passed.issubset(written)
        considered = git.tracked(files.root) if is_beyond_a_commit else written
        self._not_passed = _unclaimed(considered, files, config)
        changed = {*passed, *deleted, *self._not_passed}
        # A CI job may name any of these as its agent's settings.
        changed.update(path for path in written if path.endswith(".json"))
        if find_lock(files, config):  # a locked file may pull in one of any name
            changed.update(written)
        if is_beyond_a_commit:
            self._tracked = considered
        else:
            self._tracked = git.tracked(files.root) if changed else []
        self._links = {path for path in written if self._behind_links(path) != path}
        self._links.update(deleted)  # which may have been links
        # A bundle may be a whole folder.
        self._touched = {part for path in changed for part in with_parents(path)}

        settings = config.every_file() | ({config.baseline} if config.baseline else set())
        settings |= {files.real_path(path) for path in settings}
        changes_the_lock = any(name_of(path) == LOCK_NAME for path in changed)
        edits_one = any(files.absolute(path) in settings for path in changed)
        deletes_one = any(name_of(path) in FILE_NAMES for path in deleted)
        self._changes_the_config = edits_one or deletes_one or changes_the_lock
        only_edits_settings = not deleted and all(map(self._is_a_clients_json, changed))
        if only_edits_settings and not self._changes_the_config:
            self._tracked = list(filter(self._is_known_by_its_path, self._tracked))

    def _is_a_clients_json(self, path: str) -> bool:
        """No pipeline, bundle or review can use such a file."""
        return path.endswith(".json") and format_at(self._files.absolute(path)) is not None

    def _is_known_by_its_path(self, path: str) -> bool:
        """Other YAML has to be opened, to see whether it is one of those."""
        return not path.endswith(YAML_SUFFIXES) or bool(formats_at(f"{self._files.root}/{path}"))

    def targets(self, config: Config) -> list[Target]:
        """Every file that may use one of the commit's."""
        files = self._files
        ours = [
            path
            for path in self._paths
            if is_candidate(files.absolute(path)) or path.endswith(".json")
        ]
        named = find_targets(files, not_excluded(files, ours, config), config)
        others = candidates(files, self._tracked, config)
        present = [target for target in others if files.is_listed(target.path)]
        unclaimed = not_excluded(files, self._not_passed, config)
        targets = [*(Target(path, named=False) for path in unclaimed), *present, *named]
        return list({target.path: target for target in targets}.values())

    def touches(self, path: str) -> bool:
        return self._changes_the_config or self._is_touched(self._files.relative(path))

    def affects(self, document: Document) -> bool:
        return self._changes_the_config or any(map(self._is_touched, document.consulted))

    def _is_touched(self, path: str) -> bool:
        """A commit may change the file, a link on the way to it, or what that link leads to."""
        if path in self._touched or not self._links.isdisjoint(with_parents(path)):
            return True
        return self._behind_links(path) in self._touched

    def _behind_links(self, path: str) -> str:
        return self._files.relative(self._files.real_path(path), self._real_root)


def _unclaimed(paths: list[str], files: FileSystem, config: Config) -> list[str]:
    """The hook's pattern cannot name these, so pre-commit does not pass them."""
    includes = Includes(config)
    return [
        path
        for path in paths
        if not is_candidate(files.absolute(path))
        and (includes.of(files.absolute(path)) or may_define_servers(files, path))
        and files.is_listed(path)
    ]
