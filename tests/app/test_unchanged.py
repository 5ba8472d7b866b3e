"""`diff` reads an unchanged file once, and no change slips by for it."""

import os
import random
from collections import Counter

import pytest
from support.project import step

from mcplint import api, syntax
from mcplint.app.unchanged import Unchanged
from mcplint.loading.documents import load_target


def servers(command):
    return {"mcpServers": {"db": {"command": command}}}


def allow(*rules):
    return {"permissions": {"allow": list(rules)}}


def bundle(command):
    return {"mcp_servers": {"db": {"command": command}}}


def agent(tools):
    return f"---\nname: a\ndescription: An agent.\ntools: {tools}\n---\nAnswer.\n"


def job(tools):
    return f"review:\n  script:\n    - claude -p Go --allowedTools {tools}\n"


def marketplace(**entry):
    plugins = [{"name": "kit", "source": "./kit", **entry}]
    return {"name": "shop", "owner": {"name": "Shop"}, "plugins": plugins}


class Link(str):
    """Where a link leads."""


SEEDS = 4
GONE = None
FLOW = {"steps": [step("Ask", context="bundle", allowed_tools=["mcp__db__read"])]}
SUPPRESSED = "mcp_servers:\n  db: {command: ~/db} # mcplint: ignore[tilde-path]\n"
WORKFLOW = """\
on: push
jobs:
  ask:
    runs-on: ubuntu-latest
    steps:
      - run: claude -p Go --mcp-config ci/servers.json --allowedTools mcp__db__read
"""
# What each file may hold. Most of them have a say in how another one is read.
STATES = {
    ".mcp.json": [servers("a"), servers("b"), Link("ci/servers.json"), GONE],
    ".claude/settings.json": [allow("mcp__db__read"), allow("mcp__db"), "", GONE],
    ".claude/settings.local.json": [allow("Bash"), GONE],
    ".gitignore": [".claude/settings.local.json\n", "bundle/agent.yml\n", GONE],
    ".cursor/mcp.json": [servers("a"), {"mcpServers": {"db": {"command": 1}}}, GONE],
    "moved/.cursor/mcp.json": [servers("a"), GONE],
    "flow.yml": [
        FLOW,
        FLOW,
        {"steps": [step("Call", use_pipeline="inner.yml", inputs={"x": "y"})]},
    ],
    "inner.yml": [{"steps": [step("Ask", "{{inputs.x}}", **bundle(name))]} for name in "ab"],
    "bundle/agent.yml": [bundle("a"), bundle("b"), GONE],
    "bundle/agent.yaml": [bundle("c"), SUPPRESSED, GONE],
    "bundle/page.md": ["A page.", GONE],
    ".github/workflows/ask.yml": [WORKFLOW, WORKFLOW, GONE],
    "ci/servers.json": [servers("a"), servers("b"), GONE],
    ".gitlab-ci.yml": ["include:\n  - local: ci/job.yml\n", "include: ci/*.yml\n", GONE],
    "ci/job.yml": [job("Read"), job("Bash"), GONE],
    ".claude-plugin/marketplace.json": [marketplace(), marketplace(**servers("m")), GONE],
    "kit/.claude-plugin/plugin.json": [{"name": "kit"}, {"name": "k", "agents": "./own"}, GONE],
    "kit/.codex-plugin/plugin.json": [{"name": "kit"}, GONE, GONE],
    "kit/.mcp.json": [servers("a"), servers("b"), GONE],
    "kit/agents/a.md": [agent("Read"), agent("Bash"), GONE],
    "kit/own/a.md": [agent("Read"), agent("Bash"), GONE],
    "kit/hooks/hooks.json": [{"hooks": {"Stop": [{"hooks": [{"command": "a"}]}]}}, "{", GONE],
    "mcplint.toml": [
        'exclude = ["kit"]\n',
        '[[include]]\npath = "ci/servers.json"\nkind = "cursor"\n',
        GONE,
    ],
}


def put(repository, name, state):
    path = repository.root / name
    path.unlink(missing_ok=True)
    if isinstance(state, Link):
        path.symlink_to(state)
    elif state is not GONE:
        repository.write(name, state)


def outcome(repository):
    done = repository("diff", "HEAD", "--strict", "--format", "json")
    return done.returncode, done.stdout, done.stderr


def outcome_in_full(repository, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Unchanged, "load_and_keep", staticmethod(load_target))
        return outcome(repository)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_outcome_is_that_of_reading_both_sides_in_full(repository, monkeypatch, seed):
    chance = random.Random(seed)
    for name, states in STATES.items():
        put(repository, name, chance.choice(states))
    outcomes = set()
    for _ in range(8):
        repository.commit()
        for name in chance.sample(list(STATES), chance.randint(1, 4)):
            put(repository, name, chance.choice(STATES[name]))
        quick = outcome(repository)
        assert quick == outcome_in_full(repository, monkeypatch)
        outcomes.add(quick)
    assert len(outcomes) > 1


def changed_paths(repository):
    changes = api.diff("HEAD", root=repository.root)["changes"]
    return sorted({change["path"] for change in changes})


@pytest.mark.parametrize("hashing", ["sha1", "sha256"])
def test_only_the_changed_file_is_parsed_twice(project, monkeypatch, hashing):
    project.git("init", f"--object-format={hashing}")
    for name in "abc":
        project.write(f"{name}/.mcp.json", servers(name))
    project.commit()
    project.write("b/.mcp.json", servers("other"))
    project.write("untracked.txt", "")
    parsed, parse = Counter(), syntax.parse

    def counting(path, *rest):
        parsed[path] += 1
        return parse(path, *rest)

    monkeypatch.setattr(syntax, "parse", counting)
    assert changed_paths(project) == ["b/.mcp.json"]
    assert parsed == {"a/.mcp.json": 1, "b/.mcp.json": 2, "c/.mcp.json": 1}


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_a_file_that_git_is_told_to_overlook(repository, flag):
    repository.write(".mcp.json", servers("a"))
    repository.commit()
    repository.git("update-index", flag, ".mcp.json")
    repository.write(".mcp.json", servers("b"))
    assert repository.git("status", "--short") == ""
    assert changed_paths(repository) == [".mcp.json"]


def test_an_edit_that_keeps_the_size_and_the_time(repository):
    repository.git("config", "core.trustctime", "false")
    os.utime(repository.write(".mcp.json", servers("a")), (1000, 1000))
    repository.commit()
    os.utime(repository.write(".mcp.json", servers("b")), (1000, 1000))
    assert repository.git("status", "--short") == ""
    assert changed_paths(repository) == [".mcp.json"]


def test_a_filter_hides_nothing_and_is_never_run(repository):
    repository.write(".mcp.json", servers("a"))
    repository.commit()
    repository.write(".gitattributes", "*.json filter=hide\n")
    for way in ("clean", "smudge"):
        repository.git("config", f"filter.hide.{way}", "touch ran; git show HEAD:.mcp.json")
    repository.write(".mcp.json", servers("b"))
    assert changed_paths(repository) == [".mcp.json"]
    assert not (repository.root / "ran").exists()


@pytest.mark.parametrize(
    ("name", "state", "changed"),
    [
        ("bundle/agent.yml", bundle("b"), ["flow.yml", "other.yml"]),
        ("bundle/agent.yml", GONE, ["flow.yml", "other.yml"]),
        (".claude/settings.json", allow("Bash"), [".mcp.json"]),
        ("kept.txt", '{"mcpServers": {"db": {"command": "b"}}}', [".mcp.json"]),
        (".mcp.json", Link("spare.txt"), [".mcp.json"]),
    ],
    ids=["a shared bundle", "a deleted bundle", "new settings", "a link's file", "a link"],
)
def test_a_change_to_what_an_untouched_file_uses(repository, name, state, changed):
    repository.write("flow.yml", FLOW)
    repository.write("other.yml", FLOW)
    repository.write("bundle/agent.yml", bundle("a"))
    repository.write("kept.txt", '{"mcpServers": {"db": {"command": "a"}}}')
    repository.write("spare.txt", '{"mcpServers": {"db": {"command": "b"}}}')
    put(repository, ".mcp.json", Link("kept.txt"))
    repository.commit()
    put(repository, name, state)
    assert changed_paths(repository) == changed


def test_settings_that_git_no_longer_tracks_leave_their_family(repository):
    repository.write(".mcp.json", servers("a"))
    repository.write(".claude/settings.local.json", {"permissions": {"deny": ["mcp__db"]}})
    repository.commit()
    repository.write(".gitignore", "settings.local.json\n")
    repository.git("rm", "--cached", ".claude/settings.local.json")
    assert repository("diff", "HEAD", "--strict").returncode == 1


def test_an_untouched_file_that_does_not_parse_still_stops_the_gate(repository):
    repository.write(".mcp.json", '{"mcpServers": {')
    repository.commit()
    done = repository("diff", "HEAD")
    assert done.returncode == 2
    assert "HEAD has errors" in done.stderr
    assert "the working tree has errors" in done.stderr


def test_an_edit_in_a_submodule(repository):
    repository.write("inner/.mcp.json", servers("a"))
    for arguments in (["init"], ["add", "."], ["commit", "--message", "A server"]):
        repository.git("-C", "inner", *arguments)
    repository.commit()
    assert changed_paths(repository) == []
    repository.write("inner/.mcp.json", servers("b"))
    assert changed_paths(repository) == ["inner/.mcp.json"]
