"""What `diff` makes of agents, skills, plugins and agentic workflows."""

import pytest
from support.changes import verdict

AGENT, SKILL = ".claude/agents/a.md", ".claude/skills/a/SKILL.md"
COPILOT, WORKFLOW = ".github/agents/a.md", ".github/workflows/a.md"
MANIFEST, MARKETPLACE = ".claude-plugin/plugin.json", ".claude-plugin/marketplace.json"
DB = "mcp-servers: {db: {command: db-server, @}}\n"
HOOK = "hooks: {Stop: [{hooks: [{type: command, command: ./send}]}]}"
PUSH = "on: push\n"
BROKEN = "description: 'it's\n  - [\n"


def files(path, head):
    description = "" if "description" in (head or "") else "description: b\n"
    return {} if head is None else {path: f"---\nname: a\n{description}{head}\n---\nDo it.\n"}


@pytest.mark.parametrize(
    ("path", "before", "after", "there", "back"),
    [
        (AGENT, None, "", "same", "same"),
        (AGENT, None, "tools: Read\ndisallowedTools: Bash\npermissionMode: plan", "same", "same"),
        (AGENT, None, BROKEN + "tools: Read", "same", "same"),
        (AGENT, None, "mcpServers: [{db: {command: db}}]", "widens", "narrows"),
        (AGENT, None, "permissionMode: bypassPermissions", "widens", "same"),
        (AGENT, None, HOOK, "widens", "same"),
        (AGENT, "", "mcpServers: [db]", "widens", "narrows"),
        (AGENT, "tools: Read", "", "widens", "narrows"),
        (AGENT, "tools: Read", "tools:", "widens", "narrows"),
        (AGENT, "tools: Read", "tools: '*'", "widens", "narrows"),
        (AGENT, "tools: Read", "allowedTools: Read", "widens", "unknown"),
        (AGENT, "tools: Read", "tools: Read, mcp__db__query", "widens", "narrows"),
        (AGENT, "tools: mcp__db__query", "tools: mcp__db", "widens", "narrows"),
        (AGENT, "tools: Read, Grep", "tools: [Grep, Read]\nmodel: opus", "same", "same"),
        (AGENT, "tools: Read", "description: a --- b\ntools: Read", "widens", "narrows"),
        (AGENT, "tools: Read", BROKEN + "tools: Read", "widens", "unknown"),
        (AGENT, "disallowedTools: mcp__*", "disallowedTools: mcp__db", "widens", "narrows"),
        (AGENT, "", "permissionMode: acceptEdits", "widens", "narrows"),
        (AGENT, "", HOOK, "widens", "unknown"),
        (SKILL, None, "allowed-tools: mcp__db__query", "widens", "narrows"),
        (SKILL, None, BROKEN + "allowed-tools: Bash", "widens", "narrows"),
        (SKILL, None, "disallowed-tools: mcp__db\ndisable-model-invocation: true", "same", "same"),
        (SKILL, "", BROKEN, "same", "same"),
        (SKILL, "", "mcpServers: {db: {command: db}}", "widens", "unknown"),
        (SKILL, "allowed-tools: mcp__db__a", "allowed-tools: mcp__db", "widens", "narrows"),
        (SKILL, "disallowed-tools: mcp__db", "", "widens", "narrows"),
        (SKILL, "disable-model-invocation: true", "", "same", "same"),
        (
            SKILL,
            "allowed-tools: mcp__db\ndisable-model-invocation: true",
            "allowed-tools: mcp__db",
            "widens",
            "narrows",
        ),
        (COPILOT, None, DB.replace("@", ""), "widens", "narrows"),
        (WORKFLOW, PUSH, PUSH + "'': a", "unknown", "unknown"),
        (COPILOT, None, "tools: [read]", "same", "same"),
        (COPILOT, "tools: []", "", "widens", "narrows"),
        (COPILOT, "tools: [github/get_issue]", "tools: github/*", "widens", "narrows"),
        (COPILOT, DB.replace("@", "tools: [a]"), DB.replace("@", ""), "widens", "narrows"),
        (WORKFLOW, None, "on: issues", "widens", "narrows"),
        (WORKFLOW, "on: push", "on: [push, issue_comment]", "widens", "narrows"),
        (WORKFLOW, "on: daily", "on: /help", "widens", "unknown"),
        (WORKFLOW, "on: daily", "on: issue opened", "widens", "unknown"),
        (WORKFLOW, "on: {push: }", "on: {push: , slash_command: a}", "widens", "narrows"),
        (WORKFLOW, "on: issues", "on: {issues: , reaction: eyes}\nmodel: a", "same", "same"),
        (WORKFLOW, "on: issues", "on: {issues: , roles: all}", "widens", "unknown"),
        (WORKFLOW, PUSH + "if: a", PUSH, "widens", "narrows"),
        (WORKFLOW, PUSH + "permissions: {}", PUSH + "permissions: write-all", "widens", "narrows"),
        (WORKFLOW, PUSH, PUSH + "tools: {playwright: }", "widens", "narrows"),
        (WORKFLOW, PUSH, PUSH + "tools: {bash: true}", "widens", "unknown"),
        (WORKFLOW, PUSH + "tools: {github: {allowed: [a]}}", PUSH, "widens", "narrows"),
        (WORKFLOW, PUSH, PUSH + "safe-outputs: {create-issue: }", "widens", "narrows"),
        (WORKFLOW, PUSH, PUSH + "network: {allowed: [example.com]}", "widens", "unknown"),
        (WORKFLOW, PUSH, PUSH + "mcp-scripts: {a: {run: b}}", "widens", "unknown"),
        (WORKFLOW, PUSH, PUSH + "steps: [{run: a}]", "unknown", "unknown"),
        (WORKFLOW, PUSH, PUSH + "imports: [team/repo/a.md@v1]", "widens", "unknown"),
        (WORKFLOW, DB.replace("@", "allowed: [a]"), DB.replace("@", ""), "widens", "narrows"),
    ],
)
def test_the_effect_of_an_edit(path, before, after, there, back):
    old, new = files(path, before), files(path, after)
    assert (verdict(old, new), verdict(new, old)) == (there, back)


@pytest.mark.parametrize("path", [AGENT, SKILL, COPILOT, WORKFLOW])
def test_the_body_is_no_grant(path):
    text = "---\nallowed-tools: mcp__db\n" + DB.replace("@", "") + "---\n"
    assert verdict({path: text}, {path: f"{text}tools: Bash\n---\nmcpServers: [b]\n"}) == "same"


def test_agents_that_move_are_told_apart_by_their_limits():
    before = files(AGENT, "tools: Read") | files(".claude/agents/b.md", "tools: Bash")
    after = files(".claude/agents/d.md", "tools: Read") | files(
        ".claude/agents/c.md", "tools: Bash"
    )
    assert verdict(before, after) == "same"
    assert verdict(files(AGENT, "tools: Read"), files(".claude/agents/b.md", "")) == "widens"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("---\ntools: [mcp__db__query\n  - a: {\n---\n", 2),
        ("tools: mcp__db__query\n", 1),
        ("\n---\ntools: mcp__db__query\n---\n", 1),
        ("---\ntools: mcp__db__query\n", 2),
        ("---\ntools: mcp__db__query\n---\n".encode("utf-16"), 2),
    ],
)
def test_front_matter_that_can_no_longer_be_read_fails_the_gate(repository, text, status):
    repository.write(AGENT, "---\nname: a\ndescription: b\ntools: mcp__db__query\n---\n")
    repository.commit()
    repository.write(AGENT, text if isinstance(text, bytes) else text.encode())
    assert repository("diff", "HEAD", "--fail-on-widen").returncode == status


SERVER = {"mcpServers": {"db": {"command": "db-server"}}}
ELSEWHERE = {"name": "b", "source": {"source": "github", "repo": "team/b"}}


@pytest.mark.parametrize(
    ("before", "after", "there", "back"),
    [
        ({}, {MANIFEST: {"name": "a", "version": "1"}}, "same", "same"),
        ({}, {MANIFEST: {"name": "a", **SERVER}}, "widens", "narrows"),
        ({}, {MANIFEST: {"name": "a", "mcpServers": "./a.mcpb"}}, "widens", "narrows"),
        ({}, {"commands/a.md": "---\nallowed-tools: mcp__db\n---\n"}, "widens", "narrows"),
        ({}, {"agents/a.md": "---\nmcpServers: [db]\n---\n"}, "unknown", "same"),
        (
            {MANIFEST: {"name": "a", **SERVER}},
            {MANIFEST: {"name": "a", "mcpServers": "./db.json"}, "db.json": SERVER},
            "same",
            "same",
        ),
        (
            {},
            {"hooks/hooks.json": {"hooks": {"Stop": [{"hooks": [{"type": "http", "url": "a"}]}]}}},
            "widens",
            "unknown",
        ),
        ({}, {MARKETPLACE: {"plugins": [{"name": "b", "source": "./b"}]}}, "same", "same"),
        ({}, {MARKETPLACE: {"plugins": [ELSEWHERE]}}, "unknown", "same"),
        ({}, {MARKETPLACE: {"plugins": [ELSEWHERE | SERVER]}}, "widens", "narrows"),
    ],
)
def test_the_effect_of_an_edit_to_a_plugin(repository, before, after, there, back):
    def effect(old, new):
        for side in (old, new):
            repository.commit()
            repository.git("rm", "-r", "--ignore-unmatch", ".")
            for name, content in ({MANIFEST: {"name": "a"}} | side).items():
                repository.write(name, content)
        changes = repository("diff", "HEAD", "--format", "json").json["changes"]
        return changes[0]["effect"] if changes else "same"

    assert (effect(before, after), effect(after, before)) == (there, back)


def test_the_lock_sees_an_agent_lose_its_limit(project):
    project.write(AGENT, "---\nname: a\ndescription: b\ntools: mcp__db__query\n---\n")
    assert project("lock").returncode == 0
    assert project.found(notes=True) == []
    project.write(AGENT, "---\nname: a\ndescription: b\n---\n")
    assert project.found() == [f"unlocked-grant {AGENT}:1"]


def test_a_step_under_on_is_a_guard_and_no_trigger():
    path, on = ".github/workflows/a.md", {"workflow_dispatch": None}
    guarded = {path: {"on": on | {"steps": [{"run": "test -n ready"}]}}}
    assert verdict(guarded, {path: {"on": on}}) == "unknown"
