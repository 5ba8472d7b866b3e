"""One sentence for each change of grant, with its old and new value."""

import shlex
from collections.abc import Sequence
from itertools import takewhile
from textwrap import shorten
from typing import Literal, NamedTuple

from mcplint.report import Masked
from mcplint.report.grants import Quote, Server

Direction = Literal["widens", "unknown", "narrows"]

_SENTENCES = {
    "server-removed": "server {server} is removed",
    "all-tools": "{server} gets all tools, and had {before}",
    "tools-limited": "{server} is limited to {after}, and had all tools",
    "tools-added": "{server} gets more tools: {keys}",
    "tools-removed": "{server} loses tools: {keys}",
    "tools-unasked": "{server} may run tools without asking: {keys}",
    "tools-asked": "{server} must ask before it runs tools: {keys}",
    "rules-intricate": "the rules have changed, and overlap in too many ways to be compared",
    "rule-moved": "the rules have another order, so that {after} decides {keys}",
    "rule-weakened": "{noun} {before} holds for fewer calls",
    "rule-extended": "{noun} {after} holds for more calls",
    "hook-added": "{after} now starts by itself {occasion}",
    "hook-removed": "{before} no longer starts {occasion}, and may have been a guard",
    "hook-dropped": "{before} no longer starts {occasion}",
    "code-changed": "{part}{keys} starts by itself from here, and {noun}",
    "file-changed": "{part}{keys} decides what runs here, and {noun}",
    "name-shared": "other files have the agent's name {after} now, and only one of them is used",
    "reach-changed": "{server} has the reach {after}, and had {before}",
    "fact-added": "{server} has a new {noun}: {after}",
    "version-changed": "{server} has a new package version: {keys} {after}, and had {before}",
    "pinned": "{server} pins {keys} to {after}, and had {before}",
    "switch-added": "{server} now has {after}",
    "switch-removed": "{server} no longer has {before}",
    "arguments-changed": "{server} starts {after}, and started {before}",
    "rule-added": "new {noun} {after}",
    "rule-removed": "{noun} {before} is removed",
    "approval-removed": "fewer approvals come before the step: {after}, and there were {before}",
    "approval-added": "more approvals come before the step: {after}, and there were {before}",
    "approval-moved": "no approval stands between {before} and this step any more",
    "folder-changed": "{server} has relative paths, which start from {after} and not {before}",
    "settings-moved": "these settings hold for the project in {after}, and held for {before}",
    "mode-changed": "the permission mode is {after}, and was {before}",
    "mode-extended": "the mode {after} now lets more run",
    "server-held-back": "new server {server}, which only a setting keeps from starting",
    "agent-added": "a new agent runs unattended",
    "open-agent-added": (
        "a new agent runs unattended, and starts on {keys}, which strangers can cause"
    ),
    "trigger-added": "the workflow now starts on {keys}",
    "trigger-removed": "the workflow no longer starts on {keys}",
    "agent-removed": "the agent is removed",
    "agent-replaced": "an agent is no longer found, and another step may still start it",
    "explained": "{noun}",
    "suppression-added": "a new comment suppresses {after}",
    "baseline-grew": "the baseline waives a new {after} finding in {keys}",
    "has-errors": "the file has changed and has an error, so the comparison may be incomplete",
    "now-readable": "the file could not be read on the base, so all that it grants may be new",
    "lock-removed": "the lock is removed, so `check` no longer holds grants to it",
    "lock-shadowed": "this new lock takes the place of {before} for what is started in its folder",
    "record-lost": "the lock no longer has the tools of {server}, so their drift goes unseen",
    "record-reduced": "the lock keeps only the names of the tools of {server}",
    "record-changed": "the lock has new tools or other definitions for {server}",
    "submodule-unread": "the submodule moves from {before} to {after}, and this clone lacks one",
}
_REPLACING = {"fact-added": "and had", "hook-added": "in place of"}
_MOST_WORDS = 6
_MOST_CHARACTERS = 160
_OUR_OWN_WORDS = ("approval-removed", "approval-added")
"""The values of these events are not the user's text, so they are not quoted."""


class Session(NamedTuple):
    name: Masked
    is_default: bool


class Change(NamedTuple):
    path: Masked
    defined_in: Masked
    """The file that `line` is in. It differs from `path` for a bundle or a sub-pipeline."""
    line: int
    event: str
    effect: Direction
    server: Masked | None
    noun: str
    keys: list[Masked]
    before: list[Masked] | None
    after: list[Masked] | None
    reason: str
    new_server: Server | None
    sessions: list[Session]
    names_its_sessions: bool
    """False for a client's file, which has only one."""
    is_approved: bool


def sentence(change: Change, quote: Quote) -> str:
    if change.new_server:
        name = quote(change.server or "")
        was_off = change.event == "server-switched-on"
        start = f"server {name} is switched on" if was_off else f"new server {name}"
        return f"{start}: {described(change, quote)}"
    if change.event == "code-differs":
        return _about_code(change, quote)
    if change.event in _SENTENCES:
        text = _from_table(change, quote)
    else:
        text = _about_a_setting(change, quote)
    return f"{text}, so {change.reason}" if change.reason else text


def described(change: Change, quote: Quote) -> str:
    """A new server."""
    server = change.new_server
    assert server
    has_all_tools = server["tools"] == ["*"]
    facts = {
        "host": server["hosts"],
        "package": server["packages"],
        "command": [] if server["packages"] else server["commands"],
        "tools": [] if has_all_tools else server["tools"],
        "credentials": server["credentials"],
        "with": change.after,
    }
    parts = [f"reach {server['reach']}"]
    parts += [f"{word} {', '.join(map(quote, names))}" for word, names in facts.items() if names]
    if has_all_tools:
        parts.append("all tools")
    elif not server["tools"]:
        parts.append("no tools")
    return "; ".join(parts)


def joined(change: Change, values: Sequence[str], quote: Quote = str) -> str:
    if change.event == "arguments-changed":
        return quote(
            " ".join(shlex.quote(word) if _needs_quotes(word) else word for word in values)
        )
    if change.event in _OUR_OWN_WORDS:
        return ", ".join(values)
    return ", ".join(quote(value or '""') for value in values)


def _where_it_differs(words: Sequence[str], others: Sequence[str]) -> Sequence[str]:
    """A long command line is shown from a word before its first difference to one past its last."""
    if words == others or max(len(words), len(others)) <= _MOST_WORDS:
        return words
    alike_at_start = _count_alike(words, others)
    alike_at_end = _count_alike(words[alike_at_start:][::-1], others[alike_at_start:][::-1])
    start, end = max(alike_at_start - 1, 1), len(words) - alike_at_end + 1
    head = [words[0], "..."] if start > 1 else [words[0]]
    tail = ["..."] if end < len(words) else []
    return [*head, *words[start:end], *tail]


def _count_alike(words: Sequence[str], others: Sequence[str]) -> int:
    pairs = zip(words, others, strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _needs_quotes(word: str) -> bool:
    return len(word.split()) != 1


def _from_table(change: Change, quote: Quote) -> str:
    nothing = "no tools" if "tools" in change.event else "none"
    keys = ", ".join("all" if key == "*" else quote(key) for key in change.keys)
    before: Sequence[str] = change.before or []
    after: Sequence[str] = change.after or []
    if change.event == "tools-asked" and "*" in change.keys and after:
        keys = f"all but {joined(change, after, quote)}"
    if change.event == "arguments-changed":
        before, after = _where_it_differs(before, after), _where_it_differs(after, before)
    text = _SENTENCES[change.event].format(
        server="the agent" if change.server is None else quote(change.server),
        occasion=f"when {change.noun}"
        if change.noun
        else f"on {' for '.join(map(quote, change.keys))}",
        part=f"{joined(change, after, quote)} in " if after else "",
        noun=change.noun,
        keys=keys,
        before=joined(change, before, quote) or nothing,
        after=joined(change, after, quote) or nothing,
    )
    if change.event in _REPLACING and change.before:
        text += f", {_REPLACING[change.event]} {joined(change, change.before, quote)}"
    return text


def _about_code(change: Change, quote: Quote) -> str:
    """Only the words around the difference are shown."""
    old, new = (" ".join(texts or ()).split() for texts in (change.before, change.after))
    before, after = (
        quote(
            shorten(" ".join(_where_it_differs(one, other)), _MOST_CHARACTERS, placeholder=" ...")
        )
        if one
        else ""
        for one, other in ((old, new), (new, old))
    )
    if before == after:
        return f"{change.noun} has changed, in a part that is not shown: {after}"
    if before and after:
        return f"{change.noun} is now {after}, and was {before}"
    return f"{change.noun} is now {after}" if after else f"{change.noun} is gone: {before}"


def _about_a_setting(change: Change, quote: Quote) -> str:
    subject = _owner_of_setting(change, quote)
    name = quote(".".join(change.keys[1:] if change.event == "hook-changed" else change.keys))
    before = None if change.before is None else joined(change, change.before, quote) or "empty"
    after = None if change.after is None else joined(change, change.after, quote) or "empty"
    if after is None:
        return f"{subject} no longer sets {name}, which was {before}"
    if before is None:
        return f"{subject} now sets {name} to {after}"
    if before == after:
        return f"{subject} sets {name} to another secret value"
    return f"{subject} changes {name} from {before} to {after}"


def _owner_of_setting(change: Change, quote: Quote) -> str:
    if change.event == "hook-changed":
        return f"the hook {quote(change.keys[0])}"
    if change.server is not None:
        return quote(change.server)
    if change.noun:
        return f"the {change.noun}"
    return "mcplint's configuration" if change.event == "checks-changed" else "the file"
