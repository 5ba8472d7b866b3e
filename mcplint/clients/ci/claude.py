"""One start of Claude Code in a job, whether a script or the action makes it."""

from typing import NamedTuple

from mcplint.base.paths import join
from mcplint.clients.ci.agent import NOT_YET_KNOWN, Agent, is_inline
from mcplint.clients.ci.expressions import expressions_in, split
from mcplint.clients.ci.flags import HARMLESS, Arguments, Option
from mcplint.clients.ci.job import Job, Step, is_in_the_checkout, path_from
from mcplint.clients.ci.keys import ANSWERS_MENTIONS
from mcplint.clients.ci.mcp_add import as_config
from mcplint.clients.ci.words import Word
from mcplint.clients.claude_code import mistakes
from mcplint.clients.claude_code.families import SETTINGS_SCHEMA
from mcplint.clients.claude_code.joining import as_settings, project_grants
from mcplint.clients.claude_code.modes import MODES
from mcplint.clients.claude_code.rules import is_about_servers, written_rules
from mcplint.formats.shapes import list_at, scalar_at
from mcplint.model.grants import Effect, Grant
from mcplint.model.jobs import Hidden
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.excerpts import Excerpt
from mcplint.syntax.tree import Node, Scalar, Span
from mcplint.values.matchers import tool_matchers
from mcplint.values.tools import RULE_IN_A_LIST

# What an earlier step says when it installs Claude Code, or changes its settings.
_CHANGES_CLAUDE = (
    r"\.claude(?:\.json|/(?:settings|agents|commands|skills|hooks|plugins))|managed-(?:settings|mcp)"
    r"|\bclaude +(?:mcp|plugins?|config|import) (?!list\b|get\b)"
    r"|@anthropic-ai/claude-code|claude\.ai/install"
)
_WRITTEN_SETTINGS = (
    "~/.claude/settings.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
)
_MODE = "--permission-mode"
_SKIP_THE_PROJECT = ("--strict-mcp-config", "--bare", "--safe-mode")
_MAY_SKIP_SETTINGS = ("--setting-sources", "--bare", "--safe-mode")


class _Given(NamedTuple):
    """Settings, which the agent may never get."""

    node: Node | None
    is_certain: bool


class ClaudeRun:
    """Give it the arguments and the inputs, and then call `finish`."""

    def __init__(self, job: Job, step: Step) -> None:
        self.agent = Agent(job, step, job.agents.claude)
        self.compared = self.agent.compared
        self.allowed: list[Scalar] = []
        self.answers_mentions: Scalar | None = None
        self.servers: dict[str, Server] = {}
        self.config_files: list[Excerpt] = []
        """As `--mcp-config` names them."""
        self._denied: list[Scalar] = []
        self._settings: dict[str, _Given] = {}
        """By where they come from. A later one wins."""
        self._modes: dict[str, Scalar] = {}
        self._skips_permissions: Scalar | None = None
        self._reads_the_project = True
        for path in _WRITTEN_SETTINGS:
            if path in job.written:
                root = self.agent.if_present(path, Hidden.TOOLS)
                is_in_its_place = path.startswith("~") or step.folder == "."
                self._settings[path] = _Given(root, is_in_its_place and not job.may_lack(path))

    def read_arguments(self, arguments: Arguments) -> None:
        """The first operand is the prompt."""
        for option in arguments.options:
            self._read_option(option)
        for index, operand in enumerate(arguments.operands):
            if operand.may_split:
                why = "this can become any arguments when the job runs"
                self.agent.cannot_read(operand.value, why, Hidden.BOTH)
            elif index > 0:
                self.compared.code("commands", operand.text, at=operand.value.span)
            self.agent.compare_code_in(operand)

    def read_tools(self, effect: Effect, listed: Excerpt) -> None:
        entries = self.allowed if effect is Effect.ALLOW else self._denied
        for entry in split(listed, RULE_IN_A_LIST):
            if expressions_in(entry.text.partition("(")[0]):
                self.compared.code("unread", effect.value, at=entry.span)
                self.agent.cannot_read(entry, NOT_YET_KNOWN, Hidden.TOOLS)
            else:
                entries.append(entry.node)

    def read_servers(self, values: list[Excerpt]) -> None:
        for value in filter(lambda value: value.text.strip(), values):
            root = self.agent.named(value, Hidden.SERVERS)
            self.servers |= self.agent.servers_in(root)
            if not is_inline(value):
                self.config_files.append(value)
            elif root is None:
                for rest in values:  # they may be pieces of this JSON, with its secrets
                    self.compared.code("unread", rest.text, at=rest.span)
                break

    def read_settings(self, name: str, value: Excerpt, may_be_dropped: bool = False) -> None:
        if value.text.strip():
            is_certain = not may_be_dropped and not self.agent.may_lack(value)
            self._settings[name] = _Given(self.agent.named(value, Hidden.TOOLS), is_certain)

    def finish(self, span: Span) -> None:
        job, step = self.agent.job, self.agent.step
        servers = self._servers_of_the_project() | self.servers
        written = [Grant("tool", Effect.DENY, node.text, node) for node in self._denied]
        matchers = []
        for name, (root, is_certain) in self._settings.items():
            if root:
                is_loaded = self._check_settings(root, servers) and is_certain
                self.compared.node(
                    name, value=as_settings(name, root, is_loaded).value, at=root.span
                )
                written += written_rules(root.get("permissions"))
                matchers += tool_matchers(root.get("hooks"))
        self._compare_arguments(span)
        in_ci = self.agent.finish(servers.values(), _CHANGES_CLAUDE)
        session = Session(
            name=step.name,
            path=job.draft.path,
            client=self.agent.format.client,
            span=span,
            servers=servers,
            settings=self.compared.entries(),
            inherited=self._grants_of_the_project(),
            rules_about_servers=[rule for rule in written if is_about_servers(rule, servers)],
            hook_matchers=matchers,
            allowed_tools=[node for node in self.allowed if not expressions_in(node.text)],
            complete=False,  # a runner or a plugin may bring more servers
            directory=step.folder,
            in_ci=in_ci,
        )
        job.draft.sessions.append(session)

    def _compare_arguments(self, span: Span) -> None:
        """They come after the settings, since the last mode holds."""
        if self.agent.step.folder != ".":
            self.compared.text("working_directory", value=self.agent.step.folder, at=span)
        for flag, entries in (
            ("--allowedTools", self.allowed),
            ("--disallowedTools", self._denied),
        ):
            if entries:
                self.compared.node(flag, value=list_at(span, entries), at=entries[0].span)
        modes = {ANSWERS_MENTIONS: self.answers_mentions, **self._modes}
        if self._skips_permissions:
            modes = {ANSWERS_MENTIONS: self.answers_mentions, _MODE: self._skips_permissions}
        for name, mode in modes.items():
            if mode:
                self.compared.node(name, value=mode, at=mode.span)

    def _grants_of_the_project(self) -> list[Grant]:
        """They hold only if the job has checked the project out, and trusts it."""
        draft, folder = self.agent.job.draft, self.agent.step.folder
        if not is_in_the_checkout(folder):
            return []
        grants = project_grants(draft.workspace, join(draft.project_folder, folder))
        return [grant._replace(is_certain=False) for grant in grants]

    def _check_settings(self, root: Node, servers: dict[str, Server]) -> bool:
        """Gives whether the CLI loads them."""
        draft = self.agent.job.draft
        verdict = draft.workspace.validation(root.source, SETTINGS_SCHEMA, self.agent.format.client)
        self.agent.report(verdict.violations, Hidden.TOOLS)
        draft.refusals += mistakes.limits_without_effect(root)
        draft.ignored_settings += mistakes.unread_keys(root)
        draft.named_values += mistakes.values_for_servers(root, servers.values())
        return not verdict.violations and not mistakes.fatal_values(root)

    def _read_option(self, option: Option) -> None:
        flag, values = option.flag, option.values
        texts = [value.text for value in values]
        if option.lacks_its_value:
            self._read_other_option(option)
        elif flag in ("--allowedTools", "--disallowedTools"):
            self._read_list(Effect.ALLOW if flag == "--allowedTools" else Effect.DENY, values)
        elif flag == "--mcp-config":
            self.read_servers([value.value for value in values])
            for value in values:
                self._compare_commands_in(value)
        elif flag == "--settings":
            self.read_settings(flag, values[0].value, values[0].may_be_dropped)
            self._compare_commands_in(values[0])
        elif option.word.text == "--dangerously-skip-permissions":
            self._skips_permissions = scalar_at(option.word.value.span, "bypassPermissions")
        elif flag == _MODE and MODES.tier_of(texts[0]) is not None:
            self._modes[f"dropped {flag}" if values[0].may_be_dropped else flag] = values[
                0
            ].value.node
        elif flag in HARMLESS:
            for value in values:
                self.agent.compare_code_in(value)
        else:
            self._read_other_option(option)

    def _read_list(self, effect: Effect, words: list[Word]) -> None:
        for word in words:
            self.agent.compare_code_in(word)
            if effect is Effect.DENY and word.may_be_dropped:
                self.compared.code("commands", word.text, at=word.value.span)
            else:
                self.read_tools(effect, word.value)

    def _read_other_option(self, option: Option) -> None:
        flag, texts = option.flag, [value.text for value in option.values]
        place = option.word.value.span
        if any(is_inline(value.value) for value in option.values):  # as `--agents` takes
            self.agent.job.parse(option.values[0].value, "json")  # so that its secrets are masked
            why = f"mcplint does not read the JSON of `{flag}`"
            self.agent.cannot_read(option.values[0].value, why, Hidden.BOTH)
            texts = []
        self.compared.add(flag, values=texts or ["on"], at=place)
        for value in option.values:
            self.agent.compare_code_in(value)
            if flag == "--permission-mode" and expressions_in(value.text):
                why = "the mode is not known until the job runs"
                self.agent.cannot_read(value.value, why, Hidden.TOOLS)
        leaves_out_the_project = flag == "--setting-sources" and not any(
            "project" in text or expressions_in(text) for text in texts
        )
        if flag in _SKIP_THE_PROJECT or leaves_out_the_project:
            self._reads_the_project = False
        if flag in _MAY_SKIP_SETTINGS:
            for path in self._settings.keys() & _WRITTEN_SETTINGS:
                self._settings[path] = self._settings[path]._replace(is_certain=False)

    def _compare_commands_in(self, word: Word) -> None:
        """Its expressions are compared as parts of the JSON."""
        commands = tuple(code for code in word.code if not code.startswith("${{"))
        self.agent.compare_code_in(word._replace(code=commands))

    def _servers_of_the_project(self) -> dict[str, Server]:
        if not self._reads_the_project:
            return {}
        agent = self.agent
        root = agent.if_present(path_from(agent.step.folder, ".mcp.json"), Hidden.SERVERS)
        servers = agent.servers_in(root, is_checked_here=False)
        for added in agent.job.added:
            agent.surroundings.read_from[added.statement] = added.rest
            servers |= agent.servers_in(as_config(added.entry))
        return servers
