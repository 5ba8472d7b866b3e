"""Masks the changes between two trees."""

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from mcplint.analysis.secrets import name_under, redactor_of
from mcplint.grants import facts
from mcplint.grants.changes import Change, FileChange
from mcplint.model.document import Document
from mcplint.report import Masked, publish
from mcplint.report import sentences as published
from mcplint.report.changes import Comparison, in_one_line
from mcplint.report.publish import data, grants
from mcplint.values.headers import HEADER
from mcplint.values.masking import Redactor

if TYPE_CHECKING:  # `check` words changes too, and has no need of git
    from mcplint.app.diff import DiffResult


def comparison(result: "DiffResult") -> Comparison:
    return Comparison(
        ref=publish.message(result.ref),
        changes=changes(result.changes),
        unreadable=[publish.path(path) for path in result.unreadable],
        refusals=result.refusals,
    )


def changes(entries: Sequence[FileChange]) -> list[published.Change]:
    redactors: dict[tuple[Document, ...], Redactor] = {}
    found = []
    for entry in entries:
        documents = tuple(entry.documents)
        if documents not in redactors:
            redactors[documents] = _knowing_both_sides(documents)
        found.append(_change(entry, redactors[documents]))
    return found


class Worded(NamedTuple):
    message: Masked
    redactor: Redactor
    """For the rest of the finding."""


def about_a_change(start: Masked, entry: object, known: Redactor) -> Worded:
    """The message of a finding whose fault holds a change."""
    assert isinstance(entry, FileChange)
    redactor = _knowing_both_sides(entry.documents)
    redactor.adopt(known)
    return Worded(Masked(f"{start}: {in_one_line(_change(entry, redactor))}"), redactor)


def _knowing_both_sides(documents: Sequence[Document]) -> Redactor:
    redactor = Redactor()
    for document in documents:
        redactor.adopt(redactor_of(document))
    return redactor


def _change(entry: FileChange, redactor: Redactor) -> published.Change:
    change, new_server = entry.change, entry.new_server
    span = change.span
    after = tuple(facts.privileges(new_server.server)) if new_server else change.after
    has_several_sessions = any(
        grant.is_a_step or grant.session.review or len(grant.document.sessions) > 1
        for grant in entry.sessions
    )
    return published.Change(
        path=publish.path(entry.path),
        defined_in=publish.path(span.source.path if span else entry.path),
        line=span.line if span else 1,
        event=change.event,
        effect=change.effect,
        server=None if change.server is None else publish.text(redactor, change.server),
        noun=change.noun,
        keys=[publish.value(redactor, key) for key in change.keys],
        before=_values(redactor, change, change.before),
        after=_values(redactor, change, after),
        reason=change.reason,
        new_server=grants.server(redactor, new_server) if new_server else None,
        sessions=[
            published.Session(publish.text(redactor, grant.name), grant.is_default)
            for grant in entry.sessions
        ],
        names_its_sessions=has_several_sessions,
        is_approved=entry.is_approved,
    )


def _values(
    redactor: Redactor, change: Change, values: tuple[str, ...] | None
) -> list[Masked] | None:
    if values is None:
        return None
    is_a_field = change.event in ("field-changed", "setting-changed", "hook-changed")
    keys = change.keys[1].split(".") if change.event == "hook-changed" else change.keys
    name = reduce(name_under, keys, "") if is_a_field else ""
    if name == HEADER:
        return [data.HIDDEN for _ in values]
    if change.event == "arguments-changed":
        command, *arguments = values
        return [publish.value(redactor, command), *data.arguments(redactor, arguments, command)]
    if name == "args":
        return data.arguments(redactor, list(values))
    return [publish.value(redactor, text, name) for text in values]
