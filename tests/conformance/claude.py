"""Claude Code: a project's settings, and a skill or a subagent in that project."""

import json
import subprocess
from contextlib import closing

from support.api import Api, Use, calling

from conformance.trial import ASKED, DENIED, RAN, SERVERS, Client, parts_of, some_calls

SETTINGS, SKILL = ".claude/settings.json", ".claude/skills/trial/SKILL.md"
AGENT = ".claude/agents/trial.md"
_AGENTS_PROMPT = "You are on trial."
_COMMANDS = (
    *("alpha", "alpha:*", "alpha *", "alpha*", "alpha one", "alpha one:*", "alpha * two", "*"),
    *("beta:*", "beta one", "* one", "cat:*", "touch *", "timeout *", "env *", "alpha && beta"),
    *("alpha * | beta *", "* | alpha"),
)
_PATHS = (
    *("*.txt", "a.txt", "./.env", ".env", "/.env", "src/**", "/src/**", "src", "src/*", "**/*.py"),
    *("private/**", "new*", "docs/**/*.py", "!a.txt", "!*.py", "!src/a.*", "!new*.txt", "!.env"),
)
_TOOLS = (
    *("Bash", "Read", "Edit", "Write", "mcp__db", "mcp__db__*", "mcp__db__erase", "mcp__db__look*"),
    *("mcp__docs__lookup", "mcp__*__erase", "mcp__*"),
)
_WHOLE_TOOLS = ("Bash", "Read", "Write", "Bash(alpha:*)", "mcp__db", "mcp__docs__lookup")


def _some_rule(chance):
    return chance.choice(
        [
            *2 * [f"Bash({chance.choice(_COMMANDS)})"],
            f"Read({chance.choice(_PATHS)})",
            f"Edit({chance.choice(_PATHS)})",
            chance.choice(_TOOLS),
        ]
    )


def _some_setting(chance):
    if chance.random() < 0.1:
        modes = ["default", *3 * ["acceptEdits", "dontAsk"], "bypassPermissions"]
        return "defaultMode", chance.choice(modes)
    return chance.choice(["allow", "allow", "ask", "deny"]), _some_rule(chance)


def _some_of_a_skill(chance):
    if chance.random() < 0.6:
        return _some_setting(chance)
    return "allowed-tools", _some_rule(chance)


def _some_of_an_agent(chance):
    if chance.random() < 0.6:
        return _some_setting(chance)
    key = chance.choice(["tools", "tools", "tools", "disallowedTools", "permissionMode"])
    return key, chance.choice(["acceptEdits", "dontAsk"] if "Mode" in key else _WHOLE_TOOLS)


def _files(project, settings, markdown=None):
    permissions = {"allow": ["Skill(trial)"]} if markdown == SKILL else {}
    front_matter = {"name": "trial", "description": "A trial"}
    for key, value in settings:
        holder = permissions if key in ("allow", "ask", "deny", "defaultMode") else front_matter
        holder[key] = value if key.endswith("Mode") else [*holder.get(key, ()), value]
    servers = {name: project.server(name) for name in SERVERS}
    files = {".mcp.json": {"mcpServers": servers}, SETTINGS: {"permissions": permissions}}
    if markdown:
        lines = "".join(f"{key}: {json.dumps(value)}\n" for key, value in front_matter.items())
        files[markdown] = f"---\n{lines}---\n{_AGENTS_PROMPT}\n"
    return files


def try_calls(project, calls, packages=None, opener=None):
    """`opener` calls the skill or the subagent that makes the other calls, and is approved."""
    trusted = {"projects": {str(project.root): {"hasTrustDialogAccepted": True}}}
    project.write("../home/.claude.json", trusted)
    project.install_claude()
    uses = [_use(project, call) for call in calls]

    def script(request):
        if opener and opener.tool == "Agent":
            is_the_subagent = _AGENTS_PROMPT in request.system
            return calling(*(uses if is_the_subagent else [opener]))(request)
        return calling(*filter(None, [opener, *uses]))(request) if request.tools else "no"

    with closing(Api()) as api, _started(project, api) as process:
        api.script = script
        outcomes = list(_outcomes(process))
    is_never_started = opener and not outcomes  # as a subagent with no tools is not
    return [DENIED] * len(calls) if is_never_started else outcomes


def _use(project, call):
    tool, argument = parts_of(call)
    path = str(project.root / argument)
    built_in = {
        "Bash": {"command": argument},
        "Read": {"file_path": path},
        "Write": {"file_path": path, "content": "new"},
    }
    return Use(tool, built_in[tool]) if tool in built_in else Use(call, {})


def _started(project, api):
    env = {
        "ANTHROPIC_API_KEY": "dummy-api-key-for-tests",
        "ANTHROPIC_BASE_URL": api.url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
        "CLAUDE_CODE_MCP_STARTUP_WAIT_MS": "90000",
        "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR": "1",
    }
    options = ["--input-format=stream-json", "--output-format=stream-json", "--verbose"]
    return subprocess.Popen(
        [project.bin / "claude", "--print", *options, "--permission-prompt-tool=stdio"],
        cwd=project.root,
        env=project.env | env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def _outcomes(process):
    """A question comes as a `control_request`, so an error without one is a denial."""

    def send(message):
        print(json.dumps(message), file=process.stdin, flush=True)

    send({"type": "user", "message": {"role": "user", "content": "Go"}})
    asked_about, openers = set(), set()
    for event in map(json.loads, process.stdout):
        if event["type"] == "result":
            return
        if event["type"] == "control_request":
            request = event["request"]
            asked_about.add(request["tool_use_id"])
            answer = {"behavior": "deny", "message": "no"}
            if request["tool_use_id"] in openers:
                answer = {"behavior": "allow", "updatedInput": request["input"]}
            response = {"subtype": "success", "request_id": event["request_id"], "response": answer}
            send({"type": "control_response", "response": response})
        content = event["message"]["content"] if event["type"] in ("user", "assistant") else []
        for block in content if isinstance(content, list) else []:
            if block["type"] == "tool_use" and block["name"] in ("Agent", "Skill"):
                openers.add(block["id"])
            elif block["type"] == "tool_result" and block["tool_use_id"] not in openers:
                is_refused = block.get("is_error") and "Exit code" not in str(block["content"])
                was_asked = block["tool_use_id"] in asked_about
                yield ASKED if was_asked else DENIED if is_refused else RAN


def _through(opener):
    return lambda project, calls, packages: try_calls(project, calls, opener=opener)


PROJECT = Client("Claude Code", None, ".mcp.json", _some_setting, _files, some_calls, try_calls)
IN_A_SKILL = PROJECT._replace(
    name="Claude Code, in a skill",
    path=SKILL,
    some_setting=_some_of_a_skill,
    files=lambda project, settings: _files(project, settings, SKILL),
    try_calls=_through(Use("Skill", {"skill": "trial"})),
)
IN_A_SUBAGENT = PROJECT._replace(
    name="Claude Code, in a subagent",
    path=AGENT,
    some_setting=_some_of_an_agent,
    files=lambda project, settings: _files(project, settings, AGENT),
    try_calls=_through(
        Use("Agent", {"subagent_type": "trial", "description": "A trial", "prompt": "Go"})
    ),
)
CLIENTS = (PROJECT, IN_A_SKILL, IN_A_SUBAGENT)
