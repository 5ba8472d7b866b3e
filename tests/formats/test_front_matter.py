"""Agents, skills, commands and agentic workflows."""

import textwrap

import pytest
from support.project import TOKEN

from mcplint import api

AGENT, SKILL = ".claude/agents/team/a.md", ".claude/skills/a/SKILL.md"
COMMAND = ".claude/commands/a.md"
COPILOT, WORKFLOW = ".github/agents/a.agent.md", ".github/workflows/a.md"
DB = "mcp-servers:\n  db:\n    command: db-server\n"


def write(project, path, head, body="Do it.\n"):
    project.write(path, f"---\n{textwrap.dedent(head).strip()}\n---\n{body}")


def found(project):
    return [f"{each['rule']} {each['severity']} {each['line']}" for each in project.check()]


def servers(project):
    sessions = api.grants(root=project.root)["sessions"]
    return {server["name"]: server for session in sessions for server in session["servers"]}


@pytest.mark.parametrize("path", [AGENT, SKILL, COMMAND, COPILOT, "agents/a.md", "docs/a.md"])
@pytest.mark.parametrize(
    "text",
    [
        b"",
        b"# mcpServers\n",
        b"---\ndescription: Builds an MCP server\ntools: Read\nallowed-tools: Bash\n---\nmcp__a",
        b"---\ndescription: Use when: MCP\nuser: 'it's\n  - [\ntools: Read\n---\n",
        b"---\ndescription: MCP\ndescription: again\n---\n",
        b"---\ndescription: MCP, never closed\n",
        b"---\ndescription: MCP\n---\ncaf\xe9\n",
        b"---\nMCP\n---\n",
        b"---\ntools: [Read, Edit]\npermissionMode: bypassPermissions\n---\n",
    ],
)
def test_prose_and_loose_front_matter_pass(project, path, text):
    project.write(path, text)
    assert project.found() == []


@pytest.mark.parametrize(
    ("path", "head", "expected"),
    [
        (AGENT, "tools: Read, mcp__db__query, mcp__wiki", []),
        (AGENT, "description: Use when: asked\ntools: mcp__db", []),
        (AGENT, "model: haiku\nallowed-tools: mcp__db__query", ["unknown-key warning 3"]),
        (AGENT, "tools: Read\ndisallowed-tools: mcp__db", ["unknown-key warning 3"]),
        (AGENT, "tools: [Read,\n  mcp__orders_db__query]", ["unknown-server warning 3"]),
        (AGENT, "tools: mcp__*", ["invalid-grant warning 2"]),
        (AGENT, "disallowedTools: mcp__*, mcp__db__*, mcp__db__drop(x)", []),
        (AGENT, "disallowedTools: mcp__db__drop_*", ["ignored-setting warning 2"]),
        (AGENT, "disallowedTools: mcp_db_drop", ["invalid-grant error 2"]),
        (AGENT, "mcpServers:\n  - db: {command: db --stdio}", ["command-has-arguments error 3"]),
        (AGENT, "mcpServers:\n  - db: {url: 'https://example.com'}", ["transport error 3"]),
        (AGENT, "mcpServers:\n- a: {command: a}\n- a: {command: b}", ["duplicate-key error 4"]),
        (AGENT, "mcpServers:\n  db: {command: db}", ["ignored-setting warning 2"]),
        (AGENT, "mcp-servers:\n  - db: {command: db}", ["schema error 2"]),
        (AGENT, "mcpServers:\n  - db: {command: [}", ["syntax error 3"]),
        (AGENT, "description: a --- b\ntools: mcp__db", ["ignored-setting warning 2"]),
        (
            AGENT,
            "hooks:\n  PreToolUse:\n  - matcher: mcp__db\n    hooks: [{type: command, command: a}]",
            ["hook-matcher error 4"],
        ),
        (SKILL, "allowed-tools: Bash(git log:*) mcp__db__query", []),
        (SKILL, "allowedTools: [mcp__db__query]", ["unknown-key warning 2"]),
        (SKILL, "mcpServers:\n  db: {command: db}", ["ignored-setting note 2"]),
        (COMMAND, "argument-hint: [a] [b]\nallowed-tools: mcp__*", ["invalid-grant warning 3"]),
        (COPILOT, DB + "tools: [read, db/query]", []),
        (COPILOT, DB + "tools: read, github/*", ["ignored-setting warning 3"]),
        (COPILOT, DB + "target: vscode", ["ignored-setting warning 2"]),
        (COPILOT, DB.replace("mcp-servers", "mcpServers"), ["schema error 2"]),
        (COPILOT, DB + "    type: remote", ["transport warning 5"]),
        (COPILOT, DB + "    env:\n      A: ${{ secrets.COPILOT_MCP_A }}", []),
        (COPILOT, DB + "    env:\n      A: ${{ secrets.A }}", ["variable-syntax warning 6"]),
        (COPILOT, DB + "    args:\n      - ${{ github.workspace }}", ["variable-syntax note 6"]),
        (COPILOT, DB + "    args: ['https://{HOST}/mcp']", ["placeholder note 5"]),
        (WORKFLOW, DB + "    mounts: []\n    env:\n      A: ${{ secrets.A }}\non: push", []),
        (WORKFLOW, DB + "    args: ['${A:-b}']", ["variable-syntax warning 5"]),
        (WORKFLOW, "mcp-servers:\n  db:\n    container: db", ["unpinned-package note 4"]),
        (WORKFLOW, "on: push\nimports: [shared/gone.md]", ["missing-file warning 3"]),
        (WORKFLOW, "on: push\nimports: [team/repo/a.md@v1]", ["missing-file note 3"]),
        (WORKFLOW, "on: push\ntools:\n  bash: [':*']", ["broad-grant note 4"]),
        (WORKFLOW, "on: /help\ntools:\n  bash: true", ["broad-grant note 4"]),
        (WORKFLOW, "on: /help\nroles: all\ntools:\n  bash: true", ["broad-grant warning 5"]),
        (WORKFLOW, "on: issues\ntools:\n  bash: [ls, 'git:*']", []),
        (WORKFLOW, "on: push\ntools: [", ["syntax error 4"]),
        (
            WORKFLOW,
            "on: push\nmcp-servers:\n  db: {url: 'https://a.example', auth: {type: github-oidc}}",
            ["ignored-setting warning 4"],
        ),
    ],
)
def test_a_mistake_is_found_at_its_line(project, path, head, expected):
    project.write(".mcp.json", {"mcpServers": {"orders-db": {"command": "db-server"}}})
    write(project, path, head)
    assert found(project) == expected


@pytest.mark.parametrize(
    ("path", "head", "variable"),
    [
        (AGENT, "mcpServers:\n  - db:\n      command: db\n      env:\n        KEY: @", "${KEY}"),
        (COPILOT, DB + "    env:\n      KEY: @", "${{ secrets.COPILOT_MCP_KEY }}"),
        (WORKFLOW, DB + "    env:\n      KEY: @", "${{ secrets.KEY }}"),
    ],
)
def test_a_credential_is_masked_and_replaced(repository, path, head, variable):
    repository.commit()
    write(repository, path, head.replace("@", TOKEN))
    assert found(repository) == ["hardcoded-secret warning 6"]
    for command in (["check"], ["grants"], ["diff", "HEAD"], ["check", "--format", "sarif"]):
        assert TOKEN not in repository(*command).printed
    repository("check", "--fix", "--unsafe-fixes")
    assert repository.read(path) == f"---\n{head.replace('@', variable)}\n---\nDo it.\n"


def test_a_credential_beside_the_servers_is_masked(repository):
    write(repository, WORKFLOW, "on: push")
    repository.commit()
    write(repository, WORKFLOW, "on: push\nenv: {API_TOKEN: fig3-Heron-t4ble}")
    hook = f"{{type: command, command: 'send {TOKEN}'}}"
    write(repository, SKILL, f"hooks:\n  Stop:\n    - hooks: [{hook}]")
    printed = repository("diff", "HEAD").printed
    assert "API_TOKEN" in printed and "send" in printed
    assert TOKEN not in printed and "Heron" not in printed


def test_the_policy_holds(project):
    policy = 'allowed-hosts = ["*.example.com"]\nforbidden-tools = ["mcp__db__drop"]'
    project.write("mcplint.toml", f"[policy]\n{policy}\n")
    write(project, AGENT, "mcpServers:\n  - wiki: {type: http, url: 'https://example.org'}")
    write(project, SKILL, "name: a\nallowed-tools: mcp__db")
    write(project, COPILOT, DB)
    write(project, WORKFLOW, DB + "    allowed: [query]")
    assert project.found() == [f"policy {path}:3" for path in (AGENT, SKILL, COPILOT)]


def test_an_import_that_is_not_read_does_not_pass_a_policy(project):
    project.write("mcplint.toml", '[policy]\nallowed-hosts = ["*.example.com"]\n')
    write(project, WORKFLOW, "on: push\nimports: [team/repo/a.md@v1]")
    assert project.found() == [f"policy {WORKFLOW}:3"]


def test_a_copilot_agent_has_the_tools_that_are_in_both_lists(project):
    write(project, COPILOT, DB + "    tools: [query, list]\ntools: [db/query, db/drop, read]")
    assert servers(project)["db"]["tools"] == ["query"]


def test_a_workflow_has_the_servers_of_its_imports(project):
    write(project, WORKFLOW, "on: push\nimports: [shared/one.md]", "{{#import shared/three.md}}\n")
    write(project, ".github/workflows/shared/one.md", DB + "imports: [two.md]")
    write(project, ".github/workflows/shared/two.md", DB.replace("db", "b") + "imports: [one.md]")
    write(project, ".github/workflows/shared/three.md", DB.replace("db", "c"))
    [session] = api.grants(root=project.root)["sessions"]
    assert session["path"] == WORKFLOW
    assert sorted(server["name"] for server in session["servers"]) == ["b", "c", "db"]


def test_the_hook_checks_the_agents_that_name_a_changed_server(repository):
    write(repository, AGENT, "tools: mcp__orders_db__query")
    repository.write(".mcp.json", {"mcpServers": {"orders-db": {"command": "db-server"}}})
    repository.commit()
    assert repository.findings("--changed", ".mcp.json") == [f"unknown-server {AGENT}:2"]


def test_the_users_own_agents_are_read(project):
    path = project.home / ".claude/agents/a.md"
    path.parent.mkdir(parents=True)
    path.write_text("---\nmcpServers:\n  - mine: {command: my-server}\n---\n")
    assert "my-server" in project("grants", "--user").stdout


def test_a_generated_workflow_is_compared_and_not_checked(repository):
    write(repository, WORKFLOW, "on: issues")
    repository.commit()
    step = {"run": "claude --print --allowedTools Bash"}
    generated = {"on": "issues", "jobs": {"agent": {"steps": [step]}}}
    repository.write(".github/workflows/a.lock.yml", generated)
    assert found(repository) == []
    assert repository("diff", "HEAD", "--fail-on-widen").returncode == 1


@pytest.mark.parametrize("path", [AGENT, SKILL, COPILOT, WORKFLOW])
@pytest.mark.parametrize(
    ("line_end", "encoding", "cause"),
    [("\r", "utf-8", "CR alone"), ("\r\n", "utf-16-le", "UTF-8"), ("\n", "utf-16-be", "UTF-8")],
)
def test_a_file_that_is_saved_another_way_is_no_pass(project, path, line_end, encoding, cause):
    text = f"\ufeff---\n{DB}---\nDo it.\n".replace("\n", line_end)
    project.write(path, text.encode(encoding))
    found = [(each["rule"], cause in each["message"]) for each in project.check()]
    assert found == [("syntax", True)]
