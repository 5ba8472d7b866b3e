"""Says which old file or step a new one continues.

Each pair is then compared in full, so a wrong pairing only reports more. A right one lets a file
move, or a step be renamed, with nothing reported.
"""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, NamedTuple, TypeVar

from mcplint.clients.table import FORMATS
from mcplint.grants.beyond import identity_of
from mcplint.grants.leaves import server_leaves
from mcplint.grants.summary import SessionSummary

Item = TypeVar("Item")
File = list[SessionSummary]


class Pair(NamedTuple, Generic[Item]):
    old: Item | None
    new: Item | None


def pair_files(before: Sequence[File], after: Sequence[File]) -> list[Pair[File]]:
    tests: list[Callable[[File], Hashable]] = [
        lambda file: (_agents_name(file), _allowed(file[0])),
        _agents_name,
        lambda file: (file[0].path, file[0].kind),
        _family,
        lambda file: (_sort(file), tuple(map(_whole_grant, file)), tuple(map(_settings, file))),
        lambda file: (file[0].kind, tuple(map(_whole_grant, file))),
        lambda file: (file[0].kind, _server_names(file)),
    ]
    return _pair(before, after, tests, _kinds_and_servers)


def pair_sessions(before: File, after: File) -> list[Pair[SessionSummary]]:
    """Only steps are renamed. A project's name says whose code is reviewed."""
    if not any(grant.is_a_step for grant in [*before, *after]):
        return _pair(before, after, [_identity], lambda grant: [])
    has_namesakes = any(grant.occurrence > 1 for grant in [*before, *after])
    tests: list[Callable[[SessionSummary], Hashable]] = [
        lambda grant: grant.name,
        _whole_grant,
        lambda grant: (_allowed(grant), tuple(sorted(grant.servers))),
    ]
    if has_namesakes:
        tests.insert(0, lambda grant: (grant.name, _whole_grant(grant)))
    return _pair(before, after, tests, lambda grant: list(_allowed(grant)))


def _pair(
    before: Sequence[Item],
    after: Sequence[Item],
    tests: list[Callable[[Item], Hashable]],
    features: Callable[[Item], list[Hashable]],
) -> list[Pair[Item]]:
    """Pair those that are alike by each test in turn, then those that share most features."""
    old_left = dict(enumerate(before))
    partners: dict[int, Item] = {}
    for test in tests:
        if not old_left or len(partners) == len(after):
            break
        waiting: dict[Hashable, deque[int]] = {}
        for index, item in old_left.items():
            waiting.setdefault(test(item), deque()).append(index)
        for index, item in enumerate(after):
            if index not in partners and (alike := waiting.get(test(item))):
                partners[index] = old_left.pop(alike.popleft())

    holders: dict[Hashable, int] = {}
    for index, item in old_left.items():
        holders |= dict.fromkeys(features(item), index)
    for index, item in enumerate(after):
        if index not in partners and holders:
            shared = Counter(holders[feature] for feature in features(item) if feature in holders)
            if free := [other for other, _ in shared.most_common() if other in old_left]:
                partners[index] = old_left.pop(free[0])

    pairs = [Pair(partners.get(index), item) for index, item in enumerate(after)]
    return pairs + [Pair(item, None) for item in old_left.values()]


def _family(file: File) -> Hashable:
    """Claude's settings are the same ones, whether or not a file of servers lies beside them."""
    document = file[0].document
    family = FORMATS[file[0].kind].family
    return (document.project_folder, family) if family else document


def _agents_name(file: File) -> Hashable:
    """An agent is called by its name, whichever file has it."""
    first = file[0]
    name = first.session.settings.get("name") if first.session.client.role == "agent" else None
    return (
        (first.document.project_folder, first.kind, repr(name.value.value))
        if name
        else first.document
    )


def _sort(file: File) -> str:
    """A command may become a skill."""
    return file[0].kind.replace("-command", "-skill")


def _identity(grant: SessionSummary) -> Hashable:
    return grant.is_default, grant.name, grant.occurrence


def _allowed(grant: SessionSummary) -> frozenset[Hashable]:
    return frozenset(identity_of(rule) for rule in grant.session.grants if rule.is_a_rule)


def _whole_grant(grant: SessionSummary) -> Hashable:
    servers = grant.session.servers.items()
    fields = {
        (name, keys, leaf.texts)
        for name, server in servers
        for keys, leaf in server_leaves(server).items()
    }
    rules = frozenset(identity_of(rule) for _, server in servers for rule in server.grants)
    of_its_job = _settings(grant) if grant.is_in_ci else None
    return frozenset(fields), rules, _allowed(grant), grant.approvals, of_its_job


def _settings(grant: SessionSummary) -> Hashable:
    grants = grant.session.grants
    return frozenset((each.keys, each.scope) for each in grants if not each.is_a_rule)


def _server_names(file: File) -> frozenset[str]:
    return frozenset(name for grant in file for name in grant.servers)


def _kinds_and_servers(file: File) -> list[Hashable]:
    """A workflow that is renamed and edited at once is known by the rules of its agents, too."""
    rules = [rule for each in file if each.is_in_ci for rule in _allowed(each)]
    return [(file[0].kind, each) for each in [*sorted(_server_names(file)), *rules]]
