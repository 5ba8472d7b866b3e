"""Which flag or name each argument is the value of. That is what marks it as secret."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mcplint.values.containers import ENGINES, RUN_SWITCHES
from mcplint.values.secret_names import is_secret_name

HEADER_FLAGS = ("--header", "--headers", "-H")
CONTAINER_USER = "user:group"
"""The name given to the value of docker's `-u`, which only looks like a login."""

JOINED_PASSWORD = "-pPASSWORD"
"""The name given to an argument that is a short flag with a password joined to it."""

# The programs that take a password after a short flag. To the others, it means something else.
_PASSWORD_FLAGS = {
    **dict.fromkeys(["sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "cqlsh"], "-p"),
    **dict.fromkeys(["cypher-shell", "login"], "-p"),  # as in `docker login` and `az login`
    **dict.fromkeys(["redis-cli", "valkey-cli"], "-a"),
    **dict.fromkeys(["sqlcmd", "bcp", "zip", "unzip", "mosquitto_pub", "mosquitto_sub"], "-P"),
    **dict.fromkeys(["ldapsearch", "ldapadd", "ldapmodify"], "-w"),
}
# With a space after their `-p`, these ask for the password.
_TAKE_ONLY_A_JOINED_ONE = r"(?:mysql|mariadb)[\w-]*|7z[ar]?|unrar"
_TAKES_A_PASSWORD = re.compile(
    rf"(?:.*[/\\(`])?({'|'.join(_PASSWORD_FLAGS)}|{_TAKE_ONLY_A_JOINED_ONE})(?:\.exe)?"
)
_ENV_FLAGS = ("-e", "--env")
# Only these make an argument's name anything but the flag before it.
_CLUE = re.compile(r"(?:^|\s)(?:-[a-z]*[uH]|--(?:header|user|passwd))|mcp[-_]proxy")
# mcp-proxy, mcp-proxy==0.8.0, or ghcr.io/team/mcp-proxy:1
_MCP_PROXY = r"(?:.*[/\\])?mcp[-_]proxy(?:[=@:.<>~\[].*)?"
# docker, or /usr/bin/podman
_ENGINE = rf"(?i)(?:.*[/\\])?(?:{'|'.join(sorted(ENGINES))})(?:-compose)?(?:\.exe)?"
_CONTAINER_VERBS = ("run", "exec", "create")
# -u, -iu, or --user
_USER_FLAG = r"-[dit]*u|--user"
# -it
_SWITCH_CLUSTER = r"-[ditPqT]+"
# X-Team, or API_KEY
_NAME = r"[A-Za-z_][\w-]*"
# X-Team, x-team or Accept, but not the `node` of `sudo -H node`
_HEADER_NAME = r"[A-Z][a-z]+|[A-Za-z]+(?:-[A-Za-z0-9]+)+"

# A word of a script, with its quotes, or else a separator such as &&
_QUOTED = r"""\\"(?:(?!\\").)*(?:\\")?|"(?:\\.|[^"\\])*"?|'[^']*'?"""
_WORD = rf"""(?s)(?P<separator>[&|;\n]+)|\\\r?\n|(?P<word>(?:{_QUOTED}|\\.?|[^\s"'&|;\\]+)+)"""
# The `a b` of "a b", 'a b' or \"a b\"
_INSIDE_QUOTES = r"""(?s)(?P<quote>\\"|["'])(?P<inside>.*?)(?P=quote)?"""
_MAX_DEPTH = 4
"""How many scripts inside scripts are read."""


class Naming(NamedTuple):
    name: str
    """The flag before the argument, or the `NAME` of `--headers NAME VALUE`. It may be empty."""
    is_header: bool = False
    """The whole argument is a header's value."""


class Argument(NamedTuple):
    """A word of a command line, less the quotes around it."""

    text: str
    start: int
    naming: Naming

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def flag_before(arguments: Sequence[str], index: int) -> str:
    """The flag that an argument is the value of, if any."""
    if index == 0:
        return ""
    previous = arguments[index - 1]
    has_its_value = "=" in previous or (":" in previous and not previous.startswith("--"))
    awaits_a_value = previous.startswith("-") and not has_its_value
    if awaits_a_value and not arguments[index].startswith("--"):
        return previous
    return ""


def name_arguments(arguments: Sequence[str], command: str = "") -> list[Naming]:
    """One for each argument. `command` is empty where it is not known."""
    before = command.split()
    words = [*before, *arguments]
    namings = [Naming(flag_before(words, index)) for index in range(len(words))]
    if _CLUE.search(" ".join(words)):
        for index, naming in _pairs(words):
            namings[index] = naming
        for index, naming in _in_a_container(words):
            namings[index] = naming
    if any(word.startswith(("-p", "-P", "-a", "-w")) for word in words):
        for index, naming in _passwords(words):
            namings[index] = naming
    return namings[len(before) :]


def commands_in(line: str, offset: int = 0, depth: int = 0) -> Iterator[list[Argument]]:
    """The arguments of each command of a script or a whole command line, with their places.

    The line may be any text, and need not be one that a shell would accept.
    """
    words: list[re.Match[str]] = []
    for match in re.finditer(_WORD, line):
        if match["separator"]:
            yield _as_arguments(words, offset)
            words = []
        elif match["word"]:
            words.append(match)
            if depth < _MAX_DEPTH and " " in match[0]:
                yield from _commands_in_quotes(match[0], offset + match.start(), depth + 1)
    yield _as_arguments(words, offset)


def _commands_in_quotes(word: str, offset: int, depth: int) -> Iterator[list[Argument]]:
    for quoted in re.finditer(_QUOTED, word):
        if match := re.fullmatch(_INSIDE_QUOTES, quoted[0]):
            start = offset + quoted.start() + match.start("inside")
            yield from commands_in(match["inside"], start, depth)


def _as_arguments(words: list[re.Match[str]], offset: int) -> list[Argument]:
    texts, starts = [], []
    for word in words:
        quoted = re.fullmatch(_INSIDE_QUOTES, word[0])
        texts.append(quoted["inside"] if quoted else word[0])
        starts.append(offset + word.start() + (quoted.start("inside") if quoted else 0))
    return list(map(Argument, texts, starts, name_arguments(texts)))


def _pairs(words: list[str]) -> Iterator[tuple[int, Naming]]:
    """The values of `--headers NAME VALUE`, and of mcp-proxy's `--env NAME VALUE`."""
    in_proxy = False
    for index, flag in enumerate(words[:-2]):
        name, value = words[index + 1], words[index + 2]
        if re.fullmatch(_MCP_PROXY, flag):
            in_proxy = True
        elif flag == "--" or re.fullmatch(_ENGINE, flag):  # docker's `-e NAME` has no value
            in_proxy = False
        elif re.fullmatch(_NAME, name) and not value.startswith("--"):
            if flag in HEADER_FLAGS and (in_proxy or _looks_like_a_header(name, value)):
                yield index + 2, Naming(name, is_header=True)
            elif flag in _ENV_FLAGS and in_proxy:
                yield index + 2, Naming(name)


def _passwords(words: list[str]) -> Iterator[tuple[int, Naming]]:
    """The first after each program, as `sshpass -p A ssh -p 22` has only one."""
    program = ""
    for index, word in enumerate(words):
        flag = _PASSWORD_FLAGS.get(program, "-p")
        if named := _TAKES_A_PASSWORD.fullmatch(word):
            program = named[1]
        elif program and word.startswith(flag):
            if word != flag:
                yield index, Naming(JOINED_PASSWORD)
            elif program in _PASSWORD_FLAGS and index + 1 < len(words):
                yield index + 1, Naming("password")
            program = ""
        elif program == "sshpass" and word.startswith(("-e", "-f", "-d")):
            program = ""


def _looks_like_a_header(name: str, value: str) -> bool:
    is_header_name = is_secret_name(name) or bool(re.fullmatch(_HEADER_NAME, name))
    is_another_argument = value.startswith(("-", "http://", "https://"))
    return is_header_name and not is_another_argument and value not in _CONTAINER_VERBS


def _in_a_container(words: list[str]) -> Iterator[tuple[int, Naming]]:
    """The value of `-u` after `docker run`, and the image, which may follow a switch."""
    awaits_a_verb = words[0] in _CONTAINER_VERBS  # the command is not known
    in_options = is_an_engine = False
    flag = ""
    for index, word in enumerate(words):
        if flag:
            if re.fullmatch(_USER_FLAG, flag):
                yield index, Naming(CONTAINER_USER)
            flag = ""
        elif in_options and word.startswith("-"):
            if _awaits_a_value(word):
                flag = word
            elif re.match(_USER_FLAG, word):
                yield index, Naming(CONTAINER_USER)
        elif awaits_a_verb and word in _CONTAINER_VERBS:
            awaits_a_verb, in_options = False, True
        else:
            if in_options and is_an_engine:
                yield index, Naming("")
            in_options = False
            is_an_engine = is_an_engine or bool(re.fullmatch(_ENGINE, word))
            awaits_a_verb = awaits_a_verb or bool(re.fullmatch(_ENGINE, word))


def _awaits_a_value(option: str) -> bool:
    if "=" in option or option in RUN_SWITCHES or re.fullmatch(_SWITCH_CLUSTER, option):
        return False
    return option.startswith("--") or len(option.lstrip("-dit")) == 1
