"""A server that can reach the network is granted without limits.

An agent that reads untrusted text can be told to send what it has read somewhere. Each server has
a reach: `none` (a container with `--network none`), `remote` (a URL), `confined` (only the hosts
given to `mcplint confine`), `open` (known to fetch any address, drive a browser or run commands) or
`process` (whatever the machine can reach).

In gitlab-reviewer's settings, the rule reports an `open` server always, and a `remote` or `process`
one when all of its tools are granted. In a CodeGenesis pipeline it reports an `open` server when a
step allows all of its tools. Client files are not reported, and `mcplint grants` shows their reach.

List the tools that are needed, or hold a local server to its hosts with `mcplint confine`, which
docs/servers.md describes.

```yaml bad review.yml
review:
  mcp_servers:
    docs: {url: "https://docs.example.com/mcp"}
    fetch: {command: mcp-server-fetch}
```

```yaml good review.yml
review:
  mcp_servers:
    docs: {url: "https://docs.example.com/mcp", tools: [search]}
    fetch:
      command: mcplint
      args: [confine, --allow-host, docs.example.com, --, mcp-server-fetch]
```
"""

from collections.abc import Iterator
from typing import NamedTuple

from mcplint.analysis.reach import open_ability, reach_of
from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.calls import EVERYTHING
from mcplint.model.client import Client
from mcplint.model.decisions import Decision
from mcplint.model.faults import Fault, Related
from mcplint.model.grants import Effect, Grant
from mcplint.model.server import Server
from mcplint.model.session import Session

_WRAPPED = "`mcplint confine --allow-host HOST -- COMMAND`"


class _Risk(NamedTuple):
    message: str
    help: str


def applies_to(client: Client) -> bool:
    return not client.permissions.asks_the_user


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    if not server.client.permissions.reads_untrusted_text:
        return
    risk = _risk_of(server)
    if risk is None:
        return
    if server.base is None:
        yield Fault(server.key.span, risk.message, risk.help)
    elif risk != _risk_of(server.base):
        related = Related(server.base.key.span, "inherited from here")
        yield Fault(server.key.span, risk.message, risk.help, related=(related,))


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    for name, rule in _rules_for_all_tools(session).items():
        server = session.servers.get(name)
        if server and reach_of(server) == "open":
            one_tool = quote(f"mcp__{name}__TOOL")
            yield Fault(
                server.key.span,
                f"{quote(name)} can {open_ability(server)}, and a step allows all of its tools",
                f"allow only the tools that are needed, as {one_tool}, or use {_WRAPPED}",
                related=(Related(rule.span, "all tools are allowed here"),),
            )


def _rules_for_all_tools(session: Session) -> dict[str, Grant]:
    """By server, the first of a step's rules that allows all of its tools."""
    found: dict[str, Grant] = {}
    for rule in session.grants:
        for call in rule.calls if rule.is_a_rule and rule.effect is Effect.ALLOW else ():
            names = session.servers if call == EVERYTHING and not rule.keys else [call.server or ""]
            for server in filter(None, map(session.server_called, names)):
                tools = session.tools_of(server.name)
                if (
                    call.covers(tools)
                    and session.rules_with(server.name).decide(tools) is Decision.ALLOWED
                ):
                    found.setdefault(server.name, rule)
    return found


def _risk_of(server: Server) -> _Risk | None:
    """None unless the server is a way out for what a review reads."""
    reach, name = reach_of(server), quote(server.name)
    if reach == "open":
        return _Risk(
            f"{name} can {open_ability(server)}, so a review can send data anywhere",
            f"hold it to the hosts that the review needs: {_WRAPPED}",
        )
    tools = [tool.text for tool in server.listed_tools]
    has_all_tools = not tools or "*" in tools
    if reach in (None, "none", "confined") or not has_all_tools or "tools" in server.malformed:
        return None
    or_confine = f", or use {_WRAPPED}" if reach == "process" else ""
    return _Risk(
        f"all tools of {name} are granted, and it reaches {_what_it_reaches(server)}",
        f"list the needed ones in `tools`{or_confine}",
    )


def _what_it_reaches(server: Server) -> str:
    if server.address is None:
        return "whatever this machine can"
    return quote(server.address.label) if server.address.host else "a remote host"


RULE = Rule(
    id="unrestricted-network",
    topic="reach",
    severity="warning",
    manual=__doc__,
    applies_to=applies_to,
    check_server=check_server,
    check_session=check_session,
)
