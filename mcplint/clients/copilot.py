"""GitHub Copilot: the servers of its CLI, its custom agents, its hooks and its settings."""

import re
from collections.abc import Iterable, Iterator

from mcplint.base.words import quote
from mcplint.clients.claude_code.keys import OF_A_PROJECT
from mcplint.clients.common import LENIENT_JSON, SHELL_FORMS
from mcplint.clients.front_matter import opening
from mcplint.formats import client_file
from mcplint.formats.client_file import project_folder
from mcplint.formats.filling import Scope
from mcplint.formats.format import Format, Inputs
from mcplint.formats.keys import (
    DOCS,
    FORMAT_VERSION,
    NOT_KNOWN,
    RAN,
    READ_APART,
    all_but,
    denies,
    entry_that_starts,
    harmless,
    hooks,
    offered_tools,
    runs,
)
from mcplint.formats.servers import read_server
from mcplint.formats.settings_file import settings_file
from mcplint.formats.shapes import entries_in
from mcplint.formats.workspace import Workspace
from mcplint.model.calls import BASH, EDIT, EVERYTHING, FETCH, READ, WRITE, Call, server_call
from mcplint.model.client import (
    Client,
    Fields,
    Parsing,
    Permissions,
    Starting,
    Transports,
    Variables,
)
from mcplint.model.decisions import READ_ONLY, Answer, Decision, Place, Rules, each_part
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.model.grants import Grant, Key, Keys, Written
from mcplint.model.session import Session
from mcplint.syntax.tree import Entry, Mapping, Scalar, Sequence, entries_of, scalars_of
from mcplint.values.patterns import ANY, literal

_TOOLS = {
    **dict.fromkeys(("execute", "shell", "bash", "powershell"), (BASH,)),
    **dict.fromkeys(("read", "notebookread"), (READ,)),
    **dict.fromkeys(("edit", "multiedit", "write", "notebookedit"), (EDIT, WRITE)),
    **dict.fromkeys(("web", "webfetch", "websearch"), (FETCH, "WebSearch")),
    **dict.fromkeys(("search", "grep", "glob"), ("Grep", "Glob")),
    **dict.fromkeys(("agent", "custom-agent", "task"), ("Agent",)),
    **dict.fromkeys(("todo", "todowrite", "vscode"), ()),
}


def _read_agent(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    """A tool must be in its server's `tools`, and in the agent's own `tools` too."""
    draft = opening.open_draft(workspace, format, path, _names_a_server)
    draft.project_folder = project_folder(format, path)
    root = draft.source.root
    if root is None:
        return draft.finish({})

    opening.note_misplaced_servers(draft, root)
    verdict = workspace.validation(draft.source, format.schema, format.client)
    for entry in root.entries_at(format.servers_key).values():
        draft.servers.append(read_server(entry, format.client, format.kind, verdict, Scope({})))
    if draft.servers and root.text_at("target") == "vscode":
        message = "`mcp-servers` has no effect with `target: vscode`"
        help = "remove `target`, or move the servers to `.vscode/mcp.json`"
        key = entries_of(root)[format.servers_key].key
        draft.ignored_settings.append(Fault(key.span, message, help))
    settings = opening.settings_of(draft)
    if not draft.servers:
        settings.pop("target", None)
    draft.add_session(servers={server.name: server for server in draft.servers}, settings=settings)
    draft.ignored_settings += _servers_left_out(draft.sessions[0])
    return draft.finish({})


def _servers_left_out(session: Session) -> Iterator[Fault]:
    """A name with no server before it may be that of any server's tool, outside the CLI."""
    listed = [entry.text for entry in _entries(session.settings.get("tools"))]
    has_bare_names = any("/" not in name and name.lower() not in _TOOLS for name in listed)
    for name, server in session.servers.items():
        if not has_bare_names and not any(
            session.rules_with(name).allowing(session.tools_of(name))
        ):
            message = f"the agent's `tools` leave out every tool of {quote(name)}"
            help = f"add {quote(f'{name}/*')} to `tools`, or remove the server"
            yield Fault(server.key.span, message, help)


def _names_a_server(tools: str) -> bool:
    """Unlike `github/*`, an editor's `search/codebase` is built in."""
    owners = re.findall(r"(?<![\w./-])([\w.-]+)/[\w*]", tools)
    return any(owner.lower() not in _TOOLS for owner in owners)


def _entries(tools: Entry | None) -> list[Scalar]:
    node = tools.value if tools else None
    return entries_in(node, lambda text: filter(None, map(str.strip, text.split(","))))


def _calls_of(entry: str) -> list[Call]:
    owner, slash, tool = literal(entry).rpartition("/")
    if not slash:
        return [Call(name) for name in _TOOLS.get(entry.lower()) or [tool]]
    return [server_call(owner, ANY if tool == "*" else tool)]


def _offered(written: Written) -> Iterable[Grant]:
    if written.value.value in (None, "") or isinstance(written.value, Mapping):
        return written.unknown() if written.value.value else ()
    entries = [entry.text for entry in _entries(Entry(written.key, written.value))]
    offered = [call for entry in entries for call in _calls_of(entry)]
    return () if "*" in entries else [all_but(written.key, EVERYTHING, offered)]


def _answer(rules: Rules, call: Call, place: Place) -> Answer:
    answer = each_part(rules, call, place)
    reads_inside = call.tool == READ and place.is_inside(call.argument)
    return READ_ONLY if reads_inside and answer.decision is Decision.UNLISTED else answer


_OF_AN_AGENT = Permissions(
    keys={
        "tools": Key(_offered, RAN, "A new entry, or no list"),
        "hooks": hooks(DOCS, are_grouped=False, guards={"PreToolUse": 0}),
        "mcp-servers": READ_APART,
        **dict.fromkeys(("target", "agents"), NOT_KNOWN._replace(counts_when_new=False)),
        **harmless(
            """name description model argument-hint handoffs metadata infer user-invocable
            user-invokable disable-model-invocation hidden mode"""
        ),
    },
    server_keys={"tools": offered_tools(DOCS, stars="alone", if_empty="all")},
    tools_key="tools",
    servers_run_unasked=True,
    answer=_answer,
    ends_with_its_file=True,
)
_COPILOT_IGNORES = dict.fromkeys(
    ("alwaysAllow", "autoApprove"), "approve tools with `--allow-tool`"
)
_CLI = Format(
    kind="copilot-cli",
    paths=(".github/mcp.json", ".copilot/mcp-config.json"),
    user_paths=("~/.copilot/mcp-config.json",),
    read=client_file.read,
    syntax=LENIENT_JSON,
    wrapper_is_optional=True,
    more_fields=("cwd", "timeout", "tools"),
    tolerated_keys=tuple(_COPILOT_IGNORES),
    basis="Its documentation. Variables and an off switch are unconfirmed.",
    client=Client(
        name="Copilot CLI",
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(
            other_values=("cwd",),
            in_milliseconds=("timeout",),
            ignored=_COPILOT_IGNORES,
            are_all_known=False,
        ),
        transports=Transports(local_types=("local", "stdio"), unknown_type="warning"),
        variables=Variables(forms=SHELL_FORMS, spelling="${V}", are_all_known=False),
        starting=Starting(is_shared=True),
        permissions=Permissions(
            server_keys={"tools": offered_tools(RAN, stars="alone")},
            tools_key="tools",
            answer=_answer,
        ),
    ),
)


_COPILOT_AGENT = Format(
    kind="copilot-agent",
    paths=(".github/agents/**/*.md", "*.agent.md"),
    user_paths=("~/.copilot/agents/*.md",),
    read=_read_agent,
    syntax="front_matter",
    servers_key="mcp-servers",
    schema_file="copilot-agent.json",
    basis="GitHub's reference for custom agents.",
    client=Client(
        name="Copilot",
        role="agent",
        fields=Fields(other_values=("cwd",)),
        transports=Transports(
            local_types=("local", "stdio"), unknown_type="warning", wrong_type="warning"
        ),
        variables=Variables(
            forms=frozenset({"$V", "${V}", "${V:-d}"}),
            spelling="${V}",
            secret_spelling="${{ secrets.COPILOT_MCP_V }}",
            contexts=("secrets", "vars"),
            secret_prefix="COPILOT_MCP_",
        ),
        starting=Starting(is_shared=True),
        permissions=_OF_AN_AGENT,
    ),
)


def _scripts(written: Written) -> Iterator[Grant]:
    """One with no trigger waits for a click."""
    for script in written.value.items if isinstance(written.value, Sequence) else ():
        command = script.scalar("command")
        for trigger in scalars_of(script.get("triggers")):
            yield from entry_that_starts(written, script, trigger.text, command or trigger)


_APPROVE = {"preToolUse": 0, "PreToolUse": 0, "permissionRequest": 9, "PermissionRequest": 9}
_EVENTS = """sessionStart sessionEnd userPromptSubmitted preToolUse postToolUse postToolUseFailure
    permissionRequest agentStop subagentStart subagentStop errorOccurred preCompact notification
    SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop
    PermissionRequest SubagentStart SubagentStop ErrorOccurred PreCompact Notification"""
HOOKS = hooks(RAN, are_grouped=False, guards=_APPROVE, events=_EVENTS)
_OF_HOOKS: Keys = {
    "hooks": HOOKS,
    "version": FORMAT_VERSION,
    "disableAllHooks": OF_A_PROJECT["disableAllHooks"],
}
_OTHER_FILES = (
    settings_file(
        "copilot-hooks",
        "Copilot",
        "hooks",
        (".github/hooks/**/*.json",),
        _OF_HOOKS,
        "Its documentation, and measured on 1.0.102.",
    ),
    settings_file(
        "copilot-settings",
        "Copilot CLI",
        "settings",
        (
            ".github/copilot/settings.json",
            ".github/copilot/settings.local.json",
            ".github/lsp.json",
        ),
        {
            **_OF_HOOKS,
            **{key: OF_A_PROJECT[key] for key in ("enabledPlugins", "extraKnownMarketplaces")},
            "deniedUrls": denies("host", DOCS),
            "disabledMcpServers": denies("server", DOCS),
            "disabledSkills": denies("other", DOCS),
            "lspServers": {"*": {"command": runs("a file of its language is opened", DOCS)}},
            **harmless("model effortLevel companyAnnouncements"),
        },
        "Its documentation.",
    ),
    settings_file(
        "copilot-app",
        "Copilot",
        "app",
        (".github/github-app.yml", ".github/copilot-desktop.yml"),
        {"scripts": Key(_scripts, DOCS, "A new script with a trigger"), **harmless("instructions")},
        "Its documentation.",
        syntax="yaml",
    ),
)
FORMATS = (_CLI, _COPILOT_AGENT, *_OTHER_FILES)
