"""Gemini CLI."""

import json

from support.api import Use

from conformance.trial import (
    SERVERS,
    TOOLS,
    Client,
    EventStream,
    Model,
    nested,
    parts_of,
    run,
    some_calls,
)

_SETTINGS = ".gemini/settings.json"
_LISTS = ("allowed", "core", "exclude", "confirmationRequired", "includeTools", "excludeTools")
_NAMES = (
    *("run_shell_command", "read_file", "write_file", "mcp_db_erase", "mcp_db_*", "erase"),
    *(f"run_shell_command({start})" for start in ("alpha", "alpha one", "beta", "cat", "timeout")),
)
_OFFLINE = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "model": {"disableLoopDetection": True},
}


def _some_setting(chance):
    server = f"mcpServers>{chance.choice(SERVERS)}"
    lists = [*4 * ["allowed"], "core", "exclude", "confirmationRequired"]
    others = [
        *2 * [(f"{server}>trust", chance.random() < 0.8)],
        (f"{server}>{chance.choice(['includeTools', 'excludeTools'])}", chance.choice(TOOLS)),
        (f"mcp>{chance.choice(['allowed', 'excluded'])}", chance.choice(SERVERS)),
        ("general>defaultApprovalMode", chance.choice(["default", "auto_edit"])),
    ]
    of_a_list = f"tools>{chance.choice(lists)}", chance.choice(_NAMES)
    return of_a_list if chance.random() < 0.6 else chance.choice(others)


def _files(project, settings):
    servers = [(f"mcpServers>{name}", project.server(name)) for name in SERVERS]
    return {_SETTINGS: nested([*servers, *settings], lists=(*_LISTS, "excluded"))}


def _try_calls(project, calls, packages):
    project.write("../home/.gemini/settings.json", _OFFLINE)
    project.write("../home/.gemini/trustedFolders.json", {str(project.root): "TRUST_FOLDER"})
    model = Model(project, [_use(call) for call in calls])
    with model.serving(_Api) as api:
        command = [packages / ".bin/gemini", "--model=gemini-2.5-flash", "-p", "Go"]
        run(project, command, {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": api.url})
    return model.outcomes


def _use(call):
    tool, argument = parts_of(call)
    built_in = {
        "Bash": Use("run_shell_command", {"command": argument}),
        "Read": Use("read_file", {"file_path": argument}),
        "Write": Use("write_file", {"file_path": argument, "content": "new"}),
    }
    return built_in.get(tool) or Use(f"mcp_{tool}_{argument}", {})


class _Api(EventStream):
    def events(self, body, model):
        parts = [part for content in body["contents"] for part in content["parts"]]
        responses = [part["functionResponse"] for part in parts if "functionResponse" in part]
        reply = model.reply([json.dumps(each["response"]) for each in responses])
        part = {"text": reply}
        if isinstance(reply, Use):
            part = {"functionCall": {"name": reply.tool, "args": reply.arguments}}
        content = {"role": "model", "parts": [part]}
        return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


_PACKAGE = "@google/gemini-cli@0.72.0"
CLIENTS = (
    Client("Gemini CLI", _PACKAGE, _SETTINGS, _some_setting, _files, some_calls, _try_calls),
)
