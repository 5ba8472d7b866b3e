"""Writes a report or a baseline of what `check` found."""

from collections.abc import Iterable

from mcplint.app.check import CheckResult
from mcplint.base.errors import CannotProceed
from mcplint.base.paths import name_of
from mcplint.config.baseline import baseline_text, can_be_listed
from mcplint.files.system import FileSystem
from mcplint.files.writing import is_same_file, write_output
from mcplint.lock import LOCK_NAME


def write_baseline(result: CheckResult, path: str) -> CheckResult:
    """The findings that are left are those that no baseline can waive."""
    listed = [finding for finding in result.findings if can_be_listed(finding)]
    left = [finding for finding in result.findings if not can_be_listed(finding)]
    write_report(result, path, baseline_text(listed, result.files))
    return result._replace(findings=left, baselined=len(listed))


def write_report(result: CheckResult, path: str, text: str) -> None:
    checked = {source.path for document in result.documents for source in document.sources}
    if result.config and _is_among(result.files, path, result.config.every_file()):
        raise CannotProceed(f"{path} is mcplint's configuration, so it is not overwritten.")
    write_unless_read(result.files, path, text, checked)


def write_unless_read(files: FileSystem, path: str, text: str, checked: Iterable[str]) -> None:
    if name_of(files.real_path(path)) == LOCK_NAME:
        raise CannotProceed(f"{path} is the name of the lock, so it is not overwritten.")
    if _is_among(files, path, checked):
        raise CannotProceed(f"{path} is one of the checked files, so it is not overwritten.")
    write_output(files, path, text.encode(errors="backslashreplace"))


def _is_among(files: FileSystem, path: str, others: Iterable[str]) -> bool:
    target = files.absolute(path)
    return any(is_same_file(target, files.absolute(other)) for other in others)
