"""Reads `~/.claude.json`: the user's servers, and those that the user keeps for single projects."""

from dataclasses import replace

from mcplint.clients.claude_code.server_lists import switched_off
from mcplint.formats.draft import Draft
from mcplint.formats.filling import Scope
from mcplint.formats.format import Format, Inputs
from mcplint.formats.servers import read_server
from mcplint.formats.validation import Verdict
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.tree import Entry, Mapping, Node, entries_of, scalars_of

_APPROVALS = (
    "allowedTools",
    "disabledMcpjsonServers",
    "enableAllProjectMcpServers",
    "enabledMcpjsonServers",
    "enabledMcpServers",
    "hasTrustDialogAccepted",
)
"""What a project's entry may allow. The rest of the file is the CLI's own state."""


def read(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    draft = Draft(workspace, format, path)
    root = draft.source.root
    if root is None:
        return draft.finish(inputs)
    verdict = draft.include(draft.source, format)
    everywhere = Session(
        name=format.client.name,
        path=path,
        client=format.client,
        span=draft.source.character(0),
        servers=_servers(draft, root, verdict),
        complete=not verdict.violations,
    )
    draft.sessions.append(replace(everywhere, settings=_approvals(root)))
    for folder, (_, project) in root.entries_at("projects").items():
        own = _servers(draft, project, verdict)
        servers = {**everywhere.servers, **own}
        disabled = {name.text for name in scalars_of(project.get("disabledMcpServers"))}
        if own or not disabled.isdisjoint(servers):
            session = replace(everywhere, name=folder, servers=servers, refines=everywhere.name)
            draft.sessions.append(switched_off(session, disabled))
    return draft.finish(inputs)


def _servers(draft: Draft, parent: Node, verdict: Verdict) -> dict[str, Server]:
    format = draft.format
    servers = {
        name: read_server(entry, format.client, format.kind, verdict, Scope({}))
        for name, entry in parent.entries_at(format.servers_key).items()
    }
    draft.servers += servers.values()
    return servers


def _approvals(root: Node) -> dict[str, Entry]:
    projects = {}
    for folder, (key, project) in root.entries_at("projects").items():
        entries = entries_of(project).items()
        kept = {name: entry for name, entry in entries if name in _APPROVALS and entry.value.value}
        if kept:
            projects[folder] = Entry(key, Mapping.of(root.source, kept))
    if not projects:
        return {}
    return {"projects": Entry(entries_of(root)["projects"].key, Mapping.of(root.source, projects))}
