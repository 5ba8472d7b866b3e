"""Masks a lock. Each masked value keeps a digest of what the file has, so that a change shows."""

import json
import re
from typing import Any

from mcplint.analysis.secrets import name_under, redactor_of
from mcplint.app.lock import LockResult
from mcplint.lock.digests import Data, has_digest, with_digest
from mcplint.lock.file import VERSION, ToolRecord
from mcplint.lock.recording import FILLED, MEANS, UNQUOTED, WRITTEN
from mcplint.report import Masked, publish
from mcplint.report import lock as published
from mcplint.report.publish import changes
from mcplint.values.flags import Naming, name_arguments
from mcplint.values.headers import HEADER
from mcplint.values.masking import MASK, Redactor

_WIDEST = 90


# `Bearer ${TOKEN}`, `${input:key}`, `{{key}}` or `${{ secrets.KEY }}`. A reviewer must see which.
_ONLY_A_VARIABLE = (
    r"(?:(?:Bearer|Basic|Token) )?(?:\$\{(?:env:|input:)?[\w-]+\}|\$?\{\{ *[\w.-]+ *\}\})"
)
_OUR_WORDS = ("kind", "client", "approvals", "item_approvals", "sessions")


def lock_text(result: LockResult) -> Masked:
    entries = sorted(result.entries.items(), key=lambda item: item[0].path)
    records = sorted(result.probed, key=lambda each: (each.path, each.server, each.launch))
    redactors = {document.path: redactor_of(document) for document, _ in entries}
    files = {
        publish.path(document.path): _Masker(redactors[document.path]).entry(entry)
        for document, entry in entries
    }
    details = {
        "root": publish.path(result.root) if result.root != "." else None,
        "exclude": [publish.path(pattern) for pattern in result.config.exclude],
        "include": [
            {"path": publish.path(each.path), "kind": each.kind} for each in result.config.includes
        ],
        "trusted_code": [publish.path(pattern) for pattern in result.config.trusted_code],
        "checks": _Masker(Redactor()).entry({"checks": result.checks})["checks"],
        "followed": {publish.path(name): value for name, value in sorted(result.followed.items())},
        "faulty": {publish.path(path): digest for path, digest in sorted(result.faulty.items())},
        "was_probed": result.earlier is not None and result.earlier.was_probed and not records,
    }
    data: Data = {"version": VERSION, **{name: value for name, value in details.items() if value}}
    data["files"] = _each_server_once(files)
    if records:
        data["probed"] = [_probed(record, redactors[record.path]) for record in records]
    return Masked(laid_out(data) + "\n")


def _each_server_once(files: dict[Masked, Data]) -> dict[Masked, Data]:
    """A file that pulls a server in names the file that has it."""
    homes: dict[str, str] = {}
    used = {path for entry in files.values() for path in entry.get("uses", ())}
    for path in sorted(files, key=lambda path: path not in used):
        servers = files[path].get("servers", {})
        for label, fields in servers.items():
            home = homes.setdefault(json.dumps([label, fields]), path)
            servers[label] = fields if home == path else home
    return files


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
        """Or a session, which has some of the same fields."""
        masked = {
            key: value if key in _OUR_WORDS else self._value(value) for key, value in entry.items()
        }
        if isinstance(entry.get("servers"), dict):  # a label is no key that could name a secret
            servers = entry["servers"].items()
            masked["servers"] = {self._value(label): self._value(each) for label, each in servers}
        if "sessions" in entry:
            masked["sessions"] = [self.entry(session) for session in entry["sessions"]]
        return masked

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


def laid_out(data: object, indent: str = "") -> str:
    """Indented JSON, with whatever is short on one line. Escapes show hidden signs."""
    if not isinstance(data, dict | list) or not data:
        return json.dumps(data)
    values = list(data.values()) if isinstance(data, dict) else data
    is_an_entry = len(indent) > len("  ")
    if is_an_entry and len(indent + json.dumps(data)) <= _WIDEST:
        return json.dumps(data)
    inner = indent + "  "
    lines = [laid_out(value, inner) for value in values]
    opening, closing = "[]"
    if isinstance(data, dict):
        lines = [f"{json.dumps(key)}: {line}" for key, line in zip(data, lines, strict=True)]
        opening, closing = "{}"
    body = ",\n".join(inner + line for line in lines)
    return f"{opening}\n{body}\n{indent}{closing}"
