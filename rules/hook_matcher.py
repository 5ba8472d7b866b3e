"""A hook's matcher matches none of the tools that it is meant for.

The client then never runs the hook, so it blocks nothing. A matcher sees only a tool's name, in its
exact case, so neither `bash` nor `Bash(git *)` matches. In Claude Code, one that holds only
letters, digits, `_`, `-`, spaces, `,` and `|` is a list of exact names, so `mcp__db` matches no
tool. Any other is a regular expression, where `*` repeats the character before it and parentheses
make a group.

Write `mcp__db__.*` for all tools of a server, and `mcp__.*__drop` for one tool of any server.

```json bad .claude/settings.json
{"hooks": {"PreToolUse": [
  {"matcher": "mcp__db", "hooks": [{"type": "command", "command": "./guard"}]}
]}}
```

```json good .claude/settings.json
{"hooks": {"PreToolUse": [
  {"matcher": "mcp__db__.*", "hooks": [{"type": "command", "command": "./guard"}]}
]}}
```
"""

import re
from collections.abc import Iterator

from mcplint.analysis.hook_tables import hook_tables
from mcplint.analysis.tool_names import wrong_name
from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.client import Client
from mcplint.model.faults import Fault
from mcplint.model.session import Session
from mcplint.syntax.tree import Scalar, entries_of
from mcplint.values.matchers import TOOL_EVENTS, alternatives, is_a_list_of_names
from mcplint.values.tools import STARTS_LIKE_AN_MCP_TOOL, as_tool_prefix, parse_grant

_ABOUT_A_TOOL = (*TOOL_EVENTS, "BeforeTool", "AfterTool")
# Bash(git push *), Edit(*.py), Edit:*.py or tool == "Bash", but not Task(Create|Update)
_LIKE_A_RULE_OR_A_TEST = (
    r"(?:^|\|)(?P<tool>\w+)(?::|\((?!\?)(?:[^()]*[ :/]|\*|\w+\.\w))|^tool\w* *=="
)
# The `(*` of `mcp__db__drop(*)`, or a `*` at the start
_REPEATS_NOTHING = r"(?:^|(?<!\\)[(|])\*"
# mcp__*__drop or mcp__db__*_table, where a rule's wildcard stands before more of the name
_INNER_WILDCARD = r"mcp__(?:[\w-]+__)?\*[\w-]+\*?"


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    for matcher in session.hook_matchers:
        if is_a_list_of_names(matcher.text):
            yield from _check_names(matcher, session)
        elif "mcp_" in matcher.text:
            yield from _check_expression(matcher)
    if session.settings and session.client.permissions.tools:
        for matcher in _of_tool_events(session):
            yield from _check_built_in_tools(matcher, session.client)


def _of_tool_events(session: Session) -> Iterator[Scalar]:
    for table in hook_tables(session):
        for event in filter(_ABOUT_A_TOOL.__contains__, entries_of(table.events)):
            matchers = (group.scalar("matcher") for group in table.events.items_at(event))
            yield from (each for each in matchers if each and "mcp_" not in each.text)


def _check_built_in_tools(matcher: Scalar, client: Client) -> Iterator[Fault]:
    """A list may name the tools of several clients, so one right name excuses the foreign ones."""
    tools, text = client.permissions.tools, matcher.text
    looks_at_the_call = re.search(_LIKE_A_RULE_OR_A_TEST, text)
    if looks_at_the_call and (looks_at_the_call["tool"] or "Bash") in tools:
        help = "match the name alone, and have the hook look at the call's input"
        yield Fault(matcher.span, "a matcher sees only a tool's name, so this never matches", help)
    names = alternatives(text) if is_a_list_of_names(text) else []
    for name in names:
        wrong = wrong_name(name, client)
        if wrong and wrong.meant not in names and (wrong.meant or tools.isdisjoint(names)):
            message = f"{client.name} has no tool {quote(name)}, so the hook never runs for it"
            help = (
                f"did you mean `{wrong.meant}`?" if wrong.meant else f"use {client.name}'s own name"
            )
            yield Fault(matcher.find(name), message, help, None if wrong.is_certain else "warning")


def _check_names(matcher: Scalar, session: Session) -> Iterator[Fault]:
    servers = {as_tool_prefix(name) for name in [*session.servers, *session.nearby_servers]}
    for name in alternatives(matcher.text):
        is_ours = any(re.match(STARTS_LIKE_AN_MCP_TOOL, word) for word in name.split())
        if is_ours and (help := _how_to_mend(name, servers)):
            message = f"{quote(name)} is no tool's whole name, so the hook never runs for it"
            yield Fault(matcher.find(name), message, help)


def _how_to_mend(name: str, servers: set[str]) -> str | None:
    """None if a tool can have this name."""
    grant = parse_grant(name, servers)
    if " " in name:
        return "put `|` between names"
    if grant is None or not grant.server:
        return "write `mcp__SERVER__TOOL`, or `mcp__SERVER__.*` for all of a server's tools"
    if grant.tool in ("", "*"):
        return f"write {quote(f'mcp__{grant.server}__.*')} for all of a server's tools"
    return None


def _check_expression(matcher: Scalar) -> Iterator[Fault]:
    text = matcher.text
    unescaped = re.sub(r"\\.|\[[^\]\[]*\]", "x", text)
    if re.search(_REPEATS_NOTHING, unescaped) or unescaped.count("(") != unescaped.count(")"):
        message = "this is no regular expression, so the hook never runs"
        yield Fault(matcher.span, message, "match the tool's name alone, with `.*` for any text")
        return
    for part in alternatives(text):
        if re.fullmatch(_INNER_WILDCARD, part):
            message = "in a matcher, `*` only repeats the `_` before it"
            yield Fault(matcher.find(part), message, f"write {quote(part.replace('*', '.*'))}")


RULE = Rule(
    id="hook-matcher", topic="tools", severity="error", manual=__doc__, check_session=check_session
)
