"""Spares the reading of a commit's file, where it is proved to give the working tree's document.

A reader knows nothing but the answers that its workspace gives. If the commit has the same answer
to every question that the reader asked of the working tree, it would make the same document.
"""

from typing import NamedTuple

from mcplint.files.trees import Trees
from mcplint.files.watched import Watched
from mcplint.formats.format import Inputs
from mcplint.formats.schemas import Schema
from mcplint.formats.validation import Validation
from mcplint.formats.workspace import Workspace
from mcplint.loading.documents import Target, load_target
from mcplint.model.client import Client
from mcplint.model.document import Document
from mcplint.syntax.tree import Source


class _Loaded(NamedTuple):
    document: Document | None
    was_asked_for: dict[str, bool]
    """What its reader was told about other files."""


class Unchanged:
    """Its two ways to load a target are for `load`. The working tree must be loaded first."""

    def __init__(self, trees: Trees) -> None:
        self.working_tree = Watched(trees.working_tree, trees.commit)
        self._loaded: dict[Target, _Loaded] = {}

    def load_and_keep(
        self, target: Target, workspace: Workspace, inputs: Inputs
    ) -> Document | None:
        """`workspace` must read from `working_tree`."""
        files = self.working_tree
        files.asked.clear()
        own = _WorkspaceOfOneTarget(files, workspace)
        document = load_target(target, own, inputs)
        if files.asked.isdisjoint(files.differing):
            self._loaded[target] = _Loaded(document, own.was_asked_for)
        return document

    def load_unless_kept(
        self, target: Target, workspace: Workspace, inputs: Inputs
    ) -> Document | None:
        """`workspace` is the commit's."""
        kept = self._loaded.get(target)
        if kept and all(workspace.is_asked_for(p) == was for p, was in kept.was_asked_for.items()):
            return kept.document
        return load_target(target, workspace, inputs)


class _WorkspaceOfOneTarget(Workspace):
    """It remembers nothing from other targets but their trees, so no question goes unseen."""

    def __init__(self, files: Watched, shared: Workspace) -> None:
        super().__init__(files)
        self._asked = files.asked
        self._shared = shared
        self.was_asked_for: dict[str, bool] = {}

    def source(self, path: str, language: str, data: bytes | None = None) -> Source:
        self._asked.add(path)
        return self._shared.source(path, language, data)

    def validation(self, source: Source, schema: Schema, client: Client) -> Validation:
        return self._shared.validation(source, schema, client)

    def may_hold(self, folder: str, name: str) -> bool:
        """A folder's listing differs at any untracked file, so each name is asked for alone."""
        return True

    def is_asked_for(self, path: str) -> bool:
        self.was_asked_for[path] = self._shared.is_asked_for(path)
        return self.was_asked_for[path]
