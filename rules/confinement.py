"""`mcplint confine` is set up so that it cannot work, or does not confine its server.

The sandbox does not confine a container, which a daemon outside it starts. `npx` and `uvx` ask
their registry at every start unless they are offline, and a registry that is allowed is a way out
for data. A server that can write the project, the home folder, or a folder such as `.git`, `.venv`
or `~/.local` can change code that later runs outside the sandbox. The command must be plain
`mcplint`, with no variable such as `PATH` in `env`, since anything else could be other code. An
entry of `env` reaches the server only if `--env` names it. docs/servers.md has recipes that work.

Install the server first, and let it write only a folder of its own. `--unsafe-fixes` adds a missing
`--env`.

```json bad .mcp.json
{"mcpServers": {"notes": {
  "command": "mcplint", "args": ["confine", "--write", ".", "--", "notes-server"]
}}}
```

```json good .mcp.json
{"mcpServers": {"notes": {
  "command": "mcplint", "args": ["confine", "--write", "notes", "--", "notes-server"]
}}}
```
"""

from collections.abc import Iterator

from mcplint.lint.rule import Context, Rule
from mcplint.model.document import Document
from mcplint.model.faults import Fault


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    for server in document.servers:
        if server.command_line and server.command_line.confinements:
            from ._confinement import check_wrapper  # only a file with a wrapper pays for this

            for confinement in server.command_line.confinements:
                yield from check_wrapper(confinement, server, document, context.files)


RULE = Rule(
    id="confinement",
    topic="reach",
    severity="warning",
    manual=__doc__,
    check_document=check_document,
)
