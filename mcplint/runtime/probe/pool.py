"""Probes servers side by side."""

import logging
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from importlib import import_module
from typing import NamedTuple

from mcplint.base.errors import missing_extra
from mcplint.model.tools import Offer
from mcplint.runtime.cancel import Cancel
from mcplint.runtime.orphans import adopting_orphans
from mcplint.runtime.probe.connection import Connection, ProbeFailed
from mcplint.values.masking import Redactor

_AT_ONCE = 12


class Answer(NamedTuple):
    """It has an offer or a failure, and never both."""

    offer: Offer | None
    failure: ProbeFailed | None
    warnings: list[str]
    secrets: Redactor
    """It knows what a header helper printed."""


def require_sdk(needed_by: str = "probing") -> None:
    try:
        import_module("mcplint.runtime.probe.listing")
    except ImportError:
        raise missing_extra("probe", needed_by) from None


def probe_all(
    connections: Iterable[Connection],
    seconds: float,
    cancel: Cancel,
    on_answer: Callable[[Connection, Answer], None],
) -> dict[Connection, Answer]:
    """Raises Cancelled. However it ends, no process is left."""
    answers = {}
    stop = Cancel(cancel)
    with _sdk_silenced(), adopting_orphans(), ThreadPoolExecutor(_AT_ONCE) as pool:
        try:
            pending = {
                pool.submit(_probe, connection, seconds, stop): connection
                for connection in connections
            }
            for done in as_completed(pending):
                answers[pending[done]] = done.result()
                on_answer(pending[done], done.result())
        finally:
            stop.set()
    return answers


def _probe(connection: Connection, seconds: float, cancel: Cancel) -> Answer:
    from mcplint.runtime.probe.listing import list_tools

    cancel.check()
    secrets = Redactor()
    try:
        listed = list_tools(connection, seconds, cancel, secrets)
    except ProbeFailed as failure:
        # A new one, as its traceback would keep alive all that the server sent.
        return Answer(None, ProbeFailed(failure.reason, failure.said), [], secrets)
    return Answer(listed.offer, None, listed.warnings, secrets)


@contextmanager
def _sdk_silenced() -> Iterator[None]:
    """It logs what servers send, unmasked."""
    logging.disable()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)
