"""The setting `agent` names an agent whose limits then hold for the whole session."""

from dataclasses import replace

from mcplint.base.paths import join
from mcplint.files.expanding import expand
from mcplint.formats.shapes import written_at
from mcplint.formats.workspace import Workspace
from mcplint.model.document import Document
from mcplint.syntax.tree import Entry, Scalar

_FOLDER = ".claude/agents"


def with_main_agent(document: Document, workspace: Workspace, name: Scalar) -> Document:
    """Which files have that name is a setting, as a new or a deleted one can lift the limits."""
    folder = join(document.project_folder, _FOLDER)
    document = replace(document, consulted={*document.consulted, folder})
    if not workspace.is_compared:
        return document
    paths = [
        path.removeprefix(f"{folder}/")
        for path in expand(workspace.files, folder, "**/*.md")
        if _may_be_named(workspace, path, name.text) and not workspace.files.is_ignored(path)
    ]
    files = Entry(name, written_at(name, ", ".join(paths) or "none"))
    sessions = [
        replace(session, settings={**session.settings, "the main agent's file": files})
        for session in document.sessions
    ]
    return replace(document, sessions=sessions)


def _may_be_named(workspace: Workspace, path: str, name: str) -> bool:
    source = workspace.source(path, "front_matter+claude")
    return source.root.text_at("name") == name if source.root else name in source.text
