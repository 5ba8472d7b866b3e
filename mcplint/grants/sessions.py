"""How one step, project or client file differs: its servers, its rules and its own settings."""

from collections.abc import Iterator
from dataclasses import replace

from mcplint.grants.approvals import Approvals
from mcplint.grants.beyond import identity_of
from mcplint.grants.changes import Change, Event, widens_if
from mcplint.grants.folders import depends_on_its_folder
from mcplint.grants.rule_changes import RuleComparer
from mcplint.grants.servers import server_changes
from mcplint.grants.setting_changes import setting_changes
from mcplint.grants.summary import ServerSummary, SessionSummary
from mcplint.model.grants import Direction, Key
from mcplint.model.jobs import FIRED_BY_STRANGERS
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.values.patterns import is_plain


class SessionComparer:
    """Sessions share servers, so it remembers each pair that it has compared."""

    def __init__(self) -> None:
        self._compared: dict[Server, dict[Server, list[Change]]] = {}
        self._differing: dict[tuple[int, int], list[str]] = {}

    def changes(self, old: SessionSummary | None, new: SessionSummary | None) -> Iterator[Change]:
        names = self._names_to_compare(old, new)
        for name in names:
            if new and name in new.session.servers:
                yield from self._of_server(old, new, name)
            if old and name in old.session.servers:
                yield from _removal(old.session.servers[name], new)
        if old and new:
            kept = [name for name in names if old.session.starts(name) and new.session.starts(name)]
            yield from _grant_changes(old.session, new.session, kept)
            yield from _approval_changes(old.approvals, new)
            yield from _folder_changes(old, new)
        elif new:
            yield from _of_a_new_session(new.session)
        elif old:
            yield from _of_a_lost_session(old.session)

    def _names_to_compare(
        self, old: SessionSummary | None, new: SessionSummary | None
    ) -> list[str]:
        """The servers that differ, and those that a session has rules for."""
        sessions = [summary.session for summary in (new, old) if summary]
        if old is None or new is None:
            return [name for session in sessions for name in session.servers]
        before, after = old.session.servers, new.session.servers
        tables = id(before), id(after)
        if tables not in self._differing:
            self._differing[tables] = [
                name
                for name in {**after, **before}
                if not self._are_alike(before.get(name), after.get(name))
            ]
        ruled: list[str] = []
        for call in (call for each in sessions for rule in each.grants for call in rule.calls):
            if not is_plain(call.tool):
                return list({**after, **before})
            if server := new.session.server_called(call.server or ""):
                ruled.append(server.name)
        return list(dict.fromkeys(self._differing[tables] + ruled))

    def _are_alike(self, old: Server | None, new: Server | None) -> bool:
        if old is None or new is None or old.enabled != new.enabled:
            return False
        had, has = ({identity_of(grant) for grant in each.grants} for each in (old, new))
        return had == has and not self.of_servers(old, new)

    def of_servers(self, old: Server, new: Server) -> list[Change]:
        known = self._compared.setdefault(old, {})
        if new not in known:
            known[new] = server_changes(old, new)
        return known[new]

    def _of_server(
        self, old: SessionSummary | None, new: SessionSummary, name: str
    ) -> Iterator[Change]:
        server = new.session.servers[name]
        earlier = old.session.servers.get(name) if old else None
        if server.enabled and not (earlier and earlier.enabled):
            summary = _summary(new.servers[name])
            event: Event = "server-switched-on" if earlier else "server-added"
            yield Change(event, "widens", name, after=summary, span=server.key.span)
        elif old and earlier and server.enabled:
            found = self.of_servers(earlier, server)
            yield from (change._replace(span=change.span or server.key.span) for change in found)
        elif earlier is None and not _has_its_off_switch(server):
            yield Change("server-held-back", "unknown", name, span=server.key.span)
        elif earlier and not earlier.enabled:  # a user's own settings may switch it on
            for change in self.of_servers(earlier, server):
                effect: Direction = "unknown" if change.effect == "widens" else change.effect
                yield change._replace(effect=effect, span=change.span or server.key.span)


def _summary(grant: ServerSummary) -> tuple[str, ...]:
    """Tells apart new servers of one name in different sessions."""
    what_runs = grant.packages or grant.commands
    return (grant.reach, *grant.hosts, *what_runs, *grant.tools, *grant.credentials)


def _removal(server: Server, new: SessionSummary | None) -> Iterator[Change]:
    """If the server is gone, or switched off."""
    now = new.session.servers.get(server.name) if new else None
    if now and now.enabled:
        return
    span = now.key.span if now else server.key.span
    removed = Change("server-removed", "narrows", server.name, before=(server.name,), span=span)
    if now is None and _only_adjusts(server):
        yield removed._replace(effect="unknown", reason="a user's own server loses these settings")
    elif server.enabled:
        yield removed


def _has_its_off_switch(server: Server) -> bool:
    switch = server.client.fields.off_switch
    return bool(switch and switch.find(server.fields))


def _grant_changes(old: Session | None, new: Session | None, servers: list[str]) -> list[Change]:
    settings = [change for _, change in _setting_changes(old, new)]
    return _with_rule_changes(settings, old, new, servers)


def _with_rule_changes(
    settings: list[Change], old: Session | None, new: Session | None, servers: list[str]
) -> list[Change]:
    """What a mode comes to is told with the change to its key, if there is one."""
    rules = RuleComparer(old, new, servers).changes()
    of_modes = [each for each in rules if each.event.startswith("mode-")]
    wider = {each.keys[-1:]: each for each in of_modes if each.effect == "widens"}
    settings = [
        each._replace(effect="widens") if wider.pop(each.keys[-1:], None) else each
        for each in settings
    ]
    return [each for each in rules if each not in of_modes] + list(wider.values()) + settings


def _setting_changes(
    old: Session | None, new: Session | None
) -> Iterator[tuple[Key | None, Change]]:
    session = new or old
    assert session
    noun = {"job": "agent", "server": "review"}.get(session.client.permissions.granted_by, "")
    for key, change in setting_changes(old.grants if old else (), new.grants if new else ()):
        yield key, change._replace(noun=noun) if change.event == "setting-changed" else change


def _of_a_new_session(new: Session) -> list[Change]:
    """A new subagent has at most the tools of whoever starts it. So its limits change nothing."""
    permissions = new.client.permissions
    is_a_job = permissions.granted_by == "job"
    if not is_a_job and not permissions.ends_with_its_file:
        return _grant_changes(_with_defaults_only(new), new, [])
    settings = [
        change
        for key, change in _setting_changes(None, new)
        if (key is None or key.counts_when_new)
        and not (key and key.scale and change.effect != "widens")
    ]
    found = _with_rule_changes(settings, None, new, [])
    if not is_a_job:
        return [change for change in found if change.effect != "narrows"]
    events = [grant.keys[-1] for grant in new.grants if grant.kind == "trigger"]
    opening = tuple(sorted(FIRED_BY_STRANGERS.intersection(events)))
    event: Event = "open-agent-added" if opening else "agent-added"
    added = Change(event, widens_if(bool(opening)), keys=opening)
    return [added, *(change for change in found if change.effect == "widens")]


def _of_a_lost_session(old: Session) -> list[Change]:
    """A client runs on without its file. Any other agent is gone, and its limits with it."""
    permissions = old.client.permissions
    if permissions.granted_by == "job":
        return [Change("agent-removed", "narrows", span=old.span)]
    if permissions.asks_the_user and not permissions.ends_with_its_file:
        return _grant_changes(old, _with_defaults_only(old), [])
    lasting = [
        change for key, change in _setting_changes(old, None) if key and key.counts_when_gone
    ]
    rules = RuleComparer(old, None, []).changes()
    return lasting + [
        each for each in rules if (each.event, each.effect) == ("rule-removed", "narrows")
    ]


def _with_defaults_only(session: Session) -> Session:
    return replace(session, servers={}, settings={})


def _approval_changes(old: Approvals, new: SessionSummary) -> Iterator[Change]:
    if old == new.approvals:
        return
    before, after = (_in_words(old),), (_in_words(new.approvals),)
    if new.approvals.lacks_some_of(old):
        effect: Direction = (
            "widens" if any(each.is_a_rule for each in new.session.grants) else "unknown"
        )
        yield Change("approval-removed", effect, before=before, after=after, span=new.session.span)
    else:
        yield Change("approval-added", "narrows", before=before, after=after, span=new.session.span)


def _in_words(approvals: Approvals) -> str:
    if approvals.each_time:
        return f"{approvals.in_all}, with {approvals.each_time} for each item"
    return str(approvals.in_all)


def _folder_changes(old: SessionSummary, new: SessionSummary) -> Iterator[Change]:
    if old.folder == new.folder or old.folder is None or new.folder is None:
        return
    if _holds_for_its_project(new):
        yield Change("settings-moved", "unknown", before=(old.folder,), after=(new.folder,))
    for name, grant in new.servers.items():
        if name in old.servers and depends_on_its_folder(grant.server):
            before, after, span = (old.folder,), (new.folder,), grant.server.key.span
            yield Change("folder-changed", "unknown", name, before=before, after=after, span=span)


def _holds_for_its_project(grant: SessionSummary) -> bool:
    """Whether a client's file has rules or settings, which a project loses if the file moves."""
    session = grant.session
    has_grants = any(each.keys and "inputs" not in each.keys for each in session.grants)
    return has_grants or any(map(_only_adjusts, session.servers.values()))


def _only_adjusts(server: Server) -> bool:
    """Such an entry has settings for a server that the user defines."""
    has_no_transport = not server.command and not server.url
    return has_no_transport and bool(server.client.transports.may_stand_alone)
