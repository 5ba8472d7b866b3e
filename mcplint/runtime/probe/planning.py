"""Works out how a server's client would start or contact it."""

import os
import re
from typing import NamedTuple

from mcplint.base.words import quote
from mcplint.files.system import FileSystem
from mcplint.model.server import Server, Value
from mcplint.runtime.probe.connection import (
    Command,
    Connection,
    ProbeFailed,
    Remote,
    Setting,
    Transport,
)
from mcplint.runtime.probe.environment import inherited
from mcplint.runtime.probe.expansion import Expander, OutsideValue, Surroundings
from mcplint.runtime.probe.secrets import learn_outside_value
from mcplint.syntax.tree import Node, Scalar, Sequence, entries_of
from mcplint.values.masking import Redactor

_LARGEST = 2**20
_ASSIGNMENT = r"""(?mx)
    ^[ \t]* (?:export[ \t]+)? (?P<name>[\w.-]+) [ \t]* = [ \t]*
    (?: "(?P<double>(?:[^"\\]|\\.)*)" | '(?P<single>[^']*)' | (?P<bare>.*) )
"""
_COMMENT = r"(?:^|[ \t])#.*"
_ESCAPES = {"n": "\n", "r": "\r", '"': '"', "\\": "\\"}


class Planned(NamedTuple):
    connection: Connection
    own_env: dict[str, str]
    """The variables that the server's settings give it, in `env` or by name."""
    from_env_file: dict[str, str]
    filled_in: list[str]
    """The variables and inputs whose values are a part of the connection."""
    not_passed: list[str]
    """Variables that it would be passed by name, if they were set."""


def plan_connection(
    server: Server, surroundings: Surroundings, files: FileSystem, secrets: Redactor
) -> Planned:
    """Raises ProbeFailed. Either way, `secrets` is taught what the server would be handed."""
    planner = _Planner(server, surroundings, files)
    try:
        return planner.plan()
    finally:
        planner.teach(secrets)


class _Planner:
    def __init__(self, server: Server, surroundings: Surroundings, files: FileSystem) -> None:
        self._server = server
        self._client = server.client
        self._surroundings = surroundings
        self._files = files
        self._expander = Expander(server, surroundings)
        self._own_env: dict[str, str] = {}
        self._from_env_file: dict[str, str] = {}
        self._not_passed: list[str] = []
        self._values = {value.node: value for value in server.values}

    def plan(self) -> Planned:
        server = self._server
        connection: Connection
        if server.url and not self._is_local:
            connection = self._remote(server.url)
        else:
            connection = self._command()
        self._require_values()
        filled_in = sorted({each.name for each in self._expander.outside_values if each.place})
        return Planned(connection, self._own_env, self._from_env_file, filled_in, self._not_passed)

    def teach(self, secrets: Redactor) -> None:
        from_file = [OutsideValue(name, text) for name, text in self._from_env_file.items()]
        for value in self._expander.outside_values + from_file:
            learn_outside_value(secrets, value)
        for name, text in self._expander.filled:  # a password may only show in the whole URL
            secrets.learn_setting(name, text)

    @property
    def _is_local(self) -> bool:
        server = self._server
        says_remote = server.type and server.type.text in self._client.transports.remote_types
        return server.command is not None and not says_remote

    def _require_values(self) -> None:
        expander = self._expander
        unfilled = [each.name for each in self._server.references if each.state != "filled"]
        if names := list(dict.fromkeys(expander.unset_variables)):
            raise ProbeFailed(f"not set in the environment: {', '.join(map(quote, names))}")
        if names := list(dict.fromkeys(unfilled + expander.unset_inputs)):
            options = " ".join(f"--input {name}=VALUE" for name in names)
            raise ProbeFailed(f"an input has no value. Give `{options}`")

    def _command(self) -> Command:
        line = self._server.command_line
        if line is None or not line.words:
            raise ProbeFailed("its command is empty")
        argv = [self._expander.path(self._values[word.node], word.text) for word in line.words]
        folder = "/" if self._client.starting.needs_absolute_paths else self._surroundings.folder
        if cwd := self._value_of("cwd"):
            folder = os.path.normpath(os.path.join(folder, self._expander.path(cwd)))
        return Command(tuple(argv), folder, _settings(self._environment()))

    def _environment(self) -> dict[str, str]:
        for node in self._fields_that_name_variables():
            self._own_env |= self._passed_by_name(node)
        removed = []
        for name, setting in self._server.env.items():
            is_null = setting.value.value is None and setting.value.source.syntax != "yaml"
            if is_null:
                removed.append(name)
            else:
                self._own_env[name] = self._expander.expand(Value("env", name, setting.value))
        if env_file := self._value_of("envFile"):
            path = os.path.join(self._surroundings.folder, self._expander.path(env_file))
            self._require_values()
            self._from_env_file = read_env_file(self._files, path)
        env = inherited(self._client, self._surroundings) | self._from_env_file | self._own_env
        return {name: text for name, text in env.items() if name not in removed}

    def _remote(self, written: Scalar) -> Remote:
        # Clients and rules read a backslash as a slash, and our HTTP library would not.
        url = self._expander.expand(self._values[written]).strip().replace("\\", "/")
        self._require_values()
        scheme = url.partition("://")[0].lower()
        if scheme not in ("http", "https"):
            raise ProbeFailed("`probe` reaches only URLs that start with `http://` or `https://`")
        return Remote(url, self._transports(), _settings(self._headers()), self._helper(url))

    def _transports(self) -> tuple[Transport, ...]:
        server, transports = self._server, self._client.transports
        if any(key in server.fields for key in transports.http_only_keys):
            return ("http",)
        has_to_guess = server.type is None and self._client.permissions.asks_the_user
        if transports.tries_both or has_to_guess:
            return ("http", "sse")
        return ("sse",) if server.type and server.type.text == "sse" else ("http",)

    def _headers(self) -> dict[str, str]:
        headers = {
            name: self._expander.expand(Value("headers", name, setting.value))
            for name, setting in self._server.headers.items()
        }
        # A mapping names a variable for each header. A single name is that of a bearer token.
        for node in self._fields_that_name_variables():
            for header, (_, variable) in entries_of(node).items():
                if isinstance(variable, Scalar):
                    place = Value("headers", header, variable)
                    if text := self._expander.by_name(variable.text, place):
                        headers[header] = text
                    else:
                        self._not_passed.append(variable.text)
            if isinstance(node, Scalar) and node.text:
                token = self._expander.by_name(node.text, Value("headers", "Authorization", node))
                if not token:
                    self._expander.unset_variables.append(node.text)
                headers["Authorization"] = f"Bearer {token}"
        return headers

    def _helper(self, url: str) -> Command | None:
        script = self._value_of("helper")
        if script is None or self._client.fields.header_helper is None:
            return None
        variables = self._client.environment
        if variables.helper_passes and (names := self._server.fields.get(variables.helper_passes)):
            self._own_env = self._passed_by_name(names.value)
        env = inherited(self._client, self._surroundings) | self._own_env
        env |= dict.fromkeys(variables.server_name, self._server.name)
        env |= dict.fromkeys(variables.server_url, url)
        argv = ("/bin/sh", "-c", script.node.text)  # the field is a shell command, for every client
        return Command(argv, self._surroundings.folder, _settings(env))

    def _passed_by_name(self, names: Node) -> dict[str, str]:
        """From a list, whose items are names or tables with a `name`."""
        passed = {}
        for item in names.items if isinstance(names, Sequence) else ():
            name = item.text if isinstance(item, Scalar) else item.text_at("name") or ""
            text = self._expander.by_name(name)
            if text is None:
                self._not_passed.append(name)
            else:
                passed[name] = text
        return passed

    def _fields_that_name_variables(self) -> list[Node]:
        fields = self._server.fields
        return [fields[key].value for key in self._client.fields.variable_names if key in fields]

    def _value_of(self, field: str) -> Value | None:
        """A server has no value for a field that its client ignores."""
        values = (value for value in self._server.values if value.field == field)
        return next((value for value in values if value.node.text), None)


def _settings(values: dict[str, str]) -> tuple[Setting, ...]:
    return tuple(Setting(name, text) for name, text in sorted(values.items()))


def read_env_file(files: FileSystem, path: str) -> dict[str, str]:
    try:
        data = files.read(path)
    except (OSError, ValueError):
        raise ProbeFailed(f"its `envFile`, {files.relative(path)}, cannot be read") from None
    if len(data) > _LARGEST:
        raise ProbeFailed(f"its `envFile`, {files.relative(path)}, is larger than 1 MiB")
    text = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    return {match["name"]: _value(match) for match in re.finditer(_ASSIGNMENT, text)}


def _value(match: re.Match[str]) -> str:
    if match["double"] is not None:
        return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), match["double"])
    if match["single"] is not None:
        return match["single"]
    return re.sub(_COMMENT, "", match["bare"]).strip()
