"""Masks a lock. Each masked value keeps a digest of what the file has, so that a change shows."""

import json
import re
from functools import reduce
from typing import Any

from mcplint.analysis.secrets import name_under, redactor_of
from mcplint.app.lock import LockResult
from mcplint.config.lock import VERSION, Data, ToolRecord
from mcplint.config.lock_digests import has_digest, with_digest
from mcplint.grants.recording import FILLED, MEANS, UNQUOTED, WRITTEN
from mcplint.report import Masked, publish
from mcplint.report import lock as published
from mcplint.report.lock_layout import laid_out
from mcplint.report.publish import changes
from mcplint.values.flags import Naming, name_arguments
from mcplint.values.headers import HEADER
from mcplint.values.masking import MASK, Redactor

# `Bearer ${TOKEN}`, `${input:key}`, `{{key}}` or `${{ secrets.KEY }}`. A reviewer must see which.
_ONLY_A_VARIABLE = (
    r"(?:(?:Bearer|Basic|Token) )?(?:\$\{(?:env:|input:)?[\w-]+\}|\$?\{\{ *[\w.-]+ *\}\})"
)


def lock_text(result: LockResult) -> Masked:
    entries = sorted(result.entries.items(), key=lambda item: item[0].path)
    records = sorted(result.probed, key=lambda each: (each.path, each.server, each.launch))
    redactors = {document.path: redactor_of(document) for document, _ in entries}
    unread = {publish.path(path): digest for path, digest in sorted(result.unread.items())}
    was_probed = result.earlier is not None and result.earlier.was_probed
    data = {
        "version": VERSION,
        "root": publish.path(result.root),
        "exclude": [publish.path(pattern) for pattern in result.config.exclude],
        "include": [
            {"path": publish.path(each.path), "kind": each.kind} for each in result.config.includes
        ],
        "faulty": {publish.path(path): digest for path, digest in sorted(result.faulty.items())},
        **({"unread": unread} if unread else {}),
        "files": {
            publish.path(document.path): _Masker(redactors[document.path]).entry(entry)
            for document, entry in entries
        },
        **({"was_probed": True} if was_probed and not records else {}),
        "probed": [_probed(record, redactors[record.path]) for record in records],
    }
    return Masked(laid_out(data) + "\n")


def outcome(result: LockResult, is_written: bool) -> published.Outcome:
    return published.Outcome(
        path=publish.path(result.path),
        is_written=is_written,
        files=len(result.entries),
        servers=len({server.key for _, server in result.servers()}),
        tools=sum(len(record.offer.tools) for record in result.probed),
        changes=changes.changes(result.changes),
    )


def _probed(record: ToolRecord, redactor: Redactor) -> Data:
    offer = record.offer.with_texts(redactor.strangers_text)
    data: Data = {
        "path": publish.path(record.path),
        "server": publish.text(redactor, record.server),
        "launch": record.launch,
    }
    if record.names_only:
        data["names_only"] = True
    if record.digest:
        data["digest"] = record.digest
    if offer.instructions:
        data["instructions"] = offer.instructions
    data["tools"] = [tool.sent for tool in offer.tools]
    if offer.prompts:
        data["prompts"] = [prompt.sent for prompt in offer.prompts]
    return data


class _Masker:
    """Masks what is the user's in a file's entry. Our own keys and words always stay."""

    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor

    def entry(self, entry: Data) -> Data:
        return self._with_masked(self._with_traits(entry), "uses") | {
            "servers": {
                self._value(label): self._server(server)
                for label, server in entry["servers"].items()
            },
            "shared": self._value(entry["shared"]),
            "sessions": [self._session(session) for session in entry["sessions"]],
        }

    def _server(self, server: Data) -> Data:
        return self._with_rules(self._with_masked(server, "name", "fields"))

    def _session(self, session: Data) -> Data:
        masked = self._with_masked(self._with_traits(session), "name", "servers", "without")
        if "settings" in session:
            masked["settings"] = [self._setting(setting) for setting in session["settings"]]
        return self._with_rules(masked)

    def _with_rules(self, data: Data) -> Data:
        if "rules" not in data:
            return data
        return data | {"rules": [self._rule(rule) for rule in data["rules"]]}

    def _with_traits(self, data: Data) -> Data:
        if "traits" not in data:
            return data
        return data | {"traits": self._with_masked(data["traits"], *data["traits"])}

    def _rule(self, rule: Data) -> Data:
        return self._with_masked(rule, *(key for key in rule if key != "effect"))

    def _setting(self, setting: Data) -> Data:
        name = reduce(name_under, setting["keys"], "")
        return {
            key: self._value(value, "" if key in ("keys", "file") else name)
            for key, value in setting.items()
        }

    def _with_masked(self, data: Data, *keys: str) -> Data:
        return data | {key: self._value(data[key]) for key in keys if key in data}

    def _value(self, data: Any, name: str = "", command: str = "") -> Any:
        """`name` is the key or the flag that may mark it as secret."""
        if isinstance(data, list):
            namings = name_arguments([_text_of(item) for item in data], command)
            return [
                self._value(item, _name_of_item(naming, name))
                for item, naming in zip(data, namings, strict=True)
            ]
        if isinstance(data, dict):
            return self._object(data, name)
        return data if data is None or isinstance(data, bool) else self._plain(data, name)

    def _object(self, data: Data, name: str) -> Data:
        if WRITTEN in data or UNQUOTED in data:
            return {
                key: value if key == MEANS else self._plain(value, name)
                for key, value in data.items()
            }
        command = _text_of(data.get("command"))
        return {
            self._value(key): self._value(value, name_under(name, key), command)
            for key, value in data.items()
        }

    def _plain(self, value: str | float, name: str) -> str | float:
        text = _text_of(value)
        if name != HEADER:
            shown: str = publish.value(self._redactor, text, name)
        else:
            shown = text if re.fullmatch(_ONLY_A_VARIABLE, text) else MASK
        # A text that only looks as if it had a digest gets a real one, or it would be misread.
        can_stay = shown == text and not has_digest(text)
        return value if can_stay else with_digest(shown, value)


def _name_of_item(naming: Naming, name_of_list: str) -> str:
    if naming.is_header or name_of_list == HEADER:
        return HEADER
    return naming.name or name_of_list


def _text_of(data: object) -> str:
    if isinstance(data, dict):
        return str(data.get(FILLED, data.get(UNQUOTED, "")))
    if isinstance(data, int | float):
        return json.dumps(data)
    return data if isinstance(data, str) else ""
