"""Crush."""

from mcplint.clients.common import DISABLED, LENIENT_JSON, SHELL_FORMS, mentions, other_clients_keys
from mcplint.formats import client_file
from mcplint.formats.format import Format
from mcplint.formats.keys import (
    ALLOW,
    DENY,
    HARMLESS,
    SOURCE,
    harmless,
    hooks,
    listed_tools,
    offered_tools,
    rules,
    runs,
)
from mcplint.model.calls import BASH, EDIT, FETCH, READ, WRITE, Call, server_call
from mcplint.model.client import Client, Fields, Permissions, Starting, Transports, Variables
from mcplint.values.patterns import literal, split_at

_TOOLS = {"bash": BASH, "view": READ, "edit": EDIT, "write": WRITE, "fetch": FETCH}


def _calls_of(name: str) -> list[Call]:
    """A server's tool is `mcp_SERVER_TOOL`. Another may have its action after a `:`."""
    if name.startswith("mcp_"):
        return [server_call(*pair) for pair in split_at("_", literal(name.removeprefix("mcp_")))]
    return [Call(literal(_TOOLS.get(name.partition(":")[0], name)))]


_PERMISSIONS = Permissions(
    keys={
        "permissions": {"allowed_tools": rules(ALLOW, _calls_of, SOURCE)},
        "options": {
            "disabled_tools": rules(DENY, _calls_of, SOURCE),
            **harmless("context_paths tui debug debug_lsp attribution disable_metrics"),
        },
        "hooks": hooks(SOURCE, are_grouped=False, guards={"PreToolUse": 0}),
        "lsp": {"*": {"command": runs("a file of its language is opened", SOURCE)}},
        "models": HARMLESS,
    },
    server_keys={
        "enabled_tools": offered_tools(SOURCE, if_empty="all"),
        "disabled_tools": listed_tools(DENY, SOURCE),
    },
    tools_key="enabled_tools",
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
    more_fields=(
        *("disabled", "disabled_tools", "enabled_tools", "timeout"),
        *("oauth_callback_port", "oauth_client_id", "oauth_client_secret"),
    ),
    tolerated_keys=("oauth", *_CRUSH_IGNORES),
    holds_other_settings=True,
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
        permissions=_PERMISSIONS,
    ),
)


FORMATS = (_CRUSH,)
