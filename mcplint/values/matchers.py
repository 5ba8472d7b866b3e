"""The matcher of a Claude hook: a list of exact names, or else a regular expression."""

import re

from mcplint.syntax.tree import Node, Scalar

TOOL_EVENTS = (
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "PermissionRequest",
    "PermissionDenied",
)


def is_a_list_of_names(matcher: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z0-9_ ,|-]+", matcher))


def alternatives(matcher: str) -> list[str]:
    """The parts of which any may match. An expression that has groups is not taken apart."""
    if is_a_list_of_names(matcher):
        return [name.strip() for name in re.split("[,|]", matcher)]
    return [matcher] if "(" in matcher else matcher.split("|")


def tool_matchers(hooks: Node | None) -> list[Scalar]:
    """Those that are compared with the names of tools."""
    groups = [group for event in TOOL_EVENTS for group in hooks.items_at(event)] if hooks else []
    matchers = (group.scalar("matcher") for group in groups)
    return [matcher for matcher in matchers if matcher and isinstance(matcher.value, str)]
