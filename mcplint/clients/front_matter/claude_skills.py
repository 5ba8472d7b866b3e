"""Reads a skill or a command of Claude Code. Its `allowed-tools` run without asking."""

from dataclasses import replace

from mcplint.clients.claude_code.tool_rules import effective_rules
from mcplint.clients.front_matter import claude_files, opening
from mcplint.clients.front_matter.claude_files import about_servers, tools_in
from mcplint.formats.format import Format
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Client
from mcplint.model.document import Document, NamedValue
from mcplint.model.faults import Fault
from mcplint.model.permissions import Effect, claude_rule
from mcplint.model.session import Session
from mcplint.syntax.tree import Entry, Node, Scalar, entries_of

_SETTINGS = ("hooks", "mcpServers", "disable-model-invocation")
_RIGHT_KEYS = {
    "allowedtools": "allowed-tools",
    "tools": "allowed-tools",
    "disallowedtools": "disallowed-tools",
}


def read(workspace: Workspace, format: Format, path: str) -> Document:
    draft = claude_files.open_draft(workspace, format, path)
    root = draft.source.root
    if root is None:
        return draft.finish({})

    opening.note_misspelt_keys(draft, root, _RIGHT_KEYS)
    settings = opening.settings_of(draft, _SETTINGS)
    if servers := settings.get("mcpServers"):
        message = "Claude Code starts no server from here, so mcplint has not checked these"
        help = "move them to `.mcp.json`, unless they are for another client"
        draft.ignored_settings.append(Fault(servers.key.span, message, help, "note"))
        draft.named_values += _credentials_in(servers)
    allowed, denied = root.get("allowed-tools"), root.get("disallowed-tools")
    session = session_for(format.client.name, path, format.client, allowed, denied)
    claude_files.add_session(draft, replace(session, settings=settings))
    return draft.finish({})


def session_for(
    name: str, path: str, client: Client, allowed: Node | None, denied: Node | None = None
) -> Session:
    rules = [claude_rule(Effect.ALLOW, tool.text, tool, ()) for tool in tools_in(allowed)]
    rules += [claude_rule(Effect.DENY, tool.text, tool, ()) for tool in tools_in(denied)]
    return Session(
        name=name,
        path=path,
        client=client,
        servers={},
        tool_rules=effective_rules(rules, ()),
        permissions=about_servers(rules),
    )


def _credentials_in(servers: Entry) -> list[NamedValue]:
    return [
        NamedValue(name, value)
        for _, server in entries_of(servers.value).values()
        for name, (_, value) in (server.entries_at("env") | server.entries_at("headers")).items()
        if isinstance(value, Scalar)
    ]
