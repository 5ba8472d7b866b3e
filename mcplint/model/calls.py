"""A call of a tool, in words that every client's rules are translated into."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from mcplint.values.patterns import ANY, is_plain, literal, matches, overlaps, shown

BASH, READ, EDIT, WRITE, FETCH = "Bash", "Read", "Edit", "Write", "WebFetch"
NO_SUCH_TOOL = " (no such tool)"
_TRANSLATED_TO = (BASH, READ, EDIT, WRITE, FETCH, "WebSearch", "Agent", "Skill")
_OF_A_SERVER = "mcp/"


class Call(NamedTuple):
    """Both parts are patterns, so this can stand for one call or for many."""

    tool: str
    """A built-in tool by Claude Code's name for it, or a server."""
    argument: str = ANY
    """A command, a path, a host, or the name of the server's tool.

    A path starts with `./` in the project, with `~/` in the home folder, and otherwise with `/`.
    """

    @property
    def server(self) -> str | None:
        return self.tool.removeprefix(_OF_A_SERVER) if self.tool.startswith(_OF_A_SERVER) else None

    def covers(self, other: "Call") -> bool:
        return matches(self.tool, other.tool) and matches(self.argument, other.argument)

    def overlaps(self, other: "Call") -> list["Call"]:
        tools = overlaps(self.tool, other.tool)
        arguments = overlaps(self.argument, other.argument) if tools else []
        return [Call(*parts) for parts in product(tools, arguments)]

    def __str__(self) -> str:
        """As Claude Code spells a rule."""
        if self.server is not None:
            return shown(f"mcp__{self.server}__{self.argument}")
        if self.argument == ANY:
            return shown(self.tool)
        return shown(f"{self.tool}({self.argument.removeprefix('./')})")


EVERYTHING = Call(ANY)


def server_call(server: str, tool: str = ANY) -> Call:
    return Call(_OF_A_SERVER + server, tool)


def other_tool(name: str) -> Call:
    """For a name that a client's table lacks. Where the shell is `bash`, `Bash` is no tool."""
    return Call(name + NO_SUCH_TOOL if name in _TRANSLATED_TO else name)


def starting_with(command: str) -> tuple[Call, ...]:
    """A command, with more arguments or without."""
    return Call(BASH, literal(command)), Call(BASH, f"{literal(command)} {ANY}")


def tool_names(calls: Iterable[Call]) -> tuple[str, ...]:
    """For people. They leave out such parts of a tool's work as `Bash/read`."""
    return tuple(dict.fromkeys(str(call) for call in calls if call.server or "/" not in call.tool))


def written_name(call: Call) -> str | None:
    """That of a tool which was not translated, and is no server's and no pattern."""
    is_ours = call.tool.partition("/")[0] in _TRANSLATED_TO or call.server is not None
    return None if is_ours or not is_plain(call.tool) else call.tool.removesuffix(NO_SUCH_TOOL)
