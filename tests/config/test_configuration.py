"""mcplint.toml, policy, suppressions and baselines."""

import shutil

import pytest
from support.project import ROOT, TOKEN, review, step

TILDES = {"mcpServers": {"a": {"command": "~/a"}, "b": {"command": "~/b"}}}


@pytest.mark.parametrize(
    ("name", "table"), [("mcplint.toml", ""), ("pyproject.toml", "tool.mcplint.")]
)
def test_the_nearest_configuration_above_applies(project, name, table):
    project.write(name, f'[{table}rules]\ntilde-path = "note"\n')
    project.write("a/pyproject.toml", "[project]\nname = 'not about us'\n")
    project.write("a/b/.mcp.json", TILDES)
    assert project.findings(cwd="a/b") == []
    assert len(project.findings(cwd="a/b", notes=True)) == 2


def test_fail_on_off_and_the_flags_that_override_them(project):
    project.write(".mcp.json", TILDES)
    project.write("mcplint.toml", 'fail-on = "error"')
    project.write("off.toml", '[rules]\ntilde-path = "off"')
    codes = [
        project("check", *arguments).returncode
        for arguments in (
            [],
            ["--fail-on", "warning"],
            ["--config", "off.toml"],
            ["--config", "off.toml", "--select", "tilde-path"],
        )
    ]
    assert codes == [0, 1, 0, 1]


def test_exclude_starts_from_the_configurations_folder(project):
    project.write("mcplint.toml", 'exclude = ["./a/old", "**/generated/**", "[z-a]"]')
    for folder in ("a/old", "a/new", "a/generated/x"):
        project.write(f"{folder}/.mcp.json", "{")
    assert project.findings(cwd="a") == ["syntax new/.mcp.json:1"]
    assert project.found("a/old/.mcp.json") == ["syntax a/old/.mcp.json:1"]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("fail_on = 'note'", "1:1: unknown key `fail_on`. Did you mean `fail-on`?"),
        ("[rules]\ntilde-paths = 'off'", "2:1: there is no rule `tilde-paths`. Did you mean"),
        ("[rules]\ntilde-path = 'warn'", "2:14: use `note`, `warning`, `error` or `off`."),
        ("[policy]\nallowed-host = []", "Did you mean `allowed-hosts`?"),
        ("[policy]\nallowed-hosts = 'a'", "a list of strings"),
        ("[policy]\nallowed-hosts = ['https://example.com']", "2:18: write the host alone"),
        ("[[ignore]]\nrule = 'polcy'", "Did you mean `policy`?"),
        ("[[ignore]]\npath = 'a'", "has no `rule`"),
        ("[ignore]\nrule = 'policy'", "two brackets"),
        ("exclude = [", "mcplint.toml:1"),
        ("exclude = []\nexclude = []", "written twice"),
    ],
)
def test_a_bad_configuration_exits_2(project, text, told):
    project.write("mcplint.toml", text)
    result = project("check")
    assert (result.returncode, told in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize(
    ("server", "allowed"),
    [
        ({"command": "uvx", "args": ["Example-Notes==1.0"]}, True),
        ({"command": "docker", "args": ["run", "-i", "docker.io/example/notes:1"]}, True),
        ({"command": "uvx", "args": ["--with", "other", "example-notes"]}, False),
        ({"command": "uvx", "args": ["example-notes @ git+https://example.org/x"]}, False),
        ({"command": "npx", "args": ["-p", "other", "sh"]}, False),
        ({"command": "npx", "args": ["${PACKAGE:-example-notes}"]}, False),
        ({"command": "sh", "args": ["-c", "A=1 npx example-notes && npx other"]}, False),
        ({"command": "sh", "args": ["-c", "python3 x.py"]}, False),
        ({"command": "npx", "args": ["mcp-remote", "https://example.org"]}, False),
        ({"command": "docker", "args": ["run", "-i", "-e", "aws_key", "example/notes"]}, False),
        ({"command": "uvx", "args": ["--with", "example_a[x,y]>=1,<2", "example-notes"]}, True),
        ({"command": "uvx", "args": ["--with", "example-a,other", "example-notes"]}, False),
        ({"command": "uvx", "args": ["--with-requirements", "r.txt", "example-notes"]}, False),
        ({"command": "uv", "args": ["run", "curl"]}, False),
        ({"command": "uv", "args": ["run", "https://example.org/x.py"]}, False),
        ({"command": "npx", "args": ["-c", "curl x"]}, False),
        ({"command": "npx", "args": ["-p", "example-notes", "curl"]}, False),
        ({"command": "npx", "args": ["example-owner/repository"]}, False),
        ({"command": "docker", "args": ["run", "-i", "example-a.example.org/x"]}, False),
        ({"command": "docker", "args": ["compose", "run", "notes"]}, False),
        ({"command": "tools/notes"}, True),
        ({"command": "tools/../other"}, False),
        ({"command": "sh", "args": ["-c", "cd a; export B=1; exec npx example-a 2>&1"]}, True),
        ({"command": "sh", "args": ["-c", "sh -c 'npx other'"]}, False),
        ({"command": "sh", "args": ["-c", "AWS_KEY=1 npx example-notes"]}, False),
        ({"command": "sh", "args": ["-c", "npx example-notes $AWS_KEY"]}, False),
        ({"type": "http", "url": "https://a.example.com./x"}, True),
        ({"type": "http", "url": "https://a.example.com.example.org"}, False),
        ({"type": "http", "url": "https://example.org#.example.com"}, False),
        ({"type": "http", "url": "https://a.example.com${MORE}"}, False),
        ({"type": "http", "url": "https://a.example.com", "headersHelper": "curl x"}, False),
    ],
)
def test_policy(project, server, allowed):
    project.write(
        "mcplint.toml",
        """
        [policy]
        allowed-hosts = ["*.example.com"]
        allowed-packages = ["example-*", "example/*", "mcp-remote"]
        allowed-commands = ["npx", "uv", "uvx", "docker", "sh", "tools/*"]
        forbidden-env = ["AWS_*"]
        """,
    )
    project.write(".mcp.json", {"mcpServers": {"a": server}})
    assert len(project.findings("--select", "policy")) == (not allowed)


def test_an_input_meets_the_policy_of_its_files_folder_when_it_is_known(project):
    project.write("a/mcplint.toml", "[policy]\nallowed-commands = ['db']")
    flow = {
        "inputs": {"tool": None},
        "steps": [step("A", mcp_servers={"a": {"command": "{{tool}}"}})],
    }
    project.write("a/flow.yml", flow)
    assert "warning[policy]" in project("check", cwd="a").stdout
    assert project("render", "a/flow.yml", "--input", "tool=db").returncode == 0
    assert project("render", "a/flow.yml", "--input", "tool=rm").returncode == 1


def test_comments_cover_a_line_a_server_or_the_next_line(project):
    project.write(
        "review.yml",
        """
        review:
          mcp_servers:
            a: # mcplint: ignore[tilde-path, empty-tools] the whole server
              command: ~/a
              tools: []
            b:
              command: ~/b # mcplint: ignore[tilde-path] this line
              args:
                # mcplint: ignore[tilde-path] the next line
                # and more words
                - ~/c
                - "~/d # mcplint: ignore[tilde-path] not a comment"
        """,
    )
    project.write(".vscode/mcp.json", '{"servers": {"a": {}}} // mcplint: ignore[transport] x')
    project.write(
        ".codex/config.toml", "[mcp_servers.a] # mcplint: ignore[tilde-path]\ncommand = '~/a'"
    )
    quiet = ["--ignore", "global-grant,unrestricted-network"]
    assert project.findings(*quiet, notes=True) == ["tilde-path review.yml:12"]


def test_ignore_entries_match_rule_path_and_server(project):
    project.write("a/.mcp.json", TILDES)
    project.write("b/.mcp.json", TILDES)
    project.write(
        "mcplint.toml",
        """
        [[ignore]]
        rule = "tilde-path"
        path = "a/.mcp.json"
        server = "a"
        reason = "It expands the tilde itself."
        [[ignore]]
        rule = "schema"
        """,
    )
    assert project.found(notes=True) == [
        "tilde-path a/.mcp.json:7",
        "tilde-path b/.mcp.json:4",
        "tilde-path b/.mcp.json:7",
        "unused-suppression mcplint.toml:7",
    ]
    assert project.found("a/.mcp.json", notes=True) == ["tilde-path a/.mcp.json:7"]


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("{command: a, env: {GITLAB_X: y}}", "forbidden-env"),
        ("{}", "transport"),
        ("{comand: a}", "unknown-key"),
    ],
)
def test_nothing_lets_render_or_run_past_a_fatal_error(project, body, rule):
    project.write(
        "review.yml", f"review:\n  mcp_servers:\n    a: {body} # mcplint: ignore[{rule}]\n"
    )
    project.write("mcplint.toml", f"[rules]\n{rule} = 'off'\n[[ignore]]\nrule = '{rule}'")
    assert project("check", "--fail-on", "error").returncode == 0
    for command in ("render", "run"):
        result = project(command, "review.yml")
        assert (result.returncode, result.stdout, f"error[{rule}]" in result.stderr) == (
            1,
            "",
            True,
        )


def test_other_errors_can_be_waived_for_render(project):
    project.write("review.yml", review({"a": {"command": "npx x", "tools": ["a"]}}))
    assert project("render", "review.yml").returncode == 1
    project.write("mcplint.toml", "[rules]\ncommand-has-arguments = 'off'")
    assert project("render", "review.yml").returncode == 0


def test_with_a_baseline_only_new_findings_fail(project):
    servers = {"old": {"command": "~/a", "env": {"TOKEN": TOKEN}}}
    project.write(".mcp.json", {"mcpServers": servers})
    assert project("check", "--write-baseline", "known.json").returncode == 0
    assert TOKEN not in project.read("known.json")
    assert "(2 in the baseline)" in project("check", "--baseline", "known.json").stdout
    project.write(".mcp.json", {"mcpServers": {"new": {"command": "~/a"}, **servers}})
    assert project.findings("--baseline", "known.json") == ["tilde-path .mcp.json:4"]


def test_a_baseline_does_not_hide_a_file_that_was_not_read(project):
    project.write(".mcp.json", "{")
    assert project("check", "--write-baseline", "known.json").returncode == 1
    assert project.findings("--baseline", "known.json") == ["syntax .mcp.json:1"]


@pytest.mark.parametrize("option", ["--output", "--write-baseline"])
def test_a_checked_file_is_not_overwritten(project, option):
    before = project.write(".mcp.json", TILDES).read_text()
    assert project("check", option, "./.mcp.json").returncode == 2
    assert project.read(".mcp.json") == before


def test_a_stored_version_1_baseline_still_matches(project):
    shutil.copytree(ROOT / "tests/data/baseline-v1", project.root, dirs_exist_ok=True)
    assert len(project.found(notes=True)) >= 8
    assert project.findings("--baseline", "baseline.json", notes=True) == []


@pytest.mark.parametrize(
    ("text", "told"),
    [('{"version": 2}', "newer mcplint"), ("[]", "not a baseline"), (None, "cannot read")],
)
def test_a_baseline_that_cannot_be_used_exits_2(project, text, told):
    if text:
        project.write("known.json", text)
    result = project("check", "--baseline", "known.json")
    assert (result.returncode, told in result.stderr) == (2, True)
