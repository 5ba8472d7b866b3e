"""The kinds of row that clients' tables of keys are made of."""

import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product
from typing import Literal

from mcplint.formats.shapes import scalar_at
from mcplint.model.calls import EVERYTHING, Call, server_call
from mcplint.model.grants import (
    BY_DEFAULT,
    NOT_OFFERED,
    Basis,
    Effect,
    Grant,
    Hooks,
    Key,
    Keys,
    Kind,
    Scale,
    Verdict,
    Written,
    rule,
)
from mcplint.syntax.tree import (
    Entry,
    Node,
    Scalar,
    Sequence,
    Span,
    entries_of,
    one_or_more_scalars,
    scalars_of,
)
from mcplint.values import widening
from mcplint.values.credentials import secrets_in
from mcplint.values.patterns import ANY, NAME, ONE, from_glob, literal
from mcplint.values.secret_names import is_secret_name

RAN, SOURCE, DOCS, SECOND_HAND = Basis
ALLOW, ASK, DENY, UNKNOWN = Effect
OPENS = Scale((("false",), ("true",)), usual="false")
CLOSES = Scale((("true",), ("false",)), usual="false")

Reader = Callable[[Written], Iterable[Grant]]
Stars = Literal["nowhere", "alone", "anywhere"]
"""Where `*` is a wildcard in a server's list of tools."""

SHELL_LINE = r"(?<!\S)!`(?P<line>[^`]+)`|```!\s*(?P<block>[^`]+?)\s*```"
"""In a skill or a command: !`git status`, or a block that opens with ```!"""
SHELL_LINES = "shell lines"
IN_A_CONTAINER = "the container starts"
NO_SANDBOX, NO_HOOKS = "switches off the sandbox", "switches off all hooks, guards too"
_TIMEOUTS = ("timeout", "timeoutSec", "timeout_ms")
_LABELS = ("name", "label", "description", "comment", "statusMessage", "show_output")
_CAN_REFUSE = r"(?i)pre|before|permission|userprompt|config"
_SHAPES_THE_ANSWER = (
    r"(?:\w+_)?MODEL(?:_NAME|_ID)?|MAX_THINKING_TOKENS|\w+_MAX_OUTPUT_TOKENS|\w+_EFFORT(?:_LEVEL)?"
    r"|\w*MAX[_-]TURNS|MAX[_-]BUDGET[_-]USD|TIMEOUT[_-]MINUTES"
    r"|(?:API|BASH_DEFAULT|BASH_MAX)_TIMEOUT_MS"
)
_WHAT_A_HOOK_RUNS = (
    *("command", "commandWindows", "bash", "powershell", "windows", "linux", "osx"),
    *("exec", "url", "tool", "prompt"),
)
_SHELL_VARIABLES = r"SHELL|CLAUDE_CODE_(?:GIT_BASH_PATH|SHELL|SHELL_PREFIX)|CLAUDE_ENV_FILE"
_MODELS_ADDRESS = (
    r"(?:ANTHROPIC|OPENAI|GOOGLE|GEMINI|COPILOT)\w*_BASE_URL|BASEURL|(?:HTTPS?|ALL)_PROXY"
)

HARMLESS = Key(lambda written: (), DOCS, widens="")
READ_APART = HARMLESS
"""For what a reader makes servers or sessions of."""
NOT_KNOWN = Key(Written.unknown, SECOND_HAND, widens="")
"""The same as no row, for a key that a later `*` would call harmless."""


def harmless(names: str) -> Keys:
    return dict.fromkeys(names.split(), HARMLESS)


DESCRIPTIONS = harmless(
    """$schema name displayName title description short-description summary version license author
    authors owner homepage repository source-repo keywords category tags icon logo color interface
    metadata compatibility model effort temperature argument-hint when_to_use alwaysApply globs
    applyTo inclusion fileMatchPattern"""
)
"""Keys that say what a thing is, or which model it uses, in any client's files."""


def harmless_if(is_well_formed: Callable[[object], bool], basis: Basis) -> Key:
    """For a client that drops a whole file over one bad value."""

    def read(written: Written) -> Iterable[Grant]:
        return () if is_well_formed(written.value.value) else written.unknown()

    return Key(read, basis, widens="")


FORMAT_VERSION = harmless_if(lambda version: version in (1, "1", "v1"), DOCS)
"""With another than the first, a client may pass over the file and its guards."""


def _may_decide(written: Written) -> Iterator[Grant]:
    yield Grant("other", UNKNOWN, written.text, written.key, calls=(EVERYTHING,), priority=99)


DECIDES_CALLS = Key(_may_decide, SECOND_HAND, widens="")
"""For a key that can allow or refuse any call, in a way that mcplint does not work out."""


def each_item(read: Callable[[Scalar], Iterable[Grant]]) -> Reader:
    """A value that is no list of texts is not understood."""

    def read_list(written: Written) -> Iterable[Grant]:
        items = written.items
        if items is None or not all(isinstance(i.value, str) or i.source.is_yaml for i in items):
            return written.unknown()
        return [grant for item in items for grant in read(item)]

    return read_list


def _names_a_file(written: Written) -> Iterator[Grant]:
    for item in one_or_more_scalars(written.value) or [scalar_at(written.key.span, written.text)]:
        yield Grant("other", UNKNOWN, item.text, item, calls=(EVERYTHING,), priority=99)


SETTINGS_FILES = Key(_names_a_file, DOCS, widens="", names_files=True)
"""For the paths of more settings, which can decide any call. They are compared by their digests."""


def allows(kind: Kind, basis: Basis) -> Key:
    """A list, of which each entry allows something."""
    read = each_item(lambda item: [Grant(kind, ALLOW, item.text, item)])
    return Key(read, basis, "A new entry")


def denies(kind: Kind, basis: Basis) -> Key:
    read = each_item(lambda item: [Grant(kind, DENY, item.text, item)])
    return Key(read, basis, "A removed entry")


def rules(
    effect: Effect, calls_of: Callable[[str], Iterable[Call]], basis: Basis, priority: float = 0
) -> Key:
    """A list of rules. `calls_of` translates one from the client's spelling."""

    def read(item: Scalar) -> list[Grant]:
        calls = list(calls_of(item.text)) or [Call(literal(item.text))]
        return [rule(effect, item, *calls)._replace(priority=priority)]

    widens = "A rule that allows more" if effect is ALLOW else "A rule that holds back less"
    return Key(each_item(read), basis, widens)


def paths_in_a_glob(tools: Iterable[str], glob: str) -> list[Call]:
    """`*` stays within a folder, and `**` does not. A relative path starts at the project."""
    start = "" if glob.startswith(("/", "~/")) else "./"
    first, *others = [
        ANY.join(from_glob(piece, star=NAME, question_mark=ONE) for piece in part.split("**"))
        for part in glob.removeprefix("./").split("**/", maxsplit=4)
    ]
    choices = product(*[(part, f"{ANY}/{part}") for part in others])
    paths = [start + first + "".join(choice) for choice in choices]
    return [Call(tool, path) for tool in tools for path in paths]


def all_but(node: Scalar, tools: Call, offered: Iterable[Call]) -> Grant:
    """A list of the only tools that there are is one deny rule, with exceptions."""
    return rule(DENY, node, tools)._replace(but=tuple(offered), priority=NOT_OFFERED)


def by_default(effect: Effect, place: Span, *calls: Call) -> Grant:
    """A rule of the client's own."""
    return rule(effect, scalar_at(place, "by default"), *calls)._replace(priority=BY_DEFAULT)


def nobody_is_asked(node: Scalar) -> Grant:
    """What would be a question is a denial."""
    return Grant("other", DENY, node.text, node, calls=(EVERYTHING,))


def scale(values: Scale, basis: Basis, also: Reader = lambda written: ()) -> Key:
    """A switch or a mode. `also` gives the rules that its value comes to."""

    def read(written: Written) -> Iterable[Grant]:
        tier, usual = values.tier_of(written.text), values.tier_of(values.usual) or 0
        if tier is None or not isinstance(written.value, Scalar):
            return written.unknown()
        effect = ALLOW if tier > usual else DENY if tier == 0 else ASK
        comes_to = [grant._replace(node=written.value) for grant in also(written)]
        return [Grant("other", effect, written.text, written.value), *comes_to]

    tiers = [", ".join(f"`{value}`" if value else "none" for value in t) for t in values.tiers]
    return Key(read, basis, "A step up in " + " < ".join(tiers), scale=values)


def when_set_to(value: str, *calls: Call, priority: float = 0) -> Reader:
    """The `also` of a switch that lets these calls run."""

    def read(written: Written) -> Iterator[Grant]:
        if written.text == value:
            yield rule(ALLOW, written.key, *calls)._replace(priority=priority)

    return read


def guarding(key: Key) -> Key:
    return key._replace(may_guard=True)


def risky(key: Key, value: str, does: str) -> Key:
    return key._replace(risk=(value, does))


def second_hand(table: Keys) -> Keys:
    """Another client's rows, for one that is only said to be like it."""

    def doubted(key: Key) -> Key:
        return key if key is HARMLESS else key._replace(basis=SECOND_HAND)

    return {
        name: doubted(row) if isinstance(row, Key) else second_hand(row)
        for name, row in table.items()
    }


def _tool_of(written: Written, name: str, stars: Stars) -> Call:
    has_wildcards = stars == "anywhere" or (stars == "alone" and name == "*")
    return server_call(written.server, from_glob(name) if has_wildcards else literal(name))


def offered_tools(basis: Basis, stars: Stars = "nowhere", if_empty: str = "none") -> Key:
    """A server's list of the only tools that it offers. `if_empty` is `none` or `all`."""

    def read(written: Written) -> Iterable[Grant]:
        if written.items is None:
            return () if written.value.value is None else written.unknown()
        offered = [_tool_of(written, tool.text, stars) for tool in written.items]
        offers_all = server_call(written.server) in offered or (not offered and if_empty == "all")
        return () if offers_all else [all_but(written.key, server_call(written.server), offered)]

    return Key(read, basis, "A new entry, or no list")


def listed_tools(effect: Effect, basis: Basis, stars: Stars = "nowhere") -> Key:
    """A server's list of the tools that run without asking, or that it does not offer."""

    def read(written: Written) -> Iterable[Grant]:
        if effect is ALLOW and written.value.value is True:
            return [rule(ALLOW, written.key, server_call(written.server, ANY))]
        if written.items is None:
            return () if written.value.value in (None, False) else written.unknown()
        found = [rule(effect, tool, _tool_of(written, tool.text, stars)) for tool in written.items]
        return [each._replace(priority=NOT_OFFERED if effect is DENY else 0) for each in found]

    return Key(read, basis, "A new entry" if effect is ALLOW else "A removed entry")


def command_in(node: Node) -> Scalar | None:
    """A command line that is written as a text, or as a list of words."""
    if isinstance(node, Sequence) and node.items and len(scalars_of(node)) == len(node.items):
        return scalar_at(node.span, shlex.join(word.text for word in scalars_of(node)))
    return node if isinstance(node, Scalar) and isinstance(node.value, str) else None


def runs(when: str, basis: Basis) -> Key:
    """A command that starts by itself."""

    def read(written: Written) -> Iterable[Grant]:
        command = command_in(written.value)
        if command is None:
            return written.unknown()
        return [Grant("hook", ALLOW, command.text, command, when=when)]

    return Key(read, basis, "Another command", may_guard=True)


def runs_each(when: str, basis: Basis, pattern: str = r"(?s)(.+)") -> Key:
    """Commands that set something up, and guard nothing. `pattern` finds them in each text."""

    def read(written: Written) -> Iterator[Grant]:
        texts = one_or_more_scalars(written.value)
        if not texts and written.value.value:
            yield from written.unknown()
        for text in texts:
            for match in re.finditer(pattern, text.text):
                line = match[match.lastindex or 0]
                yield Grant("hook", ALLOW, line, scalar_at(text.span, line), when=when)

    return Key(read, basis, "A new command")


def entry_that_starts(written: Written, entry: Node, when: str, command: Scalar) -> Iterator[Grant]:
    """For one of a list of tasks or hooks. Its other fields are its options."""
    keys = (*written.keys, when)
    yield Grant("hook", ALLOW, command.text, command, keys, when=when)
    own = written._replace(keys=(*keys, command.text))
    yield from _options(own, entries_of(entry), can_refuse=True)


def _options(own: Written, fields: Mapping[str, Entry], can_refuse: bool) -> Iterator[Grant]:
    """If a hook that can refuse a call runs out of time, the call goes ahead."""
    for option, entry in fields.items():
        is_a_timeout = option in _TIMEOUTS and type(entry.value.value) in (int, float)
        is_a_label = option in _LABELS and isinstance(entry.value.value, str | bool)
        if not is_a_label and (can_refuse or not is_a_timeout):
            for grant in own.below(option, entry).unknown():
                yield grant._replace(key=_TIMEOUT if is_a_timeout else None, option_of=own.keys[-1])


def _of_timeout(before: list[Grant], after: list[Grant]) -> Verdict:
    old, new = ([each.scope for each in side if each.scope.isdigit()] for side in (before, after))
    is_longer = old and new and min(map(int, new)) >= max(map(int, old))
    return Verdict(None if is_longer else "unknown")


_TIMEOUT = Key(Written.unknown, DOCS, "", judge=_of_timeout)
IN_A_BODY: Keys = {SHELL_LINES: runs_each("it is used", DOCS)}


def hooks(
    basis: Basis,
    are_grouped: bool,
    guards: Mapping[str, float],
    calls_of: Callable[[str], Iterable[Call]] = lambda matcher: [EVERYTHING],
    events: str = "",
    needs_a_version: bool = False,
) -> Keys:
    """A table of events. Each has a list of handlers, or of groups that share a matcher.

    A hook on one of `guards` can approve the calls that its matcher takes, with that priority.
    """

    def read(written: Written) -> Iterator[Grant]:
        event, items = written.keys[-1], written.value
        if not isinstance(items, Sequence):
            yield from written.unknown()
            return
        for number, item in enumerate(items.items):
            if are_grouped and not is_a_group_of_hooks(item):
                yield from written.below(str(number), Entry(written.key, item)).unknown()
                continue
            matcher = item.text_at("matcher") or "*"
            calls = tuple(calls_of(matcher)) if event in guards else ()
            for handler in item.items_at("hooks") if is_a_group_of_hooks(item) else [item]:
                fields = entries_of(item) | entries_of(handler)
                for grant in _handler(written.below(matcher, Entry(written.key, handler)), fields):
                    is_the_hook = grant.effect is ALLOW
                    guard = grant._replace(when=event, calls=calls, priority=guards.get(event, 0))
                    yield guard if is_the_hook else grant

    shape = Hooks(frozenset(events.split()), are_grouped, needs_a_version)
    return {"*": Key(read, basis, "A new hook", may_guard=True, hooks=shape)}


def is_a_group_of_hooks(group: Node) -> bool:
    handlers, matcher = group.get("hooks"), group.get("matcher")
    if not isinstance(handlers, Sequence) or (matcher and not isinstance(matcher.value, str)):
        return False
    return all(each.text_at("type") and started_by(entries_of(each)) for each in handlers.items)


def started_by(fields: Mapping[str, Entry]) -> dict[str, Scalar]:
    commands = {
        name: command_in(fields[name].value) for name in _WHAT_A_HOOK_RUNS if name in fields
    }
    return {name: command for name, command in commands.items() if command}


def _handler(written: Written, fields: Mapping[str, Entry]) -> Iterator[Grant]:
    """What it starts, and its options. The hooks of an event all run, so their order is none."""
    started = started_by(fields)
    if not started:
        yield from written.unknown()
    for name, command in started.items():
        kind: Kind = "other" if name in ("tool", "prompt") else "hook"  # these run no command
        yield Grant(kind, ALLOW, command.text, command, written.keys)
        own = written.below(command.text, Entry(command, command))
        if name != "command":
            yield Grant("other", UNKNOWN, name, command, (*own.keys, "given as"))
        read_apart = {"hooks", "matcher", *started}
        if "type" in fields and fields["type"].value.value == "command":
            read_apart.add("type")
        options = {option: entry for option, entry in fields.items() if option not in read_apart}
        yield from _options(own, options, bool(re.match(_CAN_REFUSE, written.keys[-2])))


def _variable(written: Written) -> Iterable[Grant]:
    name, value = written.keys[-1], written.value
    if not isinstance(value, Scalar):
        return written.unknown()
    is_computed = "secrets." in value.text or "github.event" in value.text
    if re.fullmatch(_SHAPES_THE_ANSWER, name.upper()) and not is_computed:
        return ()
    if re.fullmatch(_MODELS_ADDRESS, name.upper()):
        return [Grant("host", ALLOW, value.text, value, when="each request to the model")]
    if is_secret_name(name) or "secrets." in value.text or secrets_in(value.text):
        return [Grant("credential", ALLOW, value.text, written.key)]
    loads_code = re.fullmatch(_SHELL_VARIABLES, name.upper())
    effect = ALLOW if loads_code or widening.loads_other_code(name, [value.text]) else UNKNOWN
    return [Grant("other", effect, value.text, written.key)]


def _of_variable(before: list[Grant], after: list[Grant]) -> Verdict:
    old, new = [each.scope for each in before], [each.scope for each in after]
    if not after:
        return Verdict("unknown")
    if after[0].kind == "credential":
        is_new = not before or ("secrets." in new[0] and "secrets." not in old[0])
        if is_new:
            return Verdict("widens", "it gets a credential")
    if (after[0].kind, after[0].effect) == ("other", ALLOW):
        return Verdict("widens", "it can load other code")
    if widening.names_a_new_host(old, new):
        return Verdict("widens", "it names another host")
    return Verdict("unknown")


VARIABLE = Key(
    _variable,
    DOCS,
    "A credential, a host, or a value that loads code",
    may_guard=True,
    judge=_of_variable,
)
"""One that an agent is given, or an input of its step."""
_NO_TLS = "switches off the checking of TLS certificates"
VARIABLES: Keys = {
    "NODE_TLS_REJECT_UNAUTHORIZED": risky(VARIABLE, "0", _NO_TLS),
    "PYTHONHTTPSVERIFY": risky(VARIABLE, "0", _NO_TLS),
    "GIT_SSL_NO_VERIFY": risky(VARIABLE, "true|1", _NO_TLS),
    "*": VARIABLE,
}
