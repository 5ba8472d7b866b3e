"""From the paths that a user gives to the files that are read."""

from collections.abc import Iterable, Sequence

from mcplint.base.errors import CannotProceed
from mcplint.base.globs import config_globs
from mcplint.clients.unread import belongs_to_an_agent, may_define_servers
from mcplint.config.settings import Config, Include
from mcplint.files.expanding import expand
from mcplint.files.system import FileSystem
from mcplint.files.walking import walk
from mcplint.loading.documents import STDIN, Target
from mcplint.loading.recognition import is_candidate, may_be_claimed, patterns_in


class Includes:
    def __init__(self, config: Config) -> None:
        self._entries = [
            (include, config_globs(include.folder, [include.path])) for include in config.includes
        ]

    @property
    def is_empty(self) -> bool:
        return not self._entries

    def of(self, absolute_path: str) -> Include | None:
        """The first entry that matches."""
        for include, globs in self._entries:
            if globs.matches(absolute_path):
                return include
        return None

    def applied_to(self, target: Target, absolute_path: str) -> Target:
        """`--kind` wins."""
        include = None if target.kind or target.error else self.of(absolute_path)
        if include is None:
            return target
        if include.replaces_a_kind:
            return target._replace(kind=include.kind)
        return target._replace(kind_if_unread=include.kind)


def find_targets(
    files: FileSystem, paths: Iterable[str], config: Config, kind: str | None = None
) -> list[Target]:
    """Beside what the formats claim, a walk takes any file that may define servers."""
    includes = Includes(config)

    def is_wanted(path: str) -> bool:
        return _is_claimed(path) or may_define_servers(files, path) or bool(includes.of(path))

    targets: dict[str, Target] = {}
    for given in paths:
        if given == STDIN or not _is_folder(files, given):
            target = named_target(files, given, kind)
            targets[target.path] = target
            continue
        for found in walk(files, files.relative(given), is_wanted, config.excluded()):
            may_lead_back_in = found.path.startswith("../")
            met = files.relative(found.path) if may_lead_back_in else found.path
            for path in [met] if found.error else _files_at(files, met):
                targets.setdefault(path, Target(path, named=False, error=found.error))
    return _with_kinds(files, [targets[path] for path in sorted(targets)], includes)


def named_target(files: FileSystem, given: str, kind: str | None) -> Target:
    if given == STDIN:
        return Target(STDIN, named=True, kind=kind)
    if _is_folder(files, given):
        raise CannotProceed(f"{given} is a folder. Name one file.")
    return Target(files.relative(given), named=True, kind=kind)


def taken_by_a_walk(files: FileSystem, paths: Sequence[str], config: Config) -> list[Target]:
    """The candidates among some files, and those of the rest that may define servers."""
    unclaimed = [path for path in paths if may_define_servers(files, path)]
    targets = {path: Target(path, named=False) for path in not_excluded(files, unclaimed, config)}
    targets |= {target.path: target for target in candidates(files, paths, config)}
    return [targets[path] for path in sorted(targets)]


def candidates(files: FileSystem, paths: Iterable[str], config: Config) -> list[Target]:
    """Of a list of files, such as git's, those that a format or the configuration claims."""
    met = claimed(files, paths, config)
    wanted = sorted({path for each in met for path in _files_at(files, each)})
    targets = [Target(path, named=False) for path in not_excluded(files, wanted, config)]
    return _with_kinds(files, targets, Includes(config))


def claimed(files: FileSystem, paths: Iterable[str], config: Config) -> list[str]:
    """The paths that may lead to a candidate. Only their names are looked at."""
    includes = Includes(config)

    root, has_includes = f"{files.root}/", not includes.is_empty
    return [
        path
        for path in paths
        if _is_claimed(root + path) or (has_includes and includes.of(root + path))
    ]


def as_included(files: FileSystem, target: Target, config: Config) -> Target:
    return Includes(config).applied_to(target, files.absolute(target.path))


def _with_kinds(files: FileSystem, targets: list[Target], includes: Includes) -> list[Target]:
    if includes.is_empty:
        return targets
    return [includes.applied_to(target, files.absolute(target.path)) for target in targets]


def not_excluded(files: FileSystem, paths: list[str], config: Config) -> list[str]:
    excluded = config.excluded()
    if excluded is None:
        return paths
    return [path for path in paths if not excluded.matches(files.absolute(path))]


def is_in_any(path: str, tops: Sequence[str]) -> bool:
    return any(top in (".", path) or path.startswith(f"{top}/") for top in tops)


def _is_claimed(absolute_path: str) -> bool:
    if not may_be_claimed(absolute_path):
        return False
    return is_candidate(absolute_path) or bool(patterns_in(absolute_path))


def _files_at(files: FileSystem, met: str) -> list[str]:
    """A walk follows no link to a folder, but a client does if that is on the way to its files."""
    patterns = patterns_in(files.absolute(met))
    is_an_agents = belongs_to_an_agent(f"/{met}")
    if not (patterns or is_an_agents) or not files.is_folder(met):
        return [met]
    if is_an_agents and files.real_path(met).startswith(f"{files.real_path('.')}/"):
        patterns = ["**/*"]
    found = [path for pattern in patterns for path in expand(files, met, pattern)]
    return [path for path in found if is_candidate(files.absolute(path))] if patterns else [met]


def _is_folder(files: FileSystem, given: str) -> bool:
    if not given or not files.is_listed(given):
        raise CannotProceed(f"{given or 'an empty path'} does not exist.")
    return files.is_folder(given)
