"""The formats of plugins: Claude Code's manifest and marketplace, and Codex's manifest.

Their readers are imported only when a file needs them.
"""

from functools import partial

from mcplint.clients.plugins.membership import (
    CLAUDE_FOLDER,
    CODEX_FOLDER,
    MANIFEST,
    MARKETPLACE,
    read_servers,
)
from mcplint.formats.format import Format, Inputs
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Permissions
from mcplint.model.document import Document


def formats(claude_code: Format, codex: Format) -> list[Format]:
    """The arguments are the formats of the two clients' own files of servers."""
    codex_plugin = _codex_plugin(codex)
    claude_code = claude_code._replace(other_plugin=codex_plugin)
    manifest = Format(
        kind="claude-plugin",
        paths=(f"{CLAUDE_FOLDER}/{MANIFEST}",),
        read=partial(_read_manifest, claude_code),
        accepts=_is_about_servers,
        is_always_compared=True,
        schema_file="claude-plugin.json",
        client=claude_code.client,
        basis="Its documentation, and measured on 2.1.358.",
    )
    marketplace = manifest._replace(
        kind="claude-marketplace",
        paths=(f"{CLAUDE_FOLDER}/{MARKETPLACE}",),
        read=partial(_read_marketplace, claude_code),
        schema_file="claude-marketplace.json",
        basis="Its documentation.",
    )
    codex_manifest = manifest._replace(
        kind="codex-plugin-manifest",
        paths=(f"{CODEX_FOLDER}/{MANIFEST}",),
        read=partial(_read_manifest, codex_plugin),
        schema_file="codex-plugin-manifest.json",
        tolerated_keys=codex_plugin.tolerated_keys,
        client=codex_plugin.client,
        basis="The plugins that its makers publish.",
    )
    return [codex_plugin, manifest, marketplace, codex_manifest]


def _codex_plugin(codex: Format) -> Format:
    """A Codex plugin's `.mcp.json`.

    Claude Code reads this file too when it is opened in the plugin's folder, and heeds none of
    Codex's limits. So a server that is switched off, or a list of tools, narrows no grant here.
    """
    client = codex.client
    return Format(
        kind="codex-plugin",
        read=read_servers,
        schema_file=codex.schema_file,
        tolerated_keys=("title", "icons"),
        plugin_folder=CODEX_FOLDER,
        client=client._replace(
            fields=client.fields._replace(off_switch=None),
            transports=client.transports._replace(may_stand_alone=frozenset()),
            permissions=Permissions(trust_switch=client.permissions.trust_switch),
        ),
    )


def _read_manifest(
    servers: Format, workspace: Workspace, format: Format, path: str, inputs: Inputs
) -> Document:
    from mcplint.clients.plugins import manifest

    return manifest.read(workspace, format, path, servers)


def _read_marketplace(
    servers: Format, workspace: Workspace, format: Format, path: str, inputs: Inputs
) -> Document:
    from mcplint.clients.plugins import marketplace

    return marketplace.read(workspace, format, path, servers)


def _is_about_servers(document: Document) -> bool:
    """Many manifests only describe their plugin."""
    if document.is_about_servers:
        return True
    # A broken manifest keeps its plugin from loading. That matters if the plugin may have servers.
    broken = [source.text for source in document.sources if source.failure]
    has_a_file_of_servers = document.plugin_root is not None
    may_name_servers = any(not text or "mcp" in text for text in broken)
    return bool(broken) and (has_a_file_of_servers or may_name_servers)
