"""Rebuild the table of known packages: `python scripts/rebuild_known_packages.py FOLDER`.

The folder holds OSV records at any depth, such as clones of github/advisory-database and
ossf/malicious-packages side by side. They replace `flaws`, `malware` and `date`. A package is taken
if its name speaks of MCP, or if the table has it already. These parts are kept by hand:

- `archived`: servers that were given up, each with its successor.
- `no-good-release`: malware whose every version is distrusted, each with the real server. Its
  record lists only the versions that were seen, and would let the bare name pass.
- `images`: images whose tags are the versions of a package, by that package.
"""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from functools import cmp_to_key, partial
from pathlib import Path
from typing import Any, NamedTuple

from mcplint.analysis.advisories import Affected
from mcplint.analysis.known_packages import TABLE_PATH
from mcplint.values.packages import python_name
from mcplint.values.versions import compare, exact_version

Json = dict[str, Any]
Stretch = str | dict[str, str]
"""One version, or the ends of a stretch of them. `{}` is every version."""

_REGISTRIES = {"npm": "npm", "PyPI": "pypi", "GitHub Actions": "action"}
_SPEAKS_OF_MCP = r"(?i)mcp|model-?context-?protocol"
_EMBEDDED_MALICIOUS_CODE = "CWE-506"
_PREFERRED_IDS = ("MAL-", "GHSA-")
"""Where several databases describe one fault, the first of these is kept."""
_SECTIONS = ("malware", "flaws")
_EVENTS = ("fixed", "introduced", "last_affected")
"""In the order in which they take effect at one version."""


class Event(NamedTuple):
    kind: str
    version: str


class Entry(NamedTuple):
    """What one record says about one package."""

    record: Json
    affected: Json


def rebuilt(table: Json, records: Iterator[Json]) -> Json:
    known = {key for section in (*_SECTIONS, "archived") for key in table[section]}
    newest = ""
    by_package: dict[str, list[Entry]] = {}
    for record in records:
        newest = max(newest, record["modified"])
        for affected in record.get("affected") or []:
            key = _key(affected.get("package", {}), table["images"])
            is_wanted = key and (key in known or re.search(_SPEAKS_OF_MCP, key))
            if is_wanted and not record.get("withdrawn"):
                by_package.setdefault(key, []).append(Entry(record, affected))

    sections: Json = {section: {} for section in _SECTIONS}
    for key in sorted(by_package):
        for record, affected in _without_aliases(by_package[key]):
            section = "malware" if _is_malware(record) else "flaws"
            is_all_bad = section == "malware" and key in table["no-good-release"]
            for stretch in [{}] if is_all_bad else _stretches(key, record["id"], affected):
                stretches = sections[section].setdefault(key, {}).setdefault(record["id"], [])
                if stretch not in stretches:
                    stretches.append(stretch)
    return table | sections | {"date": newest[: len("YYYY-MM")]}


def _key(package: Json, images: dict[str, str]) -> str:
    """Empty for a package that no command line can name."""
    ecosystem, name = package.get("ecosystem"), package.get("name", "")
    if ecosystem not in _REGISTRIES:
        return images.get(f"{ecosystem}:{name}", "")
    return f"{_REGISTRIES[ecosystem]}:{python_name(name) if ecosystem == 'PyPI' else name}"


def _is_malware(record: Json) -> bool:
    weaknesses = record.get("database_specific", {}).get("cwe_ids", [])
    return record["id"].startswith("MAL-") or _EMBEDDED_MALICIOUS_CODE in weaknesses


def _without_aliases(entries: list[Entry]) -> Iterator[Entry]:
    names_by_id: dict[str, set[str]] = {}
    for record, affected in sorted(entries, key=lambda entry: _preference(entry.record["id"])):
        names = {record["id"], *(record.get("aliases") or [])}
        database = _database(record["id"])
        if not any(names & known for id, known in names_by_id.items() if _database(id) != database):
            names_by_id[record["id"]] = names
            yield Entry(record, affected)


def _database(id: str) -> str:
    return id.partition("-")[0]


def _preference(id: str) -> tuple[list[bool], str]:
    return [not id.startswith(prefix) for prefix in _PREFERRED_IDS], id


def _stretches(key: str, id: str, affected: Json) -> list[Stretch]:
    registry = key.partition(":")[0]
    ranges = []
    for version_range in affected.get("ranges") or []:
        if version_range["type"] != "GIT":
            ranges += _from_events(registry, id, version_range["events"])
    # GitHub's way to say that a range with no fix ends somewhere
    last_known = affected.get("database_specific", {}).get("last_known_affected_version_range")
    if last_known:
        ranges = [_ended(registry, stretch, last_known) for stretch in ranges]
    found: list[Stretch] = [*ranges]
    versions = [_readable(registry, id, text) for text in affected.get("versions") or []]
    for version in sorted(filter(None, versions), key=cmp_to_key(partial(compare, registry))):
        if not any(Affected(**stretch).holds(registry, version) for stretch in ranges):
            found.append(version)
    return found


def _from_events(registry: str, id: str, events: list[Json]) -> list[Json]:
    """OSV lets events come in any order. `limit` is for commits, and narrows no release here."""
    starts_at_zero = {"introduced": "0"} in events
    bounds = [
        Event(kind, _readable(registry, id, text))
        for event in events
        for kind, text in event.items()
        if kind != "limit" and event != {"introduced": "0"}
    ]
    if not all(event.version for event in bounds):
        return []
    by_version = cmp_to_key(partial(compare, registry))
    bounds.sort(key=lambda event: (by_version(event.version), _EVENTS.index(event.kind)))

    found = []
    begun: dict[str, str] | None = {} if starts_at_zero else None
    for kind, version in bounds:
        if kind == "introduced" and begun is None:
            begun = {kind: version}
        elif kind != "introduced" and begun is not None:
            found.append(begun | {kind: version})
            begun = None
    return found if begun is None else [*found, begun]


def _ended(registry: str, stretch: Json, last_known: str) -> Json:
    operator, _, text = last_known.partition(" ")
    version = exact_version(registry, text)
    if not Affected(**stretch).is_open or not version:
        return stretch
    return stretch | {"last_affected" if operator == "<=" else "fixed": version}


def _readable(registry: str, id: str, text: str) -> str:
    """Empty, with a warning, for a version that its registry would not take."""
    version = exact_version(registry, text)
    if version is None:
        print(f"{id}: left out, as {text!r} is no version", file=sys.stderr)
    return version or ""


def records_in(folder: Path) -> Iterator[Json]:
    for path in sorted(folder.rglob("*.json")):
        try:
            data = json.loads(path.read_bytes())
        except ValueError as error:
            sys.exit(f"{path}: {error}")
        if isinstance(data, dict) and {"id", "modified"} <= data.keys():
            yield data


def as_text(table: Json) -> str:
    """JSON with one package to a line, so that a change is easy to review."""
    parts = []
    for name, value in table.items():
        if isinstance(value, dict):
            lines = [f"    {json.dumps(key)}: {json.dumps(each)}" for key, each in value.items()]
            parts.append(f'  "{name}": {{\n' + ",\n".join(lines) + "\n  }")
        else:
            parts.append(f'  "{name}": {json.dumps(value)}')
    return "{\n" + ",\n".join(parts) + "\n}\n"


def worth_a_look(old: Json, new: Json) -> Iterator[str]:
    """What is lost, and what would stop every run of a package."""
    for section in _SECTIONS:
        for key in sorted(old[section].keys() - new[section].keys()):
            yield f"Gone from {section}: {key}"
    for key in new["malware"]:
        if _newest_is_malware(new, key) and not _newest_is_malware(old, key):
            yield f"Its newest version is malware: {key}"


def _newest_is_malware(table: Json, key: str) -> bool:
    stretches = [each for found in table["malware"].get(key, {}).values() for each in found]
    return any(isinstance(each, dict) and Affected(**each).is_open for each in stretches)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--table", type=Path, default=TABLE_PATH, help="the file to rewrite")
    options = parser.parse_args(arguments)

    old = json.loads(options.table.read_text("utf-8"))
    new = rebuilt(old, records_in(options.folder))
    if not new["malware"] and not new["flaws"]:
        sys.exit(f"{options.folder} holds no OSV record about an MCP server.")
    options.table.write_text(as_text(new), "utf-8", newline="\n")
    for line in worth_a_look(old, new):
        print(line)
    malware, flaws = len(new["malware"]), len(new["flaws"])
    print(f"Packages with malware: {malware}. With flaws: {flaws}. Date: {new['date']}.")


if __name__ == "__main__":
    main()
