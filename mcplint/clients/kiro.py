"""Kiro, and Amazon Q, whose CLI it has become."""

from collections.abc import Iterable, Iterator

from mcplint.clients.common import DISABLED, LENIENT_JSON, other_clients_keys
from mcplint.clients.front_matter.opening import markdown_file
from mcplint.formats import client_file
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format
from mcplint.formats.keys import (
    ALLOW,
    ASK,
    DENY,
    DESCRIPTIONS,
    DOCS,
    FORMAT_VERSION,
    OPENS,
    READ_APART,
    SECOND_HAND,
    all_but,
    by_default,
    each_item,
    entry_that_starts,
    harmless,
    hooks,
    listed_tools,
    rules,
    scale,
    second_hand,
)
from mcplint.formats.settings_file import Settings, as_written, settings_file
from mcplint.formats.shapes import list_setting
from mcplint.model.calls import (
    BASH,
    EDIT,
    EVERYTHING,
    FETCH,
    READ,
    WRITE,
    Call,
    other_tool,
    server_call,
)
from mcplint.model.client import (
    Client,
    Examples,
    Fields,
    Parsing,
    Permissions,
    Starting,
    Transports,
    Variables,
)
from mcplint.model.grants import Effect, Grant, Key, Keys, Written, rule, text_of
from mcplint.model.session import Session
from mcplint.syntax.tree import Entry, Node, Scalar, Sequence
from mcplint.values.patterns import ANY, NAME, ONE, from_glob, from_regex, matches

_TOOLS = {
    **dict.fromkeys(("execute_bash", "shell"), (BASH,)),
    **dict.fromkeys(("fs_read", "read"), (READ,)),
    **dict.fromkeys(("fs_write", "write"), (EDIT, WRITE)),
    "web_fetch": (FETCH,),
}


def _calls_of(entry: str) -> list[Call]:
    """`@SERVER`, `@SERVER/TOOL`, `@builtin` or a built-in tool. Each name may hold wildcards."""
    if entry in ("*", "@builtin"):
        return [EVERYTHING if entry == "*" else Call(NAME)]
    if entry.startswith("@"):
        server, _, tool = from_glob(entry[1:], question_mark=ONE).partition("/")
        return [server_call(server, tool or ANY)]
    pattern = from_glob(entry, star=NAME, question_mark=ONE)
    known = [
        Call(tool) for name, tools in _TOOLS.items() if matches(pattern, name) for tool in tools
    ]
    return known if entry in _TOOLS else [*known, other_tool(pattern)]


def _offered(written: Written) -> Iterable[Grant]:
    if written.items is None:
        return written.unknown()
    offered = [call for entry in written.items for call in _calls_of(entry.text)]
    return () if EVERYTHING in offered else [all_but(written.key, EVERYTHING, offered)]


def _commands(effect: Effect) -> Key:
    """Regular expressions for a whole command."""

    def read(entry: Scalar) -> list[Grant]:
        patterns, is_exact = from_regex(f"^{entry.text.removeprefix('^').removesuffix('$')}$")
        calls = [Call(BASH, pattern) for pattern in patterns]
        return [
            rule(effect, entry, *calls, scope=f"Bash(/{entry.text}/)")._replace(is_certain=is_exact)
        ]

    return Key(each_item(read), DOCS, "A new entry" if effect is ALLOW else "A removed entry")


def _in_an_agent(session: Session, grants: list[Grant]) -> list[Grant]:
    """Without `tools`, it may have none."""
    none = by_default(DENY, session.span, EVERYTHING)._replace(priority=1, is_certain=False)
    return grants if "tools" in session.settings else [none, *grants]


_SHELL: Keys = {"allowedCommands": _commands(ALLOW), "deniedCommands": _commands(DENY)}
_AGENT_KEYS: Keys = {
    "tools": Key(_offered, DOCS, "A new entry, or no list"),
    "allowedTools": rules(ALLOW, _calls_of, DOCS),
    "toolsSettings": {"execute_bash": _SHELL, "shell": _SHELL},
    "hooks": hooks(DOCS, are_grouped=False, guards={}),
    "includeMcpJson": scale(OPENS, DOCS),
    "useLegacyMcpJson": scale(OPENS, DOCS),
    **harmless("name description prompt model resources welcomeMessage keyboardShortcut"),
}
_KIROS = Permissions(
    keys={"powers": {"mcpServers": READ_APART}},
    examples=Examples("`allowedCommands`, under `toolsSettings`"),
    server_keys={
        "autoApprove": listed_tools(ALLOW, DOCS, stars="alone"),
        "disabledTools": listed_tools(DENY, DOCS, stars="alone"),
    },
)


def _kiro_servers(root: Node) -> list[Entry]:
    sections = filter(None, [root, root.get("powers")])
    return [entry for section in sections for entry in section.entries_at("mcpServers").values()]


_KIRO_IGNORES = other_clients_keys(DISABLED, "autoApprove")
_KIRO = Format(
    kind="kiro",
    paths=(".kiro/settings/mcp.json",),
    user_paths=("~/.kiro/settings/mcp.json",),
    read=client_file.read,
    syntax=LENIENT_JSON,
    find_servers=_kiro_servers,
    schema_file="kiro.json",
    more_fields=("autoApprove", "cwd", "disabled", "disabledTools", "oauth", "timeout"),
    tolerated_keys=("oauthScopes", *_KIRO_IGNORES),
    holds_other_settings=True,
    basis="Its documentation.",
    client=Client(
        name="Kiro",
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(
            other_values=("cwd", "oauth"),
            off_switch=DISABLED,
            ignored=_KIRO_IGNORES,
            are_all_known=False,
        ),
        transports=Transports(
            local_types=(),
            remote_types=(),
            may_stand_alone=frozenset({"autoApprove", "disabled", "disabledTools"}),
            standing_alone="note",
        ),
        variables=Variables(forms=frozenset({"${V}"}), spelling="${V}"),
        starting=Starting(is_shared=True),
        permissions=_KIROS,
    ),
)


_KIRO_AGENT = _KIRO._replace(
    kind="kiro-agent",
    paths=(".kiro/agents/*.json",),
    user_paths=("~/.kiro/agents/*.json",),
    basis="Its documentation, and that of Amazon Q, whose format it has.",
    client=_KIRO.client._replace(
        variables=Variables(forms=frozenset({"${V}", "${env:V}"}), spelling="${V}"),
        permissions=_KIROS._replace(keys=_AGENT_KEYS, in_force=_in_an_agent),
    ),
)


_AMAZON_Q_IGNORES = other_clients_keys(DISABLED, None) | dict.fromkeys(
    ("alwaysAllow", "autoApprove"), "approve tools in an agent's `allowedTools`"
)
_AMAZON_Q = Format(
    kind="amazon-q",
    paths=(".amazonq/mcp.json", ".aws/amazonq/mcp.json"),
    user_paths=("~/.aws/amazonq/mcp.json",),
    read=client_file.read,
    syntax=LENIENT_JSON,
    more_fields=("disabled", "oauth", "timeout"),
    tolerated_keys=("oauthScopes", *_AMAZON_Q_IGNORES),
    basis="The source and schema of its CLI. The files of its IDE plugin are unconfirmed.",
    client=Client(
        name="Amazon Q",
        fields=Fields(
            other_values=("oauth",),
            in_milliseconds=("timeout",),
            off_switch=DISABLED,
            ignored=_AMAZON_Q_IGNORES,
            are_all_known=False,
        ),
        transports=Transports(
            remote_types=("http",),
            url_needs_type=True,
            missing_type="warning",  # the IDE plugin reads the same file, and may not need it
            http_only_keys=("url",),
        ),
        variables=Variables(forms=frozenset({"${env:V}"}), spelling="${env:V}"),
        starting=Starting(expands_tilde=True, is_shared=True),
    ),
)


_AMAZON_Q_AGENT = _AMAZON_Q._replace(
    kind="amazon-q-agent",
    paths=(".amazonq/cli-agents/*.json", ".aws/amazonq/cli-agents/*.json"),
    user_paths=("~/.aws/amazonq/cli-agents/*.json",),
    holds_other_settings=True,
    client=_AMAZON_Q.client._replace(
        permissions=Permissions(keys=_AGENT_KEYS, in_force=_in_an_agent)
    ),
    basis="The source and schema of its CLI.",
)


def _hooks(written: Written) -> Iterator[Grant]:
    """The older form has `when` and `then`. A prompt for the agent runs no command."""
    for hook in written.value.items if isinstance(written.value, Sequence) else [written.value]:
        action, when = hook.get("action") or hook.get("then"), hook.get("when")
        event = hook.text_at("trigger") or (when and when.text_at("type")) or "an event"
        if action and (command := action.scalar("command")):
            yield from entry_that_starts(written, hook, event, command)
        elif not action or not action.scalar("prompt"):
            yield from written.below(event, Entry(written.key, hook)).unknown()


def _with_a_list_of_hooks(draft: Draft) -> Settings:
    root = draft.source.root
    is_one_hook = draft.path.endswith(".kiro.hook")
    return list_setting("hooks", [root]) if root and is_one_hook else as_written(draft)


def _permission_rules(written: Written) -> Iterator[Grant]:
    for item in written.value.items if isinstance(written.value, Sequence) else [written.value]:
        effect = {"allow": ALLOW, "ask": ASK, "deny": DENY}.get(item.text_at("effect") or "")
        calls = (EVERYTHING,) if effect is ALLOW else ()
        yield Grant("other", effect or Effect.UNKNOWN, text_of(item), written.key, calls=calls)


_HOOKS = settings_file(
    "kiro-hooks",
    "Kiro",
    "hooks",
    (".kiro/hooks/*.json", ".kiro/hooks/*.kiro.hook"),
    {"hooks": Key(_hooks, SECOND_HAND, "A new command", may_guard=True), "version": FORMAT_VERSION},
    "Second-hand.",
    settings_of=_with_a_list_of_hooks,
)
_IN_MARKDOWN: Keys = {
    **second_hand(_AGENT_KEYS),
    "permissions": {"rules": Key(_permission_rules, SECOND_HAND, "A rule that allows more")},
    "mcpServers": READ_APART,
    **DESCRIPTIONS,
}
_MARKDOWN_AGENT = markdown_file(
    "kiro-markdown-agent",
    _KIRO.client.with_keys(_IN_MARKDOWN, "agent"),
    (".kiro/agents/*.md",),
    "Second-hand.",
    servers_keys=("mcpServers",),
)
FORMATS = (_KIRO, _HOOKS, _MARKDOWN_AGENT, _KIRO_AGENT, _AMAZON_Q, _AMAZON_Q_AGENT)
