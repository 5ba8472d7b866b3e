"""Shows what a probe will start, asks, and runs it. For every command that probes."""

import math
import os
import sys
from contextlib import suppress

import click

from mcplint.app.probe import DEFAULT_TIMEOUT, Probed, ProbePlan, ProbeResult, probe
from mcplint.base.errors import CannotProceed
from mcplint.cli import output
from mcplint.cli.background_writer import BackgroundWriter
from mcplint.cli.console import has_a_terminal
from mcplint.report import probes
from mcplint.report.publish import probes as publish
from mcplint.runtime.cancel import Cancel, Cancelled, on_signals
from mcplint.runtime.probe.pool import require_sdk

yes_option = click.option("--yes", is_flag=True, help="Start the servers without asking.")
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=DEFAULT_TIMEOUT,
    show_default=True,
    metavar="SECONDS",
    help="How long each server gets.",
)


def probe_with_consent(plan: ProbePlan, timeout: float, has_agreed: bool) -> ProbeResult:
    """Exits 1 if a file is refused, 2 without consent, and as usual after a signal."""
    if not math.isfinite(timeout):
        raise CannotProceed("--timeout takes a number of seconds.")
    if os.name != "posix":
        raise CannotProceed("probing needs Linux or macOS. On Windows, use WSL.")
    output.stop_on_findings(plan.checked)
    for note in plan.notes:
        output.note(note)
    if intents := publish.intents(plan):
        require_sdk()
        click.echo(probes.intentions(intents), err=True, nl=False)
        if not has_agreed:
            _ask()
    with on_signals() as cancel, suppress(Cancelled):
        result = _probe_with_progress(plan, timeout, cancel)
    if cancel.signal:
        sys.exit(128 + cancel.signal)
    return result


def _ask() -> None:
    from termios import TCIFLUSH, tcflush

    if not has_a_terminal():
        raise CannotProceed("nothing was started, as there is no terminal to ask at. Pass --yes.")
    tcflush(sys.stdin, TCIFLUSH)  # what was typed before the question is no answer
    click.echo("Continue? [y/N] ", err=True, nl=False)
    if sys.stdin.buffer.readline().strip().lower() not in (b"y", b"yes"):
        raise CannotProceed("nothing was started.")


def _probe_with_progress(plan: ProbePlan, timeout: float, cancel: Cancel) -> ProbeResult:
    if not sys.stderr.isatty():
        return probe(plan, timeout, cancel, lambda probed: None)
    writer = BackgroundWriter(sys.stderr)
    total = len(plan.by_connection())
    finished: list[Probed] = []

    def tell(probed: Probed) -> None:
        finished.append(probed)
        writer.write(probes.progress_line(publish.server(probed), len(finished), total))

    try:
        return probe(plan, timeout, cancel, tell)
    finally:
        writer.write("\n")
        writer.drain(cancel)
