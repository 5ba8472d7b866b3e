"""Codex."""

import json

from support.api import Use
from support.changes import as_bytes

from conformance.trial import (
    SERVERS,
    TOOLS,
    Client,
    EventStream,
    Model,
    nested,
    parts_of,
    run,
    some_command,
)

_SETTINGS = ".codex/config.toml"
_OFFLINE = """
    model = "scripted"
    model_provider = "scripted"
    check_for_update_on_startup = false
    analytics.enabled = false
    features.plugins = false
    projects."{root}".trust_level = "trusted"
    [model_providers.scripted]
    name = "scripted"
    base_url = "{url}/v1"
    wire_api = "responses"
"""


def _some_setting(chance):
    server, tool = f"mcp_servers>{chance.choice(SERVERS)}", chance.choice(TOOLS)
    mode = chance.choice(["approve", "approve", "prompt", "auto"])
    return chance.choice(
        [
            *3 * [(f"{server}>default_tools_approval_mode", mode)],
            *3 * [(f"{server}>tools>{tool}>approval_mode", mode)],
            (f"{server}>enabled_tools", tool),
            (f"{server}>disabled_tools", tool),
            (f"{server}>enabled", chance.random() < 0.5),
            ("sandbox_mode", chance.choice(["read-only", "workspace-write", "danger-full-access"])),
        ]
    )


def _files(project, settings):
    """`codex exec` never asks, whatever the file says."""
    servers = [(f"mcp_servers>{name}", project.server(name, required=True)) for name in SERVERS]
    given = [("approval_policy", "never"), *servers, *settings]
    return {_SETTINGS: as_bytes(_SETTINGS, nested(given, ("enabled_tools", "disabled_tools")))}


def _some_calls(chance):
    """Its file has no rules for commands, so each tool of each server is the whole trial."""
    tools = [f"mcp__{server}__{tool}" for server in SERVERS for tool in TOOLS]
    return [*tools, f"Bash({some_command(chance)})"]


def _try_calls(project, calls, packages):
    model = Model(project, [_use(call) for call in calls])
    with model.serving(_Api) as api:
        project.write("../home/.codex/config.toml", _OFFLINE.format(root=project.root, url=api.url))
        run(project, [packages / ".bin/codex", "exec", "--skip-git-repo-check", "Go"], {})
    return model.outcomes


def _use(call):
    tool, argument = parts_of(call)
    if tool == "Bash":
        return Use("exec_command", {"cmd": argument, "login": False})
    return Use(f"mcp__{tool} {argument}", {})


class _Api(EventStream):
    def events(self, body, model):
        outputs = [item for item in body["input"] if item.get("type") == "function_call_output"]
        reply = model.reply([json.dumps(item["output"]) for item in outputs])
        item = {"type": "message", "role": "assistant", "content": []}
        if isinstance(reply, Use):
            namespace, _, name = reply.tool.rpartition(" ")
            item = {"type": "function_call", "name": name, "namespace": namespace or None}
            item |= {"call_id": f"call_{len(outputs)}", "arguments": json.dumps(reply.arguments)}
        return [
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "response"}},
        ]


_PACKAGE = "@openai/codex@0.177.3"
CLIENTS = (Client("Codex", _PACKAGE, _SETTINGS, _some_setting, _files, _some_calls, _try_calls),)
