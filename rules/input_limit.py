"""A file is too large or too deep to be checked.

The main limits are 5 MiB, 100 levels of nesting and a million nodes after YAML aliases are
expanded. docs/commands.md lists them all.

The limits keep a crafted file from stalling a commit or a CI job. A file past them has not been
checked, so it does not pass. The other files are still checked.

Split the file, flatten it, or repeat less.

```yaml bad review.yml
review: &all
  mcp_servers: *all
```

```yaml good review.yml
review:
  mcp_servers: {}
```
"""

from collections.abc import Iterator

from mcplint.lint.rule import Context, Rule
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.syntax.failures import OverLimit


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    yield from document.over_limit
    for source in document.sources:
        failure = source.failure
        if isinstance(failure, OverLimit):
            yield Fault(
                source.character(failure.offset),
                failure.message,
                failure.help,
                severity="note" if document.may_be_another_tools else None,
            )


RULE = Rule(
    id="input-limit",
    topic="files",
    severity="error",
    manual=__doc__,
    stops_a_launch=True,
    check_document=check_document,
)
