"""A document is a file that was asked for, with all that it pulls in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from mcplint.model.client import Client
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.model.violations import Misplaced, UnknownKey, Violation
from mcplint.syntax.tree import Duplicate, Scalar, Source
from mcplint.values.templates import Reference

if TYPE_CHECKING:  # only a pipeline pays for this import
    from mcplint.model.steps import Pipeline


class NamedValue(NamedTuple):
    """A value outside the servers that may hold a credential, such as an input's default."""

    name: str
    node: Scalar


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """A reader fills a `Draft`, and then nothing changes."""

    path: str
    source: Source
    sources: Mapping[Source, Client | None]
    """Every file that was read for it, with the client whose parser it must suit."""
    consulted: Set[str]
    """The files and folders that it depends on, those that are missing too."""
    inputs: Mapping[str, str]
    passed_inputs: Mapping[str, Set[str]]
    """For each sub-pipeline's path, the inputs that it is given."""
    kind: str | None = None
    """None, like `client`, for a file that could not be read far enough to tell."""
    client: Client | None = None
    project_folder: str = "."
    parts: Set[str] = frozenset()
    """Files that would be documents by themselves, and are read as part of this one."""
    part_of: str | None = None
    """The file that has this one among its `parts`."""
    starts_in_its_project: bool = False
    """It is a client's file in its usual place, so relative paths start from `project_folder`."""
    plugin_root: str | None = None
    """For a plugin's file. Its servers start in whichever project uses the plugin."""
    may_be_another_tools: bool = False
    """A walk met it, and could not read it."""
    is_read: bool = True
    """False if its one session only stands for what mcplint cannot read."""
    is_generated: bool = False
    """It is made from another file, where its faults are reported. Its grants still count."""
    is_fragment: bool = False
    """It runs only as a part of the files that import it."""

    servers: Sequence[Server] = ()
    sessions: Sequence[Session] = ()
    pipeline: Pipeline | None = None
    references: Sequence[Reference] = ()
    """Template references outside servers."""
    named_values: Sequence[NamedValue] = ()

    # What only a reader can see. Rules report these.
    violations: Sequence[Violation] = ()
    misplaced: Sequence[Misplaced] = ()
    unknown_keys: Sequence[UnknownKey] = ()
    missing_files: Sequence[Fault] = ()
    duplicates: Sequence[Duplicate] = ()
    """Keys that are spelt differently, and that the tool takes for the same."""
    refusals: Sequence[Fault] = ()
    """What the tool does not load, though the format's JSON Schema accepts it."""
    ignored_settings: Sequence[Fault] = ()
    over_limit: Sequence[Fault] = ()
