"""Permission rules, as the Claude CLI reads `--allowedTools`."""

import re
from collections.abc import Container
from typing import NamedTuple

MAX_TOOL_NAME = 128
# mcp__db, and slips for it such as mcp_db, MCP:db and Mcp(db)
STARTS_LIKE_AN_MCP_TOOL = r"(?i)mcp[_:.(-]"
RULE_IN_A_LIST = r"(?:[^\s,(]+|\([^)]*\)?)+"


class McpGrant(NamedTuple):
    server: str
    tool: str
    """`*` for all of them. It may end in `*`."""


def split_rules(text: str) -> list[str]:
    """The CLI splits at commas and spaces, except inside parentheses."""
    return re.findall(RULE_IN_A_LIST, text)


def parse_grant(rule: str, servers: Container[str] = ()) -> McpGrant | None:
    """Read `mcp__SERVER__TOOL`. A server's name may hold `__`, so known names are tried first."""
    if not rule.startswith("mcp__"):
        return None
    rest = rule.removeprefix("mcp__")
    for joint in re.finditer("(?=__)", rest[:MAX_TOOL_NAME]):
        if (server := rest[: joint.start()]) in servers:
            return McpGrant(server, rest[joint.start() + 2 :])
    if rest in servers:
        return McpGrant(rest, "*")
    server, separator, tool = rest.partition("__")
    return McpGrant(server, tool if separator else "*")


def needs_wildcard(server: str) -> bool:
    """Whether `mcp__SERVER` alone fails to name this server."""
    return "__" in server or server.endswith("_")


def grant_for(server: str, tool: str | None = None) -> str:
    if tool is None and not needs_wildcard(server):
        return f"mcp__{server}"
    return f"mcp__{server}__{tool or '*'}"


def as_tool_prefix(server: str) -> str:
    """A server's name as the CLI writes it in tool names."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", server)
