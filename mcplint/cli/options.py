"""Options that several commands share, and what they turn into."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click

from mcplint import syntax
from mcplint.app.reading import Reading
from mcplint.app.rules import all_rules
from mcplint.base.errors import CannotProceed
from mcplint.base.words import quote
from mcplint.clients.table import KINDS
from mcplint.files.disk import Disk
from mcplint.files.system import MAX_READ, FileSystem
from mcplint.loading.documents import STDIN
from mcplint.model.faults import SEVERITIES, Severity
from mcplint.syntax.tree import Mapping, Scalar

Decorator = Callable[[Any], Any]

_PATH = click.Path(readable=False)
"""It checks nothing. It is there so that a shell completes the value."""


def _together(*decorators: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def format_option(formats: Iterable[str]) -> Decorator:
    """The first is the default."""
    names = list(formats)
    return click.option("--format", type=click.Choice(names), default=names[0], show_default=True)


def path_option(name: str, metavar: str, help: str) -> Decorator:
    return click.option(name, metavar=metavar, type=_PATH, help=help)


def rules_option(name: str, help: str) -> Decorator:
    return click.option(name, multiple=True, metavar="RULES", shell_complete=rule_ids, help=help)


def rule_ids(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    """For a shell to complete."""
    return [name for name in all_rules() if name.startswith(typed)]


def fail_on_option(default: Severity) -> Decorator:
    help = f"The lowest severity that fails.  [default: {default}]"
    return click.option("--fail-on", type=click.Choice(SEVERITIES[::-1]), help=help)


paths = click.argument("paths", nargs=-1, metavar="[PATH]...", type=_PATH)
file = click.argument("file", type=_PATH)
inputs = _together(
    click.option(
        "--input", "input_pairs", multiple=True, metavar="NAME=VALUE", help="A pipeline's input."
    ),
    path_option("--input-file", "FILE", "Inputs as a YAML or JSON mapping."),
)
kind = click.option(
    "--kind",
    type=click.Choice(list(KINDS)),
    metavar="KIND",
    help="Read named files as this kind. `mcplint schema --help` lists them.",
)
config = path_option("--config", "FILE", "Use this, not the nearest mcplint.toml.")
user = click.option(
    "--user", is_flag=True, help="Read the user's and the machine's files of every known client."
)
reading = _together(inputs, kind, config)
choosing = _together(
    click.option("--step", metavar="NAME", help="Only this step of a pipeline."),
    click.option("--project", metavar="GROUP/NAME", help="This project's review settings."),
)
launching = _together(
    click.option("--model", metavar="NAME", help="The model, unless a step or bundle names one."),
    path_option("--directory", "DIR", "The folder that Claude works in."),
    click.option("--prompt", metavar="TEXT", help="A review's prompt."),
    path_option("--claude", "PATH", "The Claude CLI, if it is not on PATH."),
)


def reading_of(
    paths: Sequence[str],
    input_pairs: Sequence[str],
    input_file: str | None,
    config: str | None,
    kind: str | None = None,
    stdin_name: str = STDIN,
) -> Reading:
    """This is the one place where the working directory counts."""
    files: FileSystem = Disk(os.getcwd())
    if STDIN in paths:
        from mcplint.files.unsaved import Unsaved

        files = Unsaved(files, {stdin_name: sys.stdin.buffer.read(MAX_READ + 1)})
    return Reading(files, config, _read_inputs(input_pairs, input_file), kind)


def for_this_user(reading: Reading, paths: Sequence[str]) -> Reading:
    if paths or reading.kind:
        raise CannotProceed("--user finds its own files, and takes no PATH and no --kind.")
    return reading._replace(user=os.environ)


def _read_inputs(pairs: Sequence[str], file: str | None) -> dict[str, str]:
    values = _read_input_file(file) if file else {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not (name and equals):  # not quoted, as it may be a secret without its name
            raise CannotProceed("--input takes NAME=VALUE.")
        values[name] = value
    return values


def _read_input_file(path: str) -> dict[str, str]:
    with open(path, "rb") as file:  # it may be a pipe, to keep secrets off the disk
        data = file.read(MAX_READ)
    source = syntax.parse(path, data, "json" if path.endswith(".json") else "yaml")
    if failure := source.failure:
        raise CannotProceed(f"{path}:{source.position(failure.offset).line}: {failure.message}.")
    if source.duplicates:
        raise CannotProceed(f"{path}: {quote(source.duplicates[0].second.text)} is written twice.")
    if not isinstance(source.root, Mapping):
        raise CannotProceed(f"{path} must map each input's name to its value.")
    values = {}
    for name, (_, node) in source.root.entries.items():
        if not isinstance(node, Scalar):
            raise CannotProceed(f"{path}: the value of {quote(name)} must be text. Quote it.")
        values[name] = node.text
    return values
