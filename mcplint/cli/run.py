"""`mcplint run`."""

import os
import select
import sys
from contextlib import suppress
from stat import S_ISFIFO
from typing import Unpack

import click

from mcplint.app.render import RenderResult, with_prompt
from mcplint.app.run import RunResult, prepare, probe_recorded, require_runnable, run
from mcplint.base.errors import CannotProceed
from mcplint.cli import options, output
from mcplint.cli.background_writer import BackgroundWriter
from mcplint.cli.console import Console, has_a_terminal
from mcplint.cli.launching import SharedOptions, render_or_stop
from mcplint.loading.documents import STDIN
from mcplint.report import plans, runs
from mcplint.report.publish.plans import render_report
from mcplint.report.publish.runs import RunPublisher
from mcplint.runtime.cancel import Cancel, Cancelled, on_signals
from mcplint.runtime.orphans import adopting_orphans

_STDIN_WAIT = 3
"""Seconds before the wait for piped text is told of. Some callers never close our stdin."""


@click.command("run")
@options.file
@options.format_option(["text", "json"])
@click.option("--yes", is_flag=True, help="Pass every approval step without asking.")
@click.option("--dry-run", is_flag=True, help="Print the launch plans, and start nothing.")
@options.fail_on_option("error")
@options.reading
@options.choosing
@options.launching
def command(*, format: str, yes: bool, dry_run: bool, **given: Unpack[SharedOptions]) -> None:
    """Check a pipeline or a review, then run it on the Claude CLI.

    A review's prompt is --prompt, standard input, or both in that order. Progress goes to stderr
    and the result to stdout.
    """
    rendered = render_or_stop(given)
    require_runnable(rendered.chosen_file)
    if rendered.chosen_file.is_review:
        prompt = _review_prompt(given["prompt"], may_be_piped=given["file"] != STDIN)
        if prompt is None and not dry_run:
            raise CannotProceed("a review needs a prompt: give --prompt, or pipe one in.")
        rendered = with_prompt(rendered, prompt)
    if dry_run:
        sys.stdout.write(plans.OUTPUTS[format](render_report(rendered)))
        return
    if os.name != "posix":
        raise CannotProceed("`run` needs Linux or macOS. On Windows, use WSL.")
    has_failed = True
    with on_signals() as cancel, suppress(Cancelled):
        has_failed = _run(rendered, format, yes, cancel) == "failed"
    if cancel.signal:
        sys.exit(128 + cancel.signal)
    sys.exit(3 if has_failed else 0)


def _run(rendered: RenderResult, format: str, approves_all: bool, cancel: Cancel) -> str:
    """The run's status."""
    prepared = prepare(rendered, approves_all or has_a_terminal(), cancel)
    refusal = _compare_with_the_lock(prepared, cancel)
    publisher = RunPublisher(prepared)
    console = Console(publisher, approves_all)
    last_line = ""
    try:
        with adopting_orphans():
            result = refusal or run(prepared, console, cancel)
        report = publisher.report(result)
        last_line = runs.closing_line(report)
    finally:
        console.close(last_line, cancel)
    stdout = BackgroundWriter(sys.stdout)
    stdout.write(runs.as_json(report) if format == "json" else runs.as_text(report))
    stdout.drain(cancel)
    return result.status


def _compare_with_the_lock(prepared: RenderResult, cancel: Cancel) -> RunResult | None:
    """Exits 1 if a server's tools have changed. Gives a failed run if one cannot be compared."""
    probed = probe_recorded(prepared, cancel)
    if probed is None or not (probed.has_drift or probed.has_failures):
        return None
    from mcplint.report import probes
    from mcplint.report.publish.probes import probe_report

    sys.stderr.write(probes.as_text(probe_report(probed)))
    if probed.has_drift:
        output.note("nothing was run. If these changes are meant, run `mcplint lock --probe`.")
        sys.exit(1)
    return RunResult("failed", None, {}, "a server could not be compared with the lock", 0, 0, [])


def _review_prompt(given: str | None, may_be_piped: bool) -> str | None:
    piped = ""
    if may_be_piped and sys.stdin and not sys.stdin.isatty():
        if os.name == "posix" and not select.select([sys.stdin], [], [], _STDIN_WAIT)[0]:
            output.note("waiting for standard input. If nothing is to come, add `< /dev/null`.")
        piped = sys.stdin.buffer.read().decode(errors="replace")
        if given and not piped.strip() and S_ISFIFO(os.fstat(sys.stdin.fileno()).st_mode):
            output.note("nothing was piped in, so the review gets --prompt alone.")
    return "\n\n".join(text for text in (given or "", piped) if text.strip()) or None
