"""What holds for every change: none is missed, none narrows both ways, and layout is none."""

import copy
import json
from random import Random

import pytest
import yaml
from support.changes import as_bytes, verdict
from support.project import OTHER_CLIENTS, ROOT
from support.sampling import some_of

from mcplint import api

LOCAL = {"command": "npx", "args": ["-y", "notes@1.4.2", "--level", "2"], "env": {"MODE": "a"}}
BOXED = {"command": "docker", "args": ["run", "-i", "-v", "/a:/b", "--read-only", "db:1.2"]}
REMOTE = {"type": "http", "url": "https://example.com/mcp", "headers": {"X-Key": "fig3-Heron"}}
SERVERS = {"notes": LOCAL, "db": BOXED, "docs": REMOTE}
HOOKS = {
    "PreToolUse": [
        {"matcher": "mcp__db__.*", "hooks": [{"type": "command", "command": "a", "shell": "sh"}]},
        {"matcher": "Bash", "hooks": [{"type": "http", "url": "https://example.com/hook"}]},
    ],
    "Stop": [{"hooks": [{"type": "command", "command": "b"}, {"type": "command", "command": "c"}]}],
}
CLAUDE_SETTINGS = {
    "permissions": {
        "allow": ["mcp__personal__list", "Bash(git log:*)", "WebFetch(domain:example.com)"],
        "ask": ["Bash(git push:*)"],
        "deny": ["Read(.env)", "mcp__personal__drop"],
        "defaultMode": "acceptEdits",
        "additionalDirectories": ["../docs"],
    },
    "hooks": HOOKS,
    "env": {"LEVEL": "a"},
    "enabledPlugins": {"notes@team": True, "db@team": False},
    "apiKeyHelper": "./key",
    "statusLine": {"type": "command", "command": "./status"},
    "sandbox": {"enabled": True, "network": {"allowedDomains": ["example.com"]}},
    "enableAllProjectMcpServers": False,
    "enabledMcpjsonServers": ["notes"],
    "disabledMcpjsonServers": ["db"],
    "aKeyOfALaterVersion": 1,
}
SERVER_POLICIES = {
    "allowedMcpServers": [{"serverUrl": "https://example.com/*"}, {"serverName": "notes"}],
    "deniedMcpServers": [{"serverCommand": ["db-server", "--write"]}, {"serverName": "shell"}],
}
PROJECTS = {
    "claude-code": {
        ".mcp.json": {
            "mcpServers": SERVERS | {"wiki": REMOTE | {"headersHelper": "a", "oauth": {"a": "b"}}}
        },
        ".claude/settings.json": {
            "permissions": {
                "allow": ["mcp__notes__search", "mcp__db", "mcp__personal"],
                "ask": ["mcp__db__write"],
                "deny": ["mcp__docs__drop", "mcp__*__delete"],
            }
        },
    },
    "claude-settings": {".claude/settings.json": CLAUDE_SETTINGS},
    "claude-local-settings": {
        ".mcp.json": {"mcpServers": {"notes": LOCAL, "db": LOCAL}},
        ".claude/settings.json": {"env": {"LEVEL": "b"}, "permissions": {"defaultMode": "dontAsk"}},
        ".claude/settings.local.json": CLAUDE_SETTINGS,
    },
    "claude-managed": {
        "managed-mcp.json": {"mcpServers": {"docs": REMOTE}},
        "managed-settings.json": SERVER_POLICIES | {"allowManagedHooksOnly": True},
        "managed-settings.d/10-team.json": {"permissions": {"deny": ["mcp__docs__drop"]}},
    },
    "claude-user": {
        ".claude.json": {
            "mcpServers": {"notes": LOCAL, "docs": REMOTE},
            "projects": {
                "/srv/shop": {
                    "mcpServers": {"db": BOXED},
                    "disabledMcpServers": ["docs"],
                    "enabledMcpjsonServers": ["wiki"],
                    "hasTrustDialogAccepted": True,
                }
            },
        }
    },
    "claude-desktop": {"claude_desktop_config.json": {"mcpServers": {"a": LOCAL, "b": BOXED}}},
    "cursor": {".cursor/mcp.json": {"mcpServers": SERVERS | {"e": LOCAL | {"envFile": ".env"}}}},
    "vscode": {
        ".vscode/mcp.json": {
            "servers": SERVERS | {"b": LOCAL | {"sandboxEnabled": True, "dev": {"watch": "a"}}},
            "sandbox": {"network": {"allowedDomains": ["example.com"]}},
        }
    },
    "gemini": {
        ".gemini/settings.json": {
            "mcpServers": {
                "a": LOCAL | {"trust": True, "excludeTools": ["drop"], "timeout": 5000},
                "b": {"httpUrl": "https://example.com", "includeTools": ["read", "list"]},
            },
            "tools": {"allowed": ["read_file"], "sandbox": True},
        }
    },
    "codex": {
        ".codex/config.toml": {
            "approval_policy": "untrusted",
            "mcp_servers": {
                "a": LOCAL | {"env_vars": ["A"], "enabled_tools": ["read", "list"], "cwd": "/a"},
                "b": {
                    "url": "https://example.com",
                    "bearer_token_env_var": "B",
                    "disabled_tools": ["drop"],
                    "tools": {"write": {"approval_mode": "prompt"}},
                },
            },
        }
    },
    "claude-agent": {
        ".claude/agents/a.md": {
            "tools": ["Read", "mcp__wiki__search"],
            "disallowedTools": ["mcp__db__drop"],
            "permissionMode": "acceptEdits",
            "mcpServers": ["wiki", {"notes": LOCAL}, {"db": BOXED}],
            "hooks": HOOKS,
        }
    },
    "claude-skill": {
        ".claude/skills/a/SKILL.md": {
            "allowed-tools": ["mcp__db__read", "Bash(ls)"],
            "disallowed-tools": ["mcp__db__drop"],
            "disable-model-invocation": True,
            "hooks": HOOKS,
        }
    },
    "claude-plugin": {
        ".claude-plugin/plugin.json": {
            "name": "a",
            "mcpServers": [{"notes": LOCAL, "docs": REMOTE}, "./more.json", "./wiki.mcpb"],
            "userConfig": {"site": {"default": "a", "sensitive": True}},
            "hooks": HOOKS,
        },
        "more.json": {"db": BOXED},
    },
    "claude-marketplace": {
        ".claude-plugin/marketplace.json": {
            "plugins": [{"name": "a", "source": {"repo": "team/a"}, "mcpServers": SERVERS}]
        }
    },
    "codex-plugin-manifest": {".codex-plugin/plugin.json": {"mcpServers": {"notes": LOCAL}}},
    "copilot-agent": {
        ".github/agents/a.md": {
            "tools": ["read", "notes/*", "docs/search", "db/*"],
            "mcp-servers": SERVERS | {"notes": LOCAL | {"tools": ["read", "list"]}},
        }
    },
    "agentic-workflow": {
        ".github/workflows/a.md": {
            "on": {"issues": {"types": ["opened", "edited"]}},
            "permissions": {"contents": "read"},
            "network": {"allowed": ["example.com"]},
            "tools": {"bash": ["ls", "git log"], "github": {"toolsets": ["issues", "repos"]}},
            "safe-outputs": {"add-comment": {"max": 1}},
            "imports": ["shared/b.md"],
            "mcp-servers": {"notes": LOCAL | {"allowed": ["read", "list"]}, "docs": REMOTE},
        },
        ".github/workflows/shared/b.md": {
            "mcp-servers": {
                "db": {
                    "container": "db",
                    "version": "1.2",
                    "args": ["--read-only"],
                    "mounts": ["/a:/b:ro"],
                    "entrypointArgs": ["--level"],
                    "env": {"MODE": "a"},
                }
            }
        },
    },
    "review": {
        "review.yml": {
            "review": {
                "mcp_servers": {"a": LOCAL | {"tools": ["read", "list"]}, "docs": REMOTE},
                "allowed_domains": ["example.com"],
                "allowed_commands": ["git log"],
                "use_agents": True,
                "claude_path": "/opt/claude",
                "env": {"LEVEL": "a"},
            },
            "projects": {
                "a/b": {"review": {"mcp_servers": {"a": {"env": {"SITE": "b"}}, "db": BOXED}}}
            },
        }
    },
    "pipeline": {
        "flow.yml": {
            "settings": {"mcp_servers": {"notes": LOCAL}, "working_directory": "app"},
            "steps": [
                {
                    "name": "A",
                    "prompt": "Go",
                    "mcp_servers": {"db": BOXED},
                    "allowed_tools": ["mcp__db__read", "mcp__notes", "Bash(ls)"],
                },
                {"name": "B", "context": "team/agent.yml"},
            ],
        },
        "team/agent.yml": {
            "prompt": "Go",
            "mcp_servers": {"wiki": LOCAL},
            "allowed_tools": ["mcp__wiki__read"],
        },
    },
    "github-workflow": {
        ".github/workflows/agent.yml": {
            "on": {"issues": {"types": ["opened", "edited"]}, "push": {"branches": ["main"]}},
            "env": {"LEVEL": "a"},
            "jobs": {
                "triage": {
                    "runs-on": "ubuntu-latest",
                    "if": "github.actor == 'a'",
                    "permissions": {"issues": "write", "contents": "read"},
                    "steps": [
                        {"run": "claude -p Go --mcp-config ci/servers.json --allowedTools mcp__db"},
                        {
                            "uses": "anthropics/claude-code-action@v1",
                            "env": {"SITE": "b"},
                            "with": {
                                "prompt": "Go",
                                "claude_args": "--allowedTools mcp__github__get_issue",
                                "settings": "ci/settings.json",
                                "plugins": "review@market",
                                "allowed_bots": "a",
                            },
                        },
                        {
                            "uses": "google-github-actions/run-gemini-cli@v0",
                            "with": {"settings": json.dumps({"mcpServers": {"notes": LOCAL}})},
                        },
                    ],
                }
            },
        },
        "ci/servers.json": {"mcpServers": {"db": BOXED}},
        "ci/settings.json": {"permissions": {"deny": ["Bash(rm:*)"]}, "env": {"MODE": "a"}},
    },
    "gitlab-ci": {
        ".gitlab-ci.yml": {
            "include": [{"local": "ci/agent.yml"}, {"project": "a/b", "file": "c.yml"}],
            "variables": {"TOOLS": "mcp__notes__search"},
            "review": {"extends": ".agent", "image": "node:22", "rules": [{"if": "$A"}]},
        },
        "ci/agent.yml": {
            ".agent": {
                "before_script": ["export LEVEL=a"],
                "script": ['claude -p Go --mcp-config ci/servers.json --allowedTools "$TOOLS"'],
            }
        },
        "ci/servers.json": {"mcpServers": {"notes": LOCAL}},
    },
}


def client_fixtures():
    """The fixture of every other client."""
    folder = ROOT / "fixtures/clients"
    paths = {file["kind"]: file["path"] for file in api.check(root=folder)["files"]}
    for kind in sorted(OTHER_CLIENTS - PROJECTS.keys()):
        yield kind, {paths[kind]: yaml.safe_load((folder / paths[kind]).read_text())}


PROJECTS |= client_fixtures()
NO_GRANT = ("name", "prompt", "theme", "editor.tabSize", "image", "folders", "version", "schema")
DEFAULTS = [
    *(("disabled", False), ("enabled", True), ("useLegacyMcpJson", False), ("default", "confirm")),
    *(("type", "stdio"), ("type", "local")),
]
"""To leave one of these out may be no change."""
OTHER_VALUES = [
    "other",
    "/",
    "mcp__notes__other",
    "https://example.org",
    "${A}",
    7,
    ["a"],
    {"a": 1},
]
each_format = pytest.mark.parametrize("files", PROJECTS.values(), ids=PROJECTS)


def fresh(files):
    """With no object in two places, which YAML would write as an alias."""
    return json.loads(json.dumps(files))


def leaves(data, trail=()):
    if not isinstance(data, dict | list):
        yield trail
        return
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        if key not in NO_GRANT:
            yield from leaves(value, (*trail, key))


def holder(data, trail):
    for key in trail[:-1]:
        data = data[key]
    return data


def with_leaf(files, trail, change):
    changed = fresh(files)
    parent = holder(changed, trail)
    parent[trail[-1]] = change(parent[trail[-1]])
    return changed


def without_leaf(files, trail):
    changed = fresh(files)
    del holder(changed, trail)[trail[-1]]
    return changed


def nudged(value):
    if isinstance(value, bool):
        return not value
    return value + (1 if isinstance(value, int) else "x")


def variants(files, random):
    for trail in leaves(files):
        yield trail, with_leaf(files, trail, nudged)
        other = random.choice(OTHER_VALUES)
        if not isinstance(holder(files, trail)[trail[-1]], bool):
            yield trail, with_leaf(files, trail, lambda _, other=other: copy.deepcopy(other))
        if (trail[-1], holder(files, trail)[trail[-1]]) not in DEFAULTS:
            yield trail, without_leaf(files, trail)


@each_format
def test_no_changed_leaf_is_missed_and_none_narrows_both_ways(files):
    for trail, changed in some_of(variants(files, Random(11)), one_in=4):
        there, back = verdict(fresh(files), changed), verdict(changed, fresh(files))
        assert there != "same", trail
        assert "narrows" not in (there, back) or {there, back} & {"widens", "unknown"}, trail


def shuffled(data, random):
    if isinstance(data, list):
        return [shuffled(item, random) for item in data]
    if not isinstance(data, dict):
        return data
    keys = random.sample(list(data), len(data))
    unordered = ("allowed_tools", "allow", "deny", "tools", "includeTools", "enabled_tools")
    unordered += ("hooks", "PreToolUse", *SERVER_POLICIES)
    return {
        key: random.sample(data[key], len(data[key]))
        if key in unordered and isinstance(data[key], list)
        else shuffled(data[key], random)
        for key in keys
    }


def laid_out(name, data, random):
    if name.endswith((".json", ".code-workspace")):
        return json.dumps(data, indent=random.choice([None, 1, "\t"]))
    if name.endswith(".toml"):
        return "# A comment\n" + as_bytes(name, data).decode().replace("\n", "\r\n\r\n")
    style = {"default_flow_style": random.choice([True, False]), "width": random.choice([20, 200])}
    text = "# A comment\n" + yaml.safe_dump(data, sort_keys=False, **style)
    return f"---\n{text}---\nAnother prompt\n" if name.endswith(".md") else text


@each_format
@pytest.mark.parametrize("seed", range(4))
def test_layout_changes_nothing(files, seed):
    random = Random(seed)
    again = {name: laid_out(name, shuffled(data, random), random) for name, data in files.items()}
    assert verdict(files, again) == "same"
