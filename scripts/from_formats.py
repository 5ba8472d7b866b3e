"""The parts of the hook and the manual that follow from the table of formats."""

import re
from collections.abc import Iterable, Iterator

from mcplint.base.endings import as_regex
from mcplint.clients.table import FORMATS
from mcplint.formats.format import Format
from mcplint.model.client import Client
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
_EDITOR_FORMS = {"${" + name + "}" for name in EDITOR_NAMES} | {"${scope:V}"}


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
    clients = [format for format in FORMATS.values() if format.paths or format.user_paths]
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
    yield ["Kind", "Syntax", "Variables", "`type` of a URL", "Off switch", "Approval list"]
    kinds_by_spelling: dict[tuple[str, ...], list[str]] = {}
    for format in formats:
        if format.servers_key:
            kinds_by_spelling.setdefault(_spelling(format), []).append(format.kind)
    for spelling, kinds in kinds_by_spelling.items():
        yield [_code(kinds, "<br>"), *spelling]


def _spelling(format: Format) -> tuple[str, ...]:
    client = format.client
    switch, approvals = client.fields.off_switch, client.permissions.approved_tools_key
    return (
        _SYNTAXES.get(format.syntax, format.syntax.capitalize()),
        _variables(client),
        _remote_types(client),
        _code([f"{switch.field}: {switch.value}"] if switch else []),
        _code([approvals] if approvals else []),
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
