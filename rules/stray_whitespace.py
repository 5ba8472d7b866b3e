"""A name or a value starts or ends with a space, a line end or an invisible character.

These come with pasting, and clients do not trim them. The server then misses a variable, or gets a
token that is wrong by one character. In `command` or in a header's name it is an error, as the
server never connects. In a header's value it is a note, as HTTP drops it. Scripts and texts of
several lines are left alone, and a URL is reported under `transport`.

Remove it. `--unsafe-fixes` does so.

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "notes-server", "env": {"MODE ": "read"}}}}
```

```json good .mcp.json
{"mcpServers": {"notes": {"command": "notes-server", "env": {"MODE": "read"}}}}
```
"""

import re
from collections.abc import Iterator, Mapping

from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.faults import Fault, Severity, unsafe
from mcplint.model.server import Server, Setting, Value
from mcplint.syntax import edits
from mcplint.values.whitespace import describe_whitespace, trimmed

# What "D:\\tools\\notes.exe" comes to with one backslash in each place
_ESCAPED_WINDOWS_PATH = r"[A-Za-z]:(?:\\[^\t\n\r\f\x08]*)?[\t\n\r\f\x08]\w"


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    yield from _check_names(server.env, "variable", "warning")
    yield from _check_names(server.headers, "header", "error")
    for value in server.values:
        if re.match(_ESCAPED_WINDOWS_PATH, value.node.text):
            message = (
                f"in {_subject(value)}, a backslash and its letter have become a control character"
            )
            help = "write each backslash twice, or use `/`"
            yield Fault(value.node.span, message, help, _severity(value))
        stray = describe_whitespace(value.node.text)
        if stray and not _is_left_alone(value, server):
            fix = unsafe(edits.replace(value.node, trimmed(value.node.text)), enables=True)
            message = f"{_subject(value)} {stray}"
            yield Fault(value.node.span, message, "remove it", _severity(value), fix=fix)


def _check_names(settings: Mapping[str, Setting], noun: str, severity: Severity) -> Iterator[Fault]:
    for name, setting in settings.items():
        if stray := describe_whitespace(name):
            right = trimmed(name)
            fix = (
                None
                if right in settings
                else unsafe(edits.replace(setting.key, right), enables=True)
            )
            message = f"the name of the {noun} {quote(right)} {stray}"
            yield Fault(setting.key.span, message, "remove it", severity, fix=fix)


def _is_left_alone(value: Value, server: Server) -> bool:
    node, line = value.node, server.command_line
    if value.field in ("url", "helper") or (line and node in line.for_a_shell):
        return True
    if value.field == "command":
        return server.client.starting.splits_command
    came_with_an_input = describe_whitespace(node.written.text) is None
    inner = trimmed(node.text)
    is_a_longer_text = "\n" in inner or (node.style == "block" and " " in inner)
    return came_with_an_input or is_a_longer_text


def _subject(value: Value) -> str:
    if value.field == "args":
        return "this argument"
    if value.field in ("env", "headers"):
        return f"the value of {quote(trimmed(value.name))}"
    return f"`{value.field}`"


def _severity(value: Value) -> Severity | None:
    if value.field == "command":
        return "error"
    is_dropped_by_http = value.field == "headers" and value.node.text.isascii()
    return "note" if is_dropped_by_http else None


RULE = Rule(
    id="stray-whitespace",
    topic="starting",
    severity="warning",
    manual=__doc__,
    check_server=check_server,
)
