"""Works out what adopting mcplint adds to a repository. Nothing is written until all is known."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from mcplint.app import init_files
from mcplint.app.check import CheckRequest, CheckResult, check
from mcplint.app.init_files import GITLAB_JOB, Addition
from mcplint.app.init_source import Source
from mcplint.app.lock import LockResult, lock
from mcplint.app.reading import Reading
from mcplint.base.errors import CannotProceed
from mcplint.base.paths import folder_of
from mcplint.base.words import count
from mcplint.clients.ci import GITLAB_MAIN_FILE
from mcplint.config.baseline import baseline_text, can_be_listed
from mcplint.config.unread_configs import FILE_NAMES
from mcplint.files import git
from mcplint.files.disk import Disk
from mcplint.files.system import FileSystem, read_if_present
from mcplint.files.unsaved import Unsaved
from mcplint.files.writing import write_output
from mcplint.lock import LOCK_NAME

_HOOKS = ".pre-commit-config.yaml"
_WORKFLOW = ".github/workflows/mcplint.yml"
_BASELINE = "mcplint-baseline.json"
_OWN_CONFIG = FILE_NAMES[0]
_CI_FILES = {"github": ".github/workflows", "gitlab": GITLAB_MAIN_FILE}
_CODE_OWNERS = {
    "github": (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"),
    "gitlab": ("CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"),
}
"""Each host reads only the first that exists."""


class Part(NamedTuple):
    path: str
    purpose: str
    addition: Addition
    is_new: bool


class Adoption:
    def __init__(self, folder: str, source: Source, owner: str | None) -> None:
        self.files: FileSystem = Disk(folder)
        self.parts: list[Part] = []
        self.hosts = _hosts_of(self.files)
        self._add(_HOOKS, "checks each commit", partial(init_files.hook, source=source))
        ci_files = self._add_jobs(source)
        self.is_locked = self.files.is_listed(LOCK_NAME)
        if not self.is_locked:  # or a second run would waive what has gone wrong since the first
            self._add_baseline()
        if owner:
            self._add_owner(owner, ci_files)

    def lock(self) -> LockResult:
        """Of the repository as it will be."""
        return lock(self._as_it_will_be())

    def add_lock(self, text: str | None) -> None:
        addition = Addition(text, text) if text else Addition("")
        self.parts.append(Part(LOCK_NAME, "approves today's grants", addition, is_new=True))

    def check(self) -> CheckResult:
        return check(CheckRequest(self._as_it_will_be()))

    def write(self) -> None:
        for path, data in self._texts().items():
            write_output(self.files, path, data)

    def ignored_by_git(self) -> list[str]:
        return list(filter(self.files.is_ignored, self._texts()))

    def _add_jobs(self, source: Source) -> list[str]:
        """Gives the files that make up the jobs."""
        purpose, paths = "gates each change", []
        if "github" in self.hosts:
            self._add(_WORKFLOW, purpose, partial(init_files.workflow, source=source))
            paths.append(_WORKFLOW)
        if "gitlab" in self.hosts:
            has_its_own_job = "MCPLINT_SOURCE" in self._text_of(GITLAB_MAIN_FILE)
            if not has_its_own_job:
                self._add(GITLAB_JOB, purpose, init_files.gitlab_job)
            self._add(
                GITLAB_MAIN_FILE,
                "runs that job",
                partial(init_files.gitlab_pipeline, source=source),
            )
            paths += [GITLAB_MAIN_FILE, GITLAB_JOB]
        return paths

    def _add_baseline(self) -> None:
        result = check(CheckRequest(self._as_it_will_be(), uses_a_baseline=False))
        config = self._as_it_will_be().config()
        path = self.files.relative(config.baseline) if config.baseline else _BASELINE
        listed = list(filter(can_be_listed, result.findings))
        if not config.baseline and not result._replace(findings=listed).fails:
            return
        text = "" if self.files.is_listed(path) else baseline_text(listed, result.files)
        self._add(
            path, f"waives {count(len(listed), 'old finding')}", lambda _: Addition(text, text)
        )
        if not config.baseline:
            place = self._config_path()
            setting = partial(init_files.baseline_setting, path=place, baseline=_BASELINE)
            if config.path and not self.files.is_listed(place):
                raise CannotProceed(
                    f"{config.path} is outside the repository, where CI would not find it. "
                    f"Give the repository an {_OWN_CONFIG}, which may `extend` that one."
                )
            self._add(place, "names the baseline", setting)

    def _add_owner(self, owner: str, ci_files: list[str]) -> None:
        configs = dict.fromkeys([_OWN_CONFIG, self._config_path()])
        patterns = [LOCK_NAME, *configs, *(f"/{path}" for path in ci_files), "CODEOWNERS"]
        add = partial(init_files.code_owners, patterns=patterns, owner=owner)
        places = [
            next(filter(self.files.is_listed, _CODE_OWNERS[host]), "CODEOWNERS")
            for host in self.hosts or ["github"]
        ]
        for path in dict.fromkeys(places):
            self._add(path, f"has {owner} review the lock and the gate", add)

    def _config_path(self) -> str:
        """The one in effect, since a new mcplint.toml would override a pyproject.toml."""
        path = Reading(self.files).config().path
        relative = self.files.relative(path) if path else _OWN_CONFIG
        return relative if folder_of(relative) == "." else _OWN_CONFIG

    def _add(self, path: str, purpose: str, add: Callable[[str], Addition]) -> None:
        addition = add(self._text_of(path))
        is_new = not self.files.is_listed(path)
        leaves_the_repository = self.files.relative(self.files.real_path(path)).startswith("../")
        is_unreadable = not is_new and read_if_present(self.files, path) is None
        if leaves_the_repository or is_unreadable:
            addition = Addition(addition.lines)
        self.parts.append(Part(path, purpose, addition, is_new))

    def _text_of(self, path: str) -> str:
        return (read_if_present(self.files, path) or b"").decode(errors="surrogateescape")

    def _texts(self) -> dict[str, bytes]:
        return {
            part.path: part.addition.text.encode(errors="surrogateescape")
            for part in self.parts
            if part.addition.lines and part.addition.text
        }

    def _as_it_will_be(self) -> Reading:
        return Reading(Unsaved(self.files, self._texts()))


def repository_of(folder: str) -> str:
    try:
        return git.top_level(folder)
    except CannotProceed as error:
        raise CannotProceed(f"`init` needs a git repository: run `git init`. {error}") from None


def _hosts_of(files: FileSystem) -> list[str]:
    """Those that have CI files here. If that is none or both, the remotes decide."""
    with_files = [host for host, path in _CI_FILES.items() if files.exists(path)]
    if len(with_files) == 1:
        return with_files
    machines = [
        re.split("[:/]", url.rpartition("://")[2].rpartition("@")[2])[0]
        for url in git.remotes(files.root)
    ]
    remote = [host for host in _CI_FILES if any(host in machine for machine in machines)]
    return remote or with_files
