"""Points out what looks like a configuration, and is not in effect."""

import re
from collections.abc import Iterable

from mcplint.base.paths import folder_of, join
from mcplint.base.words import closest, quote
from mcplint.config.settings import Config
from mcplint.files.system import FileSystem

SHARED_FILE = "pyproject.toml"
FILE_NAMES = ("mcplint.toml", SHARED_FILE)
_MISSPELT_FILE_NAMES = (".mcplint.toml", "mcp-lint.toml", "mcp_lint.toml")

# The start of [tool.mcp-lint.policy], [tools.mcplint] or [mcplint]
_TABLE_NAME = r"""(?mi)^[ \t]*\[\[?(?P<name>(?:t\w{2,4}\.)?["']?(?P<tool>m[\w-]{5,9})["']?)[.\]]"""
_OUR_TABLE = r"(?m)^[ \t]*\[\[?tool\.mcplint[.\]]"


def is_like_our_name(word: str) -> bool:
    """`cpplint` and `pylint` are close too, and are other tools."""
    return word.lower().startswith("m") and closest(word, ["mcplint"]) is not None


def misspelt_tables(path: str, data: bytes) -> list[str]:
    """For a pyproject.toml that has no table of ours. It is not parsed, as that takes time."""
    text = data.decode(errors="replace")
    for match in re.finditer(_TABLE_NAME, text):
        if is_like_our_name(match["tool"]):
            line = text.count("\n", 0, match.start()) + 1
            table = quote(f"[{match['name']}]")
            return [f"{path}:{line}: {table} is not read. Did you mean `[tool.mcplint]`?"]
    return []


def passed_over(files: FileSystem, folder: str, config: Config) -> list[str]:
    """A folder's configurations, other than those that are in effect."""
    notes = []
    for name in FILE_NAMES:
        path = join(folder, name)
        if not files.is_listed(path) or files.absolute(path) in config.paths:
            continue
        if name != SHARED_FILE or _has_our_table(files, path):
            in_effect = f"This run uses {config.path}" if config.path else "This run uses none"
            notes.append(f"the configuration in {path} is not in effect. {in_effect}.")
    return notes


def beside_checked_files(files: FileSystem, paths: Iterable[str], config: Config) -> list[str]:
    """Those that would govern a checked file, if mcplint were started from that file's folder."""
    notes = [
        f"{name} is not read. Did you mean `mcplint.toml`?"
        for name in _MISSPELT_FILE_NAMES
        if config.path is None and files.is_listed(name)
    ]
    seen = {files.relative(folder) for folder in files.folders_above(".")}
    for path in paths:
        folder = folder_of(path)
        while folder not in seen:
            seen.add(folder)
            notes += passed_over(files, folder, config)
            folder = folder_of(folder)
    return notes


def _has_our_table(files: FileSystem, path: str) -> bool:
    try:
        return bool(re.search(_OUR_TABLE, files.read(path).decode(errors="replace")))
    except OSError:
        return False
