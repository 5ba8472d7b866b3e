"""Finds changes to the files that are known to grant something, and that no format reads."""

from collections.abc import Iterator, Sequence, Set

from mcplint import syntax
from mcplint.app.discovery import is_in_any, is_left_in
from mcplint.app.sides import read_if_present
from mcplint.config.settings import Config
from mcplint.files.expanding import expand
from mcplint.files.system import FileSystem
from mcplint.files.trees import Trees
from mcplint.grants.changes import Change, FileChange

PATTERNS = {
    ".codex": ("agents/*.toml", "hooks.json", "rules/*.rules"),
    ".cursor": ("hooks.json",),
    ".gemini": ("agents/*.md", "policies/*.toml"),
    ".github": ("hooks/*.json",),
    ".opencode": (
        *("agent/**/*.md", "plugin/*", "tool/*"),
        *("agents/**/*.md", "plugins/*", "tools/*"),
    ),
}
"""By the client's folder that they start in."""
_SYNTAXES = {"json": "json+comments+commas", "md": "front_matter", "toml": "toml"}
_GRANT_NOTHING = ("color", "description", "developer_instructions", "model", "temperature")


def opaque_changes(
    trees: Trees, named: Sequence[str], configs: Sequence[Config], compared: Set[str]
) -> Iterator[FileChange]:
    """`compared` are dealt with elsewhere. A deleted file counts, as it may have held limits."""
    before, after = trees.commit, trees.working_tree
    old_paths = _matching(before, before.paths)
    new_paths = _matching(after, trees.working_paths)
    for path in sorted((old_paths | new_paths) - compared):
        is_wanted = is_left_in(after, path, named, configs)
        if not is_wanted or not is_in_any(path, named or ["."]):
            continue
        if _meaning(before, path) == _meaning(after, path):
            continue
        is_one_persons = path not in old_paths and after.is_ignored(path)
        if not is_one_persons:
            yield FileChange(path, Change("file-unread", "unknown"), [], [])


def _matching(files: FileSystem, listing: Sequence[str]) -> set[str]:
    """The clients' folders are searched anew, since git does not list what is behind a link."""
    folders = {}
    for path in listing:
        if path.startswith(".") or "/." in path:
            names = path.split("/")
            for depth, name in enumerate(names, start=1):
                if name in PATTERNS:
                    folders["/".join(names[:depth])] = PATTERNS[name]
    return {
        path
        for folder, patterns in folders.items()
        for pattern in patterns
        for path in expand(files, folder, pattern)
    }


def _meaning(files: FileSystem, path: str) -> str | bytes | None:
    """The file less its layout and its prompt. The order of keys may matter, so it is kept."""
    data = read_if_present(files, path)
    language = _SYNTAXES.get(path.rpartition(".")[2])
    if data is None or language is None:
        return data
    source = syntax.parse(path, data, language)
    if source.root is None or source.duplicates or not isinstance(source.root.value, dict):
        return data
    return repr([item for item in source.root.value.items() if item[0] not in _GRANT_NOTHING])
