"""Windsurf, and Devin's local agent."""

from mcplint.clients.common import LENIENT_JSON
from mcplint.formats import client_file
from mcplint.formats.format import Format
from mcplint.formats.keys import DOCS, hooks
from mcplint.formats.settings_file import settings_file
from mcplint.model.client import Client, Fields, Parsing, Transports, Variables

_WINDSURF = Format(
    kind="windsurf",
    paths=(
        ".codeium/windsurf/mcp_config.json",
        ".codeium/mcp_config.json",
        ".devin/mcp_config.json",
    ),
    user_paths=(
        *("~/.codeium/windsurf/mcp_config.json", "~/.codeium/mcp_config.json"),
        "~/.config/devin/mcp_config.json",
    ),
    read=client_file.read,
    syntax=LENIENT_JSON,
    more_fields=("serverUrl",),
    tolerated_keys=("disabled", "disabledTools", "alwaysAllow", "registry"),
    basis="Its documentation. Devin's paths are second-hand. "
    "`disabled` and `disabledTools` are unconfirmed, and count as no limit.",
    client=Client(
        name="Windsurf",
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(urls=("serverUrl", "url"), are_all_known=False),
        transports=Transports(local_types=(), remote_types=()),
        variables=Variables(forms=frozenset({"${env:V}"}), spelling="${env:V}"),
    ),
)


_EVENTS = """pre_read_code post_read_code pre_write_code post_write_code pre_run_command
    post_run_command pre_mcp_tool_use post_mcp_tool_use pre_user_prompt post_cascade_response
    post_cascade_response_with_transcript post_setup_worktree"""
_HOOKS = settings_file(
    "windsurf-hooks",
    "Windsurf",
    "hooks",
    (".windsurf/hooks.json",),
    {"hooks": hooks(DOCS, are_grouped=False, guards={}, events=_EVENTS)},
    "Copies of its documentation.",
)
FORMATS = (_WINDSURF, _HOOKS)
