"""A shell is not given its command in the way that it needs.

Without `/c`, `cmd` opens a prompt and starts nothing. Git Bash causes this when a server is added
from it, by turning `/c` into `C:/`. Without `-c`, `sh` and `bash` read `npx` as a shell script.
With `-c` they run the next argument alone, so the program gets none of those after it.

Put `/c` before the command for `cmd`. For other shells, put the whole command in the one argument
after `-c`.

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "cmd", "args": ["C:/", "notes-server"]}}}
```

```json good .mcp.json
{"mcpServers": {"notes": {"command": "cmd", "args": ["/c", "notes-server"]}}}
```
"""

import re
from collections.abc import Iterator, Sequence

from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.faults import Fault, unsafe
from mcplint.model.server import Server
from mcplint.syntax import edits
from mcplint.syntax.tree import Scalar
from mcplint.values.arguments import program_name
from mcplint.values.variables import variables_in

_POSIX_SHELLS = ("sh", "bash", "zsh", "dash", "ash", "ksh")
_NEVER_SHELL_SCRIPTS = ("npx", "npm", "node", "uv", "uvx", "python", "python3", "docker")
# cmd, or C:\Windows\System32\cmd.exe, but not a project's own ./bin/cmd
_CMD = r"(?i)cmd|(?:.*[\\/])?cmd\.exe"
# /c, /k or /r, also in /d/s/c
_CMD_SWITCH = r"(?i)\s*(?:/[adqsu] *|/[eftv]:\w+ *)*/[ckr]"
# What people and Git Bash write in its place: C:/, -c, \c or c
_WRONG_CMD_SWITCH = r"(?i)c:[\\/]?|[-\\]?c"
# -c, or -lc
_SCRIPT_SWITCH = r"-[a-z]{0,3}c[a-z]{0,3}"
# npx, or ./start.sh: a script with no way to use the arguments after it
_ONE_PLAIN_WORD = r"[\w./@-]+"


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    command = server.command
    if command is None or not server.args or "args" in server.malformed:
        return
    if re.fullmatch(_CMD, command.text):
        yield from _check_cmd(server.args)
    elif program_name(command.text) in _POSIX_SHELLS:
        yield from _check_posix_shell(program_name(command.text), server.args)


def _check_cmd(arguments: Sequence[Scalar]) -> Iterator[Fault]:
    first = arguments[0]
    has_switch = any(re.match(_CMD_SWITCH, argument.text) for argument in arguments)
    if has_switch or _is_a_variable(first.text):
        return
    message = "without `/c`, `cmd` opens a prompt and starts nothing"
    if re.fullmatch(_WRONG_CMD_SWITCH, first.text):
        help = f"write `/c` in place of {quote(first.text)}"
        yield Fault(first.span, message, help, fix=unsafe(edits.replace(first, "/c"), enables=True))
    else:
        yield Fault(first.span, message, "add `/c` before the command")


def _is_a_variable(text: str) -> bool:
    return any(variable.written == text for variable in variables_in(text))


def _check_posix_shell(shell: str, arguments: Sequence[Scalar]) -> Iterator[Fault]:
    for index, argument in enumerate(arguments):
        if re.fullmatch(_SCRIPT_SWITCH, argument.text):
            yield from _check_script(shell, arguments[index + 1 :])
            return
        if argument.text in _NEVER_SHELL_SCRIPTS or argument.text == "/c":
            message = f"without `-c`, `{shell}` takes `{argument.text}` for a shell script"
            yield Fault(argument.span, message, "write `-c`, then the command as one argument")
        if not argument.text.startswith("-"):
            return


def _check_script(shell: str, words: Sequence[Scalar]) -> Iterator[Fault]:
    if len(words) < 2 or words[0].text.startswith("-"):
        return
    if re.fullmatch(_ONE_PLAIN_WORD, words[0].text):
        message = f"`{shell} -c` runs {quote(words[0].text)} without the arguments after it"
        yield Fault(words[1].span, message, "put the whole command in one argument", "warning")


RULE = Rule(
    id="shell-arguments",
    topic="starting",
    severity="error",
    manual=__doc__,
    check_server=check_server,
)
