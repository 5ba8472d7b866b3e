"""Where some clients keep their servers, and what they call the fields."""

from mcplint.base.paths import folder_of, name_of
from mcplint.clients.approvals import Servers, all_unasked
from mcplint.formats.format import Grants
from mcplint.formats.shapes import Fields, lifted, renamed, written_at
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document
from mcplint.syntax.tree import Entry, Mapping, Node, entries_of

_GOOSES_OWN_TYPES = ("builtin", "platform", "frontend", "inline_python")
_GOOSES_LABELS = ("bundled", "description", "display_name", "timeout")


def zed_fields(fields: Fields) -> Fields:
    """Older files have `command: {path, args, env}`."""
    return lifted(fields, "command", {"path": "command", "args": "args", "env": "env"})


def cline_fields(fields: Fields) -> Fields:
    """Its CLI nests the fields in `transport`."""
    names = ("type", "command", "args", "env", "cwd", "url", "headers")
    return lifted(fields, "transport", {name: name for name in names})


def continue_fields(fields: Fields) -> Fields:
    own = renamed(fields, {"headers": "headers (not read)"})
    return lifted(own, "requestOptions", {"headers": "headers"})


def continue_list(root: Node) -> list[Entry]:
    """An item has a name, or takes a server from Continue's hub with `uses`."""
    return [
        Entry(item.scalar("name") or item.scalar("uses") or written_at(item, "unnamed"), item)
        for item in root.items_at("mcpServers")
    ]


def continue_json(root: Node) -> list[Entry]:
    """A file may be one server, which is named after it."""
    if entry := entries_of(root).get("command") or entries_of(root).get("url"):
        return [Entry(written_at(entry.key, name_of(root.source.path).rpartition(".")[0]), root)]
    return list(root.entries_at("mcpServers").values())


def kiro_servers(root: Node) -> list[Entry]:
    sections = filter(None, [root, root.get("powers")])
    return [entry for section in sections for entry in section.entries_at("mcpServers").values()]


def goose_fields(fields: Fields) -> Fields:
    return renamed(fields, {"cmd": "command", "envs": "env", "uri": "url"})


def goose_servers(root: Node) -> list[Entry]:
    extensions = root.entries_at("extensions").values()
    return [entry for entry in extensions if entry.value.text_at("type") not in _GOOSES_OWN_TYPES]


def goose_grants(root: Node, servers: Servers) -> Grants:
    """Its own extensions are no servers, and yet give the agent tools."""
    own = {
        f"extensions.{name}": Entry(key, _without(_GOOSES_LABELS, body))
        for name, (key, body) in root.entries_at("extensions").items()
        if name not in servers
    }
    asks = root.text_at("GOOSE_MODE") not in (None, "auto")
    return Grants(() if asks else all_unasked(root, servers).rules, own)


def _without(keys: tuple[str, ...], node: Node) -> Mapping:
    kept = {name: entry for name, entry in entries_of(node).items() if name not in keys}
    return Mapping.of(node.source, kept)


def is_in_a_solution(workspace: Workspace, path: str) -> bool:
    names = workspace.names_in(folder_of(path)) or ()
    return name_of(path) != ".mcp.json" or any(name.endswith((".sln", ".slnx")) for name in names)


def is_not_for_claude(document: Document) -> bool:
    """Claude Code reads a `.mcp.json` too, and takes its servers from another key."""
    keys = entries_of(document.source.root)
    return name_of(document.path) != ".mcp.json" or ("servers" in keys and "mcpServers" not in keys)


def has_servers_or_faults(document: Document) -> bool:
    """For a file that is mostly about other things."""
    has_faults = document.source.unparsed or document.misplaced or document.violations
    return bool(document.servers or has_faults)
