"""Reads a skill or a command of Claude Code. Its `allowed-tools` run without asking."""

from mcplint.clients.front_matter import claude_files, opening
from mcplint.formats.format import Format
from mcplint.formats.settings_file import shell_lines
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document, NamedValue
from mcplint.model.faults import Fault
from mcplint.syntax.tree import Entry, Scalar, entries_of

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
    settings = opening.settings_of(draft) | shell_lines(draft.source)
    if servers := settings.get("mcpServers"):
        message = "Claude Code starts no server from here, so mcplint has not checked these"
        help = "move them to `.mcp.json`, unless they are for another client"
        draft.ignored_settings.append(Fault(servers.key.span, message, help, "note"))
        draft.named_values += _credentials_in(servers)
    rules = claude_files.about_servers(root.get("allowed-tools"), root.get("disallowed-tools"))
    claude_files.add_session(draft, settings, {}, rules, tool="Skill")
    return draft.finish({})


def _credentials_in(servers: Entry) -> list[NamedValue]:
    return [
        NamedValue(name, value)
        for _, server in entries_of(servers.value).values()
        for name, (_, value) in (server.entries_at("env") | server.entries_at("headers")).items()
        if isinstance(value, Scalar)
    ]
