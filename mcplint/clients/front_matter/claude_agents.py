"""Reads a subagent of Claude Code.

Its `tools` limit what it inherits from the session that starts it. They approve nothing, and do
not limit the servers that the agent brings itself.
"""

import re
from collections.abc import Collection, Iterator

from mcplint.base.endings import has_ending
from mcplint.clients.claude_code.tool_rules import effective_rules
from mcplint.clients.front_matter import claude_files, opening
from mcplint.clients.front_matter.claude_files import about_servers, tools_in
from mcplint.clients.front_matter.tool_lists import as_setting
from mcplint.clients.plugins.membership import one_or_many
from mcplint.formats.draft import Draft
from mcplint.formats.filling import Scope
from mcplint.formats.format import Format
from mcplint.formats.servers import read_server
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.model.permissions import MODES, Effect, Mode, ToolRule, claude_rule
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.tree import (
    Duplicate,
    Entry,
    Mapping,
    Node,
    Scalar,
    Sequence,
    entries_of,
    scalars_of,
)
from mcplint.values.tools import as_tool_prefix

_SERVERS_KEY = "mcpServers"
_NOT_IN_A_PLUGIN = (_SERVERS_KEY, "hooks", "permissionMode")
_RIGHT_KEYS = {"allowedtools": "tools", "tools": "tools", "disallowedtools": "disallowedTools"}
# The only wildcards that `disallowedTools` takes: mcp__db__* and mcp__*
_WHOLE_SERVERS = r"mcp__(?:[^*]+__)?\*"


def read(workspace: Workspace, format: Format, path: str) -> Document:
    draft = claude_files.open_draft(workspace, format, path)
    root = draft.source.root
    if root is None:
        return draft.finish({})

    draft.starts_in_its_project = has_ending(path, format.paths[0])
    opening.note_misplaced_servers(draft, root)
    settings = opening.settings_of(draft, ("hooks", "permissionMode"))
    mode = root.scalar("permissionMode")
    if mode and mode.text in MODES:
        del settings["permissionMode"]
    else:
        mode = None
    if names := scalars_of(root.get(_SERVERS_KEY)):  # of servers that are defined elsewhere
        settings[_SERVERS_KEY] = as_setting(entries_of(root)[_SERVERS_KEY].key, names)
    _add_session(draft, root, _servers(draft, root), settings, mode)
    return draft.finish({})


def read_in_plugin(workspace: Workspace, format: Format, path: str) -> Document:
    draft = claude_files.open_draft(workspace, format, path)
    root = draft.source.root
    if root is None:
        return draft.finish({})

    settings = opening.settings_of(draft, ())
    ignored = {name: entry for name, entry in entries_of(root).items() if name in _NOT_IN_A_PLUGIN}
    for name, (key, value) in ignored.items():
        has_servers = name == _SERVERS_KEY and value.value
        if has_servers or "mcp__" in value.span.text:
            message = f"Claude Code ignores `{name}` in a plugin's agent"
            help = "declare them for the whole plugin, or move the agent to `.claude/agents`"
            draft.ignored_settings.append(Fault(key.span, message, help))
        settings["ignored"] = Entry(key, Mapping.of(draft.source, ignored))
    _servers(draft, root)  # they are checked all the same, as one may hold a credential
    _add_session(draft, root, {}, settings, mode=None)
    return draft.finish({})


def _servers(draft: Draft, root: Node) -> dict[str, Server]:
    format = draft.format
    verdict = draft.workspace.verdict(draft.source, format.schema, format.client)
    written = root.get(_SERVERS_KEY)
    if isinstance(written, Mapping) and written.entries and format.servers_key:
        message = "Claude Code documents only a list here, so these servers may not start"
        key = entries_of(root)[_SERVERS_KEY].key
        draft.ignored_settings.append(Fault(key.span, message, "put `- ` before each name"))
    servers = [
        read_server(entry, format.client, format.kind, verdict, Scope({}))
        for table in one_or_many(written)
        for entry in entries_of(table).values()
    ]
    draft.servers += servers
    by_name: dict[str, Server] = {}
    for server in servers:
        if (first := by_name.setdefault(server.name, server)) is not server:
            draft.duplicates.append(Duplicate(first.key, server.key))
    return by_name


def _add_session(
    draft: Draft,
    root: Node,
    servers: dict[str, Server],
    settings: dict[str, Entry],
    mode: Scalar | None,
) -> None:
    opening.note_misspelt_keys(draft, root, _RIGHT_KEYS)
    offered = tools_in(root.get("tools"))
    is_an_empty_list = isinstance(root.get("tools"), Sequence) and not root.items_at("tools")
    has_a_list = bool(offered) or is_an_empty_list
    offers_all = any(tool.text == "*" for tool in offered)
    if has_a_list and not offers_all:
        settings["tools"] = as_setting(entries_of(root)["tools"].key, offered)

    prefixes = set(map(as_tool_prefix, servers))
    listed = [claude_rule(Effect.ALLOW, tool.text, tool, prefixes) for tool in offered]
    denied = list(_denied(draft, root, prefixes))
    session = Session(
        name=draft.format.client.name,
        path=draft.path,
        client=draft.format.client,
        servers=servers,
        tool_rules=effective_rules(denied, servers),
        permissions=about_servers([*listed, *denied]),
        mode=MODES[mode.text] if mode else Mode.DEFAULT,
        mode_node=mode,
        settings=settings,
    )
    claude_files.add_session(draft, session)


def _denied(draft: Draft, root: Node, prefixes: Collection[str]) -> Iterator[ToolRule]:
    for entry in tools_in(root.get("disallowedTools")):
        if not entry.text.startswith("mcp__"):
            yield claude_rule(Effect.DENY, entry.text, entry, prefixes)._replace(glob="")
            continue
        name = entry.text.partition("(")[0]  # the whole tool is taken away, whatever follows
        if "*" in name and not re.fullmatch(_WHOLE_SERVERS, name):
            message = "this takes no tool away, since an agent's lists have no such wildcard"
            help = "name each tool, or write `mcp__SERVER__*` or `mcp__*`"
            draft.ignored_settings.append(Fault(entry.span, message, help))
        else:
            tool = Scalar(entry.source, name, name, entry.style).placed(entry.start, entry.end)
            yield claude_rule(Effect.DENY, name, tool, prefixes)
