"""A path is relative, and the client does not start servers in the file's folder.

Claude Desktop starts servers from a folder of its own choosing, so `./build/index.js` is not found.
Claude Code starts a plugin's servers in the user's project, and not in the plugin's folder.
gitlab-reviewer starts them in the folder under review, so it would run that folder's code. That is
a note, since `mcplint run` never starts them there.

Write the full path. In a plugin, start it with `${CLAUDE_PLUGIN_ROOT}`.

```json bad claude_desktop_config.json
{"mcpServers": {"notes": {"command": "node", "args": ["./build/index.js"]}}}
```

```json good claude_desktop_config.json
{"mcpServers": {"notes": {"command": "node", "args": ["/opt/notes/build/index.js"]}}}
```
"""

import re
from collections.abc import Iterator

from mcplint.analysis.self_starting import self_starting
from mcplint.analysis.sources import command_lines
from mcplint.base.paths import join
from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.client import Client
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.tree import Scalar
from mcplint.values.arguments import Word

_CHANGES_FOLDER = ("--directory", "--cwd", "--cd", "-C")
# /opt, ~/bin, ${DIR}, %DIR%, C:\ or a URL
_NOT_RELATIVE = r"[/\\~$%]|\w+:"
_RELATIVE_STARTS = ("./", "../", ".\\", "..\\")


def applies_to(client: Client) -> bool:
    return client.starting.needs_absolute_paths or bool(client.environment.plugin_folder)


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    client = server.client
    if client.plugin:
        for node, start in _relative_scripts(server):
            message = "Claude Code starts a plugin's server in the user's project"
            right = "${CLAUDE_PLUGIN_ROOT}/" + start.removeprefix("./")
            yield Fault(node.span, message, f"write {quote(right)}")
    elif client.permissions.reads_untrusted_text:
        for node, _ in _relative_scripts(server):
            message = f"{client.name} would take this from the folder under review, and run it"
            help = "write the full path of a copy outside that folder"
            yield Fault(node.span, message, help, "note")
    elif client.starting.needs_absolute_paths:
        yield from _check_every_path(server)


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    """A plugin's hook starts in the user's project too. Its script may be meant to be there."""
    for session in document.sessions:
        if plugin := session.client.plugin:
            for path, node in _relative_in_hooks(session):
                if context.files.exists(join(plugin.folder, path)):
                    message = "Claude Code runs a plugin's hook in the user's project"
                    right = "${CLAUDE_PLUGIN_ROOT}/" + path.removeprefix("./")
                    yield Fault(node.span, message, f"write {quote(right)}")


def _relative_in_hooks(session: Session) -> Iterator[Word]:
    for hook in self_starting(session):
        if not re.search(r"\bcd |PLUGIN_ROOT", hook.text):
            started = [
                word for line in command_lines(hook) for word in (*line.files, *line.programs)
            ]
            yield from (w for w in started if "/" in w.text and not re.match(_NOT_RELATIVE, w.text))


def _relative_scripts(server: Server) -> Iterator[tuple[Scalar, str]]:
    """Only the script counts, since any other path may well be meant for the user's project."""
    if server.command is None:
        return
    from mcplint.values.script_paths import script_paths

    words = [Word(node.text, node) for node in (server.command, *server.args)]
    for script in script_paths(words):
        path = script.word.text
        start = path if script.folder == "." else script.folder
        if not re.match(_NOT_RELATIVE, start) and not re.match(_NOT_RELATIVE, path):
            yield script.word.node, start


def _check_every_path(server: Server) -> Iterator[Fault]:
    line = server.command_line
    if not line or not server.command or line.containers:
        return
    nodes = [server.command]
    flags = [argument.text.partition("=")[0] for argument in server.args]
    if not any(flag in _CHANGES_FOLDER for flag in flags):
        nodes += server.args
    for node in nodes:
        if node.text.startswith(_RELATIVE_STARTS) and node not in line.for_a_shell:
            message = f"{server.client.name} does not start servers in this file's folder"
            yield Fault(node.span, message, "write the full path")


RULE = Rule(
    id="relative-path",
    topic="starting",
    severity="warning",
    manual=__doc__,
    applies_to=applies_to,
    check_server=check_server,
    check_document=check_document,
)
