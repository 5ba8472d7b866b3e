"""A server runs a download as a script, or its container can take over the host.

Whoever controls the download controls the machine, at every start. `--privileged`, a mount of `/`
and a mount of the Docker socket each undo the container's isolation.

Install a pinned version beforehand, and mount only the folders that the server needs.

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "docker",
                          "args": ["run", "-i", "-v", "/:/host", "notes:1.2"]}}}
```

```json good .mcp.json
{"mcpServers": {"notes": {"command": "docker",
                          "args": ["run", "-i", "-v", "/srv:/srv", "notes:1.2"]}}}
```
"""

import re
from collections.abc import Iterator

from mcplint.analysis.sources import command_lines
from mcplint.lint.rule import Context, Rule
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.values.arguments import Option
from mcplint.values.commands import CommandLine, read_script
from mcplint.values.containers import Container

# A download at the start of a command, as in `cd /tmp && curl URL` or `sh <(curl URL)`
_STARTS_A_DOWNLOAD = r"(?i)(?:^|[ ;&|(`])(?:curl|wget|iwr|irm|invoke-\w+) "
_MOUNT_SOURCE = r"(?:^|,)(?:source|src)=(?P<path>[^,]*)"


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    for line in command_lines(server) + _possible_scripts(server):
        for container in line.containers:
            yield from _check_container(container)
        for node in line.downloads_run:
            yield Fault(
                node.span,
                "this runs whatever a download holds, at every start",
                "install a pinned version beforehand, and start that",
            )


def _possible_scripts(server: Server) -> list[CommandLine]:
    """Values that look like scripts. A program that we do not know may hand them to a shell."""
    line = server.command_line
    if line is None or ("|" not in server.text and "(" not in server.text):
        return []
    nodes = [value.node for value in server.values if value.field in ("command", "args")]
    return [
        read_script(node)
        for node in nodes
        if node not in line.for_a_shell
        and not node.text.startswith("$(")  # at most, that fills an argument
        and re.search(_STARTS_A_DOWNLOAD, node.text)
    ]


def _check_container(container: Container) -> Iterator[Fault]:
    if privileged := container.switch("--privileged"):
        message = "`--privileged` gives the container control of the host"
        yield Fault(privileged.node.span, message, "remove it, or add only the capabilities needed")
    for mount in container.named("-v", "--volume", "--mount"):
        host_path = _host_path(mount)
        is_root = host_path.startswith("/") and not host_path.strip("/.")
        if is_root:
            message = "this mounts the host's whole file system"
            yield Fault(mount.node.span, message, "mount only the folders that the server needs")
        elif host_path.endswith(("docker.sock", "podman.sock", "docker_engine")):
            yield Fault(
                mount.node.span,
                "the Docker socket gives the container control of the host",
                "remove the mount, or put a filtering proxy before it",
            )


def _host_path(mount: Option) -> str:
    text = mount.value or ""
    if mount.flag != "--mount":
        return text.partition(":")[0]
    source = re.search(_MOUNT_SOURCE, text)
    return source["path"] if source else ""


RULE = Rule(
    id="dangerous-command",
    topic="reach",
    severity="warning",
    manual=__doc__,
    check_server=check_server,
)
