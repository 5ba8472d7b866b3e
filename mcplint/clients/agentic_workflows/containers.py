"""An agentic workflow's `container`, as the `docker run` that it stands for.

Then rules, the policy and `diff` treat it as they treat any other container.
"""

from collections.abc import Iterator

from mcplint.formats.shapes import list_at, scalar_at
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Sequence, entries_of, scalars_of

_IN_THE_COMMAND_LINE = ("container", "version", "args", "mounts", "entrypoint", "entrypointArgs")


def as_command(entry: Entry) -> Entry:
    """Any other server comes back as it is."""
    name, body = entry
    image = body.scalar("container")
    if image is None or body.get("command"):
        return entry
    written = entries_of(body)
    key = written["container"].key
    fields = {
        field: value
        for field, value in written.items()
        if field not in _IN_THE_COMMAND_LINE or not _is_plain(value.value)
    }
    fields["command"] = Entry(key, scalar_at(key.span, "docker"))
    fields["args"] = Entry(key, list_at(key.span, _arguments(body, key, image)))
    server = Mapping.of(body.source, fields)
    server.start, server.end = body.start, body.end
    return Entry(name, server)


def _arguments(body: Node, key: Scalar, image: Scalar) -> Iterator[Node]:
    yield from (scalar_at(key.span, word) for word in ("run", "--rm", "-i"))
    for name, variable in sorted(body.entries_at("env").items()):
        yield from (scalar_at(variable.key.span, "-e"), scalar_at(variable.key.span, name))
    for mount in _texts(body.get("mounts")):
        yield from (scalar_at(mount.span, "-v"), mount)
    yield from _texts(body.get("args"))
    if entrypoint := body.scalar("entrypoint"):
        yield from (scalar_at(entrypoint.span, "--entrypoint"), entrypoint)
    version = body.text_at("version")
    yield scalar_at(image.span, f"{image.text}:{version}") if version else image
    yield from _texts(body.get("entrypointArgs"))


def _texts(node: Node | None) -> list[Scalar]:
    """An expression may stand for a whole list."""
    return [node] if isinstance(node, Scalar) and node.text else scalars_of(node)


def _is_plain(node: Node) -> bool:
    items = node.items if isinstance(node, Sequence) else [node]
    return all(isinstance(item, Scalar) for item in items)
