"""What the agents, skills and commands of Claude Code share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from mcplint.base.paths import folder_of, join, name_of
from mcplint.clients.claude_code.families import PROJECT, project_server_names
from mcplint.clients.claude_code.joining import project_grants
from mcplint.clients.claude_code.keys import NAMED_BY, tools_in
from mcplint.clients.claude_code.rules import is_about_servers
from mcplint.clients.front_matter import opening
from mcplint.clients.front_matter.places import plugin_around
from mcplint.clients.plugins import membership
from mcplint.clients.plugins.membership import CLAUDE_FOLDER, MANIFEST, SERVERS_FILE
from mcplint.formats.client_file import project_folder
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format
from mcplint.formats.shapes import list_at, scalar_at, section
from mcplint.formats.workspace import Workspace
from mcplint.model.calls import Call
from mcplint.model.grants import Effect, Grant
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.tree import Entry, Node
from mcplint.values.matchers import tool_matchers


def open_draft(workspace: Workspace, format: Format, path: str) -> Draft:
    draft = opening.open_draft(workspace, format, path, lambda text: "mcp__" in text)
    draft.project_folder = project_folder(format, path)
    if format.is_in_place:
        plugin = format.client.plugin
        folder = plugin.folder if plugin else plugin_around(workspace, path)
        draft.project_folder = folder or draft.project_folder
    return draft


def about_servers(allowed: Node | None, denied: Node | None = None) -> list[Grant]:
    lists = {Effect.ALLOW: allowed, Effect.DENY: denied}
    rules = [
        Grant("tool", effect, entry.text, entry)
        for effect, node in lists.items()
        for entry in tools_in(node)
    ]
    return [rule for rule in rules if is_about_servers(rule) and rule.node.text != "*"]


def add_session(
    draft: Draft,
    settings: dict[str, Entry],
    servers: Mapping[str, Server],
    rules_about_servers: list[Grant],
    tool: str,
) -> None:
    """`tool` is the one that calls it: `Agent` or `Skill`."""
    settings.pop(NAMED_BY, None)
    inherited: Sequence[Grant] = ()
    if not draft.format.is_in_place:
        draft.consulted |= {join(draft.project_folder, path) for path in PROJECT.settings}
        inherited = project_grants(draft.workspace, draft.project_folder)
        settings |= _rules_that_name(draft, tool, inherited)
        if tool == "Agent" and "permissionMode" in settings:
            inherited = [grant for grant in inherited if not grant.silences]
    hooks = settings["hooks"].value if "hooks" in settings else None
    session = Session(
        name=draft.format.client.name,
        path=draft.path,
        client=draft.format.client,
        span=draft.source.character(0),
        servers=servers,
        settings=settings,
        inherited=inherited,
        rules_about_servers=rules_about_servers,
        hook_matchers=tool_matchers(hooks),
    )
    if session.rules_about_servers or session.hook_matchers:
        draft.consulted.add(join(draft.project_folder, SERVERS_FILE))
        in_its_place = _in_plugin if draft.format.is_in_place else _in_project
        session = in_its_place(draft, session)
    draft.sessions.append(session)


def _rules_that_name(draft: Draft, tool: str, inherited: Iterable[Grant]) -> dict[str, Entry]:
    """A new name can escape a rule of the project, or come under one."""
    root, file = draft.source.root, name_of(draft.path)
    assert root
    by_path = name_of(folder_of(draft.path)) if file == "SKILL.md" else file.removesuffix(".md")
    names = [root.text_at("name") or "", *([by_path] if tool == "Skill" else [])]
    lists: dict[str, list[Node]] = {}
    for rule in inherited:
        if any(Call(tool, name) in rule.calls for name in names):
            lists.setdefault(rule.effect.value, []).append(rule.node)
    entries = {
        effect: Entry(scalar_at(root.span, effect), list_at(root.span, nodes))
        for effect, nodes in lists.items()
    }
    return {NAMED_BY: section(root.span, NAMED_BY, entries)} if entries else {}


def _in_project(draft: Draft, session: Session) -> Session:
    nearby = project_server_names(draft.workspace, draft.project_folder)
    return replace(session, nearby_servers=nearby)


def _in_plugin(draft: Draft, session: Session) -> Session:
    folder = draft.project_folder
    draft.consulted.add(join(folder, CLAUDE_FOLDER, MANIFEST))
    declarations = membership.declarations_of(draft.workspace, folder)
    client = membership.in_plugin(session.client, folder, declarations)
    return membership.with_plugins_servers(draft.workspace, replace(session, client=client))
