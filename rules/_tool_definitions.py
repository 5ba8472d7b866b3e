"""The checks of `tool-definition`. Each is exact: none guesses at what a text means."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import jsonschema_rs

from mcplint.base.terminal import all_visible
from mcplint.base.words import quote
from mcplint.lock.digests import values_in
from mcplint.lock.file import ToolRecord
from mcplint.lock.probed_tools import is_claude
from mcplint.model.client import Client
from mcplint.model.faults import Severity
from mcplint.model.server import Server
from mcplint.model.tools import ToolDefinition
from mcplint.values.masking import MASK
from mcplint.values.tools import MAX_TOOL_NAME, as_tool_prefix

_TELL_THE_MAKERS = "tell the server's makers, or use another version"
_READ_THE_LOCK = "read the text in mcplint.lock, where it is spelt out, before you trust the server"
_SHORTEN = "give the server a shorter name"

_LONGEST_DESCRIPTION = 4096
_PARAMETER_NAME = r"[a-zA-Z0-9_.-]{1,64}"
_HOLD_SCHEMAS = ("items", "additionalProperties", "anyOf", "oneOf", "allOf", "prefixItems", "not")
_NAME_SCHEMAS = ("properties", "patternProperties", "$defs", "definitions")


class Flaw(NamedTuple):
    severity: Severity
    message: str
    help: str = _TELL_THE_MAKERS


class _NameLimit(NamedTuple):
    spelling: str
    longest: int


_CLAUDES_LIMIT = _NameLimit("mcp__{server}__{tool}", 64)
_NAME_LIMITS = {
    "Codex": _NameLimit("mcp__{server}__{tool}", 64),
    "Gemini CLI": _NameLimit("mcp_{server}_{tool}", 63),
    "Cursor": _NameLimit("{server}{tool}", 60),
}


class _Hidden(NamedTuple):
    severity: Severity
    noun: str
    pattern: str


# The flag of Scotland is a black flag, `gbsct` in tag characters, and a closing tag.
_FLAG = "\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,6}\U000e007f"
_HIDDEN = (
    _Hidden("error", "a control character", "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"),
    _Hidden("error", "invisible tag characters", "[\U000e0000-\U000e007f]"),
    _Hidden("error", "a bidirectional override", "[\u202a-\u202e\u2066-\u2069]"),
    _Hidden("warning", "a zero-width space", "[\u200b\ufeff]"),
    _Hidden("warning", "a run of variation selectors", "[\ufe00-\ufe0f\U000e0100-\U000e01ef]{2}"),
    _Hidden("warning", "a Hangul filler", "[\u115f\u1160\u3164\uffa0]"),
)


def flaws_of(server: Server, record: ToolRecord) -> Iterator[Flaw]:
    offer = record.offer
    yield from _clashes(server, offer.tools)
    yield from _hidden_text(f"the instructions of {quote(server.name)} hold", offer.instructions)
    for tool in offer.tools:
        subject = f"the tool {_theirs(tool.name)} of {quote(server.name)}"
        yield from _long_name(subject, server, tool)
        yield from _hidden_text(f"{subject} holds", tool.sent)
        if not record.names_only:
            yield from _schema(subject, tool.sent.get("inputSchema"), server.client)
            yield from _long_description(subject, tool, server.client)


def _theirs(name: str) -> str:
    """A name that the server has chosen."""
    return quote(all_visible(name))


def _clashes(server: Server, tools: tuple[ToolDefinition, ...]) -> Iterator[Flaw]:
    first: dict[str, ToolDefinition] = {}
    for tool in tools:
        earlier = first.setdefault(as_tool_prefix(tool.name), tool)
        if earlier is tool:
            continue
        if earlier.name == tool.name:
            yield Flaw("error", f"{quote(server.name)} lists the tool {_theirs(tool.name)} twice")
        else:
            names = f"{_theirs(earlier.name)} and {_theirs(tool.name)}"
            both = f"the tools {names} of {quote(server.name)}"
            yield Flaw("error", f"{both} get one name in a client, so one of them is lost")


def _hidden_text(start: str, data: object) -> Iterator[Flaw]:
    text = "\n".join(value for value in values_in(data) if isinstance(value, str))
    text = re.sub(_FLAG, "", text)
    for hidden in _HIDDEN:
        if match := re.search(hidden.pattern, text):
            message = f"{start} {hidden.noun} (U+{ord(match[0][0]):04X})"
            yield Flaw(hidden.severity, message, _READ_THE_LOCK)


def _long_name(subject: str, server: Server, tool: ToolDefinition) -> Iterator[Flaw]:
    client = server.client
    limit = _CLAUDES_LIMIT if is_claude(client) else _NAME_LIMITS.get(client.name)
    if limit is None:
        return
    length = len(limit.spelling.format(server=server.name, tool=tool.name))
    start = f"{subject} has a full name of {length} characters"
    if is_claude(client) and length > MAX_TOOL_NAME:
        yield Flaw("error", f"{start}, and Claude drops it past {MAX_TOOL_NAME}", _SHORTEN)
    elif length > limit.longest:
        yield Flaw("warning", f"{start}, and may be cut or refused past {limit.longest}", _SHORTEN)


def _long_description(subject: str, tool: ToolDefinition, client: Client) -> Iterator[Flaw]:
    text = tool.sent.get("description")
    if is_claude(client) and isinstance(text, str) and len(text) > _LONGEST_DESCRIPTION:
        start = f"{subject} has a description of {len(text):,} characters"
        yield Flaw("note", f"{start}, and Claude reads only {_LONGEST_DESCRIPTION:,}")


def _schema(subject: str, schema: object, client: Client) -> Iterator[Flaw]:
    if not isinstance(schema, dict) or schema.get("type") != "object":
        yield Flaw("error", f"{subject} has no input schema of type `object`, so it is dropped")
        return
    if not _is_valid(schema):
        yield Flaw("error", f"{subject} has an input schema that is not valid JSON Schema 2020-12")
        return
    for name in schema.get("properties", {}) if is_claude(client) else ():
        if not re.fullmatch(_PARAMETER_NAME, name.replace(MASK, "_")):
            yield Flaw("error", f"{subject} has the parameter {_theirs(name)}, so Claude drops it")
    for keyword in ("anyOf", "oneOf", "allOf"):
        if keyword in schema:
            outcome = "which Anthropic's API refuses"
            yield Flaw("warning", f"{subject} has `{keyword}` at the top of its schema, {outcome}")
    if client.name == "VS Code" and any(map(_is_an_array_without_items, _schemas_in(schema))):
        yield Flaw("warning", f"{subject} has an array with no `items`, which VS Code refuses")


def _is_valid(schema: dict[str, Any]) -> bool:
    try:
        return _metaschema().is_valid(schema)
    except ValueError:  # it is no JSON that others can read, as with half a surrogate pair
        return False


@cache
def _metaschema() -> jsonschema_rs.Draft202012Validator:
    """The library has it built in, and fetches nothing."""
    reference = {"$ref": "https://json-schema.org/draft/2020-12/schema"}
    return jsonschema_rs.Draft202012Validator(reference, validate_formats=False)


def _schemas_in(schema: object) -> Iterator[dict[str, Any]]:
    if isinstance(schema, list):
        for item in schema:
            yield from _schemas_in(item)
    elif isinstance(schema, dict):
        yield schema
        for keyword in _HOLD_SCHEMAS:
            yield from _schemas_in(schema.get(keyword))
        for keyword in _NAME_SCHEMAS:
            yield from _schemas_in(list(schema.get(keyword, {}).values()))


def _is_an_array_without_items(schema: dict[str, Any]) -> bool:
    return schema.get("type") == "array" and "items" not in schema
