"""What a server or a review is started with, in a form that can be compared."""

import re

from mcplint.analysis.confinement import confinement_of, unwrapped
from mcplint.analysis.reach import addresses, variables_passed
from mcplint.model.server import Server, Value
from mcplint.model.session import ReviewOptions
from mcplint.syntax.tree import Scalar
from mcplint.values.arguments import Option, program_name
from mcplint.values.commands import LAUNCHERS
from mcplint.values.containers import Container
from mcplint.values.credentials import secrets_in
from mcplint.values.secret_names import is_secret_name
from mcplint.values.variables import is_gitlab_name, variables_in

_OPENS_A_CONTAINER = (
    *("--privileged", "--cap-add", "--device", "--security-opt", "--use-api-socket"),
    *("-v", "--volume", "--volumes-from", "--mount", "--env-host"),
)
_NAMESPACES = ("--network", "--net", "--pid", "--ipc", "--uts", "--userns")
_MOUNTS = ("-v", "--volume", "--mount")
_CLOSES_A_CONTAINER = (
    r"--read-only|--cap-drop .+|--net(?:work)? none|--security-opt no-new-privileges(?:[:=]true)?"
)
_READ_ONLY_MOUNT = r"[:,](?:ro|readonly)\b"


def hosts(server: Server) -> list[str]:
    confinement = confinement_of(server)
    allowed = {word.text.lower() for word in confinement.hosts} if confinement else set()
    return sorted(allowed.union(url_hosts(server)))


def url_hosts(server: Server) -> list[str]:
    found = {
        node.text if address.host in ("", "*") else address.label
        for address, node in addresses(server)
    }
    return sorted(found)


def commands(server: Server) -> list[str]:
    line, helper = server.command_line, server.client.fields.header_helper
    programs = line.programs if line else []
    if confinement_of(server):
        programs = programs[1:]  # the wrapper shows as the reach
    found = {program.text for program in programs}
    if any(value.field == "helper" for value in server.values):
        found.add(helper or "$(...)")
    return sorted(found)


def operands(server: Server) -> list[str]:
    """The files and modules that an interpreter is given."""
    line = server.command_line
    if not line or not line.programs or program_name(line.programs[-1].text) not in LAUNCHERS:
        return []
    if line.packages or line.containers:
        return line.modules
    not_code = {word.node for word in line.arguments + line.programs + line.script}
    texts = [node.text for node in server.args if node not in not_code]
    return [text for text in texts if not text.startswith("-") or "=." in text]


def scripts(server: Server) -> list[str]:
    """Of those, the ones that are worth showing. A package says what it runs."""
    line = server.command_line
    is_told = line is None or line.packages or line.containers or line.inline_code
    return [] if is_told else operands(unwrapped(server))


def package_names(server: Server) -> list[str]:
    packages = server.command_line.packages if server.command_line else []
    return sorted({package.name + package.extras for package in packages})


def secret_credentials(server: Server) -> list[str]:
    """Less the headers that hold a plain setting, such as `X-Readonly: true`."""
    plain_headers = {
        name
        for name, (_, value) in server.headers.items()
        if not (is_secret_name(name) or secrets_in(value.text) or variables_in(value.text))
    }
    return sorted(set(credentials(server)) - plain_headers)


def in_place_of_secrets(old: Server, new: Server) -> list[str]:
    """The variables that stand where a credential was written out. The server had one there."""
    found = []
    for before, after in zip(old.values, new.values, strict=False):
        is_the_same_place = (before.field, before.name) == (after.field, after.name)
        if is_the_same_place and secrets_in(before.node.text, before.name):
            found += [variable.name for variable in variables_in(after.node.text)]
    return found


def credentials(server: Server) -> list[str]:
    """The names of those that the server gets."""
    passed: dict[Scalar, list[str]] = {}
    for variable in variables_passed(server):
        passed.setdefault(variable.node, []).append(variable.text)
    names = []
    for value in server.values:
        names += _credentials_in(value, passed.get(value.node, []))
    for container in _containers(server):
        by_name = [option.value or "" for option in container.named("-e", "--env")]
        names += [name for name in by_name if "=" not in name and is_secret_name(name)]
        names += [f"the file {option.value}" for option in container.named("--env-file")]
    return names


def _credentials_in(value: Value, passed: list[str]) -> list[str]:
    field, key, text = value.field, value.name, value.node.text
    if field in ("bearer_token_env_var", "env_http_headers"):
        return [text]
    if field == "envFile":
        return [f"the file {text}"]
    asked_for = [found.name for found in variables_in(text) if found.form == "${input:V}"]
    variables = passed + asked_for
    written_out = list({secret.start: secret.name for secret in secrets_in(text, key)}.values())
    follows_a_short_flag = field == "args" and len(key) == len("-e")  # which names nothing
    if follows_a_short_flag and written_out:
        return written_out + variables
    if key and text and (written_out or is_secret_name(key) or field == "headers"):
        return [key, *variables]
    return written_out + [name for name in variables if is_secret_name(name)]


def review_credentials(review: ReviewOptions | None) -> list[str]:
    """The names of those that the Claude CLI itself gets."""
    env = review.env if review else {}
    return [
        name
        for name, value in env.items()
        if not is_gitlab_name(name) and (is_secret_name(name) or secrets_in(value))
    ]


def privileges(server: Server) -> list[str]:
    """What widens the grant when it appears."""
    found = {f"{address.scheme}://" for address, _ in addresses(server) if address.is_exposed}
    for container in _containers(server):
        found |= {spelt(option) for option in container.options if _opens(option)}
    return sorted(found)


def safeguards(server: Server) -> list[str]:
    """What widens the grant when it goes."""
    options = [option for container in _containers(server) for option in container.options]
    return sorted({spelt(option) for option in options if closes(option)})


def spelt(option: Option) -> str:
    return f"{option.flag} {option.value}" if option.value else option.flag


def closes(option: Option) -> bool:
    return bool(re.fullmatch(_CLOSES_A_CONTAINER, spelt(option)))


def may_safely_go(option: Option) -> bool:
    """A read-only mount may hold the server's own limits, or cover a writable one."""
    if option.flag in _MOUNTS:
        return not re.search(_READ_ONLY_MOUNT, option.value or "")
    return _opens(option) and option.flag != "--security-opt"


def _opens(option: Option) -> bool:
    if option.flag in _NAMESPACES:
        return option.value == "host"
    return option.flag in _OPENS_A_CONTAINER and option.value != "false" and not closes(option)


def _containers(server: Server) -> list[Container]:
    return server.command_line.containers if server.command_line else []
