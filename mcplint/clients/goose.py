"""Goose."""

from collections.abc import Iterator
from dataclasses import replace

from mcplint.clients.common import NOT_ENABLED, other_clients_keys
from mcplint.formats import client_file
from mcplint.formats.format import Format, Inputs
from mcplint.formats.keys import ASK, DENY, SOURCE, harmless, offered_tools, scale
from mcplint.formats.shapes import Entries, renamed, section
from mcplint.formats.workspace import Workspace
from mcplint.model.calls import server_call
from mcplint.model.client import Client, Fields, Parsing, Permissions, Transports, Variables
from mcplint.model.document import Document
from mcplint.model.grants import Grant, Scale, Written, rule
from mcplint.syntax.tree import Entry, Node
from mcplint.values.patterns import ANY

_OWN_TYPES = ("builtin", "platform", "frontend", "inline_python")
_MODES = Scale((("chat",), ("approve",), ("smart_approve",), ("auto",)), usual="auto")


def _read(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    """Its own extensions are no servers, and yet give the agent tools."""
    document = client_file.read(workspace, format, path, inputs)
    root = document.source.root
    if root is None:
        return document
    [session] = document.sessions
    own = {k: v for k, v in root.entries_at("extensions").items() if k not in session.servers}
    settings = {**session.settings, "extensions": section(root.span, "extensions", own)}
    return replace(document, sessions=[replace(session, settings=settings)])


def _asks(written: Written) -> Iterator[Grant]:
    if written.text != "auto":
        yield rule(DENY if written.text == "chat" else ASK, written.key, server_call(ANY))


_PERMISSIONS = Permissions(
    keys={
        "GOOSE_MODE": scale(_MODES, SOURCE, also=_asks),
        "extensions": {"*": harmless("bundled description display_name timeout")},
        **harmless("GOOSE_MODEL GOOSE_TEMPERATURE GOOSE_MAX_TURNS GOOSE_CLI_*"),
    },
    server_keys={"available_tools": offered_tools(SOURCE, if_empty="all")},
    tools_key="available_tools",
    servers_run_unasked=True,
)


def _goose_fields(fields: Entries) -> Entries:
    return renamed(fields, {"cmd": "command", "envs": "env", "uri": "url"})


def _goose_servers(root: Node) -> list[Entry]:
    extensions = root.entries_at("extensions").values()
    return [entry for entry in extensions if entry.value.text_at("type") not in _OWN_TYPES]


_GOOSE_IGNORES = other_clients_keys(NOT_ENABLED, None)
_GOOSE = Format(
    kind="goose",
    paths=(".config/goose/config.yaml",),
    user_paths=("~/.config/goose/config.yaml", "$APPDATA/Block/goose/config/config.yaml"),
    read=_read,
    syntax="yaml",
    servers_key="extensions",
    find_servers=_goose_servers,
    reshape=_goose_fields,
    schema_file="goose.json",
    tolerated_keys=tuple(_GOOSE_IGNORES),
    holds_other_settings=True,
    basis="Its source. The paths are second-hand. `permission.yaml` is not read.",
    client=Client(
        name="Goose",
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(
            other_values=("cwd",),
            variable_names=("env_keys",),
            in_seconds=("timeout",),
            off_switch=NOT_ENABLED,
            ignored=_GOOSE_IGNORES,
        ),
        transports=Transports(
            remote_types=("streamable_http",),
            url_needs_type=True,
            command_needs_type=True,
            unknown_type="warning",  # older versions have `sse`
        ),
        variables=Variables(
            forms=frozenset({"$V", "${V}"}),
            only_in=("url", "headers", "cwd"),
            alternative="pass the value by name, in `env_keys`",
        ),
        permissions=_PERMISSIONS,
    ),
)


FORMATS = (_GOOSE,)
