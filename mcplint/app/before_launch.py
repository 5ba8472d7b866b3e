"""The check that stands before every launch."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mcplint.app.rules import all_rules
from mcplint.config.settings import Config
from mcplint.files.system import FileSystem
from mcplint.lint.engine import lint
from mcplint.lint.ranking import Selection
from mcplint.lint.rule import Context
from mcplint.model.document import Document
from mcplint.model.faults import Severity
from mcplint.model.findings import Finding, at_or_above
from mcplint.model.session import Session, servers_of
from mcplint.model.steps import Pipeline
from mcplint.values.templates import Reference

if TYPE_CHECKING:
    from mcplint.lock.file import LockedFiles


def findings_before_launch(
    document: Document,
    pipeline: Pipeline | None,
    sessions: Sequence[Session],
    config: Config,
    files: FileSystem,
    callers: Sequence[str] = (),
    lock: "LockedFiles | None" = None,
) -> list[Finding]:
    """`pipeline` and `sessions` are the parts of the document that are about to run."""
    rules = all_rules()
    missing_inputs = _missing_inputs(document, pipeline, sessions)
    context = Context(config, files, rules, missing_inputs, lock=lock)
    linted = lint([document], rules, context, Selection(before_launch=True, callers=callers))
    # Whether a fix is sound depends on the whole file, so only `check` offers any.
    return [finding._replace(fix=None) for finding in linted.findings]


def worth_showing(findings: list[Finding], threshold: Severity) -> list[Finding]:
    """Notes are left to `check`, unless they are what stops the launch."""
    return at_or_above(findings, "note" if threshold == "note" else "warning")


def _missing_inputs(
    document: Document, pipeline: Pipeline | None, sessions: Sequence[Session]
) -> list[Reference]:
    used = [reference for server in servers_of(sessions) for reference in server.references]
    used += [reference for session in sessions for reference in session.pending]
    missing = [reference for reference in used if reference.state == "unset"]
    if pipeline:
        missing += pipeline.unset
    missing += [reference for reference in document.references if reference.state == "unmapped"]
    return missing
