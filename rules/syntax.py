"""A file cannot be read as its format.

Its client will not load it either, so none of its servers start. The message names the cause: a
tab, an open quote, a comment in strict JSON, a byte order mark that the client refuses, or text
that is not UTF-8. Values on the line that is shown are masked, as mcplint cannot tell which of them
are secret. A YAML file that is found in a folder and cannot be opened or decoded may be another
tool's, and gets a note unless it is plainly one of ours.

Mend what the message names, and check again: nothing else in the file has been checked yet.

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "notes-server",}}}
```

```json good .mcp.json
{"mcpServers": {"notes": {"command": "notes-server"}}}
```
"""

from collections.abc import Iterator

from mcplint.lint.rule import Context, Rule
from mcplint.model.client import Client
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.syntax.failures import OverLimit
from mcplint.syntax.tree import Source


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    for source, client in document.sources.items():
        failure = source.failure
        if isinstance(failure, OverLimit):
            continue  # `input-limit` reports this
        if failure:
            yield Fault(
                source.character(failure.offset),
                failure.message,
                failure.help,
                severity="note" if document.may_be_another_tools else None,
            )
        elif client:
            yield from _check_parsed_file(source, client)


def _check_parsed_file(source: Source, client: Client) -> Iterator[Fault]:
    if source.bom and not client.parsing.accepts_bom:
        message = f"{client.name} cannot read a file that starts with a byte order mark (BOM)"
        yield Fault(source.character(0), message, "save it as UTF-8 without a BOM")
    elif source.syntax == "toml" and not source.text.strip():
        yield Fault(source.character(0), "the file is empty", "restore it, or delete it")


RULE = Rule(
    id="syntax",
    topic="files",
    severity="error",
    manual=__doc__,
    stops_a_launch=True,
    check_document=check_document,
)
