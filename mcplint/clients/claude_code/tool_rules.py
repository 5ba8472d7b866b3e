"""Claude's allow, ask and deny rules: as they are written, and what they come to."""

import re
from collections.abc import Collection, Iterable

from mcplint.model.permissions import ALL_TOOLS, Effect, ToolRule, claude_rule
from mcplint.syntax.tree import Node, scalars_of
from mcplint.values.tools import STARTS_LIKE_AN_MCP_TOOL, as_tool_prefix, needs_wildcard

LISTS = (Effect.ALLOW, Effect.ASK, Effect.DENY)
# db, db__drop, db:drop or mpc__db__drop. A built-in tool starts with a capital.
_WITHOUT_ITS_PREFIX = r"(?P<first>[a-z][\w-]{0,64}?)(?P<rest>(?:(?:__|[:./])[\w*-]+)?)"


def written_rules(permissions: Node | None, servers: Collection[str]) -> list[ToolRule]:
    """Each entry is one rule. Unlike `--allowedTools`, these are neither split nor trimmed."""
    prefixes = set(map(as_tool_prefix, servers))
    return [
        claude_rule(effect, entry.text, entry, prefixes)
        for effect in LISTS
        for entry in scalars_of(permissions.get(effect.value) if permissions else None)
        if isinstance(entry.value, str)
    ]


def is_about_servers(rule: ToolRule, servers: Collection[str] = ()) -> bool:
    """Whether it is meant for servers' tools, though it may be misspelt."""
    text = rule.node.text.strip()
    if text == "*" or re.match(STARTS_LIKE_AN_MCP_TOOL, text):
        return True
    slip = re.fullmatch(_WITHOUT_ITS_PREFIX, text)
    if slip is None:
        return False
    second = slip["rest"].split("__")[1:2]  # the `db` of `mpc__db__drop`, if there is one
    names = [slip["first"], *second]
    return any(name in servers for name in names)


def effective_rules(written: Iterable[ToolRule], servers: Collection[str]) -> list[ToolRule]:
    """Each rule under its server's own name. A rule must spell that name as tool names do, so
    `mcp__my_db__query` is about the server `my.db`, and `mcp__my.db__query` is about none."""
    by_prefix: dict[str, list[str]] = {}
    longer_names: dict[str, list[str]] = {}
    for name in servers:
        prefix = as_tool_prefix(name)
        by_prefix.setdefault(prefix, []).append(name)
        if "__" in prefix:
            longer_names.setdefault(prefix.partition("__")[0], []).append(name)

    rules = []
    for rule in written:
        if rule.server is None or rule.glob:
            rules.append(rule)
            continue
        if _is_skipped(rule, rule.server):
            continue
        if rule.server in by_prefix:
            rules += [rule._replace(server=name) for name in by_prefix[rule.server]]
        elif rule.server not in servers:
            rules.append(rule)
        limits_a_whole_server = rule.tool == ALL_TOOLS and rule.effect is not Effect.ALLOW
        if limits_a_whole_server:  # which takes the tools of `db__old` along with those of `db`
            rules += [rule._replace(server=name) for name in longer_names.get(rule.server, ())]
    return rules


def _is_skipped(rule: ToolRule, server: str) -> bool:
    if rule.effect is Effect.ALLOW:
        return rule.node.text == f"mcp__{server}" and needs_wildcard(server)
    return "(" in rule.node.text
