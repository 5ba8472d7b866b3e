"""A plugin's hooks, and those of its agents, skills and commands that no walk would find."""

from collections.abc import Iterator

from mcplint.base.paths import join
from mcplint.clients import front_matter
from mcplint.clients.front_matter.claude_files import about_servers
from mcplint.clients.front_matter.places import is_found_by_a_walk
from mcplint.clients.plugins.membership import one_or_many, with_plugins_servers
from mcplint.files.expanding import expand
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format
from mcplint.formats.shapes import scalar_at
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Plugin
from mcplint.model.faults import Fault
from mcplint.model.session import Session
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Sequence, entries_of

_HOOKS_FILE = "hooks/hooks.json"
# Language servers and monitors are commands too, and the settings may choose the main agent.
_OTHER_FILES = (".lsp.json", "monitors/monitors.json", "settings.json")
_KEYS_FOR_OTHER_FILES = ("lspServers", "monitors")
_SKILL = "SKILL.md"
# What is read in a folder that stands under each key.
_PATTERNS = {
    "agents": ("**/*.md",),
    "commands": ("**/*.md",),
    "skills": (_SKILL, f"*/{_SKILL}"),
}


def hooks_of(
    draft: Draft, declaration: Node, folder: str | None, reads_defaults: bool
) -> Entry | None:
    """As one setting, so that it is no change to move a hook from one file to another."""
    named = one_or_many(declaration.get("hooks"))
    tables = [node for node in named if isinstance(node, Mapping)]
    if folder is None:
        return entries_of(declaration).get("hooks")
    paths = paths_in(draft, declaration.get("hooks"), folder)
    if reads_defaults:
        paths.insert(0, join(folder, _HOOKS_FILE))
    tables += _hook_files(draft, paths)

    events: dict[str, Entry] = {}
    for key, groups in (entry for table in tables for entry in _events_in(table)):
        earlier = one_or_many(events[key.text].value) if key.text in events else []
        events[key.text] = Entry(key, Sequence(key.source, [*earlier, *one_or_many(groups)]))
    if not events:
        return None
    first_key = next(iter(events.values())).key
    return Entry(first_key, Mapping.of(first_key.source, events))


def _hook_files(draft: Draft, paths: list[str]) -> Iterator[Mapping]:
    for path in dict.fromkeys(paths):
        draft.consulted.add(path)
        if draft.workspace.files.is_listed(path):
            source = draft.workspace.source(path, "json")
            draft.sources.setdefault(source, None)
            if isinstance(source.root, Mapping):
                yield source.root


def _events_in(table: Mapping) -> Iterator[Entry]:
    """A file wraps its events in `hooks`, and a manifest need not."""
    for name, entry in table.entries.items():
        if name == "hooks":
            yield from entries_of(entry.value).values()
        elif name not in ("description", "$schema"):
            yield entry


def other_files(
    draft: Draft, declaration: Node, folder: str, reads_defaults: bool
) -> dict[str, Entry]:
    """Each as a setting, by its path in the plugin."""
    named = [paths_in(draft, declaration.get(key), folder) for key in _KEYS_FOR_OTHER_FILES]
    names = [draft.workspace.files.relative(path, folder) for paths in named for path in paths]
    if reads_defaults:
        names += _OTHER_FILES
    settings = {}
    for name in names:
        path = join(folder, name)
        draft.consulted.add(path)
        if draft.workspace.files.is_listed(path):
            source = draft.workspace.source(path, "json")
            draft.sources.setdefault(source, None)
            if source.root:
                settings[name] = Entry(scalar_at(source.root.span, name), source.root)
    return settings


def read_markdown(
    draft: Draft, declaration: Node, folder: str, plugin: Plugin | None, reads_defaults: bool
) -> None:
    for key, patterns in _PATTERNS.items():
        format = front_matter.IN_A_PLUGIN[key]
        format = format._replace(client=format.client._replace(plugin=plugin))
        places = paths_in(draft, declaration.get(key), folder)
        if reads_defaults:
            places.append(join(folder, key))
        if reads_defaults and key == "skills":
            places.append(join(folder, _SKILL))
        if key == "commands":
            places += _read_command_table(draft, declaration, folder, format)
        draft.consulted.update(places)
        found = [path for place in places for path in _files_at(draft.workspace, place, patterns)]
        for path in dict.fromkeys(found):
            if not is_found_by_a_walk(draft.workspace, path):
                _read_file(draft, format, path)


def paths_in(draft: Draft, named: Node | None, folder: str) -> list[str]:
    """Those of the paths under a key that may be read."""
    texts = [node for node in one_or_many(named) if isinstance(node, Scalar)]
    return [
        join(folder, node.text)
        for node in texts
        if may_follow(draft, node, join(folder, node.text))
    ]


def may_follow(draft: Draft, named: Scalar, path: str) -> bool:
    """Outside the repository, a path could lead to private files, or to the whole disk."""
    if named.text.startswith("/"):
        message = "this path is absolute, so it is not in the plugin, and is not checked"
    elif not draft.workspace.stays_inside(path, draft.project_folder):
        message = "this path leads out of the repository, so it is not checked"
    else:
        return True
    help = "name a path inside the plugin, starting with `./`"
    draft.missing_files.append(Fault(named.span, message, help, "error"))
    return False


def _files_at(workspace: Workspace, place: str, patterns: tuple[str, ...]) -> list[str]:
    if not workspace.is_folder(place):
        return [place] if workspace.files.is_listed(place) else []
    return [path for pattern in patterns for path in expand(workspace.files, place, pattern)]


def _read_command_table(draft: Draft, declaration: Node, folder: str, format: Format) -> list[str]:
    """`commands` may map each name to its file and its `allowedTools`. This gives the files."""
    paths = []
    for name, (key, command) in declaration.entries_at("commands").items():
        if allowed := command.get("allowedTools"):
            session = Session(
                name=f"command {name}",
                path=draft.path,
                client=format.client,
                span=key.span,
                servers={},
                settings={"allowed-tools": Entry(key, allowed)},
                rules_about_servers=about_servers(allowed),
            )
            draft.sessions.append(with_plugins_servers(draft.workspace, session))
        paths += paths_in(draft, command.get("source"), folder)
    return paths


def _read_file(draft: Draft, format: Format, path: str) -> None:
    """Read it as a walk would, though it is not in one of the usual places."""
    anywhere = format._replace(is_in_place=lambda workspace, path: True)
    document = format.read(draft.workspace, anywhere, path, {})
    draft.absorb(document)
    draft.sessions += document.sessions
