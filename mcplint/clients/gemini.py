"""Gemini CLI, and Qwen Code, which began as a copy of it."""

import re
from collections.abc import Iterable, Iterator

from mcplint.base.paths import name_of
from mcplint.clients.claude_code.keys import rule_list
from mcplint.clients.claude_code.rules import LISTS
from mcplint.clients.common import LENIENT_JSON
from mcplint.clients.front_matter.opening import markdown_file
from mcplint.formats import client_file
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format
from mcplint.formats.keys import (
    ALLOW,
    ASK,
    CLOSES,
    DENY,
    DESCRIPTIONS,
    DOCS,
    IN_A_BODY,
    NO_HOOKS,
    NO_SANDBOX,
    OPENS,
    RAN,
    READ_APART,
    SECOND_HAND,
    SETTINGS_FILES,
    SHELL_LINES,
    SOURCE,
    all_but,
    allows,
    denies,
    guarding,
    harmless,
    harmless_if,
    hooks,
    listed_tools,
    offered_tools,
    risky,
    rules,
    runs,
    scale,
    second_hand,
    when_set_to,
)
from mcplint.formats.settings_file import Settings, as_written, settings_file
from mcplint.formats.shapes import list_setting, scalar_at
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
    starting_with,
)
from mcplint.model.client import (
    Client,
    Dead,
    Environment,
    Examples,
    Fields,
    Parsing,
    Permissions,
    Starting,
    Transports,
    Variables,
)
from mcplint.model.decisions import READ_ONLY, Answer, Decision, Place, Rules, each_part
from mcplint.model.grants import BY_DEFAULT, NOT_OFFERED, Grant, Key, Keys, Scale, Written, rule
from mcplint.syntax.tree import Node, Scalar
from mcplint.values.arguments import names
from mcplint.values.patterns import ANY, literal, split_at

SHELL = "run_shell_command"
_TOOLS = {
    SHELL: BASH,
    "ShellTool": BASH,
    "read_file": READ,
    "write_file": WRITE,
    "replace": EDIT,
    "web_fetch": FETCH,
}
_CLASS_NAMES = {
    "ReadFileTool": READ,
    "WriteFileTool": WRITE,
    "EditTool": EDIT,
    "WebFetchTool": FETCH,
}
_EVENTS = """SessionStart SessionEnd BeforeAgent AfterAgent BeforeModel AfterModel BeforeTool
    BeforeToolSelection AfterTool PreCompress Notification"""
_OTHER_TOOLS = names(
    """glob grep_search search_file_content list_directory read_many_files ask_user write_todos
    save_memory activate_skill google_web_search enter_plan_mode exit_plan_mode GlobTool GrepTool
    LSTool ReadManyFilesTool WebSearchTool MemoryTool"""
)
_LIMITED = r"(?s)(?P<tool>[\w-]+)\((?P<limit>.*)\)"
_MODES = Scale((("plan",), ("default",), ("auto_edit",), ("yolo",)), usual="default")
# The priorities that it gives to the rules of each key
_LISTED_SERVER, _TRUSTED, _CORE, _ALLOWED, _CONFIRMED = 4.1, 4.2, 4.25, 4.3, 4.35
_JUST_BELOW = 0.01


def _named(name: str) -> list[Call]:
    """A server's tool is `mcp_SERVER_TOOL`, and `*` may stand for a whole part."""
    if name in ("*", "mcp_*"):
        return [EVERYTHING if name == "*" else server_call(ANY)]
    if not name.startswith("mcp_"):
        return [Call(_TOOLS[name]) if name in _TOOLS else other_tool(literal(name))]
    pairs = split_at("_", literal(name.removeprefix("mcp_")))
    return [server_call(server, ANY if tool == "*" else tool) for server, tool in pairs]


def _approved(entry: str) -> Iterable[Call]:
    """Only the shell heeds what stands in parentheses, as the start of a command."""
    limited = re.fullmatch(_LIMITED, entry)
    if limited and _TOOLS.get(limited["tool"]) == BASH:
        return starting_with(limited["limit"]) if limited["limit"] else []
    return _named(limited["tool"] if limited else entry)


def _excluded(name: str) -> list[Call]:
    """A name with parentheses excludes nothing. A bare one also takes any server's tool."""
    if name.startswith("mcp_") or name == "*":
        return _named(name)
    built_in = [Call(_CLASS_NAMES[name])] if name in _CLASS_NAMES else _named(name)
    return [server_call(ANY, literal(name)), *built_in]


def _allowed_tools(written: Written) -> Iterator[Grant]:
    """Once the list has the start of a command, every other command is denied."""
    yield from rules(ALLOW, _approved, RAN, _ALLOWED).read(written)
    limited = (re.fullmatch(_LIMITED, entry.text) for entry in written.items or ())
    if any(each and _TOOLS.get(each["tool"]) == BASH for each in limited):
        others = rule(DENY, written.key, Call(BASH), scope="Bash(any other command)")
        yield others._replace(priority=_ALLOWED - _JUST_BELOW)


def _core_tools(written: Written) -> Iterator[Grant]:
    """It approves what it lists. The other built-in tools are gone, and servers' are denied."""
    approved = list(rules(ALLOW, _approved, RAN, _CORE).read(written))
    yield from approved
    if written.items is not None:
        others = rule(DENY, written.key, EVERYTHING, scope="any other tool")
        yield others._replace(priority=_CORE - _JUST_BELOW)
        listed = {call.tool for grant in approved for call in grant.calls}
        if gone := [Call(tool) for tool in dict.fromkeys(_TOOLS.values()) if tool not in listed]:
            yield others._replace(calls=tuple(gone), priority=NOT_OFFERED)


def _older_core_tools(written: Written) -> list[Grant]:
    return [grant._replace(is_certain=False) for grant in _core_tools(written)]


def _mode(written: Written) -> Iterator[Grant]:
    """0.72.0 takes `yolo` only from its command line."""
    if written.text == "auto_edit":
        for calls in ((Call(WRITE), Call(EDIT)), (Call(FETCH),)):
            yield rule(ALLOW, written.key, *calls)
    elif written.text == "yolo":
        yield rule(ALLOW, written.key, EVERYTHING)._replace(is_certain=False)
    elif written.text == "plan":
        yield rule(DENY, written.key, server_call(ANY))._replace(priority=_TRUSTED + _JUST_BELOW)


def _in_headless(written: Written) -> Iterator[Grant]:
    for grant in when_set_to("true", server_call(ANY), priority=_LISTED_SERVER)(written):
        yield grant._replace(is_certain=False)


def _included_tools(written: Written) -> Iterable[Grant]:
    """It takes `search(query)` for `search`."""
    for grant in offered_tools(RAN).read(written):
        tools = [call._replace(argument=call.argument.partition("(")[0]) for call in grant.but]
        yield grant._replace(but=tuple(tools))


def _trusted(written: Written) -> Iterable[Grant]:
    if not isinstance(written.value.value, bool):
        return [*written.unknown(), rule(ALLOW, written.key, server_call(written.server))]
    return when_set_to("true", server_call(written.server), priority=_TRUSTED)(written)


def _switched_off(root: Node) -> set[str]:
    lists = root.get("mcp")
    allowed, excluded = (
        {name.text for name in lists.items_at(key) if isinstance(name, Scalar)} if lists else set()
        for key in ("allowed", "excluded")
    )
    return excluded | (root.entries_at("mcpServers").keys() - allowed if allowed else set())


def _answer(rules: Rules, call: Call, place: Place) -> Answer:
    """Unless every tool is approved by `--yolo`, it asks about a redirection or a substitution."""
    if call.tool == READ and name_of(call.argument) == ".env":
        return Answer(Decision.DENIED, note="its tool refuses to read such a file")
    answer = each_part(rules, call, place)
    reads_inside = call.tool == READ and place.is_inside(call.argument)
    if reads_inside and answer.decision is Decision.UNLISTED:
        return READ_ONLY
    is_yolo = all(grant.priority == BY_DEFAULT for grant in answer.because)
    if call.tool == BASH and answer.decision is Decision.ALLOWED and not is_yolo:
        from mcplint.values.shell import parse

        script = parse(call.argument)
        if script.has_substitution or any(command.redirects for command in script.commands):
            by_a_prefix = any(Call(BASH) not in grant.calls for grant in answer.because)
            edits_run = rules.decide(Call(WRITE)) is Decision.ALLOWED
            decision = Decision.UNKNOWN if edits_run and not by_a_prefix else Decision.ASKED
            return Answer(decision, note="it asks about a redirection or a substitution")
    return answer


def _why_dead(rule: Grant) -> Dead | None:
    if rule.keys[-1:] == ("exclude",) and "(" in rule.node.text:
        return Dead("only a whole tool can be excluded: list the commands that it may run instead")
    if rule.keys[-1:] == ("coreTools",) and rule.node.text == "coreTools":
        return Dead("version 0.72.0 reads this list only as `core`, under `tools`", None, "warning")
    return None


KEYS: Keys = {
    "tools": {
        "allowed": rules(ALLOW, _approved, RAN)._replace(read=_allowed_tools),
        "core": Key(_core_tools, RAN, "A new entry, or no list"),
        "exclude": rules(DENY, _excluded, RAN, NOT_OFFERED),
        "confirmationRequired": rules(ASK, _named, RAN, _CONFIRMED),
        "sandbox": risky(scale(CLOSES, DOCS), "false", NO_SANDBOX),
        "sandboxNetworkAccess": scale(OPENS, DOCS),
        "sandboxAllowedPaths": allows("write", DOCS),
        "discoveryCommand": runs("a session starts", DOCS),
        "callCommand": runs("a discovered tool is called", DOCS),
        "autoAccept": scale(OPENS, SECOND_HAND),
        **harmless("useRipgrep truncateToolOutputThreshold disableLLMCorrection"),
    },
    "mcp": {
        "allowed": rules(ALLOW, lambda name: [server_call(literal(name))], RAN, _LISTED_SERVER),
        "excluded": denies("server", SOURCE),
        "autoAllowInHeadless": scale(OPENS, RAN, also=_in_headless),
        "serverCommand": runs("a session starts", DOCS),
    },
    "general": {
        "defaultApprovalMode": scale(_MODES, RAN, also=_mode),
        **harmless(
            """vimMode previewFeatures enableAutoUpdate* enableNotifications notificationMethod
            checkpointing retryFetchErrors maxAttempts sessionRetention topicUpdateNarration"""
        ),
    },
    "security": {"disableYoloMode": scale(CLOSES, DOCS)},
    "hooks": hooks(RAN, are_grouped=True, guards={}, events=_EVENTS),
    "hooksConfig": {
        "enabled": risky(guarding(scale(CLOSES._replace(usual="true"), RAN)), "false", NO_HOOKS)
    },
    "policyPaths": SETTINGS_FILES,
    "adminPolicyPaths": SETTINGS_FILES,
    "context": {
        "includeDirectories": allows("read", DOCS),
        **harmless("fileName importFormat includeDirectoryTree discoveryMaxDirs"),
    },
    # Older versions have these at the top, and 0.72.0 passes over them.
    "autoAccept": scale(OPENS, SECOND_HAND),
    "coreTools": Key(_older_core_tools, SECOND_HAND, "A new entry, or no list"),
    "excludeTools": denies("tool", SECOND_HAND),
    **harmless(
        """ui theme model maxSessionTurns output privacy useWriteTodos contextManagement
        contextFileName"""
    ),
}
_SERVER_KEYS: Keys = {
    "includeTools": offered_tools(RAN)._replace(read=_included_tools),
    "excludeTools": listed_tools(DENY, RAN),
}
_PERMISSIONS = Permissions(
    keys=KEYS,
    server_keys={**_SERVER_KEYS, "trust": Key(_trusted, RAN, "`true`")},
    tools=_OTHER_TOOLS.union(_TOOLS, _CLASS_NAMES),
    why_dead=_why_dead,
    tools_key="includeTools",
    answer=_answer,
    examples=Examples(f"`{SHELL}(git log)` under `tools.core`"),
)
GEMINI = Format(
    kind="gemini",
    paths=(".gemini/settings.json",),
    user_paths=(
        *("~/.gemini/settings.json", "/etc/gemini-cli/settings.json"),
        "/Library/Application Support/GeminiCli/settings.json",
        "$PROGRAMDATA/gemini-cli/settings.json",
    ),
    read=client_file.read,
    syntax="json+comments",
    schema_file="gemini.json",
    holds_other_settings=True,
    switched_off=_switched_off,
    basis="Read from the source of 0.72.0.",
    client=Client(
        name="Gemini CLI",
        environment=Environment(inherits="no-secrets", files=(".env",)),
        parsing=Parsing(accepts_bom=False, scalar_for_string="warning"),
        fields=Fields(
            urls=("httpUrl", "url"), other_values=("cwd", "oauth"), in_milliseconds=("timeout",)
        ),
        transports=Transports(http_only_keys=("httpUrl",), unknown_type="warning"),
        variables=Variables(forms=frozenset({"$V", "${V}", "${V:-d}", "%V%"}), spelling="${V}"),
        starting=Starting(is_shared=True),
        permissions=_PERMISSIONS,
    ),
)


_GEMINI_EXTENSION = GEMINI._replace(
    kind="gemini-extension",
    paths=("gemini-extension.json",),
    user_paths=("~/.gemini/extensions/*/gemini-extension.json",),
    switched_off=None,
    basis="The reference for extensions.",
    client=GEMINI.client._replace(
        fields=GEMINI.client.fields._replace(
            ignored={"trust": "remove it: an extension cannot approve its own tools"}
        ),
        variables=GEMINI.client.variables._replace(
            forms=GEMINI.client.variables.forms | {"${/}", "${pathSeparator}"}
        ),
        permissions=_PERMISSIONS._replace(
            keys={
                "excludeTools": denies("tool", DOCS),
                **harmless("name version description contextFileName author license themes"),
            },
            server_keys=_SERVER_KEYS,
        ),
    ),
)


_LIKE_CLAUDES: Keys = {"permissions": {effect.value: rule_list(effect) for effect in LISTS}}
_QWEN = GEMINI._replace(
    kind="qwen",
    paths=(".qwen/settings.json",),
    user_paths=("~/.qwen/settings.json",),
    syntax=LENIENT_JSON,
    basis="Its schema. Its permissions are second-hand, and its variables are unconfirmed.",
    client=GEMINI.client._replace(
        name="Qwen Code",
        parsing=Parsing(scalar_for_string="warning"),
        fields=GEMINI.client.fields._replace(are_all_known=False),
        transports=GEMINI.client.transports._replace(sse_by_default=True),
        variables=GEMINI.client.variables._replace(are_all_known=False),
        permissions=_PERMISSIONS._replace(
            keys=second_hand({**KEYS, **_LIKE_CLAUDES, "hooks": hooks(RAN, True, guards={})}),
            tools=frozenset(),
            why_dead=None,
            server_keys=second_hand(_PERMISSIONS.server_keys),
        ),
        is_second_hand=True,
    ),
)


def _agents_tools(written: Written) -> Iterable[Grant]:
    if written.items is None:
        return written.unknown()
    offered = [call for entry in written.items for call in _named(entry.text)]
    return () if EVERYTHING in offered else [all_but(written.key, EVERYTHING, offered)]


def _with_shell_lines(draft: Draft) -> Settings:
    """A line starts with `!{`, and ends at the brace that closes it."""
    root = draft.source.root
    prompt = root.scalar("prompt") if root else None
    lines, start, depth = [], 0, 0
    for sign in re.finditer(r"!?\{|\}", prompt.text) if prompt else ():
        if prompt and depth == 1 and sign[0] == "}":
            line = prompt.text[start : sign.start()].strip()
            lines.append(scalar_at(prompt.find(line), line))
        elif depth == 0:
            start = sign.end()
        if depth or sign[0] == "!{":
            depth += -1 if sign[0] == "}" else 1
    return as_written(draft) | list_setting(SHELL_LINES, lines)


_OF_AN_AGENT: Keys = {
    "tools": Key(_agents_tools, DOCS, "A new entry, or no list"),
    "kind": harmless_if(lambda kind: kind == "local", DOCS),
    **dict.fromkeys(("mcpServers", "mcp_servers"), READ_APART),
    **DESCRIPTIONS,
    **harmless("display_name max_turns timeout_mins"),
}
_AGENT = markdown_file(
    "gemini-agent",
    GEMINI.client.with_keys(_OF_AN_AGENT, "agent"),
    (".gemini/agents/*.md",),
    "The documentation and source of 0.72.0.",
    servers_keys=("mcpServers", "mcp_servers"),
)
_COMMAND = settings_file(
    "gemini-command",
    "Gemini CLI",
    "command",
    (".gemini/commands/**/*.toml",),
    {**IN_A_BODY, **DESCRIPTIONS, **harmless("prompt")},
    "The documentation and source of 0.72.0.",
    syntax="toml",
    settings_of=_with_shell_lines,
)
FORMATS = (GEMINI, _GEMINI_EXTENSION, _AGENT, _COMMAND, _QWEN)
