"""A session's grants as a person wants to read them, one to a row. Nothing is masked yet."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mcplint.grants.summary import ServerSummary, SessionSummary, servers_defined_elsewhere
from mcplint.model.calls import Call, tool_names
from mcplint.model.decisions import runs_any_command
from mcplint.model.grants import KINDS_OF_TOOLS, Effect, Grant

_RULE = r"(?s)\w+(?:\((?:domain:)?(?P<limit>.*)\))?"


class Listed(NamedTuple):
    grant: Grant
    label: str = ""
    """The name of the key, where the scope alone would not say what it is."""
    server: str | None = None


def listed_grants(summary: SessionSummary) -> Iterator[Listed]:
    for name, server in summary.servers.items():
        yield from (Listed(grant, server=name) for grant in _of_server(server))
        yield from (each._replace(server=name) for each in _listed(server.server.grants))
    in_the_table = {*summary.servers, *servers_defined_elsewhere(summary.session)}
    for each in _listed(summary.session.grants):
        about = each.grant.calls[0].server if each.grant.is_a_rule else None
        defined = summary.session.server_called(about) if about else None
        name = defined.name if defined else about or ""
        yield each._replace(server=name) if name in in_the_table else each


def _of_server(summary: ServerSummary) -> Iterator[Grant]:
    key, name = summary.server.key, summary.server.name
    runs = summary.packages or [*summary.commands, *summary.scripts] or summary.hosts
    yield Grant("server", Effect.ALLOW, f"{name}: {' '.join(runs)}" if runs else name, key)
    yield from (Grant("host", Effect.ALLOW, host, key) for host in summary.hosts)
    yield from (Grant("credential", Effect.ALLOW, each, key) for each in summary.credentials)


def _listed(grants: list[Grant]) -> Iterator[Listed]:
    """The options of a hook are compared, and not listed. Neither is a digest."""
    owners = {(*grant.keys, grant.scope) for grant in grants if grant.key}
    told = set()
    for grant in grants:
        keys = grant.keys[1:] if grant.keys[1:] and grant.keys[0].endswith(".json") else grant.keys
        is_an_option = any(grant.keys[:length] in owners for length in range(len(grant.keys)))
        if grant.is_a_rule:
            yield from map(Listed, _of_rule(grant))
        elif grant.key and grant.key.stands_for:
            if grant.keys not in told:
                yield Listed(grant._replace(scope=grant.key.stands_for))
            told.add(grant.keys)
        elif grant.kind == "plugin" and grant.scope in ("true", "false"):
            yield Listed(grant._replace(scope=keys[-1]))
        elif keys and not is_an_option:
            speaks_for_itself = grant.kind in ("hook", "trigger", "plugin")
            yield Listed(grant, "" if speaks_for_itself else ".".join(keys))


def _of_rule(rule: Grant) -> Iterator[Grant]:
    """One that is about a whole kind of call has a row with `*` for that kind."""
    if rule.but and rule.scope.endswith("*"):  # a list of the only tools that there are
        yield rule._replace(scope=f"{rule.scope} except {', '.join(tool_names(rule.but))}")
        return
    spelt = re.fullmatch(_RULE, rule.scope) if rule.kind != "tool" else None
    scope = spelt["limit"] or "*" if spelt else rule.scope
    yield rule._replace(scope=f"{scope}, with exceptions" if rule.but else scope)
    whole = {
        kind
        for tool, kind in KINDS_OF_TOOLS.items()
        if any(c.covers(Call(tool)) for c in rule.calls)
    }
    if rule.effect is Effect.ALLOW and runs_any_command(rule):
        whole.add("command")
    is_told = {rule.kind} if scope == "*" else set()
    yield from (rule._replace(kind=kind, scope="*") for kind in sorted(whole - is_told))
