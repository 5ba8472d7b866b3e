"""The rows of agents that are added to an editor."""

from mcplint.clients import layouts
from mcplint.clients.common import (
    DISABLED,
    IN_A_SCRIPT,
    LENIENT_JSON,
    in_vs_code,
    other_clients_keys,
)
from mcplint.formats import client_file
from mcplint.formats.format import Format
from mcplint.model.client import (
    Client,
    Fields,
    Parsing,
    Permissions,
    Starting,
    Transports,
    Variables,
)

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
    reshape=layouts.cline_fields,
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
        permissions=Permissions(approved_tools_key="autoApprove"),
    ),
)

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
        permissions=Permissions(
            denied_tools_key="disabledTools",
            approved_tools_key="alwaysAllow",
            lists_take_wildcards=True,
        ),
    ),
)

_OLD_KILO = _ROO._replace(
    kind="kilocode",
    paths=(".kilocode/mcp.json",),
    user_paths=in_vs_code("globalStorage/kilocode.kilo-code/settings/mcp_settings.json"),
    basis="Second-hand: before version 7 its files are like Roo Code's.",
    client=_ROO.client._replace(name="Kilo Code", is_second_hand=True),
)

_CONTINUE_IGNORES = other_clients_keys(None, None) | {
    "headers (not read)": "move them under `requestOptions`"
}
_CONTINUE = Format(
    kind="continue",
    paths=(".continue/mcpServers/*.yaml", ".continue/mcpServers/*.yml", ".continue/config.yaml"),
    user_paths=("~/.continue/config.yaml", "~/.continue/mcpServers/*.yaml"),
    read=client_file.read,
    syntax="yaml",
    find_servers=layouts.continue_list,
    reshape=layouts.continue_fields,
    schema_file="continue.json",
    tolerated_keys=("headers", *other_clients_keys(None, None)),
    holds_other_settings=True,
    basis="Its documentation, and the schema in `@continuedev/config-yaml` 1.42.0.",
    client=Client(
        name="Continue",
        fields=Fields(
            other_values=("apiKey", "cwd", "requestOptions", "with"),
            in_milliseconds=("connectionTimeout",),
            ignored=_CONTINUE_IGNORES,
        ),
        transports=Transports(
            remote_types=("streamable-http", "sse"),
            may_stand_alone=frozenset({"name", "override", "uses", "with"}),
            standing_alone=None,  # its hub provides the server
        ),
        variables=Variables(
            forms=frozenset({"${{ secrets.V }}", "${{ inputs.V }}"}),
            alternative="write `${{ secrets.NAME }}`",
        ),
        starting=Starting(is_shared=True),
    ),
)

_CONTINUE_JSON = Format(
    kind="continue-json",
    paths=(".continue/mcpServers/*.json",),
    user_paths=("~/.continue/mcpServers/*.json",),
    read=client_file.read,
    syntax=LENIENT_JSON,
    find_servers=layouts.continue_json,
    tolerated_keys=("envFile", *other_clients_keys(None, None)),
    basis="Its documentation. Variables are unconfirmed.",
    client=Client(
        name="Continue",
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(ignored=other_clients_keys(None, None), are_all_known=False),
        transports=Transports(unknown_type="warning"),
        variables=_CONTINUE.client.variables._replace(are_all_known=False),
        starting=Starting(is_shared=True),
    ),
)

_GITLAB_DUO = Format(
    kind="gitlab-duo",
    paths=(".gitlab/duo/mcp.json",),
    user_paths=(
        *("~/.gitlab/duo/mcp.json", "$APPDATA/GitLab/duo/mcp.json"),
        *("$GLAB_CONFIG_DIR/duo/mcp.json", "$XDG_CONFIG_HOME/gitlab/duo/mcp.json"),
    ),
    read=client_file.read,
    syntax=LENIENT_JSON,
    more_fields=("approvedTools", "cwd"),
    tolerated_keys=("alwaysAllow", "autoApprove", "sandbox"),
    basis="Its documentation. Variables and an off switch are unconfirmed.",
    client=Client(
        name="GitLab Duo",
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(
            other_values=("cwd",),
            ignored=dict.fromkeys(("alwaysAllow", "autoApprove"), "its list is `approvedTools`"),
            are_all_known=False,
        ),
        transports=Transports(unknown_type="warning"),
        variables=Variables(alternative=IN_A_SCRIPT, are_all_known=False),
        starting=Starting(is_shared=True),
        permissions=Permissions(approved_tools_key="approvedTools"),
    ),
)

ROWS = (_CLINE, _ROO, _OLD_KILO, _CONTINUE, _CONTINUE_JSON, _GITLAB_DUO)
