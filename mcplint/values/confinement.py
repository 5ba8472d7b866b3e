"""What `mcplint confine` takes and what it holds back. The command and the rules share this."""

from typing import NamedTuple

from mcplint.values.agents_files import AGENTS_FOLDERS, IGNORE_FILES
from mcplint.values.arguments import Word, is_computed, names

OPTIONS = ("--allow-host", "--read", "--write", "--hide", "--env")
PASSED_VARIABLES = names(
    """PATH HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES
    LC_MONETARY LC_NUMERIC LC_TIME PYENV_VERSION SSL_CERT_DIR SSL_CERT_FILE NODE_EXTRA_CA_CERTS"""
)
"""A server gets these without `--env`."""
RUN_LATER = (
    AGENTS_FOLDERS
    | IGNORE_FILES
    | names(
        """.git .githooks .husky .gitconfig .pre-commit-config.yaml .github .gitlab .gitlab-ci.yml
    .bashrc .bash_profile .bash_login .bash_logout .profile .zshenv .zprofile .zshrc .zlogin
    .ssh .aws .config .devcontainer .devcontainer.json .vs .vscode .zed
    .mcp.json .claude.json .ai .crush.json crush.json gemini-extension.json kilo.json kilo.jsonc
    opencode.json opencode.jsonc"""
    )
)
"""Files and folders from which git, a shell or an agent takes commands, outside the sandbox."""


class Confinement(NamedTuple):
    program: Word
    """However it is spelt. `analysis.confinement` says whether it counts."""
    hosts: list[Word]
    readable: list[Word]
    writable: list[Word]
    hidden: list[Word]
    variables: list[Word]
    unknown: list[Word]
    """Options that it does not have, and a command that a variable could make into an option."""
    command: list[Word]

    @property
    def paths(self) -> list[Word]:
        return self.readable + self.writable + self.hidden


def read_confinement(program: Word, words: list[Word]) -> Confinement | None:
    """`words` follow `mcplint`. None for any other of its commands."""
    if not words or words[0].text != "confine":
        return None
    values: dict[str, list[Word]] = {option: [] for option in OPTIONS}
    unknown, command = [], []
    rest = iter(words[1:])
    for word in rest:
        flag, equals, joined = word.text.partition("=")
        if word.text == "--":
            break
        if not flag.startswith("-"):
            command.append(word)
            is_from_a_template = word.node.written is not word.node
            if is_computed(word.text) or is_from_a_template:
                unknown.append(word)
            break
        if flag not in values:
            unknown.append(word)
        elif equals:
            values[flag].append(Word(joined, word.node))
        elif value := next(rest, None):
            values[flag].append(value)
    hosts, readable, writable, hidden, variables = values.values()
    command.extend(rest)
    return Confinement(program, hosts, readable, writable, hidden, variables, unknown, command)
