"""Reads a GitHub agentic workflow, with the shared files that it imports."""

from collections.abc import Iterator
from dataclasses import replace

from mcplint.clients.agentic_workflows import imports
from mcplint.clients.agentic_workflows.containers import as_command
from mcplint.clients.agentic_workflows.settings import compare_start, compare_the_rest
from mcplint.clients.ci.compared import Compared
from mcplint.clients.front_matter import opening
from mcplint.formats.client_file import project_folder
from mcplint.formats.draft import Draft
from mcplint.formats.filling import Scope
from mcplint.formats.format import Format
from mcplint.formats.servers import read_server
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.model.jobs import Hidden, InCi, Unread
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.tree import Mapping, Node, Source, entries_of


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
    verdict = draft.workspace.verdict(source, format.schema, format.client)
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
