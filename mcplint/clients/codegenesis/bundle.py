"""Context bundles: a YAML file, a folder of Markdown, or a folder of agents and skills."""

from collections.abc import Sequence

from mcplint.base.paths import folder_of, join, name_of
from mcplint.clients.codegenesis import front_matter
from mcplint.clients.codegenesis.content import AGENT_FILES
from mcplint.formats.budget import OverBudget
from mcplint.formats.draft import Draft
from mcplint.formats.filling import Scope, given
from mcplint.formats.format import Format, Inputs
from mcplint.formats.scalars import number
from mcplint.formats.servers import read_server
from mcplint.formats.shapes import list_at
from mcplint.formats.validation import CLEAN
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.tree import TEXT, Entry, Mapping, Scalar, Source, entries_of, scalars_of


def read(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    """A bundle alone. Its pipeline may supply inputs and servers, so their lack is no fault."""
    draft = Draft(workspace, format, path)
    bundle = Bundle(draft, format, path)
    bundle.load_yaml(path)
    bundle.note_if_unloaded(path)
    scope = Scope(given(inputs), open_ended=True, budget=draft.budget)
    prompt = bundle.fields.scalar("prompt")
    try:
        servers = bundle.servers(scope)
        session = Session(
            name="bundle",
            path=path,
            client=format.client,
            servers=servers,
            span=draft.source.character(0),
            settings=as_settings(bundle.allowed_tools or []),
            allowed_tools=bundle.allowed_tools or (),
            complete=False,
            prompt=scope.joined([prompt] if prompt else [], draft.references),
            system_prompt=scope.joined(bundle.system_prompt, draft.references),
            model=bundle.fields.text_at("model"),
            max_turns=int(number([bundle.fields], "max_turns", 0)),
        )
    except OverBudget as error:
        draft.give_up(error)
    else:
        draft.sessions.append(session)
        draft.servers += servers.values()
    return draft.finish(inputs)


def as_settings(tools: Sequence[Scalar]) -> dict[str, Entry]:
    return {"allowed_tools": Entry(tools[0], list_at(tools[0].span, tools))} if tools else {}


class Bundle:
    """Empty until one of its `load` methods is called."""

    def __init__(self, draft: Draft, format: Format, path: str) -> None:
        self.draft = draft
        self.workspace = draft.workspace
        self.format = format
        self.path = path
        self.fields = Mapping.of(draft.source, {})
        """Those that are set, by their YAML names."""
        self.system_prompt: list[Scalar] = []
        self.allowed_tools: list[Scalar] | None = None
        self.verdict = CLEAN
        self.complete = True

    def servers(self, scope: Scope) -> dict[str, Server]:
        return {
            name: read_server(entry, self.format.client, f"bundle {self.path}", self.verdict, scope)
            for name, entry in self.fields.entries_at("mcp_servers").items()
        }

    def load(self) -> bool:
        """Load what a step's `context` names, and say whether there is such a bundle."""
        files = [self.path, f"{self.path}.yml", f"{self.path}.yaml"]
        self.draft.consulted.update(files)
        if self.workspace.is_folder(self.path):
            self._load_folder()
            return True
        for file in files:
            if self.workspace.exists(file):
                self.load_yaml(file)
                return True
        return False

    def load_yaml(self, path: str) -> None:
        source = self.workspace.source(path, "yaml")
        self.verdict = self.draft.include(source, self.format)
        if source.root is None or self.verdict.violations or self.verdict.misplaced:
            self.complete = False
        entries = entries_of(source.root).items()
        self.fields.set_entries(
            {name: entry for name, entry in entries if entry.value.value is not None}
        )
        if system_prompt := self.fields.scalar("system_prompt"):
            self.system_prompt.append(system_prompt)
        if tools := self.fields.get("allowed_tools"):
            self.allowed_tools = scalars_of(tools)

    def note_if_unloaded(self, path: str) -> None:
        if name_of(path) not in AGENT_FILES or not self._has_agents(folder_of(path)):
            return
        source = self.workspace.source(path, "yaml")
        keys = [entry.key for entry in entries_of(source.root).values()]
        self.draft.ignored_settings.append(
            Fault(
                keys[0].span if keys else source.character(0),
                "this file is not loaded from a folder that has `agents/` or `skills/`",
                "move its servers to the step, and the rest to an agent's front matter",
            )
        )

    def _load_folder(self) -> None:
        names = self._names_in(self.path)
        agent_file = next((join(self.path, name) for name in AGENT_FILES if name in names), None)
        if self._has_agents(self.path):
            if agent_file:
                self.note_if_unloaded(agent_file)
            self._load_agents_and_skills()
            return
        self.system_prompt += map(front_matter.with_its_indent, self._pages_in(self.path))
        if agent_file:
            self.load_yaml(agent_file)

    def _load_agents_and_skills(self) -> None:
        if "CONTEXT.md" in self._names_in(self.path):
            self._add_page(front_matter.whole(self._text(join(self.path, "CONTEXT.md"))))
        for source in self._pages_in(join(self.path, "agents")):
            self._load_agent(front_matter.read_page(source))
        skills = join(self.path, "skills")
        for name in self._names_in(skills):
            path = join(skills, name, "SKILL.md")
            if self.workspace.exists(path):
                self._add_page(front_matter.read_page(self._text(path)).body)
        if tools := self.fields.scalar("allowed_tools"):
            self.allowed_tools = front_matter.split_list(tools)

    def _load_agent(self, page: front_matter.Page) -> None:
        self._add_page(page.body)
        for name, entry in front_matter.settings_of(page.lines).items():
            self.fields.entries.setdefault(name, entry)
        self.draft.ignored_settings += front_matter.surprises(page.lines)

    def _add_page(self, text: Scalar) -> None:
        if text.text:
            self.system_prompt.append(text)

    def _has_agents(self, folder: str) -> bool:
        return any(self.workspace.is_folder(join(folder, name)) for name in ("agents", "skills"))

    def _names_in(self, folder: str) -> list[str]:
        """CodeGenesis compares names in upper case."""
        return sorted(self.workspace.names_in(folder) or [], key=str.upper)

    def _pages_in(self, folder: str) -> list[Source]:
        paths = [join(folder, name) for name in self._names_in(folder) if name.endswith(".md")]
        return [self._text(path) for path in paths if not self.workspace.is_folder(path)]

    def _text(self, path: str) -> Source:
        source = self.workspace.source(path, TEXT)
        self.draft.sources[source] = self.format.client
        if source.failure:
            self.complete = False
        return source
