"""What the agents, skills and commands of Claude Code share."""

from collections.abc import Iterable
from dataclasses import replace

from mcplint.base.paths import join
from mcplint.clients.claude_code import hooks
from mcplint.clients.claude_code.families import project_server_names
from mcplint.clients.claude_code.tool_rules import is_about_servers
from mcplint.clients.front_matter import opening
from mcplint.clients.front_matter.places import plugin_around
from mcplint.clients.front_matter.tool_lists import entries_in
from mcplint.clients.plugins import membership
from mcplint.clients.plugins.membership import CLAUDE_FOLDER, MANIFEST, SERVERS_FILE
from mcplint.formats.client_file import project_folder
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format
from mcplint.formats.workspace import Workspace
from mcplint.model.permissions import ToolRule
from mcplint.model.session import Session
from mcplint.syntax.tree import Node, Scalar
from mcplint.values.tools import split_rules


def open_draft(workspace: Workspace, format: Format, path: str) -> Draft:
    draft = opening.open_draft(workspace, format, path, lambda text: "mcp__" in text)
    draft.project_folder = project_folder(format, path)
    if format.is_in_place:
        plugin = format.client.plugin
        folder = plugin.folder if plugin else plugin_around(workspace, path)
        draft.project_folder = folder or draft.project_folder
    return draft


def tools_in(node: Node | None) -> list[Scalar]:
    return entries_in(node, split_rules)


def about_servers(rules: Iterable[ToolRule]) -> list[ToolRule]:
    return [rule for rule in rules if is_about_servers(rule) and rule.node.text != "*"]


def add_session(draft: Draft, session: Session) -> None:
    """With its hooks as they are compared, and the servers that its rules may name."""
    if written := session.settings.get("hooks"):
        settings = {**session.settings, "hooks": hooks.without_order(written)}
        matchers = hooks.tool_matchers(written.value)
        session = replace(session, settings=settings, hook_matchers=matchers)
    if session.permissions or session.hook_matchers:
        draft.consulted.add(join(draft.project_folder, SERVERS_FILE))
        in_its_place = _in_plugin if draft.format.is_in_place else _in_project
        session = in_its_place(draft, session)
    draft.sessions.append(session)


def _in_project(draft: Draft, session: Session) -> Session:
    nearby = project_server_names(draft.workspace, draft.project_folder)
    return replace(session, nearby_servers=nearby)


def _in_plugin(draft: Draft, session: Session) -> Session:
    folder = draft.project_folder
    draft.consulted.add(join(folder, CLAUDE_FOLDER, MANIFEST))
    declarations = membership.declarations_of(draft.workspace, folder)
    client = membership.in_plugin(session.client, folder, declarations)
    return membership.with_plugins_servers(draft.workspace, replace(session, client=client))
