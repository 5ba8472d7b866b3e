"""Masks the list of grants, and the answers of `can`."""

from collections.abc import Iterator, Mapping
from functools import reduce
from typing import TYPE_CHECKING

from mcplint.analysis.secrets import name_under, redactor_of
from mcplint.grants.listing import listed_grants
from mcplint.grants.summary import (
    ServerSummary,
    SessionSummary,
    built_in_tools,
    servers_defined_elsewhere,
    tools_with,
    unasked_tools,
)
from mcplint.lock.probed_tools import calls_itself_destructive, usable_tools
from mcplint.model.decisions import Answer
from mcplint.model.grants import Effect
from mcplint.model.server import Server
from mcplint.model.tools import Offer
from mcplint.report import Masked, can, publish
from mcplint.report import grants as published
from mcplint.report.can import CanReport
from mcplint.report.publish import data
from mcplint.report.publish.data import HIDDEN
from mcplint.values.headers import HEADER
from mcplint.values.masking import Redactor

if TYPE_CHECKING:  # `check` words a new server too
    from mcplint.app.can import CanResult
    from mcplint.app.grants import GrantsResult


def grants_report(result: "GrantsResult") -> published.GrantsReport:
    return {
        "version": 1,
        "sessions": [_session(grant, result.offers) for grant in result.sessions],
        "grants": [row for summary in result.sessions for row in _rows(summary)],
        "unreadable": sorted({publish.path(error.path) for error in result.errors}),
    }


def _session(grant: SessionSummary, offers: Mapping[Server, Offer]) -> published.Session:
    redactor = redactor_of(grant.document)
    servers = []
    for name, granted in grant.servers.items():
        shown = server(redactor, granted)
        if offer := offers.get(granted.server):
            shown["probed_tools"] = [
                {
                    "name": publish.text(redactor, tool.name),
                    "destructive": calls_itself_destructive(tool),
                }
                for tool in usable_tools(grant.session, name, offer)
            ]
        servers.append(shown)
    return {
        "path": publish.path(grant.path),
        "kind": grant.kind,
        "name": publish.text(redactor, grant.name),
        "servers": servers,
        "builtin_tools": publish.values(redactor, built_in_tools(grant.session, Effect.ALLOW)),
        "credentials": publish.values(redactor, grant.credentials),
        "asks_the_user": grant.session.client.permissions.asks_the_user,
        "access": _access(redactor, grant),
    }


def _access(redactor: Redactor, summary: SessionSummary) -> list[published.Access]:
    session = summary.session
    lists: dict[str | None, list[list[str]]] = {
        name: [
            unasked_tools(session, name),
            tools_with(Effect.ASK, session, name)
            if session.client.permissions.asks_the_user
            else [],
            tools_with(Effect.DENY, session, name),
        ]
        for name in [*summary.servers, *servers_defined_elsewhere(session)]
    }
    built_in = [
        built_in_tools(session, effect) for effect in (Effect.ALLOW, Effect.ASK, Effect.DENY)
    ]
    if any(built_in):
        lists[None] = built_in
    return [
        {
            "server": None if name is None else publish.text(redactor, name),
            "unasked_tools": publish.values(redactor, unasked),
            "asked_tools": publish.values(redactor, asked),
            "denied_tools": publish.values(redactor, denied),
        }
        for name, (unasked, asked, denied) in lists.items()
    ]


def _rows(summary: SessionSummary) -> Iterator[published.GrantRow]:
    redactor = redactor_of(summary.document)
    for grant, label, server_name in listed_grants(summary):
        value = publish.value(
            redactor, grant.scope, reduce(name_under, grant.keys, "") if label else ""
        )
        is_a_header = bool(label) and reduce(name_under, grant.keys, "") == HEADER
        scope = (
            f"{publish.value(redactor, label)}: {HIDDEN if is_a_header else value}"
            if label
            else value
        )
        yield {
            "path": publish.path(grant.span.source.path),
            "line": grant.span.line,
            "client": summary.session.client.name,
            "session": publish.text(redactor, summary.name),
            "kind": grant.kind,
            "scope": Masked(scope),
            "effect": grant.effect.value,
            "when": publish.text(redactor, grant.when) if grant.when else None,
            "server": publish.text(redactor, server_name) if server_name else None,
            "file": publish.path(summary.path),
        }


def can_report(result: "CanResult") -> CanReport:
    return {
        "version": 1,
        "call": publish.value(Redactor(), result.call),
        "answers": [_answer(summary, answer) for summary, answer in result.answers],
        "unreadable": sorted({publish.path(error.path) for error in result.errors}),
    }


def _answer(summary: SessionSummary, answer: Answer) -> can.Answer:
    redactor = redactor_of(summary.document)
    return {
        "path": publish.path(summary.path),
        "client": summary.session.client.name,
        "session": publish.text(redactor, summary.name),
        "decision": answer.decision.name.lower(),
        "because": [
            {
                "path": publish.path(grant.span.source.path),
                "line": grant.span.line,
                "text": publish.value(
                    redactor, (grant.key and grant.key.stands_for) or grant.node.text
                ),
            }
            for grant in answer.because
        ],
        "note": answer.note or None,
    }


def server(redactor: Redactor, grant: ServerSummary) -> published.Server:
    return {
        "name": publish.text(redactor, grant.server.name),
        "reach": grant.reach,
        "hosts": publish.values(redactor, grant.hosts),
        "commands": publish.values(redactor, grant.commands),
        "packages": publish.values(redactor, grant.packages),
        "scripts": data.arguments(redactor, grant.scripts),
        "tools": publish.values(redactor, grant.tools),
        "denied_tools": publish.values(redactor, grant.denied_tools),
        "credentials": publish.values(redactor, grant.credentials),
    }
