"""An option of `docker` or `npx` stands after the image or the package.

Everything from there on goes to the server. So `-e MODE` after the image sets no variable, and `-y`
after the package answers no question of `npx`. A server may have an option of the same name, so
this is a note.

Move the option before the image or the package.

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "docker", "args": ["run", "-i", "notes:1.2", "--rm"]}}}
```

```json good .mcp.json
{"mcpServers": {"notes": {"command": "docker", "args": ["run", "-i", "--rm", "notes:1.2"]}}}
```
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from mcplint.lint.rule import Context, Rule
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.values.arguments import program_name
from mcplint.values.commands import LAUNCHERS, CommandLine
from mcplint.values.containers import Container

_ANYTHING = r".*"
# MODE, or MODE=read
_VARIABLE = r"[A-Z][A-Z0-9_]*(?:=.*)?"
# /srv/docs:/docs, or docs:/docs:ro
_VOLUME = r"[^:]+(?::[\\/][^:]*)?:/(?!/).*"
# 8080:80, or 127.0.0.1:8080:80
_PORTS = r"(?:[\d.]+:)?\d+:\d+(?:/\w+)?"
# Servers have `-e`, `-v` and `-p` too, so these count only with a value in Docker's form.
_DOCKER_OPTIONS = {
    **dict.fromkeys(["--rm", "--env-file", "--entrypoint", "--add-host", "--cap-drop"], _ANYTHING),
    **dict.fromkeys(["-e", "--env"], _VARIABLE),
    **dict.fromkeys(["-v", "--volume"], _VOLUME),
    **dict.fromkeys(["-p", "--publish"], _PORTS),
    **dict.fromkeys(["--network", "--net"], r"host|none|bridge"),
    "--mount": r".*\b(?:dst|target|destination)=.*",
    "--pull": r"always|missing|never",
}
_NOT_OF_UVX = {
    **dict.fromkeys(("-y", "--yes"), "remove it: it is an option of `npx`"),
    **dict.fromkeys(("-m", "--module"), "write `--from PACKAGE python -m MODULE`, or remove it"),
}
_YES = r"(?<!\S)(?:-y|--yes)(?!\S)"


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    line = server.command_line
    if line is None:
        return
    for container in line.containers:
        yield from _check_container(container)
    if line.packages and line.packages[-1].registry == "npm":
        yield from _check_npx(line, server)
    for program, *words in line.commands:
        own = takewhile(lambda word: word.text.startswith("-"), words)
        for word in own if program_name(program.text) == "uvx" else ():
            if word.text in _NOT_OF_UVX:
                message = f"`uvx` has no option `{word.text}`, so the server does not start"
                yield Fault(word.node.span, message, _NOT_OF_UVX[word.text], "error")


def _check_container(container: Container) -> Iterator[Fault]:
    words = container.arguments
    runs_another_program = words and program_name(words[0].text) in LAUNCHERS
    if runs_another_program or container.named("--entrypoint"):
        return
    for index, word in enumerate(words):
        flag, equals, value = word.text.partition("=")
        if flag not in _DOCKER_OPTIONS:
            continue
        if not equals and index + 1 < len(words):
            value = words[index + 1].text
        if re.fullmatch(_DOCKER_OPTIONS[flag], value):
            message = f"`{flag}` stands after the image, so the server gets it and Docker does not"
            yield Fault(word.node.span, message, "move it before the image, if it is for Docker")


def _check_npx(line: CommandLine, server: Server) -> Iterator[Fault]:
    """Where `npx` has its own `-y` too, the second one is meant for the server."""
    is_npx = any(program_name(word.text) == "npx" for word in line.programs)
    if not is_npx or len(re.findall(_YES, server.text)) != 1:
        return
    for word in line.arguments:
        if re.fullmatch(_YES, word.text):
            message = f"`{word.text}` stands after the package, so the server gets it"
            yield Fault(word.node.span, message, "move it before the package, if it is for `npx`")


RULE = Rule(
    id="misplaced-option",
    topic="starting",
    severity="note",
    manual=__doc__,
    check_server=check_server,
)
