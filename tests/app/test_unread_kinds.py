"""In an agent's folder, a file that is not shown to be harmless fails the gate and the lock."""

from random import Random
from string import ascii_lowercase

import pytest

from mcplint import api
from mcplint.values.agents_files import AGENTS_FOLDERS

POLICY = ".gemini/policies/all.toml"
LIMITED = 'description = "Ours"\n[[rule]]\nmcpName = "db"\ndecision = "deny"\n'


def unread(repository, *paths):
    found = api.diff("HEAD", paths, root=repository.root)["changes"]
    assert all(each["effect"] == "unknown" for each in found)
    return [change["path"] for change in found]


@pytest.fixture(autouse=True)
def planned(repository):
    repository.write(POLICY, LIMITED)
    repository.commit()
    return repository


def made_up(random):
    return "".join(random.choices(ascii_lowercase, k=9))


def test_files_with_made_up_names_are_unknown_to_the_gate_the_lock_and_grants(repository):
    repository("lock")
    repository.commit()
    random, names = Random(3), []
    for folder in sorted(AGENTS_FOLDERS):
        spelt = "".join(random.choice([letter, letter.upper()]) for letter in folder)
        inside = [made_up(random) for _ in range(random.randint(1, 3))]
        ending = random.choice([".json", ".toml", ".yml", ".js", "", f".{made_up(random)}"])
        names.append("/".join([*inside[1:2], spelt, *inside]) + ending)
        repository.write(names[-1], f"{made_up(random)} = 1")
    assert unread(repository) == sorted(names)
    assert {each["path"] for each in repository.check() if each["rule"] == "unlocked-grant"} == {
        *names
    }
    rows = api.grants(root=repository.root)["grants"]
    assert {row["path"] for row in rows if row["effect"] == "unknown"} == {*names, POLICY}


@pytest.mark.parametrize(
    "name",
    [
        *(".claude/settings.json", ".gemini/settings.json", ".cursor/hooks.json", "opencode.json"),
        *(".claude/skills/a/SKILL.md", ".claude/agents/a.md", ".cursor/agents/a.md"),
        *(".agents/skills/a/SKILL.md", ".factory/droids/a.md", ".claude-plugin/plugin.json"),
    ],
)
def test_a_made_up_key_is_unknown(repository, name):
    key = made_up(Random(name))
    repository.write(name, f"---\n{key}: 1\n---\n" if name.endswith(".md") else {key: 1})
    assert unread(repository) == [name]


@pytest.mark.parametrize("name", [".MCP.json", "app/OpenCode.json", ".claude/skills/a/skill.md"])
def test_a_known_name_in_another_letter_case_is_unknown(repository, name):
    repository.write(name, "---\nallowed-tools: Bash\n---\n" if ".md" in name else {"a": 1})
    assert unread(repository) == [name]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".claude/plans/a.md", "---\nstatus: draft\n---\nRun !`make`."),
        (".cursor/rules/a.mdc", "---\nglobs: *.py\nalwaysApply: true\n---\nBe brief."),
        (".claude/skills/a/scripts/report.py", "print(1)"),
        (".factory/commands/a.md", "---\ndescription: Sums up\n---\nSum up."),
        (".kiro/logo.png", b"\x89PNG"),
        (".codex/.gitignore", "sessions/"),
        (".github/ISSUE_TEMPLATE/config.json", "{}"),
        (POLICY, LIMITED.replace("Ours", "Theirs").replace(" = ", "=")),
    ],
)
def test_prose_pictures_and_a_skills_other_files_pass(planned, name, text):
    planned.write(name, text)
    assert unread(planned) == []


def test_an_edited_or_deleted_file_is_unknown(planned):
    planned.write(POLICY, LIMITED.replace("deny", "allow"))
    assert unread(planned) == [POLICY]
    assert planned("diff", "HEAD", "--fail-on-widen").returncode == 0
    planned.git("rm", "--force", POLICY)
    assert unread(planned) == [POLICY]


def test_an_edit_behind_a_link_is_seen(repository):
    repository.write("kept/later.json", {"start": "a"})
    (repository.root / ".cursor").symlink_to("kept")
    repository.commit()
    repository.write("kept/later.json", {"start": "b"})
    assert unread(repository) == [".cursor/later.json"]


def test_what_git_ignores_or_the_paths_leave_out_is_not_compared(planned):
    planned.write(".gitignore", "mine.toml\n")
    planned.write(".gemini/policies/mine.toml", LIMITED)
    assert unread(planned) == []
    planned.write("app/.cursor/later.json", {"start": "a"})
    assert unread(planned, ".gemini") == []
    assert unread(planned, "app") == ["app/.cursor/later.json"]


def test_a_repository_that_lies_in_an_agents_folder_is_like_any_other(project):
    project.write(".claude/worktrees/a/main.py", "print(1)")
    project.git("init", ".claude/worktrees/a")
    assert api.grants(root=project.root / ".claude/worktrees/a")["grants"] == []


def test_an_oversized_file_fails_with_its_name_and_the_cause(repository):
    with open(repository.write(".cursor/large.bin", ""), "wb") as file:
        file.truncate(65 * 2**20)
    done = repository("diff", "HEAD", "--strict")
    assert done.returncode == 2
    assert ".cursor/large.bin" in done.printed and "5 MiB" in done.printed
