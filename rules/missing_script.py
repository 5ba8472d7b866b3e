"""The script of a server or a hook is a path in the repository, and no file is there.

The server does not start. A hook fails, and a guard then guards nothing, so that is a warning.
Most often the script was moved, or was never committed. A path that git
ignores is not reported, since a build may make it, and neither is one in `node_modules` or `.venv`.

Only a path that is certain is checked: the command itself, or the script of a program such as
`node`, `python` or `uv run`, in the file of a project or a plugin. Paths with a variable are not,
unless it names the project's or the plugin's folder. Neither are those in a container, a shell
line, a pipeline, a CI job or a user's own settings, which may start in any folder.

Correct the path, commit the file, or list a build's output in `.gitignore`.

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "node", "args": ["build/notes.js"]}}}
```

```text bad .gitignore
dist/
```

```text good .gitignore
build/
```
"""

from collections.abc import Iterator

from mcplint.analysis.self_starting import self_starting
from mcplint.base.paths import is_a_home_folder
from mcplint.base.words import quote
from mcplint.formats.keys import SHELL_LINES
from mcplint.lint.rule import Context, Rule
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.values.interpreters import SCRIPT_ENDINGS

_HELP = "correct the path or commit the file; if a build makes it, list it in .gitignore"


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    yield from _of_servers(document, context)
    for session in document.sessions:
        may_hold_examples = SHELL_LINES in session.settings
        if session.settings and session.client.starting.is_shared and not may_hold_examples:
            yield from _of_hooks(session, document, context)


def _of_hooks(session: Session, document: Document, context: Context) -> Iterator[Fault]:
    for hook in self_starting(session):
        from mcplint.analysis.missing_scripts import missing_hook_scripts

        for path, node in missing_hook_scripts(hook, session, document, context.files):
            yield Fault(node.span, f"the repository has no file {quote(path)}", _HELP, "warning")


def _of_servers(document: Document, context: Context) -> Iterator[Fault]:
    is_a_plugin = document.plugin_root or any(server.client.plugin for server in document.servers)
    if not document.starts_in_its_project and not is_a_plugin:
        return
    servers = list(filter(_may_run_a_script, document.servers))
    if not servers or is_a_home_folder(context.files.absolute(document.project_folder)):
        return
    from mcplint.analysis.missing_scripts import missing_scripts

    for server in servers:
        for path, node in missing_scripts(server, document, context.files):
            yield Fault(node.span, f"the repository has no file {quote(path)}", _HELP)


def _may_run_a_script(server: Server) -> bool:
    """A quick look, which spares most files the rest."""
    if not server.enabled or server.command is None:
        return False
    has_a_script = any(node.text.endswith(SCRIPT_ENDINGS) for node in server.args)
    return has_a_script or "/" in server.command.text


RULE = Rule(
    id="missing-script",
    topic="starting",
    severity="note",
    manual=__doc__,
    check_document=check_document,
)
