"""`mcplint config show`."""

import sys

import click

from mcplint.app.chosen_file import ChosenFileRequest
from mcplint.app.show import show
from mcplint.cli import options, output
from mcplint.report.publish.servers import servers_report
from mcplint.report.servers import OUTPUTS


@click.group("config")
def command() -> None:
    """Show a file's merged settings."""


@command.command("show")
@options.file
@options.format_option(OUTPUTS)
@options.reading
@options.choosing
def show_command(
    *,
    file: str,
    format: str,
    input_pairs: tuple[str, ...],
    input_file: str | None,
    kind: str | None,
    config: str | None,
    step: str | None,
    project: str | None,
) -> None:
    """Print the merged servers, each with the layer that it came from.

    Secrets are always masked.
    """
    reading = options.reading_of([file], input_pairs, input_file, config, kind)
    result = show(ChosenFileRequest(reading, file, step, project))
    if result.chosen_file.sessions or not result.checked.findings:
        sys.stdout.write(OUTPUTS[format](servers_report(result.chosen_file)))
    output.notes(result.notes, result.chosen_file.document)
    output.stop_on_findings(result.checked)
