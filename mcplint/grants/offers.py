"""Ties the tools that servers offer to the rules that grant them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from mcplint.config.lock import Lock, ToolRecord
from mcplint.config.lock_digests import digest_of
from mcplint.files.system import FileSystem
from mcplint.grants.folders import depends_on_its_folder
from mcplint.model.client import Client
from mcplint.model.decisions import decide
from mcplint.model.document import Document
from mcplint.model.permissions import ALL_TOOLS, Decision, Effect, ToolRule
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.model.tools import Offer, ToolDefinition
from mcplint.values.tools import as_tool_prefix

GRANTING = (Effect.ALLOW, Effect.ONLY)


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


def dead_rules(session: Session, server: str, offer: Offer) -> Iterator[ToolRule]:
    """The rules about this one server that match none of its tools."""
    names = {name_in_rules(tool, session.client) for tool in offer.tools}
    for rule in session.rules_for(server):
        names_some_tools = rule.tool not in ("", ALL_TOOLS) and not rule.glob
        # Gemini CLI takes `search(query)` for `search`.
        bare = rule._replace(tool=rule.tool.partition("(")[0])
        if names_some_tools and bare.tool not in names and not any(map(bare.matches, names)):
            yield rule


def usable_tools(session: Session, server: str, offer: Offer) -> list[ToolDefinition]:
    return [
        tool
        for tool in offer.tools
        if decide(session, server, name_in_rules(tool, session.client)) is not Decision.DENIED
    ]


def calls_itself_destructive(tool: ToolDefinition) -> bool:
    """A claim of the server's. Its absence shows nothing."""
    annotations = tool.sent.get("annotations")
    return isinstance(annotations, dict) and annotations.get("destructiveHint") is True
