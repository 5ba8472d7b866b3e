"""Which calls one set of rules lets through, and another holds back."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from mcplint.model.calls import EVERYTHING, Call
from mcplint.model.decisions import Decision, Rules, decision_of, rank_of, search
from mcplint.model.grants import Effect, Grant


class Witness(NamedTuple):
    """A call that fares better on one side, with the rule that decides it on each."""

    call: Call
    wider: Grant | None
    narrower: Grant | None


def identity_of(rule: Grant) -> Hashable:
    """The same for two spellings of one rule. One that we only approximate goes by its text."""
    return rule.effect, frozenset(rule.calls), frozenset(rule.but), rule.is_certain or rule.scope


def beyond(new: Sequence[Grant], old: Sequence[Grant]) -> list[Witness]:
    """What the new rules allow and the old ones do not. If there is none, they are within them.

    A rule that may not hold counts only where it has changed, and only on the side of "wider".
    """
    now, then = _by_identity(new), _by_identity(old)
    if _ranks(now) == _ranks(then):
        return []
    added = [rule for key, rule in now.items() if key not in then and rule.effect is Effect.ALLOW]
    lost = [
        rule for key, rule in then.items() if key not in now and rule.effect is not Effect.ALLOW
    ]
    counted = [*_certain(new), *_uncertain(added)]
    after, before = Rules(counted), Rules([*_certain(old), *_uncertain(lost)])

    def try_it(call: Call) -> list[Call] | None:
        wider, narrower = after.deciding(call), before.deciding(call)
        if decision_of(wider) > decision_of(narrower):
            return None
        parts = after.ways_round(wider, call) if decision_of(wider) < Decision.ALLOWED else []
        if decision_of(narrower) > Decision.DENIED:
            parts += before.ways_round(narrower, call)
        return parts

    regions = dict.fromkeys(_contested(counted, before, _Order(now, then)))
    calls = dict.fromkeys(call for region in regions for call in search(region, try_it))
    return [Witness(call, after.deciding(call), before.deciding(call)) for call in calls]


class _Order:
    """Tells the pairs of rules that both sides have, in the same order."""

    def __init__(self, now: dict[Hashable, Grant], then: dict[Hashable, Grant]) -> None:
        self._ranks = {id(None): ((-2.0, 0), (-2.0, 0))}
        for key in now.keys() & then.keys():
            ranks = rank_of(now[key]), rank_of(then[key])
            self._ranks |= {id(now[key]): ranks, id(then[key]): ranks}

    def is_unchanged(self, one: Grant | None, other: Grant | None) -> bool:
        mine, theirs = self._ranks.get(id(one)), self._ranks.get(id(other))
        return bool(mine and theirs and (mine[0] > theirs[0]) == (mine[1] > theirs[1]))


def _contested(new: list[Grant], before: Rules, order: _Order) -> Iterator[Call]:
    """Where a new rule meets an old one that is stricter. None stands for "no rule"."""
    no_rule: list[tuple[Call, Grant | None]] = [(EVERYTHING, None)]
    for rule in [*new, None]:
        for call in rule.calls if rule else [EVERYTHING]:
            for pattern, other in chain(before.near(call), no_rule):
                is_stricter = decision_of(other) < decision_of(rule)
                if is_stricter and not order.is_unchanged(rule, other):
                    yield from call.overlaps(pattern)


def _by_identity(rules: Sequence[Grant]) -> dict[Hashable, Grant]:
    return {identity_of(rule): rule for rule in sorted(rules, key=rank_of)}


def _ranks(rules: dict[Hashable, Grant]) -> dict[Hashable, float]:
    return {key: rule.priority for key, rule in rules.items()}


def _certain(rules: Sequence[Grant]) -> list[Grant]:
    return [rule for rule in rules if rule.is_certain]


def _uncertain(rules: Sequence[Grant]) -> list[Grant]:
    return [rule for rule in rules if not rule.is_certain]
