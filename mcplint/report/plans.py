"""Launch plans, as `render` and `run --dry-run` print them."""

import json
import shlex
from typing import TypedDict

from mcplint.base.terminal import block, one_line
from mcplint.report import Masked, MaskedData


class McpConfig(TypedDict):
    mcpServers: dict[Masked, MaskedData]


class Plan(TypedDict):
    name: Masked
    mcp_config: McpConfig
    allowed_tools: list[Masked]
    system_prompt: Masked | None
    prompt: Masked | None
    argv: list[Masked]
    env: dict[Masked, Masked]
    cwd: Masked
    servers_cwd: Masked
    inherits_env: bool
    timeout: float


class RenderReport(TypedDict):
    version: int
    sessions: list[Plan]


def as_json(report: RenderReport) -> str:
    return json.dumps(report, indent=2) + "\n"


def as_text(report: RenderReport) -> str:
    return "\n".join(map(_plan, report["sessions"])) or "This pipeline has no prompt steps.\n"


def _plan(plan: Plan) -> str:
    basis = "mcplint's own" if plan["inherits_env"] else "built from nothing"
    variables = [one_line(f"{name}={shlex.quote(value)}") for name, value in plan["env"].items()]
    starts_them_elsewhere = plan["servers_cwd"] != plan["cwd"] and plan["mcp_config"]["mcpServers"]
    sections = {
        "Command": one_line(shlex.join(plan["argv"])),
        "Directory": one_line(plan["cwd"]),
        "Directory of its servers": plan["servers_cwd"] if starts_them_elsewhere else None,
        f"Environment ({basis})": "\n".join(variables) or "nothing is added",
        "MCP config": json.dumps(plan["mcp_config"], indent=2, ensure_ascii=False),
        "System prompt": plan["system_prompt"],
        "Prompt (on standard input)": plan["prompt"],
    }
    blocks = [f"--- {title}\n{block(text).rstrip()}\n" for title, text in sections.items() if text]
    return f"=== {one_line(plan['name'])}\n" + "".join(blocks)


OUTPUTS = {"text": as_text, "json": as_json}
