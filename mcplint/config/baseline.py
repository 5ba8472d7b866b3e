"""A file of known findings, so that only new ones fail."""

import json
from collections import Counter
from typing import NamedTuple

from mcplint.base.errors import CannotProceed
from mcplint.config.digests import digests
from mcplint.config.fingerprints import are_listed, fingerprints
from mcplint.files.system import FileSystem, RepositoryPaths
from mcplint.model.findings import Finding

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
    return not finding.hides_a_file and not finding.enforced_by and not finding.binding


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
