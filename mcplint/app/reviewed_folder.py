"""Keeps the code of the folder under review out of a review's servers."""

import os

from mcplint.app.subject import Subject
from mcplint.base.errors import CannotProceed
from mcplint.base.words import quote
from mcplint.launch.plan import LaunchOptions
from mcplint.values.script_paths import script_paths


def without_reviewed_code(subject: Subject, options: LaunchOptions) -> LaunchOptions:
    """The servers start elsewhere, so only a full path or `PATH` can lead into that folder."""
    files, session = subject.workspace.files, subject.sessions[0]
    folder = files.real_path(options.directory or session.directory)

    def is_inside(path: str) -> bool:
        return folder in files.folders_above(files.real_path(path))

    # Such a folder is the user's own, and its settings could name any command anyway.
    if is_inside(subject.document.path) or is_inside(options.environ.get("HOME", "/")):
        return options
    for server in session.servers.values():
        for script in script_paths(list(server.command_line.words)) if server.command_line else ():
            path = os.path.join(script.folder, script.word.text)
            if os.path.isabs(path) and is_inside(path):
                raise CannotProceed(
                    f"the server {quote(server.name)} would run {quote(path)}, which is in the "
                    "folder under review. Install it elsewhere."
                )
    searched = options.environ.get("PATH", "").split(os.pathsep)
    kept = [each for each in searched if os.path.isabs(each) and not is_inside(each)]
    if kept == searched or "PATH" not in options.environ:
        return options
    return options._replace(environ={**options.environ, "PATH": os.pathsep.join(kept)})
