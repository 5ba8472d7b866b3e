"""Gathers what a command holds to the lock. It is imported only where there is one."""

import codecs
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from mcplint.analysis.followed import followed_files
from mcplint.app.discovery import candidates
from mcplint.app.reading import reading_errors
from mcplint.clients import unread
from mcplint.clients.ci import CI_KINDS
from mcplint.clients.table import FORMATS
from mcplint.config.settings import Config
from mcplint.files.rerooted import rooted_at
from mcplint.files.system import FileSystem
from mcplint.files.unsaved import Unsaved
from mcplint.files.walking import ignored_by_git
from mcplint.formats.workspace import Workspace
from mcplint.grants.summary import used_by_others
from mcplint.loading import recognition
from mcplint.loading.documents import STDIN, Target, load
from mcplint.lock.file import Lock, LockedFiles
from mcplint.model.document import Document
from mcplint.model.findings import Finding


class Asked(NamedTuple):
    """What a command was asked about, beside the documents that it found."""

    covers: Callable[[str], bool] = lambda path: False
    """It is given a locked file's absolute path."""
    config: Config | None = None
    targets: Sequence[Target] = ()
    """The files that it looked at."""


def under_any_of(files: FileSystem, paths: Sequence[str]) -> Callable[[str], bool]:
    tops = set(map(files.absolute, paths))
    return lambda path: not tops.isdisjoint(files.folders_above(path))


def locked_files(
    lock: Lock, documents: Sequence[Document], files: FileSystem, asked: Asked
) -> LockedFiles:
    at_top = rooted_at(files, lock.top)
    held = _read_as_locked(lock, documents, files, asked)

    seen = {document.path for document in held}
    absorbed = {path for document in held for path in document.parts if path in lock.files}
    locked = [path for path, entry in lock.files.items() if entry["kind"] != unread.SERVERS.kind]
    unseen = [path for path in locked if path not in seen and path not in absorbed]
    unlocked = seen.difference(locked)
    new = [document for document in held if document.path in unlocked]
    dependent = _only_used_by_others(new, at_top, asked.config) if asked.config else set()
    wanted = [
        path
        for path in unseen
        if asked.covers(at_top.absolute(path)) or dependent.intersection(_uses(lock, path))
    ]
    # A locked file that no longer looks like ours, or is now left out, may still be in use.
    still_there = [
        path for path in wanted if _may_be_in_use(at_top, path, lock.files[path]["kind"])
    ]
    targets = [Target(path, named=True, kind=lock.files[path]["kind"]) for path in still_there]
    held += load(targets, Workspace(at_top), {})
    held_through_others = dependent & used_by_others(held)
    held = [document for document in held if document.path not in held_through_others]

    others = sorted(set(unseen).difference(wanted)) if unlocked else []
    return LockedFiles(
        lock=lock,
        documents=held,
        followed=followed_files(held, at_top),
        errors=errors_of(held, at_top),
        gone=sorted(absorbed.union(wanted).difference(still_there)),
        gone_elsewhere=[path for path in others if not at_top.is_listed(path)],
        config=asked.config,
    )


def errors_of(documents: Sequence[Document], files: FileSystem) -> list[Finding]:
    """Those that leave a grant in doubt."""
    ours = [
        document
        for document in documents
        if not document.may_be_another_tools or _has_our_words(files, document.path)
    ]
    errors = reading_errors(ours, files)
    # YAML that is not UTF-8 is no error in a walk, but the tool that reads it may take it.
    for document in ours:
        if document.may_be_another_tools and all(error.path != document.path for error in errors):
            named = load([Target(document.path, named=True)], Workspace(files), {})
            errors += reading_errors(named, files)
    return errors


def _read_as_locked(
    lock: Lock, documents: Sequence[Document], files: FileSystem, asked: Asked
) -> list[Document]:
    """As `mcplint lock` reads: from its folder, with no inputs."""
    at_top = rooted_at(files, lock.top)
    targets = {each.path: _target_of(each) for each in documents}
    targets |= {each.path: each for each in asked.targets if each.path in targets}

    def from_the_top(some: Iterable[Target]) -> list[Target]:
        moved = [
            each._replace(path=files.relative(each.path, lock.top))
            for each in some
            if each.path != STDIN
        ]
        left_out = _left_out(lock, {target.path for target in moved}, at_top)
        return [target for target in moved if target.path not in left_out]

    workspace = Workspace(Unsaved(at_top, _texts_of(documents, files)))
    return load(from_the_top(targets.values()), workspace, {})


def _target_of(document: Document) -> Target:
    return Target(document.path, named=not document.may_be_another_tools, kind=document.kind)


def _left_out(lock: Lock, paths: set[str], at_top: FileSystem) -> set[str]:
    """The lock has no say in a file that `mcplint lock` leaves out."""
    new = paths.difference(lock.files)
    outside = {path for path in new if path.startswith("../")}
    globs = lock.config.excluded()
    excluded = {path for path in new if globs and globs.matches(at_top.absolute(path))}
    return outside | excluded | ignored_by_git(at_top, new - outside - excluded)


def _only_used_by_others(new: list[Document], files: FileSystem, config: Config) -> set[str]:
    """Files that mean something only to another, as the `--mcp-config` of a workflow does."""
    found_alone = {target.path for target in candidates(files, [each.path for each in new], config)}
    return {each.path for each in new if not each.is_read or each.path not in found_alone}


def _uses(lock: Lock, path: str) -> list[str]:
    used: list[str] = lock.files[path].get("uses", [])
    return used


def _texts_of(documents: Sequence[Document], files: FileSystem) -> dict[str, bytes]:
    """What was read before, so that what runs is what was compared."""
    texts: dict[str, bytes] = {}
    for document in documents:
        for source in document.sources:
            if source.text and not source.failure:
                bom = codecs.BOM_UTF8 if source.bom else b""
                texts.setdefault(files.absolute(source.path), bom + source.text.encode())
    return texts


def _may_be_in_use(files: FileSystem, path: str, kind: str) -> bool:
    """An agent that has lost its list of tools has none of our words, and has every tool."""
    if FORMATS[kind].client.role or kind in (*CI_KINDS, unread.WHOLE_FILE.kind):
        return files.is_listed(path)
    return _has_our_words(files, path)


def _has_our_words(files: FileSystem, path: str) -> bool:
    try:
        data = files.read(path)
    except OSError:
        return False
    return recognition.has_our_words(data)
