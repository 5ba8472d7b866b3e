"""A scratch folder, and three ways to check it.

`project.check` and `project.found` call `mcplint.api`. `project(...)` runs a command and gives what
it printed. `project.process` and `project.start` always start a process. Commands get an
environment that is built from nothing.
"""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import in_process
import yaml

from mcplint import api

ROOT = Path(__file__).resolve().parents[2]
MCPLINT = [sys.executable, "-m", "mcplint"]
OTHER_CLIENTS = {
    *("amazon-q", "amazon-q-agent", "amp", "cline", "code-workspace", "continue", "continue-json"),
    *("copilot-cli", "crush", "cursor", "cursor-cli", "devcontainer", "factory", "gemini"),
    *("gemini-extension", "gitlab-duo", "goose", "junie", "kilo", "kilocode", "kiro", "kiro-agent"),
    *("opencode", "qwen", "roo", "visual-studio", "vscode", "vscode-settings", "windsurf", "zed"),
}
"""The kinds whose files in fixtures/clients have the same two servers."""
_STARTS_NO_SERVER = {
    *("check", "config", "diff", "explain", "grants", "init", "lock", "render", "rules", "schema")
}
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
"""Made up, and put together here so that no scanner takes it for a real one."""


def claude_path():
    """The CLI that the dev dependencies install. Only the tests that start it need it."""
    package = importlib.util.find_spec("claude_agent_sdk")
    assert package, "this test needs the Claude CLI: pip install -e '.[dev]'"
    return Path(package.origin).parent / "_bundled" / "claude"


class Result(subprocess.CompletedProcess):
    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def printed(self):
        return self.stdout + self.stderr


def _without_a_crash(done):
    assert "Traceback" not in done.stderr, done.stderr
    assert "internal error" not in done.stderr, done.stderr
    return Result(done.args, done.returncode, done.stdout, done.stderr)


class Project:
    def __init__(self, base):
        self.root, self.home, self.tmp, self.bin, self.records = folders = [
            base / name for name in ("project", "home", "tmp", "bin", "records")
        ]
        for folder in folders:
            folder.mkdir()
        # PATH holds nothing else, so no other copy of the Claude CLI can ever be found.
        for tool in ("git", "sh", "bash", "touch"):
            (self.bin / tool).symlink_to(shutil.which(tool))
        self.env = {
            "PATH": str(self.bin),
            "HOME": str(self.home),
            "TMPDIR": str(self.tmp),
            "LANG": "C.UTF-8",
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            **dict.fromkeys(["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"], "tests"),
            **dict.fromkeys(["GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"], "tests@example.com"),
        }

    def write(self, name, content):
        """Text is dedented. Data is written as JSON or YAML, by the name."""
        if isinstance(content, str):
            content = textwrap.dedent(content).removeprefix("\n").encode()
        elif not isinstance(content, bytes):
            as_json = str(name).endswith((".json", ".code-workspace"))
            text = json.dumps(content, indent=2) if as_json else yaml.dump(content, sort_keys=False)
            content = text.encode()
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def copy_in(self, *names):
        """Files and folders of this repository, under the same names."""
        for name in names:
            if (ROOT / name).is_dir():
                junk = shutil.ignore_patterns("__pycache__")
                shutil.copytree(ROOT / name, self.root / name, ignore=junk)
            else:
                shutil.copy(ROOT / name, self.root / name)

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def __call__(self, *arguments, stdin="", cwd=".", **options):
        """Run a command here, unless it may start a server or is given the options of a process."""
        words = [str(argument) for argument in arguments]
        if options or _STARTS_NO_SERVER.isdisjoint(words[:1]) or "--probe" in words:
            return self.process(*words, stdin=stdin, cwd=cwd, **options)
        return _without_a_crash(in_process.run(words, self.root / cwd, self.env, stdin))

    def process(self, *arguments, stdin="", cwd=".", env=None, **options):
        """Run a command in a process of its own. Options are those of `subprocess.run`."""
        done = subprocess.run(
            [*MCPLINT, *map(str, arguments)],
            cwd=self.root / cwd,
            env=self.env | (env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            **options,
        )
        return _without_a_crash(done)

    def start(self, *arguments, **options):
        streams = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        }
        command = [*MCPLINT, *arguments]
        return subprocess.Popen(
            command, cwd=self.root, env=self.env, text=True, **streams | options
        )

    def check(self, *paths, **options):
        """The findings of `check`, in process. Options are those of `api.check`."""
        return api.check(paths, root=self.root, **options)["findings"]

    def found(self, *paths, notes=False, **options):
        """Each finding of `check` as `RULE PATH:LINE`."""
        return [
            f"{finding['rule']} {finding['path']}:{finding['line']}"
            for finding in self.check(*paths, **options)
            if notes or finding["severity"] != "note"
        ]

    def findings(self, *arguments, notes=False, **options):
        """Like `found`, but it takes the arguments of the command line."""
        found = self("check", "--format", "json", *arguments, **options).json["findings"]
        return [
            f"{f['rule']} {f['path']}:{f['line']}"
            for f in found
            if notes or f["severity"] != "note"
        ]

    def sessions(self, *arguments, **options):
        result = self("render", "--format", "json", *arguments, **options)
        assert result.returncode == 0, result.stderr
        return result.json["sessions"]

    def git(self, *arguments):
        command = ["git", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.root, env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "A change")
        return self.git("rev-parse", "HEAD")

    def install_mcplint(self):
        launcher = self.bin / "mcplint"
        launcher.write_text(f"#!{sys.executable}\nfrom mcplint.cli import main\nmain()\n")
        launcher.chmod(0o755)

    def install_claude(self):
        (self.bin / "claude").symlink_to(claude_path())

    def wrap_claude(self, code):
        """Put Python code before the real CLI. It may look at or change `argv`."""
        path = self.bin / "claude"
        path.unlink()
        lines = [
            f"#!{sys.executable}",
            "import json, os, sys",
            f"argv, records, claude = sys.argv[1:], {str(self.records)!r}, {str(claude_path())!r}",
            textwrap.dedent(code),
            "os.execv(claude, ['claude', *argv])",
        ]
        path.write_text("\n".join(lines))
        path.chmod(0o755)

    def server(self, label="", **fields):
        """The settings of a real stdio server."""
        arguments = [str(ROOT / "tests/support/server.py"), str(self.records), label]
        return {"command": sys.executable, "args": arguments, **fields}

    def recorded(self, name):
        path = self.records / name
        return path.read_text().splitlines() if path.exists() else []

    def assert_nothing_is_left(self):
        pids = [int(pid) for line in self.recorded("pids") for pid in line.split()]
        assert pids
        assert [pid for pid in pids if _is_alive(pid)] == []
        assert list(self.tmp.glob("mcplint-*")) == []


def _is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def review(servers, **settings):
    return {"review": {"mcp_servers": servers, **settings}}


def step(name, prompt=None, **fields):
    return {"name": name, "prompt": prompt or name, **fields}
