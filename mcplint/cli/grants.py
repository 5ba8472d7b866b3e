"""`mcplint grants`."""

import shutil
import sys

import click

from mcplint.app.grants import GrantsRequest, grants
from mcplint.cli import options, output
from mcplint.report.grants import IN_A_PIPE, OUTPUTS
from mcplint.report.publish.grants import grants_report


@click.command("grants")
@options.paths
@options.format_option(OUTPUTS)
@options.user
@options.reading
@options.choosing
def command(
    *,
    paths: tuple[str, ...],
    format: str,
    user: bool,
    input_pairs: tuple[str, ...],
    input_file: str | None,
    kind: str | None,
    config: str | None,
    step: str | None,
    project: str | None,
) -> None:
    """List what each agent is granted.

    For each step, job, project and skill: its servers and their tools, what starts by itself, what
    runs without asking, what is denied, and what mcplint does not understand. Exits 1 if a file
    cannot be read in full.
    """
    reading = options.reading_of(paths, input_pairs, input_file, config, kind)
    if user:
        reading = options.for_this_user(reading, paths)
    result = grants(GrantsRequest(reading, paths or ["."], step, project))
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else IN_A_PIPE
    sys.stdout.write(OUTPUTS[format](grants_report(result), width))
    output.errors(result.errors, reading.files)
    sys.exit(1 if result.errors else 0)
