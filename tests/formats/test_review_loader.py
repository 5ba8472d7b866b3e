"""Where gitlab-reviewer's loader takes a file otherwise than it seems to read."""

import pytest

SERVER = "mcp_servers: {logs: {command: logs, tools: [tail], args: [%s]}}"
PROJECT = "review: {model: opus, %s}\nprojects:\n  shop/api: %%s\n" % (SERVER % "")


@pytest.mark.parametrize(
    ("value", "is_a_date"),
    [
        ("2026-03-04", True),
        ("2026-02-30", False),
        ("2026-03-04T09:00:00Z", True),
        ("2026-03-04T09:00:00", False),
        ("2026-03-04 09:00:00", True),
        ("2026-03-04 09:00:00+01:00", False),
    ],
)
def test_only_what_go_parses_is_a_date(project, value, is_a_date):
    project.write("review.yml", "review: {%s}" % (SERVER % value))
    assert project.found() == ["scalar-coercion review.yml:1"] * is_a_date


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("review:\nprojects: {a: {review: {use_agents: true}}}", "schema"),
        ("publish:\nreview: {use_agents: true}", "schema"),
        ("review: {use_agents: true, provider: Bedrock}", "schema"),
        ("review: {use_agents: true, timeout: 9999999h}", "schema"),
        ("projects: {a: {review: {use_agents: true, timeout: 9999999h}}}", "schema"),
        ("projects: {a: {review: {use_agents: true, max_diff_kb: '1__0'}}}", "schema"),
        ("review: {use_agents: true, env: {VERBOSE: true}}", "scalar-coercion"),
        ("review: {allowed_commands: [true]}", "scalar-coercion"),
        ("review: {mcp_servers: {007: {command: a, tools: [a]}}}", "scalar-coercion"),
        ("projects: {a/b: {v2: {review: {allowed_commands: [make]}}}}", "ignored-setting"),
    ],
)
def test_what_it_refuses_or_alters(project, text, rule):
    project.write("review.yml", text)
    assert project.found() == [f"{rule} review.yml:1"]


def test_a_relative_script_is_noted(project):
    project.write("review.yml", "review: {mcp_servers: {a: {command: node, args: [a.js]}}}")
    assert ("relative-path", "note") in [(f["rule"], f["severity"]) for f in project.check()]


def test_an_empty_model_falls_back_to_the_global_one(project):
    project.write("review.yml", PROJECT % "{review: {model: ''}}")
    [session] = project.sessions("review.yml", "--project", "shop/api")
    assert "--model=opus" in session["argv"]


def test_a_nested_section_is_that_of_a_name_with_a_dot(project):
    project.write("review.yml", PROJECT % "{v2: {review: {allowed_commands: [make]}}}")
    [session] = project.sessions("review.yml", "--project", "shop/api.v2")
    assert "Bash(make)" in session["allowed_tools"]
