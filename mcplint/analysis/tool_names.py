"""What is wrong with a name that is none of a client's built-in tools, if anything."""

from functools import cache, lru_cache
from typing import NamedTuple

from mcplint.base.words import closest, fold
from mcplint.clients.table import FORMATS
from mcplint.clients.vscode import EDITORS_TOOLS
from mcplint.model.client import Client


class WrongName(NamedTuple):
    meant: str | None
    owner: str | None
    """The other client that has a tool of this name."""
    is_certain: bool
    """It differs from a tool's name only in its case or its separators."""


def wrong_name(name: str, client: Client) -> WrongName | None:
    """Clients add tools every month, so a name that is like no other is taken to be new."""
    tools = client.permissions.tools
    return _wrong_name(name, tools) if tools and name not in tools else None


@lru_cache(maxsize=256)
def _wrong_name(name: str, tools: frozenset[str]) -> WrongName | None:
    meant = closest(name, sorted(tools))
    owner = _owners().get(name.rpartition("/")[2])
    extends_a_name = meant and (name.startswith(meant) and len(name) > len(meant) + 2)
    if extends_a_name:  # such as `TaskWait`
        meant = None
    is_certain = meant is not None and fold(meant) == fold(name)
    return WrongName(meant, owner, is_certain) if meant or owner else None


@cache
def _owners() -> dict[str, str]:
    clients = [format.client for format in reversed(FORMATS.values())]
    owners = {tool: client.name for client in clients for tool in client.permissions.tools}
    return dict.fromkeys(EDITORS_TOOLS, "VS Code") | owners
