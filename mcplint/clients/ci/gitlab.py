"""Reads the jobs of a GitLab pipeline."""

import json
from dataclasses import replace

from mcplint.base.paths import join, name_of
from mcplint.clients.ci import (
    GITLAB_MAIN_FILE,
    Agents,
    may_start_an_agent,
    names_an_agent,
    repository_of,
)
from mcplint.clients.ci.compared import Compared
from mcplint.clients.ci.expressions import filled
from mcplint.clients.ci.gitlab_files import Entries, Pipeline
from mcplint.clients.ci.job import Job, Shared, Step
from mcplint.formats.budget import OverBudget
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format
from mcplint.formats.shapes import list_at
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document
from mcplint.syntax.excerpts import Excerpt, excerpt_of
from mcplint.syntax.tree import Node, Scalar, Source, entries_of, scalars_of
from mcplint.values.arguments import names

_OLD_DEFAULTS = names("image services cache before_script after_script")
_NO_JOBS = _OLD_DEFAULTS | names("default include stages variables workflow spec")
_HARMLESS = names(
    "stage timeout retry interruptible allow_failure artifacts cache coverage resource_group"
)
_READ_APART = names("script before_script after_script run variables extends inherit rules needs")
_SHELLS = (("before_script", "script"), ("after_script",))


def read(workspace: Workspace, format: Format, path: str, agents: Agents) -> Document:
    """The files that it includes are its parts, and are then no documents of their own."""
    draft = Draft(workspace, format, path)
    draft.project_folder = repository_of(workspace, path)
    try:
        _Reader(draft, agents, Pipeline(draft, path)).read()
    except OverBudget as error:
        draft.give_up(error)
    parts = {source.path for source in draft.sources if source.is_yaml} - {path}
    main = join(draft.project_folder, GITLAB_MAIN_FILE)
    if path == main:
        return replace(draft.finish({}), parts=parts)
    draft.consulted.add(main)
    return replace(draft.finish({}), part_of=main if _includes(draft, main) else None)


def _includes(draft: Draft, main: str) -> bool:
    if not draft.workspace.exists(main):
        return False
    try:
        return draft.source in Pipeline(draft, main).sources
    except OverBudget:
        return False


class _Reader:
    def __init__(self, draft: Draft, agents: Agents, pipeline: Pipeline) -> None:
        self._draft = draft
        self._agents = agents
        self._pipeline = pipeline
        self._shared = Shared()
        self._read_entries: set[Scalar] = set()

    def read(self) -> None:
        draft, pipeline = self._draft, self._pipeline
        for source in pipeline.sources:
            draft.sources[source] = draft.format.client
            source.duplicates.clear()  # GitLab takes the last, as the tree does
            verdict = draft.workspace.validation(source, draft.format.schema, draft.format.client)
            draft.violations += [each for each in verdict.violations if _may_be_ours(each.node)]
            if source.root and source.root.get("spec"):
                draft.sources[source] = None  # its second document is read too
                _require_a_body(source)
        jobs = [name for name in pipeline.entries if name not in _NO_JOBS]
        # A template that no job here uses may be meant for other projects.
        for name in sorted(jobs, key=lambda name: name.startswith(".")):
            self._read_job(name)

    def _read_job(self, name: str) -> None:
        job = self._with_defaults(self._pipeline.job(name))
        for keys in _SHELLS:
            nodes = [self._pipeline.flattened(job[key].value) for key in keys if key in job]
            entries = [node for each in nodes for node in each if isinstance(node, Scalar)]
            if self._are_to_be_read(name, entries):
                step = Step(name, self._variables(job), self._compared(job))
                self._read_script(entries, self._new_job(), step)
        steps = self._pipeline.flattened(_value(job, "run"))
        if self._are_to_be_read(name, [entry for node in steps for entry in self._script_of(node)]):
            self._read_steps(name, job, steps)

    def _are_to_be_read(self, name: str, entries: list[Scalar]) -> bool:
        mentions = {entry for entry in entries if may_start_an_agent(entry.text)}
        is_known = name.startswith(".") and mentions <= self._read_entries
        self._read_entries |= mentions
        return bool(mentions) and not is_known

    def _script_of(self, step: Node) -> list[Scalar]:
        nodes = self._pipeline.flattened(step.get("script"))
        return [node for node in nodes if isinstance(node, Scalar)]

    def _read_steps(self, name: str, job: Entries, nodes: list[Node]) -> None:
        """The steps of `run`. Each has a shell of its own, and they share the files."""
        state, variables, of_the_job = self._new_job(), self._variables(job), self._compared(job)
        for node in nodes:
            self._draft.budget.inherit(node, len(variables))
            compared = Compared(of_the_job)
            compared.section("step", entries_of(node), but=("name", "script", "env"))
            env = dict(variables)
            for key, (_, value) in entries_of(self._pipeline.resolved(node.get("env"))).items():
                if isinstance(target := self._pipeline.resolved(value), Scalar):
                    env[key] = filled(excerpt_of(target), {})
            step_name = node.text_at("name")
            step = Step(": ".join(filter(None, [name, step_name])), env, compared, id=step_name)
            if entries := self._script_of(node):
                self._read_script(entries, state, step)
            else:  # a function, which can add files and export variables
                call = {key: each.value.value for key, each in entries_of(node).items()}
                text = json.dumps(call | {"name": ""}, sort_keys=True)
                state.earlier.append(step.earlier(text, node.span, bears_on_any_agent=True))
                state.has_only_the_checkout = False

    def _read_script(self, entries: list[Scalar], state: Job, step: Step) -> None:
        """The entries run one after another in one shell."""
        from mcplint.clients.ci.scripts import read_run  # the grammar is slow to load
        from mcplint.values.shell import Range

        pieces: list[Excerpt] = []
        places: list[Range] = []
        for entry in entries:
            text = filled(excerpt_of(entry), {})
            start = places[-1].end if places else 0
            places.append(Range(start, start + len(text.text) + 1))
            pieces += [text, Excerpt.at(text.part(max(len(text.text) - 1, 0)).span, "\n")]
        self._draft.budget.inherit(entries[0], places[-1].end // 10)
        read_run(Excerpt.joined(pieces, entries[0].span), state, step, places)

    def _new_job(self) -> Job:
        state = Job(self._draft, self._agents, self._shared)
        is_the_main_file = name_of(self._pipeline.sources[0].path) == GITLAB_MAIN_FILE
        has_artifacts = bool(self._pipeline.unread_parts) or any(
            "artifacts" in source.text for source in self._pipeline.sources
        )
        state.has_only_the_checkout = is_the_main_file and not has_artifacts
        return state

    def _with_defaults(self, job: Entries) -> Entries:
        top = self._pipeline.entries
        defaults = {name: top[name] for name in _OLD_DEFAULTS & top.keys()}
        defaults |= entries_of(_value(top, "default"))
        return _inherited(defaults, job, "default") | job

    def _variables(self, job: Entries) -> dict[str, Excerpt]:
        from mcplint.clients.ci.shell_words import expanded

        pipeline = self._pipeline
        shared = entries_of(pipeline.resolved(_value(pipeline.entries, "variables")))
        own = entries_of(pipeline.resolved(_value(job, "variables")))
        found: dict[str, Excerpt] = {}
        for name, (_, node) in (_inherited(shared, job, "variables") | own).items():
            target = pipeline.resolved(node)
            value = target.scalar("value") or target if target else None
            if isinstance(value, Scalar):
                found[name] = expanded(filled(excerpt_of(value), {}), found)
        return found

    def _compared(self, job: Entries) -> Compared:
        pipeline, compared = self._pipeline, Compared()
        for name, (key, node) in job.items():
            if name not in _HARMLESS | _READ_APART:
                compared.node("job", name, value=pipeline.resolved(node) or node, at=key.span)
        workflow = entries_of(_value(pipeline.entries, "workflow"))
        for section, entries in (("job", job), ("workflow", workflow)):
            if rules := entries.get("rules"):
                place = rules.key.span
                value = list_at(place, pipeline.flattened(rules.value))
                compared.node(section, "rules", value=value, at=place)
        if needs := job.get("needs"):
            count = str(len(pipeline.flattened(needs.value)))
            compared.text("job", "needs", value=f"{count} jobs", at=needs.key.span)
        for part in pipeline.unread_parts:
            compared.code("unread", json.dumps(part.value, sort_keys=True), at=part.span)
        return compared


def _may_be_ours(node: Node) -> bool:
    return names_an_agent(str(node.value).encode(errors="replace"))


def _value(entries: Entries, name: str) -> Node | None:
    return entries[name].value if name in entries else None


def _inherited(shared: Entries, job: Entries, kind: str) -> Entries:
    """`inherit` turns off all of a kind, or names those to keep."""
    choice = entries_of(_value(job, "inherit")).get(kind)
    if choice is None or choice.value.value is True:
        return shared
    kept = {name.text for name in scalars_of(choice.value)}
    return {name: entry for name, entry in shared.items() if name in kept}


def _require_a_body(source: Source) -> None:
    """After a header, a document that does not parse comes as an empty text."""
    body = next(iter(source.later_documents), None)
    if isinstance(body, Scalar) and "claude" in source.text.lower():
        raise OverBudget(body, "the jobs after this header cannot be read", "mend their YAML")
