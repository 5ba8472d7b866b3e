"""What the keys of Claude Code's settings, agents and skills mean."""

import shlex
from collections.abc import Iterable, Iterator

from mcplint.clients.claude_code import modes
from mcplint.clients.claude_code.rules import (
    LISTS,
    PROTECTED,
    SHELL_READ,
    SHELL_WRITE,
    WORKING_FOLDER,
    calls_of,
    read_list,
    whole_tool,
)
from mcplint.formats.keys import (
    ALLOW,
    ASK,
    CLOSES,
    DENY,
    DESCRIPTIONS,
    DOCS,
    HARMLESS,
    IN_A_BODY,
    NO_HOOKS,
    NO_SANDBOX,
    NOT_KNOWN,
    OPENS,
    RAN,
    UNKNOWN,
    VARIABLES,
    all_but,
    allows,
    denies,
    each_item,
    guarding,
    harmless,
    harmless_if,
    hooks,
    risky,
    runs,
    scale,
)
from mcplint.formats.shapes import entries_in
from mcplint.model.calls import EDIT, EVERYTHING, READ, WRITE, Call
from mcplint.model.grants import Effect, Grant, Key, Keys, Scale, Written, rule
from mcplint.model.session import Session
from mcplint.syntax.tree import Node, Scalar, Sequence, entries_of, scalars_of
from mcplint.values.matchers import alternatives, is_a_list_of_names
from mcplint.values.patterns import literal
from mcplint.values.tools import split_rules

GUARDING_EVENTS = {"PreToolUse": 0, "PermissionRequest": 1.5}
"""The first can approve what no rule asks about, and the second whatever no rule denies."""
_BUILT_IN_AGENTS = ("Explore", "Plan", "general-purpose", "statusline-setup", "claude-code-guide")
_DAYS = range(1, 2**53)


def _matched_by(matcher: str) -> list[Call]:
    """A regular expression is taken to match any tool."""
    if not is_a_list_of_names(matcher):
        return [EVERYTHING]
    return [call for name in alternatives(matcher) for call in calls_of(name, ALLOW)]


EVENTS = """PreToolUse PostToolUse PostToolUseFailure PostToolBatch Notification UserPromptSubmit
    UserPromptExpansion SessionStart SessionEnd Stop StopFailure Interrupt SubagentStart
    SubagentStop PreCompact PostCompact PreModelSwitch PostModelSwitch PermissionRequest
    PermissionDenied Setup TeammateIdle TaskCreated TaskCompleted Elicitation ElicitationResult
    ConfigChange WorktreeCreate WorktreeRemove InstructionsLoaded CwdChanged FileChanged
    DirectoryAdded MessageDisplay PreSkillShellCommand"""
HOOKS = hooks(RAN, are_grouped=True, guards=GUARDING_EVENTS, calls_of=_matched_by, events=EVENTS)
MODE = scale(modes.MODES._replace(is_usual_certain=True), RAN)
_DEFAULT_MODE = scale(modes.MODES, RAN)
UNCERTAIN_MODE = MODE._replace(
    read=lambda written: [each._replace(is_certain=False) for each in MODE.read(written)]
)


def _projects_mode(written: Written) -> Iterator[Grant]:
    """2.1.358 takes neither of the two widest modes from a project. Another version may."""
    for grant in MODE.read(written):
        yield grant._replace(is_certain=grant.scope not in ("auto", "bypassPermissions"))


def rule_list(effect: Effect, root: str = ".") -> Key:
    def read(written: Written) -> Iterable[Grant]:
        items = written.items
        is_well_formed = items is not None and all(isinstance(each.value, str) for each in items)
        texts = [each for each in scalars_of(written.value) if isinstance(each.value, str)]
        return [*read_list(effect, texts, root), *(() if is_well_formed else written.unknown())]

    widens = "A rule that allows more" if effect is ALLOW else "A rule that holds back less"
    return Key(read, RAN, widens)


def _folder(item: Scalar) -> list[Grant]:
    calls = modes.folder_calls(literal(item.text.lower()))
    return [rule(ALLOW, item, *calls, scope=f"Read({item.text.rstrip('/')}/**)")]


FOLDERS = Key(each_item(_folder), RAN, "A new entry")


def is_a_policy(entry: Node) -> bool:
    """Whether an entry of `allowedMcpServers` or `deniedMcpServers` has one of their shapes."""
    if len(entries_of(entry)) != 1:
        return False
    [(key, value)] = entry.value.items()
    if key == "serverCommand" and isinstance(value, list):
        return bool(value) and all(isinstance(word, str) for word in value)
    return key in ("serverName", "serverUrl") and isinstance(value, str)


def _server_policy(effect: Effect) -> Key:
    """The CLI skips an entry of another shape."""

    def read(written: Written) -> Iterator[Grant]:
        if not isinstance(written.value, Sequence):
            yield from written.unknown()
            return
        if effect is ALLOW:
            yield Grant("server", DENY, "any other", written.key)
        for item in filter(is_a_policy, written.value.items):
            [(name, (key, value))] = entries_of(item).items()
            text = value.value if isinstance(value.value, str) else shlex.join(value.value)
            yield Grant("server", effect, f"{name} {text}", key)

    return Key(read, RAN, "A new entry, or no list" if effect is ALLOW else "A removed entry")


def _plugin(written: Written) -> Iterable[Grant]:
    if not isinstance(written.value.value, bool | list):
        return written.unknown()
    return [Grant("plugin", DENY if written.text == "false" else ALLOW, written.text, written.key)]


def _whole_value(written: Written) -> Iterable[Grant]:
    return [Grant("plugin", ALLOW, written.text, written.key)]


def _is_a_list_of_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(text, str) for text in value)


_TEXT = harmless_if(lambda value: isinstance(value, str), RAN)
_SWITCH = harmless_if(lambda value: isinstance(value, bool), RAN)
_NUMBER = harmless_if(lambda value: type(value) is int, DOCS)
_DISABLES = scale(Scale((("disable",), ("",)), usual=""), DOCS)
_PLUGINS_CODE = "the plugin's servers and hooks run"


def _helper(when: str) -> Keys:
    kind = harmless_if(lambda value: value == "command", DOCS)
    return {"command": runs(when, DOCS), "type": kind, "padding": _NUMBER}


def _permissions(mode: Key, root: str) -> Keys:
    """`root` is where a path that starts with one `/` starts."""
    return {
        **{effect.value: rule_list(effect, root) for effect in LISTS},
        "defaultMode": mode,
        "additionalDirectories": FOLDERS,
        "disableBypassPermissionsMode": _DISABLES,
    }


# One bad value can void a whole file, so a key is harmless only with a value of its type.
OF_A_PROJECT: Keys = {
    "permissions": _permissions(_DEFAULT_MODE._replace(read=_projects_mode), root="."),
    "hooks": HOOKS,
    "env": VARIABLES,
    "enableAllProjectMcpServers": scale(OPENS, DOCS),
    "enabledMcpjsonServers": allows("server", DOCS),
    "disabledMcpjsonServers": denies("server", RAN),
    "allowedMcpServers": guarding(_server_policy(ALLOW)),
    "deniedMcpServers": _server_policy(DENY),
    "enabledPlugins": {"*": guarding(Key(_plugin, DOCS, "A new plugin", _PLUGINS_CODE))},
    "extraKnownMarketplaces": {
        "*": {
            "source": guarding(
                Key(_whole_value, DOCS, "Another source", "plugins can come from another place")
            )
        }
    },
    "apiKeyHelper": runs("a key is needed", DOCS),
    "awsAuthRefresh": runs("credentials expire", DOCS),
    "awsCredentialExport": runs("credentials are needed", DOCS),
    "gcpAuthRefresh": runs("credentials expire", DOCS),
    "otelHeadersHelper": runs("telemetry is sent", DOCS),
    "proxyAuthHelper": runs("the proxy asks", DOCS),
    "fileSuggestion": _helper("a path is completed"),
    "statusLine": _helper("the status line is drawn"),
    "subagentStatusLine": _helper("the status line is drawn"),
    "sandbox": {
        "enabled": risky(scale(CLOSES, DOCS), "false", NO_SANDBOX),
        "autoAllowBashIfSandboxed": scale(OPENS._replace(usual="true"), DOCS),
        "allowUnsandboxedCommands": scale(OPENS._replace(usual="true"), DOCS),
        "excludedCommands": allows("other", DOCS),
        "network": {
            "allowedDomains": allows("host", DOCS),
            "deniedDomains": denies("host", DOCS),
        },
        "filesystem": {
            "allowWrite": allows("write", DOCS),
            "denyRead": denies("read", DOCS),
            "denyWrite": denies("write", DOCS),
        },
    },
    "allowAllClaudeAiMcps": guarding(scale(OPENS, DOCS)),
    "allowManagedHooksOnly": guarding(scale(CLOSES, DOCS)),
    "allowManagedMcpServersOnly": guarding(scale(CLOSES, DOCS)),
    "allowManagedPermissionRulesOnly": guarding(scale(CLOSES, DOCS)),
    "disableAllHooks": risky(guarding(scale(CLOSES, DOCS)), "true", NO_HOOKS),
    "skipDangerousModePermissionPrompt": guarding(scale(OPENS, DOCS)),
    "$schema": _TEXT,
    **dict.fromkeys(("effortLevel", "language", "model", "outputStyle", "theme"), _TEXT),
    **dict.fromkeys(("alwaysThinkingEnabled", "includeCoAuthoredBy"), _SWITCH),
    **dict.fromkeys(("includeGitInstructions", "prefersReducedMotion"), _SWITCH),
    **dict.fromkeys(("showTurnDuration", "spinnerTipsEnabled"), _SWITCH),
    "terminalProgressBarEnabled": _SWITCH,
    "cleanupPeriodDays": harmless_if(lambda days: type(days) is int and days in _DAYS, RAN),
    "companyAnnouncements": harmless_if(_is_a_list_of_texts, DOCS),
    "attribution": {"commit": _TEXT, "pr": _TEXT},
}
OF_A_MACHINE: Keys = {
    **OF_A_PROJECT,
    "permissions": _permissions(_DEFAULT_MODE, root="(the settings' folder)"),
}


def tools_in(node: Node | None) -> list[Scalar]:
    """A list of tools in front matter or in an option, which may be one text."""
    return entries_in(node, split_rules)


def split_list(effect: Effect) -> Key:
    def read(written: Written) -> Iterable[Grant]:
        is_well_formed = isinstance(written.value, Scalar) or written.items is not None
        return read_list(effect, tools_in(written.value)) if is_well_formed else written.unknown()

    return rule_list(effect)._replace(read=read)


def _whole(entry: Scalar, effect: Effect) -> list[Call]:
    """In an agent's lists, `Bash(git:*)` stands for `Bash`. Only whole servers take a wildcard."""
    name = (
        entry.text if entry.text.startswith(("Agent(", "Task(")) else entry.text.partition("(")[0]
    )
    if name.startswith("mcp__") and ("*" not in name or name.endswith("__*")):
        return calls_of(name, ASK if name == "mcp__*" else effect)
    return calls_of(name, ASK) if "*" not in name else whole_tool(name)


def _offered_tools(written: Written) -> Iterable[Grant]:
    """They approve nothing. An agent that has a `memory` gets the tools for files as well."""
    entries = tools_in(written.value)
    if not entries and written.items is None:
        return written.unknown() if written.value.value else ()
    if any(entry.text == "*" for entry in entries):
        return ()
    offered = [call for entry in entries for call in _whole(entry, ALLOW)]
    if "memory" in written.siblings:
        offered += map(Call, (READ, EDIT, WRITE))
    offered += map(Call, (SHELL_READ, SHELL_WRITE, WORKING_FOLDER, PROTECTED))  # these are no tools
    return [all_but(written.key, EVERYTHING, offered)]


def _disallowed_tools(written: Written) -> Iterator[Grant]:
    for entry in tools_in(written.value):
        if calls := _whole(entry, DENY):
            yield rule(DENY, entry, *calls, scope=entry.text)._replace(priority=2)


def _replaces_a_built_in(written: Written) -> Iterable[Grant]:
    is_taken = written.text in _BUILT_IN_AGENTS
    return [Grant("other", UNKNOWN, written.text, written.key)] if is_taken else ()


def _forked_to(written: Written) -> Iterable[Grant]:
    """The skill runs with that agent's tools and mode."""
    context = written.siblings.get("context")
    if context is None or context.value.value != "fork" or written.text == "general-purpose":
        return ()
    only_reads = written.text in ("Explore", "Plan")
    return [Grant("other", DENY if only_reads else UNKNOWN, written.text, written.key)]


def _for_another_client(written: Written) -> Iterable[Grant]:
    return [Grant("server", ALLOW, written.text, written.key)]


NAMED_BY = "rules that name it"
OFFERED_TOOLS = Key(_offered_tools, RAN, "A new entry, or no list")
_OF_A_MARKDOWN_FILE: Keys = {
    "hooks": HOOKS,
    NAMED_BY: {
        "allow": allows("other", RAN)._replace(
            stands_for="an allow rule of the project's that names it",
            reason="an allow rule of the project's now names it",
        ),
        "*": denies("other", RAN)._replace(
            stands_for="a limit of the project's that names it",
            reason="a limit of the project's no longer names it",
        ),
    },
    **DESCRIPTIONS,
    **harmless("type id user-invocable Context user assistant commentary"),
}
_OF_ANY_AGENT: Keys = {
    **_OF_A_MARKDOWN_FILE,
    "tools": OFFERED_TOOLS,
    "disallowedTools": Key(_disallowed_tools, RAN, "A removed entry"),
    "memory": Key(
        lambda written: [Grant("write", ALLOW, f"its {written.text} memory", written.key)],
        RAN,
        "Any value",
        counts_when_new=False,
    ),
    "skills": NOT_KNOWN._replace(counts_when_new=False),
    "isolation": NOT_KNOWN._replace(counts_when_new=False),
    **harmless("maxTurns background initialPrompt"),
}
AGENT: Keys = {
    **_OF_ANY_AGENT,
    "name": Key(_replaces_a_built_in, RAN, "", is_recorded=True, counts_when_gone=True),
    "permissionMode": MODE,
    "mcpServers": allows("server", DOCS),
}
PLUGIN_AGENT: Keys = {**_OF_ANY_AGENT, "hooks": NOT_KNOWN}
SKILL: Keys = {
    **_OF_A_MARKDOWN_FILE,
    **IN_A_BODY,
    "allowed-tools": split_list(ALLOW),
    "disallowed-tools": split_list(DENY)._replace(basis=DOCS),
    "disable-model-invocation": scale(CLOSES, DOCS)._replace(counts_when_new=False),
    "agent": Key(_forked_to, RAN, "It no longer names `Explore` or `Plan`"),
    "mcpServers": guarding(Key(_for_another_client, DOCS, "Any", "another client may start it")),
    "context": HARMLESS._replace(widens="It is no longer `fork`, beside `agent`"),
    **harmless("when_to_use arguments paths globs hide-from-slash-command-tool"),
}

MAIN_AGENT = "main agent"
"""The key for the front matter of the agent that the setting `agent` names."""
_MAIN_AGENT: Keys = {
    "*": {
        "tools": OFFERED_TOOLS,
        "disallowedTools": AGENT["disallowedTools"],
        "permissionMode": UNCERTAIN_MODE,
        "memory": AGENT["memory"],
    }
}
PROJECT: Keys = {"*.json": OF_A_PROJECT, MAIN_AGENT: _MAIN_AGENT}
MACHINE: Keys = {"*.json": OF_A_MACHINE, MAIN_AGENT: _MAIN_AGENT}


def in_an_agent(session: Session, grants: list[Grant]) -> Iterator[Grant]:
    """Its `tools` do not limit its own servers. A project's wide mode overrides its mode."""
    own = tuple(map(session.tools_of, session.servers))
    is_overridden = any(each.is_a_rule and each.is_implied for each in session.inherited)
    for grant in modes.in_force(session, grants):
        if not (is_overridden and grant.silences):
            yield grant._replace(but=grant.but + own) if grant.key is OFFERED_TOOLS else grant


def in_a_skill(session: Session, grants: list[Grant]) -> list[Grant]:
    """Who may call it matters only if it allows something."""
    others = [grant for grant in grants if grant.keys != ("disable-model-invocation",)]
    return grants if any(grant.effect is ALLOW for grant in others) else others
