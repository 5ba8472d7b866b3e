"""What mcplint asks of git. Each question names a folder, and its paths start from there."""

import os
import subprocess
from typing import NamedTuple

from mcplint.base.errors import CannotProceed


class Entry(NamedTuple):
    path: str
    mode: str
    object: str

    @property
    def is_link(self) -> bool:
        return self.mode == "120000"

    @property
    def is_submodule(self) -> bool:
        return self.mode == "160000"


class ChangedFiles(NamedTuple):
    written: list[str]
    deleted: list[str]


def tracked(folder: str) -> list[str]:
    return paths_from(folder, "ls-files", "-z", "--cached")


def untracked(folder: str) -> list[str]:
    """Those that are not ignored. A repository inside this one is listed with a final `/`."""
    return paths_from(folder, "ls-files", "-z", "--others", "--exclude-standard")


def entries_at(folder: str, revision: str) -> list[Entry]:
    found = []
    for row in paths_from(folder, "ls-tree", "-r", "-z", revision):
        details, _, path = row.partition("\t")
        mode, _kind, name = details.split()
        found.append(Entry(path, mode, name))
    return found


def staged_entries(folder: str) -> list[Entry]:
    found = []
    for row in paths_from(folder, "ls-files", "-z", "--stage"):
        details, _, path = row.partition("\t")
        mode, name, _stage = details.split()
        found.append(Entry(path, mode, name))
    return found


def tracked_though_ignored(folder: str) -> list[str]:
    flags = ["--cached", "--ignored", "--exclude-standard", "--recurse-submodules"]
    return paths_from(folder, "ls-files", "-z", *flags)


def ignore_lists(repository: str) -> list[str]:
    """The paths of the clone's own list, and then of the user's. They need not exist."""
    own = ".git/info/exclude"
    if os.path.isfile(os.path.join(repository, ".git")):  # in a worktree or a submodule
        own = _line(repository, "rev-parse", "--git-path", "info/exclude")
    settings = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    usual = f"--default={settings}/git/ignore"
    return [own, _line(repository, "config", "--type=path", usual, "--get", "core.excludesFile")]


def is_ignored(folder: str, path: str) -> bool:
    """False too where there is no git, or no repository."""
    try:
        return bool(_run(folder, "check-ignore", "--", f"./{path}"))
    except CannotProceed:
        return False


def changed_files(folder: str, between: tuple[str, str] | None) -> ChangedFiles:
    """From one commit to another, or else those that are staged."""
    sides = [_require(folder, ref, "commit") for ref in between] if between else ["--cached"]
    flags = ["--name-status", "--relative", "--no-renames"]
    try:
        fields = paths_from(folder, "diff", "-z", *flags, *sides, "--")
    except CannotProceed:
        top_level(folder)  # outside a repository, this names the cause and `git diff` does not
        raise
    found = ChangedFiles([], [])
    for status, path in zip(fields[::2], fields[1::2], strict=True):
        (found.deleted if status == "D" else found.written).append(path)
    return found


def top_level(folder: str) -> str:
    return _line(folder, "rev-parse", "--show-toplevel")


def remotes(folder: str) -> list[str]:
    """Their URLs."""
    return [row.split()[1] for row in _line(folder, "remote", "--verbose").splitlines()]


def tree_of(folder: str, ref: str) -> str:
    return _require(folder, ref, "tree")


def head(folder: str) -> str | None:
    return _resolve(folder, "HEAD", "commit")


def has_commit(folder: str, commit: str) -> bool:
    return _resolve(folder, commit, "commit") is not None


def merge_base(folder: str, ref: str) -> str:
    commit = _require(folder, ref, "commit")
    try:
        return _run(folder, "merge-base", commit, "HEAD").decode().strip()
    except CannotProceed:
        raise CannotProceed(
            f"`{ref}` and HEAD share no commit here. In a shallow clone, fetch more history."
        ) from None


def _require(folder: str, ref: str, kind: str) -> str:
    name = _resolve(folder, ref, kind)
    if name is None:
        raise CannotProceed(f"git does not know `{ref}`. In a shallow clone, fetch it.")
    return name


def _resolve(folder: str, ref: str, kind: str) -> str | None:
    flags = ["--verify", "--quiet", "--end-of-options"]
    try:
        return _run(folder, "rev-parse", *flags, ref + "^{" + kind + "}").decode().strip()
    except CannotProceed:
        return None


def paths_from(folder: str, *arguments: str) -> list[str]:
    """The output of a command that was given `-z`."""
    return os.fsdecode(_run(folder, *arguments)).split("\0")[:-1]


def _line(folder: str, *arguments: str) -> str:
    return os.fsdecode(_run(folder, *arguments).removesuffix(b"\n"))


def command(folder: str, *arguments: str) -> list[str]:
    """A repository's own settings could name a program to start as `core.fsmonitor`."""
    return ["git", "-C", folder, "-c", "core.fsmonitor=false", *arguments]


def _run(folder: str, *arguments: str) -> bytes:
    try:
        done = subprocess.run(
            command(folder, *arguments), capture_output=True, stdin=subprocess.DEVNULL
        )
    except FileNotFoundError:
        raise CannotProceed("this needs git, which is not on PATH.") from None
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise CannotProceed(f"git {arguments[0]} failed: {reason.removeprefix('fatal: ')}")
    return done.stdout
