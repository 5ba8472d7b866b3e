"""The events that start a GitHub workflow, and what its token may do."""

import json
import re

from mcplint.clients.ci.compared import Compared
from mcplint.model.jobs import BRING_STRANGERS_TEXT, UNFILTERED
from mcplint.syntax.tree import Node, Scalar, entries_of, one_or_more_scalars


def read_triggers(workflow: Node, compared: Compared) -> Scalar | None:
    """Gives the first that brings strangers' text."""
    events = workflow.get("on")
    filters: dict[Scalar, Node | None] = dict.fromkeys(one_or_more_scalars(events))
    filters |= {entry.key: entry.value for entry in entries_of(events).values()}
    for event, node in filters.items():
        compared.add("on", event.text, values=_filters(node) or [UNFILTERED], at=event.span)
    return next((event for event in filters if event.text in BRING_STRANGERS_TEXT), None)


def admits_only_members(condition: str) -> bool:
    """Whether an `if` seems to ask that the author belongs to the repository."""
    names_members = re.search(r"\b(?:OWNER|MEMBER|COLLABORATOR)\b", condition)
    names_others = re.search(
        r"\b(?:NONE|CONTRIBUTOR|FIRST_TIME)|association *!=|! *contains", condition
    )
    return "author_association" in condition and bool(names_members) and not names_others


def compare_permissions(node: Node | None, compared: Compared) -> None:
    """As one text, such as `contents: read, issues: write`."""
    if node is None:
        return
    if isinstance(node, Scalar):
        text = node.text
    else:
        levels = {name: entry.value.value for name, entry in entries_of(node).items()}
        text = ", ".join(
            f"{name}: {levels[name]}" for name in sorted(levels) if levels[name] != "none"
        )
    compared.text("permissions", value=text or "none", at=node.span)


def _filters(node: Node | None) -> list[str]:
    """Such as `types: opened`. The order counts only among patterns, where `!` takes back."""
    if node is None or node.value is None:
        return []
    if not isinstance(node.value, dict):
        return [json.dumps(node.value, sort_keys=True)]
    found = []
    for name, (_, value) in sorted(entries_of(node).items()):
        texts = [f"{name}: {item.text}" for item in one_or_more_scalars(value)]
        found += sorted(texts) if name == "types" else texts
        if name != "outputs":
            found += [f"{name}: {text}" for text in _declared(value)]
    return found


def _declared(inputs: Node) -> list[str]:
    """Each input or secret, with all that is said of it but its description."""
    found = []
    for name, (_, body) in sorted(entries_of(inputs).items()):
        facts = {key: entry.value.value for key, entry in entries_of(body).items()}
        facts.pop("description", None)
        found.append(f"{name} {json.dumps(facts, sort_keys=True)}")
    return found
