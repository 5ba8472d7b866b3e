"""Which of a session's rules decides a call."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from enum import IntEnum
from itertools import takewhile
from typing import Generic, NamedTuple, TypeVar

from mcplint.base.paths import join
from mcplint.model.calls import BASH, EDIT, READ, WRITE, Call
from mcplint.model.grants import Effect, Grant
from mcplint.values.interpreters import starts_any_command
from mcplint.values.patterns import ANY, TooIntricate, is_plain, plain_start

Item = TypeVar("Item")
# uv run *, bash *, python3* or sh -c *
_WITH_ANY_ARGUMENTS = (
    rf"(?:(?:uv|poetry|pdm|pipx) run|(?:npm|pnpm|bundle) exec|(?:pnpm|yarn) dlx)"
    rf"(?: python3?)? ?{ANY}|(?P<program>[^\s{ANY}]+)(?: -l?[ce])? ?{ANY}"
)
_MAX_TRIES = 20_000


class Decision(IntEnum):
    """What happens to a call. Of a command's parts, the smallest counts."""

    DENIED = 0
    ASKED = 1
    UNLISTED = 2
    UNKNOWN = 3
    ALLOWED = 4


_DECISIONS = {
    Effect.ALLOW: Decision.ALLOWED,
    Effect.ASK: Decision.ASKED,
    Effect.DENY: Decision.DENIED,
}


def decision_of(rule: Grant | None) -> Decision:
    return _DECISIONS[rule.effect] if rule else Decision.UNLISTED


def rank_of(rule: Grant) -> tuple[float, int]:
    """Of two rules that match, the one with the higher rank decides."""
    return rule.priority, -decision_of(rule)


class Answer(NamedTuple):
    decision: Decision
    because: tuple[Grant, ...] = ()
    note: str = ""
    """What the client does of its own accord, in our words."""


READ_ONLY = Answer(Decision.ALLOWED, note="the client counts it as read-only")
MAY_BE_READ_ONLY = Answer(Decision.UNLISTED, note="the client may count it as read-only")
NOT_FOLLOWED = Answer(Decision.UNKNOWN, note="mcplint cannot follow this command")


def strictest(answers: Iterable[Answer]) -> Answer:
    """For a call that runs only if each of its parts may."""
    parts = list(answers)
    decision = min(part.decision for part in parts)
    deciding = [part for part in parts if part.decision is decision]
    because = tuple(dict.fromkeys(rule for part in deciding for rule in part.because))
    notes = {part.note for part in deciding}
    return Answer(decision, because, notes.pop() if len(notes) == 1 and not because else "")


class Place(NamedTuple):
    """Where an agent works. Each is an absolute path."""

    project: str
    repository: str | None
    home: str | None
    folder: str
    """Where a relative path starts. It is the project, until a command changes folder."""

    def absolute(self, path: str) -> str:
        if self.home and (path == "~" or path.startswith("~/")):
            return join(self.home, path[2:])
        return path if path.startswith("~") else join(self.folder, path)

    def is_inside(self, path: str) -> bool:
        return f"{self.absolute(path)}/".startswith(f"{self.project}/")

    def spellings(self, path: str) -> list[str]:
        """The ways in which a rule can name a path."""
        whole = self.absolute(path)
        found = [whole]
        for start, folder in ((".", self.project), ("~", self.home)):
            if folder and f"{whole}/".startswith(f"{folder}/"):
                found.append(start + whole.removeprefix(folder))
        return found


class _Index(Generic[Item]):
    """Finds the few patterns that can be about a call, among thousands."""

    def __init__(self, items: Iterable[tuple[Call, Item]]) -> None:
        self._by_start: dict[str, list[tuple[Call, Item]]] = {}
        for call, item in items:
            self._by_start.setdefault(_start_of(call), []).append((call, item))
        self._lengths = sorted(set(map(len, self._by_start)))
        self._starts = sorted(self._by_start)

    def covering(self, call: Call) -> Iterator[Item]:
        return (item for pattern, item in self._shorter(call) if pattern.covers(call))

    def near(self, call: Call) -> Iterator[tuple[Call, Item]]:
        """Among them is each one that overlaps the call."""
        yield from self._shorter(call)
        start = _start_of(call)
        first = bisect_left(self._starts, start + "\0")
        later = (self._starts[index] for index in range(first, len(self._starts)))
        for longer in takewhile(lambda each: each.startswith(start), later):
            yield from self._by_start[longer]

    def _shorter(self, call: Call) -> Iterator[tuple[Call, Item]]:
        start = _start_of(call)
        for length in takewhile(lambda length: length <= len(start), self._lengths):
            yield from self._by_start.get(start[:length], ())


def _start_of(call: Call) -> str:
    if is_plain(call.tool):
        return f"{call.tool}\n{plain_start(call.argument)}"
    return plain_start(call.tool)


class Rules:
    """Some rules, in a form that is quick to ask."""

    def __init__(self, rules: Iterable[Grant]) -> None:
        self._indexes = [_Index((call, rule) for rule in rules for call in rule.calls)]
        self._exceptions: dict[int, _Index[Call]] = {}

    def plus(self, other: "Rules") -> "Rules":
        both = copy(self)
        both._indexes = self._indexes + other._indexes
        return both

    def deciding(self, *spellings: Call) -> Grant | None:
        """The rule that decides a call. Several spellings stand for one call."""
        matching = [
            rule
            for call in spellings
            for index in self._indexes
            for rule in index.covering(call)
            if not (rule.but and any(self._exceptions_of(rule).covering(call)))
        ]
        return max(matching, key=rank_of, default=None)

    def decide(self, *spellings: Call) -> Decision:
        return decision_of(self.deciding(*spellings))

    def answer(self, *spellings: Call) -> Answer:
        rule = self.deciding(*spellings)
        return Answer(decision_of(rule), (rule,) if rule else ())

    def overlapping(self, region: Call) -> Iterator[tuple[Grant, Call]]:
        """Each rule that is about a part of the region, with that part."""
        for pattern, rule in self.near(region):
            yield from ((rule, part) for part in pattern.overlaps(region))

    def near(self, region: Call) -> Iterator[tuple[Call, Grant]]:
        """The same rules, and a few more, each with its own pattern."""
        return (pair for index in self._indexes for pair in index.near(region))

    def ways_round(self, rule: Grant | None, region: Call) -> list[Call]:
        """The parts of a region that a rule makes an exception for."""
        near = self._exceptions_of(rule).near(region) if rule and rule.but else ()
        return [part for pattern, _ in near for part in pattern.overlaps(region)]

    def allowing(self, region: Call) -> Iterator[tuple[Grant, Call]]:
        """Each rule that lets a part of the region run without asking, with that part."""

        def try_it(call: Call) -> list[Call] | None:
            rule = self.deciding(call)
            return None if decision_of(rule) is Decision.ALLOWED else self.ways_round(rule, call)

        for rule, part in self.overlapping(region):
            if rule.effect is Effect.ALLOW:
                for call in search(part, try_it):
                    if not any(exception.covers(call) for exception in rule.but):
                        yield rule, call

    def _exceptions_of(self, rule: Grant) -> _Index[Call]:
        if id(rule) not in self._exceptions:
            self._exceptions[id(rule)] = _Index((call, call) for call in rule.but)
        return self._exceptions[id(rule)]


def search(region: Call, try_it: Callable[[Call], list[Call] | None]) -> Iterator[Call]:
    """The parts of a region for which `try_it` gives None. Otherwise it gives parts to try next.

    A pattern is tried as if it were one call. A rule matches that only if it covers the whole
    pattern. So a rule that stands in the way can be got round only through its exceptions.
    """
    waiting, seen = [region], {region}
    for call in waiting:  # the list grows
        parts = try_it(call)
        if parts is None:
            yield call
            continue
        waiting += [part for part in parts if part not in seen]
        seen.update(parts)
        if len(seen) > _MAX_TRIES:
            raise TooIntricate


def each_part(rules: Rules, call: Call, place: Place) -> Answer:
    """How most clients answer: a line runs if each of its commands may."""
    if call.tool in (READ, EDIT, WRITE):
        return rules.answer(*(Call(call.tool, path) for path in place.spellings(call.argument)))
    if call.tool != BASH:
        return rules.answer(call)
    from mcplint.values.shell import parse  # the grammar is slow to load

    script = parse(call.argument)
    if not script.is_understood or not script.commands:
        return NOT_FOLLOWED if any(rules.near(Call(BASH))) else Answer(Decision.UNLISTED)
    return strictest(rules.answer(Call(BASH, command.written)) for command in script.commands)


def runs_any_command(rule: Grant) -> bool:
    """Whether it is about every command, or about a shell or an interpreter with any arguments."""
    for call in rule.calls:
        command = re.fullmatch(_WITH_ANY_ARGUMENTS, call.argument) if call.tool == BASH else None
        program = command["program"] if command else None
        if call.covers(Call(BASH)) or (command and (not program or starts_any_command(program))):
            return True
    return False
