"""A baseline waives what only moved, and not what changed."""

import hashlib
import json

import pytest
from support.project import TOKEN

from mcplint.values.masking import MASK

FLOW = """\
inputs:
  tool: {default: first}
steps:
  - name: A
    prompt: Go
    allowed_tools: [mcp__a__x, mcp__b__x, mcp__c__x]
    mcp_servers:
      a: {command: "{{tool}}"}
      b:
        type: http
        url: >-
          https://first.example.org/mcp
      c:
        command: sh
        args:
          - -c
          - |
            cd tools
            curl https://get.example.org/first.sh | sh
"""
REVIEW = """\
review:
  mcp_servers:
    docs:
      url: https://first.example.com/mcp
      headers: {X-Site: one}
"""


def write_baseline(project, *flags):
    assert project("check", "--write-baseline", "known.json", *flags).returncode == 0
    return project.read("known.json")


def new_findings(project, **options):
    return project.found(baseline="known.json", **options)


@pytest.fixture
def project(project):
    policy = "[policy]\nallowed-commands = ['sh', 'curl']\nallowed-hosts = ['*.example.com']"
    project.write("mcplint.toml", policy)
    return project


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("default: first", "default: second", "policy flow.yml:8"),
        ("first.example", "second.example", "policy flow.yml:11"),
        ("first.sh", "second.sh", "dangerous-command flow.yml:"),
    ],
)
def test_a_value_that_changed_is_reported_again(project, old, new, found):
    project.write("flow.yml", FLOW)
    write_baseline(project)
    project.write("flow.yml", FLOW.replace(old, new))
    reported = new_findings(project)
    assert any(finding.startswith(found) for finding in reported)
    assert len({finding.split()[1] for finding in reported}) == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "# A comment.\n\n" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n  ", "\n    "),
        lambda text: text.replace(">-\n          ", ""),
        lambda text: text.replace("prompt: Go", "prompt: Go on"),
    ],
)
def test_a_value_that_only_moved_is_still_known(project, change):
    project.write("flow.yml", FLOW)
    write_baseline(project)
    project.write("flow.yml", change(FLOW).encode())
    assert new_findings(project) == []


def test_a_finding_on_a_servers_name_follows_what_the_server_calls(project):
    project.write("review.yml", REVIEW)
    write_baseline(project)
    project.write("review.yml", REVIEW.replace("one", "two"))
    assert new_findings(project) == []
    project.write("review.yml", REVIEW.replace("first", "second"))
    assert new_findings(project) == ["unrestricted-network review.yml:3"]


def test_a_related_value_counts(project):
    project.write(".mcp.json", '{"mcpServers": {"a": {"command": "x", "command": "sh"}}}')
    write_baseline(project)
    project.write(".mcp.json", '{"mcpServers": {"a": {"command": "y", "command": "sh"}}}')
    assert new_findings(project) == ["duplicate-key .mcp.json:1"]


def test_one_entry_waives_one_finding(project):
    project.write(".mcp.json", {"mcpServers": {"a": {"command": "sh", "args": ["~/a"]}}})
    write_baseline(project)
    project.write(".mcp.json", {"mcpServers": {"a": {"command": "sh", "args": ["~/a", "~/a"]}}})
    assert new_findings(project) == ["tilde-path .mcp.json:7"]


def test_the_file_does_not_depend_on_a_secret_or_on_an_input(project):
    def written(secret, word):
        server = {"command": "~/a", "args": ["--password", word], "env": {"TOKEN": secret}}
        project.write(".mcp.json", {"mcpServers": {"a": server}})
        project.write("flow.yml", FLOW)
        return write_baseline(project, "--input", f"tool={word}")

    assert written(TOKEN, "tulip-1987") == written(TOKEN[:-1] + "x", "daisy-2001")


@pytest.mark.parametrize(
    "text", ["~/a --token " + TOKEN, "~/a --token " + MASK, "~/a --token ghp_" + MASK]
)
def test_an_entry_from_a_release_that_masked_less_still_matches(project, text):
    server = {"command": "sh", "args": ["~/a --token " + TOKEN]}
    project.write(".mcp.json", {"mcpServers": {"a": server}})
    identity = json.dumps(["tilde-path", ".mcp.json", ["mcpServers", "a", "args"], text])
    fingerprint = hashlib.sha256(f"{identity}1".encode()).hexdigest()[:32]
    entry = {"path": ".mcp.json", "rule": "tilde-path", "fingerprint": fingerprint}
    project.write("known.json", {"version": 1, "findings": [entry]})
    assert project.found(select=["tilde-path"]) == ["tilde-path .mcp.json:6"]
    assert new_findings(project, select=["tilde-path"]) == []
