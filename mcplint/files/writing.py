"""Writes a file that the user named for output, which may also be a pipe or a device."""

import errno
import os
import re
import stat
from contextlib import suppress

from mcplint.base.errors import CannotProceed
from mcplint.files.disk import write_atomically
from mcplint.files.system import FileSystem

_STANDARD_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2}
_OPEN_DESCRIPTOR = r"(?:/dev|/proc/self)/fd/(\d{1,9})"


def write_output(files: FileSystem, path: str, data: bytes) -> None:
    """A link stays a link, and a file keeps its mode."""
    try:
        _write(files.absolute(path), data)
    except OSError as error:
        raise CannotProceed(f"cannot write {path}: {error.strerror}.") from None


def _write(path: str, data: bytes) -> None:
    descriptor = _descriptor_named(path)
    if descriptor is not None:
        with open(descriptor, "wb", closefd=False) as stream:
            stream.write(data)
    elif not os.path.exists(path):
        _create(os.path.realpath(path), data)
    elif os.path.isfile(path):
        _replace(os.path.realpath(path), data)
    else:
        with open(path, "wb") as stream:
            stream.write(data)


def is_same_file(first: str, second: str) -> bool:
    """Through symbolic and hard links too."""
    try:
        return os.path.samefile(first, second)
    except OSError:
        return False


def _descriptor_named(path: str) -> int | None:
    """Even if a file is behind it, others hold that file open, so it must not be replaced."""
    if match := re.fullmatch(_OPEN_DESCRIPTOR, path):
        return int(match[1])
    return _STANDARD_STREAMS.get(path)


def _create(path: str, data: bytes) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    umask = os.umask(0o077)  # setting it is the only way to read it
    os.umask(umask)
    write_atomically(path, data, 0o666 & ~umask)


def _replace(path: str, data: bytes) -> None:
    if not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    status = os.stat(path)
    write_atomically(path, data, stat.S_IMODE(status.st_mode))
    with suppress(OSError, AttributeError):  # only root may, and only root needs to
        os.chown(path, status.st_uid, status.st_gid)
