"""Decides which rules run, and how severe each finding is, from the flags and the configuration."""

from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from mcplint.config.by_path import ByPath, Policies, policies_of
from mcplint.config.settings import ABOUT_UNREAD_FILES, CHECK_THRESHOLD, LAUNCH_THRESHOLD, Config
from mcplint.files.system import FileSystem
from mcplint.model.document import Document
from mcplint.model.faults import SEVERITIES, Severity, is_at_least
from mcplint.model.findings import Finding


class Selection(NamedTuple):
    select: frozenset[str] = frozenset()
    ignore: frozenset[str] = frozenset()
    before_launch: bool = False
    """For `render` and `run`: errors that stop a launch are reported, whatever is configured."""
    whole_tree: bool = False
    """Every file under the configuration's folder is being checked."""
    excluded: Mapping[str, Collection[str]] = MappingProxyType({})
    """The documents that `exclude` matches, each with the enforced rules that still hold for it."""
    callers: Sequence[str] = ()
    """For a sub-pipeline during a run: the path of the pipeline that was started."""


class Ranking:
    def __init__(self, config: Config, files: FileSystem, selection: Selection) -> None:
        self._config = config
        self._selection = selection
        self._own = ByPath(config, files)
        self._with_bases = [*(ByPath(base, files) for base in config.enforcing_bases), self._own]
        self._for_policy = self._enforcing("policy") or [self._own]
        self._has_a_policy = any(
            settings.config.policy or settings.config.overrides for settings in self._for_policy
        )

    def enables(self, rule: str) -> bool:
        """Whether it is on for any file."""
        if self._config.enforcer_of(rule):
            return True
        if rule in self._selection.ignore:
            return False
        if self._selection.select and rule not in ABOUT_UNREAD_FILES:
            return rule in self._selection.select
        levels = [override.severities.get(rule, "off") for override in self._config.overrides]
        levels.append(self._config.severities.get(rule, "error"))
        return rule in self._selection.select or any(level != "off" for level in levels)

    def policies(self, document: Document) -> Policies | None:
        if not self._has_a_policy:
            return None
        return policies_of(document, self._for_policy, self._selection.callers)

    def ranked(self, finding: Finding) -> Finding | None:
        """For a rule that is enabled. None if it is off for the finding's file."""
        still_holding = self._selection.excluded.get(_document_path(finding))
        if still_holding is not None:
            if finding.rule not in still_holding:
                return None
            finding = finding._replace(fix=None)  # an excluded file is not ours to edit
        if self._config.enforcer_of(finding.rule):
            return self._enforced(finding)
        severity = _severity(finding, self._own)
        if severity is None:  # `--select` turns a rule on again
            return finding if finding.rule in self._selection.select else None
        return finding if severity == finding.severity else finding._replace(severity=severity)

    def _enforced(self, finding: Finding) -> Finding:
        """It is as severe as any file from the enforcing one on says, and fails if one says so."""
        default = LAUNCH_THRESHOLD if self._selection.before_launch else CHECK_THRESHOLD
        severities: list[Severity] = []
        always_fails = False
        for settings in self._enforcing(finding.rule):
            in_place_of_off = severities[-1] if severities else finding.severity
            severity = _severity(finding, settings) or in_place_of_off
            severities.append(severity)
            if is_at_least(severity, settings.config.fail_on or default):
                always_fails = True
        return finding._replace(
            severity=max(severities, key=SEVERITIES.index),
            enforced_by=self._config.enforcer_of(finding.rule),
            always_fails=always_fails,
        )

    def _enforcing(self, rule: str) -> list[ByPath]:
        return [settings for settings in self._with_bases if settings.config.enforcer_of(rule)]


def _severity(finding: Finding, settings: ByPath) -> Severity | None:
    """None where the rule is off."""
    levels = settings.levels(finding.rule, finding.path, _document_path(finding))
    severities = [level or finding.severity for level in levels if level != "off"]
    return max(severities, key=SEVERITIES.index, default=None)


def _document_path(finding: Finding) -> str:
    return finding.document.path if finding.document else finding.path
