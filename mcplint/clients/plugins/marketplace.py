"""Reads a marketplace. Each of its plugins may declare all that a manifest can."""

from mcplint.base.paths import folder_of, join, name_of
from mcplint.clients.plugins import components, membership
from mcplint.clients.plugins.declaration import Declaration
from mcplint.clients.plugins.membership import CLAUDE_FOLDER, MANIFEST, SERVERS_KEY
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document
from mcplint.model.faults import Fault, Related
from mcplint.syntax.tree import Node, entries_of

_COMPONENTS = (SERVERS_KEY, "agents", "commands", "hooks", "skills")


def read(workspace: Workspace, format: Format, path: str, servers_format: Format) -> Document:
    draft = Draft(workspace, format, path)
    if name_of(folder_of(path)) == CLAUDE_FOLDER:
        draft.project_folder = folder_of(folder_of(path))
    root = draft.source.root
    if root is None:
        return draft.finish({})

    verdict = draft.include(draft.source, format)
    for entry in root.items_at("plugins"):
        folder = membership.local_folder(root, entry, draft.project_folder)
        source = entry.scalar("source")
        if source and folder is not None and not components.may_follow(draft, source, folder):
            folder = None
        manifest = None
        if folder is not None:
            draft.consulted.add(join(folder, CLAUDE_FOLDER, MANIFEST))
            manifest = membership.manifest_in(workspace, folder)
        declarations = [manifest, entry] if manifest else [entry]
        client = membership.in_plugin(format.client, folder, declarations)
        declaration = Declaration(
            draft, entry, folder, servers_format._replace(client=client), verdict
        )
        declaration.read(entry.text_at("name") or "(no name)", reads_defaults=manifest is None)
        if manifest:
            _check_conflict(draft, entry, manifest)
    return draft.finish({})


def _check_conflict(draft: Draft, entry: Node, manifest: Node) -> None:
    strict = entry.scalar("strict")
    if strict is None or strict.value is not False or not any(map(entry.get, _COMPONENTS)):
        return
    declared = [key for name, (key, _) in entries_of(manifest).items() if name in _COMPONENTS]
    has_servers = entry.get(SERVERS_KEY) or manifest.get(SERVERS_KEY)
    if declared and has_servers:
        draft.ignored_settings.append(
            Fault(
                strict.span,
                "with `strict: false`, a plugin whose manifest has components too does not load",
                "remove `strict`, or declare the components in one of the two files",
                related=(Related(declared[0].span, "the manifest's component"),),
            )
        )
