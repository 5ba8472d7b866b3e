"""A file of known findings, so that only new ones fail."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mcplint.analysis.secret_places import value_without_secrets, without_secrets
from mcplint.analysis.secrets import named_scalars, redactor_of
from mcplint.base.errors import CannotProceed
from mcplint.config.fingerprints import are_listed, fingerprints
from mcplint.files.system import FileSystem, RepositoryPaths
from mcplint.model.document import Document
from mcplint.model.findings import Finding
from mcplint.model.server import Server
from mcplint.syntax.outline import outline
from mcplint.syntax.tree import Scalar, Source, Span, one_or_more_scalars
from mcplint.values.variables import variables_in

VERSION = 1


class BaselineEntry(NamedTuple):
    path: str
    """From the repository's root."""
    rule: str
    fingerprint: str
    digest: str | None = None
    """Of the whole value. An entry without one waives more: whatever has its fingerprint."""


def baseline_text(findings: list[Finding], files: FileSystem) -> str:
    paths = RepositoryPaths(files)
    rows = zip(findings, fingerprints(findings, files), digests(findings), strict=True)
    entries = sorted(
        BaselineEntry(paths.of(finding.path), finding.rule, fingerprint, digest)
        for finding, fingerprint, digest in rows
    )
    listed = [entry._asdict() for entry in entries]
    return json.dumps({"version": VERSION, "findings": listed}, indent=2) + "\n"


def can_be_listed(finding: Finding) -> bool:
    """A file that cannot be read stays out, or it would pass for ever unread."""
    return not finding.hides_a_file and not finding.enforced_by and not finding.cannot_be_waived


def are_waived(
    findings: list[Finding], files: FileSystem, entries: list[BaselineEntry]
) -> list[bool]:
    """A verdict for each finding. An entry waives one finding at most."""
    without_digest = {entry.fingerprint for entry in entries if entry.digest is None}
    verdicts = [False] * len(findings)
    if without_digest:
        verdicts = are_listed(findings, files, without_digest)

    left = Counter((entry.path, entry.rule, entry.digest) for entry in entries if entry.digest)
    if left:
        paths = RepositoryPaths(files)
        for index, (finding, digest) in enumerate(zip(findings, digests(findings), strict=True)):
            identity = paths.of(finding.path), finding.rule, digest
            if left[identity] > 0 and not verdicts[index]:
                left[identity] -= 1
                verdicts[index] = True
    return [
        is_listed and can_be_listed(finding)
        for finding, is_listed in zip(findings, verdicts, strict=True)
    ]


def read_baseline(files: FileSystem, path: str) -> list[BaselineEntry]:
    try:
        data = json.loads(files.read(path))
        if data["version"] != VERSION:
            raise CannotProceed(
                f"{path} is not a version {VERSION} baseline. A newer mcplint may have written it."
            )
        return [_entry(entry) for entry in data["findings"]]
    except OSError as error:
        raise CannotProceed(f"cannot read the baseline {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise CannotProceed(f"{path} is not a baseline. --write-baseline makes one.") from None


def _entry(data: dict[str, object]) -> BaselineEntry:
    return BaselineEntry(
        fingerprint=str(data["fingerprint"]),
        path=str(data.get("path", "")),
        rule=str(data.get("rule", "")),
        digest=str(data["digest"]) if "digest" in data else None,
    )


def digests(findings: list[Finding]) -> list[str]:
    readers: dict[Document | None, _Values] = {}
    found = []
    for finding in findings:
        if finding.document not in readers:
            readers[finding.document] = _Values(finding.document)
        values = readers[finding.document]
        related = sorted(values.at(related.span) for related in finding.related)
        found.append(_digest([values.keys_to(finding.span), values.at(finding.span), related]))
    return found


class _Values:
    """The values of one document. Each is digested once, however many findings it has."""

    def __init__(self, document: Document | None) -> None:
        self._redactor = redactor_of(document)
        self._given = dict(document.inputs) if document else {}
        self._servers: dict[Scalar, list[Server]] = {}
        self._filled: dict[Scalar, set[str]] = {}
        self._names: dict[Source, dict[Scalar, str]] = {}
        self._by_span: dict[Span, str] = {}
        self._by_scalar: dict[Scalar, str] = {}
        if document is None:
            return
        for server in document.servers:
            self._servers.setdefault(server.key.written, []).append(server)
        for node in _used_values(document):
            if node.written is not node:
                self._filled.setdefault(node.written, set()).add(node.text)

    def keys_to(self, span: Span) -> list[str]:
        return [self._redactor.text(key.text) for key in outline(span.source).trail(span.start)]

    def at(self, span: Span) -> str:
        """Each value that a span touches counts whole."""
        if span not in self._by_span:
            scalars = outline(span.source).scalars_in(span) if span.source.root else []
            parts = [self._with_what_it_names(scalar) for scalar in scalars]
            self._by_span[span] = _digest(parts or self._lines(span))
        return self._by_span[span]

    def _with_what_it_names(self, scalar: Scalar) -> list[object]:
        """A key stands for its value or list, and a server's name for what it starts or calls."""
        value = outline(scalar.source).value_of(scalar)
        launches = {
            _digest([self._of(node.written) for node in _launch_of(server)])
            for server in self._servers.get(scalar, ())
        }
        items = [self._of(node) for node in one_or_more_scalars(value)]
        return [self._of(scalar), items, sorted(launches)]

    def _of(self, scalar: Scalar) -> str:
        if scalar not in self._by_scalar:
            name = self._name_of(scalar)
            filled = {self._without_inputs(text) for text in self._filled.get(scalar, ())}
            as_filled = sorted(self._masked(name, text) for text in filled)
            self._by_scalar[scalar] = _digest([self._masked(name, scalar.text), as_filled])
        return self._by_scalar[scalar]

    def _masked(self, name: str, text: str) -> list[str]:
        """A mask may cover a variable too, whose name is no secret."""
        variables = [variable.name for variable in variables_in(text) if "{" in variable.written]
        return [value_without_secrets(name, text, self._redactor), *variables]

    def _without_inputs(self, text: str) -> str:
        for value in sorted(filter(None, self._given.values()), key=len, reverse=True):
            text = text.replace(value, "\0")
        return text

    def _name_of(self, scalar: Scalar) -> str:
        source = scalar.source
        if source not in self._names:
            self._names[source] = {named.node: named.name for named in named_scalars(source)}
        return self._names[source].get(scalar, "")

    def _lines(self, span: Span) -> list[str]:
        """For a place that is in no value, such as a comment or a bundle's Markdown."""
        bounds = span.bounds
        lines = [span.source.line(number) for number in range(bounds.line, bounds.end_line + 1)]
        pieces = [
            Span(span.source, max(line.start, span.start), min(line.end, span.end))
            for line in lines
        ]
        return [without_secrets(piece, self._redactor).strip() for piece in pieces]


def _used_values(document: Document) -> Iterator[Scalar]:
    for server in document.servers:
        yield from (value.node for value in server.values)


def _launch_of(server: Server) -> list[Scalar]:
    return [node for node in (server.command, *server.args, server.url) if node]


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:32]
