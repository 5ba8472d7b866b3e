"""GitLab Duo."""

from mcplint.clients.common import IN_A_SCRIPT, LENIENT_JSON
from mcplint.formats import client_file
from mcplint.formats.format import Format
from mcplint.formats.keys import ALLOW, DOCS, listed_tools
from mcplint.model.client import (
    Client,
    Fields,
    Parsing,
    Permissions,
    Starting,
    Transports,
    Variables,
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
        permissions=Permissions(server_keys={"approvedTools": listed_tools(ALLOW, DOCS)}),
    ),
)


FORMATS = (_GITLAB_DUO,)
