"""Where a server's code comes from, beside the packages that its command line names."""

from mcplint.model.server import Server
from mcplint.values.arguments import Assignment, Word
from mcplint.values.commands import CommandLine
from mcplint.values.environment import loads_code, registries_set_by


def command_lines(server: Server) -> list[CommandLine]:
    """Its own, and that of a helper which prints its headers."""
    lines = [server.command_line] if server.command_line else []
    return lines + server.helper_lines


def registries(server: Server) -> list[Word]:
    """Each registry or index that its command lines or its `env` name.

    A file of settings, as in `--userconfig FILE`, is listed too, since it can name any.
    """
    found = [registry for line in command_lines(server) for registry in line.registries]
    for assignment in _env_of(server):
        found += registries_set_by(assignment)
    return found


def code_variables(server: Server) -> list[Assignment]:
    """The variables, of its `env` or its command lines, that can make it run other code."""
    assignments = _env_of(server)
    for line in command_lines(server):
        assignments += line.assignments
    return [assignment for assignment in assignments if loads_code(assignment)]


def _env_of(server: Server) -> list[Assignment]:
    if server.command_line is None:
        return []
    return [
        Assignment(Word(name, key), Word(value.text, value))
        for name, (key, value) in server.env.items()
    ]
