"""A hook or a helper as a server, so that what is said of the one is said of the other."""

import re
from collections.abc import Iterator

from mcplint.formats.filling import Scope
from mcplint.formats.servers import read_server
from mcplint.formats.shapes import mapping_at, scalar_at
from mcplint.formats.validation import CLEAN
from mcplint.model.client import Client, Fields, Variables
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.tree import Entry

_CLIENT = Client(
    name="a hook",
    fields=Fields(header_helper="run"),
    variables=Variables(forms=frozenset({"$V", "${V}", "${V:-d}"}), spelling="${V}"),
)


def self_starting(session: Session) -> Iterator[Server]:
    """Each command and address that the session starts or calls by itself."""
    for grant in session.grants:
        if grant.when and grant.kind in ("hook", "host"):
            node = grant.node
            field = "url" if grant.kind == "host" or re.match(r"https?://", node.text) else "run"
            entry = Entry(
                node, mapping_at(node.span, {field: Entry(scalar_at(node.span, field), node)})
            )
            yield read_server(entry, _CLIENT, grant.when, CLEAN, Scope({}))
