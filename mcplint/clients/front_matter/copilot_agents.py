"""Reads a custom agent of GitHub Copilot.

A tool must be in its server's `tools`, and in the agent's own `tools` too.
"""

import re

from mcplint.base.words import quote
from mcplint.clients.front_matter import opening
from mcplint.clients.front_matter.tool_lists import as_setting, entries_in
from mcplint.clients.front_matter.unattended import Offered, listed_by, unattended
from mcplint.formats.client_file import project_folder
from mcplint.formats.draft import Draft
from mcplint.formats.filling import Scope
from mcplint.formats.format import Format
from mcplint.formats.servers import read_server
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.model.permissions import ALL_TOOLS
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.tree import Mapping, Node, Scalar, entries_of

_BUILT_IN = frozenset(
    """agent bash custom-agent edit execute glob grep multiedit notebookedit notebookread powershell
    read search shell task todo todowrite vscode web webfetch websearch write""".split()  # noqa: SIM905
)


def read(workspace: Workspace, format: Format, path: str) -> Document:
    draft = opening.open_draft(workspace, format, path, _names_a_server)
    draft.project_folder = project_folder(format, path)
    root = draft.source.root
    if root is None:
        return draft.finish({})

    opening.note_misplaced_servers(draft, root)
    written = entries_of(root)
    has_servers = bool(root.entries_at(format.servers_key))
    settings = opening.settings_of(draft, ("hooks", "target") if has_servers else ("hooks",))
    limit = _limit(root)
    if limit is not None:
        settings["tools"] = as_setting(written["tools"].key, limit)
    verdict = workspace.verdict(draft.source, format.schema, format.client)
    for entry in root.entries_at(format.servers_key).values():
        server = read_server(entry, format.client, format.kind, verdict, Scope({}))
        draft.servers.append(unattended(server, _offered(draft, server, limit)))
    if draft.servers and root.text_at("target") == "vscode":
        message = "`mcp-servers` has no effect with `target: vscode`"
        help = "remove `target`, or move the servers to `.vscode/mcp.json`"
        draft.ignored_settings.append(Fault(written[format.servers_key].key.span, message, help))

    session = Session(
        name=format.client.name,
        path=path,
        client=format.client,
        servers={server.name: server for server in draft.servers},
        settings=settings,
    )
    draft.sessions.append(session)
    return draft.finish({})


def is_about_servers(document: Document) -> bool:
    tools = document.source.root.get("tools") if document.source.root else None
    return document.is_about_servers or bool(tools and _names_a_server(tools.span.text))


def _names_a_server(tools: str) -> bool:
    """Unlike `github/*`, an editor's `search/codebase` is built in."""
    owners = re.findall(r"(?<![\w./-])([\w.-]+)/[\w*]", tools)
    return any(owner.lower() not in _BUILT_IN for owner in owners)


def _limit(root: Node) -> list[Scalar] | None:
    """The agent's own `tools`. None if it may use all."""
    node = root.get("tools")
    if node is None or node.value in (None, "") or isinstance(node, Mapping):
        return None
    tools = entries_in(node, lambda text: filter(None, map(str.strip, text.split(","))))
    return None if any(tool.text == ALL_TOOLS for tool in tools) else tools


def _offered(draft: Draft, server: Server, limit: list[Scalar] | None) -> Offered:
    listed = listed_by(server)
    if limit is None:
        return listed
    wanted = {}
    for entry in limit:
        owner, slash, tool = entry.text.rpartition("/")
        if entry.text in (server.name, f"{server.name}/*"):
            return listed
        # A name with no server before it may be that of any server's tool.
        if owner == server.name or (not slash and tool.lower() not in _BUILT_IN):
            wanted[tool] = entry
    offered = {tool: entry for tool, entry in wanted.items() if listed is None or tool in listed}
    if not offered:
        message = f"the agent's `tools` leave out every tool of {quote(server.name)}"
        help = f"add {quote(f'{server.name}/*')} to `tools`, or remove the server"
        draft.ignored_settings.append(Fault(server.key.span, message, help))
    return offered
