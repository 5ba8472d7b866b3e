"""The wrapper stands in for the server: its streams, its status, its signals and its end."""

import json
import random
import signal
import subprocess
import sys

import pytest
from support.project import MCPLINT, TOKEN, wait_for
from support.sandbox import python

from mcplint.base.errors import CannotProceed
from mcplint.runtime.confine import ConfineRequest, confine, seccomp

STUBBORN = """
    import signal, subprocess, sys, time
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(90)"], start_new_session=True)
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, frame: sys.exit(40 + number))
    print("ready", flush=True)
    time.sleep(90)
"""


def test_bytes_pass_through_untouched(sandbox, project):
    data = random.Random(1).randbytes(3_000_000)
    command = [*MCPLINT, "confine", "--", "sh", "-c", "/bin/cat; echo said >&2"]
    done = subprocess.run(command, env=project.env, input=data, capture_output=True)
    assert (done.stdout == data, done.stderr) == (True, b"said\n")


@pytest.mark.parametrize("dashes", [["--"], []])
def test_arguments_pass_through_untouched(sandbox, project, dashes):
    words = ["", "a b", "$HOME", "--", "--write", "/", "--help", "é\n"]
    command = python("import json, sys; print(json.dumps(sys.argv[1:]))")
    assert json.loads(project.process("confine", *dashes, *command, *words).stdout) == words


def test_it_inherits_no_other_descriptor_and_no_ignored_signal(sandbox, project):
    script = "/bin/ls /proc/$$/fd; /bin/grep SigIgn /proc/$$/status; :"
    *descriptors, _, ignored = project.process("confine", "sh", "-c", script).stdout.split()
    assert descriptors == ["0", "1", "2"]
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        assert not int(ignored, 16) & (1 << (number - 1))


@pytest.mark.parametrize(
    ("command", "status"),
    [
        (["sh", "-c", "exit 7"], 7),
        (["sh", "-c", "kill -9 $$"], 137),
        (["absent"], 127),
        (["/"], 126),
    ],
)
def test_the_status_is_the_servers(sandbox, project, command, status):
    done = project.process("confine", "--", *command)
    assert done.returncode == status
    assert ("cannot start" in done.stderr) == (status in (126, 127))


def test_the_client_notices_when_the_server_closes_its_output(sandbox):
    with sandbox.start("import os, sys; os.close(1); sys.stdin.read()") as wrapper:
        assert wrapper.stdout.read() == ""
        assert wrapper.poll() is None
    assert wrapper.returncode == 0


@pytest.mark.parametrize("name", ["SIGHUP", "SIGINT", "SIGTERM", "SIGKILL"])
def test_a_signal_reaches_the_server_and_nothing_is_left(sandbox, name):
    number = signal.Signals[name]
    with sandbox.start(STUBBORN) as wrapper:
        assert wrapper.stdout.readline() == "ready\n"
        wait_for(lambda: len(sandbox.processes()) >= 4)
        wrapper.send_signal(number)
        assert wrapper.wait(60) == (-number if name == "SIGKILL" else 40 + number)
    wait_for(lambda: sandbox.processes() == [])


def refusal(project, *options):
    done = project.process("confine", *options, "--", "sh", "-c", "echo ran")
    assert (done.returncode, done.stdout) == (125, "")
    return done.stderr


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="`confine` needs Linux")


@linux_only
@pytest.mark.parametrize(
    ("options", "said"),
    [
        ([], "Install the package `bubblewrap`"),
        (["--allow-host", "https://example.com"], "is not a host"),
        (["--allow-host", f"https://{TOKEN}@example.com"], "[redacted]"),
        (["--write", "absent"], "does not exist"),
        (["--write", ""], "does not exist"),
        (["--read", "absent"], "does not exist"),
        (["--env", "MODE=fast"], "takes a variable's name"),
        (["--write", sys.executable], "takes a folder"),
        (["--write", "/proc/sys"], "its own /dev and /proc"),
        (["--hide", "/"], "Hide less"),
    ],
)
def test_what_cannot_be_confined_is_not_started(project, options, said):
    assert said in refusal(project, *options)


@linux_only
@pytest.mark.parametrize(
    ("complaint", "remedy"),
    [
        ("loopback: Failed RTM_NEWADDR: Operation not permitted", "AppArmor"),
        ("No permissions to create new namespace", "Allow user namespaces"),
    ],
)
def test_bubblewraps_complaint_gets_its_remedy(project, complaint, remedy):
    project.write("../bin/bwrap", f"#!/bin/sh\necho 'bwrap: {complaint}' >&2; exit 1").chmod(0o755)
    said = refusal(project)
    assert complaint in said
    assert remedy in said


@linux_only
def test_a_bwrap_in_the_project_is_not_used(project):
    project.write("bwrap", "#!/bin/sh\ntouch used").chmod(0o755)
    project.env["PATH"] = f".::{project.bin}"
    assert "not in PATH" in refusal(project)
    assert not (project.root / "used").exists()


def test_a_real_failure_of_bubblewrap_starts_nothing(sandbox, project):
    assert "not hidden" in refusal(project, "--hide", "..")


def test_another_system_or_processor_is_refused(monkeypatch):
    with pytest.raises(CannotProceed, match="x86_64 or aarch64"):
        seccomp.program("riscv64")
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(CannotProceed, match="needs Linux"):
        confine(ConfineRequest(["true"], "/"), print)


def test_the_start_leaves_the_linter_out(sandbox):
    stderr = sandbox.confined("pass", env={"PYTHONVERBOSE": "1"}).stderr
    assert "import 'mcplint.runtime.confine'" in stderr
    for slow in ("yaml", "mcplint.model", "mcplint.report"):
        assert f"import '{slow}'" not in stderr


def test_it_gets_only_the_usual_variables_and_those_that_are_named(sandbox):
    given = {"NOTES_TOKEN": "a", "CLOUD_SECRET": "b", "TZ": "UTC"}
    code = """
        import os
        print(*sorted(os.environ.keys() & {"NOTES_TOKEN", "CLOUD_SECRET", "TZ", "HOME"}))
        print("CLOUD_SECRET" in open("/proc/1/environ").read())
    """
    done = sandbox.confined(code, "--env", "NOTES_TOKEN", env=given)
    assert done.stdout == "HOME NOTES_TOKEN TZ\nFalse\n"


def test_a_server_that_fails_is_told_which_option_to_add(sandbox, project):
    settings = project.write("../home/.config/notes.json", "{}").resolve()
    project.write(".env", "")

    def said(code):
        quiet = "import sys; sys.excepthook = lambda kind, error, _: sys.exit(str(error))\n"
        return sandbox.confined(quiet + code, env={"NOTES_TOKEN": "a"}).stderr

    assert "add `--env NOTES_TOKEN`" in said("import os; os.environ['NOTES_' + 'TOKEN']")
    assert f"add `--read {settings}`" in said(
        "import os; open(os.path.expanduser('~/.config/notes.json'))"
    )
    assert f"add `--read {project.root}/.env`" in said("open('.' + 'env')")
    assert "add `--read PATH` or `--env NAME`" in said("raise SystemExit(1)")
    assert said("pass") == ""
