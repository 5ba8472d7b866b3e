"""The report of `mcplint diff`."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, TypedDict

from mcplint.base.terminal import log_line, one_line
from mcplint.base.words import count
from mcplint.report import Masked
from mcplint.report.grants import Quote
from mcplint.report.markup import code
from mcplint.report.sentences import Change, Direction, described, joined, sentence

_HEADINGS: dict[Direction, str] = {
    "widens": "Widens",
    "unknown": "Not shown to be harmless",
    "narrows": "Narrows",
}
_KINDS = {
    "server-switched-on": "server-added",
    "rule-weakened": "loosened",
    "tools-unasked": "loosened",
    "tools-asked": "tightened",
    "switch-added": "loosened",
    "switch-removed": "loosened",
    "pinned": "version-changed",
    "arguments-changed": "settings-changed",
    "field-changed": "settings-changed",
    "setting-changed": "settings-changed",
    "hook-dropped": "hook-removed",
    "code-differs": "settings-changed",
    "explained": "settings-changed",
}
"""The events that the JSON has another word for."""
_MOST_SESSIONS = 20


class Comparison(NamedTuple):
    ref: Masked
    changes: list[Change]
    """Widenings first."""
    unreadable: list[Masked]
    """The files that could not be compared."""
    refusals: Sequence[str] = ()
    """In our own words, why the lock does not approve some of the changes."""


class ChangeEntry(TypedDict):
    path: str
    line: int
    defined_in: str
    kind: str
    effect: Direction
    widens: bool
    approved: bool
    server: str | None
    message: str
    before: str | None
    after: str | None
    sessions: list[str]


class DiffReport(TypedDict):
    version: int
    ref: str
    changes: list[ChangeEntry]
    unreadable: list[str]


class _Edit(NamedTuple):
    """What one line does, with a change for each file that uses the line."""

    changes: list[Change]

    @property
    def change(self) -> Change:
        return self.changes[0]

    @property
    def heading(self) -> str:
        return "Approved by the lock" if self.change.is_approved else _HEADINGS[self.change.effect]

    def for_whom(self, quote: Quote) -> list[str]:
        naming = [change for change in self.changes if change.names_its_sessions]
        start = "for" if len(naming) == len(self.changes) else "also for"
        return [f"{start} {_reached(change, quote)}" for change in naming]


def _edits(changes: list[Change]) -> list[_Edit]:
    edits: dict[tuple[object, ...], _Edit] = {}
    seen: Counter[tuple[object, ...]] = Counter()
    for change in changes:
        said = change.effect, change.defined_in, change.line, sentence(change, _backticks)
        # Two changes of one file stay two, even if masking makes them read alike.
        seen[said, change.path] += 1
        edits.setdefault((said, seen[said, change.path]), _Edit([])).changes.append(change)
    return list(edits.values())


def as_data(comparison: Comparison) -> DiffReport:
    return {
        "version": 1,
        "ref": comparison.ref,
        "changes": [_entry(change) for change in comparison.changes],
        "unreadable": list(comparison.unreadable),
    }


def as_json(comparison: Comparison) -> str:
    return json.dumps(as_data(comparison), indent=2) + "\n"


def as_text(comparison: Comparison) -> str:
    summary = _summary(comparison, _backticks)
    return "\n".join([*listed(comparison.changes), summary, *comparison.refusals, ""])


def in_one_line(change: Change) -> str:
    text = sentence(change, _backticks)
    return f"{text} (for {_reached(change, _backticks)})" if change.names_its_sessions else text


def listed(all_changes: list[Change]) -> list[str]:
    """Lines of text, under a heading for each effect."""
    lines = []
    for heading, edits in groupby(_edits(all_changes), lambda edit: edit.heading):
        lines.append(f"{heading}:")
        for edit in edits:
            place = f"{edit.change.defined_in}:{edit.change.line}"
            lines.append(f"  {log_line(place)}: {sentence(edit.change, _backticks)}")
            lines += [f"    {whom}" for whom in edit.for_whom(_backticks)]
        lines.append("")
    return lines


def as_markdown(comparison: Comparison) -> str:
    lines = ["## MCP grants", "", _summary(comparison, code)]
    lines += [line for refusal in comparison.refusals for line in ("", refusal)]
    for heading, edits in groupby(_edits(comparison.changes), lambda edit: edit.heading):
        lines += ["", f"### {heading}", ""]
        for edit in edits:
            change = edit.change
            line = f"- {code(f'{change.defined_in}:{change.line}')}: {sentence(change, code)}"
            if whom := edit.for_whom(code):
                line += f" ({'; '.join(whom)})"
            lines.append(line)
    return "\n".join([*lines, ""])


def _entry(change: Change) -> ChangeEntry:
    after = None if change.after is None else joined(change, change.after)
    return {
        "path": change.path,
        "line": change.line,
        "defined_in": change.defined_in,
        "kind": _kind(change),
        "effect": change.effect,
        "widens": change.effect == "widens",
        "approved": change.is_approved,
        "server": change.server,
        "message": sentence(change, _backticks),
        "before": None if change.before is None else joined(change, change.before),
        "after": described(change, str) if change.new_server else after,
        "sessions": [session.name for session in change.sessions],
    }


def _kind(change: Change) -> str:
    subject, _, verb = change.event.partition("-")
    if subject in ("fact", "rule") and verb in ("added", "removed"):
        return f"{change.noun.replace(' ', '-')}-{verb}"
    if change.noun == "review":
        return "review-setting-removed" if change.after is None else "review-setting-added"
    return _KINDS.get(change.event, change.event)


def _backticks(text: str) -> str:
    return f"`{one_line(text)}`"


def _reached(change: Change, quote: Quote) -> str:
    names = [
        "every project without a section" if session.is_default else quote(session.name)
        for session in change.sessions[:_MOST_SESSIONS]
    ]
    text = ", ".join(names)
    if len(change.sessions) > _MOST_SESSIONS:
        text += f" and {len(change.sessions) - _MOST_SESSIONS:,} more"
    if change.defined_in != change.path:
        text += f" in {quote(change.path)}"
    return text


def _summary(comparison: Comparison, quote: Quote) -> str:
    ref, changes = quote(comparison.ref), [edit.change for edit in _edits(comparison.changes)]
    effects = Counter(change.effect for change in changes)
    counted = (
        f"{count(len(changes), 'change')} to grants since {ref}: {effects['widens']:,} widening, "
        f"{effects['unknown']:,} unknown, {effects['narrows']:,} narrowing."
    )
    if approved := sum(change.is_approved for change in changes):
        counted += f" The lock approves {approved:,}."
    if not comparison.unreadable:
        return counted if changes else f"No change to grants since {ref}."
    names = ", ".join(map(quote, comparison.unreadable))
    error = f"Error: {names} could not be read, and was not compared."
    return f"{error} Elsewhere: {counted}" if changes else error


OUTPUTS = {"text": as_text, "markdown": as_markdown, "json": as_json}
