"""Follows what starts by itself into the repository. A file is hashed, and never run."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mcplint.analysis.self_starting import self_starting
from mcplint.analysis.sources import command_lines
from mcplint.base.digests import digest_of, digest_of_bytes
from mcplint.base.errors import CannotProceed
from mcplint.base.paths import folder_of, join, name_of, with_parents
from mcplint.clients.table import FORMATS
from mcplint.clients.unread import is_prose
from mcplint.files.expanding import expand
from mcplint.files.system import MAX_READ, FileSystem
from mcplint.files.walking import ignored_by_git
from mcplint.formats.shapes import scalar_at
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document
from mcplint.model.grants import Effect
from mcplint.model.server import Server
from mcplint.syntax.tree import Node, Span, entries_of, one_or_more_scalars
from mcplint.values.commands import CommandLine, read_script
from mcplint.values.started_files import files_of_module, is_code, started_files

LINK, SUBMODULE, NAME = "link", "submodule", "name"
"""What a digest can be of, beside a file's text or a part of it."""
# All up to the end of the last variable or substitution, which may stand for any folder
_COMPUTED_START = r"(?s).*(?:\$\{.*?\}+|\$\(.*\)|\$\w+|`|%\w+%|\{\w+:.*?\})"
_IN_A_HOME = r"~|\$\{?(?:env:)?(?:HOME|userHome|USERPROFILE)\b"
_STARTS_A_PACKAGE = ("index.js", "__main__.py", "main.go")
_UV_SOURCES = ("index", "index-url", "extra-index-url", "find-links", "sources")
# Lines of an .npmrc that choose no registry and load no code
_HARMLESS_LINE = rb"(?m)^(?:[#;].*|(?:engine-strict|save-[\w-]+|fund|audit|loglevel)\s*=.*|\s*)\n"
_MOST_FOLDERS = 8


class Followed(NamedTuple):
    """A file, or a part of one, that is a part of some grant."""

    path: str
    part: str
    """Empty for the whole file."""
    digest: str | None
    """None if it is not there."""
    is_code: bool
    """If so, `trusted-code` can cover it."""
    named_at: Span
    document: Document

    @property
    def label(self) -> str:
        """Locks store it."""
        return f"{self.path}#{self.part}" if self.part else self.path


def followed_files(documents: Iterable[Document], files: FileSystem) -> list[Followed]:
    """Each once. What git ignores is in nobody else's checkout, and counts as not there."""
    follower = _Follower(Workspace(files))
    for document in documents:
        follower.follow(document)
    found = list(follower.found.values())
    present = {each.path for each in found if each.digest}
    ignored = ignored_by_git(files, present)
    return [each._replace(digest=None) if each.path in ignored else each for each in found]


class _Origin(NamedTuple):
    """Where a file is named, and the folders from which its path may start."""

    document: Document
    span: Span
    folders: Sequence[str]


class _Follower:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._files = workspace, workspace.files
        self._top = self._files.real_path(".")
        self._submodules = self._files.submodules()
        self._agents: dict[tuple[str, str], dict[str, list[str]]] = {}
        self.found: dict[tuple[str, str], Followed] = {}

    def follow(self, document: Document) -> None:
        own = [document.project_folder, document.plugin_root, folder_of(document.path)]
        if document.client and document.client.permissions.granted_by in ("step", "server"):
            own.append(".")  # its servers start wherever it is run
        for server in dict.fromkeys(document.servers):
            self._follow_server(server, _Origin(document, server.key.span, _folders(own, server)))
        for session in document.sessions:
            plugin = session.client.plugin
            folders = [*own, plugin.folder if plugin else None]
            for hook in self_starting(session):
                self._follow_server(hook, _Origin(document, hook.key.span, _folders(folders, hook)))
            for grant in session.grants:
                is_local = grant.kind == "plugin" and grant.scope.startswith(("./", "../", "file:"))
                if is_local or (grant.key and grant.key.names_files):
                    origin = _Origin(document, grant.span, list(filter(None, folders)))
                    self._follow_settings(grant.scope.removeprefix("file:"), origin)
            if (
                plugin
                and session.client.role == "plugin"
                and any(grant.kind == "hook" for grant in session.grants)
            ):
                self._follow_hooks_folder(_Origin(document, session.span, [plugin.folder]))
            if session.client.role == "agent":
                self._note_namesakes(document)

    def _follow_hooks_folder(self, origin: _Origin) -> None:
        """All the code in a plugin's `hooks` is there for its hooks to run."""
        for path in expand(self._files, origin.folders[0], "hooks/**/*"):
            if not is_prose(path) and not path.endswith(".json"):
                self._note_file(path, origin, is_code=True)

    def _follow_server(self, server: Server, origin: _Origin) -> None:
        if not server.enabled:
            return
        for line in command_lines(server):
            self._follow_line(line, origin)
        for name in server.client.environment.files:
            self._follow_settings(name, origin)
        for value in server.values:
            if value.field == "envFile":
                self._follow_settings(value.node.text, origin)
            elif value.field == "env":
                for word in filter(is_code, re.split(r"[\s=]", value.node.text)):
                    self._follow_code(word, origin)

    def _follow_line(self, line: CommandLine, origin: _Origin) -> None:
        started = started_files(line)
        moved = [path for folder in started.folders for path in _paths(folder, origin)]
        folders = [*origin.folders, *filter(self._files.is_folder, moved)]
        origin = origin._replace(folders=list(dict.fromkeys(folders))[:_MOST_FOLDERS])
        for name in started.code:
            self._follow_code(name, origin)
        above = ["."] if origin.document.starts_in_its_project else []
        for name in started.settings:
            self._follow_settings(name, origin._replace(folders=[*origin.folders, *above]))
        for folder in origin.folders:
            for name in started.scripts:
                self._follow_script(folder, name, origin)
            for name in started.entry_points:
                self._follow_entry_point(folder, name, origin)

    def _follow_code(self, name: str, origin: _Origin) -> None:
        for path in _paths(name, origin):
            if self._files.is_folder(path):
                self._follow_package(path, origin._replace(folders=[path]))
            else:
                self._note_file(path, origin, is_code=True)

    def _follow_package(self, folder: str, origin: _Origin) -> None:
        """A folder that is run, as in `node .`."""
        manifest, entries = join(folder, "package.json"), list(_STARTS_A_PACKAGE)
        for key in ("main", "bin"):
            node = self._part(manifest, key)
            self._note_part(manifest, key, node, origin)
            named = [node, *(entry.value for entry in entries_of(node).values())]
            entries += [file.text for each in named for file in one_or_more_scalars(each)]
        self._follow_entry_files(entries, origin)

    def _follow_entry_files(self, names: Iterable[str], origin: _Origin) -> None:
        for path in (path for name in names for path in _paths(name, origin)):
            self._note_file(path, origin, is_code=True)

    def _follow_settings(self, name: str, origin: _Origin) -> None:
        for path in _paths(name, origin):
            self._note_file(path, origin, is_code=False)

    def _follow_script(self, folder: str, name: str, origin: _Origin) -> None:
        """With its `pre` and `post` scripts, and what each of them starts."""
        for file, table in (("package.json", "scripts"), ("deno.json", "tasks")):
            path = join(folder, file)
            for script in (f"pre{name}", name, f"post{name}"):
                node = self._part(path, table, script)
                if self._note_part(path, f"{table}.{script}", node, origin):
                    for text in one_or_more_scalars(node):
                        line = read_script(scalar_at(text.span, text.text))
                        self._follow_line(line, origin._replace(folders=[folder]))

    def _follow_entry_point(self, folder: str, name: str, origin: _Origin) -> None:
        path = join(folder, "pyproject.toml")
        for key in _UV_SOURCES:
            node = self._part(path, "tool", "uv", key)
            self._note_part(path, f"tool.uv.{key}", node, origin, is_code=False)
        node = self._part(path, "project", "scripts", name)
        if self._note_part(path, f"project.scripts.{name}", node, origin):
            for text in one_or_more_scalars(node):
                modules = files_of_module(text.text.partition(":")[0])
                self._follow_entry_files(modules, origin._replace(folders=[folder]))

    def _part(self, path: str, *keys: str) -> Node | None:
        if not self._workspace.exists(path) or self._submodule_of(path):
            return None
        syntax = "toml" if path.endswith(".toml") else "json+comments+commas"
        source = self._workspace.source(path, syntax)
        if source.failure:
            raise _cannot_follow(path, source.failure.message)
        node = source.root
        for key in keys:
            node = node.get(key) if node else None
        return node

    def _note_part(
        self, path: str, part: str, node: Node | None, origin: _Origin, is_code: bool = True
    ) -> bool:
        """Whether it is there, and was not met before."""
        is_new = (path, part) not in self.found
        self._note(path, part, digest_of(repr(node.value)) if node else None, origin, is_code)
        self._note_the_way(path, origin)
        return is_new and node is not None

    def _note_file(self, path: str, origin: _Origin, is_code: bool) -> None:
        target = self._note_the_way(path, origin)
        if target and (target, "") not in self.found:
            self._note(target, "", self._digest_at(target), origin, is_code)

    def _note_the_way(self, path: str, origin: _Origin) -> str | None:
        """Where its links lead. None if that is out of the repository, or into a submodule."""
        target = self._files.relative(self._files.real_path(path), self._top)
        is_outside = target.startswith("../")
        leads_to = min(target, self._files.real_path(path), key=len) if is_outside else target
        self._note(path, LINK, digest_of(leads_to) if target != path else None, origin)
        if submodule := self._submodule_of(target):
            self._note(submodule, SUBMODULE, self._submodules[submodule], origin, is_code=True)
        return None if is_outside or submodule else target

    def _submodule_of(self, path: str) -> str | None:
        return next(filter(self._submodules.__contains__, with_parents(path)), None)

    def _digest_at(self, path: str) -> str | None:
        files = self._files
        if files.is_folder(path):
            inside = {each for each in expand(files, path, "**/*") if not is_prose(each)}
            shared = sorted(inside - ignored_by_git(files, inside))
            return digest_of([[each, self._digest_at(each)] for each in shared]) if shared else None
        if not files.exists(path):
            return None
        try:
            data = files.read(path)
        except OSError as error:
            raise _cannot_follow(path, (error.strerror or "").lower()) from None
        if len(data) > MAX_READ:
            raise _cannot_follow(path, "it is larger than 64 MiB")
        if name_of(path) == ".npmrc":
            data = re.sub(_HARMLESS_LINE, b"", data + b"\n")
            return digest_of_bytes(data) if data else None
        return digest_of_bytes(data)

    def _note_namesakes(self, document: Document) -> None:
        """Of two agents with one name, only one is used. It may be the one without the limits."""
        assert document.kind
        place = document.project_folder, document.kind
        if place not in self._agents:
            self._agents[place] = self._agents_by_name(*place)
        name = _name_of_agent(self._workspace, document.path, document.kind)
        alike = self._agents[place].get(name, [])
        grants = (grant for session in document.sessions for grant in session.grants)
        if len(alike) > 1 or any(grant.effect is Effect.DENY for grant in grants):
            origin = _Origin(document, document.source.character(0), ())
            digest = digest_of(alike) if len(alike) > 1 else None
            self._note(document.project_folder, f"{NAME} {name}", digest, origin)

    def _agents_by_name(self, project: str, kind: str) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for pattern in FORMATS[kind].paths:
            for path in expand(self._files, project, pattern):
                found.setdefault(_name_of_agent(self._workspace, path, kind), []).append(path)
        return found

    def _note(
        self, path: str, part: str, digest: str | None, origin: _Origin, is_code: bool = False
    ) -> None:
        followed = Followed(path, part, digest, is_code, origin.span, origin.document)
        self.found.setdefault((path, part), followed)


def digests_by_label(followed: Iterable[Followed]) -> Mapping[str, str]:
    return {each.label: each.digest for each in followed if each.digest}


def _name_of_agent(workspace: Workspace, path: str, kind: str) -> str:
    root = workspace.source(path, FORMATS[kind].syntax).root
    return (root.text_at("name") if root else None) or os.path.splitext(name_of(path))[0]


def _folders(own: Sequence[str | None], server: Server) -> list[str]:
    folders = list(dict.fromkeys(filter(None, own)))
    cwd = [value.node.text for value in server.values if value.field == "cwd"]
    moved = [join(folder, _relative(text) or ".") for text in cwd for folder in folders]
    return folders + moved


def _relative(name: str) -> str | None:
    """A variable at its start is taken to be a folder of the project. None if it is elsewhere."""
    name = name.replace("\\", "/")
    if re.match(_IN_A_HOME, name) or re.search(r"^/|[\0-\x1f\ud800-\udfff]", name):
        return None
    computed = re.match(_COMPUTED_START, name)
    return (name[computed.end() :].lstrip("/") if computed else name) or None


def _paths(name: str, origin: _Origin) -> Iterator[str]:
    default = re.fullmatch(r"\$\{\w+:-(.+)\}", name)
    relative = _relative(default[1] if default else name)
    if relative and len(relative) < 1024:
        starts = [*origin.folders, "."] if "$" in name else origin.folders
        paths = dict.fromkeys(join(folder, relative) for folder in starts)
        yield from (path for path in paths if not f"{path}/".startswith("../"))


def _cannot_follow(path: str, cause: str) -> CannotProceed:
    return CannotProceed(f"{path} decides what starts by itself, and cannot be read: {cause}.")
