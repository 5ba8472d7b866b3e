"""Shows a run's progress on stderr, and asks the person at the terminal."""

import os
import select
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from mcplint.base.terminal import wants_colour
from mcplint.base.words import count
from mcplint.cli.background_writer import BackgroundWriter
from mcplint.model.document import Document
from mcplint.model.findings import Finding
from mcplint.report import runs
from mcplint.report.findings import text
from mcplint.report.publish.runs import RunPublisher
from mcplint.runtime.cancel import POLL, Cancel
from mcplint.runtime.progress import Message

_PATIENCE = 5
"""Seconds that the last lines wait for a reader that has stopped."""


def has_a_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


class Console:
    """A `Listener`, shared by the threads of a run. None of them waits for stderr's reader."""

    def __init__(self, publisher: RunPublisher, approves_all: bool) -> None:
        self._publisher = publisher
        self._approves_all = approves_all
        self._colour = wants_colour(sys.stderr)
        self._writer = BackgroundWriter(sys.stderr)
        self._left_out = 0
        self._writing = threading.RLock()
        self._asking = threading.Lock()
        self._held: list[str] | None = None

    def tell(self, message: Message) -> None:
        self.write(runs.progress_line(self._publisher.message(message), self._colour))

    def rechecked(self, document: Document, findings: list[Finding]) -> None:
        self.write(text.excerpts(self._publisher.rechecked(document, findings), self._colour))

    def approve(self, texts: list[str], cancel: Cancel) -> bool:
        if self._approves_all:
            return True
        from termios import TCIFLUSH, tcflush  # not on Windows, where `run --dry-run` still works

        with self._asking:
            cancel.check()
            with self._others_held():
                self._writer.drain(cancel)
                tcflush(sys.stdin, TCIFLUSH)  # what was typed before the question is no answer
                self._writer.write(runs.question([self._publisher.text(each) for each in texts]))
                while not select.select([sys.stdin], [], [], POLL)[0]:
                    cancel.check()
                answer = os.read(sys.stdin.fileno(), 4096)
        return answer.strip().lower() in (b"y", b"yes")

    def write(self, lines: str) -> None:
        with self._writing:
            if self._held is not None:
                self._held.append(lines)
            elif self._writer.is_full:
                self._left_out += lines.count("\n")
            else:
                self._send(lines)

    def close(self, last_line: str, cancel: Cancel) -> None:
        self._send(last_line)
        self._writer.drain(cancel, _PATIENCE)

    def _send(self, lines: str) -> None:
        if self._left_out:
            left_out = count(self._left_out, "line")
            self._writer.write(f"note: {left_out} left out, as stderr was not read in time.\n")
            self._left_out = 0
        self._writer.write(lines)

    @contextmanager
    def _others_held(self) -> Iterator[None]:
        """Other steps go on, and their lines wait for the answer."""
        held: list[str] = []
        with self._writing:
            self._held = held
        try:
            yield
        finally:
            with self._writing:
                self._held = None
                self.write("".join(held))
