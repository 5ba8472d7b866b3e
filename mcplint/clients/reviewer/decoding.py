"""Which values gitlab-reviewer can decode. One that it cannot costs a project its whole section."""

from __future__ import annotations

import re
from collections import abc
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Sequence
from mcplint.values import go_yaml

_SECONDS = {"h": 3600, "m": 60, "s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
# 1.5h, or 30m
_DURATION_PART = r"([0-9]+(?:\.[0-9]*)?|\.[0-9]+)([mun]?s|[hm])"
_MOST_SECONDS = 2**63 / 1e9
_STRAY_UNDERSCORE = r"__|\A[-+]?_|_\Z"
_TRUE = ("1", "t", "T", "true", "True", "TRUE")
_FALSE = ("0", "f", "F", "false", "False", "FALSE", "")


class _Single(NamedTuple):
    wanted: str
    accepts: Callable[[Scalar], bool]


class _List(NamedTuple):
    wanted: str = "a list"


class _Table(NamedTuple):
    """With `each`, any key has that type. Without, keys that are not in `fields` are ignored."""

    fields: abc.Mapping[str, _Type]
    each: _Type | None = None
    wanted: str = "a mapping"


_Type = _Single | _List | _Table


class Undecodable(NamedTuple):
    key: Scalar
    node: Node
    """The key's value, or an item of it."""
    wanted: str


def is_on(node: Scalar | None) -> bool:
    return node is not None and (node.text in _TRUE or bool(go_yaml.number_in(node)))


def seconds(duration: str) -> float:
    """A Go duration, such as `1h30m`."""
    parts = re.findall(_DURATION_PART, _in_ascii(duration[:100]))
    return sum(float(amount) * _SECONDS[unit] for amount, unit in parts)


def undecodable(section: Entry) -> Iterator[Undecodable]:
    """The faults of one of a project's `SECTIONS`, once its dotted keys are split."""
    if isinstance(section.value, Mapping):  # anything else overrides nothing
        yield from _check(section.key, section.value, SECTIONS[section.key.text])


def _check(key: Scalar, node: Node, expected: _Type) -> Iterator[Undecodable]:
    if node.value is None:
        return
    if isinstance(expected, _Table):
        yield from _check_table(key, node, expected)
    elif isinstance(expected, _List):
        yield from _check_list(key, node, expected)
    elif not isinstance(node, Scalar) or not expected.accepts(node):
        yield Undecodable(key, node, expected.wanted)


def _check_list(key: Scalar, node: Node, expected: _List) -> Iterator[Undecodable]:
    """A single text passes for a list of one, and `{}` for an empty list."""
    if isinstance(node, Mapping):
        if node.entries:
            yield Undecodable(key, node, expected.wanted)
        return
    for item in node.items if isinstance(node, Sequence) else [node]:
        yield from _check(key, item, _TEXT)


def _check_table(key: Scalar, node: Node, expected: _Table) -> Iterator[Undecodable]:
    if isinstance(node, Mapping):
        for name, entry in node.entries.items():
            if inner := expected.each or expected.fields.get(name):
                yield from _check(entry.key, entry.value, inner)
    elif isinstance(node, Sequence) and expected.each:  # a list of mappings passes for one
        for item in node.items:
            yield from _check(key, item, expected)
    else:
        yield Undecodable(key, node, expected.wanted)


def _is_text(node: Scalar) -> bool:
    return not go_yaml.is_date(node)


def _passes_for_any_number(node: Scalar) -> bool:
    return node.value in (True, False, "") or go_yaml.number_in(node) is not None


def _is_whole_number(node: Scalar) -> bool:
    is_whole = go_yaml.integer(node.text) is not None and not re.search(
        _STRAY_UNDERSCORE, node.text
    )
    return _passes_for_any_number(node) or is_whole


def _is_number(node: Scalar) -> bool:
    return _passes_for_any_number(node) or go_yaml.fraction(node.text) is not None


def _is_switch(node: Scalar) -> bool:
    return node.text in (*_TRUE, *_FALSE) or go_yaml.number_in(node) is not None


def is_duration(node: Scalar) -> bool:
    """A bare number counts nanoseconds."""
    if isinstance(node.value, bool) or go_yaml.number_in(node) is not None:
        return True
    is_well_formed = re.fullmatch(f"[-+]?(?:0|(?:{_DURATION_PART})+)", _in_ascii(node.text))
    return bool(is_well_formed) and seconds(node.text) < _MOST_SECONDS


def _in_ascii(duration: str) -> str:
    return duration.replace("\N{MICRO SIGN}", "u").replace("\N{GREEK SMALL LETTER MU}", "u")


_TEXT = _Single("a string", _is_text)
_WHOLE_NUMBER = _Single("a whole number", _is_whole_number)
_SWITCH = _Single("`true` or `false`", _is_switch)
_LIST = _List()
_TEXTS = _Table({}, each=_TEXT)
_SERVER = _Table(
    {
        **dict.fromkeys(["type", "command", "url"], _TEXT),
        **dict.fromkeys(["args", "tools"], _LIST),
        **dict.fromkeys(["env", "headers"], _TEXTS),
    }
)

SECTIONS = {
    "review": _Table(
        {
            **dict.fromkeys(["provider", "model", "claude_path"], _TEXT),
            **dict.fromkeys(["instructions", "instructions_file"], _TEXT),
            **dict.fromkeys(["allowed_domains", "allowed_commands", "claude_plugins"], _LIST),
            **dict.fromkeys(["models", "agents", "categories", "exclude"], _LIST),
            **dict.fromkeys(["env", "agent_models"], _TEXTS),
            **dict.fromkeys(["max_diff_kb", "agent_concurrency"], _WHOLE_NUMBER),
            **dict.fromkeys(["bare", "use_agents"], _SWITCH),
            "max_budget_usd": _Single("a number", _is_number),
            "timeout": _Single("a duration of under 292 years, such as `10m`", is_duration),
            "mcp_servers": _Table({}, each=_SERVER),
        }
    ),
    "checkout": _Table(
        {
            **dict.fromkeys(["mode", "path", "root", "transport", "cache_dir"], _TEXT),
            **dict.fromkeys(["keep", "clone_missing"], _SWITCH),
            "cache_max_mb": _WHOLE_NUMBER,
            "local_overlay": _LIST,
        }
    ),
    "publish": _Table(
        {
            **dict.fromkeys(["mode", "auto_min_severity", "min_severity", "template"], _TEXT),
            **dict.fromkeys(["auto_comment", "fallback_to_note", "attribution"], _SWITCH),
        }
    ),
    "gate": _Table(dict.fromkeys(["min_severity", "approvals"], _TEXT)),
}
"""The sections that a project can override."""
