"""Which files a check reads, and for which rules."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from mcplint.app.reading import Reading
from mcplint.config.settings import ABOUT_UNREAD_FILES, Config
from mcplint.loading.documents import Target

if TYPE_CHECKING:  # only the hook pays for importing git
    from mcplint.app.commits import PendingCommit


class Scope(NamedTuple):
    targets: list[Target]
    excluded: dict[str, set[str]]
    """The targets that `exclude` matches, each with the enforced rules that still hold for it."""
    commit: "PendingCommit | None"


def find_scope(
    reading: Reading,
    paths: Sequence[str],
    config: Config,
    changed: bool,
    between: tuple[str, str] | None,
) -> Scope:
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
    for floor in config.floors:
        excludes_the_same = (floor.folder, floor.exclude) == (config.folder, config.exclude)
        if excludes_the_same or not config.exclude:
            continue
        for path, target in targets_under(floor).items():
            if path not in included:
                targets[path] = target
                excluded.setdefault(path, set(ABOUT_UNREAD_FILES)).update(floor.enforced)
    return Scope(list(targets.values()), excluded, commit)
