"""Follows the `imports` of an agentic workflow."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mcplint.base.paths import folder_of, join
from mcplint.base.words import quote
from mcplint.formats.draft import Draft
from mcplint.model.faults import Fault
from mcplint.syntax.tree import Node, Scalar, Source

# In the body: `{{#import shared/a.md}}`, or the older `@include? shared/a.md`
_DIRECTIVE = (
    r"(?m)^[ \t]*(?:\{\{#import|@include|@import)(?P<optional>\?)?[ \t:]+(?P<path>[^\s}]+)"
    r"[ \t]*(?:\}\})?[ \t]*\r?$"
)


class Imports(NamedTuple):
    sources: list[Source]
    """In the order in which they are met."""
    unread: list[Scalar]
    """Those that are missing, or are in another repository."""


def follow(draft: Draft) -> Imports:
    found = Imports([], [])
    waiting, seen = [draft.source], {draft.path}
    for importer in waiting:  # the list grows as imports are found
        for named in _named_by(importer):
            path = _find(draft, importer, named)
            if path is None:
                found.unread.append(named)
            elif path not in seen:
                seen.add(path)
                source = _open(draft, path)
                found.sources.append(source)
                waiting.append(source)
    return found


def items_of(root: Node) -> list[Node]:
    imports = root.get("imports")
    return root.items_at("imports") or (imports.items_at("aw") if imports else [])


def _named_by(source: Source) -> Iterator[Scalar]:
    if source.root is None:
        return
    for item in items_of(source.root):
        named = item if isinstance(item, Scalar) else item.scalar("uses") or item.scalar("path")
        if named and named.text:
            yield named
    for match in re.compile(_DIRECTIVE).finditer(source.text, source.body_start or 0):
        text = match["path"] + (match["optional"] or "")
        yield Scalar(source, text, text).placed(*match.span("path"))


def _find(draft: Draft, importer: Source, named: Scalar) -> str | None:
    written = named.text.removesuffix("?").partition("#")[0]
    if written.startswith((".github/", "/")):
        paths = [join(draft.project_folder, written.lstrip("/"))]
    else:
        workflows = join(draft.project_folder, ".github/workflows")
        paths = [join(folder, written) for folder in (folder_of(importer.path), workflows)]
    paths = [path for path in paths if draft.workspace.stays_inside(path, draft.project_folder)]
    if not paths:
        message = "this import leads out of the repository, so its servers are not checked"
        draft.missing_files.append(Fault(named.span, message, "correct the path", "error"))
        return None
    draft.consulted.update(paths)
    if path := next(filter(draft.workspace.files.is_listed, paths), None):
        return path
    if "@" in written:
        message = "this import is in another repository, so its servers are not checked"
        draft.missing_files.append(Fault(named.span, message, "check it where it is kept", "note"))
    elif not named.text.endswith("?"):
        message = f"{quote(paths[0])} does not exist, so its servers are not checked"
        help = "correct the path, or restore the file"
        draft.missing_files.append(Fault(named.span, message, help, "warning"))
    return None


def _open(draft: Draft, path: str) -> Source:
    syntax = "yaml" if path.endswith((".yml", ".yaml")) else draft.format.syntax
    source = draft.workspace.source(path, syntax)
    draft.include(source, draft.format)
    return source
