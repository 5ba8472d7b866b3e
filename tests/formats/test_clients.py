"""The files of MCP clients."""

import pytest
import yaml

from mcplint import api
from mcplint.clients.table import FORMATS

KINDS = ("claude-code", "claude-desktop", "cursor", "vscode", "gemini", "codex")
CLIENT_FILES = {FORMATS[kind].paths[0]: FORMATS[kind] for kind in KINDS}
JSON_FILES = [name for name in CLIENT_FILES if name.endswith(".json")]


def write(project, name, server, server_name="notes"):
    format = CLIENT_FILES[name]
    if format.syntax != "toml":
        return project.write(name, {format.servers_key: {server_name: server}})
    lines = [f"{key} = {value!r}".replace("': ", "' = ") for key, value in server.items()]
    return project.write(name, "\n".join([f"[mcp_servers.'{server_name}']", *lines, ""]))


def report(project, *paths, cwd="."):
    return api.check(paths, root=project.root / cwd)


@pytest.mark.parametrize("name", CLIENT_FILES)
def test_a_file_is_known_by_name_and_folder(project, name):
    path = write(project, name, {"command": "notes", "env": {"API_TOKEN": "${X}"}})
    kind = CLIENT_FILES[name].kind
    assert report(project)["files"] == [{"path": name, "kind": kind, "servers": 1}]
    assert report(project, path.name, cwd=path.parent)["files"][0]["kind"] == kind
    shown = yaml.safe_load(project("config", "show", name).stdout)
    assert shown["sessions"][0]["servers"]["notes"]["command"] == "notes"


@pytest.mark.parametrize("name", CLIENT_FILES)
def test_an_empty_cut_off_or_oversized_file_is_an_error(project, name):
    whole = write(project, name, {"command": "notes"}).read_bytes()
    for data, rule in [
        (b"", "syntax"),
        (whole[:-4], "syntax"),
        (whole + b" " * 2**23, "input-limit"),
    ]:
        project.write(name, data)
        assert [(f["rule"], f["severity"]) for f in project.check()] == [(rule, "error")]


@pytest.mark.parametrize(
    ("name", "text", "right"),
    [
        (".mcp.json", '{"servers": {"a": {"command": "a"}}}', "mcpServers"),
        (".mcp.json", '{"a": {"command": "a"}, "b": {"command": "b"}}', "mcpServers"),
        (".cursor/mcp.json", '{"tools": [{"command": "a"}]}', "mcpServers"),
        (".vscode/mcp.json", '{"mcp": {"servers": {"a": {"command": "a"}}}}', "servers"),
        (".gemini/settings.json", '{"mcp_servers": {"a": {"command": "a"}}}', "mcpServers"),
        ("claude_desktop_config.json", '{"mcpservers": {"a": {"command": "a"}}}', "mcpServers"),
        (".codex/config.toml", '[mcpServers.a]\ncommand = "a"', "mcp_servers"),
    ],
)
def test_servers_under_an_ignored_key_name_the_right_one(project, name, text, right):
    project.write(name, text)
    [finding] = project.check()
    assert (finding["rule"], finding["severity"]) == ("schema", "error")
    assert f"`{right}`" in finding["help"]


@pytest.mark.parametrize(
    ("name", "help"),
    [
        (".mcp.json", "${HOST}"),
        (".cursor/mcp.json", "${env:HOST}"),
        (".vscode/mcp.json", "${env:HOST}"),
        (".gemini/settings.json", "${HOST}"),
        (".codex/config.toml", "env_vars"),
        ("claude_desktop_config.json", "script"),
    ],
)
def test_help_uses_the_clients_own_spelling(project, name, help):
    write(project, name, {"command": "notes", "args": ["${process.env.HOST}"]})
    [finding] = project.check()
    assert (finding["rule"], help in finding["help"]) == ("variable-syntax", True)


@pytest.mark.parametrize("name", JSON_FILES)
def test_comments_commas_and_a_bom_are_each_clients_own_matter(project, name):
    text = write(project, name, {"command": "notes"}).read_text()
    variants = {"comment": f"// a\n{text}", "comma": text[:-1] + ",}", "bom": f"\ufeff{text}"}
    refused = set()
    for what, variant in variants.items():
        project.write(name, variant.encode())
        refused |= {what for found in project.found() if found.startswith("syntax")}
    assert refused == {
        ".mcp.json": {"comment", "comma"},
        "claude_desktop_config.json": {"comment", "comma", "bom"},
        ".gemini/settings.json": {"comma", "bom"},
    }.get(name, set())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".gemini/settings.json", '{"ui": {"theme": "x"}, "mcp": {"allowed": ["a"]}}'),
        (".gemini/settings.json", '{"mcpServers": {"a": {"httpUrl": "https://example.com"}}}'),
        (".codex/config.toml", 'model = "x"\nsince = 2026-01-01\n[tools]\ncommand = "x"\n'),
        (".codex/config.toml", "[mcp_servers.personal]\nenabled = false\n"),
        ("claude_desktop_config.json", '{"preferences": {"url": "x"}}'),
        (
            ".mcp.json",
            '{"mcpServers": {"a": {"command": "a"}}, "servers": {"a": {"command": "a"}}}',
        ),
        (".mcp.json", '{"mcpServers": {"a": {"type": "ws", "url": "${URL:-ws://localhost}"}}}'),
        (
            ".mcp.json",
            '{"mcpServers": {"a": {"command": "a", "args": ["\\ud83d\\ude00", "\\ud83d"]}}}',
        ),
        (
            ".mcp.json",
            '{"mcpServers": {"a": {"command": "a", "timeout": 1e+3}}}',
        ),
    ],
)
def test_ordinary_files_pass(project, name, text):
    project.write(name, text)
    assert project.found() == []
    assert len(report(project)["files"]) == 1


def test_a_plugins_file_needs_no_wrapper(project):
    project.write(".claude-plugin/plugin.json", {"name": "notes", "mcpServers": "./.mcp.json"})
    project.write(".mcp.json", {"notes": {"command": "${CLAUDE_PLUGIN_ROOT}/notes"}, "b": {}})
    assert project.found(".", ".claude-plugin/plugin.json") == ["transport .mcp.json:5"]


def test_other_json_is_read_only_when_named_and_about_servers(project):
    project.write("servers.json", {"mcpServers": {"a": {}}})
    project.write("package.json", {"name": "x"})
    assert report(project)["files"] == []
    named = report(project, "servers.json", "package.json")["files"]
    assert named == [{"path": "servers.json", "kind": "claude-code", "servers": 1}]


def test_naming_the_settings_checks_their_permissions(project):
    write(project, ".mcp.json", {"command": "a"}, "team-notes")
    project.write(".claude/settings.json", {"permissions": {"allow": ["mcp__team_notes__read"]}})
    assert project.found(".claude/settings.json") == ["unknown-server .claude/settings.json:4"]


def test_toml_has_exact_places_in_every_spelling(project):
    project.write(
        ".codex/config.toml",
        '''
        note = """a "quoted" [mcp_servers.x]
        command = '~/no'"""
        [[other]]
        a.b = [1, {c = 2}]
        [mcp_servers]
        inline = { command = "~/a" }
        dotted.command = '~/b'
        [ mcp_servers . "caf\\u0065" ] # é
        "command" = "x"
        args = [
          "é", "~/c", # "~/no"
        ]
        ''',
    )
    places = [(f["line"], f["column"], f["end_column"]) for f in project.check()]
    assert places == [(6, 22, 27), (7, 18, 23), (11, 8, 13)]


@pytest.mark.parametrize(
    ("host", "severity"), [("3221225985", "warning"), ("0xC0000201", "warning"), ("db1", "note")]
)
def test_an_address_written_as_one_number_is_no_private_service(project, host, severity):
    project.write(".mcp.json", {"mcpServers": {"a": {"type": "http", "url": f"http://{host}/"}}})
    [finding] = project.check()
    assert (finding["rule"], finding["severity"]) == ("insecure-url", severity)


def test_a_guard_for_another_client_is_not_to_be_removed(project):
    server = {"command": "pages", "directTools": ["open"], "approveTools": ["submit"]}
    project.write(".mcp.json", {"mcpServers": {"pages": server}})
    [finding] = project.check()
    assert (finding["severity"], finding["help"][:7]) == ("note", "keep it")
