"""mcplint as a library. Each function returns what its command prints with `--format json`.

Nothing here prints, exits or changes folder, and threads may call it at the same time.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from mcplint.app import can as asking
from mcplint.app import check as checking
from mcplint.app import diff as diffing
from mcplint.app import grants as granting
from mcplint.app import render as rendering
from mcplint.app.chosen_file import ChosenFileRequest
from mcplint.app.reading import Reading
from mcplint.base.errors import CannotProceed, allow_deep_files, describe
from mcplint.base.words import either, quote
from mcplint.clients.table import KINDS
from mcplint.files.disk import Disk
from mcplint.launch.plan import LaunchOptions
from mcplint.model.faults import SEVERITIES, Severity
from mcplint.report import changes, publish
from mcplint.report.can import CanReport
from mcplint.report.changes import DiffReport
from mcplint.report.findings import OUTPUTS, json
from mcplint.report.findings.json import CheckReport, FindingEntry
from mcplint.report.grants import GrantsReport
from mcplint.report.plans import RenderReport
from mcplint.report.publish.changes import comparison
from mcplint.report.publish.findings import check_report
from mcplint.report.publish.grants import can_report, grants_report
from mcplint.report.publish.plans import render_report

__all__ = [
    "CanReport",
    "CheckReport",
    "DiffReport",
    "Error",
    "FindingEntry",
    "GrantsReport",
    "RenderReport",
    "can",
    "check",
    "diff",
    "grants",
    "render",
]

Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]


class Error(Exception):
    """mcplint could not do the job. The message says why, and holds no secret."""

    def __init__(self, message: str, findings: Iterable[FindingEntry] = ()) -> None:
        super().__init__(message)
        self.findings = list(findings)
        """When `render` refuses a file, what it found there."""


def check(
    paths: Paths = ".",
    *,
    root: Path = ".",
    config: Path | None = None,
    kind: str | None = None,
    inputs: Mapping[str, str] | None = None,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    baseline: Path | None = None,
) -> CheckReport:
    """Lint files and folders. Findings are no error."""
    with _one_error_type():
        request = checking.CheckRequest(
            reading=_reading(root, config, inputs, kind),
            paths=_texts(paths) or ["."],
            select=_texts(select),
            ignore=_texts(ignore),
            baseline=_optional_text(baseline),
        )
        return _as_data(checking.check(request))


def grants(
    paths: Paths = ".",
    *,
    root: Path = ".",
    config: Path | None = None,
    kind: str | None = None,
    inputs: Mapping[str, str] | None = None,
    step: str | None = None,
    project: str | None = None,
) -> GrantsReport:
    """List who can reach what."""
    with _one_error_type():
        reading = _reading(root, config, inputs, kind)
        request = granting.GrantsRequest(reading, _texts(paths) or ["."], step, project)
        return grants_report(granting.grants(request))


def can(
    call: str,
    paths: Paths = ".",
    *,
    root: Path = ".",
    config: Path | None = None,
    kind: str | None = None,
    inputs: Mapping[str, str] | None = None,
) -> CanReport:
    """Say what each session does with one call, such as `Bash(git push)`."""
    with _one_error_type():
        reading = _reading(root, config, inputs, kind)
        return can_report(asking.can(reading, call, _texts(paths) or ["."], os.environ.get("HOME")))


def diff(
    ref: str,
    paths: Paths = (),
    *,
    root: Path = ".",
    config: Path | None = None,
    inputs: Mapping[str, str] | None = None,
    merge_base: bool = False,
    accept_locked: bool = False,
) -> DiffReport:
    """Compare the grants at a git ref with those in the working tree that holds `root`."""
    with _one_error_type():
        reading = _reading(root, config, inputs)
        request = diffing.DiffRequest(reading, ref, _texts(paths), merge_base, accept_locked)
        return changes.as_data(comparison(diffing.diff(request)))


def render(
    path: Path,
    *,
    root: Path = ".",
    config: Path | None = None,
    kind: str | None = None,
    inputs: Mapping[str, str] | None = None,
    step: str | None = None,
    project: str | None = None,
    fail_on: Severity | None = None,
    model: str | None = None,
    directory: Path | None = None,
    prompt: str | None = None,
    claude: Path | None = None,
    environ: Mapping[str, str] | None = None,
    show_secrets: bool = False,
) -> RenderReport:
    """Work out what `run` would start. A review takes its variables from `environ`."""
    with _one_error_type():
        _require_choice("fail_on", fail_on, SEVERITIES)
        reading = _reading(root, config, inputs, kind)
        options = LaunchOptions(
            claude=_optional_text(claude),
            model=model,
            directory=_optional_text(directory),
            prompt=prompt,
            environ=os.environ if environ is None else environ,
        )
        request = ChosenFileRequest(reading, os.fspath(path), step, project, fail_on)
        result = rendering.render(request, options)
        if result.checked.fails:
            message = f"{result.chosen_file.document.path} does not pass the check."
            raise Error(message, _as_data(result.checked)["findings"])
        return render_report(result, show_secrets)


@contextmanager
def _one_error_type() -> Iterator[None]:
    """The cause is left off, as its text may quote a secret."""
    allow_deep_files()
    try:
        yield
    except Error:
        raise
    except Exception as error:
        raise Error(publish.message(describe(error))) from None


def _reading(
    root: Path, config: Path | None, inputs: Mapping[str, str] | None, kind: str | None = None
) -> Reading:
    _require_choice("kind", kind, KINDS)
    if not os.path.isdir(root):
        raise CannotProceed(f"the root {os.fspath(root)} is not a folder.")
    return Reading(Disk(os.path.realpath(root)), _optional_text(config), inputs or {}, kind)


def _require_choice(name: str, value: str | None, choices: Iterable[str]) -> None:
    if value is not None and value not in choices:
        raise CannotProceed(f"{name} must be {either(map(quote, choices))}.")


def _texts(given: Paths) -> list[str]:
    """One string is one item, and not a row of letters."""
    items = [given] if isinstance(given, str | os.PathLike) else given
    return [os.fspath(item) for item in items]


def _optional_text(path: Path | None) -> str | None:
    return None if path is None else os.fspath(path)


def _as_data(result: checking.CheckResult) -> CheckReport:
    return json.as_data(check_report(result, OUTPUTS["json"]))
