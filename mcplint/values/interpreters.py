"""Where a shell or an interpreter gets its code: an argument, a file or its input."""

import re
from typing import NamedTuple

from mcplint.values.arguments import OptionSyntax, Word, names, program_name, read_arguments
from mcplint.values.start import Start

_RUN_THEIR_ARGUMENTS = names("env sudo eval exec xargs timeout nice nohup npx uv uvx bunx pnpx")
POSIX_SHELLS = names("sh bash zsh dash ash ksh mksh fish csh tcsh")
SHELLS = POSIX_SHELLS | names("powershell pwsh cmd")
SCRIPT_ENDINGS = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".py", ".rb", ".php", ".pl", ".sh")
_STANDARD_INPUT = names("- /dev/stdin /dev/fd/0 /proc/self/fd/0")
# python3.12, pythonw or ruby3.3
_VERSIONED_NAME = r"(python|pypy|ruby|perl|php|lua)[\d.]*[tw]?"
_CMD_SCRIPT_FLAG = r"(?is)(?:/[a-z])*?//?[ckr](?P<rest>.*)"
_POWERSHELL_VALUES = (
    *("executionpolicy", "ep", "windowstyle", "workingdirectory", "wd", "inputformat"),
    *("outputformat", "version", "configurationname", "settingsfile", "psconsolefile"),
)


class _Interpreter(NamedTuple):
    code_flags: str
    values: str = ""
    loading_flags: str = ""
    """Their value is a module, which may be a `data:` address that holds the code itself."""
    module_flag: str = ""


_NODE = _Interpreter(
    code_flags="-e --eval -p --print -pe",
    values="-C --conditions --env-file --input-type --title --inspect-port --disable-warning --cwd",
    loading_flags="-r --require --import --loader --experimental-loader --preload",
)
_PYTHON = _Interpreter("-c", "-W -X --check-hash-based-pycs", module_flag="-m")
_INTERPRETERS = {
    **dict.fromkeys(["node", "nodejs", "bun", "tsx", "ts-node"], _NODE),
    **dict.fromkeys(["python", "pypy", "py"], _PYTHON),
    "ruby": _Interpreter("-e", "-I -r -C"),
    "perl": _Interpreter("-e -E", "-I -M -m"),
    "php": _Interpreter("-r -R -B -E", "-c -d"),
    "lua": _Interpreter("-e", "-l"),
    "rscript": _Interpreter("-e"),
    "osascript": _Interpreter("-e", "-l"),
}


def is_interpreter(program: str) -> bool:
    return _unversioned(program) in _INTERPRETERS


def read_interpreter(program: str, words: list[Word]) -> Start:
    interpreter = _INTERPRETERS[_unversioned(program)]
    code_flags = names(interpreter.code_flags)
    loading_flags = names(interpreter.loading_flags)
    module_flags = names(interpreter.module_flag)
    syntax = OptionSyntax(
        values=code_flags | loading_flags | module_flags | names(interpreter.values),
        switch_prefixes=("-",),
        last=module_flags | code_flags if module_flags else frozenset(),
    )
    found = read_arguments(words, syntax)
    start = Start()
    start.inline_code = found.values(*code_flags)
    modules = found.values(*loading_flags)
    start.inline_code += [word for word in modules if re.match(r"(?i)data:|https?:", word.text)]
    start.arguments = found.operands
    if module := found.values(*module_flags):
        start.modules.append(module[0].text.partition(".")[0])
        start.run_own_command([Word(start.modules[0], module[0].node), *found.operands])
    elif not found.has(*code_flags):
        _run_file(found.operands, start)
        start.inline_code += _code_after_an_unknown_value(words, found.operands, code_flags)
    return start


def _code_after_an_unknown_value(
    words: list[Word], operands: list[Word], code_flags: frozenset[str]
) -> list[Word]:
    """In `node --new-option x -e CODE`, `x` may be the option's value, and no file."""
    options = words[: len(words) - len(operands)]
    may_take_a_value = options and re.fullmatch(r"--[\w-]+", options[-1].text)
    if not may_take_a_value or len(operands) < 3:
        return []
    value, flag, code = operands[:3]
    is_a_file = re.search(r"\.\w+$", value.text)
    return [code] if flag.text in code_flags and not is_a_file else []


def read_shell(program: str, words: list[Word]) -> Start:
    start = Start()
    if program == "cmd":
        _read_cmd(words, start)
    elif program in POSIX_SHELLS:
        _read_posix_shell(words, start)
    else:
        _read_powershell(program, words, start)
    return start


def read_source(words: list[Word]) -> Start:
    """The shell's `source` and `.`."""
    start = Start()
    _run_file(words, start)
    return start


def _read_posix_shell(words: list[Word], start: Start) -> None:
    letters = ""
    index = 0
    while index < len(words) and words[index].text.startswith(("-", "+")):
        text, node = words[index]
        index += 1
        flag, _, value = text.partition("=")
        if flag in ("--command", "--init-command"):  # fish's
            letters += "c"
            if value:
                start.script.append(Word(value, node))
        elif flag in ("--rcfile", "--init-file"):
            index += 1
        elif not text.startswith("--"):
            letters += text
            index += text.lower().count("o")  # as in `-o pipefail`
    operands = words[index:]
    if "c" in letters:
        start.script = start.script or operands[:1]
    elif "s" in letters:
        start.runs_its_input = True
    else:
        _run_file(operands, start)


def _read_cmd(words: list[Word], start: Start) -> None:
    start.dialect = "cmd"
    for index, word in enumerate(words):
        if flag := re.fullmatch(_CMD_SCRIPT_FLAG, word.text):
            joined = [Word(flag["rest"], word.node)] if flag["rest"] else []
            start.script = joined + words[index + 1 :]
            return
    start.runs_its_input = True


def _read_powershell(program: str, words: list[Word], start: Start) -> None:
    """It takes the start of an option's name for the whole."""
    start.dialect = "powershell"
    index = 0
    while index < len(words) and re.fullmatch(r"(?:--?|/)[A-Za-z]+", words[index].text):
        name = words[index].text.lstrip("-/").lower()
        rest = words[index + 1 :]
        if "commandwithargs".startswith(name) or name == "cwa":
            _run_script(rest, start)
            return
        if "encodedcommand".startswith(name) or name == "ec":
            start.inline_code = rest[:1]
            return
        if "file".startswith(name):
            _run_file(rest, start)
            return
        takes_a_value = any(option.startswith(name) for option in _POWERSHELL_VALUES)
        index += 2 if takes_a_value else 1
    if program == "powershell":
        _run_script(words[index:], start)
    else:
        _run_file(words[index:], start)


def _run_script(words: list[Word], start: Start) -> None:
    if not words or words[0].text == "-":
        start.runs_its_input = True
    else:
        start.script = words


def _run_file(operands: list[Word], start: Start) -> None:
    start.arguments = operands[1:]
    if not operands or operands[0].text in _STANDARD_INPUT:
        start.runs_its_input = True
    else:
        start.file = operands[0]


def _unversioned(program: str) -> str:
    versioned = re.fullmatch(_VERSIONED_NAME, program)
    return versioned[1] if versioned else program


def starts_any_command(program: str) -> bool:
    """Whether a program runs whatever its arguments say."""
    name = program_name(program)
    return name in SHELLS or name in _RUN_THEIR_ARGUMENTS or is_interpreter(name)
