"""Claude Code's allow, ask and deny rules, as the calls that they match. Measured on 2.1.358."""

import re
from collections.abc import Collection, Iterable
from itertools import product

from mcplint.formats.keys import ALLOW, ASK, DENY
from mcplint.model.calls import BASH, EDIT, EVERYTHING, FETCH, READ, WRITE, Call, server_call
from mcplint.model.grants import KINDS_OF_TOOLS, Effect, Grant
from mcplint.syntax.tree import Node, Scalar, scalars_of
from mcplint.values.patterns import ANY, NAME, ONE, from_glob, literal, overlaps, split_at
from mcplint.values.tools import MAX_TOOL_NAME, STARTS_LIKE_AN_MCP_TOOL, needs_wildcard

LISTS = (ALLOW, ASK, DENY)
PRIORITIES = {ALLOW: 0, ASK: 1, DENY: 2}

# What a command does is decided in parts, which are asked about as if they were tools.
WHOLE_LINE = "Bash/line"
"""A line that no wildcard approves. Only a bare `Bash` does, or a rule that spells it out."""
SHELL_READ, SHELL_WRITE = "Bash/read", "Bash/write"
"""A file that a command such as `cat` names, or that is redirected."""
WORKING_FOLDER = "Bash/folder"
"""A path in one of `additionalDirectories`."""
PROTECTED = "Edit/protected"
"""No rule matches this, and only the mode that allows everything does."""
NEVER_BY_PREFIX = (
    r"(?:watch|setsid|ionice|flock|eval|exec|strace|ltrace|taskset|chrt|script|source|\.|unshare"
    r"|nsenter|trap|builtin|coproc|nocorrect|noglob|let|declare|export|hash|enable|alias|mapfile"
    r"|fc)(?: .*)?|find .*-(?:exec|ok|delete|fprint|fls).*|awk .*(?:system|getline|[|>]).*"
)
_ONE_PLAIN_COMMAND = r"""(?:[\w ./:@,+=%~-]|'[^']*'|"[^"$`\\]*")*"""
_RULE = r"(?s)(?P<tool>[\w-]+)\((?P<limit>.+)\)"
_OTHER_NAMES = {"Task": "Agent"}
_GOVERNED_BY_PATH = {
    (READ, ALLOW): (READ, SHELL_READ),
    (READ, ASK): (READ,),
    (READ, DENY): (READ, SHELL_READ, EDIT, WRITE),
    (EDIT, ALLOW): (EDIT, WRITE, SHELL_WRITE),
    (EDIT, ASK): (EDIT, WRITE),
    (EDIT, DENY): (EDIT, WRITE, SHELL_WRITE),
}
_CHARACTER_CLASS = r"\[[^\]]+\]"
_MOST_DOUBLE_STARS = 4
# db, db__drop, db:drop or mpc__db__drop. A built-in tool starts with a capital.
_WITHOUT_ITS_PREFIX = r"(?P<first>[a-z][\w-]{0,64}?)(?P<rest>(?:(?:__|[:./])[\w*-]+)?)"


def read_list(effect: Effect, entries: Iterable[Scalar], root: str = ".") -> list[Grant]:
    """`root` is where a path that starts with one `/` starts.

    A path after `!` takes back what the earlier rules of its list say of that path.
    """
    found = []
    taken_back: dict[str, list[str]] = {READ: [], EDIT: []}
    for entry in reversed(list(entries)):
        tool, limit = parts_of(entry.text)
        if tool in taken_back and limit.startswith("!"):
            taken_back[tool] += _gitignored(limit[1:].lower(), ".")
            continue
        rule = read_rule(effect, entry, root=root)
        if taken_back.get(tool) and limit and not limit.startswith(("/", "~/")):
            rule = _with_exceptions(rule, limit, taken_back[tool])
        found.append(rule)
    return found[::-1]


def read_rule(effect: Effect, node: Scalar, text: str = "", root: str = ".") -> Grant:
    """`text` stands in for the node's. A rule that the CLI cannot use matches only itself."""
    text = text or node.text
    meant = calls_of(text, effect, root)
    calls = meant or [Call(literal(text))]
    tool, limit = parts_of(text)
    is_exact = tool not in (READ, EDIT) or not re.search(_CHARACTER_CLASS, limit)
    return Grant(
        kind=KINDS_OF_TOOLS.get(calls[0].tool, "tool"),
        effect=effect,
        scope=text,
        node=node,
        calls=tuple(calls),
        priority=PRIORITIES[effect],
        is_certain=is_exact and bool(meant),
    )


def calls_of(text: str, effect: Effect, root: str = ".") -> list[Call]:
    tool, limit = parts_of(text)
    if text.startswith("mcp__") or ("*" in tool and not limit):
        return _allowed_tools(text) if effect is ALLOW else _held_back_tools(text)
    if not limit:
        return whole_tool(tool, effect)
    if tool == BASH:
        return _commands(limit, effect)
    if (tool, effect) in _GOVERNED_BY_PATH:
        return _files(tool, limit.lower(), effect, root)
    if tool == FETCH and limit.startswith("domain:"):
        return [Call(FETCH, from_glob(limit.removeprefix("domain:").lower().rstrip(".")))]
    if tool in ("Agent", "Skill"):
        return [Call(tool, literal(re.sub(r"[ :]\*$", "", limit) if tool == "Skill" else limit))]
    return []


def whole_tool(tool: str, effect: Effect = ALLOW) -> list[Call]:
    also = {BASH: (WHOLE_LINE,), READ: (EDIT, WRITE) if effect is DENY else ()}
    return [Call(name) for name in (literal(tool), *also.get(tool, ()))]


def parts_of(text: str) -> tuple[str, str]:
    """`Bash(*)` is `Bash`."""
    parts = re.fullmatch(_RULE, text)
    tool, limit = (parts["tool"], parts["limit"]) if parts else (text, "")
    return _OTHER_NAMES.get(tool, tool), "" if limit == "*" else limit


def _allowed_tools(text: str) -> list[Call]:
    """An allow rule must spell its server out."""
    name = text.removeprefix("mcp__")
    if name == text or "(" in name:
        return []
    if not needs_wildcard(name):
        name += "__*"
    joints = [joint.start() for joint in re.finditer("(?=__)", name.partition("*")[0])]
    del joints[MAX_TOOL_NAME:]  # no tool's name is long enough to hold more
    return [server_call(literal(name[:at]), from_glob(name[at + 2 :])) for at in joints]


def _held_back_tools(text: str) -> list[Call]:
    """An ask or deny rule is a glob over whole names. So `mcp__db` also takes `db__old`'s tools."""
    if "(" in text:
        return []
    if not text.strip("*"):
        return [EVERYTHING]
    is_a_server = "*" not in text and "__" not in text.removeprefix("mcp__")
    names = overlaps(from_glob(f"{text}__*" if is_a_server else text), f"mcp__{ANY}")
    pairs = [pair for name in names for pair in split_at("__", name.removeprefix("mcp__"))]
    built_in = [] if text.startswith("mcp__") else [Call(from_glob(text, star=NAME))]
    return built_in + [server_call(*pair) for pair in pairs]


def _commands(limit: str, effect: Effect) -> list[Call]:
    """`git:*` and `git *` both match `git`, with arguments or without."""
    limit = re.sub(r"\\([()])", r"\1", limit)
    if limit.endswith(":*"):
        start = literal(limit.removesuffix(":*"))
        return [Call(BASH, start), Call(BASH, f"{start} {ANY}")] if start else []
    if "*" not in limit.replace("\\*", ""):
        is_plain = re.fullmatch(_ONE_PLAIN_COMMAND, limit) and not re.fullmatch(
            NEVER_BY_PREFIX, limit
        )
        tools = (BASH,) if is_plain or effect is not ALLOW else (BASH, WHOLE_LINE)
        return [Call(tool, literal(limit)) for tool in tools]
    pattern = "*".join(map(from_glob, limit.strip().split("\\*")))
    may_stand_alone = pattern.endswith(f" {ANY}") and pattern.count(ANY) == 1
    return [Call(BASH, each) for each in ([pattern[:-2]] if may_stand_alone else []) + [pattern]]


def _files(tool: str, limit: str, effect: Effect, root: str) -> list[Call]:
    paths = _with_contents(_paths(limit, effect, root))
    calls = [Call(each, path) for each in _GOVERNED_BY_PATH[tool, effect] for path in paths]
    if (tool, effect) == (EDIT, ALLOW):  # inside the project, reading needs no rule
        outside = [path for path in paths if not path.startswith(".")]
        calls += [Call(each, path) for each in (READ, SHELL_READ) for path in outside]
    return calls


def _paths(limit: str, effect: Effect, root: str) -> list[str]:
    if limit.startswith("//"):
        starts = ("", ".", "~") if limit.startswith("//**") else ("",)
        return [path for start in starts for path in _gitignored(limit[1:], start)]
    if limit.startswith("~/"):
        return _gitignored(limit[1:], "~")
    if limit.startswith("/"):
        return _gitignored(limit, root)
    pattern = limit.removeprefix("./")
    # `src/**` denies every folder of that name, and allows only the one at the top.
    is_anchored = effect is ALLOW and pattern.endswith("/**")
    return _gitignored(f"/{pattern}" if is_anchored else pattern, ".")


def _gitignored(pattern: str, folder: str) -> list[str]:
    """The files and folders that a line of a .gitignore in this folder names."""
    if pattern in ("/**", "**"):
        return [f"{folder}/{ANY}"]
    pattern = pattern.removesuffix("/**").removesuffix("/")
    whole = pattern.removeprefix("/") if "/" in pattern else f"**/{pattern}"
    parts = re.split(r"(?<![^/])\*\*/", whole, maxsplit=_MOST_DOUBLE_STARS)
    first, *others = [
        from_glob(re.sub(_CHARACTER_CLASS, "?", part), star=NAME, question_mark=ONE)
        for part in parts
    ]
    choices = product(*[(part, f"{ANY}/{part}") for part in others])
    return [f"{folder}/{first}{''.join(choice)}" for choice in choices]


def _with_contents(paths: list[str]) -> list[str]:
    return paths + [f"{path}/{ANY}" for path in paths if not path.endswith(ANY)]


def _with_exceptions(rule: Grant, limit: str, taken_back: list[str]) -> Grant:
    """As in git, nothing can be taken back below a folder that the rule names."""
    named = _paths(limit.lower(), rule.effect, ".")
    freed = [part for path, other in product(named, taken_back) for part in overlaps(path, other)]
    tools = dict.fromkeys(call.tool for call in rule.calls)
    return rule._replace(but=tuple(Call(*pair) for pair in product(tools, _with_contents(freed))))


def written_rules(permissions: Node | None) -> list[Grant]:
    """Each entry is one rule. Unlike `--allowedTools`, these are neither split nor trimmed."""
    return [
        Grant("tool", effect, entry.text, entry)
        for effect in LISTS
        for entry in scalars_of(permissions.get(effect.value) if permissions else None)
        if isinstance(entry.value, str)
    ]


def is_about_servers(rule: Grant, servers: Collection[str] = ()) -> bool:
    """Whether it is meant for servers' tools, though it may be misspelt."""
    text = rule.node.text.strip()
    if text == "*" or re.match(STARTS_LIKE_AN_MCP_TOOL, text):
        return True
    slip = re.fullmatch(_WITHOUT_ITS_PREFIX, text)
    if slip is None:
        return False
    second = slip["rest"].split("__")[1:2]  # the `db` of `mpc__db__drop`, if there is one
    return any(name in servers for name in [slip["first"], *second])
