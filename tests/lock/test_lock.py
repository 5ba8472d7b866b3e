"""`mcplint lock`, and what `check` makes of its file."""

import json
import shutil
import subprocess
import sys

import jsonschema
import pytest
from support.project import ROOT, TOKEN, step

from mcplint import api
from mcplint.lock.file import schema_text

NOTES = {"command": "notes-server", "args": ["--level", "2"]}
OTHER = {"command": "other-server"}
SECRET = "plain-Value-42"
SKILL = ".claude/skills/tidy/SKILL.md"
HTTP_HOOK = {"type": "http", "url": "https://example.com", "headers": {"X-Team": SECRET}}


def write(project, path=".mcp.json", **servers):
    project.write(path, {"mcpServers": servers})


def lock(project, *options, **more):
    result = project("lock", *options, **more)
    assert result.returncode == 0, result.printed
    return project.read("mcplint.lock")


def rules(project, *arguments, **options):
    found = project.findings(*arguments, notes=True, **options)
    return sorted({finding.split()[0] for finding in found} & {"unlocked-grant", "stale-lock"})


@pytest.fixture
def locked(repository):
    write(repository, notes=NOTES)
    lock(repository)
    repository.commit()
    return repository


def test_a_widening_fails_until_it_is_locked(locked):
    assert rules(locked) == []
    write(locked, notes=NOTES, other=OTHER)
    assert locked.found() == ["unlocked-grant .mcp.json:10"]
    assert "new server `other`" in locked("lock").stdout
    assert rules(locked) == []


def test_a_narrowing_is_a_note(locked):
    write(locked)
    assert rules(locked) == ["stale-lock"]
    assert locked("check").returncode == 0


def test_a_new_file_fails_and_a_moved_one_does_not(repository):
    steps = [step("A", mcp_servers={"notes": NOTES}, allowed_tools=["mcp__notes"])]
    path = repository.write("flow.yml", {"steps": steps})
    lock(repository)
    shutil.copy(path, repository.root / "copy.yml")
    assert rules(repository) == rules(repository, "copy.yml") == ["unlocked-grant"]
    path.unlink()
    assert rules(repository) == rules(repository, "copy.yml") == []


def test_checking_one_file_calls_no_other_stale(locked):
    write(locked, ".cursor/mcp.json", other=OTHER)
    lock(locked)
    assert rules(locked, ".mcp.json") == []
    (locked.root / ".cursor/mcp.json").unlink()
    assert rules(locked, ".mcp.json") == []
    assert rules(locked) == ["stale-lock"]


@pytest.mark.parametrize(
    ("config", "options"),
    [
        ('[rules]\nunlocked-grant = "off"', []),
        ('[[overrides]]\npath = "*"\nrules.unlocked-grant = "note"', []),
        ('[[ignore]]\nrule = "unlocked-grant"\nreason = "No."', []),
        ('exclude = ["flow.yml"]', []),
        ("", ["--ignore", "unlocked-grant"]),
        ("", ["--select", "policy"]),
        ("", ["--write-baseline", "baseline.json"]),
    ],
)
def test_nothing_waives_an_unlocked_grant(repository, config, options):
    repository.write("flow.yml", {"steps": [step("A", allowed_tools=["Read"])]})
    lock(repository)
    text = "steps:\n- name: A\n  prompt: A\n  allowed_tools: [Read, Write]"
    repository.write("flow.yml", f"{text}  # mcplint: ignore[unlocked-grant]\n")
    repository.write("mcplint.toml", config)
    result = repository("check", *options)
    assert result.returncode == 1
    assert "error[unlocked-grant]" in result.printed


def test_another_configuration_does_not_switch_the_lock_off(locked):
    write(locked, "app/.mcp.json", other=OTHER)
    locked.write("app/mcplint.toml", "")
    assert rules(locked, cwd="app") == ["unlocked-grant"]
    assert rules(locked, "--config", "app/mcplint.toml") == ["unlocked-grant"]


def test_render_and_the_api_hold_to_the_lock(repository):
    repository.write("flow.yml", {"steps": [step("A", allowed_tools=["Read"])]})
    lock(repository)
    assert api.render("flow.yml", root=repository.root)["sessions"]
    repository.write("flow.yml", {"steps": [step("A", allowed_tools=["Read", "Write"])]})
    assert repository("render", "flow.yml").returncode == 1
    with pytest.raises(api.Error) as refusal:
        api.render("flow.yml", root=repository.root)
    assert [finding["rule"] for finding in refusal.value.findings] == ["unlocked-grant"]


def test_an_input_is_no_change_to_the_file(repository):
    server = {"command": "notes-server", "args": ["{{level}}"]}
    steps = [step("A", mcp_servers={"notes": server}, allowed_tools=["mcp__notes"])]
    repository.write("flow.yml", {"inputs": {"level": {"default": "1"}}, "steps": steps})
    lock(repository)
    assert rules(repository, "--input", "level=2") == []


def test_a_sub_pipeline_is_the_same_with_and_without_its_caller(repository):
    server = {"command": "notes-server", "args": ["{{level}}"]}
    steps = [step("A", mcp_servers={"notes": server}, allowed_tools=["mcp__notes"])]
    repository.write("sub.yml", {"steps": steps})
    call = {"name": "Call", "use_pipeline": "sub.yml", "inputs": {"level": "2"}}
    repository.write("flow.yml", {"steps": [call]})
    lock(repository)
    assert rules(repository) == rules(repository, "sub.yml") == rules(repository, "flow.yml") == []
    repository.write("flow.yml", {"steps": [call | {"inputs": {"level": "3"}}]})
    assert rules(repository, "flow.yml") == ["unlocked-grant"]


def test_the_bytes_depend_on_nothing_but_the_grants(repository):
    server = NOTES | {"env": {"A": "${HOME}", "B": "${NOTES_TOKEN}"}}
    write(repository, notes=server, other=OTHER)
    write(repository, "app/.cursor/mcp.json", other=OTHER)
    first = lock(repository)
    (repository.root / "mcplint.lock").unlink()
    write(repository, other=OTHER, notes=dict(reversed(server.items())))
    assert lock(repository, cwd="app", env={"NOTES_TOKEN": SECRET, "PYTHONHASHSEED": "7"}) == first
    assert str(repository.root.parent) not in first
    assert sorted(path.name for path in repository.root.iterdir()) == [
        *(".git", ".mcp.json", "app", "mcplint.lock")
    ]


@pytest.mark.parametrize(
    "fields",
    [
        {"env": {"API_TOKEN": SECRET}},
        {"env": {"A": f"${{PASSWORD:-{SECRET}}}"}},
        {"args": ["--password", SECRET]},
        {"args": ["--header", f"X-Team: {SECRET}"]},
        {"args": [TOKEN]},
        {"command": f"node a.js --token {SECRET}"},
        {"headers": {"X-Team": SECRET}},
        {"oauth": {"clientSecret": SECRET}},
        {"url": f"https://me:{SECRET}@example.com/?token={SECRET}"},
    ],
)
def test_a_secret_stays_out_and_a_change_to_it_shows(project, fields):
    write(project, notes=NOTES | fields)
    seen = lock(project)
    assert rules(project) == []
    text = project.read(".mcp.json")
    project.write(".mcp.json", text.replace("Value-42", "Value-43").replace("G7h8", "G7h9"))
    assert rules(project) == ["unlocked-grant"]
    seen += project("check").printed + project("lock").printed + project.read("mcplint.lock")
    assert SECRET[:-1] not in seen
    assert TOKEN[:-1] not in seen


@pytest.mark.parametrize("name", ["settings.json", "settings.local.json"])
@pytest.mark.parametrize(
    "settings",
    [
        {"env": {"API_TOKEN": SECRET}},
        {"apiKeyHelper": f"fetch-key --password {SECRET}"},
        {"permissions": {"allow": [f"Bash(curl -u me:{SECRET} example.com)"]}},
        {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": f"a --token {SECRET}"}]}]}},
        {"hooks": {"Stop": [{"hooks": [HTTP_HOOK]}]}},
    ],
)
def test_a_secret_in_settings_stays_out_too(project, name, settings):
    write(project, notes=NOTES)
    path = project.write(f".claude/{name}", settings)
    seen = lock(project)
    path.write_text(path.read_text().replace("Value-42", "Value-43"))
    assert "unlocked-grant" in rules(project)
    assert SECRET[:-1] not in seen + project("check").printed + project("lock").printed


def test_a_secret_of_an_ignored_file_gets_no_digest(repository):
    repository.write(".gitignore", "team/")
    server = NOTES | {"env": {"API_TOKEN": SECRET}}
    repository.write("team/agent.yml", {"prompt": "Go", "mcp_servers": {"notes": server}})
    repository.write("flow.yml", {"steps": [{"name": "A", "context": "team/agent.yml"}]})
    result = repository("lock")
    assert result.returncode == 2
    assert "put a variable in the secret's place" in result.stderr


def test_what_git_ignores_is_left_out(locked):
    locked.write(".gitignore", ".cursor/")
    write(locked, ".cursor/mcp.json", other=OTHER)
    assert "other" not in lock(locked)
    assert rules(locked, ".cursor/mcp.json") == []
    locked.git("add", "--force", ".cursor/mcp.json")
    assert rules(locked) == ["unlocked-grant"]


def test_ones_own_settings_are_not_held_to_the_lock(locked):
    locked.write(".gitignore", "settings.local.json")
    locked.write(".claude/settings.local.json", {"permissions": {"allow": ["mcp__notes"]}})
    assert "is up to date" in locked("lock", cwd=".claude").stdout
    assert rules(locked) == rules(locked, ".claude/settings.local.json") == []


def test_leaving_out_more_needs_a_new_lock(locked):
    locked.write("mcplint.toml", 'exclude = ["vendor/"]')
    write(locked, "vendor/.mcp.json", other=OTHER)
    assert locked.found() == ["unlocked-grant mcplint.toml:1"]
    assert json.loads(lock(locked))["exclude"] == ["vendor/"]
    assert rules(locked) == rules(locked, "vendor/.mcp.json") == []


def test_an_included_file_is_locked_and_dropping_its_entry_needs_a_new_lock(locked):
    write(locked, "ci/servers.json", other=OTHER)
    lock(locked)
    locked.write("mcplint.toml", '[[include]]\npath = "ci/*.json"\nkind = "cursor"')
    assert "unlocked-grant" in rules(locked)
    assert json.loads(lock(locked))["include"] == [{"path": "ci/*.json", "kind": "cursor"}]
    assert rules(locked) == rules(locked, cwd="ci") == []
    locked.write("mcplint.toml", "")
    assert "unlocked-grant mcplint.lock:1" in locked.found()


@pytest.mark.parametrize("cwd", [".", "ci"])
def test_servers_that_no_format_reads_are_held_to_a_digest(locked, cwd):
    write(locked, "ci/servers.json", other=OTHER | {"env": {"API_TOKEN": SECRET}})
    assert rules(locked, cwd=cwd) == ["unlocked-grant"]
    assert SECRET not in locked("check").printed + lock(locked)
    assert rules(locked, cwd=cwd) == []
    write(locked, "ci/servers.json", other=NOTES)
    assert rules(locked, cwd=cwd) == ["unlocked-grant"]


@pytest.mark.parametrize("paths", [["ci"], ["ci/servers.json"], [".github", "ci/servers.json"]])
def test_a_file_that_a_workflow_pulls_in_is_judged_through_the_workflow(repository, paths):
    steps = [{"run": "claude -p Go --mcp-config ci/servers.json --allowedTools mcp__notes"}]
    workflow = {"on": "push", "jobs": {"a": {"runs-on": "ubuntu-latest", "steps": steps}}}
    path = repository.write(".github/workflows/agent.yml", workflow)
    write(repository, "ci/servers.json", notes=NOTES)
    lock(repository)
    assert rules(repository, *paths) == []
    write(repository, "ci/servers.json", notes=OTHER)
    assert rules(repository, *paths) == ["unlocked-grant"]
    write(repository, "ci/servers.json", notes=NOTES)
    path.unlink()
    assert "stale-lock" in rules(repository, *paths)


@pytest.mark.parametrize("options", [[], [SKILL], ["--changed", SKILL]])
def test_a_skill_that_names_no_server_is_held_too(locked, options):
    locked.write(SKILL, "---\ndescription: Tidy up.\n---\nGo.\n")
    locked.commit()
    assert rules(locked, *options) == []
    locked.write(SKILL, "---\nallowed-tools: Bash\n---\nGo.\n")
    assert rules(locked, *options) == ["unlocked-grant"]
    assert rules(locked, ".mcp.json") == rules(locked, "--changed", ".mcp.json") == []
    lock(locked)
    assert rules(locked, *options) == []


def test_the_hooks_of_a_plugin_are_held_too(locked):
    def hooks(command):
        return {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}

    locked.write("tidy/.claude-plugin/plugin.json", {"name": "tidy"})
    locked.write("tidy/hooks/hooks.json", hooks("tidy"))
    lock(locked)
    locked.commit()
    locked.write("tidy/hooks/hooks.json", hooks("other"))
    assert locked("diff", "HEAD", "--strict").returncode == 1
    assert "unlocked-grant" in rules(locked)
    locked.git("add", "--all")
    assert "unlocked-grant" in rules(locked, "--changed")  # the hook's pattern does not name it


def test_a_broken_skill_is_locked_by_its_digest(locked):
    locked.write(SKILL, "---\ndescription: [\n---\n")
    lock(locked)
    assert rules(locked) == []
    locked.write(SKILL, "---\nallowed-tools: [Bash\n---\n")
    assert "unlocked-grant" in rules(locked)


def test_a_file_that_does_not_parse_is_not_locked(locked):
    before = locked.read("mcplint.lock")
    locked.write(".mcp.json", '{"mcpServers": ')
    assert locked("lock").returncode == 2
    assert locked.read("mcplint.lock") == before
    assert "unlocked-grant" in rules(locked)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 2', '"version": 3', "version 3 lock. Upgrade"),
        ('"version": 2', '"version": "2"', "`version` has a wrong value"),
        ('"version": 2', '"version": 0', "`version` has a wrong value"),
        ('"files"', '"root": "/", "files"', "`root` has a wrong value"),
        ('      "kind": "claude-code",\n', "", "`files/.mcp.json/kind` is missing"),
        ('"files"', '"files": {}, "files"', "`files` is written twice"),
        ('  "files"', '<<<<<<< HEAD\n"files"', "at line 3, a merge conflict"),
        ('"claude-code"', '"unheard-of"', "`unheard-of` is not a known kind"),
        ('"servers"', '"shared": ["gone"], "servers"', "lacks a server that it names"),
        ('"servers"', '"unheard_of"', ".mcp.json/unheard_of` is not a known field"),
        ('".mcp.json"', '"../.mcp.json"', "not a path inside the project"),
    ],
)
def test_a_damaged_or_later_lock_exits_2(locked, old, new, words):
    text = locked.read("mcplint.lock").replace(old, new)
    locked.write("mcplint.lock", text)
    for command in (["check"], ["grants"], ["lock"], ["diff", "HEAD"]):
        result = locked(*command)
        assert (result.returncode, words in result.stderr) == (2, True), command
    with pytest.raises(api.Error, match=words):
        locked.check()
    assert locked.read("mcplint.lock") == text


def test_a_lock_of_version_1_still_opens_and_matches(project):
    shutil.copytree(ROOT / "tests/data/lock-v1", project.root, dirs_exist_ok=True)
    assert rules(project) == []
    for name, old, new in [
        (".mcp.json", "made-up-1", "made-up-2"),
        (".claude/settings.json", "dontAsk", "acceptEdits"),
        ("flow.yml", "--read-only", "--verbose"),
        ("review.yml", "[search]", "[search, write]"),
        ("ci/servers.json", "wiki-server", "other-server"),
        (".github/workflows/agent.yml", "push", "issues"),
    ]:
        text = project.read(name)
        project.write(name, text.replace(old, new))
        assert "unlocked-grant" in rules(project), name
        project.write(name, text)
    project.write(".claude/settings.json", {"permissions": {"allow": ["mcp__notes"]}})
    assert "delete_note (destructive)" in project("grants").stdout


def test_neither_an_empty_file_nor_a_dead_link_is_taken_for_no_lock(locked):
    path = locked.write("mcplint.lock", "")
    assert locked("check").returncode == 2
    path.unlink()
    path.symlink_to("nowhere")
    assert locked("check").returncode == 2


def test_removing_the_lock_widens_and_renewing_it_hides_nothing(locked):
    (locked.root / "mcplint.lock").unlink()
    assert locked("diff", "HEAD", "--fail-on-widen").returncode == 1
    lock(locked)
    assert locked("diff", "HEAD", "--strict").returncode == 0
    write(locked, notes=NOTES, other=OTHER)
    lock(locked)
    assert locked("diff", "HEAD", "--strict").returncode == 1


def test_the_hook_checks_every_file_when_the_lock_changes(locked):
    locked.write("mcplint.lock", locked.read("mcplint.lock").replace("--level", "--other"))
    locked.write("notes.md", "Hello")
    assert rules(locked, "--changed", "notes.md") == []
    assert rules(locked, "--changed", "mcplint.lock") == ["unlocked-grant"]


def test_a_report_never_takes_the_place_of_the_lock(locked):
    assert locked("check", "--format", "json", "--output", "mcplint.lock").returncode == 2


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (None, ["--allow-host", "a.example.com"], "the lock allows more"),
        ([], ["--allow-host", "a.example.com"], "wider than the lock"),
        ([], ["--write", "/data"], "wider than the lock"),
        (["--write", "/data"], [], "the lock allows more"),
        ([], None, "wider than the lock"),
    ],
)
def test_a_confined_server(project, before, after, expected):
    def server(options):
        if options is None:
            return OTHER
        return {"command": "mcplint", "args": ["confine", *options, "--", "other-server"]}

    write(project, other=server(before))
    lock(project)
    write(project, other=server(after))
    findings = project.check(select=["stale-lock"])
    assert {finding["message"].partition(":")[0] for finding in findings} == {expected}


def test_check_imports_no_sdk_and_without_a_lock_none_of_its_code(project):
    code = """
import sys
from mcplint.cli import main
try:
    main()
finally:
    print(*sys.modules, file=sys.stderr)
"""

    def imported():
        command = [sys.executable, "-c", code, "check"]
        done = subprocess.run(command, cwd=project.root, env=project.env, capture_output=True)
        assert done.returncode == 0, done.stderr
        return set(done.stderr.decode().split())

    shutil.copytree(ROOT / "fixtures/unknown-tool/good", project.root, dirs_exist_ok=True)
    the_locks = {"mcplint.lock.file", "mcplint.lock.changes", "mcplint.lock.probed_tools"}
    with_a_lock = imported()
    assert the_locks <= with_a_lock
    assert "mcp" not in with_a_lock
    (project.root / "mcplint.lock").unlink()
    assert imported().isdisjoint({"mcp", "mcplint.grants", *the_locks})


@pytest.mark.parametrize("place", ["usual", "configured", "worktree"])
def test_a_file_that_git_ignores_by_any_list_stays_out(repository, place):
    repository.write(".mcp.json", {"mcpServers": {"a": {"command": "a-server"}}})
    repository.write("app/.claude/settings.local.json", {"permissions": {"allow": ["Read"]}})
    repository.commit()
    listed = {"usual": "../home/.config/git/ignore", "configured": "../home/mine"}
    repository.write(listed.get(place, ".git/info/exclude"), "settings.local.json\n")
    if place == "configured":
        repository.git("config", "core.excludesFile", "~/mine")
    if place == "worktree":
        repository.git("worktree", "add", "../other")
        repository.root = repository.root.with_name("other")
    repository.write(".claude/settings.local.json", {"permissions": {"allow": ["Bash"]}})
    assert repository("lock").returncode == 0
    assert "Bash" not in repository.read("mcplint.lock")
    assert "app/.claude/settings.local.json" in repository.read("mcplint.lock")
    assert repository("check").returncode == 0


@pytest.mark.parametrize("key", ["commands", "agents", "hooks", "mcpServers", "lspServers"])
@pytest.mark.parametrize("path", ["../outside/x", "./link/x"])
def test_a_plugins_path_out_of_the_repository_is_a_finding_and_is_not_read(repository, key, path):
    secret = {"from-outside": {"command": "from-outside"}}
    repository.write(
        "../outside/x/a.md", "---\nallowed-tools: from-outside\ntools: from-outside\n---\n"
    )
    repository.write("../outside/x.json", {"mcpServers": secret, "hooks": secret})
    (repository.root / "link").symlink_to("../outside")
    named = path if key in ("commands", "agents") else f"{path}.json"
    repository.write(".claude-plugin/plugin.json", {"name": "p", key: [named]})
    assert "this path leads out of the repository" in repository("check").stdout
    repository("lock")
    assert "from-outside" not in repository.read("mcplint.lock")


def test_the_order_of_jobs_does_not_show(project):
    jobs = {
        name: {"steps": [{"run": f"claude -p Go --allowedTools {name}"}]}
        for name in ("Read", "Grep")
    }
    locks = []
    for order in (jobs, dict(reversed(jobs.items()))):
        project.write(".github/workflows/a.yml", {"on": "push", "jobs": order})
        project("lock")
        locks.append(project.read("mcplint.lock"))
    assert locks[0] == locks[1]


def test_a_name_that_no_file_can_have_is_damage(project):
    project.write(".mcp.json", {"mcpServers": {"a": {"command": "a-server"}}})
    project("lock")
    project.write(
        "mcplint.lock", project.read("mcplint.lock").replace('".mcp.json": {', '"\\ud800": {')
    )
    assert "is damaged" in project("check").stderr


def test_a_new_lock_upgrades_one_of_version_1_and_keeps_its_tools(project):
    shutil.copytree(ROOT / "tests/data/lock-v1", project.root, dirs_exist_ok=True)
    old = json.loads(project.read("mcplint.lock"))
    jsonschema.validate(old, json.loads(schema_text(1)))
    project.write(".cursor/hooks.json", {"hooks": {"stop": [{"command": "./tidy"}]}})
    [finding] = [each for each in project.check() if each["rule"] == "unlocked-grant"]
    assert "one new lock is the upgrade" in finding["help"]

    new = json.loads(lock(project))
    assert (old["version"], new["version"], rules(project)) == (1, 2, [])
    assert new["probed"] == old["probed"] != []


def test_version_1_of_each_kind_of_file_approves_what_it_recorded(project):
    shutil.copytree(ROOT / "tests/data/lock-v1-kinds", project.root, dirs_exist_ok=True)
    jsonschema.validate(json.loads(project.read("mcplint.lock")), json.loads(schema_text(1)))
    assert rules(project) == []
