"""Reads one object of Claude's settings, whether it is a file or stands inside another."""

import shlex
from collections.abc import Collection
from typing import NamedTuple

from mcplint.clients.claude_code import hooks
from mcplint.clients.claude_code.harmless import is_harmless
from mcplint.clients.claude_code.server_lists import POLICIES, is_a_policy
from mcplint.clients.claude_code.tool_rules import (
    LISTS,
    effective_rules,
    is_about_servers,
    written_rules,
)
from mcplint.model.permissions import MODES, Mode, ToolRule
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Sequence, entries_of


class Settings(NamedTuple):
    """Each field goes in the `Session` field of the same name."""

    tool_rules: list[ToolRule]
    permissions: list[ToolRule]
    mode: Mode
    mode_node: Scalar | None
    """None if no mode is chosen."""
    hook_matchers: list[Scalar]
    settings: dict[str, Entry]
    """Every key but the rules, and those that are known to be harmless."""


def read_settings(
    root: Node | None, servers: Collection[str], nearby: Collection[str] = ()
) -> Settings:
    """`servers` are the names of the session's servers, and `nearby` those of others."""
    permissions = root.get("permissions") if root else None
    written = written_rules(permissions, servers)
    known = {*servers, *nearby}
    chosen = permissions.scalar("defaultMode") if permissions else None
    mode_node = chosen if chosen and chosen.text in MODES else None
    return Settings(
        tool_rules=effective_rules(written, servers),
        permissions=[rule for rule in written if is_about_servers(rule, known)],
        mode=MODES[mode_node.text] if mode_node else Mode.DEFAULT,
        mode_node=mode_node,
        hook_matchers=hooks.tool_matchers(root.get("hooks") if root else None),
        settings=_compared(root),
    )


def _compared(root: Node | None) -> dict[str, Entry]:
    entries = {
        name: entry
        for name, entry in entries_of(root).items()
        if not is_harmless(name, entry.value.value)
    }
    if "permissions" in entries:
        entries["permissions"] = _without_rules(entries["permissions"])
    if "hooks" in entries:
        entries["hooks"] = hooks.without_order(entries["hooks"])
    for name in entries.keys() & POLICIES:
        entries[name] = _as_texts(entries[name])
    return {name: entry for name, entry in entries.items() if not _sets_nothing(name, entry)}


def _without_rules(permissions: Entry) -> Entry:
    key, node = permissions
    if not isinstance(node, Mapping):
        return permissions
    rest = dict(node.entries)
    for effect in LISTS:
        rules = node.value.get(effect.value)
        if isinstance(rules, list) and all(isinstance(rule, str) for rule in rules):
            del rest[effect.value]
    return Entry(key, Mapping.of(node.source, rest))


def _as_texts(policy: Entry) -> Entry:
    """A list of texts is compared whatever its order. The CLI skips an entry of another shape."""
    key, node = policy
    if not isinstance(node, Sequence):
        return Entry(key, Mapping.of(node.source, {"skipped": policy}))
    texts: list[Node] = []
    for item in filter(is_a_policy, node.items):
        [(name, value)] = item.value.items()
        text = f"{name} {shlex.join(value) if isinstance(value, list) else value}"
        texts.append(Scalar(node.source, text, text))
    return Entry(key, Sequence(node.source, texts))


def _sets_nothing(name: str, entry: Entry) -> bool:
    return name in ("permissions", "hooks", "env", "enabledPlugins") and entry.value.value == {}
