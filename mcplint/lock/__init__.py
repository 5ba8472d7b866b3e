"""Where the lock lies. Every check asks, so this imports nothing that reads one."""

from typing import NamedTuple

from mcplint.config.settings import Config
from mcplint.files.system import FileSystem

LOCK_NAME = "mcplint.lock"


class LockPlace(NamedTuple):
    """Both are absolute."""

    path: str
    top: str
    """The folder whose files it covers."""


def place_for_lock(files: FileSystem, config: Config, folder: str = ".") -> LockPlace:
    """Beside the project's configuration, else at the repository's root, else in the folder."""
    repository = files.repository_root(folder)
    project = repository or files.absolute(folder)
    is_inside = project in files.folders_above(config.folder)
    is_above = config.folder in files.folders_above(folder)
    if config.path and is_above and (is_inside or repository is None):
        return LockPlace(_lock_in(config.folder), top=config.folder)
    if config.path and is_inside:  # as with `--config ci/mcplint.toml`
        return LockPlace(_lock_in(config.folder), top=project)
    return LockPlace(_lock_in(project), top=project)


def find_lock(files: FileSystem, config: Config, folder: str = ".") -> str | None:
    """Those further up count too, or another configuration would switch the lock off."""
    paths = [place_for_lock(files, config, folder).path]
    paths += map(_lock_in, files.folders_above(folder))
    repository = files.repository_root(folder)
    for path in paths:
        if files.is_listed(path):
            return files.relative(path)
        if repository and path == _lock_in(repository):
            break
    return None


def _lock_in(folder: str) -> str:
    return f"{folder.removesuffix('/')}/{LOCK_NAME}"
