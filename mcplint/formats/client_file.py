"""Reads the file of an MCP client. These differ only by their row in the table."""

import re
from collections.abc import Collection

from mcplint.base.endings import before_ending
from mcplint.base.paths import folder_of
from mcplint.base.words import quote
from mcplint.formats.draft import Draft
from mcplint.formats.filling import Scope
from mcplint.formats.format import Format, Inputs
from mcplint.formats.server_keys import names_servers, under_wrong_key
from mcplint.formats.servers import read_server
from mcplint.formats.shapes import scalar_at
from mcplint.formats.validation import validate
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document, NamedValue
from mcplint.model.faults import Fault
from mcplint.model.violations import Misplaced
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Sequence, entries_of

_SIGNS_OF_A_SERVER = ("command", "url", "httpUrl", "serverUrl")
# mcp.servers, mcpServers, github.copilot.chat.mcp.servers
_FLAT_KEY = r"(?:github\.copilot\.)?(?:chat\.)?mcp[._]?[sS]ervers"


def read(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    draft = Draft(workspace, format, path)
    draft.project_folder = project_folder(format, path)
    draft.starts_in_its_project = format.client.starting.is_shared and any(
        before_ending(path, usual) is not None for usual in format.paths
    )
    if root := draft.source.root:
        read_tree(draft, _wrapped(root, format) if _has_no_wrapper(root, format) else root)
    return draft.finish(inputs)


def read_tree(draft: Draft, root: Node) -> None:
    format, client = draft.format, draft.format.client
    verdict = validate(root, format.schema, client)
    section = _section(root, format)
    misplaced = _misplaced_servers(section, format) + _beside_the_section(root, format)
    draft.misplaced += misplaced + verdict.misplaced
    entries = _server_entries(section, format)
    stray_tables = _take_stray_tables(draft, entries) if format.syntax == "toml" else []
    draft.unknown_keys += [key for key in verdict.unknown_keys if key.parent not in stray_tables]
    for violation in verdict.violations:
        is_explained = misplaced and violation.expected == format.servers_key
        if not is_explained:
            draft.violations.append(violation)

    has_inputs = "${input:V}" in client.variables.forms
    scope = Scope({}, editor_inputs=_editor_inputs(draft, section) if has_inputs else None)
    switched_off = format.switched_off(root) if format.switched_off else ()
    servers = {
        name: read_server(
            entry,
            client,
            format.kind,
            verdict,
            scope,
            enabled=name not in switched_off,
            reshape=format.reshape,
        )
        for name, entry in entries.items()
    }
    if format.doubt and servers:
        key = entries_of(section)[format.servers_key].key
        help = f"move them to {client.name}'s `mcp.json`"
        draft.ignored_settings.append(Fault(key.span, format.doubt, help, "note"))
    draft.servers += servers.values()
    settings = {name: each for name, each in entries_of(root).items() if name != format.servers_key}
    is_complete = not draft.violations and not draft.misplaced
    draft.add_session(servers=servers, settings=settings, complete=is_complete)


def project_folder(format: Format, path: str) -> str:
    """`app/.cursor/mcp.json` belongs to the project `app`."""
    for claimed in format.paths:
        start = before_ending(path, claimed)
        if start is not None:
            return start.removesuffix("/") or "."
    return folder_of(path)


def _section(root: Node, format: Format) -> Node:
    """The part of the file that has the key for servers. It is empty if there is none."""
    section = root
    for key in format.servers_within:
        section = section.get(key) or Mapping(root.source, [])
    return section


def _beside_the_section(root: Node, format: Format) -> list[Misplaced]:
    """Servers under a key such as `mcp.servers`, where the client reads only nested ones."""
    right = ".".join([*format.servers_within, format.servers_key])
    found = []
    section = root
    for name in format.servers_within:
        for key, value in entries_of(section).values():
            holds_some = any(_is_server(inner.value) for inner in entries_of(value).values())
            if holds_some and re.fullmatch(_FLAT_KEY, key.text):
                found.append(Misplaced(key, "not-nested", right, format.client))
        section = section.get(name) or Mapping(root.source, [])
    return found


def _server_entries(section: Node, format: Format) -> dict[str, Entry]:
    if format.find_servers is None:
        return section.entries_at(format.servers_key)
    entries: dict[str, Entry] = {}
    for number, (key, body) in enumerate(format.find_servers(section), start=1):
        name = key.text
        while name in entries:  # a list may have a name twice, and both servers count
            name = f"{name} ({number})"
        own_key = key if name == key.text else scalar_at(key.span, name)
        entries[name] = Entry(own_key, body)
    return entries


def _take_stray_tables(draft: Draft, entries: dict[str, Entry]) -> list[Node]:
    """`[mcp_servers."notes.env"]` is a server of that name, though a part of `notes` was meant."""
    fields, found = draft.format.schema.server_keys(), []
    for name, (key, table) in list(entries.items()):
        server, _, field = name.rpartition(".")
        if server and field in fields and entries_of(table) and not _is_server(table):
            right = f"[{draft.format.servers_key}.{name}]"
            message = "the quotes make this a server of its own, with no command"
            draft.refusals.append(Fault(key.span, message, f"write {quote(right)}"))
            values = [(each, entry.value) for each, entry in entries_of(table).items()]
            draft.named_values += [NamedValue(k, v) for k, v in values if isinstance(v, Scalar)]
            found.append(entries.pop(name).value)
    return found


def _has_no_wrapper(root: Node, format: Format) -> bool:
    """Whether the file has its servers at the top, as its format allows."""
    if not format.wrapper_is_optional or not isinstance(root, Mapping):
        return False
    return format.servers_key not in root.entries and not any(map(names_servers, root.entries))


def _wrapped(root: Node, format: Format) -> Mapping:
    source, start, end = root.span
    key = Scalar(source, format.servers_key, format.servers_key).placed(start, start + 1)
    wrapper = Mapping(source, [Entry(key, root)])
    wrapper.start, wrapper.end = start, end
    return wrapper


def _misplaced_servers(root: Node, format: Format) -> list[Misplaced]:
    found = []
    has_one_without_wrapper = False
    for name, entry in entries_of(root).items():
        misplaced = None if name == format.servers_key else _misplaced(entry, root, format)
        if misplaced is None:
            continue
        if misplaced.mistake == "no-wrapper":
            if has_one_without_wrapper:
                continue  # the first one says it for all of them
            has_one_without_wrapper = True
        found.append(misplaced)
    return found


def _misplaced(entry: Entry, root: Node, format: Format) -> Misplaced | None:
    """The servers that a top-level entry holds, though the client does not look there."""
    key, value = entry
    right, client = format.servers_key, format.client
    if names_servers(key.text):
        return under_wrong_key(key, root, right, client) if _adds(value, root, right) else None
    if key.text in ("mcp", right.partition(".")[0]):  # Amp's key has a dot, and is not nested
        for name, inner in entries_of(value).items():
            if names_servers(name):
                nested = Misplaced(key, "wrong-place", right, client)
                return nested if _adds(inner.value, root, right) else None
    if format.holds_other_settings or key.text == "inputs":
        return None
    return _under_any_key(entry, root, format)


def _adds(servers: Node, root: Node, right: str) -> bool:
    """One file may serve two clients, with the same servers under both keys."""
    return not root.get(right) or not entries_of(servers).keys() <= root.entries_at(right).keys()


def _under_any_key(entry: Entry, root: Node, format: Format) -> Misplaced | None:
    key, value = entry
    right, client = format.servers_key, format.client
    if _is_server(value):
        return Misplaced(key, "no-wrapper", right, client)
    if root.get(right):
        return None
    if isinstance(value, Sequence) and any(map(_is_server, value.items)):
        return Misplaced(key, "wrong-place", right, client)
    if any(_is_server(inner.value) for inner in entries_of(value).values()):
        return under_wrong_key(key, root, right, client)
    return None


def _is_server(node: Node) -> bool:
    return any(map(node.scalar, _SIGNS_OF_A_SERVER))


def _editor_inputs(draft: Draft, root: Node) -> Collection[str]:
    """The ids of the values that the editor asks its user for."""
    ids = []
    for item in root.items_at("inputs"):
        name = item.text_at("id") or ""
        ids.append(name)
        if default := item.scalar("default"):
            is_password = item.text_at("password") == "true"
            draft.named_values.append(NamedValue("password" if is_password else name, default))
    return dict.fromkeys(ids)
