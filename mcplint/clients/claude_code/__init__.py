"""Claude Code: a project's servers, its settings, and the files of a user and a machine."""

from mcplint.clients.claude_code import readers
from mcplint.clients.claude_code.client import CLIENT, ON_ONE_MACHINE
from mcplint.clients.claude_code.families import MANAGED, PROJECT, SETTINGS_SCHEMA, USER
from mcplint.formats.format import Format

_MANAGED_FOLDERS = (
    "/etc/claude-code",
    "/Library/Application Support/ClaudeCode",
    "$PROGRAMFILES/ClaudeCode",
)
_MEASURED = "Measured on 2.1.358."


def _on_the_machine(*patterns: str) -> tuple[str, ...]:
    return tuple(f"{folder}/{pattern}" for folder in _MANAGED_FOLDERS for pattern in patterns)


SERVERS = Format(
    kind="claude-code",
    client=CLIENT,
    paths=(PROJECT.servers,),
    read=readers.project_servers,
    schema_file="claude-code.json",
    plugin_folder=".claude-plugin",
    takes_other_json=True,
    family=PROJECT.servers,
    basis=_MEASURED,
)
SETTINGS = Format(
    kind="claude-settings",
    client=CLIENT,
    paths=PROJECT.settings,
    read=readers.project_settings,
    has_clue=lambda data: bool(data.strip()),  # the CLI takes an empty file for no settings
    servers_key="",
    family=PROJECT.servers,
    schema_file=SETTINGS_SCHEMA.file,
    basis=_MEASURED,
)

FORMATS = (
    SERVERS,
    SETTINGS,
    Format(
        kind="claude-user",
        client=ON_ONE_MACHINE,
        paths=(USER.servers,),
        user_paths=("~/.claude.json", "$CLAUDE_CONFIG_DIR/.claude.json"),
        read=readers.user_servers,
        family=USER.servers,
        schema_file="claude-user.json",
        holds_other_settings=True,
        basis=_MEASURED,
    ),
    SETTINGS._replace(
        kind="claude-user-settings",
        client=ON_ONE_MACHINE,
        paths=(),
        user_paths=("~/.claude/settings.json", "$CLAUDE_CONFIG_DIR/settings.json"),
        read=readers.user_settings,
        family=USER.servers,
    ),
    Format(
        kind="claude-managed-mcp",
        client=ON_ONE_MACHINE,
        paths=(MANAGED.servers,),
        user_paths=_on_the_machine(MANAGED.servers),
        read=readers.managed_servers,
        family=MANAGED.servers,
        schema_file="claude-code.json",
        basis="Its documentation.",
    ),
    SETTINGS._replace(
        kind="claude-managed-settings",
        client=ON_ONE_MACHINE,
        paths=MANAGED.settings,
        user_paths=_on_the_machine(*MANAGED.settings),
        read=readers.managed_settings,
        family=MANAGED.servers,
        basis="Its documentation.",
    ),
)
