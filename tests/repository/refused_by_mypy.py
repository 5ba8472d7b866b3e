"""Mistakes that mypy must refuse. mypy reads this file, and nothing runs it.

In strict mode an `ignore` that is not needed is an error, so mypy fails if it accepts one of these.
"""

from collections.abc import Iterator

from mcplint.app.check import CheckResult
from mcplint.app.grants import GrantsResult
from mcplint.lint.rule import Context, Rule
from mcplint.model import findings as model
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.report import findings as published
from mcplint.report import grants
from mcplint.report.findings import text


def unmasked_text(finding: published.Finding, place: published.Place, secret: str) -> None:
    published.Related(place, secret)  # type: ignore[arg-type]
    finding._replace(message=secret)  # type: ignore[arg-type]
    finding._replace(help=f"{finding.help} {secret}")  # type: ignore[arg-type]


def a_finding_of_the_model(report: published.Report, finding: model.Finding) -> None:
    text.render(report._replace(findings=[finding]))  # type: ignore[list-item]


def results_that_were_not_published(checked: CheckResult, granted: GrantsResult) -> None:
    published.OUTPUTS["json"].render(checked)  # type: ignore[arg-type]
    grants.as_json(granted, 80)  # type: ignore[arg-type]


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    yield from ()


MISSPELT_HOOK = Rule("a", "files", "note", "", check_sever=check_server)  # type: ignore[call-arg]
WRONG_HOOK = Rule("a", "files", "note", "", check_session=check_server)  # type: ignore[arg-type]
