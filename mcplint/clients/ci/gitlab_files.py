"""Puts a GitLab pipeline together, from its local includes, `extends` and `!reference`."""

import re

from mcplint.base.paths import folder_of, join
from mcplint.clients.ci.job import is_in_the_checkout
from mcplint.formats.budget import OverBudget
from mcplint.formats.draft import Draft
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Sequence, Source, entries_of

_MAX_FILES = 150
_MAX_NESTING = 11
"""GitLab's own limits."""
_MAX_FOLDER_DEPTH = 20

Entries = dict[str, Entry]


def items_of(node: Node | None) -> list[Node]:
    """Many of GitLab's keys take one value or a list."""
    if node is None or node.value is None:
        return []
    return node.items if isinstance(node, Sequence) else [node]


class Pipeline:
    def __init__(self, draft: Draft, path: str) -> None:
        self.sources: list[Source] = []
        self.unread_parts: list[Node] = []
        """What can change any job: other projects' files, and the inputs of a file."""
        self._draft = draft
        self._jobs: dict[str, Entries] = {}
        self.entries = self._read_file(path)

    def job(self, name: str, nesting: int = 0) -> Entries:
        """With all that it extends."""
        if name not in self.entries or nesting > _MAX_NESTING:
            return {}
        if name not in self._jobs:
            node = self.entries[name].value
            entries: Entries = {}
            for parent in items_of(node.get("extends")):
                self._draft.budget.inherit(node, len(entries) + 1)
                entries = _merged(entries, self.job(str(parent.value), nesting + 1))
            self._jobs[name] = _merged(entries, entries_of(node))
        return self._jobs[name]

    def resolved(self, node: Node | None, nesting: int = 0) -> Node | None:
        """What a `!reference` stands for. Any other node stands for itself."""
        if not isinstance(node, Sequence) or not node.span.text.startswith("!reference"):
            return node
        if not node.items or nesting > _MAX_NESTING:
            return None
        name, *keys = [str(item.value) for item in node.items]
        target: Node | None = Mapping.of(node.source, self.job(name))
        for key in keys:
            target = target.get(key) if target else None
        return self.resolved(target, nesting + 1)

    def flattened(self, node: Node | None, nesting: int = 0) -> list[Node]:
        """The entries of a script or of `rules`, which may hold lists."""
        target = self.resolved(node)
        if node is None or nesting > _MAX_NESTING:
            return []
        self._draft.budget.inherit(node, 10)
        if not isinstance(target, Sequence):
            return items_of(target)
        return [entry for item in target.items for entry in self.flattened(item, nesting + 1)]

    def _read_file(self, path: str) -> Entries:
        source = self._draft.workspace.source(path, "yaml")
        if source in self.sources:
            return {}
        self.sources.append(source)
        root = source.root
        if root and root.get("spec") and source.later_documents:
            self.unread_parts.append(root)
            root = source.later_documents[0]
        entries: Entries = {}
        for include in items_of(root.get("include") if root else None):
            for included in self._paths_of(include):
                if len(self.sources) > _MAX_FILES:
                    raise OverBudget(include, "this includes over 150 files", "include fewer")
                entries = _merged(entries, self._read_file(included))
        return _merged(entries, entries_of(root))

    def _paths_of(self, include: Node) -> list[str]:
        written = include if isinstance(include, Scalar) else include.scalar("local")
        is_local = written is not None and not re.search(r"://|\$", written.text)
        if not is_local or len(entries_of(include)) > 1:
            self.unread_parts.append(include)
        if (
            written is None
            or not is_local
            or not is_in_the_checkout(join(written.text.lstrip("/")))
        ):
            return []
        path = join(self._draft.project_folder, written.text.lstrip("/"))
        if "*" not in path:
            self._draft.consulted.add(path)
            return [path] if self._draft.workspace.exists(path) else []
        pattern = re.escape(path).replace(r"\*\*", ".*").replace(r"\*", "[^/]*")
        below = self._files_below(folder_of(path.partition("*")[0]), _MAX_FOLDER_DEPTH)
        return [candidate for candidate in below if re.fullmatch(pattern, candidate)]

    def _files_below(self, folder: str, depth: int) -> list[str]:
        self._draft.consulted.add(folder)
        try:
            listing = self._draft.workspace.files.list_folder(folder)
        except (OSError, ValueError):
            return []
        found = []
        for name, kind in sorted(listing.items()):
            if kind != "folder":
                found.append(join(folder, name))
            elif depth > 0 and name != ".git":
                found += self._files_below(join(folder, name), depth - 1)
        return found


def _merged(base: Entries, over: Entries) -> Entries:
    """Mappings are merged key by key. Anything else is replaced."""
    merged = base | over
    for name in base.keys() & over.keys():
        old, (key, new) = base[name].value, over[name]
        if isinstance(old, Mapping) and isinstance(new, Mapping):
            both = Mapping.of(new.source, _merged(old.entries, new.entries))
            both.start, both.end = new.start, new.end
            merged[name] = Entry(key, both)
    return merged
