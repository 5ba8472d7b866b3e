"""A server or a hook runs a download as a script, or its container can take over the host.

Whoever controls the download controls the machine, at every start. That holds too if it is saved
first, unless a checksum is tested. Inside a dev container it is a note.
`--privileged`, a mount of `/` and a mount of the Docker socket each undo the container's isolation.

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
from mcplint.base.paths import name_of
from mcplint.formats.keys import IN_A_CONTAINER
from mcplint.lint.rule import Context, Rule
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.syntax.tree import Scalar
from mcplint.values.arguments import Option
from mcplint.values.commands import CommandLine, read_script
from mcplint.values.containers import Container
from mcplint.values.script import downloads

# A download at the start of a command, as in `cd /tmp && curl URL` or `sh <(curl URL)`
_STARTS_A_DOWNLOAD = r"(?i)(?:^|[ ;&|(`])(?:curl|wget|iwr|irm|invoke-\w+) "
_TESTS_A_CHECKSUM = r"sha\d*sum|gpg|cosign|minisign"
_MOUNT_SOURCE = r"(?:^|,)(?:source|src)=(?P<path>[^,]*)"


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    for line in command_lines(server) + _possible_scripts(server):
        for container in line.containers:
            yield from _check_container(container)
        for node in line.downloads_run + list(_saved_and_run(line)):
            yield Fault(
                node.span,
                "this runs whatever a download holds, at every start",
                "install a pinned version beforehand, and start that",
                "note" if server.layer == IN_A_CONTAINER else None,
            )


def _saved_and_run(line: CommandLine) -> Iterator[Scalar]:
    """As in `curl -o setup.sh URL && sh setup.sh`."""
    saved: set[str] = set()
    started = {*line.files, *line.programs}
    for words in line.commands:
        texts = [word.text for word in words]
        if re.search(_TESTS_A_CHECKSUM, texts[0]):
            return
        if downloads(words[:1]):
            saved.update(
                name_of(text.rpartition("=")[2])
                for text in texts[1:]
                if text[:1] != "-" or "=" in text
            )
        else:
            yield from (
                word.node for word in words if word in started and name_of(word.text) in saved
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
    holds_for_hooks=True,
)
