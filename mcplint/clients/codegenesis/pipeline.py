"""A pipeline's inputs, its control flow and the sub-pipelines that it calls."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from mcplint.base.paths import folder_of, join
from mcplint.base.words import closest, quote
from mcplint.clients.codegenesis.prompt_step import PromptReader, label
from mcplint.formats.budget import OverBudget
from mcplint.formats.draft import Draft
from mcplint.formats.filling import ANY_OUTPUT, Given, Input, Scope, given
from mcplint.formats.format import Format, Inputs
from mcplint.formats.scalars import flag, number
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document, NamedValue
from mcplint.model.faults import Fault
from mcplint.model.steps import (
    Approval,
    Branch,
    Concurrency,
    Guard,
    Loop,
    Parallel,
    Pipeline,
    Step,
    SubPipeline,
)
from mcplint.model.violations import UnknownKey
from mcplint.syntax.failures import MAX_DEPTH
from mcplint.syntax.tree import Node, Scalar, entries_of
from mcplint.values.templates import Reference, Template

_BLOCKS = ("foreach", "parallel", "parallel_foreach", "approval", "guard")
_LABELS = ("name", "description", "agent")
_CALL_KEYS = ("use_pipeline", "inputs", "output_key", "optional")
_MAX_INPUT_SETS = 4
"""How many sets of inputs one `use_pipeline` step is followed with. It meets several when its
own file is called with several. Past this, its inputs count as known only at run time, which
keeps a deep fan-out linear."""


def read(
    workspace: Workspace, format: Format, path: str, inputs: Inputs, bundle_format: Format
) -> Document:
    draft = Draft(workspace, format, path)
    loader = _Loader(draft, bundle_format)
    try:
        draft.pipeline = loader.load(path, given(inputs), caller=None)
    except OverBudget as error:
        draft.give_up(error)
    if draft.servers:
        draft.refusals += map(_guard_beside_servers, loader.guards)
    return draft.finish(inputs)


def _guard_beside_servers(key: Scalar) -> Fault:
    return Fault(
        key.span,
        "no known version of CodeGenesis has both `guard` and `mcp_servers`",
        "use `fail_if` on the step before it, unless only `mcplint run` runs this file",
        severity="note",
    )


class _Visit(NamedTuple):
    """One reading of a file. The same visit gives the same pipeline."""

    path: str
    inputs: frozenset[tuple[str, Input]]
    faulty_caller: Scalar | None
    """A calling step that leaves out an input has a fault of its own, so it gets its own visit."""


class _Loader:
    """What the files of one call tree share."""

    def __init__(self, draft: Draft, bundle_format: Format) -> None:
        self.draft = draft
        self.bundle_format = bundle_format
        self.open_paths: list[str] = []
        self.depth = 0
        self.guards: list[Scalar] = []
        """The key of each `guard` step."""
        self._visited: dict[_Visit, Pipeline] = {}
        self._input_sets: Counter[Scalar] = Counter()

    def load(self, path: str, inputs: dict[str, Input], caller: Scalar | None) -> Pipeline:
        """`caller` is the value of the `use_pipeline` that names this file."""
        source = self.draft.workspace.source(path, "yaml")
        if source.root is None:
            self.draft.include(source, self.draft.format)
            return Pipeline(path)
        faulty_caller = caller if _lacks_inputs(source.root, inputs) else None
        visit = _Visit(path, frozenset(inputs.items()), faulty_caller)
        if visit in self._visited:
            return self._visited[visit]
        if caller and any(value != "later" for value in inputs.values()):
            self._input_sets[caller] += 1
            if self._input_sets[caller] > _MAX_INPUT_SETS:
                return self.load(path, dict.fromkeys(inputs, "later"), caller)
        self.open_paths.append(path)
        self._visited[visit] = _FileReader(self, source.root, inputs, caller).read()
        self.open_paths.pop()
        return self._visited[visit]


class _FileReader:
    """Reads one file with one set of inputs."""

    def __init__(
        self, loader: _Loader, root: Node, inputs: dict[str, Input], caller: Scalar | None
    ) -> None:
        self.loader = loader
        self.draft = loader.draft
        self.root = root
        self.path = root.source.path
        self.caller = caller
        self.unset: list[Reference] = []
        verdict = self.draft.include(root.source, self.draft.format)
        self.reported_keys = verdict.reported_keys()
        self.scope = Scope(self._declared_inputs() | inputs, budget=self.draft.budget)
        self.prompts = PromptReader(self.draft, loader.bundle_format, root, verdict, self.scope)

    def read(self) -> Pipeline:
        steps = self._steps(self.root, self.scope)
        if not steps and self.prompts.shared_servers and not self.caller:
            self.draft.sessions.append(self.prompts.settings_alone())
        outputs = {}
        for name, (_, output) in self.root.entries_at("outputs").items():
            if origin := output.scalar("source"):
                outputs[name] = self.scope.output(origin, self.draft.references)
        return Pipeline(
            path=self.path,
            steps=steps,
            outputs=outputs,
            exposed=set(outputs or self.scope.produced()),
            names_used=self.scope.used | self.root.entries_at("inputs").keys(),
            unset=self.unset,
        )

    def _declared_inputs(self) -> dict[str, Input]:
        inputs: dict[str, Input] = {}
        for name, (_, body) in self.root.entries_at("inputs").items():
            if default := body.scalar("default"):
                inputs[name] = Given(default.text)
                self.draft.named_values.append(NamedValue(name, default))
            elif self.caller:
                inputs[name] = Reference(name, self.caller.text, self.caller, 0, "unmapped")
            else:
                inputs[name] = "unset"
        return inputs

    def _steps(self, parent: Node, scope: Scope) -> list[Step]:
        self.loader.depth += 1
        steps = [self._step(node, scope) for node in parent.items_at("steps") if entries_of(node)]
        self.loader.depth -= 1
        return steps

    def _step(self, node: Node, scope: Scope) -> Step:
        for kind in _BLOCKS:
            if body := node.get(kind):
                self._note_ignored(node, f"a step with `{kind}`", (kind,))
                return self._block(kind, node, body, scope)
        if node.get("use_pipeline"):
            self._note_ignored(node, "a `use_pipeline` step", _CALL_KEYS)
            return self._call(node, scope)
        return self.prompts.read(node, scope)

    def _block(self, kind: str, node: Node, body: Node, scope: Scope) -> Step:
        if kind == "parallel":
            return self._parallel(body, scope)
        if kind == "guard":
            self.loader.guards.append(entries_of(node)[kind].key)
            collection = self._template_at(body, "collection", scope) or Template()
            return Guard(collection, self._template_at(body, "error_message", scope))
        if kind == "approval":
            shown = body.scalar("display_key")
            return Approval(
                name=label(body, scope, node.text_at("name") or "Approval"),
                message=self._template_at(body, "message", scope),
                display_key=scope.output(shown, self.draft.references) if shown else None,
            )
        return self._loop(body, scope, _concurrency(body) if kind == "parallel_foreach" else None)

    def _loop(self, body: Node, scope: Scope, concurrency: Concurrency | None) -> Loop:
        collection = self._template_at(body, "collection", scope) or Template()
        item_var = body.text_at("item_var") or "item"
        steps = self._steps(body, scope.nested(item_var))
        if output_key := body.text_at("output_key"):
            scope.produce([output_key])
        return Loop(collection, item_var, steps, output_key, concurrency)

    def _parallel(self, body: Node, scope: Scope) -> Parallel:
        branches = []
        produced = []
        for position, node in enumerate(body.items_at("branches"), 1):
            inner = scope.nested()
            output_key = node.text_at("output_key")
            name = label(node, scope, f"branch {position}")
            branches.append(Branch(name, self._steps(node, inner), output_key))
            produced += [output_key] if output_key else inner.produced()
        scope.produce(produced)
        return Parallel(branches, _concurrency(body))

    def _call(self, node: Node, scope: Scope) -> SubPipeline:
        passed = {}
        for name, (_, value) in node.entries_at("inputs").items():
            if isinstance(value, Scalar):
                passed[name] = self._template(value, scope)
                self.draft.named_values.append(NamedValue(name, value))
        inputs = {name: _as_input(template) for name, template in passed.items()}
        written_path = node.scalar("use_pipeline")
        child = self._child(written_path, inputs) if written_path else None
        exposed = child.exposed if child else None
        if child and exposed is not None:
            self.draft.passed_inputs.setdefault(child.path, set()).update(passed)
            self._note_unused_inputs(node.get("inputs") or node, set(passed), child)

        output_key = node.text_at("output_key")
        if output_key:
            scope.produce([output_key])
        else:
            scope.produce([ANY_OUTPUT] if exposed is None else exposed)
        name_template = label(node, scope, "sub-pipeline")
        return SubPipeline(name_template, child, passed, output_key, flag(node, "optional"))

    def _child(self, written: Scalar, inputs: dict[str, Input]) -> Pipeline | None:
        draft, workspace = self.draft, self.draft.workspace
        path = join(folder_of(self.path), written.text)
        draft.consulted.add(path)
        if path in self.loader.open_paths:
            message = f"the sub-pipeline {quote(written.text)} leads back to this file"
            draft.missing_files.append(Fault(written.span, message, "break the circle"))
        elif not workspace.exists(path) or workspace.is_folder(path):
            message = f"there is no pipeline file at {quote(written.text)}"
            draft.missing_files.append(Fault(written.span, message, "give a path from this file"))
        elif self.loader.depth >= MAX_DEPTH:
            message = f"steps and sub-pipelines nest deeper than {MAX_DEPTH} levels"
            draft.over_limit.append(Fault(written.span, message, "flatten the chain of calls"))
        else:
            return self.loader.load(path, inputs, written)
        return None

    def _template_at(self, parent: Node, key: str, scope: Scope) -> Template | None:
        node = parent.scalar(key)
        return self._template(node, scope) if node else None

    def _template(self, node: Scalar, scope: Scope) -> Template:
        """A text that the control flow needs, and so needs the inputs of."""
        template = scope.template(node, self.draft.references)
        self.unset += [part for part in template.pending if part.state == "unset"]
        return template

    def _note_unused_inputs(self, written: Node, passed: set[str], child: Pipeline) -> None:
        for name in passed - child.names_used:
            unknown = UnknownKey(
                key=entries_of(written)[name].key,
                parent=written,
                suggestion=closest(name, sorted(child.names_used - passed)),
                client=self.draft.format.client,
                is_input=True,
            )
            self.draft.unknown_keys.append(unknown)

    def _note_ignored(self, node: Node, what: str, own_keys: tuple[str, ...]) -> None:
        for name, (key, _) in entries_of(node).items():
            if name not in own_keys and name not in _LABELS and key not in self.reported_keys:
                message = f"{quote(name)} has no effect on {what}"
                help = "move it inside, or to the prompt steps that need it"
                self.draft.ignored_settings.append(Fault(key.span, message, help))


def _lacks_inputs(root: Node, inputs: dict[str, Input]) -> bool:
    declared = root.entries_at("inputs").items()
    return any(name not in inputs and not body.scalar("default") for name, (_, body) in declared)


def _as_input(template: Template) -> Input:
    for part in template.pending:
        if part.state in ("unknown", "unmapped"):
            return part
    return "later" if template.pending else Given(template.fill())


def _concurrency(body: Node) -> Concurrency:
    limit = int(number([body], "max_concurrency", 0))
    return Concurrency(limit or None, flag(body, "fail_fast"))
