"""Reads a file of Claude Code's together with the others of its family."""

from dataclasses import replace

from mcplint.base.paths import folder_of, join, name_of
from mcplint.clients.claude_code.families import (
    MANAGED,
    MOVED_USER,
    PROJECT,
    USER,
    Family,
    is_checked,
)
from mcplint.clients.claude_code.server_lists import switched_off
from mcplint.clients.plugins.membership import read_servers
from mcplint.formats.draft import Draft
from mcplint.formats.filling import Scope
from mcplint.formats.format import Format, Inputs
from mcplint.formats.servers import read_server
from mcplint.formats.validation import Validation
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


def project_servers(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    document = read_servers(workspace, format, path, inputs)
    is_another_clients = document.kind != format.kind
    return document if is_another_clients else _with_its_settings(document, workspace, PROJECT)


def managed_servers(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    document = read_servers(workspace, format, path, inputs)
    return _with_its_settings(document, workspace, MANAGED)


def user_servers(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    is_moved = workspace.is_asked_for(join(folder_of(path), *MOVED_USER.settings))
    document = _read_user_file(workspace, format, path, inputs)
    return _with_its_settings(document, workspace, MOVED_USER if is_moved else USER)


def project_settings(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    return _without_servers(workspace, format, path, PROJECT)


def managed_settings(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    return _without_servers(workspace, format, path, MANAGED)


def user_settings(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    return _without_servers(workspace, format, path, USER)


def _with_its_settings(document: Document, workspace: Workspace, family: Family) -> Document:
    sessions = [  # the CLI passes over the other keys of a file of servers
        replace(each, settings={k: v for k, v in each.settings.items() if k == "projects"})
        for each in document.sessions
    ]
    if name_of(document.path) != family.servers or not sessions:
        return replace(document, sessions=sessions)
    folder = folder_of(document.path)
    consulted = {*document.consulted, *family.places(folder)}
    document = replace(document, sessions=sessions, consulted=consulted)
    return _joined(document, workspace, family, family.settings_in(workspace, folder))


def _without_servers(workspace: Workspace, format: Format, path: str, family: Family) -> Document:
    """The loader drops this document if it also reads the file of servers, which then has it."""
    folder = family.folder_of_settings(path)
    paths = family.settings_in(workspace, folder) if folder else []
    paths = paths if path in paths else [path]
    draft = Draft(workspace, format, paths[0])
    draft.add_session(servers={})
    part_of = None
    if folder:
        draft.project_folder = folder
        draft.starts_in_its_project = family is PROJECT
        draft.consulted |= family.places(folder)
        servers = join(folder, family.servers)
        part_of = servers if is_checked(workspace, servers) else None
    document = replace(draft.finish({}), part_of=part_of)
    return _joined(document, workspace, family, paths)


def _joined(document: Document, workspace: Workspace, family: Family, paths: list[str]) -> Document:
    if not paths:
        return document
    from mcplint.clients.claude_code.joining import with_settings

    return with_settings(document, workspace, family, paths)


def _read_user_file(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    draft = Draft(workspace, format, path)
    root = draft.source.root
    if root is None:
        return draft.finish(inputs)
    validation = draft.include(draft.source, format)
    everywhere = Session(
        name=format.client.name,
        path=path,
        client=format.client,
        span=draft.source.character(0),
        servers=_servers(draft, root, validation),
        complete=not validation.violations,
    )
    draft.sessions.append(replace(everywhere, settings=_approvals(root)))
    for folder, (_, project) in root.entries_at("projects").items():
        own = _servers(draft, project, validation)
        servers = {**everywhere.servers, **own}
        disabled = {name.text for name in scalars_of(project.get("disabledMcpServers"))}
        if own or not disabled.isdisjoint(servers):
            session = replace(everywhere, name=folder, servers=servers, refines=everywhere.name)
            draft.sessions.append(switched_off(session, disabled))
    return draft.finish(inputs)


def _servers(draft: Draft, parent: Node, validation: Validation) -> dict[str, Server]:
    format = draft.format
    servers = {
        name: read_server(entry, format.client, format.kind, validation, Scope({}))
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
