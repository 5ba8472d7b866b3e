"""Files that grant something, and that mcplint does not read. Each is one `unknown` grant."""

import json
import re
from collections.abc import Iterator

from mcplint.base.digests import digest_of, digest_of_file
from mcplint.base.paths import name_of
from mcplint.base.words import fold
from mcplint.files.system import FileSystem, read_if_present
from mcplint.formats.clues import has_any, may_hide_a_key
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format, Inputs
from mcplint.formats.keys import DECIDES_CALLS, NOT_KNOWN
from mcplint.formats.shapes import scalar_at
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Client, Permissions
from mcplint.model.document import Document
from mcplint.model.grants import Grant, Verdict
from mcplint.syntax.tree import TEXT, Entry, Mapping, Node, Span, entries_of

LARGEST_IN_A_WALK = 2**20
"""A larger file is data, and reading them all would make a walk slow."""

_JSON = "json+comments+commas"
SYNTAXES = {"json": _JSON, "jsonc": _JSON, "toml": "toml", "yaml": "yaml", "yml": "yaml"}
_OF_WHOLE_FILES = {"json": _JSON, "md": "front_matter", "toml": "toml"}
_GRANT_NOTHING = ("color", "description", "developer_instructions", "model", "temperature")
_KEYS = ("mcp", "mcpservers", "contextservers")
_DEEPEST_KEY = 4
_WAYS_TO_REACH = ("command", "cmd", "url", "httpUrl", "serverUrl", "uri")
_WAYS_AS_BYTES = (b"command", b"cmd", b"url", b"Url", b"uri")
# Each starts with plain text, which `re` finds quickly.
_CLUES = (
    rb"""mcp(?:[._-]?[sS]ervers|["']?\s*:\s*[{\n]|\])""",
    rb"context_servers",
)
_KEY_IN_BROKEN_JSON = r'(?P<key>"mcpServers")\s*:\s*\{'


def may_define_servers(files: FileSystem, path: str, largest: int = LARGEST_IN_A_WALK) -> bool:
    """A quick look at the name and the bytes, which lets nearly every file go unparsed."""
    if _syntax_of(path) is None:
        return False
    try:
        data = files.read_if_small(path, largest)
    except OSError:
        return False
    return data is not None and has_a_clue(path, data)


def has_a_clue(path: str, data: bytes) -> bool:
    has_a_key = _is_named_for_mcp(path) or any(re.search(clue, data) for clue in _CLUES)
    return (has_a_key and has_any(data, _WAYS_AS_BYTES)) or may_hide_a_key(data)


def _read_servers(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    """Its tool is not known, so neither is what counts as a fault in its syntax."""
    source = workspace.source(path, _syntax_of(path) or _JSON)
    draft = Draft(workspace, format, path, source)
    draft.sources = {} if source.failure or source.duplicates else {source: None}
    if source.root is None:
        # Such as a template, which is JSON only once it is filled in.
        match = re.search(_KEY_IN_BROKEN_JSON, source.text) if source.syntax == _JSON else None
        if match:
            span = source.character(match.start())._replace(end=match.end("key"))
            _add_digest(draft, "servers", digest_of_file(source.text), span)
        return draft.finish({})
    sections = list(_sections(source.root, _DEEPEST_KEY))
    if not sections and _is_named_for_mcp(path):
        sections = _sections_by_any_name(source.root)
    if sections:
        text = json.dumps([each.value.value for each in sections], sort_keys=True, default=str)
        _add_digest(draft, "servers", digest_of(text), sections[0].key.span)
    return draft.finish({})


def _read_whole(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    """Its layout and its prompt do not count. The order of its keys may, so that is kept."""
    source = workspace.source(path, _OF_WHOLE_FILES.get(path.rpartition(".")[2], TEXT))
    draft = Draft(workspace, format, path, source)
    draft.sources = {}
    data = source.root.value if source.root and not source.duplicates else None
    if isinstance(data, dict):
        digest = digest_of(repr([item for item in data.items() if item[0] not in _GRANT_NOTHING]))
    else:
        digest = digest_of_file((read_if_present(workspace.files, path) or b"").decode("latin-1"))
    _add_digest(draft, "content", digest, source.character(0))
    return draft.finish({})


def _add_digest(draft: Draft, name: str, digest: str, place: Span) -> None:
    settings = {name: Entry(scalar_at(place, name), scalar_at(place, digest))}
    draft.add_session(servers={}, settings=settings, span=place, complete=False)


def _syntax_of(path: str) -> str | None:
    return SYNTAXES.get(path.rpartition(".")[2].lower())


def _is_named_for_mcp(path: str) -> bool:
    return "mcp" in name_of(path).lower()


def _sections(node: Node, depth: int, is_under_mcp: bool = False) -> Iterator[Entry]:
    """The entries whose key is some tool's word for its servers, and that hold some."""
    for name, entry in entries_of(node).items():
        is_for_servers = fold(name) in _KEYS or fold(name.rpartition(".")[2]) in _KEYS
        is_for_servers = is_for_servers or (is_under_mcp and name == "servers")
        if is_for_servers and _holds_a_server(entry.value):
            yield entry
        elif depth > 1:
            yield from _sections(entry.value, depth - 1, name == "mcp")


def _sections_by_any_name(root: Node) -> list[Entry]:
    """In a file such as `mcp.json`, plain `servers` is enough, and so is no key at all."""
    entries = entries_of(root)
    servers = entries.get("servers")
    if servers and isinstance(servers.value, Mapping) and _holds_a_server(servers.value):
        return [servers]
    is_only_servers = all(_is_plainly_a_server(entry.value) for entry in entries.values())
    return list(entries.values()) if is_only_servers else []


def _holds_a_server(node: Node) -> bool:
    items = node.value.values() if isinstance(node.value, dict) else node.value
    return isinstance(node.value, dict | list) and any(map(_is_a_server, items))


def _is_a_server(data: object) -> bool:
    if not isinstance(data, dict):
        return False
    return any(isinstance(data.get(key), str | list) for key in _WAYS_TO_REACH)


def _is_plainly_a_server(node: Node) -> bool:
    """Much else has a `url`."""
    return _is_a_server(node.value) and bool(node.get("command") or node.get("type"))


def _of_servers(before: list[Grant], after: list[Grant]) -> Verdict:
    """Servers that are gone grant nothing."""
    return Verdict(
        "unknown" if after else None,
        "servers are new or changed in a file that no known tool reads. "
        "To compare them, name it under [[include]] in mcplint.toml",
    )


def _of_content(before: list[Grant], after: list[Grant]) -> Verdict:
    what = "changed" if before and after else "new" if after else "removed"
    doubt = "It can let an agent do more, and mcplint does not read its kind"
    return Verdict("unknown", f"this file is {what}. {doubt}")


_CLIENT = Client(
    name="(not read)",
    permissions=Permissions(
        keys={
            "servers": NOT_KNOWN._replace(
                stands_for="servers that no known tool reads", judge=_of_servers
            ),
            "content": DECIDES_CALLS._replace(
                stands_for="a file of a kind that mcplint does not read", judge=_of_content
            ),
        }
    ),
)
SERVERS = Format("unread", _CLIENT, _read_servers, is_read=False)
WHOLE_FILE = Format(
    kind="unread-file",
    client=_CLIENT,
    read=_read_whole,
    paths=(
        *(".codex/agents/*.toml", ".codex/hooks.json", ".codex/rules/*.rules"),
        *(".cursor/hooks.json", ".gemini/agents/*.md", ".gemini/policies/*.toml"),
        ".github/hooks/*.json",
        *(f".opencode/{folder}/**/*.md" for folder in ("agent", "agents")),
        *(f".opencode/{folder}/*" for folder in ("plugin", "plugins", "tool", "tools")),
    ),
    is_read=False,
)
