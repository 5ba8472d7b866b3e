"""Which of Claude Code's files make one session: a file of servers, and the settings beside it."""

from typing import NamedTuple

from mcplint.base.endings import before_ending
from mcplint.base.paths import folder_of, join, name_of
from mcplint.files.expanding import expand
from mcplint.formats.schemas import Schema
from mcplint.formats.workspace import Workspace
from mcplint.syntax.tree import Scalar

SETTINGS_SCHEMA = Schema("claude-settings.json", servers_key="")


class Family(NamedTuple):
    servers: str
    settings: tuple[str, ...]
    """Patterns that start in the folder of the servers. A later file overrides an earlier one."""
    is_a_project: bool = False
    """Its files may come from a stranger, so they cannot choose a mode that allows every tool."""

    def folder_of_settings(self, path: str) -> str | None:
        """None for a file that lies elsewhere, and so stands alone."""
        for pattern in self.settings:
            start = before_ending(path, pattern)
            if start == "/":
                return start
            if start is not None:
                return start.removesuffix("/") or "."
        return None

    def settings_in(self, workspace: Workspace, folder: str) -> list[str]:
        patterns = [
            each for each in self.settings if workspace.may_hold(folder, each.split("/")[0])
        ]
        found = [path for each in patterns for path in expand(workspace.files, folder, each)]
        return [path for path in found if is_checked(workspace, path)]

    def places(self, folder: str) -> set[str]:
        """Where a new or a deleted file changes the session."""
        paths = [join(folder, pattern) for pattern in (self.servers, *self.settings)]
        return {folder_of(path) if "*" in name_of(path) else path for path in paths}


PROJECT = Family(
    ".mcp.json", (".claude/settings.json", ".claude/settings.local.json"), is_a_project=True
)
USER = Family(".claude.json", (".claude/settings.json",))
MOVED_USER = Family(".claude.json", ("settings.json",))
"""In the folder that `CLAUDE_CONFIG_DIR` names."""
MANAGED = Family("managed-mcp.json", ("managed-settings.json", "managed-settings.d/*.json"))


def is_checked(workspace: Workspace, path: str) -> bool:
    """A file that git ignores is one person's. A check must not depend on who runs it."""
    if workspace.is_asked_for(path):
        return True
    return workspace.files.is_listed(path) and not workspace.files.is_ignored(path)


def project_server_names(workspace: Workspace, folder: str) -> dict[str, Scalar]:
    """The names in a folder's `.mcp.json`, each with where it is written."""
    path = join(folder, PROJECT.servers)
    root = workspace.source(path, "json").root if workspace.exists(path) else None
    entries = root.entries_at("mcpServers") if root else {}
    return {name: entry.key for name, entry in entries.items()}
