"""`beyond`, against trying every call over a small alphabet."""

import random
from itertools import product

from mcplint.grants.beyond import beyond
from mcplint.model.calls import Call
from mcplint.model.decisions import Rules
from mcplint.model.grants import Effect, rule
from mcplint.syntax.tree import Scalar, Source
from mcplint.values.patterns import ANY

# No rule spells `z`, so it stands for any other text.
CALLS = [Call("T", "".join(text)) for size in range(6) for text in product("abz", repeat=size)]
NODE = Scalar(Source("a.json", "json", ""), "", "")


def some_rule(chance):
    def call():
        return Call("T", "".join(chance.choices(["a", "b", ANY], k=chance.randint(1, 3))))

    effect = chance.choice([Effect.ALLOW, Effect.ASK, Effect.DENY])
    exceptions = (call(),) if chance.random() < 0.3 else ()
    return rule(effect, NODE, call())._replace(but=exceptions, priority=chance.randint(0, 2))


def edits(count):
    chance = random.Random(3)
    for _ in range(count):
        old = [some_rule(chance) for _ in range(chance.randint(0, 4))]
        kept = [each for each in old if chance.random() < 0.8]
        moved = [each._replace(priority=chance.randint(0, 2)) for each in kept[:1]]
        yield old, [*moved, *kept[1:], *(some_rule(chance) for _ in range(chance.randint(0, 1)))]


def test_there_is_a_witness_just_when_some_call_fares_better():
    outcomes = []
    for old, new in edits(400):
        before, after = Rules(old), Rules(new)
        is_wider = any(after.decide(call) > before.decide(call) for call in CALLS)
        outcomes.append(is_wider)
        assert bool(beyond(new, old)) == is_wider, (old, new)
    assert 100 < sum(outcomes) < 300


def test_a_witness_is_a_call_that_fares_better():
    for old, new in edits(400):
        for witness in beyond(new, old):
            call = witness.call._replace(argument=witness.call.argument.replace(ANY, "z"))
            assert Rules(new).decide(call) > Rules(old).decide(call)
