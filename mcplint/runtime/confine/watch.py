"""Stops the server when a file appears that its mounts should have covered.

A mount holds a file, and not its name. So it is gone when an editor saves that file by renaming
another over it, and there is none for a file that does not exist yet.
"""

import os
import select
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

from inotify_simple import INotify, flags

from mcplint.base.errors import CannotProceed
from mcplint.runtime.confine.mounts import Disk


class Watch:
    """Make it before the sandbox, so that no change falls between the two."""

    def __init__(self, disk: Disk, tell: Callable[[str], None]) -> None:
        self._disk = disk
        self._tell = tell
        self._looking = threading.Lock()
        self._stop_the_server: Callable[[], None] = lambda: None
        self.has_stopped_it = False
        self._folders: dict[int, Path] = {}
        try:
            self._events = INotify()
            for folder in disk.folders_to_watch():
                with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                    number = self._events.add_watch(folder, flags.CREATE | flags.MOVED_TO)
                    self._folders[number] = folder
        except OSError as error:
            raise CannotProceed(
                f"the hidden files cannot be watched ({error.strerror}). Raise the sysctls "
                "`fs.inotify.max_user_instances` and `fs.inotify.max_user_watches`."
            ) from None

    def keep(self, stop_the_server: Callable[[], None]) -> None:
        """Returns at once, and watches in a thread."""
        self._stop_the_server = stop_the_server
        threading.Thread(target=self._wait_and_look, daemon=True).start()

    def is_sound(self) -> bool:
        """Deals with all that has happened so far. The proxy asks before it sends anything out."""
        with self._looking:
            for event in self._events.read(timeout=0):
                if event.mask & flags.Q_OVERFLOW:
                    self._stop("more files have changed than could be watched.")
                elif event.name:
                    self._look_at(self._folders[event.wd] / event.name)
            return not self.has_stopped_it

    def _wait_and_look(self) -> None:
        while select.select([self._events], [], []):
            self.is_sound()

    def _look_at(self, path: Path) -> None:
        disk = self._disk
        is_secret, runs_later = disk.is_secret(path), disk.runs_later(path)
        if not (is_secret or runs_later):
            return
        self._stop_the_server()
        may_be_the_servers = runs_later and not disk.is_mounted(path) and os.path.lexists(path)
        if may_be_the_servers:
            aside = _set_aside(path)
            self._stop(
                f"it may have made `{path}`, which would run outside the sandbox. "
                f"That is now `{aside.name}`. If it is yours, rename it back."
            )
        else:
            state = "hidden" if is_secret else "read-only"
            self._stop(f"`{path}` is new, and was not {state}. It will be at the next start.")

    def _stop(self, reason: str) -> None:
        self._stop_the_server()
        self.has_stopped_it = True
        self._tell(f"the server is stopped: {reason}")


def _set_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.set-aside-{number}") for number in count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))
