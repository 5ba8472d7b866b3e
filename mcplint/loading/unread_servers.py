"""Spots servers in a file that no format reads."""

import re
from collections.abc import Iterable, Iterator, Sequence

from mcplint.base.paths import name_of
from mcplint.base.words import fold
from mcplint.files.system import FileSystem
from mcplint.formats.clues import has_any, may_hide_a_key
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document, UnreadServers
from mcplint.syntax.tree import Entry, Mapping, Node, Source, entries_of

LARGEST_IN_A_WALK = 2**20
"""A larger file is data, and reading them all would make a walk slow."""

_JSON = "json+comments+commas"
SYNTAXES = {"json": _JSON, "jsonc": _JSON, "toml": "toml", "yaml": "yaml", "yml": "yaml"}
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


def find(
    paths: Iterable[str],
    documents: Sequence[Document],
    workspace: Workspace,
    largest: int = LARGEST_IN_A_WALK,
) -> list[Document]:
    """A document for each of the paths that defines servers, and that none of these has read."""
    files = workspace.files
    read = {source.path for document in documents for source in document.sources}
    in_doubt = [path for path in paths if path not in read and path not in workspace.without_a_clue]
    suspects = [path for path in in_doubt if may_define_servers(files, path, largest)]
    if not suspects:
        return []
    read_through_links = set(map(files.real_path, read))
    unread = [path for path in suspects if files.real_path(path) not in read_through_links]
    return [document for path in unread if (document := _document(workspace, path))]


def in_file(workspace: Workspace, path: str) -> UnreadServers | None:
    source = workspace.source(path, _syntax_of(path) or _JSON)
    if source.root is None:
        return _in_broken_file(source)
    sections = list(_sections(source.root, _DEEPEST_KEY))
    if not sections and _is_named_for_mcp(path):
        sections = _sections_by_any_name(source.root)
    if not sections:
        return None
    return UnreadServers(sections[0].key.span, [section.value.value for section in sections])


def _document(workspace: Workspace, path: str) -> Document | None:
    """Its tool is not known, so neither is what counts as a fault in its syntax."""
    found = in_file(workspace, path)
    if found is None:
        return None
    source = found.span.source
    is_well_formed = not source.failure and not source.duplicates
    return Document(
        path=path,
        source=source,
        sources={source: None} if is_well_formed else {},
        consulted={path},
        inputs={},
        passed_inputs={},
        unread_servers=found,
    )


def _syntax_of(path: str) -> str | None:
    return SYNTAXES.get(path.rpartition(".")[2].lower())


def _is_named_for_mcp(path: str) -> bool:
    return "mcp" in name_of(path).lower()


def _in_broken_file(source: Source) -> UnreadServers | None:
    """Such as a template, which is JSON only once it is filled in."""
    match = re.search(_KEY_IN_BROKEN_JSON, source.text) if source.syntax == _JSON else None
    if match is None:
        return None
    span = source.character(match.start())._replace(end=match.end("key"))
    return UnreadServers(span, source.text)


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
