"""Who can reach what: a summary of each step, project and client file. Nothing is masked yet."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from mcplint.analysis.reach import reach_of
from mcplint.clients.ci import CI_KINDS
from mcplint.clients.codegenesis import BUNDLE
from mcplint.clients.front_matter import AGENTIC_WORKFLOW
from mcplint.grants import facts
from mcplint.grants.access import denied_tools
from mcplint.grants.approvals import Approvals, StepPlace, places_of_steps
from mcplint.grants.leaves import Leaves, leaves_of, text_leaf
from mcplint.model.decisions import decide
from mcplint.model.document import Document
from mcplint.model.permissions import ALL_TOOLS, UNNAMED_TOOL, Decision, Effect
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.tree import Span

_NO_GRANT = frozenset(
    {
        # These become tool rules.
        *("allowed_commands", "allowed_domains", "use_agents"),
        # These shape a review's prompt, its cost or its pace.
        *("agent_concurrency", "categories", "exclude", "instructions", "max_budget_usd"),
        *("max_diff_kb", "model", "timeout"),
    }
)
"""The keys of `review` that are not compared as settings. Any other key is."""


class ServerGrant(NamedTuple):
    server: Server
    reach: str
    hosts: list[str]
    commands: list[str]
    packages: list[str]
    credentials: list[str]
    """Their names only."""
    tools: list[str]
    """`["*"]` for all of them."""
    denied_tools: list[str]

    @property
    def has_all_tools(self) -> bool:
        return self.tools == [ALL_TOOLS]


class SessionGrant(NamedTuple):
    document: Document
    session: Session
    path: str
    kind: str
    name: str
    occurrence: int
    """Tells apart steps of one name."""
    span: Span
    servers: Mapping[str, ServerGrant]
    """Those that start."""
    settings: Leaves
    """What shapes the grant beside its servers and its tool rules."""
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
        """Told by its kind, which a grant that is rebuilt from a lock has too."""
        return self.kind in CI_KINDS or self.kind == AGENTIC_WORKFLOW.kind

    @property
    def built_in_tools(self) -> list[str]:
        rules = self.session.rules_for(None)
        return sorted({rule.tool for rule in rules if rule.effect is Effect.ALLOW})

    @property
    def credentials(self) -> list[str]:
        """Those that the Claude CLI itself is given."""
        return facts.review_credentials(self.session.review)


class ServerGrants(Mapping[str, ServerGrant]):
    """Worked out when asked for, as thousands of sessions may share thousands of servers."""

    def __init__(self, session: Session, without_tools: dict[Server, ServerGrant]) -> None:
        self._session = session
        self._without_tools = without_tools

    def __getitem__(self, name: str) -> ServerGrant:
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


def effective_grants(
    documents: Sequence[Document], used: Set[str] | None = None
) -> list[SessionGrant]:
    """A bundle that is `used` is shown through the steps of its pipelines, and not by itself."""
    used = used_by_others(documents) if used is None else used
    found: list[SessionGrant] = []
    for document in documents:
        if not is_shown_by_its_users(document, used):
            found += _grants_of(document)
    return found


def _grants_of(document: Document) -> Iterator[SessionGrant]:
    without_tools: dict[Server, ServerGrant] = {}
    places = places_of_steps(document.pipeline) if document.pipeline else {}
    top = StepPlace(Approvals(), document.source.character(0))
    names_seen: Counter[str] = Counter()
    for session in document.sessions:
        is_its_own = session.path == document.path
        name = session.name if is_its_own else f"{session.path}: {session.name}"
        is_default = session.review is not None and session.review.is_global
        if not is_default:
            names_seen[name] += 1
        client = session.client
        starts_here = client.permissions.asks_the_user and not client.starting.needs_absolute_paths
        place = places.get(session, top)
        yield SessionGrant(
            document=document,
            session=session,
            path=document.path,
            kind=document.kind or "",
            name=name,
            occurrence=names_seen[name] or 1,
            servers=ServerGrants(session, without_tools),
            span=session.in_ci.span if session.in_ci else place.span,
            settings=_settings(session),
            approvals=place.approvals,
            folder=document.project_folder if starts_here else None,
            is_default=is_default,
        )


def _settings(session: Session) -> Leaves:
    settings = leaves_of(session.settings)
    if session.directory != ".":
        settings["working_directory",] = text_leaf(session.directory)
    if review := session.review:
        written = review.settings.items()
        settings |= leaves_of({name: entry for name, entry in written if name not in _NO_GRANT})
        for name, text in (review.bedrock or {}).items():
            settings["bedrock", name] = text_leaf(text)
    return settings


def _without_tools(server: Server) -> ServerGrant:
    """The part of a grant that is the same in every session."""
    packages = server.command_line.packages if server.command_line else []
    return ServerGrant(
        server=server,
        reach=reach_of(server) or "unknown",
        hosts=facts.hosts(server),
        commands=facts.commands(server),
        packages=sorted({package.label for package in packages}),
        credentials=sorted(set(facts.credentials(server))),
        tools=[],
        denied_tools=[],
    )


def _with_tools(grant: ServerGrant, session: Session) -> ServerGrant:
    name = grant.server.name
    rules = session.rules_for(name)
    denied = denied_tools(session, name)
    if decide(session, name, UNNAMED_TOOL) is not Decision.DENIED:
        return grant._replace(tools=[ALL_TOOLS], denied_tools=denied)
    is_limited = any(rule.effect is Effect.ONLY for rule in rules)
    listing = Effect.ONLY if is_limited else Effect.ALLOW
    listed = {rule.tool for rule in rules if rule.effect is listing and rule.tool}
    tools = [] if ALL_TOOLS in denied else sorted(listed)
    return grant._replace(tools=tools, denied_tools=denied)
