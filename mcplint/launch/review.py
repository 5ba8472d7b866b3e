"""The launch plan of a review, which must stay read-only."""

from collections.abc import Mapping
from typing import Any

from mcplint.analysis.reach import variables_passed
from mcplint.launch.plan import (
    NO_FILE_MENTIONS,
    PREFACE,
    LaunchOptions,
    LaunchPlan,
    shared_argv,
    texts,
)
from mcplint.model.server import Server
from mcplint.model.session import ReviewOptions, Session
from mcplint.values.secret_names import is_secret_name
from mcplint.values.tools import grant_for
from mcplint.values.variables import is_gitlab_name

READ_ONLY_TOOLS = ("Read", "Grep", "Glob")
AGENT_TOOLS = ("Task", "Agent")

DENIED_TOOLS = (
    # gitlab-reviewer's own list.
    "WebFetch",
    "Bash",
    "Edit",
    "Write",
    "NotebookEdit",
    "WebSearch",
    *AGENT_TOOLS,
    "SlashCommand",
    "Skill",
    # These need no permission, so `dontAsk` does not stop them. They write files, make
    # branches, reach other sessions, or read from servers whose tools are not granted.
    "CronCreate",
    "CronDelete",
    "CronList",
    "EnterWorktree",
    "ExitWorktree",
    "ListAgents",
    "ListMcpResourcesTool",
    "ReadMcpResourceDirTool",
    "ReadMcpResourceTool",
    "ReportFindings",
    "ScheduleWakeup",
    "SendMessage",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskStop",
    "TaskUpdate",
    "ToolSearch",
    "Workflow",
)

FLAGS = (
    "--permission-mode",
    "dontAsk",
    "--restricted",
    "--setting-sources=",  # or the reviewed folder's hooks and `env` would apply
    "--disable-slash-commands",
    "--no-session-persistence",
)

_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "ALL_PROXY")
COMMON_VARIABLES = (
    *("HOME", "PATH", "TERM", "SHELL", "USER", "LANG", "LC_ALL", "TMPDIR"),
    *("NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"),
    *_PROXIES,
    *map(str.lower, _PROXIES),
    *("MCP_TIMEOUT", "MCP_TOOL_TIMEOUT"),
    *("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "CLAUDE_CODE_MAX_RETRIES"),
)
ANTHROPIC_VARIABLES = ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "ANTHROPIC_AUTH_TOKEN")
BEDROCK_VARIABLES = (
    *("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"),
    *("AWS_BEARER_TOKEN_BEDROCK", "AWS_PROFILE", "AWS_REGION", "AWS_DEFAULT_REGION"),
    *("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"),
    *("AWS_ROLE_ARN", "AWS_ROLE_SESSION_NAME", "AWS_WEB_IDENTITY_TOKEN_FILE"),
    *("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI"),
    *("AWS_CONTAINER_AUTHORIZATION_TOKEN", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"),
)

SERVERS_GET_OWN_ENV_ONLY = {"CLAUDE_CODE_MCP_ALLOWLIST_ENV": "1"}


_FAR_FROM_THE_REVIEW = "/"
"""`python -m` and `npx` load code from their folder, and from those above it."""
_SHORTEST_TOKEN = 8
_INSTRUCTIONS_HEADING = "The team's instructions for every review:"


def plan_review(session: Session, review: ReviewOptions, options: LaunchOptions) -> LaunchPlan:
    allowed_tools = _allowed_tools(session)
    argv = shared_argv(session, options, allowed_tools, review.claude_path)
    argv += _sandbox_flags(session, review, options)

    servers = session.servers.values()
    for_servers = {variable.text for server in servers for variable in variables_passed(server)}
    env = _environment(review, options.environ, for_servers)
    withheld = _gitlab_credentials(env, options.environ)
    return LaunchPlan(
        name=session.name,
        mcp_config={"mcpServers": {server.name: _entry(server) for server in servers}},
        allowed_tools=allowed_tools,
        system_prompt=None,
        prompt=_prompt(review, options),
        argv=argv,
        env={name: value for name, value in env.items() if name not in withheld},
        cwd=options.directory or session.directory,
        inherits_env=False,
        timeout=session.timeout,
        builtin_tools=frozenset(_built_in_tools(review)),
        private_env=frozenset(for_servers.difference(COMMON_VARIABLES)),
        withheld_env=tuple(name for name in withheld if not is_gitlab_name(name)),
        servers_cwd=_FAR_FROM_THE_REVIEW,
    )


def _prompt(review: ReviewOptions, options: LaunchOptions) -> str | None:
    """The team's instructions go first, so that a diff cannot pass for a part of them."""
    pieces = filter(None, [review.instructions, options.instructions_from_file])
    instructions = "\n\n".join(pieces).strip()
    if not instructions:
        return None if options.prompt is None else PREFACE + options.prompt
    return f"{PREFACE}{_INSTRUCTIONS_HEADING}\n{instructions}\n\n{options.prompt or ''}"


def _allowed_tools(session: Session) -> list[str]:
    """The session's rules as the CLI spells them. Agents need no permission."""
    rules = []
    for name, server in sorted(session.servers.items()):
        listed = [grant_for(name, tool.text) for tool in server.listed_tools]
        rules += listed or [grant_for(name)]
    built_in = [rule.scope for rule in session.grants if rule.is_a_rule]
    built_in.sort(key=lambda rule: not rule.startswith("WebFetch"))
    return rules + [tool for tool in built_in if tool not in AGENT_TOOLS]


def _built_in_tools(review: ReviewOptions) -> list[str]:
    tools = list(READ_ONLY_TOOLS)
    if review.commands:
        tools.append("Bash")
    if review.domains:
        tools.append("WebFetch")
    if review.use_agents:
        tools += AGENT_TOOLS
    return tools


def _sandbox_flags(session: Session, review: ReviewOptions, options: LaunchOptions) -> list[str]:
    built_in = _built_in_tools(review)
    denied = [*DENIED_TOOLS, *options.also_denied]
    flags = list(FLAGS)
    flags.append(f"--disallowedTools={','.join(tool for tool in denied if tool not in built_in)}")
    # `--tools` has stripped MCP tools in some versions. With servers it is used only where it
    # must be: `--restricted` removes Bash and WebFetch unless it names them.
    if review.commands or review.domains or not session.servers:
        flags.append(f"--tools={','.join(built_in)}")
    has_a_budget = (review.max_budget_usd or "").strip("0.") != ""
    if has_a_budget:
        flags.append(f"--max-budget-usd={review.max_budget_usd}")
    if review.bare:
        flags.append("--bare")
    return flags


def _entry(server: Server) -> dict[str, Any]:
    implied_type = "http" if server.url else "stdio"
    entry = {
        "type": server.type.text if server.type else implied_type,
        "command": server.command.text if server.command else None,
        "args": [argument.text for argument in server.args],
        "env": texts(server.env),
        "url": server.url.text if server.url else None,
        "headers": texts(server.headers),
    }
    return {field: value for field, value in entry.items() if value}


def _environment(
    review: ReviewOptions, environ: Mapping[str, str], for_servers: set[str]
) -> dict[str, str]:
    provider = ANTHROPIC_VARIABLES if review.bedrock is None else BEDROCK_VARIABLES
    names = [*COMMON_VARIABLES, *provider, *sorted(for_servers)]
    env = {name: environ[name] for name in names if name in environ}
    if review.bedrock is not None:
        env["CLAUDE_CODE_USE_BEDROCK"] = "1"
        for key in ("region", "profile"):
            if value := review.bedrock.get(key):
                env[f"AWS_{key.upper()}"] = value
    return env | dict(review.env) | SERVERS_GET_OWN_ENV_ONLY | NO_FILE_MENTIONS


def _gitlab_credentials(env: dict[str, str], environ: Mapping[str, str]) -> list[str]:
    """By name, and by value: a CI job's token is also in `CI_REGISTRY_PASSWORD`, for one."""
    tokens = [
        value
        for name, value in environ.items()
        if is_gitlab_name(name) and is_secret_name(name) and len(value) >= _SHORTEST_TOKEN
    ]
    return [
        name
        for name, value in env.items()
        if is_gitlab_name(name) or any(token in value for token in tokens)
    ]
