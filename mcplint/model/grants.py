"""A grant is the meaning of one thing that is written. A client's table of keys gives it."""

from __future__ import annotations

import json
import re
from collections import abc
from enum import Enum
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple, TypeAlias

from mcplint.model.calls import BASH, EDIT, FETCH, READ, WRITE, Call
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Sequence, Span

Kind = Literal[
    "server",
    "tool",
    "command",
    "read",
    "write",
    "host",
    "hook",
    "plugin",
    "credential",
    "trigger",
    "other",
]
KINDS_OF_TOOLS: dict[str, Kind] = {
    BASH: "command",
    READ: "read",
    EDIT: "write",
    WRITE: "write",
    FETCH: "host",
}
Direction = Literal["widens", "unknown", "narrows"]
"""A change narrows only where that is shown. What nobody thought of is unknown."""

BY_DEFAULT, NOT_OFFERED = -1, 9
"""The priorities of a rule that any other overrides, and of one that none does."""
NAMED_BY_USERS = frozenset({"env", "headers", "http_headers", "env_http_headers"})
_ONLY_WORDS = r"description|name|\$schema|[$_#]*(?:comments?|notes?)\d*|(?://|#).*"
LIKE_A_SWITCH_OR_NUMBER, LIKE_A_STRUCTURE = r"true|false|-?\d[\d.]*", r"null|\{\}|\[.*\]"


class Effect(Enum):
    ALLOW = "allow"
    ASK = "ask"
    DENY = "deny"
    UNKNOWN = "unknown"


class Basis(Enum):
    """How we know what a key means."""

    RAN = "ran"
    SOURCE = "source"
    DOCS = "docs"
    SECOND_HAND = "second-hand"
    """It can show that a change is wider, and never that one is harmless or narrower."""


class Grant(NamedTuple):
    kind: Kind
    effect: Effect
    scope: str
    """What it covers, for people. A rule is spelt as Claude Code would spell it."""
    node: Scalar
    keys: tuple[str, ...] = ()
    """The way to where it is written. Empty for what a client does by default."""
    key: Key | None = None
    when: str | None = None
    """The event on which it starts by itself."""
    calls: tuple[Call, ...] = ()
    """Those that it decides. A hook or a mode may have some too, which it can approve."""
    but: tuple[Call, ...] = ()
    """Exceptions among them."""
    priority: float = 0
    """Of the rules that match a call, the highest decides, and then the strictest."""
    is_certain: bool = True
    """False if the client may never get it, or if it matches fewer calls than are listed."""
    option_of: str | None = None
    """The command of the hook that this is an option of."""

    @property
    def span(self) -> Span:
        return self.node.span

    @property
    def is_a_rule(self) -> bool:
        return bool(self.calls) and self.kind not in ("hook", "other")

    @property
    def silences(self) -> bool:
        """With it, what would be a question is a denial."""
        return bool(self.calls) and not self.is_a_rule and self.effect is Effect.DENY

    @property
    def is_implied(self) -> bool:
        """It comes from a default or a mode, and is not written out."""
        return self.key is None or self.key.scale is not None

    @property
    def is_second_hand(self) -> bool:
        return self.key is not None and self.key.basis is Basis.SECOND_HAND


def rule(effect: Effect, node: Scalar, *calls: Call, scope: str = "") -> Grant:
    """Without a scope, it is named after its last call."""
    kind = KINDS_OF_TOOLS.get(calls[0].tool, "tool")
    return Grant(kind, effect, scope or str(calls[-1]), node, calls=calls)


class Written(NamedTuple):
    """What a row of a table of keys is given."""

    keys: tuple[str, ...]
    key: Scalar
    value: Node
    siblings: abc.Mapping[str, Entry]
    server: str
    """The name of the server that this is a field of, if it is one."""

    @property
    def text(self) -> str:
        return text_of(self.value)

    @property
    def items(self) -> list[Scalar] | None:
        """None unless it is a list of plain values."""
        if not isinstance(self.value, Sequence):
            return None
        plain = [item for item in self.value.items if isinstance(item, Scalar)]
        return plain if len(plain) == len(self.value.items) else None

    def below(self, name: str, entry: Entry) -> Written:
        return Written((*self.keys, name), *entry, {}, self.server)

    def unknown(self) -> abc.Iterator[Grant]:
        """One grant for each value in it, which covers only itself."""
        key, node = self.key, self.value
        if is_only_words(self.keys, node):
            return
        if isinstance(node, Mapping) and node.entries:
            for name, entry in node.entries.items():
                yield from self.below(name, entry).unknown()
        elif isinstance(node, Sequence) and self.items is None:
            for index, item in enumerate(node.items):
                yield from self.below(str(index), Entry(key, item)).unknown()
        else:
            yield Grant("other", Effect.UNKNOWN, self.text, key, self.keys)


def is_only_words(keys: tuple[str, ...], node: Node) -> bool:
    """Whether it is a comment or a description. Under `env`, any name is a variable's."""
    is_a_comment = len(keys) == 1 and re.fullmatch(_ONLY_WORDS, keys[0])
    is_a_description = keys[-1] == "description" and NAMED_BY_USERS.isdisjoint(keys)
    items = node.items if isinstance(node, Sequence) else [node]
    return bool(is_a_comment or is_a_description) and all(isinstance(i.value, str) for i in items)


def text_of(node: Node) -> str:
    """In JSON and TOML, `"true"` is not `true`. In YAML it is taken to be."""
    if isinstance(node, Sequence):
        texts = map(text_of, node.items)
        return f"[{', '.join(json.dumps(text) if ', ' in text else text for text in texts)}]"
    if not isinstance(node, Scalar):
        return json.dumps(node.value, default=str, sort_keys=True)
    if node.value is None:
        return "null"
    misleading = [LIKE_A_STRUCTURE, *(() if node.source.is_yaml else (LIKE_A_SWITCH_OR_NUMBER,))]
    needs_quotes = isinstance(node.value, str) and re.fullmatch("|".join(misleading), node.text)
    return json.dumps(node.text) if needs_quotes else node.text


class Scale(NamedTuple):
    tiers: tuple[tuple[str, ...], ...]
    """From the strictest to the widest. Values in one tier cannot be ranked."""
    usual: str
    """What holds when it is not set, unless a user's own settings say otherwise."""
    is_usual_certain: bool = False
    """They cannot, as for an option on a command line."""

    def tier_of(self, value: str) -> int | None:
        return next((rank for rank, tier in enumerate(self.tiers) if value in tier), None)


class Verdict(NamedTuple):
    direction: Direction | None
    """None if the change makes no difference."""
    reason: str = ""


class Hooks(NamedTuple):
    """What a client's table of hooks looks like."""

    events: frozenset[str]
    are_grouped: bool
    """Handlers stand in an inner list, beside their matcher."""
    needs_a_version: bool = False


class Key(NamedTuple):
    """One row of a client's table: what a key means, and how we know."""

    read: abc.Callable[[Written], abc.Iterable[Grant]]
    basis: Basis
    widens: str
    """Which change to it widens, for the manual. Empty if none is known to."""
    reason: str = ""
    """Why that widens, where the values do not make it plain."""
    scale: Scale | None = None
    may_guard: bool = False
    """Less of it is not shown to allow less. A hook, for one, may be there to refuse calls."""
    judge: abc.Callable[[list[Grant], list[Grant]], Verdict] | None = None
    """Compares its old grants with its new ones, where more and fewer do not say it all."""
    stands_for: str = ""
    """For a key that a reader adds: what to say in place of its name and its values."""
    hooks: Hooks | None = None
    risk: tuple[str, str] | None = None
    """A pattern for the values that are risky to commit, and what they do."""
    is_recorded: bool = False
    """The lock keeps it even when it grants nothing."""
    names_files: bool = False
    """Each of its grants is the path of a file or a folder with more settings."""
    counts_when_new: bool = True
    """False if it adds nothing to an agent that is new."""
    counts_when_gone: bool = False
    """True if it matters even when the agent that has it is removed."""


Keys: TypeAlias = abc.Mapping[str, "Key | Keys"]
"""A table of keys, nested as the file is. A name may hold `*`, and the first that fits counts."""


def row_for(table: Keys, name: str) -> Key | Keys | None:
    if name in table:
        return table[name]
    return next(
        (row for glob, row in table.items() if "*" in glob and fnmatchcase(name, glob)), None
    )


MAY_NOT_LOAD = "may not load"
"""A reader adds this key to settings that the client may drop, or never get."""
_MAY_NOT_LOAD = Key(
    Written.unknown,
    Basis.RAN,
    widens="",
    stands_for="whether the client loads these settings",
    counts_when_new=False,
)


def grants_in(
    entries: abc.Mapping[str, Entry], table: Keys, keys: tuple[str, ...] = (), server: str = ""
) -> abc.Iterator[Grant]:
    for name, (key, value) in entries.items():
        row = _MAY_NOT_LOAD if name == MAY_NOT_LOAD else row_for(table, name)
        for grant in _read(Written((*keys, name), key, value, entries, server), row):
            yield grant._replace(is_certain=False) if MAY_NOT_LOAD in entries else grant


def _read(written: Written, row: Key | Keys | None) -> abc.Iterator[Grant]:
    """A key that has no row is a grant of effect `unknown`, so what is forgotten fails closed."""
    if isinstance(row, Key):
        for grant in row.read(written):
            is_a_part = grant.effect is Effect.UNKNOWN and len(grant.keys) > len(written.keys)
            yield grant if is_a_part else grant._replace(keys=grant.keys or written.keys, key=row)
    elif row is not None and isinstance(written.value, Mapping):
        yield from grants_in(written.value.entries, row, written.keys, written.server)
    else:
        yield from written.unknown()
