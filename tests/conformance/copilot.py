"""Copilot CLI."""

from support.api import Use
from support.changes import as_bytes

from conformance.trial import SERVERS, TOOLS, Client, Model, nested, parts_of, run, some_command

_SERVERS_FILE, _AGENT = ".github/mcp.json", ".github/agents/trial.agent.md"
_OF_AN_AGENT = (
    "read",
    "edit",
    "execute",
    "shell",
    "*",
    "db/*",
    "db/erase",
    "docs/lookup",
    "lookup",
)


def _some_setting(chance):
    return f"{chance.choice(SERVERS)}>tools", chance.choice([*3 * TOOLS, "*", "look*", "other"])


def _some_of_an_agent(chance):
    return (
        ("tools", chance.choice(_OF_AN_AGENT)) if chance.random() < 0.7 else _some_setting(chance)
    )


def _servers(project, settings):
    servers = [(name, project.server(name, type="local")) for name in SERVERS]
    return nested([*servers, *settings], lists=["tools"])


def _files(project, settings):
    return {_SERVERS_FILE: {"mcpServers": _servers(project, settings)}}


def _agents_file(project, settings):
    servers = _servers(project, settings)
    tools = {"tools": servers.pop("tools")} if "tools" in servers else {}
    servers = {
        name: {"tools": ["*"]} | fields for name, fields in servers.items()
    }  # it is required
    return {_AGENT: as_bytes(_AGENT, {"description": "A trial", "mcp-servers": servers, **tools})}


def _some_calls(chance):
    """Its files only say which tools there are."""
    tools = [f"mcp__{server}__{tool}" for server in SERVERS for tool in TOOLS]
    return [*tools, f"Bash({some_command(chance)})", "Read(a.txt)", "Write(new.txt)"]


def _try_calls(project, calls, packages):
    options = [
        "--allow-all-tools",
        *(["--agent=trial"] if (project.root / _AGENT).exists() else []),
    ]
    project.write("../home/.copilot/config.json", {"trustedFolders": [str(project.root)]})
    model = Model(project, [_use(project, call) for call in calls])
    with model.serving() as api:
        env = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": api.url,
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "claude-sonnet-4-5",
        }
        run(project, [packages / ".bin/copilot", "--no-auto-update", *options, "-p", "Go"], env)
    return model.outcomes


def _use(project, call):
    tool, argument = parts_of(call)
    path = str(project.root / argument)
    built_in = {
        "Bash": Use("bash", {"command": argument, "description": "A trial"}),
        "Read": Use("view", {"path": path}),
        "Write": Use("create", {"path": path, "file_text": "new"}),
    }
    return built_in.get(tool) or Use(f"{tool}-{argument}", {})


_CLI = Client(
    "Copilot CLI",
    "@github/copilot@1.0.102",
    _SERVERS_FILE,
    _some_setting,
    _files,
    _some_calls,
    _try_calls,
    approves=True,
)
CLIENTS = (
    _CLI,
    _CLI._replace(
        name="Copilot CLI, as an agent",
        path=_AGENT,
        some_setting=_some_of_an_agent,
        files=_agents_file,
    ),
)
