"""Tells review settings from other YAML."""

from mcplint.base.words import fold
from mcplint.formats.clues import has_any, has_servers_among, mentions_servers
from mcplint.formats.format import Content, Evidence
from mcplint.formats.server_keys import mcp_servers_key
from mcplint.syntax.tree import Node, entries_of

_GRANT_WORDS = (b"allowed_domains", b"allowed_commands")
_SIGNS_OF_A_REVIEW = frozenset(
    {"mcp_servers", "allowed_domains", "allowed_commands", "use_agents", "claude_path"}
)
_SECTIONS = frozenset(
    {"review", "projects", "gitlab", "bedrock", "checkout", "publish", "gate", "ui", "log"}
)
_MAX_GROUP_DEPTH = 3
"""People nest a project under its groups, though its key must be the whole path."""


def _has_clue(data: bytes) -> bool:
    return has_any(data, (*_GRANT_WORDS, b"use_agents"))


def _is_certain(root: Node) -> bool:
    entries = entries_of(root).items()
    return any(_is_review(name, value) or _is_projects(name, value) for name, (_, value) in entries)


def _in_tree(root: Node, path: str) -> Evidence:
    entries = entries_of(root)
    has_dotted_key = any("review.mcp_servers" in name for name in entries)
    if has_dotted_key or has_servers_among(_SECTIONS, root):
        return Evidence.GOOD
    if entries.keys() & {"review", "projects", "gitlab"}:
        return Evidence.FAINT
    return Evidence.NONE


def _in_bytes(data: bytes) -> Evidence:
    if mentions_servers(data):
        is_ours = has_any(data.lower(), (b"review:", b"projects:"))
    else:
        is_ours = b"review:" in data and has_any(data, _GRANT_WORDS)
    return Evidence.GOOD if is_ours else Evidence.NONE


def _is_review(name: str, node: Node) -> bool:
    """A misspelt `review` counts, so that it can be reported."""
    if not fold(name).startswith("rev"):
        return False
    first_parts = {key.partition(".")[0] for key in entries_of(node)}
    return bool(mcp_servers_key(node) or first_parts & _SIGNS_OF_A_REVIEW)


def _is_projects(name: str, node: Node) -> bool:
    if not fold(name).startswith("proj"):
        return False
    if name.startswith("projects."):
        return _is_project(node, 0)
    return any(_is_project(entry.value, _MAX_GROUP_DEPTH) for entry in entries_of(node).values())


def _is_project(node: Node, levels_left: int) -> bool:
    for name, (_, value) in entries_of(node).items():
        if "mcp_servers" in name.split(".") or _is_review(name, value):
            return True
        if levels_left and _is_project(value, levels_left - 1):
            return True
    return False


REVIEW_CONTENT = Content(_has_clue, _is_certain, _in_tree, _in_bytes)
