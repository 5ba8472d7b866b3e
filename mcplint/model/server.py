"""One server, after merging and filling."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mcplint.model.calls import server_call
from mcplint.model.client import Client
from mcplint.model.decisions import Rules
from mcplint.model.grants import BY_DEFAULT, Effect, Grant, grants_in, row_for, rule
from mcplint.syntax.tree import Entry, Scalar, scalars_of
from mcplint.values.commands import CommandLine, read_script
from mcplint.values.templates import Reference
from mcplint.values.urls import Address

GLOBAL = "global"
"""The name and the layer of the review settings that every project gets."""


class Value(NamedTuple):
    """One text that a server is started with."""

    field: str
    """`command`, `args`, `env`, `url`, `headers`, `helper`, or a client's own word."""
    name: str
    """The key or the flag that names it, if any."""
    node: Scalar


class Setting(NamedTuple):
    """An environment variable or a header."""

    key: Scalar
    value: Scalar


class Parameter(NamedTuple):
    """Something that a pipeline tells the model about a server."""

    name: str
    description: str
    example: str


@dataclass(frozen=True, eq=False, repr=False)
class Server:
    """A field of the wrong type is left unset."""

    key: Scalar
    name: str
    client: Client
    layer: str
    """Where it is defined, for people: `settings`, `bundle contexts/a`, `global`."""
    base: Server | None
    """The global server that a project's entry is merged over."""
    fields: Mapping[str, Entry]
    """Every field as written, after merging."""
    malformed: frozenset[str]
    """Fields that were meant, but are misspelt or of the wrong type. That is reported once, so
    other rules do not take them for absent."""
    enabled: bool

    type: Scalar | None
    command: Scalar | None
    args: Sequence[Scalar]
    env: Mapping[str, Setting]
    command_line: CommandLine | None
    url: Scalar | None
    headers: Mapping[str, Setting]
    address: Address | None
    description: str
    parameters: Sequence[Parameter]

    values: Sequence[Value]
    text: str
    """All the values together, so that a rule can pass over a server with one search."""
    references: Sequence[Reference]

    @property
    def listed_tools(self) -> list[Scalar]:
        """The entries of its own list of tools."""
        listed = self.fields.get(self.client.permissions.tools_key or "")
        return scalars_of(listed.value) if listed else []

    @cached_property
    def helper_lines(self) -> list[CommandLine]:
        """The command of a helper which prints its headers, or of a hook."""
        return [read_script(value.node) for value in self.values if value.field == "helper"]

    @cached_property
    def grants(self) -> list[Grant]:
        """Those of the fields that its client has a row for."""
        table = self.client.permissions.server_keys
        fields = {name: entry for name, entry in self.fields.items() if row_for(table, name)}
        name = self.client.in_rules(self.name)
        found = list(grants_in(fields, table, server=name))
        if self.client.permissions.servers_run_unasked:
            found.append(
                rule(Effect.ALLOW, self.key, server_call(name))._replace(priority=BY_DEFAULT)
            )
        return found

    @cached_property
    def rules(self) -> Rules:
        return Rules(grant for grant in self.grants if grant.is_a_rule)

    def inherits(self, key: Scalar) -> bool:
        """Whether a field comes from the global server."""
        if self.base is None:
            return False
        return any(entry.key is key for entry in self.base.fields.values())
