"""What Claude Code does with a server."""

from mcplint.clients import claude_cli
from mcplint.clients.claude_cli import PLAIN_NAME
from mcplint.clients.claude_code import dead_rules, keys, modes
from mcplint.model.client import (
    Client,
    Fields,
    NamePattern,
    Names,
    Permissions,
    Starting,
    Transports,
)

_DISABLE_IN_SETTINGS = "remove the server, or list it in `disabledMcpjsonServers` in the settings"

CLIENT = Client(
    name="Claude Code",
    environment=claude_cli.ENVIRONMENT,
    names=Names(
        patterns=(
            NamePattern(
                PLAIN_NAME,
                "warning",
                "is rewritten in tool names, where `_` replaces odd signs",
            ),
        ),
        reserved=claude_cli.RESERVED_NAMES,
        rewritten=True,
    ),
    fields=Fields(
        header_helper="headersHelper",
        other_values=("oauth",),
        oauth_keys=("clientId", "callbackPort", "authServerMetadataUrl", "scopes"),
        in_milliseconds=("timeout",),
        ignored={
            "cwd": "use paths that work from the project's folder, or a script that changes folder",
            "disabled": _DISABLE_IN_SETTINGS,
            "enabled": _DISABLE_IN_SETTINGS,
            "tools": "allow single tools under `permissions` in .claude/settings.json",
            "approveTools": "keep it for Pi's adapter, and add an `ask` rule for Claude Code",
            "envFile": "name each variable in `env`, as `${NAME}`",
        },
    ),
    transports=Transports(
        remote_types=("http", "sse", "streamable-http", "ws"),
        url_needs_type=True,
        url_may_be_empty=True,
        schemes=("http", "https", "ws", "wss"),
        local_only=("tools",),
    ),
    variables=claude_cli.VARIABLES._replace(
        forms=claude_cli.VARIABLES.forms | {"${user_config.V}"}
    ),
    starting=Starting(is_shared=True),
    permissions=Permissions(
        keys=keys.PROJECT,
        tools=dead_rules.TOOLS,
        why_dead=dead_rules.why_dead,
        in_force=modes.in_force,
        answer=claude_cli.answer,
        examples=claude_cli.EXAMPLES,
    ),
)
ON_ONE_MACHINE = CLIENT.with_keys(keys.MACHINE)._replace(starting=Starting(is_shared=False))
"""For the files of a user and of an administrator, where a path may be personal."""
