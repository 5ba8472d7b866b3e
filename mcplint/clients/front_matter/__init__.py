"""The formats that are the front matter of a Markdown file.

Their readers are imported only when a file needs them.
"""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable
from importlib import import_module

from mcplint.clients.claude_code.client import CLIENT
from mcplint.clients.front_matter.places import PATTERNS, is_in_a_plugin
from mcplint.formats.clues import may_hide_a_key
from mcplint.formats.format import Format, Inputs
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Client, Fields, Permissions, Starting, Transports, Variables
from mcplint.model.document import Document

Reader = Callable[[Workspace, Format, str, Inputs], Document]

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


def _mentions_mcp(data: bytes) -> bool:
    head = _head(data)
    return b"mcp" in head or may_hide_a_key(head)


def _may_name_a_server(data: bytes) -> bool:
    """Copilot's tools are named `SERVER/TOOL`."""
    return _mentions_mcp(data) or b"/" in _head(data).partition(b"tools")[2]


def _may_be_a_workflow(data: bytes) -> bool:
    head = _head(data)
    return bool(re.search(_KEY_OF_A_WORKFLOW, head)) or may_hide_a_key(head)


def _is_about_servers(document: Document) -> bool:
    return document.is_about_servers or document.source.failure is not None


def _is_about_copilots_servers(document: Document) -> bool:
    from mcplint.clients.front_matter.copilot_agents import is_about_servers

    return is_about_servers(document) or document.source.failure is not None


def _reader(module: str, function: str = "read") -> Reader:
    def read(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
        reader = getattr(import_module(f"{__name__}.{module}"), function)
        document: Document = reader(workspace, format, path)
        return document

    return read


_AGENT = Format(
    kind="claude-agent",
    client=CLIENT._replace(permissions=CLIENT.permissions._replace(ends_with_its_file=True)),
    read=_reader("claude_agents"),
    has_clue=_mentions_mcp,
    accepts=_is_about_servers,
    is_always_compared=True,
    syntax="front_matter+claude",
    schema_file="claude-agent.json",
    basis="Its documentation, and measured on 2.1.358.",
)
_SKILL = _AGENT._replace(
    kind="claude-skill",
    read=_reader("claude_skills"),
    servers_key="",
    schema_file="claude-skill.json",
)
_BY_FOLDER = {
    "agents": _AGENT,
    "skills": _SKILL,
    "commands": _SKILL._replace(kind="claude-command"),
}
_IN_A_PROJECT = [
    format._replace(
        paths=(f".claude/{PATTERNS[folder]}",),
        user_paths=(f"~/.claude/{PATTERNS[folder]}", f"$CLAUDE_CONFIG_DIR/{PATTERNS[folder]}"),
    )
    for folder, format in _BY_FOLDER.items()
]
IN_A_PLUGIN = {
    folder: format._replace(
        kind=format.kind.replace("claude-", "claude-plugin-"),
        paths=(PATTERNS[folder],),
        is_in_place=is_in_a_plugin,
    )
    for folder, format in _BY_FOLDER.items()
}
"""By the folder that a plugin keeps them in."""
IN_A_PLUGIN["agents"] = IN_A_PLUGIN["agents"]._replace(
    read=_reader("claude_agents", "read_in_plugin"),
    servers_key="",
    schema_file="claude-plugin-agent.json",
)

AGENTIC_WORKFLOW = Format(
    kind="agentic-workflow",
    paths=(".github/workflows/**/*.md",),
    read=_reader("agentic_workflows"),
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
        permissions=Permissions(granted_by="job", tools_key="allowed"),
    ),
)
_COPILOT_AGENT = Format(
    kind="copilot-agent",
    paths=(".github/agents/**/*.md",),
    user_paths=("~/.copilot/agents/*.md",),
    read=_reader("copilot_agents"),
    has_clue=_may_name_a_server,
    accepts=_is_about_copilots_servers,
    is_always_compared=True,
    syntax="front_matter",
    servers_key="mcp-servers",
    schema_file="copilot-agent.json",
    basis="GitHub's reference for custom agents.",
    client=Client(
        name="Copilot",
        fields=Fields(other_values=("cwd",)),
        transports=Transports(
            local_types=("local", "stdio"), unknown_type="warning", wrong_type="warning"
        ),
        variables=Variables(
            forms=frozenset({"$V", "${V}", "${V:-d}"}),
            spelling="${V}",
            secret_spelling="${{ secrets.COPILOT_MCP_V }}",
            contexts=("secrets", "vars"),
            secret_prefix="COPILOT_MCP_",
        ),
        starting=Starting(is_shared=True),
        permissions=Permissions(tools_key="tools", ends_with_its_file=True),
    ),
)

FORMATS = (*_IN_A_PROJECT, *IN_A_PLUGIN.values(), AGENTIC_WORKFLOW, _COPILOT_AGENT)
