"""A step that uses google-github-actions/run-gemini-cli, which approves every call of a tool."""

from mcplint.clients.ci.action_step import ActionStep, compare_inputs
from mcplint.clients.ci.agent import Agent
from mcplint.clients.ci.job import Job, Step
from mcplint.model.jobs import Hidden
from mcplint.model.session import Session
from mcplint.syntax.tree import entries_of
from mcplint.values.arguments import names

ACTION = "run-gemini-cli"

_HARMLESS_INPUTS = names("prompt gemini_model gemini_debug workflow_name")
_CHANGES_GEMINI = r"\.gemini/|\bgemini +(?:mcp|extensions?) "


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
    if root:
        agent.compared.section("settings", entries_of(root), but={format.servers_key})
    in_ci = agent.finish(servers.values(), _CHANGES_GEMINI)
    session = Session(
        name=step.name,
        path=job.draft.path,
        client=format.client,
        span=action.uses.span,
        servers=servers,
        settings=agent.compared.entries(),
        complete=False,  # an extension may bring more servers
        in_ci=in_ci,
    )
    job.draft.sessions.append(session)
