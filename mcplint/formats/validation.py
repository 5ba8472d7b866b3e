"""Holds a tree to its JSON Schema, and ties each error to a node.

jsonschema is the authority. It is slow to import and to run, so a quick test first accepts the
clean files from the same schema. jsonschema's messages are not used, as they echo values.
"""

import json
import re
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from mcplint.base.words import closest, fold, quote
from mcplint.formats.quick_schema import QuickSchema
from mcplint.formats.schemas import Schema
from mcplint.formats.server_keys import holds_servers, names_servers, under_wrong_key
from mcplint.model.client import Client
from mcplint.model.violations import Misplaced, UnknownKey, Violation
from mcplint.syntax.outline import holds_anchor
from mcplint.syntax.tree import Mapping, Node, Scalar, Sequence, entries_of

# A server's fields, each with other tools' words for it. The first that a schema has is suggested.
_OTHER_WORDS = {
    "command": ("cmd", "executable"),
    "cmd": ("command", "executable"),
    "args": ("arguments", "argv"),
    "env": ("environment", "envs", "envvars"),
    "environment": ("env", "envs", "envvars"),
    "envs": ("env", "environment", "envvars"),
    "url": ("serverurl", "httpurl", "baseurl", "endpoint"),
    "uri": ("url", "serverurl", "httpurl", "baseurl", "endpoint"),
    "timeoutMs": ("timeout",),
    "connectionTimeout": ("timeout",),
    "enabledTools": ("allowedtools", "includetools"),
    "http_headers": ("headers", "httpheaders"),
    "headers": ("headers", "httpheaders"),
    "enabled_tools": ("allowedtools", "includetools", "enabledtools"),
    "includeTools": ("allowedtools", "includetools", "enabledtools"),
    "tools": ("allowedtools", "includetools", "enabledtools"),
}
_BLOCK_KEYS = {"foreach", "parallel_foreach", "parallel", "approval", "guard"}
# A step's required keys, each with the keys that would make it needless.
_MADE_NEEDLESS_BY = {"prompt": _BLOCK_KEYS | {"use_pipeline", "context"}, "name": _BLOCK_KEYS}


class Validation(NamedTuple):
    violations: list[Violation]
    misplaced: list[Misplaced]
    unknown_keys: list[UnknownKey]
    malformed: dict[Node, set[str]]
    """For a mapping: the keys that were meant, but are misspelt or of the wrong type."""

    def reported_keys(self) -> set[Scalar | None]:
        return {
            *(violation.key for violation in self.violations),
            *(misplaced.key for misplaced in self.misplaced),
            *(unknown.key for unknown in self.unknown_keys),
        }

    def is_malformed(self, parent: Node, key: str) -> bool:
        return key in self.malformed.get(parent, ())


CLEAN = Validation([], [], [], {})


def validate(root: Node | None, schema: Schema, client: Client) -> Validation:
    if root is None or _quick(schema).accepts(root.value):
        return CLEAN
    sorter = _ErrorSorter(root, schema, client)
    for error in _authority(schema).iter_errors(root.value):
        sorter.add(error)
    return sorter.finish()


@cache
def _quick(schema: Schema) -> QuickSchema:
    return QuickSchema(json.loads(schema.text()))


@cache
def _authority(schema: Schema) -> Any:
    import jsonschema

    return jsonschema.Draft202012Validator(json.loads(schema.text()))


class _Place(NamedTuple):
    subject: str
    """What a message calls the value."""
    key: Scalar | None
    node: Node
    parent: Node
    """The mapping that has the key."""


def _follow(root: Node, path: Iterable[Any]) -> _Place:
    place = _Place("the file", None, root, root)
    for part in path:
        if isinstance(place.node, Mapping):
            key, value = place.node.entries[part]
            place = _Place(quote(key.text), key, value, place.node)
        elif isinstance(place.node, Sequence):
            item = place.node.items[part]
            place = _Place(f"an entry of {place.subject}", None, item, place.parent)
    return place


class _ErrorSorter:
    """Sorts jsonschema's errors, so that one mistake is reported once."""

    def __init__(self, root: Node, schema: Schema, client: Client) -> None:
        self.root = root
        self.servers_key = schema.servers_key
        self.client = client
        self.validation = Validation([], [], [], {})
        self.absent: dict[Node, dict[str, Violation]] = {}
        """For a mapping: the required keys that it lacks."""

    def add(self, error: Any) -> None:
        subject, key, node, parent = _follow(self.root, error.absolute_path)
        hint = error.schema.get("x-hint", "")
        help = error.schema.get("x-help", "")
        violation = Violation(
            error.validator, error.validator_value, subject, key, node, self.client, hint, help
        )
        if error.validator == "additionalProperties":
            for name, unknown in _unknown_keys(node, error.schema, self.client).items():
                self._add_unknown_key(unknown, entries_of(node)[name].value, hint)
        elif error.validator == "required":
            for name in error.validator_value:
                if name not in node.value:
                    self.absent.setdefault(node, {})[name] = violation._replace(expected=name)
        else:
            self.validation.violations.append(violation)
            if key:
                self._mark_malformed(parent, key.text.lower())

    def finish(self) -> Validation:
        """A required key that is there under a wrong spelling is one fault, not two."""
        unknown_keys = self.validation.unknown_keys
        for index, unknown in enumerate(unknown_keys):
            absent = self.absent.get(unknown.parent, {})
            for name in list(absent):
                if unknown.suggestion in (name, *_MADE_NEEDLESS_BY.get(name, ())):
                    del absent[name]
                    unknown_keys[index] = unknown._replace(misspells_required=True)
        for node, absent in self.absent.items():
            for name, violation in absent.items():
                if not self.validation.is_malformed(node, name):
                    self.validation.violations.append(violation)
        return self.validation

    def _add_unknown_key(self, unknown: UnknownKey, value: Node, servers_path: str) -> None:
        key, parent = unknown.key, unknown.parent
        if unknown.suggestion:
            self._mark_malformed(parent, unknown.suggestion)
        transport_keys = ("command", "cmd", "uri", *self.client.fields.urls)
        lacks_transport = not any(map(parent.get, transport_keys))
        looks_like_a_server = any(map(value.scalar, transport_keys))

        if unknown.in_server and lacks_transport and looks_like_a_server:
            self._mark_malformed(parent, "command")
            self.validation.misplaced.append(Misplaced(key, "inside-another", "", self.client))
        elif not unknown.in_server and _hides_servers(key, value):
            right = unknown.suggestion or ""
            if not right and names_servers(key.text):
                right = servers_path or self.servers_key
            self.validation.misplaced.append(under_wrong_key(key, parent, right, self.client))
            self._mark_malformed(parent, "name", "prompt", "steps")
        else:
            is_needed = lacks_transport and unknown.suggestion in transport_keys
            self.validation.unknown_keys.append(unknown._replace(misspells_required=is_needed))

    def _mark_malformed(self, parent: Node, *keys: str) -> None:
        self.validation.malformed.setdefault(parent, set()).update(keys)


def _hides_servers(key: Scalar, value: Node) -> bool:
    return names_servers(key.text) or (holds_servers(value) and not holds_anchor(key, value))


def _unknown_keys(node: Node, schema: Any, client: Client) -> dict[str, UnknownKey]:
    known = schema.get("properties", {})
    patterns = schema.get("patternProperties", ())
    # Some keys are in the schema only to be tolerated, and are no use as a suggestion.
    offered = [name for name, rule in known.items() if rule is not True]
    in_server = schema.get("title") == "MCP server"
    found = {}
    for name, (key, value) in entries_of(node).items():
        if name in known or any(re.search(pattern, name) for pattern in patterns):
            continue
        translation = _in_our_words(name, offered) if in_server else None
        suggestion = translation or closest(name, offered)
        if suggestion or not holds_anchor(key, value):
            found[name] = UnknownKey(key, node, suggestion, client, in_server)
    return found


def _in_our_words(name: str, offered: list[str]) -> str | None:
    for field, other_words in _OTHER_WORDS.items():
        if field in offered and fold(name) in other_words:
            return field
    return None
