"""Makes sessions of a lock's entry again. The clients' tables then give them their meaning."""

import json
import math
import re
from collections import abc

from mcplint.clients.table import FORMATS
from mcplint.formats.client_file import project_folder
from mcplint.formats.filling import Scope
from mcplint.formats.servers import read_server
from mcplint.formats.validation import CLEAN
from mcplint.grants.approvals import Approvals
from mcplint.grants.summary import SessionSummary, summaries_of
from mcplint.lock.digests import Data
from mcplint.lock.recording import FILLED, MEANS, UNQUOTED, WRITTEN
from mcplint.model.client import Client
from mcplint.model.document import Document
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.tree import (
    Entry,
    Mapping,
    Node,
    Scalar,
    Sequence,
    Source,
    Span,
    entries_of,
)
from mcplint.values.templates import Filled, Reference


def summaries_in(
    path: str, entry: Data, place: Span, today: Document | None
) -> list[SessionSummary]:
    """Everything in them is written at `place`, in the lock. `today` is the same file now."""
    return _Rebuilder(path, entry, place, today).summaries()


def name_of_label(label: str) -> str:
    return re.sub(r"#\d+$", "", label)


class _Nodes(Scope):
    """Makes trees of plain data, and fills each value as it was filled before."""

    def __init__(self, place: Span) -> None:
        super().__init__({})
        self._source, self._as_yaml = (
            Source(place.source.path, syntax, place.source.text) for syntax in ("json", "yaml")
        )
        self._start, self._end = place.start, place.end
        self._filled: dict[Scalar, str] = {}

    def fill(self, node: Scalar, references: list[Reference]) -> Scalar:
        return Filled(node, self._filled[node]) if node in self._filled else node

    def text(self, text: str) -> Scalar:
        return self._scalar(text, text)

    def node(self, data: object) -> Node:
        if isinstance(data, list):
            return self._placed(Sequence(self._source, [self.node(item) for item in data]))
        if isinstance(data, dict):
            return self._of_object(data)
        if isinstance(data, str):
            return self.text(data)
        return self._scalar(data, "" if data is None else json.dumps(data))

    def _of_object(self, data: Data) -> Node:
        if UNQUOTED in data:  # of a number or a date, only the text is ever compared
            plain = Scalar(self._as_yaml, data.get(MEANS, math.nan), str(data[UNQUOTED]))
            return self._placed(plain)
        if WRITTEN in data:
            written = self.text(str(data[WRITTEN]))
            self._filled[written] = str(data.get(FILLED))
            return written
        pairs = [Entry(self.text(key.removeprefix("$")), self.node(data[key])) for key in data]
        return self._placed(Mapping(self._source, pairs))

    def _scalar(self, value: object, text: str) -> Scalar:
        return Scalar(self._source, value, text).placed(self._start, self._end)

    def _placed(self, node: Node) -> Node:
        node.start, node.end = self._start, self._end
        return node


class _Rebuilder:
    def __init__(self, path: str, entry: Data, place: Span, today: Document | None) -> None:
        self._path, self._entry, self._place = path, entry, place
        self._format = format = FORMATS[entry["kind"]]
        self._clients = {each.label: each for each in (format.client, *format.other_clients)}
        if today and today.kind == format.kind:  # a reader may adapt its client to the file
            self._clients |= {session.client.label: session.client for session in today.sessions}
        self._nodes = _Nodes(place)
        self._servers: dict[tuple[str, str], Server] = {}
        self._tables: dict[str, dict[str, Server]] = {}

    def summaries(self) -> list[SessionSummary]:
        entry = self._entry
        listed = entry.get("sessions", [{key: entry[key] for key in entry if key != "servers"}])
        sessions = list(map(self._session, listed))
        document = Document(
            path=self._path,
            source=self._place.source,
            sources={},
            consulted=set(),
            inputs={},
            passed_inputs={},
            kind=self._format.kind,
            project_folder=entry.get("project") or project_folder(self._format, self._path),
            servers=list(self._servers.values()),
            sessions=sessions,
        )
        return [
            summary._replace(
                approvals=Approvals(data.get("approvals", 0), data.get("item_approvals", 0)),
                is_default=data.get("default", False),
            )
            for summary, data in zip(summaries_of([document]), listed, strict=True)
        ]

    def _session(self, data: Data) -> Session:
        label = data.get("client", self._format.client.label)
        client = self._clients.get(label, self._format.client)
        return Session(
            name=data.get("name", client.name),
            path=self._path,
            client=client,
            span=self._place,
            servers=self._table(data, client),
            settings=entries_of(self._nodes.node(data.get("settings", {}))),
            refines=data.get("refines"),
        )

    def _table(self, data: Data, client: Client) -> abc.Mapping[str, Server]:
        """Sessions with the same servers share one mapping, which is then compared once."""
        own, without = data.get("servers", []), data.get("without", [])
        key = json.dumps([own, without, client.label])
        if key not in self._tables:
            every_label: list[str] = list(self._entry.get("servers", ()))
            shared = set(self._entry.get("shared", every_label))
            servers = [
                self._server(label, client) for label in [*sorted(shared - set(without)), *own]
            ]
            self._tables[key] = {server.name: server for server in servers}
        return self._tables[key]

    def _server(self, label: str, client: Client) -> Server:
        key, nodes = (label, client.label), self._nodes
        if key not in self._servers:
            entry = Entry(
                nodes.text(name_of_label(label)), nodes.node(self._entry["servers"][label])
            )
            enabled = label not in self._entry.get("off", ())
            self._servers[key] = read_server(entry, client, "lock", CLEAN, nodes, enabled=enabled)
        return self._servers[key]
