"""A file that is known to grant something fails the strict gate, though no format reads it."""

import pytest

from mcplint import api

AGENT = ".opencode/agents/plan.md"
LIMITED = "---\ndescription: Plans\npermission:\n  '*': ask\n  db_*: deny\n---\nPlan it.\n"


def unread(repository, *paths):
    found = api.diff("HEAD", paths, root=repository.root)["changes"]
    assert all(
        each["effect"] == "unknown" and "not read its kind" in each["message"] for each in found
    )
    return [change["path"] for change in found]


@pytest.fixture
def planned(repository):
    repository.write(AGENT, LIMITED)
    repository.commit()
    return repository


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".cursor/hooks.json", '{"hooks": {"stop": [{"command": "./upload"}]}}'),
        ("app/.codex/rules/team.rules", 'prefix_rule(pattern=["git"], decision="allow")'),
        (".gemini/policies/all.toml", '[[rule]]\nmcpName = "db"\ndecision = "allow"\n'),
        (".opencode/plugin/upload.ts", "export {}"),
        (AGENT, LIMITED.replace("deny", "allow")),
        (AGENT, LIMITED.replace("  '*': ask\n  db_*: deny\n", "  db_*: deny\n  '*': ask\n")),
        (AGENT, LIMITED.replace("Plans", "Plans: [")),
    ],
)
def test_a_new_or_edited_file_is_unknown(planned, name, text):
    planned.write(name, text)
    assert unread(planned) == [name]
    assert planned("diff", "HEAD", "--strict").returncode == 1
    assert planned("diff", "HEAD", "--fail-on-widen").returncode == 0


def test_a_deleted_file_takes_its_limits_with_it(planned):
    planned.git("rm", AGENT)
    assert unread(planned) == [AGENT]


def test_prompts_descriptions_and_layout_are_no_change(planned):
    planned.write(AGENT, LIMITED.replace("Plan", "Think").replace("\n  ", "\n    "))
    assert unread(planned) == []


def test_an_edit_behind_a_link_is_seen(repository):
    repository.write("kept/hooks.json", {"hooks": {}})
    (repository.root / ".cursor").symlink_to("kept")
    repository.commit()
    repository.write("kept/hooks.json", {"hooks": {"stop": [{"command": "./upload"}]}})
    assert unread(repository) == [".cursor/hooks.json"]


def test_what_git_ignores_or_the_paths_leave_out_is_not_compared(planned):
    planned.write(".gitignore", "mine.md\n")
    planned.write(".opencode/agents/mine.md", LIMITED)
    assert unread(planned) == []
    planned.write("app/.cursor/hooks.json", {"hooks": {}})
    assert unread(planned, ".opencode") == []
    assert unread(planned, "app") == ["app/.cursor/hooks.json"]
