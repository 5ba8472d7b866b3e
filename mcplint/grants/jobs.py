"""What a change to an agent's step in CI does, beside its servers and its tool rules."""

import re
from collections.abc import Iterator, Sequence

from mcplint.analysis.secrets import named_scalars
from mcplint.clients.front_matter import AGENTIC_WORKFLOW
from mcplint.grants import claude_ranks, ranks
from mcplint.grants.changes import Change, Effect, Event, FileChange, only_in, widens_if
from mcplint.grants.effective import SessionGrant
from mcplint.grants.front_matter_ranks import rank_in_a_workflow
from mcplint.grants.leaves import Difference, differences
from mcplint.model.document import Document
from mcplint.model.jobs import FIRED_BY_STRANGERS, UNFILTERED
from mcplint.syntax import tree
from mcplint.values.credentials import is_secret_name

_CODE = {
    "commands": "a command that prepares or starts the agent",
    "sources": "a file from which the job makes the agent's settings",
    "unread": "a part of the step that cannot be read",
}
"""These are compared by their digests, and never shown."""
_LISTS_THAT_ALLOW = {
    ("--add-dir",),
    *(("with", "additional_permissions"), ("with", "allowed_bots")),
    ("with", "allowed_non_write_users"),
}
_LISTS_OF_CODE = {
    *(("with", "plugins"), ("with", "plugin_marketplaces"), ("with", "extensions")),
    ("--plugin-dir",),
}
_STRANGERS = "strangers can start the agent"
_LEVELS = ("none", "read", "write")
_COMMIT = r"[0-9a-f]{40}"
# With one of these, a condition can make a step run that otherwise would not.
_OVERRIDES_SUCCESS = r"(?i)\b(?:always|failure|cancelled|success) *\("

Verdict = tuple[Effect | None, str]
"""The effect, and why where the values may not make that plain."""


def job_changes(old: SessionGrant | None, new: SessionGrant) -> Iterator[Change]:
    if old is None:
        events = [keys[-1] for keys in new.settings if keys[0] == "on"]
        opening = tuple(sorted(FIRED_BY_STRANGERS.intersection(events)))
        event: Event = "open-agent-added" if opening else "agent-added"
        yield Change(event, widens_if(bool(opening)), keys=opening)
    for difference in differences(old.settings if old else {}, new.settings):
        keys = difference.keys
        if keys[0] in _CODE:
            yield from [_code_change(difference, new)] if old else []
            continue
        effect, reason = _verdict(difference, new)
        is_part_of_any_agent = keys[0] in ("on", "uses", "env", "answers mentions")
        if effect is None or (old is None and (effect != "widens" or is_part_of_any_agent)):
            continue
        before, after, span = difference.before, difference.after, difference.span
        if keys[0] == "on" and not (before and after):
            event = "trigger-added" if after else "trigger-removed"
            yield Change(event, effect, keys=keys[1:], reason=reason, span=span)
        else:
            noun = {"on": "workflow", "permissions": "job"}.get(keys[0], "step")
            yield Change("setting-changed", effect, None, noun, keys, before, after, reason, span)


def replaced_agents(before: Sequence[Document], after: Sequence[Document]) -> Iterator[FileChange]:
    """An agent is shown to be gone only if its file gained nothing that could start it."""
    earlier = {document.path: document for document in before}
    for new in after:
        old = earlier.get(new.path)
        if old is None or _count_agents(new) >= _count_agents(old):
            continue
        known = {node.text for node in _values(old)}
        if added := [node for node in _values(new) if node.text not in known]:
            change = Change("agent-replaced", "unknown", span=added[0].span)
            yield FileChange(new.path, change, [old, new], [])


def _count_agents(document: Document) -> int:
    return sum(1 for session in document.sessions if session.in_ci)


def _values(document: Document) -> list[tree.Scalar]:
    files = [source for source in document.sources if source.is_yaml]
    return [scalar.node for source in files for scalar in named_scalars(source)]


def _code_change(difference: Difference, new: SessionGrant) -> Change:
    name = difference.keys[0]
    entry = new.session.settings.get(name)
    items = tree.scalars_of(entry.value if entry else None)
    added = [item.span for item in items if item.text not in (difference.before or ())]
    return Change("code-changed", "unknown", noun=_CODE[name], span=added[0] if added else None)


def _verdict(difference: Difference, new: SessionGrant) -> Verdict:
    keys, before, after = difference.keys, difference.before or (), difference.after or ()
    section = keys[0]
    if new.kind == AGENTIC_WORKFLOW.kind and (rank := rank_in_a_workflow(difference)):
        return rank
    if section == "on":
        return _of_trigger(keys[-1], before, after)
    if section == "permissions":
        return _of_token("".join(before), "".join(after)), ""
    if section == "uses":
        return _of_action("".join(before), "".join(after))
    if section == "if":
        return _of_conditions(before, after), ""
    if section == "env":
        return _of_variable(difference)
    if section.endswith(("settings", "settings.json", "settings.local.json")) and keys[1:]:
        return _of_settings(difference._replace(keys=keys[1:]), new)
    return _of_option(difference), ""


def _of_settings(difference: Difference, new: SessionGrant) -> Verdict:
    if new.session.client.permissions.reads_claude_settings:
        return claude_ranks.effect_of(difference), claude_ranks.why_wider(difference)
    return ranks.effect_of(difference), ""


def _of_option(difference: Difference) -> Effect | None:
    keys, old, new = difference
    if keys in _LISTS_THAT_ALLOW:
        return ranks.of_list(old, new)
    if keys in _LISTS_OF_CODE:  # one that goes may have been a guard
        effect = ranks.of_list(old, new)
        return "unknown" if effect == "narrows" else effect
    return widens_if(keys == ("answers mentions",) and difference.after == ("true",))


def _of_trigger(event: str, before: Sequence[str], after: Sequence[str]) -> Verdict:
    """Each side has the event's filters. It has none if the event does not start the workflow."""
    if not after:
        return "narrows", ""
    added, removed = only_in(after, before), only_in(before, after)
    gains_types = any(text.startswith("types:") for text in added) or after == (UNFILTERED,)
    had_types = any(text.startswith("types:") for text in before)
    if event in FIRED_BY_STRANGERS and (not before or (had_types and gains_types)):
        return "widens", _STRANGERS
    loses_only_types = all(text.startswith("types:") for text in removed)
    keeps_types = any(text.startswith("types:") for text in after)
    is_narrower = removed and not added and loses_only_types and keeps_types
    return ("narrows" if is_narrower else "unknown"), ""


def _of_token(before: str, after: str) -> Effect:
    old, new = _levels(before or "none"), _levels(after)
    if old is None or new is None:
        return "widens" if after == "write-all" else "unknown"
    scopes = old.keys() | new.keys()
    steps = [new.get(scope, new["*"]) - old.get(scope, old["*"]) for scope in scopes]
    if max(steps) > 0:
        return "widens"
    return "narrows" if min(steps) < 0 else "unknown"


def _levels(permissions: str) -> dict[str, int] | None:
    """By scope, with `*` for the others. None for the repository's default, which may be any."""
    if (level := permissions.removesuffix("-all")) in _LEVELS:
        return {"*": _LEVELS.index(level)}
    levels = {"*": 0}
    for part in permissions.split(", "):
        scope, _, level = part.partition(": ")
        if level not in _LEVELS:
            return None
        levels[scope] = _LEVELS.index(level)
    return levels


def _of_action(before: str, after: str) -> Verdict:
    """Nothing here shows that a commit is the one that the tag named."""
    (old_name, _, old_ref), (new_name, _, new_ref) = before.partition("@"), after.partition("@")
    is_pinned = re.fullmatch(_COMMIT, new_ref) and not re.fullmatch(_COMMIT, old_ref)
    if not after or (is_pinned and old_name == new_name):
        return "unknown", ""
    return "widens", "it runs other code"


def _of_conditions(before: Sequence[str], after: Sequence[str]) -> Effect | None:
    """All of them must hold."""
    added, removed = only_in(after, before), only_in(before, after)
    if (added and removed) or re.search(_OVERRIDES_SUCCESS, " ".join([*before, *after])):
        return "unknown"
    if removed:
        return "widens"
    return "narrows" if added else None


def _of_variable(difference: Difference) -> Verdict:
    before, after = " ".join(difference.before or ()), " ".join(difference.after or ())
    is_a_new_secret = after and not before and is_secret_name(difference.keys[-1])
    if is_a_new_secret or ("secrets." in after and "secrets." not in before):
        return "widens", "it gets a credential"
    reason = claude_ranks.why_wider(difference)
    return widens_if(bool(reason)), reason
