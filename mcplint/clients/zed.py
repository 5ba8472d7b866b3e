"""Zed."""

from collections.abc import Iterator

from mcplint.clients.common import (
    IN_A_SCRIPT,
    LENIENT_JSON,
    NOT_ENABLED,
    mentions,
    other_clients_keys,
)
from mcplint.formats import client_file
from mcplint.formats.format import Format
from mcplint.formats.keys import (
    ALLOW,
    ASK,
    DENY,
    DOCS,
    HARMLESS,
    NOT_KNOWN,
    OPENS,
    SECOND_HAND,
    VARIABLES,
    entry_that_starts,
    harmless,
    runs,
    scale,
    when_set_to,
)
from mcplint.formats.settings_file import settings_file
from mcplint.formats.shapes import Entries, lifted
from mcplint.model.calls import BASH, EDIT, EVERYTHING, FETCH, WRITE, Call, other_tool, server_call
from mcplint.model.client import (
    Client,
    Examples,
    Fields,
    Permissions,
    Starting,
    Transports,
    Variables,
)
from mcplint.model.grants import Effect, Grant, Key, Keys, Scale, Written, rule
from mcplint.syntax.tree import Sequence, entries_of, scalars_of
from mcplint.values.patterns import ANY, from_regex, literal

_DECISIONS = Scale((("deny",), ("confirm",), ("allow",)), usual="confirm")
_EFFECTS = {"allow": ALLOW, "confirm": ASK, "deny": DENY}
_TOOLS = {"terminal": BASH, "edit_file": EDIT, "write_file": WRITE, "fetch": FETCH}


def _tool_called(name: str) -> Call:
    """A server's tool is `mcp:SERVER:TOOL`, with no wildcards."""
    server, _, tool = literal(name).removeprefix("mcp:").partition(":")
    if name.startswith("mcp:"):
        return server_call(server, tool)
    return Call(_TOOLS[name]) if name in _TOOLS else other_tool(server)


def _default(written: Written) -> Iterator[Grant]:
    is_for_one_tool = written.keys[-3] == "tools"
    call = _tool_called(written.keys[-2]) if is_for_one_tool else EVERYTHING
    yield rule(_EFFECTS[written.text], written.key, call)._replace(priority=int(is_for_one_tool))


def _patterns(effect: Effect) -> Key:
    """Regular expressions, which come before a tool's default. Only commands are worked out."""

    def read(written: Written) -> Iterator[Grant]:
        tool = _tool_called(written.keys[-2]).tool
        for item in written.value.items if isinstance(written.value, Sequence) else []:
            if regex := item.scalar("pattern"):
                patterns, is_exact = from_regex(regex.text) if tool == BASH else ([ANY], False)
                calls = [Call(tool, pattern) for pattern in patterns]
                grant = rule(effect, regex, *calls, scope=f"{tool}(/{regex.text}/)")
                is_plain = is_exact and entries_of(item).keys() == {"pattern"}
                yield grant._replace(priority=2, is_certain=is_plain)

    return Key(read, DOCS, "A new pattern" if effect is ALLOW else "A removed pattern")


_DEFAULT = scale(_DECISIONS, DOCS, also=_default)
_KEYS: Keys = {
    "agent": {
        "tool_permissions": {
            "default": _DEFAULT,
            "tools": {
                "*": {
                    "default": _DEFAULT,
                    "always_allow": _patterns(ALLOW),
                    "always_confirm": _patterns(ASK),
                    "always_deny": _patterns(DENY),
                }
            },
        },
        "always_allow_tool_actions": scale(
            OPENS, DOCS, also=when_set_to("true", EVERYTHING, priority=-0.5)
        ),
        **harmless("*_model model_parameters dock button default_width default_height play_sound*"),
    },
    "agent_servers": {"*": {"command": runs("the agent is chosen", DOCS), "env": VARIABLES}},
    "assistant": NOT_KNOWN,
    "language_models": NOT_KNOWN,
    "*": HARMLESS,
}


def _zed_fields(fields: Entries) -> Entries:
    """Older files have `command: {path, args, env}`."""
    return lifted(fields, "command", {"path": "command", "args": "args", "env": "env"})


_ZED_IGNORES = other_clients_keys(NOT_ENABLED, None)
_ZED = Format(
    kind="zed",
    paths=(".zed/settings.json", ".config/zed/settings.json"),
    user_paths=("~/.config/zed/settings.json", "$APPDATA/Zed/settings.json"),
    has_clue=mentions(b"context_servers", b"mcp", b"agent", b"assistant", b"language_models"),
    read=client_file.read,
    syntax=LENIENT_JSON,
    servers_key="context_servers",
    reshape=_zed_fields,
    more_fields=("enabled", "oauth", "remote", "settings", "timeout"),
    schema_file="zed.json",
    tolerated_keys=("source", "type", *_ZED_IGNORES),
    holds_other_settings=True,
    basis="Its source and documentation. Variables are unconfirmed.",
    client=Client(
        name="Zed",
        fields=Fields(
            other_values=("oauth", "settings"),
            in_seconds=("timeout",),
            off_switch=NOT_ENABLED,
            ignored=_ZED_IGNORES,
        ),
        transports=Transports(
            local_types=(),
            remote_types=(),
            http_only_keys=("url",),
            may_stand_alone=frozenset({"enabled", "remote", "settings", "source"}),
            standing_alone=None,  # an extension provides the server
        ),
        variables=Variables(alternative=IN_A_SCRIPT, are_all_known=False),
        starting=Starting(is_shared=True),
        permissions=Permissions(keys=_KEYS, examples=Examples("a pattern under `always_allow`")),
    ),
)


def _tasks(written: Written) -> Iterator[Grant]:
    for task in written.value.items if isinstance(written.value, Sequence) else ():
        for hook in scalars_of(task.get("hooks")):
            yield from entry_that_starts(written, task, hook.text, task.scalar("command") or hook)


_TASKS = settings_file(
    "zed-tasks",
    "Zed",
    "tasks",
    (".zed/tasks.json",),
    {"list": Key(_tasks, SECOND_HAND, "A task with `hooks`")},
    "Second-hand.",
)._replace(has_clue=mentions(b'"hooks"'))
FORMATS = (_ZED, _TASKS)
