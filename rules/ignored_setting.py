"""A setting is written, but has no effect.

The file then says one thing and the client does another. Claude Code ignores `cwd`, and starts a
server that has `disabled: true`. It leaves `${ANTHROPIC_API_KEY}` and its like empty in a URL or a
header. A local server has no use for headers, nor a remote one for `args` or `env`. Only the first
YAML document in a file is read. In CodeGenesis, a bundle's `allowed_tools`, `prompt`,
`system_prompt` and `max_turns` replace the step's.

Claude Code never reads `mcpServers` from its settings, nor rules outside `permissions`, nor a plain
name in `deniedMcpServers`. Where servers or a limit are lost that way, it is an error.

Remove the setting, or move it to where it counts.

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "node", "args": ["server.js"], "cwd": "tools"}}}
```

```json good .mcp.json
{"mcpServers": {"notes": {"command": "node", "args": ["tools/server.js"]}}}
```
"""

from collections.abc import Iterator

from mcplint.lint.rule import Context, Rule
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.syntax.tree import Entry
from mcplint.values.variables import variables_in

# These values ask for what the client does anyway.
_HARMLESS = {"disabled": (False,), "enabled": (True,), "cwd": (".", "./", "${workspaceFolder}")}


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    yield from document.ignored_settings
    for source, client in document.sources.items():
        if source.later_documents and client:
            span = source.line(source.later_documents[0].span.line)
            message = f"{client.name} reads only the first YAML document of a file"
            yield Fault(span, message, "merge this one into the first, or remove it")


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    transports = server.client.transports
    has_one_transport = bool(server.url) != bool(server.command)
    if not has_one_transport or (server.url and not transports.schemes):
        return  # `transport` reports this, and the refused fields too
    refused = transports.local_only if server.url else transports.remote_only
    for name, entry in server.fields.items():
        if name not in refused and (fault := _field_fault(server, name, entry)):
            yield fault
    if server.url and "${" in server.text:
        yield from _check_variables(server)


def _field_fault(server: Server, name: str, entry: Entry) -> Fault | None:
    fields = server.client.fields
    for_the_other_transport = ("args", "env") if server.url else (fields.headers,)
    if name in fields.ignored:
        if entry.value.value in _HARMLESS.get(name, ()):
            return None
        message = f"{server.client.name} ignores `{entry.key.text}`"
        approves_nothing = name in ("alwaysAllow", "autoApprove") and not entry.value.value
        is_for_another_client = name == "approveTools"
        is_minor = approves_nothing or is_for_another_client or server.client.is_second_hand
        return Fault(entry.key.span, message, fields.ignored[name], "note" if is_minor else None)
    if name in for_the_other_transport:
        if not entry.value.value or server.inherits(entry.key):
            return None
        transport = "remote" if server.url else "local"
        help = "remove it, or send the value in a header" if name == "env" else "remove it"
        message = f"`{entry.key.text}` has no effect on a {transport} server"
        return Fault(entry.key.span, message, help)
    main_url = fields.urls[0]
    if name in fields.urls[1:] and main_url in server.fields:
        return Fault(entry.key.span, f"`{name}` has no effect beside `{main_url}`", "keep one")
    return None


def _check_variables(server: Server) -> Iterator[Fault]:
    for value in server.values:
        if value.field not in ("url", "headers"):
            continue
        for variable in variables_in(value.node.text):
            if variable.name in server.client.variables.kept_from_remotes:
                yield Fault(
                    value.node.span,
                    f"the Claude CLI sends `{variable.name}` to no server, and leaves this empty",
                    "use a variable with another name",
                )
                break


RULE = Rule(
    id="ignored-setting",
    topic="files",
    severity="warning",
    manual=__doc__,
    check_document=check_document,
    check_server=check_server,
)
