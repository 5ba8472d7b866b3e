"""Workflows and pipelines with an agent, as data."""

import json

WORKFLOW = ".github/workflows/agent.yml"
GITLAB = ".gitlab-ci.yml"
DOCS = {"type": "http", "url": "https://docs.example.com/mcp"}


def config(**servers):
    return json.dumps({"mcpServers": servers})


def action(claude_args="", uses="anthropics/claude-code-action@v1", **inputs):
    return {"uses": uses, "with": {"prompt": "Label it.", "claude_args": claude_args, **inputs}}


def gemini(settings):
    text = settings if isinstance(settings, str) else json.dumps(settings, indent=2)
    return {
        "uses": "google-github-actions/run-gemini-cli@v0",
        "with": {"settings": text},
        "env": {"GEMINI_CLI_TRUST_WORKSPACE": "true"},
    }


def workflow(*steps, on="push", **job):
    """A step that is a text is a script."""
    steps = [{"run": step} if isinstance(step, str) else step for step in steps]
    return {"on": on, "jobs": {"agent": {"runs-on": "ubuntu-latest", **job, "steps": steps}}}
