"""Continue."""

from mcplint.base.paths import name_of
from mcplint.clients.common import LENIENT_JSON, other_clients_keys
from mcplint.formats import client_file
from mcplint.formats.format import Format
from mcplint.formats.keys import READ_APART, harmless
from mcplint.formats.shapes import Entries, lifted, renamed, scalar_at
from mcplint.model.client import (
    Client,
    Fields,
    Parsing,
    Permissions,
    Starting,
    Transports,
    Variables,
)
from mcplint.syntax.tree import Entry, Node, entries_of


def _continue_fields(fields: Entries) -> Entries:
    own = renamed(fields, {"headers": "headers (not read)"})
    return lifted(own, "requestOptions", {"headers": "headers"})


def _continue_list(root: Node) -> list[Entry]:
    """An item has a name, or takes a server from Continue's hub with `uses`."""
    return [
        Entry(item.scalar("name") or item.scalar("uses") or scalar_at(item.span, "unnamed"), item)
        for item in root.items_at("mcpServers")
    ]


def _continue_json(root: Node) -> list[Entry]:
    """A file may be one server, which is named after it."""
    if entry := entries_of(root).get("command") or entries_of(root).get("url"):
        return [
            Entry(scalar_at(entry.key.span, name_of(root.source.path).rpartition(".")[0]), root)
        ]
    return list(root.entries_at("mcpServers").values())


_CONTINUE_IGNORES = other_clients_keys(None, None) | {
    "headers (not read)": "move them under `requestOptions`"
}
_CONTINUE = Format(
    kind="continue",
    paths=(".continue/mcpServers/*.yaml", ".continue/mcpServers/*.yml", ".continue/config.yaml"),
    user_paths=("~/.continue/config.yaml", "~/.continue/mcpServers/*.yaml"),
    read=client_file.read,
    syntax="yaml",
    find_servers=_continue_list,
    reshape=_continue_fields,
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
        permissions=Permissions(keys=harmless("name version schema rules prompts")),
    ),
)


_CONTINUE_JSON = Format(
    kind="continue-json",
    paths=(".continue/mcpServers/*.json",),
    user_paths=("~/.continue/mcpServers/*.json",),
    read=client_file.read,
    syntax=LENIENT_JSON,
    find_servers=_continue_json,
    tolerated_keys=("envFile", *other_clients_keys(None, None)),
    basis="Its documentation. Variables are unconfirmed.",
    client=Client(
        name="Continue",
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(ignored=other_clients_keys(None, None), are_all_known=False),
        transports=Transports(unknown_type="warning"),
        variables=_CONTINUE.client.variables._replace(are_all_known=False),
        starting=Starting(is_shared=True),
        permissions=Permissions(
            keys=dict.fromkeys(("type", "command", "args", "env", "url", "headers"), READ_APART)
        ),
    ),
)


FORMATS = (_CONTINUE, _CONTINUE_JSON)
