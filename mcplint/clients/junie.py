"""Junie, and JetBrains' AI Assistant."""

from mcplint.clients.common import IN_A_SCRIPT, LENIENT_JSON
from mcplint.formats import client_file
from mcplint.formats.format import Format
from mcplint.model.client import Client, Fields, Starting, Transports, Variables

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


FORMATS = (_JUNIE,)
