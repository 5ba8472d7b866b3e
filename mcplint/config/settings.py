"""What mcplint.toml can say."""

from collections.abc import Collection, Iterable, Mapping
from datetime import date
from types import MappingProxyType
from typing import Literal, NamedTuple

from mcplint.base.errors import CannotProceed
from mcplint.base.globs import PathGlobs, config_globs
from mcplint.base.words import did_you_mean, quote
from mcplint.model.faults import SEVERITIES, Severity
from mcplint.syntax.tree import Span

Level = Severity | Literal["off"]
LEVELS: tuple[Level, ...] = ("off", *SEVERITIES)
"""From the mildest to the strictest."""

CHECK_THRESHOLD: Severity = "warning"
LAUNCH_THRESHOLD: Severity = "error"
"""What fails `check`, and what stops `render` and `run`, where `fail-on` is not set."""

ABOUT_UNREAD_FILES = frozenset({"syntax", "input-limit"})
"""These go with every selected or enforced rule, or a file would pass it without being read."""


class Policy(NamedTuple):
    """Lists of globs. An allow-list that is None allows anything."""

    allowed_hosts: list[str] | None = None
    allowed_packages: list[str] | None = None
    allowed_commands: list[str] | None = None
    forbidden_env: list[str] | None = None
    allowed_registries: list[str] | None = None
    allowed_domains: list[str] | None = None
    forbidden_tools: list[str] | None = None


def key_of(field: str) -> str:
    """A field's name as the file spells it."""
    return field.replace("_", "-")


def merged_policy(earlier: Policy | None, later: Policy | None) -> Policy | None:
    """Each list that the later one has replaces the earlier one's."""
    if earlier is None or later is None:
        return earlier or later
    lists = {field: globs for field, globs in later._asdict().items() if globs is not None}
    return earlier._replace(**lists)


class Override(NamedTuple):
    """Other settings for some paths."""

    path: str
    severities: Mapping[str, Level]
    policy: Policy | None


class Include(NamedTuple):
    """Files that no tool would find by their name, and the kind to read them as."""

    path: str
    kind: str
    folder: str
    """The absolute path that `path` starts from."""
    replaces_a_kind: bool = False
    """It holds for a file that would be read as another kind, too."""

    def for_unread_files(self) -> "Include":
        return self._replace(replaces_a_kind=False)


class Ignore(NamedTuple):
    rule: str
    path: str | None
    server: str | None
    expires: date | None
    """The last day on which it waives anything."""
    folder: str
    """The absolute path that `path` starts from."""
    span: Span


class Config(NamedTuple):
    """The settings in effect, after `extend`."""

    folder: str
    """The absolute path that path patterns start from."""
    path: str | None = None
    paths: tuple[str, ...] = ()
    """The absolute path of this file, and then of each one that it extends."""
    exclude: tuple[str, ...] = ()
    includes: tuple[Include, ...] = ()
    """For a file, the first that matches counts."""
    fail_on: Severity | None = None
    severities: Mapping[str, Level] = MappingProxyType({})
    policy: Policy | None = None
    overrides: tuple[Override, ...] = ()
    ignores: tuple[Ignore, ...] = ()
    baseline: str | None = None
    """An absolute path."""
    varying_servers: tuple[str, ...] = ()
    """Globs for the servers of whose tools the lock keeps only the names."""
    trusted_code: tuple[str, ...] = ()
    """Patterns for the code whose edits are no changes of grant."""
    enforced: Mapping[str, str] = MappingProxyType({})
    """Each rule of `enforce`, with the path of the first file that names it."""
    enforcing_bases: tuple["Config", ...] = ()
    """The bases that enforce something, each as it stands before the next file extends it. Their
    enforced rules are at least as strict here as there."""
    places: Mapping[str, Span] = MappingProxyType({})
    """Where each setting is written, by a key such as `policy.allowed-hosts`."""
    notes: tuple[str, ...] = ()
    """About what looks like a configuration, and was passed over on the way to this one."""

    @property
    def may_have_a_policy(self) -> bool:
        return bool(self.policy or self.overrides or self.enforcing_bases)

    def excluded(self) -> PathGlobs | None:
        return config_globs(self.folder, self.exclude) if self.exclude else None

    def enforcer_of(self, rule: str) -> str | None:
        """The path of the one file whose `[[ignore]]` can waive a rule, if it is enforced."""
        if rule in ABOUT_UNREAD_FILES:
            return next(iter(self.enforced.values()), None)
        return self.enforced.get(rule)

    def honours(self, ignore: Ignore) -> bool:
        return self.enforcer_of(ignore.rule) in (None, ignore.span.source.path)

    def every_file(self) -> set[str]:
        """The absolute path of each file that has a say."""
        return {path for config in (*self.enforcing_bases, self) for path in config.paths}


def require_rules(names: Iterable[str], rule_ids: Collection[str], where: str = "") -> None:
    """`where` starts the message."""
    for name in names:
        if name not in rule_ids:
            longer = [rule for rule in rule_ids if name in rule.split("-")]
            likely = longer[0] if len(longer) == 1 else name
            hint = did_you_mean(likely, rule_ids) or " `mcplint rules` lists them."
            raise CannotProceed(f"{where}there is no rule {quote(name)}.{hint}")
