"""Reads a subagent of Claude Code.

Its `tools` limit what it inherits from the session that starts it. They approve nothing, and do
not limit the servers that the agent brings itself.
"""

import re

from mcplint.base.endings import has_ending
from mcplint.clients.claude_code.keys import tools_in
from mcplint.clients.front_matter import claude_files, opening
from mcplint.clients.plugins.membership import one_or_many
from mcplint.formats.draft import Draft
from mcplint.formats.filling import Scope
from mcplint.formats.format import Format
from mcplint.formats.servers import read_server
from mcplint.formats.shapes import list_at
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.model.grants import Effect
from mcplint.model.server import Server
from mcplint.syntax.tree import Duplicate, Entry, Mapping, Node, entries_of, scalars_of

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
    if root.get("name") and not root.text_at("description"):
        message = "Claude Code skips an agent that has no `description`"
        span = entries_of(root)["name"].key.span
        draft.ignored_settings.append(Fault(span, message, "say when it is to be used"))
    settings = opening.settings_of(draft, needs="description")
    if listed := settings.get(_SERVERS_KEY):  # its names are of servers that are defined elsewhere
        settings[_SERVERS_KEY] = Entry(
            listed.key, list_at(listed.key.span, scalars_of(listed.value))
        )
    _add_session(draft, root, _servers(draft, root), settings)
    return draft.finish({})


def read_in_plugin(workspace: Workspace, format: Format, path: str) -> Document:
    draft = claude_files.open_draft(workspace, format, path)
    root = draft.source.root
    if root is None:
        return draft.finish({})

    ignored = {name: entry for name, entry in entries_of(root).items() if name in _NOT_IN_A_PLUGIN}
    for name, (key, value) in ignored.items():
        has_servers = name == _SERVERS_KEY and value.value
        if has_servers or "mcp__" in value.span.text:
            message = f"Claude Code ignores `{name}` in a plugin's agent"
            help = "declare them for the whole plugin, or move the agent to `.claude/agents`"
            draft.ignored_settings.append(Fault(key.span, message, help))
    _servers(draft, root)  # they are checked all the same, as one may hold a credential
    _add_session(draft, root, {}, opening.settings_of(draft))
    return draft.finish({})


def _servers(draft: Draft, root: Node) -> dict[str, Server]:
    format = draft.format
    verdict = draft.workspace.validation(draft.source, format.schema, format.client)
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
    draft: Draft, root: Node, servers: dict[str, Server], settings: dict[str, Entry]
) -> None:
    opening.note_misspelt_keys(draft, root, _RIGHT_KEYS)
    for entry in tools_in(root.get("disallowedTools")):
        name = entry.text.partition("(")[0]
        if name.startswith("mcp__") and "*" in name and not re.fullmatch(_WHOLE_SERVERS, name):
            message = "this takes no tool away, since an agent's lists have no such wildcard"
            help = "name each tool, or write `mcp__SERVER__*` or `mcp__*`"
            draft.ignored_settings.append(Fault(entry.span, message, help))
    # Here the CLI takes the whole tool away, whatever follows its name in parentheses.
    rules = [
        rule
        for rule in claude_files.about_servers(root.get("tools"), root.get("disallowedTools"))
        if rule.effect is Effect.ALLOW or "(" not in rule.scope
    ]
    claude_files.add_session(draft, settings, servers, rules, tool="Agent")
