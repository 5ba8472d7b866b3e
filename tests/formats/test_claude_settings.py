"""Claude Code's settings: which files make a session, and what `check` says of them."""

import pytest
from support.changes import decide
from support.project import TOKEN

from mcplint.app.user_files import user_targets
from mcplint.files.disk import Disk
from mcplint.formats.workspace import Workspace
from mcplint.loading.documents import load

SERVERS, SHARED, LOCAL = ".mcp.json", ".claude/settings.json", ".claude/settings.local.json"
FORGE = {"mcpServers": {"forge": {"command": "forge-server"}}}


def rules(**lists):
    return {"permissions": lists}


def said(project, *paths):
    return [f"{finding['rule']} {finding['severity']}" for finding in project.check(*paths)]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (rules(allow=["mcp__forge", "Bash(ls)"], deny=["mcp__*__drop"]), []),
        (rules(allow=["mcp__forge", "Bash(ls)"], deny=["*"]), ["shadowed-grant warning"] * 2),
        (rules(deny=["mcp__forge__merge(*)"]), ["invalid-grant error"]),
        (rules(ask=["mcp__forge__.*"]), ["invalid-grant error"]),
        (rules(deny=["forge__merge"]), ["invalid-grant error"]),
        (rules(allow=["mcp__*"]), ["invalid-grant warning"]),
        (rules(deny=["mcp__forge_merge"]), ["unknown-server warning"]),
        (rules(deny=["mcp__froge__merge"]), ["unknown-server warning"]),
        (rules(allow=["mcp__calendar__list", "mcp__calendar__add"]), ["unknown-server note"]),
        (rules(allow=["mcp__forge2", "mcp__forge-old"]), ["unknown-server note"] * 2),
        (rules(allow=["mcp__plugin_a_b__c", "mcp__claude_ai_Mail", "mcp__ide"]), []),
        (rules(denied=["mcp__forge__merge"]), ["ignored-setting error"]),
        ({"deny": ["mcp__forge__merge"]}, ["ignored-setting error"]),
        ({"permission": {"deny": ["mcp__forge"]}}, ["ignored-setting error"]),
        (rules(deny="mcp__forge"), ["schema error"]),
        (FORGE, ["ignored-setting error"]),
        ({"enabledMcpjsonServers": ["forge"]}, []),
        ({"enabledMcpjsonServers": ["calendar"]}, ["unknown-server note"]),
        ({"disabledMcpjsonServers": ["froge"]}, ["unknown-server warning"]),
        ({"disabledMcpServers": ["forge"]}, ["ignored-setting warning"]),
        ({"allowedMcpServers": ["forge"]}, ["ignored-setting warning"]),
        ({"deniedMcpServers": ["forge"]}, ["ignored-setting error"]),
        ({"model": 5, "later": []}, []),
        (rules(deny=["Bash(", "x"]), ["invalid-grant error", "unknown-tool error"]),
    ],
    ids=str,
)
@pytest.mark.parametrize("path", [SHARED, LOCAL])
def test_what_check_says(project, path, settings, expected):
    project.write(SERVERS, FORGE)
    project.write(path, settings)
    assert said(project) == expected


def test_an_empty_file_is_no_settings(project):
    project.write(SERVERS, FORGE)
    project.write(SHARED, "\n")
    assert said(project) == []


@pytest.mark.parametrize("changed", [SERVERS, SHARED, LOCAL])
@pytest.mark.parametrize("flags", [[], ["--changed"]])
def test_any_one_file_brings_its_session_along(repository, changed, flags):
    repository.write(SERVERS, FORGE)
    repository.write(SHARED, rules(deny=["mcp__froge__merge"]))
    repository.write(LOCAL, rules(deny=["mcp__forge__merge(*)"]))
    repository.commit()
    expected = [f"unknown-server {SHARED}:4", f"invalid-grant {LOCAL}:4"]
    assert repository.findings(*flags, changed) == expected


def test_a_local_file_that_git_ignores_counts_only_when_it_is_named(repository):
    repository.write(".gitignore", LOCAL)
    repository.write(SERVERS, FORGE)
    repository.write(LOCAL, rules(deny=["mcp__forge__merge(*)"]))
    assert said(repository) == said(repository, SERVERS) == []
    assert said(repository, LOCAL) == ["invalid-grant error"]


def test_policy_sees_the_rules_of_both_files(project):
    policy = 'forbidden-tools = ["mcp__forge__merge"]\nallowed-domains = ["*.example.com"]'
    project.write("mcplint.toml", f"[policy]\n{policy}\n")
    project.write(SERVERS, FORGE)
    project.write(SHARED, rules(allow=["mcp__forge", "WebFetch(domain:example.org)"]))
    assert project.found() == [f"policy {SHARED}:4", f"policy {SHARED}:5"]
    project.write(LOCAL, rules(ask=["mcp__forge__merge"], deny=["WebFetch"]))
    assert project.found() == [f"shadowed-grant {SHARED}:5"]


@pytest.mark.parametrize(
    ("policy", "denied"),
    [
        ('forbidden-tools = ["mcp__forge__delete_*"]', "mcp__forge"),
        ('forbidden-tools = ["mcp__*__delete"]', "mcp__*"),
        ('forbidden-tools = ["Bash(rm *)"]', "Bash"),
        ('allowed-domains = ["example.com"]', "WebFetch"),
    ],
)
def test_a_mode_that_skips_the_questions_breaks_the_policy(project, policy, denied):
    project.write("mcplint.toml", f"[policy]\n{policy}\n")
    project.write("managed-settings.json", rules(defaultMode="bypassPermissions"))
    assert project.found() == ["policy managed-settings.json:3"]
    project.write("managed-settings.json", rules(defaultMode="bypassPermissions", deny=[denied]))
    assert project.found() == []


def test_a_credential_in_env_is_reported_once_though_a_server_names_it(project):
    project.write(SHARED, {"env": {"FORGE_TOKEN": TOKEN}})
    assert project.found() == [f"hardcoded-secret {SHARED}:3"]
    server = {"command": "forge-server", "env": {"TOKEN": "${FORGE_TOKEN}"}}
    project.write(SERVERS, {"mcpServers": {"forge": server}})
    assert project.found() == [f"hardcoded-secret {SHARED}:3"]


def test_managed_settings_join_the_managed_servers(project):
    project.write("managed-mcp.json", FORGE)
    project.write("managed-settings.d/10-team.json", rules(deny=["mcp__froge"]))
    project.write("managed-settings.json", rules(allow=["mcp__calendar"]))
    assert project.found(notes=True) == ["unknown-server managed-settings.d/10-team.json:4"]


@pytest.mark.parametrize(
    ("variable", "settings"), [("HOME", SHARED), ("CLAUDE_CONFIG_DIR", "settings.json")]
)
def test_a_users_settings_hold_in_each_of_the_users_projects(project, variable, settings):
    shop = {"mcpServers": {"db": {"command": "db-server"}}, "disabledMcpServers": ["forge"]}
    project.write(".claude.json", FORGE | {"projects": {"/srv/shop": shop, "/srv/idle": {}}})
    project.write(settings, rules(defaultMode="bypassPermissions", deny=["mcp__db__drop"]))
    files = Disk(str(project.root))
    targets = user_targets(files, {variable: str(project.root)})
    own = [target for target in targets if target.path.startswith(files.root)]
    [document] = load(own, Workspace(files), {})
    everywhere, in_the_shop = document.sessions
    assert in_the_shop.name == "/srv/shop"
    assert decide(everywhere, "mcp__forge__merge") == "allowed"
    assert decide(in_the_shop, "mcp__forge__merge") == "denied"
    assert decide(in_the_shop, "mcp__db__query") == "allowed"
    assert decide(in_the_shop, "mcp__db__drop") == "denied"
