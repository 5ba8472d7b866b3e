"""`--accept-locked`: a change is approved if it also changes the lock, whose owner then sees it."""

from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cached_property

from mcplint.app.lock import LockResult, lock
from mcplint.app.reading import Reading
from mcplint.base.errors import CannotProceed
from mcplint.files.rerooted import rooted_at
from mcplint.files.system import FileSystem, read_if_present
from mcplint.files.trees import Trees
from mcplint.grants.changes import FileChange
from mcplint.lock.digests import Restorer
from mcplint.lock.file import Lock, read_lock

_NEVER_APPROVED = ("lock-removed", "lock-shadowed")
_OF_THE_CHECKS = ("checks-changed", "baseline-grew", "suppression-added", "submodule-unread")
_NO_LOCK = "There is no lock to approve this. Run `mcplint lock`, and commit the file."
_NOT_LOCKED = (
    "The lock does not record this. If it is meant, run `mcplint lock`, and commit the file."
)
_NOT_COVERED = (
    "The lock of this folder cannot approve a change to a lock, or to a file that it leaves out."
)
_STALE = (
    "The base's lock still records this, so its owner would not see it. "
    "Refresh the lock on the base first: run `mcplint lock` there, and merge that."
)


class Acceptance:
    def __init__(self, trees: Trees, reading: Reading) -> None:
        self._trees, self._reading = trees, reading
        self._now = lock(reading)
        self._path = trees.working_tree.relative(reading.files.absolute(self._now.path))
        before, after = (_text(files, self._path) for files in (trees.commit, trees.working_tree))
        self._has_changed = before != after
        try:
            self._base: Lock | None = read_lock(trees.commit, self._path)
        except CannotProceed:  # there is none, or it is damaged and so approved nothing
            self._base = None
        unlocked = [each for each in self._now.changes if each.change.effect != "narrows"]
        self._unlocked = self._paths_of(self._now, unlocked)

    def refusal(self, entry: FileChange) -> str | None:
        """Why the lock does not approve a change. None if it does."""
        event = entry.change.event
        if event in _NEVER_APPROVED:
            return _NOT_COVERED
        if entry.path == self._path:
            return None
        is_of_a_check = event in _OF_THE_CHECKS or entry.change.noun == "configuration"
        if refusal := self._refusal_of_a_file(entry.path, is_of_a_check):
            return refusal
        if is_of_a_check:
            return self._refusal_of_a_check()
        return None if self._has_changed and self._is_new_to_the_lock(entry) else _STALE

    def refusal_if_unreadable(self, path: str) -> str | None:
        """For a file that one side could not read."""
        now = self._now
        if path in {self._from_the_top(now, error.path) for error in now.unreadable}:
            return "A file that cannot be read cannot be locked."
        return self._refusal_of_a_file(path, False)

    def _refusal_of_a_file(self, path: str, may_be_excluded: bool) -> str | None:
        now, absolute = self._now, self._trees.working_tree.absolute(path)
        if now.earlier is None:
            return _NO_LOCK
        excluded = None if may_be_excluded else now.config.excluded()
        if now.files.relative(absolute).startswith("../") or (
            excluded and excluded.matches(absolute)
        ):
            return _NOT_COVERED
        return _NOT_LOCKED if path in self._unlocked else None

    def _refusal_of_a_check(self) -> str | None:
        """Each line that comes or goes must do so in the lock too."""
        today = Counter(self._now.checks)
        restorer = Restorer([*today, *(self._at_the_base.checks if self._at_the_base else ())])
        assert self._now.earlier
        if Counter(restorer.restored(list(self._now.earlier.checks or ()))) != today:
            return _NOT_LOCKED
        if self._base is None or self._base.checks is None or self._at_the_base is None:
            return None if self._has_changed else _STALE
        was_locked = Counter(restorer.restored(list(self._base.checks)))
        before = Counter(self._at_the_base.checks)
        shows = today - before <= today - was_locked and before - today <= was_locked - today
        return None if shows and today != was_locked else _STALE

    def _is_new_to_the_lock(self, entry: FileChange) -> bool:
        if self._base is None:
            return True
        since = self._since_the_base.get(entry.path)
        is_fresh = self._stale_paths is not None and entry.path not in self._stale_paths
        return since is not None and (is_fresh or _identity(entry) in since)

    @cached_property
    def _since_the_base(self) -> dict[str, set[Hashable]]:
        """By file, what the base's lock does not approve of today's files."""
        assert self._base
        found: dict[str, set[Hashable]] = {}
        for entry in self._now.changes_since(self._base):
            if entry.change.effect != "narrows":
                found.setdefault(self._from_the_top(self._now, entry.path), set()).add(
                    _identity(entry)
                )
        return found

    @cached_property
    def _at_the_base(self) -> LockResult | None:
        files = rooted_at(self._trees.commit, self._reading.files.root)
        try:
            return lock(self._reading._replace(files=files))
        except CannotProceed:
            return None

    @cached_property
    def _stale_paths(self) -> set[str] | None:
        """The files that differed from the lock on the base. None if that is not known."""
        then = self._at_the_base
        return self._paths_of(then, then.changes) if then else None

    def _paths_of(self, result: LockResult, changes: Iterable[FileChange]) -> set[str]:
        return {self._from_the_top(result, entry.path) for entry in changes}

    def _from_the_top(self, result: LockResult, path: str) -> str:
        return self._trees.working_tree.relative(result.files.absolute(path))


def _text(files: FileSystem, path: str) -> bytes:
    return (read_if_present(files, path) or b"").replace(b"\r\n", b"\n")


def _identity(entry: FileChange) -> Hashable:
    """The two comparisons start from different places, so only where they end can be alike."""
    change = entry.change
    return change.event, change.server, change.keys, change.after or change.before
