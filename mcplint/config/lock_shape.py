"""What a lock may hold.

A shape is a type, a set of the texts that are allowed, a tuple of shapes to choose from, a list of
one shape, a `Table`, or a dictionary of fields. A field that ends in `?` may be left out.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from mcplint.clients.table import FORMATS
from mcplint.config.lock_traits import DOCUMENT_TRAITS, SESSION_TRAITS
from mcplint.model.permissions import Effect, Mode


class Table(NamedTuple):
    """An object whose keys are the user's."""

    of: Any


_TEXTS = (str, [str])
_RULE = {
    "effect": {effect.value for effect in Effect},
    "server?": str,
    "tool": str,
    "has_wildcards?": bool,
    "glob?": str,
}
_SERVER = {
    "name?": str,
    "client?": str,
    "syntax?": {"yaml"},
    "enabled?": bool,
    "fields": dict,
    "rules?": [_RULE],
}
_SETTING = {"keys": [str], "value": _TEXTS, "written?": _TEXTS, "file?": str}
_SESSION = {
    "name": str,
    "client?": str,
    "occurrence?": int,
    "is_default?": bool,
    "folder?": str,
    "traits?": SESSION_TRAITS.shape,
    "mode?": {mode.value for mode in Mode},
    "approvals?": {"in_all": int, "each_time": int},
    "servers?": [str],
    "without?": [str],
    "rules?": [_RULE],
    "settings?": [_SETTING],
}
_FILE = {
    "kind": set(FORMATS),
    "traits?": DOCUMENT_TRAITS.shape,
    "servers": Table(_SERVER),
    "uses?": [str],
    "shared": [str],
    "sessions": [_SESSION],
}
_PROBED = {
    "path": str,
    "server": str,
    "launch": str,
    "names_only?": bool,
    "instructions?": str,
    "digest?": str,
    "tools": [dict],
    "prompts?": [dict],
}
LOCK = {
    "version": int,
    "root": str,
    "exclude": [str],
    "include": [{"path": str, "kind": set(FORMATS)}],
    "faulty": Table(str),
    "unread?": Table(str),
    "files": Table(_FILE),
    "was_probed?": bool,
    "probed": [_PROBED],
}


class Misfit(NamedTuple):
    problem: str
    keys: tuple[str | int, ...] = ()
    """The way to the value that has it."""


def misfit(data: Any, shape: Any) -> Misfit | None:
    """The first place where the data does not have the shape."""
    if not _is_of_the_kind(data, shape):
        return Misfit("has a wrong value")
    if isinstance(shape, Table):
        return _first_misfit((key, value, shape.of) for key, value in data.items())
    if isinstance(shape, list):
        return _first_misfit((index, item, shape[0]) for index, item in enumerate(data))
    return _misfit_of_fields(data, shape) if isinstance(shape, dict) else None


def _is_of_the_kind(data: Any, shape: Any) -> bool:
    if isinstance(shape, type):
        return type(data) is shape
    if isinstance(shape, set):
        return isinstance(data, str) and data in shape
    if isinstance(shape, Table | dict):
        return isinstance(data, dict)
    if isinstance(shape, tuple):
        return any(misfit(data, choice) is None for choice in shape)
    return isinstance(data, list)


def _misfit_of_fields(data: dict[str, Any], fields: dict[str, Any]) -> Misfit | None:
    shapes = {name.removesuffix("?"): shape for name, shape in fields.items()}
    if unknown := [name for name in data if name not in shapes]:
        return Misfit("is not a known field", (unknown[0],))
    if missing := [name for name in fields if name not in data and not name.endswith("?")]:
        return Misfit("is missing", (missing[0],))
    return _first_misfit((name, value, shapes[name]) for name, value in data.items())


def _first_misfit(parts: Iterable[tuple[str | int, Any, Any]]) -> Misfit | None:
    for key, data, shape in parts:
        if found := misfit(data, shape):
            return found._replace(keys=(key, *found.keys))
    return None
