"""Adds files of settings to the sessions of a document."""

from dataclasses import replace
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
from mcplint.clients.claude_code.main_agent import with_main_agent
from mcplint.clients.claude_code.settings import read_settings
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document
from mcplint.model.permissions import Effect, Mode
from mcplint.model.session import Session
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Source, entries_of


class _File(NamedTuple):
    root: Node
    is_main: bool
    """The keys of any other file are compared under its name, so that none hides another."""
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
            is_main = name_of(path) == name_of(family.settings[0]) or stands_alone
            is_valid = not workspace.verdict(source, SETTINGS_SCHEMA, CLIENT).violations
            is_loaded = is_valid and not mistakes.fatal_values(source.root)
            files.append(_File(source.root, is_main, is_loaded))

    nearby = _nearby_servers(document, workspace)
    is_a_whole_project = family.is_a_project and not stands_alone
    sessions = []
    for session in document.sessions:
        session = replace(session, nearby_servers=nearby, is_a_whole_project=is_a_whole_project)
        for file in files:
            session = _with_file(session, file, family)
        sessions.append(server_lists.applied(session, _loaded_roots(files), family))
    document = replace(document, sessions=sessions)
    agents = [name for file in files if (name := file.root.scalar("agent"))]
    return with_main_agent(document, workspace, agents[-1]) if agents else document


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
    verdict = workspace.verdict(source, SETTINGS_SCHEMA, CLIENT)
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
    found = read_settings(file.root, session.servers, session.nearby_servers)
    rules, settings = found.tool_rules, found.settings
    if not file.is_loaded:
        # Another version of the CLI may load it. So what it allows still counts, and its other
        # rules are still compared, as plain settings.
        rules = [rule for rule in rules if rule.effect is Effect.ALLOW]
        if permissions := entries_of(file.root).get("permissions"):
            settings = settings | {"permissions": permissions}
    if settings and not file.is_main:
        first = next(iter(settings.values())).key
        settings = {name_of(first.source.path): Entry(first, Mapping.of(first.source, settings))}
    session = replace(
        session,
        tool_rules=[*session.tool_rules, *rules],
        permissions=[*session.permissions, *found.permissions],
        hook_matchers=[*session.hook_matchers, *found.hook_matchers],
        settings={**session.settings, **settings},
    )
    if family.is_a_project:
        chosen = server_lists.chosen_servers(file.root)
        session = replace(session, chosen_servers=[*session.chosen_servers, *chosen])
    if found.mode_node is None:
        return session
    is_refused = family.is_a_project and found.mode.allows_unlisted_tools
    mode = Mode.DEFAULT if is_refused else found.mode
    return replace(session, mode=mode, mode_node=found.mode_node)
