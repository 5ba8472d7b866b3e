"""The files that decide what a command line runs, by the names that it gives them.

A name that no file has costs nothing, so this errs on the side of more.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mcplint.values.arguments import names, program_name
from mcplint.values.commands import CommandLine
from mcplint.values.containers import ENGINES
from mcplint.values.interpreters import SCRIPT_ENDINGS

_CODE_ENDINGS = (
    *SCRIPT_ENDINGS,
    *(".bash", ".zsh", ".fish", ".ps1", ".cmd", ".bat", ".tsx", ".jsx", ".go", ".jar", ".lua"),
)
_RUN_NO_FILE = names("cat head tail grep rg ls wc echo printf test [ git chmod")
_PACKAGE_MANAGERS = names("npm pnpm yarn bun")
_INSTALL = names("install i ci")
_ON_INSTALL = ("install", "prepare")
_CHANGE_THE_FOLDER = names("-C --cwd --dir --directory --prefix --project")
_NAME_A_SETTINGS_FILE = names("--env-file --userconfig --config-file --with-requirements")
_NAME_WHAT_RUNS = names("-f --file --makefile --justfile --taskfile")
_REGISTRY_SETTINGS = {
    **dict.fromkeys(("npm", "npx", "pnpx"), (".npmrc",)),
    "pnpm": (".npmrc", ".pnpmfile.cjs"),
    "yarn": (".npmrc", ".yarnrc", ".yarnrc.yml"),
    **dict.fromkeys(("bun", "bunx"), (".npmrc", "bunfig.toml", ".env")),
    "deno": (".npmrc",),
    "uv": ("uv.toml",),
}
_OWN_FILES = {
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("justfile", "Justfile", ".justfile"),
    "task": ("Taskfile.yml", "Taskfile.yaml"),
    "cargo": ("src/main.rs", "build.rs"),
}
_COMPOSE_FILES = tuple(
    f"{name}{override}.{ending}"
    for name in ("compose", "docker-compose")
    for override in ("", ".override")
    for ending in ("yaml", "yml")
)


class StartedFiles(NamedTuple):
    code: list[str]
    settings: list[str]
    """Files of variables, registries or containers."""
    scripts: list[str]
    """The names of scripts of `package.json`, or tasks of `deno.json`."""
    entry_points: list[str]
    """The names of commands that `pyproject.toml` may define."""
    folders: list[str]
    """Where it may move before it looks for them."""


def started_files(line: CommandLine) -> StartedFiles:
    given = [word.text for word in (*line.files, *line.local_packages)]
    found = StartedFiles(given, [], [], [], [])
    found.code.extend(word.text for word in line.programs if re.search(r"[/\\$]", word.text))
    for _, value in line.assignments:
        found.code.extend(filter(is_code, value.text.split() if value else ()))
    for words in line.commands:
        may_feed_a_shell = bool(line.doubts)
        if may_feed_a_shell or program_name(words[0].text) not in _RUN_NO_FILE:
            _read_command([word.text for word in words], found)
    return found


def is_code(path: str) -> bool:
    return path.lower().endswith(_CODE_ENDINGS)


def files_of_module(module: str) -> list[str]:
    stem = module.replace(".", "/")
    endings = (".py", "/__main__.py", "/__init__.py")
    return [f"{folder}{stem}{ending}" for folder in ("", "src/") for ending in endings]


def _read_command(words: list[str], found: StartedFiles) -> None:
    program, arguments = program_name(words[0]), words[1:]
    operands = [word for word in arguments if not word.startswith("-")]
    options = list(_options(arguments))
    found.code.extend(filter(is_code, [*operands, *(value for _, value in options)]))
    found.settings.extend(value for flag, value in options if flag in _NAME_A_SETTINGS_FILE)
    found.settings.extend(_REGISTRY_SETTINGS.get(program, ()))
    found.folders.extend(value for flag, value in options if flag in _CHANGE_THE_FOLDER)
    modules = [value for flag, value in options if flag in ("-m", "--module")]
    found.code.extend(path for module in modules for path in files_of_module(module))
    named = [value for flag, value in options if flag in _NAME_WHAT_RUNS]
    if program in ("cd", "pushd"):
        found.folders.extend(operands)
    elif program in _OWN_FILES:
        found.code.extend(named or _OWN_FILES[program])
    elif program.endswith("-compose") or (program in ENGINES and "compose" in operands):
        found.settings.extend([*(named or _COMPOSE_FILES), ".env"])
    elif program in _PACKAGE_MANAGERS or program == "deno":
        installs = not operands or operands[0] in _INSTALL
        found.scripts.extend(_ON_INSTALL if installs else operands)
    elif program in ("uv", "uvx", "poetry", "pdm", "pipx"):
        found.entry_points.extend(operands)
    elif program == "go":
        found.code.extend(operands[1:2])
    elif "/" in words[0]:  # `run-hook.cmd start` may hand on to the file `start` beside it
        found.code.extend(f"{words[0]}/../{word}" for word in operands[:1] if "." not in word)


def _options(arguments: list[str]) -> Iterator[tuple[str, str]]:
    """Each with what may be its value."""
    for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
        if word.startswith("-"):
            flag, _, value = word.partition("=")
            yield flag, value or following
