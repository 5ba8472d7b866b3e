"""Reads a GitHub workflow or a composite action, with the local ones that it calls."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from mcplint.base.paths import folder_of, join
from mcplint.clients.ci import (
    ACTION_FILES,
    Agents,
    claude_action,
    gemini_action,
    is_generated,
    known_agents,
    may_start_an_agent,
    repository_of,
)
from mcplint.clients.ci.action_step import ActionStep
from mcplint.clients.ci.compared import Compared
from mcplint.clients.ci.expressions import Known, condition, filled
from mcplint.clients.ci.job import Job, Shared, Step, is_in_the_checkout, path_from
from mcplint.clients.ci.other_agents import read_other_action
from mcplint.clients.ci.triggers import admits_only_members, compare_permissions, read_triggers
from mcplint.formats.budget import OverBudget
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document
from mcplint.syntax.excerpts import Excerpt, excerpt_of
from mcplint.syntax.tree import Entry, Node, Scalar, entries_of, scalars_of
from mcplint.values.arguments import names

_HARMLESS = names("name id timeout-minutes continue-on-error concurrency outputs")
_READ_APART = names("steps run uses with env if needs permissions working-directory")
_NOT_OF_THE_WORKFLOW = names("name run-name description concurrency on env permissions jobs")
_CHOOSE_THE_CODE = names("path repository ref submodules")
_ONLY_AN_INPUT = r"\$\{\{\s*inputs\.[\w-]+\s*\}\}"
_STEP_COST = 100
"""Of the budget. Actions that call one another can multiply their steps."""
_MAX_DEPTH = 20
_MAX_INNER_CALLS = 500
"""Those that are made by a file which was itself called."""


class _Scope(NamedTuple):
    """What the steps of one job or one action inherit."""

    name: str
    compared: Compared
    env: Mapping[str, Excerpt]
    inputs: Known
    callers: tuple[str, ...]
    """The paths of the files that led here."""
    open_trigger: Scalar | None = None
    folder: str = "."
    conditions: str = ""
    """Of the steps that led here."""

    @property
    def known(self) -> Known:
        return {f"env.{name.lower()}": value for name, value in self.env.items()} | {**self.inputs}

    def value(self, node: Scalar) -> Excerpt:
        return filled(excerpt_of(node), self.known)

    def values(self, node: Node | None) -> dict[str, Excerpt]:
        entries = entries_of(node).items()
        return {
            name: self.value(value) for name, (_, value) in entries if isinstance(value, Scalar)
        }

    def enter(self, node: Node, section: str) -> _Scope:
        """With the variables, the condition and the other settings of a job or a step."""
        compared = Compared(self.compared)
        compared.section(section, entries_of(node), but=_HARMLESS | _READ_APART)
        if written := node.scalar("if"):
            compared.add("if", values=[condition(written)], at=written.span)
        if computed := node.scalar("env"):
            compared.text(section, "env", value=computed.text, at=computed.span)
        trigger = None if admits_only_members(node.text_at("if") or "") else self.open_trigger
        env = {**self.env, **self.values(node.get("env"))}
        return self._replace(compared=compared, env=env, open_trigger=trigger)

    def named(self, name: str | None) -> _Scope:
        return self._replace(name=": ".join(filter(None, [self.name, name])))


def read(workspace: Workspace, format: Format, path: str, agents: Agents) -> Document:
    draft = Draft(workspace, format, path)
    root = draft.source.root
    if root is None:
        return draft.finish({})
    draft.include(draft.source, format)
    draft.project_folder = repository_of(workspace, path)
    reader = _Reader(draft, agents)
    scope = _Scope("", Compared(), {}, {}, (path,))
    try:
        if root.get("runs"):
            reader.read_action_alone(root, scope)
        else:
            scope = scope._replace(open_trigger=read_triggers(root, scope.compared))
            scope.compared.text("permissions", value="default", at=draft.source.character(0))
            reader.read_workflow(root, scope, is_for_others="workflow_call" in draft.source.text)
    except OverBudget as error:
        draft.give_up(error)
    return replace(draft.finish({}), is_generated=is_generated(workspace, path))


class _Reader:
    def __init__(self, draft: Draft, agents: Agents) -> None:
        self._draft = draft
        self._agents = agents
        self._shared = Shared()
        self._inner_calls = 0

    def read_workflow(self, root: Node, scope: _Scope, is_for_others: bool = False) -> None:
        scope = scope._replace(compared=Compared(scope.compared))
        scope = scope._replace(env=scope.values(root.get("env")))
        scope.compared.section("workflow", entries_of(root), but=_NOT_OF_THE_WORKFLOW)
        jobs = root.entries_at("jobs")
        for name, (_, node) in jobs.items():
            inner = scope.enter(node, "job").named(name)
            compare_permissions(node.get("permissions") or root.get("permissions"), inner.compared)
            _compare_needs(node, jobs, inner.compared)
            gates = [jobs[each].value.text_at("if") for each in _needs(node) if each in jobs]
            if any(map(admits_only_members, filter(None, gates))):
                inner = inner._replace(open_trigger=None)
            if uses := node.scalar("uses"):
                self._read_called_workflow(node, uses, inner)
                continue
            folder = _default_folder(node) or _default_folder(root)
            inner = inner._replace(
                folder=path_from(".", inner.value(folder).text if folder else "")
            )
            job = self._new_job()
            job.has_only_the_checkout = not is_for_others
            job.needed = jobs
            self._read_steps(node.items_at("steps"), job, inner)

    def read_action_alone(self, root: Node, scope: _Scope) -> None:
        """Its inputs are not known, as any workflow may call it."""
        for name, (key, body) in root.entries_at("inputs").items():
            is_a_prompt = re.search("(?i)prompt|model", name)
            if not is_a_prompt and (default := body.get("default")):
                scope.compared.code("unread", f"{name}: {default.value}", at=key.span)
        job = self._new_job()
        job.has_only_the_checkout = False
        own_folder = self._draft.workspace.files.relative(
            folder_of(self._draft.path), self._draft.project_folder
        )
        self._read_composite(root, own_folder, job, scope)

    def _new_job(self) -> Job:
        return Job(self._draft, self._agents, self._shared)

    def _read_called_workflow(self, node: Node, uses: Scalar, scope: _Scope) -> None:
        root = self._local_file(uses, [uses.text], scope)
        if root is None:
            return
        events = root.get("on")
        declared = events.get("workflow_call") if events else None
        self.read_workflow(root, _called(scope, node, declared, root))

    def _read_composite(self, root: Node, folder: str, job: Job, scope: _Scope) -> None:
        runs = root.get("runs")
        own_path = Excerpt.at(root.span, "${{ github.workspace }}/" + folder)
        inputs = {**scope.inputs, "github.action_path": own_path}
        self._read_steps(runs.items_at("steps") if runs else [], job, scope._replace(inputs=inputs))

    def _read_steps(self, nodes: list[Node], job: Job, outer: _Scope) -> None:
        """Only the steps up to the last that may start an agent are of any concern."""
        if len(outer.callers) == 1:
            count = max(
                (i + 1 for i, node in enumerate(nodes) if _may_be_an_agent(node)), default=0
            )
            nodes = nodes[:count]
        for node in nodes:
            self._draft.budget.inherit(node, _STEP_COST)
            scope = outer.enter(node, "step").named(node.text_at("name") or node.text_at("id"))
            scope = scope._replace(conditions=outer.conditions + (node.text_at("if") or ""))
            step = Step(
                name=scope.name or "agent",
                env=scope.env,
                compared=scope.compared,
                id=node.text_at("id"),
                conditions=scope.conditions,
                open_trigger=scope.open_trigger,
            )
            if uses := node.scalar("uses"):
                self._read_uses(node, uses, job, step, scope)
            elif script := node.scalar("run"):
                from mcplint.clients.ci.scripts import read_run  # the grammar is slow to load

                own = node.scalar("working-directory")
                folder = path_from(".", scope.value(own).text) if own else scope.folder
                read_run(scope.value(script), job, step._replace(folder=folder))

    def _read_uses(self, node: Node, uses: Scalar, job: Job, step: Step, scope: _Scope) -> None:
        keys = {name.lower(): entry.key for name, entry in node.entries_at("with").items()}
        inputs = {name.lower(): value for name, value in scope.values(node.get("with")).items()}
        action = ActionStep(uses, keys, inputs)
        manifests = [join(uses.text, name) for name in ACTION_FILES]
        if action.repository in claude_action.ACTIONS:
            claude_action.read_claude_action(action, job, step)
        elif action.repository == gemini_action.ACTION:
            gemini_action.read_gemini_action(action, job, step)
        elif action.repository in known_agents.ACTIONS:
            read_other_action(action, job, step)
        elif root := self._local_file(uses, manifests, scope):
            inner = _called(scope, node, root, root)._replace(folder=".")
            self._read_composite(root, join(uses.text), job, inner)
        else:
            _note_other_action(action, job, step)

    def _local_file(self, uses: Scalar, candidates: list[str], scope: _Scope) -> Node | None:
        """None for one that is not in the repository, or that is being read already."""
        draft = self._draft
        if not uses.text.startswith("./") or not is_in_the_checkout(join(uses.text)):
            return None
        self._inner_calls += len(scope.callers) > 1
        if len(scope.callers) > _MAX_DEPTH or self._inner_calls > _MAX_INNER_CALLS:
            raise OverBudget(uses, "too many actions call one another here", "call fewer")
        paths = [join(draft.project_folder, candidate) for candidate in candidates]
        draft.consulted.update(paths)
        path = next(filter(draft.workspace.exists, paths), None)
        if path is None or path in scope.callers:
            return None
        source = draft.workspace.source(path, "yaml")
        draft.include(source, draft.format)
        return source.root


def _note_other_action(action: ActionStep, job: Job, step: Step) -> None:
    is_a_checkout = action.name == "actions/checkout"
    has_other_code = is_a_checkout and not _CHOOSE_THE_CODE.isdisjoint(action.inputs)
    given = [f"{name}: {value.text}" for name, value in sorted(action.inputs.items())]
    text = ", ".join([action.name, *given])
    job.earlier.append(step.earlier(text, action.uses.span, bears_on_any_agent=has_other_code))
    if has_other_code or not (is_a_checkout or action.name.startswith("actions/setup-")):
        job.has_only_the_checkout = False


def _called(scope: _Scope, call: Node, declaration: Node | None, root: Node) -> _Scope:
    """The scope inside a local action or workflow."""
    values = {}
    for name, (key, body) in (declaration.entries_at("inputs") if declaration else {}).items():
        default = body.scalar("default")
        values[name] = scope.value(default) if default else Excerpt.at(key.span, "")
    values |= scope.values(call.get("with"))
    inputs = {f"inputs.{name.lower()}": value for name, value in values.items()}
    # An input that is used inside a longer expression is not filled in, so it is compared.
    text = root.source.text.lower()
    in_longer_ones = re.findall(r"\binputs\.([\w-]+)", re.sub(_ONLY_AN_INPUT, "", text))
    uses_any = bool(re.search(r"\binputs\s*[\[)]", text))
    for name, value in values.items():
        if uses_any or name.lower() in in_longer_ones:
            scope.compared.code("commands", f"{name}: {value.text}", at=value.origin)
    return scope._replace(inputs=inputs, callers=(*scope.callers, root.source.path))


def _may_be_an_agent(step: Node) -> bool:
    uses = (step.text_at("uses") or "").lower()
    return uses.startswith("./") or may_start_an_agent(f"{uses} {step.text_at('run') or ''}")


def _default_folder(node: Node) -> Scalar | None:
    defaults = node.get("defaults")
    run = defaults.get("run") if defaults else None
    return run.scalar("working-directory") if run else None


def _compare_needs(node: Node, jobs: Mapping[str, Entry], compared: Compared) -> None:
    """A job that must succeed first can be a gate. Its name is of no concern."""
    needed = _needs(node)
    seen = set(needed)
    for name in needed:
        if name in jobs:
            more = [each for each in _needs(jobs[name].value) if each not in seen]
            needed += more
            seen.update(more)
    gates = []
    for job in [jobs[name].value for name in needed if name in jobs]:
        written, environment = job.scalar("if"), job.get("environment")
        gate = f"a job with `if: {condition(written)}`" if written else "a job"
        gates.append(f"{gate} in {environment.value}" if environment else gate)
    if needs := node.get("needs"):
        compared.add("needs", values=sorted(gates), at=needs.span)


def _needs(job: Node) -> list[str]:
    single = job.scalar("needs")
    return [name.text for name in ([single] if single else scalars_of(job.get("needs")))]
