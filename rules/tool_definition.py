"""A server defines a tool in a way that clients refuse, or that hides text from people.

This needs the definitions that `mcplint lock --probe` records. The Claude CLI drops a faulty tool,
and does not tell its user.

- Errors: a name that is listed twice, or that equals another once unusual characters become `_`; an
  input schema that is not of type `object`, or is not valid JSON Schema 2020-12; control
  characters, tag characters and bidirectional overrides in any text. For Claude, also a full name
  of more than 128 characters, and a parameter's name outside `[a-zA-Z0-9_.-]{1,64}`.
- Warnings: a full name that is longer than its client takes; `anyOf`, `oneOf` or `allOf` at the top
  of an input schema; zero-width spaces, Hangul fillers and runs of variation selectors. For VS
  Code, also an array with no `items`.
- A note: a description of more than 4,096 characters, where Claude cuts it.

A shorter name for the server mends a long name. The rest is for the server's makers to mend. Do not
use a server that hides text.

```json bad mcplint.lock
{
  "version": 1, "root": ".", "exclude": [], "include": [], "faulty": {},
  "files": {
    ".mcp.json": {
      "kind": "claude-code",
      "servers": {"notes": {"fields": {"command": "notes-server"}}},
      "shared": ["notes"],
      "sessions": [{"name": "Claude Code", "folder": "."}]
    }
  },
  "probed": [
    {
      "path": ".mcp.json", "server": "notes",
      "launch": "sha256:3fc6fb47901ca09237f4c9af765dca00",
      "tools": [{"name": "search", "inputSchema": {"type": "string"}}]
    }
  ]
}
```

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "notes-server"}}}
```

```json good .mcp.json
{"mcpServers": {}}
```
"""

from collections.abc import Iterator

from mcplint.lint.rule import Context, Rule
from mcplint.model.document import Document
from mcplint.model.faults import Fault


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    if context.lock is None or not context.lock.lock.probed:
        return
    from mcplint.lock.probed_tools import probed_servers

    from ._tool_definitions import flaws_of

    for server, record in probed_servers(document, context.lock.lock, context.files).items():
        for flaw in flaws_of(server, record):
            yield Fault(server.key.span, flaw.message, flaw.help, flaw.severity)


RULE = Rule(
    id="tool-definition",
    topic="tools",
    severity="error",
    manual=__doc__,
    check_document=check_document,
)
