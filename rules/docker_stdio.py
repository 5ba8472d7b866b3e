"""`docker run` lacks `-i`, or has `-t` or `-d`.

A local server talks over standard input and output. Without `-i` its input is closed and it exits
at once. With `-t` Docker refuses to start, as the input is not a terminal, and with `-d` it lets go
of both streams. `docker compose` needs no `-i`.

Put `-i` before the image, and remove `-t` and `-d`. `--fix` adds `-i`.

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "docker", "args": ["run", "--rm", "notes:1.2"]}}}
```

```json good .mcp.json
{"mcpServers": {"notes": {"command": "docker", "args": ["run", "-i", "--rm", "notes:1.2"]}}}
```
"""

from collections.abc import Iterator

from mcplint.lint.rule import Context, Rule
from mcplint.model.faults import Fault, safe
from mcplint.model.server import Server
from mcplint.syntax import edits
from mcplint.values.containers import Container


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    container = server.command_line.container if server.command_line else None
    if container is None or "args" in server.malformed:
        return
    if not container.switch("-i", "--interactive"):
        yield Fault(
            container.verb.node.span,
            "without `-i`, the container's input is closed and the server exits",
            "add `-i` after `run`",
            fix=safe(_add_interactive(server, container)),
        )
    if tty := container.switch("-t", "--tty"):
        message = "`-t` asks for a terminal, and a server's input is a pipe"
        fix = safe(edits.replace(tty.node, "-i")) if tty.node.text in ("-it", "-ti") else None
        yield Fault(tty.node.span, message, "remove `-t`, and keep `-i`", fix=fix)
    if detach := container.switch("-d", "--detach"):
        message = "`-d` detaches from the streams that the server talks over"
        yield Fault(detach.node.span, message, "remove `-d`")


def _add_interactive(server: Server, container: Container) -> edits.Edit | None:
    verb = container.verb.node
    is_part_of_a_longer_text = verb.text != "run"
    is_set_to_false = bool(container.named("-i", "--interactive"))
    is_followed_by_an_image = verb in server.args[:-1]
    if is_part_of_a_longer_text or is_set_to_false or not is_followed_by_an_image:
        return None
    return edits.insert_item_after(verb, "-i")


RULE = Rule(
    id="docker-stdio", topic="starting", severity="error", manual=__doc__, check_server=check_server
)
