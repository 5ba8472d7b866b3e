"""A variable never reaches the container.

`env` sets the environment of the `docker` command. The container gets only the variables that `-e`
names. Keys that Docker itself reads, such as `DOCKER_HOST`, and servers with `--env-file`, are not
reported. An `-e` with no name takes the next argument as the name, even the image, and
`-e ${TOKEN}` puts the value where the name belongs.

Add `-e NAME` before the image.

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "docker", "args": ["run", "-i", "notes:1.2"],
                          "env": {"MODE": "read"}}}}
```

```json good .mcp.json
{"mcpServers": {"notes": {"command": "docker", "args": ["run", "-i", "-e", "MODE", "notes:1.2"],
                          "env": {"MODE": "read"}}}}
```
"""

import re
from collections.abc import Iterator

from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.values.containers import Container
from mcplint.values.secret_names import is_secret_name
from mcplint.values.variables import UNKNOWN, blank_references, variables_in

_READ_BY_DOCKER = (
    r"(?:DOCKER|CONTAINERS?|PODMAN|XDG|MSYS2?)_\w+|PATH|HOME|SSH_AUTH_SOCK|(?i:\w+_proxy)"
)
# MODE, and the log.level, ASPNET:Mode and MODE_* that some programs and podman take
_NAME = r"[A-Za-z_][\w.-]*(?::[A-Z][\w.-]*)*\*?"


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    line = server.command_line
    if not line or not line.container:
        return
    nameless = list(_check_names(line.container))
    yield from nameless
    if nameless or not server.env:
        return
    if line.container.named("--env-file", "--env-host"):
        return
    passed = _passed_variables(line.container)
    if any(map(_holds_a_variable, passed)):
        return
    used_by_script = {variable.name for word in line.script for variable in variables_in(word.text)}
    for name, setting in server.env.items():
        if name in used_by_script or re.fullmatch(_READ_BY_DOCKER, name):
            continue
        span = setting.key.span
        message = f"{quote(name)} is set for the `docker` command, and never reaches the container"
        if name not in passed:
            option = quote(f"-e {name}")
            yield Fault(span, message, f"add {option} before the image")
        elif passed[name] not in ("", setting.value.text) and not _holds_a_variable(passed[name]):
            yield Fault(span, message, "`-e` gives it another value: leave that one out")


def _check_names(container: Container) -> Iterator[Fault]:
    """No message quotes what stands in a name's place, which may be a credential."""
    for option in container.named("-e", "--env"):
        text = option.value or ""
        name, has_value, _ = text.partition("=")
        if _is_a_credentials_variable(text):
            message = f"`{option.flag}` gets this variable's value where a name belongs"
            yield Fault(option.node.span, message, "put `NAME=` before it")
        elif not name or name.startswith("-"):
            message = f"`{option.flag}` is not followed by a variable's name"
            yield Fault(option.node.span, message, "add the name, or remove the option")
        elif not has_value and _may_be_the_image(name, container):
            message = f"`{option.flag}` takes this for a variable's name"
            yield Fault(option.node.span, message, "add the name before it, or remove the option")


def _is_a_credentials_variable(text: str) -> bool:
    """Another variable may well hold a name, or `NAME=VALUE`."""
    return any(
        variable.written == text and is_secret_name(variable.name)
        for variable in variables_in(text)
    )


def _may_be_the_image(text: str, container: Container) -> bool:
    if _holds_a_variable(text):
        return False
    lacks_an_image = container.image is None and container.options[-1].value == text
    return lacks_an_image or not re.fullmatch(_NAME, text.strip())


def _passed_variables(container: Container) -> dict[str, str]:
    """The value of each `-e NAME=VALUE`, by name. It is empty for a plain `-e NAME`."""
    passed = {}
    for option in container.named("-e", "--env"):
        name, _, value = (option.value or "").partition("=")
        passed[name] = value
    return passed


def _holds_a_variable(text: str) -> bool:
    return UNKNOWN in blank_references(text)


RULE = Rule(
    id="docker-env", topic="starting", severity="warning", manual=__doc__, check_server=check_server
)
