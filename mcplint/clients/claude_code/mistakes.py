"""What goes wrong in a file of settings, beyond its schema."""

import re
from collections.abc import Iterable, Iterator

from mcplint.base.words import closest, fold, quote
from mcplint.clients.claude_code.keys import GUARDING_EVENTS, OF_A_PROJECT, is_a_policy
from mcplint.clients.claude_code.rules import LISTS, written_rules
from mcplint.clients.claude_code.server_lists import POLICIES
from mcplint.formats.keys import is_a_group_of_hooks
from mcplint.formats.server_keys import names_servers
from mcplint.model.document import NamedValue
from mcplint.model.faults import Fault, Severity
from mcplint.model.grants import Effect, grants_in
from mcplint.model.server import Server
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Sequence, entries_of, scalars_of
from mcplint.values.arguments import names
from mcplint.values.variables import variables_in

_HELPERS = ("statusLine", "fileSuggestion")
_HOLD_OBJECTS = ("env", "hooks", "enabledPlugins", "sandbox", *_HELPERS)
_STRICTLY_READ = names(
    """cleanupPeriodDays includeCoAuthoredBy model apiKeyHelper enabledPlugins sandbox statusLine
    fileSuggestion additionalDirectories"""
)
"""Those for whose wrong type the CLI was seen to drop the file."""
_SERVER_KEYS = (
    "enableAllProjectMcpServers",
    "enabledMcpjsonServers",
    "disabledMcpjsonServers",
    *POLICIES,
)
_MEANT_SERVER_KEY = {fold(key): key for key in _SERVER_KEYS} | {
    "enabledmcpservers": "enabledMcpjsonServers",
    "disabledmcpservers": "disabledMcpjsonServers",
}
_MEANT_LIST = {
    **dict.fromkeys(("allow", "allowed", "allowedtools", "allowlist"), Effect.ALLOW),
    **dict.fromkeys(("ask", "asktools", "confirm"), Effect.ASK),
    **dict.fromkeys(("deny", "denied", "deniedtools", "denylist", "block"), Effect.DENY),
    **dict.fromkeys(("blocked", "blockedtools", "disallow", "disallowedtools"), Effect.DENY),
}


def fatal_values(root: Node) -> list[Scalar]:
    """The keys outside the schema whose values are known to make the CLI drop the whole file."""
    keys = []
    entries = entries_of(root)
    for name, (key, node) in entries.items():
        lacks_its_object = name in _HOLD_OBJECTS and not isinstance(node, Mapping)
        is_incomplete = name in _HELPERS and not (node.get("type") and node.get("command"))
        if lacks_its_object or is_incomplete:
            keys.append(key)
    for grant in grants_in(entries, OF_A_PROJECT):
        is_mistyped = grant.key is not None and grant.effect is Effect.UNKNOWN
        if is_mistyped and not _STRICTLY_READ.isdisjoint(grant.keys[:2]):
            keys.append(grant.node)
    for name, (key, groups) in root.entries_at("hooks").items():
        is_well_formed = isinstance(groups, Sequence) and all(
            map(is_a_group_of_hooks, groups.items)
        )
        if name in GUARDING_EVENTS and groups.value and not is_well_formed:
            keys.append(key)
    return keys


def limits_without_effect(root: Node) -> Iterator[Fault]:
    """A value that makes the CLI drop the file is reported only if the file has limits."""
    rules = written_rules(root.get("permissions"))
    limits_tools = any(rule.effect is not Effect.ALLOW for rule in rules)
    limits_servers = any(root.get(key) for key in ("disabledMcpjsonServers", *POLICIES))
    if limits_tools or limits_servers:
        for key in fatal_values(root):
            message = f"Claude Code cannot read {quote(key.text)}, and so drops the whole file"
            yield Fault(key.span, message, "correct its value, or no rule of this file holds")


def unread_keys(root: Node) -> Iterator[Fault]:
    for name, entry in entries_of(root).items():
        if name in POLICIES:
            yield from _unread_policies(entry)
        elif name not in _SERVER_KEYS and (fault := _unread_at_the_top(entry)):
            yield fault
    lists = [effect.value for effect in LISTS]
    for name, entry in root.entries_at("permissions").items():
        if name not in lists and (fault := _unread_list(entry) or _unread_server_key(entry)):
            yield fault


def values_for_servers(root: Node, servers: Iterable[Server]) -> Iterator[NamedValue]:
    """The variables that servers name, and those of servers that are in the wrong file."""
    used = {variable.name for server in servers for variable in variables_in(server.text)}
    entries = [entry for name, entry in root.entries_at("env").items() if name in used]
    for _, server in root.entries_at("mcpServers").values():
        entries += [*server.entries_at("env").values(), *server.entries_at("headers").values()]
        for text in [*server.items_at("args"), server.get("url")]:
            if isinstance(text, Scalar):
                yield NamedValue("mcpServers", text)
    for key, value in entries:
        if isinstance(value, Scalar):
            yield NamedValue(key.text, value)


def _unread_at_the_top(entry: Entry) -> Fault | None:
    key, value = entry
    if fault := _unread_server_key(entry) or _unread_list(entry):
        return fault
    if _defines_servers(entry):
        message = "Claude Code never reads servers from a file of settings"
        return Fault(key.span, message, "move them to `.mcp.json`, under `mcpServers`", "error")
    rules = written_rules(value)
    if rules and key.text != "permissions" and closest(key.text, ["permissions"]):
        has_limits = any(rule.effect is not Effect.ALLOW for rule in rules)
        return _unread(key, "did you mean `permissions`?", "error" if has_limits else "warning")
    return None


def _defines_servers(entry: Entry) -> bool:
    key, value = entry
    if key.text == "mcp":
        return any(map(_defines_servers, entries_of(value).values()))
    has_the_name = names_servers(key.text) and not key.text.startswith("managed")
    bodies = [inner.value for inner in entries_of(value).values()]
    return has_the_name and any(body.get("command") or body.get("url") for body in bodies)


def _unread_list(entry: Entry) -> Fault | None:
    key, value = entry
    if not any(re.match(r"mcp__|[A-Z]\w+(?:\(|$)", rule.text) for rule in scalars_of(value)):
        return None
    meant = closest(key.text, _MEANT_LIST)
    if meant is None:
        return None
    effect = _MEANT_LIST[meant]
    severity: Severity = "warning" if effect is Effect.ALLOW else "error"
    return _unread(key, f"put these rules in `{effect.value}`, under `permissions`", severity)


def _unread_server_key(entry: Entry) -> Fault | None:
    meant = _MEANT_SERVER_KEY.get(fold(entry.key.text))
    if meant is None or not entry.value.value:
        return None
    return _unread(entry.key, f"write `{meant}`, at the top of the file", "warning")


def _unread(key: Scalar, help: str, severity: Severity) -> Fault:
    return Fault(key.span, f"Claude Code does not read {quote(key.text)} here", help, severity)


def _unread_policies(entry: Entry) -> Iterator[Fault]:
    key, value = entry
    help = "write a list of objects, each with one of `serverName`, `serverCommand` and `serverUrl`"
    severity: Severity = "error" if key.text == "deniedMcpServers" else "warning"
    if not isinstance(value, Sequence):
        yield Fault(
            key.span, f"Claude Code skips {quote(key.text)}, as it is no list", help, "error"
        )
        return
    for item in value.items:
        if not is_a_policy(item):
            message = f"Claude Code skips this entry of {quote(key.text)}"
            yield Fault(item.span, message, help, severity)
