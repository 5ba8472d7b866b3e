"""Works out the lock of the files as they are, and writes it."""

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from mcplint.analysis.followed import digests_by_label, followed_files
from mcplint.analysis.secrets import named_scalars
from mcplint.app.discovery import find_targets
from mcplint.app.locked_files import Asked, errors_of, locked_files
from mcplint.app.reading import Reading
from mcplint.app.recorded_checks import checks_of
from mcplint.base.digests import digest_of_file
from mcplint.base.errors import CannotProceed
from mcplint.base.paths import folder_of
from mcplint.clients import unread
from mcplint.config.settings import Config
from mcplint.files.rerooted import rooted_at
from mcplint.files.system import MAX_READ, FileSystem
from mcplint.files.walking import ignored_by_git
from mcplint.files.writing import write_output
from mcplint.formats.workspace import Workspace
from mcplint.grants.changes import DIRECTIONS, FileChange
from mcplint.grants.followed_changes import trusted_by
from mcplint.grants.summary import is_shown_by_its_users, used_by_others
from mcplint.loading.documents import Target, load, unread_files
from mcplint.lock import place_for_lock
from mcplint.lock.changes import changes_since
from mcplint.lock.digests import Data
from mcplint.lock.file import Lock, ToolRecord, read_lock
from mcplint.lock.probed_tools import Records
from mcplint.lock.recording import entry_of
from mcplint.model.document import Document
from mcplint.model.findings import Finding
from mcplint.model.server import Server
from mcplint.values.credentials import secrets_in

_UNPARSED = ("syntax", "input-limit", "duplicate-key")


class LockedServer(NamedTuple):
    document: Document
    server: Server


class LockResult(NamedTuple):
    """A lock that is not masked or written yet."""

    path: str
    """From the user's folder. Every other path starts from the root of `files`."""
    root: str
    """That root, from the lock's own folder."""
    files: FileSystem
    config: Config
    documents: list[Document]
    entries: Mapping[Document, Data]
    followed: Mapping[str, str]
    checks: list[str]
    targets: list[Target]
    errors: list[Finding]
    earlier: Lock | None
    changes: list[FileChange]
    """Since the earlier lock, widenings first."""
    probed: Sequence[ToolRecord]

    @property
    def unreadable(self) -> list[Finding]:
        unparsed = [error for error in self.errors if error.rule in _UNPARSED]
        return [error for error in unparsed if not _is_in_a_bystander(error)]

    @property
    def faulty(self) -> dict[str, str]:
        return {error.path: digest_of_file(error.span.source.text) for error in self.errors}

    def servers(self) -> Iterator[LockedServer]:
        """Those that start. A bundle's are listed under the pipelines that use it."""
        used = used_by_others(self.documents)
        for document in self.entries:
            if not is_shown_by_its_users(document, used):
                enabled = [server for server in document.servers if server.enabled]
                yield from (LockedServer(document, server) for server in enabled)

    def changes_since(self, earlier: Lock) -> list[FileChange]:
        """Widenings first."""
        asked = Asked(lambda path: True, self.config, self.targets)
        held = locked_files(earlier, self.documents, self.files, asked)
        changes = changes_since(held, self.files)
        return sorted(changes, key=lambda each: (DIRECTIONS.index(each.change.effect), each.path))

    def dropped(self) -> list[str]:
        """The servers that lose their recorded tools, as they are now started in another way."""
        kept = {(record.path, record.server) for record in self.probed}
        present = {(document.path, server.name) for document, server in self.servers()}
        had = {(each.path, each.server) for each in self.earlier.probed} if self.earlier else set()
        return sorted({name for _, name in (had & present) - kept})


def lock(reading: Reading) -> LockResult:
    """Reads every file with no inputs, and starts nothing."""
    config = reading.config()
    place = place_for_lock(reading.files, config)
    path = reading.files.relative(place.path)
    earlier = read_lock(reading.files, path) if reading.files.is_listed(path) else None
    if config.folder != folder_of(place.path):
        _require_no_patterns(config)

    files = rooted_at(reading.files, place.top)
    targets = find_targets(files, ["."], config)
    workspace = Workspace(files)
    documents = load(targets, workspace, {})
    # Those that others pull in count too, so that to stop using one is no more than that.
    others = {target.path for target in targets} - {document.path for document in documents}
    pulled_in = unread_files(sorted(others), [], workspace)
    recorded = documents + [each for each in pulled_in if each.kind == unread.SERVERS.kind]
    entries = {document: entry for document in recorded if (entry := entry_of(document))}
    _require_no_private_secret(list(entries), files)
    result = LockResult(
        path=path,
        root=files.relative(".", folder_of(place.path)),
        files=files,
        config=config,
        documents=documents,
        entries=entries,
        followed=_followed(documents, config, files),
        checks=checks_of(files, config, documents),
        targets=targets,
        errors=errors_of(documents, files),
        earlier=earlier,
        changes=[],
        probed=[],
    )
    if earlier is None:
        return result
    return with_records(result._replace(changes=result.changes_since(earlier)), earlier.probed)


def with_records(result: LockResult, new: Sequence[ToolRecord]) -> LockResult:
    """A server with no new record keeps the one it has. One of a launch that is gone is dropped."""
    if not new:
        return result
    records = Records([*new, *result.probed])
    kept = {}
    for document, server in result.servers():
        if record := records.of(document.path, server):
            if any(fnmatchcase(server.name, glob) for glob in result.config.varying_servers):
                record = record._replace(
                    offer=record.offer.names_only(), names_only=True, digest=None
                )
            key = document.path, server.name, record.launch
            kept[key] = record._replace(path=document.path, server=server.name)
    return result._replace(probed=list(kept.values()))


def write_lock(result: LockResult, files: FileSystem, text: str) -> bool:
    """Whether that changed it. `text` is the published lock."""
    if result.earlier and result.earlier.source.text.replace("\r\n", "\n") == text:
        return False
    if len(text) > MAX_READ:
        raise CannotProceed("the lock would be larger than 64 MiB, so it is not written.")
    write_output(files, result.path, text.encode())
    return True


def _followed(documents: list[Document], config: Config, files: FileSystem) -> Mapping[str, str]:
    is_trusted = trusted_by([config], files.root)
    found = followed_files(documents, files)
    return digests_by_label(each for each in found if not (each.is_code and is_trusted(each.path)))


def _is_in_a_bystander(error: Finding) -> bool:
    """A broken skill or manifest that says nothing of MCP is locked by its digest."""
    client = error.document.client if error.document else None
    return bool(client and client.role) and "mcp" not in error.span.source.text


def _require_no_patterns(config: Config) -> None:
    if config.exclude or config.includes:
        raise CannotProceed(
            f"{config.path} is outside the project, so its patterns cannot be locked. "
            "Give the project an mcplint.toml, which may `extend` that one."
        )


def _require_no_private_secret(documents: list[Document], files: FileSystem) -> None:
    """A digest lets anyone test a guess. That is harmless only if they can read the file anyway."""
    pulled_in = {
        source: document
        for document in documents
        for source in document.sources
        if source is not document.source and document.servers
    }
    repository = files.repository_root() or files.root
    at_root = rooted_at(files, repository)
    paths = {source: at_root.relative(files.absolute(source.path)) for source in pulled_in}
    outside = {path for path in paths.values() if path.startswith("../")}
    private = outside | ignored_by_git(at_root, set(paths.values()) - outside)
    for source, document in pulled_in.items():
        if paths[source] not in private:
            continue
        if any(secrets_in(node.text, name) for name, node in named_scalars(source)):
            raise CannotProceed(
                f"{document.path} uses {source.path}, which holds a secret and is not in the "
                "repository. A digest of it would be, so put a variable in the secret's place."
            )
