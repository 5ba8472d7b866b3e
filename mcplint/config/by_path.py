"""The severities and policies that hold for one file, after `[[overrides]]` and `enforce`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from mcplint.base.globs import config_globs
from mcplint.config.settings import Config, Level, Policy, merged_policy
from mcplint.files.system import FileSystem
from mcplint.model.document import Document
from mcplint.model.faults import Fault


class Overridden(NamedTuple):
    """What the overrides that match one file add up to."""

    severities: Mapping[str, Level]
    policy: Policy | None


class ByPath:
    """One configuration, asked about the place of a finding.

    That place is the file where it is written. Where a document pulls that file in, the overrides
    for the document hold too, or a server could escape them by moving into a bundle.
    """

    def __init__(self, config: Config, files: FileSystem) -> None:
        self.config = config
        self._files = files
        self._globs = [config_globs(config.folder, [entry.path]) for entry in config.overrides]
        self._known: dict[str, Overridden] = {}

    def levels(self, rule: str, path: str, document_path: str) -> list[Level | None]:
        """None stands for the rule's own severity."""
        general = self.config.severities.get(rule)
        if not self._globs:
            return [general]
        own = self._overridden(path).severities.get(rule, general)
        documents = self._overridden(document_path).severities.get(rule)
        return [own, documents] if documents else [own]

    def policies(self, path: str, document_path: str) -> list[Policy]:
        general = self.config.policy
        found = [merged_policy(general, self._overridden(path).policy)]
        if documents := self._overridden(document_path).policy:
            found.append(merged_policy(general, documents))
        return [policy for policy in found if policy]

    def _overridden(self, path: str) -> Overridden:
        if path not in self._known:
            absolute = self._files.absolute(path)
            severities: dict[str, Level] = {}
            policy = None
            for globs, override in zip(self._globs, self.config.overrides, strict=True):
                if globs.matches(absolute):
                    severities.update(override.severities)
                    policy = merged_policy(policy, override.policy)
            self._known[path] = Overridden(severities, policy)
        return self._known[path]


class Policies(NamedTuple):
    """For each file of one document, the policies that all apply to it."""

    by_path: Mapping[str, list[Policy]] = MappingProxyType({})

    def faults(self, check: Callable[[Policy], Iterable[Fault]]) -> Iterator[Fault]:
        """Check under each policy, and keep the faults in the files that it applies to."""
        for policy in _distinct(policy for found in self.by_path.values() for policy in found):
            for fault in check(policy):
                applying = self.by_path.get(fault.span.source.path)
                if applying is None or policy in applying:
                    yield fault


def policies_of(document: Document, configs: list[ByPath], callers: Iterable[str]) -> Policies:
    """`callers` are the paths of the pipelines through which the document is run."""
    users = [document.path, *callers]

    def for_file(path: str) -> list[Policy]:
        return _distinct(
            policy for config in configs for user in users for policy in config.policies(path, user)
        )

    return Policies({source.path: for_file(source.path) for source in document.sources})


def _distinct(policies: Iterable[Policy]) -> list[Policy]:
    found: list[Policy] = []
    for policy in policies:
        if policy not in found:
            found.append(policy)
    return found
