"""Files of servers that belong to a plugin."""

import pytest
from support.project import TOKEN

from mcplint import api

URL = "https://wiki.example.com/mcp"
FOR_CODEX = {"type": "http", "url": URL, "bearer_token_env_var": "WIKI_TOKEN"}


def write(project, server, codex=None, claude=False):
    project.write("wiki/.mcp.json", {"mcpServers": {"wiki": server}})
    if codex is not None:
        project.write("wiki/.codex-plugin/plugin.json", {"name": "wiki", **codex})
    if claude:
        project.write("wiki/.claude-plugin/plugin.json", {"name": "wiki"})


def rules(project):
    return [f"{finding['rule']} {finding['severity']}" for finding in project.check()]


@pytest.mark.parametrize(
    ("server", "expected"),
    [
        ({"type": "http", "url": ""}, "transport note"),
        ({"type": "sse", "url": ""}, "transport note"),
        ({"url": ""}, "transport error"),
        ({"type": "http"}, "transport error"),
        ({"type": "stdio", "url": ""}, "transport error"),
    ],
)
def test_an_empty_url_is_a_slot_only_with_a_remote_type(project, server, expected):
    write(project, server, claude=True)
    assert rules(project) == [expected]


@pytest.mark.parametrize("manifest", [{}, {"mcpServers": "./.mcp.json"}])
@pytest.mark.parametrize(
    "server",
    [
        FOR_CODEX,
        {"url": URL, "scopes": ["read"], "oauth": {"client_id": "wiki"}},
        {"command": "node", "cwd": "tools", "env_vars": ["MODE"], "title": "Wiki", "icons": []},
    ],
)
def test_a_codex_plugin_has_the_keys_of_codex(project, manifest, server):
    write(project, server, codex=manifest)
    result = api.check(root=project.root)
    assert result["findings"] == []
    assert [file["kind"] for file in result["files"]] == ["codex-plugin-manifest", "codex-plugin"]


def test_a_codex_plugin_needs_no_wrapper(project):
    write(project, FOR_CODEX, codex={})
    project.write("wiki/.mcp.json", {"wiki": FOR_CODEX})
    assert rules(project) == []


def test_a_codex_plugin_is_held_to_what_codex_does(project):
    write(project, {"url": URL + "?team=${TEAM}", "headers": {}}, codex={})
    assert rules(project) == ["variable-syntax warning", "unknown-key error"]


def test_a_manifest_that_points_elsewhere_leaves_the_file_to_claude_code(project):
    write(project, FOR_CODEX, codex={"mcpServers": "./codex.json"})
    project.write("wiki/codex.json", {"mcpServers": {"wiki": FOR_CODEX}})
    assert project.found(".", "wiki/codex.json") == ["unknown-key wiki/.mcp.json:6"]


def test_a_plugin_for_both_clients_has_the_keys_of_both(project):
    local = {"command": "${CLAUDE_PLUGIN_ROOT}/wiki", "cwd": "tools", "env_vars": ["MODE"]}
    for server in (local, FOR_CODEX | {"headers": {"Authorization": "Bearer ${WIKI_TOKEN}"}}):
        write(project, server, codex={}, claude=True)
        assert rules(project) == []
    write(project, FOR_CODEX | {"http_headers": {"X-Key": TOKEN}}, codex={}, claude=True)
    assert rules(project) == ["hardcoded-secret warning"]


def test_a_manifest_cannot_hide_a_server_that_claude_code_would_start(repository):
    repository.commit()
    write(repository, {"command": "wiki-server", "enabled": False}, codex={})
    changes = api.diff("HEAD", root=repository.root)["changes"]
    assert any(change["widens"] for change in changes)


MANIFEST, MARKETPLACE = "wiki/.claude-plugin/plugin.json", ".claude-plugin/marketplace.json"
REMOTE = {"type": "http", "url": URL}
OPTION = {"type": "string", "title": "Key", "description": "For the wiki"}
WITH_OPTION = {"wiki": {"command": "wiki-server", "env": {"KEY": "${user_config.key}"}}}


def server_names(project):
    sessions = api.grants(root=project.root)["sessions"]
    return sorted(server["name"] for session in sessions for server in session["servers"])


@pytest.mark.parametrize(
    ("manifest", "expected"),
    [
        ({"mcpServers": WITH_OPTION, "userConfig": {"key": OPTION}}, []),
        (
            {
                "mcpServers": WITH_OPTION,
                "channels": [{"server": "wiki", "userConfig": {"key": OPTION}}],
            },
            [],
        ),
        ({"mcpServers": WITH_OPTION}, ["unresolved-variable error"]),
        (
            {"mcpServers": WITH_OPTION, "user_config": {"key": OPTION}},
            ["unresolved-variable error"],
        ),
        ({"mcpServers": WITH_OPTION, "userConfig": {"key": {}}}, ["schema error"] * 3),
        (
            {
                "mcpServers": {"wiki": REMOTE | {"headersHelper": "sign ${user_config.key}"}},
                "userConfig": {"key": OPTION},
            },
            ["unresolved-variable error"],
        ),
        (
            {"mcpServers": WITH_OPTION, "userConfig": {"key": OPTION | {"default": TOKEN}}},
            ["hardcoded-secret warning"],
        ),
        (
            {"mcpServers": {"wiki": REMOTE}, "channels": [{"server": "wikki"}]},
            ["ignored-setting warning"],
        ),
        ({"mcpServers": [{"wiki": REMOTE}, {"wiki": REMOTE}]}, ["ignored-setting warning"]),
        ({"mcp_servers": {"wiki": REMOTE}}, ["schema error"]),
        ({"mcpServers": "./gone.json"}, ["missing-file warning"]),
        ({"mcpServers": "https://example.com/wiki.mcpb"}, ["missing-file note"]),
        ({"hooks": {"PreToolUse": [{"matcher": "mcp__db", "hooks": []}]}}, ["hook-matcher error"]),
    ],
)
def test_the_mistakes_of_a_manifest(project, manifest, expected):
    project.write(MANIFEST, {"name": "wiki", **manifest})
    assert rules(project) == expected


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('{"name": "wiki", "keywords": ["mcp"], "lspServers": {}}', []),
        ("{}", []),
        ('{"name": {{name}}}', ["syntax"]),
    ],
)
@pytest.mark.parametrize("path", [MANIFEST, MARKETPLACE, "wiki/.codex-plugin/plugin.json"])
def test_an_untouched_manifest_with_no_server_passes_the_gate(repository, path, text, found):
    repository.write(path, text)
    assert [finding["rule"] for finding in repository.check()] == found
    repository.commit()
    assert repository("diff", "HEAD", "--strict").returncode == 0


def test_a_broken_manifest_loses_the_servers_beside_it(project):
    write(project, WITH_OPTION["wiki"])
    project.write(MANIFEST, '{"name": "wiki",}')
    assert rules(project) == ["syntax error"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["node", "${CLAUDE_PLUGIN_ROOT}/serve.js", "./notes"], []),
        (["uv", "run", "--directory", "${CLAUDE_PLUGIN_ROOT}", "serve.py"], []),
        (["/opt/wiki/serve", "--root", "."], []),
        (["node", "serve.js"], ["relative-path warning"]),
        (["./bin/serve"], ["relative-path warning"]),
    ],
)
def test_a_plugins_script_starts_from_its_root(project, words, expected):
    write(project, {"command": words[0], "args": words[1:]}, claude=True)
    assert rules(project) == expected


@pytest.mark.parametrize("path", ["agents/a.md", "skills/a/SKILL.md", "commands/a.md", "more/a.md"])
@pytest.mark.parametrize(
    ("tools", "expected"),
    [
        ("mcp__plugin_wiki_wiki__search, mcp__personal", []),
        ("mcp__plugin_wiki_wiki__search, mcp__wiki__search", []),
        ("mcp__wiki__search, mcp__wiki__read", ["unknown-server warning"]),
        ("mcp__plugin_wiki_wikki__search", ["unknown-server warning"]),
    ],
)
def test_a_plugins_tools_have_its_prefix(project, path, tools, expected):
    write(project, REMOTE)
    project.write(MANIFEST, {"name": "wiki", "commands": ["./more/"]})
    key = "tools" if path.startswith("agents") else "allowed-tools"
    project.write(f"wiki/{path}", f"---\n{key}: {tools}\n---\n")
    assert rules(project) == expected


def test_a_plugins_hooks_have_its_prefix(project):
    write(project, REMOTE, claude=True)
    hooks = {"PreToolUse": [{"matcher": "mcp__wiki__.*", "hooks": []}]}
    project.write("wiki/hooks/hooks.json", {"hooks": hooks})
    assert project.found() == ["unknown-server wiki/hooks/hooks.json:5"]


def test_a_plugins_agent_starts_no_server(project):
    project.write(MANIFEST, {"name": "wiki"})
    project.write("wiki/agents/a.md", "---\nmcpServers:\n  - db: {command: db}\n---\n")
    assert rules(project) == ["ignored-setting warning"]
    assert server_names(project) == []


@pytest.mark.parametrize("name", ["servers.json", "config/.mcp.json"])
def test_a_file_that_a_manifest_names_is_read_once(repository, name):
    repository.write(MANIFEST, {"name": "wiki", "mcpServers": [f"./{name}", {"b": REMOTE}]})
    repository.write(f"wiki/{name}", WITH_OPTION)
    repository.commit()
    assert server_names(repository) == ["b", "wiki"]
    expected = [f"unresolved-variable wiki/{name}:5"]
    assert repository.found() == repository.findings("--changed", f"wiki/{name}") == expected


def test_a_marketplaces_plugin_needs_no_manifest(project):
    entry = {"name": "wiki", "source": "./wiki", "mcpServers": {"b": REMOTE}}
    project.write(MARKETPLACE, {"plugins": [entry | {"userConfig": {"key": OPTION}}]})
    project.write("wiki/.mcp.json", WITH_OPTION)
    project.write("wiki/commands/a.md", "---\nallowed-tools: mcp__b\n---\n")
    assert server_names(project) == ["b", "wiki"]
    assert project.found() == ["unknown-server wiki/commands/a.md:2"]


def test_a_plugin_that_is_defined_twice_does_not_load(project):
    entry = {"name": "wiki", "source": "./wiki", "strict": False, "mcpServers": {"b": REMOTE}}
    project.write(MARKETPLACE, {"plugins": [entry]})
    project.write(MANIFEST, {"name": "wiki", "commands": "./commands"})
    assert rules(project) == ["ignored-setting warning"]


@pytest.mark.parametrize("key", ["agents", "commands", "skills"])
def test_an_absolute_path_is_an_error_and_is_not_searched(project, key):
    (project.home / "SKILL.md").write_text("---\ntools: [mcp__a__b\nallowed-tools: 'mcp__\n---\n")
    manifest = {"name": "wiki", key: str(project.home), "mcpServers": {"a": {"command": "a"}}}
    project.write(".claude-plugin/plugin.json", manifest)
    assert project.found() == ["missing-file .claude-plugin/plugin.json:3"]
