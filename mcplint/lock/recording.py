"""Turns a document into a lock's entry: its servers and settings, as they are written.

Nothing is masked yet, and no format has code of its own here. `rebuilding` goes the other way.
"""

import json
import math
import re
from collections import Counter, abc
from typing import NamedTuple

from mcplint.clients.table import FORMATS
from mcplint.formats.client_file import project_folder
from mcplint.grants.leaves import server_leaves
from mcplint.grants.summary import SessionSummary, summaries_of
from mcplint.lock.digests import Data
from mcplint.model.client import Client
from mcplint.model.document import Document
from mcplint.model.grants import (
    LIKE_A_SWITCH_OR_NUMBER,
    NAMED_BY_USERS,
    Key,
    Keys,
    Written,
    row_for,
)
from mcplint.model.server import Server
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Sequence

# An object with one of these keys stands for one value. A user's own `$key` is written `$$key`.
WRITTEN, FILLED = "$written", "$filled"
"""A template, and what the defaults of the file's inputs make of it."""
UNQUOTED, MEANS = "$unquoted", "$means"
"""A value that JSON would spell otherwise, such as `1.10` or `yes`, and the boolean that it is."""


def entry_of(document: Document) -> Data | None:
    """None for a file that grants nothing. A bundle has an entry even if pipelines use it."""
    summaries = [each for each in summaries_of([document], frozenset()) if not each.grants_nothing]
    if not document.pipeline:  # only the order of a pipeline's steps means anything
        summaries.sort(key=lambda summary: (not summary.is_default, summary.name))
    if document.kind is None or not summaries:
        return None
    format = FORMATS[document.kind]
    servers = _Servers(summaries)
    sessions = [_session(summary, servers, format.client) for summary in summaries]
    if not servers.by_label and not any("settings" in each for each in sessions):
        return None
    is_in_its_place = document.project_folder == project_folder(format, document.path)
    details = {
        "project": None if is_in_its_place else document.project_folder,
        "uses": sorted({source.path for source in document.sources} - {document.path}),
        "servers": dict(sorted(servers.by_label.items())),
        "off": sorted(servers.off),
    }
    entry = {"kind": format.kind} | {name: value for name, value in details.items() if value}
    if servers.shared != servers.by_label.keys():
        entry["shared"] = sorted(servers.shared)
    return entry | (sessions[0] if len(sessions) == 1 else {"sessions": sessions})


class _Servers:
    """Each definition once, however many sessions have it.

    Its label is its name, with a number if the file has several of that name.
    """

    def __init__(self, grants: list[SessionSummary]) -> None:
        self.by_label: dict[str, Data] = {}
        self.off: set[str] = set()
        self._labels: dict[Server, str] = {}
        self._labels_by_text: dict[str, str] = {}
        self._namesakes: Counter[str] = Counter()

        tables = {id(grant.session.servers): grant.session.servers for grant in grants}
        in_table = {key: set(map(self._label, table.values())) for key, table in tables.items()}
        holders: Counter[str] = Counter()
        for key, sessions in Counter(id(grant.session.servers) for grant in grants).items():
            holders.update(dict.fromkeys(in_table[key], sessions))
        self.shared = {label for label, number in holders.items() if number > len(grants) / 2}
        """Those that most sessions have. A session lists only how it differs."""
        self._differences = {
            key: {"servers": sorted(labels - self.shared), "without": sorted(self.shared - labels)}
            for key, labels in in_table.items()
        }

    def of(self, grant: SessionSummary) -> dict[str, list[str]]:
        return self._differences[id(grant.session.servers)]

    def _label(self, server: Server) -> str:
        if server not in self._labels:
            fields = _fields(server)
            text = json.dumps([server.name, server.enabled, fields])
            if text not in self._labels_by_text:
                self._labels_by_text[text] = self._add(server, fields)
            self._labels[server] = self._labels_by_text[text]
        return self._labels[server]

    def _add(self, server: Server, fields: Data) -> str:
        name = server.name
        self._namesakes[name] += 1
        is_first = self._namesakes[name] == 1
        label = name if is_first and "#" not in name else f"{name}#{self._namesakes[name]}"
        self.by_label[label] = fields
        if not server.enabled:
            self.off.add(label)
        return label


def _fields(server: Server) -> Data:
    compared = {keys[0] for keys in server_leaves(server)}
    compared.update(grant.keys[0] for grant in server.grants if grant.keys)
    writer = _Writer({value.node.written: value.node.text for value in server.values})
    return {
        _key(name): writer.value(entry.value, is_text=name in ("args", *NAMED_BY_USERS), sort=True)
        for name, entry in sorted(server.fields.items())
        if name in compared
    }


def _settings(entries: abc.Mapping[str, Entry], table: Keys) -> Data:
    """Without the keys that grant nothing. The order stays, since it can decide."""
    kept: Data = {}
    for name, (_, node) in entries.items():
        row = row_for(table, name)
        if row is not None and not isinstance(row, Key) and isinstance(node, Mapping):
            kept |= {_key(name): inner} if (inner := _settings(node.entries, row)) else {}
        elif _is_kept(name, entries, row):
            kept[_key(name)] = _Writer({}).value(node)
    return kept


def _is_kept(name: str, entries: abc.Mapping[str, Entry], row: Key | Keys | None) -> bool:
    """A row that can widen is kept whatever it comes to, since another row may look at it."""
    written = Written((name,), *entries[name], entries, "")
    if isinstance(row, Key):
        return bool(row.widens) or row.is_recorded or any(row.read(written))
    return any(written.unknown())


def _key(name: str) -> str:
    return f"${name}" if name.startswith("$") else name


class _Writer(NamedTuple):
    filled: abc.Mapping[Scalar, str]

    def value(self, node: Node, is_text: bool = False, sort: bool = False) -> object:
        """With `is_text`, a program gets a text however it is written."""
        if isinstance(node, Mapping):
            entries = sorted(node.entries.items()) if sort else node.entries.items()
            return {_key(name): self.value(entry.value, is_text, sort) for name, entry in entries}
        if isinstance(node, Sequence):
            return [self.value(item, is_text, sort) for item in node.items]
        assert isinstance(node, Scalar)
        if self.filled.get(node, node.text) != node.text:
            return {WRITTEN: node.text, FILLED: self.filled[node]}
        if isinstance(node.value, str):
            return as_in_json(node.text) if node.source.is_yaml and not is_text else node.text
        if node.value is None or _is_spelt_as_in_json(node):
            return node.value
        return {UNQUOTED: node.text} | ({MEANS: node.value} if isinstance(node.value, bool) else {})


def as_in_json(text: str) -> object:
    """In YAML, a quoted `true` or `5` is taken to be the same as a plain one."""
    if re.fullmatch(r"true|false|0|-?[1-9]\d{0,15}", text):
        return json.loads(text)
    return {UNQUOTED: text, MEANS: text} if re.fullmatch(LIKE_A_SWITCH_OR_NUMBER, text) else text


def _is_spelt_as_in_json(node: Scalar) -> bool:
    is_finite = isinstance(node.value, float) and math.isfinite(node.value)
    return (is_finite or isinstance(node.value, int)) and json.dumps(node.value) == node.text


def _session(summary: SessionSummary, servers: _Servers, usual: Client) -> Data:
    session, client = summary.session, summary.session.client
    details = {
        "name": summary.name if summary.name != client.name else None,
        "client": client.label if client.label != usual.label else None,
        "default": summary.is_default,
        "refines": session.refines,
        "approvals": summary.approvals.in_all,
        "item_approvals": summary.approvals.each_time,
        **servers.of(summary),
        "settings": _settings(session.settings, client.permissions.keys),
    }
    return {name: value for name, value in details.items() if value}
