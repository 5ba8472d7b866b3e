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
from mcplint.clients.plugins.membership import read_servers
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format, Inputs
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document


def project_servers(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    document = read_servers(workspace, format, path, inputs)
    is_another_clients = document.kind != format.kind
    return document if is_another_clients else _with_its_settings(document, workspace, PROJECT)


def managed_servers(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    document = read_servers(workspace, format, path, inputs)
    return _with_its_settings(document, workspace, MANAGED)


def user_servers(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    from mcplint.clients.claude_code import user_file

    is_moved = workspace.is_asked_for(join(folder_of(path), *MOVED_USER.settings))
    document = user_file.read(workspace, format, path, inputs)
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
    document = replace(document, sessions=sessions)
    if name_of(document.path) != family.servers or not sessions:
        return document
    folder = folder_of(document.path)
    consulted = {*document.consulted, *family.places(folder)}
    document = replace(document, consulted=consulted)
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
