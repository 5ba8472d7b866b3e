"""A server runs a package, or a version of one, that is known to be malware.

Such a package does its harm when it is installed, before any tool is called. Some take a real
server's name in another registry: `uvx mcp-server-git` is the official server, and
`npx mcp-server-git` is malware. Others are real packages with a few stolen releases, and then only
those releases are reported.

A name without a version, or with a range, is judged by the newest version that it allows. A range
that allows a bad release and later ones too gets a note. Using a private registry makes no
difference, since most of them also serve public packages.

mcplint looks in the table that `vulnerable-package` describes, which is a snapshot and not
complete. A package that is not reported may still be malware.

Remove the package. If it has ever been started, treat that machine's credentials as stolen.

```json bad .mcp.json
{"mcpServers": {"git": {"command": "npx", "args": ["-y", "mcp-server-git"]}}}
```

```json good .mcp.json
{"mcpServers": {"git": {"command": "uvx", "args": ["mcp-server-git==2026.1.14"]}}}
```
"""

from collections.abc import Iterator

from mcplint.analysis.known_packages import key_of, listed_packages, table
from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.values.packages import Package

_REGISTRIES = {"npm": "the npm package", "pypi": "the Python package", "docker": "the image"}
_IF_IT_RAN = "if it has ever been started, replace that machine's credentials"


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    for package in listed_packages(server):
        if fault := _fault(package):
            yield fault


def _fault(package: Package) -> Fault | None:
    from mcplint.analysis.advisories import malware_in

    malware = malware_in(package)
    if malware is None:
        return None
    span, label, ids = package.node.span, quote(package.label), ", ".join(malware.ids)
    if not malware.is_certain:
        message = f"{label} allows a release that is known malware ({ids})"
        return Fault(span, message, "name an exact version that is not affected", "note")
    if malware.is_every_version:
        message = f"{_REGISTRIES[package.registry]} {quote(package.name)} is known malware ({ids})"
        real = table()["no-good-release"].get(key_of(package))
        remedy = f"the real server is {real}" if real else "remove it"
    else:
        verb = "is" if package.pinned else "gets"
        message = f"{label} {verb} a release that is known malware ({ids})"
        remedy = "remove it, or name a version that is not affected"
    return Fault(span, message, f"{remedy}; {_IF_IT_RAN}")


RULE = Rule(
    id="malicious-package",
    topic="packages",
    severity="error",
    manual=__doc__,
    stops_a_launch=True,
    check_server=check_server,
    holds_for_hooks=True,
)
