"""A rule names a tool that its client or its server does not have.

In Claude Code, Gemini CLI and OpenCode, a built-in tool's name is reported if it is close to a
known one, as `bash` is to `Bash`, or if it is another client's. Any other name may be a new tool's.

For a server, this needs the tools that `mcplint lock --probe` records. A grant that matches none of
them is an error: it is misspelt, or the server has renamed the tool. A rule that denies a tool, or
asks before it, may be a precaution. It is a warning if a real tool has nearly that name, since that
tool is then not held back, and otherwise a note.

Correct the name. If the server has changed, run `mcplint lock --probe`.

```json bad mcplint.lock
{
  "version": 1, "root": ".", "exclude": [], "include": [], "faulty": {},
  "files": {
    ".codex/config.toml": {
      "kind": "codex",
      "servers": {"notes": {"fields": {"command": "notes-server"}}},
      "shared": ["notes"],
      "sessions": [{"name": "Codex", "folder": "."}]
    }
  },
  "probed": [
    {
      "path": ".codex/config.toml", "server": "notes",
      "launch": "sha256:3fc6fb47901ca09237f4c9af765dca00",
      "tools": [{"name": "search", "inputSchema": {"type": "object"}}]
    }
  ]
}
```

```toml bad .codex/config.toml
[mcp_servers.notes]
command = "notes-server"
enabled_tools = ["serach"]
```

```toml good .codex/config.toml
[mcp_servers.notes]
command = "notes-server"
enabled_tools = ["search"]
```
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mcplint.analysis.tool_names import WrongName, wrong_name
from mcplint.base.terminal import all_visible
from mcplint.base.words import closest, either, quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.calls import written_name
from mcplint.model.client import Client
from mcplint.model.document import Document
from mcplint.model.faults import Fault, Severity, unsafe
from mcplint.model.grants import Effect, Grant
from mcplint.model.session import Session
from mcplint.syntax import edits
from mcplint.syntax.tree import Span
from mcplint.values.patterns import is_plain, shown

from ._dead_rules import written_rules

if TYPE_CHECKING:  # only a check under a lock pays for this import
    from mcplint.lock.probed_tools import DeadRule

_IF_CHANGED = "if the server has changed, run `mcplint lock --probe`"


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    if context.lock is None:
        return
    from mcplint.lock.probed_tools import dead_rules, name_in_rules, probed_servers

    records = probed_servers(document, context.lock.lock, context.files)
    for session in document.sessions:
        for server, record in records.items():
            if session.servers.get(server.name) is server:
                for rule in dead_rules(session, server.name, record.offer):
                    names = [name_in_rules(tool, session.client) for tool in record.offer.tools]
                    yield _fault(rule, server.name, names)


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    if not session.client.permissions.tools or not session.settings:
        return
    for rule in written_rules(session):
        is_a_list = bool(rule.but) and rule.scope == "*"
        written = map(written_name, rule.but if is_a_list else rule.calls)
        names = dict.fromkeys(name.partition("(")[0].strip() for name in written if name)
        wrong = {name: found for name in names if (found := wrong_name(name, session.client))}
        if wrong:
            yield _of_built_in_tools(rule, wrong, session.client, is_a_list)
        elif (
            any(map(_is_a_bare_command, names))
            and rule.effect is not Effect.ALLOW
            and not is_a_list
        ):
            yield from _bare_command(rule, session)


def _is_a_bare_command(name: str) -> bool:
    return name.isalpha() and name.islower()


def _bare_command(rule: Grant, session: Session) -> Iterator[Fault]:
    """Where every tool's name starts with a capital, such a word is meant as a command."""
    if all(tool[0].isupper() for tool in session.client.permissions.tools):
        message = (
            f"{session.client.name} has no tool {quote(rule.scope)}, so this holds nothing back"
        )
        yield Fault(rule.span, message, f"for a command, write {quote(f'Bash({rule.scope} *)')}")


def _of_built_in_tools(
    rule: Grant, wrong: dict[str, WrongName], client: Client, is_a_list: bool
) -> Fault:
    name, (meant, owner, is_certain) = next(iter(wrong.items()))
    message = f"{client.name} has no tool {either(map(quote, wrong))}"
    help = (
        f"did you mean `{meant}`?"
        if meant
        else f"that is a name of {owner}'s: use {client.name}'s own"
    )
    if is_a_list:
        source, start = rule.span.source, rule.span.start
        start = max(source.text.find(name, start), start)
        return Fault(Span(source, start, start + len(name)), message, help, "warning")
    is_a_limit = rule.effect is not Effect.ALLOW
    edit = (
        edits.substitute(rule.node, 0, name, meant)
        if meant and rule.node.text.startswith(name)
        else None
    )
    return Fault(
        rule.span,
        f"{message}, so this holds nothing back" if is_a_limit else message,
        help,
        "error" if is_a_limit and is_certain else "warning",
        fix=unsafe(edit) if is_certain else None,
    )


def _fault(rule: "DeadRule", server: str, names: list[str]) -> Fault:
    nearest = closest(shown(rule.tool).replace("*", ""), names)
    lacks = "no tool" if is_plain(rule.tool) else "no tool that matches"
    message = f"{quote(server)} has {lacks} {quote(shown(rule.tool))}"
    help = (
        f"did you mean {quote(all_visible(nearest))}?" if nearest else f"remove it; {_IF_CHANGED}"
    )
    severity: Severity = "error"
    if rule.effect in (Effect.DENY, Effect.ASK):
        message += ", so this holds nothing back"
        severity = "warning" if nearest else "note"
    return Fault(rule.node.span, message, help, severity)


RULE = Rule(
    id="unknown-tool",
    topic="tools",
    severity="error",
    manual=__doc__,
    check_document=check_document,
    check_session=check_session,
)
