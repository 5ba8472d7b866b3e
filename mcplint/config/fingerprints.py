"""Names for findings that outlast moved lines and reworded messages.

Baselines store these, so what goes into one is part of the baseline format.
"""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator, Set
from itertools import combinations, islice, product

from mcplint.analysis.secret_places import secret_ranges, without_secrets
from mcplint.analysis.secrets import redactor_of
from mcplint.files.system import FileSystem, RepositoryPaths
from mcplint.model.findings import Finding
from mcplint.syntax.outline import outline
from mcplint.syntax.tree import Span
from mcplint.values.masking import MASK, Range, mask

_MAX_FORMS = 500
_NO_MASK = (0, 0)
# These are no secrets, but some baselines have them masked.
_LOOKALIKE = "|".join(
    [
        r"""(?:-[A-Za-z]{0,8}u|--user)[ =]?["']?[\w.${}-]{0,64}:([^\s"']+)""",  # -u app:staff
        r":(\*\))",  # Bash(gh auth:*)
        r"""\A["']?[\w.-]{1,64}=([^\s;]*;[^\s"']*)""",  # what follows `Password=a;`
    ]
)
_WORD_OR_SIGN = r"[^\W_]+|[\s\S]"


def fingerprints(findings: list[Finding], files: FileSystem) -> list[str]:
    """Findings that look alike are told apart by their order."""
    paths = RepositoryPaths(files)
    seen: Counter[str] = Counter()
    found = []
    for finding in findings:
        identity = _identity(finding, paths.of(finding.path))
        seen[identity] += 1
        found.append(_fingerprint(identity, seen[identity]))
    return found


def are_listed(findings: list[Finding], files: FileSystem, listed: Set[str]) -> list[bool]:
    """Whether each finding has one of these fingerprints, which any release may have made."""
    paths = RepositoryPaths(files)
    seen: Counter[str] = Counter()
    verdicts = []
    for finding in findings:
        path = paths.of(finding.path)
        forms = _possible_identities(finding, path)
        match = next((form for form in forms if _fingerprint(form, seen[form] + 1) in listed), None)
        seen[match or _identity(finding, path)] += 1
        verdicts.append(match is not None)
    return verdicts


def _fingerprint(identity: str, number: int) -> str:
    return hashlib.sha256(f"{identity}{number}".encode()).hexdigest()[:32]


def _identity(finding: Finding, path: str) -> str:
    """The rule, the path, the keys that lead to the place, and its first line of masked text."""
    redactor = redactor_of(finding.document)
    trail = [redactor.text(key) for key in _keys(finding)]
    return _joined(finding, path, trail, without_secrets(_first_line(finding), redactor))


def _possible_identities(finding: Finding, path: str) -> Iterator[str]:
    """An earlier release may have masked less of the text, none of it, or all of it."""
    redactor, line, keys = redactor_of(finding.document), _first_line(finding), _keys(finding)
    yield _joined(finding, path, keys, line.text)
    yield _identity(finding, path)
    yield _joined(finding, path, keys, MASK)

    masked_keys = [redactor.text(key) for key in keys]
    trails = [keys] if masked_keys == keys else [keys, masked_keys]
    secrets = [
        (start - line.start, end - line.start) for start, end in secret_ranges(line, redactor)
    ]
    choices = [_ways_to_mask(line.text, secret) for secret in secrets]
    for lookalike in re.finditer(_LOOKALIKE, line.text):
        choices.append([_NO_MASK, lookalike.span(lookalike.lastindex or 0)])
    for choice in islice(product(*choices), _MAX_FORMS):
        text = mask(line.text, [(start, end) for start, end in choice if start < end])
        for trail in trails:
            yield _joined(finding, path, trail, text)


def _ways_to_mask(text: str, secret: Range) -> list[Range]:
    """None of a secret, all of it, or any run of its words."""
    start, end = secret
    pieces = islice(re.compile(_WORD_OR_SIGN).finditer(text, start, end), _MAX_FORMS)
    edges = [*(piece.start() for piece in pieces), end]
    return [(start, start), secret, *islice(combinations(edges, 2), _MAX_FORMS)]


def _keys(finding: Finding) -> list[str]:
    return [key.text for key in outline(finding.span.source).trail(finding.span.start)]


def _first_line(finding: Finding) -> Span:
    span = finding.span
    return span._replace(end=min(span.end, span.source.line(span.line).end))


def _joined(finding: Finding, path: str, trail: list[str], text: str) -> str:
    return json.dumps([finding.rule, path, trail, text.strip("\"'")])
