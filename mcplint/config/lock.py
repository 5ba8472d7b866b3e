"""Reads mcplint.lock. `lock_shape` has its fields, and docs/lock.md says what they mean."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from mcplint.base.errors import CannotProceed
from mcplint.base.paths import folder_of, join
from mcplint.base.words import quote
from mcplint.config.config_tables import include_of
from mcplint.config.lock_shape import LOCK, Misfit, misfit
from mcplint.config.settings import Config
from mcplint.files.system import FileSystem
from mcplint.model.document import Document
from mcplint.model.findings import Finding
from mcplint.model.tools import Offer, ToolDefinition
from mcplint.syntax.json_errors import explain
from mcplint.syntax.leftovers import find_leftover
from mcplint.syntax.tree import TEXT, Source, Span

VERSION = 2

Data = dict[str, Any]
"""A JSON object."""

_THIS_FOLDER_OR_ABOVE = r"\.|\.\.(?:/\.\.)*"
# The surrogates from \udc80 to \udcff stand for bytes that are not UTF-8.
_IN_NO_FILE_NAME = "[\0\ud800-\udc7f\udd00-\udfff]"
# The line that opens a file's entry, as `    ".mcp.json": {`
_ENTRY_START = r'(?m)^ {4}(".*"): \{\r?$'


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
    """Only the settings that say which files are read."""
    files: Mapping[str, Data]
    faulty: Mapping[str, str]
    """The files that were locked though they had errors, each with a digest of its text."""
    unread: Mapping[str, str]
    """The files with servers that no format claims, each with a digest of those."""
    probed: Sequence[ToolRecord]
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
class HeldLock:
    """A lock, and what one command holds to it."""

    lock: Lock
    documents: Sequence[Document]
    """Read as `mcplint lock` reads them: from the lock's folder, and with no inputs."""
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
    if found := misfit(data, LOCK) or next(_inconsistencies(data), None):
        place = quote("/".join(map(str, found.keys))) if found.keys else "its top level"
        raise _damaged(path, f"{place} {found.problem}")

    includes = tuple(include_of(each["path"], each["kind"], folder) for each in data["include"])
    return Lock(
        source=Source(path, TEXT, text),
        top=join(folder, data["root"]),
        config=Config(folder, exclude=tuple(data["exclude"]), includes=includes),
        files=data["files"],
        faulty=data["faulty"],
        unread=data.get("unread", {}),
        probed=[_probed(record) for record in data["probed"]],
        was_probed=bool(data["probed"]) or data.get("was_probed", False),
    )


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


def _inconsistencies(data: Data) -> Iterator[Misfit]:
    if data["version"] < 1:
        yield Misfit("has a wrong value", ("version",))
    if not re.fullmatch(_THIS_FOLDER_OR_ABOVE, data["root"]):
        yield Misfit("is not the lock's folder or one above it", ("root",))
    for path, entry in data["files"].items():
        if not _stays_inside(path):
            yield Misfit("is not a path inside the project", ("files", path))
        if any(re.search(_IN_NO_FILE_NAME, used) for used in entry.get("uses", ())):
            yield Misfit("uses a file that cannot exist", ("files", path))
        if not _is_a_whole_entry(entry):
            yield Misfit("lacks a server that it names, or a setting's keys", ("files", path))
    for index, record in enumerate(data["probed"]):
        if not all(
            isinstance(tool.get("name"), str)
            for tool in record["tools"] + record.get("prompts", [])
        ):
            yield Misfit("has a tool with no name", ("probed", index))


def _stays_inside(path: str) -> bool:
    could_be_a_name = not re.search(_IN_NO_FILE_NAME, path)
    return could_be_a_name and {"", ".", ".."}.isdisjoint(path.split("/"))


def _is_a_whole_entry(entry: Data) -> bool:
    sessions = entry["sessions"]
    named = [*entry["shared"], *(name for each in sessions for name in each.get("servers", ()))]
    settings = [setting for each in sessions for setting in each.get("settings", ())]
    return entry["servers"].keys() >= set(named) and all(each["keys"] for each in settings)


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
