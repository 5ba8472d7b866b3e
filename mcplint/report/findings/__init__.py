"""The report of `check`, and its output formats. Each format's module has `render(report)`."""

from importlib import import_module
from typing import Literal, NamedTuple

from mcplint.report import Masked

Severity = Literal["note", "warning", "error"]
FixKind = Literal["safe", "unsafe"]


class Excerpt(NamedTuple):
    """A line, in three pieces round the place."""

    before: Masked
    marked: Masked
    after: Masked
    is_cut_before: bool
    is_cut_after: bool


class Place(NamedTuple):
    path: Masked
    repository_path: Masked
    line: int
    column: int
    end_line: int
    end_column: int
    excerpt: Excerpt | None


class Related(NamedTuple):
    place: Place
    message: Masked


class Finding(NamedTuple):
    rule: str
    severity: Severity
    fails: bool
    place: Place
    message: Masked
    help: Masked
    related: list[Related]
    fix: FixKind | None
    fingerprint: str


class File(NamedTuple):
    path: Masked
    repository_path: Masked
    kind: str
    servers: int


class Report(NamedTuple):
    findings: list[Finding]
    files: list[File]
    files_read: int
    """With those that `files` pull in."""
    servers: int
    skipped: int
    suppressed: int
    baselined: int
    fixed: int


class Output(NamedTuple):
    """Excerpts and fingerprints take time, so a report has them only if its format asks."""

    name: str
    needs_excerpts: bool = False
    needs_fingerprints: bool = False

    def render(self, report: Report) -> str:
        text: str = import_module(f"{__name__}.{self.name}").render(report)
        return text


OUTPUTS = {
    output.name: output
    for output in (
        Output("text", needs_excerpts=True),
        Output("json"),
        Output("sarif", needs_fingerprints=True),
        Output("github"),
        Output("gitlab", needs_fingerprints=True),
        Output("junit"),
    )
}
