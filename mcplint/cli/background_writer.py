"""Writes to a stream whose reader may have stopped, without holding up the work."""

import math
import os
import select
import threading
import time
from queue import SimpleQueue
from typing import TextIO

from mcplint.runtime.cancel import POLL, Cancel

_LARGEST_BACKLOG = 4 * 2**20
_PIECE = 4096
_PATIENCE_AFTER_A_SIGNAL = 0.5


class BackgroundWriter:
    """A thread does the writing. It bypasses the stream's buffer, which Python flushes at exit."""

    def __init__(self, stream: TextIO) -> None:
        stream.flush()
        self._descriptor = stream.fileno()
        self._encoding = stream.encoding
        self._queue: SimpleQueue[bytes] = SimpleQueue()
        self._accepted = 0
        self._written = 0
        self._failure: OSError | None = None
        threading.Thread(target=self._pour, daemon=True).start()

    @property
    def is_full(self) -> bool:
        return self._accepted - self._written > _LARGEST_BACKLOG

    def write(self, text: str) -> None:
        """Returns at once. Raises the OSError of an earlier write. One thread calls at a time."""
        self._raise_any_failure()
        data = text.encode(self._encoding, errors="backslashreplace")
        self._accepted += len(data)
        self._queue.put(data)

    def drain(self, cancel: Cancel, patience: float = math.inf) -> None:
        """Wait until all is written, or the reader has taken nothing for `patience` seconds."""
        written = self._written
        deadline = time.monotonic() + patience
        last_moment = math.inf
        while self._written < self._accepted:
            self._raise_any_failure()
            now = time.monotonic()
            if self._written > written:
                written = self._written
                deadline = now + patience
            if cancel.is_set:
                last_moment = min(last_moment, now + _PATIENCE_AFTER_A_SIGNAL)
            if now > min(deadline, last_moment):
                return
            time.sleep(POLL / 10)

    def _raise_any_failure(self) -> None:
        if self._failure:
            raise self._failure

    def _pour(self) -> None:
        try:
            while True:
                rest = memoryview(self._queue.get())
                while rest:
                    select.select([], [self._descriptor], [])  # it may be set not to block
                    taken = os.write(self._descriptor, rest[:_PIECE])
                    rest = rest[taken:]
                    self._written += taken
        except OSError as failure:
            self._failure = failure
