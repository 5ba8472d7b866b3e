"""Lists the tools that the servers really offer.

`plan_probe` starts nothing. Its plan is what the user agrees to, and all that `probe` acts on.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from mcplint.app.before_launch import findings_before_launch
from mcplint.app.check import CheckResult
from mcplint.app.discovery import find_targets
from mcplint.app.locked_files import Asked, locked_files
from mcplint.app.probe_targets import ProbeTarget, Targets, probe_targets
from mcplint.app.reading import Reading
from mcplint.base.errors import CannotProceed
from mcplint.base.paths import folder_of
from mcplint.base.words import did_you_mean, quote
from mcplint.formats.workspace import Workspace
from mcplint.grants.changes import FileChange
from mcplint.loading.documents import load
from mcplint.lock.changes import changes_since
from mcplint.lock.drift import Drift
from mcplint.lock.file import Lock
from mcplint.lock.probed_tools import dead_rules
from mcplint.model.document import Document
from mcplint.model.findings import Finding
from mcplint.model.grants import Effect
from mcplint.model.tools import Offer
from mcplint.runtime.cancel import Cancel
from mcplint.runtime.probe.connection import Connection, ProbeFailed
from mcplint.runtime.probe.pool import Answer, probe_all
from mcplint.values.patterns import shown

DEFAULT_TIMEOUT = 30


class ProbeRequest(NamedTuple):
    reading: Reading
    environ: Mapping[str, str]
    paths: Sequence[str] = (".",)
    servers: Collection[str] = ()
    """Only those of these names."""
    lock: Lock | None = None


class ProbePlan(NamedTuple):
    checked: CheckResult
    """If this fails, there are no targets."""
    targets: list[ProbeTarget]
    notes: list[str]
    unlocked: Sequence[FileChange] = ()
    """How the files differ from their lock."""

    def is_unlocked(self, target: ProbeTarget) -> bool:
        """Whether it is started in a way that the lock does not approve."""
        return any(
            entry.path == target.document.path
            and entry.change.effect != "narrows"
            and (entry.change.server == target.name or entry.change.event == "has-errors")
            and not entry.change.event.startswith(("tool", "all-tools"))
            for entry in self.unlocked
        )

    def by_connection(self) -> dict[Connection, list[ProbeTarget]]:
        """What will be started or contacted, each once."""
        found: dict[Connection, list[ProbeTarget]] = {}
        for target in self.targets:
            if target.planned:
                found.setdefault(target.planned.connection, []).append(target)
        return found


class Probed(NamedTuple):
    """It has an offer or a failure, and never both."""

    target: ProbeTarget
    offer: Offer | None
    failure: ProbeFailed | None
    warnings: list[str]
    missing_tools: list[str]
    """Those that a session grants and the server lacks."""
    drift: Sequence[Drift] = ()
    """How its tools differ from the lock's."""
    lacks_a_record: bool = False
    """The lock holds the tools of servers, and not those of this one."""


class ProbeResult(NamedTuple):
    servers: list[Probed]

    @property
    def has_failures(self) -> bool:
        return any(server.failure for server in self.servers)

    @property
    def has_drift(self) -> bool:
        return any(server.drift or server.lacks_a_record for server in self.servers)

    @property
    def lacks_tools(self) -> bool:
        return any(server.missing_tools for server in self.servers)


def plan_probe(request: ProbeRequest, documents: Sequence[Document] | None = None) -> ProbePlan:
    """`documents` stand in for the request's paths, for a caller that has read them already."""
    reading = request.reading
    if documents is None:
        found = find_targets(reading.files, request.paths, reading.config(), reading.kind)
        documents = load(found, Workspace(reading.files), reading.inputs)
    servers = [server for document in documents for server in document.servers]
    unknown = set(request.servers).difference(server.name for server in servers)
    # An unknown name may be in a file that cannot be read, and then that is the thing to say.
    concerned = [each for each in documents if unknown or _has_any(each, request.servers)]
    refusals = [finding for each in concerned for finding in _refusals(each, reading)]
    checked = CheckResult(refusals, list(concerned), reading.files, "error")
    if checked.fails:
        return ProbePlan(checked, [], [])
    if unknown:
        name = min(unknown)
        hint = did_you_mean(name, [server.name for server in servers])
        raise CannotProceed(f"no server is named {quote(name)}.{hint}")
    chosen = probe_targets(documents, request.servers, reading, request.environ)
    _require_enabled(request.servers, chosen)
    if request.lock is None:
        return ProbePlan(checked, chosen.targets, chosen.notes)
    held = locked_files(request.lock, documents, reading.files, Asked())
    return ProbePlan(checked, chosen.targets, chosen.notes, changes_since(held, reading.files))


def probe(
    plan: ProbePlan, timeout: float, cancel: Cancel, on_probed: Callable[[Probed], None]
) -> ProbeResult:
    """Raises Cancelled. `on_probed` is told of each server that has answered or failed."""
    sharing = plan.by_connection()

    def on_answer(connection: Connection, answer: Answer) -> None:
        for target in sharing[connection]:
            target.redactor.adopt(answer.secrets)
        on_probed(_probed(sharing[connection][0], answer))

    answers = probe_all(sharing, timeout, cancel, on_answer)
    servers = []
    for target in plan.targets:
        if target.planned:
            servers.append(_probed(target, answers[target.planned.connection]))
        else:
            servers.append(Probed(target, None, target.failure, [], []))
    return ProbeResult(servers)


def _has_any(document: Document, names: Collection[str]) -> bool:
    return not names or any(server.name in names for server in document.servers)


def _refusals(document: Document, reading: Reading) -> list[Finding]:
    """What leaves the servers in doubt, or forbids them. Other findings are left to `check`."""
    config = reading.config(folder_of(document.path))
    findings = findings_before_launch(document, None, [], config, reading.files)
    return [finding for finding in findings if _forbids_a_start(finding)]


def _forbids_a_start(finding: Finding) -> bool:
    breaks_the_policy = finding.rule == "policy" and finding.severity == "error"
    return finding.stops_a_launch or finding.always_fails or breaks_the_policy


def _require_enabled(names: Collection[str], chosen: Targets) -> None:
    if left_out := set(names).difference(target.name for target in chosen.targets):
        why = " ".join(chosen.notes) or "It is switched off, or nothing starts it."
        raise CannotProceed(f"the server {quote(min(left_out))} cannot be probed. {why}")


def _probed(target: ProbeTarget, answer: Answer) -> Probed:
    missing = _missing_tools(target, answer.offer) if answer.offer else []
    return Probed(target, answer.offer, answer.failure, answer.warnings, missing)


def _missing_tools(target: ProbeTarget, offer: Offer) -> list[str]:
    dead = [rule for each in target.sessions for rule in dead_rules(each, target.name, offer)]
    return sorted({shown(rule.tool) for rule in dead if rule.effect is Effect.ALLOW})
