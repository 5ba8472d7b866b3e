"""Who can reach what: a summary of each step, project and client file. Nothing is masked yet."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from mcplint.analysis.reach import reach_of
from mcplint.clients.codegenesis import BUNDLE
from mcplint.grants import facts
from mcplint.grants.approvals import Approvals, approvals_before_steps
from mcplint.model.calls import EVERYTHING
from mcplint.model.decisions import Decision, decision_of
from mcplint.model.document import Document
from mcplint.model.grants import Effect
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.values.patterns import ANY, is_plain, shown


class ServerSummary(NamedTuple):
    server: Server
    reach: str
    hosts: list[str]
    commands: list[str]
    packages: list[str]
    scripts: list[str]
    """The files that an interpreter is given."""
    credentials: list[str]
    """Their names only."""
    tools: list[str]
    """`["*"]` for all of them."""
    denied_tools: list[str]


class SessionSummary(NamedTuple):
    document: Document
    session: Session
    path: str
    kind: str
    name: str
    occurrence: int
    """Tells apart steps of one name."""
    servers: Mapping[str, ServerSummary]
    """Those that start."""
    approvals: Approvals
    folder: str | None
    """Where its servers start. None if that does not depend on where the file lies."""
    is_default: bool
    """These are the review settings of every project that has no section."""

    @property
    def is_a_step(self) -> bool:
        return self.is_in_ci or self.session.client.permissions.granted_by == "step"

    @property
    def is_in_ci(self) -> bool:
        return self.session.client.permissions.granted_by == "job"

    @property
    def grants_nothing(self) -> bool:
        """Such as a skill that is only prose, or a manifest that only describes its plugin."""
        session = self.session
        return bool(session.client.role) and not session.servers and not session.grants

    @property
    def credentials(self) -> list[str]:
        """Those that the Claude CLI itself is given."""
        return facts.review_credentials(self.session.review)


class ServerSummaries(Mapping[str, ServerSummary]):
    """Worked out when asked for, as thousands of sessions may share thousands of servers."""

    def __init__(self, session: Session, without_tools: dict[Server, ServerSummary]) -> None:
        self._session = session
        self._without_tools = without_tools

    def __getitem__(self, name: str) -> ServerSummary:
        if not self._session.starts(name):
            raise KeyError(name)
        server = self._session.servers[name]
        if server not in self._without_tools:
            self._without_tools[server] = _without_tools(server)
        return _with_tools(self._without_tools[server], self._session)

    def __iter__(self) -> Iterator[str]:
        return filter(self._session.starts, self._session.servers)

    def __len__(self) -> int:
        return len(list(iter(self)))


def used_by_others(documents: Sequence[Document]) -> set[str]:
    return {
        source.path
        for document in documents
        for source in document.sources
        if source is not document.source
    }


def is_shown_by_its_users(document: Document, used: Set[str]) -> bool:
    return (document.kind == BUNDLE.kind or document.is_fragment) and document.path in used


def summaries_of(
    documents: Sequence[Document], used: Set[str] | None = None
) -> list[SessionSummary]:
    """A bundle that is `used` is shown through the steps of its pipelines, and not by itself."""
    used = used_by_others(documents) if used is None else used
    found: list[SessionSummary] = []
    for document in documents:
        if not is_shown_by_its_users(document, used):
            found += _grants_of(document)
    return found


def _grants_of(document: Document) -> Iterator[SessionSummary]:
    without_tools: dict[Server, ServerSummary] = {}
    approvals = approvals_before_steps(document.pipeline) if document.pipeline else {}
    names_seen: Counter[str] = Counter()
    for session in document.sessions:
        is_its_own = session.path == document.path
        name = session.name if is_its_own else f"{session.path}: {session.name}"
        is_default = session.review is not None and session.review.is_global
        if not is_default:
            names_seen[name] += 1
        client = session.client
        starts_here = client.permissions.asks_the_user and not client.starting.needs_absolute_paths
        yield SessionSummary(
            document=document,
            session=session,
            path=document.path,
            kind=document.kind or "",
            name=name,
            occurrence=names_seen[name] or 1,
            servers=ServerSummaries(session, without_tools),
            approvals=approvals.get(session, Approvals()),
            folder=document.project_folder if starts_here else None,
            is_default=is_default,
        )


def _without_tools(server: Server) -> ServerSummary:
    """The part of a grant that is the same in every session."""
    packages = server.command_line.packages if server.command_line else []
    return ServerSummary(
        server=server,
        reach=reach_of(server) or "unknown",
        hosts=facts.hosts(server),
        commands=facts.commands(server),
        packages=sorted({package.label for package in packages}),
        scripts=facts.scripts(server),
        credentials=sorted(set(facts.credentials(server))),
        tools=[],
        denied_tools=[],
    )


def _with_tools(summary: ServerSummary, session: Session) -> ServerSummary:
    name = summary.server.name
    tools = [tool for tool in offered_tools(session, name) if not tool.startswith("-")]
    return summary._replace(tools=tools, denied_tools=tools_with(Effect.DENY, session, name))


def as_decided(session: Session, decision: Decision) -> Decision:
    """What comes of a call that no rule settles: a question, if there is anyone to ask."""
    if decision in (Decision.ASKED, Decision.UNLISTED):
        return Decision.ASKED if session.client.permissions.asks_the_user else Decision.DENIED
    return decision


def decision_on(session: Session, server: str, tool: str) -> Decision:
    """For a pattern, what holds for each of its tools that no other rule names."""
    call = session.tools_of(server)._replace(argument=tool)
    return as_decided(session, session.rules_with(server).decide(call))


def offered_tools(session: Session, server: str) -> list[str]:
    """Those that are not denied, or `*` for all, with those that are as `-NAME`."""
    if decision_on(session, server, ANY) is not Decision.DENIED:
        return ["*", *(f"-{tool}" for tool in tools_with(Effect.DENY, session, server))]
    named = _tools_named(session, server)
    return _listed(t for t in named if decision_on(session, server, t) is not Decision.DENIED)


def unasked_tools(session: Session, server: str) -> list[str]:
    if decision_on(session, server, ANY) is Decision.ALLOWED:
        return ["*"]
    named = _tools_named(session, server)
    return _listed(t for t in named if decision_on(session, server, t) is Decision.ALLOWED)


def tools_with(effect: Effect, session: Session, server: str) -> list[str]:
    """The tools that a rule with this effect names, and decides."""
    rules = session.rules_with(server)
    return _listed(
        call.argument
        for rule, call in rules.overlapping(session.tools_of(server))
        if rule.effect is effect and not rule.but and rules.decide(call) is decision_of(rule)
    )


def _tools_named(session: Session, server: str) -> set[str]:
    rules, tools = session.rules_with(server), session.tools_of(server)
    found = set()
    for rule, call in rules.overlapping(tools):
        found |= {each.argument for each in [call, *rules.ways_round(rule, tools)]}
    return found


def _listed(tools: Iterable[str]) -> list[str]:
    """`mcp__*__drop` is also about `_drop` and `*__drop`. Those are given only if no other is."""
    names = sorted(set(map(shown, tools)))
    return [name for name in names if not name.startswith(("_", "*__"))] or names


def servers_defined_elsewhere(session: Session) -> list[str]:
    """Those that rules name and the session does not define, such as a user's own."""
    if session.complete and not session.client.permissions.asks_the_user:
        return []
    named = {
        rule.calls[0].server for rule in session.grants if rule.is_a_rule and not rule.is_implied
    }
    plain = [name for name in named if name and is_plain(name)]
    return sorted(name for name in plain if not session.server_called(name))


def built_in_tools(session: Session, effect: Effect) -> list[str]:
    """As the rules with this effect spell them, less those that a stricter rule overrides."""
    rules = [rule for rule in session.grants if rule.is_a_rule and rule.calls[0].server is None]
    if effect is Effect.ALLOW and session.rules.decide(EVERYTHING) is Decision.ALLOWED:
        return ["*"]
    return sorted(
        rule.scope
        for rule in rules
        if rule.effect is effect
        and (not rule.but or rule.scope != "*")
        and any(session.rules.decide(call) >= decision_of(rule) for call in rule.calls)
    )
