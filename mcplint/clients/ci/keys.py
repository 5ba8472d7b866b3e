"""What the settings of an agent's job mean. `Compared` gathers them under these keys."""

import re
from collections.abc import Iterator

from mcplint.clients import codex, gemini
from mcplint.clients.ci.known_agents import APPROVES_ALL
from mcplint.clients.claude_code.keys import (
    FOLDERS,
    MODE,
    OF_A_MACHINE,
    OF_A_PROJECT,
    UNCERTAIN_MODE,
    split_list,
)
from mcplint.clients.claude_code.rules import read_rule
from mcplint.formats.keys import (
    ALLOW,
    DENY,
    DOCS,
    OPENS,
    SETTINGS_FILES,
    SOURCE,
    UNKNOWN,
    VARIABLE,
    Reader,
    allows,
    by_default,
    denies,
    guarding,
    scale,
    when_set_to,
)
from mcplint.formats.shapes import scalar_at
from mcplint.model.calls import BASH, EVERYTHING, Call
from mcplint.model.grants import Grant, Key, Keys, Kind, Scale, Verdict, Written, rule
from mcplint.model.jobs import FIRED_BY_STRANGERS, UNFILTERED
from mcplint.model.session import Session
from mcplint.values import widening
from mcplint.values.tools import split_rules

_LEVELS = ("none", "read", "write")
_COMMIT = r"[0-9a-f]{40}"
# With one of these, a condition can make a step run that otherwise would not.
_OVERRIDES_SUCCESS = r"(?i)\b(?:always|failure|cancelled|success) *\("


def _value(kind: Kind) -> Reader:
    return lambda written: [Grant(kind, ALLOW, written.text, written.key)]


def _trigger(written: Written) -> Iterator[Grant]:
    """One grant for each of the event's types, and one for its other filters, in their order."""
    filters = [item.text for item in written.items or () if item.text != UNFILTERED]
    types = [text for text in filters if text.startswith("types:")]
    others = ", ".join(text for text in filters if text not in types)
    for text in [*types, others] if others or not types else types:
        yield Grant("trigger", ALLOW, f"{written.keys[-1]} {text}".rstrip(), written.key)


def _of_trigger(before: list[Grant], after: list[Grant]) -> Verdict:
    if not after:
        return Verdict("narrows")
    if before and after[0].keys[-1] == "schedule":  # it only starts at other times
        return Verdict(None)
    old, new = ({each.scope.partition(" ")[2] for each in side} for side in (before, after))
    old_types, new_types = (
        {text for text in side if text.startswith("types:")} for side in (old, new)
    )
    gains_types = old_types and (new_types - old_types or new == {""})
    if after[0].keys[-1] in FIRED_BY_STRANGERS and (not before or gains_types):
        return Verdict("widens", "strangers can start a run")
    only_loses_types = new_types and new < old and old - new <= old_types
    return Verdict("narrows" if only_loses_types else "unknown")


def _of_token(before: list[Grant], after: list[Grant]) -> Verdict:
    text = after[0].scope if after else ""
    old, new = _levels(before[0].scope if before else "none"), _levels(text)
    if old is None or new is None:
        return Verdict("widens" if text == "write-all" else "unknown")
    scopes = old.keys() | new.keys()
    steps = [new.get(scope, new["*"]) - old.get(scope, old["*"]) for scope in scopes]
    return Verdict("widens" if max(steps) > 0 else "narrows" if min(steps) < 0 else "unknown")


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


def _of_action(before: list[Grant], after: list[Grant]) -> Verdict:
    """Nothing here shows that a commit is the one that the tag named."""
    old_name, _, old_ref = before[0].scope.partition("@") if before else ("", "", "")
    new_name, _, new_ref = after[0].scope.partition("@") if after else ("", "", "")
    is_pinned = re.fullmatch(_COMMIT, new_ref) and not re.fullmatch(_COMMIT, old_ref)
    if not after or (is_pinned and old_name == new_name):
        return Verdict("unknown")
    return Verdict("widens", "it runs other code")


def _of_conditions(before: list[Grant], after: list[Grant]) -> Verdict:
    """All of them must hold."""
    old, new = {each.scope for each in before}, {each.scope for each in after}
    if (new - old and old - new) or re.search(_OVERRIDES_SUCCESS, " ".join(old | new)):
        return Verdict("unknown")
    return Verdict("widens" if old - new else "narrows" if new - old else None)


def _digests(what: str, calls: tuple[Call, ...] = ()) -> Key:
    """Code is compared by its digest, which is all that a lock holds of it."""

    def read(written: Written) -> Iterator[Grant]:
        in_their_order = scalar_at(written.key.span, written.text)
        for item in [*(written.items or ()), in_their_order]:
            yield Grant("other", UNKNOWN, item.text, item, calls=calls, priority=99)

    return Key(read, SOURCE, "", stands_for=what)


JOB: Keys = {
    "on": {
        "*": Key(
            _trigger,
            DOCS,
            "An event that strangers can cause",
            judge=_of_trigger,
            counts_when_new=False,
        )
    },
    "permissions": Key(_value("credential"), DOCS, "A higher level", judge=_of_token),
    "if": denies("other", DOCS)._replace(judge=_of_conditions),
    "env": {"*": VARIABLE._replace(counts_when_new=False)},
    "uses": guarding(
        Key(_value("plugin"), DOCS, "Another version", judge=_of_action, counts_when_new=False)
    ),
    "commands": _digests("a command around the agent"),
    "sources": _digests("a file from which the job makes the agent's settings"),
    "unread": _digests("a part of the step that cannot be read", calls=(EVERYTHING,)),
}
_INPUTS: Keys = {
    "additional_permissions": allows("credential", SOURCE),
    "allowed_bots": allows("other", SOURCE),
    "allowed_non_write_users": allows("other", SOURCE),
    **dict.fromkeys(
        ("plugins", "plugin_marketplaces", "extensions"), guarding(allows("plugin", SOURCE))
    ),
    "*": VARIABLE._replace(counts_when_new=False),
}

ANSWERS_MENTIONS = "answers mentions"
_FOR_A_MENTION = """Glob Grep LS Read Bash(git add:*) Bash(git commit:*) Bash(git rm:*)
    mcp__github_comment__update_claude_comment mcp__github_ci__get_ci_status
    mcp__github_ci__get_workflow_run_details mcp__github_ci__download_job_log
    mcp__github_file_ops__commit_files mcp__github_file_ops__delete_files"""


def _for_a_mention(written: Written) -> Iterator[Grant]:
    """With no prompt, the action chooses a mode, and allows the tools to edit and to commit."""
    is_certain = written.text == "true"
    mode = Grant("other", ALLOW, "acceptEdits", scalar_at(written.key.span, "acceptEdits"))
    rules = [read_rule(ALLOW, written.key, text) for text in split_rules(_FOR_A_MENTION)]
    yield from (grant._replace(is_certain=is_certain) for grant in [mode, *rules])
    yield Grant("other", ALLOW, ANSWERS_MENTIONS, written.key)


def _of_mentions(before: list[Grant], after: list[Grant]) -> Verdict:
    if after:
        return Verdict("widens", "the agent now answers mentions, and may edit files to do so")
    return Verdict("unknown", "the agent no longer waits for a mention")


CLAUDES: Keys = {
    **JOB,
    "with": _INPUTS,
    "--allowedTools": split_list(ALLOW),
    "--disallowedTools": split_list(DENY),
    "--permission-mode": MODE,
    "dropped --permission-mode": UNCERTAIN_MODE,
    "--add-dir": FOLDERS,
    "--plugin-dir": guarding(allows("plugin", DOCS)),
    ANSWERS_MENTIONS: MODE._replace(
        read=_for_a_mention,
        basis=SOURCE,
        widens="No `prompt`, or `track_progress`",
        judge=_of_mentions,
        stands_for="answers mentions, with the tools to edit and to commit",
        counts_when_new=False,
    ),
    ".claude/settings.json": OF_A_PROJECT,
    ".claude/settings.local.json": OF_A_PROJECT,
    **dict.fromkeys(("~/.claude/settings.json", "settings", "--settings"), OF_A_MACHINE),
}
GEMINIS: Keys = {**JOB, "with": _INPUTS, "settings": gemini.KEYS}


def with_yolo(session: Session, grants: list[Grant]) -> list[Grant]:
    """The action starts Gemini CLI with `--yolo`."""
    return [by_default(ALLOW, session.span, EVERYTHING), *grants]


def _arguments(written: Written) -> Iterator[Grant]:
    words = [word.text for word in written.items or ()] or written.text.split()
    words = " ".join(words).replace("--approval-mode ", "--approval-mode=").split(" ")
    if others := [word for word in words if not re.fullmatch(APPROVES_ALL, word)]:
        yield Grant("other", UNKNOWN, " ".join(others), written.key)
    if others != words:
        yield rule(ALLOW, written.key, EVERYTHING)


def _of_arguments(before: list[Grant], after: list[Grant]) -> Verdict:
    old, new = (" ".join(each.scope for each in side).split() for side in (before, after))
    is_lifted = "danger-full-access" in set(new) - set(old) or widening.lifts_a_limit(old, new)
    return Verdict("widens", "a limit is lifted") if is_lifted else Verdict("unknown")


_ARGUMENTS = Key(_arguments, DOCS, "One that approves every call", judge=_of_arguments)
_SAFETY = Scale(
    (("read-only",), ("drop-sudo", "unprivileged-user"), ("unsafe",)), "drop-sudo", True
)
_SANDBOX = codex.SANDBOX._replace(usual="workspace-write", is_usual_certain=True)
OTHERS: Keys = {**JOB, "with": _INPUTS, "arguments": _ARGUMENTS, "program": SETTINGS_FILES}
CODEXS: Keys = {
    **OTHERS,
    "with": {
        "sandbox": scale(_SANDBOX, SOURCE, also=when_set_to("danger-full-access", Call(BASH))),
        "safety-strategy": scale(_SAFETY, SOURCE),
        "allow-bots": scale(OPENS._replace(is_usual_certain=True), SOURCE),
        **dict.fromkeys(("allow-users", "allow-bot-users"), allows("other", SOURCE)),
        "codex-args": _ARGUMENTS,
        "codex-home": SETTINGS_FILES,
        **_INPUTS,
    },
}


def not_worked_out(session: Session, grants: list[Grant]) -> list[Grant]:
    place = scalar_at(session.span, "its own settings")
    return [*grants, Grant("other", UNKNOWN, place.text, place, calls=(EVERYTHING,))]
