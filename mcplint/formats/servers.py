"""Builds a `Server` from its fields, in any format."""

from collections import abc
from typing import NamedTuple

from mcplint.formats.filling import Scope
from mcplint.formats.validation import Validation
from mcplint.model.client import Client
from mcplint.model.server import Parameter, Server, Setting, Value
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, entries_of, scalars_of
from mcplint.values.arguments import Word, split_words
from mcplint.values.commands import CommandLine
from mcplint.values.flags import name_arguments
from mcplint.values.templates import Reference
from mcplint.values.token_formats import looks_random
from mcplint.values.urls import parse_url

Fields = abc.Mapping[str, Entry]

_USUAL_NAMES = {"cmd": "command", "path": "command", "transport": "command", "uri": "url"}


class Inherited(NamedTuple):
    """The global server that an entry is merged over, and the fields that this comes to."""

    base: Server
    fields: Fields


def read_server(
    entry: Entry,
    client: Client,
    layer: str,
    validation: Validation,
    scope: Scope,
    inherited: Inherited | None = None,
    enabled: bool = True,
    reshape: abc.Callable[[Fields], Fields] | None = None,
) -> Server:
    """`scope` fills templates."""
    key, body = entry
    fields: Fields = entries_of(body)
    malformed = _malformed_fields(body, client, validation)
    if reshape:
        fields = reshape(fields)
        malformed |= _malformed_parts(body, validation)
    if inherited:
        malformed |= inherited.base.malformed - fields.keys()
        fields = inherited.fields

    reader = _FieldReader(client, scope, fields)
    for name, field in fields.items():
        reader.read(name, field.value)
    off_switch = client.fields.off_switch
    is_switched_off = bool(off_switch and off_switch.find(fields))
    return Server(
        key=key,
        name=key.text,
        client=client,
        layer=layer,
        base=inherited.base if inherited else None,
        fields=fields,
        malformed=malformed,
        enabled=enabled and not is_switched_off,
        type=reader.type,
        command=reader.command,
        args=reader.args,
        env=reader.env,
        command_line=reader.command_line(),
        url=reader.url,
        headers=reader.headers,
        address=parse_url(reader.url.text) if reader.url else None,
        description=reader.description,
        parameters=reader.parameters,
        values=reader.values,
        text="\n".join([value.node.text for value in reader.values]),
        references=reader.references,
    )


def _malformed_fields(body: Node, client: Client, validation: Validation) -> frozenset[str]:
    is_left_empty = body.value is None and body.source.is_yaml
    if isinstance(body, Mapping) or is_left_empty:
        return frozenset(validation.malformed.get(body, ()))
    return frozenset({"command", client.permissions.tools_key or "tools"})


def _malformed_parts(body: Node, validation: Validation) -> set[str]:
    """By their usual names, for a client that has others or that nests them."""
    parts = [body, *(entry.value for entry in entries_of(body).values())]
    names = {name for part in parts for name in validation.malformed.get(part, ())}
    return {_USUAL_NAMES.get(name, name) for name in names}


class _FieldReader:
    """Gathers what a server's fields say, one field at a time."""

    def __init__(self, client: Client, scope: Scope, fields: Fields) -> None:
        command = fields["command"].value if "command" in fields else None
        self.program = command.text if isinstance(command, Scalar) else ""
        """The command as it is written, which may be after its arguments."""
        self.client = client
        self.scope = scope
        self.type: Scalar | None = None
        self.command: Scalar | None = None
        self.url: Scalar | None = None
        self.args: list[Scalar] = []
        self.env: dict[str, Setting] = {}
        self.headers: dict[str, Setting] = {}
        self.description = ""
        self.parameters: list[Parameter] = []
        self.values: list[Value] = []
        self.references: list[Reference] = []

    def read(self, field: str, node: Node) -> None:
        words = self.client.fields
        if field == "args":
            self._read_arguments(node)
        elif field == "env":
            self.env = self._read_settings("env", node)
        elif field == words.headers:
            self.headers = self._read_settings("headers", node)
        elif field in words.other_values or field in words.variable_names:
            self._read_other_values(field, node)
        elif field == "parameters" and self._tells_the_model:
            self._read_parameters(node)
        elif isinstance(node, Scalar) and node.text:
            self._read_text(field, node)

    def command_line(self) -> CommandLine | None:
        if self.command is None:
            return None
        texts = [self.command.text]
        if self.client.starting.splits_command and _is_a_whole_line(self.command.text):
            texts = split_words(self.command.text)
        words = [Word(text, self.command) for text in texts]
        return CommandLine(words + [Word(argument.text, argument) for argument in self.args])

    @property
    def _tells_the_model(self) -> bool:
        return self.client.permissions.granted_by in ("step", "server")

    def _read_text(self, field: str, node: Scalar) -> None:
        words = self.client.fields
        if field == "command":
            self.command = self._add_value("command", "", node)
        elif field in words.urls:
            url = self._add_value("url", "", node)
            if self.url is None or field == words.urls[0]:
                self.url = url
        elif field == "type":
            self.type = node
        elif field == "description" and self._tells_the_model:
            self.description = self._filled_text(node)
        elif field == words.header_helper:
            self._add_value("helper", "", node)

    def _read_arguments(self, node: Node) -> None:
        self.args = [self.scope.fill(argument, self.references) for argument in scalars_of(node)]
        texts = [argument.text for argument in self.args]
        for argument, naming in zip(self.args, name_arguments(texts, self.program), strict=True):
            self.values.append(Value("args", naming.name, argument))
            self._add_commands_in(argument)

    def _read_settings(self, field: str, node: Node) -> dict[str, Setting]:
        return {
            name: Setting(key, self._add_value(field, name, value))
            for name, (key, value) in entries_of(node).items()
            if isinstance(value, Scalar)
        }

    def _read_other_values(self, field: str, node: Node) -> None:
        """The field may be a text, a list of texts, or a mapping of them."""
        holds_variable_names = field in self.client.fields.variable_names
        for name, value in _texts_in(field, node):
            if not holds_variable_names:
                self._add_value(field, name, value)
            elif value.text.isidentifier() and not looks_random(value.text):
                self._add_value(field, "", value)
            else:  # where a variable's name belongs, this is likely the credential itself
                self._add_value(field, "token", value)

    def _read_parameters(self, node: Node) -> None:
        for name, (_, parameter) in entries_of(node).items():
            description = self._filled_text(parameter.scalar("description"))
            example = self._filled_text(parameter.scalar("example"))
            self.parameters.append(Parameter(name, description, example))

    def _add_value(self, field: str, name: str, node: Scalar) -> Scalar:
        filled = self.scope.fill(node, self.references)
        self.values.append(Value(field, name, filled))
        self._add_commands_in(node)
        return filled

    def _add_commands_in(self, node: Scalar) -> None:
        if not self.client.variables.runs_commands or "$(" not in node.text:
            return
        script = node.text.partition("$(")[2]
        script = f"echo $({script}" if "$(" in script else script.rpartition(")")[0]
        _, start, end = node.span
        command = Scalar(node.source, script, script).placed(start, end)
        self.values.append(Value("helper", "", command))

    def _filled_text(self, node: Scalar | None) -> str:
        return self.scope.fill(node, self.references).text if node else ""


def _texts_in(field: str, node: Node) -> abc.Iterator[tuple[str, Scalar]]:
    """Each text with its key, or with the field's name if it has none."""
    for name, (_, value) in entries_of(node).items():
        if isinstance(value, Scalar):
            yield name, value
    if isinstance(node, Scalar):
        yield field, node
    for item in scalars_of(node):
        yield field, item


def _is_a_whole_line(command: str) -> bool:
    """As opposed to a path with spaces, which has more separators after its first space."""
    first, space, rest = command.partition(" ")
    is_a_path = ("/" in first and "/" in rest[:20]) or "\\" in first
    return bool(space) and not is_a_path
