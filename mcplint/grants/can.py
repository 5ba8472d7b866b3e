"""What a session does with one call."""

import re
from urllib.parse import urlsplit

from mcplint.base.errors import CannotProceed
from mcplint.base.words import quote
from mcplint.model.calls import FETCH, Call, server_call
from mcplint.model.decisions import (
    MAY_BE_READ_ONLY,
    READ_ONLY,
    Answer,
    Decision,
    Place,
    Rules,
    each_part,
)
from mcplint.model.grants import Effect, Grant
from mcplint.model.session import Session
from mcplint.values.patterns import literal
from mcplint.values.tools import parse_grant

_CALL = r"(?s)(?P<tool>[A-Z]\w*)(?:\((?P<argument>.*)\))?"
_NEED_AN_ARGUMENT = {
    "Bash": "git status",
    "Read": ".env",
    "Edit": "src/a.py",
    "Write": "src/a.py",
    "WebFetch": "https://example.com",
}


def read_call(text: str, session: Session | None = None) -> Call:
    """A call is spelt in Claude Code's way. A session knows where its servers' names end."""
    servers = {session.client.in_rules(name) for name in session.servers} if session else ()
    if named := parse_grant(text, servers):
        if named.server and named.tool and "*" not in named.server + named.tool:
            server = session.client.in_rules(named.server) if session else named.server
            return server_call(literal(server), literal(named.tool))
        raise CannotProceed(f"{quote(text)} is not one tool. Write `mcp__SERVER__TOOL`.")
    parts = re.fullmatch(_CALL, text)
    if parts is None:
        examples = "`Bash(git push)`, `Read(.env)`, `WebFetch(URL)` or `mcp__SERVER__TOOL`"
        raise CannotProceed(f"{quote(text)} is not a call. Write one as in {examples}.")
    tool, argument = parts["tool"], literal(parts["argument"] or "").strip()
    if tool == FETCH:
        argument = _host_of(argument)
    if tool in _NEED_AN_ARGUMENT and not argument:
        raise CannotProceed(
            f"say what `{tool}` is given, as in `{tool}({_NEED_AN_ARGUMENT[tool]})`."
        )
    return Call(tool, argument)


def _host_of(url: str) -> str:
    try:
        address = urlsplit(url if "://" in url else f"//{url.removeprefix('domain:')}")
        return (address.hostname or "").rstrip(".")
    except ValueError:
        return ""


def can(session: Session, call: Call, place: Place) -> Answer:
    """It is asked twice: with all that may allow the call, and with all that may hold it back."""
    server = session.server_called(call.server) if call.server else None
    if server and not server.enabled:
        return Answer(Decision.DENIED, note="that server is switched off")
    if (
        call.server
        and not server
        and session.complete
        and not session.client.permissions.asks_the_user
    ):
        return Answer(Decision.DENIED, note="it has no such server")

    everything = [*session.inherited, *session.grants, *(server.grants if server else ())]
    grants = [grant for grant in everything if grant.calls]
    answer = session.client.permissions.answer or each_part
    most = answer(Rules(filter(None, map(_at_most, grants))), call, place)
    least = answer(Rules(filter(None, map(_at_least, grants))), call, place)
    silencers = [grant for grant in grants if grant.silences]
    most = _unattended(most, session, [each for each in silencers if each.is_certain])
    least = _unattended(least, session, silencers)
    if most.decision is not least.decision:
        return Answer(Decision.UNKNOWN, tuple(dict.fromkeys(most.because + least.because)))
    if least.decision is Decision.ALLOWED and least.note == READ_ONLY.note:
        return least._replace(decision=Decision.UNLISTED)
    guards = [
        each for each in grants if each.kind == "hook" and any(c.covers(call) for c in each.calls)
    ]
    if least.decision is Decision.ALLOWED and guards:
        return Answer(Decision.ALLOWED, (*least.because, *guards), "a hook may still refuse it")
    return least


def _at_most(grant: Grant) -> Grant | None:
    """A hook, or a key that we do not work out, may approve."""
    if not grant.is_a_rule:
        return None if grant.silences else grant._replace(effect=Effect.ALLOW)
    return grant if grant.is_certain or grant.effect is Effect.ALLOW else None


def _at_least(grant: Grant) -> Grant | None:
    if not grant.is_a_rule:
        may_refuse = grant.effect is Effect.UNKNOWN and grant.priority > 0
        return grant._replace(effect=Effect.DENY) if may_refuse else None
    return grant if grant.is_certain or grant.effect is not Effect.ALLOW else None


def _unattended(answer: Answer, session: Session, silencers: list[Grant]) -> Answer:
    """With nobody to ask, what would be a question is a denial."""
    is_attended = session.client.permissions.asks_the_user and not silencers
    if is_attended or answer.decision not in (Decision.ASKED, Decision.UNLISTED):
        return answer
    if answer.note == MAY_BE_READ_ONLY.note:
        return answer._replace(decision=Decision.UNKNOWN)
    note = (
        "it would ask, and nobody is asked"
        if answer.because
        else "no rule allows it, and nobody is asked"
    )
    return Answer(Decision.DENIED, (*answer.because, *silencers), note)
