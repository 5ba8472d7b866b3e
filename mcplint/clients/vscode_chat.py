"""The settings of VS Code that say what its agent may do without asking."""

import re
from collections.abc import Callable

from mcplint.clients import layouts
from mcplint.clients.approvals import Servers
from mcplint.formats.format import Grants
from mcplint.model.document import Document
from mcplint.syntax.tree import Node, entries_of

CLUES = (b"pprov", b'"chat.', b"ermission")
_GRANT = (
    r"(?i)(?:github\.copilot\.)?chat\.(?:.*(?:approv|sandbox|permission)|mcp\.(?!servers))"
    r"|claudeCode\..*permission"
)


def grants_within(*keys: str) -> Callable[[Node, Servers], Grants]:
    """`keys` lead to the editor's settings."""

    def grants(root: Node, servers: Servers) -> Grants:
        entries = entries_of(root)
        for key in keys:
            entries = entries_of(entries[key].value) if key in entries else {}
        return Grants(settings={key: entries[key] for key in entries if re.match(_GRANT, key)})

    return grants


def has_grants_or_faults(document: Document) -> bool:
    has_grants = any(session.settings for session in document.sessions)
    return has_grants or layouts.has_servers_or_faults(document)
