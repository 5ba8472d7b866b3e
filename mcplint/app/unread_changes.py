"""Finds changes to servers that no format reads, and that `diff` therefore cannot compare."""

from collections.abc import Iterator, Sequence

from mcplint.app.discovery import is_in_any, is_left_in
from mcplint.config.settings import Config
from mcplint.files.system import MAX_READ
from mcplint.files.trees import Trees
from mcplint.formats.workspace import Workspace
from mcplint.grants.changes import Change, FileChange
from mcplint.loading import unread_servers
from mcplint.model.document import Document


def unread_changes(
    trees: Trees, named: Sequence[str], configs: Sequence[Config], read: Sequence[Document]
) -> Iterator[FileChange]:
    """`read` are the working tree's documents. A file whose servers are gone grants nothing."""
    files = trees.working_tree
    inside = [path for path in trees.working_paths if is_in_any(path, named or ["."])]
    before = Workspace(trees.commit)
    for document in unread_servers.find(inside, read, Workspace(files), largest=MAX_READ):
        path, new = document.path, document.unread_servers
        is_wanted = is_left_in(files, path, named, configs)
        old = unread_servers.in_file(before, path)
        if is_wanted and new and (old is None or old.written != new.written):
            yield FileChange(path, Change("servers-unread", "unknown", span=new.span), [], [])
