"""Reads mcplint.lock. The two JSON files beside this module are the schemas of its versions."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from mcplint.analysis.followed import Followed
from mcplint.base.errors import CannotProceed
from mcplint.base.paths import folder_of, join
from mcplint.base.words import quote
from mcplint.clients.table import FORMATS
from mcplint.config.config_tables import include_of
from mcplint.config.settings import Config
from mcplint.files.system import FileSystem
from mcplint.formats.quick_schema import QuickSchema
from mcplint.lock.digests import Data
from mcplint.model.document import Document
from mcplint.model.findings import Finding
from mcplint.model.tools import Offer, ToolDefinition
from mcplint.syntax.json_errors import explain
from mcplint.syntax.leftovers import find_leftover
from mcplint.syntax.tree import TEXT, Source, Span

VERSION = 2

# The surrogates from \udc80 to \udcff stand for bytes that are not UTF-8.
_IN_NO_FILE_NAME = "[\0\ud800-\udc7f\udd00-\udfff]"
# The line that opens a file's entry, as `    ".mcp.json": {`
_ENTRY_START = r'(?m)^ {4}("(?:[^"\\]|\\.)*"): \{'


class ToolRecord(NamedTuple):
    """What a server offered when it was last probed."""

    path: str
    server: str
    launch: str
    """A digest of what was started or called. The record is about no other launch."""
    offer: Offer
    names_only: bool = False
    """The server's definitions vary, and are left out."""
    digest: str | None = None
    """Of what it really sent, where a part of that is masked in `offer`."""


@dataclass(frozen=True, eq=False, repr=False)
class Lock:
    source: Source
    top: str
    """The absolute path of the folder that it covers. The paths in it start there."""
    config: Config
    """Only the settings that say which files are read, and which code is trusted."""
    files: Mapping[str, Data]
    followed: Mapping[str, str]
    """A digest of each file that starts by itself, or decides what does."""
    checks: Sequence[str] | None
    """What mcplint's own checks were, a line for each setting or waiver. None in version 1."""
    faulty: Mapping[str, str]
    """The files that were locked though they had errors, each with a digest of its text."""
    probed: Sequence[ToolRecord]
    is_migrated: bool
    """It is of version 1, which could not record every grant."""
    was_probed: bool
    """It has had records. So a server that has none is not known to be unchanged."""

    def span_of(self, path: str) -> Span:
        """Where a file's entry starts, or else the lock's first line."""
        return self._entry_starts.get(json.dumps(path)) or self.source.character(0)

    @cached_property
    def _entry_starts(self) -> dict[str, Span]:
        matches = re.finditer(_ENTRY_START, self.source.text)
        return {match[1]: Span(self.source, *match.span(1)) for match in matches}


@dataclass(frozen=True, eq=False, repr=False)
class LockedFiles:
    """A lock, and what one command holds to it."""

    lock: Lock
    documents: Sequence[Document]
    """Read as `mcplint lock` reads them: from the lock's folder, and with no inputs."""
    followed: Sequence[Followed]
    errors: Sequence[Finding]
    """Where those could not be read in full."""
    gone: Sequence[str]
    """The locked files that were asked about, and are no more."""
    gone_elsewhere: Sequence[str]
    """The others that are no more. A new file may be one of them, moved."""
    config: Config | None
    """What is in effect. None if only one file matters, as for a run."""


def read_lock(files: FileSystem, path: str) -> Lock:
    try:
        written = files.read(path)
    except OSError as error:
        raise CannotProceed(f"cannot read the lock {path}: {error.strerror}.") from None
    return _parsed(written, path, files.absolute(folder_of(path)))


@lru_cache(maxsize=1)  # an editor reads the same lock after each edit
def _parsed(written: bytes, path: str, folder: str) -> Lock:
    try:
        text = written.decode("utf-8-sig")
        data = json.loads(text, object_pairs_hook=_without_repeats)
    except UnicodeDecodeError:
        raise _damaged(path, "it is not UTF-8 text") from None
    except json.JSONDecodeError as error:
        raise _damaged(path, _syntax_error(path, error)) from None
    except _RepeatedKey as error:
        raise _damaged(path, f"the key {quote(str(error))} is written twice") from None
    except (ValueError, RecursionError):
        raise _damaged(path, "a number is too long, or the nesting too deep") from None
    version = data.get("version") if isinstance(data, dict) else None
    if type(version) is int and version > VERSION:
        raise CannotProceed(f"{path} is a version {version} lock. Upgrade mcplint to read it.")
    _require_shape(data, 1 if version == 1 else VERSION, path)
    if version == 1:
        from mcplint.lock.migration import migrated

        try:
            data = migrated(data)
        except (AttributeError, LookupError, TypeError, ValueError):
            raise _damaged(path, "its settings do not fit together") from None
    if fault := next(_inconsistencies(data), None):
        raise _damaged(path, fault)

    includes = [include_of(each["path"], each["kind"], folder) for each in data.get("include", ())]
    return Lock(
        source=Source(path, TEXT, text),
        top=join(folder, data.get("root", ".")),
        config=Config(
            folder,
            exclude=tuple(data.get("exclude", ())),
            includes=tuple(includes),
            trusted_code=tuple(data.get("trusted_code", ())),
        ),
        followed=data.get("followed", {}),
        checks=None if version == 1 else data.get("checks", []),
        files={
            name: _with_its_servers(entry, data["files"]) for name, entry in data["files"].items()
        },
        faulty=data.get("faulty", {}),
        probed=[_probed(record) for record in data.get("probed", ())],
        is_migrated=version == 1,
        was_probed=bool(data.get("probed")) or data.get("was_probed", False),
    )


def schema_text(version: int = VERSION) -> str:
    return Path(__file__).with_name(f"version-{version}.json").read_text("utf-8")


def _require_shape(data: object, version: int, path: str) -> None:
    schema = json.loads(schema_text(version))
    if QuickSchema(schema).accepts(data):
        return
    from jsonschema import Draft202012Validator  # it is slow to import

    error = next(Draft202012Validator(schema).iter_errors(data))
    keys = list(map(str, error.absolute_path))
    problem = "has a wrong value"
    if error.validator == "required":
        keys.append(next(key for key in error.schema["required"] if key not in error.instance))
        problem = "is missing"
    elif error.validator == "additionalProperties":
        keys.append(next(key for key in error.instance if key not in error.schema["properties"]))
        problem = "is not a known field"
    raise _damaged(path, f"{quote('/'.join(keys)) if keys else 'its top level'} {problem}")


def _with_its_servers(entry: Data, files: Data) -> Data:
    """In place of a server's fields there may be the path of the file that has them."""
    servers = {
        label: files[fields]["servers"][label] if isinstance(fields, str) else fields
        for label, fields in entry.get("servers", {}).items()
    }
    return entry | {"servers": servers} if servers else entry


def _damaged(path: str, cause: str) -> CannotProceed:
    return CannotProceed(
        f"{path} is damaged, or a later mcplint wrote it: {cause}. Restore it from git (either "
        "side of a conflict will do) or delete it, and run `mcplint lock`."
    )


def _syntax_error(path: str, error: json.JSONDecodeError) -> str:
    source, failure = Source(path, "json", error.doc), explain(error)
    failure = find_leftover(source, failure) or failure
    return f"at line {source.position(failure.offset).line}, {failure.message}"


class _RepeatedKey(Exception):
    """A reviewer might read the first of two, and the second would count."""


def _without_repeats(pairs: list[tuple[str, Any]]) -> Data:
    data = dict(pairs)
    if len(data) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise _RepeatedKey(key)
    return data


def _inconsistencies(data: Data) -> Iterator[str]:
    """What a schema cannot say."""
    files = data["files"]
    for each in [*data.get("include", ()), *files.values()]:
        if each["kind"] not in FORMATS:
            yield f"{quote(each['kind'])} is not a known kind"
    for path, entry in files.items():
        if not _stays_inside(path):
            yield f"{quote(path)} is not a path inside the project"
        if any(re.search(_IN_NO_FILE_NAME, used) for used in entry.get("uses", ())):
            yield f"{quote(path)} uses a file that cannot exist"
        if not _has_its_servers(entry, files):
            yield f"{quote(path)} lacks a server that it names"


def _stays_inside(path: str) -> bool:
    could_be_a_name = not re.search(_IN_NO_FILE_NAME, path)
    return could_be_a_name and {"", ".", ".."}.isdisjoint(path.split("/"))


def _has_its_servers(entry: Data, files: Data) -> bool:
    servers = entry.get("servers", {})
    named = [label for each in entry.get("sessions", ()) for label in each.get("servers", ())]
    elsewhere = [
        files.get(path, {}).get("servers", {}).get(label)
        for label, path in servers.items()
        if isinstance(path, str)
    ]
    is_whole = all(isinstance(fields, dict) for fields in elsewhere)
    return is_whole and servers.keys() >= {*named, *entry.get("shared", ())}


def _probed(record: Data) -> ToolRecord:
    tools, prompts = (
        tuple(ToolDefinition(each["name"], each) for each in record.get(key, ()))
        for key in ("tools", "prompts")
    )
    return ToolRecord(
        path=record["path"],
        server=record["server"],
        launch=record["launch"],
        offer=Offer(tools, record.get("instructions"), prompts),
        digest=record.get("digest"),
        names_only=record.get("names_only", False),
    )
