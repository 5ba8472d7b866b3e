"""`mcplint init`. The test with real pre-commit is in repository/test_install.py."""

import json
import shutil
import subprocess

import pytest
import yaml

SOURCE = "https://github.com/example/mcplint@1234567"
ELSEWHERE = "git@git.example.com:tools/mcplint.git@v1"
HOOKS, WORKFLOW = ".pre-commit-config.yaml", ".github/workflows/mcplint.yml"
PIPELINE, JOB = ".gitlab-ci.yml", ".gitlab/mcplint.gitlab-ci.yml"
OLD_FINDING = {"mcpServers": {"wiki": {"url": "http://wiki.example.com/mcp"}}}
OTHER_HOOK = "- repo: local\n  hooks:\n  - {id: a, name: a, entry: a, language: system}\n"


@pytest.fixture
def team(repository):
    repository.write(".mcp.json", OLD_FINDING)
    repository.git("remote", "add", "origin", "git@github.com:example/shop.git")
    repository.commit()
    return repository


def init(project, *more, source=SOURCE, **options):
    done = project("init", "--source", source, *more, **options)
    assert done.returncode == 0, done.stderr
    return done


def changed(project):
    return sorted(project.git("ls-files", "--modified", "--others").splitlines())


def gate(project):
    return project("diff", "HEAD", "--strict", "--accept-locked").returncode


def only_adds_lines(project):
    project.git("add", "--all")
    return all(
        row.split()[1] == "0" for row in project.git("diff", "HEAD", "--numstat").split("\n")
    )


def test_its_own_change_passes_and_the_next_widening_does_not(team):
    init(team, "--owner", "@example/security")
    assert changed(team) == [
        *(WORKFLOW, HOOKS, "CODEOWNERS", "mcplint-baseline.json", "mcplint.lock", "mcplint.toml")
    ]
    assert (team("check").returncode, gate(team)) == (0, 0)
    team.commit()
    team.write(".claude/settings.json", {"permissions": {"allow": ["Bash(git push *)"]}})
    assert (team("check").returncode, gate(team)) == (1, 1)
    team("lock")
    assert (team("check").returncode, gate(team)) == (0, 0)


@pytest.mark.parametrize("ci_file", [".github/workflows/a.yml", PIPELINE])
def test_a_second_run_changes_nothing_and_approves_nothing(team, ci_file):
    team.write(ci_file, "a: {script: [a]}\n")
    team.write(".mcp.json", {"mcpServers": {}})
    init(team, "--owner", "@a")
    team.write(".mcp.json", OLD_FINDING)
    team.commit()
    again = init(team, "--owner", "@a")
    assert changed(team) == []
    assert "Wrote" not in again.stdout
    assert "still fails" in again.stderr


def test_it_works_at_the_top_from_any_folder(team):
    team.write("src/a.py", "")
    init(team, cwd="src")
    assert "mcplint.lock" in changed(team)


def test_notes_alone_need_no_baseline(team):
    team.write(".mcp.json", {"mcpServers": {"a": {"command": "npx", "args": ["-y", "a"]}}})
    team.commit()
    assert "CODEOWNERS" in init(team).stderr
    assert changed(team) == [WORKFLOW, HOOKS, "mcplint.lock"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("mcplint.toml", '[rules]\nunpinned-package = "error"\n'),
        ("mcplint.toml", 'baseline = "ci/known.json"\n'),
        ("mcplint.toml", "# ours\r\nexclude = []\r\n"),
        ("pyproject.toml", "[tool.mcplint] # ours\nexclude = []\n[tool.other]\n"),
        ("pyproject.toml", '[tool.mcplint.rules]\nunpinned-package = "error"\n'),
    ],
)
def test_the_baseline_is_named_in_the_configuration_in_effect(team, name, text):
    team.write(name, text.encode())
    team.commit()
    init(team)
    assert [path.name for path in team.root.glob("*.toml")] == [name]
    assert team("check").returncode == 0
    assert only_adds_lines(team)


@pytest.mark.parametrize(
    "text",
    [
        "repos:\n" + OTHER_HOOK,
        "repos:  # ours\n\n  # first\n    - repo: meta\n      hooks: [{id: identity}]\nci: {}\n",
        ("\ufeffrepos:\n" + OTHER_HOOK).replace("\n", "\r\n"),
    ],
)
def test_the_hook_joins_the_others(team, text):
    team.write(HOOKS, text.encode())
    team.commit()
    init(team)
    ours, *others = yaml.safe_load(team.read(HOOKS))["repos"]
    assert others == yaml.safe_load(text)["repos"]
    assert (ours["rev"], ours["hooks"]) == ("1234567", [{"id": "mcplint"}])
    assert only_adds_lines(team)


@pytest.mark.parametrize("content", [b"repos: []\n", b"repos: [\n", "repos:\n".encode("utf-16")])
def test_lines_with_no_safe_place_are_printed(team, content):
    team.write(HOOKS, content)
    team.commit()
    assert "- id: mcplint" in init(team).stdout
    assert HOOKS not in changed(team)


def test_nothing_is_written_through_a_link_that_leads_out(team):
    (team.root / HOOKS).symlink_to(team.home / "profile")
    assert "- id: mcplint" in init(team).stdout
    assert not (team.home / "profile").exists()


@pytest.mark.parametrize(
    ("text", "stage", "has_rules"),
    [
        ("a: {script: [a]}", "test", False),
        ("stages: [build, ship]\ninclude:\n- local: a.yml\n", "build", False),
        ("include:\n- local: stages.yml\n", ".pre", False),
        (f"stages: [test]\ninclude:\n- local: {JOB}\n", "test", False),
        ("a: {script: [a], only: [merge_requests]}\n", "test", True),
        ("workflow: {rules: [if: $CI_PIPELINE_SOURCE == 'merge_request_event']}\n", "test", False),
    ],
)
def test_the_gitlab_job_fits_the_pipeline(team, text, stage, has_rules):
    team.write(PIPELINE, text)
    init(team, source=ELSEWHERE)
    pipeline = yaml.safe_load(team.read(PIPELINE))
    job = pipeline["mcplint"]
    assert {"local": JOB} in pipeline["include"]
    assert (job["stage"], "rules" in job) == (stage, has_rules)
    assert job["variables"] == {
        "MCPLINT_SOURCE": "git+ssh://git@git.example.com/tools/mcplint.git@v1",
        "MCPLINT_STRICT": "true",
        "MCPLINT_ACCEPT_LOCKED": "true",
    }
    assert "script" in yaml.safe_load(team.read(JOB))["mcplint"]
    assert WORKFLOW not in changed(team)


@pytest.mark.parametrize("source", [SOURCE, ELSEWHERE])
def test_what_it_writes_is_valid_for_both_hosts(team, source):
    if not (shutil.which("actionlint") and shutil.which("check-jsonschema")):
        pytest.skip("needs actionlint and check-jsonschema")
    team.git("remote", "add", "mirror", "https://gitlab.com/example/shop")
    init(team, source=source)
    for command in (
        ["actionlint", WORKFLOW],
        ["check-jsonschema", "--builtin-schema", "vendor.github-workflows", WORKFLOW],
        ["check-jsonschema", "--builtin-schema", "vendor.gitlab-ci", PIPELINE, JOB],
    ):
        done = subprocess.run(command, cwd=team.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout


def test_the_owner_is_added_to_the_file_that_the_host_reads(team):
    team.write(".github/CODEOWNERS", "* @all\n")
    init(team, "--owner", "@a")
    assert team.read(".github/CODEOWNERS").split("\n") == [
        *(
            "* @all",
            "",
            "mcplint.lock @a",
            "mcplint.toml @a",
            f"/{WORKFLOW} @a",
            "CODEOWNERS @a",
            "",
        )
    ]


@pytest.mark.parametrize(
    ("text", "added"),
    [
        ("mcplint.lock @a\n* @all\n", "\nmcplint.lock @a\n"),
        ("^[Docs]\n/docs/ @all\n", "\n[mcplint]\nmcplint.lock @a\n"),
    ],
)
def test_no_other_entry_overrides_the_owner(team, text, added):
    team.write("CODEOWNERS", text)
    init(team, "--owner", "@a")
    assert team.read("CODEOWNERS").startswith(text + added)


def test_a_workflow_that_does_not_gate_is_not_taken_for_ours(team):
    team.write(WORKFLOW, "jobs: {a: {steps: [run: mcplint check]}}\n")
    team.commit()
    assert "accept-locked: true" in init(team).stdout
    assert WORKFLOW not in changed(team)


def test_it_says_what_is_left_to_do(repository):
    repository.write(".gitignore", "*.lock\n")
    said = init(repository).stderr
    assert "git ignores mcplint.lock" in said
    assert "--strict --accept-locked" in said


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "--source URL@COMMIT"),
        (["--source", "ssh://git@example.com/mcplint"], "URL@REF"),
        (["--source", "https://example.com/a@$(b)"], "URL@REF"),
        (["--source", "https://me:plum7-Stork@example.com/a@v1"], "without a login"),
        (["--source", SOURCE, "--owner", "@a\n* @b"], "--owner takes"),
    ],
)
def test_bad_options_write_nothing(team, arguments, said):
    done = team("init", *arguments)
    assert (done.returncode, changed(team)) == (2, [])
    assert said in done.stderr
    assert "Stork" not in done.printed


def test_a_file_that_cannot_be_locked_is_named_and_nothing_is_written(team):
    team.write("app/.mcp.json", json.dumps(OLD_FINDING)[:-1])
    team.commit()
    done = team("init", "--source", SOURCE)
    assert (done.returncode, changed(team)) == (2, [])
    assert "app/.mcp.json" in done.stderr


def test_outside_a_repository_it_says_what_to_do(project):
    done = project("init", "--source", SOURCE)
    assert (done.returncode, list(project.root.iterdir())) == (2, [])
    assert "git init" in done.stderr
