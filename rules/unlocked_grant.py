"""A grant is wider than mcplint.lock allows, or is not shown to be within it.

Where there is a lock, every change that `mcplint diff` would call `widens` or `unknown` is
reported, and so is a file that the lock has never seen. No comment, `[[ignore]]`, baseline, option
or severity waives it.

If the change is meant, run `mcplint lock`, and have the new lock reviewed with it.

```json bad mcplint.lock
{"version": 2, "files": {}}
```

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "notes-server"}}}
```

```json good .mcp.json
{"mcpServers": {}}
```
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mcplint.lint.rule import Context, Rule
from mcplint.model.document import Document
from mcplint.model.faults import Fault

if TYPE_CHECKING:  # only a check under a lock pays for importing the comparison
    from mcplint.grants.changes import FileChange

_HELP = "if this is meant, run `mcplint lock`, and have the lock reviewed"
_HELP_IF_MIGRATED = (
    "a lock of version 1 could not record every grant, and one new lock is the upgrade: "
    "run `mcplint lock`, and have it reviewed"
)
_HELP_IF_NOT_FOUND = (
    "if this is meant, run `mcplint lock`; a file that only its name leads to needs `[[include]]`"
)


def check_together(documents: Sequence[Document], context: Context) -> Iterator[Fault]:
    if context.lock is None:
        return
    from mcplint.loading.recognition import is_candidate
    from mcplint.lock.changes import changes_since

    entries = list(changes_since(context.lock, context.files))
    # A job that loads `.mcp.json` has that file's changes too, and one finding says it for both.
    own = {each.change: each.path for each in entries if _is_in_its_own_file(each)}
    for entry in entries:
        change = entry.change
        is_told_elsewhere = own.get(change, entry.path) != entry.path
        if change.effect != "narrows" and change.span and not is_told_elsewhere:
            is_found = not entry.sessions or is_candidate(context.files.absolute(entry.path))
            message = "wider than the lock" if change.effect == "widens" else "not in the lock"
            help = _HELP_IF_MIGRATED if context.lock.lock.is_migrated else _HELP
            yield Fault(
                change.span, message, help if is_found else _HELP_IF_NOT_FOUND, change=entry
            )


def _is_in_its_own_file(entry: "FileChange") -> bool:
    span = entry.change.span
    return span is not None and span.source.path == entry.path


RULE = Rule(
    id="unlocked-grant",
    topic="approval",
    severity="error",
    manual=__doc__,
    stops_a_launch=True,
    cannot_be_waived=True,
    check_together=check_together,
)
