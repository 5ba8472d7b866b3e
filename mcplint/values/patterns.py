"""The one matcher, for the names of tools, commands, paths and hosts.

A pattern is a text in which three reserved characters are wildcards. So a pattern can also be
matched as if it were a text, and that tells whether another pattern covers all of it.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

ANY = "\ufdd0"
"""Any text."""
NAME = "\ufdd1"
"""Any text without a `/`."""
ONE = "\ufdd2"
"""One character other than `/`."""

_WILDCARD = re.compile(f"([{ANY}{NAME}{ONE}])")
_NOT_IN_A_NAME = ("/", ANY)
_MAX_STEPS = 20_000
_MAX_CHOICES = 64
# In a regular expression: (a|b c), with no wildcard or group inside
_CHOICE = r"\((?:\?:)?(?P<choices>[\w |-]*)\)(?P<optional>\?)?"
_REGEX_PART = re.compile(rf"(?:{_CHOICE}|\.\*|\\s\+?|\\\W|[^\\()\[\]|?*+{{^$])(?![?*+{{])")


class TooIntricate(Exception):
    """Patterns overlap in more ways than can be listed."""


def literal(text: str) -> str:
    """The pattern of this text alone."""
    return text if text.isascii() else _WILDCARD.sub("\ufffd", text)


def from_glob(text: str, star: str = ANY, question_mark: str = "?") -> str:
    """`star` and `question_mark` are what `*` and `?` stand for."""
    return re.sub(r"\*+", star, literal(text)).replace("?", question_mark)


def shown(pattern: str) -> str:
    return pattern.replace(ANY, "*").replace(NAME, "*").replace(ONE, "?")


def plain_start(pattern: str) -> str:
    """What every text that it matches starts with."""
    return _parts(pattern)[0]


def is_plain(pattern: str) -> bool:
    return len(_parts(pattern)) == 1


def matches(pattern: str, text: str) -> bool:
    """If the text is a pattern too, this says whether the first covers it."""
    if pattern in (text, ANY):
        return True
    parts = _parts(pattern)
    if len(parts) == 1 or not text.startswith(parts[0]) or not text.endswith(parts[-1]):
        return False
    places = [0]  # how much of the text the parts so far may have matched
    for part in parts:
        places = list(_places_after(part, text, places))
        if not places:
            return False
    return places[-1] == len(text)


@lru_cache(maxsize=4096)
def _parts(pattern: str) -> list[str]:
    return _WILDCARD.split(pattern)


def _places_after(part: str, text: str, places: list[int]) -> Iterator[int]:
    if part == ANY:
        yield from range(places[0], len(text) + 1)
    elif part == NAME:
        starts, is_in_a_name = set(places), False
        for place in range(places[0], len(text) + 1):
            is_in_a_name = place in starts or (
                is_in_a_name and text[place - 1] not in _NOT_IN_A_NAME
            )
            if is_in_a_name:
                yield place
    elif part == ONE:
        yield from (place + 1 for place in places if _takes(ONE, text[place : place + 1]))
    else:
        yield from (place + len(part) for place in places if text.startswith(part, place))


def _takes(wildcard: str, character: str) -> bool:
    """Whether a wildcard covers one character, which may be another wildcard."""
    too_wide = {ANY: (), NAME: _NOT_IN_A_NAME, ONE: (*_NOT_IN_A_NAME, NAME)}[wildcard]
    return bool(character) and character not in too_wide


class _Step(NamedTuple):
    """How far each of two patterns is read, and the pattern that both have matched so far."""

    in_one: int
    in_other: int
    common: str


def overlaps(one: str, other: str) -> list[str]:
    """Patterns that together match just the texts which both match.

    For `get_*` and `*_key` they are `get_*_key` and `get_key`.
    """
    if matches(one, other):
        return [other]
    if matches(other, one):
        return [one]
    if is_plain(one) or is_plain(other):
        return []
    found = set()
    seen = {_Step(0, 0, "")}
    waiting = list(seen)
    while waiting:
        step = waiting.pop()
        if step.in_one == len(one) and step.in_other == len(other):
            found.add(step.common)
        following = set(_steps_after(step, one, other)) - seen
        seen |= following
        waiting += following
        if len(seen) > _MAX_STEPS:
            raise TooIntricate
    return sorted(found)


def _steps_after(step: _Step, one: str, other: str) -> Iterator[_Step]:
    in_one, in_other, common = step
    mine, theirs = one[in_one : in_one + 1], other[in_other : in_other + 1]
    if mine in (ANY, NAME) and theirs in (ANY, NAME):
        star = ANY if mine == theirs == ANY else NAME
        common = common.removesuffix(star) + star
        yield _Step(in_one + 1, in_other, common)
        yield _Step(in_one, in_other + 1, common)
    elif mine in (ANY, NAME):
        yield _Step(in_one + 1, in_other, common)
        if _takes(mine, theirs):
            yield _Step(in_one, in_other + 1, common + theirs)
    elif theirs in (ANY, NAME):
        yield _Step(in_one, in_other + 1, common)
        if _takes(theirs, mine):
            yield _Step(in_one + 1, in_other, common + mine)
    elif mine and theirs:
        for character in overlaps(mine, theirs):
            yield _Step(in_one + 1, in_other + 1, common + character)


def split_at(joint: str, pattern: str) -> list[tuple[str, str]]:
    """Each way to read a pattern as two, with the joint between them. A `*` may hold the joint.

    At `_`, `db_*` gives `db` and `*`, and also `db_*` and `*`.
    """
    found = []
    for start, first_character in enumerate(pattern):
        if first_character not in (joint[0], ANY, NAME, ONE):
            continue
        ends = {start}
        for character in joint:
            ends |= {end + 1 for end in ends if pattern[end : end + 1] == ANY}
            kept = {end for end in ends if pattern[end : end + 1] == ANY}
            ends = kept | {end + 1 for end in ends if matches(pattern[end : end + 1], character)}
        first = pattern[: start + 1] if pattern[start] == ANY else pattern[:start]
        found += [(first, pattern[end:]) for end in sorted(ends)]
    return [pair for pair in dict.fromkeys(found) if all(pair)]


class Approximation(NamedTuple):
    patterns: list[str]
    is_exact: bool
    """If not, they match more."""


def from_regex(regex: str) -> Approximation:
    """For a regular expression that is searched for in a text. It is read as far as it is plain."""
    if "|" in re.sub(rf"\\.|{_CHOICE}", "", regex):
        return Approximation([ANY], is_exact=False)
    patterns = ["" if regex.startswith("^") else ANY]
    rest = regex.removeprefix("^")
    while (part := _REGEX_PART.match(rest)) and len(patterns) <= _MAX_CHOICES:
        patterns = [start + choice for start in patterns for choice in _choices(part)]
        rest = rest[part.end() :]
    endings = {"": [ANY], "$": [""], r"\b": ["", f" {ANY}"], r"\b.*": ["", f" {ANY}"]}
    whole = [start + ending for start in patterns for ending in endings.get(rest, [ANY])]
    return Approximation([re.sub(f"{ANY}+", ANY, each) for each in whole], rest in endings)


def _choices(part: re.Match[str]) -> list[str]:
    if part["choices"] is not None:
        return part["choices"].split("|") + ([""] if part["optional"] else [])
    meanings = {".*": ANY, ".": ONE, r"\s": " ", r"\s+": " "}
    return [meanings.get(part[0], literal(part[0][-1]))]
