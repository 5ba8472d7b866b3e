"""A package is held at a version that has a published security flaw.

A pin keeps out new code, and so it keeps out the fix. So does a range that ends before the fix. A
name without a version gets the newest release, and is not reported.

mcplint works offline, from a table that ships with it. The table is a snapshot and not complete, so
a package that is not reported may still have flaws. It covers the npm and Python packages that a
runner such as `npx` or `uvx` is given, and the image of GitHub's server, but not what those depend
on. Its facts come from the GitHub Advisory Database (CC BY 4.0) and the OpenSSF's Malicious
Packages (Apache 2.0). `mcplint/analysis/known_packages.json` holds its date.

Move to the version that the finding names, or to a later one.

```json bad .mcp.json
{"mcpServers": {"git": {"command": "uvx", "args": ["mcp-server-git==2025.9.25"]}}}
```

```json good .mcp.json
{"mcpServers": {"git": {"command": "uvx", "args": ["mcp-server-git==2026.1.14"]}}}
```
"""

import re
from collections.abc import Iterator

from mcplint.analysis.known_packages import listed_packages, table
from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.values.packages import Package


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    for package in listed_packages(server):
        if fault := _fault(package):
            yield fault


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    """The action that starts an agent. A tag such as `v1` moves on with each release."""
    if session.in_ci and (action := session.in_ci.action):
        name, _, ref = action.text.partition("@")
        is_a_release = re.fullmatch(r"v?\d+\.\d+\.\d+", ref)
        if is_a_release and (fault := _fault(Package("action", name.lower(), ref, True, action))):
            yield fault


def _fault(package: Package) -> Fault | None:
    from mcplint.analysis.advisories import flaws_in

    flaws = flaws_in(package)
    if flaws is None:
        return None
    verb = "has" if package.pinned else "gets a release with"
    noun = "a published flaw" if len(flaws.ids) == 1 else "published flaws"
    message = f"{quote(package.label)} {verb} {noun} ({', '.join(flaws.ids)})"
    if flaws.first_safe:
        help = f"move to {flaws.first_safe} or later"
    else:
        help = f"no fix was known as of {table()['date']}: look for one, or use another server"
    return Fault(package.node.span, message, help)


RULE = Rule(
    id="vulnerable-package",
    topic="packages",
    severity="warning",
    manual=__doc__,
    check_server=check_server,
    holds_for_hooks=True,
    check_session=check_session,
)
