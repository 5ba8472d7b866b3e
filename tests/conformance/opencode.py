"""OpenCode."""

import json

from support.api import Use

from conformance.trial import HELD, SERVERS, Client, Model, nested, parts_of, run, some_calls

_SETTINGS = "opencode.json"
_PATTERNS = {
    "bash": ("*", "alpha", "alpha *", "alpha*", "alpha one *", "beta *", "* two", "cat *", "env *"),
    "read": ("*", "*.txt", "src/*", ".env", "*.env", "*a.??", "private/**"),
    "edit": ("*", "*.txt", "src/*", "new*", "docs/*.py"),
}
_NAMES = ("*", "bash", "read", "edit", "db_*", "db_erase", "*_lookup", "d*")
_SWITCHED_OFF = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")


def _some_setting(chance):
    tool, action = chance.choice(list(_PATTERNS)), chance.choice(["allow", "allow", "ask", "deny"])
    return chance.choice(
        [
            *5 * [(f"permission>{tool}>{chance.choice(_PATTERNS[tool])}", action)],
            *3 * [(f"permission>{chance.choice(_NAMES)}", action)],
            (f"agent>build>permission>{chance.choice(_NAMES)}", action),
            (f"tools>{chance.choice([*_NAMES, 'write'])}", action == "allow"),
        ]
    )


def _files(project, settings):
    lines = {name: project.server(name) for name in SERVERS}
    servers = [
        (f"mcp>{name}", {"type": "local", "command": [line["command"], *line["args"]]})
        for name, line in lines.items()
    ]
    return {_SETTINGS: nested([*servers, *settings])}


def _try_calls(project, calls, packages):
    """It would download `rg` and its plugin library, so it is given Codex's `rg` and a stub."""
    (project.bin / "rg").symlink_to(next(packages.glob("@openai/codex-*/vendor/*/codex-path/rg")))
    own_folder = project.home / ".config/opencode"
    (own_folder / "node_modules").mkdir(parents=True)
    library = {"dependencies": {"@opencode-ai/plugin": "*"}}
    project.write(own_folder / "package-lock.json", {"packages": {"": library}})

    model = Model(project, [_use(project, call) for call in calls])
    with model.serving() as api:
        settings = {
            "provider": {"anthropic": {"options": {"baseURL": f"{api.url}/v1", "apiKey": "dummy"}}},
            "experimental": {"continue_loop_on_deny": True},
        }
        env = {f"OPENCODE_DISABLE_{name}": "true" for name in _SWITCHED_OFF}
        env |= {"OPENCODE_CONFIG_CONTENT": json.dumps(settings), "PWD": str(project.root)}
        program = min(packages.glob("opencode-*-*/bin/opencode"))
        run(project, [program, "run", "--model=anthropic/claude-sonnet-4-5", "Go"], env)
    was_offered_no_tool = api.requests and not any(request.tools for request in api.requests)
    return [HELD] * len(calls) if was_offered_no_tool else model.outcomes


def _use(project, call):
    tool, argument = parts_of(call)
    path = str(project.root / argument)
    built_in = {
        "Bash": Use("bash", {"command": argument, "description": "A trial"}),
        "Read": Use("read", {"filePath": path}),
        "Write": Use("write", {"filePath": path, "content": "new"}),
    }
    return built_in.get(tool) or Use(f"{tool}_{argument}", {})


_PACKAGE = "opencode-ai@1.19.5"
CLIENTS = (Client("OpenCode", _PACKAGE, _SETTINGS, _some_setting, _files, some_calls, _try_calls),)
