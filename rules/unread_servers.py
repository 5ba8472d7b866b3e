"""A file defines servers where no known client reads them, so they are not checked.

Either the file is in the wrong place, as `.claude/mcp.json` is, and its servers never start. Or a
script hands it to a client, and they start without any rule or policy having seen them. A file is
not reported if another one that is checked pulls it in, as a workflow's `--mcp-config` does.

Move the servers to where their client looks, or name the file and its kind under `[[include]]` in
mcplint.toml. If it is only an example, list it under `exclude`.

```json bad tools/servers.json
{"mcpServers": {"notes": {"command": "notes-server"}}}
```

```toml good mcplint.toml
[[include]]
path = "tools/servers.json"
kind = "claude-code"
```
"""

from collections.abc import Iterator

from mcplint.clients.misplaced import misplaced
from mcplint.lint.rule import Context, Rule
from mcplint.model.document import Document
from mcplint.model.faults import Fault


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    if not document.is_read and document.sessions and "servers" in document.sessions[0].settings:
        if misplaced(document.path, document.source.text):
            return
        yield Fault(
            document.sessions[0].span,
            "no known tool reads servers from this file, so they are not checked",
            "if one does, name the file and its kind under `[[include]]` in mcplint.toml",
        )


RULE = Rule(
    id="unread-servers",
    topic="files",
    severity="note",
    manual=__doc__,
    check_document=check_document,
)
