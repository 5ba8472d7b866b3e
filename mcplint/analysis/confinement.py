"""Whether a server is surely held by `mcplint confine`."""

import re
from dataclasses import replace

from mcplint.model.server import Server
from mcplint.syntax.tree import Scalar
from mcplint.values.commands import CommandLine
from mcplint.values.confinement import Confinement

# The wrapper starts outside the sandbox, so these act on it. They are whole families, since a new
# release of any of these programs may read one more.
_STEERS_THE_WRAPPER = r"""(?ix)
    _.*                                                     # as a program names its private ones
  | [a-z]*(?: path | home | domain | aliases | opts ) | env | ifs | ps4     # the system's own
  | (?: ld | dyld | gconv | glibc | malloc | res | resolv | nss | sudo ) _.*  # the C library
  | (?: python | pyenv | pyvenv | bash | openssl | setuptools | coverage ) .*
  | (?: asdf | mise | rtx | conda | xdg ) _.* | virtual_env   # a version manager's `mcplint`
"""


def confinement_of(server: Server) -> Confinement | None:
    line = server.command_line
    if line is None or not line.confinements or not is_the_bare_command(server):
        return None
    outermost = line.confinements[0]
    is_whole = outermost.program.node is server.command and bool(outermost.command)
    if not is_whole or outermost.unknown or line.containers or steering_settings(server):
        return None
    return outermost


def is_the_bare_command(server: Server) -> bool:
    """A path could lead to any program, and an input could be given another value."""
    return server.command is not None and server.command.written.text == "mcplint"


def steering_settings(server: Server) -> list[Scalar]:
    """The keys that could make `mcplint` another program. A file of variables can set any."""
    keys = [
        setting.key
        for name, setting in server.env.items()
        if re.fullmatch(_STEERS_THE_WRAPPER, name.partition("=")[0])
    ]
    if "envFile" in server.fields:
        keys.append(server.fields["envFile"].key)
    return keys


def unwrapped(server: Server) -> Server:
    """The server with the wrapped command in place of its own."""
    confinement = confinement_of(server)
    if confinement is None:
        return server
    command, *args = [word.node for word in confinement.command]
    line = CommandLine(confinement.command)
    return replace(server, command=command, args=args, command_line=line)
