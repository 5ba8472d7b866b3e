"""`mcplint lock`."""

import os
import sys

import click

from mcplint.app.lock import LockResult, lock, with_records, write_lock
from mcplint.app.probe import ProbeRequest, ProbeResult, plan_probe
from mcplint.app.reading import Reading
from mcplint.app.tool_records import records_of, with_drift
from mcplint.base.errors import CannotProceed
from mcplint.base.words import quote
from mcplint.cli import options, probing
from mcplint.cli.output import errors, note
from mcplint.report import probes
from mcplint.report.lock import as_text
from mcplint.report.publish.lock import lock_text, outcome
from mcplint.report.publish.probes import probe_report


@click.command("lock")
@click.option("--probe", is_flag=True, help="Start the servers, and record their tools too.")
@click.option("--server", "servers", multiple=True, metavar="NAME", help="Probe only this server.")
@probing.timeout_option
@probing.yes_option
@options.config
def command(
    *, probe: bool, servers: tuple[str, ...], timeout: float, yes: bool, config: str | None
) -> None:
    """Approve today's grants, by writing them to mcplint.lock.

    From then on, check, render and run fail on a grant that is not within the lock. Only --probe
    starts a server. It exits 3 if one fails, whose record then stays as it was.
    """
    if servers and not probe:
        raise CannotProceed("--server applies to --probe only.")
    reading = options.reading_of([], [], None, config)
    result = lock(reading)
    errors(result.errors, result.files)
    if result.unreadable:
        raise CannotProceed("a file that cannot be read cannot be locked. Mend or exclude it.")
    if result.errors and not probe:
        note("a file with errors is locked as it is, so any edit to it needs a new lock.")

    probed = ProbeResult([])
    if probe:
        at_top = Reading(result.files, config and reading.files.absolute(config))
        documents = [document for document in result.documents if document.servers]
        plan = plan_probe(
            ProbeRequest(at_top, os.environ, servers=servers, lock=result.earlier), documents
        )
        probed = probing.probe_with_consent(plan, timeout, yes)
        result = with_records(result, records_of(probed, result.files.root, os.environ))

    is_written = write_lock(result, reading.files, lock_text(result))
    if probe:
        _print_probe(probed, result)
    for name in result.dropped():
        note(f"{quote(name)} has changed, so its tools are dropped. `lock --probe` records them.")
    sys.stdout.write(as_text(outcome(result, is_written)))
    sys.exit(3 if probed.has_failures else 0)


def _print_probe(probed: ProbeResult, result: LockResult) -> None:
    """With the drift that is being approved."""
    if result.earlier:
        probed = with_drift(probed, result.earlier, result.files, os.environ)
        probed = ProbeResult([each._replace(lacks_a_record=False) for each in probed.servers])
    sys.stdout.write(probes.as_text(probe_report(probed), drift_label="recorded") + "\n")
