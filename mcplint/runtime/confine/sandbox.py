"""Starts the server under bubblewrap, and passes signals on to it."""

import fcntl
import os
import shutil
import signal
import socket
import struct
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mcplint.base.errors import CannotProceed
from mcplint.runtime.confine import mounts, seccomp
from mcplint.runtime.confine.installs import PYTHON

KILLED = 128
"""A shell adds this to the signal that ended a process."""
_PROXY_PORT = 3128
"""On the sandbox's own loopback, where nothing else listens yet."""
_ISOLATION = (
    "--unshare-all",
    "--unshare-user",  # the line above only tries this one
    "--die-with-parent",
    "--new-session",
    *("--cap-drop", "ALL"),
)
_PASSED_ON = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2")
_STDIN, _STDOUT, _STDERR = 0, 1, 2
_NUMBER = struct.Struct("i")
_ROOM_FOR_MESSAGE = 256

_USER_NAMESPACES = (
    "Allow user namespaces: see the sysctls `user.max_user_namespaces` and "
    "`kernel.unprivileged_userns_clone`. In a container, its seccomp profile must allow them too."
)
_APPARMOR = (
    "If AppArmor restricts user namespaces, as on Ubuntu, give `bwrap` a profile with `userns`, "
    "or set the sysctl `kernel.apparmor_restrict_unprivileged_userns` to 0."
)
_REMEDIES = {
    "RTM_NEWADDR": _APPARMOR,
    "uid map": _APPARMOR,
    "namespace": _USER_NAMESPACES,
    "mount proc": "In a container, /proc must not be masked.",
    "chdir": "Start the server in a folder that is not hidden.",
}
"""By a part of bubblewrap's complaint."""


class Started(NamedTuple):
    bubblewrap: "subprocess.Popen[bytes]"
    group: int
    """It holds the server, and the sandbox's first process, whose end is the end of all in it."""
    listener: socket.socket
    stderr: int
    """The pipe that the server writes its errors to."""
    exec_error: int
    """The `errno` when the sandbox was made and the command could not be run, or else 0."""

    def wait(self) -> int:
        status = self.bubblewrap.wait()
        was_killed = status < 0
        return KILLED + abs(status) if was_killed else status

    def kill(self) -> None:
        if self.bubblewrap.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.group, signal.SIGKILL)


def start(command: Sequence[str], disk: list[str], environment: Mapping[str, str]) -> Started:
    stderr, its_stderr = os.pipe()
    channel, inner_end = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    channel.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)  # tells us the server's pid
    with channel:
        with inner_end:
            streams = [inner_end.fileno(), _STDIN, _STDOUT, its_stderr]
            bubblewrap = _start_bubblewrap(command, disk, environment, streams)
            os.close(its_stderr)
        is_ready, extras, _, _ = channel.recvmsg(_ROOM_FOR_MESSAGE, _ROOM_FOR_MESSAGE)
        if not is_ready:
            raise CannotProceed(_failure(bubblewrap.communicate()[1].decode(errors="replace")))
        received = {kind: _NUMBER.unpack_from(data)[0] for _, kind, data in extras}
        server = received[socket.SCM_CREDENTIALS]
        group = os.getpgid(server)
        _pass_signals_to(server)
        _let_go_of(_STDIN, _STDOUT)
        channel.send(b"!")  # the first stage waits for this before it starts the server
        exec_error = int(channel.recv(_ROOM_FOR_MESSAGE) or 0)
    listener = socket.socket(fileno=received[socket.SCM_RIGHTS])
    return Started(bubblewrap, group, listener, stderr, exec_error)


def _start_bubblewrap(
    command: Sequence[str], disk: list[str], environment: Mapping[str, str], streams: list[int]
) -> "subprocess.Popen[bytes]":
    """The server's streams go in under other numbers, so bubblewrap's own words stay apart."""
    program = _find_bubblewrap()
    with open(os.memfd_create("seccomp"), "w+b", buffering=0) as file:
        file.write(seccomp.program(os.uname().machine))
        file.seek(0)
        passed = [_copy_of(each) for each in (file.fileno(), *streams)]
    filter_number, *for_first_stage = map(str, passed)
    source = Path(__file__).with_name("first_stage.py").read_text("utf-8")
    first_stage = [str(PYTHON), "-I", "-S", "-c", source, str(_PROXY_PORT), *for_first_stage]
    try:
        return subprocess.Popen(
            [program, *_ISOLATION, *disk, "--seccomp", filter_number, "--", *first_stage, *command],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            pass_fds=passed,
            start_new_session=True,  # a signal to our group would kill it, and the server unwarned
        )
    finally:
        for number in passed:
            os.close(number)


def _find_bubblewrap() -> str:
    """Relative folders in PATH are skipped, as a project could put its own `bwrap` there."""
    folders = [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
    program = shutil.which("bwrap", path=os.pathsep.join(folders))
    if program is None:
        raise CannotProceed(
            "`bwrap` is not in PATH. Install the package `bubblewrap`, with apt, dnf or conda."
        )
    return program


def with_the_proxy(environment: Mapping[str, str]) -> dict[str, str]:
    kept = {name: value for name, value in environment.items() if name.lower() != "all_proxy"}
    proxy = f"http://127.0.0.1:{_PROXY_PORT}"
    return {
        **kept,
        **dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"], proxy),
        **dict.fromkeys(["NO_PROXY", "no_proxy"], ""),
        "NODE_USE_ENV_PROXY": "1",
        "TMPDIR": mounts.TEMPORARY_FOLDER,
    }


def _failure(complaint: str) -> str:
    remedies = (remedy for clue, remedy in _REMEDIES.items() if clue in complaint)
    cause = " ".join(complaint.split()).removesuffix(".") or "bwrap gave no reason"
    return f"the sandbox could not be made ({cause}). {next(remedies, '')}".strip()


def _pass_signals_to(server: int) -> None:
    def pass_on(number: int, frame: object) -> None:
        with suppress(ProcessLookupError):
            os.killpg(os.getpgid(server), number)

    for name in _PASSED_ON:
        signal.signal(signal.Signals[name], pass_on)


def _copy_of(number: int) -> int:
    return fcntl.fcntl(number, fcntl.F_DUPFD_CLOEXEC, _STDERR + 1)


def _let_go_of(*streams: int) -> None:
    """The client then notices when the server closes one."""
    with open(os.devnull, "r+b") as nowhere:
        for stream in streams:
            os.dup2(nowhere.fileno(), stream)
