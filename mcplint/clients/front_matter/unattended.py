"""GitHub's agents ask nobody, so each tool that a server offers them runs."""

from dataclasses import replace

from mcplint.model.permissions import ALL_TOOLS, Effect, ToolRule
from mcplint.model.server import Server
from mcplint.syntax.tree import Scalar, scalars_of

Offered = dict[str, Scalar] | None
"""Tools by name, each with where it is listed. None for all of them."""


def listed_by(server: Server) -> Offered:
    """What an empty list does is not known, so it counts as no limit."""
    field = server.fields.get(server.client.permissions.tools_key or "")
    tools = {tool.text: tool for tool in scalars_of(field.value if field else None)}
    return tools if tools and ALL_TOOLS not in tools else None


def unattended(server: Server, offered: Offered) -> Server:
    rules = [ToolRule(Effect.ALLOW, server.name, ALL_TOOLS, server.key)]
    if offered is not None:
        listed = offered or {"": server.key}  # to offer only a tool with no name is to offer none
        rules += [ToolRule(Effect.ONLY, server.name, tool, node) for tool, node in listed.items()]
    return replace(server, tool_rules=rules)
