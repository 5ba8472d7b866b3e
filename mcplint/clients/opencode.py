"""OpenCode, and Kilo Code, which shares its file from version 7."""

import posixpath
import shlex
from collections.abc import Iterator
from dataclasses import replace

from mcplint.base.paths import join, name_of
from mcplint.base.words import quote
from mcplint.clients.common import DISABLED, LENIENT_JSON, NOT_ENABLED, mentions, other_clients_keys
from mcplint.clients.front_matter.opening import markdown_file
from mcplint.formats import client_file
from mcplint.formats.draft import Draft
from mcplint.formats.format import Format, Inputs
from mcplint.formats.keys import (
    ALLOW,
    ASK,
    DECIDES_CALLS,
    DENY,
    DESCRIPTIONS,
    DOCS,
    HARMLESS,
    IN_A_BODY,
    NOT_KNOWN,
    RAN,
    READ_APART,
    SHELL_LINE,
    SOURCE,
    VARIABLES,
    allows,
    by_default,
    guarding,
    harmless,
    runs,
    runs_each,
    second_hand,
)
from mcplint.formats.settings_file import Settings, settings_file
from mcplint.formats.shapes import Entries, renamed, section, text_setting, with_command_split
from mcplint.formats.workspace import Workspace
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
    Dead,
    Examples,
    Fields,
    Names,
    Permissions,
    Starting,
    Transports,
    Variables,
)
from mcplint.model.decisions import (
    NOT_FOLLOWED,
    READ_ONLY,
    Answer,
    Place,
    Rules,
    each_part,
    strictest,
)
from mcplint.model.document import Document
from mcplint.model.grants import Grant, Key, Keys, Written, grants_in, rule, text_of
from mcplint.model.session import Session
from mcplint.syntax.tree import Entry, Mapping, Node, entries_of
from mcplint.values.arguments import names
from mcplint.values.patterns import ANY, NAME, ONE, from_glob, matches, split_at

_EFFECTS = {"allow": ALLOW, "true": ALLOW, "ask": ASK, "deny": DENY, "false": DENY}
_TOOLS = {
    "bash": (BASH,),
    "read": (READ,),
    "edit": (EDIT, WRITE),
    "webfetch": (FETCH,),
    "websearch": ("WebSearch",),
    "task": ("Agent",),
    "skill": ("Skill",),
}
OUTSIDE = "external_directory"
_EDITING_TOOLS = ("write", "patch", "multiedit")
_OTHER_TOOLS = names(
    f"glob grep list lsp question codesearch todoread todowrite doom_loop apply_patch {OUTSIDE}"
)
_NAMES_A_FILE = names("cd rm cp mv mkdir touch chmod chown cat")
_AGENTS = ("agent", "mode")


def _read(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    root = workspace.source(path, format.syntax).root
    servers = root.entries_at("mcp").get("servers") if root else None
    if servers and not _is_one_server(servers.value):
        format = _as_in_version_2(format)
    document = client_file.read(workspace, format, path, inputs)
    return replace(document, sessions=[each for one in document.sessions for each in by_agent(one)])


def by_agent(session: Session) -> list[Session]:
    """An agent with rules of its own is a session. The default agent's are the file's."""
    shared = {name: entry for name, entry in session.settings.items() if name not in _AGENTS}
    tables = {name: entry for name, entry in shared.items() if name in ("tools", "permission")}
    default = shared["default_agent"].value.value if "default_agent" in shared else "build"
    agents: dict[str, dict[str, Entry]] = {}
    for key in filter(session.settings.__contains__, _AGENTS):
        for name, entry in entries_of(session.settings[key].value).items():
            agents.setdefault(name, {})[key] = section(entry.key.span, key, {name: entry})
    sessions = [replace(session, settings=shared | agents.pop(str(default), {}))]
    for name, own in agents.items():
        if any(grants_in(own, _KEYS)):
            settings = tables | own
            sessions.append(replace(session, name=name, settings=settings, refines=session.name))
    return sessions


def _is_one_server(node: Node) -> bool:
    """In version 1, a server may happen to be named `servers`."""
    return any(node.scalar(field) for field in ("type", "url", "enabled"))


def _as_in_version_2(format: Format) -> Format:
    """It has the servers under `mcp.servers`, and another off switch."""
    fields = format.client.fields._replace(
        off_switch=DISABLED, ignored=other_clients_keys(DISABLED, None), are_all_known=False
    )
    return format._replace(
        servers_within=("mcp",),
        servers_key="servers",
        holds_other_settings=False,
        client=format.client._replace(fields=fields, is_second_hand=True),
    )


def _reshape(fields: Entries) -> Entries:
    return with_command_split(renamed(fields, {"environment": "env"}))


def _rules(written: Written) -> Iterator[Grant]:
    """`tools` is the older table. `permission` overrides its entries, which keep their places."""
    older, newer = written.siblings.get("tools"), written.siblings.get("permission")
    if newer and written.keys[-1] == "tools":
        return
    table: dict[str, Entry] = {}
    for name, entry in entries_of(older.value if older else None).items():
        table["edit" if name in _EDITING_TOOLS else name] = entry
    if newer:
        table |= entries_of(newer.value) if isinstance(newer.value, Mapping) else {"*": newer}
    for name, entry in table.items():
        patterns = entries_of(entry.value) if isinstance(entry.value, Mapping) else {"*": entry}
        for pattern, (key, value) in patterns.items():
            if effect := _EFFECTS.get(text_of(value)):
                calls = _calls_of(name, pattern)
                yield rule(effect, key, *calls, scope=_spelt(name, pattern, calls))
            else:
                yield from written.below(name, Entry(key, value)).unknown()


def _calls_of(name: str, pattern: str) -> list[Call]:
    """A server's tool is `SERVER_TOOL`. Both the name and the pattern take wildcards."""
    glob = from_glob(name, question_mark=ONE)
    if (glob, pattern) == (ANY, "*"):
        return [EVERYTHING]
    tools = [tool for own, known in _TOOLS.items() if matches(glob, own) for tool in known]
    if name not in _TOOLS:
        tools.append(other_tool(glob.replace(ANY, NAME)).tool)
    calls = [Call(tool, each) for tool in tools for each in _arguments(tool, pattern)]
    is_for_servers = pattern == "*" and name != OUTSIDE
    return calls + [server_call(*pair) for pair in split_at("_", glob) if is_for_servers]


def _arguments(tool: str, pattern: str) -> list[str]:
    """`git *` matches `git` too. A path starts at the top of the repository."""
    glob = from_glob(pattern, question_mark=ONE)
    if glob.endswith(f" {ANY}"):
        return [glob[:-2], glob]
    is_relative = tool in (READ, EDIT, WRITE) and not glob.startswith(ANY)
    return [f"./{glob}" if is_relative else glob]


def _spelt(name: str, pattern: str, calls: list[Call]) -> str:
    tool = calls[0].tool if name in _TOOLS else name
    return tool if pattern == "*" else f"{tool}({pattern})"


def _in_force(session: Session, grants: list[Grant]) -> Iterator[Grant]:
    """The last rule that matches decides, and an agent's come last. By default, nearly all runs."""
    yield by_default(ALLOW, session.span, EVERYTHING)
    secrets = [Call(READ, f"{ANY}.env"), Call(READ, f"{ANY}.env.{ANY}"), Call(OUTSIDE)]
    asks = by_default(ASK, session.span, *secrets)
    yield asks._replace(scope="Read(*.env)", but=(Call(READ, f"{ANY}.env.example"),))
    in_order = sorted(grants, key=lambda grant: grant.keys[0] in _AGENTS)
    yield from (grant._replace(priority=number) for number, grant in enumerate(in_order))


def _answer(rules: Rules, call: Call, place: Place) -> Answer:
    """It matches each command with its redirections, and asks about paths outside the project."""
    if call.tool in (READ, EDIT, WRITE):
        path = posixpath.relpath(place.absolute(call.argument), place.repository or "/")
        parts, paths = [rules.answer(call._replace(argument=f"./{path}"))], [call.argument]
    elif call.tool == BASH:
        from mcplint.values.shell import parse

        script = parse(call.argument)
        if not script.is_understood:
            return NOT_FOLLOWED
        commands = [each for each in script.commands if each.texts[:1] != ["cd"]]
        parts = [rules.answer(Call(BASH, each.with_redirects)) for each in commands]
        of_files = [each for each in script.commands if _NAMES_A_FILE & set(each.texts[:1])]
        paths = [text for each in of_files for text in each.texts[1:] if not text.startswith("-")]
    else:
        return each_part(rules, call, place)
    top = place._replace(project=place.repository or place.project)
    for path in paths:
        if not top.is_inside(path):
            folder = posixpath.dirname(place.absolute(path))
            parts.append(
                rules.answer(*(Call(OUTSIDE, f"{each}/*") for each in place.spellings(folder)))
            )
    return strictest(parts or [READ_ONLY])


def _why_dead(rule: Grant) -> Dead | None:
    [call, *others] = rule.calls
    is_a_bare_program = (
        call.tool == BASH and not others and call.argument.replace("-", "").isalnum()
    )
    if is_a_bare_program and rule.effect is not ALLOW:
        help = f"it takes the command only with no arguments: write {quote(f'{call.argument} *')}"
        return Dead(help, severity="note")
    return None


_RULES = Key(_rules, RAN, "A rule, or an order of rules, that allows more")
_TABLES: Keys = {"permission": _RULES, "tools": _RULES}
AGENT_KEYS: Keys = {
    **_TABLES,
    **harmless(
        "name description prompt model variant temperature top_p color steps maxSteps hidden"
    ),
}
_OF_A_COMMAND: Keys = {
    "agent": NOT_KNOWN._replace(counts_when_new=False),
    **harmless("subtask"),
    **DESCRIPTIONS,
}
_KEYS: Keys = {
    **_TABLES,
    "agent": {"*": AGENT_KEYS},
    "mode": {"*": AGENT_KEYS},
    "permissions": DECIDES_CALLS,
    "mcp": {"servers": READ_APART},
    "plugin": guarding(allows("plugin", DOCS)),
    "command": {"*": {"template": runs_each("it is used", RAN, SHELL_LINE), **_OF_A_COMMAND}},
    "shell": runs("a command is run", RAN),
    "formatter": {"*": {"command": runs("a file is edited", DOCS), "extensions": HARMLESS}},
    "lsp": {"*": {"command": runs("a file is opened", DOCS), "extensions": HARMLESS}},
    "provider": {"*": {"options": VARIABLES, **harmless("name models")}},
    **harmless(
        "instructions model small_model theme keybinds tui username logLevel compaction watcher"
    ),
}
_PERMISSIONS = Permissions(
    keys=_KEYS,
    tools=_OTHER_TOOLS.union(_TOOLS, _EDITING_TOOLS),
    why_dead=_why_dead,
    in_force=_in_force,
    answer=_answer,
    examples=Examples('`"bash": {"*": "ask", "git log *": "allow"}`'),
)
_OPENCODE_IGNORES = other_clients_keys(NOT_ENABLED, None)
_OPENCODE = Format(
    kind="opencode",
    paths=("opencode.json", "opencode.jsonc"),
    user_paths=tuple(
        f"{folder}/opencode/opencode.{suffix}"
        for folder in ("~/.config", "/etc", "/Library/Application Support", "$PROGRAMDATA")
        for suffix in ("json", "jsonc")
    ),
    read=_read,
    syntax=LENIENT_JSON,
    servers_key="mcp",
    reshape=_reshape,
    schema_file="opencode.json",
    tolerated_keys=tuple(_OPENCODE_IGNORES),
    holds_other_settings=True,
    basis="Its documentation, and the types in `@opencode-ai/sdk` 1.19.6. "
    "Version 2's `mcp.servers` is second-hand.",
    client=Client(
        name="OpenCode",
        names=Names(has_plain_tool_names=True),
        fields=Fields(
            other_values=("cwd", "oauth"),
            in_milliseconds=("timeout",),
            off_switch=NOT_ENABLED,
            ignored=_OPENCODE_IGNORES,
        ),
        transports=Transports(
            local_types=("local",),
            remote_types=("remote",),
            url_needs_type=True,
            command_needs_type=True,
            tries_both=True,
            may_stand_alone=frozenset({"disabled", "enabled"}),
            standing_alone="note",
        ),
        variables=Variables(forms=frozenset({"{env:V}", "{file:V}"}), spelling="{env:V}"),
        starting=Starting(command_is_a_list=True, is_shared=True),
        permissions=_PERMISSIONS,
    ),
)


_KILO = _OPENCODE._replace(
    kind="kilo",
    paths=("kilo.json", "kilo.jsonc"),
    user_paths=("~/.config/kilo/kilo.json", "~/.config/kilo/kilo.jsonc"),
    has_clue=mentions(b'"mcp', b'"permission', b"kilo.ai"),
    basis="Second-hand: from version 7 its file is like OpenCode's.",
    client=_OPENCODE.client.with_keys(second_hand(_KEYS))._replace(
        name="Kilo Code", is_second_hand=True
    ),
)


def _read_agent(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    """Its rules come after the project's. One with a built-in's name leaves that behind."""
    document = _ANY_AGENT.read(workspace, format, path, inputs)
    files = [join(document.project_folder, name) for name in _OPENCODE.paths]
    projects = [_read(workspace, _OPENCODE, each, {}) for each in filter(workspace.exists, files)]
    sessions = [session for project in projects for session in project.sessions]
    name = (document.source.root and document.source.root.text_at("name")) or name_of(path)[:-3]
    own = [session for session in sessions if session.name == name]
    rules = [each for one in own or sessions[:1] for each in one.grants if each.keys]
    inherited = [
        each._replace(priority=-1 / (each.priority + 2)) for each in rules if each.is_a_rule
    ]
    client = _BUILT_IN_AGENT if name in _BUILT_IN_AGENTS else format.client
    return replace(
        document,
        consulted={*document.consulted, *files},
        sessions=[replace(one, client=client, inherited=inherited) for one in document.sessions],
    )


def _loaded(draft: Draft) -> Settings:
    path = draft.workspace.files.relative(draft.path, draft.project_folder)
    return text_setting(draft.source.character(0), "code", shlex.quote(f"./{path}"))


_BUILT_IN_AGENTS = names("build plan general explore")
_IN_ITS_FILE: Keys = {
    **AGENT_KEYS,
    **DESCRIPTIONS,
    **dict.fromkeys(("mode", "disable"), NOT_KNOWN._replace(counts_when_new=False)),
}
_BUILT_IN_AGENT = _OPENCODE.client.with_keys(_IN_ITS_FILE, "built-in agent")
_ITS_LOADER = "The loader of 1.19.5."
_ANY_AGENT = markdown_file(
    "opencode-agent",
    _BUILT_IN_AGENT._replace(role="agent"),
    tuple(f".opencode/{folder}/**/*.md" for folder in ("agent", "agents", "mode", "modes")),
    _ITS_LOADER,
)
_OTHER_FILES = (
    _ANY_AGENT._replace(read=_read_agent, other_clients=(_BUILT_IN_AGENT,)),
    markdown_file(
        "opencode-command",
        Client("OpenCode").with_keys({**IN_A_BODY, **_OF_A_COMMAND}, "command"),
        (".opencode/command/**/*.md", ".opencode/commands/**/*.md"),
        _ITS_LOADER,
    ),
    settings_file(
        "opencode-plugin",
        "OpenCode",
        "plugin",
        tuple(
            f".opencode/{folder}/*.{ending}"
            for folder in ("plugin", "plugins", "tool", "tools")
            for ending in ("js", "ts")
        ),
        {"code": runs("OpenCode starts", SOURCE)},
        _ITS_LOADER,
        syntax="text",
        settings_of=_loaded,
    ),
)
FORMATS = (_OPENCODE, *_OTHER_FILES, _KILO)
