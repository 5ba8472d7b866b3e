"""A server or a grant is outside the `[policy]` of mcplint.toml.

A team can list the hosts, packages, registries, commands and domains that may be used, and the
environment variables and tools that may not. What cannot be known does not pass an allow-list: a
value from a variable, inline code, or a variable such as `NODE_OPTIONS` that loads other code. For
a pipeline's input this is a warning, since `run` checks it again with the real value.
docs/configuration.md has the details.

Use what the policy allows, or have the policy changed.

```toml bad mcplint.toml
[policy]
allowed-hosts = ["*.example.com"]
```

```json bad .cursor/mcp.json
{"mcpServers": {"docs": {"url": "https://docs.example.org/mcp"}}}
```

```json good .cursor/mcp.json
{"mcpServers": {"docs": {"url": "https://docs.example.com/mcp"}}}
```
"""

from collections.abc import Iterator

from mcplint.config.settings import Policy
from mcplint.lint.rule import Context, Rule
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.model.session import Session


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    def check(policy: Policy) -> Iterator[Fault]:
        from ._policy_servers import check_against  # only a project with a policy pays for this

        return check_against(server, policy)

    return context.policies.faults(check)


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    def check(policy: Policy) -> Iterator[Fault]:
        from ._policy_servers import check_self_starting
        from ._policy_tools import check_tools

        yield from check_tools(session, policy)
        yield from check_self_starting(session, policy)

    return context.policies.faults(check)


RULE = Rule(
    id="policy",
    topic="approval",
    severity="error",
    manual=__doc__,
    check_server=check_server,
    check_session=check_session,
)
