"""A grant names a server that is not there.

The CLI accepts the grant, the tool never appears, and the model makes do without it. Names are
case-sensitive, and `-` differs from `_`.

Claude Code's settings may name a personal server that the project's `.mcp.json` lacks. So a
permission gets one note for each such server, unless that is a plugin's, a connector or one of
Claude Code's own. In a permission or a hook, a name that looks misspelt is a warning. So is
`mcp__db_drop` in `deny`, which lacks an underscore and so names a server `db_drop`. A server named
`my.db` is `my_db` in a permission, and a `deny` or `ask` rule that says `my.db` is an error.

A name in `enabledMcpjsonServers` or `disabledMcpjsonServers` that `.mcp.json` lacks is a note, or a
warning if it looks like a misspelling.

The tools of a plugin's server are named `mcp__plugin_PLUGIN_SERVER__TOOL`. In the plugin's own
skills, agents and hooks, `mcp__SERVER__TOOL` is a warning, unless the file has both names.

For an agent in CI, the action's own servers and the project's `.mcp.json` count. A misspelling is a
warning, and any other name is a note, as a runner or a plugin may bring that server.

Correct the name, or add the server.

```yaml bad flow.yml
steps:
  - name: Count
    prompt: Count the orders.
    mcp_servers: {orders-db: {command: db-server}}
    allowed_tools: [mcp__orders_db__query]
```

```yaml good flow.yml
steps:
  - name: Count
    prompt: Count the orders.
    mcp_servers: {orders-db: {command: db-server}}
    allowed_tools: [mcp__orders-db__query]
```
"""

import re
from collections.abc import Collection, Iterator, Mapping

from mcplint.base.paths import name_of
from mcplint.base.words import closest, fold, quote
from mcplint.clients.claude_cli import PLAIN_NAME
from mcplint.lint.rule import Context, Rule
from mcplint.model.client import Plugin
from mcplint.model.faults import Fault, Related, Severity
from mcplint.model.grants import Effect, Grant
from mcplint.model.jobs import Hidden, InCi
from mcplint.model.session import Session
from mcplint.syntax.tree import Scalar, Span
from mcplint.values.matchers import alternatives
from mcplint.values.templates import placeholders
from mcplint.values.tools import MAX_TOOL_NAME, McpGrant, as_tool_prefix, grant_for, parse_grant

_DIGITS = "0123456789"
# The servers of plugins and connectors, and those that Claude Code or its GitHub action brings
_NEVER_A_PROJECTS = (
    r"plugin_.*|claude_ai_.*|ide|claude-in-chrome|computer-use|Claude_(?:Preview|Browser)"
    r"|github_(?:ci|comment|file_ops|inline_comment)"
)
# The mcp__db of mcp__db, mcp__db__query or mcp__db__.*
_SERVER_NAMED = r"mcp__([A-Za-z0-9_-]{1,128}?)(?=__|[^A-Za-z0-9_-]|$)"
_PACKAGE_WORDS = r"^(?:mcp[_-])?(?:server[_-])?|(?:[_-]mcp)?(?:[_-]server)?$"
_SERVER_IN_A_MATCHER = r"\^?mcp__([A-Za-z0-9_-]{1,128}?)__"


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    if session.in_ci:
        yield from _check_agent(session, session.in_ci)
    elif session.rules_about_servers or session.hook_matchers or session.chosen_servers:
        yield from _check_settings(session)
    elif (
        session.allowed_tools and session.complete and not session.client.permissions.asks_the_user
    ):
        yield from _check_step(session)


def _check_step(session: Session) -> Iterator[Fault]:
    seen = set()
    for rule in session.grants:
        named = parse_grant(rule.scope, session.servers)
        if named is None or not named.server or named.server in session.servers or named in seen:
            continue
        seen.add(named)
        name = named.server
        if "*" not in name and "{{" not in name and not placeholders(name):  # others report those
            match = closest(name, session.servers)
            help = (
                f"did you mean {quote(match)}?" if match else "add the server, or remove the grant"
            )
            yield Fault(rule.span, f"the step has no server named {quote(name)}", help)


def _check_agent(session: Session, in_ci: InCi) -> Iterator[Fault]:
    """A runner or a plugin may bring more servers, so a name that is like no other is a note."""
    servers = {as_tool_prefix(name): server.key for name, server in session.servers.items()}
    entries = [*session.allowed_tools, *(rule.node for rule in session.rules_about_servers)]
    limits = {rule.node for rule in session.rules_about_servers if rule.effect is not Effect.ALLOW}
    for entry in entries:
        grant = parse_grant(entry.text, servers)
        if grant is None or grant.server in servers or not re.fullmatch(r"[\w.-]+", grant.server):
            continue
        name = grant.server
        message = f"the agent has no server named {quote(name)}"
        if match := _meant_by(name, servers):
            is_a_lost_limit = entry in limits and name in session.servers
            severity: Severity = "error" if is_a_lost_limit else "warning"
            yield Fault(entry.span, message, f"did you mean {quote(match)}?", severity)
        elif not (entry in limits or name.startswith("plugin_") or in_ci.hiding(Hidden.SERVERS)):
            yield Fault(entry.span, message, "add the server, or remove the grant", "note")


def _meant_by(name: str, servers: Collection[str]) -> str | None:
    """People also write a package's name, such as `docs_mcp`, for the server `docs`."""
    bare = {re.sub(_PACKAGE_WORDS, "", server): server for server in servers}
    name = as_tool_prefix(name)
    return bare.get(re.sub(_PACKAGE_WORDS, "", name)) or _misspelt(name, servers)


def _check_settings(session: Session) -> Iterator[Fault]:
    """A permission must spell a server as tool names do, so `my.db` is wrong for `my_db`."""
    keys = {**session.nearby_servers, **{name: each.key for name, each in session.servers.items()}}
    servers = {as_tool_prefix(name): key for name, key in keys.items()}
    unreported = []
    if session.client.plugin:
        yield from _check_prefixes(session, session.client.plugin, servers)
    for rule in session.rules_about_servers:
        if fault := _permission_fault(rule, servers, keys):
            yield fault
        else:
            unreported.append(rule)
    if session.is_a_whole_project and session.complete:
        yield from _personal_servers(unreported, servers)
    for matcher in session.hook_matchers:
        for part in alternatives(matcher.text):
            named = re.match(_SERVER_IN_A_MATCHER, part)
            if named and named[1] not in servers and (match := _misspelt(named[1], servers)):
                yield _no_server(matcher.find(named[1]), named[1], servers[match])
    for name in session.chosen_servers if session.complete else ():
        if as_tool_prefix(name.text) not in servers:
            yield _chosen_fault(name, servers)


def _check_prefixes(
    session: Session, plugin: Plugin, servers: Mapping[str, Scalar]
) -> Iterator[Fault]:
    """A file that has both names is meant to work with a server of the user's own too."""
    nodes = [*(rule.node for rule in session.rules_about_servers), *session.hook_matchers]
    named = [(node, match) for node in nodes for match in re.finditer(_SERVER_NAMED, node.text)]
    names = {match[1] for _, match in named}
    for node, match in named:
        full_name = as_tool_prefix(plugin.server_name(match[1]))
        if full_name in servers and full_name not in names:
            names.add(full_name)  # once is enough
            yield Fault(
                node.find(match[0], match.start()),
                f"the tools of the plugin's server {quote(match[1])} do not go by this name",
                f"start each of them with {quote(f'mcp__{full_name}')}",
                severity="warning",
                related=(Related(servers[full_name].span, "the plugin's server"),),
            )


def _permission_fault(
    rule: Grant, servers: Mapping[str, Scalar], own_names: Collection[str]
) -> Fault | None:
    grant = parse_grant(rule.node.text, servers)
    if grant is None or grant.server in servers or "*" in grant.server:
        return None
    name, is_a_limit = grant.server, rule.effect is not Effect.ALLOW
    if name in own_names:
        prefix = as_tool_prefix(name)
        help = f"write {quote(prefix)}, which is how the names of its tools spell it"
        fault = _no_server(rule.span, name, servers[prefix])
        return fault._replace(help=help, severity="error" if is_a_limit else "warning")
    if match := _misspelt(name, servers):
        return _no_server(rule.span, name, servers[match])
    if rule.node.text == f"mcp__{name}" and (meant := _with_two_underscores(name, servers)):
        fault = _no_server(rule.span, name, servers[meant.server])
        help = f"did you mean {quote(grant_for(*meant))}, with two underscores?"
        return fault._replace(help=help, severity="warning" if is_a_limit else "note")
    return None


def _personal_servers(rules: list[Grant], servers: Collection[str]) -> Iterator[Fault]:
    seen = set(servers)
    for rule in rules:
        grant = parse_grant(rule.node.text, servers)
        if grant is None or grant.server in seen or re.fullmatch(_NEVER_A_PROJECTS, grant.server):
            continue
        seen.add(grant.server)
        if re.fullmatch(PLAIN_NAME, grant.server):  # `invalid-grant` reports any other
            message = f"the project's `.mcp.json` has no server named {quote(grant.server)}"
            help = "this rule holds only for those who have such a server of their own"
            yield Fault(rule.span, message, help, "note")


def _with_two_underscores(name: str, servers: Collection[str]) -> McpGrant | None:
    """The server `db` and its tool `drop`, for `db_drop`."""
    for joint in re.finditer("_", name[:MAX_TOOL_NAME]):
        server, tool = name[: joint.start()], name[joint.end() :]
        if server in servers and tool:
            return McpGrant(server, tool)
    return None


def _chosen_fault(name: Scalar, servers: Mapping[str, Scalar]) -> Fault:
    if match := _misspelt(as_tool_prefix(name.text), servers):
        return _no_server(name.span, name.text, servers[match])
    message = f"no `.mcp.json` beside these settings has a server named {quote(name.text)}"
    return Fault(name.span, message, "remove the name, or add the server", "note")


def _no_server(span: Span, name: str, similar: Scalar) -> Fault:
    path = similar.source.path
    file = "the project's `.mcp.json`" if name_of(path) == ".mcp.json" else quote(path)
    return Fault(
        span,
        f"{file} has no server named {quote(name)}",
        f"did you mean {quote(as_tool_prefix(similar.text))}?",
        severity="warning",
        related=(Related(similar.span, "the server with a similar name"),),
    )


def _misspelt(name: str, servers: Collection[str]) -> str | None:
    """The server that a name is a slip for. `invalid-grant` reports a name with odd characters."""
    match = closest(name, servers) if name == as_tool_prefix(name) else None
    return match if match and not _differ_on_purpose(name, match) else None


def _differ_on_purpose(one: str, other: str) -> bool:
    """As `db1` and `db2` do, or `github` and `github-ro`."""
    one, other = fold(one), fold(other)
    differ_by_number = one != other and one.rstrip(_DIGITS) == other.rstrip(_DIGITS)
    differ_in_length = abs(len(one) - len(other)) > 1
    return differ_by_number or differ_in_length


RULE = Rule(
    id="unknown-server",
    topic="tools",
    severity="error",
    manual=__doc__,
    check_session=check_session,
)
