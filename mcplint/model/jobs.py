"""What sets an agent in a CI job apart: who can start it, and what is known only in the run."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from mcplint.model.faults import Fault
from mcplint.syntax.tree import Scalar

BRING_STRANGERS_TEXT = frozenset(
    {
        *("issues", "issue_comment", "discussion", "discussion_comment"),
        *("pull_request_review", "pull_request_review_comment", "pull_request_target"),
        *("slash_command", "command"),  # an agentic workflow's words for a comment
    }
)
"""GitHub's events whose text anyone can write, while the job may have the repository's secrets."""
FIRED_BY_STRANGERS = BRING_STRANGERS_TEXT | {
    *("pull_request", "workflow_run", "fork", "watch", "gollum")
}
UNFILTERED = "any"
"""Stands for the filters of an event that has none."""


class Hidden(Enum):
    SERVERS = "servers"
    TOOLS = "tool rules"
    BOTH = "servers and tool rules"


class Unread(NamedTuple):
    """A part of the agent's step that could not be read."""

    fault: Fault
    hides: Hidden
    is_a_missing_file: bool = False


class InCi(NamedTuple):
    open_trigger: Scalar | None = None
    """An event by which a stranger can start the agent."""
    unread: Sequence[Unread] = ()
    idle_grants: Sequence[Fault] = ()
    """Grants of the action's own servers that give no tool."""
    action: Scalar | None = None
    """The `uses` of its step."""
    prompt: Scalar | None = None
    """That of an action."""

    def hiding(self, what: Hidden) -> list[Fault]:
        return [part.fault for part in self.unread if part.hides in (what, Hidden.BOTH)]
