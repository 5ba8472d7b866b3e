"""The lists in Claude's settings that approve servers, or keep them from starting."""

from collections.abc import Collection
from dataclasses import replace

from mcplint.clients.claude_code.families import Family
from mcplint.clients.claude_code.keys import is_a_policy
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.tree import Node, Scalar, Sequence, one_or_more_scalars
from mcplint.values.tools import as_tool_prefix

_APPROVED = "enabledMcpjsonServers"
_REJECTED = "disabledMcpjsonServers"
_ALLOWED = "allowedMcpServers"
_DENIED = "deniedMcpServers"
POLICIES = (_ALLOWED, _DENIED)


def chosen_servers(root: Node) -> list[Scalar]:
    """The names by which the servers of `.mcp.json` are approved or rejected."""
    return [*_names(root, _APPROVED), *_names(root, _REJECTED)]


def applied(session: Session, roots: list[Node], family: Family) -> Session:
    """Switches off the servers that are certain not to start.

    One that is merely not approved stays on, since `claude -p` starts it without asking.
    """
    rejected = {as_tool_prefix(name.text) for root in roots for name in _names(root, _REJECTED)}
    denied = [entry for root in roots for entry in root.items_at(_DENIED) if is_a_policy(entry)]
    allowed = [entry for root in roots for entry in root.items_at(_ALLOWED)]
    has_allow_list = any(isinstance(root.get(_ALLOWED), Sequence) for root in roots)

    def is_kept_out(server: Server) -> bool:
        if family.is_a_project and as_tool_prefix(server.name) in rejected:
            return True
        if any(_names_it(entry, server) for entry in denied):
            return True
        return has_allow_list and not _may_be_admitted(server, allowed)

    return switched_off(
        session, {name for name, each in session.servers.items() if is_kept_out(each)}
    )


def switched_off(session: Session, names: Collection[str]) -> Session:
    servers = {
        name: replace(server, enabled=False) if name in names else server
        for name, server in session.servers.items()
    }
    return replace(session, servers=servers)


def _names(root: Node, key: str) -> list[Scalar]:
    """The CLI takes one name in place of a list."""
    names = one_or_more_scalars(root.get(key))
    return [name for name in names if isinstance(name.value, str)]


def _names_it(entry: Node, server: Server) -> bool:
    if entry.text_at("serverName") == server.name:
        return True
    return server.command is not None and entry.value.get("serverCommand") == _words(server)


def _may_be_admitted(server: Server, allowed: list[Node]) -> bool:
    """Once there is an entry for its transport, its name does not admit a server."""
    key = "serverCommand" if server.command else "serverUrl"
    by_transport = [entry for entry in allowed if entry.get(key) and is_a_policy(entry)]
    if not by_transport:
        return any(entry.text_at("serverName") == server.name for entry in allowed)
    if server.command is None:
        return True  # patterns for URLs are not worked out
    lines = [entry.value[key] for entry in by_transport]
    has_variables = any("${" in word for line in [_words(server), *lines] for word in line)
    return has_variables or _words(server) in lines


def _words(server: Server) -> list[str]:
    return [word.text for word in [server.command, *server.args] if word]
