"""A pipeline's prompt step: the settings, then its bundle, then the step itself."""

from typing import NamedTuple

from mcplint.base.paths import folder_of, join
from mcplint.base.words import quote
from mcplint.clients.codegenesis.bundle import Bundle, as_settings
from mcplint.formats.draft import Draft
from mcplint.formats.filling import ANY_OUTPUT, Scope
from mcplint.formats.format import Format
from mcplint.formats.scalars import flag, number
from mcplint.formats.servers import read_server
from mcplint.formats.validation import Validation
from mcplint.model.faults import Fault, Related
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.model.steps import Prompt, Retry
from mcplint.model.violations import Violation
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, entries_of, scalars_of
from mcplint.values.templates import Template

_DEFAULT_TIMEOUT = 300
_REPLACED_BY_BUNDLE = ("system_prompt", "prompt", "max_turns", "allowed_tools")


class _Context(NamedTuple):
    """What a step's `context` brings. A step without one gets an empty bundle."""

    bundle: Bundle
    servers: dict[str, Server]
    exists: bool


def label(node: Node, scope: Scope, default: str) -> Template:
    name = node.scalar("name")
    return scope.template(name, []) if name else Template((default,))


class PromptReader:
    """Reads the prompt steps of one file."""

    def __init__(
        self, draft: Draft, bundle_format: Format, root: Node, validation: Validation, scope: Scope
    ) -> None:
        self.draft = draft
        self.client = draft.format.client
        self.bundle_format = bundle_format
        self.path = root.source.path
        self.validation = validation
        self.has_all_servers = not validation.misplaced and not any(
            violation.subject in ("`mcp_servers`", "`settings`")
            for violation in validation.violations
        )
        self.settings = root.get("settings") or Mapping.of(root.source, {})
        self.default_model = self.settings.text_at("model")
        self.timeout = number([self.settings], "timeout_seconds", _DEFAULT_TIMEOUT)
        self.directory = self.settings.text_at("working_directory") or "."
        self.shared_servers = self._servers(self.settings, "settings", scope)
        self._no_context = _Context(Bundle(draft, bundle_format, ""), {}, exists=True)
        self._contexts: dict[str, _Context] = {}

    def settings_alone(self) -> Session:
        """The one session of a file that has servers and no steps."""
        return Session(
            name="settings",
            path=self.path,
            client=self.client,
            span=self.settings.source.character(0),
            servers=self.shared_servers,
            complete=False,
            default_model=self.default_model,
            max_turns=int(number([self.settings], "max_turns", 0)),
            timeout=self.timeout,
            directory=self.directory,
        )

    def read(self, node: Node, scope: Scope) -> Prompt:
        name = label(node, scope, "step")
        session = self._session(node, name.fill(), scope)
        self.draft.sessions.append(session)

        output_key = node.text_at("output_key")
        if output_key:
            scope.produce([output_key])
        elif self.validation.is_malformed(node, "output_key"):
            scope.produce([ANY_OUTPUT])
        fail_message = node.scalar("fail_message")
        return Prompt(
            node=node,
            name=name,
            session=session,
            output_key=output_key,
            optional=flag(node, "optional"),
            fail_if=node.text_at("fail_if"),
            fail_message=scope.template(fail_message, []) if fail_message else None,
            retry=_retry([node, self.settings]),
        )

    def _session(self, node: Node, name: str, scope: Scope) -> Session:
        context = self._context(node, scope)
        bundle = context.bundle
        has_whole_context = (
            context.exists and bundle.complete and not self.validation.is_malformed(node, "context")
        )
        own_servers = self._servers(node, f"step {name}", scope)
        servers = self.shared_servers
        if context.servers or own_servers:
            self.draft.budget.inherit(node, len(servers) + len(context.servers))
            servers = servers | context.servers | own_servers
        tools = bundle.allowed_tools
        self.draft.budget.inherit(node, len(tools or ()) + len(bundle.system_prompt))
        if tools is None:
            tools = scalars_of(node.get("allowed_tools"))
        prompt = bundle.fields.scalar("prompt") or node.scalar("prompt")
        if not prompt and has_whole_context:
            self._note_missing_prompt(node)
        if context is not self._no_context:
            self._note_replaced(node, bundle)

        return Session(
            name=name,
            path=self.path,
            client=self.client,
            servers=servers,
            span=node.span,
            settings=as_settings(tools) | self._own_folder(),
            allowed_tools=tools,
            complete=self.has_all_servers and has_whole_context,
            prompt=scope.joined([prompt] if prompt else [], self.draft.references),
            system_prompt=scope.joined(_system_prompt(node, bundle), self.draft.references),
            model=node.text_at("model") or bundle.fields.text_at("model"),
            default_model=self.default_model,
            max_turns=int(number([bundle.fields, node, self.settings], "max_turns", 0)),
            timeout=self.timeout,
            directory=self.directory,
        )

    def _own_folder(self) -> dict[str, Entry]:
        entry = (
            entries_of(self.settings).get("working_directory") if self.directory != "." else None
        )
        return {"working_directory": entry} if entry else {}

    def _servers(self, parent: Node, layer: str, scope: Scope) -> dict[str, Server]:
        servers = {
            name: read_server(entry, self.client, layer, self.validation, scope)
            for name, entry in parent.entries_at("mcp_servers").items()
        }
        self.draft.servers += servers.values()
        return servers

    def _context(self, node: Node, scope: Scope) -> _Context:
        written = node.scalar("context")
        if written is None or not written.text.strip():
            return self._no_context
        path = join(folder_of(self.path), written.text)
        if path not in self._contexts:
            bundle = Bundle(self.draft, self.bundle_format, path)
            exists = bundle.load()
            self._contexts[path] = _Context(bundle, bundle.servers(scope), exists)
            self.draft.servers += self._contexts[path].servers.values()
        if not self._contexts[path].exists:
            message = f"there is no bundle at {quote(written.text)}"
            help = "give the path of a folder or a YAML file, from this file"
            self.draft.missing_files.append(Fault(written.span, message, help))
        return self._contexts[path]

    def _note_missing_prompt(self, node: Node) -> None:
        """The schema reports a step that has no `context` either."""
        if context := node.scalar("context"):
            violation = Violation(
                keyword="required",
                expected="prompt",
                subject="this step, like its bundle,",
                key=context,
                node=context,
                client=self.client,
                hint="add `prompt` to the step or to its bundle",
            )
            self.draft.violations.append(violation)

    def _note_replaced(self, node: Node, bundle: Bundle) -> None:
        for name in _REPLACED_BY_BUNDLE:
            ours, theirs = entries_of(node).get(name), bundle.fields.entries.get(name)
            if ours is None or ours.value.value is None:
                continue
            if theirs and theirs.value.value == ours.value.value:
                continue
            winner = theirs.key if theirs else None
            if name == "system_prompt":
                winner = next(iter(bundle.system_prompt), None)
            if winner:
                fault = Fault(
                    ours.key.span,
                    f"the step's `{name}` has no effect, as its bundle sets its own",
                    "remove it, or change the bundle",
                    related=(Related(winner.span, "this replaces it"),),
                )
                self.draft.ignored_settings.append(fault)


def _system_prompt(node: Node, bundle: Bundle) -> list[Scalar]:
    own = node.scalar("system_prompt")
    return bundle.system_prompt or ([own] if own else [])


def _retry(layers: list[Node]) -> Retry:
    return Retry(
        retry_max=number(layers, "retry_max", 0),
        retry_backoff_seconds=number(layers, "retry_backoff_seconds", 10),
        rate_limit_pause_seconds=number(layers, "rate_limit_pause_seconds", 60),
        rate_limit_max_pauses=number(layers, "rate_limit_max_pauses", 5),
    )
