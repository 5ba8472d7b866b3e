"""A package or an image, as for npx, uvx or docker, has no exact version.

Each start may then fetch new code, with new tools, that nobody has reviewed.

Name an exact version, a commit or a digest.

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "npx", "args": ["-y", "@example/notes@latest"]}}}
```

```json good .mcp.json
{"mcpServers": {"notes": {"command": "npx", "args": ["-y", "@example/notes@1.4.2"]}}}
```
"""

from collections.abc import Iterator

from mcplint.analysis.sources import command_lines
from mcplint.base.words import quote
from mcplint.files.system import read_if_present
from mcplint.lint.rule import Context, Rule
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.values.arguments import is_computed
from mcplint.values.packages import Package

_HELP = {
    "npm": "name an exact version, as in `NAME@1.2.3`",
    "pypi": "name an exact version, as in `NAME==1.2.3`",
    "docker": "name a version tag or a digest, as in `NAME:1.2.3`",
}


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    for package in (package for line in command_lines(server) for package in line.packages):
        may_be_pinned = package.pinned or is_computed(package.label)
        if not may_be_pinned and not (
            server.command is None and _is_a_dependency(package, context)
        ):
            message = f"{quote(package.name)} has no exact version"
            yield Fault(package.node.span, message, _help(package))


def _is_a_dependency(package: Package, context: Context) -> bool:
    """A hook's `npx prettier` runs the project's own copy."""
    manifest = read_if_present(context.files, "package.json") or b""
    return not package.version and package.name.encode(errors="replace") in manifest


def _help(package: Package) -> str:
    has_an_owner = package.name.startswith(("@", "jsr:"))
    is_an_address = package.registry != "docker" and "/" in package.name and not has_an_owner
    if not is_an_address:
        return _HELP[package.registry]
    is_a_download = package.name.startswith("http") and not package.name.endswith(".git")
    if package.registry == "npm":
        return "name a release in the URL" if is_a_download else "add `#` and a commit"
    return "add `#sha256=` and the file's hash" if is_a_download else "add `@` and a commit"


RULE = Rule(
    id="unpinned-package",
    topic="packages",
    severity="note",
    manual=__doc__,
    check_server=check_server,
    holds_for_hooks=True,
)
