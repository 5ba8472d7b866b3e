"""Ties the tools that servers offer to the rules that grant them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from mcplint.base.digests import digest_of
from mcplint.files.system import FileSystem
from mcplint.grants.folders import depends_on_its_folder
from mcplint.grants.summary import decision_on
from mcplint.lock.file import Lock, ToolRecord
from mcplint.model.calls import Call
from mcplint.model.client import Client
from mcplint.model.decisions import Decision
from mcplint.model.document import Document
from mcplint.model.grants import Effect
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.model.tools import Offer, ToolDefinition
from mcplint.syntax.tree import Scalar
from mcplint.values.patterns import ANY, literal, matches
from mcplint.values.tools import as_tool_prefix


def launch_of(server: Server) -> str:
    """A digest of what is started or called. Locks store it, so its parts must stay the same."""
    words = [node.text for node in (server.command, *server.args, server.url) if node]
    settings = [
        sorted([name, setting.value.text] for name, setting in table.items())
        for table in (server.env, server.headers)
    ]
    folders = [value.node.text for value in server.values if value.field == "cwd"]
    return digest_of([words, settings, folders])


class Records:
    """Finds what a server offered when it was probed."""

    def __init__(self, records: Sequence[ToolRecord]) -> None:
        self._by_launch: dict[str, list[ToolRecord]] = {}
        for record in records:
            self._by_launch.setdefault(record.launch, []).append(record)

    def with_launch(self, launch: str) -> list[ToolRecord]:
        return self._by_launch.get(launch, [])

    def of(self, path: str, server: Server) -> ToolRecord | None:
        """`path` is the document's, as the lock spells it. A record outlasts a move or a rename."""
        alike = self.with_launch(launch_of(server))
        in_its_file = [record for record in alike if record.path == path]
        own = [record for record in in_its_file if record.server == server.name]
        elsewhere = [] if not alike or depends_on_its_folder(server) else alike
        return next(iter(own or in_its_file or elsewhere), None)


def probed_servers(document: Document, lock: Lock, files: FileSystem) -> dict[Server, ToolRecord]:
    """Those that are switched on, and whose tools the lock has."""
    if not lock.probed:
        return {}
    path, records = files.relative(document.path, lock.top), records_in(lock)
    found = {server: records.of(path, server) for server in document.servers if server.enabled}
    return {server: record for server, record in found.items() if record}


@lru_cache(maxsize=1)
def records_in(lock: Lock) -> Records:
    return Records(lock.probed)


def is_claude(client: Client) -> bool:
    """Whether the Claude CLI is what talks to the servers."""
    return client.names.rewritten or not client.permissions.asks_the_user


def name_in_rules(tool: ToolDefinition, client: Client) -> str:
    return as_tool_prefix(tool.name) if is_claude(client) else tool.name


class DeadRule(NamedTuple):
    tool: str
    """A pattern that matches none of a server's tools."""
    effect: Effect
    """An entry in a list of the only tools counts as allowing."""
    node: Scalar


def dead_rules(session: Session, server: str, offer: Offer) -> Iterator[DeadRule]:
    """Of the rules that are written about this one server."""
    names = {literal(name_in_rules(tool, session.client)) for tool in offer.tools}
    own, listed = session.tools_of(server).tool, session.servers[server].listed_tools
    for pattern, rule in session.rules_with(server).near(Call(own)):
        tools = [DeadRule(pattern.argument, rule.effect, rule.node)] if pattern.tool == own else []
        if tools and len(rule.but) == len(listed) > 0:
            entries = zip(rule.but, listed, strict=True)
            tools = [DeadRule(call.argument, Effect.ALLOW, node) for call, node in entries]
        for each in tools:
            is_dead = each.tool not in names and not any(matches(each.tool, name) for name in names)
            if is_dead and each.tool not in ("", ANY):
                yield each


def usable_tools(session: Session, server: str, offer: Offer) -> list[ToolDefinition]:
    return [
        tool
        for tool in offer.tools
        if decision_on(session, server, literal(name_in_rules(tool, session.client)))
        is not Decision.DENIED
    ]


def calls_itself_destructive(tool: ToolDefinition) -> bool:
    """A claim of the server's. Its absence shows nothing."""
    annotations = tool.sent.get("annotations")
    return isinstance(annotations, dict) and annotations.get("destructiveHint") is True
