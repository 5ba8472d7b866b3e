"""Where Claude Code looks for agents, skills and commands."""

from mcplint.base.endings import has_ending
from mcplint.base.paths import folder_of, join, name_of, with_parents
from mcplint.clients.plugins.membership import CLAUDE_FOLDER
from mcplint.formats.workspace import Workspace

PATTERNS = {
    "agents": "agents/**/*.md",
    "commands": "commands/**/*.md",
    "skills": "skills/*/SKILL.md",
}
"""They start in a plugin's folder, or in `.claude`."""


def plugin_around(workspace: Workspace, path: str) -> str | None:
    """The folder of the plugin that has this file in one of its usual places."""
    files = workspace.files
    for parent in with_parents(folder_of(files.absolute(path))):
        if name_of(parent) in PATTERNS:
            folder = files.relative(join(parent, ".."))
            if workspace.exists(join(folder, CLAUDE_FOLDER)):
                return folder
    return None


def is_in_a_plugin(workspace: Workspace, path: str) -> bool:
    return plugin_around(workspace, path) is not None


def is_found_by_a_walk(workspace: Workspace, path: str) -> bool:
    """If so, a manifest need not lead to it."""
    absolute = workspace.files.absolute(path)
    for pattern in PATTERNS.values():
        if has_ending(absolute, pattern):
            return has_ending(absolute, f".claude/{pattern}") or is_in_a_plugin(workspace, path)
    return False
