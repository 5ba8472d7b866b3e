"""Cursor's plugins, those with `plugin.json` at their root, and the marketplaces of both."""

from dataclasses import replace
from functools import partial

from mcplint.base.paths import ends_with, folder_of, join, name_of
from mcplint.clients import cursor
from mcplint.clients.plugins import MANIFEST_KEYS, of_its_folder, read_manifest
from mcplint.clients.plugins.membership import (
    CLAUDE_FOLDER,
    CODEX_FOLDER,
    MANIFEST,
    MARKETPLACE,
    listings_of,
    one_or_many,
)
from mcplint.files.system import read_if_present
from mcplint.formats import client_file
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format, Inputs
from mcplint.formats.keys import (
    DESCRIPTIONS,
    DOCS,
    UNKNOWN,
    harmless,
    harmless_if,
    second_hand,
)
from mcplint.formats.settings_file import Settings, as_written, settings_file
from mcplint.formats.shapes import mapping_at, scalar_at
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Names, Variables
from mcplint.model.document import Document
from mcplint.model.grants import Grant, Key, Keys, Verdict, Written
from mcplint.syntax.tree import Entry

_CURSORS_FOLDER = ".cursor-plugin"
_WITH_MARKETPLACES = (_CURSORS_FOLDER, ".agents/plugins", ".github/plugin")


def formats() -> list[Format]:
    servers = cursor.SERVERS._replace(
        kind="plugin-servers",
        paths=("mcp.json", ".mcp.json"),
        user_paths=(),
        read=_read_plugins_servers,
        is_in_place=_is_beside_a_manifest,
        wrapper_is_optional=True,
        plugin_folder=_CURSORS_FOLDER,
        basis="The plugins that Cursor's makers publish.",
        client=cursor.SERVERS.client._replace(
            name="Plugin",
            names=Names(),
            is_second_hand=True,
            fields=cursor.SERVERS.client.fields._replace(are_all_known=False),
            variables=Variables(
                forms=frozenset({"${V}", "${V:-d}", "${env:V}"}),
                spelling="${V}",
                are_all_known=False,
            ),
        ),
    )
    keys = second_hand(
        {**MANIFEST_KEYS, "hooks": cursor.HOOKS, "variables": MANIFEST_KEYS["userConfig"]}
    )
    manifest = Format(
        kind="plugin-manifest",
        paths=(f"{_CURSORS_FOLDER}/{MANIFEST}", MANIFEST),
        is_in_place=_is_a_manifest,
        read=partial(read_manifest, servers),
        schema_file="settings.json",
        client=servers.client.with_keys(keys, "manifest"),
        basis=servers.basis,
    )
    listing = {"source": _LISTED_SOURCE, "policy": _LISTED_POLICY, **DESCRIPTIONS}
    marketplace = settings_file(
        "marketplace",
        "Plugin",
        "marketplace",
        tuple(f"{folder}/{MARKETPLACE}" for folder in _WITH_MARKETPLACES),
        {"plugins": {"*": listing}, **DESCRIPTIONS},
        "The marketplaces that Cursor's, Codex's and Copilot's makers publish.",
        settings_of=_plugins_by_name,
    )
    return [servers, manifest, marketplace]


def _is_a_manifest(workspace: Workspace, path: str) -> bool:
    """Other programs' plugins have a `plugin.json` too."""
    folder = folder_of(path)
    if name_of(folder) == _CURSORS_FOLDER or ends_with(folder, ".github/plugin"):
        return True
    if name_of(folder).startswith("."):
        return False
    names_its_schema = b"agent-plugins" in (read_if_present(workspace.files, path) or b"")
    return names_its_schema or bool(listings_of(workspace, folder))


def _is_beside_a_manifest(workspace: Workspace, path: str) -> bool:
    if name_of(path) == ".mcp.json" and _may_be_claudes(workspace, folder_of(path)):
        return False
    manifests = [join(folder_of(path), folder, MANIFEST) for folder in (_CURSORS_FOLDER, ".")]
    return any(workspace.exists(each) and _is_a_manifest(workspace, each) for each in manifests)


def _may_be_claudes(workspace: Workspace, folder: str) -> bool:
    if not workspace.may_hold(folder, MANIFEST) or folder == ".":
        return True
    marks = (CLAUDE_FOLDER, CODEX_FOLDER, ".claude", ".git")
    return any(workspace.exists(join(folder, mark)) for mark in marks) or bool(
        listings_of(workspace, folder)
    )


def _read_plugins_servers(
    workspace: Workspace, format: Format, path: str, inputs: Inputs
) -> Document:
    document = client_file.read(workspace, format, path, inputs)
    return replace(document, plugin_root=folder_of(path), starts_in_its_project=False)


def _plugins_by_name(draft: Draft) -> Settings:
    settings = as_written(draft)
    if listed := settings.get("plugins"):
        plugins: Settings = {}
        for plugin in one_or_many(listed.value):
            name = plugin.text_at("name") or ""
            name += f" ({len(plugins)})" if name in plugins else ""
            plugins[name] = Entry(scalar_at(plugin.span, name), plugin)
        settings["plugins"] = Entry(listed.key, mapping_at(listed.key.span, plugins))
    return settings


def _source(written: Written) -> list[Grant]:
    place = written.value.text_at("path") if written.value.text_at("source") == "local" else None
    return [Grant("other", UNKNOWN, place or written.text, written.key)]


def _of_source(before: list[Grant], after: list[Grant]) -> Verdict:
    is_fetched = any(":" in each.scope for each in after)
    return Verdict("unknown") if is_fetched else of_its_folder(before, after)


_LISTED_SOURCE = Key(_source, DOCS, "", judge=_of_source)
_LISTED_POLICY: Keys = {
    "installation": harmless_if(lambda how: how in ("AVAILABLE", "NOT_AVAILABLE"), DOCS),
    **harmless("authentication products"),
}
