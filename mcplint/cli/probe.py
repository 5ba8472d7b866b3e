"""`mcplint probe`."""

import os
import sys

import click

from mcplint.app.locks import lock_for
from mcplint.app.probe import ProbeRequest, plan_probe
from mcplint.app.tool_records import with_drift
from mcplint.cli import options, probing
from mcplint.cli.output import note
from mcplint.report.probes import OUTPUTS
from mcplint.report.publish.probes import probe_report


@click.command("probe")
@options.paths
@click.option("--server", "servers", multiple=True, metavar="NAME", help="Only this server.")
@probing.timeout_option
@probing.yes_option
@options.format_option(OUTPUTS)
@options.reading
def command(
    *,
    paths: tuple[str, ...],
    servers: tuple[str, ...],
    timeout: float,
    yes: bool,
    format: str,
    input_pairs: tuple[str, ...],
    input_file: str | None,
    kind: str | None,
    config: str | None,
) -> None:
    """Start each server, and list its tools.

    It shows what it will start or contact, and asks. No tool is called. Exits 1 if the tools differ
    from the lock's or a granted one is missing, and 3 if a server fails.
    """
    reading = options.reading_of(paths, input_pairs, input_file, config, kind)
    lock = lock_for(reading.files, reading.config(), paths or ["."])
    plan = plan_probe(ProbeRequest(reading, os.environ, paths or ["."], servers, lock))
    result = probing.probe_with_consent(plan, timeout, yes)
    if lock:
        result = with_drift(result, lock, reading.files, os.environ)
    sys.stdout.write(OUTPUTS[format](probe_report(result)))
    if result.has_drift:
        note("if these changes are meant, run `mcplint lock --probe`, and have the lock reviewed.")
    if result.has_failures:
        sys.exit(3)
    sys.exit(1 if result.lacks_tools or result.has_drift else 0)
