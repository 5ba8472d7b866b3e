"""The options of the Claude CLI."""

from typing import NamedTuple

from mcplint.clients.ci.words import Word
from mcplint.values.arguments import names

_OTHER_SPELLINGS = {
    "--allowed-tools": "--allowedTools",
    "--disallowed-tools": "--disallowedTools",
    "-d": "--debug",
    "-n": "--name",
    "-p": "--print",
}
LISTS = names("--allowedTools --disallowedTools --mcp-config --tools --add-dir --betas --file")
"""Each takes every word up to the next option."""
_HARMLESS_SWITCHES = names(
    "--print --verbose --no-session-persistence --include-partial-messages --include-hook-events"
)
_SWITCHES = _HARMLESS_SWITCHES | names(
    """--dangerously-skip-permissions --allow-dangerously-skip-permissions --strict-mcp-config
    --bare --restricted --safe-mode --disable-slash-commands --continue -c --fork-session --ide
    --chrome --no-chrome --help -h --version -v"""
)
HARMLESS = _HARMLESS_SWITCHES | names(
    """--model --fallback-model --effort --max-turns --max-budget-usd --name --debug
    --system-prompt --system-prompt-file --append-system-prompt --append-system-prompt-file
    --output-format --json-schema"""
)
"""They shape the prompt, the cost or the output. Any other option is compared."""


class Option(NamedTuple):
    flag: str
    """In its usual spelling."""
    word: Word
    values: list[Word]

    @property
    def lacks_its_value(self) -> bool:
        """The CLI then takes the next option for the value."""
        return not self.values and self.flag not in _SWITCHES and self.flag != "--debug"

    @property
    def is_joined(self) -> bool:
        """As in `--flag=value`."""
        return "=" in self.word.text


class Arguments(NamedTuple):
    options: list[Option]
    operands: list[Word]

    def named(self, flag: str) -> list[Option]:
        return [option for option in self.options if option.flag == flag]

    def values(self, flag: str) -> list[Word]:
        return [value for option in self.named(flag) for value in option.values]


def read_arguments(
    words: list[Word], dashes: str = "-", lists: frozenset[str] = LISTS
) -> Arguments:
    """An option starts with `dashes`. One that is not known takes the next word."""
    found = Arguments([], [])
    waiting: Option | None = None
    for index, word in enumerate(words):
        if word.text == "--" and dashes == "-":
            found.operands.extend(words[index + 1 :])
            break
        if word.text.startswith(dashes) and not _is_prose(word):
            written, equals, _ = word.text.partition("=")
            option = Option(_OTHER_SPELLINGS.get(written, written), word, [])
            found.options.append(option)
            if equals:
                option.values.append(word._replace(value=word.value.part(len(written) + 1)))
            waiting = None if equals or option.flag in _SWITCHES else option
        elif waiting:
            waiting.values.append(word)
            waiting = waiting if waiting.flag in lists else None
        else:
            found.operands.append(word)
    return found


def _is_prose(word: Word) -> bool:
    """Such as a prompt that starts with a list."""
    return len(word.text.partition("=")[0].split()) > 1
