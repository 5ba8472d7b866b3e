"""Adds files of settings to the sessions of a document."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from mcplint.base.paths import join, name_of
from mcplint.clients.claude_code import mistakes, server_lists
from mcplint.clients.claude_code.client import CLIENT
from mcplint.clients.claude_code.families import (
    PROJECT,
    SETTINGS_SCHEMA,
    Family,
    project_server_names,
)
from mcplint.clients.claude_code.keys import MAIN_AGENT
from mcplint.clients.claude_code.rules import is_about_servers, written_rules
from mcplint.files.expanding import expand
from mcplint.formats.shapes import may_not_load, scalar_at, section
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document
from mcplint.model.grants import Grant
from mcplint.model.session import Session
from mcplint.syntax.tree import Entry, Node, Scalar, Source, entries_of
from mcplint.values.matchers import tool_matchers

_AGENTS = ".claude/agents"
_HOLD_FOR_THE_SESSION = ("tools", "disallowedTools", "permissionMode", "memory")


class _File(NamedTuple):
    root: Node
    name: str
    """Its keys stand under this, so that no file hides another's."""
    is_loaded: bool
    """False if the CLI is known to drop it."""


def with_settings(
    document: Document, workspace: Workspace, family: Family, paths: list[str]
) -> Document:
    stands_alone = family.folder_of_settings(paths[0]) is None
    files = []
    for path in paths:
        source = workspace.source(path, "json")
        document = replace(document, consulted={*document.consulted, path})
        if path != document.path:
            document = replace(document, parts={*document.parts, path})
        if _is_empty(source, workspace):
            continue
        document = _with_source(document, source, workspace)
        if source.root:
            name = "settings.json" if stands_alone else name_of(path)
            files.append(_File(source.root, name, _is_loaded(source, workspace)))

    nearby = _nearby_servers(document, workspace)
    is_a_whole_project = family.is_a_project and not stands_alone
    sessions = []
    for session in document.sessions:
        session = replace(session, nearby_servers=nearby, is_a_whole_project=is_a_whole_project)
        for file in files:
            session = _with_file(session, file, family)
        sessions.append(server_lists.applied(session, _loaded_roots(files), family))
    document = replace(document, sessions=sessions)
    agents = [agent for file in files if (agent := file.root.scalar("agent"))]
    return _with_main_agent(document, workspace, agents[-1]) if agents else document


def project_grants(workspace: Workspace, folder: str) -> Sequence[Grant]:
    """What a project's settings give each agent that is started in it."""
    sources = [workspace.source(path, "json") for path in PROJECT.settings_in(workspace, folder)]
    files = [
        _File(source.root, name_of(source.path), _is_loaded(source, workspace))
        for source in sources
        if source.root
    ]
    return _grants_of(tuple(files)) if files else ()


@lru_cache(maxsize=8)  # each of a project's skills asks
def _grants_of(files: tuple[_File, ...]) -> list[Grant]:
    settings = {file.name: as_settings(file.name, file.root, file.is_loaded) for file in files}
    return Session("", "", CLIENT, files[0].root.source.character(0), {}, settings).grants


def as_settings(name: str, root: Node, is_loaded: bool) -> Entry:
    """Another version of the CLI may load what this one drops. So what it allows still counts."""
    doubt = {} if is_loaded else may_not_load(root.span)
    return section(root.span, name, entries_of(root) | doubt)


def _is_loaded(source: Source, workspace: Workspace) -> bool:
    assert source.root
    is_valid = not workspace.validation(source, SETTINGS_SCHEMA, CLIENT).violations
    return is_valid and not mistakes.fatal_values(source.root)


def _loaded_roots(files: list[_File]) -> list[Node]:
    return [file.root for file in files if file.is_loaded]


def _is_empty(source: Source, workspace: Workspace) -> bool:
    if source.root or source.text.strip():
        return False
    try:
        return not workspace.files.read(source.path).strip()
    except OSError:
        return False


def _with_source(document: Document, source: Source, workspace: Workspace) -> Document:
    """With what is wrong in the file."""
    document = replace(document, sources={**document.sources, source: CLIENT})
    root = source.root
    if root is None:
        return document
    verdict = workspace.validation(source, SETTINGS_SCHEMA, CLIENT)
    return replace(
        document,
        violations=[*document.violations, *verdict.violations],
        refusals=[*document.refusals, *mistakes.limits_without_effect(root)],
        ignored_settings=[*document.ignored_settings, *mistakes.unread_keys(root)],
        named_values=[*document.named_values, *mistakes.values_for_servers(root, document.servers)],
    )


def _nearby_servers(document: Document, workspace: Workspace) -> dict[str, Scalar]:
    has_them_already = document.path == join(document.project_folder, PROJECT.servers)
    return {} if has_them_already else project_server_names(workspace, document.project_folder)


def _with_file(session: Session, file: _File, family: Family) -> Session:
    known = {*session.servers, *session.nearby_servers}
    rules = written_rules(file.root.get("permissions"))
    chosen = server_lists.chosen_servers(file.root) if family.is_a_project else []
    return replace(
        session,
        settings={**session.settings, file.name: as_settings(file.name, file.root, file.is_loaded)},
        rules_about_servers=[
            *session.rules_about_servers,
            *(rule for rule in rules if is_about_servers(rule, known)),
        ],
        hook_matchers=[*session.hook_matchers, *tool_matchers(file.root.get("hooks"))],
        chosen_servers=[*session.chosen_servers, *chosen],
    )


def _with_main_agent(document: Document, workspace: Workspace, name: Scalar) -> Document:
    """The limits of the agent that the setting `agent` names hold for the whole session."""
    folder = join(document.project_folder, _AGENTS)
    paths = [
        p for p in expand(workspace.files, folder, "**/*.md") if not workspace.files.is_ignored(p)
    ]
    namesakes = {}
    for path in paths:
        source = workspace.source(path, "front_matter+claude")
        root, file = source.root, path.removeprefix(f"{folder}/")
        if root is None and name.text in source.text:
            namesakes[file] = Entry(name, scalar_at(name.span, "not valid YAML"))
        elif root and root.text_at("name") == name.text and root.text_at("description"):
            limits = {
                key: each for key, each in entries_of(root).items() if key in _HOLD_FOR_THE_SESSION
            }
            namesakes[file] = section(root.span, file, limits)
    if len(namesakes) > 1:  # which of them counts is not known
        namesakes = {"files": Entry(name, scalar_at(name.span, ", ".join(namesakes)))}
    added = {MAIN_AGENT: section(name.span, MAIN_AGENT, namesakes)}
    sessions = [replace(each, settings={**each.settings, **added}) for each in document.sessions]
    return replace(document, sessions=sessions, consulted={*document.consulted, folder})
