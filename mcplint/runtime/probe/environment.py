"""What a client knows when it starts a server, and what of that the server inherits."""

import re
from collections.abc import Mapping

from mcplint.base.paths import join
from mcplint.clients.table import FORMATS
from mcplint.files.system import FileSystem
from mcplint.launch import LaunchOptions, launch_plan
from mcplint.model.client import Client
from mcplint.model.document import Document
from mcplint.model.session import Session
from mcplint.runtime.probe.expansion import Surroundings
from mcplint.syntax.tree import Sequence
from mcplint.values.credentials import evident_secrets

_BASIC = ("HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "TZ", "USER")
_SOUNDS_SECRET = r"(?i)token|secret|passw|key|auth|cred|private|cert"


def surroundings_of(
    document: Document,
    session: Session,
    files: FileSystem,
    environ: Mapping[str, str],
    inputs: Mapping[str, str],
) -> Surroundings:
    client = session.client
    if session.review:  # it gets few variables, and none that holds a GitLab credential
        environ = launch_plan(session, LaunchOptions(environ=environ)).env
    if client.plugin:
        folder = files.absolute(client.plugin.folder)
    elif client.permissions.asks_the_user:
        folder = files.absolute(document.project_folder)
    else:
        folder = files.absolute(session.directory)
    if client.plugin or _is_a_plugin(document, files):
        environ = {**environ, **dict.fromkeys(client.environment.plugin_folder, folder)}
    return Surroundings(environ, {**_default_inputs(session), **inputs}, folder)


def inherited(client: Client, surroundings: Surroundings) -> dict[str, str]:
    """The environment of a process that the client starts, before the file adds to it."""
    environ = surroundings.environ
    if client.environment.inherits == "all":
        kept = dict(environ)
    elif client.environment.inherits == "no-secrets":
        kept = {name: text for name, text in environ.items() if not _may_be_secret(name, text)}
    else:
        kept = {name: environ[name] for name in _BASIC if name in environ}
    return kept | dict.fromkeys(client.environment.project_folder, surroundings.folder)


def _may_be_secret(name: str, text: str) -> bool:
    return bool(re.search(_SOUNDS_SECRET, name) or list(evident_secrets(text)))


def _is_a_plugin(document: Document, files: FileSystem) -> bool:
    marker = FORMATS[document.kind].plugin_folder if document.kind else None
    return marker is not None and files.exists(join(document.project_folder, marker))


def _default_inputs(session: Session) -> dict[str, str]:
    """What an editor would offer as the answer to each of its questions."""
    inputs = session.settings.get("inputs")
    if inputs is None or not isinstance(inputs.value, Sequence):
        return {}
    return {
        item.text_at("id") or "": default.text
        for item in inputs.value.items
        if (default := item.scalar("default"))
    }
