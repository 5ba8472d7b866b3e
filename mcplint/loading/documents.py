"""From a list of files to documents. Other tools' files give none."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from mcplint import syntax
from mcplint.base.errors import CannotProceed
from mcplint.clients import unread
from mcplint.clients.misplaced import misplaced
from mcplint.clients.table import FORMATS
from mcplint.clients.unread import may_define_servers
from mcplint.files.system import MAX_READ, RepositoryPaths
from mcplint.formats.clues import may_hide_a_key
from mcplint.formats.format import Evidence, Format, Inputs
from mcplint.formats.workspace import Workspace
from mcplint.loading import recognition
from mcplint.model.document import Document
from mcplint.syntax.tree import Scalar, Source

STDIN = "-"
"""The path of text that comes from standard input."""
_JSON_SUFFIXES = (".json", ".jsonc")
_NEVER_YAML = (".md", ".markdown", ".rst", ".toml", ".py", ".js", ".ts", ".go", ".rs", ".sh")


class Target(NamedTuple):
    path: str
    named: bool
    """Asked for by name, and not just met in a walk."""
    kind: str | None = None
    error: OSError | None = None
    """Why a walk could not list this folder."""
    usual_kinds: tuple[str, ...] = ()
    """The formats that keep a user's file here. They stand in for those that claim the path."""
    is_managed: bool = False
    """It is the machine's, and not the user's own."""
    kind_if_unread: str | None = None
    """What it is read as, if no format takes it or finds a grant in it."""


LoadTarget = Callable[[Target, Workspace, Inputs], Document | None]


def read_as(kind: str, workspace: Workspace, path: str, inputs: Inputs) -> Document:
    format = FORMATS[kind]
    return format.read(workspace, format, path, inputs)


def load(
    targets: Iterable[Target], workspace: Workspace, inputs: Inputs, each: LoadTarget | None = None
) -> list[Document]:
    """`each` stands in for `load_target`."""
    targets = list(targets)
    documents = without_parts(_load_with_wholes(targets, workspace, inputs, each or load_target))
    documents += unread_files([target.path for target in targets], documents, workspace)
    passed: dict[str, set[str]] = {}
    for document in documents:
        for path, names in document.passed_inputs.items():
            passed.setdefault(path, set()).update(names)
    return [
        _with_callers_inputs(document, passed[document.path], workspace, inputs)
        if document.path in passed
        else document
        for document in documents
    ]


def unread_files(
    paths: Iterable[str], documents: list[Document], workspace: Workspace
) -> list[Document]:
    """A document for each path that none of these has read, and that may grant something."""
    files, from_the_top = workspace.files, RepositoryPaths(workspace.files)
    read = {source.path for each in documents for source in (each.source, *each.sources)}
    formats: dict[str, Format] = {}
    for path in paths:
        if path in read or path == STDIN:
            continue
        if recognition.is_an_agents_own(f"/{from_the_top.of(path)}"):
            formats[path] = unread.WHOLE_FILE
        elif path not in workspace.without_a_clue and may_define_servers(files, path, MAX_READ):
            formats[path] = unread.SERVERS
    read_through_links = set(map(files.real_path, read)) if formats else ()
    found = [
        format.read(workspace, format, path, {})
        for path, format in formats.items()
        if format is unread.WHOLE_FILE or files.real_path(path) not in read_through_links
    ]
    return list(filter(_is_worth_telling, found))


def _is_worth_telling(document: Document) -> bool:
    is_unreadable = any(source.failure for source in document.sources)
    return bool(
        document.sessions or is_unreadable or misplaced(document.path, document.source.text)
    )


def without_parts(documents: list[Document]) -> list[Document]:
    """Of files that are read together, only the first is a document."""
    parts = {path for document in documents for path in document.parts}
    by_path = {document.path: document for document in documents if document.path not in parts}
    return list(by_path.values())


def _load_with_wholes(
    targets: list[Target], workspace: Workspace, inputs: Inputs, each: LoadTarget
) -> list[Document]:
    """A file that is named brings along the one that it is a part of."""
    workspace.ask_for(target.path for target in targets)
    documents = []
    for target in targets:
        if document := each(target, workspace, inputs):
            documents.append(document)
            whole = document.part_of if target.named and not target.kind else None
            if whole and not workspace.is_asked_for(whole):
                workspace.ask_for([whole])
                documents += filter(None, [each(Target(whole, named=True), workspace, inputs)])
    return documents


def load_one(target: Target, workspace: Workspace, inputs: Inputs) -> Document:
    """The file of `render`, `run` or `config show`, which the user says is one of ours."""
    if document := load_target(target, workspace, inputs):
        return document
    source = workspace.source(target.path, "yaml")
    if format := recognition.format_of_yaml(source, at_least=Evidence.FAINT):
        return read_as(format.kind, workspace, target.path, inputs)
    if source.failure and target.path.endswith(recognition.YAML_SUFFIXES):
        return _unread(source, target)
    raise CannotProceed(f"cannot tell what kind of file {target.path} is. Say so with --kind.")


def _with_callers_inputs(
    document: Document, passed: set[str], workspace: Workspace, inputs: Inputs
) -> Document:
    """A sub-pipeline need not declare what its callers pass in."""
    root = document.source.root
    if document.pipeline is None or document.kind is None or root is None:
        return document
    undeclared = sorted(passed - root.entries_at("inputs").keys())
    if not undeclared:
        return document
    return read_as(document.kind, workspace, document.path, {**dict.fromkeys(undeclared), **inputs})


def load_target(target: Target, workspace: Workspace, inputs: Inputs) -> Document | None:
    if target.kind_if_unread is None:
        return _load_as_usual(target, workspace, inputs)
    usual = _load_as_usual(target._replace(named=False), workspace, inputs)
    is_recognised = usual is not None and usual.kind is not None
    if usual and is_recognised and _grants_anything(usual):
        return usual
    included = read_as(target.kind_if_unread, workspace, target.path, inputs)
    return usual if is_recognised and not included.servers else included


def _grants_anything(document: Document) -> bool:
    if document.servers or document.pipeline:
        return True
    return any(grant.key for session in document.sessions for grant in session.grants)


def _load_as_usual(target: Target, workspace: Workspace, inputs: Inputs) -> Document | None:
    path = target.path
    if target.error:
        return _unread(syntax.unopened(path, target.error), target)
    if target.kind:
        return read_as(target.kind, workspace, path, inputs)
    usual = [_on_one_machine(FORMATS[kind], target.is_managed) for kind in target.usual_kinds]
    usual.sort(key=lambda format: not format.may_decline)
    for format in usual or recognition.formats_at(workspace.files.absolute(path)):
        if document := offer(target, format, workspace, inputs):
            return document

    may_be_yaml = target.named and not path.lower().endswith(_NEVER_YAML)
    if not (may_be_yaml or _is_yaml(path)):
        return None
    try:
        data = workspace.files.read(path)
    except OSError as error:
        return _unread(syntax.unopened(path, error), target)
    document = _load_by_content(target, data, workspace, inputs)
    if document is None and not unread.has_a_clue(path, data):
        workspace.without_a_clue.add(path)
    return document


def _on_one_machine(format: Format, is_managed: bool) -> Format:
    client = format.client._replace(starting=format.client.starting._replace(is_shared=False))
    if not is_managed and client.transports.standing_alone:  # no other file defines its servers
        client = client._replace(transports=client.transports._replace(may_stand_alone=frozenset()))
    return format._replace(client=client)


def offer(target: Target, format: Format, workspace: Workspace, inputs: Inputs) -> Document | None:
    """None if the format declines a file at one of its paths."""
    path = target.path
    if format.is_in_place and not format.is_in_place(workspace, path):
        return None
    if format.has_clue:
        try:
            data = workspace.files.read(path)
        except OSError as error:
            return _unread(syntax.unopened(path, error), target)
        is_cut_off = len(data) > MAX_READ
        if not is_cut_off and not format.has_clue(data.replace(b"\0", b"")):  # in UTF-16 too
            return None
    document = format.read(workspace, format, path, inputs)
    return document if format.accepts is None or format.accepts(document) else None


def _load_by_content(
    target: Target, data: bytes, workspace: Workspace, inputs: Inputs
) -> Document | None:
    path = target.path
    is_cut_off = len(data) > MAX_READ
    if is_cut_off or not _is_text(data):
        clues = data.replace(b"\0", b"")  # in UTF-16 too
        if _is_yaml(path) and (format := recognition.format_of_unparsed(clues)):
            return read_as(format.kind, workspace, path, inputs)
        could_be_ours = _is_yaml(path) or _is_json(path) or path == STDIN
        return _unread(workspace.source(path, "yaml", data), target) if could_be_ours else None

    starts_like_json = not _is_yaml(path) and data.lstrip().startswith(b"{")
    format = None
    if _is_json(path) or starts_like_json:
        format = _format_of_json(path, data, workspace)
    if format is None and not _is_json(path):
        format = _format_of_yaml(path, data, workspace)
    return read_as(format.kind, workspace, path, inputs) if format else None


def _format_of_json(path: str, data: bytes, workspace: Workspace) -> Format | None:
    for format in FORMATS.values():
        may_have_the_key = f'"{format.servers_key}"'.encode() in data or may_hide_a_key(data)
        if not format.takes_other_json or not may_have_the_key:
            continue
        root = workspace.source(path, format.syntax, data).root
        servers = root.get(format.servers_key) if root else None
        # In a plugin's manifest, the key may hold the path of another file.
        points_elsewhere = isinstance(servers, Scalar) and servers.text.endswith(".json")
        is_broken = root is None and format.servers_key.encode() in data
        if is_broken or (servers and not points_elsewhere):
            return format
    return None


def _format_of_yaml(path: str, data: bytes, workspace: Workspace) -> Format | None:
    if not recognition.worth_parsing(data):
        return None
    source = workspace.source(path, "yaml", data)
    if source.failure:
        return recognition.format_of_unparsed(data)
    return recognition.format_of_yaml(source)


def _is_yaml(path: str) -> bool:
    return path.lower().endswith(recognition.YAML_SUFFIXES)


def _is_json(path: str) -> bool:
    return path.lower().endswith(_JSON_SUFFIXES)


def _is_text(data: bytes) -> bool:
    try:
        return "\0" not in data.decode()
    except UnicodeDecodeError:
        return False


def _unread(source: Source, target: Target) -> Document:
    return Document(
        path=source.path,
        source=source,
        sources={source: None},
        consulted={source.path},
        inputs={},
        passed_inputs={},
        may_be_another_tools=not target.named,
    )
