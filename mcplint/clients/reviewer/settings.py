"""Reads review settings. A project is merged over the global section field by field."""

from collections import abc

from mcplint.base.words import quote
from mcplint.clients.reviewer import decoding, layout, options
from mcplint.clients.reviewer.dotted_keys import Path, Replacement, Splitter
from mcplint.clients.reviewer.merging import Shadowed, Spellings
from mcplint.formats.budget import OverBudget
from mcplint.formats.draft import Draft
from mcplint.formats.filling import Scope
from mcplint.formats.format import Format, Inputs
from mcplint.formats.servers import Inherited, read_server
from mcplint.formats.validation import validate
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document, NamedValue
from mcplint.model.faults import Fault, Related
from mcplint.model.server import GLOBAL, Server
from mcplint.model.session import Session
from mcplint.syntax.tree import Duplicate, Entry, Mapping, Node, Scalar, entries_of
from mcplint.values.go_yaml import is_date
from mcplint.values.variables import is_gitlab_name

_DEFAULT_TIMEOUT = "10m"
_DROPPED = "until then, gitlab-reviewer drops this project's section and uses the global settings"

Servers = abc.Mapping[str, Server]


def read(
    workspace: Workspace, format: Format, path: str, inputs: Inputs, only: list[str] | None = None
) -> Document:
    """`only` names the projects to read, beside the global settings."""
    draft = Draft(workspace, format, path)
    if root := draft.source.root:
        try:
            _Reader(draft, root, only).read()
        except OverBudget as error:
            draft.give_up(error)
    return draft.finish(inputs)


class _Reader:
    def __init__(self, draft: Draft, root: Node, only: list[str] | None) -> None:
        self.draft = draft
        self.client = draft.format.client
        self.splitter = Splitter()
        self.spellings = Spellings()
        self.root = layout.arranged(root, only, self.splitter, self.spellings)
        self.verdict = validate(self.root, draft.format.schema, self.client)
        self.against_the_schema = {violation.node for violation in self.verdict.violations}
        self.undecodable: set[Node] = set()
        self.scope = Scope({}, budget=draft.budget)
        self.settings = Mapping.of(root.source, options.own_settings(self.root))
        self.settings_size = _size(self.settings)

    def read(self) -> None:
        draft = self.draft
        self._note_section(self.root)
        refused = options.refused_at_the_start(self.root)
        in_doubt = {node.span for node in self.against_the_schema}
        draft.refusals += [fault for fault in refused if fault.span not in in_doubt]
        shared = self._servers(self.root, GLOBAL, {})
        draft.sessions.append(self._session(GLOBAL, self.settings, shared, is_global=True))
        for name, project in self.root.entries_at("projects").items():
            draft.sessions.append(self._project(name, project, shared))

        for violation in self.verdict.violations:
            if violation.node not in self.undecodable:
                draft.violations.append(violation)
            elif not isinstance(violation.node, Path):  # that has a message of its own
                draft.violations.append(violation._replace(outcome=_DROPPED))
        draft.misplaced += self.verdict.misplaced
        draft.unknown_keys += self.verdict.unknown_keys
        draft.duplicates += self.splitter.clashes + self.spellings.repeated
        for shadowed in self.spellings.shadowed:
            self._note_shadowed(shadowed)

    def _project(self, name: str, project: Entry, shared: Servers) -> Session:
        key, section = project
        self.draft.budget.inherit(key, self.settings_size)
        self._note_section(section)
        servers = self._servers(section, f"project {name}", shared)
        if not self._decodes(section, servers):
            return self._session(name, self.settings, shared)
        self.draft.ignored_settings += options.lists_that_come_back(self.settings, section)
        return self._session(name, options.project_settings(self.settings, section), servers)

    def _session(
        self, name: str, settings: Mapping, servers: Servers, is_global: bool = False
    ) -> Session:
        review = options.options_of(settings, self.root, is_global)
        return Session(
            name=name,
            path=self.draft.path,
            client=self.client,
            servers=servers,
            span=self.draft.source.character(0),
            settings=options.with_provider(settings, self.root),
            default_model=settings.text_at("model"),
            timeout=decoding.seconds(settings.text_at("timeout") or _DEFAULT_TIMEOUT),
            review=review,
        )

    def _servers(self, section: Node, layer: str, shared: Servers) -> Servers:
        written = section.entries_at("review").get("mcp_servers")
        if written is None:
            return shared
        if written.value.value is None or isinstance(written.value, Replacement):
            shared = {}
        own = {
            name: self._server(entry, layer, shared.get(name))
            for name, entry in entries_of(written.value).items()
        }
        if not own:
            return shared
        self.draft.servers += own.values()
        self.draft.budget.inherit(written.key, len(shared))
        return {**shared, **own}

    def _server(self, entry: Entry, layer: str, base: Server | None) -> Server:
        key, body = entry
        inherited = None
        if base and isinstance(body, Mapping) and not isinstance(body, Replacement):
            size = len(base.fields) + len(base.values) + len(base.listed_tools) + 1
            self.draft.budget.inherit(key, size, len(base.text))
            inherited = Inherited(base, self.spellings.merged(base.fields, body.entries))
        elif base and body.value is None:
            inherited = Inherited(base, {})
        return read_server(entry, self.client, layer, self.verdict, self.scope, inherited)

    def _decodes(self, section: Node, servers: Servers) -> bool:
        """Whether gitlab-reviewer uses a project's section. If not, this notes why."""
        found = [
            fault
            for name, entry in entries_of(section).items()
            if name in decoding.SECTIONS
            for fault in decoding.undecodable(entry)
        ]
        if not found:
            return True
        review = section.get("review")
        own = [servers[name] for name in review.entries_at("mcp_servers")] if review else []
        in_servers = {value.node for server in own for value in server.values}
        in_servers.update(tool for server in own for tool in server.listed_tools)
        for fault in found:
            is_for_scalar_coercion = fault.node in in_servers and is_date(fault.node)
            if not is_for_scalar_coercion:
                self._note_undecodable(fault)
        return False

    def _note_undecodable(self, fault: decoding.Undecodable) -> None:
        key, node, wanted = fault
        self.undecodable.add(node)
        span = key.span
        if isinstance(node, Path):
            span = node.written_key.span
            message = f"in a project, the dot makes {quote(node.written_key.text)} a mapping"
            help = "use a name without a dot, or set it in the global section"
        elif node in self.against_the_schema:
            return
        elif is_date(node):
            message = f"gitlab-reviewer reads this as a date, and {quote(key.text)} takes {wanted}"
            span, help = node.span, "put it in quotes"
        else:
            message = f"gitlab-reviewer cannot read this value of {quote(key.text)} as {wanted}"
            help = "correct it"
        self.draft.refusals.append(Fault(span, message, f"{help}; {_DROPPED}"))

    def _note_shadowed(self, shadowed: Shadowed) -> None:
        loser, winner = shadowed
        if shadowed.is_left_to_chance:
            self.draft.duplicates.append(Duplicate(winner, loser))
            return
        message = f"{quote(loser.text)} has no effect, as {quote(winner.text)} is set too"
        related = (Related(winner.span, "this applies"),)
        fault = Fault(loser.span, message, "write the field in lower case", related=related)
        self.draft.ignored_settings.append(fault)

    def _note_section(self, section: Node) -> None:
        """What rules need to know of the whole file's own keys, or of a project's."""
        draft, is_global = self.draft, section is self.root
        draft.misplaced += layout.misplaced_servers(section, is_global, self.client)
        draft.ignored_settings += layout.unread_settings(section, is_global)
        draft.named_values += _gitlab_tokens(section.get("gitlab"))
        if review := section.get("review"):
            self._note_environment(review)

    def _note_environment(self, review: Node) -> None:
        draft = self.draft
        for name, (key, value) in review.entries_at("env").items():
            if is_gitlab_name(name):
                message = f"{quote(name)} is dropped: no GitLab credential enters a review"
                draft.ignored_settings.append(Fault(key.span, message, "remove it"))
            if isinstance(value, Scalar):
                draft.named_values.append(NamedValue(name, value))


def _gitlab_tokens(gitlab: Node | None) -> list[NamedValue]:
    """`token_env` holds a variable's name, unless the token itself was pasted there."""
    holders = [gitlab, *gitlab.items_at("instances")] if gitlab else []
    return [
        NamedValue(name, value)
        for holder in holders
        for name, (_, value) in entries_of(holder).items()
        if name.lower() in ("token", "token_env") and isinstance(value, Scalar)
    ]


def _size(settings: Mapping) -> int:
    """How many entries each project's session may hold a copy of."""
    size = len(settings.items_at("allowed_domains")) + len(settings.items_at("allowed_commands"))
    for _, value in settings.entries.values():
        size += 1 + len(entries_of(value))
    return size
