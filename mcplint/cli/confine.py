"""`mcplint confine`. A server's start waits for what this imports, so it imports little."""

import os
import sys
from contextlib import suppress

import click

from mcplint.base.errors import CannotProceed, describe
from mcplint.base.terminal import one_line
from mcplint.runtime.confine import NO_SANDBOX, ConfineRequest, confine

_PATH = click.Path(readable=False)  # so that a shell completes it


@click.command("confine", context_settings={"allow_interspersed_args": False})
@click.option(
    "--allow-host",
    "hosts",
    metavar="HOST[:PORT]",
    multiple=True,
    help="A host that it may reach, or *.DOMAIN. With no port, 443 and 80.",
)
@click.option(
    "--read", "readable", metavar="PATH", multiple=True, type=_PATH, help="A path it may read."
)
@click.option(
    "--write", "writable", metavar="DIR", multiple=True, type=_PATH, help="A folder it may change."
)
@click.option(
    "--hide", "hidden", metavar="PATH", multiple=True, type=_PATH, help="A path it must not read."
)
@click.option("--env", "variables", metavar="NAME", multiple=True, help="A variable it gets.")
@click.argument("words", metavar="-- COMMAND...", nargs=-1, required=True)
def command(
    *,
    hosts: tuple[str, ...],
    readable: tuple[str, ...],
    writable: tuple[str, ...],
    hidden: tuple[str, ...],
    variables: tuple[str, ...],
    words: tuple[str, ...],
) -> None:
    """Run a local server with only the hosts and files that you name.

    Without options it has no network, cannot write, and sees neither the home folder, `.env` files
    nor most variables. Each option may be repeated. It needs Linux and bubblewrap, and exits with
    the server's status, or with 125 when the sandbox cannot be made or kept.
    """
    try:
        directory = os.getcwd()
        # `python -m` searches the working folder, where the server may be allowed to write.
        sys.path[:] = [folder for folder in sys.path if folder not in ("", directory)]
        request = ConfineRequest(words, directory, hosts, readable, writable, hidden, variables)
        status = confine(request, _tell)
    except (CannotProceed, OSError) as error:
        _tell(describe(error))
        status = NO_SANDBOX
    sys.exit(status)


def _tell(message: str) -> None:
    """Unbuffered, so that a thread of the proxy holds no lock of stderr's when Python ends."""
    from mcplint.report import publish

    line = f"mcplint confine: {one_line(publish.message(message))}\n"
    with suppress(OSError):
        os.write(sys.stderr.fileno(), line.encode())
