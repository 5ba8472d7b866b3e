"""A file looks like a client's settings, and lies where that client does not look.

Nothing in it has any effect. Claude Code takes a project's servers only from `.mcp.json` at its
root, its hooks only from its settings, and a skill only from `.claude/skills/NAME/SKILL.md`. Gemini
CLI reads a project's `.gemini/policies` only if `policyPaths` names that folder.

Move the file. One that a manifest or a CI job names is not reported.

```json bad .claude/.mcp.json
{"mcpServers": {"notes": {"command": "notes-server"}}}
```

```json good .claude/.mcp.json
{"mcpServers": {}}
```

```json good .mcp.json
{"mcpServers": {"notes": {"command": "notes-server"}}}
```
"""

from collections.abc import Iterator, Sequence

from mcplint.base.paths import folder_of, join, with_parents
from mcplint.clients.misplaced import misplaced
from mcplint.files.system import FileSystem, read_if_present
from mcplint.lint.rule import Context, Rule
from mcplint.model.document import Document
from mcplint.model.faults import Fault


def check_together(documents: Sequence[Document], context: Context) -> Iterator[Fault]:
    suspects = [each for each in documents if not each.is_read or each.path.endswith("/.mcp.json")]
    used = (
        {source.path for each in documents for source in each.sources if source is not each.source}
        if suspects
        else ()
    )
    for document in suspects:
        place = misplaced(document.path, document.source.text)
        if place and document.path not in used and not _has_a_reason(document.path, context.files):
            message = f"{place.client} does not look for this file here"
            yield Fault(document.source.character(0), message, f"move it to {place.right_place}")


def _has_a_reason(path: str, files: FileSystem) -> bool:
    """It is a part of a skill or a plugin further up, or Gemini's settings name its folder."""
    if "/policies/" in path:
        return b"olicyPaths" in (read_if_present(files, join(path, "../../settings.json")) or b"")
    above = with_parents(
        folder_of(folder_of(path)) if path.endswith("SKILL.md") else folder_of(path)
    )
    marks = ("SKILL.md", ".claude-plugin")
    inside = [folder for folder in above if ".claude/" in f"{folder}/"]
    return any(files.exists(join(folder, mark)) for folder in inside for mark in marks)


RULE = Rule(
    id="misplaced-file",
    topic="files",
    severity="warning",
    manual=__doc__,
    check_together=check_together,
)
