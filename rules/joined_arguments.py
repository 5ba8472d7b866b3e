"""One entry of `args` holds several arguments.

No shell splits an entry. With `"--port 8080"` the program gets one unknown option that has a space
in its name, and with `"notes-server --stdio"` `npx` looks for a package of that name. A space
inside a value is fine, as in `--title=Team notes`. So are a script for `sh -c`, and the value of an
option that hands on other options, such as `--pip-args`.

Give each argument an entry of its own.

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "notes-server", "args": ["--port 8080"]}}}
```

```json good .mcp.json
{"mcpServers": {"notes": {"command": "notes-server", "args": ["--port", "8080"]}}}
```
"""

import re
from collections.abc import Iterator

from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.syntax.tree import Scalar
from mcplint.values.arguments import program_name
from mcplint.values.commands import LAUNCHERS

# --port 8080, or -y notes-server
_OPTION_AND_MORE = r"(?P<option>--[A-Za-z][\w.-]*|-[A-Za-z]{1,3}) +\S"
# --port=8080 --stdio
_TWO_OPTIONS = r"(?P<option>--[A-Za-z][\w.-]*)=[^\s\"']+ +--[A-Za-z]"
# notes-server --stdio, or run -i
_OPERAND_AND_OPTION = r"[\w@.][^\s\"'=]*(?: [\w@./:-]+)*? --?[A-Za-z]"
# --pip-args, --node-options or --exec, whose value may well be a line of options
_HANDS_ON_OPTIONS = r"(?i)--[\w-]*(?:arg|opt|flag|param|switch|extra|cmd|command|exec|eval)[\w-]*"
_SHORT_OPTION = r"-[A-Za-z]"
_COMMON_SWITCHES = ("-y", "--yes", "-i", "-q", "-u")
_HELP = "give each argument an entry of its own"


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    line = server.command_line
    if line is None or server.command is None or " " not in server.text:
        return
    is_before_the_operand = program_name(server.command.text) in LAUNCHERS
    wrapped = [each.command[0].node for each in line.confinements if each.command]
    previous = ""
    for argument in server.args:
        may_be_split = argument not in line.for_a_shell and not _takes_any_text(previous)
        if may_be_split and (fault := _fault(argument, is_before_the_operand)):
            yield fault
        previous = argument.text
        if argument in wrapped:
            is_before_the_operand = program_name(argument.text) in LAUNCHERS
        elif previous not in _COMMON_SWITCHES:
            is_before_the_operand = False


def _takes_any_text(option: str) -> bool:
    if not option.startswith("-") or option in _COMMON_SWITCHES:
        return False
    return bool(re.fullmatch(_SHORT_OPTION, option) or re.fullmatch(_HANDS_ON_OPTIONS, option))


def _fault(argument: Scalar, is_first_operand: bool) -> Fault | None:
    text = argument.text
    if joined := re.match(_OPTION_AND_MORE, text) or re.match(_TWO_OPTIONS, text):
        option = quote(joined["option"])
        return Fault(argument.span, f"{option} and what follows it are one argument", _HELP)
    if is_first_operand and re.match(_OPERAND_AND_OPTION, text):
        return Fault(argument.span, "this whole line is one argument", _HELP)
    return None


RULE = Rule(
    id="joined-arguments",
    topic="starting",
    severity="warning",
    manual=__doc__,
    check_server=check_server,
)
