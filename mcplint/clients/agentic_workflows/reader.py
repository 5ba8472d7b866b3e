"""Reads a GitHub agentic workflow, with the shared files that it imports."""

from collections.abc import Iterator
from dataclasses import replace

from mcplint.clients.agentic_workflows import imports
from mcplint.clients.agentic_workflows.settings import compare_start, compare_the_rest
from mcplint.clients.ci.compared import Compared
from mcplint.clients.front_matter import opening
from mcplint.formats.client_file import project_folder
from mcplint.formats.draft import Draft
from mcplint.formats.filling import Scope
from mcplint.formats.format import Format
from mcplint.formats.servers import read_server
from mcplint.formats.shapes import list_at, scalar_at
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.model.jobs import Hidden, InCi, Unread
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.tree import (
    Entry,
    Mapping,
    Node,
    Scalar,
    Sequence,
    Source,
    entries_of,
    scalars_of,
)

_IN_THE_COMMAND_LINE = ("container", "version", "args", "mounts", "entrypoint", "entrypointArgs")


def read(workspace: Workspace, format: Format, path: str) -> Document:
    draft = Draft(workspace, format, path)
    draft.project_folder = project_folder(format, path)
    root = draft.source.root
    if not isinstance(root, Mapping):
        return draft.finish({})

    draft.include(draft.source, format)
    opening.note_misplaced_servers(draft, root)
    imported = imports.follow(draft)
    compared = Compared()
    open_trigger = compare_start(root, compared)
    compare_the_rest(root, compared)
    for source in imported.sources:
        if source.root:
            name = workspace.files.relative(source.path, draft.project_folder)
            compare_the_rest(source.root, compared, owner=name)
    for named in imported.unread:
        compared.add("imports", values=[named.text], at=named.span)
    unread = [
        Unread(fault._replace(severity=None), Hidden.BOTH, is_a_missing_file=True)
        for fault in draft.missing_files
    ]

    # An imported server replaces the workflow's own, and the first import wins.
    sources = [draft.source, *reversed(imported.sources)]
    draft.servers += [server for source in sources for server in _servers(draft, source)]
    is_fragment = root.get("on") is None
    if not is_fragment:
        draft.ignored_settings += _without_id_token(draft.servers, root)
    session = Session(
        name="agent",
        path=path,
        client=format.client,
        servers={server.name: server for server in draft.servers},
        span=draft.source.character(0),
        settings=compared.entries(),
        in_ci=InCi(open_trigger, unread),
        complete=not imported.unread,
    )
    draft.sessions.append(session)
    return replace(draft.finish({}), is_fragment=is_fragment)


def _servers(draft: Draft, source: Source) -> Iterator[Server]:
    format = draft.format
    verdict = draft.workspace.validation(source, format.schema, format.client)
    for entry in entries_of(source.root.get(format.servers_key) if source.root else None).values():
        yield read_server(as_command(entry), format.client, format.kind, verdict, Scope({}))


def _without_id_token(servers: list[Server], root: Node) -> Iterator[Fault]:
    permissions = root.get("permissions")
    if permissions and permissions.value == "write-all":
        return
    if permissions and permissions.text_at("id-token") == "write":
        return
    for server in servers:
        auth = server.fields.get("auth")
        if auth and auth.value.text_at("type") == "github-oidc":
            message = "this server gets no token, since the workflow lacks `id-token: write`"
            yield Fault(auth.key.span, message, "add it under the workflow's `permissions`")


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
