"""VS Code, with the other files that can hold its settings, and Visual Studio."""

import re
from collections.abc import Iterable, Iterator

from mcplint.base.paths import folder_of, name_of
from mcplint.clients.common import LENIENT_JSON, in_vs_code, mentions
from mcplint.formats import client_file
from mcplint.formats.format import Format
from mcplint.formats.keys import (
    ALLOW,
    ASK,
    CLOSES,
    DOCS,
    HARMLESS,
    IN_A_CONTAINER,
    NOT_KNOWN,
    OPENS,
    READ_APART,
    SOURCE,
    UNKNOWN,
    allows,
    command_in,
    denies,
    entry_that_starts,
    guarding,
    harmless,
    scale,
    when_set_to,
)
from mcplint.formats.settings_file import settings_file
from mcplint.formats.shapes import mapping_at, scalar_at
from mcplint.formats.workspace import Workspace
from mcplint.model.calls import BASH, EVERYTHING, FETCH, Call, starting_with
from mcplint.model.client import (
    Client,
    Environment,
    Examples,
    Fields,
    Parsing,
    Permissions,
    Starting,
    Switch,
    Transports,
    Variables,
)
from mcplint.model.document import Document
from mcplint.model.grants import Grant, Key, Keys, Scale, Verdict, Written, rule
from mcplint.model.session import Session
from mcplint.syntax.tree import Entry, Node, Scalar, Sequence, entries_of, one_or_more_scalars
from mcplint.values.arguments import names
from mcplint.values.patterns import from_glob, from_regex
from mcplint.values.variables import EDITOR_NAMES

EDITORS_TOOLS = names(
    """codebase editFiles runCommands runTasks runTests runInTerminal terminalLastCommand usages
    githubRepo problems searchResults findTestFiles openSimpleBrowser vscodeAPI testFailure"""
)
_AGENTS_PREFIXES = (
    *("chat", "mcp", "github.copilot", "claudeCode", "claude-code", "chatgpt", "geminicodeassist"),
    *("cline", "roo-cline", "kilo-code", "amp", "continue", "cursor"),
)
_CLUES = (*(f'"{prefix}'.encode() for prefix in _AGENTS_PREFIXES), b"runOn", b"AutomaticTasks")
_REGEX = r"(?s)/(?P<pattern>.+)/(?P<flags>[a-z]*)"
_URL = r"(?:[\w*]+://)?(?P<host>[^/:]+)(?::[\d*]+)?(?P<path>/.*)?"


def _command(written: Written) -> Iterator[Grant]:
    """The start of a command, or a `/regular expression/`. `false` asks, whatever allows it."""
    key, value = written.key, written.value
    approves = value.value.get("approve") if isinstance(value.value, dict) else value.value
    if not isinstance(approves, bool):
        yield from written.unknown()
        return
    calls, is_exact = starting_with(key.text), True
    if regex := re.fullmatch(_REGEX, key.text):
        patterns, is_exact = from_regex(regex["pattern"])
        calls = tuple(Call(BASH, pattern) for pattern in patterns)
        is_exact = is_exact and not (approves and regex["flags"])
    scope = f"Bash({key.text})" if regex and calls != (Call(BASH),) else ""
    is_of_the_whole_line = value.text_at("matchCommandLine") == "true"
    grant = rule(ALLOW if approves else ASK, key, *calls, scope=scope)
    yield grant._replace(is_certain=is_exact)
    if approves and is_of_the_whole_line:  # then any other command may follow it
        yield Grant("other", ALLOW, "the whole line", key)


def _url(written: Written) -> Iterable[Grant]:
    url, approves = re.fullmatch(_URL, written.key.text), written.value.value
    if url is None or not isinstance(approves, bool):
        return written.unknown()
    host = Call(FETCH, from_glob(url["host"].lower()))
    grant = rule(ALLOW if approves else ASK, written.key, host, scope=f"{FETCH}({url[0]})")
    return [grant._replace(is_certain=url["path"] in (None, "/", "/*"))]


def _inputs(written: Written) -> Iterator[Grant]:
    items = written.value.items if isinstance(written.value, Sequence) else []
    for number, item in enumerate(items):
        name = item.text_at("id") or str(number)
        yield Grant("other", ASK, name, item.scalar("id") or written.key)
        yield from written.below(name, Entry(written.key, item)).unknown()


def _of_inputs(before: list[Grant], after: list[Grant]) -> Verdict:
    is_one_new = {each.scope for each in after} - {each.scope for each in before}
    return Verdict("unknown" if is_one_new else None)


def _in_force(session: Session, grants: list[Grant]) -> Iterator[Grant]:
    """An editor asks for an input only when a server names it."""
    texts = " ".join(server.text for server in session.servers.values())
    named, declared = set(re.findall(r"\$\{input:([^}]*)\}", texts)), set()
    for grant in grants:
        if "inputs" not in grant.keys:
            yield grant
            continue
        name, *_ = (*grant.keys[grant.keys.index("inputs") + 1 :], grant.scope)
        declared.add(name)
        if name in named:
            yield grant
    for name in sorted(named - declared):
        yield Grant("other", UNKNOWN, name, scalar_at(session.span, name), ("undeclared inputs",))


def _has_grants_or_faults(document: Document) -> bool:
    """These files are mostly about other things."""
    has_faults = document.source.unparsed or document.misplaced or document.violations
    return bool(document.servers or has_faults or any(each.grants for each in document.sessions))


def _tasks(written: Written) -> Iterator[Grant]:
    """Those that start when the folder opens, and those that these depend on."""
    tasks = written.value.items if isinstance(written.value, Sequence) else []
    by_label: dict[str, list[Node]] = {}
    for task in tasks:
        by_label.setdefault(task.text_at("label") or f"npm: {task.text_at('script')}", []).append(
            task
        )
    started = list(filter(_starts_with_the_folder, tasks))
    for task in started:
        for label in one_or_more_scalars(task.get("dependsOn")):
            started += by_label.pop(label.text, [])
        fields = {name: each for name, each in entries_of(task).items() if name not in _OF_ITS_LOOK}
        command = _command_of(task) or scalar_at(task.span, task.text_at("label") or "a task")
        yield from entry_that_starts(written, mapping_at(task.span, fields), _FOLDER_OPENS, command)
    for name, entry in written.siblings.items() if started else ():
        if name not in ("tasks", "version"):  # such as `options`, which hold for every task
            yield from written.below(name, entry).unknown()


def _starts_with_the_folder(task: Node) -> bool:
    options = task.get("runOptions")
    return options is not None and (options.text_at("runOn") or "default").lower() != "default"


def _command_of(task: Node) -> Scalar | None:
    if script := task.scalar("script"):
        return scalar_at(script.span, f"npm run {script.text}")
    command, args = task.scalar("command"), task.get("args")
    rest = command_in(args) if args else None
    return scalar_at(command.span, f"{command.text} {rest.text}") if command and rest else command


def _lifecycle(written: Written) -> Iterator[Grant]:
    """A text, a list of words, or several of those by name."""
    when = IN_A_CONTAINER
    if written.keys[-1] == "initializeCommand":
        when = "the folder opens in a container, and on the host"
    for node in [each.value for each in entries_of(written.value).values()] or [written.value]:
        if command := command_in(node):
            yield Grant("hook", ALLOW, command.text, command, when=when)
        elif node.value:
            yield from written._replace(value=node).unknown()


_FOLDER_OPENS = "the folder opens"
_OF_ITS_LOOK = ("presentation", "problemMatcher", "group", "detail", "icon", "isBackground")
_TASKS: Keys = {"tasks": Key(_tasks, SOURCE, "A task with `runOn: folderOpen`"), "*": HARMLESS}
_INPUTS = Key(_inputs, DOCS, "", judge=_of_inputs)
_BESIDE_SERVERS: Keys = {
    "servers": READ_APART,
    "inputs": _INPUTS,
    "sandbox": {
        "filesystem": {
            "allowWrite": allows("write", DOCS),
            "denyRead": denies("read", DOCS),
            "denyWrite": denies("write", DOCS),
        },
        "network": {"allowedDomains": allows("host", DOCS), "deniedDomains": denies("host", DOCS)},
    },
}
_APPROVES_ALL = scale(OPENS, DOCS, also=when_set_to("true", EVERYTHING, priority=1))
_SETTINGS: Keys = {
    "chat.tools.terminal.autoApprove": {"*": Key(_command, SOURCE, "A new `true`, or no `false`")},
    "chat.tools.urls.autoApprove": {"*": Key(_url, DOCS, "A new `true`, or no `false`")},
    "chat.tools.edits.autoApprove": {"*": guarding(scale(OPENS, DOCS))},
    "chat.tools.global.autoApprove": _APPROVES_ALL,
    "chat.tools.autoApprove": _APPROVES_ALL,
    "task.allowAutomaticTasks": scale(Scale((("off",), ("on",)), usual="off"), SOURCE),
    "mcp": _BESIDE_SERVERS,
    **harmless(
        """github.copilot.enable github.copilot.editor.* github.copilot.nextEditSuggestions.*
        github.copilot.inlineSuggest.* github.copilot.chat.*.instructions
        github.copilot.chat.codeGeneration.* github.copilot.chat.localeOverride chat.editor.*
        chat.font* chat.commandCenter.* chat.agent.maxRequests chat.instructionsFilesLocations
        chat.useAgentsMdFile chat.useNestedAgentsMdFiles chat.promptFiles"""
    ),
    **{f"{prefix}.*": NOT_KNOWN for prefix in _AGENTS_PREFIXES},
    "chat": NOT_KNOWN,
    "*": HARMLESS,
}
_PERMISSIONS = Permissions(
    keys=_BESIDE_SERVERS,
    server_keys={"sandboxEnabled": scale(CLOSES, DOCS)},
    in_force=_in_force,
    examples=Examples('`"git log": true`', '`"https://docs.example.com": true`'),
)


def _is_in_a_solution(workspace: Workspace, path: str) -> bool:
    names = workspace.names_in(folder_of(path)) or ()
    return name_of(path) != ".mcp.json" or any(name.endswith((".sln", ".slnx")) for name in names)


def _is_not_for_claude(document: Document) -> bool:
    """Claude Code reads a `.mcp.json` too, and takes its servers from another key."""
    keys = entries_of(document.source.root)
    return name_of(document.path) != ".mcp.json" or ("servers" in keys and "mcpServers" not in keys)


_VS_CODE = Format(
    kind="vscode",
    paths=(".vscode/mcp.json",),
    user_paths=in_vs_code("mcp.json", "profiles/*/mcp.json"),
    read=client_file.read,
    syntax=LENIENT_JSON,
    servers_key="servers",
    schema_file="vscode.json",
    basis="Its MCP configuration reference, and its source.",
    client=Client(
        name="VS Code",
        environment=Environment(inherits="all"),
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(
            other_values=("cwd", "envFile", "oauth"),
            sandbox_switch=Switch("sandboxEnabled", "true"),
        ),
        transports=Transports(
            trims_url=False,
            tries_both=True,
            unknown_type="warning",
            schemes=("http", "https", "unix", "pipe"),
        ),
        variables=Variables(
            forms=frozenset({"${env:V}", "${input:V}", "${scope:V}"})
            | {"${" + name + "}" for name in EDITOR_NAMES},
            spelling="${env:V}",
        ),
        starting=Starting(expands_tilde=True, is_shared=True),
        permissions=_PERMISSIONS,
    ),
)


_WORKSPACE = _VS_CODE._replace(
    kind="code-workspace",
    paths=("*.code-workspace",),
    user_paths=(),
    has_clue=mentions(*_CLUES),
    accepts=_has_grants_or_faults,
    servers_within=("settings", "mcp"),
    client=_VS_CODE.client.with_keys({"settings": _SETTINGS, "tasks": _TASKS, "*": HARMLESS}),
    basis="The source of VS Code.",
)


_IN_A_CONTAINER: Keys = {"vscode": {"mcp": _BESIDE_SERVERS, "settings": _SETTINGS, "*": HARMLESS}}
_DEV_CONTAINER = _WORKSPACE._replace(
    kind="devcontainer",
    paths=(
        ".devcontainer.json",
        ".devcontainer/devcontainer.json",
        ".devcontainer/*/devcontainer.json",
    ),
    has_clue=mentions(*_CLUES, b'Command"'),
    servers_within=("customizations", "vscode", "mcp"),
    basis="The documentation of VS Code.",
    client=_VS_CODE.client.with_keys(
        {
            "customizations": {**_IN_A_CONTAINER, "*": HARMLESS},
            "overrideCommand": HARMLESS,
            "*Command": Key(_lifecycle, DOCS, "A new command"),
            "*": HARMLESS,
        }
    )._replace(
        variables=_VS_CODE.client.variables._replace(
            forms=_VS_CODE.client.variables.forms | {"${localEnv:V}", "${containerEnv:V}"},
            own_names=frozenset(
                {
                    *("localWorkspaceFolder", "localWorkspaceFolderBasename", "devcontainerId"),
                    *("containerWorkspaceFolder", "containerWorkspaceFolderBasename"),
                }
            ),
        ),
        starting=Starting(expands_tilde=True),  # a path in the container is the same for everyone
    ),
)


_VS_CODE_SETTINGS = _WORKSPACE._replace(
    kind="vscode-settings",
    paths=(".vscode/settings.json",),
    user_paths=in_vs_code("settings.json"),
    servers_within=("mcp",),
    doubt="VS Code may not read servers in `settings.json`",
    basis="Unconfirmed. It is deprecated for a user, and probably not read in a project.",
    client=_VS_CODE.client.with_keys(_SETTINGS)._replace(is_second_hand=True),
)


_VISUAL_STUDIO = Format(
    kind="visual-studio",
    paths=(".mcp.json", ".vs/mcp.json"),
    user_paths=("$USERPROFILE/.mcp.json",),
    is_in_place=_is_in_a_solution,
    accepts=_is_not_for_claude,
    read=client_file.read,
    syntax=LENIENT_JSON,
    servers_key="servers",
    schema_file="vscode.json",
    basis="Its documentation. Variables are unconfirmed.",
    client=Client(
        name="Visual Studio",
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(other_values=("cwd", "envFile", "oauth"), are_all_known=False),
        transports=Transports(unknown_type="warning", wrong_type="warning"),
        variables=Variables(
            forms=frozenset({"${input:V}"}),
            alternative="ask for the value with `${input:ID}`",
            are_all_known=False,
        ),
        starting=Starting(is_shared=True),
        permissions=Permissions(keys={"inputs": _INPUTS}, in_force=_in_force),
    ),
)


_TASKS_FILE = settings_file(
    "vscode-tasks", "VS Code", "tasks", (".vscode/tasks.json",), _TASKS, "Its source."
)._replace(has_clue=mentions(b"runOn"))
FORMATS = (_VS_CODE, _TASKS_FILE, _WORKSPACE, _DEV_CONTAINER, _VS_CODE_SETTINGS, _VISUAL_STUDIO)
