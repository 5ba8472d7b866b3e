"""What Codex loads, and what stops it."""

import pytest
from support.changes import decide
from support.project import TOKEN

from mcplint.files.disk import Disk
from mcplint.formats.workspace import Workspace
from mcplint.loading.documents import read_as

PATH = ".codex/config.toml"
LOCAL = '[mcp_servers.notes]\ncommand = "notes-server"\nenabled = false\n'
REMOTE = '[mcp_servers.notes]\nurl = "https://example.com/mcp"\nenabled = false\n'


def errors(project, text):
    project.write(PATH, text + "\n")
    return [finding for finding in project.check() if finding["severity"] == "error"]


def test_toml_1_1_is_read_with_its_positions(project):
    text = r"""
        quiet_from = 22:30
        [mcp_servers."no\x74es"]
        command = "notes-server"
        env = { # a comment
          COLOUR = "\e[1m",
          NOTES_TOKEN = "TOKEN_HERE",
        }
    """
    project.write(PATH, text.replace("TOKEN_HERE", TOKEN))
    assert project.found() == [f"hardcoded-secret {PATH}:6"]


@pytest.mark.parametrize(
    "text",
    [
        LOCAL + 'url = ""',
        LOCAL + 'auth = "oauth"',
        LOCAL + "oauth = {}",
        LOCAL + "http_headers_helper_env_vars = []",
        LOCAL + "startup_timeout_sec = nan",
        LOCAL + "tool_timeout_sec = inf",
        LOCAL + "tool_timeout_sec = -0.5",
        LOCAL + "startup_timeout_ms = -1",
        LOCAL + "startup_timeout_ms = 2.5",
        LOCAL + "startup_timeout_ms = 20000.0",
        LOCAL + "tool_input_schema_max_bytes = 0",
        LOCAL + 'tools.search = "approve"',
        LOCAL + 'tools.search.approval_mode = "never"',
        LOCAL + 'startup_readiness = "ready"',
        LOCAL + 'omit_tools_from = ["all"]',
        LOCAL + 'env_vars = [{ source = "local" }]',
        LOCAL + 'env_vars = [{ name = "A", source = "shell" }]',
        REMOTE + 'command = ""',
        REMOTE + "args = []",
        REMOTE + 'auth = "basic"',
        REMOTE + 'http_headers_helper = ""',
        REMOTE + "oauth.client_id = 7",
        REMOTE + "oauth.callback_port = 70000",
        REMOTE + "oauth.callback_port = 8080.0",
    ],
)
def test_an_entry_that_stops_codex_is_one_error(project, text):
    assert [finding["line"] for finding in errors(project, text)] == [4]


@pytest.mark.parametrize(
    "text",
    [
        LOCAL + 'scopes = ["read"]\nstartup_timeout_sec = 10.0\ntool_timeout_sec = 0',
        LOCAL + 'env_vars = ["A", { name = "B", source = "remote" }]',
        LOCAL + 'tools.search = { approval_mode = "writes", newer_key = 1 }',
        REMOTE + 'auth = "chatgpt"\noauth = { client_id = "a", callback_port = 8080 }',
    ],
)
def test_entries_that_codex_loads(project, text):
    assert errors(project, text) == []


@pytest.mark.parametrize("field", ['env_vars = ["A"]', "startup_timeout_sec = 20"])
def test_a_servers_field_below_its_env_table(project, field):
    [finding] = errors(project, f"{LOCAL}[mcp_servers.notes.env]\n{field}")
    assert "directly under `[mcp_servers.NAME]`" in finding["help"]


def test_one_tool_can_be_approved_or_held_back(project):
    project.write(
        PATH,
        """
        [mcp_servers]
        a = { command = "a", tools.read.approval_mode = "approve" }
        [mcp_servers.b]
        command = "b"
        default_tools_approval_mode = "approve"
        tools.write.approval_mode = "prompt"
        """,
    )
    [session] = read_as("codex", Workspace(Disk(str(project.root))), PATH, {}).sessions
    for server, unless_approved in {"a": "unlisted", "b": "asked"}.items():
        assert decide(session, f"mcp__{server}__read") == "allowed"
        assert decide(session, f"mcp__{server}__write") == unless_approved


def test_a_table_in_quotes_is_told_to_lose_them(project):
    text = '[mcp_servers.notes]\ncommand = "notes"\n[mcp_servers."notes.env"]\nMODE = "fast"\n'
    project.write(".codex/config.toml", text)
    assert [each["help"] for each in project.check()] == ["write `[mcp_servers.notes.env]`"]


def test_in_the_users_own_file_a_server_needs_a_transport(project):
    project.write("../home/.codex/config.toml", "[mcp_servers.apps]\nstartup_timeout_sec = 45\n")
    [finding] = project("check", "--user", "--format", "json").json["findings"]
    assert (finding["severity"], finding["help"]) == ("error", "add one of them")
