"""Reads a plugin's manifest, with the files that it names."""

from mcplint.base.paths import ends_with, folder_of, join, name_of
from mcplint.clients.plugins import membership
from mcplint.clients.plugins.declaration import Declaration
from mcplint.clients.plugins.membership import CLAUDE_FOLDER, SERVERS_FILE, SERVERS_KEY
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document


def read(workspace: Workspace, format: Format, path: str, servers_format: Format) -> Document:
    draft = Draft(workspace, format, path)
    is_in_its_place = name_of(folder_of(path)) == servers_format.plugin_folder
    folder = folder_of(folder_of(path)) if is_in_its_place else folder_of(path)
    if ends_with(folder, ".github/plugin"):
        folder = join(folder, "../..")
    draft.project_folder = folder
    servers_file = join(folder, SERVERS_FILE)
    draft.consulted.add(servers_file)
    if workspace.exists(servers_file):
        draft.plugin_root = folder
    root = draft.source.root
    if root is None:
        return draft.finish({})

    has_servers = root.get(SERVERS_KEY) is not None or workspace.exists(servers_file)
    verdict = workspace.validation(draft.source, format.schema, format.client)
    if has_servers:  # the schema's faults matter only where they cost a server
        draft.include(draft.source, format)
    if servers_format.plugin_folder == CLAUDE_FOLDER:
        declarations = membership.declarations_of(workspace, folder) or [root]
        client = membership.in_plugin(servers_format.client, folder, declarations)
        servers_format = servers_format._replace(client=client)
    Declaration(draft, root, folder, servers_format, verdict).read(format.client.name)
    return draft.finish({})
