"""A key is written twice in one mapping.

Some clients refuse the file. The others silently keep the last value, so the settings that a reader
sees first are not the ones in force.

Remove one, merge the two, or rename one.

```json bad .mcp.json
{"mcpServers": {"db": {"command": "db-reader"}, "db": {"command": "db-admin"}}}
```

```json good .mcp.json
{"mcpServers": {"db": {"command": "db-reader"}, "db-admin": {"command": "db-admin"}}}
```
"""

from collections.abc import Iterator

from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.document import Document
from mcplint.model.faults import Fault, Related


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    in_files = [duplicate for source in document.sources for duplicate in source.duplicates]
    for first, second in [*in_files, *document.duplicates]:
        yield Fault(
            second.span,
            f"{quote(second.text)} is written twice, first on line {first.span.line}",
            "keep one of them, or rename one",
            related=(Related(first.span, "first written here"),),
        )


RULE = Rule(
    id="duplicate-key",
    topic="files",
    severity="error",
    manual=__doc__,
    stops_a_launch=True,
    check_document=check_document,
)
