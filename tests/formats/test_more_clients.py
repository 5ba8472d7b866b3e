"""What holds for every client's file, and each one's own spelling."""

import json

import jsonschema
import pytest
import yaml
from support.project import OTHER_CLIENTS, ROOT, TOKEN

from mcplint import api
from mcplint.clients.table import FORMATS

FOLDER = ROOT / "fixtures/clients"
KINDS = {kind for kind in OTHER_CLIENTS if FORMATS[kind].servers_key}
FILES = {
    file["path"]: file["kind"] for file in api.check(root=FOLDER)["files"] if file["kind"] in KINDS
}
URL = "https://docs.example.com/mcp"
each_file = pytest.mark.parametrize("name", FILES)


def copy(project, name, old="", new=""):
    project.write(name, (FOLDER / name).read_text().replace(old, new))


def write(project, kind, server):
    format = FORMATS[kind]
    return project.write(format.paths[0], {format.servers_key: {"a": server}})


@each_file
def test_a_named_file_is_read_as_its_clients(project, name):
    copy(project, name)
    assert [file["kind"] for file in api.check(name, root=project.root)["files"]] == [FILES[name]]


@each_file
def test_the_policy_holds(project, name):
    copy(project, name)
    project.write("mcplint.toml", '[policy]\nallowed-hosts = []\nallowed-commands = ["other"]\n')
    messages = " ".join(f["message"] for f in project.check() if f["rule"] == "policy")
    assert "docs.example.com" in messages
    assert "notes-server" in messages


@each_file
def test_a_secret_is_found_and_never_printed(repository, name):
    copy(repository, name)
    repository.commit()
    copy(repository, name, URL, f"{URL}?key={TOKEN}")
    results = [repository(*line) for line in (["check"], ["grants"], ["diff", "HEAD", "--strict"])]
    results.append(repository("config", "show", name))
    assert "[hardcoded-secret]" in results[0].stdout
    assert [result.returncode for result in results] == [1, 0, 1, 0]
    assert not any(TOKEN in result.printed for result in results)


@each_file
def test_the_schema_takes_the_fixture_and_refuses_a_list_for_a_url(project, name):
    validator = jsonschema.Draft202012Validator(project("schema", FILES[name]).json)
    text = (FOLDER / name).read_text()
    assert validator.is_valid(yaml.safe_load(text))
    broken = json.dumps(yaml.safe_load(text)).replace(f'"{URL}"', "[]")
    assert not validator.is_valid(json.loads(broken))


@pytest.mark.parametrize(
    ("kind", "server", "right"),
    [
        ("roo", {"type": "streamableHttp", "url": URL}, "`streamable-http`"),
        ("cline", {"type": "streamable-http", "url": URL}, "`streamableHttp`"),
        ("cline", {"url": URL}, "`streamableHttp`"),
        ("goose", {"type": "http", "uri": URL}, "`streamable_http`"),
        ("opencode", {"type": "http", "url": URL}, "`remote`"),
        ("opencode", {"type": "stdio", "command": ["a"]}, "`local`"),
        ("opencode", {"command": ["a"]}, '"local"'),
        ("amazon-q", {"type": "sse", "url": URL}, "`http`"),
        ("qwen", {"url": URL}, "`httpUrl`"),
        ("crush", {"type": "remote", "url": URL}, "`http`"),
        ("zed", {"command": "a", "disabled": True}, "`enabled`"),
        ("opencode", {"type": "local", "command": ["a"], "disabled": True}, "`enabled`"),
        ("roo", {"command": "a", "enabled": False}, "`disabled`"),
        ("roo", {"command": "a", "autoApprove": ["read"]}, "`alwaysAllow`"),
        ("cline", {"command": "a", "alwaysAllow": ["read"]}, "`autoApprove`"),
        ("kiro", {"command": "a", "alwaysAllow": ["read"]}, "`autoApprove`"),
        ("gitlab-duo", {"command": "a", "autoApprove": ["read"]}, "`approvedTools`"),
        ("opencode", {"type": "local", "command": ["a", "${HOST}"]}, "{env:HOST}"),
        ("roo", {"command": "a", "args": ["${HOST}"]}, "${env:HOST}"),
        ("kiro", {"command": "a", "args": ["${env:HOST}"]}, "${HOST}"),
        ("windsurf", {"command": "a", "args": ["{env:HOST}"]}, "${env:HOST}"),
        ("goose", {"type": "stdio", "cmd": "a", "args": ["${HOST}"]}, "`env_keys`"),
        ("opencode", {"type": "local", "command": ["a"], "env": {"A": "b"}}, "`environment`"),
        ("opencode", {"type": "local", "command": ["a"], "args": ["b"]}, "`command`"),
        ("opencode", {"type": "local", "command": "a --stdio"}, "a list"),
        ("goose", {"type": "stdio", "command": "a", "args": []}, "`cmd`"),
        ("goose", {"type": "streamable_http", "url": URL}, "`uri`"),
        ("factory", {"command": "a", "timeout": 5000}, "`timeoutMs`"),
        ("roo", {"command": "a", "timeout": 60000}, "seconds"),
    ],
)
def test_another_clients_spelling_gets_one_finding_with_the_right_one(project, kind, server, right):
    write(project, kind, server)
    [finding] = project.check()
    assert right in finding["help"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".zed/settings.json", {"theme": "a", "lsp": {"a": {"command": "a"}}}),
        (".zed/settings.json", "{ not even JSON"),
        (".vscode/settings.json", {"editor.tabSize": 2, "chat.mcp.enabled": True}),
        ("a.code-workspace", {"folders": [], "settings": {"cSpell.words": ["mcp"]}}),
        (".devcontainer/devcontainer.json", {"image": "a", "postCreateCommand": "npm i mcp"}),
        ("opencode.json", {"theme": "a", "command": {"test": {"template": "a"}}}),
        (".qwen/settings.json", {"ui": {"theme": "a"}}),
        (".amp/settings.json", {"amp.showCosts": True}),
        ("crush.json", [1, 2]),
        (".crush.json", {"lsp": {"go": {"command": "gopls"}}, "permissions": {}}),
        (".config/goose/config.yaml", {"GOOSE_MODEL": "a"}),
        (".continue/config.yaml", {"models": []}),
        (".kiro/agents/a.json", {"name": "a", "tools": ["*"]}),
        ("gemini-extension.json", {"name": "a", "contextFileName": "A.md"}),
    ],
)
def test_a_file_of_other_settings_is_silent_without_servers(project, name, content):
    project.write(name, content)
    assert project.check() == []


def test_what_is_second_hand_is_no_error(project):
    write(project, "kilocode", {"type": "http", "url": URL, "args": "a", "comand": "a"})
    assert {finding["severity"] for finding in project.check()} == {"warning"}


def test_servers_is_visual_studios_only_beside_a_solution(project):
    project.write(".mcp.json", {"servers": {"docs": {"url": URL}}})
    assert project.found() == ["schema .mcp.json:2"]
    project.write("App.sln", "")
    assert project.found() == []


def test_a_flat_key_in_a_workspace_is_not_read(project):
    project.write("a.code-workspace", {"settings": {"mcp.servers": {"a": {"command": "a"}}}})
    [finding] = project.check()
    assert "`settings.mcp.servers`" in finding["help"]


def test_a_nested_key_in_amps_settings_is_not_read(project):
    project.write(".amp/settings.json", {"amp": {"mcpServers": {"a": {"command": "a"}}}})
    [finding] = project.check()
    assert "`amp.mcpServers`" in finding["help"]


@pytest.mark.parametrize(
    ("permission", "runs_unasked"),
    [
        ({"*": "deny", "*_drop": "allow"}, True),
        ({"*": "deny", "d*_drop": "allow"}, True),
        ({"*": "deny", "*_*": "allow"}, True),
        ({"*": "deny", "db_dro?": "allow"}, True),
        ({"*": "deny", "db_dro?": "ask"}, False),
        ({"*": "deny", "*_read": "allow"}, False),
        ({"*": "deny", "docs*_drop": "allow"}, False),
        ({"*_drop": "deny"}, False),
    ],
)
def test_a_star_of_opencode_may_cover_the_servers_name(project, permission, runs_unasked):
    project.write("mcplint.toml", '[policy]\nforbidden-tools = ["mcp__db__drop"]\n')
    servers = {"db": {"type": "local", "command": ["db"]}}
    project.write("opencode.json", {"mcp": servers, "permission": permission})
    assert any(finding["rule"] == "policy" for finding in project.check()) == runs_unasked


def test_the_second_version_of_opencode_nests_its_servers(project):
    server = {"type": "local", "command": ["a"], "disabled": True}
    project.write("opencode.json", {"mcp": {"servers": {"a": server, "b": server}}})
    report = api.check(root=project.root)
    assert (report["files"][0]["servers"], report["findings"]) == (2, [])


@pytest.mark.parametrize("rule", ["mcp__notes__erase", "Mcp(notes, **)"])
def test_a_rule_of_cursors_cli_in_another_form_names_the_right_one(project, rule):
    project.write(".cursor/cli.json", {"permissions": {"deny": [rule]}})
    [finding] = project.check()
    assert "`Mcp(SERVER:TOOL)`" in finding["help"]


def test_a_command_that_crush_runs_at_load_is_held_to_the_policy(project):
    project.write("mcplint.toml", '[policy]\nallowed-commands = ["a"]\n')
    write(project, "crush", {"type": "stdio", "command": "a", "env": {"KEY": "$(fetch-key)"}})
    [finding] = project.check()
    assert (finding["rule"], "`fetch-key`" in finding["message"]) == ("policy", True)
