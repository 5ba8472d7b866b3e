"""What is special about the file of OpenCode, which Kilo Code shares."""

from collections.abc import Iterator
from typing import NamedTuple

from mcplint.clients.approvals import Servers, last_wins, may_overlap
from mcplint.clients.common import DISABLED, other_clients_keys
from mcplint.formats import client_file
from mcplint.formats.format import Format, Grants, Inputs
from mcplint.formats.shapes import Fields, list_at, renamed, with_command_split
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document
from mcplint.model.permissions import ALL_TOOLS, Effect, ToolRule
from mcplint.syntax.tree import Entry, Node, Scalar, entries_of
from mcplint.values.tools import as_tool_prefix, patterns_after

_EFFECTS = {
    "allow": Effect.ALLOW,
    "true": Effect.ALLOW,
    "ask": Effect.ASK,
    "deny": Effect.DENY,
    "false": Effect.DENY,
}
_TABLES = ("permission", "permissions", "tools")
_MANY_PATTERNS = 200


class _Permission(NamedTuple):
    pattern: str
    effect: Effect
    node: Scalar


def read(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    root = workspace.source(path, format.syntax).root
    servers = root.entries_at("mcp").get("servers") if root else None
    if servers and not _is_one_server(servers.value):
        format = _as_in_version_2(format)
    return client_file.read(workspace, format, path, inputs)


def _is_one_server(node: Node) -> bool:
    """In version 1, a server may happen to be named `servers`."""
    return any(node.scalar(field) for field in ("type", "url", "enabled"))


def _as_in_version_2(format: Format) -> Format:
    """It has the servers under `mcp.servers`, and another off switch."""
    fields = format.client.fields._replace(
        off_switch=DISABLED, ignored=other_clients_keys(DISABLED, None), are_all_known=False
    )
    return format._replace(
        servers_within=("mcp",),
        servers_key="servers",
        holds_other_settings=False,
        client=format.client._replace(fields=fields, is_second_hand=True),
    )


def reshape(fields: Fields) -> Fields:
    return with_command_split(renamed(fields, {"environment": "env"}))


def grants(root: Node, servers: Servers) -> Grants:
    """A tool is named `SERVER_TOOL`. It runs unasked, unless the last matching pattern objects."""
    permissions = list(_with_doubts_allowed(_permissions(root)))
    rules = []
    for name, entry in servers.items():
        ordered = [ToolRule(Effect.ALLOW, name, ALL_TOOLS, entry.key)]
        prefix = as_tool_prefix(name) + "_"
        for pattern, effect, node in permissions:
            for tool in _tool_patterns(pattern, prefix, effect):
                ordered.append(ToolRule(effect, name, tool, node))
        rules += last_wins(ordered)
    return Grants(rules, _settings(root))


def _permissions(root: Node) -> Iterator[_Permission]:
    """`tools` is the older table, and `permission` overrides it."""
    for table in ("tools", "permission"):
        for_all = root.scalar(table)
        if for_all and for_all.text in _EFFECTS:
            yield _Permission("*", _EFFECTS[for_all.text], for_all)
        for key, value in root.entries_at(table).values():
            word = value.text if isinstance(value, Scalar) else value.text_at("*")
            if word in _EFFECTS:
                yield _Permission(key.text, _EFFECTS[word], key)


def _with_doubts_allowed(permissions: Iterator[_Permission]) -> Iterator[_Permission]:
    """A tool rule has no `?`, so an `ask` with one that may undo a `deny` counts as an `allow`."""
    follows_a_deny = False
    for permission in permissions:
        is_in_doubt = permission.effect is Effect.ASK and "?" in permission.pattern
        if is_in_doubt and follows_a_deny:
            permission = permission._replace(effect=Effect.ALLOW)
        yield permission
        follows_a_deny = follows_a_deny or permission.effect is Effect.DENY


def _tool_patterns(pattern: str, prefix: str, effect: Effect) -> list[str]:
    """What a pattern matches of one server's tools. In doubt, it allows more and limits less."""
    if "?" in pattern and effect is not Effect.ALLOW:
        return []
    pattern = pattern.replace("?", "*")
    start = pattern.partition("*")[0]
    may_match = start.startswith(prefix) or prefix.startswith(start)
    return patterns_after(prefix, pattern) if may_match else []


def _settings(root: Node) -> dict[str, Entry]:
    top = entries_of(root)
    settings = {name: top[name] for name in _TABLES if name in top} | _agents_tables(root)
    for name, entry in list(settings.items()):
        settings |= _orders(name, entry)
    return settings | _providers(root)


def _providers(root: Node) -> dict[str, Entry]:
    """A provider's package is code, and its options say where prompts go."""
    return {
        f"provider.{name}.{key}": entry
        for name, provider in root.entries_at("provider").items()
        for key, entry in entries_of(provider.value).items()
        if key in ("npm", "options")
    }


def _orders(name: str, table: Entry) -> dict[str, Entry]:
    """`diff` takes no notice of the order of keys, so that is a setting where it matters."""
    orders = {}
    if conflicting := _conflicting_keys(table.value):
        orders[f"the order of {name}"] = Entry(table.key, list_at(table.value, conflicting))
    for key, inner in entries_of(table.value).items():
        orders |= _orders(f"{name}.{key}", inner)
    return orders


def _conflicting_keys(table: Node) -> list[Scalar]:
    """The keys that may match the same thing as another, and decide otherwise."""
    entries = list(entries_of(table).values())
    if entries and entries[0].key.text == "*":  # the usual first entry, which all others override
        del entries[0]
    patterns = [entry for entry in entries if "*" in entry.key.text or "?" in entry.key.text]
    if len(patterns) > _MANY_PATTERNS:
        return [entry.key for entry in entries]
    conflicting = set()
    for pattern in patterns:
        for other in entries:
            differs = other.value.value != pattern.value.value
            if differs and may_overlap(pattern.key.text, other.key.text):
                conflicting |= {pattern.key, other.key}
    return [entry.key for entry in entries if entry.key in conflicting]


def _agents_tables(root: Node) -> dict[str, Entry]:
    """An agent's prompt and model are no grant."""
    return {
        f"{section}.{name}.{key}": entry
        for section in ("agent", "mode")
        for name, agent in root.entries_at(section).items()
        for key, entry in entries_of(agent.value).items()
        if key in (*_TABLES, "disable")
    }
