"""Amp."""

from mcplint.clients.common import LENIENT_JSON
from mcplint.formats import client_file
from mcplint.formats.format import Format
from mcplint.formats.keys import (
    ALLOW,
    DECIDES_CALLS,
    OPENS,
    SECOND_HAND,
    denies,
    offered_tools,
    rules,
    scale,
    when_set_to,
)
from mcplint.model.calls import EVERYTHING, starting_with
from mcplint.model.client import Client, Fields, Permissions, Starting, Transports, Variables

_PERMISSIONS = Permissions(
    keys={
        "amp.commands.allowlist": rules(ALLOW, starting_with, SECOND_HAND),
        "amp.dangerouslyAllowAll": scale(OPENS, SECOND_HAND, also=when_set_to("true", EVERYTHING)),
        "amp.permissions": DECIDES_CALLS,
        "amp.tools.disable": denies("tool", SECOND_HAND),
    },
    server_keys={"includeTools": offered_tools(SECOND_HAND, stars="anywhere", if_empty="all")},
    tools_key="includeTools",
    servers_run_unasked=True,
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
    more_fields=("includeTools",),
    holds_other_settings=True,
    basis="Second-hand.",
    client=Client(
        name="Amp",
        fields=Fields(are_all_known=False),
        transports=Transports(local_types=(), remote_types=()),
        variables=Variables(forms=frozenset({"${V}"}), spelling="${V}"),
        starting=Starting(is_shared=True),
        is_second_hand=True,
        permissions=_PERMISSIONS,
    ),
)


FORMATS = (_AMP,)
