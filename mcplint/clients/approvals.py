"""Reads the approvals that clients keep outside their servers.

What is about one of the file's servers becomes tool rules. The rest is left for `diff` to compare.
"""

from collections import abc
from fnmatch import fnmatchcase
from typing import NamedTuple

from mcplint.formats.format import Grants
from mcplint.formats.shapes import list_at
from mcplint.model.permissions import ALL_TOOLS, Effect, ToolRule, claude_rule
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, entries_of, scalars_of

Servers = abc.Mapping[str, Entry]
AGENT_SETTINGS = ("hooks", "includeMcpJson", "toolAliases", "toolsSettings", "useLegacyMcpJson")
"""What else an agent of Kiro or Amazon Q may do."""
_ZED_EFFECTS = {"allow": Effect.ALLOW, "confirm": Effect.ASK, "deny": Effect.DENY}


class _SplitList(NamedTuple):
    rules: list[ToolRule]
    rest: Entry
    """The entries that the rules do not stand for in full."""


def last_wins(ordered: abc.Sequence[ToolRule]) -> list[ToolRule]:
    """One server's rules, of which the last match decides, as rules that hold in any order.

    The first is for all tools. Where a later rule loosens part of an earlier one, the earlier one
    is left out, so the result never allows less than the client does.
    """
    start = max(index for index, rule in enumerate(ordered) if rule.tool == ALL_TOOLS)
    usual, *exceptions = ordered[start:]
    kept: dict[str, ToolRule] = {}
    for rule in exceptions:
        if "*" in rule.tool:
            kept = {tool: earlier for tool, earlier in kept.items() if not rule.covers(earlier)}
        kept[rule.tool] = rule
    rules = [rule for rule in kept.values() if not _is_loosened(rule, kept.values())]
    if usual.effect is Effect.ALLOW:
        return [usual, *rules]
    if usual.effect is Effect.ASK:
        return rules
    offered = [
        rule._replace(effect=Effect.ONLY) for rule in rules if rule.effect is not Effect.DENY
    ]
    offers_nothing = usual._replace(effect=Effect.ONLY, tool="")
    return rules + (offered or [offers_nothing])


def _is_loosened(rule: ToolRule, ordered: abc.Iterable[ToolRule]) -> bool:
    if "*" not in rule.tool or rule.effect is Effect.ALLOW:
        return False
    rules = list(ordered)
    return any(
        later.effect not in (rule.effect, Effect.DENY) and may_overlap(rule.tool, later.tool)
        for later in rules[rules.index(rule) + 1 :]
    )


def may_overlap(pattern: str, other: str) -> bool:
    start, other_start = (text.replace("?", "*").partition("*")[0] for text in (pattern, other))
    other_has_a_wildcard = other != other_start
    return other_start.startswith(start) or (other_has_a_wildcard and start.startswith(other_start))


def all_unasked(root: Node, servers: Servers) -> Grants:
    """For a client that asks about no tool unless it is told to."""
    return Grants([_for_all(Effect.ALLOW, name, entry.key) for name, entry in servers.items()])


def of_zed(root: Node, servers: Servers) -> Grants:
    """`agent.tool_permissions` has a default, and one for each `mcp:SERVER:TOOL`."""
    agent = root.get("agent")
    entry = entries_of(agent).get("tool_permissions")
    old_switch = agent.scalar("always_allow_tool_actions") if agent else None
    default = entry.value.scalar("default") if entry else None
    usual = _ZED_EFFECTS.get(default.text, Effect.ASK) if default else Effect.ASK
    if default is None and old_switch and old_switch.value is True:
        usual, default = Effect.ALLOW, old_switch
    ordered = {name: [_for_all(usual, name, default or each.key)] for name, each in servers.items()}
    for key, value in entry.value.entries_at("tools").values() if entry else ():
        server, _, tool = key.text.removeprefix("mcp:").partition(":")
        effect = _ZED_EFFECTS.get(value.text_at("default") or "")
        if effect and key.text.startswith("mcp:") and server in servers and "*" not in tool:
            ordered[server].append(ToolRule(effect, server, tool, key, has_wildcards=False))
    return Grants([rule for rules in ordered.values() for rule in last_wins(rules)])


def of_agent(root: Node, servers: Servers) -> Grants:
    """In an agent of Kiro or Amazon Q, `tools` offers and `allowedTools` approves."""
    rules: list[ToolRule] = []
    settings = {}
    if approved := entries_of(root).get("allowedTools"):
        rules, settings["allowedTools"] = _split(approved, servers, Effect.ALLOW, _agent_rules)
    if offered := entries_of(root).get("tools"):
        limits, settings["tools"] = _split(offered, servers, Effect.ONLY, _agent_rules)
        with_tools = {rule.server for rule in limits}
        rules += limits
        rules += [
            ToolRule(Effect.ONLY, name, "", offered.key) for name in servers.keys() - with_tools
        ]
    return Grants(rules, settings)


def of_crush(root: Node, servers: Servers) -> Grants:
    allowed = root.entries_at("permissions").get("allowed_tools")
    if allowed is None:
        return Grants()
    rules, rest = _split(allowed, servers, Effect.ALLOW, _crush_rules)
    return Grants(rules, {"allowed_tools": rest})


def of_qwen(root: Node, servers: Servers) -> Grants:
    """Its `permissions` are lists like Claude Code's."""
    section = entries_of(root).get("permissions")
    if section is None:
        return Grants()
    rules, rest = [], dict(entries_of(section.value))
    for effect in (Effect.ALLOW, Effect.ASK, Effect.DENY):
        if entry := rest.get(effect.value):
            found, rest[effect.value] = _split(entry, servers, effect, _claude_rules)
            rules += found
    return Grants(rules, {"permissions": Entry(section.key, Mapping.of(root.source, rest))})


def _split(
    entry: Entry,
    servers: Servers,
    effect: Effect,
    read: abc.Callable[[Effect, Scalar, Servers], list[ToolRule]],
) -> _SplitList:
    items = scalars_of(entry.value)
    if not isinstance(entry.value.value, list) or len(items) < len(entry.value.value):
        return _SplitList([], entry)
    rules, rest = [], []
    for item in items:
        found = read(effect, item, servers)
        rules += found
        is_about_one_server = len(found) == 1 and str(found[0].server) in item.text
        may_match_more_servers = "*" in item.text.partition("/")[0]
        if not is_about_one_server or may_match_more_servers:
            rest.append(item)
    return _SplitList(rules, Entry(entry.key, list_at(entry.value, rest)))


def _agent_rules(effect: Effect, item: Scalar, servers: Servers) -> list[ToolRule]:
    """`@SERVER`, `@SERVER/TOOL` or `*`. Both parts may hold wildcards."""
    if not item.text.startswith("@") and item.text != "*":
        return []
    pattern, _, tool = item.text.removeprefix("@").partition("/")
    is_a_pattern = "*" in pattern or "?" in pattern
    names = [name for name in servers if fnmatchcase(name, pattern)] if is_a_pattern else [pattern]
    return [ToolRule(effect, name, tool or ALL_TOOLS, item) for name in names if name in servers]


def _crush_rules(effect: Effect, item: Scalar, servers: Servers) -> list[ToolRule]:
    """`mcp_SERVER_TOOL`."""
    return [
        ToolRule(effect, name, item.text.removeprefix(f"mcp_{name}_"), item, has_wildcards=False)
        for name in servers
        if item.text.startswith(f"mcp_{name}_")
    ]


def _claude_rules(effect: Effect, item: Scalar, servers: Servers) -> list[ToolRule]:
    rule = claude_rule(effect, item.text, item, servers)
    return [rule] if rule.server in servers else []


def _for_all(effect: Effect, server: str, node: Scalar) -> ToolRule:
    return ToolRule(effect, server, ALL_TOOLS, node)
