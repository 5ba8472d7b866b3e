"""Reads both sides of a comparison, so that no file can hide a change."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from mcplint.app.discovery import (
    as_included,
    candidates,
    claimed,
    is_in_any,
    named_target,
    not_excluded,
)
from mcplint.app.reading import reading_errors
from mcplint.app.unchanged import Unchanged
from mcplint.clients.ci import CI_KINDS
from mcplint.clients.unread import may_define_servers
from mcplint.config.settings import Config
from mcplint.files.system import MAX_READ, FileSystem, read_if_present
from mcplint.files.trees import Trees
from mcplint.formats.format import Inputs
from mcplint.formats.workspace import Workspace
from mcplint.loading import recognition
from mcplint.loading.documents import LoadTarget, Target, load, without_parts
from mcplint.model.document import Document
from mcplint.model.findings import Finding

_UNPARSED = ("syntax", "input-limit", "duplicate-key")


class Version(NamedTuple):
    documents: list[Document]
    errors: list[Finding]

    def unparsed(self) -> set[str]:
        """The documents that have a file which did not parse, and such files among their parts."""
        broken = {error.path for error in self.errors if error.rule in _UNPARSED}
        parts = {path for document in self.documents for path in document.parts}
        return (parts & broken) | {
            document.path
            for document in self.documents
            if any(source.path in broken for source in document.sources)
        }


class BothVersions(NamedTuple):
    before: Version
    after: Version
    unreadable: set[str]

    def edited(self) -> tuple[list[Document], list[Document]]:
        """The documents of each side, less those that are proved to be the same on both."""
        before, after = self.before.documents, self.after.documents
        same = set(before).intersection(after)
        return [old for old in before if old not in same], [new for new in after if new not in same]


def read_both_versions(
    trees: Trees, named: Sequence[str], configs: Sequence[Config], inputs: Inputs
) -> BothVersions:
    """`named` narrows the comparison to some files and folders.

    A file is left out only if every one of `configs` excludes it. All have the same `includes`.
    """
    unchanged = Unchanged(trees)
    old = _Reader(trees.commit, inputs)
    new = _Reader(unchanged.working_tree, inputs)
    old_targets, new_targets = _targets_of_both(trees, named, configs)
    new.read(new_targets, unchanged.load_and_keep)
    old.read(old_targets, unchanged.load_unless_kept)
    old.read_as_on(new)
    new.read_as_on(old)

    after = new.side()
    before = old.side(without_errors=set() if after.errors else set(after.documents))
    disguised = {
        document.path
        for document in after.documents
        if document.may_be_another_tools and _may_hide_a_change(document.path, trees)
    }
    unparsed = before.unparsed() | after.unparsed()
    unparsed -= {
        document.path
        for document in after.documents
        if document.path in unparsed and _is_an_untouched_bystander(document, trees)
    }
    return BothVersions(before, after, unparsed | disguised)


class _Reader:
    def __init__(self, files: FileSystem, inputs: Inputs) -> None:
        self._files = files
        self._workspace = Workspace(files)
        self._inputs = inputs
        self.documents: dict[str, Document] = {}

    def read(self, targets: list[Target], each: LoadTarget | None = None) -> None:
        for document in load(targets, self._workspace, self._inputs, each):
            self.documents[document.path] = document

    def read_as_on(self, other: "_Reader") -> None:
        """A file that is ours on one side is read on the other, whatever it looks like there."""
        known = {path for path, each in self.documents.items() if each.kind and each.is_read}
        own_parts = {path for document in self.documents.values() for path in document.parts}
        parts = {path for document in other.documents.values() for path in document.parts}
        self.read(
            [
                Target(path, named=False)
                for path in parts - known - own_parts
                if self._is_shared(path)
            ]
        )
        self.read(
            [
                Target(path, named=True, kind=document.kind)
                for path, document in other.documents.items()
                if document.kind and path not in known and self._could_still_be(document, own_parts)
            ]
        )

    def side(self, without_errors: Set[Document] = frozenset()) -> Version:
        documents = without_parts([self.documents[path] for path in sorted(self.documents)])
        in_doubt = [document for document in documents if document not in without_errors]
        return Version(documents, reading_errors(in_doubt, self._files))

    def _is_shared(self, path: str) -> bool:
        """Settings that git now ignores are gone for everyone else."""
        return self._files.exists(path) and not self._files.is_ignored(path)

    def _could_still_be(self, document: Document, own_parts: Set[str]) -> bool:
        """An empty file, or one that is plainly another tool's, has only been replaced."""
        if not document.is_read:  # it may have been read as a part of another
            return document.path not in self.documents and self._is_shared(document.path)
        if document.path in own_parts:
            return False
        if document.kind in CI_KINDS:
            return self._files.exists(document.path)  # it may start the agent in another way
        try:
            return recognition.has_our_words(self._files.read(document.path))
        except OSError:
            return False


def _targets_of_both(
    trees: Trees, named: Sequence[str], configs: Sequence[Config]
) -> tuple[list[Target], list[Target]]:
    """Most paths are on both sides, and most are no format's, so each is looked at once."""
    old, new = trees.commit.paths, trees.working_paths
    wanted = set(claimed(trees.working_tree, {*old, *new}, configs[0]))
    unclaimed = [path for path in new if may_define_servers(trees.working_tree, path, MAX_READ)]
    distinct = list({(config.folder, config.exclude): config for config in configs}.values())
    return (
        _targets(trees.commit, list(wanted.intersection(old)), [], named, distinct),
        _targets(trees.working_tree, list(wanted.intersection(new)), unclaimed, named, distinct),
    )


def _targets(
    files: FileSystem,
    listing: list[str],
    unclaimed: list[str],
    named: Sequence[str],
    configs: Sequence[Config],
) -> list[Target]:
    targets = {}
    for top in named or ["."]:
        if files.is_listed(top) and not files.is_folder(top):
            target = as_included(files, named_target(files, top, kind=None), configs[0])
            targets[target.path] = target
            continue
        inside = [path for path in listing if is_in_any(path, [top])]
        for config in configs:
            in_effect = _unless_it_excludes(config, files, top)
            others = not_excluded(
                files, [path for path in unclaimed if is_in_any(path, [top])], in_effect
            )
            found = [
                *candidates(files, inside, in_effect),
                *(Target(path, named=False) for path in others),
            ]
            for target in found:
                if files.is_listed(target.path):
                    targets.setdefault(target.path, target)
    return sorted(targets.values(), key=lambda target: target.path)


def _unless_it_excludes(config: Config, files: FileSystem, folder: str) -> Config:
    """A folder that the user asks for is compared, as it is checked."""
    excluded = config.excluded()
    if excluded and excluded.matches(files.absolute(folder), is_folder=True):
        return config._replace(exclude=())
    return config


def _may_hide_a_change(path: str, trees: Trees) -> bool:
    """For YAML that is not UTF-8, which the tools that read it may take all the same."""
    data = read_if_present(trees.working_tree, path)
    return data != read_if_present(trees.commit, path) and recognition.has_our_words(data or b"")


def _is_an_untouched_bystander(document: Document, trees: Trees) -> bool:
    """A broken skill or manifest that says nothing of MCP matters only once it is edited."""
    if not document.client or not document.client.role:
        return False
    for source in document.sources:
        data = read_if_present(trees.working_tree, source.path)
        if not data or b"mcp" in data or data != read_if_present(trees.commit, source.path):
            return False
    return True
