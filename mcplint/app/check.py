"""Lints files and folders."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mcplint.app.locks import lock_for
from mcplint.app.reading import Reading
from mcplint.app.rules import all_rules
from mcplint.clients.ci import is_generated
from mcplint.config.settings import ABOUT_UNREAD_FILES, CHECK_THRESHOLD, Config, require_rules
from mcplint.config.unread_configs import beside_checked_files
from mcplint.files.system import FileSystem
from mcplint.formats.workspace import Workspace
from mcplint.lint.engine import lint
from mcplint.lint.ranking import Selection
from mcplint.lint.rule import Context
from mcplint.loading.documents import Target, load
from mcplint.model.document import Document
from mcplint.model.faults import Severity
from mcplint.model.findings import Finding, at_or_above

if TYPE_CHECKING:  # a plain check does not pay for these imports
    from mcplint.app.commits import PendingCommit
    from mcplint.config.baseline import BaselineEntry
    from mcplint.lock.file import LockedFiles


class FilesToCheck(NamedTuple):
    targets: list[Target]
    excluded: dict[str, set[str]]
    """The targets that `exclude` matches, each with the enforced rules that still hold for it."""
    commit: "PendingCommit | None"


class CheckRequest(NamedTuple):
    reading: Reading
    paths: Sequence[str] = (".",)
    select: Collection[str] = ()
    ignore: Collection[str] = ()
    fail_on: Severity | None = None
    baseline: str | None = None
    """In place of the configuration's."""
    changed: bool = False
    """The paths are a commit's. The files that use them are checked too."""
    uses_a_baseline: bool = True
    """False where one is about to be written."""
    between: tuple[str, str] | None = None
    """With `changed`: two commits, whose difference stands in for what is staged."""


class CheckResult(NamedTuple):
    findings: list[Finding]
    documents: list[Document]
    files: FileSystem
    threshold: Severity
    skipped: int = 0
    """Files that were named, and are not MCP settings."""
    baselined: int = 0
    fixed: int = 0
    fingerprints: list[str] | None = None
    """Those of the findings, if they were worked out before a baseline took some away."""
    config: Config | None = None
    suppressed: int = 0

    @property
    def fails(self) -> bool:
        return bool(at_or_above(self.findings, self.threshold))

    def notes(self) -> list[str]:
        """About unread files, configurations not in effect, and rules that fail whatever is set."""
        notes = [
            f"{path} could not be read, so it was not checked. The finding for that is waived."
            for path in self._unread_without_a_finding()
        ]
        if self.config:
            paths = [document.path for document in self.documents]
            notes += [*self.config.notes, *beside_checked_files(self.files, paths, self.config)]
        failing = at_or_above(self.findings, self.threshold)
        enforcers = {
            finding.rule: finding.enforced_by for finding in failing if finding.enforced_by
        }
        return notes + [
            f"`{rule}` is enforced by {path}. Only an `[[ignore]]` in that file can waive it."
            for rule, path in enforcers.items()
        ]

    def _unread_without_a_finding(self) -> list[str]:
        ours = [document for document in self.documents if document.kind and document.is_read]
        unread = {source.path for each in ours for source in each.sources if source.failure}
        return sorted(unread - {finding.path for finding in self.findings})


def check(request: CheckRequest) -> CheckResult:
    return Checker(request).check()


class Checker:
    """Finds the files once, and checks them as often as fixing needs."""

    def __init__(self, request: CheckRequest) -> None:
        self._request = request
        self._files = files = request.reading.files
        self._config = config = request.reading.config()
        self._scope = _files_to_check(
            request.reading, request.paths, config, request.changed, request.between
        )

        require_rules([*request.select, *request.ignore], all_rules())
        self._paths = request.paths
        is_for_a_user = request.reading.user is not None
        if is_for_a_user:  # the machine's files are not the user's to fix
            self._paths = [target.path for target in self._scope.targets if not target.is_managed]
        asked_for = {files.absolute(path) for path in self._paths}
        self._selection = Selection(
            select=frozenset(request.select),
            ignore=frozenset(request.ignore),
            whole_tree=not asked_for.isdisjoint(files.folders_above(config.folder)),
            excluded=self._scope.excluded,
        )
        self._lock = None if is_for_a_user else lock_for(files, config, request.paths)
        self._baseline: list[BaselineEntry] = []
        configured = config.baseline and files.relative(config.baseline)
        baseline = request.baseline or configured
        if baseline and request.uses_a_baseline:
            from mcplint.config.baseline import read_baseline

            self._baseline = read_baseline(files, baseline)

    def check(self, unsaved: Mapping[str, bytes] | None = None) -> CheckResult:
        files = self._files
        if unsaved:
            from mcplint.files.unsaved import Unsaved

            files = Unsaved(files, unsaved)
        targets, commit = self._scope.targets, self._scope.commit
        workspace = Workspace(files)
        if self._lock is None and not self._config.may_have_a_policy:  # only those two judge them
            targets = [
                each for each in targets if not is_generated(workspace, each.path) or each.named
            ]
        documents = load(targets, workspace, self._request.reading.inputs)
        skipped = 0
        if commit:
            starting = self._starting_a_changed_file(documents, commit, files)
            documents = [each for each in documents if commit.affects(each) or each in starting]
        else:
            named = {target.path for target in targets if target.named}
            read = {path for document in documents for path in (document.path, *document.parts)}
            skipped = len(named - read)

        rules, config = all_rules(), self._config
        context = Context(config, files, rules, lock=self._held_lock(documents, files))
        linted = lint(documents, rules, context, self._selection)
        result = CheckResult(
            findings=linted.findings,
            documents=documents,
            files=files,
            threshold=self._request.fail_on or config.fail_on or CHECK_THRESHOLD,
            skipped=skipped,
            suppressed=linted.suppressed,
            config=config,
        )
        if self._baseline:
            result = _less_baseline(result, self._baseline)
        has_fixes = any(finding.fix for finding in result.findings)
        return self._with_sound_fixes(result, context) if has_fixes else result

    def _starting_a_changed_file(
        self, documents: list[Document], commit: "PendingCommit", files: FileSystem
    ) -> set[Document]:
        """Only the lock has anything to say of such a file."""
        if self._lock is None:
            return set()
        from mcplint.analysis.followed import followed_files

        followed = followed_files(documents, files)
        return {each.document for each in followed if commit.touches(each.path)}

    def _held_lock(self, documents: list[Document], files: FileSystem) -> "LockedFiles | None":
        if self._lock is None:
            return None
        from mcplint.app.locked_files import Asked, locked_files, under_any_of

        commit = self._scope.commit
        covers = commit.touches if commit else under_any_of(files, self._request.paths)
        return locked_files(
            self._lock, documents, files, Asked(covers, self._config, self._scope.targets)
        )

    def _with_sound_fixes(self, result: CheckResult, context: Context) -> CheckResult:
        from mcplint.app.fix_limits import FixLimits
        from mcplint.lint.fix_checks import with_sound_fixes

        limits = FixLimits(self._files, self._config, self._paths, self._scope.targets)
        findings = with_sound_fixes(result.findings, result.documents, all_rules(), context, limits)
        return result._replace(findings=findings)


def _less_baseline(result: CheckResult, baseline: list["BaselineEntry"]) -> CheckResult:
    from mcplint.config.baseline import are_waived
    from mcplint.config.fingerprints import fingerprints

    findings, files = result.findings, result.files
    rows = zip(
        findings, fingerprints(findings, files), are_waived(findings, files, baseline), strict=True
    )
    new = {name: finding for finding, name, is_waived in rows if not is_waived}
    return result._replace(
        findings=list(new.values()),
        fingerprints=list(new),
        baselined=len(findings) - len(new),
    )


def _files_to_check(
    reading: Reading,
    paths: Sequence[str],
    config: Config,
    changed: bool,
    between: tuple[str, str] | None,
) -> FilesToCheck:
    """With `changed`, the paths are a commit's."""
    commit = None
    if changed:
        from mcplint.app.commits import PendingCommit

        commit = PendingCommit(reading.files, paths, config, between)

    def targets_under(settings: Config) -> dict[str, Target]:
        found = commit.targets(settings) if commit else reading.targets(paths, settings)
        return {target.path: target for target in found}

    included = targets_under(config)
    targets = dict(included)
    excluded: dict[str, set[str]] = {}
    for base in config.enforcing_bases:
        excludes_the_same = (base.folder, base.exclude) == (config.folder, config.exclude)
        if excludes_the_same or not config.exclude:
            continue
        for path, target in targets_under(base).items():
            if path not in included:
                targets[path] = target
                excluded.setdefault(path, set(ABOUT_UNREAD_FILES)).update(base.enforced)
    return FilesToCheck(list(targets.values()), excluded, commit)
