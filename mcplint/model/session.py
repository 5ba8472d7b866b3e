"""A session is one agent as its files set it up: a step, a job, a project or a skill."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from mcplint.model.calls import Call, server_call
from mcplint.model.client import Client
from mcplint.model.decisions import Rules
from mcplint.model.grants import Effect, Grant, grants_in
from mcplint.model.jobs import InCi
from mcplint.model.server import Server
from mcplint.syntax.tree import Entry, Scalar, Span
from mcplint.values.templates import Reference, Template


class ReviewOptions(NamedTuple):
    """The keys of `review`, beside its servers, that shape the launch."""

    is_global: bool
    """These are the settings of every project that has no section."""
    domains: Sequence[Scalar]
    commands: Sequence[Scalar]
    env: Mapping[str, str]
    use_agents: bool
    bare: bool
    max_budget_usd: str | None
    claude_path: str | None
    bedrock: Mapping[str, str] | None
    instructions: str
    instructions_file: str | None
    settings: Mapping[str, Entry]
    """Every key of `review` but the servers, as written, after merging."""


@dataclass(frozen=True, eq=False, repr=False)
class Session:
    """A reader resolves it once. Rules, the diff and the launch all read this one object."""

    name: str
    path: str
    client: Client
    span: Span
    """Where it starts: its step, or the top of its file."""
    servers: Mapping[str, Server]
    settings: Mapping[str, Entry] = field(default_factory=dict)
    """What is written outside the servers. The client's table of keys says what it means."""
    inherited: Sequence[Grant] = ()
    """The grants of its project, which another session answers for."""
    rules_about_servers: Sequence[Grant] = ()
    """Those that are meant for servers' tools, though they may be misspelt."""
    hook_matchers: Sequence[Scalar] = ()
    """Those that are compared with the names of tools."""
    chosen_servers: Sequence[Scalar] = ()
    """The names by which its settings approve or reject the project's servers."""
    nearby_servers: Mapping[str, Scalar] = field(default_factory=dict)
    """The keys of the project's servers, where their file is not read as part of the session."""
    is_a_whole_project: bool = False
    """A server that its rules name and it lacks is one that the project does not define."""
    refines: str | None = None
    """The name of the session that would hold for this one's project, if it had none."""
    allowed_tools: Sequence[Scalar] = ()
    """A step's entries as they are written, which is how they go in the argv."""
    complete: bool = True
    """False when servers or rules may be missing: a bundle alone, or one that did not load."""
    prompt: Template | None = None
    system_prompt: Template | None = None
    model: str | None = None
    default_model: str | None = None
    """The model that `--model` overrides."""
    max_turns: int = 0
    timeout: float = 0
    directory: str = "."
    review: ReviewOptions | None = None
    in_ci: InCi | None = None

    @property
    def pending(self) -> list[Reference]:
        """The references in its prompts that are not filled yet."""
        templates = [template for template in (self.prompt, self.system_prompt) if template]
        return [reference for template in templates for reference in template.pending]

    @cached_property
    def grants(self) -> list[Grant]:
        """All that it is granted beside its servers, which have their own."""
        permissions = self.client.permissions
        written = list(grants_in(self.settings, permissions.keys))
        return list(permissions.in_force(self, written)) if permissions.in_force else written

    @cached_property
    def rules(self) -> Rules:
        """At their widest: a limit counts only if it is certain. Its project's limits do too."""
        own = [grant for grant in self.grants if grant.is_a_rule]
        limits = [each for each in self.inherited if own and each.effect is not Effect.ALLOW]
        rules = own + [limit for limit in limits if limit.is_a_rule]
        return Rules(rule for rule in rules if rule.is_certain or rule.effect is Effect.ALLOW)

    def allows(self, call: Call) -> Grant | None:
        """The rule that lets one call run without asking."""
        rule = self.rules_with(call.server or "").deciding(call)
        return rule if rule and rule.effect is Effect.ALLOW else None

    def rules_with(self, server: str) -> Rules:
        """With that server's own, if the session has it."""
        return self.rules.plus(self.servers[server].rules) if server in self.servers else self.rules

    def tools_of(self, server: str) -> Call:
        return server_call(self.client.in_rules(server))

    def server_called(self, name: str) -> Server | None:
        """The server that its rules know by this name."""
        if name in self.servers or (not self.client.permissions.asks_the_user and not self.in_ci):
            return self.servers.get(name)
        alike = (each for each in self.servers.values() if self.client.in_rules(each.name) == name)
        return next(alike, None)

    def starts(self, server: str) -> bool:
        return server in self.servers and self.servers[server].enabled


def servers_of(sessions: Iterable[Session]) -> list[Server]:
    """Sessions without servers of their own share one mapping, which is gone through once."""
    tables = {id(session.servers): session.servers for session in sessions}
    return [server for table in tables.values() for server in table.values()]
