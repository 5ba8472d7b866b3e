"""`mcplint can`."""

import os
import sys

import click

from mcplint.app.can import can
from mcplint.cli import options, output
from mcplint.report.can import OUTPUTS
from mcplint.report.publish.grants import can_report


@click.command("can")
@click.argument("call")
@options.paths
@options.format_option(OUTPUTS)
@options.user
@options.reading
def command(
    *,
    call: str,
    paths: tuple[str, ...],
    format: str,
    user: bool,
    input_pairs: tuple[str, ...],
    input_file: str | None,
    kind: str | None,
    config: str | None,
) -> None:
    """Say whether each agent would run a call, ask, or deny it.

    Spell CALL as Claude Code does, whatever the client: 'Bash(git push origin main)', 'Read(.env)',
    'Edit(src/a.py)', 'Write(src/a.py)', 'WebFetch(https://example.com)' or mcp__db__drop.

    Each answer names the line that decides. Exits 2 if a file cannot be read in full.
    """
    reading = options.reading_of(paths, input_pairs, input_file, config, kind)
    if user:
        reading = options.for_this_user(reading, paths)
    result = can(reading, call, paths or ["."], os.environ.get("HOME"))
    sys.stdout.write(OUTPUTS[format](can_report(result)))
    output.errors(result.errors, reading.files)
    sys.exit(2 if any(error.hides_a_file for error in result.errors) else 0)
