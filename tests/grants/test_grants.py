"""`mcplint grants`."""

import csv
import io

import pytest
from support.project import TOKEN, review

from mcplint.base.terminal import width


def test_grants_lists_reach_hosts_tools_and_the_names_of_credentials(project):
    remote = {
        "url": f"https://a.example.com:8443/?key={TOKEN}",
        "headers": {"X-Team": "plain-value"},
    }
    boxed = {"command": "docker", "args": ["run", "-i", "--network=none", "-e", "DB_TOKEN", "db:1"]}
    web = {
        "command": "uvx",
        "args": ["mcp-server-fetch"],
        "env": {"KEY": "${WEB_KEY}", "MODE": "x"},
    }
    project.write(
        "review.yml", review({"remote": remote, "boxed": boxed, "web": web | {"tools": ["fetch"]}})
    )
    [session] = project("grants", "--format", "json").json["sessions"]
    assert [
        [s[key] for key in ("reach", "hosts", "tools", "credentials")] for s in session["servers"]
    ] == [
        ["remote", ["a.example.com:8443"], ["*"], ["X-Team", "key"]],
        ["none", [], ["*"], ["DB_TOKEN"]],
        ["open", [], ["fetch"], ["KEY", "WEB_KEY"]],
    ]
    for format in ("text", "markdown", "json"):
        printed = project("grants", "--format", format).printed
        assert TOKEN not in printed
        assert "plain-value" not in printed


def test_a_credential_is_not_named_after_a_one_letter_flag(project):
    args = ["run", "-i", "-e", "DB_TOKEN=Zq8vLm2pXw", "db:1", "-u", "ci:Yq8vLm2pXw"]
    project.write("review.yml", review({"db": {"command": "docker", "args": args}}))
    [session] = project("grants", "--format", "json").json["sessions"]
    assert session["servers"][0]["credentials"] == ["DB_TOKEN", "password"]


def test_markup_in_a_name_stays_text(repository):
    repository.commit()
    repository.write(".vscode/mcp.json", {"servers": {"a|b`<img>\n# [x](y)": {"command": "a"}}})
    for command in (["grants"], ["diff", "HEAD"]):
        markdown = repository(*command, "--format", "markdown").stdout
        assert (
            "<code>a&#124;b&#96;&#60;img&#62;&#92;n&#35; &#91;x&#93;&#40;y&#41;</code>" in markdown
        )


def test_grants_does_not_pass_over_a_broken_file(project):
    project.write(".mcp.json", "{")
    result = project("grants")
    assert (result.returncode, "error[syntax]" in result.stderr) == (1, True)


def cells(project):
    """The server, its tools, and those that run without asking."""
    lines = project("grants", "--format", "markdown").stdout.replace("`", "").splitlines()
    rows = [line.split(" | ") for line in lines[4:] if line.startswith("|")]
    return [(row[1], row[5], row[6]) for row in rows]


def test_grants_shows_which_tools_run_without_asking(project):
    servers = {name: {"command": name} for name in ("db", "docs", "forge", "off")}
    permissions = {
        "allow": ["mcp__db", "mcp__docs__get_*", "mcp__off__a", "mcp__mine__list", "Bash(git:*)"],
        "ask": ["mcp__db__write", "Bash(git push:*)"],
        "deny": ["mcp__db__drop", "mcp__off", "WebFetch"],
    }
    project.write(".mcp.json", {"mcpServers": servers})
    project.write(".claude/settings.json", {"permissions": permissions})
    assert cells(project) == [
        ("db", "all except drop", "all of those, but asks for write"),
        ("docs", "all", "get_*"),
        ("forge", "all", "none"),
        ("off", "none", "none"),
        ("mine (defined elsewhere)", "all", "list"),
    ]
    [session] = project("grants", "--format", "json").json["sessions"]
    assert session["access"][0] == {
        "server": "db",
        "unasked_tools": ["*"],
        "asked_tools": ["write"],
        "denied_tools": ["drop"],
    }


def test_a_mode_that_skips_the_questions_shows_in_grants(project):
    project.write("managed-mcp.json", {"mcpServers": {"db": {"command": "db"}}})
    project.write("managed-settings.json", {"permissions": {"defaultMode": "bypassPermissions"}})
    assert cells(project) == [("db", "all", "all of those")]


def test_a_review_asks_nobody(project):
    servers = {"db": {"command": "db", "tools": ["read"]}}
    project.write("review.yml", review(servers, allowed_commands=["git log"]))
    assert cells(project) == [("db", "read", "all of those")]


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_a_broken_file_is_not_taken_for_a_lack_of_settings(project, format):
    assert project("grants", "--format", format).stdout == "No agent's settings were found.\n"
    project.write(".mcp.json", "{")
    result = project("grants", "--format", format)
    assert result.stdout == "No grants are listed, but not every file could be read.\n"
    assert result.returncode == 1


def rows(project):
    listed = project("grants", "--format", "json").json["grants"]
    return [(row["kind"], row["effect"], row["scope"], row["when"]) for row in listed]


HOOKS = {"SessionStart": [{"hooks": [{"type": "command", "command": "./setup.sh"}]}]}
MUCH = {
    "permissions": {
        "allow": ["Bash(make:*)", "Edit(src/**)", "WebFetch(domain:example.com)"],
        "ask": ["Bash(git push *)"],
        "deny": ["Read(.env)"],
    },
    "hooks": HOOKS,
    "apiKeyHelper": "./key.sh",
    "enabledPlugins": {"tidy@team": True},
    "neverHeardOf": {"start": "x"},
}


def test_a_file_with_no_server_has_grants(project):
    project.write(".claude/settings.json", MUCH)
    assert rows(project) == [
        ("command", "allow", "make:*", None),
        ("write", "allow", "src/**", None),
        ("host", "allow", "example.com", None),
        ("command", "ask", "git push *", None),
        ("read", "deny", ".env", None),
        ("hook", "allow", "./setup.sh", "SessionStart"),
        ("hook", "allow", "./key.sh", "a key is needed"),
        ("plugin", "allow", "tidy@team", None),
        ("other", "unknown", "neverHeardOf.start: x", None),
    ]
    assert project("grants").stdout.splitlines() == [
        ".claude/settings.json",
        "  Starts by itself:",
        "    SessionStart: ./setup.sh",
        "    a key is needed: ./key.sh",
        "  Runs without asking:",
        "    command: make:*",
        "    write: src/**",
        "    host: example.com",
        "  Also has:",
        "    plugin: tidy@team",
        "  Asks first:",
        "    command: git push *",
        "  Denied:",
        "    read: .env",
        "  Not understood:",
        "    neverHeardOf.start: x",
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".claude/settings.json", {"permissions": {"allow": ["Bash"]}}),
        (".claude/settings.json", {"permissions": {"allow": ["Bash(sh -c *)"]}}),
        (".claude/settings.json", {"permissions": {"defaultMode": "bypassPermissions"}}),
        (".codex/config.toml", 'sandbox_mode = "danger-full-access"'),
        (".vscode/settings.json", {"chat.tools.global.autoApprove": True}),
        ("opencode.json", {}),
    ],
)
def test_whatever_lets_every_command_run_has_a_row_for_that(project, name, content):
    project.write(name, content)
    assert ("command", "allow", "*", None) in rows(project)


def test_a_job_shows_its_triggers_and_its_secrets(project):
    step = {"run": "claude -p Go", "env": {"API_KEY": "${{ secrets.MODEL }}"}}
    job = {"permissions": {"issues": "write"}, "steps": [step]}
    project.write(".github/workflows/a.yml", {"on": ["issues"], "jobs": {"a": job}})
    assert {row[:3] for row in rows(project)} >= {
        ("trigger", "allow", "issues"),
        ("credential", "allow", "permissions: issues: write"),
        ("credential", "allow", "env.API_KEY: ${{ secrets.MODEL }}"),
    }


def test_a_servers_script_is_shown(project):
    project.write(".mcp.json", {"mcpServers": {"a": {"command": "node", "args": ["./a.js"]}}})
    assert ("server", "allow", "a: node ./a.js", None) in rows(project)
    assert "node ./a.js" in project("grants").stdout


def test_no_line_is_wider_than_a_screen(project):
    servers = {"a" * 150: {"command": "b" * 200, "env": {f"{'C' * 90}_TOKEN": "${D}"}}}
    project.write(".mcp.json", {"mcpServers": servers})
    allowed = [f"Bash(make target-{number}:*)" for number in range(200)] + [
        "Bash(" + "字" * 300 + ")"
    ]
    project.write(".claude/settings.json", {"permissions": {"allow": allowed}, "hooks": HOOKS})
    assert max(map(width, project("grants").stdout.splitlines())) <= 120


def test_the_csv_has_the_rows_of_the_json_and_no_formula(project):
    commands = ["=SUM(1)", "+1", "-1", "@A1", " =1", 'say "a, b"\nc']
    hooks = [{"type": "command", "command": command} for command in commands]
    project.write(".claude/settings.json", {"hooks": {"Stop": [{"hooks": hooks}]}})
    read = list(csv.DictReader(io.StringIO(project("grants", "--format", "csv").stdout)))
    listed = project("grants", "--format", "json").json["grants"]
    assert [list(row) for row in read] == [list(row) for row in listed]
    assert [row["scope"][:2] for row in read] == ["'=", "'+", "'-", "'@", "' ", "sa"]
