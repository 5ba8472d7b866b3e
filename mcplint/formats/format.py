"""What mcplint must know of one kind of file."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Set
from enum import IntEnum
from typing import NamedTuple

from mcplint.formats.schemas import PLAIN_CLIENT, Schema
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Client
from mcplint.model.document import Document
from mcplint.syntax.tree import Entry, Node

Inputs = Mapping[str, str | None]
"""Values for a pipeline's inputs. None declares one whose value comes at run time."""


class Evidence(IntEnum):
    """How plainly a YAML file is of some format. The format with the most gets the file."""

    NONE = 0
    FAINT = 1
    """Enough only when the user says that the file is one of ours."""
    FAIR = 2
    GOOD = 3
    PLAIN = 4


class Content(NamedTuple):
    """How a YAML format is told by what a file holds."""

    has_clue: Callable[[bytes], bool]
    """A quick look at the bytes. A file with no clue is not parsed."""
    is_certain: Callable[[Node], bool] | None
    """A quick look at the root, which settles nearly every file of the format."""
    in_tree: Callable[[Node, str], Evidence]
    """For the rest. It is given the root and the file's path."""
    in_bytes: Callable[[bytes], Evidence]
    """For a file that does not parse."""


class Format(NamedTuple):
    kind: str
    client: Client
    read: Callable[[Workspace, Format, str, Inputs], Document]
    paths: tuple[str, ...] = ()
    """Where its files lie in a project, such as `.cursor/mcp.json` or `.claude/agents/**/*.md`.

    `base.endings` has the grammar. A pattern with a folder starts with a plain name.
    """
    user_paths: tuple[str, ...] = ()
    """What `--user` reads. Each is such a pattern after `~/`, `/` or a variable like `$APPDATA/`.

    Those of every system are listed. What is in `~/.config` is sought in `$XDG_CONFIG_HOME` too.
    """
    is_in_place: Callable[[Workspace, str], bool] | None = None
    """Whether the files around one of its paths make it this format's."""
    has_clue: Callable[[bytes], bool] | None = None
    """Then a quick look at the bytes. A file with no clue is not parsed."""
    accepts: Callable[[Document], bool] | None = None
    """And last, whether the file turned out to be this format's, though it may not have parsed.

    A file that fails one of the three goes to the other formats. `--kind` asks none of them.
    """
    content: Content | None = None
    syntax: str = "json"
    servers_key: str = "mcpServers"
    servers_within: tuple[str, ...] = ()
    """The keys that lead to the section which has `servers_key`, if that is not the top."""
    wrapper_is_optional: bool = False
    """The servers may stand at the top of the file."""
    find_servers: Callable[[Node], list[Entry]] | None = None
    """For a file whose servers are not just the entries under `servers_key`."""
    reshape: Callable[[Mapping[str, Entry]], Mapping[str, Entry]] | None = None
    """Gives a server's fields the usual names and shapes: `command`, `args`, `env` and so on."""
    doubt: str = ""
    """Why the client may not read servers in this file at all."""
    schema_file: str = PLAIN_CLIENT
    more_fields: tuple[str, ...] = ()
    """A server's fields beyond those of the schema, as `schemas/more-fields.json` types them."""
    tolerated_keys: tuple[str, ...] = ()
    """Keys that a server may have beyond those of the schema, with any value."""
    holds_other_settings: bool = False
    """Keys beside the servers belong to the client."""
    switched_off: Callable[[Node], Set[str]] | None = None
    """The servers that the file's other keys keep from starting. It is given the root."""
    family: str = ""
    """The same for the formats whose files are read together, and can stand in for one another."""
    other_clients: tuple[Client, ...] = ()
    """Those that its sessions can have beside `client`."""
    plugin_folder: str | None = None
    """Beside this folder the file is a plugin's, and needs no key around its servers."""
    other_plugin: Format | None = None
    """The format of another client's plugins, whose file of servers has the same name."""
    takes_other_json: bool = False
    """A named JSON file that no format claims is this one's, if it has the key for servers."""
    is_read: bool = True
    """False if mcplint only notices a change to such a file."""
    basis: str = ""
    """Where the facts about the client come from, for the manual."""

    @property
    def may_decline(self) -> bool:
        return bool(self.is_in_place or self.has_clue or self.accepts)

    @property
    def schema(self) -> Schema:
        return Schema(
            self.schema_file,
            self.servers_key,
            self.tolerated_keys,
            self.more_fields,
            self.servers_within,
        )
