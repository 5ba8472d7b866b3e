"""`command` holds a whole command line.

No shell is involved, so the client looks for an executable named `npx -y some-server`, spaces and
all, and the server never starts. A path with spaces is not reported, and a value that could be
either is a warning. Cursor is reported to split the line itself, so its files are left alone.

Keep the executable in `command`, and move the rest to `args`. `--unsafe-fixes` does so.

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "node notes.js"}}}
```

```json good .mcp.json
{"mcpServers": {"notes": {"command": "node", "args": ["notes.js"]}}}
```
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mcplint.base.paths import folder_of, join
from mcplint.lint.rule import Context, Rule
from mcplint.model.client import Client
from mcplint.model.document import Document
from mcplint.model.faults import Fault, Severity, unsafe
from mcplint.model.server import Server
from mcplint.syntax import edits
from mcplint.syntax.edits import Edit
from mcplint.syntax.tree import Entry, Node, Scalar, Sequence, Span
from mcplint.values.arguments import program_name, split_words
from mcplint.values.commands import LAUNCHERS
from mcplint.values.variables import UNKNOWN, blank_references

_EXECUTABLE = r"\.(?:exe|cmd|bat|sh|py|js)\Z|bin/[^/]+\Z"
# A word that starts like a flag, a path, a package or a quoted text.
_ARGUMENT = r"(?:^| )(?:--?[A-Za-z]|[/@\"']|\.\.?/|[A-Za-z]:/)"
_WINDOWS_LINE = r"(?i)(?P<program>[a-z]:[\\/].*?\.(?:exe|cmd|bat)) (?P<arguments>.*)"
_PATH_WITH_A_SPACE = r"\S*[/\\]\S* +[^-\s]\S*[/\\]"
_SHELL_SYNTAX = r"[&|;<>`\n]|^\w+="


class _CommandFields(NamedTuple):
    command: Entry
    args: Entry | None


class _SplitLine(NamedTuple):
    program: str
    arguments: list[str]


def applies_to(client: Client) -> bool:
    return not client.starting.splits_command


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    shared_commands = None
    for server in document.servers:
        command = server.command
        if not command or " " not in command.text:
            continue
        if server.client.starting.command_is_a_list and "command" in server.malformed:
            continue  # `schema` asks for the list
        severity = _severity(blank_references(command.text).split())
        if not severity or context.files.exists(join(folder_of(document.path), command.text)):
            continue
        if shared_commands is None:
            shared_commands = _shared_commands(document)
        edit = None if command.written in shared_commands else _move_arguments(server, command)
        help = "keep the executable in `command`, and move the rest to `args`"
        if server.client.starting.command_is_a_list:
            help = "give the executable and each argument an entry of its own"
        yield Fault(
            command.span,
            "`command` holds arguments, and the whole text is taken as the executable's name",
            help,
            severity,
            fix=unsafe(edit, enables=True),
        )


def _severity(words: list[str]) -> Severity | None:
    """None for what looks like a path with spaces."""
    if len(words) < 2:
        return None
    first = words[0].replace("\\", "/")
    rest = " ".join(words[1:]).replace("\\", "/")
    if re.search(_ARGUMENT, rest) or any(re.search(_EXECUTABLE, word) for word in words[:-1]):
        return "error"

    is_launcher = program_name(first) in LAUNCHERS
    if "/" not in first:
        starts_like_a_folder = first[0].isupper() or first[0] == UNKNOWN
        is_path = starts_like_a_folder and "/" in rest and not is_launcher
        return None if is_path else "error"
    if "/" in rest or not rest[0].islower():
        return None
    return "error" if is_launcher else "warning"


def _shared_commands(document: Document) -> set[Node]:
    """Commands whose split would change another server, by an alias, a merge or inheritance."""
    written = {
        _CommandFields(server.fields["command"], server.fields.get("args"))
        for server in document.servers
        if "command" in server.fields
    }
    command_uses = Counter(fields.command.value for fields in written)
    args_uses = Counter(fields.args.value for fields in written if fields.args)
    sources_with_merges = {source for source in document.sources if "<<:" in source.text}

    shared = _overridden_commands(document)
    for fields in written:
        command = fields.command.value
        shares_args = fields.args is not None and args_uses[fields.args.value] > 1
        if command_uses[command] > 1 or shares_args or command.source in sources_with_merges:
            shared.add(command)
    return shared


def _overridden_commands(document: Document) -> set[Node]:
    """Global commands that a project replaces. It would inherit their new `args`."""
    overridden = set()
    for server in document.servers:
        inherited = server.base.fields.get("command") if server.base else None
        if inherited and server.fields.get("command") != inherited:
            overridden.add(inherited.value)
    return overridden


def _move_arguments(server: Server, command: Scalar) -> Edit | None:
    """One edit that covers `command`, and `args` too when the server has them."""
    line = _split(command.text)
    if line is None or not line.arguments or server.base:
        return None
    new_command = edits.replace(command, line.program)
    if new_command is None:
        return None
    if server.client.starting.command_is_a_list:
        return Edit(command.span, ", ".join(map(edits.string, [line.program, *line.arguments])))
    if "args" not in server.fields:
        entry = edits.entry_after(server.fields["command"].key, "args", _as_list(line.arguments))
        return Edit(new_command.span, new_command.text + entry) if entry else None
    new_args = _prepend_to_args(server, line.arguments)
    return _as_one_edit(new_command, new_args) if new_args else None


def _split(text: str) -> _SplitLine | None:
    """None if the line needs a shell, or if it is not clear where the program's path ends."""
    if re.search(_SHELL_SYNTAX, blank_references(text)):
        return None
    if windows := re.fullmatch(_WINDOWS_LINE, text):
        return _SplitLine(windows["program"], split_words(windows["arguments"]))
    program, *arguments = split_words(text)
    path_may_go_on = re.match(_PATH_WITH_A_SPACE, text[:1000])
    if " " in program or (path_may_go_on and not re.search(_EXECUTABLE, program)):
        return None
    return _SplitLine(program, arguments)


def _prepend_to_args(server: Server, arguments: list[str]) -> Edit | None:
    existing = server.fields["args"].value
    if not isinstance(existing, Sequence):
        return None
    if not server.args:
        return Edit(existing.span, _as_list(arguments))
    insertions = [edits.insert_item(server.args[0], text) for text in arguments]
    if insertions[0] is None:
        return None
    return Edit(insertions[0].span, "".join(edit.text for edit in insertions if edit))


def _as_list(texts: list[str]) -> str:
    return "[" + ", ".join(map(edits.string, texts)) + "]"


def _as_one_edit(one: Edit, other: Edit) -> Edit:
    first, second = sorted([one, other], key=lambda edit: edit.span.start)
    source = one.span.source
    between = source.text[first.span.end : second.span.start]
    whole = Span(source, first.span.start, second.span.end)
    return Edit(whole, first.text + between + second.text)


RULE = Rule(
    id="command-has-arguments",
    topic="starting",
    severity="error",
    manual=__doc__,
    applies_to=applies_to,
    check_document=check_document,
)
