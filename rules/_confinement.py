"""What can be wrong with one `mcplint confine`."""

import posixpath
import re
from collections.abc import Iterator

from mcplint.analysis.confinement import is_the_bare_command, steering_settings
from mcplint.base.words import closest, quote
from mcplint.files.system import FileSystem
from mcplint.model.document import Document
from mcplint.model.faults import Fault, unsafe
from mcplint.model.server import Server
from mcplint.syntax import edits
from mcplint.syntax.tree import Scalar
from mcplint.values.arguments import Word, is_computed, names
from mcplint.values.commands import CommandLine
from mcplint.values.confinement import OPTIONS, PASSED_VARIABLES, RUN_LATER, Confinement
from mcplint.values.hosts import Host, parse_host

_OFFLINE_OPTIONS = ("--offline", "--offline=true", "--cached-only")
_OFFLINE_VARIABLES = {"npm": "npm_config_offline", "pypi": "uv_offline"}
_PRIVATE_DOMAINS = names("corp example home internal lan local localhost svc test")
# ${HOME}, ~ or /home/someone, or a folder above those
_HOME_OR_ABOVE = r"~|\$HOME|\$\{(?:(?:env:)?HOME|userHome)\}|/root|/(?:home(?:/[^/]+)?)?"
# .venv/lib or ~/.local/bin, but not ~/.local/share/notes
_HOLDS_PROGRAMS = r"(?:\A|/)(?:\.?venv|\.nvm|\.pyenv|\.local(?:/bin|/lib|/share\Z|\Z))(?:/|\Z)"
# The wrapper sets these itself, whatever `--env` says.
_SET_BY_THE_WRAPPER = r"(?i)(?:https?|no|all)_proxy|tmpdir|node_use_env_proxy"
# ${workspaceFolder} or ${CLAUDE_PROJECT_DIR:-.}, at the start of a path
_PROJECT_VARIABLE = (
    r"\A(?:\$PWD\b|\$\{(?:env:)?(?:workspace(?:Folder|Root)|cwd|PWD|CLAUDE_PROJECT_DIR)(?::-\.)?\})"
)
# notes-server --stdio, but not /opt/my notes/server
_A_WHOLE_LINE = r"[^/\s]+ |\S+ -"


def check_wrapper(
    confinement: Confinement, server: Server, document: Document, files: FileSystem
) -> Iterator[Fault]:
    yield from _check_spelling(confinement, server)
    yield from _check_hosts(confinement.hosts)
    yield from _check_folders(confinement, server, document, files)
    yield from _check_variables(confinement, server)
    for word in confinement.unknown:
        yield _unknown_word(word)
    if not confinement.command:
        message = "`confine` is given no command"
        yield Fault(confinement.program.node.span, message, "add `--` and the server's command")
    elif not confinement.unknown:
        yield from _check_command(confinement, server)


def _check_spelling(confinement: Confinement, server: Server) -> Iterator[Fault]:
    program = confinement.program
    if not is_the_bare_command(server):
        yield Fault(
            program.node.span,
            "this could be other code than mcplint, so the server does not count as confined",
            "make `command` the bare `mcplint`",
            severity="note" if program.text.startswith("/") else None,
        )
    for key in steering_settings(server):
        yield Fault(
            key.span,
            f"{quote(key.text)} can change what `mcplint` runs outside the sandbox, "
            "so the server does not count as confined",
            "set variables inside it, as in `-- env NAME=VALUE COMMAND`",
        )


def _check_variables(confinement: Confinement, server: Server) -> Iterator[Fault]:
    for word in confinement.variables:
        if "=" in word.text:
            message = "`--env` takes a name alone, so `confine` will not start"
            yield Fault(word.node.span, message, "set the value in the server's `env`")
    if any(is_computed(word.text) for word in confinement.variables):
        return
    passed = PASSED_VARIABLES.union(word.text for word in confinement.variables)
    reported = steering_settings(server)
    by_name = server.client.fields.variable_names
    keys = [setting.key for setting in server.env.values()]
    keys += [value.node for value in server.values if value.field in by_name]
    for key in keys:
        is_dealt_with = key in reported or re.fullmatch(_SET_BY_THE_WRAPPER, key.text)
        if key.text not in passed and not is_dealt_with:
            yield Fault(
                key.span,
                f"`confine` does not pass {quote(key.text)} on to the server",
                f"add {quote(f'--env {key.text}')} to the options of `confine`",
                fix=unsafe(_passing_on(key, server), enables=True),
            )


def _passing_on(name: Scalar, server: Server) -> edits.Edit | None:
    if not is_the_bare_command(server) or len(server.args) < 2:
        return None
    flag, value = (edits.insert_item(server.args[1], text) for text in ("--env", name.text))
    return edits.Edit(flag.span, flag.text + value.text) if flag and value else None


def _unknown_word(word: Word) -> Fault:
    if not word.text.startswith("-"):
        message = "a variable can make this an option of `confine`"
        return Fault(word.node.span, message, "put `--` before it")
    flag = word.text.partition("=")[0]
    meant = closest(flag, OPTIONS)
    help = f"write `{meant}`" if meant else "the server's own options go after its command"
    return Fault(word.node.span, f"`confine` has no option {quote(flag)}", help)


def _check_hosts(words: list[Word]) -> Iterator[Fault]:
    may_list_loopback = any(is_computed(word.text) for word in words)
    hosts = {word: parse_host(word.text) for word in words if not is_computed(word.text)}
    listed = [host for host in hosts.values() if host]
    for word, host in hosts.items():
        span = word.node.span
        if host is None:
            help = "give each `--allow-host` one `HOST`, `HOST:PORT` or `*.DOMAIN`"
            yield Fault(
                span, f"{quote(word.text)} is not a host, so `confine` will not start", help
            )
        elif _is_a_whole_public_domain(host):
            message = f"anyone can register a name that {quote(word.text)} allows"
            yield Fault(span, message, "list the hosts that the server needs")
        elif host.name == "localhost" and not (may_list_loopback or _has_loopback(host, listed)):
            message = "`localhost` is refused unless its address is listed too"
            yield Fault(span, message, f"add `--allow-host {Host('127.0.0.1', host.port)}`")


def _is_a_whole_public_domain(host: Host) -> bool:
    domain = host.name.removeprefix("*.")
    return host.is_pattern and "." not in domain and domain not in _PRIVATE_DOMAINS


def _has_loopback(host: Host, listed: list[Host]) -> bool:
    return any(other.name in ("127.0.0.1", "::1") and other.ports & host.ports for other in listed)


def _check_command(confinement: Confinement, server: Server) -> Iterator[Fault]:
    first = confinement.command[0]
    line = CommandLine(confinement.command)
    if re.match(_A_WHOLE_LINE, first.text) and not is_computed(first.text):
        message = "the whole text is taken as the executable's name"
        yield Fault(first.node.span, message, "give each argument an entry of its own")
    elif line.containers:
        yield Fault(
            first.node.span,
            "a container is started outside the sandbox, so `confine` cannot hold it",
            "remove the wrapper, and limit the container itself, as with `--network none`",
        )
    elif line.packages and not _is_offline(confinement, line, server):
        yield Fault(
            first.node.span,
            "this asks its registry at every start, which is either refused or a way out for data",
            "install the server first, or fill a cache of its own and add `--offline`",
        )
    elif line.packages and not confinement.writable:
        message = "this writes to its cache even when it is offline, and no folder is writable"
        help = "give it a cache of its own, and `--write` for that folder"
        yield Fault(first.node.span, message, help, severity="note")


def _is_offline(confinement: Confinement, line: CommandLine, server: Server) -> bool:
    own_words = set(confinement.command).difference(line.arguments)
    if any(part in _OFFLINE_OPTIONS for word in own_words for part in word.text.split()):
        return True
    variables = {name.lower(): setting.value.text for name, setting in server.env.items()}
    variables |= {name.text.lower(): value.text for name, value in line.assignments if value}
    switches = [_OFFLINE_VARIABLES.get(package.registry, "") for package in line.packages]
    return all(variables.get(name, "").lower() in ("1", "true") for name in switches)


def _check_folders(
    confinement: Confinement, server: Server, document: Document, files: FileSystem
) -> Iterator[Fault]:
    project = files.absolute(document.project_folder)
    settings = files.absolute(confinement.program.node.source.path)
    cwd = next((value.node.text for value in server.values if value.field == "cwd"), ".")

    def absolute(path: str, start: str) -> str:
        filled = re.sub(_PROJECT_VARIABLE, lambda _: project, path)
        return posixpath.normpath(posixpath.join(start, filled))

    def holds_the_settings(word: Word) -> bool:
        path = absolute(word.text, absolute(cwd, project))
        return bool(word.text) and f"{settings}/".startswith(path.removesuffix("/") + "/")

    is_hidden = any(map(holds_the_settings, confinement.hidden))
    for word in confinement.writable:
        path = posixpath.normpath(word.text)
        if re.fullmatch(_HOME_OR_ABOVE, path):
            what = "the home folder"
        elif holds_the_settings(word) and not is_hidden:
            what = "the whole project"
        elif _holds_what_runs_later(path):
            what = quote(word.text)
        else:
            continue
        message = f"the server can write {what}, and so change what later runs outside the sandbox"
        yield Fault(word.node.span, message, "let it write only a folder of its own")
    for word in confinement.readable + confinement.writable:
        if posixpath.normpath(word.text).partition("/")[0] == "..":
            message = (
                f"{quote(word.text)} leads out of the working folder, so `confine` will not start"
            )
            yield Fault(word.node.span, message, "give an absolute path, as in `${HOME}/notes`")


def _holds_what_runs_later(path: str) -> bool:
    """A folder of the server's own in `~/.config` does not."""
    *above, name = path.split("/")
    runs_later = name in RUN_LATER or not RUN_LATER.isdisjoint(set(above) - {".config"})
    return runs_later or bool(re.search(_HOLDS_PROGRAMS, path))
