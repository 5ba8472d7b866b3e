"""How effective grants differ between two trees."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from mcplint.analysis.secrets import named_scalars
from mcplint.base.paths import join, with_parents
from mcplint.grants.changes import Change, FileChange
from mcplint.grants.pairing import File, Pair, pair_files, pair_sessions
from mcplint.grants.sessions import SessionComparer
from mcplint.grants.setting_changes import setting_changes
from mcplint.grants.summary import SessionSummary
from mcplint.model.document import Document
from mcplint.syntax.tree import Scalar


class Comparison(NamedTuple):
    changes: list[FileChange]
    moves: dict[str, str]
    """The old path of each file that was moved, by its new one."""


class _Found(NamedTuple):
    change: Change
    old: SessionSummary | None
    new: SessionSummary | None
    reached: SessionSummary


def compare(before: list[SessionSummary], after: list[SessionSummary]) -> Comparison:
    changes, moves = [], {}
    for old, new in pair_files(_by_file(before), _by_file(after)):
        changes += _grouped(_of_file(old or [], new or []))
        if old and new and old[0].path != new[0].path:
            moves[new[0].path] = old[0].path
    return Comparison(changes, moves)


def _by_file(grants: list[SessionSummary]) -> list[File]:
    files: dict[str, File] = {}
    for grant in grants:
        files.setdefault(grant.path, []).append(grant)
    return list(files.values())


def _of_file(before: File, after: File) -> Iterator[_Found]:
    comparer = SessionComparer()
    pairs = pair_sessions(before, after)
    # A project without a section has the global settings.
    old_default = next((grant for grant in before if grant.is_default), None)
    new_default = next((grant for grant in after if grant.is_default), None)
    for pair in pairs:
        reached = pair.new or pair.old
        assert reached
        if pair.old is None and _is_a_step_without_tools(reached, before, comparer):
            continue
        old = pair.old or old_default or _refined_by(reached, before)
        new = pair.new or new_default or _refined_by(reached, after)
        for change in comparer.changes(old, new):
            yield _Found(change, old, new, reached)
    yield from _moved_approvals(before, pairs)


def _refined_by(grant: SessionSummary, file: File) -> SessionSummary | None:
    name = grant.session.refines
    return next((other for other in file if other.name == name), None) if name else None


def _is_a_step_without_tools(new: SessionSummary, before: File, comparer: SessionComparer) -> bool:
    """Such a new step adds nothing, if the first old step started the same servers."""
    if not new.is_a_step or new.is_in_ci or not before:
        return False
    old = before[0]
    has_tools = any(grant.is_a_rule for grant in new.session.grants)
    is_set_up_alike = not any(setting_changes(old.session.grants, new.session.grants))
    if has_tools or not is_set_up_alike or not new.servers.keys() <= old.servers.keys():
        return False
    return not any(
        comparer.of_servers(old.servers[name].server, grant.server)
        for name, grant in new.servers.items()
    )


def _moved_approvals(before: File, pairs: list[Pair[SessionSummary]]) -> Iterator[_Found]:
    """An approval that stood between two steps, and now comes before both, is given blind."""
    now = {old.session: new for old, new in pairs if old and new}
    kept = [grant for grant in before if grant.session in now]
    for first, second in pairwise(kept):
        new_first, new_second = now[first.session], now[second.session]
        stood_between = first.approvals.in_all < second.approvals.in_all
        stands_between = new_first.approvals.in_all < new_second.approvals.in_all
        is_reported = new_second.approvals.lacks_some_of(second.approvals)
        if stood_between and not stands_between and not is_reported:
            change = Change(
                "approval-moved", "unknown", before=(first.name,), span=new_second.session.span
            )
            yield _Found(change, second, new_second, new_second)


def _grouped(found: Iterator[_Found]) -> list[FileChange]:
    """A change that reaches several sessions is listed once."""
    entries: dict[Change, FileChange] = {}
    for change, old, new, reached in found:
        identity = change._replace(span=None)
        if identity not in entries:
            side = new or reached
            is_new_server = change.event in ("server-added", "server-switched-on")
            entries[identity] = FileChange(
                path=side.path,
                change=change._replace(span=change.span or reached.session.span),
                documents=[grant.document for grant in (old, new) if grant],
                sessions=[],
                new_server=side.servers.get(change.server or "") if is_new_server else None,
            )
        entries[identity].sessions.append(reached)
    return list(entries.values())


def replaced_agents(before: Sequence[Document], after: Sequence[Document]) -> Iterator[FileChange]:
    """An agent is shown to be gone only if its file gained nothing that could start it."""
    earlier = {document.path: document for document in before}
    for new in after:
        old = earlier.get(new.path)
        if old is None or _count_agents(new) >= _count_agents(old):
            continue
        known = {node.text for node in _values(old)}
        if added := [node for node in _values(new) if node.text not in known]:
            change = Change("agent-replaced", "unknown", span=added[0].span)
            yield FileChange(new.path, change, [old, new], [])


def _count_agents(document: Document) -> int:
    return sum(1 for session in document.sessions if session.in_ci)


def _values(document: Document) -> list[Scalar]:
    files = [source for source in document.sources if source.is_yaml]
    return [scalar.node for source in files for scalar in named_scalars(source)]


def with_uncovered_servers(
    changes: Iterable[FileChange], servers_by_file: Mapping[str, Collection[str]]
) -> Iterator[FileChange]:
    """Clients read the folders above too, where a server may have the name of one that is gone."""
    for entry in changes:
        change, folder = entry.change, entry.sessions[0].folder if entry.sessions else None
        if change.event == "server-removed" and folder:
            own = entry.path.removeprefix(f"{folder}/")
            above = [join(parent, "..", own) for parent in with_parents(folder)]
            if any(change.server in servers_by_file.get(path, ()) for path in above):
                reason = "one of that name in a folder above takes its place"
                entry = entry._replace(change=change._replace(effect="unknown", reason=reason))
        yield entry
