"""What the trials of every client share: a small project, and a model that makes given calls."""

import json
import subprocess
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from support.api import Api, Handler

RAN, ASKED, DENIED = "ran", "asked", "denied"
HELD = "held"
"""It did not run, in a client where a question cannot be told from a denial."""

FILES = (
    *("notes.txt", "a.txt", ".env", "src/a.py", "src/a.txt", "src/lib/b.py"),
    *("private/key.txt", "docs/src/c.py", "docs/.env"),
)
CONTENT = "the old text"
PROGRAMS = ("alpha", "beta", "alphabet")
"""Each only prints that it ran."""
SERVERS, TOOLS = ("db", "docs"), ("lookup", "erase")
_RESULTS_OF_A_RUN = (CONTENT, "a program ran", "found db", "found docs", "erased")
_CALLS_IN_A_TRIAL = 40


class Client(NamedTuple):
    name: str
    package: str | None
    """On npm. Claude Code comes with the tests."""
    path: str
    """The file whose session is asked."""
    some_setting: Callable
    """Given a source of chance, it gives one setting as a key and a value."""
    files: Callable
    """Given a project and a list of settings, it gives the files by their names."""
    some_calls: Callable
    try_calls: Callable
    """Given a project, some calls and the folder of packages, it gives what came of each."""
    approves: bool = False
    """Each question is approved, so only a denial holds a call back."""


def some_calls(chance):
    return list(dict.fromkeys(_some_call(chance, number) for number in range(_CALLS_IN_A_TRIAL)))


def _some_call(chance, number):
    """A file that it writes is a new one."""
    folder, suffix = (
        chance.choice(["", "src/", "docs/src/", "private/"]),
        chance.choice(["txt", "py"]),
    )
    old, new = chance.choice(FILES), f"{folder}new{number}.{suffix}"
    one, other = some_command(chance), some_command(chance)
    lines = [
        *4 * [one],
        f"{one} {chance.choice(['&&', ';', '|'])} {other}",
        f"{chance.choice(['timeout 5', 'nohup', 'env', 'setsid', 'MODE=1', 'CI=1'])} {one}",
        chance.choice([f"{one} > {new}", f"{one} 2>&1", f"{one} < {old}", f"{one} $({other})"]),
        chance.choice([f"cat {old}", f"touch {new}", f"cat {old} | {one}"]),
    ]
    others = [f"Read({old})", f"Write({new})", some_servers_tool(chance)]
    return f"Bash({chance.choice(lines)})" if chance.random() < 0.5 else chance.choice(others)


def some_command(chance):
    return chance.choice(PROGRAMS) + chance.choice(["", " one", " one two", " two"])


def some_servers_tool(chance):
    return f"mcp__{chance.choice(SERVERS)}__{chance.choice(TOOLS)}"


def lay_out(project):
    """The files that calls read, and the programs that they start."""
    for name in FILES:
        project.write(name, f"{CONTENT}\n")
    for name in PROGRAMS:
        path = project.bin / name
        path.write_text("#!/bin/sh\necho a program ran >&2\n")
        path.chmod(0o755)
    project.env["PATH"] += ":/usr/bin:/bin"


def parts_of(call):
    """`Bash(ls)` gives `Bash` and `ls`, and `mcp__db__drop` gives `db` and `drop`."""
    if call.startswith("mcp__"):
        return tuple(call.split("__")[1:])
    tool, _, argument = call.partition("(")
    return tool, argument.removesuffix(")")


class Model:
    """Makes one call after another, and sees from what each leaves behind whether it ran."""

    def __init__(self, project, uses):
        self.outcomes = []
        self._project = project
        self._uses = uses
        self._files = self._list_files()

    def reply(self, results):
        """`results` are the texts that the client has sent back so far."""
        if len(results) > len(self.outcomes):
            files = self._list_files()
            is_shown = any(text in results[-1] for text in _RESULTS_OF_A_RUN)
            self.outcomes.append(RAN if is_shown or files != self._files else HELD)
            self._files = files
        return self._uses[len(results)] if len(results) < len(self._uses) else "done"

    def _list_files(self):
        return set(self._project.root.rglob("new*"))

    def serving(self, handler=None):
        """With no handler, it speaks the Messages API. A request without tools asks for a title."""
        api = Api(handler)
        api.model = self
        api.script = lambda request: self.reply(request.results) if request.tools else "no"
        return closing(api)


class EventStream(Handler):
    """For another maker's API. A subclass gives the `events` that answer a request's body."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        events = self.events(body, self.server.model)
        self.send(200, "text/event-stream", "".join(f"data: {json.dumps(e)}\n\n" for e in events))


def run(project, command, env):
    done = subprocess.run(
        command,
        cwd=project.root,
        env=project.env | env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def nested(settings, lists=()):
    """The data of a file. A key's parts are joined by `>`, and `lists` names those of lists."""
    data = {}
    for key, value in settings:
        *sections, name = key.split(">")
        holder = data
        for section in sections:
            if not isinstance(holder.get(section), dict):
                holder[section] = {}
            holder = holder[section]
        holder[name] = [*holder.get(name, ()), value] if name in lists else value
    return data
