"""How far a server can reach, and with which credentials."""

import json
import os
from functools import cache
from typing import Literal, NamedTuple

from mcplint.analysis.confinement import confinement_of
from mcplint.model.server import Server
from mcplint.syntax.tree import Scalar
from mcplint.values.arguments import Word, program_name
from mcplint.values.urls import Address, parse_url
from mcplint.values.variables import ENVIRONMENT_FORMS, variables_in

Reach = Literal["none", "remote", "confined", "process", "open"]


class Destination(NamedTuple):
    address: Address
    node: Scalar


def reach_of(server: Server) -> Reach | None:
    """None if the server has no single transport."""
    line = server.command_line
    if bool(line) == bool(server.url):
        return None
    if line is None:
        return "remote"
    if confinement_of(server):
        return "confined"
    networks = line.container.named("--network", "--net") if line.container else []
    if networks and all(option.value == "none" for option in networks):
        return "none"
    return "open" if open_ability(server) else "process"


def open_ability(server: Server) -> str | None:
    """What makes the server `open`, such as `drive a browser`."""
    line = server.command_line
    if line is None:
        return None
    names = [package.name for package in line.packages] + line.modules
    names += [program_name(program.text) for program in line.programs]
    for name in names:
        if ability := _open_servers().get(name.lower().replace("_", "-")):
            return ability
    return None


def addresses(server: Server) -> list[Destination]:
    """Its URL, or the URLs that it relays to."""
    if server.address and server.url:
        return [Destination(server.address, server.url)]
    if server.command_line is None:
        return []
    return [Destination(parse_url(word.text), word.node) for word in server.command_line.bridged]


def variables_passed(server: Server) -> list[Word]:
    """The environment variables whose values the server is handed, and where each is named."""
    client = server.client
    filled_forms = ENVIRONMENT_FORMS & client.variables.forms
    passed = []
    for value in server.values:
        node = value.node
        if value.field in client.fields.variable_names:
            passed.append(Word(node.text, node))
        for variable in variables_in(node.text):
            if variable.form in filled_forms:
                in_default = variables_in(variable.default or "")
                passed += [Word(found.name, node) for found in (variable, *in_default)]
    return passed


@cache
def _open_servers() -> dict[str, str]:
    """What each server that is known to be open can do, by its name."""
    path = os.path.join(os.path.dirname(__file__), "open_servers.json")
    with open(path, encoding="utf-8") as file:
        return {name: ability for ability, names in json.load(file).items() for name in names}
