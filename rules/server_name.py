"""A server's name has characters that its client refuses or rewrites, or is reserved.

The name is part of every tool's name, as in `mcp__NAME__search`. Claude Code turns characters
outside `[a-zA-Z0-9_-]` into `_`, which is a warning, and an error when two names then collide. It
skips servers with reserved names such as `workspace`, and hides the tools of one named `ide`.
Codex, CodeGenesis and gitlab-reviewer need a name of those characters alone. Only newer versions of
Codex also take `. / @ :`, so those are a warning. The other clients take any name.

Rename the server, and the grants that name it.

```json bad .mcp.json
{"mcpServers": {"team notes": {"command": "notes-server"}}}
```

```json good .mcp.json
{"mcpServers": {"team-notes": {"command": "notes-server"}}}
```
"""

import re
from collections.abc import Iterator

from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.faults import Fault, Related
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.values.tools import as_tool_prefix


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    """Where names are rewritten, two of them may collide, so they are checked together."""
    if not session.client.names.rewritten:
        return
    first_by_prefix: dict[str, Server] = {}
    for name, server in session.servers.items():
        first = first_by_prefix.setdefault(as_tool_prefix(name), server)
        if first is not server:
            message = f"{quote(name)} and {quote(first.name)} both become the same name in tools"
            related = (Related(first.key.span, "the other server"),)
            yield Fault(server.key.span, message, "rename one of them", related=related)
        elif fault := _name_fault(server):
            yield fault


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    is_checked_elsewhere = server.client.names.rewritten or server.base is not None
    if not is_checked_elsewhere and (fault := _name_fault(server)):
        yield fault


def _name_fault(server: Server) -> Fault | None:
    name, names = server.name, server.client.names
    if name in names.reserved:
        message = f"the Claude CLI reserves the name {quote(name)}, and offers none of its tools"
        return Fault(server.key.span, message, "choose another name")
    for allowed in names.patterns:
        if not re.fullmatch(allowed.pattern, name):
            plain_name = "-".join(re.findall(r"[A-Za-z0-9_]+", name[:60])) or "server"
            return Fault(
                server.key.span,
                f"the server name {quote(name)} {allowed.outcome}",
                f"rename it, say to `{plain_name}`",
                "note" if server.client.plugin and names.rewritten else allowed.severity,
            )
    return None


RULE = Rule(
    id="server-name",
    topic="starting",
    severity="error",
    manual=__doc__,
    stops_a_launch=True,
    check_session=check_session,
    check_server=check_server,
)
