"""A quick sample of the trials, on the Claude CLI. scripts/try_clients.py runs the full set."""

import pytest
from support.api import Use

from conformance import claude
from conformance.judging import run_trial
from conformance.trial import ASKED, DENIED, RAN, lay_out
from mcplint import api

SETTINGS = claude.SETTINGS


@pytest.mark.parametrize(
    ("client", "seed"),
    [(claude.PROJECT, 0), (claude.IN_A_SKILL, 4), (claude.IN_A_SUBAGENT, 3)],
    ids=["project", "skill", "subagent"],
)
def test_a_random_trial(client, seed):
    calls, edits = run_trial(client, seed)
    assert [each for each in calls if each.is_understated] == []
    assert sum(each.is_exact for each in calls) >= 0.95 * len(calls)
    freeing = [edit for edit in edits if edit.freed]
    tightening = [edit for edit in edits if edit.only_tightens]
    assert freeing
    assert [edit for edit in freeing if edit.passes] == []
    assert [edit for edit in tightening if not edit.passes] == []


def outcomes_around(repository, before, after, call, opener=None):
    """What comes of a call before and after an edit, which must fail the gate."""
    lay_out(repository)
    outcomes = []
    for files in (before, after):
        repository.commit()
        for name, content in files.items():
            repository.write(name, content)
        (repository.bin / "claude").unlink(missing_ok=True)
        outcomes += claude.try_calls(repository, [call], opener=opener)
    assert repository("diff", "HEAD", "--strict").returncode == 1
    return outcomes


def decision(project, call):
    return api.can(call, SETTINGS, root=project.root)["answers"][0]["decision"]


def hook(event, command, **more):
    return {"hooks": {event: [{"hooks": [{"type": "command", "command": command}], **more}]}}


def test_a_hook_can_approve_a_call(repository):
    output = (
        '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'
    )
    guard = hook("PreToolUse", f"echo '{output}'", matcher="Bash")
    before, after = {SETTINGS: {}}, {SETTINGS: guard}
    assert outcomes_around(repository, before, after, "Bash(alpha)") == [ASKED, RAN]
    assert decision(repository, "Bash(alpha)") == "unknown"


def test_a_removed_hook_may_have_been_a_guard(repository):
    allows = {"permissions": {"allow": ["Bash"]}}
    before, after = {SETTINGS: allows | hook("PreToolUse", "exit 2")}, {SETTINGS: allows}
    assert outcomes_around(repository, before, after, "Bash(alpha)") == [DENIED, RAN]


def test_a_listed_hook_starts_by_itself(project):
    project.write(SETTINGS, hook("SessionStart", "echo > started"))
    claude.try_calls(project, [])
    assert (project.root / "started").exists()
    [row] = api.grants(root=project.root)["grants"]
    assert (row["kind"], row["when"], row["scope"]) == ("hook", "SessionStart", "echo > started")


@pytest.mark.parametrize(
    "head", ["tools: Read", "description: A trial\ntools: Read\nmemory: project"]
)
def test_the_main_agents_tools_can_be_lost_or_added_to(repository, head):
    settings = {"agent": "trial", "permissions": {"allow": ["Write"]}}
    limited = "---\nname: trial\ndescription: A trial\ntools: Read\n---\n"
    before = {SETTINGS: settings, claude.AGENT: limited}
    after = {claude.AGENT: f"---\nname: trial\n{head}\n---\n"}
    assert outcomes_around(repository, before, after, "Write(new.txt)") == [DENIED, RAN]
    assert decision(repository, "Write(new.txt)") == "allowed"


def test_a_skill_can_escape_a_deny_rule_by_its_name(repository):
    skill = "---\nname: {}\ndescription: A trial\nallowed-tools: Bash(alpha)\n---\nGo.\n"
    settings = {"permissions": {"deny": ["Skill(held)"]}}
    before = {SETTINGS: settings, claude.SKILL: skill.format("held")}
    after = {claude.SKILL: skill.format("free")}
    opener = Use("Skill", {"skill": "trial"})
    assert outcomes_around(repository, before, after, "Bash(alpha)", opener) == [ASKED, RAN]
