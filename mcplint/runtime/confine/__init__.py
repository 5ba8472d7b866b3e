"""Runs a server under bubblewrap, with a proxy in this process as its only way to the network.

`sandbox` starts it, with the disk of `mounts` and the filter of `seccomp`. `first_stage` runs
inside, and hands a listening socket out to `proxy`, which connects only where `addresses` lets it.
`installs` finds what the command needs, `watch` keeps the mounts true, and `hints` explains them.
"""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from mcplint.base.errors import CannotProceed
from mcplint.base.words import quote
from mcplint.values.confinement import PASSED_VARIABLES
from mcplint.values.hosts import Host, parse_host

NO_SANDBOX = 125
_Argument = TypeVar("_Argument")


class ConfineRequest(NamedTuple):
    command: Sequence[str]
    directory: str
    """Where the server starts, and where relative paths do."""
    hosts: Sequence[str] = ()
    readable: Sequence[str] = ()
    writable: Sequence[str] = ()
    hidden: Sequence[str] = ()
    variables: Sequence[str] = ()


def confine(request: ConfineRequest, tell: Callable[[str], None]) -> int:
    """The server's exit status. Call it from the main thread, whose end kills the sandbox."""
    if sys.platform != "linux":
        raise CannotProceed(
            "`confine` needs Linux. On Windows, use WSL 2. On macOS, use `srt` from "
            "`@anthropic-ai/sandbox-runtime`, or a container."
        )
    from mcplint.runtime.confine import hints, mounts, sandbox, watch

    hosts = [_host(text) for text in request.hosts]
    passed = PASSED_VARIABLES.union(map(_variable, request.variables))
    environment = sandbox.with_the_proxy({k: v for k, v in os.environ.items() if k in passed})
    disk = mounts.Disk(
        request.command,
        request.directory,
        readable=request.readable,
        writable=request.writable,
        hidden=request.hidden,
    )
    for path in disk.overruled():
        tell(f"`{path}` stays read-only, since mcplint or its Python could load code from there.")
    watcher = watch.Watch(disk, tell)
    started = sandbox.start(request.command, disk.arguments(), environment)
    if started.exec_error:
        tell(f"cannot start {quote(request.command[0])}: {os.strerror(started.exec_error)}.")
        return started.wait()
    watcher.keep(started.kill)
    helper = hints.Hints(disk, os.environ.keys() - environment.keys(), tell)
    relay = _in_a_thread(helper.relay, started.stderr)

    from mcplint.runtime.confine.proxy import Proxy  # late, so the server need not wait for h11

    _in_a_thread(Proxy(hosts, tell, watcher.is_sound).serve, started.listener)
    status = started.wait()
    relay.join()
    if not watcher.is_sound():
        return NO_SANDBOX
    if 0 < status < sandbox.KILLED:
        helper.after_a_failure(request.command)
    return status


def _in_a_thread(function: Callable[[_Argument], None], argument: _Argument) -> threading.Thread:
    thread = threading.Thread(target=function, args=[argument], daemon=True)
    thread.start()
    return thread


def _variable(text: str) -> str:
    if not text or "=" in text:
        raise CannotProceed("--env takes a variable's name. Set its value in the server's `env`.")
    return text


def _host(text: str) -> Host:
    host = parse_host(text)
    if host is None:
        raise CannotProceed(
            f"{quote(text)} is not a host. Give one for each --allow-host, such as "
            "`example.com`, `*.example.com`, `example.com:8443` or `[::1]:8080`."
        )
    return host
