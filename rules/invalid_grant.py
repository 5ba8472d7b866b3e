"""A rule for a tool matches nothing, or the Claude CLI would split it into several.

A client skips such a rule and says nothing. That is a warning in `allow`, where each call still
asks, and an error in `ask` and `deny`. In Claude Code, these do nothing:

- A malformed rule: `Bash(curl *` lacks its `)`, and `git push` lacks `Bash(...)`.
- `Bash(git push:* --force)` and `Bash(dd if=:*)`. `:*` works only at the end, after a whole word.
- `Write(secrets/**)`. Only `Read` and `Edit` take a path. `WebFetch` takes only `domain:HOST`.
- `mcp__db__.*`, `mcp_db_query`, a server's tool with parentheses, and an `allow` rule with a
  wildcard for the server.

Gemini CLI cannot exclude a single command. In OpenCode, `"pip": "deny"` gets a note, since it takes
`pip` only with no arguments. So does a skill's shell line that its own rules do not allow.

On the command line, grants are joined into one `--allowedTools` value, which the CLI splits at
commas and spaces. So the tool name `search,Bash` grants Bash. Wildcards work only at the end of a
tool's name: `mcp__*`, `mcp__db*` and `mcp__*__query` grant nothing. A server whose name holds `__`
or ends in `_` must be granted as `mcp__NAME__*`. In gitlab-reviewer, entries of `allowed_domains`
and `allowed_commands` may not be empty or hold parentheses.

In a workflow, it is a warning to grant a tool that one of claude-code-action's own servers lacks,
or to grant such a server in a way that does not start it.

Give each tool an entry of its own, and name its server in full.

```json bad .claude/settings.json
{"permissions": {"deny": ["mcp_db_drop"]}}
```

```json good .claude/settings.json
{"permissions": {"deny": ["mcp__db__drop"]}}
```
"""

import re
from collections.abc import Iterator

from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.client import Dead
from mcplint.model.faults import Fault
from mcplint.model.grants import Effect, Grant
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.tree import Scalar
from mcplint.values.templates import placeholders
from mcplint.values.tools import (
    MAX_TOOL_NAME,
    STARTS_LIKE_AN_MCP_TOOL,
    as_tool_prefix,
    grant_for,
    needs_wildcard,
    parse_grant,
    split_rules,
)

from ._dead_rules import dead_rules, does_nothing, shell_lines_not_allowed

_SEPARATOR = r"[\s,]"
# A character that the CLI never leaves in a tool's full name, and that is no wildcard
_ODD_CHARACTER = r"[^A-Za-z0-9_*-]"


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    if server.client.permissions.granted_by != "server":
        return
    tools = server.listed_tools
    for tool in tools:
        if not placeholders(tool.text) and (fault := _listed_tool_fault(tool, server.name)):
            yield fault
    if not tools and needs_wildcard(server.name) and not server.base:
        message = f"gitlab-reviewer grants no tool of a server named {quote(server.name)}"
        help = "list its `tools`, or choose a name without `__` or a final `_`"
        yield Fault(server.key.span, message, help, "warning")


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    servers = set(map(as_tool_prefix, session.servers)) if session.rules_about_servers else set()
    for rule in session.rules_about_servers:
        is_known = not (session.in_ci and "${{" in rule.node.text)
        if is_known and (help := _how_to_mend(rule, session, servers)):
            yield does_nothing(rule, Dead(help))
    yield from dead_rules(session)
    yield from shell_lines_not_allowed(session)
    for entry in session.allowed_tools:
        if not placeholders(entry.text) and (fault := _allowed_tool_fault(entry, session)):
            yield fault
    if session.in_ci:
        yield from (fault._replace(severity="warning") for fault in session.in_ci.idle_grants)
    if session.review is None:
        return
    for entry in [*session.review.domains, *session.review.commands]:
        if "(" in entry.text or ")" in entry.text:
            message = "a parenthesis here can end the rule early and grant other tools"
            yield Fault(entry.span, message, "write the bare domain or command pattern")
        elif not entry.text.strip():
            yield Fault(entry.span, "this entry is empty", "remove it")


def _listed_tool_fault(entry: Scalar, server: str) -> Fault | None:
    """What is wrong with an entry of a server's `tools`."""
    tool = entry.text
    prefix = f"mcp__{server}__"
    if re.search(_SEPARATOR, tool):
        return _is_split(entry)
    if "(" in tool or ")" in tool:
        message = "a parenthesis here changes how the CLI splits the grants"
        return Fault(entry.span, message, "write the name alone")
    if not tool:
        return _grants_nothing(entry, "write a tool's name")
    if tool.startswith(prefix):
        return _grants_nothing(entry, f"write the name alone, as {quote(prefix)} is put before it")
    if len(grant_for(server, tool)) > MAX_TOOL_NAME:
        return _is_too_long(entry)
    return None


def _allowed_tool_fault(entry: Scalar, session: Session) -> Fault | None:
    """What is wrong with an entry of a step's `allowed_tools`."""
    text = entry.text.strip()
    if len(split_rules(text)) > 1:
        return _is_split(entry)
    if text.rfind("(") > text.rfind(")"):
        message = "this `(` is never closed, so it takes in the grants after it"
        after = entry.source.text[entry.end : entry.source.line(entry.span.line).end]
        is_split_at_a_space = session.in_ci is not None and ")" in after
        help = (
            "put the list in quotes, as a space ends it" if is_split_at_a_space else "add the `)`"
        )
        return Fault(entry.span, message, help)

    grant = parse_grant(text, session.servers)
    if grant is None:
        if text == "*" or re.match(STARTS_LIKE_AN_MCP_TOOL, text):
            return _grants_nothing(entry, "write `mcp__SERVER__TOOL`, or a built-in tool")
        return None
    if "*" in grant.server or not grant.server:
        help = "name the server in full: `mcp__SERVER` or `mcp__SERVER__TOOL`"
        return _grants_nothing(entry, help)
    lacks_wildcard = text == f"mcp__{grant.server}" and needs_wildcard(grant.server)
    if not grant.tool or lacks_wildcard:
        all_tools = quote(f"mcp__{grant.server}__*")
        return _grants_nothing(entry, f"write {all_tools} for all of its tools")
    return _is_too_long(entry) if len(text) > MAX_TOOL_NAME else None


def _how_to_mend(rule: Grant, session: Session, servers: set[str]) -> str | None:
    """For an entry of a settings file. None if the entry works."""
    text, is_allow = rule.node.text, rule.effect is Effect.ALLOW
    named = parse_grant(text, servers)
    if named is None:
        is_a_glob = text.startswith(("*", "mcp_*")) and not is_allow
        return None if is_a_glob else "write `mcp__SERVER` or `mcp__SERVER__TOOL`"
    server, tool = named
    if "(" in text:
        return "remove the parentheses: a rule cannot look at the arguments of a server's tool"
    if not server or (is_allow and "*" in server):
        return "name the server in full: `mcp__SERVER` or `mcp__SERVER__TOOL`"
    # `unknown-server` reports a server's own name where the CLI writes it another way.
    is_own_name = server in session.servers or server in session.nearby_servers
    checked = tool if is_own_name else text
    if odd := re.search(_ODD_CHARACTER, checked):
        return (
            f"no tool's name holds {_describe(odd[0])}: write `mcp__SERVER__TOOL`, or `*` for TOOL"
        )
    lacks_wildcard = is_allow and text == f"mcp__{server}" and needs_wildcard(server)
    if not tool or lacks_wildcard:
        return f"write {quote(f'mcp__{server}__*')} for all of its tools"
    return None


def _describe(character: str) -> str:
    return "a space" if character.isspace() else quote(character)


def _is_split(entry: Scalar) -> Fault:
    message = "the CLI splits this into several grants"
    return Fault(entry.span, message, "give each tool an entry of its own")


def _is_too_long(entry: Scalar) -> Fault:
    message = f"the CLI drops a tool whose full name is over {MAX_TOOL_NAME} characters"
    return Fault(entry.span, message, "shorten it")


def _grants_nothing(entry: Scalar, help: str) -> Fault:
    return Fault(entry.span, "this grants nothing", help)


RULE = Rule(
    id="invalid-grant",
    topic="tools",
    severity="error",
    manual=__doc__,
    stops_a_launch=True,
    check_server=check_server,
    check_session=check_session,
)
