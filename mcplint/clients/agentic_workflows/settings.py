"""What `diff` compares of an agentic workflow, beside its servers and its commands."""

import json
import re

from mcplint.clients.agentic_workflows import imports
from mcplint.clients.ci.compared import Compared
from mcplint.clients.ci.expressions import condition
from mcplint.clients.ci.triggers import compare_permissions, read_triggers
from mcplint.formats.shapes import mapping_at, scalar_at
from mcplint.model.jobs import FIRED_BY_STRANGERS
from mcplint.syntax.tree import Entry, Node, Scalar, entries_of, one_or_more_scalars
from mcplint.values.arguments import names

_HARMLESS = names(
    """name description emoji labels metadata run-name source tracker-id concurrency model
    timeout-minutes timeout_minutes max-turns max-runs max-ai-credits max-daily-ai-credits
    max-effective-tokens"""
)
_SCRIPTS = names("steps pre-steps post-steps jobs mcp-scripts safe-inputs")
_READ_APART = _SCRIPTS | names("mcp-servers imports tools safe-outputs")
_OF_ITS_START = names("on roles if permissions")
_SET_BY_DEFAULT = ("github", "bash")
_EVENTS = FIRED_BY_STRANGERS | names(
    """branch_protection_rule check_run check_suite create delete deployment deployment_status label
    label_command merge_group milestone page_build public push registry_package release
    repository_dispatch schedule status workflow_call workflow_dispatch"""
)
"""The other keys under `on` are conditions and steps that come before the agent."""
_HARMLESS_IN_ON = names("reaction status-comment")
# The first word of a trigger such as `on: issue opened`
_SHORT_TRIGGERS = {"issue": "issues", "comment": "issue_comment", "pull": "pull_request"}


def compare_start(root: Node, compared: Compared) -> Scalar | None:
    """Who can start it, and with which token. This gives a trigger that is open to strangers."""
    if written := root.scalar("if"):
        compared.add("if", values=[condition(written)], at=written.span)
    compare_permissions(root.get("permissions"), compared)
    on = entries_of(root).get("on")
    if on is None:
        return None
    admits_everyone = False
    for roles in filter(None, [on.value.get("roles"), root.get("roles")]):
        listed = [role.text for role in one_or_more_scalars(roles)]
        compared.add("roles", values=listed, at=roles.span)
        admits_everyone |= "all" in listed
    compared.section("start", entries_of(on.value), but=_EVENTS | _HARMLESS_IN_ON | {"roles"})
    events = Entry(on.key, _events(on.value))
    trigger = read_triggers(mapping_at(on.key.span, {"on": events}), compared)
    return trigger if admits_everyone else None


def compare_the_rest(root: Node, compared: Compared, owner: str | None = None) -> None:
    """`owner` names the imported file that this is the root of."""
    written = entries_of(root)
    skipped = _HARMLESS | _READ_APART
    if not owner:  # `compare_start` has these of the workflow itself
        skipped |= _OF_ITS_START
    rest = {name: entry for name, entry in written.items() if name not in skipped}
    if root.entries_at("engine"):
        rest["engine"] = _without(rest["engine"], {"model", "max-turns"})
    for section in written.keys() & {"tools", "safe-outputs"}:
        if options := _options(written[section], compared):
            rest[section] = options
    for item in imports.items_of(root):
        if given := entries_of(item).get("with") or entries_of(item).get("inputs"):
            rest[f"{item.text_at('uses') or item.text_at('path')} with"] = given
    for name, (key, value) in rest.items():
        full_name = [owner, name] if owner else [name]
        compared.node(*full_name, value=value, at=key.span)
    _compare_scripts(written, compared)


def _compare_scripts(written: dict[str, Entry], compared: Compared) -> None:
    for name in sorted(written.keys() & _SCRIPTS):
        key, value = written[name]
        is_a_list_of_steps = name.endswith("steps") and isinstance(value.value, list)
        data = list(filter(_bears_on_the_agent, value.value)) if is_a_list_of_steps else value.value
        if data:
            compared.code(
                "commands", json.dumps([name, data], sort_keys=True, default=str), key.span
            )
        if name in ("mcp-scripts", "safe-inputs"):
            compared.add("tools in use", values=entries_of(value), at=key.span)


def _bears_on_the_agent(step: object) -> bool:
    """As in a plain workflow, a step that only sets up a tool does not."""
    if not isinstance(step, dict) or not isinstance(step.get("uses"), str):
        return True
    sets_up_a_tool = re.match(r"[\w-]+/(?:[\w-]*setup[\w-]*|cache)[/@]", step["uses"])
    return not sets_up_a_tool or "${{" in repr(step)


def _events(on: Node) -> Node:
    """As GitHub Actions would name them."""
    if not isinstance(on, Scalar):
        events = {name: entry for name, entry in entries_of(on).items() if name in _EVENTS}
        return mapping_at(on.span, events) if entries_of(on) else on
    word, _, rest = on.text.partition(" ")
    if on.text.startswith("/"):
        word, rest = "slash_command", on.text
    if not rest:
        return on
    event = scalar_at(on.span, _SHORT_TRIGGERS.get(word, word))
    return mapping_at(on.span, {event.text: Entry(event, scalar_at(on.span, rest))})


def _options(section: Entry, compared: Compared) -> Entry | None:
    """Which of its entries are on is compared as a list. This gives what else is said of them."""
    key, node = section
    if not entries_of(node):
        return section if node.value else None
    options = {}
    for name, entry in entries_of(node).items():
        value = entry.value.value
        is_a_switch = value is None or value is True or value == {}
        if name not in _SET_BY_DEFAULT and (is_a_switch or isinstance(value, dict)):
            compared.add(f"{key.text} in use", values=[name], at=entry.key.span)
        if name in _SET_BY_DEFAULT or not is_a_switch:
            options[name] = entry
    return Entry(key, mapping_at(key.span, options)) if options else None


def _without(entry: Entry, left_out: set[str]) -> Entry:
    kept = {key: inner for key, inner in entries_of(entry.value).items() if key not in left_out}
    return Entry(entry.key, mapping_at(entry.key.span, kept))
