"""Cursor: its servers, hooks, permissions, sandbox, cloud machines and agents."""

import re

from mcplint.clients.common import LENIENT_JSON
from mcplint.clients.front_matter.opening import markdown_file
from mcplint.formats import client_file
from mcplint.formats.client_file import project_folder
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format, Inputs
from mcplint.formats.keys import (
    ALLOW,
    CLOSES,
    DECIDES_CALLS,
    DENY,
    DESCRIPTIONS,
    DOCS,
    FORMAT_VERSION,
    NO_SANDBOX,
    SECOND_HAND,
    allows,
    denies,
    harmless,
    hooks,
    paths_in_a_glob,
    risky,
    rules,
    runs_each,
    scale,
)
from mcplint.formats.settings_file import settings_file
from mcplint.formats.workspace import Workspace
from mcplint.model.calls import BASH, EDIT, FETCH, READ, WRITE, Call, server_call, starting_with
from mcplint.model.client import (
    Client,
    Dead,
    Environment,
    Examples,
    Fields,
    NamePattern,
    Names,
    Parsing,
    Permissions,
    Starting,
    Transports,
    Variables,
)
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.model.grants import Grant, Keys, Scale
from mcplint.syntax.tree import entries_of, scalars_of
from mcplint.values.patterns import ANY, from_glob

_TOO_LONG = "leaves little room: Cursor may drop a tool if both names come to over 60 characters"
_RULE = r"(?s)(?P<tool>\w+)\((?P<limit>.+)\)"
_SERVER_AND_TOOL = r"(?P<server>[^:,()]+):(?P<tool>[^:,()]+)"
_MEANT_FOR_A_SERVER = r"(?i)\s*mcp[(_:]"


def _calls_of(text: str) -> list[Call]:
    """`Shell(git)` is about every command of that program, and `Shell(git:push *)` about some."""
    parts = re.fullmatch(_RULE, text)
    tool, limit = (parts["tool"], parts["limit"]) if parts else ("", "")
    if tool == "Shell":
        program, _, arguments = map(from_glob, limit.partition(":"))
        alone = [Call(BASH, program)] if arguments in ("", ANY) else []
        return alone if program == ANY else [*alone, Call(BASH, f"{program} {arguments or ANY}")]
    if tool in ("Read", "Write"):
        return paths_in_a_glob((READ,) if tool == "Read" else (EDIT, WRITE), limit)
    if tool == "WebFetch":
        return [Call(FETCH, from_glob(limit.lower()))]
    if tool == "Mcp" and (names := re.fullmatch(_SERVER_AND_TOOL, limit)):
        return [server_call(*(from_glob(name.strip()) for name in names.groups()))]
    return []


def _why_dead(rule: Grant) -> Dead | None:
    if _calls_of(rule.node.text) or re.match(_MEANT_FOR_A_SERVER, rule.node.text):
        return None
    help = "write `Shell(PROGRAM)`, `Read(PATH)`, `Write(PATH)` or `WebFetch(HOST)`"
    return Dead(help, severity="warning")


def _read_cli(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    """Its servers are those of `.cursor/mcp.json`."""
    draft = Draft(workspace, format, path)
    draft.project_folder = project_folder(format, path)
    if root := draft.source.root:
        draft.include(draft.source, format)
        lists = root.entries_at("permissions").values()
        for entry in (entry for each in lists for entry in scalars_of(each.value)):
            if re.match(_MEANT_FOR_A_SERVER, entry.text) and not _calls_of(entry.text):
                message = f"{format.client.name} is not known to read a rule of this form"
                help = "write `Mcp(SERVER:TOOL)`, with `*` for any server or tool"
                draft.ignored_settings.append(Fault(entry.span, message, help))
        draft.add_session(servers={}, settings=entries_of(root), complete=False)
    return draft.finish(inputs)


_CLI_KEYS: Keys = {
    "permissions": {
        effect.value: rules(effect, _calls_of, SECOND_HAND) for effect in (ALLOW, DENY)
    },
    "approvalMode": DECIDES_CALLS,
    **harmless("version editor model"),
}
SERVERS = Format(
    kind="cursor",
    paths=(".cursor/mcp.json",),
    user_paths=("~/.cursor/mcp.json",),
    read=client_file.read,
    syntax=LENIENT_JSON,
    schema_file="cursor.json",
    basis="Copies of its documentation, and users' reports. "
    "Comments and trailing commas are accepted for want of evidence.",
    client=Client(
        name="Cursor",
        names=Names(patterns=(NamePattern(r"(?s).{0,40}", "note", _TOO_LONG),)),
        environment=Environment(inherits="all"),
        parsing=Parsing(scalar_for_string="warning"),
        fields=Fields(other_values=("envFile", "auth")),
        transports=Transports(
            remote_types=("http", "sse", "streamable-http", "streamableHttp"),
            unknown_type="warning",
            wrong_type="warning",
        ),
        variables=Variables(
            forms=frozenset(
                {
                    "${env:V}",
                    "${userHome}",
                    "${pathSeparator}",
                    "${/}",
                    "${workspaceFolder}",
                    "${workspaceFolderBasename}",
                }
            ),
            spelling="${env:V}",
        ),
        starting=Starting(splits_command=True, is_shared=True),
    ),
)


_CURSOR_CLI = Format(
    kind="cursor-cli",
    paths=(".cursor/cli.json", ".cursor/cli-config.json"),
    user_paths=("~/.cursor/cli-config.json",),
    read=_read_cli,
    syntax=LENIENT_JSON,
    servers_key="",
    schema_file="cursor-cli.json",
    basis="Second-hand.",
    client=Client(
        name="Cursor CLI",
        transports=Transports(schemes=()),
        is_second_hand=True,
        permissions=Permissions(
            keys=_CLI_KEYS,
            why_dead=_why_dead,
            examples=Examples("`Shell(git)`", "`WebFetch(docs.example.com)`"),
        ),
    ),
)


_GIVE_A_VERDICT = ("preToolUse", "beforeShellExecution", "beforeMCPExecution", "beforeReadFile")
_EVENTS = """sessionStart sessionEnd preToolUse postToolUse postToolUseFailure subagentStart
    subagentStop beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution
    beforeReadFile afterFileEdit beforeSubmitPrompt preCompact stop afterAgentResponse
    afterAgentThought beforeTabFileRead afterTabFileEdit workspaceOpen"""
_GUARDS = dict.fromkeys(_GIVE_A_VERDICT, 0)
HOOKS = hooks(DOCS, are_grouped=False, guards=_GUARDS)
"""A plugin's, which may be written for another client too."""
_SANDBOXES = Scale(
    (("workspace_readonly",), ("workspace_readwrite",), ("insecure_none",)), "workspace_readwrite"
)
_ON_A_MACHINE = runs_each("a cloud agent's machine starts", SECOND_HAND)
_OTHER_FILES = (
    settings_file(
        "cursor-hooks",
        "Cursor",
        "hooks",
        (".cursor/hooks.json",),
        {
            "hooks": hooks(DOCS, False, _GUARDS, events=_EVENTS, needs_a_version=True),
            "version": FORMAT_VERSION,
        },
        "A copy of its documentation.",
    ),
    settings_file(
        "cursor-settings",
        "Cursor",
        "settings",
        tuple(
            f".cursor/{name}.json"
            for name in ("permissions", "sandbox", "environment", "worktrees")
        ),
        {
            "mcpAllowlist": rules(ALLOW, lambda text: _calls_of(f"Mcp({text})"), SECOND_HAND),
            "terminalAllowlist": rules(ALLOW, starting_with, SECOND_HAND),
            "type": risky(scale(_SANDBOXES, SECOND_HAND), "insecure_none", NO_SANDBOX),
            "additionalReadwritePaths": allows("write", SECOND_HAND),
            "additionalReadonlyPaths": allows("read", SECOND_HAND),
            "networkPolicy": {
                "default": scale(Scale((("deny",), ("allow",)), "deny"), SECOND_HAND),
                "allow": allows("host", SECOND_HAND),
                "deny": denies("host", SECOND_HAND),
            },
            "install": _ON_A_MACHINE,
            "start": _ON_A_MACHINE,
            "repositoryDependencies": allows("credential", SECOND_HAND),
            "egressAllowlist": allows("host", SECOND_HAND),
            "setup-worktree*": runs_each("a worktree is made", SECOND_HAND),
        },
        "Second-hand.",
    ),
    markdown_file(
        "cursor-agent",
        Client("Cursor").with_keys(
            {"readonly": scale(CLOSES, SECOND_HAND), **DESCRIPTIONS, **harmless("is_background")},
            "agent",
        ),
        (".cursor/agents/**/*.md",),
        "Second-hand.",
    ),
)
FORMATS = (SERVERS, _CURSOR_CLI, *_OTHER_FILES)
