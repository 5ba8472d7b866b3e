"""The formats of plugins: Claude Code's manifest and marketplace, and Codex's manifest.

Their readers are imported only when a file needs them.
"""

from functools import partial

from mcplint.clients.claude_code.keys import HOOKS
from mcplint.clients.front_matter import IN_A_PLUGIN
from mcplint.clients.plugins.membership import (
    CLAUDE_FOLDER,
    CODEX_FOLDER,
    MANIFEST,
    MARKETPLACE,
    read_servers,
)
from mcplint.formats.format import Format, Inputs
from mcplint.formats.keys import (
    DESCRIPTIONS,
    DOCS,
    HARMLESS,
    NOT_KNOWN,
    READ_APART,
    UNKNOWN,
    allows,
    harmless,
    runs,
    second_hand,
)
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Permissions
from mcplint.model.document import Document
from mcplint.model.grants import Grant, Key, Keys, Verdict, Written, text_of
from mcplint.syntax.tree import entries_of

_APPROVAL = "default_tools_approval_mode"


def of_its_folder(before: list[Grant], after: list[Grant]) -> Verdict:
    """Listing a plugin does not enable it, and the files in its folder are compared anyway."""
    is_moved = before and after
    return Verdict("unknown" if is_moved else None, "whoever has enabled it gets another plugin")


def _source(written: Written) -> list[Grant]:
    """A path, or the fields that say where it is fetched from."""
    texts = [text_of(each.value) for _, each in sorted(entries_of(written.value).items())]
    return [Grant("other", UNKNOWN, " ".join(texts) or written.text, written.key)]


def _of_source(before: list[Grant], after: list[Grant]) -> Verdict:
    """A plugin that is no longer listed can no longer be installed."""
    return Verdict("unknown" if after else None)


_SERVER: Keys = {"*": {"command": runs("a file of its language is opened", DOCS)}}
MANIFEST_KEYS: Keys = {
    "hooks": HOOKS,
    "mcpServers": allows("server", DOCS),
    "lspServers": _SERVER,
    "*lsp.json": {"lspServers": _SERVER, **_SERVER},
    "userConfig": {"*": {"default": NOT_KNOWN, "sensitive": NOT_KNOWN, "*": HARMLESS}},
    "source": Key(_source, DOCS, "", judge=_of_source),
    "plugin folder": NOT_KNOWN._replace(judge=of_its_folder),
    **dict.fromkeys(("agents", "commands", "skills"), READ_APART),
    **DESCRIPTIONS,
    **harmless("outputStyles themes rules minClientVersions"),
}


def formats(claude_code: Format, codex: Format) -> list[Format]:
    """The arguments are the formats of the two clients' own files of servers."""
    codex_plugin = _codex_plugin(codex)
    claude_code = claude_code._replace(other_plugin=codex_plugin)
    manifest = Format(
        kind="claude-plugin",
        paths=(f"{CLAUDE_FOLDER}/{MANIFEST}",),
        read=partial(read_manifest, claude_code),
        schema_file="claude-plugin.json",
        client=claude_code.client.with_keys(MANIFEST_KEYS, "plugin"),
        other_clients=tuple(format.client for format in IN_A_PLUGIN.values()),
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
        read=partial(read_manifest, codex_plugin),
        schema_file="codex-plugin-manifest.json",
        tolerated_keys=codex_plugin.tolerated_keys,
        client=codex_plugin.client.with_keys(second_hand(MANIFEST_KEYS), "plugin"),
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
            permissions=Permissions(
                server_keys={_APPROVAL: client.permissions.server_keys[_APPROVAL]}
            ),
        ),
    )


def read_manifest(
    servers: Format, workspace: Workspace, format: Format, path: str, inputs: Inputs
) -> Document:
    from mcplint.clients.plugins import manifest

    return manifest.read(workspace, format, path, servers)


def _read_marketplace(
    servers: Format, workspace: Workspace, format: Format, path: str, inputs: Inputs
) -> Document:
    from mcplint.clients.plugins import marketplace

    return marketplace.read(workspace, format, path, servers)
