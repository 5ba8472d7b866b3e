"""The report of `mcplint grants`: for each file a table of servers, and lists of the rest."""

import csv
import io
import json
import textwrap
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple, NotRequired, TypedDict

from mcplint.base.terminal import all_visible, log_line, one_line, width
from mcplint.report import Masked
from mcplint.report.markup import code

IN_A_PIPE = 120
"""How wide the text is where no terminal says so."""
_LONGEST_IN_A_LIST = 200
_LISTS = {
    "self": "Starts by itself",
    "allow": "Runs without asking",
    "given": "Also has",
    "ask": "Asks first",
    "deny": "Denied",
    "unknown": "Not understood",
}
_OF_CALLS = ("command", "read", "write", "host", "tool")

Quote = Callable[[str], str]


class ProbedTool(TypedDict):
    name: Masked
    destructive: bool
    """It says so itself."""


class Server(TypedDict):
    name: Masked
    reach: str
    hosts: list[Masked]
    commands: list[Masked]
    packages: list[Masked]
    scripts: list[Masked]
    tools: list[Masked]
    """`["*"]` for all of them."""
    denied_tools: list[Masked]
    probed_tools: NotRequired[list[ProbedTool]]
    """Of the tools that the lock has, those that are not denied."""
    credentials: list[Masked]


class Access(TypedDict):
    server: Masked | None
    """None for the agent's built-in tools."""
    unasked_tools: list[Masked]
    """`["*"]` for all that are in neither list below."""
    asked_tools: list[Masked]
    """Those that a rule asks about, whatever else allows them."""
    denied_tools: list[Masked]


class Session(TypedDict):
    path: Masked
    kind: str
    name: Masked
    servers: list[Server]
    builtin_tools: list[Masked]
    credentials: list[Masked]
    asks_the_user: bool
    """If not, whatever is granted runs without asking."""
    access: list[Access]
    """For its servers, those that only its rules name, and the built-in tools."""


class GrantRow(TypedDict):
    path: Masked
    line: int
    client: str
    session: Masked
    kind: str
    scope: Masked
    effect: str
    when: Masked | None
    server: Masked | None
    """The one server that it is about."""
    file: Masked
    """The session's. It differs from `path` for what that file pulls in."""


class GrantsReport(TypedDict):
    version: int
    sessions: list[Session]
    grants: list[GrantRow]
    unreadable: list[Masked]
    """The files that could not be read in full."""


class _Row(NamedTuple):
    granted_to: str
    server: str
    reach: str = "-"
    hosts: str = "-"
    runs: str = "-"
    tools: str = "-"
    unasked: str = "-"
    credentials: str = "-"


_HEADINGS = _Row(
    "Granted to", "Server", "Reach", "Hosts", "Runs", "Tools", "Without asking", "Credentials"
)


def as_json(report: GrantsReport, columns: int) -> str:
    return json.dumps(report, indent=2) + "\n"


def as_csv(report: GrantsReport, columns: int) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(GrantRow.__annotations__)
    writer.writerows(map(_as_a_cell, row.values()) for row in report["grants"])
    return text.getvalue()


def _as_a_cell(value: object) -> str:
    """After an apostrophe, a spreadsheet takes anything for text."""
    text = "" if value is None else one_line(str(value))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_text(report: GrantsReport, columns: int) -> str:
    parts = []
    for path, rows, lists in _by_file(report, one_line):
        lines = _wrapped(one_line(path), columns, "", "")
        lines += [f"  {line}" for line in _table(rows, columns - 2)] if rows else []
        for (session, heading), entries in lists.items():
            lines += _wrapped(
                f"{heading}, in {session}:" if session else f"{heading}:", columns, "  ", "  "
            )
            lines += [
                line for entry in entries for line in _wrapped(entry, columns, "    ", "      ")
            ]
        lines += [] if rows or lists else ["  Nothing is granted."]
        parts.append("".join(f"{log_line(line).rstrip()}\n" for line in lines))
    return "\n".join(parts) or _nothing(report)


def as_markdown(report: GrantsReport, columns: int) -> str:
    parts = []
    for path, rows, lists in _by_file(report, code):
        table = [_HEADINGS, ["---"] * len(_HEADINGS), *rows] if rows else []
        blocks = [f"### {code(path)}\n", "".join(f"| {' | '.join(row)} |\n" for row in table)]
        for (session, heading), entries in lists.items():
            title = f"{heading}, in {session}" if session else heading
            blocks.append(f"{title}:\n\n" + "".join(f"- {entry}\n" for entry in entries))
        parts.append("\n".join(filter(None, blocks)))
    return "\n".join(parts) or _nothing(report)


def _nothing(report: GrantsReport) -> str:
    if report["unreadable"]:
        return "No grants are listed, but not every file could be read.\n"
    return "No agent's settings were found.\n"


def as_cards(report: GrantsReport) -> str:
    """The servers' rows as Markdown that suits a narrow window, with a line for each cell."""
    size = max(map(len, _HEADINGS))
    cards = []
    for session in report["sessions"]:
        for row in _rows(session, one_line)[: len(session["servers"])]:  # they come first
            cells = [("File", one_line(session["path"])), *zip(_HEADINGS, row, strict=True)]
            cards.append("".join(f"{name:{size}}  {text}\n" for name, text in cells if text != "-"))
    return "```text\n" + "\n".join(cards) + "```"


def _table(rows: list[_Row], columns: int) -> list[str]:
    """The widest columns are wrapped. If that would split a word, each cell gets a line."""
    cells = list(zip(_HEADINGS, *rows, strict=True))
    sizes = [max(map(width, column)) for column in cells]
    least = [max(width(word) for cell in column for word in cell.split(" ")) for column in cells]
    room = columns - 2 * (len(sizes) - 1)
    if sum(least) > room:
        return [line for row in rows for line in _card(row, columns)]
    while (excess := sum(sizes) - room) > 0:
        widest = max(range(len(sizes)), key=lambda column: sizes[column] - least[column])
        sizes[widest] -= min(sizes[widest] - least[widest], max(excess // 2, 1))
    lines = []
    for row in [_HEADINGS, *rows]:
        wrapped = [_wrapped(cell, size, "", "") for cell, size in zip(row, sizes, strict=True)]
        for parts in zip_longest(*wrapped, fillvalue=""):
            padded = (
                part + " " * (size - width(part)) for part, size in zip(parts, sizes, strict=True)
            )
            lines.append("  ".join(padded))
    return lines


def _card(row: _Row, columns: int) -> list[str]:
    lines = _wrapped(f"{row.server}, in {row.granted_to}:", columns, "", "")
    for name, text in zip(_HEADINGS[2:], row[2:], strict=True):
        lines += _wrapped(f"{name}: {text}", columns, "  ", "    ") if text != "-" else []
    return lines


def _wrapped(text: str, columns: int, indent: str, later_indent: str) -> list[str]:
    """A character may be two columns wide."""
    room = columns if width(text) == len(text) else columns // 2
    if len(indent) + width(text) <= columns:
        return [indent + text]
    return textwrap.wrap(
        text,
        max(room, 12),
        initial_indent=indent,
        subsequent_indent=later_indent,
        break_on_hyphens=False,
    )


class _File(NamedTuple):
    path: Masked
    rows: list[_Row]
    lists: dict[tuple[str, str], list[str]]
    """By session and heading. A file's only session goes unnamed."""


def _by_file(report: GrantsReport, quote: Quote) -> Iterator[_File]:
    grants: dict[str, list[GrantRow]] = {}
    for row in report["grants"]:
        if row["server"] is None:  # the table has the others
            grants.setdefault(row["file"], []).append(row)
    for path, group in groupby(report["sessions"], lambda session: session["path"]):
        sessions = list(group)
        rows = [row for session in sessions for row in _rows(session, quote)]
        yield _File(path, rows, _lists(grants.get(path, []), quote, len(sessions) > 1))


def _lists(
    grants: list[GrantRow], quote: Quote, names_sessions: bool
) -> dict[tuple[str, str], list[str]]:
    scopes: dict[str, dict[str, dict[str, list[str]]]] = {}
    for row in grants:
        heading = row["effect"]
        if row["when"]:
            heading = "self"
        elif heading == "allow" and row["kind"] not in _OF_CALLS:
            heading = "given"
        label = quote(row["when"]) if row["when"] else row["kind"]
        is_long = len(row["scope"]) > _LONGEST_IN_A_LIST
        scope = row["scope"][:_LONGEST_IN_A_LIST] + ("..." if is_long else "")
        lists = scopes.setdefault(quote(row["session"]) if names_sessions else "", {})
        lists.setdefault(heading, {}).setdefault(label, []).append(quote(scope))
    return {
        (session, title): [
            line for each in lists[heading].items() for line in _entries(*each, heading)
        ]
        for session, lists in scopes.items()
        for heading, title in _LISTS.items()
        if heading in lists
    }


def _entries(label: str, scopes: list[str], heading: str) -> list[str]:
    """Rules share a line. Anything else is a sentence or a setting, and gets its own."""
    distinct = list(dict.fromkeys(scopes))
    if label in _OF_CALLS and heading != "self":
        return [f"{label}: {', '.join(distinct)}"]
    return [scope if label == "other" else f"{label}: {scope}" for scope in distinct]


def _rows(session: Session, quote: Quote) -> list[_Row]:
    name = quote(session["name"])
    access = {each["server"]: each for each in session["access"]}
    rows = [
        _Row(
            granted_to=name,
            server=quote(server["name"]),
            reach=server["reach"],
            hosts=_listed(server["hosts"], quote),
            runs=_listed(server["packages"], quote)
            if server["packages"]
            else _command(server, quote),
            tools=_tools(server, quote),
            unasked=_unasked(access.pop(server["name"], None), session, quote),
            credentials=_listed(server["credentials"], quote),
        )
        for server in session["servers"]
    ]
    for server, each in access.items():
        if server is not None:
            row = _Row(name, f"{quote(server)} (defined elsewhere)")
            rows.append(_with_access(row, each, session, quote))
    return rows


def _command(server: Server, quote: Quote) -> str:
    return " ".join([_listed(server["commands"], quote), *map(quote, server["scripts"])])


def _with_access(row: _Row, access: Access, session: Session, quote: Quote) -> _Row:
    """For tools that only rules tell of. Where a user can be asked, all are on offer."""
    offered = ["*"] if session["asks_the_user"] else access["unasked_tools"]
    denied = access["denied_tools"]
    tools = "none" if "*" in denied else _all_or_listed(offered, quote)
    if denied and tools != "none":
        tools += f" except {_listed(denied, quote)}"
    return row._replace(tools=tools, unasked=_unasked(access, session, quote))


def _unasked(access: Access | None, session: Session, quote: Quote) -> str:
    if access is None or not access["unasked_tools"]:
        return "none"
    if access["unasked_tools"] == ["*"] or not session["asks_the_user"]:
        text = "all of those"
    else:
        text = _listed(access["unasked_tools"], quote)
    if access["asked_tools"]:
        text += f", but asks for {_listed(access['asked_tools'], quote)}"
    return text


def _all_or_listed(names: Sequence[str], quote: Quote) -> str:
    if names == ["*"]:
        return "all"
    return ", ".join(map(quote, names)) or "none"


def _probed_tools(tools: list[ProbedTool], quote: Quote) -> str:
    names = [
        quote(all_visible(tool["name"])) + (" (destructive)" if tool["destructive"] else "")
        for tool in tools
    ]
    return ", ".join(names) or "none"


def _tools(server: Server, quote: Quote) -> str:
    """A wildcard stays in view beside what it covers, since it grants later tools too."""
    written = _tools_as_written(server, quote)
    if "probed_tools" not in server:
        return written
    covered = _probed_tools(server["probed_tools"], quote)
    has_a_wildcard = any("*" in tool for tool in server["tools"])
    return f"{written}: {covered}" if has_a_wildcard else covered


def _tools_as_written(server: Server, quote: Quote) -> str:
    text = _all_or_listed(server["tools"], quote)
    if server["denied_tools"] and "*" not in server["denied_tools"]:
        text += f" except {_listed(server['denied_tools'], quote)}"
    return text


def _listed(names: list[Masked], quote: Quote) -> str:
    return ", ".join(map(quote, names)) or "-"


OUTPUTS = {"text": as_text, "markdown": as_markdown, "json": as_json, "csv": as_csv}
