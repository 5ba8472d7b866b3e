"""Not read is not passed: `unread-servers`, and `[[include]]`."""

import json

import jsonschema
import pytest
from support.project import TOKEN

from mcplint import api, syntax
from mcplint.clients.unread import LARGEST_IN_A_WALK

NOTES = {"notes": {"command": "notes-server"}}
FAULTY = {"mcpServers": {"db": {"command": "db-server --stdio"}}}


def include(path, kind="claude-code"):
    return f'[[include]]\npath = "{path}"\nkind = "{kind}"\n'


def kinds(project, *paths):
    return {file["path"]: file["kind"] for file in api.check(paths, root=project.root)["files"]}


def changes(project, *paths):
    found = api.diff("HEAD", paths, root=project.root)["changes"]
    return [f"{change['effect']} {change['kind']} {change['path']}" for change in found]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("package.json", {"name": "a", "agent": {"mcpServers": NOTES}}),
        ("dotfiles/zed.json", {"context_servers": NOTES}),
        ("dotfiles/amp.json", {"amp.mcpServers": NOTES}),
        ("dotfiles/code.json", {"mcp": {"servers": NOTES}}),
        ("dotfiles/open.json", {"mcp": {"notes": {"type": "local", "command": ["notes"]}}}),
        ("mcp.json", {"servers": {"docs": {"url": "https://docs.example.com/mcp"}}}),
        ("tools/mcp-list.json", NOTES),
        ("tools/a.jsonc", '// ours\n{"mcpServers": {"a": {"command": "a"},}}'),
        ("tools/a.json", '{"\\u006dcpServers": {"a": {"command": "a"}}}'),
        ("tools/a.json", '{"mcpServers": {"a": {"command": "a"}}, "b": 1, "b": 2}'),
        ("tools/template.json", '{"mcpServers": {"a": {"command": {{ command }} }}}'),
        ("tools/agent.toml", '[mcp_servers.a]\ncommand = "a"\n'),
        ("chat.yaml", {"version": 1, "cache": True, "endpoints": {}, "mcpServers": NOTES}),
        ("proxy.yml", {"model_list": [], "mcp_servers": {"a": {"url": "https://example.com"}}}),
        ("agent.yaml", {"mcp": {"servers": NOTES}}),
    ],
)
def test_servers_that_nothing_reads_get_one_note(project, name, content):
    project.write(name, content)
    assert [(f["rule"], f["severity"], f["path"]) for f in project.check()] == [
        ("unread-servers", "note", name)
    ]
    assert kinds(project) == {}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("openapi.json", {"servers": [{"url": "https://example.com"}], "info": {"title": "mcp"}}),
        ("hosts.json", {"servers": {"a": {"url": "https://example.com"}}}),
        ("mcp-links.json", {"home": {"url": "https://example.com"}}),
        ("schema.json", {"properties": {"mcpServers": {"items": {"command": {"type": "string"}}}}}),
        ("empty.json", {"mcpServers": {}, "url": "https://example.com"}),
        ("package.json", {"bin": {"mcp": "cli.js"}, "repository": {"url": "https://example.com"}}),
        ("notes.txt", json.dumps({"mcpServers": NOTES})),
        (
            "server.json",
            {
                "name": "io.github.example/mcp",
                "remotes": [{"type": "streamable-http", "url": "https://example.com/mcp"}],
            },
        ),
        (
            "mcp/manifest.json",
            {"manifest_version": "0.3", "server": {"mcp_config": {"command": "node"}}},
        ),
    ],
)
def test_files_that_configure_no_client_are_left_alone(project, name, content):
    project.write(name, content)
    assert project.check() == []
    assert kinds(project) == {}


def test_a_walk_parses_only_small_files_with_a_clue(project, monkeypatch):
    parsed, parse = [], syntax.parse
    monkeypatch.setattr(
        syntax, "parse", lambda path, *rest: parsed.append(path) or parse(path, *rest)
    )
    project.write("data/plain.json", {"url": "https://example.com/mcp"})
    project.write("data/large.json", {"mcpServers": NOTES, "rows": "a" * LARGEST_IN_A_WALK})
    project.write("data/servers.json", {"mcpServers": NOTES})
    project.check()
    assert parsed == ["data/servers.json"]


def test_a_file_that_is_read_through_a_link_is_not_unread(project):
    project.write("shared/servers.json", {"mcpServers": NOTES})
    (project.root / ".mcp.json").symlink_to("shared/servers.json")
    assert project.found(notes=True) == []


def test_the_line_that_is_shown_is_masked(project):
    server = {"command": "a", "args": ["--token", "fig3-Heron"], "headers": {"X": "plum7-Stork"}}
    project.write("a.json", json.dumps({"mcpServers": {"a": server}}, separators=",:"))
    project.write("b.json", '{"mcpServers":{"a":{"command":"a","env":{"A":"' + TOKEN + '"}}}')
    printed = project("check").stdout
    (project.root / "a.json").unlink()
    printed += project("check").stdout
    assert printed.count("note[unread-servers]") == 2
    assert not any(secret in printed for secret in ("Heron", "Stork", TOKEN))


def test_grants_names_what_it_did_not_read(project):
    project.write("tools/servers.json", {"mcpServers": NOTES})
    result = project("grants")
    assert result.returncode == 0
    assert result.stdout.splitlines() == [
        "tools/servers.json",
        "  Not understood:",
        "    servers that no known tool reads",
    ]


def test_an_included_file_is_read_by_every_command(project):
    project.write("mcplint.toml", include("tools/*.conf", "roo"))
    project.write("tools/a.conf", json.dumps(FAULTY))
    assert project.found(notes=True) == ["command-has-arguments tools/a.conf:1"]
    assert kinds(project) == kinds(project, "tools/a.conf") == {"tools/a.conf": "roo"}
    assert "Roo Code" in project("grants").stdout
    assert "kind: roo" in project("config", "show", "tools/a.conf").stdout
    assert api.check("tools/a.conf", root=project.root, kind="kiro")["files"][0]["kind"] == "kiro"


def test_a_file_with_no_wrapper_is_an_error_unless_it_is_included_as_copilots(project):
    project.write(".mcp.json", {"notes": {"type": "local", "command": "a", "tools": ["*"]}})
    assert project.found() == ["schema .mcp.json:2"]
    project.write("mcplint.toml", include(".mcp.json", "copilot-cli"))
    assert project.found() == []
    assert kinds(project) == {".mcp.json": "copilot-cli"}


def test_a_wide_pattern_takes_no_file_from_its_own_client_and_the_first_entry_counts(project):
    project.write("mcplint.toml", include("a.json", "roo") + include("*.json"))
    for name in ("a.json", "b.json", ".cursor/mcp.json"):
        project.write(name, {"mcpServers": NOTES})
    assert kinds(project) == {
        ".cursor/mcp.json": "cursor",
        "a.json": "roo",
        "b.json": "claude-code",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (include("a.json", "claude-cod"), "Did you mean `claude-code`?"),
        ('[[include]]\npath = "a.json"\n', "has no `kind`"),
        ('[[include]]\nkind = "roo"\n', "has no `path`"),
        (include("../a.json"), "matches no file"),
        ('[include]\npath = "a.json"\n', "two brackets"),
    ],
)
def test_a_bad_entry_stops_the_check(project, text, message):
    project.write("mcplint.toml", text)
    result = project("check")
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr


def test_the_schema_has_it(project):
    validator = jsonschema.Draft7Validator(project("schema", "config").json)
    assert validator.is_valid({"include": [{"path": "a.json", "kind": "roo"}]})
    assert not validator.is_valid({"include": [{"path": "a.json", "kind": "other"}]})


def test_an_extending_file_replaces_the_entries_of_a_base(project):
    project.write("org/base.toml", include("a.json"))
    project.write("mcplint.toml", 'extend = "org/base.toml"\n')
    for name in ("a.json", "b.json"):
        project.write(name, {"mcpServers": NOTES})
    assert list(kinds(project)) == ["a.json"]
    project.write("mcplint.toml", 'extend = "org/base.toml"\n' + include("b.json"))
    assert list(kinds(project)) == ["b.json"]


@pytest.mark.parametrize(
    "own", ["include = []\n", include("a.json", "cursor-cli") + include(".mcp.json", "cursor-cli")]
)
def test_an_entry_does_not_hide_a_file_from_an_enforced_rule(project, own):
    policy = 'enforce = ["policy"]\npolicy.allowed-commands = []\n'
    project.write("base.toml", policy + include("a.json"))
    project.write("mcplint.toml", f'extend = "base.toml"\n{own}')
    for name in ("a.json", ".mcp.json"):
        project.write(name, {"mcpServers": NOTES})
    assert project.found() == ["policy .mcp.json:4", "policy a.json:4"]


def test_the_hook_finds_staged_files_that_its_pattern_does_not_pass(repository):
    repository.write("mcplint.toml", include("ci/*.json"))
    repository.write("ci/old.json", FAULTY)
    repository.write("old.json", FAULTY)
    repository.commit()
    repository.write("ci/new.json", FAULTY)
    repository.write("new.json", FAULTY)
    repository.git("add", "--all")
    assert repository.findings("--changed", notes=True) == [
        "command-has-arguments ci/new.json:4",
        "unread-servers new.json:2",
    ]


def test_the_hook_finds_those_files_between_two_commits(repository):
    repository.write("mcplint.toml", include("ci/*.json"))
    repository.write("old.json", FAULTY)
    repository.commit()
    repository.write("ci/new.json", FAULTY)
    repository.write("new.json", FAULTY)
    repository.commit()
    repository.env |= {"PRE_COMMIT_FROM_REF": "HEAD~", "PRE_COMMIT_TO_REF": "HEAD"}
    assert repository.findings("--changed", notes=True) == [
        "command-has-arguments ci/new.json:4",
        "unread-servers new.json:2",
    ]


def test_the_hook_finds_those_files_when_it_is_given_all_others(repository):
    repository.write(".pre-commit-config.yaml", "repos: []\n")
    repository.write("old.json", FAULTY)
    repository.commit()
    assert repository.findings("--changed", notes=True) == []
    found = repository.findings("--changed", ".pre-commit-config.yaml", notes=True)
    assert found == ["unread-servers old.json:2"]


def test_a_change_to_unread_servers_is_unknown(repository):
    repository.write("tools/a.json", {"version": 1, "mcpServers": NOTES})
    repository.write("tools/gone.json", {"mcpServers": NOTES})
    repository.commit()
    (repository.root / "tools/gone.json").unlink()
    repository.write("tools/a.json", json.dumps({"mcpServers": NOTES, "version": 2}))
    assert changes(repository) == []

    repository.write("tools/a.json", FAULTY)
    repository.write("new/b.json", {"mcpServers": NOTES, "rows": "a" * LARGEST_IN_A_WALK})
    assert changes(repository) == [
        "unknown settings-changed new/b.json",
        "unknown settings-changed tools/a.json",
    ]
    assert changes(repository, "tools") == ["unknown settings-changed tools/a.json"]
    assert repository("diff", "HEAD", "--strict").returncode == 1


def test_unread_servers_are_passed_over_only_if_both_sides_exclude_them(repository):
    repository.commit()
    repository.write("mcplint.toml", 'exclude = ["examples/"]\n')
    repository.write("examples/a.json", {"mcpServers": NOTES})
    assert "unknown settings-changed examples/a.json" in changes(repository)
    repository.commit()
    repository.write("examples/a.json", FAULTY)
    assert changes(repository) == []


@pytest.mark.parametrize(
    ("after", "effect"),
    [
        (include("a.json") + include("b.json"), "narrows"),
        ("", "unknown"),
        (include("a.json", "roo"), "unknown"),
        (include("b.json"), "unknown"),
        (include("*.json", "roo") + include("a.json"), "unknown"),
        (include("a.json") + include(".mcp.json", "roo"), "unknown"),
    ],
)
def test_only_an_added_entry_is_no_loosening(repository, after, effect):
    repository.write("mcplint.toml", include("a.json"))
    for name in ("a.json", "b.json", ".mcp.json"):
        repository.write(name, {"mcpServers": NOTES})
    repository.commit()
    repository.write("mcplint.toml", after)
    assert changes(repository) == [f"{effect} checks-changed mcplint.toml"]


@pytest.mark.parametrize(
    "after", ["", include("*.json", "cursor-cli") + include(".mcp.json", "zed")]
)
def test_a_changed_entry_hides_no_widening(repository, after):
    repository.write("mcplint.toml", include("a.json"))
    repository.commit()
    repository.write("mcplint.toml", after)
    for name in ("a.json", ".mcp.json"):
        repository.write(name, {"mcpServers": NOTES})
    assert changes(repository)[:2] == [
        "widens server-added .mcp.json",
        "widens server-added a.json",
    ]


def test_a_file_that_comes_with_its_entry_is_compared(repository):
    repository.commit()
    repository.write("mcplint.toml", include(".mcp.json", "copilot-cli"))
    repository.write(".mcp.json", NOTES)
    assert changes(repository)[0] == "widens server-added .mcp.json"


def test_a_file_that_does_not_parse_is_named_though_its_finding_is_waived(project):
    project.write(".mcp.json", "{")
    assert project("check").stderr == ""
    waived = project("check", "--ignore", "syntax")
    assert waived.returncode == 0
    assert ".mcp.json could not be read, so it was not checked" in waived.stderr


def test_the_hook_says_so_when_there_is_no_repository(project):
    project.write(".mcp.json", {"mcpServers": NOTES})
    result = project("check", "--changed", ".mcp.json")
    assert result.returncode == 2
    assert "not a git repository" in result.stderr
