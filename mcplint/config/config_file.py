"""Finds mcplint.toml, or `[tool.mcplint]` in pyproject.toml, and the files that it extends."""

import re
from collections.abc import Collection, Iterator

from mcplint import syntax
from mcplint.base.errors import CannotProceed
from mcplint.base.paths import folder_of, join, name_of
from mcplint.config import expect
from mcplint.config.config_tables import KEYS, bound_by, extended
from mcplint.config.settings import Config
from mcplint.config.unread_configs import FILE_NAMES, SHARED_FILE, misspelt_tables, passed_over
from mcplint.files.system import FileSystem
from mcplint.syntax.tree import Node

_MAY_HAVE_OUR_TABLE = rb"""tool["'\s]*[.=][{"'\s]*mcplint|\[\s*tool\s*\]"""
_MAY_ENFORCE = rb"""(?:enforce|extend)["'\s]*="""


def find_config(
    files: FileSystem, rule_ids: Collection[str], named: str | None = None, folder: str = "."
) -> Config:
    """The file that `--config` names, or the nearest one in or above a folder."""
    if named:
        config = read_config(files, files.relative(named), rule_ids, is_named=True)
        if config is None:
            raise CannotProceed(f"{named} has no [tool.mcplint] table.")
        return config
    notes: list[str] = []
    paths = _paths_above(files, folder)
    for path in paths:
        if config := read_config(files, path, rule_ids):
            for outer in paths:  # the iterator goes on to the files further up
                config = _with_what_is_enforced(files, outer, config, rule_ids)
            notes += passed_over(files, folder_of(path), config)
            return config._replace(notes=tuple(notes))
        notes += misspelt_tables(path, _read(files, path))
    return Config(files.root, notes=tuple(notes))


def read_config(
    files: FileSystem, path: str, rule_ids: Collection[str], is_named: bool = False
) -> Config | None:
    """None for a pyproject.toml that has no table of ours."""
    table = our_table(path, _read(files, path), is_named)
    if table is None:
        return None
    config = Config(files.absolute(folder_of(path)))
    for link in reversed(_chain(files, table)):
        config = extended(config, link, rule_ids)
        config = config._replace(paths=(files.absolute(link.source.path), *config.paths))
    return config


def _paths_above(files: FileSystem, folder: str) -> Iterator[str]:
    for place in files.folders_above(folder):
        for name in FILE_NAMES:
            path = files.relative(f"{place}/{name}")
            if files.is_listed(path):
                yield path


def _with_what_is_enforced(
    files: FileSystem, outer_path: str, config: Config, rule_ids: Collection[str]
) -> Config:
    """Without this, an empty file in a subfolder would undo `enforce` for any run started there."""
    if not re.search(_MAY_ENFORCE, _read(files, outer_path)):
        return config
    outer = read_config(files, outer_path, rule_ids)
    return bound_by(outer, config) if outer and outer.enforced else config


def _chain(files: FileSystem, table: Node) -> list[Node]:
    """A file's table, and then that of each file that it extends."""
    chain = [table]
    seen = {files.real_path(table.source.path)}
    while True:
        expect.table(table, KEYS)
        extend = table.get("extend")
        if extend is None:
            return chain
        path = files.relative(join(folder_of(table.source.path), expect.path(extend)))
        if files.real_path(path) in seen:
            circle = " > ".join([*(link.source.path for link in chain), path])
            expect.fail(extend.span, f"`extend` makes a cycle: {circle}.")
        seen.add(files.real_path(path))
        table = _base_table(files, path, extend)
        chain.append(table)


def _base_table(files: FileSystem, path: str, extend: Node) -> Node:
    try:
        data = files.read(path)
    except OSError as error:
        expect.fail(extend.span, f"cannot read {path}, which `extend` names: {error.strerror}.")
    table = our_table(path, data, is_named=True)
    if table is None:
        expect.fail(extend.span, f"{path} has no [tool.mcplint] table.")
    return table


def _read(files: FileSystem, path: str) -> bytes:
    try:
        return files.read(path)
    except OSError as error:
        raise CannotProceed(f"cannot read {path}: {error.strerror}.") from None


def our_table(path: str, data: bytes, is_named: bool) -> Node | None:
    if name_of(path) != SHARED_FILE:
        return _parse(path, data)
    if is_named or re.search(_MAY_HAVE_OUR_TABLE, data):
        tool = _parse(path, data).get("tool")
        return tool.get("mcplint") if tool else None
    return None


def _parse(path: str, data: bytes) -> Node:
    source = syntax.parse(path, data, "toml")
    if source.failure:
        expect.fail(source.character(source.failure.offset), f"{source.failure.message}.")
    if source.root is None:
        expect.fail(source.duplicates[0].second.span, "this key is written twice.")
    return source.root
