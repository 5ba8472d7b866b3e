"""Claude Code's agents, skills and commands, which are the front matter of Markdown files.

Their readers are imported only when a file needs them.
"""

from collections.abc import Callable
from importlib import import_module

from mcplint.clients.claude_code import keys
from mcplint.clients.claude_code.client import CLIENT
from mcplint.clients.front_matter.opening import markdown_file
from mcplint.clients.front_matter.places import PATTERNS, is_in_a_plugin
from mcplint.formats.format import Format, Inputs
from mcplint.formats.keys import IN_A_BODY, second_hand
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Client, InForce
from mcplint.model.document import Document
from mcplint.model.grants import Keys
from mcplint.values.arguments import names

Reader = Callable[[Workspace, Format, str, Inputs], Document]


def _reader(module: str, function: str = "read") -> Reader:
    def read(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
        reader = getattr(import_module(f"{__name__}.{module}"), function)
        document: Document = reader(workspace, format, path)
        return document

    return read


def _client(role: str, table: Keys, in_force: InForce) -> Client:
    permissions = CLIENT.permissions._replace(
        keys=table, in_force=in_force, ends_with_its_file=True
    )
    return CLIENT._replace(role=role, permissions=permissions)


_AGENT = Format(
    kind="claude-agent",
    client=_client("agent", keys.AGENT, keys.in_an_agent),
    read=_reader("claude_agents"),
    syntax="front_matter+claude",
    schema_file="claude-agent.json",
    basis="Its documentation, and measured on 2.1.358.",
)
_SKILL = _AGENT._replace(
    kind="claude-skill",
    client=_client("skill", keys.SKILL, keys.in_a_skill),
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
    client=_client("plugin agent", keys.PLUGIN_AGENT, keys.in_an_agent),
    read=_reader("claude_agents", "read_in_plugin"),
    servers_key="",
    schema_file="claude-plugin-agent.json",
)

_WITH_SKILLS = names(".agents .codex .cursor .gemini .github .kiro .opencode .windsurf")
_OF_ANY_SKILL = {name: row for name, row in keys.SKILL.items() if name != keys.NAMED_BY}
_OTHERS_SKILL = markdown_file(
    "skill",
    Client("Agent Skills").with_keys({**second_hand(_OF_ANY_SKILL), **IN_A_BODY}, "skill"),
    tuple(f"{folder}/skills/*/SKILL.md" for folder in sorted(_WITH_SKILLS)),
    "Second-hand: many clients read these, and each heeds some of Claude Code's keys.",
)

FORMATS = (*_IN_A_PROJECT, *IN_A_PLUGIN.values(), _OTHERS_SKILL)
