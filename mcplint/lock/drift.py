"""How what a server offers differs from what it offered before."""

import json
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

from mcplint.model.tools import Offer, ToolDefinition

DriftKind = Literal[
    "tool-added", "tool-removed", "text", "annotations", "schema", "other", "prompt", "masked"
]

_READ_BY_THE_MODEL = ("description", "title")
_SCHEMAS = ("inputSchema", "outputSchema")

_Keys = tuple[str | int, ...]


class Drift(NamedTuple):
    kind: DriftKind
    tool: str | None
    """Or the prompt. None for the server's instructions, and for what the lock has masked."""
    field: str | None = None
    """Such as `inputSchema.properties.query.type`."""
    before: object = None
    after: object = None
    """JSON values. None where the field is absent."""


def drift_between(old: Offer, new: Offer) -> list[Drift]:
    found = []
    if (old.instructions or "") != (new.instructions or ""):
        found.append(Drift("text", None, "instructions", old.instructions, new.instructions))
    found += _of_definitions(old.tools, new.tools)
    return found + [
        each._replace(kind="prompt") for each in _of_definitions(old.prompts, new.prompts)
    ]


def _of_definitions(
    old: Sequence[ToolDefinition], new: Sequence[ToolDefinition]
) -> Iterator[Drift]:
    before, after = _by_name(old), _by_name(new)
    for name in sorted(before | after):
        for earlier, tool in zip_longest(before.get(name, []), after.get(name, [])):
            if earlier is None:
                yield Drift("tool-added", name, after=tool.sent.get("description"))
            elif tool is None:
                yield Drift("tool-removed", name)
            else:
                yield from _differences(name, (), earlier.sent, tool.sent)


def _by_name(definitions: Sequence[ToolDefinition]) -> dict[str, list[ToolDefinition]]:
    named: dict[str, list[ToolDefinition]] = {}
    for definition in definitions:
        named.setdefault(definition.name, []).append(definition)
    return named


def _differences(tool: str, keys: _Keys, old: object, new: object) -> Iterator[Drift]:
    if json.dumps(old, sort_keys=True) == json.dumps(new, sort_keys=True):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in sorted(old | new):
            if key in old and key in new:
                yield from _differences(tool, (*keys, key), old[key], new[key])
            else:
                yield _drift(tool, (*keys, key), old.get(key), new.get(key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (earlier, item) in enumerate(zip(old, new, strict=True)):
            yield from _differences(tool, (*keys, index), earlier, item)
    else:
        yield _drift(tool, keys, old, new)


def _drift(tool: str, keys: _Keys, old: object, new: object) -> Drift:
    is_text = isinstance(old, str) or isinstance(new, str)
    kind: DriftKind = "other"
    if keys[-1] in _READ_BY_THE_MODEL and is_text:
        kind = "text"
    elif keys[0] == "annotations":
        kind = "annotations"
    elif keys[0] in _SCHEMAS:
        kind = "schema"
    return Drift(kind, tool, ".".join(map(str, keys)), old, new)
