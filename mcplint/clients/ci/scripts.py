"""Finds the agents in a job's scripts, and notes what the other commands do before them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from mcplint.clients.ci.claude import ClaudeRun
from mcplint.clients.ci.expressions import is_unknown
from mcplint.clients.ci.flags import LISTS, Arguments, read_arguments
from mcplint.clients.ci.job import Added, Earlier, Job, Step, Written, path_from
from mcplint.clients.ci.known_agents import IN_A_PROGRAM, LOOKS_LIKE_ANOTHER_RUN, uses_an_sdk
from mcplint.clients.ci.mcp_add import added_server
from mcplint.clients.ci.other_agents import OtherRun
from mcplint.clients.ci.programs import (
    LOOKS_LIKE_A_RUN,
    File,
    claude_at,
    files_run_by,
    inner_script,
    is_a_run,
    looks_like_a_run,
    other_agent_in,
    printed_by,
    written_file,
)
from mcplint.clients.ci.shell import Command, read_script
from mcplint.clients.ci.words import Word, without_comment_lines
from mcplint.formats.shapes import scalar_at
from mcplint.model.faults import Fault
from mcplint.model.jobs import Hidden
from mcplint.syntax.excerpts import Excerpt, excerpt_of
from mcplint.syntax.tree import Span
from mcplint.values.masking import merged
from mcplint.values.shell import Range

_MAX_NESTING = 3
_SHELL_SCRIPT = r"#![^\n]*\b(?:ba|z|da)?sh\b"
_START = attrgetter("start")
_FOR_LATER_STEPS = r"(?:GITHUB_(?:ENV|PATH)|GITLAB_ENV|(?i:export_file))\b"
# NAME=value, `export`, `cd`, `source` or a function, anywhere in a statement
_CHANGES_THE_SHELL = (
    r"(?:^|[;&|({\n]|\b(?:then|do|else) )\s*"
    r"(?:\w+\+?=|(?:export|declare|unset|set|read|cd|pushd|popd|source|\.|eval|alias|function)\s"
    r"|[\w-]+ *\(\))"
)
# These leave no file in the checkout.
_INSTALLS = r"(?:sudo )?(?:apk|apt|apt-get|npm (?:i|install) (?:-g|--global)|set|cd|export) "


def read_run(
    text: Excerpt, job: Job, step: Step, entries: Sequence[Range] = (), nesting: int = 0
) -> None:
    """`entries` part a script that was written as a list. Each counts as a step of its own."""
    _ScriptReader(text, job, step, entries or [Range(0, len(text.text))], nesting).read()


class _ScriptReader:
    def __init__(
        self, text: Excerpt, job: Job, step: Step, entries: Sequence[Range], nesting: int
    ) -> None:
        self._script = read_script(text, step.env)
        self._job = job
        self._step = step
        self._entries = entries
        self._nesting = nesting
        self._may_have_left = False
        """An `exit` has come by that lets the job go on."""
        self._runs: dict[Command, int] = {}
        """Each start of the agent, with the place of its name among the words."""
        self._other_runs: dict[Command, tuple[int, str]] = {}
        self._read_elsewhere: list[Range] = list(self._script.comments)
        """The parts of the script that are not compared as text."""
        for command in self._script.commands:
            index = claude_at(command.words)
            if index is not None and is_a_run(command.words[index + 1 :]):
                self._runs[command] = index
                self._read_elsewhere += command.word_places[index + 1 :] + _prompt_places(command)
            elif other := other_agent_in(command.words):
                self._other_runs[command] = other
                self._read_elsewhere += command.word_places[other[0] + 1 :] + _prompt_places(
                    command
                )
            elif inner := inner_script(command.words):
                self._read_elsewhere.append(command.word_places[command.words.index(inner)])
        self._read_elsewhere.sort()

    def read(self) -> None:
        job, script = self._job, self._script
        first = len(job.earlier)
        statements = {place: self._statement(place) for place in script.statements}
        commands: dict[Range, list[Command]] = {place: [] for place in statements}
        for command in script.commands:
            index = bisect_right(script.statements, command.place.start, key=_START) - 1
            commands[script.statements[index]].append(command)
        for place, statement in statements.items():
            job.earlier.append(statement)
            for command in commands[place]:
                self._read_command(command, place, statements)
        # Only what a script hands to the runner outlasts its shell.
        job.earlier[first:] = [
            earlier._replace(bears_on_any_agent=bool(re.search(_FOR_LATER_STEPS, earlier.text)))
            for earlier in job.earlier[first:]
        ]
        if not script.is_understood:
            self._read_what_was_missed()

    def _statement(self, place: Range) -> Earlier:
        text = self._text_of(place)
        sets_variables = bool(re.search(f"{_CHANGES_THE_SHELL}|{_FOR_LATER_STEPS}", text))
        return self._step.earlier(text, self._script.text.part(*place).span, sets_variables)

    def _read_command(
        self, command: Command, place: Range, statements: dict[Range, Earlier]
    ) -> None:
        job, statement = self._job, statements[place]
        folder = self._step.folder
        for move in command.moves:
            folder = path_from(folder, move.text)
        step = self._step._replace(folder=folder)
        index = claude_at(command.words)
        if command in self._runs:
            self._read_agent(command, step, statements)
        elif command in self._other_runs:
            self._read_other_agent(command, step, statements)
        elif index is not None:
            self._read_added_server(command, index, place, statement)
        elif inner := inner_script(command.words):
            if not command.is_certain:
                step = step._replace(conditions=step.conditions + statement.text)
            self._read_inner_script(inner.value, step, statements)
        elif file := written_file(command):
            self._note_written_file(file, command, step, place, statement)
        else:
            self._read_files_run_by(command, step, statements)
        said = " ".join(word.text for word in command.words)
        self._may_have_left |= said in ("exit", "exit 0")
        if not re.match(_INSTALLS, said):
            job.has_only_the_checkout = False

    def _note_written_file(
        self, file: File, command: Command, step: Step, place: Range, statement: Earlier
    ) -> None:
        written = self._job.written
        is_certain = command.is_certain and not step.conditions and not self._may_have_left
        rest = self._text_of(place, file.place)
        if any(not code.startswith("${{") for code in file.content.code):
            rest = statement.text
        path = path_from(step.folder, file.path.text)
        replaces = written[path].content if path in written else None
        written[path] = Written(file.content.value, statement, rest, is_certain, replaces)

    def _read_files_run_by(
        self, command: Command, step: Step, statements: dict[Range, Earlier]
    ) -> None:
        """A shell script is read as a part of the job. Any other program is known by its digest."""
        draft = self._job.draft
        for name in files_run_by(command.words):
            in_the_job = path_from(step.folder, name)
            path = self._job.in_the_repository(in_the_job)
            if path is None or draft.workspace.is_folder(path):
                continue
            source = draft.workspace.source(path, "text")
            is_shell = path.endswith((".sh", ".bash")) or re.match(_SHELL_SCRIPT, source.text)
            if is_shell and looks_like_a_run(source.text):
                draft.sources[source] = None
                whole = scalar_at(Span(source, 0, len(source.text)), source.text)
                draft.budget.inherit(whole, len(source.text) // 10)
                self._read_inner_script(excerpt_of(whole), step, statements)
            elif uses_an_sdk(source.text):
                run, span = OtherRun(IN_A_PROGRAM, self._job, step), command.words[0].value.span
                run.agent.compared.text("program", value=in_the_job, at=span)
                self._finish(run, command, span, statements)

    def _read_other_agent(
        self, command: Command, step: Step, statements: dict[Range, Earlier]
    ) -> None:
        index, name = self._other_runs[command]
        run = OtherRun(name, self._job, step)
        run.read_arguments(command.words[index + 1 :])
        self._finish(run, command, command.words[index].value.span, statements)

    def _read_added_server(
        self, command: Command, index: int, place: Range, statement: Earlier
    ) -> None:
        if entry := added_server(command.words[index + 1 :], self._job):
            is_alone = place == command.place and not any(
                not code.startswith("${{") for word in command.words for code in word.code
            )
            self._job.added.append(Added(entry, statement, "" if is_alone else statement.text))

    def _read_inner_script(
        self, text: Excerpt, step: Step, statements: dict[Range, Earlier]
    ) -> None:
        run = ClaudeRun(self._job, step)
        for statement in statements.values():
            run.compared.code("commands", statement.text, at=statement.span)
        step = step._replace(compared=run.compared)
        if self._nesting < _MAX_NESTING:
            read_run(text, self._job, step, nesting=self._nesting + 1)
        else:
            run.agent.cannot_read(text, "too many shells start one another here", Hidden.BOTH)
            run.finish(text.span)

    def _read_agent(self, command: Command, step: Step, statements: dict[Range, Earlier]) -> None:
        index = self._runs[command]
        run = ClaudeRun(self._job, step)
        arguments = read_arguments(command.words[index + 1 :])
        if not (command.input or command.piped_from or command.reads_a_file):
            self._report_a_swallowed_prompt(arguments)
        run.read_arguments(arguments)
        self._finish(run, command, command.words[index].value.span, statements)

    def _finish(
        self,
        run: ClaudeRun | OtherRun,
        command: Command,
        span: Span,
        statements: dict[Range, Earlier],
    ) -> None:
        for word in filter(None, [command.input, _piped_text(command)]):
            run.agent.compare_code_in(word)
        entry = next(entry for entry in self._entries if command.place.start < entry.end)
        run.agent.surroundings.own_script = {
            statement: None
            for place, statement in statements.items()
            if place.start < entry.end and entry.start < place.end
        }
        run.finish(span)

    def _report_a_swallowed_prompt(self, arguments: Arguments) -> None:
        for option in [] if arguments.operands else arguments.options:
            if option.flag not in LISTS or len(option.values) <= 1:
                continue
            last = option.values[-1]
            is_named_a_prompt = is_unknown(last.text) and "prompt" in last.text.lower()
            is_prose = not re.search("[({_]", last.text) and re.search(r"\w [a-z]+ \w", last.text)
            if is_named_a_prompt or is_prose:
                message = f"`{option.flag}` takes this as one more value, so there is no prompt"
                fault = Fault(last.value.span, message, "put the prompt directly after `-p`")
                self._job.draft.ignored_settings.append(fault)

    def _read_what_was_missed(self) -> None:
        """A script that the grammar cannot follow may start the agent all the same."""
        text = without_comment_lines(self._script.text)
        mentions = text.find_all(LOOKS_LIKE_A_RUN)
        if len(mentions) > len(self._runs):
            run = ClaudeRun(self._job, self._step)
            why = "this starts Claude Code in a script that mcplint cannot follow"
            run.agent.cannot_read(mentions[-1], why, Hidden.BOTH)
            run.compared.code("commands", text.text, at=text.span)
            run.finish(mentions[-1].span)
        others = text.find_all(LOOKS_LIKE_ANOTHER_RUN)
        if len(others) > len(self._other_runs):
            other = OtherRun(IN_A_PROGRAM, self._job, self._step)
            other.agent.compared.code("commands", text.text, at=text.span)
            other.finish(others[-1].span)

    def _text_of(self, place: Range, *also_left_out: Range) -> str:
        """Without its layout, and the parts that are read elsewhere."""
        text = self._script.text.text
        first, last = (bisect_left(self._read_elsewhere, end, key=_START) for end in place)
        left_out = [*self._read_elsewhere[first:last], *also_left_out]
        pieces = []
        position = place.start
        for start, end in merged(part for part in left_out if place.holds(part)):
            pieces.append(text[position:start])
            position = end
        pieces.append(text[position : place.end])
        lines = "".join(pieces).replace(" \\\n", " ").split("\n")
        return "\n".join(" ".join(line.split()) for line in lines if line.strip())


def _piped_text(command: Command) -> Word | None:
    printed = printed_by(command.piped_from) if command.piped_from else None
    return printed.content if printed else None


def _prompt_places(command: Command) -> list[Range]:
    """Where the text is that a command gets as its input."""
    printed = printed_by(command.piped_from) if command.piped_from else None
    return list(filter(None, [command.input_place, printed.place if printed else None]))
