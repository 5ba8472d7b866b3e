"""Starts the document of an agent, a skill or a command.

Their descriptions are often not valid YAML. That is a finding only where it costs a server or a
rule about one. Otherwise the rest is salvaged, so that `diff` still compares it.
"""

import re
from collections.abc import Callable, Mapping

from mcplint.base.words import fold
from mcplint.formats.client_file import project_folder
from mcplint.formats.draft import Draft
from mcplint.formats.filling import Scope
from mcplint.formats.format import Format, Inputs
from mcplint.formats.keys import SHELL_LINES
from mcplint.formats.server_keys import mcp_servers_key, under_wrong_key
from mcplint.formats.servers import read_server
from mcplint.formats.settings_file import shell_lines
from mcplint.formats.shapes import may_not_load
from mcplint.formats.validation import CLEAN
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Client
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.model.violations import UnknownKey
from mcplint.syntax.failures import OverLimit
from mcplint.syntax.tree import Entry, Node, Scalar, Source, entries_of

_SALVAGED = "+salvaged"
_LIMITS = ("tools", "disallowedTools", "disallowed-tools", "hooks", "permission", "readonly")
_GRANTS = (*_LIMITS, "allowed-tools", "permissionMode", "mcpServers", "mcp-servers")
# Blank lines, comments or a heading, and then `---` and a key of front matter
_DISPLACED = (
    r"(?:\s|<!--(?:(?!-->)[\s\S])*+-->|#[^\n]*+\n)++(?P<fence>---)[ \t]*\r?\n"
    r"(?:name|description|allowed-tools|tools|argument-hint|model):"
)
_NEAR_THE_TOP = 2000
# What follows a `---` that was meant as text, up to the line of `---` that was meant as the end
_CUT_OFF = r"(?ms)---[^\n]*\n(?P<rest>.*?)^---[ \t]*\r?$"


def open_draft(
    workspace: Workspace, format: Format, path: str, names_a_server: Callable[[str], bool]
) -> Draft:
    """`names_a_server` is given a list of tools as it is written."""
    failure = workspace.source(path, format.syntax).failure
    if failure and not isinstance(failure, OverLimit):
        salvaged = _salvaged(workspace, format, path)
        if salvaged.root and not _is_about_servers(salvaged.root, names_a_server):
            format = format._replace(syntax=salvaged.syntax)
    draft = Draft(workspace, format, path)
    source = draft.source
    source.duplicates = [each for each in source.duplicates if _is_in_a_grant(each.second)]
    if entries_of(source.root):
        draft.include(source, format)
    _note_cut_off_keys(draft)
    _note_displaced_front_matter(draft)
    return draft


def markdown_file(
    kind: str,
    client: Client,
    paths: tuple[str, ...],
    basis: str,
    servers_keys: tuple[str, ...] = (),
) -> Format:
    """The row for an agent, a skill or a command whose keys are compared, and not validated."""

    def read(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
        draft = open_draft(workspace, format, path, lambda text: False)
        draft.project_folder, draft.starts_in_its_project = project_folder(format, path), True
        if root := draft.source.root:
            entries = [entry for key in servers_keys for entry in root.entries_at(key).values()]
            draft.servers += [read_server(each, client, kind, CLEAN, Scope({})) for each in entries]
            settings = settings_of(draft)
            if SHELL_LINES in client.permissions.keys:
                settings |= shell_lines(draft.source)
            draft.add_session(
                servers={each.name: each for each in draft.servers}, settings=settings
            )
        return draft.finish({})

    permissions = client.permissions._replace(ends_with_its_file=True)
    return Format(
        kind=kind,
        client=client._replace(permissions=permissions),
        read=read,
        paths=paths,
        syntax="front_matter",
        servers_key="",
        schema_file="settings.json",
        basis=basis,
    )


def settings_of(draft: Draft, needs: str | None = None) -> dict[str, Entry]:
    """A client may skip a file that is not valid YAML, or that lacks the key that it `needs`.

    Its limits then go with it. So in a file that has limits, such a doubt is a setting too.
    """
    source, table = draft.source, draft.format.client.permissions.keys
    settings = dict(entries_of(source.root))
    is_salvaged = source.syntax.endswith(_SALVAGED)
    may_be_skipped = is_salvaged or (needs and needs not in settings)
    if is_salvaged:  # the lines of its description may look like keys
        settings = {name: entry for name, entry in settings.items() if name in table}
    if may_be_skipped and not settings.keys().isdisjoint(_LIMITS):
        settings |= may_not_load(source.character(0))
    return settings


def note_misspelt_keys(draft: Draft, root: Node, right_keys: Mapping[str, str]) -> None:
    """`right_keys` maps a slip, as `fold` spells it, to the key that was meant."""
    for name, (key, value) in entries_of(root).items():
        right = right_keys.get(fold(name), name)
        is_lost = root.get(right) is None and value.value and name != "tools"
        if right != name and (is_lost or "mcp__" in value.span.text):
            draft.unknown_keys.append(UnknownKey(key, root, right, draft.format.client))


def note_misplaced_servers(draft: Draft, root: Node) -> None:
    name, right = mcp_servers_key(root), draft.format.servers_key
    if name and root.get(right) is None and root.value[name]:
        key = entries_of(root)[name].key
        draft.misplaced.append(under_wrong_key(key, root, right, draft.format.client))


def _salvaged(workspace: Workspace, format: Format, path: str) -> Source:
    try:
        data = workspace.files.read(path).decode(errors="replace").encode()
    except OSError:
        data = None  # the source says why
    return workspace.source(path, format.syntax + _SALVAGED, data)


def _is_about_servers(root: Node, names_a_server: Callable[[str], bool]) -> bool:
    texts = [node.span.text for node in map(root.get, _GRANTS) if node]
    return bool(mcp_servers_key(root)) or any(map(names_a_server, texts))


def _is_in_a_grant(key: Scalar) -> bool:
    """A description that is written twice is no business of ours."""
    root = key.source.root
    values = [value.span for value in map(root.get, _GRANTS) if value] if root else []
    return key.text in _GRANTS or any(span.start <= key.start < span.end for span in values)


def _note_cut_off_keys(draft: Draft) -> None:
    source = draft.source
    if not source.body_start or source.head.endswith("\n"):
        return
    cut_off = re.compile(_CUT_OFF).match(source.text, source.body_start)
    if cut_off and re.search(
        r"mcp__|(?m:^(?:mcpServers|tools|disallowedTools|hooks) *:)", cut_off["rest"]
    ):
        message = "Claude Code ends the front matter at this `---`, and ignores the keys below it"
        span = source.character(source.body_start)
        draft.ignored_settings.append(Fault(span, message, "write this line without `---`"))


def _note_displaced_front_matter(draft: Draft) -> None:
    source = draft.source
    displaced = (
        re.match(_DISPLACED, source.text[:_NEAR_THE_TOP]) if source.body_start == 0 else None
    )
    if displaced:
        message = "front matter counts only on a file's first line, so these keys are not read"
        span = source.character(displaced.start("fence"))
        draft.ignored_settings.append(Fault(span, message, "remove what stands above this line"))
