"""Decides what each `{{name}}` stands for at one place in a file."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from mcplint.base.words import closest
from mcplint.formats.budget import Budget, OverBudget
from mcplint.syntax.failures import MAX_BYTES
from mcplint.syntax.tree import Scalar
from mcplint.values.templates import (
    MAX_PER_VALUE,
    Filled,
    Reference,
    State,
    Template,
    name_in,
    placeholders,
)
from mcplint.values.variables import variables_in

ANY_OUTPUT = "*"
"""Stands for the outputs of a step that could not be read."""
_LOOP_NAMES = ("loop.item", "loop.index")
_MAX_INSERTED = 4 * MAX_BYTES


class Given(NamedTuple):
    text: str


Input = Given | Reference | State
"""A value, the caller's reference that failed to give one, or why there is none yet."""


class _Resolved(NamedTuple):
    part: str | Reference
    """What takes the placeholder's place: its value, or a reference that is still open."""
    to_report: Reference | None
    """What a rule may care about."""


def given(inputs: Mapping[str, str | None]) -> dict[str, Input]:
    return {name: "later" if text is None else Given(text) for name, text in inputs.items()}


class Scope:
    def __init__(
        self,
        inputs: Mapping[str, Input],
        open_ended: bool = False,
        editor_inputs: Collection[str] | None = None,
        budget: Budget | None = None,
    ) -> None:
        self.inputs = inputs
        self.budget = budget or Budget()
        self.open_ended = open_ended
        """A bundle alone may use any name, as its pipeline may supply it."""
        self.editor_inputs = editor_inputs
        """The ids that `${input:ID}` may have. None in a client that has no such form."""
        self.later: ChainMap[str, None] = ChainMap()
        """The step outputs and loop variables that exist here during the run."""
        self.used: set[str] = set()

    def nested(self, item_var: str | None = None) -> Scope:
        """The scope of a branch, or with `item_var`, of a loop's body."""
        inner = Scope(self.inputs, self.open_ended, budget=self.budget)
        inner.used = self.used
        visible = self.later
        if item_var:
            visible = visible.new_child(dict.fromkeys([item_var, *_LOOP_NAMES]))
        inner.later = visible.new_child()
        return inner

    def produce(self, keys: Iterable[str]) -> None:
        self.later.update(dict.fromkeys(f"steps.{key}" for key in keys))

    def produced(self) -> list[str]:
        """The outputs of this scope's own steps."""
        return [name.removeprefix("steps.") for name in self.later.maps[0]]

    def fill(self, node: Scalar, references: list[Reference]) -> Scalar:
        """Fill a server's field, which sees the inputs alone."""
        if self.editor_inputs is not None and "${input:" in node.text:
            references += _undeclared_inputs(node, self.editor_inputs)
        if "{{" not in node.text and "<<" not in node.text:
            return node
        text = self.template(node, references, in_server=True).fill()
        return node if text == node.text else Filled(node, text)

    def template(
        self, node: Scalar, references: list[Reference], in_server: bool = False
    ) -> Template:
        """Fill in the inputs. References that a rule may care about are added to `references`."""
        parts: list[str | Reference] = []
        resolved: dict[str, _Resolved] = {}
        position = inserted = 0
        matches = placeholders(node.text)
        for match in matches:
            written = match[0]
            if written not in resolved:
                found = Reference(name_in(match), written, node, match.start(), "filled", in_server)
                resolved[written] = self._resolve(found)
            part = resolved[written].part
            if isinstance(part, str):
                inserted += len(part)
                is_repeated = inserted > 2 * len(part)  # one huge input is the user's own choice
                if inserted > _MAX_INSERTED and is_repeated:
                    message = "filling in the inputs makes this value larger than 20 MiB"
                    raise OverBudget(node, message, "repeat the input less")
            parts += [node.text[position : match.start()], part]
            position = match.end()
        if resolved:
            self.budget.fill(node, len(matches), len(node.text) + inserted)
            references += self._to_report(resolved.values())
        return Template((*parts, node.text[position:]))

    def joined(self, pieces: list[Scalar], references: list[Reference]) -> Template | None:
        """Several texts as one, parted by blank lines."""
        parts: list[str | Reference] = []
        for piece in pieces:
            if parts:
                parts.append("\n\n")
            parts += self.template(piece, references).parts
        return Template(tuple(parts)) if parts else None

    def output(self, node: Scalar, references: list[Reference]) -> str:
        """Read a value that names a step's output, with or without `steps.` before it."""
        key = node.text.removeprefix("steps.")
        if not self._comes_later(f"steps.{key}"):
            reference = Reference(f"steps.{key}", node.text, node, 0, "unknown")
            references.append(self._with_suggestion(reference))
        return key

    def _resolve(self, reference: Reference) -> _Resolved:
        name, in_server = reference.name, reference.in_server
        self.used.add(name)
        is_loop_variable = name in self.later and not name.startswith("steps.")
        value = None if is_loop_variable and not in_server else self.inputs.get(name)
        if isinstance(value, Given):
            has_angle_brackets = reference.written.startswith("<")
            return _Resolved(value.text, reference if has_angle_brackets else None)
        if isinstance(value, Reference):  # the fault is the caller's
            cause = value._replace(in_server=in_server)
            return _Resolved(reference._replace(state=value.state), cause)
        still_open = reference._replace(state=value or self._state_of(name, in_server))
        return _Resolved(still_open, still_open)

    def _state_of(self, name: str, in_server: bool) -> State:
        """For a name that is no input."""
        if in_server and (name in self.later or name.startswith(("steps.", "loop."))):
            return "too-late"
        if self.open_ended:
            return "unset" if in_server else "later"
        return "later" if self._comes_later(name) else "unknown"

    def _comes_later(self, name: str) -> bool:
        may_be_any_output = name.startswith("steps.") and f"steps.{ANY_OUTPUT}" in self.later
        return name in self.later or may_be_any_output

    def _to_report(self, resolved: Iterable[_Resolved]) -> list[Reference]:
        """Only so many faults in one value, but every input that a run would need."""
        references = []
        faults = 0
        for _, reference in resolved:
            if reference is None or (faults >= MAX_PER_VALUE and reference.state != "unset"):
                continue
            references.append(self._with_suggestion(reference))
            if reference.state not in ("filled", "later", "unset"):
                faults += 1
        return references

    def _with_suggestion(self, reference: Reference) -> Reference:
        if reference.state != "unknown" or reference.suggestion:
            return reference
        name = reference.name
        if not reference.in_server and f"steps.{name}" in self.later:
            return reference._replace(suggestion=f"steps.{name}")
        without_prefix = name.partition(".")[2]  # as in `{{inputs.host}}`
        if without_prefix in self.inputs:
            return reference._replace(suggestion=without_prefix)
        visible = self.inputs if reference.in_server else chain(self.inputs, *self.later.maps)
        return reference._replace(suggestion=closest(name, visible))


def _undeclared_inputs(node: Scalar, declared: Collection[str]) -> list[Reference]:
    undeclared = [
        variable
        for variable in variables_in(node.text)
        if variable.form == "${input:V}" and variable.name not in declared
    ]
    return [
        Reference(
            variable.name,
            variable.written,
            node,
            variable.offset,
            state="unknown",
            in_server=True,
            suggestion=closest(variable.name, declared),
        )
        for variable in undeclared[:MAX_PER_VALUE]
    ]
