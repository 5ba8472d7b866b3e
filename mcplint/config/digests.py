"""A digest of all the values that a finding is about, so that a baseline notices a change.

Baselines store these, so what goes into one is part of the baseline format. A secret is masked
first, and an input from the command line is left out: a digest would let anyone test a guess.
"""

import hashlib
import json
from collections.abc import Iterator

from mcplint.analysis.secret_places import value_without_secrets, without_secrets
from mcplint.analysis.secrets import named_scalars, redactor_of
from mcplint.model.document import Document
from mcplint.model.findings import Finding
from mcplint.model.server import Server
from mcplint.syntax.outline import outline
from mcplint.syntax.tree import Scalar, Source, Span, one_or_more_scalars
from mcplint.values.variables import variables_in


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
