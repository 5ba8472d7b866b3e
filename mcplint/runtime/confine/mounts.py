"""The disk that the server sees, as arguments of bubblewrap."""

import os
import pwd
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from mcplint.base.errors import CannotProceed
from mcplint.base.words import quote
from mcplint.runtime.confine.installs import PYTHON, Installs, own_code
from mcplint.values.confinement import RUN_LATER

TEMPORARY_FOLDER = "/dev/shm"
"""It is part of the sandbox's own `/dev`: empty, writable, and gone at the end."""
_ALWAYS_HIDDEN = Path("/run")  # the sockets and pipes of the machine's services
_REPLACED = ("/dev", "/proc")
# .env, .envrc, .env.local or prod.env, but not .env.example
_ENV_FILE = re.compile(r"\.envrc|.*\.env|\.env[._-](?!(?:.*\.)?(?:example|sample|template)\Z).*")
_RUN_BY_GIT = ("hooks", "config", "config.worktree", "commondir", "modules", "worktrees")
"""These stay read-only even under `--write .git`."""
_NOT_SEARCHED = (".git", "node_modules", "site-packages")
_MARKS_A_CACHE = "CACHEDIR.TAG"


class Access(Enum):
    READ_ONLY = auto()
    WRITABLE = auto()
    HIDDEN = auto()


class Disk:
    """Of two paths the deeper one decides. For the same path, hiding does."""

    def __init__(
        self,
        command: Sequence[str],
        directory: str,
        *,
        readable: Sequence[str],
        writable: Sequence[str],
        hidden: Sequence[str],
    ) -> None:
        self.directory = Path(directory).resolve()
        self._homes = _home_folders()
        self._mounted = dict.fromkeys(self._homes, Access.HIDDEN)
        if _ALWAYS_HIDDEN.is_dir():
            self._mounted[_ALWAYS_HIDDEN.resolve()] = Access.HIDDEN
        self._asked_to_hide = {self._resolved("--hide", text) for text in hidden}
        self._asked_to_read = {self.directory / text for text in readable}
        self._links: set[Path] = set()
        self._pinned = set(self._asked_to_hide)
        """The paths that must mean the same file at the next start."""

        installs = Installs(self.directory, self._homes)
        installs.add_command(command)
        self._projects = [self.directory, *installs.projects]
        self._open_up([self.directory, *installs.needed], readable, writable)
        if self.access_to(PYTHON) is Access.HIDDEN:
            raise CannotProceed(f"--hide covers `{PYTHON}`, which `confine` needs. Hide less.")
        for text in (*readable, *writable, *hidden):
            self._refuse_changeable_link(text, self.directory / text)
        self._writable = [path for path in self._mounted if self.lets_write(path)]
        self._guard_own_code()
        for path in self._found_under({*self._projects, *self._writable}):
            self._guard(path)

    def access_to(self, path: Path) -> Access:
        for each in (path, *path.parents):
            if each in self._mounted:
                return self._mounted[each]
        return Access.READ_ONLY

    def lets_write(self, path: Path) -> bool:
        return self.access_to(path) is Access.WRITABLE

    def is_hidden_by_default(self, path: Path) -> bool:
        return self.access_to(path) is Access.HIDDEN and not self._was_asked_to_hide(path)

    def is_mounted(self, path: Path) -> bool:
        """Then the server can neither replace it nor move it."""
        return path in self._mounted

    def overruled(self) -> list[Path]:
        """The folders of `--write` that stay read-only, as they hold mcplint's own code."""
        return [path for path in self._writable if not self.lets_write(path)]

    def is_secret(self, path: Path) -> bool:
        """Whether a file of this path, that is not there yet, would have been hidden."""
        is_on_the_way = any(each.is_relative_to(path) for each in self._hidden_in_view)
        return is_on_the_way or self._is_an_env_file(path)

    def runs_later(self, path: Path) -> bool:
        """Whether a file of this path, that is not there yet, would have been read-only."""
        is_guarded = path in self._links or self._mounted.get(path) is Access.READ_ONLY
        return (is_guarded or _runs_later(path)) and self.lets_write(path.parent)

    def folders_to_watch(self) -> set[Path]:
        """A mount holds a file and not its name, so a new file of that name is not covered."""
        guarded = [path for path in self._mounted if self.runs_later(path)]
        above = {up for path in (*self._hidden_in_view, *guarded) for up in path.parents}
        in_view = [path for path in self._projects if self.access_to(path) is not Access.HIDDEN]
        return above.union(in_view, self._writable)

    def arguments(self) -> list[str]:
        # A mount point cannot be renamed. So the folders on the way to a named path are mounted
        # too, or the server could move one, and the path would mean another file the next time.
        on_the_way = {up for path in self._pinned for up in path.parents if self.lets_write(up)}
        words, afterwards = ["--ro-bind", "/", "/"], []
        for path in filter(os.path.exists, sorted({*self._mounted, *on_the_way})):
            if self.access_to(path) is not Access.HIDDEN:
                words += ["--bind" if self.lets_write(path) else "--ro-bind", str(path), str(path)]
            elif path.is_dir():
                words += ["--tmpfs", str(path)]
                afterwards += ["--remount-ro", str(path)]
            else:
                words += ["--ro-bind", os.devnull, str(path)]
        for link in sorted(self._links):
            if self.access_to(link.parent) is Access.HIDDEN:
                words += ["--symlink", os.readlink(link), str(link)]
        # Without the last option, a server that root starts could change the kernel's settings.
        words += [*afterwards, "--dev", "/dev", "--proc", "/proc", "--remount-ro", "/proc"]
        return [*words, "--chdir", str(self.directory)]

    @property
    def _hidden_in_view(self) -> list[Path]:
        """The hidden paths whose folder the server can see."""
        hidden = [path for path, access in self._mounted.items() if access is Access.HIDDEN]
        return [path for path in hidden if self.access_to(path.parent) is not Access.HIDDEN]

    def _open_up(
        self, needed: list[Path], readable: Sequence[str], writable: Sequence[str]
    ) -> None:
        for text in writable:
            path = self._resolved("--write", text)
            if not path.is_dir():
                raise CannotProceed(f"--write takes a folder, and {quote(text)} is a file.")
            self._mounted[path] = Access.WRITABLE
            self._pinned.add(path)
            self._links.update(_links_on_the_way(self.directory / text))
        self._mounted |= dict.fromkeys(self._asked_to_hide, Access.HIDDEN)
        for path in sorted(filter(os.path.exists, needed)):
            real = path.resolve()
            if real not in self._homes and not self._was_asked_to_hide(real):
                self._show(path)
        for text in readable:
            if self._resolved("--read", text) not in self._asked_to_hide:
                self._show(self.directory / text)

    def _show(self, path: Path) -> None:
        self._links.update(_links_on_the_way(path))
        if self.access_to(path.resolve()) is Access.HIDDEN:
            self._mounted[path.resolve()] = Access.READ_ONLY

    def _guard_own_code(self) -> None:
        for path in own_code():
            self._links.update(_links_on_the_way(path))
            real = path.resolve()
            for each in (real, *self._writable):
                if each.is_relative_to(real) and self.lets_write(each):
                    self._mounted[each] = Access.READ_ONLY
                    self._pinned.add(each)

    def _guard(self, path: Path) -> None:
        real = Path(os.path.realpath(path))
        if self._is_an_env_file(path):
            if self.access_to(real) is not Access.HIDDEN:
                self._mounted[real] = Access.HIDDEN
        elif _runs_later(path) and self.lets_write(real) and real not in self._writable:
            self._mounted[real] = Access.READ_ONLY

    def _found_under(self, tops: set[Path]) -> Iterator[Path]:
        """The files of variables, and those that run later."""
        waiting = list(tops)
        while waiting:
            folder = waiting.pop()
            entries = _entries_of(folder) if self.access_to(folder) is not Access.HIDDEN else []
            is_a_cache = any(entry.name == _MARKS_A_CACHE for entry in entries)
            holds_a_home = any(home.is_relative_to(folder) for home in self._homes)
            is_searched = not is_a_cache and (self.lets_write(folder) or not holds_a_home)
            for entry in entries:
                name = entry.name
                if name in RUN_LATER or name in _RUN_BY_GIT or _ENV_FILE.fullmatch(name):
                    yield folder / name
                is_a_folder = entry.is_dir(follow_symlinks=False)
                goes_deeper = is_searched and is_a_folder and name not in _NOT_SEARCHED
                if goes_deeper and entry.path not in _REPLACED and folder / name not in tops:
                    waiting.append(folder / name)

    def _is_an_env_file(self, path: Path) -> bool:
        if not _ENV_FILE.fullmatch(path.name) or path in self._asked_to_read or path.is_dir():
            return False
        return any(map(path.is_relative_to, self._projects))

    def _was_asked_to_hide(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self._asked_to_hide))

    def _resolved(self, option: str, text: str) -> Path:
        given = self.directory / text
        opens_up = option != "--hide"
        if not text or (opens_up and not os.path.exists(given)):
            raise CannotProceed(f"{quote(text)} does not exist. Create it, or remove its {option}.")
        path = Path(os.path.realpath(given))
        if any(path.is_relative_to(folder) for folder in _REPLACED):
            raise CannotProceed(
                f"the sandbox has its own /dev and /proc. Remove {option} {quote(text)}."
            )
        # A commit can make any path of the project a link, and leave the server's settings alone.
        holds_a_home = any(home.is_relative_to(self.directory) for home in self._homes)
        is_in_the_project = given.is_relative_to(self.directory) and not holds_a_home
        must_stay_inside = opens_up and (is_in_the_project or not os.path.isabs(text))
        if must_stay_inside and not path.is_relative_to(self.directory):
            raise CannotProceed(
                f"{option} {quote(text)} leads out of the working folder. "
                f"If that is meant, write `{option} {path}`."
            )
        return path

    def _refuse_changeable_link(self, text: str, path: Path) -> None:
        """The server could point the link elsewhere, ready for its next start."""
        if any(self.lets_write(link.parent) for link in _links_on_the_way(path)):
            raise CannotProceed(
                f"{quote(text)} goes through a link that the server could change. "
                "Give the path that it leads to."
            )


def _home_folders() -> list[Path]:
    """`ssh` and others go by the account's own, whatever `HOME` says."""
    folders = [os.environ.get("HOME", "")]
    with suppress(KeyError):  # as in a container that runs under a number
        folders.append(pwd.getpwuid(os.getuid()).pw_dir)
    real = {Path(folder).resolve() for folder in folders if os.path.isdir(folder)}
    return sorted(real - {Path("/")})


def _runs_later(path: Path) -> bool:
    return path.name in RUN_LATER or (path.parent.name == ".git" and path.name in _RUN_BY_GIT)


def _links_on_the_way(path: Path) -> set[Path]:
    """Each by the real path of its folder."""
    found: set[Path] = set()
    waiting = [path]
    while waiting:
        each = waiting.pop()
        for part in filter(os.path.islink, (each, *each.parents)):
            link = Path(os.path.realpath(part.parent), part.name)
            if link not in found:
                found.add(link)
                waiting.append(link.parent / link.readlink())
    return found


def _entries_of(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError:
        return []
