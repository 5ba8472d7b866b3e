"""GitHub's agentic workflows. Their reader is imported only when a file needs it."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator

from mcplint.clients.ci.keys import JOB
from mcplint.clients.claude_code.rules import read_rule
from mcplint.formats.clues import may_hide_a_key
from mcplint.formats.format import Format, Inputs
from mcplint.formats.keys import (
    ALLOW,
    DOCS,
    UNKNOWN,
    all_but,
    allows,
    each_item,
    guarding,
    harmless,
    offered_tools,
)
from mcplint.formats.workspace import Workspace
from mcplint.model.calls import server_call
from mcplint.model.client import Client, Permissions, Transports, Variables
from mcplint.model.document import Document
from mcplint.model.grants import Grant, Key, Keys, Kind, Verdict, Written
from mcplint.syntax.tree import Scalar
from mcplint.values.patterns import literal

# UTF-16 comes here without its zero bytes. It is not read, but must get its error.
_OPENINGS = tuple(mark + b"---" for mark in (b"", BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE))
_CLOSING = rb"\n---[ \t]*(?:\r?\n|\Z)"
_KEY_OF_A_WORKFLOW = rb"""(?m)(?:^\s*|[{,]\s*|\r)["']?(?:on|imports|tools|mcp[\w-]*)["']? *:"""


def _head(data: bytes) -> bytes:
    """The front matter in lower case. Empty if there is none."""
    if not data.startswith(_OPENINGS):
        return b""
    closing = re.search(_CLOSING, data)
    return data[: closing.start() if closing else None].lower()


def _may_be_a_workflow(data: bytes) -> bool:
    head = _head(data)
    return bool(re.search(_KEY_OF_A_WORKFLOW, head)) or may_hide_a_key(head)


def _read(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    from mcplint.clients.agentic_workflows import reader

    return reader.read(workspace, format, path)


def _commands(written: Written) -> Iterator[Grant]:
    """That there is a list is a setting too, as the default may be wider."""
    entries = [written.value] if isinstance(written.value, Scalar) else written.items or []
    allowed = [entry for entry in entries if written.items or entry.text in ("true", "*", ":*")]
    for entry in allowed:
        is_every_command = entry.text in ("*", ":*") or not written.items
        yield read_rule(ALLOW, entry, "Bash" if is_every_command else f"Bash({entry.text})")
    yield Grant("other", UNKNOWN, "chosen commands" if allowed else written.text, written.key)


def _roles(before: list[Grant], after: list[Grant]) -> Verdict:
    old, new = {each.scope for each in before}, {each.scope for each in after}
    if "all" in new:
        return Verdict("widens", "strangers can start it")
    if not old or not new:
        return Verdict("unknown")
    return Verdict("narrows" if old == {"all"} or new < old else None if new == old else "widens")


def _instead_of_a_default(kind: Kind) -> Key:
    """A list without which, or with an empty one, a default holds."""

    def judge(before: list[Grant], after: list[Grant]) -> Verdict:
        old, new = {each.scope for each in before}, {each.scope for each in after}
        if not new:
            return Verdict("unknown")
        return Verdict("narrows" if new < old else None if new == old else "widens")

    return allows(kind, DOCS)._replace(judge=judge)


def _githubs_tools(written: Written) -> Iterable[Grant]:
    if not written.items:  # an empty list may mean no limit
        return written.unknown()
    offered = [server_call("github", literal(tool.text)) for tool in written.items]
    return [all_but(written.key, server_call("github"), offered)]


def _in_use(section: str) -> Key:
    """The options of each stand under the section, and come and go with it."""

    def read(name: Scalar) -> list[Grant]:
        if name.text in _NO_CAPABILITY:
            return [Grant("other", UNKNOWN, name.text, name)] if name.text != "messages" else []
        return [Grant("tool", ALLOW, name.text, name, (section,))]

    return Key(each_item(read), DOCS, "A new entry")


_NO_CAPABILITY = ("threat-detection", "messages", "mentions", "env", "app", "github-app")
_OF_ANY_FILE: Keys = {
    "tools": {
        "bash": Key(_commands, DOCS, "A command that is allowed"),
        "github": {
            "allowed": Key(_githubs_tools, DOCS, "A new entry, or no list"),
            "toolsets": _instead_of_a_default("tool"),
        },
    },
    "network": {"allowed": _instead_of_a_default("host")},
    "env": JOB["env"],
    "safe-outputs": {
        "create-*": harmless("title-prefix expires footer"),
        **harmless("messages footer report-failure-as-issue"),
    },
}
_KEYS: Keys = {
    **JOB,
    **_OF_ANY_FILE,
    "tools in use": _in_use("tools"),
    "safe-outputs in use": _in_use("safe-outputs"),
    "imports": guarding(allows("plugin", DOCS)),
    "roles": allows("trigger", DOCS)._replace(judge=_roles),
    **dict.fromkeys(("*.md", "*.yml", "*.yaml"), _OF_ANY_FILE),
}
AGENTIC_WORKFLOW = Format(
    kind="agentic-workflow",
    paths=(".github/workflows/**/*.md",),
    read=_read,
    has_clue=_may_be_a_workflow,
    syntax="front_matter",
    servers_key="mcp-servers",
    schema_file="agentic-workflow.json",
    basis="Its documentation. Not all of a server's keys are known, so any key is accepted.",
    client=Client(
        name="GitHub Agentic Workflows",
        transports=Transports(
            local_types=("stdio", "local"),
            remote_types=("http",),
            unknown_type="warning",
            wrong_type="warning",
        ),
        variables=Variables(
            forms=frozenset({"$V", "${V}"}), spelling="${V}", secret_spelling="${{ secrets.V }}"
        ),
        permissions=Permissions(
            granted_by="job",
            keys=_KEYS,
            server_keys={"allowed": offered_tools(DOCS, stars="alone", if_empty="all")},
            tools_key="allowed",
            servers_run_unasked=True,
        ),
    ),
)


FORMATS = (AGENTIC_WORKFLOW,)
