"""The quick test of a schema gives jsonschema's answer."""

import datetime
import json
import random

import jsonschema
import pytest

from mcplint.clients.table import FORMATS
from mcplint.formats.quick_schema import QuickSchema

SCHEMAS = {format.schema.text(): kind for kind, format in FORMATS.items()}
ODD_VALUES = [None, True, 0, -1, 1.0, 0.5, 70_000, 1e30, float("nan"), "", "a", "1", "5m", [], {}]
ODD_VALUES += [["a"], [1], {"a": "b"}, datetime.date(2020, 1, 1), "\ud800"]
HOLD_A_TABLE = ("$defs", "properties", "patternProperties")
HOLD_A_LIST = ("allOf", "anyOf")
HOLD_ONE = ("items", "additionalProperties", "not", "if", "then", "else")


def parts_of(schema):
    if isinstance(schema, dict):
        yield schema
        inner = [each for name in HOLD_A_TABLE for each in schema.get(name, {}).values()]
        inner += [each for name in HOLD_A_LIST for each in schema.get(name, [])]
        for each in inner + [schema.get(name) for name in HOLD_ONE]:
            yield from parts_of(each)


def near(schema, definitions, chance, depth=4):
    """Data that mostly has the schema's shape."""
    if not isinstance(schema, dict) or depth == 0 or chance.random() < 0.1:
        return chance.choice(ODD_VALUES)
    if "$ref" in schema:
        return near(definitions[schema["$ref"].rpartition("/")[2]], definitions, chance, depth)
    if "enum" in schema:
        return chance.choice(schema["enum"])
    if "items" in schema:
        return [near(schema["items"], definitions, chance, depth - 1)]
    fields = dict(schema.get("properties", {}))
    if "additionalProperties" in schema:
        fields |= dict.fromkeys(["other", "x-a", "_a"], schema["additionalProperties"])
    if not fields:
        return chance.choice(ODD_VALUES)
    names = chance.sample(sorted(fields), min(len(fields), chance.randint(1, 3)))
    return {name: near(fields[name], definitions, chance, depth - 1) for name in names}


@pytest.mark.parametrize("text", SCHEMAS, ids=SCHEMAS.values())
def test_every_part_of_a_schema_gets_the_same_answers(text):
    whole, chance = json.loads(text), random.Random(1)
    definitions = whole.get("$defs", {})
    authority = jsonschema.Draft202012Validator(whole)
    answers = set()
    for part in parts_of(whole):
        assert all(isinstance(choice, str | None) for choice in part.get("enum", []))
        quick, slow = QuickSchema(part, QuickSchema(whole)), authority.evolve(schema=part)
        samples = [near(part, definitions, chance) for _ in range(30 if len(part) > 2 else 3)]
        for data in ODD_VALUES + samples:
            answers.add(quick.accepts(data))
            assert quick.accepts(data) == slow.is_valid(data), (part, data)
    assert answers == {True, False}


def test_a_keyword_that_it_does_not_know_is_not_passed_over():
    with pytest.raises(KeyError, match="uniqueItems"):
        QuickSchema({"uniqueItems": True}).accepts([1, 1])
