"""Factory Droid."""

from mcplint.clients.common import DISABLED, LENIENT_JSON, other_clients_keys
from mcplint.formats import client_file
from mcplint.formats.format import Format
from mcplint.formats.keys import DENY, DOCS, listed_tools, offered_tools
from mcplint.model.client import (
    Client,
    Fields,
    Parsing,
    Permissions,
    Starting,
    Transports,
    Variables,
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
            server_keys={
                "enabledTools": offered_tools(DOCS, if_empty="all"),
                "disabledTools": listed_tools(DENY, DOCS),
            },
            tools_key="enabledTools",
        ),
    ),
)


FORMATS = (_FACTORY,)
