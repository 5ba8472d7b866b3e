"""`mcplint can`. tests/conformance holds the same answers to the real clients."""

import pytest
from support.changes import decision
from support.project import TOKEN, review, step

from mcplint import api

SETTINGS = ".claude/settings.json"
DB = {"db": {"command": "db"}}


def gemini(**fields):
    return {".gemini/settings.json": {"mcpServers": {"db": {"command": "db", **fields}}}}


def claude(**permissions):
    return {".mcp.json": {"mcpServers": DB}, SETTINGS: {"permissions": permissions}}


def pipeline(*allowed):
    return {"flow.yml": {"steps": [step("A", mcp_servers=DB, allowed_tools=list(allowed))]}}


def reviewer(**fields):
    return {"review.yml": review({"db": {"command": "db", **fields}})}


@pytest.mark.parametrize(
    ("files", "read", "drop"),
    [
        (gemini(), "unlisted", "unlisted"),
        (gemini(trust=True), "allowed", "allowed"),
        (gemini(includeTools=["read"]), "unlisted", "denied"),
        (gemini(includeTools=["re*"]), "denied", "denied"),
        (gemini(trust=True, excludeTools=["drop"]), "allowed", "denied"),
        (claude(allow=["mcp__db__read"]), "allowed", "unlisted"),
        (claude(allow=["mcp__db"], ask=["mcp__db__drop"]), "allowed", "asked"),
        (claude(allow=["mcp__db__*"], deny=["mcp__db__d*"]), "allowed", "denied"),
        (claude(allow=["mcp__db"], deny=["mcp__*__drop"]), "allowed", "denied"),
        (claude(allow=["mcp__db__read"], defaultMode="dontAsk"), "allowed", "denied"),
        (claude(deny=["mcp__db__drop"], defaultMode="bypassPermissions"), "unknown", "denied"),
        (pipeline(), "denied", "denied"),
        (pipeline("mcp__db__re*"), "allowed", "denied"),
        (reviewer(), "allowed", "allowed"),
        (reviewer(tools=["read"]), "allowed", "denied"),
    ],
)
def test_a_servers_tools(files, read, drop):
    assert [decision(files, f"mcp__db__{tool}") for tool in ("read", "drop")] == [read, drop]


def test_a_step_has_only_its_own_servers():
    assert decision(pipeline("mcp__other"), "mcp__other__read") == "denied"


@pytest.mark.parametrize(
    ("permissions", "call", "expected"),
    [
        ({"allow": ["Bash(make:*)"]}, "Bash(make test)", "allowed"),
        ({"allow": ["Bash(make:*)"]}, "Bash(maker)", "unlisted"),
        ({"allow": ["Bash(make *)"]}, "Bash(make && rm x)", "unlisted"),
        ({"allow": ["Bash(make *)"]}, "Bash(timeout 5 make | head)", "allowed"),
        ({"allow": ["Bash(make *)"]}, "Bash(make > out.txt)", "unlisted"),
        ({"allow": ["Bash(make *)"]}, "Bash(make $(rm x))", "unlisted"),
        ({"allow": ["Bash(make *)"]}, "Bash($PROGRAM x)", "unknown"),
        ({"allow": ["Bash"], "deny": ["Bash(rm *)"]}, "Bash(ls; env A=1 rm x)", "denied"),
        ({"allow": ["Bash"], "deny": ["Bash(curl * | sh)"]}, "Bash(curl a | sh > b)", "denied"),
        ({"allow": ["Bash"], "deny": ["Bash(make * b)"]}, "Bash(make a; echo b)", "allowed"),
        ({"deny": ["Read(.env*)"]}, "Bash(cat app/.env)", "denied"),
        ({"deny": ["Read(.env*)", "Read(!.env.example)"]}, "Read(.env.example)", "unlisted"),
        ({"deny": ["Read(!.env.example)", "Read(.env*)"]}, "Read(.env.example)", "denied"),
        ({"deny": ["Read(~/.ssh/**)"]}, "Read(/home/user/.ssh/key)", "denied"),
        ({"allow": ["Edit(src/**)"]}, "Write(src/lib/a.py)", "allowed"),
        ({"allow": ["Edit(src/**)"]}, "Edit(src/../a.py)", "unlisted"),
        ({"defaultMode": "acceptEdits"}, "Edit(a.py)", "allowed"),
        ({"defaultMode": "acceptEdits"}, "Edit(.git/config)", "asked"),
        ({"allow": ["WebFetch(domain:*.a.example)"]}, "WebFetch(https://b.a.example/c)", "allowed"),
        ({"allow": ["WebFetch(domain:*.a.example)"]}, "WebFetch(https://a.example)", "unlisted"),
    ],
)
def test_claude_codes_own_tools(permissions, call, expected):
    assert decision(claude(**permissions), call) == expected


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (".gemini/settings.json", {"tools": {"allowed": ["run_shell_command(curl)"]}}, "allowed"),
        (".cursor/cli.json", {"permissions": {"deny": ["Shell(curl)"]}}, "denied"),
        (".vscode/settings.json", {"chat.tools.terminal.autoApprove": {"/^cu/": True}}, "allowed"),
        (".vscode/settings.json", {"chat.tools.terminal.autoApprove": {"/[c]/": True}}, "unknown"),
        ("opencode.json", {"permission": {"bash": {"*": "deny", "curl *": "ask"}}}, "asked"),
        (".codex/config.toml", {"sandbox_mode": "danger-full-access"}, "allowed"),
        (".claude/skills/a/SKILL.md", {"allowed-tools": "Bash(curl *)"}, "allowed"),
        (".claude/agents/a.md", {"name": "a", "description": "b", "tools": "Read"}, "denied"),
        (".claude/agents/a.md", {"name": "a", "tools": "Read"}, "unknown"),
        (".gemini/policies/a.toml", {"rule": []}, "unknown"),
    ],
)
def test_one_spelling_for_every_client(name, content, expected):
    assert decision({name: content}, "Bash(curl example.com)") == expected


def test_a_hook_that_can_approve_leaves_the_answer_open():
    hooks = {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "a"}]}]}
    files = {SETTINGS: {"hooks": hooks, "permissions": {"deny": ["Bash(rm *)"]}}}
    calls = ("Bash(make)", "Bash(rm a)", "Edit(a)")
    assert [decision(files, call) for call in calls] == ["unknown", "denied", "unlisted"]


def test_the_text_and_the_json_name_the_line(project):
    project.write(SETTINGS, {"permissions": {"allow": ["Bash"], "deny": ["Bash(git:*)"]}})
    project.write("app/opencode.json", {"permission": {"bash": "ask"}})
    result = project("can", "Bash(git push)")
    assert (result.returncode, result.stdout.splitlines()) == (
        0,
        [
            f"denied    {SETTINGS} (Claude Code): `Bash(git:*)` at {SETTINGS}:7",
            "asked     app/opencode.json (OpenCode): `bash` at app/opencode.json:3",
        ],
    )
    report = project("can", "Bash(git push)", ".claude", "--format", "json").json
    assert report == api.can("Bash(git push)", ".claude", root=project.root)
    assert report["answers"] == [
        {
            "path": SETTINGS,
            "client": "Claude Code",
            "session": "Claude Code",
            "decision": "denied",
            "because": [{"path": SETTINGS, "line": 7, "text": "Bash(git:*)"}],
            "note": None,
        }
    ]


def test_a_relative_path_starts_at_each_project(project):
    project.write(f"app/{SETTINGS}", {"permissions": {"deny": ["Read(/.env)"]}})
    assert project("can", "Read(.env)").stdout.startswith("denied")


def test_a_file_that_does_not_parse_leaves_the_answer_open(project):
    project.write(".mcp.json", {"mcpServers": DB})
    project.write(SETTINGS, "{")
    result = project("can", "Bash(make)")
    assert (result.returncode, result.stdout.split()[0]) == (2, "unknown")


@pytest.mark.parametrize("call", ["git push", "Bash", "Bash()", "mcp__db", "mcp__db__*", ""])
def test_what_is_no_call_is_an_error(project, call):
    result = project("can", call)
    assert (result.returncode, result.stdout) == (2, "")
    assert "Write" in result.stderr or "as in" in result.stderr


def test_no_secret_is_printed(project):
    call = f"Bash(deploy --token {TOKEN})"
    project.write(SETTINGS, {"permissions": {"allow": [call]}})
    for format in ("text", "json"):
        printed = project("can", call, "--format", format).printed
        assert "allowed" in printed
        assert TOKEN not in printed


@pytest.mark.parametrize(("command", "may_be"), [("git push", False), ("git shortlog", True)])
def test_a_command_that_plainly_writes_is_not_said_to_be_read_only(project, command, may_be):
    project.write(SETTINGS, {"permissions": {"allow": ["Bash(make)"]}})
    assert ("read-only" in project("can", f"Bash({command})").stdout) == may_be
