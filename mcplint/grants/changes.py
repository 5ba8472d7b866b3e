"""What the comparison of two trees yields. The report puts it into words."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from mcplint.grants.summary import ServerSummary, SessionSummary
from mcplint.model.document import Document
from mcplint.model.grants import Direction
from mcplint.syntax.tree import Span

DIRECTIONS: tuple[Direction, ...] = ("widens", "unknown", "narrows")

Event = Literal[
    "server-added",
    "server-switched-on",
    "server-removed",
    "all-tools",
    "tools-limited",
    "tools-added",
    "tools-removed",
    "tools-unasked",
    "tools-asked",
    "rules-intricate",
    "rule-moved",
    "rule-weakened",
    "rule-extended",
    "hook-added",
    "hook-removed",
    "hook-dropped",
    "hook-changed",
    "code-changed",
    "code-differs",
    "file-changed",
    "name-shared",
    "reach-changed",
    "fact-added",
    "fact-removed",
    "version-changed",
    "pinned",
    "switch-added",
    "switch-removed",
    "arguments-changed",
    "field-changed",
    "rule-added",
    "rule-removed",
    "setting-changed",
    "approval-removed",
    "approval-added",
    "approval-moved",
    "folder-changed",
    "settings-moved",
    "mode-changed",
    "mode-extended",
    "server-held-back",
    "agent-added",
    "open-agent-added",
    "trigger-added",
    "trigger-removed",
    "agent-removed",
    "agent-replaced",
    "explained",
    "checks-changed",
    "suppression-added",
    "baseline-grew",
    "has-errors",
    "now-readable",
    "submodule-unread",
    "lock-removed",
    "lock-shadowed",
    "record-lost",
    "record-reduced",
    "record-changed",
]


class Change(NamedTuple):
    event: Event
    effect: Direction
    server: str | None = None
    noun: str = ""
    """Our own word for what has changed, such as `host`."""
    keys: tuple[str, ...] = ()
    """The user's names for it, such as `env` and `MODE`."""
    before: tuple[str, ...] | None = None
    after: tuple[str, ...] | None = None
    reason: str = ""
    """In our own words, why it widens, where the values may not make that plain."""
    span: Span | None = None


class FileChange(NamedTuple):
    """One change, with every session of a file that it reaches."""

    path: str
    change: Change
    documents: list[Document]
    """Those of both sides, which know the secrets."""
    sessions: list[SessionSummary]
    new_server: ServerSummary | None = None
    is_approved: bool = False
    """By the lock, under `--accept-locked`."""


def widens_if(is_wider: bool) -> Direction:
    return "widens" if is_wider else "unknown"


def only_in(names: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    known = set(others)
    return tuple(name for name in dict.fromkeys(names) if name not in known)
