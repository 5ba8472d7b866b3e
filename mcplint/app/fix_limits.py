"""What a fix may do: which files it may rewrite, and that it must not widen a grant."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from mcplint.base.paths import join
from mcplint.clients.table import FORMATS
from mcplint.config.settings import Config
from mcplint.files.system import FileSystem
from mcplint.files.unsaved import Unsaved
from mcplint.formats.format import Inputs
from mcplint.formats.workspace import Workspace
from mcplint.grants.changes import Change
from mcplint.grants.compare import compare
from mcplint.grants.summary import summaries_of
from mcplint.loading.documents import STDIN, Target, load
from mcplint.loading.recognition import format_at
from mcplint.model.document import Document
from mcplint.model.server import Server
from mcplint.syntax.tree import Source, Span

_MARKS_AS_OFF = {"disabled": "true", "disable": "true", "enabled": "false", "enable": "false"}
_APPROVES_TOOLS = ("all-tools", "tools-added", "tools-unasked")


class FixLimits:
    """The `Judge` of the fixer."""

    def __init__(
        self, files: FileSystem, config: Config, paths: Iterable[str], targets: Iterable[Target]
    ) -> None:
        self._files = files
        self._config = config
        self._excluded = config.excluded()
        self._named = {files.real_path(path) for path in paths}
        self._of_given_kind = {
            target.path for target in targets if target.kind or target.kind_if_unread
        }

    def may_rewrite(self, path: str, documents: Sequence[Document]) -> bool:
        """A file is judged by where its links lead, since that is what gets written."""
        if any(map(self._is_guessed, documents)):
            return False
        if any(_is_a_file_of_jobs(path, document) for document in documents):
            return False
        if path == STDIN:
            return True
        real_path = self._files.real_path(path)
        is_named = not self._named.isdisjoint(self._files.folders_above(real_path))
        if not is_named or self._is_excluded(path, real_path):
            return False
        return not self._serves_two_clients(path, real_path, documents)

    def widened(
        self, before: Source, after: Source, documents: Sequence[Document], may_enable: bool
    ) -> list[Span]:
        """By the comparison of `diff`. With `may_enable`, what is written may come into effect."""
        old = _read_with(before, tuple(documents), self._files)
        new = _read_with(after, tuple(documents), self._files)
        changes = [
            entry.change
            for entry in compare(summaries_of(old), summaries_of(new)).changes
            if entry.change.effect == "widens" and not (may_enable and _only_enables(entry.change))
        ]
        old_servers = {server.name: server for document in old for server in document.servers}
        names = {change.server for change in changes}.union(_revived(old, new))
        return [_place_of(old_servers.get(name or ""), before) for name in names]

    def _is_guessed(self, document: Document) -> bool:
        """Many clients write the same JSON, so only its path or the user can say whose it is."""
        format = FORMATS.get(document.kind or "")
        if format is None or not format.takes_other_json or document.path in self._of_given_kind:
            return False
        return format_at(self._files.absolute(document.path)) is None

    def _is_excluded(self, path: str, real_path: str) -> bool:
        if self._excluded is None:
            return False
        files, folder = self._files, self._config.folder
        linked_to = join(folder, files.relative(real_path, files.real_path(folder)))
        return self._excluded.matches(files.absolute(path)) or self._excluded.matches(linked_to)

    def _serves_two_clients(self, path: str, real_path: str, documents: Sequence[Document]) -> bool:
        """The other client's name for the file need not be among those that are checked."""
        files = self._files
        if len({document.client.name for document in documents if document.client}) > 1:
            return True
        usual_places = {
            join(document.project_folder, claimed)
            for document in documents
            if document.path == path
            for format in FORMATS.values()
            for claimed in format.paths
        }
        names = [real_path] + [
            files.absolute(place)
            for place in usual_places
            if files.exists(place) and files.real_path(place) == real_path
        ]
        formats = [format_at(name) for name in [files.absolute(path), *names]]
        return len({format.kind for format in formats if format}) > 1


def _is_a_file_of_jobs(path: str, document: Document) -> bool:
    """Its values pass through GitHub's expressions and a shell, which no trial of a fix sees."""
    has_agents = any(session.in_ci for session in document.sessions)
    of_jobs = [each.path for each in document.sources if each.is_yaml and each.body_start is None]
    return has_agents and path in of_jobs


@lru_cache(maxsize=2)  # each trial asks for the old text again
def _read_with(
    source: Source, documents: tuple[Document, ...], files: FileSystem
) -> list[Document]:
    """The documents as `diff` would read them, if one of their files had this text."""
    texts = {each.path: each for document in documents for each in document.sources if each.text}
    texts[source.path] = source
    data = {path: each.text.encode(errors="surrogatepass") for path, each in texts.items()}
    targets = [Target(document.path, named=True, kind=document.kind) for document in documents]
    inputs: Inputs = documents[0].inputs
    return load(targets, Workspace(Unsaved(files, data)), inputs)


def _only_enables(change: Change) -> bool:
    """A server, a variable or a hook may come into effect. An approval may not."""
    if change.server is not None:
        return change.event not in _APPROVES_TOOLS
    return change.event == "hook-added" or (
        change.event == "setting-changed" and "env" in change.keys
    )


def _revived(old: list[Document], new: list[Document]) -> Iterator[str]:
    """The edited servers that are marked as off, in words that their client does not know.

    Only the fault that is being fixed may have kept such a server from starting.
    """
    before = [_written(server) for document in old for server in document.servers]
    for server in (server for document in new for server in document.servers):
        is_marked_off = any(
            _MARKS_AS_OFF.get(name.lower()) == str(entry.value.value).lower()
            for name, entry in server.fields.items()
        )
        if server.enabled and is_marked_off and _written(server) not in before:
            yield server.name


def _written(server: Server) -> object:
    return server.name, {name: entry.value.value for name, entry in server.fields.items()}


def _place_of(server: Server | None, source: Source) -> Span:
    """All of the file, where the server is not known."""
    if server is None or server.key.source.path != source.path:
        return Span(source, 0, len(source.text))
    ends = [entry.value.span.end for entry in server.fields.values()]
    return Span(source, server.key.span.start, max(ends, default=server.key.span.end))
