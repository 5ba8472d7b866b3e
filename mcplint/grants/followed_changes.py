"""How the files differ that hooks, helpers and servers run. Their code is never read."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from mcplint.analysis.followed import LINK, NAME, SUBMODULE, Followed
from mcplint.base.globs import config_globs
from mcplint.base.paths import join, name_of
from mcplint.config.settings import Config
from mcplint.grants.changes import Change, Event, FileChange
from mcplint.values.started_files import is_code

_OF_A_FOLLOWED_FILE = ("code-changed", "file-changed")


def followed_changes(before: Mapping[str, str], after: Iterable[Followed]) -> Iterator[FileChange]:
    """A file that nothing starts any more is no change. What started it has changed, or gone."""
    known = {(name_of(label), digest) for label, digest in before.items()}
    after = list(after)
    relinked = {each.path for each in after if each.part == LINK and _differs(each, before)}
    for each in after:
        was_moved = each.label not in before and (name_of(each.label), each.digest) in known
        is_told = each.path in relinked and each.part != LINK
        if _differs(each, before) and not was_moved and not is_told:
            yield FileChange(each.document.path, _change(each, before), [each.document], [])


def _differs(followed: Followed, before: Mapping[str, str]) -> bool:
    return before.get(followed.label) != followed.digest


def _change(followed: Followed, before: Mapping[str, str]) -> Change:
    path, part, span = followed.path, followed.part, followed.named_at
    if part.startswith(f"{NAME} "):
        return Change("name-shared", "unknown", after=(part.partition(" ")[2],), span=span)
    how = "is gone" if followed.digest is None else "is edited"
    how = how if followed.label in before else "is new"
    if part in (LINK, SUBMODULE):
        how, part = "leads elsewhere" if part == LINK else "is at another commit", ""
    event: Event = "code-changed" if followed.is_code else "file-changed"
    return Change(
        event, "unknown", noun=how, keys=(path,), after=(part,) if part else None, span=span
    )


def trusted_by(configs: Sequence[Config], root: str) -> Callable[[str], bool]:
    """Whether all of them trust the code at a path from that root."""
    if not all(config.trusted_code for config in configs):
        return lambda path: False
    patterns = [config_globs(config.folder, config.trusted_code) for config in configs]
    return lambda path: all(
        globs.matches(join(root, path)) or globs.matches(join(root, path), is_folder=True)
        for globs in patterns
    )


def less_what_is_trusted(
    changes: Iterable[FileChange], configs: Sequence[Config], root: str
) -> list[FileChange]:
    """A script in an agent's folder is also a file that is not read, and is told of once."""
    is_trusted = trusted_by(configs, root)
    changes = list(changes)
    told = {each.change.keys[0] for each in changes if each.change.event in _OF_A_FOLLOWED_FILE}
    kept = []
    for entry in changes:
        is_unread = bool(entry.documents) and not any(each.is_read for each in entry.documents)
        if is_unread and entry.change.event == "explained":
            is_dropped = entry.path in told or (is_code(entry.path) and is_trusted(entry.path))
        else:
            is_dropped = entry.change.event == "code-changed" and is_trusted(entry.change.keys[0])
        kept += [] if is_dropped else [entry]
    return kept
