"""How the calls that a session may make differ. `beyond` finds them, and this names the cause."""

from collections.abc import Collection, Iterator

from mcplint.grants.beyond import Witness, beyond, identity_of
from mcplint.grants.changes import Change, Event
from mcplint.grants.summary import as_decided, offered_tools, unasked_tools
from mcplint.model.calls import BASH, EVERYTHING, FETCH, Call, tool_names
from mcplint.model.decisions import Decision, decision_of
from mcplint.model.grants import Direction, Effect, Grant
from mcplint.model.session import Session
from mcplint.syntax.tree import Span
from mcplint.values.patterns import ANY, TooIntricate, shown

_NOUNS = {f"{FETCH}(domain:": "allowed domain", f"{BASH}(": "allowed command"}


class RuleComparer:
    """`servers` are those that both sessions start, and whose own rules may matter."""

    def __init__(self, old: Session | None, new: Session | None, servers: Collection[str]) -> None:
        self._old, self._new = old, new
        # What the project allows anyway is no change. Its own session tells of a change to that.
        context = [rule for rule in (new.inherited if new else ()) if rule.is_a_rule]
        self._before, self._after = _rules_of(old, servers), _rules_of(new, servers)
        self._context = context if self._before or self._after else []
        self._had = set(map(identity_of, self._before))
        self._has = set(map(identity_of, self._after))

    def changes(self) -> list[Change]:
        before, after = self._before + self._context, self._after + self._context
        try:
            wider, narrower = beyond(after, before), beyond(before, after)
        except TooIntricate:
            return [Change("rules-intricate", "unknown")]
        shown_wider = [witness for witness in wider if not self._may_not_have_held(witness)]
        in_doubt = self._named(list(filter(self._may_not_have_held, wider)), "widens")
        found = [*self._named(shown_wider, "widens"), *self._named(narrower, "narrows")]
        found += [change._replace(effect="unknown") for change in in_doubt]
        if any(rule.is_second_hand for rule in self._before + self._after):
            found = self._with_nothing_proved(found)
        return list(dict.fromkeys(found))

    def _with_nothing_proved(self, found: list[Change]) -> list[Change]:
        """What is known second-hand shows no change to be harmless or narrower."""
        changed = [rule for rule in self._after if identity_of(rule) not in self._had]
        changed += [rule for rule in self._before if identity_of(rule) not in self._has]
        found = found or [self._of_rule(rule, "unknown") for rule in changed]
        return [
            each if each.effect == "widens" else each._replace(effect="unknown") for each in found
        ]

    def _may_not_have_held(self, witness: Witness) -> bool:
        cause = self._cause(witness, "widens")
        return cause.effect is not Effect.ALLOW and not cause.is_certain

    def _named(self, witnesses: list[Witness], direction: Direction) -> Iterator[Change]:
        by_cause: dict[int, list[Witness]] = {}
        for witness in witnesses:
            by_cause.setdefault(id(self._cause(witness, direction)), []).append(witness)
        by_server: dict[str, list[Witness]] = {}
        for group in by_cause.values():
            cause = self._cause(group[0], direction)
            of_servers = [(self._server_of(witness), witness) for witness in group]
            for server, witness in of_servers:
                if server:
                    by_server.setdefault(server, []).append(witness)
            if not any(server for server, _ in of_servers) and not self._goes_with_its_server(
                group, cause
            ):
                yield self._of_cause(cause, group, direction)
        for server, group in by_server.items():
            yield from self._of_server(server, group, direction)

    def _cause(self, witness: Witness, direction: Direction) -> Grant:
        """The allow rule that only the wider side has, or else the limit that it lacks."""
        narrow, wide = (self._had, self._has) if direction == "widens" else (self._has, self._had)
        _, wider, narrower = witness
        if wider and wider.effect is Effect.ALLOW and identity_of(wider) not in narrow:
            return wider
        cause = narrower if narrower and identity_of(narrower) not in wide else wider or narrower
        assert cause
        return cause

    def _server_of(self, witness: Witness) -> str | None:
        """A server that both sides start, if the witness changes what its tool does today."""
        old, new, name = self._old, self._new, witness.call.server
        server = new.server_called(name) if new and name else None
        if not (old and new and server and server.enabled and old.starts(server.name)):
            return None
        wider, narrower = (as_decided(new, decision_of(rule)) for rule in witness[1:])
        return server.name if wider > narrower else None

    def _goes_with_its_server(self, group: list[Witness], cause: Grant) -> bool:
        """The rules about a server are told with it, when it is started or stopped."""
        for name in filter(None, (witness.call.server for witness in group)):
            was_started, is_started = _starts(self._old, name), _starts(self._new, name)
            is_gone = identity_of(cause) not in self._has
            if was_started != is_started and (is_started or is_gone):
                return True
        return False

    def _of_cause(self, cause: Grant, group: list[Witness], direction: Direction) -> Change:
        is_wider = direction == "widens"
        if cause.key and cause.key.scale:
            before, after = (_mode_of(rules, cause) for rules in (self._before, self._after))
            span = cause.span if identity_of(cause) in self._has else None
            event: Event = "mode-extended" if before == after else "mode-changed"
            return Change(event, direction, keys=cause.keys, before=before, after=after, span=span)
        if cause.but and cause.scope == "*":
            return self._of_offered_tools(cause, [witness.call for witness in group], direction)
        if identity_of(cause) in self._had and identity_of(cause) in self._has:
            calls_now = (str(group[0].call),)
            return Change(
                "rule-moved", direction, keys=calls_now, after=(cause.scope,), span=cause.span
            )
        granted_by = self._new.client.permissions.granted_by if self._new else "user"
        lacks_the_server = granted_by in ("step", "server") and cause.calls[0].server is not None
        is_idle = is_wider and lacks_the_server
        return self._of_rule(cause, "unknown" if is_idle else direction)

    def _of_offered_tools(self, cause: Grant, calls: list[Call], direction: Direction) -> Change:
        """For a list of the only tools that there are."""
        old = [rule for rule in self._before if rule.keys == cause.keys]
        new = [rule for rule in self._after if rule.keys == cause.keys]
        return Change(
            _OFFERING[direction == "widens", EVERYTHING in calls],
            direction,
            keys=tool_names(calls),
            before=tool_names(old[0].but) if old else None,
            after=tool_names(new[0].but) if new else None,
            span=new[0].span if new else None,
        )

    def _of_rule(self, rule: Grant, direction: Direction) -> Change:
        noun, value = "allowed tool", rule.scope
        prefix = next(filter(value.startswith, _NOUNS), None)
        if rule.effect is not Effect.ALLOW:
            noun = f"{rule.effect.value} rule"
        elif prefix and value.endswith(")"):
            noun, value = _NOUNS[prefix], value[len(prefix) : -1]
        # A namesake differs by an exception, or by a fault in its file.
        is_new = identity_of(rule) in self._has
        others = self._before if is_new else self._after
        namesakes = [
            each for each in others if (each.effect, each.scope) == (rule.effect, rule.scope)
        ]
        if is_new:
            event: Event = "rule-extended" if namesakes else "rule-added"
            return Change(event, direction, noun=noun, after=(value,), span=rule.span)
        if namesakes:
            span = namesakes[0].span
            return Change("rule-weakened", direction, noun=noun, before=(value,), span=span)
        is_elsewhere = self._old and rule.node.source.path != self._old.path
        removed = Change("rule-removed", direction, noun=noun, before=(value,))
        return removed._replace(span=rule.span) if is_elsewhere else removed

    def _of_server(self, name: str, group: list[Witness], direction: Direction) -> Iterator[Change]:
        old, new, is_wider = self._old, self._new, direction == "widens"
        assert old and new
        offered = [w for w in group if as_decided(new, decision_of(w.narrower)) is Decision.DENIED]
        unasked = [witness for witness in group if witness not in offered]
        events: list[tuple[Event, list[Witness]]] = [
            (_OFFERING[is_wider, any(w.call.argument == ANY for w in offered)], offered),
            ("tools-unasked" if is_wider else "tools-asked", unasked),
        ]
        for event, witnesses in events:
            if witnesses:
                tools_of = offered_tools if witnesses is offered else unasked_tools
                yield Change(
                    event,
                    direction,
                    name,
                    keys=tuple(sorted({shown(witness.call.argument) for witness in witnesses})),
                    before=tuple(tools_of(old, name)),
                    after=tuple(tools_of(new, name)),
                    span=self._place_of(witnesses[-1], name, direction),
                )

    def _place_of(self, witness: Witness, server: str, direction: Direction) -> Span:
        """The new side's rule, or else one that stands where the old side's did."""
        assert self._new
        for entry in self._new.servers[server].listed_tools:
            if entry.text == shown(witness.call.argument):
                return entry.span
        cause = self._cause(witness, direction)
        if identity_of(cause) in self._has:
            return cause.span
        alike = [
            rule for rule in self._after if rule.calls[0].tool == witness.call.tool and rule.keys
        ]
        return alike[-1].span if alike else self._new.servers[server].key.span


_OFFERING: dict[tuple[bool, bool], Event] = {
    (True, True): "all-tools",
    (True, False): "tools-added",
    (False, True): "tools-limited",
    (False, False): "tools-removed",
}
"""By whether it is wider, and whether it is about all tools."""


def _rules_of(session: Session | None, servers: Collection[str]) -> list[Grant]:
    if session is None:
        return []
    of_servers = [grant for name in servers for grant in session.servers[name].grants]
    own = session.grants
    if session.client.permissions.asks_the_user:  # whose own settings may override a default
        own = [grant for grant in own if grant.keys or grant.effect is not Effect.ALLOW]
    return [grant for grant in [*own, *of_servers] if grant.is_a_rule]


def _starts(session: Session | None, name_in_rules: str) -> bool:
    server = session.server_called(name_in_rules) if session else None
    return server is not None and server.enabled


def _mode_of(rules: list[Grant], like: Grant) -> tuple[str]:
    modes = [rule.node.text for rule in rules if rule.keys[-1:] == like.keys[-1:]]
    return (modes[-1] if modes else "default",)
