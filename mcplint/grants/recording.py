"""Turns grants into the plain data of a lock: all that `compare` reads. Nothing is masked yet.

No format has code of its own here. `rebuilding` goes the other way.
"""

import json
import math
from collections import Counter, abc

from mcplint.clients.table import FORMATS
from mcplint.config.lock import Data
from mcplint.config.lock_traits import DOCUMENT_TRAITS, SESSION_TRAITS
from mcplint.grants.approvals import Approvals
from mcplint.grants.effective import SessionGrant, effective_grants
from mcplint.grants.leaves import Keys, server_leaves
from mcplint.model.client import Client
from mcplint.model.document import Document
from mcplint.model.permissions import Mode, ToolRule
from mcplint.model.server import Server
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Sequence

# An object with one of these keys stands for one value. A user's own `$key` is written `$$key`.
WRITTEN, FILLED = "$written", "$filled"
"""A template, and what the defaults of the file's inputs make of it."""
UNQUOTED, MEANS = "$unquoted", "$means"
"""A value that JSON would spell otherwise, such as `1.10` or `yes`, and the boolean that it is."""


def entry_of(document: Document) -> Data | None:
    """None for a file that grants nothing. A bundle has an entry even if pipelines use it."""
    grants = effective_grants([document], used=frozenset())
    if not grants:
        return None
    if not document.pipeline:  # only the order of a pipeline's steps means anything
        grants.sort(key=lambda grant: (not grant.is_default, grant.name))
    usual = FORMATS[grants[0].kind].client
    servers = _Servers(grants, usual)
    others = {source.path for source in document.sources} - {document.path}
    details = {"traits": DOCUMENT_TRAITS.of(document), "uses": sorted(others)}
    return {
        "kind": grants[0].kind,
        **{name: value for name, value in details.items() if value},
        "servers": dict(sorted(servers.by_label.items())),
        "shared": sorted(servers.shared),
        "sessions": [_session(grant, servers, usual) for grant in grants],
    }


class _Servers:
    """Each definition once, however many sessions have it.

    Its label is its name, with a number if the file has several of that name.
    """

    def __init__(self, grants: list[SessionGrant], usual: Client) -> None:
        self.by_label: dict[str, Data] = {}
        self._usual = usual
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

    def of(self, grant: SessionGrant) -> dict[str, list[str]]:
        return self._differences[id(grant.session.servers)]

    def _label(self, server: Server) -> str:
        if server not in self._labels:
            data = _server(server, self._usual)
            text = json.dumps([server.name, data])
            if text not in self._labels_by_text:
                self._labels_by_text[text] = self._add(server.name, data)
            self._labels[server] = self._labels_by_text[text]
        return self._labels[server]

    def _add(self, name: str, data: Data) -> str:
        self._namesakes[name] += 1
        is_first = self._namesakes[name] == 1
        label = name if is_first and "#" not in name else f"{name}#{self._namesakes[name]}"
        self.by_label[label] = data if label == name else {"name": name, **data}
        return label


def _server(server: Server, usual: Client) -> Data:
    compared = {keys[0] for keys in server_leaves(server)}
    fields = {name: entry for name, entry in server.fields.items() if name in compared}
    filled = {value.node.written: value.node.text for value in server.values}
    data: Data = {}
    if server.client.name != usual.name:
        data["client"] = server.client.name
    if any(entry.value.source.is_yaml for entry in fields.values()):
        data["syntax"] = "yaml"
    if not server.enabled:
        data["enabled"] = False
    data["fields"] = _table(fields, filled)
    if server.tool_rules:  # some come from elsewhere in the file
        data["rules"] = _rules(server.tool_rules)
    return data


def _table(entries: abc.Mapping[str, Entry], filled: abc.Mapping[Scalar, str]) -> Data:
    return {
        f"${name}" if name.startswith("$") else name: _value(entries[name].value, filled)
        for name in sorted(entries)
    }


def _value(node: Node, filled: abc.Mapping[Scalar, str]) -> object:
    if isinstance(node, Mapping):
        return _table(node.entries, filled)
    if isinstance(node, Sequence):
        return [_value(item, filled) for item in node.items]
    assert isinstance(node, Scalar)
    if filled.get(node, node.text) != node.text:
        return {WRITTEN: node.text, FILLED: filled[node]}
    if node.value is None:
        return None
    if isinstance(node.value, str):
        return node.text
    if _is_spelt_as_in_json(node):
        return node.value
    if isinstance(node.value, bool):
        return {UNQUOTED: node.text, MEANS: node.value}
    return {UNQUOTED: node.text}


def _is_spelt_as_in_json(node: Scalar) -> bool:
    is_finite = isinstance(node.value, float) and math.isfinite(node.value)
    return (is_finite or isinstance(node.value, int)) and json.dumps(node.value) == node.text


def _session(grant: SessionGrant, servers: _Servers, usual: Client) -> Data:
    session = grant.session
    details = {
        "client": session.client.name if session.client.name != usual.name else None,
        "occurrence": grant.occurrence if grant.occurrence > 1 else None,
        "is_default": grant.is_default,
        "folder": grant.folder,
        "traits": SESSION_TRAITS.of(session),
        "mode": session.mode.value if session.mode is not Mode.DEFAULT else None,
        "approvals": grant.approvals._asdict() if grant.approvals != Approvals() else None,
        **servers.of(grant),
        "rules": _rules(session.tool_rules),
        "settings": [_setting(keys, grant) for keys in sorted(grant.settings)],
    }
    return {"name": grant.name} | {name: value for name, value in details.items() if value}


def _rules(rules: abc.Iterable[ToolRule]) -> list[Data]:
    by_text = {json.dumps(rule): rule for rule in map(_rule, rules)}
    return [by_text[text] for text in sorted(by_text)]


def _rule(rule: ToolRule) -> Data:
    fields = rule._asdict() | {"effect": rule.effect.value}
    del fields["node"]
    usual = {"server": None, **ToolRule._field_defaults}
    return {name: value for name, value in fields.items() if (name, value) not in usual.items()}


def _setting(keys: Keys, grant: SessionGrant) -> Data:
    leaf = grant.settings[keys]

    def shown(texts: tuple[str, ...]) -> str | list[str]:
        return list(texts) if leaf.is_list else texts[0]

    data = {"keys": list(keys), "value": shown(leaf.texts)}
    if leaf.written != leaf.texts:
        data["written"] = shown(leaf.written)
    if leaf.span and leaf.span.source.path != grant.path:
        data["file"] = leaf.span.source.path
    return data
