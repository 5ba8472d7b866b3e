"""A file that a team shares names one person's home folder.

The server starts for its author, and for nobody else. It is a note, as the file may never be
shared. Claude Desktop's file, the files in a home folder itself, and paths inside a container or on
another machine are left alone.

Use a path inside the project, or the client's variable for the home folder.

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "node", "args": ["/home/me/shop/tools/notes.js"]}}}
```

```json good .mcp.json
{"mcpServers": {"notes": {"command": "node", "args": ["tools/notes.js"]}}}
```
"""

import re
from collections.abc import Iterator

from mcplint.base.paths import is_a_home_folder
from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.client import Client
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.syntax.tree import Scalar
from mcplint.values.arguments import names, program_name
from mcplint.values.containers import Container
from mcplint.values.sample_values import placeholder_in

# /home/NAME, /Users/NAME, C:\Users\NAME, or the same as WSL and Git Bash write it
_HOME = r"(?P<home>(?:/home/|(?:/mnt)?(?:/[a-z])?/Users/|(?i:[a-z]:[\\/]+users[\\/]+))"
_HOME += r"(?P<user>\w[\w.-]*))"
# It starts a value, or follows `=`, a space or `file://`.
_HOME_IN_A_VALUE = rf"(?:^|[=\s\"']|file://){_HOME}(?=[\\/:\s\"']|\Z)"
_NOT_PEOPLE = names(
    "shared public default all linuxbrew runner runneradmin circleci jenkins gitlab-runner node "
    "vscode codespace gitpod coder jovyan vagrant ubuntu ec2-user app appuser"
)
_READ_ON_THE_HOST = ("-v", "--volume", "--env-file")


def applies_to(client: Client) -> bool:
    return client.starting.is_shared


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    for server in document.servers:
        fault = _fault(server)
        if fault and not is_a_home_folder(context.files.absolute(document.project_folder)):
            yield fault


def _fault(server: Server) -> Fault | None:
    """One is enough for a server."""
    if "home" not in server.text and "users" not in server.text.lower():
        return None
    for text, node in _paths_on_this_machine(server):
        for match in re.finditer(_HOME_IN_A_VALUE, text):
            if match["user"].lower() not in _NOT_PEOPLE and not placeholder_in(node.text):
                message = f"{quote(match['home'])} exists only on one person's machine"
                return Fault(node.span, message, _help(server.client))
    return None


def _paths_on_this_machine(server: Server) -> Iterator[tuple[str, Scalar]]:
    line = server.command_line
    if line is None or server.command is None:
        return
    runs_elsewhere = any(program_name(word.text) in ("ssh", "kubectl") for word in line.programs)
    if runs_elsewhere or line.containers or program_name(server.command.text) == "docker":
        yield server.command.text, server.command
        for container in line.containers:
            yield from _paths_on_the_host(container)
    else:
        for value in server.values:
            yield value.node.text, value.node


def _paths_on_the_host(container: Container) -> Iterator[tuple[str, Scalar]]:
    for option in container.named(*_READ_ON_THE_HOST):
        yield option.value or "", option.node
    for option in container.named("--mount"):
        for part in (option.value or "").split(","):
            if part.startswith(("src=", "source=")):
                yield part, option.node


def _help(client: Client) -> str:
    home = client.variables.home
    return "use a path inside the project" + (f", or `{home}`" if home else "")


RULE = Rule(
    id="personal-path",
    topic="starting",
    severity="note",
    manual=__doc__,
    applies_to=applies_to,
    check_document=check_document,
)
