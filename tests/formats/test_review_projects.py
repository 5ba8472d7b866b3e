"""A project's section resolves as gitlab-reviewer's loader resolves it."""

import copy
import random

import pytest
from support.project import TOKEN, review

from mcplint.files.disk import Disk
from mcplint.formats.workspace import Workspace
from mcplint.loading.documents import read_as

GLOBAL = """\
review:
  allowed_domains: [a.example.com]
  mcp_servers:
    docs: {command: docs-server, env: {log.format: plain}, tools: [search, edit]}
projects:
  shop/api:
"""
NARROWED = "    review: {mcp_servers: {docs: {tools: [search]}}}\n"
GLOBAL_GRANT = ["mcp__docs__search", "mcp__docs__edit", "WebFetch(domain:a.example.com)"]


def write(project, section):
    project.write("review.yml", f"{GLOBAL}    {section}\n")


def sessions(project):
    document = read_as("review", Workspace(Disk(str(project.root))), "review.yml", {})
    return {session.name: session for session in document.sessions}


def tools(project, server="docs"):
    return [tool.text for tool in sessions(project)["shop/api"].servers[server].listed_tools]


def granted(project):
    return project.sessions("review.yml", "--project", "shop/api")[0]["allowed_tools"]


@pytest.mark.parametrize("section", ["review:", "review: {}", "checkout: text", "ui: {x: [1]}"])
def test_a_section_that_overrides_nothing(project, section):
    write(project, section)
    assert project.found() == []
    assert granted(project) == GLOBAL_GRANT


@pytest.mark.parametrize(
    "section",
    [
        "review: {allowed_domains: []}",
        "review: {allowed_domains: null}",
        "review: {mcp_servers: {docs: {Tools: [search]}}}",
        "review.allowed_domains: [b.example.com]",
        "bedrock: {region: us-east-2}",
    ],
)
def test_an_override_that_has_no_effect(project, section):
    write(project, section)
    assert project.found() == ["ignored-setting review.yml:7"]
    assert granted(project) == GLOBAL_GRANT


@pytest.mark.parametrize(
    "setting",
    [
        "checkout: {cache_max_mb: 2GB}",
        "checkout: {keep: yes}",
        "checkout: {cache_max_mb: '1.5'}",
        "checkout: {local_overlay: [[a]]}",
        "checkout: {path: 2026-03-01}",
        "publish: {attribution: off}",
        "publish: {template: {{body}}}",
        "gate: {min_severity.level: major}",
    ],
)
def test_a_value_that_does_not_decode_drops_the_section(project, setting):
    project.write("review.yml", f"{GLOBAL}{NARROWED}    {setting}\n")
    [finding] = [each for each in project.check() if each["severity"] != "note"]
    assert (finding["rule"], finding["line"]) == ("schema", 8)
    assert "drops this project's section" in finding["help"]
    assert tools(project) == ["search", "edit"]


@pytest.mark.parametrize(
    "setting",
    [
        "checkout: {cache_max_mb: '256', keep: 1, clone_missing: 'true', local_overlay: a}",
        "checkout: {cache_max_mb: 1e3, path: '2026-03-01', not_a_key: [1]}",
        "checkout: {cache_max_mb: 0x10, keep: , mode: 5}",
    ],
)
def test_decoding_is_lenient(project, setting):
    project.write("review.yml", f"{GLOBAL}{NARROWED}    {setting}\n")
    assert project.found() == []
    assert tools(project) == ["search"]


@pytest.mark.parametrize(
    ("fields", "rule"),
    [
        ("env: {log.level: debug}", "schema"),
        ("args: [[a]]", "schema"),
        ("args: [2026-03-01]", "scalar-coercion"),
    ],
)
def test_a_servers_value_that_does_not_decode_is_reported_once(project, fields, rule):
    write(project, "review: {mcp_servers: {docs: {tools: [search], " + fields + "}}}")
    assert project.found() == [f"{rule} review.yml:7"]
    assert tools(project) == ["search", "edit"]
    assert project("render", "review.yml", "--project", "shop/api").returncode == 1


def test_a_file_is_found_by_its_dotted_keys_alone(project):
    section = {"review": {"mcp_servers.shell.command": "shell", "mcp_servers.shell.tool": ["a"]}}
    project.write("settings.yml", {"projects": {"shop/api": section}})
    assert project.found() == ["unknown-key settings.yml:5"]


def test_a_project_may_be_named_at_the_top(project):
    project.write("review.yml", {"projects.shop/api": review({"a": {"command": "a"}})})
    assert granted(project) == ["mcp__a"]


def test_global_keys_are_not_split(project):
    project.write("review.yml", {"review": {"mcp_servers.shell.command": "shell"}})
    assert project.found() == ["schema review.yml:2"]


def test_a_path_that_is_set_twice_is_an_error(project):
    write(project, "review: {mcp_servers.docs.tools: [a], mcp_servers: {docs: {tools: [b]}}}")
    assert project.found() == ["duplicate-key review.yml:7"]


def test_a_header_under_a_dotted_key_is_masked(project):
    write(project, "review: {mcp_servers.wiki.headers.X-Team: plain-value}")
    for command in (["check"], ["config", "show", "review.yml", "--project", "shop/api"]):
        result = project(*command)
        assert "wiki" in result.printed
        assert "plain-value" not in result.printed


def test_any_number_but_zero_switches_agents_on(project):
    write(project, "review: {use_agents: 2}")
    assert sessions(project)["shop/api"].review.use_agents


@pytest.mark.parametrize(
    ("url", "found"),
    [
        ("${DOCS_URL}", ["transport review.yml:4"]),
        ("https://example.com:${PORT}/mcp", ["transport review.yml:4"]),
        ("https://example.com/${TEAM}", []),
        ("https://example.com?team=${TEAM}", []),
    ],
)
def test_only_a_global_url_is_parsed_unexpanded(project, url, found):
    section = review({"docs": {"url": url, "tools": ["search"]}})
    project.write("review.yml", section)
    assert project.found() == found
    project.write("review.yml", {"projects": {"shop/api": section}})
    assert project.found() == []


def test_gitlabs_own_tokens(project):
    instances = [{"token_env": "WORK_GITLAB_TOKEN"}, {"token": TOKEN}]
    project.write("review.yml", {"gitlab": {"token": TOKEN, "instances": instances}} | review({}))
    assert project.found() == ["hardcoded-secret review.yml:2", "hardcoded-secret review.yml:5"]


def test_instructions_go_before_the_prompt(project):
    project.write("review.yml", review({}, instructions="Be brief.", instructions_file="team.md"))
    assert project.found() == []
    assert project("render", "review.yml").returncode == 2
    project.write("team.md", "Name the line.\n")
    [session] = project.sessions("review.yml", "--prompt", "The diff.")
    assert session["prompt"].endswith("\nBe brief.\n\nName the line.\n\nThe diff.")


@pytest.mark.parametrize(
    ("section", "stops_the_others"),
    [
        ("review: {mcp_servers: {wiki: {tools: [a]}}}", False),
        ("review: {mcp_servers: {wiki: {command: a, env: {GITLAB_TOKEN: x}}}}", False),
        ("review: {max_diff_kb: 1MB}", False),
        ("review: {allowed_commands: ['a)']}", False),
        ("mcp_servers: {wiki: {command: a}}", False),
        ("[not, a, mapping]", False),
        ("review: {model: a, model: b}", True),
    ],
)
def test_a_projects_fault_stops_only_what_it_would_stop(project, section, stops_the_others):
    project.write("review.yml", f"{GLOBAL}    {section}\n  shop/web:\n{NARROWED}")
    assert project("render", "review.yml", "--project", "shop/api").returncode == 1
    for choice in ([], ["--project", "shop/web"]):
        assert project("render", "review.yml", *choice).returncode == int(stops_the_others)


def test_a_project_that_is_nested_under_its_group_is_stopped(project):
    project.write("review.yml", {"projects": {"shop": {"api": review({"a": {"command": "a"}})}}})
    assert project("render", "review.yml", "--project", "shop/api").returncode == 1


def flattened(mapping, prefix=""):
    for key, value in mapping.items():
        if isinstance(value, dict) and value:
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def as_the_loader_merges(shared, own):
    """It sets each of the project's paths in turn, in the order of their names."""
    merged = copy.deepcopy(shared)
    for path, value in sorted(flattened(own), key=lambda pair: pair[0]):
        *parents, last = path.split(".")
        place = merged
        for parent in parents:
            if not isinstance(place.get(parent), dict):
                place[parent] = {}
            place = place[parent]
        if value != {} or not isinstance(place.get(last), dict):
            place[last] = copy.deepcopy(value)
    return merged


def field(server, name):
    server = server or {}
    return server.get(name, server.get(name.title())) or None


def random_section(chance):
    """Some paths, each spelt with a random mix of dots and nesting."""
    choices = {
        "mcp_servers": [None, {}],
        "mcp_servers.a": [None, {}],
        "mcp_servers.a.tools": [None, [], ["own"]],
        "mcp_servers.a.Tools": [["capital"]],
        "mcp_servers.a.env": [None, {}],
        "mcp_servers.a.env.A": ["own"],
        "mcp_servers.a.env.C": ["own"],
        "mcp_servers.b.env.B": ["own"],
        "mcp_servers.b.tools": [["own"]],
        "mcp_servers.c.command": ["own"],
    }
    section = {}
    for path in chance.sample(list(choices), chance.randint(1, 5)):
        first, *parts = path.split(".")
        place, key = section, first
        for part in parts:
            if chance.random() < 0.5 and isinstance(place.get(key, {}), dict):
                place, key = place.setdefault(key, {}), part
            else:
                key = f"{key}.{part}"
        place.setdefault(key, copy.deepcopy(chance.choice(choices[path])))
    return section


def test_random_sections_resolve_as_in_the_loader(project):
    chance = random.Random(1)
    shared = {
        "mcp_servers": {
            "a": {"command": "a", "env": {"A": "global", "B": "global"}, "tools": ["global"]},
            "b": {"command": "b", "Env": {"A": "global"}, "Tools": ["global"]},
        }
    }
    sections = {f"shop/{number}": random_section(chance) for number in range(400)}
    projects = {name: {"review": section} for name, section in sections.items()}
    project.write("review.yml", {"review": shared, "projects": projects})
    resolved = sessions(project)
    for name, section in sections.items():
        expected = as_the_loader_merges(shared, section)["mcp_servers"] or {}
        servers = resolved[name].servers
        assert servers.keys() == expected.keys(), section
        for key, server in servers.items():
            for field_name in ("command", "env", "tools"):
                entry = server.fields.get(field_name)
                found = (entry.value.value or None) if entry else None
                assert found == field(expected[key], field_name), section
