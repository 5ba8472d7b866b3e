"""The command line. Each command's module is imported only when it is used."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, NoReturn, TextIO

import click

from mcplint import __version__
from mcplint.base.errors import allow_deep_files, describe
from mcplint.base.terminal import one_line

_SECTIONS = {
    "Set up": ("init",),
    "Find faults": ("check", "server"),
    "Review and approve grants": ("grants", "can", "diff", "lock"),
    "Start servers": ("probe", "confine"),
    "Pipelines and reviews": ("render", "run", "config"),
    "Look things up": ("rules", "explain", "schema"),
}
_COMMANDS = [name for names in _SECTIONS.values() for name in names]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in _COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS))
        for heading, names in _SECTIONS.items():
            rows = [(name.ljust(width), _command(name).get_short_help_str(70)) for name in names]
            with formatter.section(heading):
                formatter.write_dl(rows)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _exit_codes():  # --help and --version print from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _exit_codes():
            return super().invoke(ctx)


def _command(name: str) -> click.Command:
    command: click.Command = import_module(f"{__name__}.{name}").command
    return command


@contextmanager
def _exit_codes() -> Iterator[None]:
    """Gives each way of failing its exit code. click would use 1, which means findings."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except (click.ClickException, click.exceptions.Exit):
        raise
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        _give_up(141)
    except Exception as error:
        from mcplint.report import publish

        with suppress(OSError):
            click.echo(f"mcplint: {one_line(publish.message(describe(error)))}", err=True)
        _give_up(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="mcplint", message="%(prog)s %(version)s")
def mcplint() -> None:
    """Check the servers, permissions and hooks that your AI agents are given.

    Start with `mcplint check` in a repository, and adopt it with `mcplint init`.
    `mcplint COMMAND --help` says more.
    """


def main() -> None:
    if not (sys.stdout and sys.stderr):  # closed by the caller
        nowhere = open(os.devnull, "w")  # noqa: SIM115
        sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, _terminate)
    allow_deep_files()
    # Trees live until the end, so looking for garbage among them is wasted, at exit too.
    gc.set_threshold(2_000_000)
    try:
        mcplint(prog_name="mcplint")
    except OSError:  # click could not write a usage error
        _give_up(2)
    finally:
        gc.freeze()


def _terminate(number: int, frame: object) -> NoReturn:
    """What is still unwritten is dropped, since its reader may never take it."""
    for stream in (sys.stdout, sys.stderr):
        _discard(stream)
    sys.exit(128 + number)


def _give_up(code: int) -> NoReturn:
    """Python would try a stream that failed once more, and then exit with 120."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            _discard(stream)
    sys.exit(code)


def _discard(stream: TextIO) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
