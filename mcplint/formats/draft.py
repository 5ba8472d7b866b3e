"""A document while a reader is still adding to it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mcplint.base.paths import folder_of
from mcplint.formats.budget import Budget, OverBudget
from mcplint.formats.format import Format, Inputs
from mcplint.formats.validation import Validation
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Client
from mcplint.model.document import Document, NamedValue
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.model.violations import Misplaced, UnknownKey, Violation
from mcplint.syntax.tree import Duplicate, Source
from mcplint.values.templates import Reference

if TYPE_CHECKING:  # only a pipeline pays for this import
    from mcplint.model.steps import Pipeline


class Draft:
    """`Document` says what each field is for."""

    def __init__(
        self, workspace: Workspace, format: Format, path: str, source: Source | None = None
    ) -> None:
        """`source` is given for JSON that stands inside the file."""
        self.workspace = workspace
        self.format = format
        self.path = path
        self.source = source or workspace.source(path, format.syntax)
        self.project_folder = folder_of(path)
        self.starts_in_its_project = False
        self.plugin_root: str | None = None
        self.sources: dict[Source, Client | None] = {self.source: format.client}
        self.consulted = {path}
        self.parts: set[str] = set()
        self.passed_inputs: dict[str, set[str]] = {}
        self.servers: list[Server] = []
        self.sessions: list[Session] = []
        self.pipeline: Pipeline | None = None
        self.references: list[Reference] = []
        self.named_values: list[NamedValue] = []
        self.violations: list[Violation] = []
        self.misplaced: list[Misplaced] = []
        self.unknown_keys: list[UnknownKey] = []
        self.missing_files: list[Fault] = []
        self.duplicates: list[Duplicate] = []
        self.refusals: list[Fault] = []
        self.ignored_settings: list[Fault] = []
        self.over_limit: list[Fault] = []
        self.budget = Budget()
        self._included: set[Source] = set()

    def include(self, source: Source, format: Format) -> Validation:
        """Make a file part of the document, with what its schema says of it."""
        validation = self.workspace.validation(source, format.schema, format.client)
        if source not in self._included:
            self._included.add(source)
            self.sources[source] = format.client
            self.violations += validation.violations
            self.misplaced += validation.misplaced
            self.unknown_keys += validation.unknown_keys
        return validation

    def add_session(self, **fields: Any) -> None:
        """One for the whole file. `fields` are those of `Session`."""
        client = self.format.client
        fields = {"name": client.name, "client": client, "span": self.source.character(0)} | fields
        self.sessions.append(Session(path=self.path, **fields))

    def absorb(self, document: Document) -> None:
        """Make another file's document a part of this one, but for its sessions."""
        self.sources |= document.sources
        self.consulted |= document.consulted
        self.servers += document.servers
        self.named_values += document.named_values
        self.violations += document.violations
        self.misplaced += document.misplaced
        self.unknown_keys += document.unknown_keys
        self.duplicates += document.duplicates
        self.ignored_settings += document.ignored_settings

    def give_up(self, error: OverBudget) -> None:
        """Half of a document would give false findings, and would still be slow to check."""
        self.over_limit.append(error.fault)
        self.servers.clear()
        self.sessions.clear()
        self.references.clear()

    def finish(self, inputs: Inputs) -> Document:
        return Document(
            path=self.path,
            source=self.source,
            sources=self.sources,
            consulted=self.consulted,
            parts=self.parts - {self.path},
            inputs={name: value for name, value in inputs.items() if value is not None},
            passed_inputs=self.passed_inputs,
            kind=self.format.kind,
            is_read=self.format.is_read,
            client=self.format.client,
            project_folder=self.project_folder,
            starts_in_its_project=self.starts_in_its_project,
            plugin_root=self.plugin_root,
            servers=self.servers,
            sessions=self.sessions,
            pipeline=self.pipeline,
            references=self.references,
            named_values=self.named_values,
            violations=self.violations,
            misplaced=self.misplaced,
            unknown_keys=self.unknown_keys,
            missing_files=self.missing_files,
            duplicates=self.duplicates,
            refusals=self.refusals,
            ignored_settings=self.ignored_settings,
            over_limit=self.over_limit,
        )
