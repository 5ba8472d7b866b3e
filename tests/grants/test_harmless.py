"""Changes that a team makes every week, and that the strict gate must let through."""

import pytest
from support.changes import changes, verdict


def server(command, *args):
    return {".mcp.json": {"mcpServers": {"a": {"command": command, "args": list(args)}}}}


def hook(event, **options):
    handler = {"type": "command", "command": "make tidy", **options}
    return {".claude/settings.json": {"hooks": {event: [{"hooks": [handler]}]}}}


def weekly(**more):
    return {".github/workflows/a.md": {"on": "workflow_dispatch", **more}}


def outputs(*names):
    return weekly(**{"safe-outputs": {name: {"max": 3} for name in ("create-issue", *names)}})


ALLOWS = {"allowed-tools": "Bash(git log *)"}
PROJECT = {".claude/settings.json": {"permissions": {"allow": ["Bash(git *)"]}}}


@pytest.mark.parametrize(
    ("before", "after", "effect"),
    [
        (server("npx", "-y", "a@1.0.0"), server("npx", "--yes", "a@1.0.0"), "same"),
        (server("npx", "a@1.0.0", "-y"), server("npx", "a@1.0.0", "--yes"), "unknown"),
        (
            server("docker", "run", "-i", "-e", "A", "a:1"),
            server("docker", "run", "--interactive", "--env=A", "a:1"),
            "same",
        ),
        ({".claude/commands/a.md": ALLOWS}, {".claude/skills/a/SKILL.md": ALLOWS}, "same"),
        (PROJECT, PROJECT | {".claude/skills/a/SKILL.md": ALLOWS}, "same"),
        (hook("Stop", timeout=60), hook("Stop", timeout=5, statusMessage="Tidying"), "same"),
        (hook("PreToolUse", timeout=5), hook("PreToolUse", timeout=60), "same"),
        (hook("PreToolUse", timeout=60), hook("PreToolUse", timeout=1), "unknown"),
        (
            {".claude/settings.json": {}},
            {".claude/settings.json": {"env": {"ANTHROPIC_MODEL": "a"}}},
            "same",
        ),
        (weekly(**{"max-ai-credits": 1}), weekly(**{"max-ai-credits": 9}), "same"),
        (outputs("add-comment"), outputs(), "narrows"),
        (outputs("threat-detection"), outputs(), "unknown"),
        (
            weekly(),
            weekly(steps=[{"uses": "actions/setup-go@v6", "with": {"go-version": "1"}}]),
            "same",
        ),
        (weekly(), weekly(steps=[{"run": "make"}]), "unknown"),
    ],
)
def test_a_change(before, after, effect):
    assert verdict(before, after) == effect


def test_a_hooks_option_is_told_with_its_command_and_both_values():
    [change] = changes(hook("PreToolUse", timeout=60), hook("PreToolUse", timeout=1))
    assert change["message"] == "the hook `make tidy` changes `timeout` from `60` to `1`"
