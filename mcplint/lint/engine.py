"""Runs the rules, then applies selection, severity and suppression, and drops duplicates."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mcplint.analysis.self_starting import self_starting
from mcplint.config.settings import ABOUT_UNREAD_FILES
from mcplint.config.suppressions import Suppressions
from mcplint.lint.ranking import Ranking, Selection
from mcplint.lint.rule import Context, Rule
from mcplint.model.client import Client
from mcplint.model.document import Document
from mcplint.model.faults import SEVERITIES, Fault
from mcplint.model.findings import Finding
from mcplint.model.session import Session
from mcplint.syntax.tree import Scalar

__all__ = ["Linted", "Selection", "lint", "reading_errors"]

_ABOUT_READING = ABOUT_UNREAD_FILES | {"duplicate-key", "schema", "missing-file"}
_ABOUT_WHAT_A_CLIENT_REFUSES = ("command-has-arguments", "schema", "transport", "unknown-key")


class Linted(NamedTuple):
    findings: list[Finding]
    """In the order of their files and lines."""
    suppressed: int


def lint(
    documents: Sequence[Document], rules: Mapping[str, Rule], context: Context, selection: Selection
) -> Linted:
    ranking = Ranking(context.config, context.files, selection)
    enabled = {name for name in rules if rules[name].cannot_be_waived or ranking.enables(name)}
    running = [rule for rule in rules.values() if rule.id in enabled or selection.before_launch]
    suppressions = Suppressions(documents, context.config, context.files)
    sorter = _Sorter(enabled, ranking, suppressions, selection.before_launch)

    for_any_file = {rule.id for rule in running if rule.topic == "approval"}
    sorter.add(
        finding
        for finding in _run(running, documents, context, ranking)
        if finding.rule in for_any_file or not (finding.document and finding.document.is_generated)
    )
    if not selection.before_launch:
        for unused in suppressions.unused(rules.keys() - enabled, selection.whole_tree):
            for rule in running:
                if rule.check_suppression:
                    faults = rule.check_suppression(unused, context)
                    sorter.add(_finding(rule, fault, unused.document) for fault in faults)
    return Linted(sorted(sorter.reported, key=_place), sorter.suppressed)


def reading_errors(
    documents: Sequence[Document], rules: Mapping[str, Rule], context: Context
) -> list[Finding]:
    """The errors that leave the documents' servers in doubt, whatever is configured."""
    running = [rule for rule in rules.values() if rule.id in _ABOUT_READING]
    findings = _distinct(_run(running, documents, context))
    return sorted((finding for finding in findings if finding.stops_a_launch), key=_place)


class _Sorter:
    """Sorts findings into those that are reported, suppressed, or switched off."""

    def __init__(
        self, enabled: set[str], ranking: Ranking, suppressions: Suppressions, before_launch: bool
    ) -> None:
        self._enabled = enabled
        self._ranking = ranking
        self._suppressions = suppressions
        self._before_launch = before_launch
        self.reported: list[Finding] = []
        self.suppressed = 0

    def add(self, findings: Iterable[Finding]) -> None:
        for finding in _distinct(self._ranked(findings)):
            is_covered = not finding.cannot_be_waived and self._suppressions.covers(finding)
            if is_covered and not self._stops_any_launch(finding):
                self.suppressed += 1
            else:
                self.reported.append(finding)

    def _ranked(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        for finding in findings:
            if finding.cannot_be_waived or self._stops_any_launch(finding):
                yield finding
            elif finding.rule in self._enabled and (ranked := self._ranking.ranked(finding)):
                yield ranked
            else:
                self._suppressions.covers(finding)  # so that its suppression counts as used

    def _stops_any_launch(self, finding: Finding) -> bool:
        return self._before_launch and finding.stops_a_launch


class _Checks:
    """The rules that apply to one client, sorted by what they check."""

    def __init__(self, rules: list[Rule], client: Client | None) -> None:
        self._rules = rules
        self._client = client
        if client:
            rules = [rule for rule in rules if not rule.applies_to or rule.applies_to(client)]
        self._on_documents = [(rule, rule.check_document) for rule in rules if rule.check_document]
        self._on_sessions = [(rule, rule.check_session) for rule in rules if rule.check_session]
        self._on_servers = [(rule, rule.check_server) for rule in rules if rule.check_server]
        self._on_hooks = [each for each in self._on_servers if each[0].holds_for_hooks]

    def run(self, document: Document, context: Context) -> Iterator[Finding]:
        for rule, check_document in self._on_documents:
            for fault in check_document(document, context):
                yield _finding(rule, fault, document)
        for session in document.sessions:
            for rule, check_session in self._on_sessions:
                for fault in check_session(session, context):
                    yield _finding(rule, fault, document)
            if self._on_hooks and session.settings:
                yield from self._of_hooks(session, document, context)
        for server in document.servers:
            # A workflow may start the agents of two clients.
            is_usual = self._client is None or server.client.name == self._client.name
            checks = self if is_usual else _Checks(self._rules, server.client)
            for rule, check_server in checks._on_servers:
                for fault in check_server(server, context):
                    yield _finding(rule, fault, document, server.key)

    def _of_hooks(
        self, session: Session, document: Document, context: Context
    ) -> Iterator[Finding]:
        for hook in self_starting(session):
            for rule, check_server in self._on_hooks:
                yield from (_finding(rule, each, document) for each in check_server(hook, context))


def _run(
    rules: list[Rule],
    documents: Sequence[Document],
    context: Context,
    ranking: Ranking | None = None,
) -> Iterator[Finding]:
    checks_by_kind: dict[str | None, _Checks] = {}
    for document in documents:
        if document.kind not in checks_by_kind:
            checks_by_kind[document.kind] = _Checks(rules, document.client)
        policies = ranking.policies(document) if ranking else None
        own_context = context._replace(policies=policies) if policies else context
        yield from checks_by_kind[document.kind].run(document, own_context)

    owners = {
        source: document
        for document in documents
        for source in (document.source, *document.sources)
    }
    for rule in rules:
        if rule.check_together:
            for fault in rule.check_together(documents, context):
                yield _finding(rule, fault, owners.get(fault.span.source))


def _finding(
    rule: Rule, fault: Fault, document: Document | None, server: Scalar | None = None
) -> Finding:
    severity = fault.severity or rule.severity
    stops_a_launch = severity == "error" and (rule.stops_a_launch or fault.stops_a_launch)
    is_second_hand = document and document.client and document.client.is_second_hand
    if is_second_hand and severity == "error" and rule.id in _ABOUT_WHAT_A_CLIENT_REFUSES:
        severity = "warning"
    return Finding(
        rule=rule.id,
        severity=severity,
        span=fault.span,
        message=fault.message,
        help=fault.help,
        related=fault.related,
        fix=fault.fix,
        stops_a_launch=stops_a_launch,
        document=document,
        server=server,
        cannot_be_waived=rule.cannot_be_waived,
        change=fault.change,
    )


def _distinct(findings: Iterable[Finding]) -> Iterable[Finding]:
    """One of each fault, however many steps or projects share it: the most severe."""
    found: dict[object, Finding] = {}
    for finding in findings:
        place = finding.path, finding.span.start, finding.span.end
        identity = finding.rule, place, finding.message, id(finding.change)
        earlier = found.get(identity)
        if earlier is None or _weight(finding) > _weight(earlier):
            found[identity] = finding
    return found.values()


def _weight(finding: Finding) -> tuple[bool, int, bool]:
    return finding.always_fails, SEVERITIES.index(finding.severity), finding.stops_a_launch


def _place(finding: Finding) -> tuple[str, int, str]:
    return finding.path, finding.span.start, finding.rule
