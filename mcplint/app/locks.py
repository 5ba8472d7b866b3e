"""Finds and reads the lock that a command is under. With no lock, that costs next to nothing."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mcplint.config.settings import Config
from mcplint.files.system import FileSystem
from mcplint.lock import find_lock

if TYPE_CHECKING:
    from mcplint.lock.file import Lock


def lock_for(files: FileSystem, config: Config, paths: Sequence[str]) -> "Lock | None":
    """That of the user's folder, or else the one above all the paths, as in `check ../app`."""
    lock = lock_in(files, config, ".")
    if lock or not paths:
        return lock
    common = os.path.commonpath([files.absolute(path) for path in paths])
    folder = common if files.is_folder(common) else os.path.dirname(common)
    return None if folder == files.root else lock_in(files, Config(folder), folder)


def lock_in(files: FileSystem, config: Config, folder: str) -> "Lock | None":
    path = find_lock(files, config, folder)
    if path is None:
        return None
    from mcplint.lock.file import read_lock

    return read_lock(files, path)
