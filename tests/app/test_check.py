"""`mcplint check`: its output, its exit codes, and faults that must not cascade."""

import json

import jsonschema
import pytest
from support.project import TOKEN, review, step

from mcplint.clients.table import KINDS

LEAKY = """
    review:
      mcp_servers:
        docs:
          command: docs-server
          tools: [search]
          env: {GITLAB_URL: x}
"""


def test_json_has_the_promised_shape(project):
    project.write("review.yml", LEAKY)
    result = project("check", "--format", "json", "--ignore", "global-grant")
    assert result.returncode == 1
    assert result.json["version"] == 1
    assert result.json["files"] == [{"path": "review.yml", "kind": "review", "servers": 1}]
    [finding] = result.json["findings"]
    assert finding.items() >= {"rule": "forbidden-env", "severity": "error"}.items()
    assert [finding[key] for key in ("line", "column", "end_line", "end_column")] == [6, 13, 6, 23]
    assert finding["message"]
    assert finding["help"]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ([], 1),
        (["--fail-on", "error"], 0),
        (["--ignore", "tilde-path"], 0),
        (["--select", "schema"], 0),
    ],
)
def test_warnings_fail_by_default(project, arguments, code):
    project.write(".mcp.json", {"mcpServers": {"a": {"command": "~/server"}}})
    assert project("check", *arguments).returncode == code


def test_notes_fail_only_when_asked(project):
    project.write(".mcp.json", {"mcpServers": {"a": {"command": "npx", "args": ["notes"]}}})
    assert project("check").returncode == 0
    assert project("check", "--fail-on", "note").returncode == 1


def test_selecting_a_rule_does_not_pass_an_unread_file(project):
    project.write(".mcp.json", "{")
    assert project.findings("--select", "tilde-path") == ["syntax .mcp.json:1"]


def test_nothing_found_does_not_look_like_all_good(project):
    assert project("check").stdout == "Checked 0 files and 0 servers: no MCP settings were found.\n"
    project.write(".mcp.json", {"mcpServers": {"a": {"command": "server"}}})
    assert project("check").stdout == "Checked 1 file and 1 server: no findings.\n"


@pytest.mark.parametrize(
    ("server", "rule"),
    [
        ({"comand": "docs", "tools": ["a"]}, "unknown-key"),
        ({"command": "docs", "tool": ["a"]}, "unknown-key"),
        ({"command": ["docs"], "tools": ["a"]}, "schema"),
        ({"command": "docs", "tools": "a"}, "schema"),
        ("docs-server", "schema"),
        ({}, "transport"),
        ({"inner": {"command": "docs"}}, "schema"),
        ({"command": "{{ tool }}", "tools": ["a"]}, "unresolved-variable"),
        ({"url": "{{site}}", "tools": ["a"]}, "unresolved-variable"),
        ({"command": "docs", "env": {"GITLAB_X": "${GITLAB_X}"}, "tools": ["a"]}, "forbidden-env"),
    ],
)
def test_one_fault_is_one_finding_however_many_projects_share_it(project, server, rule):
    projects = {name: review({"docs": {"args": [name]}}) for name in ("a/b", "a/c")}
    project.write("review.yml", review({"docs": server}))
    assert [found.split()[0] for found in project.found()] == [rule]
    if isinstance(server, dict) and "url" not in server:
        project.write("review.yml", review({"docs": server}) | {"projects": projects})
        assert [found.split()[0] for found in project.found()] == [rule]


@pytest.mark.parametrize(
    ("fields", "rule"),
    [
        ({"context": "gone"}, "missing-file"),
        ({"mcpServers": {"db": {"command": "db"}}}, "schema"),
        ({"mcp_servers": [{"command": "db"}]}, "schema"),
    ],
)
def test_lost_servers_do_not_make_their_grants_unknown(project, fields, rule):
    project.write("flow.yml", {"steps": [step("A", allowed_tools=["mcp__db__query"], **fields)]})
    assert [found.split()[0] for found in project.found(notes=True)] == [rule]


@pytest.mark.parametrize(
    "text",
    [
        "review:\n  mcp_servers:\n    a: {url: x, headers: {X-Team: plain-value}}\n",
        "review:\n  mcp_servers:\n    a: {url: x, header: {X-Team: plain-value}}\n",
        "review:\n  mcp_servers:\n    a: {url: x, headers: {X-Team: plain-value, X-Team: b}}\n",
        "review:\n  mcp_servers:\n    a: {url: x, headers: 'X-Team: plain-value'}\n",
        "review:\n  mcp_servers:\n    a: {url: x, headers: {X-Team: plain-value}\n  b: [\n",
        "review:\n  mcp_servers:\n\ta: {url: x, headers: {X-Team: a plain-value b}}\n",
        "review:\n  mcp_servers:\n    a: {env: {PASSWORD: plain-value}}\n",
        "review:\n  mcp_servers:\n    a: {args: [--header, 'X-Team: plain-value']}\n",
        "review:\n  mcp_servers:\n    a: {url: 'ftp://me:plain-value@example.com'}\n",
        "review:\n  mcp_servers:\n    a: {env: {DB: 'db://me:P@s#/plain-value@db/x'}}\n",
        "review:\n  mcp_servers:\n    a: {env: {DB: 'me:plain-value@tcp(db)/x'}}\n",
        "review:\n  mcp_servers:\n    a: {command: a, env: {API_KEY=plain-value}}\n",
        "review:\n  mcp_servers:\n    a: {url: x, headers: {X-Team:plain-value}}\n",
        "review:\n  mcp_servers:\n    a: {} # was password=plain-value\n",
        "{gitlab: {token: plain-value}, review: {mcp_servers: {a: {}}}}\n",
        f"review:\n  mcp_servers:\n    {TOKEN}: {{}}\n",
    ],
)
def test_excerpts_hold_no_secret(project, text):
    project.write("review.yml", text)
    result = project("check")
    assert result.returncode == 1
    assert "plain-value" not in result.printed + project("config", "show", "review.yml").printed
    assert TOKEN[4:14] not in result.printed


@pytest.mark.parametrize(
    ("args", "shown"),
    [
        (["-u", "ci:Zq8vLm2pXw"], "ci:[redacted]"),
        (["--user=ci:Zq8vLm2pXw"], "--user=ci:[redacted]"),
        (["--proxy-user", "${NAME}:Zq8vLm2pXw"], "${NAME}:[redacted]"),
        (
            ["-c", "curl -fsSu 'ci:Zq8vLm2pXw' example.com"],
            "curl -fsSu 'ci:[redacted]' example.com",
        ),
        (["-u", "ci:${PASSWORD}"], "ci:${PASSWORD}"),
        (["-u", "1000:1000"], "1000:1000"),
        (["--user", "node:node"], "node:node"),
        (["-u", "localhost:8080/mcp"], "localhost:8080/mcp"),
        (["-c", "serve -u https://example.com"], "serve -u https://example.com"),
    ],
)
def test_a_login_is_masked_and_its_lookalikes_are_not(project, args, shown):
    server = {"command": "npx", "args": ["notes", *args]}
    project.write(".mcp.json", json.dumps({"mcpServers": {"a": server}}))
    excerpt = project("check").printed
    assert "unpinned-package" in excerpt
    assert "Zq8v" not in excerpt
    merged = project("config", "show", "--format", "json", ".mcp.json").json
    assert merged["sessions"][0]["servers"]["a"]["args"][-1] == shown


@pytest.mark.parametrize("kind", [*KINDS, "lock"])
def test_schema_prints_a_valid_json_schema(project, kind):
    validator = jsonschema.Draft202012Validator
    schema = project("schema", kind).json
    validator.check_schema(schema)
    assert not validator(schema).is_valid(5)


def test_check_starts_no_server(project):
    project.write(".mcp.json", {"mcpServers": {"a": project.server()}})
    assert project.process("check").returncode == 0
    assert project.recorded("pids") == []
