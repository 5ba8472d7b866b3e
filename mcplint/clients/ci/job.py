"""A job while its steps are read: what has run so far, and which files that has written."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from mcplint.base.paths import join, name_of
from mcplint.clients.ci import Agents
from mcplint.clients.ci.compared import Compared
from mcplint.formats.draft import Draft
from mcplint.model.server import Server
from mcplint.syntax.excerpts import Excerpt
from mcplint.syntax.inline import parse_inline
from mcplint.syntax.tree import Entry, Scalar, Source, Span

_CHECKOUT = r"\$\{\{ (?:github\.workspace|env\.GITHUB_WORKSPACE|env\.CI_PROJECT_DIR) \}\}/*"
_HERE = ("${{ env.PWD }}", "${{ shell (pwd) }}")
_OTHER_NAMES = {"${{ env.RUNNER_TEMP }}": "${{ runner.temp }}", "${{ env.HOME }}": "~"}
_STARTS_ELSEWHERE = ("/", "~", "${{")


class Earlier(NamedTuple):
    """A statement of a script, or an action, that comes before an agent."""

    text: str
    span: Span
    step_id: str | None = None
    conditions: str = ""
    folder: str = "."
    bears_on_any_agent: bool = False
    """It sets variables that an agent inherits, or chooses the code that is checked out."""


class Written(NamedTuple):
    """A file whose whole text stands in a script."""

    content: Excerpt
    statement: Earlier
    rest: str
    """The statement without that text."""
    is_certain: bool
    replaces: Excerpt | None
    """The text that the job has written there before."""


class Added(NamedTuple):
    """A server of `claude mcp add`."""

    entry: Entry
    statement: Earlier
    rest: str


class Step(NamedTuple):
    name: str
    env: Mapping[str, Excerpt]
    compared: Compared
    """With all that it has from its job and its workflow."""
    folder: str = "."
    id: str | None = None
    conditions: str = ""
    """Its own `if`, and those of the steps that call its action."""
    open_trigger: Scalar | None = None
    """An event by which a stranger can start it."""

    def earlier(self, text: str, span: Span, bears_on_any_agent: bool) -> Earlier:
        return Earlier(text, span, self.id, self.conditions, self.folder, bears_on_any_agent)


@dataclass
class Shared:
    """By all the jobs of a file, as several may use one text."""

    inline_sources: dict[tuple[Span, str], Source] = field(default_factory=dict)
    server_keys: set[Scalar] = field(default_factory=set)
    """Of the servers that the document has."""


@dataclass
class Job:
    draft: Draft
    agents: Agents
    shared: Shared
    has_only_the_checkout: bool = True
    """Nothing can have added a file to those of this repository."""
    earlier: list[Earlier] = field(default_factory=list)
    written: dict[str, Written] = field(default_factory=dict)
    added: list[Added] = field(default_factory=list)
    needed: Mapping[str, Entry] = field(default_factory=dict)
    """The jobs whose outputs it can use."""
    _searches: dict[str, tuple[int, set[int]]] = field(default_factory=dict)
    """By pattern: how much of `earlier` was searched, and which of it matched."""

    def saying(self, pattern: str) -> set[int]:
        """The numbers of the earlier statements that match. None is searched twice."""
        count, found = self._searches.get(pattern, (0, set()))
        new = range(count, len(self.earlier))
        found.update(number for number in new if re.search(pattern, self.earlier[number].text))
        self._searches[pattern] = len(self.earlier), found
        return found

    def in_the_repository(self, path: str) -> str | None:
        """The workspace's name for a path of the job, if the repository has that file."""
        if not is_in_the_checkout(path):
            return None
        found = join(self.draft.project_folder, path)
        self.draft.consulted.add(found)
        return found if self.draft.workspace.exists(found) else None

    def may_lack(self, path: str) -> bool:
        """Whether the text that the job writes to a file may not be there for the agent."""
        written = self.written.get(path)
        if written is None:
            return False
        since = takewhile(lambda each: each.span != written.statement.span, reversed(self.earlier))
        return not written.is_certain or any(name_of(path) in each.text for each in since)

    def parse(self, text: Excerpt, syntax: str) -> Source:
        key, sources = (text.span, text.text), self.shared.inline_sources
        if key not in sources:
            sources[key] = parse_inline(text, syntax)
        return sources[key]

    def add_servers(self, servers: list[Server]) -> None:
        known = self.shared.server_keys
        self.draft.servers += [server for server in servers if server.key not in known]
        known.update(server.key for server in servers)


def path_from(folder: str, written: str) -> str:
    """A path in one spelling. If it is in the checkout, it starts from there."""
    if checkout := re.match(_CHECKOUT, written):
        return join(".", written[checkout.end() :])
    for name in _HERE:
        written = written.replace(name, ".")
    for name, usual in _OTHER_NAMES.items():
        written = written.replace(name, usual)
    return join("." if written.startswith(_STARTS_ELSEWHERE) else folder, written)


def is_in_the_checkout(path: str) -> bool:
    return not f"{path}/".startswith((*_STARTS_ELSEWHERE, "../")) and "${{" not in path
