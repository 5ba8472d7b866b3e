"""A step that uses google-github-actions/run-gemini-cli, which approves every call of a tool."""

from mcplint.clients.ci.action_step import ActionStep, compare_inputs
from mcplint.clients.ci.agent import Agent
from mcplint.clients.ci.compared import scalar_at
from mcplint.clients.ci.job import Job, Step
from mcplint.model.jobs import Hidden
from mcplint.model.permissions import ALL_TOOLS, Effect, ToolRule
from mcplint.model.session import Session
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Sequence, entries_of, scalars_of
from mcplint.values.arguments import names

ACTION = "run-gemini-cli"

_HARMLESS_INPUTS = names("prompt gemini_model gemini_debug workflow_name")
_HARMLESS_SETTINGS = names("$schema model maxSessionTurns ui theme output")
_CHANGES_GEMINI = r"\.gemini/|\bgemini +(?:mcp|extensions?) "
_SHELL = "run_shell_command"
_OTHER_NAMES = {"ShellTool": _SHELL}


def read_gemini_action(action: ActionStep, job: Job, step: Step) -> None:
    format = job.agents.gemini
    agent = Agent(job, step, format)
    compare_inputs(action, agent, but={"settings", *_HARMLESS_INPUTS})
    text = action.input("settings")
    if text.text.strip():  # it overwrites the project's file
        root = agent.inline(text, Hidden.BOTH)
    else:
        root = agent.if_present(".gemini/settings.json", Hidden.BOTH)
    servers = agent.servers_in(root, is_checked_here=False)
    settings = _without_rules(entries_of(root))
    agent.compared.section("settings", settings, but={format.servers_key, *_HARMLESS_SETTINGS})

    rules = [
        ToolRule(Effect.ALLOW, name, ALL_TOOLS, server.key) for name, server in servers.items()
    ]
    if root or not text.text.strip():
        rules += _built_in_rules(root, action.uses)
    in_ci = agent.finish(action.uses.span, servers.values(), _CHANGES_GEMINI)
    session = Session(
        name=step.name,
        path=job.draft.path,
        client=format.client,
        servers=servers,
        tool_rules=rules,
        complete=False,  # an extension may bring more servers
        settings=agent.compared.entries(),
        in_ci=in_ci,
    )
    job.draft.sessions.append(session)


def _without_rules(settings: dict[str, Entry]) -> dict[str, Entry]:
    """A list of core tools is compared rule by rule. That there is one is compared here."""
    tools = settings.get("tools")
    core = entries_of(tools.value).get("core") if tools else None
    if tools is None or core is None or not isinstance(core.value, Sequence):
        return settings
    rest = entries_of(tools.value) | {"core": Entry(core.key, scalar_at(core.key.span, "a list"))}
    return settings | {"tools": Entry(tools.key, Mapping.of(tools.key.source, rest))}


def _built_in_rules(root: Node | None, uses: Scalar) -> list[ToolRule]:
    """Without a list of core tools it has them all, and the shell is the one that counts."""
    tools = root.get("tools") if root else None
    core = (tools.get("core") if tools else None) or (root.get("coreTools") if root else None)
    excluded = scalars_of(tools.get("exclude") if tools else None)
    excluded += scalars_of(root.get("excludeTools") if root else None)
    rules = [_rule(Effect.DENY, entry) for entry in excluded]
    if isinstance(core, Sequence):
        return rules + [_rule(Effect.ALLOW, entry) for entry in scalars_of(core)]
    return [*rules, ToolRule(Effect.ALLOW, None, _SHELL, uses)]


def _rule(effect: Effect, entry: Scalar) -> ToolRule:
    name, bracket, limit = entry.text.partition("(")
    return ToolRule(effect, None, _OTHER_NAMES.get(name, name) + bracket + limit, entry)
