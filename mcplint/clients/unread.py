"""Files that grant something, and that mcplint does not read. Each is one `unknown` grant."""

import json
import re
from collections.abc import Iterator

from mcplint.base.digests import digest_of, digest_of_bytes, digest_of_file
from mcplint.base.paths import folder_of, name_of
from mcplint.base.words import fold
from mcplint.files.system import MAX_READ, FileSystem, read_if_present
from mcplint.formats.clues import has_any, may_hide_a_key
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format, Inputs
from mcplint.formats.keys import DECIDES_CALLS, DESCRIPTIONS, NOT_KNOWN, SHELL_LINE
from mcplint.formats.shapes import text_setting
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Client, Permissions
from mcplint.model.document import Document
from mcplint.model.grants import Grant, Verdict
from mcplint.syntax.tree import TEXT, Entry, Mapping, Node, Source, entries_of
from mcplint.values.agents_files import AGENTS_FOLDERS

LARGEST_IN_A_WALK = 2**20
"""A larger file is data, and reading them all would make a walk slow."""

_JSON = "json+comments+commas"
SYNTAXES = {"json": _JSON, "jsonc": _JSON, "toml": "toml", "yaml": "yaml", "yml": "yaml"}
_SUFFIXES = tuple(f".{suffix}" for suffix in SYNTAXES)
_SHARED_FOLDERS = (
    r"\.github/(?:agents|chatmodes|copilot|extensions|hooks|plugin|prompts|skills)|\.gitlab/duo"
)
_SINGLE_FILES = r"\.github/lsp\.json|\.aider\.conf\.yml|\.roomodes|\.kilocodemodes"
_OWN_FOLDERS = "|".join(map(re.escape, sorted(AGENTS_FOLDERS)))
_OF_AN_AGENT = rf"(?i)/(?:{_OWN_FOLDERS}|{_SHARED_FOLDERS}|{_SINGLE_FILES})(?=/|$)"
_PROSE = (
    r"(?i)(?<!requirements)\.(?:md|mdc|mdx|markdown|rst|txt|pdf|png|jpe?g|gif|svg|webp|ico)$"
    r"|(?:^|/)(?:licen[cs]e|notice|readme|codeowners|\.git(?:ignore|keep|attributes)|\.ds_store)$"
)
_IN_A_SKILL = r"(?i)/[^/]+(?:/(?:plugins|extensions)/[^/]+)?/skills?/[^/]+/"
_SETS_UP_AN_AGENT = r"(?i)/(?:agents?|commands?|droids|hooks|(?:chat)?modes?)/|/skill\.md$"
# In the front matter of other Markdown, such as rules and plans, only such a key counts.
_MAY_GRANT = r"(?i)tool|hook|permi|allow|approv|sandbox|mcp|server|command|shell|exec|script|^run"
_OF_WHOLE_FILES = {**SYNTAXES, "md": "front_matter", "mdc": "front_matter"}
_KEYS = ("mcp", "mcpservers", "contextservers")
_DEEPEST_KEY = 4
_WAYS_TO_REACH = ("command", "cmd", "url", "httpUrl", "serverUrl", "uri")
_WAYS_AS_BYTES = (b"command", b"cmd", b"url", b"Url", b"uri")
_KEY_WITH_MCP = rb"""mcp(?:[._-]?[sS]ervers|["']?\s*:\s*[{\n]|\])"""
_KEY_IN_BROKEN_JSON = r'(?P<key>"mcpServers")\s*:\s*\{'


def may_define_servers(files: FileSystem, path: str, largest: int = LARGEST_IN_A_WALK) -> bool:
    """A quick look at the name and the bytes, which lets nearly every file go unparsed."""
    if not path.lower().endswith(_SUFFIXES):
        return False
    try:
        data = files.read_if_small(path, largest)
    except OSError:
        return False
    return data is not None and has_a_clue(path, data)


def has_a_clue(path: str, data: bytes) -> bool:
    has_a_key = (
        _is_named_for_mcp(path)
        or (b"mcp" in data and bool(re.search(_KEY_WITH_MCP, data)))
        or b"context_servers" in data
    )
    return (has_a_key and has_any(data, _WAYS_AS_BYTES)) or may_hide_a_key(data)


def _read_servers(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    """Its tool is not known, so neither is what counts as a fault in its syntax."""
    source = workspace.source(path, _syntax_of(path) or _JSON)
    draft = Draft(workspace, format, path, source)
    draft.sources = {} if source.failure or source.duplicates else {source: None}
    return _finished(draft, _servers_in(source))


def _servers_in(source: Source) -> dict[str, Entry]:
    if source.root is None:
        # Such as a template, which is JSON only once it is filled in.
        match = re.search(_KEY_IN_BROKEN_JSON, source.text) if source.syntax == _JSON else None
        if match is None:
            return {}
        span = source.character(match.start())._replace(end=match.end("key"))
        return text_setting(span, "servers", digest_of_file(source.text))
    sections = list(_sections(source.root, _DEEPEST_KEY))
    if not sections and _is_named_for_mcp(source.path):
        sections = _sections_by_any_name(source.root)
    text = json.dumps([each.value.value for each in sections], sort_keys=True, default=str)
    return text_setting(sections[0].key.span, "servers", digest_of(text)) if sections else {}


def belongs_to_an_agent(path: str) -> bool:
    """At any depth, and in any letter case. The path starts with `/`."""
    return bool(re.search(_OF_AN_AGENT, path))


def is_prose(path: str) -> bool:
    """Or a picture."""
    return bool(re.search(_PROSE, path))


def may_grant(path: str) -> bool:
    """For a file of an agent's. A skill's other files run only if the agent chooses to run them."""
    *_, nearest = re.finditer(_OF_AN_AGENT, path)
    if re.match(_IN_A_SKILL, path[nearest.start() :]):
        return path.lower().endswith("/skill.md")
    return not is_prose(path) or _suffix_of(path) in _OF_WHOLE_FILES


def _read_whole(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    files = workspace.files
    source = workspace.source(path, _OF_WHOLE_FILES.get(_suffix_of(path), TEXT))
    draft = Draft(workspace, format, path, source)
    data = read_if_present(files, path)
    leads_to_no_file = files.is_listed(path) and (files.is_folder(path) or not files.exists(path))
    if leads_to_no_file:
        leads_out = not workspace.stays_inside(path, folder_of(path))
        digest = digest_of(name_of(files.real_path(path))) if leads_out else None
    elif data is None or len(data) > MAX_READ:
        return draft.finish({})  # its source says why
    else:
        digest = _digest_of_what_counts(source, data)
    draft.sources = {}
    content = text_setting(source.character(0), "content", digest) if digest else {}
    return _finished(draft, _servers_in(source) | content)


def _digest_of_what_counts(source: Source, data: bytes) -> str | None:
    """Its layout and its descriptions do not. The order of its keys may, so that is kept."""
    is_text = source.syntax == "front_matter" and (source.root or source.body_start is not None)
    if is_text:
        found: object = _grants_in_markdown(source)
    elif source.root is None or source.duplicates or source.later_documents:
        return digest_of_bytes(data) if data.strip() else None
    else:
        found = _less_descriptions(source.root.value)
    return digest_of(repr(found)) if found else None


def _grants_in_markdown(source: Source) -> list[str]:
    """Its front matter and its shell lines. If the first is not valid YAML, its lines stand in."""
    is_a_setup = bool(re.search(_SETS_UP_AN_AGENT, f"/{source.path}"))
    if source.root and not source.duplicates:
        entries = {name: repr(entry.value.value) for name, entry in entries_of(source.root).items()}
    else:
        entries = dict(re.findall(r"(?m)^([\w-]+) *:(.*(?:\n[ \t-].*)*)", source.head))
    keys = [
        f"{name}: {value}"
        for name, value in entries.items()
        if name not in DESCRIPTIONS and (is_a_setup or re.search(_MAY_GRANT, name))
    ]
    lines = re.finditer(SHELL_LINE, source.text) if is_a_setup else ()
    return [*keys, *(line[0].replace("\r\n", "\n") for line in lines)]


def _less_descriptions(data: object) -> object:
    if not isinstance(data, dict):
        return data
    return [item for item in data.items() if item[0] not in DESCRIPTIONS]


def _finished(draft: Draft, settings: dict[str, Entry]) -> Document:
    if settings:
        place = next(iter(settings.values())).key.span
        draft.add_session(servers={}, settings=settings, span=place, complete=False)
    return draft.finish({})


def _syntax_of(path: str) -> str | None:
    return SYNTAXES.get(_suffix_of(path))


def _suffix_of(path: str) -> str:
    return path.rpartition(".")[2].lower()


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
WHOLE_FILE = Format("unread-file", _CLIENT, _read_whole, is_read=False)
