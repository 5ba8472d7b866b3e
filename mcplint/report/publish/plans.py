"""Masks launch plans."""

from typing import Any

from mcplint.analysis.secrets import redactor_of
from mcplint.app.render import RenderResult
from mcplint.launch.plan import LaunchPlan
from mcplint.report import Masked, MaskedData, publish
from mcplint.report.plans import Plan, RenderReport
from mcplint.report.publish import data
from mcplint.values.masking import Redactor


def render_report(result: RenderResult, show_secrets: bool = False) -> RenderReport:
    if show_secrets:
        return {"version": 1, "sessions": [_in_the_clear(plan) for plan in result.plans]}
    redactor = redactor_of(result.chosen_file.document)
    return {"version": 1, "sessions": [_masked(redactor, plan) for plan in result.plans]}


def _masked(redactor: Redactor, plan: LaunchPlan) -> Plan:
    servers: dict[Masked, MaskedData] = {
        publish.text(redactor, name): _server(redactor, entry)
        for name, entry in plan.mcp_config["mcpServers"].items()
    }
    env = {Masked(name): publish.value(redactor, text, name) for name, text in plan.env.items()}
    env |= {name: data.HIDDEN for name in env if name in plan.private_env}
    return {
        "name": publish.text(redactor, plan.name),
        "mcp_config": {"mcpServers": servers},
        "allowed_tools": [publish.value(redactor, tool) for tool in plan.allowed_tools],
        "system_prompt": _prompt(redactor, plan.system_prompt),
        "prompt": _prompt(redactor, plan.prompt),
        "argv": [_argument(redactor, word) for word in plan.argv],
        "env": env,
        "cwd": publish.path(plan.cwd),
        "servers_cwd": publish.path(plan.servers_cwd or plan.cwd),
        "inherits_env": plan.inherits_env,
        "timeout": plan.timeout,
    }


def _in_the_clear(plan: LaunchPlan) -> Plan:
    """The user has asked to see the secrets."""
    return {
        "name": Masked(plan.name),
        "mcp_config": {"mcpServers": plan.mcp_config["mcpServers"]},
        "allowed_tools": [Masked(tool) for tool in plan.allowed_tools],
        "system_prompt": None if plan.system_prompt is None else Masked(plan.system_prompt),
        "prompt": None if plan.prompt is None else Masked(plan.prompt),
        "argv": [Masked(word) for word in plan.argv],
        "env": {Masked(name): Masked(text) for name, text in plan.env.items()},
        "cwd": publish.path(plan.cwd),
        "servers_cwd": publish.path(plan.servers_cwd or plan.cwd),
        "inherits_env": plan.inherits_env,
        "timeout": plan.timeout,
    }


def _prompt(redactor: Redactor, prompt: str | None) -> Masked | None:
    return None if prompt is None else publish.text(redactor, prompt)


def _argument(redactor: Redactor, word: str) -> Masked:
    """Users' text is always joined to its flag by `=`. The other words are our own."""
    return publish.value(redactor, word) if "=" in word else Masked(word)


def _server(redactor: Redactor, entry: dict[str, Any]) -> MaskedData:
    command = entry.get("command", "")
    return {Masked(key): _field(redactor, key, value, command) for key, value in entry.items()}


def _field(redactor: Redactor, key: str, value: Any, command: str) -> MaskedData:
    if key == "headers":
        return {publish.text(redactor, name): data.HIDDEN for name in value}
    if key == "env":
        return {
            publish.text(redactor, name): publish.value(redactor, text, name)
            for name, text in value.items()
        }
    if key == "args":
        return data.arguments(redactor, value, command)
    return publish.value(redactor, value)
