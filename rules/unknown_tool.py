"""A grant or a deny rule names a tool that its server does not have.

This needs the tools that `mcplint lock --probe` records. A grant that matches none of them is an
error: it is misspelt, or the server has renamed the tool. A rule that denies a tool, or asks before
it, may be a precaution. It is a warning if a real tool has nearly that name, since that tool is
then not held back, and otherwise a note.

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

from mcplint.base.terminal import all_visible
from mcplint.base.words import closest, quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.document import Document
from mcplint.model.faults import Fault, Severity
from mcplint.model.grants import Effect
from mcplint.values.patterns import is_plain, shown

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
)
