"""Cline, and Roo Code and the old Kilo Code, which descend from it."""

from mcplint.clients.common import DISABLED, LENIENT_JSON, in_vs_code, other_clients_keys
from mcplint.formats import client_file
from mcplint.formats.format import Format
from mcplint.formats.keys import ALLOW, DENY, SOURCE, listed_tools, second_hand
from mcplint.formats.shapes import Entries, lifted
from mcplint.model.client import Client, Fields, Permissions, Starting, Transports, Variables
from mcplint.model.grants import Keys


def _cline_fields(fields: Entries) -> Entries:
    """Its CLI nests the fields in `transport`."""
    names = ("type", "command", "args", "env", "cwd", "url", "headers")
    return lifted(fields, "transport", {name: name for name in names})


_CLINE_IGNORES = other_clients_keys(DISABLED, "autoApprove")
_CLINE = Format(
    kind="cline",
    paths=("cline_mcp_settings.json", ".cline/mcp.json"),
    user_paths=(
        "~/.cline/data/settings/cline_mcp_settings.json",
        *in_vs_code("globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"),
    ),
    read=client_file.read,
    syntax=LENIENT_JSON,
    reshape=_cline_fields,
    more_fields=("autoApprove", "cwd", "disabled", "oauth", "timeout", "transport"),
    tolerated_keys=("metadata", "remoteConfigured", "transportType", *_CLINE_IGNORES),
    basis="Its source. `.cline/mcp.json` is unconfirmed.",
    client=Client(
        name="Cline",
        fields=Fields(
            other_values=("cwd", "oauth"),
            in_seconds=("timeout",),
            most_seconds=3600,
            off_switch=DISABLED,
            ignored=_CLINE_IGNORES,
        ),
        transports=Transports(remote_types=("streamableHttp", "sse"), sse_by_default=True),
        variables=Variables(forms=frozenset({"${env:V}"}), spelling="${env:V}"),
        permissions=Permissions(server_keys={"autoApprove": listed_tools(ALLOW, SOURCE)}),
    ),
)


_ROOS_LISTS: Keys = {
    "alwaysAllow": listed_tools(ALLOW, SOURCE, stars="alone"),
    "disabledTools": listed_tools(DENY, SOURCE),
}
_ROO_IGNORES = other_clients_keys(DISABLED, "alwaysAllow")
_ROO = Format(
    kind="roo",
    paths=(".roo/mcp.json",),
    user_paths=in_vs_code("globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json"),
    read=client_file.read,
    more_fields=("alwaysAllow", "cwd", "disabled", "disabledTools", "timeout", "watchPaths"),
    tolerated_keys=tuple(_ROO_IGNORES),
    basis="Its source. The user's path is second-hand.",
    client=Client(
        name="Roo Code",
        fields=Fields(
            other_values=("cwd",),
            in_seconds=("timeout",),
            most_seconds=3600,
            off_switch=DISABLED,
            ignored=_ROO_IGNORES,
        ),
        transports=Transports(
            remote_types=("streamable-http", "sse"),
            url_needs_type=True,
            missing_type="warning",
            local_only=("args", "env"),
            remote_only=("headers",),
        ),
        variables=Variables(
            forms=frozenset({"${env:V}", "${workspaceFolder}"}), spelling="${env:V}"
        ),
        starting=Starting(is_shared=True),
        permissions=Permissions(server_keys=_ROOS_LISTS),
    ),
)


_OLD_KILO = _ROO._replace(
    kind="kilocode",
    paths=(".kilocode/mcp.json",),
    user_paths=in_vs_code("globalStorage/kilocode.kilo-code/settings/mcp_settings.json"),
    basis="Second-hand: before version 7 its files are like Roo Code's.",
    client=_ROO.client._replace(
        name="Kilo Code",
        permissions=Permissions(server_keys=second_hand(_ROOS_LISTS)),
        is_second_hand=True,
    ),
)


FORMATS = (_CLINE, _ROO, _OLD_KILO)
