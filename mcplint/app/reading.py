"""What every command is told about how to read files, and the steps that they share."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from mcplint.app.discovery import find_targets, taken_by_a_walk
from mcplint.app.rules import all_rules
from mcplint.config.config_file import find_config
from mcplint.config.settings import Config
from mcplint.files.system import FileSystem
from mcplint.lint import engine
from mcplint.lint.rule import Context
from mcplint.loading.documents import Target
from mcplint.model.document import Document
from mcplint.model.findings import Finding


class Reading(NamedTuple):
    files: FileSystem
    config_path: str | None = None
    """In place of the nearest mcplint.toml."""
    inputs: Mapping[str, str] = MappingProxyType({})
    kind: str | None = None
    """The kind of every file that is named."""
    user: Mapping[str, str] | None = None
    """A user's environment. Their files and the machine's are then read in place of any paths."""
    as_in_a_walk: bool = False
    """The paths are files, and those that a walk would pass over are left out."""

    def config(self, folder: str = ".") -> Config:
        return find_config(self.files, all_rules(), self.config_path, folder)

    def targets(self, paths: Sequence[str], config: Config) -> list[Target]:
        if self.as_in_a_walk:
            return taken_by_a_walk(self.files, paths, config)
        if self.user is None:
            return find_targets(self.files, paths, config, self.kind)
        from mcplint.app.user_files import user_targets

        return user_targets(self.files, self.user)


def reading_errors(documents: Sequence[Document], files: FileSystem) -> list[Finding]:
    """The errors that leave the documents' servers in doubt, whatever is configured."""
    rules = all_rules()
    return engine.reading_errors(documents, rules, Context(Config(files.root), files, rules))
