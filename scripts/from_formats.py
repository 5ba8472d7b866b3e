"""The parts of the hook and the manual that follow from the table of formats."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mcplint.base.endings import as_regex
from mcplint.clients.ci.keys import JOB
from mcplint.clients.claude_code.keys import MAIN_AGENT
from mcplint.clients.table import FORMATS, KINDS
from mcplint.formats.format import Format
from mcplint.model.client import Client
from mcplint.model.grants import Basis, Key, Keys
from mcplint.values.variables import EDITOR_NAMES

_PATTERN = r"(?m)(^  files: \|\n)(?:    .*\n)+"
_TABLE = r"(?m)(^<!-- table of (?P<name>\w+) -->\n)(?:\|.*\n)+"
_ALL_OF = (".yml", ".yaml", ".md", ".toml")
"""The hook takes every file with one of these endings."""
_SYNTAXES = {
    **dict.fromkeys(("front_matter", "front_matter+claude"), "Front matter"),
    "json": "JSON",
    "json+comments": "JSON with comments",
    "json+comments+commas": "JSONC",
    "toml": "TOML",
    "yaml": "YAML",
}
_KEYS_INTRO = """# What each key means

This page is generated from the clients' tables, which `grants`, `can`, the policy, `diff` and the
lock all read. It lists the keys that can widen a grant, beside [a server's command or
address](gate.md#what-counts-as-which). A key that several files share stands under the first of
them. A key with spaces in its name is not written in a file: mcplint works it out.

A few more keys are known to be harmless, such as a theme. Any other is `unknown`: `grants` lists it
as not understood, and a change to it fails the strict gate.

The reverse of a widening narrows only where the table says that it can. It is `unknown` for a hook,
which may be there to refuse calls, and for whatever is known second-hand.

| Basis | How we know |
|---|---|
| ran | We ran the client, and saw it. |
| source | The client's source |
| docs | Its documentation |
| second-hand | Others' accounts |
"""
_EDITOR_FORMS = {"${" + name + "}" for name in EDITOR_NAMES} | {"${scope:V}"}


class Row(NamedTuple):
    keys: tuple[str, ...]
    key: Key
    is_of_a_server: bool


def rows_of(client: Client) -> list[Row]:
    """Those of its tables that can widen."""

    def walk(table: Keys, keys: tuple[str, ...], is_of_a_server: bool) -> Iterator[Row]:
        for name, row in table.items():
            if not isinstance(row, Key):
                yield from walk(row, (*keys, name), is_of_a_server)
            elif row.widens:
                yield Row((*keys, name), row, is_of_a_server)

    tables = client.permissions
    return [*walk(tables.keys, (), False), *walk(tables.server_keys, (), True)]


def keys_page() -> str:
    """docs/keys.md. A row that several files share stands under the first of them."""
    lines, seen = [_KEYS_INTRO], set()
    for format in FORMATS.values():
        for client in (format.client, *format.other_clients):
            rows = []
            for row in rows_of(client):
                if _identity(row, client) not in seen and row.keys[0] != MAIN_AGENT:
                    rows.append(row)
                    seen.add(_identity(row, client))
            if rows:
                lines += [f"## {client.label} (`{format.kind}`)\n", _table(_meanings(rows))]
    return "\n".join(lines)


def _identity(row: Row, client: Client) -> object:
    names = [name for name in row.keys if "*" not in name] or [row.keys[-1]]
    own = names[-2:] if names[-1] in ("command", "allowed") else names[-1:]
    is_of_any_job = client.permissions.granted_by == "job" and row.keys[0] in (
        *JOB,
        "with",
        "arguments",
    )
    return (
        "a job" if is_of_any_job else client.name,
        *own,
        row.is_of_a_server,
        row.key.widens,
        row.key.basis,
    )


def _meanings(rows: list[Row]) -> Iterator[list[str]]:
    """Keys that mean alike share a line."""
    yield ["Key", "What widens", "Can it narrow?", "Basis"]
    alike: dict[tuple[str, ...], list[str]] = {}
    for keys, key, is_of_a_server in rows:
        can_narrow = not key.may_guard and key.basis is not Basis.SECOND_HAND
        name = _code([".".join(keys).removeprefix("*.json.")])
        meaning = key.widens, "Yes" if can_narrow else "No", key.basis.value
        alike.setdefault(meaning, []).append(f"A server's {name}" if is_of_a_server else name)
    for said, names in alike.items():
        yield ["<br>".join(names), *said]


def with_pattern(hooks: str) -> str:
    """.pre-commit-hooks.yaml, with a `files` pattern for every format."""
    paths: list[str] = []
    for format in FORMATS.values():
        paths += format.paths
    lines = ["(?x)", r"  \.(?i:ya?ml)$", r"| \.md$", r"| \.toml$", r"| (^|/)mcplint\.lock$"]
    lines += [f"| {as_regex(path)}" for path in sorted(set(paths)) if not path.endswith(_ALL_OF)]
    pattern = "".join(f"    {line}\n" for line in lines)
    return re.sub(_PATTERN, lambda match: match[1] + pattern, hooks)


def with_tables(page: str) -> str:
    """docs/clients.md, with each table that follows a `<!-- table of NAME -->` comment."""
    tables = {"files": _files, "spellings": _spellings}
    clients = [each for each in map(FORMATS.__getitem__, KINDS) if each.paths or each.user_paths]
    return re.sub(_TABLE, lambda match: match[1] + _table(tables[match["name"]](clients)), page)


def _table(rows: Iterator[list[str]]) -> str:
    headings = next(rows)
    lines = [f"| {' | '.join(row)} |\n" for row in [headings, *rows]]
    return lines[0] + "|---" * len(headings) + "|\n" + "".join(lines[1:])


def _files(formats: list[Format]) -> Iterator[list[str]]:
    yield ["Kind", "Client", "In a project", "With `--user`", "Servers under", "How sure this is"]
    for format in formats:
        key = ".".join([*format.servers_within, format.servers_key])
        yield [
            _code([format.kind]),
            format.client.name,
            _code(format.paths, "<br>"),
            _code(dict.fromkeys(map(_shortened, format.user_paths)), "<br>"),
            _code([key] if key else []),
            format.basis,
        ]


def _shortened(user_path: str) -> str:
    """One name for the folders of VS Code on the three systems."""
    _, is_in_vs_code, rest = user_path.partition("/Code/User/")
    return f"CODE/{rest}" if is_in_vs_code else user_path


def _spellings(formats: list[Format]) -> Iterator[list[str]]:
    yield ["Kind", "Syntax", "Variables", "`type` of a URL", "Off switch"]
    kinds_by_spelling: dict[tuple[str, ...], list[str]] = {}
    for format in formats:
        if format.servers_key:
            kinds_by_spelling.setdefault(_spelling(format), []).append(format.kind)
    for spelling, kinds in kinds_by_spelling.items():
        yield [_code(kinds, "<br>"), *spelling]


def _spelling(format: Format) -> tuple[str, ...]:
    client = format.client
    switch = client.fields.off_switch
    return (
        _SYNTAXES.get(format.syntax, format.syntax.capitalize()),
        _variables(client),
        _remote_types(client),
        _code([f"{switch.field}: {switch.value}"] if switch else []),
    )


def _variables(client: Client) -> str:
    forms = sorted(client.variables.forms - _EDITOR_FORMS - {"other"})
    listed = _code(form.replace("V", "NAME").replace(":-d", ":-default") for form in forms)
    if client.variables.forms & _EDITOR_FORMS:
        listed += ", and the editor's own"
    return listed if client.variables.are_all_known else f"{listed} known"


def _remote_types(client: Client) -> str:
    transports = client.transports
    if not transports.schemes:
        return "Takes no URL"
    return _code(transports.remote_types) + (", required" if transports.url_needs_type else "")


def _code(texts: Iterable[str], separator: str = ", ") -> str:
    return separator.join(f"`{text}`" for text in texts) or "None"
