"""The lists of `[policy]`, and the ways round them."""

import json
import shlex

import pytest
from support.project import review, step

PACKAGES = {"allowed-packages": ["wiki", "Team_Wiki==2.*", "./tools/*"]}
COMMANDS = {"allowed-commands": ["npx", "uvx", "node", "sh", "docker", "timeout"]}
REGISTRIES = {"allowed-registries": ["*.example.com"]}


def messages(project, policy, name, content):
    lines = [f"{key} = {json.dumps(globs)}" for key, globs in policy.items()]
    project.write("mcplint.toml", "\n".join(["[policy]", *lines]))
    project.write(name, content)
    return [finding["message"] for finding in project.check(select="policy")]


def about_line(project, policy, line, env=None):
    command, *arguments = shlex.split(line)
    server = {"command": command, "args": arguments, "env": env or {}}
    return messages(project, policy, ".mcp.json", {"mcpServers": {"a": server}})


@pytest.mark.parametrize(
    ("policy", "line", "env"),
    [
        (PACKAGES, "uvx team.wiki==2.1", None),
        (PACKAGES, "npx ./tools/wiki", None),
        (PACKAGES, "npx wiki", {"NODE_OPTIONS": "--max-old-space-size=512", "PYTHONUTF8": "1"}),
        (PACKAGES, "sh -c 'KEY=$(cat key) npx wiki $HOME'", None),
        (PACKAGES, "docker run -i wiki --language python --shell bash", None),
        (PACKAGES | REGISTRIES, "uvx wiki", {"UV_INDEX": "a=https://a.example.com/simple"}),
        (COMMANDS, "sh -c 'if [ -d a ]; then cd a || exit 1; fi; timeout 9 npx wiki'", None),
        (COMMANDS, "docker run -i wiki uv run serve", None),
        (COMMANDS, "npx @example/time zone", None),
        (COMMANDS, "npx --registry https://example.org wiki", None),
        (REGISTRIES, "docker run -i images.example.com/wiki", None),
        ({"allowed-commands": ["*"]}, "node -e 1", {"PATH": "/opt"}),
    ],
)
def test_what_passes(project, policy, line, env):
    assert about_line(project, policy, line, env) == []


@pytest.mark.parametrize(
    ("policy", "line", "env", "told"),
    [
        (PACKAGES, "uvx team-wiki==3.0", None, "the package `team-wiki`"),
        (PACKAGES, "npx Wiki", None, "the package `Wiki`"),
        (PACKAGES, "npx ./tools/../other", None, "the package"),
        (PACKAGES, "npx wiki@../other", None, "the package"),
        (PACKAGES, "uvx wiki@${WHERE}", None, "not known until run time"),
        (PACKAGES, "npx --novel wiki", None, "takes the next word"),
        (PACKAGES, "npm ${VERB:-exec} other", None, "not known until run time"),
        (PACKAGES, "docker ${VERB:-run} other", None, "does not name"),
        (PACKAGES, "docker run wiki sh -c 'uvx other'", None, "the package `other`"),
        (PACKAGES, "npx wiki", {"NPM_config_registry": "https://example.org"}, "`example.org`"),
        (PACKAGES, "npx --userconfig ./rc wiki", None, "any registry"),
        (PACKAGES, "npx --node-options=--import=./a.js wiki", None, "`NODE_OPTIONS`"),
        (PACKAGES, "uvx wiki", {"PYTHONPATH": "."}, "`PYTHONPATH`"),
        (PACKAGES, "docker run -e LD_PRELOAD=/a.so wiki", None, "`LD_PRELOAD`"),
        (COMMANDS, "npx wiki", {"Path": "."}, "`Path`"),
        (COMMANDS, "sh -c 'PATH=.; npx wiki'", None, "`PATH`"),
        (COMMANDS, "node -p 1", None, "inline code"),
        (COMMANDS, "node '${FILE:--e}' 1", None, "an option"),
        (COMMANDS, "timeout 5 other", None, "the command `other`"),
        (COMMANDS, "npx --script-shell ./other wiki", None, "the command `./other`"),
        (COMMANDS, "sh -c 'sh <<< other'", None, "fed"),
        (COMMANDS, "sh -c 'npx wiki ${A:-; other}'", None, "cannot read"),
        (REGISTRIES, "uvx a", {"UV_INDEX": "https://a.example.com https://example.org"}, "org`"),
        (REGISTRIES, "uvx -i ${INDEX} wiki", None, "not known until run time"),
        (REGISTRIES, "docker run -i example.org/wiki", None, "the registry `example.org`"),
        ({"allowed-hosts": ["example.com"]}, "mcp-remote https:example.org", None, "no scheme"),
    ],
)
def test_what_fails(project, policy, line, env, told):
    [message] = about_line(project, policy, line, env)
    assert told in message


def test_a_header_helper_is_held_to_the_packages_too(project):
    server = {"type": "http", "url": "https://example.com", "headersHelper": "npx other"}
    assert len(messages(project, PACKAGES, ".mcp.json", {"mcpServers": {"a": server}})) == 1


@pytest.mark.parametrize(
    ("domain", "passes"),
    [("A.example.com", True), ("*.a.example.com", True), ("example.com", False), ("*", False)],
)
def test_domains(project, domain, passes):
    policy = {"allowed-domains": ["*.example.com"]}
    assert passes != bool(messages(project, policy, "r.yml", review({}, allowed_domains=[domain])))
    flow = {"steps": [step("A", allowed_tools=[f"WebFetch(domain:{domain})"], mcp_servers={})]}
    project.write("r.yml", review({}))
    assert passes != bool(messages(project, policy, "flow.yml", flow))


@pytest.mark.parametrize(
    ("forbidden", "granted", "fails"),
    [
        ("mcp__git__drop_*", "mcp__git__drop_tag", True),
        ("mcp__git__drop_*", "mcp__git__dr*", True),
        ("mcp__git__drop_*", "mcp__git__list_*", False),
        ("mcp__git__*_tag", "mcp__git__list_*", True),
        ("mcp__*__drop", "mcp__git", True),
        ("*drop*", "mcp__git__list", False),
        ("mcp__git", "mcp__git__list", True),
        ("mcp__gitea__*", "mcp__git", False),
        ("mcp__git__v?", "mcp__git__v10", False),
        ("mcp__absent__*", "mcp__absent", False),
        ("Bash", "Bash(ls)", True),
        ("Bash(git push *)", "Bash", True),
        ("Bash(git push *)", "Bash(git:*)", True),
        ("Bash(git push:*)", "Bash(git push)", True),
        ("Bash(git push *)", "Bash(git log *)", False),
    ],
)
def test_forbidden_tools_in_a_step(project, forbidden, granted, fails):
    flow = {"steps": [step("A", allowed_tools=[granted], mcp_servers={"git": {"command": "a"}})]}
    assert bool(messages(project, {"forbidden-tools": [forbidden]}, "flow.yml", flow)) == fails


@pytest.mark.parametrize(("tools", "fails"), [([], True), (["drop_tag"], True), (["list"], False)])
def test_forbidden_tools_in_a_review(project, tools, fails):
    settings = review({"git": {"command": "a", "tools": tools}})
    policy = {"forbidden-tools": ["mcp__git__drop_*"]}
    assert bool(messages(project, policy, "review.yml", settings)) == fails


@pytest.mark.parametrize(
    ("permissions", "fails"),
    [
        ({}, False),
        ({"allow": ["mcp__git"], "deny": ["mcp__git__drop_tag"]}, True),
        ({"allow": ["mcp__git"], "deny": ["mcp__git__drop*"]}, False),
        ({"allow": ["mcp__git"], "ask": ["mcp__git__drop_*"]}, False),
        ({"allow": ["mcp__users_own"]}, True),
    ],
)
def test_a_forbidden_tool_may_be_denied_or_asked_about(project, permissions, fails):
    project.write(".claude/settings.json", {"permissions": permissions})
    policy = {"forbidden-tools": ["mcp__git__drop_*", "mcp__users_own__drop"]}
    servers = {"mcpServers": {"git": {"command": "a"}}}
    assert bool(messages(project, policy, ".mcp.json", servers)) == fails


CURL = {
    ".claude/skills/a/SKILL.md": "---\nallowed-tools: Bash(curl:*)\n---\n",
    ".claude/settings.json": {"permissions": {"allow": ["Bash(cu*)"]}},
    ".gemini/settings.json": {"tools": {"allowed": ["run_shell_command(curl)"]}},
    ".cursor/cli.json": {"permissions": {"allow": ["Shell(curl)"]}},
    ".vscode/settings.json": {"chat.tools.terminal.autoApprove": {"curl": True}},
    ".kiro/agents/a.json": {"tools": ["*"], "allowedTools": ["shell"]},
    "opencode.json": {"permission": {"bash": {"*": "ask", "curl *": "allow"}}},
    ".codex/config.toml": 'sandbox_mode = "danger-full-access"',
}


@pytest.mark.parametrize("name", CURL)
def test_a_forbidden_tool_is_found_in_every_clients_spelling(project, name):
    assert messages(project, {"forbidden-tools": ["Bash(curl *)"]}, name, CURL[name])
    assert not messages(project, {"forbidden-tools": ["mcp__db__drop"]}, name, CURL[name])


def with_hook(**handler):
    return {"hooks": {"Stop": [{"hooks": [{"type": "command", **handler}]}]}}


@pytest.mark.parametrize(
    ("key", "allowed", "other", "settings"),
    [
        ("packages", "@example/*", "other", with_hook(command="npx -y @example/tidy@1.0.0")),
        ("commands", "tidy", "other", with_hook(command="tidy --all")),
        ("commands", "./key.sh", "other", {"apiKeyHelper": "./key.sh"}),
        (
            "hosts",
            "*.example.com",
            "a.example",
            with_hook(type="http", url="https://a.example.com"),
        ),
        ("hosts", "*.example.com", "a.example", with_hook(command="curl https://a.example.com/b")),
        ("hosts", "a.example", "b.example", {"env": {"ANTHROPIC_BASE_URL": "https://a.example"}}),
        (
            "registries",
            "npm.example.com",
            "a.example",
            with_hook(command="npx --registry https://npm.example.com tidy@1.0.0"),
        ),
    ],
)
def test_the_lists_hold_for_what_starts_by_itself(project, key, allowed, other, settings):
    name = ".claude/settings.json"
    assert messages(project, {f"allowed-{key}": [allowed]}, name, settings) == []
    assert len(messages(project, {f"allowed-{key}": [other]}, name, settings)) == 1
