"""`mcplint diff`."""

import sys

import click

from mcplint.app.diff import DiffRequest, diff
from mcplint.cli import options
from mcplint.cli.output import errors, note
from mcplint.report.changes import OUTPUTS
from mcplint.report.publish.changes import comparison


@click.command("diff")
@click.argument("ref")
@options.paths
@options.format_option(OUTPUTS)
@options.path_option("--output", "FILE", "Write the report here, and print text.")
@click.option("--fail-on-widen", is_flag=True, help="Exit 1 if a change is known to widen a grant.")
@click.option("--strict", is_flag=True, help="Exit 1 unless every change is shown to be harmless.")
@click.option("--accept-locked", is_flag=True, help="Pass what the change also adds to the lock.")
@click.option("--merge-base", is_flag=True, help="Compare with the commit that REF and HEAD share.")
@options.inputs
@options.config
def command(
    *,
    ref: str,
    paths: tuple[str, ...],
    format: str,
    output: str | None,
    fail_on_widen: bool,
    strict: bool,
    accept_locked: bool,
    merge_base: bool,
    input_pairs: tuple[str, ...],
    input_file: str | None,
    config: str | None,
) -> None:
    """Show how grants differ between a git ref and the working tree.

    The whole repository is compared, unless PATHs narrow it. Exits 2 if a file on either side
    does not parse.
    """
    reading = options.reading_of([], input_pairs, input_file, config)
    result = diff(DiffRequest(reading, ref, paths, merge_base, accept_locked))
    for side, found in ((ref, result.errors_before), ("the working tree", result.errors_after)):
        if found:
            note(f"{side} has errors, so its grants may be incomplete:")
            errors(found, reading.files)
    report = comparison(result)
    if output:
        from mcplint.app.saving import write_unless_read

        write_unless_read(reading.files, output, OUTPUTS[format](report), result.files_read)
    sys.stdout.write(OUTPUTS["text" if output else format](report))
    if result.unreadable:
        sys.exit(2)
    fails = result.has("widens") if fail_on_widen or strict else False
    sys.exit(1 if fails or (strict and result.has("unknown")) else 0)
