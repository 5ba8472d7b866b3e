"""The rules about servers' tools, against the real Claude CLI. Each server is one case."""

import json
import subprocess

import pytest
from support.api import Use, calling
from support.changes import verdict

from mcplint.files.disk import Disk
from mcplint.formats.workspace import Workspace
from mcplint.grants.summary import decision_on
from mcplint.loading.documents import Target, load
from mcplint.model.decisions import Decision
from mcplint.values.tools import as_tool_prefix

DENIED = Decision.DENIED
TOOLS = ("lookup", "erase")
SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"

# By a server's name. `@` stands for `mcp__` and that name.
RULES = {
    "unnamed": {},
    "whole": {"allow": ["@"]},
    "star": {"allow": ["@__*"]},
    "one": {"allow": ["@__lookup"]},
    "start": {"allow": ["@__look*"]},
    "end": {"allow": ["@__*up"]},
    "open": {"allow": ["@*", "mcp__*", "*", "mcp__*__lookup"]},
    "brackets": {"allow": ["@__lookup(*)", "@(*)", "@__erase(x)"]},
    "empty": {"allow": ["@__lookup()"]},
    "regex": {"allow": ["@__.*", "@:*"]},
    "Case": {"allow": ["mcp__case", "@__Lookup"]},
    "spaces": {"allow": [" @__lookup", "@__erase,@__lookup"]},
    "two__parts": {"allow": ["@"]},
    "more__parts": {"allow": ["@__*"]},
    "my.dot": {"allow": ["mcp__my_dot__lookup", "@__erase"]},
    "asks": {"allow": ["@"], "ask": ["@__erase"]},
    "asks-all": {"allow": ["@__lookup"], "ask": ["@"]},
    "asks-glob": {"allow": ["@"], "ask": ["mcp__*s-glob__er*"]},
    "denies": {"allow": ["@"], "ask": ["@__erase"], "deny": ["@__erase"]},
    "denies-all": {"allow": ["@__lookup"], "deny": ["@"]},
    "denies-all__old": {"allow": ["@__*"]},
    "denies-glob": {"allow": ["@"], "deny": ["*s-glob__era*e"]},
    "denies-start": {"allow": ["@"], "deny": ["mcp__denies-st*"]},
    "no-brackets": {"allow": ["@"], "deny": ["@__erase(*)", "@(*)", "@__lookup(x)"]},
    "no-empty": {"allow": ["@"], "deny": ["@__erase()"]},
    "no-regex": {"allow": ["@"], "deny": ["@__.*", "@:*", "MCP(no-regex:erase)"]},
    "no-joint": {"allow": ["@"], "deny": ["@_erase", "mcp_no-joint_erase", "no-joint__erase"]},
    "no.dot": {"allow": ["mcp__no_dot"], "deny": ["@__erase", "@"]},
}
FEW = {name: RULES[name] for name in ("unnamed", "one", "asks", "denies")}


def permissions(cases):
    lists = {"allow": [], "ask": [], "deny": []}
    for name, case in cases.items():
        for effect, rules in case.items():
            lists[effect] += [rule.replace("@", f"mcp__{name}") for rule in rules]
    return lists


def write_servers(project, names):
    project.write(".mcp.json", {"mcpServers": {name: project.server(name) for name in names}})


def ours(project, path=".mcp.json"):
    targets = [Target(path, named=True)]
    [document] = load(targets, Workspace(Disk(str(project.root))), {})
    [session] = document.sessions
    return {
        (server, tool): decision_on(session, server, tool) if session.starts(server) else DENIED
        for server in session.servers
        for tool in TOOLS
    }


def the_clis(project, api, trusted=True):
    """With nobody to ask, a tool that would ask is offered and then refused."""
    state = {"projects": {str(project.root): {"hasTrustDialogAccepted": trusted}}}
    (project.home / ".claude.json").write_text(json.dumps(state))
    servers = json.loads(project.read(".mcp.json"))["mcpServers"]
    names = {
        (server, tool): f"mcp__{as_tool_prefix(server)}__{tool}"
        for server in servers
        for tool in TOOLS
    }
    api.script = calling(*map(Use, names.values()))
    done = subprocess.run(
        [project.bin / "claude", "--print", "--output-format=stream-json", "--verbose"],
        input="Go",
        cwd=project.root,
        env=project.env | {"CLAUDE_CODE_MCP_STARTUP_WAIT_MS": "90000"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    events = map(json.loads, done.stdout.splitlines())
    [start] = [event for event in events if event.get("subtype") == "init"]
    assert "pending" not in [server["status"] for server in start["mcp_servers"]]
    offered = start["tools"]
    results = api.requests[-1].results
    decisions = {}
    for ((server, tool), name), result in zip(names.items(), results, strict=True):
        if result.startswith((f"found {server}", "erased")):
            decisions[server, tool] = Decision.ALLOWED
        else:
            decisions[server, tool] = Decision.ASKED if name in offered else Decision.DENIED
    assert len(project.recorded("calls")) == list(decisions.values()).count(Decision.ALLOWED)
    return decisions


def running(decisions):
    return {call for call, decision in decisions.items() if decision is Decision.ALLOWED}


def test_each_spelling_of_a_rule(project, api):
    write_servers(project, RULES)
    lists = permissions(RULES)
    project.write(SHARED, {"permissions": {"allow": lists["allow"], "deny": lists["deny"]}})
    project.write(LOCAL, {"permissions": {"ask": lists["ask"]}})
    assert ours(project) == the_clis(project, api)


@pytest.mark.parametrize("mode", ["acceptEdits", "dontAsk"])
def test_a_projects_mode(project, api, mode):
    write_servers(project, FEW)
    project.write(LOCAL, {"permissions": permissions(FEW) | {"defaultMode": mode}})
    assert running(ours(project)) == running(the_clis(project, api))


@pytest.mark.parametrize("mode", ["bypassPermissions", "auto"])
def test_this_version_passes_over_a_projects_widest_modes(project, api, mode):
    """Older ones take them, so mcplint counts them."""
    write_servers(project, FEW)
    project.write(LOCAL, {"permissions": permissions(FEW) | {"defaultMode": mode}})
    assert ("unnamed", "erase") in running(ours(project)) - running(the_clis(project, api))


def test_the_lists_that_keep_a_server_from_starting(project, api):
    names = ["listed", "unlisted", "rejected", "my.dot", "by-name", "by-command", "named-only"]
    write_servers(project, names)

    def by_command(name):
        server = project.server(name)
        return {"serverCommand": [server["command"], *server["args"]]}

    admitted = [by_command(name) for name in names if name not in ("unlisted", "named-only")]
    shared = {
        "permissions": {"allow": [f"mcp__{as_tool_prefix(name)}" for name in names]},
        "enabledMcpjsonServers": ["rejected"],
        "allowedMcpServers": [*admitted, {"serverName": "named-only"}],
        "deniedMcpServers": [{"serverName": "by-name"}, "listed"],
    }
    local = {
        "disabledMcpjsonServers": ["rejected", "my_dot"],
        "deniedMcpServers": [by_command("by-command")],
    }
    project.write(SHARED, shared)
    project.write(LOCAL, local)
    decisions = the_clis(project, api)
    assert ours(project) == decisions
    assert running(decisions) == {("listed", "lookup"), ("listed", "erase")}


@pytest.mark.parametrize(
    "fault",
    [
        '"model": "opus",',
        '"model": 5',
        '"disabledMcpjsonServers": [5]',
        '"env": []',
        '"enableAllProjectMcpServers": "yes"',
        '"hooks": {"PreToolUse": [{"matcher": "Bash"}]}',
    ],
)
def test_a_fault_that_voids_a_files_deny_rules_is_an_error(project, api, fault):
    write_servers(project, ["db"])
    project.write(SHARED, '{"permissions": {"deny": ["mcp__db__erase"]}, ' + fault + "}")
    project.write(LOCAL, {"permissions": {"allow": ["mcp__db"]}})
    assert the_clis(project, api)["db", "erase"] is Decision.ALLOWED
    assert SHARED in [each["path"] for each in project.check() if each["severity"] == "error"]
    assert ours(project)["db", "erase"] is Decision.ALLOWED


def test_odd_values_that_pass_the_gate_do_not_void_the_file(project, api):
    before = {"permissions": {"deny": ["mcp__db__erase"]}}
    odd_rules = ["Bash(", "", "nothing", "Bash()", "Bash(a:* b)", "WebFetch(https://example.com)"]
    after = {
        "permissions": before["permissions"] | {"ask": odd_rules},
        "disabledMcpjsonServers": ["", "a b", "*"],
        "deniedMcpServers": [{"serverName": ""}, {"serverUrl": "::"}, {"serverCommand": [""]}, 5],
        "cleanupPeriodDays": 2**53 - 1,
        **dict.fromkeys(["$schema", "effortLevel", "language", "outputStyle", "theme"], "no such"),
    }
    assert verdict({SHARED: before}, {SHARED: after}) == "narrows"
    write_servers(project, ["db"])
    project.write(SHARED, after)
    project.write(LOCAL, {"permissions": {"allow": ["mcp__db"]}})
    assert running(the_clis(project, api)) == {("db", "lookup")}


def test_an_unknown_mode_voids_the_file_too(project, api):
    write_servers(project, ["db"])
    project.write(SHARED, {"permissions": {"deny": ["mcp__db__erase"], "defaultMode": "strict"}})
    project.write(LOCAL, {"permissions": {"allow": ["mcp__db"]}})
    assert ours(project) == the_clis(project, api)
    assert project.found() == [f"schema {SHARED}:6"]


def test_a_users_mode(project, api):
    """Unlike a project's settings, a user's can skip the questions. The rules still hold."""
    write_servers(project, FEW)
    settings = {"permissions": permissions(FEW) | {"defaultMode": "bypassPermissions"}}
    project.write("../home/.claude/settings.json", settings)
    project.env["IS_SANDBOX"] = "1"  # or the CLI refuses this mode to root
    decisions = the_clis(project, api)
    project.write("../home/.claude.json", project.read(".mcp.json"))
    assert ours(project, "../home/.claude.json") == decisions
    assert decisions["unnamed", "erase"] is Decision.ALLOWED


def test_the_matchers_that_are_reported_are_those_that_never_fire(project, api):
    matchers = [
        *("mcp__db__erase", "Bash|mcp__db__erase", "Bash, mcp__db__erase", "mcp__db__.*"),
        *("mcp__db__*", "mcp__.*__erase", "^mcp__db__(erase|drop)$", "mcp__*", "mcp__db.*"),
        *("mcp__db", "mcp__db__", "mcp_db_erase", "mcp__*__erase", "mcp__db__*ase"),
        *("mcp__db__erase(*)", "mcp__db__(erase", "Bash mcp__db__erase"),
    ]
    groups = [
        {"matcher": matcher, "hooks": [{"type": "command", "command": f"touch fired-{number}"}]}
        for number, matcher in enumerate(matchers)
    ]
    write_servers(project, ["db"])
    project.write(SHARED, {"permissions": {"allow": ["mcp__db"]}, "hooks": {"PreToolUse": groups}})
    the_clis(project, api)
    silent = [each for n, each in enumerate(matchers) if not (project.root / f"fired-{n}").exists()]

    lines = project.read(SHARED).splitlines()
    reported = [lines[each["line"] - 1] for each in project.check(select=["hook-matcher"])]
    assert [line.split('"')[3] for line in reported] == silent


def test_a_projects_allow_rules_wait_for_trust_and_its_deny_rules_do_not(project, api):
    """mcplint takes every folder to be trusted, which is the side that allows more."""
    write_servers(project, FEW)
    project.write(SHARED, {"permissions": permissions(FEW)})
    untrusted = the_clis(project, api, trusted=False)
    assert untrusted == {call: min(each, Decision.ASKED) for call, each in ours(project).items()}
