"""A file that another one names is absent, or pipelines call each other in a circle.

A CodeGenesis pipeline would fail when it gets there, perhaps after earlier steps have done paid
work. Paths start from the folder of the pipeline that names them. A `context` is a YAML file, with
or without its suffix, or a folder.

A file of servers that a plugin names, and an agentic workflow's import, is a warning when it is
absent. One that mcplint cannot open, such as an MCPB bundle or another repository's file, gets a
note.

A file that an agent in CI is given with `--mcp-config` or `--settings` is an error when it is
absent, unless an earlier step may have written it.

Correct the path, restore the file, or break the circle.

```yaml bad flow.yml
steps:
  - {name: Plan, context: contexts/planner}
```

```yaml good flow.yml
steps:
  - {name: Plan, prompt: Plan the release.}
```
"""

from collections.abc import Iterable

from mcplint.lint.rule import Context, Rule
from mcplint.model.document import Document
from mcplint.model.faults import Fault


def check_document(document: Document, context: Context) -> Iterable[Fault]:
    return document.missing_files


RULE = Rule(
    id="missing-file",
    topic="files",
    severity="error",
    manual=__doc__,
    stops_a_launch=True,
    check_document=check_document,
)
