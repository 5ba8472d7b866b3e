"""Passes a server's stderr on, and names the option that would give it what it misses."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from mcplint.runtime.confine.mounts import Disk

_STDERR = 2
_CHUNK = 64 * 1024
_MOST_HINTS = 20
# NOTES_TOKEN, /home/someone/.config/notes, ~/.notes or .env.local
_NAME_OR_PATH = re.compile(r"[\w.@+~/-]{3,1024}")
_IN_GENERAL = (
    "the server failed. It does not see the home folder, `.env` files or most variables, "
    "even those of its own `env`. If it needs one, add `--read PATH` or `--env NAME`."
)


class Hints:
    def __init__(self, disk: Disk, withheld: Collection[str], tell: Callable[[str], None]) -> None:
        self._disk = disk
        self._withheld = withheld
        self._tell = tell
        self._told: set[str] = set()

    def relay(self, pipe: int) -> None:
        """Returns when the server and all its children have closed it."""
        while data := os.read(pipe, _CHUNK):
            with suppress(OSError), open(_STDERR, "wb", closefd=False) as stderr:
                stderr.write(data)
            self._about(os.fsdecode(data))

    def after_a_failure(self, command: Sequence[str]) -> None:
        self._about(" ".join(command))
        self._tell(_IN_GENERAL)

    def _about(self, text: str) -> None:
        for hint in self._hints_in(text):
            if hint not in self._told and len(self._told) < _MOST_HINTS:
                self._told.add(hint)
                self._tell(hint)

    def _hints_in(self, text: str) -> Iterator[str]:
        for word in dict.fromkeys(each.rstrip(".") for each in _NAME_OR_PATH.findall(text)):
            if word in self._withheld:
                yield f"the server does not get `{word}`. To pass it, add `--env {word}`."
            elif "/" in word or ".env" in word:
                path = self._disk.directory / os.path.expanduser(word)
                if os.path.exists(path) and self._is_hidden(path.resolve()):
                    yield f"`{word}` is hidden from the server. To show it, add `--read {path}`."

    def _is_hidden(self, path: Path) -> bool:
        """Many a harmless message names the home folder itself."""
        return self._disk.is_hidden_by_default(path) and not (
            path.is_dir() and self._disk.is_mounted(path)
        )
