"""Finds the scripts that servers and hooks run, and that the repository does not have."""

import re
from collections.abc import Iterator

from mcplint.analysis.sources import command_lines
from mcplint.base.paths import join
from mcplint.files.system import FileSystem
from mcplint.files.walking import is_ignored
from mcplint.model.document import Document
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.values.arguments import Word, is_computed, names
from mcplint.values.script_paths import ScriptPath, script_paths

_PLUGIN_ROOT = "${CLAUDE_PLUGIN_ROOT}"
# The ways to name the project's folder, each with the form of variable that a client must fill.
_PROJECT_FOLDERS = {
    "${workspaceFolder}": "${workspaceFolder}",
    "${CLAUDE_PROJECT_DIR:-.}": "${V:-d}",
}
# Absolute, in a home folder, a URL, a Windows path, a pattern, or no path at all
_NOT_A_PLAIN_PATH = r"^[/~]|[:\\*?<>\x00-\x1f\ud800-\udfff]"
_STARTS_OF_A_HOOK = r"\$\{?(?:(?:CLAUDE|GEMINI)_PROJECT_DIR|CLAUDE_PLUGIN_ROOT)\}?/"
_MADE_BY_INSTALLING = names("node_modules .venv venv")
_MOVES_UV = "UV_WORKING_DIR"
_WINDOWS_ENDINGS = (".exe", ".cmd", ".bat")
_RUN_TYPESCRIPT = names("tsx ts-node bun")


def missing_scripts(server: Server, document: Document, files: FileSystem) -> Iterator[Word]:
    """Each is the path from the repository's root, at the value that names it."""
    if server.command is None or _MOVES_UV in server.text or _MOVES_UV in server.env:
        return
    words = [Word(node.text, node) for node in (server.command, *server.args)]
    for script in script_paths(words):
        if path := _resolved(script, server, document):
            yield from _if_missing(path, script, document, files)


def missing_hook_scripts(
    hook: Server, session: Session, document: Document, files: FileSystem
) -> Iterator[Word]:
    """Only a line of one command is certain. A longer one may first test for the file."""
    plugin = session.client.plugin
    for line in command_lines(hook):
        if re.search(r"[;&|\n]", hook.text) or len(line.commands) < 2:
            continue
        for script in script_paths(line.commands[1]):
            start = re.match(_STARTS_OF_A_HOOK, script.word.text)
            rest = script.word.text[start.end() if start else 0 :]
            if start and "PLUGIN" in start[0]:
                folder = plugin.folder if plugin else None
            else:
                folder = document.project_folder if document.starts_in_its_project else None
            is_plain = not is_computed(rest) and not re.search(_NOT_A_PLAIN_PATH, rest)
            if folder and is_plain and script.folder == "." and not (plugin and not start):
                yield from _if_missing(join(folder, rest), script, document, files)


def _if_missing(
    path: str, script: ScriptPath, document: Document, files: FileSystem
) -> Iterator[Word]:
    if not any(map(files.is_listed, _spellings(path, script.program))):
        repository = _repository_of(document.project_folder, files)
        if repository and _belongs_in(repository, files.absolute(path), files):
            yield Word(files.relative(path, repository), script.word.node)


def _resolved(script: ScriptPath, server: Server, document: Document) -> str | None:
    folder = document.project_folder if document.starts_in_its_project else None
    if "cwd" in server.fields:
        moved = _cwd(folder, server, document)
        # Systems differ on whether a command is sought before the folder changes, or after.
        folder = moved if script.program or moved == folder else None
    folder = _joined(folder, script.folder, server, document)
    return _joined(folder, script.word.text, server, document)


def _cwd(folder: str | None, server: Server, document: Document) -> str | None:
    """A `cwd` that the client ignores is the fault of `ignored-setting`."""
    heeded = [value.node.text for value in server.values if value.field == "cwd"]
    return _joined(folder, heeded[0], server, document) if heeded else None


def _joined(folder: str | None, text: str, server: Server, document: Document) -> str | None:
    """None stands for a place that is not known."""
    first, slash, rest = text.partition("/")
    forms = server.client.variables.forms
    if first == _PLUGIN_ROOT and "${V}" in forms:
        plugin = server.client.plugin
        folder, text = plugin.folder if plugin else document.plugin_root, f".{slash}{rest}"
    elif _PROJECT_FOLDERS.get(first) in forms and document.starts_in_its_project:
        folder, text = document.project_folder, f".{slash}{rest}"
    if folder is None or is_computed(text) or re.search(_NOT_A_PLAIN_PATH, text):
        return None
    return join(folder, text)


def _spellings(path: str, program: str) -> list[str]:
    if not program:
        return [path, *(path + ending for ending in _WINDOWS_ENDINGS)]
    if program in _RUN_TYPESCRIPT:  # `server.js` finds `server.ts`
        return [path, re.sub(r"js$", "ts", path)]
    return [path]


def _repository_of(project: str, files: FileSystem) -> str | None:
    """A copy that was made without `.git` still says what git would ignore."""
    if root := files.repository_root(project):
        return root
    return files.absolute(project) if files.exists(f"{project}/.gitignore") else None


def _belongs_in(repository: str, path: str, files: FileSystem) -> bool:
    """Whether git would hold a file at this path."""
    parts = files.relative(path, repository).split("/")
    if ".." in parts or _MADE_BY_INSTALLING.intersection(parts):
        return False
    folder = repository
    for part in parts[:-1]:
        if not files.is_listed(f"{folder}/{part}"):
            break
        if _may_be_filled_later(folder, part, repository, files):
            return False
        folder = f"{folder}/{part}"
    return not is_ignored(files, repository, path)


def _may_be_filled_later(folder: str, name: str, repository: str, files: FileSystem) -> bool:
    """A link, or a submodule that is not checked out."""
    try:
        if files.list_folder(folder).get(name) != "folder":
            return True
        is_empty = not files.list_folder(f"{folder}/{name}")
        return is_empty and files.exists(f"{repository}/.gitmodules")
    except OSError:
        return True
