"""A CodeGenesis pipeline starts a server, but no step allows any of its tools.

It costs start-up time and runs code for nothing, and a call to one of its tools is denied. Often
a grant was forgotten.

Add a grant to `allowed_tools`, or remove the server.

```yaml bad flow.yml
steps:
  - name: Count
    prompt: Count the orders.
    mcp_servers: {db: {command: db-server}}
```

```yaml good flow.yml
steps:
  - name: Count
    prompt: Count the orders.
    mcp_servers: {db: {command: db-server}}
    allowed_tools: [mcp__db__query]
```
"""

from collections.abc import Iterator

from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.client import Client
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.model.jobs import Hidden
from mcplint.model.session import Session, servers_of
from mcplint.values.tools import parse_grant


def applies_to(client: Client) -> bool:
    return client.permissions.granted_by in ("step", "job")


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    """It says nothing where something is missing or misspelt, as that may be the grant."""
    has_misspelt_key = any(unknown.suggestion for unknown in document.unknown_keys)
    if document.violations or document.misplaced or has_misspelt_key:
        return
    if document.pipeline is None:
        yield from _check_agents(document)
        return
    unused = {server.key for server in servers_of(document.sessions)}
    for session in document.sessions:
        granted = _named_servers(session)
        if not session.complete or any(name not in session.servers for name in granted):
            return
        unused -= {session.servers[name].key for name in granted}
    for key in unused:
        grant = quote(f"mcp__{key.text}__TOOL")
        help = f"add {grant} to `allowed_tools`, or remove the server"
        yield Fault(key.span, f"{quote(key.text)} starts, but no step allows its tools", help)


def _check_agents(document: Document) -> Iterator[Fault]:
    """Of the servers that a CI job hands its agents. The project's own are there for people too."""
    agents = [session for session in document.sessions if session.in_ci]
    unused = {server.key for server in document.servers} & {each.key for each in servers_of(agents)}
    for session in agents:
        granted = _named_servers(session)
        is_in_doubt = session.in_ci and session.in_ci.hiding(Hidden.TOOLS)
        for name, server in session.servers.items():
            is_granted = any(session.rules_with(name).allowing(session.tools_of(name)))
            if is_granted or is_in_doubt or not granted <= session.servers.keys():
                unused.discard(server.key)
    for key in unused:
        help = "allow those that it needs, or remove the server"
        if all("--allowedTools" in agent.client.permissions.keys for agent in agents):
            rule = quote(f"mcp__{key.text}__TOOL")
            help = f"add {rule} to `--allowedTools`, or remove the server"
        yield Fault(key.span, f"{quote(key.text)} starts, but no step allows its tools", help)


def _named_servers(session: Session) -> set[str]:
    names = {session.client.in_rules(name): name for name in session.servers if session.in_ci}
    written = [rule.scope for rule in session.grants if rule.is_a_rule and not rule.is_implied]
    named = filter(None, (parse_grant(text, names or session.servers) for text in written))
    return {names.get(each.server, each.server) for each in named}


RULE = Rule(
    id="unused-server",
    topic="tools",
    severity="note",
    manual=__doc__,
    applies_to=applies_to,
    check_document=check_document,
)
