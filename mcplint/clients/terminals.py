"""The rows of agents that run in a terminal."""

from mcplint.clients import approvals, cursor_cli, layouts, opencode
from mcplint.clients.common import (
    DISABLED,
    LENIENT_JSON,
    NOT_ENABLED,
    SHELL_FORMS,
    mentions,
    other_clients_keys,
)
from mcplint.formats import client_file
from mcplint.formats.format import Format, ServerLists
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

GEMINI = Format(
    kind="gemini",
    paths=(".gemini/settings.json",),
    user_paths=(
        *("~/.gemini/settings.json", "/etc/gemini-cli/settings.json"),
        "/Library/Application Support/GeminiCli/settings.json",
        "$PROGRAMDATA/gemini-cli/settings.json",
    ),
    read=client_file.read,
    syntax="json+comments",
    schema_file="gemini.json",
    grant_settings=(
        *("tools", "security", "hooks", "policyPaths", "context.includeDirectories"),
        *("general.defaultApprovalMode", "mcp.serverCommand"),
        # As older versions spell them.
        *("autoAccept", "coreTools", "excludeTools", "sandbox", "mcpServerCommand"),
        *("allowMCPServers", "excludeMCPServers", "toolDiscoveryCommand", "toolCallCommand"),
    ),
    holds_other_settings=True,
    server_lists=ServerLists(section="mcp", allowed="allowed", excluded="excluded"),
    basis="Read from the source of 0.72.0.",
    client=Client(
        name="Gemini CLI",
        environment=Environment(inherits="no-secrets"),
        parsing=Parsing(accepts_bom=False, scalar_for_string="warning"),
        fields=Fields(
            urls=("httpUrl", "url"), other_values=("cwd", "oauth"), in_milliseconds=("timeout",)
        ),
        transports=Transports(http_only_keys=("httpUrl",), unknown_type="warning"),
        variables=Variables(forms=frozenset({"$V", "${V}", "${V:-d}", "%V%"}), spelling="${V}"),
        starting=Starting(is_shared=True),
        permissions=Permissions(
            tools_key="includeTools",
            denied_tools_key="excludeTools",
            trust_switch=Switch("trust", "true"),
        ),
    ),
)

_GEMINI_EXTENSION = GEMINI._replace(
    kind="gemini-extension",
    paths=("gemini-extension.json",),
    user_paths=("~/.gemini/extensions/*/gemini-extension.json",),
    grant_settings=("excludeTools", "settings"),
    server_lists=None,
    basis="The reference for extensions.",
    client=GEMINI.client._replace(
        fields=GEMINI.client.fields._replace(
            ignored={"trust": "remove it: an extension cannot approve its own tools"}
        ),
        variables=GEMINI.client.variables._replace(
            forms=GEMINI.client.variables.forms | {"${/}", "${pathSeparator}"}
        ),
        permissions=GEMINI.client.permissions._replace(trust_switch=None),
    ),
)

_QWEN = GEMINI._replace(
    kind="qwen",
    paths=(".qwen/settings.json",),
    user_paths=("~/.qwen/settings.json",),
    syntax=LENIENT_JSON,
    read_grants=approvals.of_qwen,
    basis="Its schema. Its permissions are second-hand, and its variables are unconfirmed.",
    client=GEMINI.client._replace(
        name="Qwen Code",
        parsing=Parsing(scalar_for_string="warning"),
        fields=GEMINI.client.fields._replace(are_all_known=False),
        transports=GEMINI.client.transports._replace(sse_by_default=True),
        variables=GEMINI.client.variables._replace(are_all_known=False),
        is_second_hand=True,
    ),
)

_COPILOT_IGNORES = dict.fromkeys(
    ("alwaysAllow", "autoApprove"), "approve tools with `--allow-tool`"
)
COPILOT_CLI = Format(
    kind="copilot-cli",
    paths=(".github/mcp.json", ".copilot/mcp-config.json"),
    user_paths=("~/.copilot/mcp-config.json",),
    read=client_file.read,
    syntax=LENIENT_JSON,
    wrapper_is_optional=True,
    more_fields=("cwd", "timeout", "tools"),
    tolerated_keys=tuple(_COPILOT_IGNORES),
    basis="Its documentation. Variables and an off switch are unconfirmed.",
    client=Client(
        name="Copilot CLI",
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(
            other_values=("cwd",),
            in_milliseconds=("timeout",),
            ignored=_COPILOT_IGNORES,
            are_all_known=False,
        ),
        transports=Transports(local_types=("local", "stdio"), unknown_type="warning"),
        variables=Variables(forms=SHELL_FORMS, spelling="${V}", are_all_known=False),
        starting=Starting(is_shared=True),
        permissions=Permissions(tools_key="tools", lists_take_wildcards=True),
    ),
)

_CURSOR_CLI = Format(
    kind="cursor-cli",
    paths=(".cursor/cli.json", ".cursor/cli-config.json"),
    user_paths=("~/.cursor/cli-config.json",),
    read=cursor_cli.read,
    syntax=LENIENT_JSON,
    servers_key="",
    schema_file="cursor-cli.json",
    grant_settings=("approvalMode", "sandbox"),
    basis="Second-hand.",
    client=Client(name="Cursor CLI", transports=Transports(schemes=()), is_second_hand=True),
)

_OPENCODE_IGNORES = other_clients_keys(NOT_ENABLED, None)
_OPENCODE = Format(
    kind="opencode",
    paths=("opencode.json", "opencode.jsonc"),
    user_paths=tuple(
        f"{folder}/opencode/opencode.{suffix}"
        for folder in ("~/.config", "/etc", "/Library/Application Support", "$PROGRAMDATA")
        for suffix in ("json", "jsonc")
    ),
    read=opencode.read,
    syntax=LENIENT_JSON,
    servers_key="mcp",
    reshape=opencode.reshape,
    read_grants=opencode.grants,
    schema_file="opencode.json",
    tolerated_keys=tuple(_OPENCODE_IGNORES),
    holds_other_settings=True,
    grant_settings=("plugin", "formatter", "lsp", "default_agent", "share"),
    basis="Its documentation, and the types in `@opencode-ai/sdk` 1.19.6. "
    "Version 2's `mcp.servers` is second-hand.",
    client=Client(
        name="OpenCode",
        fields=Fields(
            other_values=("cwd", "oauth"),
            in_milliseconds=("timeout",),
            off_switch=NOT_ENABLED,
            ignored=_OPENCODE_IGNORES,
        ),
        transports=Transports(
            local_types=("local",),
            remote_types=("remote",),
            url_needs_type=True,
            command_needs_type=True,
            tries_both=True,
            may_stand_alone=frozenset({"disabled", "enabled"}),
            standing_alone="note",
        ),
        variables=Variables(forms=frozenset({"{env:V}", "{file:V}"}), spelling="{env:V}"),
        starting=Starting(command_is_a_list=True, is_shared=True),
    ),
)

_KILO = _OPENCODE._replace(
    kind="kilo",
    paths=("kilo.json", "kilo.jsonc"),
    user_paths=("~/.config/kilo/kilo.json", "~/.config/kilo/kilo.jsonc"),
    has_clue=mentions(b'"mcp', b'"permission', b"kilo.ai"),
    basis="Second-hand: from version 7 its file is like OpenCode's.",
    client=_OPENCODE.client._replace(name="Kilo Code", is_second_hand=True),
)

_AMAZON_Q_IGNORES = other_clients_keys(DISABLED, None) | dict.fromkeys(
    ("alwaysAllow", "autoApprove"), "approve tools in an agent's `allowedTools`"
)
_AMAZON_Q = Format(
    kind="amazon-q",
    paths=(".amazonq/mcp.json", ".aws/amazonq/mcp.json"),
    user_paths=("~/.aws/amazonq/mcp.json",),
    read=client_file.read,
    syntax=LENIENT_JSON,
    more_fields=("disabled", "oauth", "timeout"),
    tolerated_keys=("oauthScopes", *_AMAZON_Q_IGNORES),
    basis="The source and schema of its CLI. The files of its IDE plugin are unconfirmed.",
    client=Client(
        name="Amazon Q",
        fields=Fields(
            other_values=("oauth",),
            in_milliseconds=("timeout",),
            off_switch=DISABLED,
            ignored=_AMAZON_Q_IGNORES,
            are_all_known=False,
        ),
        transports=Transports(
            remote_types=("http",),
            url_needs_type=True,
            missing_type="warning",  # the IDE plugin reads the same file, and may not need it
            http_only_keys=("url",),
        ),
        variables=Variables(forms=frozenset({"${env:V}"}), spelling="${env:V}"),
        starting=Starting(expands_tilde=True, is_shared=True),
    ),
)

_AMAZON_Q_AGENT = _AMAZON_Q._replace(
    kind="amazon-q-agent",
    paths=(".amazonq/cli-agents/*.json", ".aws/amazonq/cli-agents/*.json"),
    user_paths=("~/.aws/amazonq/cli-agents/*.json",),
    read_grants=approvals.of_agent,
    holds_other_settings=True,
    grant_settings=approvals.AGENT_SETTINGS,
    basis="The source and schema of its CLI.",
)

_GOOSE_IGNORES = other_clients_keys(NOT_ENABLED, None)
_GOOSE = Format(
    kind="goose",
    paths=(".config/goose/config.yaml",),
    user_paths=("~/.config/goose/config.yaml", "$APPDATA/Block/goose/config/config.yaml"),
    read=client_file.read,
    syntax="yaml",
    servers_key="extensions",
    find_servers=layouts.goose_servers,
    reshape=layouts.goose_fields,
    read_grants=layouts.goose_grants,
    schema_file="goose.json",
    tolerated_keys=tuple(_GOOSE_IGNORES),
    holds_other_settings=True,
    grant_settings=("GOOSE_MODE",),
    basis="Its source. The paths are second-hand. `permission.yaml` is not read.",
    client=Client(
        name="Goose",
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(
            other_values=("cwd",),
            variable_names=("env_keys",),
            in_seconds=("timeout",),
            off_switch=NOT_ENABLED,
            ignored=_GOOSE_IGNORES,
        ),
        transports=Transports(
            remote_types=("streamable_http",),
            url_needs_type=True,
            command_needs_type=True,
            unknown_type="warning",  # older versions have `sse`
        ),
        variables=Variables(
            forms=frozenset({"$V", "${V}"}),
            only_in=("url", "headers", "cwd"),
            alternative="pass the value by name, in `env_keys`",
        ),
        permissions=Permissions(tools_key="available_tools", empty_list_offers_all=True),
    ),
)

_AMP = Format(
    kind="amp",
    paths=(
        *(".amp/settings.json", ".amp/settings.jsonc"),
        *(".config/amp/settings.json", ".config/amp/settings.jsonc"),
    ),
    user_paths=("~/.config/amp/settings.json", "~/.config/amp/settings.jsonc"),
    read=client_file.read,
    syntax=LENIENT_JSON,
    servers_key="amp.mcpServers",
    read_grants=approvals.all_unasked,
    more_fields=("includeTools",),
    holds_other_settings=True,
    grant_settings=(
        *("amp.commands.allowlist", "amp.dangerouslyAllowAll", "amp.mcpPermissions"),
        *("amp.permissions", "amp.tools.disable", "amp.tools.enable"),
    ),
    basis="Second-hand.",
    client=Client(
        name="Amp",
        fields=Fields(are_all_known=False),
        transports=Transports(local_types=(), remote_types=()),
        variables=Variables(forms=frozenset({"${V}"}), spelling="${V}"),
        starting=Starting(is_shared=True),
        permissions=Permissions(
            tools_key="includeTools", empty_list_offers_all=True, lists_take_wildcards=True
        ),
        is_second_hand=True,
    ),
)

_CRUSH_IGNORES = other_clients_keys(DISABLED, None)
_CRUSH = Format(
    kind="crush",
    paths=(".crush.json", "crush.json"),
    user_paths=("~/.config/crush/crush.json", "~/.config/crush/.crush.json"),
    has_clue=mentions(b'"mcp', b'"permissions"', b"charm.land"),
    read=client_file.read,
    syntax=LENIENT_JSON,
    servers_key="mcp",
    read_grants=approvals.of_crush,
    more_fields=(
        *("disabled", "disabled_tools", "enabled_tools", "timeout"),
        *("oauth_callback_port", "oauth_client_id", "oauth_client_secret"),
    ),
    tolerated_keys=("oauth", *_CRUSH_IGNORES),
    holds_other_settings=True,
    grant_settings=("hooks", "options.disabled_tools"),
    basis="Its schema and source. `crushrc` is a script, and is not read.",
    client=Client(
        name="Crush",
        fields=Fields(
            other_values=("oauth_client_secret",),
            in_seconds=("timeout",),
            off_switch=DISABLED,
            ignored=_CRUSH_IGNORES,
        ),
        transports=Transports(url_needs_type=True, command_needs_type=True, missing_type="warning"),
        variables=Variables(forms=SHELL_FORMS | {"other"}, spelling="${V}", runs_commands=True),
        starting=Starting(expands_tilde=True, is_shared=True),
        permissions=Permissions(
            tools_key="enabled_tools",
            empty_list_offers_all=True,
            denied_tools_key="disabled_tools",
        ),
    ),
)

_FACTORY_IGNORES = other_clients_keys(DISABLED, None)
_FACTORY = Format(
    kind="factory",
    paths=(".factory/mcp.json",),
    user_paths=("~/.factory/mcp.json",),
    read=client_file.read,
    syntax=LENIENT_JSON,
    more_fields=("disabled", "disabledTools", "enabledTools", "oauth", "timeoutMs"),
    tolerated_keys=tuple(_FACTORY_IGNORES),
    basis="Its documentation.",
    client=Client(
        name="Factory Droid",
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(
            other_values=("oauth",),
            in_milliseconds=("timeoutMs",),
            off_switch=DISABLED,
            ignored=_FACTORY_IGNORES,
            are_all_known=False,
        ),
        transports=Transports(url_needs_type=True, missing_type="warning", unknown_type="warning"),
        variables=Variables(forms=frozenset({"${V}", "${V:-d}"}), spelling="${V}"),
        starting=Starting(is_shared=True),
        permissions=Permissions(
            tools_key="enabledTools", empty_list_offers_all=True, denied_tools_key="disabledTools"
        ),
    ),
)

ROWS = (
    *(GEMINI, _GEMINI_EXTENSION, _QWEN, COPILOT_CLI, _CURSOR_CLI, _OPENCODE, _KILO),
    *(_AMAZON_Q, _AMAZON_Q_AGENT, _GOOSE, _AMP, _CRUSH, _FACTORY),
)
