"""Checks a sub-pipeline again once its inputs are known, since they can be model output."""

import re
import threading
from typing import NamedTuple

from mcplint.app.admission import findings_before_launch, worth_showing
from mcplint.app.subject import Subject
from mcplint.clients.codegenesis import PIPELINE
from mcplint.loading.documents import read_as
from mcplint.model.document import Document
from mcplint.model.findings import Finding, at_or_above
from mcplint.model.steps import Pipeline
from mcplint.runtime.progress import Listener, StepFailed
from mcplint.syntax.tree import Scalar


class _Expansion(NamedTuple):
    """A variable that the CLI would expand, and the value that holds it."""

    node: Scalar
    name: str


class Rechecker:
    def __init__(self, subject: Subject, reported: list[Finding], listener: Listener) -> None:
        self._subject = subject
        self._listener = listener
        self._reported = set(map(_identity, reported))
        self._expansions = _expansions(subject.document)
        self._lock = threading.Lock()

    def checked(self, path: str, inputs: dict[str, str]) -> Pipeline:
        """The workspace still holds the text that was first checked. No file is read again."""
        subject = self._subject
        with self._lock:
            document = read_as(PIPELINE.kind, subject.workspace, path, inputs)
            findings = findings_before_launch(
                document,
                document.pipeline,
                document.sessions,
                subject.config,
                subject.workspace.files,
                callers=[subject.document.path],
            )
            shown = worth_showing(findings, subject.threshold)
            new = [finding for finding in shown if _identity(finding) not in self._reported]
            self._reported.update(map(_identity, new))
            self._listener.rechecked(document, new)

        stopping = at_or_above(findings, subject.threshold)
        if stopping or document.pipeline is None:
            rules = ", ".join(sorted({finding.rule for finding in stopping}))
            raise StepFailed(f"with these inputs, {path} does not pass the check ({rules})")
        # The CLI expands `${NAME}` with no way to escape it, so a step could steal any variable.
        if _expansions(document) - self._expansions:
            raise StepFailed("an earlier step's output puts a `${...}` into a server of " + path)
        return document.pipeline


def _identity(finding: Finding) -> object:
    return finding.rule, finding.span, finding.severity, finding.message


def _expansions(document: Document) -> set[_Expansion]:
    return {
        _Expansion(value.node.written, name)
        for server in document.servers
        for value in server.values
        for name in re.findall(r"\$\{(\w*)", value.node.text)
    }
