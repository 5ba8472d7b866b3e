"""The one list of formats.

The walk, the hook's pattern, `--kind`, `schema`, `diff` and the manual's table all follow from it.
"""

from mcplint.clients import claude_code, editors, extensions, front_matter, plugins, terminals
from mcplint.clients.ci import ci_formats
from mcplint.clients.claude_cli import ONLY_PLAIN_CHARACTERS, PLAIN_NAME
from mcplint.clients.codegenesis import BUNDLE, PIPELINE
from mcplint.clients.common import in_application_data
from mcplint.clients.reviewer import REVIEW
from mcplint.formats import client_file
from mcplint.formats.format import Format
from mcplint.model.client import (
    Client,
    Environment,
    Fields,
    NamePattern,
    Names,
    Parsing,
    Permissions,
    Starting,
    Switch,
    Transports,
    Variables,
)

_ROWS = (
    PIPELINE,
    BUNDLE,
    REVIEW,
    *claude_code.FORMATS,
    Format(
        kind="claude-desktop",
        paths=("claude_desktop_config.json",),
        user_paths=in_application_data("Claude/claude_desktop_config.json"),
        read=client_file.read,
        schema_file="claude-desktop.json",
        holds_other_settings=True,
        basis="The MCP documentation, and users' reports.",
        client=Client(
            name="Claude Desktop",
            parsing=Parsing(accepts_bom=False),
            transports=Transports(local_types=(), remote_types=(), schemes=()),
            variables=Variables(alternative="set the value in a script that starts the server"),
            starting=Starting(needs_absolute_paths=True),
        ),
    ),
    *editors.ROWS,
    *extensions.ROWS,
    *terminals.ROWS,
    Format(
        kind="codex",
        paths=(".codex/config.toml",),
        user_paths=(
            *("~/.codex/config.toml", "$CODEX_HOME/config.toml"),
            *("/etc/codex/config.toml", "/etc/codex/managed_config.toml"),
        ),
        read=client_file.read,
        syntax="toml",
        servers_key="mcp_servers",
        schema_file="codex.json",
        grant_settings=(
            *("approval_policy", "sandbox_mode", "sandbox_workspace_write", "permissions"),
            *("default_permissions", "shell_environment_policy", "tools", "web_search"),
            *("features", "apps", "plugins", "hooks", "notify", "profile", "profiles", "projects"),
        ),
        holds_other_settings=True,
        basis="Measured on 0.177.3 with `codex mcp get` and `codex mcp add`, "
        "and its `mcp_types.rs`.",
        client=Client(
            name="Codex",
            environment=Environment(helper_passes="http_headers_helper_env_vars"),
            parsing=Parsing(
                whole_numbers=(
                    "startup_timeout_ms",
                    "tool_input_schema_max_bytes",
                    "oauth.callback_port",
                )
            ),
            names=Names(
                patterns=(
                    NamePattern(
                        r"[a-zA-Z0-9_:@/.-]+",
                        "error",
                        "may hold only letters, digits and `_ - . / @ :`",
                    ),
                    NamePattern(
                        PLAIN_NAME,
                        "warning",
                        f"is refused by older versions of Codex, where it {ONLY_PLAIN_CHARACTERS}",
                    ),
                )
            ),
            fields=Fields(
                headers="http_headers",
                header_helper="http_headers_helper",
                other_values=("cwd", "bearer_token", "oauth"),
                variable_names=("env_vars", "bearer_token_env_var", "env_http_headers"),
                in_milliseconds=("startup_timeout_ms",),
                in_seconds=("startup_timeout_sec", "tool_timeout_sec"),
                off_switch=Switch("enabled", "false"),
            ),
            transports=Transports(
                local_types=(),
                remote_types=(),
                http_only_keys=("url",),
                local_only=("args", "env", "env_vars", "cwd"),
                remote_only=(
                    "bearer_token_env_var",
                    "http_headers",
                    "env_http_headers",
                    "http_headers_helper",
                    "http_headers_helper_env_vars",
                    "oauth",
                    "oauth_resource",
                    "auth",
                ),
                empty_counts_as_set=True,
                may_stand_alone=frozenset(
                    {
                        "enabled",
                        "required",
                        "enabled_tools",
                        "disabled_tools",
                        "tools",
                        "startup_timeout_sec",
                        "tool_timeout_sec",
                        "default_tools_approval_mode",
                    }
                ),
            ),
            variables=Variables(
                alternative="pass the value by name, in `env_vars`, `bearer_token_env_var` or "
                "`env_http_headers`"
            ),
            starting=Starting(is_shared=True),
            permissions=Permissions(
                tools_key="enabled_tools",
                denied_tools_key="disabled_tools",
                trust_switch=Switch("default_tools_approval_mode", "approve"),
                approvals_key="tools",
            ),
        ),
    ),
)

FORMATS = {row.kind: row for row in _ROWS}
FORMATS |= {row.kind: row for row in plugins.formats(FORMATS["claude-code"], FORMATS["codex"])}
FORMATS |= {row.kind: row for row in front_matter.FORMATS}
FORMATS["claude-code"] = FORMATS["claude-code"]._replace(other_plugin=FORMATS["codex-plugin"])
FORMATS |= ci_formats(FORMATS["claude-code"], FORMATS["gemini"])
