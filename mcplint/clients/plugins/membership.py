"""Tells whose plugin a file belongs to. Two clients give their files of servers the same name."""

from dataclasses import replace
from functools import lru_cache

from mcplint.base.paths import ends_with, folder_of, join
from mcplint.formats import client_file
from mcplint.formats.format import Format, Inputs
from mcplint.formats.shapes import scalar_at
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Client, Plugin
from mcplint.model.document import Document
from mcplint.model.session import Session
from mcplint.syntax.tree import Node, Scalar, Sequence, entries_of

CLAUDE_FOLDER = ".claude-plugin"
CODEX_FOLDER = ".codex-plugin"
MANIFEST = "plugin.json"
MARKETPLACE = "marketplace.json"
SERVERS_FILE = ".mcp.json"
SERVERS_KEY = "mcpServers"
ANY_FOLDER = "."
"""The `plugin_folder` of a format whose file is known to be a plugin's."""


def read_servers(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    """A file such as `.mcp.json`, which the manifests beside it may make a plugin's."""
    folder = folder_of(path)
    own_format = format_of(workspace, format, path)
    if is_plugin(workspace, own_format, path):
        bare = own_format._replace(wrapper_is_optional=True)
        document = client_file.read(workspace, bare, path, inputs)
        document = replace(document, plugin_root=folder, starts_in_its_project=False)
    else:
        document = client_file.read(workspace, own_format, path, inputs)
    if format.other_plugin is None:
        return document
    manifests = {join(folder, CLAUDE_FOLDER), join(folder, CODEX_FOLDER, MANIFEST)}
    return replace(document, consulted={*document.consulted, *manifests})


def is_near_a_plugin(workspace: Workspace, folder: str) -> bool:
    """A quick look, which spares the files of a plain project the rest."""
    has_claudes_folder = bool(workspace.folders_with(CLAUDE_FOLDER, folder))
    return has_claudes_folder or workspace.may_hold(folder, CODEX_FOLDER)


def format_of(workspace: Workspace, format: Format, path: str) -> Format:
    """`format` is what the file's name suggests. The manifests beside it may say otherwise."""
    other, folder = format.other_plugin, folder_of(path)
    if other is None or not is_near_a_plugin(workspace, folder):
        return format
    declarations = declarations_of(workspace, folder) if ends_with(path, SERVERS_FILE) else []
    format = format._replace(client=in_plugin(format.client, folder, declarations))
    is_claudes = bool(declarations) or workspace.exists(join(folder, CLAUDE_FOLDER))
    if not is_named_by_codex(workspace, folder, path):
        return format
    return for_both(format, other) if is_claudes else other


def is_plugin(workspace: Workspace, format: Format, path: str) -> bool:
    marker = format.plugin_folder
    if marker is None:
        return False
    if format.client.plugin or marker == ANY_FOLDER:
        return True
    if not is_near_a_plugin(workspace, folder_of(path)):
        return False
    return workspace.exists(join(folder_of(path), marker)) or _is_named_from_above(workspace, path)


def in_plugin(client: Client, folder: str | None, declarations: list[Node]) -> Client:
    """`declarations` are the plugin's manifest and its entries in a marketplace."""
    if folder is None or not declarations:
        return client
    tables = [table for each in declarations for table in tables_with_options(each)]
    options = frozenset(name for table in tables for name in table.entries_at("userConfig"))
    return client._replace(plugin=Plugin(declarations[0].text_at("name") or "", folder, options))


def with_plugins_servers(workspace: Workspace, session: Session) -> Session:
    """So that its rules are held to the names that the plugin's servers go by."""
    plugin = session.client.plugin
    if plugin is None:
        return session
    nearby = {}
    for name, key in servers_of(workspace, plugin.folder).items():
        full_name = plugin.server_name(name)
        nearby[full_name] = scalar_at(key.span, full_name)
    return replace(session, nearby_servers=nearby)


def tables_with_options(declaration: Node) -> list[Node]:
    """The mappings that may have a `userConfig`."""
    return [declaration, *declaration.items_at("channels")]


def manifest_in(workspace: Workspace, folder: str, marker: str = CLAUDE_FOLDER) -> Node | None:
    return _root_of(workspace, join(folder, marker, MANIFEST))


def declarations_of(workspace: Workspace, folder: str) -> list[Node]:
    """A plugin's manifest, and its entries in marketplaces. Empty if the manifest is broken."""
    manifest = manifest_in(workspace, folder)
    if manifest is None and workspace.exists(join(folder, CLAUDE_FOLDER, MANIFEST)):
        return []
    return [*([manifest] if manifest else []), *listings_of(workspace, folder)]


def local_folder(marketplace: Node, entry: Node, marketplace_folder: str) -> str | None:
    """Where a marketplace's plugin lies. None if it is fetched from elsewhere."""
    source = entry.text_at("source")
    if source is None or ":" in source:
        return None
    metadata = marketplace.get("metadata")
    base = metadata.text_at("pluginRoot") if metadata else None
    if base and not source.startswith("."):
        return join(marketplace_folder, base, source)
    return join(marketplace_folder, source)


def one_or_many(node: Node | None) -> list[Node]:
    """Where a manifest takes one path or mapping, it takes a list of them too."""
    if isinstance(node, Sequence):
        return node.items
    return [node] if node and node.value is not None else []


def named_paths(declaration: Node, key: str, folder: str) -> list[str]:
    named = one_or_many(declaration.get(key))
    return [join(folder, each.text) for each in named if isinstance(each, Scalar)]


def servers_of(workspace: Workspace, folder: str) -> dict[str, Scalar]:
    """The names of all of a plugin's servers, wherever it declares them."""
    paths = [join(folder, SERVERS_FILE)]
    tables: list[Node] = []
    for declaration in declarations_of(workspace, folder):
        named = named_paths(declaration, SERVERS_KEY, folder)
        paths += [path for path in named if workspace.stays_inside(path, folder)]
        tables += one_or_many(declaration.get(SERVERS_KEY))
    for root in filter(None, (_root_of(workspace, path) for path in paths)):
        tables.append(root.get(SERVERS_KEY) or root)
    return {name: entry.key for table in tables for name, entry in entries_of(table).items()}


def is_named_by_codex(workspace: Workspace, folder: str, path: str) -> bool:
    manifest = manifest_in(workspace, folder, CODEX_FOLDER)
    if manifest is None:
        return False
    if manifest.get(SERVERS_KEY) is None:
        return ends_with(path, SERVERS_FILE)
    return path in named_paths(manifest, SERVERS_KEY, folder)


def for_both(format: Format, other: Format) -> Format:
    """One plugin may serve both clients. Each passes over the keys that are for the other."""
    ours, theirs = format.client.fields, other.client.fields
    their_keys = other.schema.server_keys()
    their_values = (*theirs.other_values, theirs.headers, theirs.header_helper)
    fields = ours._replace(
        other_values=(*ours.other_values, *filter(None, their_values)),
        variable_names=theirs.variable_names,
        ignored={key: help for key, help in ours.ignored.items() if key not in their_keys},
    )
    return format._replace(client=format.client._replace(fields=fields), tolerated_keys=their_keys)


def _is_named_from_above(workspace: Workspace, path: str) -> bool:
    """A manifest may name a file in any folder of its plugin."""
    for folder in workspace.folders_with(CLAUDE_FOLDER, folder_of(path)):
        manifest = manifest_in(workspace, folder)
        if manifest and path in named_paths(manifest, SERVERS_KEY, folder):
            return True
    return False


def listings_of(workspace: Workspace, folder: str) -> list[Node]:
    """A plugin's entries in the marketplaces above it."""
    found = []
    for above in workspace.folders_with(CLAUDE_FOLDER, folder):
        if marketplace := _root_of(workspace, join(above, CLAUDE_FOLDER, MARKETPLACE)):
            found += _entries_by_folder(marketplace, above).get(folder, [])
    return found


@lru_cache(maxsize=8)  # each of a marketplace's plugins asks
def _entries_by_folder(marketplace: Node, folder: str) -> dict[str | None, list[Node]]:
    found: dict[str | None, list[Node]] = {}
    for entry in marketplace.items_at("plugins"):
        found.setdefault(local_folder(marketplace, entry, folder), []).append(entry)
    return found


def _root_of(workspace: Workspace, path: str) -> Node | None:
    return workspace.source(path, "json").root if workspace.exists(path) else None
