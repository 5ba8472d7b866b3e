"""Gives a file the kind that `[[include]]` names for it."""

from mcplint.base.globs import config_globs
from mcplint.config.settings import Config, Include
from mcplint.loading.documents import Target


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
