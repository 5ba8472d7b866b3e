"""`check --user` and `grants --user`."""

import json

import pytest
from support.project import TOKEN

from mcplint.app import user_files
from mcplint.clients.table import FORMATS

NOTES = {"mcpServers": {"notes": {"command": "notes-server"}}}
NO_TYPE = {"mcpServers": {"docs": {"url": "https://docs.example.com/mcp"}}}
MISSPELT = {"mcpServers": {"notes": {"command": "notes-server", "args": ["${HOST}"]}}}


@pytest.fixture(autouse=True)
def system(project, monkeypatch):
    """In place of this machine's own folders."""
    monkeypatch.setattr(user_files, "SYSTEM_ROOT", str(project.records))
    return project.records


def files(project):
    found = project("check", "--user", "--format", "json").json["files"]
    return {file["path"]: file["kind"] for file in found}


def test_only_the_users_and_the_machines_files_are_read(project, system):
    project.write(".mcp.json", NOTES)
    project.write(project.home / "code/app/.mcp.json", NOTES)
    cursor = project.write(project.home / ".cursor/mcp.json", NOTES)
    gemini = project.write(system / "etc/gemini-cli/settings.json", NOTES)
    assert files(project) == {str(cursor): "cursor", str(gemini): "gemini"}


def test_folders_that_a_variable_moves_are_followed(project):
    project.env |= {"XDG_CONFIG_HOME": str(project.tmp), "CODEX_HOME": str(project.tmp / "codex")}
    code = project.write(project.tmp / "Code/User/profiles/a/mcp.json", {"servers": {}})
    codex = project.write(project.tmp / "codex/config.toml", 'model = "a"\n')
    assert files(project) == {str(code): "vscode", str(codex): "codex"}


def test_the_place_tells_apart_files_of_one_name(project):
    for kind in ("roo", "kilocode"):
        path = FORMATS[kind].user_paths[0].replace("~", str(project.home))
        project.write(path, NOTES)
        assert files(project)[path] == kind


def test_a_path_of_this_machine_is_no_fault_here(project):
    server = {"command": "python", "args": ["tools/serve.py", "/home/ada/notes"]}
    for name in (".cursor/mcp.json", FORMATS["roo"].user_paths[0].removeprefix("~/")):
        project.write(project.home / name, {"mcpServers": {"notes": server}})
    (project.home / ".git").mkdir()
    assert project.findings("--user", notes=True) == []


def test_a_projects_lock_has_no_say(project):
    project.write(".mcp.json", NOTES)
    assert project("lock").returncode == 0
    project.env["HOME"] = str(project.root)
    project.write(".cursor/mcp.json", NOTES)
    assert project.findings("--user", notes=True) == []


def test_the_policy_holds_and_secrets_are_masked(project):
    project.write("mcplint.toml", '[policy]\nallowed-commands = ["npx"]\n')
    server = {"command": "notes-server", "env": {"NOTES_TOKEN": TOKEN}}
    project.write(project.home / ".kiro/settings/mcp.json", {"mcpServers": {"notes": server}})
    checked, listed = project("check", "--user"), project("grants", "--user")
    assert (checked.returncode, listed.returncode) == (1, 0)
    assert "error[policy]" in checked.stdout
    assert "NOTES_TOKEN" in listed.stdout
    assert TOKEN not in checked.printed + listed.printed


def test_a_fix_rewrites_the_users_files_and_not_the_machines(project, system):
    own = project.write(project.home / ".factory/mcp.json", NO_TYPE)
    managed = project.write(system / "etc/claude-code/managed-mcp.json", NO_TYPE)
    in_the_project = project.write(".mcp.json", NO_TYPE)
    report = project("check", "--user", "--fix", "--format", "json").json
    assert json.loads(own.read_text())["mcpServers"]["docs"]["type"] == "http"
    assert json.loads(managed.read_text()) == json.loads(in_the_project.read_text()) == NO_TYPE
    assert [(f["path"], f["fix"]) for f in report["findings"]] == [(str(managed), None)]


def test_a_file_that_two_clients_share_is_not_fixed_for_one(project):
    shared = project.write(project.home / ".kiro/settings/mcp.json", MISSPELT)
    (project.home / ".cursor").mkdir()
    (project.home / ".cursor/mcp.json").symlink_to(shared)
    assert project("check", "--user", "--fix", "--unsafe-fixes").returncode == 1
    assert json.loads(shared.read_text()) == MISSPELT


@pytest.mark.parametrize("more", [["."], ["--kind", "roo"], ["--changed"]])
def test_it_takes_no_other_choice_of_files(project, more):
    result = project("check", "--user", *more)
    assert (result.returncode, "--user" in result.stderr) == (2, True)
