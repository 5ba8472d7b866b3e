"""Where programs are installed: what a server needs in order to start, and mcplint's own code."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import mcplint
from mcplint.syntax.tree import TEXT, Scalar, Source
from mcplint.values.arguments import Word
from mcplint.values.commands import CommandLine
from mcplint.values.script_paths import script_paths

PYTHON = Path(sys.executable).resolve()
"""It runs the first stage."""

_BESIDE_BIN = ("lib", "lib64", "libexec", "pyvenv.cfg", "ssl", "tools")
"""The parts of an installation that hold code. `~/.cargo` and its kin also hold credentials."""
_ALSO_STARTS = {
    "uvx": ("uv",),
    "uv": ("python3", "python", ".venv/bin/python"),
    "pipx": ("python3",),
}
_MARKS_A_PROJECT = ("package.json", "pyproject.toml", "deno.json")
_LONGEST_FIRST_LINE = 256  # as the kernel reads it


class Installs:
    """Finds a command's program, its interpreter and their libraries, under the home folders."""

    def __init__(self, directory: Path, homes: Sequence[Path]) -> None:
        self._directory = directory
        self._homes = homes
        self._seen: set[Path] = set()
        self.needed: list[Path] = []
        self.projects: list[Path] = []
        """Those of the scripts that are run. They are among `needed`."""
        self._add_program(PYTHON)

    def add_command(self, command: Sequence[str]) -> None:
        words = [Word(text, Scalar(Source("", TEXT), text, text)) for text in command]
        for program in CommandLine(words).programs:
            self._add_name(program.text)
        for script in script_paths(words):
            path = self._directory / script.folder / script.word.text
            if script.program and os.path.isfile(path):
                self._add_script(path)

    def _add_name(self, name: str) -> None:
        if found := shutil.which(self._directory / name if "/" in name else name):
            self._add_program(self._directory / found)

    def _add_program(self, path: Path) -> None:
        if path in self._seen:
            return
        self._seen.add(path)
        self.needed += [path, *self._libraries_of(path)]
        for name in _ALSO_STARTS.get(path.name, ()):
            self._add_name(name)
        if path.name == "uv":
            self.needed += [home / ".local/share/uv/python" for home in self._homes]
        if path.is_symlink():
            self._add_program(path.parent.resolve() / path.readlink())
        else:
            for name in _interpreters_of(path):
                self._add_name(name)

    def _libraries_of(self, program: Path) -> Iterator[Path]:
        folder = program.parent.resolve()
        top = folder.parent
        if folder.name == "shims":  # of a version manager, which keeps every version beside them
            yield from [top, *(home / ".tool-versions" for home in self._homes)]
        elif folder.name == "bin":
            holds_all_sorts = top in self._homes or top.name == ".local"
            yield from (
                [top / "lib"] if holds_all_sorts else [folder, *map(top.joinpath, _BESIDE_BIN)]
            )
        yield from (above for above in folder.parents if above.name == "node_modules")

    def _add_script(self, path: Path) -> None:
        real = path.resolve()
        self.needed += [path, *self._libraries_of(real)]
        for folder in real.parents:
            if folder in self._homes:
                break
            if any(os.path.exists(folder / name) for name in _MARKS_A_PROJECT):
                self.needed.append(folder)
                self.projects.append(folder)
                break


def _interpreters_of(program: Path) -> list[str]:
    """`/usr/bin/env` and `node`, for a script that starts with `#!/usr/bin/env node`."""
    try:
        with open(program, "rb") as file:
            start = os.fsdecode(file.read(_LONGEST_FIRST_LINE))
    except OSError:
        return []
    first_line, _, rest = start.partition("\n")
    if not first_line.startswith("#!"):
        return []
    if rest.startswith("'''exec' "):  # how pip and uv start a Python whose path is long
        return [rest.split()[1].strip("'\"")]
    return first_line.removeprefix("#!").split()


def own_code() -> list[Path]:
    """All that the wrapper may load, now or at its next start, and the folders of `PATH`."""
    package = Path(mcplint.__file__).parent
    of_python = [
        Path(prefix, name)
        for prefix in (sys.prefix, sys.base_prefix)
        for name in ("bin", *_BESIDE_BIN)
    ]
    searched = [Path(folder) for folder in (*sys.path, *os.get_exec_path())]
    beside_a_clone = package.with_name("rules")
    found = [package, beside_a_clone, Path(sys.argv[0]), *of_python, *searched]
    return [path for path in found if path.is_absolute() and os.path.exists(path)]
