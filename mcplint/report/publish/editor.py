"""Masks the findings of a file that is open in an editor, and gives them the editor's positions."""

from collections.abc import Callable, Set
from typing import NamedTuple

from mcplint.analysis.secrets import redactor_of
from mcplint.app.editing import Checked, NotChecked
from mcplint.base.terminal import one_line
from mcplint.config.expect import BadSetting
from mcplint.files.system import FileSystem
from mcplint.model.findings import Finding
from mcplint.report import Masked, publish
from mcplint.report.editor import Point, Problem, Range, Related
from mcplint.syntax.tree import Source, Span

BYTE_ORDER_MARK = "\ufeff"
_FIRST_LINE = Range(Point(0, 0), Point(1, 0))


class Places(NamedTuple):
    """Turns spans into an editor's paths and ranges."""

    files: FileSystem
    length_of: Callable[[str], int]
    """Measures a text as the editor counts columns, which is most often in UTF-16."""
    with_bom: Set[str]
    """The absolute paths of the buffers in which a byte order mark takes up a column."""

    def path(self, source: Source) -> Masked:
        return publish.path(self.files.absolute(source.path))

    def range(self, span: Span) -> Range:
        return Range(self._point(span.source, span.start), self._point(span.source, span.end))

    def _point(self, source: Source, offset: int) -> Point:
        line = source.position(offset).line - 1
        before = source.text[source.line_starts[line] : offset]
        if line == 0 and source.bom and self.path(source) in self.with_bom:
            before = BYTE_ORDER_MARK + before
        return Point(line, self.length_of(before))


def problems(checked: Checked | NotChecked, places: Places) -> list[Problem]:
    if isinstance(checked, NotChecked):
        return [_why_not_checked(checked, places)]
    return [problem(finding, places) for finding in checked.result.findings]


def problem(finding: Finding, places: Places) -> Problem:
    message, help = sentence(finding, finding.message), sentence(finding, finding.help)
    return Problem(
        rule=finding.rule,
        severity=finding.severity,
        range=places.range(finding.span),
        message=Masked(f"{message}\nhelp: {help}"),
        related=[
            Related(places.path(span.source), places.range(span), sentence(finding, label))
            for span, label in finding.related
        ],
    )


def sentence(finding: Finding, unmasked: str) -> Masked:
    return Masked(one_line(publish.sentence(redactor_of(finding.document), unmasked)))


def findings_at(place: Range, checked: Checked, places: Places) -> list[Finding]:
    findings = checked.result.findings
    return [finding for finding in findings if places.range(finding.span).touches(place)]


def _why_not_checked(file: NotChecked, places: Places) -> Problem:
    error = file.error
    if isinstance(error, BadSetting) and error.span.source.path == file.path:
        place, message = places.range(error.span), error.reason
    else:
        place, message = _FIRST_LINE, f"this file was not checked: {error}"
    return Problem(None, "error", place, Masked(one_line(publish.message(message))), [])
