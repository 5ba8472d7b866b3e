"""Claude Desktop."""

from mcplint.clients.common import IN_A_SCRIPT, in_application_data
from mcplint.formats import client_file
from mcplint.formats.format import Format
from mcplint.formats.keys import harmless
from mcplint.model.client import Client, Parsing, Permissions, Starting, Transports, Variables

FORMATS = (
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
            variables=Variables(alternative=IN_A_SCRIPT),
            starting=Starting(needs_absolute_paths=True),
            permissions=Permissions(keys=harmless("globalShortcut locale scale userThemeMode")),
        ),
    ),
)
