"""Masks findings, and the lines that they point at."""

from collections.abc import Sequence

from mcplint.analysis.secret_places import secret_ranges
from mcplint.analysis.secrets import redactor_of
from mcplint.app.check import CheckResult
from mcplint.files.system import RepositoryPaths
from mcplint.model.document import Document
from mcplint.model.findings import Finding
from mcplint.report import Masked, publish
from mcplint.report import findings as published
from mcplint.syntax.tree import Span
from mcplint.values.masking import MASK, Range, Redactor

# How much of a long line is shown: before the span, of the span, and after it.
_BEFORE, _MARKED, _AFTER = 70, 100, 70


def check_report(
    result: CheckResult, output: published.Output, redactor: Redactor | None = None
) -> published.Report:
    """`redactor` takes the place of each document's own."""
    paths = RepositoryPaths(result.files)
    prints = _fingerprints(result) if output.needs_fingerprints else [""] * len(result.findings)
    publisher = _FindingPublisher(result, paths, output.needs_excerpts)
    return published.Report(
        findings=[
            publisher.finding(finding, fingerprint, redactor or redactor_of(finding.document))
            for finding, fingerprint in zip(result.findings, prints, strict=True)
        ],
        files=[
            published.File(
                path=publish.path(document.path),
                repository_path=publish.path(paths.of(document.path)),
                kind=document.kind,
                servers=_count_servers([document]),
            )
            for document in result.documents
            if document.kind and document.is_read
        ],
        files_read=len(
            {
                source.path
                for each in result.documents
                if each.kind and each.is_read
                for source in (each.source, *each.sources)
            }
        ),
        servers=_count_servers(result.documents),
        skipped=result.skipped,
        suppressed=result.suppressed,
        baselined=result.baselined,
        fixed=result.fixed,
    )


def _fingerprints(result: CheckResult) -> list[str]:
    from mcplint.config.fingerprints import fingerprints

    return result.fingerprints or fingerprints(result.findings, result.files)


def _count_servers(documents: Sequence[Document]) -> int:
    """Each definition once, however many steps or pipelines use it."""
    return len({server.key for document in documents for server in document.servers})


class _FindingPublisher:
    def __init__(self, result: CheckResult, paths: RepositoryPaths, with_excerpts: bool) -> None:
        self._threshold = result.threshold
        self._paths = paths
        self._with_excerpts = with_excerpts

    def finding(self, finding: Finding, fingerprint: str, redactor: Redactor) -> published.Finding:
        fix: published.FixKind | None = None
        if finding.fix:
            fix = "safe" if finding.fix.safe else "unsafe"
        message = publish.sentence(redactor, finding.message)
        if finding.change:
            from mcplint.report.publish.changes import about_a_change

            message, redactor = about_a_change(message, finding.change, redactor)
        return published.Finding(
            rule=finding.rule,
            severity=finding.severity,
            fails=finding.fails_at(self._threshold),
            place=self._place(finding.span, redactor),
            message=message,
            help=publish.sentence(redactor, finding.help),
            related=[
                published.Related(self._place(span, redactor), publish.sentence(redactor, label))
                for span, label in finding.related
            ],
            fix=fix,
            fingerprint=fingerprint,
        )

    def _place(self, span: Span, redactor: Redactor) -> published.Place:
        path = span.source.path
        excerpt = _excerpt(span, redactor) if self._with_excerpts else None
        repository_path = publish.path(self._paths.of(path))
        return published.Place(publish.path(path), repository_path, *span.bounds, excerpt)


def _excerpt(span: Span, redactor: Redactor) -> published.Excerpt:
    """The span's first line."""
    source = span.source
    line = source.line(span.line)
    start = min(span.start, line.end)
    end = min(span.end, line.end, start + _MARKED)
    shown = Span(source, max(line.start, start - _BEFORE), min(line.end, end + _AFTER))
    secrets = secret_ranges(shown, redactor)
    for secret_start, secret_end in secrets:  # a mask is marked whole or not at all
        if secret_start <= start < secret_end:
            start, end = secret_start, max(end, secret_end)
        elif secret_start < end < secret_end:
            end = secret_end
    return published.Excerpt(
        before=_masked(Span(source, shown.start, start), secrets),
        marked=_masked(Span(source, start, end), secrets),
        after=_masked(Span(source, end, shown.end), secrets),
        is_cut_before=shown.start > line.start,
        is_cut_after=shown.end < line.end,
    )


def _masked(span: Span, secrets: list[Range]) -> Masked:
    """A secret belongs to the piece in which it starts."""
    text, position = "", span.start
    for secret_start, secret_end in secrets:
        if position <= secret_start < span.end:
            text += span.source.text[position:secret_start] + MASK
            position = secret_end
    return Masked(text + span.source.text[position : span.end])
