"""mcplint.lock allows more than the files do.

What was taken away could come back without a new approval. This is reported only for the files that
were checked.

Run `mcplint lock`.

```json bad mcplint.lock
{
  "version": 2,
  "files": {".mcp.json": {"kind": "claude-code", "servers": {"notes": {"command": "notes-server"}}}}
}
```

```json bad .mcp.json
{"mcpServers": {}}
```

```json good .mcp.json
{"mcpServers": {"notes": {"command": "notes-server"}}}
```
"""

from collections.abc import Iterator, Sequence

from mcplint.lint.rule import Context, Rule
from mcplint.model.document import Document
from mcplint.model.faults import Fault


def check_together(documents: Sequence[Document], context: Context) -> Iterator[Fault]:
    if context.lock is None:
        return
    from mcplint.lock.changes import changes_since

    for entry in changes_since(context.lock, context.files):
        if entry.change.effect == "narrows" and entry.change.span:
            help = "run `mcplint lock`, so that it cannot come back unseen"
            yield Fault(entry.change.span, "the lock allows more", help, change=entry)


RULE = Rule(
    id="stale-lock",
    topic="approval",
    severity="note",
    manual=__doc__,
    check_together=check_together,
)
