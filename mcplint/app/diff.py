"""Compares the grants at a git ref with those in the working tree."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mcplint.analysis.followed import digests_by_label, followed_files
from mcplint.app.both_versions import BothVersions, read_both_versions
from mcplint.app.own_checks import OwnChecks
from mcplint.app.reading import Reading
from mcplint.base.errors import CannotProceed
from mcplint.files import git
from mcplint.files.trees import Trees, open_trees
from mcplint.grants.changes import DIRECTIONS, Change, FileChange
from mcplint.grants.compare import compare, replaced_agents, with_uncovered_servers
from mcplint.grants.followed_changes import followed_changes, less_what_is_trusted
from mcplint.grants.summary import summaries_of, used_by_others
from mcplint.grants.waivers import new_suppressions
from mcplint.model.findings import Finding
from mcplint.model.grants import Direction

_NOW_READABLE = Change("now-readable", "unknown")


class DiffRequest(NamedTuple):
    reading: Reading
    ref: str
    paths: Sequence[str] = ()
    """Empty for the whole repository."""
    merge_base: bool = False
    """Compare with the last commit that the ref and `HEAD` share."""
    accept_locked: bool = False


class DiffResult(NamedTuple):
    ref: str
    changes: list[FileChange]
    """Widenings first."""
    unreadable: list[str]
    """The files that could not be compared."""
    errors_before: list[Finding]
    errors_after: list[Finding]
    files_read: list[str]
    """Absolute paths in the working tree."""
    refusals: Sequence[str] = ()
    """Why the lock does not approve some of the changes."""

    def has(self, effect: Direction) -> bool:
        return any(each.change.effect == effect and not each.is_approved for each in self.changes)


def diff(request: DiffRequest) -> DiffResult:
    here = request.reading.files
    repository = git.top_level(here.root)
    base = git.merge_base(repository, request.ref) if request.merge_base else request.ref
    named = [here.relative(path, repository) for path in request.paths]

    with open_trees(repository, base) as trees:
        for path in named:
            _require_present(path, trees)
        result = _compared(request, trees, named)
        needs_approval = result.unreadable or result.has("widens") or result.has("unknown")
        if request.accept_locked and needs_approval:
            return _with_approvals(result, trees, request.reading)
        return result


def _compared(request: DiffRequest, trees: Trees, named: Sequence[str]) -> DiffResult:
    own_checks = OwnChecks(trees, request.reading)
    both = read_both_versions(trees, named, own_checks.configs, request.reading.inputs)
    changes = [*own_checks.changes(), *_grant_changes(both), *_followed_changes(both, trees)]
    changes = less_what_is_trusted(changes, own_checks.configs, trees.working_tree.root)
    changes += _files_with_errors(both)
    changes += _unread_submodules(trees, named)

    comparable = [entry for entry in changes if entry.path not in both.unreadable]
    comparable.sort(key=lambda entry: (DIRECTIONS.index(entry.change.effect), entry.path))
    sources = [source for document in both.after.documents for source in document.sources]
    return DiffResult(
        ref=request.ref,
        changes=comparable,
        unreadable=sorted(both.unreadable),
        errors_before=both.before.errors,
        errors_after=both.after.errors,
        files_read=[trees.working_tree.absolute(source.path) for source in sources],
    )


def _with_approvals(result: DiffResult, trees: Trees, reading: Reading) -> DiffResult:
    from mcplint.app.accepting import Acceptance

    acceptance = Acceptance(trees, reading)
    changes, unreadable, refusals = [], [], []
    for entry in result.changes:
        if entry.change.effect != "narrows":
            refusals.append(refusal := acceptance.refusal(entry))
            entry = entry._replace(is_approved=refusal is None)
        changes.append(entry)
    for path in result.unreadable:
        refusals.append(refusal := acceptance.refusal_if_unreadable(path))
        if refusal:
            unreadable.append(path)
        else:
            changes.append(FileChange(path, _NOW_READABLE, [], [], is_approved=True))
    changes.sort(key=lambda entry: entry.is_approved)
    distinct = list(dict.fromkeys(filter(None, refusals)))
    return result._replace(changes=changes, unreadable=unreadable, refusals=distinct)


def _require_present(path: str, trees: Trees) -> None:
    if path == ".." or path.startswith("../"):
        raise CannotProceed(f"{path} is outside the repository.")
    if not trees.working_tree.is_listed(path) and not trees.commit.is_listed(path):
        raise CannotProceed(f"{path} exists on neither side.")


def _grant_changes(both: BothVersions) -> list[FileChange]:
    before, after = both.before.documents, both.after.documents
    used = used_by_others([*before, *after])
    old, new = both.edited()
    comparison = compare(summaries_of(old, used), summaries_of(new, used))
    suppressions = new_suppressions(before, after, comparison.moves)
    servers = {each.path: [server.name for server in each.servers] for each in after}
    changes = with_uncovered_servers(comparison.changes, servers)
    return [*changes, *replaced_agents(old, new), *suppressions]


def _followed_changes(both: BothVersions, trees: Trees) -> Iterator[FileChange]:
    after = followed_files(both.after.documents, trees.working_tree)
    try:
        before = digests_by_label(followed_files(both.before.documents, trees.commit))
    except CannotProceed:  # the change may be the one that mends it
        before = {}
    return followed_changes(before, after)


def _files_with_errors(both: BothVersions) -> Iterator[FileChange]:
    """What its tool makes of a faulty file is not certain, so neither is what an edit does."""
    old_texts = {
        source.path: source.text
        for document in both.before.documents
        for source in document.sources
    }
    old_errors = {(error.path, error.message) for error in both.before.errors}
    first_errors = {}
    for error in reversed(both.after.errors):
        is_edited = error.span.source.text != old_texts.get(error.path)
        if is_edited or (error.path, error.message) not in old_errors:
            first_errors[error.path] = error
    for path, error in first_errors.items():
        change = Change("has-errors", "unknown", after=(error.rule,), span=error.span)
        yield FileChange(path, change, [], [])


def _unread_submodules(trees: Trees, named: Sequence[str]) -> Iterator[FileChange]:
    for path, old, new in trees.unread_submodules:
        if not named or any(_overlap(path, top) for top in named):
            before, after = (old[:12],) if old else None, (new[:12],) if new else None
            change = Change("submodule-unread", "unknown", before=before, after=after)
            yield FileChange(path, change, [], [])


def _overlap(one: str, other: str) -> bool:
    return other == "." or f"{one}/".startswith(f"{other}/") or other.startswith(f"{one}/")
