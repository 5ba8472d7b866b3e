"""What one command of a script does: start Claude Code, run another script, or write a file."""

import re
from typing import NamedTuple

from mcplint.clients.ci import CLAUDES_OWN_OPTION
from mcplint.clients.ci.expressions import is_unknown
from mcplint.clients.ci.known_agents import names_another_agent, other_agent_at
from mcplint.clients.ci.shell import Command
from mcplint.clients.ci.words import Word
from mcplint.values.arguments import names, program_name
from mcplint.values.interpreters import SHELLS
from mcplint.values.shell import Range
from mcplint.values.started_files import is_code

_AGENTS_OPTION = rf"(?:-p|--print|--mcp-config|--permission-mode|{CLAUDES_OWN_OPTION})"
# The rest of a command, which any shell's sign may continue on the next line
_SOME_ARGUMENTS = r"(?:[^\n]|[\\`^]\n){0,2000}?(?<!\S)"
LOOKS_LIKE_A_RUN = rf"(?i)\bclaude(?:-code\S*|\.exe|\.cmd)?\s{_SOME_ARGUMENTS}{_AGENTS_OPTION}\b"
# claude, ./bin/claude, @anthropic-ai/claude-code@2.1.0, or its cli.js
_NAMES_CLAUDE = r"(?:.*[/\\])?claude(?:\.exe|\.cmd)?|.*@anthropic-ai/claude-code(?:@.*|/cli\.js)?"
# "$CLAUDE_BIN"
_MAY_NAME_CLAUDE = r"\$\{\{ [^{}]*(?i:claude)[^{}]*\}\}"
_SUBCOMMANDS = names(
    """accept-program agents attach auth auto-mode config doctor gateway import install logs mcp
    migrate-installer plugin plugins purge respawn rm setup-token stop kill update upgrade
    --version -v --help -h"""
)
_START_NO_COMMAND = names(
    "echo printf which type test [ grep git gh glab mkdir cp mv rm ln chown chmod useradd adduser"
)
_TAKE_A_NAME = names("--name -p --bin -u --user -g --group --network")


class Printed(NamedTuple):
    content: Word
    place: Range


class File(NamedTuple):
    path: Word
    content: Word
    place: Range
    """Of the content."""


def claude_at(words: list[Word]) -> int | None:
    """Which word starts Claude Code. Any program may wrap it, if the agent's options follow."""
    texts = [word.text for word in words]
    if re.fullmatch(_NAMES_CLAUDE, texts[0]):
        return 0
    if is_unknown(texts[0]) and any(re.match(CLAUDES_OWN_OPTION, text) for text in texts):
        return 0
    if program_name(texts[0]) in _START_NO_COMMAND:
        return None
    for index, text in enumerate(texts):
        is_a_name = index > 0 and texts[index - 1] in _TAKE_A_NAME
        if is_a_name or not re.fullmatch(f"{_NAMES_CLAUDE}|{_MAY_NAME_CLAUDE}", text):
            continue
        rest = texts[index + 1 :]
        if rest[:1] == ["claude"]:
            continue  # this was its image, or its package
        has_an_option = any(re.fullmatch(rf"{_AGENTS_OPTION}(?:=[\s\S]*)?", each) for each in rest)
        if has_an_option or rest[:1] == ["mcp"]:
            return index
    return None


def is_a_run(arguments: list[Word]) -> bool:
    """With no terminal, it runs unattended even without `-p`."""
    return not arguments or arguments[0].text not in _SUBCOMMANDS


def inner_script(words: list[Word]) -> Word | None:
    """The script of `bash -c`, `su -c` and their kin, if it seems to start the agent."""
    starts_a_shell = any(
        program_name(word.text) in SHELLS or word.text in ("su", "runuser", "script", "eval", "ssh")
        for word in words
    )
    if not starts_a_shell or words[0].text in _START_NO_COMMAND:
        return None
    return next((word for word in words[1:] if looks_like_a_run(word.text)), None)


def looks_like_a_run(script: str) -> bool:
    return bool(re.search(LOOKS_LIKE_A_RUN, script)) or names_another_agent(script)


def other_agent_in(words: list[Word]) -> tuple[int, str] | None:
    is_a_command = program_name(words[0].text) not in _START_NO_COMMAND
    return other_agent_at([word.text for word in words]) if is_a_command else None


def files_run_by(words: list[Word]) -> list[str]:
    """The command if it is a path, and each script that it is given."""
    if program_name(words[0].text) in (*_START_NO_COMMAND, "cat", "shellcheck", "ruff"):
        return []
    texts = [word.text for word in words]
    return [text for text in texts if is_code(text) or (text is texts[0] and "/" in text)]


def printed_by(command: Command) -> Printed | None:
    """The whole output of `echo`, `printf` or `cat`, where the script has it as one text."""
    *start, last = command.words
    before = [word.text for word in start]
    if last.text == "cat" and not start and command.input and command.input_place:
        return Printed(command.input, command.input_place)
    if before in (["echo"], ["echo", "-n"], ["printf", "%s"], ["printf", "%s\\n"]):
        return Printed(last, command.word_places[-1])
    return None


def written_file(command: Command) -> File | None:
    """A file that the command fills from nothing, with a text of the script."""
    texts = [word.text for word in command.words]
    if texts[:-1] in (["tee"], ["sudo", "tee"]):
        printed = printed_by(command.piped_from) if command.piped_from else None
        if command.input and command.input_place:
            printed = Printed(command.input, command.input_place)
        return File(command.words[-1], *printed) if printed else None
    printed = printed_by(command)
    return File(command.output, *printed) if printed and command.output else None
