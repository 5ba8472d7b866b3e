"""A file that has no servers, such as one of hooks. Its table of keys is all there is to it."""

import re
from collections.abc import Callable

from mcplint.formats.client_file import project_folder
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format, Inputs
from mcplint.formats.keys import SHELL_LINE, SHELL_LINES
from mcplint.formats.shapes import list_setting, scalar_at
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Client, Permissions, Starting
from mcplint.model.document import Document
from mcplint.model.grants import Keys
from mcplint.syntax.tree import Entry, Sequence, Source, Span, entries_of

Settings = dict[str, Entry]


def as_written(draft: Draft) -> Settings:
    """A file that is one list has that under `list`."""
    root = draft.source.root
    return (
        list_setting("list", root.items) if isinstance(root, Sequence) else dict(entries_of(root))
    )


def settings_file(
    kind: str,
    client: str,
    role: str,
    paths: tuple[str, ...],
    keys: Keys,
    basis: str,
    syntax: str = "json+comments+commas",
    settings_of: Callable[[Draft], Settings] = as_written,
) -> Format:
    """The row for the table of formats. `role` is a word for the file, such as `hooks`."""

    def read(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
        draft = Draft(workspace, format, path)
        draft.project_folder = project_folder(format, path)
        draft.starts_in_its_project = True
        if not draft.source.failure:
            draft.add_session(servers={}, settings=settings_of(draft), complete=False)
        return draft.finish({})

    return Format(
        kind=kind,
        client=Client(
            name=client,
            role=role,
            permissions=Permissions(keys=keys),
            starting=Starting(is_shared=True),
        ),
        read=read,
        paths=paths,
        syntax=syntax,
        servers_key="",
        schema_file="settings.json",
        basis=basis,
    )


def shell_lines(source: Source) -> Settings:
    """Those in the body of a skill or a command."""
    if "!`" not in source.text and "`!" not in source.text:  # far quicker than the pattern
        return {}
    lines = []
    for match in re.compile(SHELL_LINE).finditer(source.text, source.body_start or 0):
        start, end = match.span("line" if match["line"] else "block")
        text = source.text[start:end].replace("\r\n", "\n")
        lines.append(scalar_at(Span(source, start, end), text))
    return list_setting(SHELL_LINES, lines)
