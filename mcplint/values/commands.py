"""What a command line starts: its programs, packages and container."""

import re
from typing import NamedTuple

from mcplint.syntax.tree import Scalar
from mcplint.values.arguments import (
    Assignment,
    ComputedWord,
    Doubt,
    Word,
    is_computed,
    names,
    program_name,
)
from mcplint.values.bridges import bridged_urls, is_bridge, served_scripts
from mcplint.values.confinement import Confinement, read_confinement
from mcplint.values.containers import ENGINES, Container, read_engine
from mcplint.values.environment import registries_set_by
from mcplint.values.interpreters import (
    SHELLS,
    is_interpreter,
    read_interpreter,
    read_shell,
    read_source,
)
from mcplint.values.packages import Package
from mcplint.values.runners import INSTALLERS, RUNNERS, read_runner
from mcplint.values.script import Input, Script, split_script
from mcplint.values.start import Dialect, Start
from mcplint.values.wrappers import WRAPPERS, read_wrapper

__all__ = ["LAUNCHERS", "SHELLS", "CommandLine", "Container", "program_name", "read_script"]

LAUNCHERS = (
    SHELLS
    | ENGINES
    | RUNNERS
    | names("env sudo wsl exec nohup timeout nice stdbuf")
    | names("node python python3 py ruby java dotnet go cargo php poetry")
)
_MAX_DEPTH = 12
"""How many programs may start one another before we stop following."""
_TOO_MANY_PROGRAMS = "too many programs may start one another here"
_EVALUATES: dict[str, Dialect] = {
    "eval": "posix",
    "trap": "posix",
    "iex": "powershell",
    "invoke-expression": "powershell",
}
_RENAMES_COMMANDS = names("alias hash enable set-alias new-alias doskey")
_ONLY_MENTION_COMMANDS = names("echo printf which type test cd")
# ${NAME:--e}
_DEFAULTS_TO_AN_OPTION = r"\$\{\w+:-[-$]"
_NODE_MODULE = r"node_modules/(?:\.bin/)?((?:@[^/]+/)?[^/]+)"


class _Place(NamedTuple):
    """Where a command stands in the line."""

    depth: int = 0
    input: Input = Input.INHERITED
    is_certain: bool = True
    """Whether this command is surely all that the line starts."""
    is_in_an_image: bool = False
    """It is an image's own command, or one that this starts without a script."""

    def inside(self, is_certain: bool = True) -> "_Place":
        return self._replace(depth=self.depth + 1, is_certain=self.is_certain and is_certain)


class CommandLine:
    def __init__(self, words: list[Word]) -> None:
        self.words = tuple(words)
        self.commands: list[list[Word]] = []
        """The words of each command, also behind a wrapper or in a script."""
        self.files: list[Word] = []
        """The files of code that an interpreter or a shell is given."""
        self.programs: list[Word] = []
        """Each program that is started, wrappers and the commands of a script included."""
        self.packages: list[Package] = []
        self.local_packages: list[Word] = []
        """Folders and archives that a runner is given in place of a package."""
        self.registries: list[Word] = []
        """Each registry or index that the line names, or the file of settings that may name one."""
        self.modules: list[str] = []
        """Other names of what runs: `python -m NAME`, `node_modules/NAME`, a package's command."""
        self.containers: list[Container] = []
        self.container: Container | None = None
        """The container that is the server, when that is certain."""
        self.confinements: list[Confinement] = []
        """Each `mcplint confine`, the outermost first."""
        self.arguments: list[Word] = []
        """What the server's own program gets, after its package, image or file. In a script,
        the server is taken to be the last command."""
        self.script: list[Word] = []
        """The values that are read as a script, such as what follows `sh -c`."""
        self.for_a_shell: set[Scalar] = set()
        """The values that some shell expands."""
        self.inline_code: list[Word] = []
        """The code after `node -e`, `python -c` and their kin."""
        self.bridged: list[Word] = []
        """The URLs given to a program that relays stdio to a remote server."""
        self.assigned: list[Word] = []
        """The names of the variables that `env` or a script sets."""
        self.assignments: list[Assignment] = []
        """Those with their values, and what `-e` gives a container."""
        self.downloads_run: list[Scalar] = []
        """The values that run a download as code."""
        self.doubts: list[Doubt] = []
        self._read(words, _Place())
        self.bridged = list(dict.fromkeys(self.bridged))
        for assignment in self.assignments:
            self.registries += registries_set_by(assignment)

    def _read(self, words: list[Word], place: _Place, is_on_the_host: bool = True) -> None:
        """`is_on_the_host` is false for the command of a package or an image."""
        if not words:
            return
        first, rest = words[0], words[1:]
        program = program_name(first.text)
        self.commands.append(words)
        if is_on_the_host and not place.is_in_an_image:
            self.programs.append(first)
        if _holds_a_download(first):
            self.downloads_run.append(first.node)
        if place.depth > _MAX_DEPTH:
            self._doubt(first, _TOO_MANY_PROGRAMS, "start the server directly")
        elif program in ENGINES:
            self._read_container(words, place)
        elif program == "mcplint" and (confinement := read_confinement(first, rest)):
            self._read_confined(confinement, place)
        elif program in _EVALUATES:
            self._read_evaluated(words, place)
        elif start := _start_of(program, rest):
            if program == "wsl":
                self.for_a_shell.update(word.node for word in rest)
            self._assign(start.assignments)
            is_elsewhere = program == "ssh"
            self._follow(words, start, place.inside(not start.packages and not is_elsewhere))
        else:
            self._read_other_program(words, place)

    def _read_container(self, words: list[Word], place: _Place) -> None:
        start, container = read_engine(words[1:])
        if container:
            self.containers.append(container)
            if place.is_certain:
                self.container = container
        self.assignments += start.assignments
        self._follow(words, start, place.inside(is_certain=False)._replace(is_in_an_image=True))
        runs_a_launcher = bool(start.command) and _is_a_launcher(start.command[0])
        if not runs_a_launcher:
            self.arguments = start.arguments

    def _read_confined(self, confinement: Confinement, place: _Place) -> None:
        self.confinements.append(confinement)
        for word in confinement.unknown:
            reason = "this may be an option of `confine`, or its command"
            self._doubt(word, reason, "put only its own options before `--`")
        start = Start()
        start.command = confinement.command
        words = [confinement.program, *confinement.hosts, *confinement.variables]
        self._follow([*words, *confinement.paths], start, place.inside())

    def _read_evaluated(self, words: list[Word], place: _Place) -> None:
        program = program_name(words[0].text)
        start = Start()
        start.dialect = _EVALUATES[program]
        start.script = words[1:2] if program == "trap" else words[1:]
        start.runs_its_input = not start.script
        self._follow(words, start, place.inside())

    def _read_other_program(self, words: list[Word], place: _Place) -> None:
        first, program = words[0], program_name(words[0].text)
        if program in _RENAMES_COMMANDS and len(words) > 1:
            self._doubt(first, "this gives a command's name another meaning", "remove it")
        if isinstance(first, ComputedWord) and (is_computed(program) or _is_a_pattern(program)):
            self._doubt(first, "this command is not known until run time", "write it out")
        if program in RUNNERS and (verb := _first_operand(words[1:])) and is_computed(verb.text):
            self._doubt(verb, "this command is not known until run time", "write it out")
        self._note_modules(words[1:])
        self._read_arguments([first.text], words[1:], place.inside(is_certain=False))

    def _follow(self, words: list[Word], start: Start, place: _Place) -> None:
        """Take in what one program does, and go on to what it starts."""
        self.packages += start.packages
        self.local_packages += start.local_packages
        self.registries += start.registries
        self.modules += start.modules
        self.programs += start.helpers
        self.inline_code += start.inline_code
        self.doubts += start.doubts
        self._check_own_words(words, start)
        self._check_source_of_code(words, start, place)

        own_names = [package.name for package in start.packages]
        if start.file:
            self.files.append(start.file)
            own_names += self._note_modules([start.file])
        if start.script:
            self._read_script(start.script, start.dialect, place)
        elif start.command:
            if any(map(is_bridge, own_names)):
                self.bridged += bridged_urls(start.command)
            self._read(start.command, place, is_on_the_host=not start.command_is_its_own)
        elif "mcplint" in start.modules and (found := read_confinement(words[0], start.arguments)):
            self._read_confined(found, place)
        else:
            self._read_arguments(own_names, start.arguments, place.inside(is_certain=False))

    def _check_own_words(self, words: list[Word], start: Start) -> None:
        """A word that a shell splits can hold more options, and another package or command."""
        handed_on = {id(word) for word in (*start.command, *start.arguments, *start.script)}
        for word in words[1:]:
            if id(word) in handed_on:
                continue
            if word is start.file:
                if _may_be_an_option(word):
                    self._doubt(word, "a variable can make this an option", "write the path out")
            elif isinstance(word, ComputedWord) and word.may_split:
                reason = "the shell can turn one of these words into several"
                self._doubt(word, reason, "put each variable and pattern in double quotes")

    def _check_source_of_code(self, words: list[Word], start: Start, place: _Place) -> None:
        given = {*start.inline_code, *start.script}
        code = [word for word in words if word in given]  # as the outer shell made them
        if start.file and start.file.text.startswith("<("):
            code.append(start.file)
        for word in code:
            if isinstance(word, ComputedWord):
                self._doubt(word, "this code is not known until run time", "write it out")
            if _holds_a_download(word):
                self.downloads_run.append(word.node)
        if start.runs_its_input and place.input is not Input.INHERITED:
            self._doubt(words[0], "this runs whatever code it is fed", "write the code out")
            if place.input is Input.DOWNLOAD:
                self.downloads_run.append(words[0].node)

    def _read_arguments(self, own_names: list[str], arguments: list[Word], place: _Place) -> None:
        """Any program may be a wrapper that we do not know, so look for a command behind it."""
        self.arguments = arguments
        if any(map(is_bridge, own_names)):
            self.bridged += bridged_urls(arguments)
            for script in served_scripts(arguments):
                self._read_script([script], "posix", place)
        if _ONLY_MENTION_COMMANDS.intersection(own_names):
            return
        mentions = [index for index, word in enumerate(arguments) if _is_a_launcher(word)]
        for index in mentions[:_MAX_DEPTH]:
            if _starts_something(arguments[index:]):
                self._read(arguments[index:], place)
                return
        if len(mentions) > _MAX_DEPTH:
            self._doubt(arguments[mentions[-1]], _TOO_MANY_PROGRAMS, "start the server directly")

    def _read_script(self, values: list[Word], dialect: Dialect, place: _Place) -> None:
        self.script += [value for value in values if value.node not in self.for_a_shell]
        self.for_a_shell.update(value.node for value in values)
        script = _parse(values, dialect)
        if not script.is_understood:
            self._doubt(values[0], "mcplint cannot read all of this script", "move it to a file")
        self._assign(script.assignments)
        is_certain = place.is_certain and len(script.commands) == 1
        for command in script.commands:
            fed = max(place.input, command.input)
            self._read(command.words, _Place(place.depth, fed, is_certain))

    def _assign(self, assignments: list[Assignment]) -> None:
        for assignment in assignments:
            if is_computed(assignment.name.text):
                reason = "this sets variables that are not known until run time"
                self._doubt(assignment.name, reason, "set each one by its name")
            else:
                self.assigned.append(assignment.name)
                self.assignments.append(assignment)

    def _note_modules(self, words: list[Word]) -> list[str]:
        found = []
        for word in words:
            if "node_modules" in word.text:
                found += re.findall(_NODE_MODULE, word.text.replace("\\", "/"))
        self.modules += found
        return found

    def _doubt(self, word: Word, reason: str, help: str) -> None:
        self.doubts.append(Doubt(word.node, reason, help))


def read_script(script: Scalar) -> CommandLine:
    """A value that a client hands to a shell, such as a header helper."""
    line = CommandLine([Word(text, script) for text in ("sh", "-c", script.text)])
    del line.programs[0]  # our own `sh`
    return line


def _start_of(program: str, words: list[Word]) -> Start | None:
    if program in SHELLS:
        return read_shell(program, words)
    if program in WRAPPERS:
        return read_wrapper(program, words)
    if program in ("source", "."):
        return read_source(words)
    if start := read_runner(program, words):
        return start
    return read_interpreter(program, words) if is_interpreter(program) else None


def _is_a_launcher(word: Word) -> bool:
    program = program_name(word.text)
    is_listed = any(program in group for group in (SHELLS, ENGINES, RUNNERS, INSTALLERS))
    return is_listed or is_interpreter(program)


def _starts_something(words: list[Word]) -> bool:
    """Whether these words are a command, and no mere mention as in `--language python`."""
    program = program_name(words[0].text)
    if program in ENGINES:
        return read_engine(words[1:]).container is not None
    start = _start_of(program, words[1:])
    if start is None:
        return False
    return bool(start.packages or start.script or start.inline_code or start.command)


def _parse(values: list[Word], dialect: Dialect) -> Script:
    if dialect != "posix":
        return split_script(values, dialect)
    from mcplint.values.bash import read_bash

    return read_bash(values)


def _first_operand(words: list[Word]) -> Word | None:
    return next((word for word in words if not word.text.startswith("-")), None)


def _may_be_an_option(file: Word) -> bool:
    """As in `node ${FILE:--e} CODE`, or `node "$FILE" CODE` in a script."""
    if isinstance(file, ComputedWord):
        return is_computed(program_name(file.text))
    return bool(re.match(_DEFAULTS_TO_AN_OPTION, file.text))


def _holds_a_download(word: Word) -> bool:
    return isinstance(word, ComputedWord) and word.holds_a_download


def _is_a_pattern(text: str) -> bool:
    return any(sign in text for sign in "*?[{")
