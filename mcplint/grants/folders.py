"""Whether a server would run other code, or see other files, if it started in another folder."""

import re

from mcplint.model.server import Server
from mcplint.values.arguments import program_name
from mcplint.values.commands import LAUNCHERS

_PROJECT_VARIABLE = r"\$\{?(?:env:)?(?:workspace\w+|cwd|PWD|CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT))"
_ABSOLUTE = r"[/\\~$%]|[A-Za-z]:[/\\]|[a-z][\w+.-]*://"
_LOOKS_LIKE_A_FILE = r"\A\.|[/\\]|\.[A-Za-z]\w{0,5}\Z"
_FINDS_ITS_OWN_FILES = LAUNCHERS | {"make", "just", "task", "mvn", "gradle", "bundle", "rake"}


def depends_on_its_folder(server: Server) -> bool:
    if re.search(_PROJECT_VARIABLE, server.text):
        return True
    if any(value.field == "helper" for value in server.values):
        return True
    line = server.command_line
    if line is None:
        return False
    named_paths = [path for each in line.confinements for path in each.paths]
    if not all(re.match(_ABSOLUTE, path.text) for path in named_paths):
        return True
    names_its_code = bool(line.packages) and not line.script
    runs_a_launcher = any(program_name(word.text) in _FINDS_ITS_OWN_FILES for word in line.programs)
    has_a_full_path = any(re.match(_ABSOLUTE, argument.text) for argument in server.args[:1])
    if runs_a_launcher and not names_its_code and not has_a_full_path:
        return True
    not_paths = {package.node for package in line.packages}
    not_paths |= {host.node for each in line.confinements for host in each.hosts}
    return any(
        _is_a_relative_path(value.node.text) or _names_a_folder(value.field, value.node.text)
        for value in server.values
        if value.node not in not_paths
    )


def _is_a_relative_path(text: str) -> bool:
    path = text.partition("=")[2] if text.startswith("-") else text
    return not re.match(_ABSOLUTE, path) and bool(re.search(_LOOKS_LIKE_A_FILE, path))


def _names_a_folder(field: str, text: str) -> bool:
    return field in ("cwd", "envFile") and not re.match(_ABSOLUTE, text)
