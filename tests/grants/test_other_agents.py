"""Agents in CI other than Claude Code, and those that a script of the repository starts."""

import pytest
from support.changes import changes, grants_of, verdict

from mcplint import api

WORKFLOW = ".github/workflows/a.yml"


def job(*steps, on="push", **more):
    steps = [{"run": step} if isinstance(step, str) else step for step in steps]
    return {WORKFLOW: {"on": on, "jobs": {"a": {**more, "steps": steps}}}}


AGENTS = {
    "Codex": 'npx -y @openai/codex@1.0.0 exec "Look at it"',
    "Gemini CLI in a script": "timeout 60 gemini -p Go",
    "Copilot CLI": 'sudo sandbox -- bash -c "copilot --prompt Go"',
    "OpenCode": {"uses": "example/opencode/github@v1", "with": {"model": "a"}},
    "Cursor CLI": "~/.local/bin/cursor-agent \\\n  -p Go",
}


@pytest.mark.parametrize(("name", "step"), AGENTS.items(), ids=AGENTS)
def test_its_triggers_token_and_secrets_are_compared(name, step):
    [summary] = grants_of(job(step))
    assert summary.session.client.name == name
    assert verdict({}, job(step)) == "unknown"
    assert verdict(job(step), job(step, on=["push", "issues"])) == "widens"
    reads, writes = (job(step, permissions={"contents": level}) for level in ("read", "write"))
    assert (verdict(reads, writes), verdict(writes, reads)) == ("widens", "narrows")
    assert verdict(job(step), job(step, env={"KEY": "${{ secrets.KEY }}"})) == "widens"


@pytest.mark.parametrize(
    ("after", "effect"),
    [
        ('gemini -m large -p "Sort it"', "same"),
        ('gemini -p "Look at it" --yolo', "widens"),
        ('gemini -p "Look at it" --approval-mode yolo', "widens"),
        ('gemini -p "Look at it" --include-directories /srv', "unknown"),
        ('gemini -p "Look at $(./other)"', "unknown"),
    ],
)
def test_its_arguments_are_compared(after, effect):
    assert verdict(job('gemini -p "Look at it"'), job(after)) == effect


@pytest.mark.parametrize(
    "script", ["npm install -g @openai/codex", "gemini --version", "echo copilot -p", "goose up"]
)
def test_a_mention_is_no_agent(script):
    assert grants_of(job(script)) == []


@pytest.mark.parametrize("command", ["./ci/sort.sh", 'bash "$GITHUB_WORKSPACE/ci/sort.sh" now'])
@pytest.mark.parametrize("host", ["github", "gitlab"])
def test_a_shell_script_of_the_repository_is_read_as_a_part_of_the_job(command, host):
    def files(options):
        gitlab = {
            ".gitlab-ci.yml": {
                "a": {"script": [command.replace("GITHUB_WORKSPACE", "CI_PROJECT_DIR")]}
            }
        }
        return (job(command) if host == "github" else gitlab) | {
            "ci/sort.sh": f"set -e\nclaude -p {options}\n"
        }

    [change] = changes(files("Go --allowedTools Read"), files("Sort --allowedTools Read,Edit"))
    assert (change["effect"], change["defined_in"], change["line"]) == ("widens", "ci/sort.sh", 2)


def test_a_program_that_uses_an_sdk_is_known_by_its_digest(repository):
    repository.write(WORKFLOW, job("python ci/sort.py")[WORKFLOW])
    repository.write("ci/sort.py", "from claude_agent_sdk import query")
    repository.commit()
    repository.write("ci/sort.py", "from claude_agent_sdk import query, tool")
    [change] = api.diff("HEAD", root=repository.root)["changes"]
    assert change["message"] == "`ci/sort.py` decides what runs here, and is edited"


def test_can_does_not_guess(project):
    project.write(WORKFLOW, job("codex exec Go")[WORKFLOW])
    assert api.can("Bash(ls)", root=project.root)["answers"][0]["decision"] == "unknown"


def test_a_changed_command_is_shown_on_both_sides():
    before, after = (job(f"export MODE={mode}\nclaude -p Go") for mode in ("a", "b"))
    [change] = changes(before, after)
    assert (
        change["message"]
        == "a command around the agent is now `export MODE=b`, and was `export MODE=a`"
    )
