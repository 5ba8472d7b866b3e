"""Masks a file's merged servers, each with where it came from."""

from mcplint.analysis.secrets import redactor_of
from mcplint.app.chosen_file import ChosenFile
from mcplint.model.server import Parameter, Server
from mcplint.model.session import Session
from mcplint.report import Masked, MaskedData, publish
from mcplint.report import servers as published
from mcplint.report.publish import data
from mcplint.syntax.tree import Mapping
from mcplint.values.masking import Redactor


def servers_report(chosen_file: ChosenFile) -> published.ServersReport:
    redactor = redactor_of(chosen_file.document)
    return {
        "version": 1,
        "path": publish.path(chosen_file.document.path),
        "kind": chosen_file.document.kind,
        "sessions": [_session(redactor, session) for session in chosen_file.sessions],
    }


def _session(redactor: Redactor, session: Session) -> published.Session:
    return {
        "name": publish.text(redactor, session.name),
        "servers": {
            publish.text(redactor, name): _server(redactor, server)
            for name, server in session.servers.items()
        },
    }


def _server(redactor: Redactor, server: Server) -> MaskedData:
    shown: dict[Masked, MaskedData] = {Masked("origin"): _origin(redactor, server)}
    if server.base and (inherited := _inherited(server, server.base)):
        shown[Masked("inherited")] = {
            Masked("from"): _origin(redactor, server.base),
            Masked("fields"): [publish.text(redactor, name) for name in inherited],
        }
    for name, (_, node) in server.fields.items():
        if node.value not in (None, ""):
            shown.setdefault(publish.text(redactor, name), data.field(redactor, name, node))
    return shown | {Masked(name): value for name, value in _filled(redactor, server).items()}


def _filled(redactor: Redactor, server: Server) -> dict[str, MaskedData]:
    """The fields that may have been filled from inputs."""
    fields: dict[str, MaskedData] = {}
    if server.command:
        fields["command"] = publish.value(redactor, server.command.text)
    if server.args:
        command = server.command.text if server.command else ""
        texts = [argument.text for argument in server.args]
        fields["args"] = data.arguments(redactor, texts, command)
    if server.env:
        fields["env"] = {
            publish.text(redactor, name): publish.value(redactor, setting.value.text, name)
            for name, setting in server.env.items()
        }
    if server.description:
        fields["description"] = publish.text(redactor, server.description)
    if server.parameters:
        fields["parameters"] = {
            publish.text(redactor, parameter.name): _parameter(redactor, parameter)
            for parameter in server.parameters
        }
    return fields


def _parameter(redactor: Redactor, parameter: Parameter) -> MaskedData:
    texts = {"description": parameter.description, "example": parameter.example}
    return {Masked(key): publish.text(redactor, text) for key, text in texts.items() if text}


def _origin(redactor: Redactor, server: Server) -> Masked:
    place = f"{server.key.source.path}:{server.key.span.line}"
    return publish.text(redactor, f"{server.layer} ({place})")


def _inherited(server: Server, base: Server) -> list[str]:
    found = []
    for name, (key, node) in server.fields.items():
        earlier = base.fields[name].value if name in base.fields else None
        if server.inherits(key):
            found.append(name)
        elif isinstance(node, Mapping) and isinstance(earlier, Mapping):
            found += [
                f"{name}.{inner}"
                for inner, entry in earlier.entries.items()
                if node.entries.get(inner) is entry
            ]
    return found
