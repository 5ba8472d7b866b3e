"""The one matcher, against plain enumeration over a small alphabet."""

import random
import re
from itertools import product

import pytest

from mcplint.values.patterns import (
    ANY,
    NAME,
    ONE,
    from_glob,
    from_regex,
    literal,
    matches,
    overlaps,
    shown,
    split_at,
)

TEXTS = ["".join(letters) for size in range(7) for letters in product("ab/", repeat=size)]
AS_REGEX = {ANY: ".*", NAME: "[^/]*", ONE: "[^/]"}


def matched_by(pattern):
    regex = re.compile("".join(AS_REGEX.get(part, part) for part in pattern))
    return set(filter(regex.fullmatch, TEXTS))


def pairs(count):
    chance = random.Random(7)
    for _ in range(count):
        yield [
            "".join(chance.choices(["a", "b", "/", ANY, NAME, ONE], k=chance.randint(0, 4)))
            for _ in range(2)
        ]


def test_a_pattern_matches_what_its_regular_expression_does():
    for pattern, _ in pairs(60):
        assert {text for text in TEXTS if matches(pattern, text)} == matched_by(pattern)


def test_a_pattern_that_covers_another_matches_all_that_it_does():
    covering = [(one, other) for one, other in pairs(1500) if matches(one, other)]
    assert len(covering) > 100
    for one, other in covering:
        assert matched_by(one) >= matched_by(other), (shown(one), shown(other))


def test_the_overlaps_match_just_what_both_do():
    for one, other in pairs(300):
        common = set().union(*map(matched_by, overlaps(one, other)))
        assert common == matched_by(one) & matched_by(other), (shown(one), shown(other))


def test_a_text_cannot_spell_a_wildcard():
    assert not matches(literal(f"a{ANY}"), "ab")
    assert not matches(from_glob(f"a{NAME}"), "ab")


def test_many_stars_take_no_longer_than_few():
    assert not matches(from_glob("*a" * 200 + "b*"), "a" * 2000)


@pytest.mark.parametrize(
    ("glob", "readings"),
    [
        ("db_drop", ["db drop"]),
        ("my_db_drop", ["my db_drop", "my_db drop"]),
        ("db_*", ["db *", "db_* *"]),
        ("*_drop", ["* *_drop", "* _drop", "* drop"]),
        ("db", []),
    ],
)
def test_the_ways_to_split_a_name(glob, readings):
    assert [shown(" ".join(pair)) for pair in split_at("_", from_glob(glob))] == readings


@pytest.mark.parametrize(
    ("regex", "globs", "is_exact"),
    [
        (r"^git (log|diff)\b", ["git log", "git log *", "git diff", "git diff *"], True),
        (r"^npm\s+test$", ["npm test"], True),
        (r"curl", ["*curl*"], True),
        (r".*", ["*"], True),
        (r"^git [a-z]+$", ["git *"], False),
        (r"^gits?$", ["git*"], False),
        (r"^ls$|^pwd$", ["*"], False),
    ],
)
def test_a_regular_expression_is_read_as_far_as_it_is_plain(regex, globs, is_exact):
    found = from_regex(regex)
    assert ([shown(each) for each in found.patterns], found.is_exact) == (globs, is_exact)
