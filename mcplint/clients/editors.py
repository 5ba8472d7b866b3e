"""The rows of editors that have an agent built in."""

from mcplint.clients import approvals, layouts, vscode_chat
from mcplint.clients.common import (
    DISABLED,
    IN_A_SCRIPT,
    LENIENT_JSON,
    NOT_ENABLED,
    in_vs_code,
    mentions,
    other_clients_keys,
)
from mcplint.formats import client_file
from mcplint.formats.format import Format
from mcplint.model.client import (
    Client,
    Environment,
    Fields,
    Parsing,
    Permissions,
    Starting,
    Switch,
    Transports,
    Variables,
)
from mcplint.values.variables import EDITOR_NAMES

_CURSOR = Format(
    kind="cursor",
    paths=(".cursor/mcp.json",),
    user_paths=("~/.cursor/mcp.json",),
    read=client_file.read,
    syntax=LENIENT_JSON,
    schema_file="cursor.json",
    basis="Copies of its documentation, and users' reports. "
    "Comments and trailing commas are accepted for want of evidence.",
    client=Client(
        name="Cursor",
        environment=Environment(inherits="all"),
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(other_values=("envFile", "auth")),
        transports=Transports(
            remote_types=("http", "sse", "streamable-http", "streamableHttp"),
            unknown_type="warning",
            wrong_type="warning",
        ),
        variables=Variables(
            forms=frozenset(
                {
                    "${env:V}",
                    "${userHome}",
                    "${pathSeparator}",
                    "${/}",
                    "${workspaceFolder}",
                    "${workspaceFolderBasename}",
                }
            ),
            spelling="${env:V}",
        ),
        starting=Starting(splits_command=True, is_shared=True),
    ),
)

_VS_CODE = Format(
    kind="vscode",
    paths=(".vscode/mcp.json",),
    user_paths=in_vs_code("mcp.json", "profiles/*/mcp.json"),
    read=client_file.read,
    syntax=LENIENT_JSON,
    servers_key="servers",
    schema_file="vscode.json",
    grant_settings=("inputs", "sandbox"),
    basis="Its MCP configuration reference, and its source.",
    client=Client(
        name="VS Code",
        environment=Environment(inherits="all"),
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(
            other_values=("cwd", "envFile", "oauth"),
            sandbox_switch=Switch("sandboxEnabled", "true"),
        ),
        transports=Transports(
            trims_url=False,
            tries_both=True,
            unknown_type="warning",
            schemes=("http", "https", "unix", "pipe"),
        ),
        variables=Variables(
            forms=frozenset({"${env:V}", "${input:V}", "${scope:V}"})
            | {"${" + name + "}" for name in EDITOR_NAMES},
            spelling="${env:V}",
        ),
        starting=Starting(expands_tilde=True, is_shared=True),
    ),
)

_WORKSPACE = _VS_CODE._replace(
    kind="code-workspace",
    paths=("*.code-workspace",),
    user_paths=(),
    has_clue=mentions(b"mcp", *vscode_chat.CLUES),
    accepts=vscode_chat.has_grants_or_faults,
    servers_within=("settings", "mcp"),
    read_grants=vscode_chat.grants_within("settings"),
    basis="The source of VS Code.",
)

_DEV_CONTAINER = _WORKSPACE._replace(
    kind="devcontainer",
    paths=(
        ".devcontainer.json",
        ".devcontainer/devcontainer.json",
        ".devcontainer/*/devcontainer.json",
    ),
    servers_within=("customizations", "vscode", "mcp"),
    read_grants=vscode_chat.grants_within("customizations", "vscode", "settings"),
    basis="The documentation of VS Code.",
    client=_VS_CODE.client._replace(
        variables=_VS_CODE.client.variables._replace(
            forms=_VS_CODE.client.variables.forms | {"${localEnv:V}", "${containerEnv:V}"},
            own_names=frozenset(
                {
                    *("localWorkspaceFolder", "localWorkspaceFolderBasename", "devcontainerId"),
                    *("containerWorkspaceFolder", "containerWorkspaceFolderBasename"),
                }
            ),
        ),
        starting=Starting(expands_tilde=True),  # a path in the container is the same for everyone
    ),
)

_VS_CODE_SETTINGS = _WORKSPACE._replace(
    kind="vscode-settings",
    paths=(".vscode/settings.json",),
    user_paths=in_vs_code("settings.json"),
    servers_within=("mcp",),
    read_grants=vscode_chat.grants_within(),
    doubt="VS Code may not read servers in `settings.json`",
    basis="Unconfirmed. It is deprecated for a user, and probably not read in a project.",
    client=_VS_CODE.client._replace(is_second_hand=True),
)

_VISUAL_STUDIO = Format(
    kind="visual-studio",
    paths=(".mcp.json", ".vs/mcp.json"),
    user_paths=("$USERPROFILE/.mcp.json",),
    is_in_place=layouts.is_in_a_solution,
    accepts=layouts.is_not_for_claude,
    read=client_file.read,
    syntax=LENIENT_JSON,
    servers_key="servers",
    schema_file="vscode.json",
    grant_settings=("inputs",),
    basis="Its documentation. Variables are unconfirmed.",
    client=Client(
        name="Visual Studio",
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(other_values=("cwd", "envFile", "oauth"), are_all_known=False),
        transports=Transports(unknown_type="warning", wrong_type="warning"),
        variables=Variables(
            forms=frozenset({"${input:V}"}),
            alternative="ask for the value with `${input:ID}`",
            are_all_known=False,
        ),
        starting=Starting(is_shared=True),
    ),
)

_ZED_IGNORES = other_clients_keys(NOT_ENABLED, None)
_ZED = Format(
    kind="zed",
    paths=(".zed/settings.json", ".config/zed/settings.json"),
    user_paths=("~/.config/zed/settings.json", "$APPDATA/Zed/settings.json"),
    has_clue=mentions(b"context_servers", b"mcp", b"tool_permissions", b"always_allow"),
    read=client_file.read,
    syntax=LENIENT_JSON,
    servers_key="context_servers",
    reshape=layouts.zed_fields,
    read_grants=approvals.of_zed,
    more_fields=("enabled", "oauth", "remote", "settings", "timeout"),
    schema_file="zed.json",
    tolerated_keys=("source", "type", *_ZED_IGNORES),
    holds_other_settings=True,
    grant_settings=("agent.tool_permissions", "agent.always_allow_tool_actions", "agent.profiles"),
    basis="Its source and documentation. Variables are unconfirmed.",
    client=Client(
        name="Zed",
        fields=Fields(
            other_values=("oauth", "settings"),
            in_seconds=("timeout",),
            off_switch=NOT_ENABLED,
            ignored=_ZED_IGNORES,
        ),
        transports=Transports(
            local_types=(),
            remote_types=(),
            http_only_keys=("url",),
            may_stand_alone=frozenset({"enabled", "remote", "settings", "source"}),
            standing_alone=None,  # an extension provides the server
        ),
        variables=Variables(alternative=IN_A_SCRIPT, are_all_known=False),
        starting=Starting(is_shared=True),
    ),
)

_WINDSURF = Format(
    kind="windsurf",
    paths=(
        ".codeium/windsurf/mcp_config.json",
        ".codeium/mcp_config.json",
        ".devin/mcp_config.json",
    ),
    user_paths=(
        *("~/.codeium/windsurf/mcp_config.json", "~/.codeium/mcp_config.json"),
        "~/.config/devin/mcp_config.json",
    ),
    read=client_file.read,
    syntax=LENIENT_JSON,
    more_fields=("serverUrl",),
    tolerated_keys=("disabled", "disabledTools", "alwaysAllow", "registry"),
    basis="Its documentation. Devin's paths are second-hand. "
    "`disabled` and `disabledTools` are unconfirmed, and count as no limit.",
    client=Client(
        name="Windsurf",
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(urls=("serverUrl", "url"), are_all_known=False),
        transports=Transports(local_types=(), remote_types=()),
        variables=Variables(forms=frozenset({"${env:V}"}), spelling="${env:V}"),
    ),
)

_KIRO_IGNORES = other_clients_keys(DISABLED, "autoApprove")
_KIRO = Format(
    kind="kiro",
    paths=(".kiro/settings/mcp.json",),
    user_paths=("~/.kiro/settings/mcp.json",),
    read=client_file.read,
    syntax=LENIENT_JSON,
    find_servers=layouts.kiro_servers,
    schema_file="kiro.json",
    more_fields=("autoApprove", "cwd", "disabled", "disabledTools", "oauth", "timeout"),
    tolerated_keys=("oauthScopes", *_KIRO_IGNORES),
    holds_other_settings=True,
    basis="Its documentation.",
    client=Client(
        name="Kiro",
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(
            other_values=("cwd", "oauth"),
            off_switch=DISABLED,
            ignored=_KIRO_IGNORES,
            are_all_known=False,
        ),
        transports=Transports(
            local_types=(),
            remote_types=(),
            may_stand_alone=frozenset({"autoApprove", "disabled", "disabledTools"}),
            standing_alone="note",
        ),
        variables=Variables(forms=frozenset({"${V}"}), spelling="${V}"),
        starting=Starting(is_shared=True),
        permissions=Permissions(
            denied_tools_key="disabledTools",
            approved_tools_key="autoApprove",
            lists_take_wildcards=True,
        ),
    ),
)

_KIRO_AGENT = _KIRO._replace(
    kind="kiro-agent",
    paths=(".kiro/agents/*.json",),
    user_paths=("~/.kiro/agents/*.json",),
    read_grants=approvals.of_agent,
    grant_settings=approvals.AGENT_SETTINGS,
    basis="Its documentation, and that of Amazon Q, whose format it has.",
    client=_KIRO.client._replace(
        variables=Variables(forms=frozenset({"${V}", "${env:V}"}), spelling="${V}")
    ),
)

_JUNIE = Format(
    kind="junie",
    paths=(".junie/mcp/mcp.json", ".ai/mcp/mcp.json"),
    user_paths=("~/.junie/mcp/mcp.json",),
    read=client_file.read,
    syntax=LENIENT_JSON,
    tolerated_keys=("disabled", "enabled"),
    basis="Second-hand. Types, variables and an off switch are unconfirmed.",
    client=Client(
        name="Junie",
        fields=Fields(are_all_known=False),
        transports=Transports(local_types=(), remote_types=()),
        variables=Variables(alternative=IN_A_SCRIPT, are_all_known=False),
        starting=Starting(is_shared=True),
        is_second_hand=True,
    ),
)

ROWS = (
    *(_CURSOR, _VS_CODE, _WORKSPACE, _DEV_CONTAINER, _VS_CODE_SETTINGS, _VISUAL_STUDIO),
    *(_ZED, _WINDSURF, _KIRO, _KIRO_AGENT, _JUNIE),
)
