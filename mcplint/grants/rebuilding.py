"""Makes grants of a lock's entry again, with the reader that every format uses for its servers."""

import json
import math
from collections import abc
from dataclasses import replace

from mcplint.clients.table import FORMATS
from mcplint.config.lock import Data
from mcplint.formats.filling import Scope
from mcplint.formats.servers import read_server
from mcplint.formats.validation import Verdict
from mcplint.grants.approvals import Approvals
from mcplint.grants.effective import ServerGrant, ServerGrants, SessionGrant
from mcplint.grants.leaves import Leaf
from mcplint.grants.recording import FILLED, MEANS, UNQUOTED, WRITTEN
from mcplint.model.client import Client
from mcplint.model.document import Document
from mcplint.model.permissions import Effect, Mode, ToolRule
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.tree import TEXT, Entry, Mapping, Node, Scalar, Sequence, Source, Span
from mcplint.values.templates import Filled, Reference


def grants_in(path: str, entry: Data, place: Span, today: Document | None) -> list[SessionGrant]:
    """Everything in them is written at `place`, in the lock. `today` is the same file now."""
    return _Rebuilder(path, entry, place, today).grants()


class _Nodes(Scope):
    """Makes trees of plain data, and fills each value as it was filled before."""

    def __init__(self, place: Span, syntax: str) -> None:
        super().__init__({})
        self._source = Source(place.source.path, syntax, place.source.text)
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
            return self._scalar(data.get(MEANS, math.nan), str(data[UNQUOTED]))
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
        self._usual = FORMATS[entry["kind"]].client
        self._clients = {format.client.name: format.client for format in FORMATS.values()}
        self._clients[self._usual.name] = self._usual
        if today and today.kind == entry["kind"]:  # a reader may adapt its client to the file
            self._clients |= {session.client.name: session.client for session in today.sessions}
        self._nodes = {syntax: _Nodes(place, syntax) for syntax in ("json", "yaml")}
        self._servers = {
            label: self._server(label, data) for label, data in entry["servers"].items()
        }
        self._tables: dict[str, dict[str, Server]] = {}

    def grants(self) -> list[SessionGrant]:
        document = Document(
            path=self._path,
            source=self._place.source,
            sources={},
            consulted=set(),
            inputs={},
            passed_inputs={},
            kind=self._entry["kind"],
            servers=list(self._servers.values()),
            **self._entry.get("traits", {}),
        )
        shared: dict[Server, ServerGrant] = {}
        return [self._grant(data, document, shared) for data in self._entry["sessions"]]

    def _grant(
        self, data: Data, document: Document, shared: dict[Server, ServerGrant]
    ) -> SessionGrant:
        session = Session(
            name=data["name"],
            path=self._path,
            client=self._client(data),
            servers=self._table(data),
            tool_rules=[self._rule(rule) for rule in data.get("rules", ())],
            mode=Mode(data.get("mode", Mode.DEFAULT.value)),
            mode_node=self._nodes["json"].text(data["mode"]) if "mode" in data else None,
            **data.get("traits", {}),
        )
        return SessionGrant(
            document=document,
            session=session,
            path=self._path,
            kind=self._entry["kind"],
            name=data["name"],
            occurrence=data.get("occurrence", 1),
            span=self._place,
            servers=ServerGrants(session, shared),
            settings={tuple(each["keys"]): self._leaf(each) for each in data.get("settings", ())},
            approvals=Approvals(**data.get("approvals", {})),
            folder=data.get("folder"),
            is_default=data.get("is_default", False),
        )

    def _client(self, data: Data) -> Client:
        return self._clients.get(data.get("client", self._usual.name), self._usual)

    def _server(self, label: str, data: Data) -> Server:
        nodes = self._nodes[data.get("syntax", "json")]
        entry = Entry(nodes.text(data.get("name", label)), nodes.node(data["fields"]))
        no_faults = Verdict([], [], [], {})
        enabled = data.get("enabled", True)
        server = read_server(entry, self._client(data), "lock", no_faults, nodes, enabled=enabled)
        return replace(server, tool_rules=[self._rule(rule) for rule in data.get("rules", ())])

    def _table(self, data: Data) -> abc.Mapping[str, Server]:
        """Sessions with the same servers share one mapping, which is then compared once."""
        own, without = data.get("servers", []), data.get("without", [])
        key = json.dumps([own, without])
        if key not in self._tables:
            labels = [*sorted(set(self._entry["shared"]).difference(without)), *own]
            servers = [self._servers[label] for label in labels]
            self._tables[key] = {server.name: server for server in servers}
        return self._tables[key]

    def _rule(self, data: Data) -> ToolRule:
        node = self._nodes["json"].text(data["tool"])
        fields: Data = {"server": None, **data, "effect": Effect(data["effect"]), "node": node}
        return ToolRule(**fields)

    def _leaf(self, data: Data) -> Leaf:
        """The comparison may ask which file a setting is in, so its place has that file's name."""
        source = Source(data.get("file", self._path), TEXT, self._place.source.text)
        span = Span(source, self._place.start, self._place.end)
        value: str | list[str] = data["value"]
        written = data.get("written", value)
        return Leaf(_texts(value), _texts(written), isinstance(value, list), span)


def _texts(value: str | list[str]) -> tuple[str, ...]:
    return tuple(value) if isinstance(value, list) else (value,)
