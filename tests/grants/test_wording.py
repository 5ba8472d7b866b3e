"""Each kind of change names its line, its server, and its old and new value."""

import pytest
from support.changes import changes
from support.project import review, step

ASK = {"approval": {"message": "Go on?"}}
DB = {"command": "db"}
DROP = step("Drop", mcp_servers={"db": DB}, allowed_tools=["mcp__db__drop"])


def claude(server, folder=".", **permissions):
    return {
        f"{folder}/.mcp.json".removeprefix("./"): {"mcpServers": {"a": server} if server else {}},
        ".claude/settings.json": {"permissions": permissions},
    }


def boxed(*options):
    return claude({"command": "docker", "args": ["run", "-i", *options, "db:1"]})


def codex(**settings):
    return {".codex/config.toml": {"model": "a", **settings}}


def flow(*steps):
    return {"flow.yml": {"steps": list(steps)}}


CASES = {
    "a privilege": (boxed(), boxed("-v", "/a:/b")),
    "a safeguard": (boxed("--net", "none"), boxed()),
    "a host": (claude({"url": "https://example.com"}), claude({"url": "https://example.org"})),
    "a variable": (claude(DB), claude(DB | {"env": {"A": "1", "LD_PRELOAD": "x"}})),
    "a removed server": (claude(DB), claude(None)),
    "a server switched off": (
        codex(mcp_servers={"a": DB}),
        codex(mcp_servers={"a": DB | {"enabled": False}}),
    ),
    "a user's server": (codex(mcp_servers={"a": {"enabled": False}}), codex()),
    "a tool that asks": (
        claude(DB, allow=["mcp__a__x", "mcp__a__y"]),
        claude(DB, ask=["mcp__a__y"]),
    ),
    "a tool that asks no more": (claude(DB), claude(DB, allow=["mcp__a__x"], deny=["mcp__a__y"])),
    "another server's rule": (claude(DB, deny=["mcp__b__x"]), claude(DB)),
    "a mode": (codex(approval_policy="untrusted"), codex(approval_policy="never")),
    "a review's setting": (
        {"review.yml": review({}, claude_path="/a")},
        {"review.yml": review({}, claude_path="/b", env={"A_TOKEN": "${A}"})},
    ),
    "a review's command": ({"review.yml": review({}, allowed_commands=["ls"])}, {}),
    "an approval": (flow(DROP), flow(ASK, DROP)),
    "a moved file": (claude({"command": "./db"}, "x"), claude({"command": "./db"}, "y")),
    "an input": (
        flow(step("A", mcp_servers={"a": DB | {"env": {"A": "1"}}})),
        {
            "flow.yml": {
                "inputs": {"x": {"default": "1"}},
                "steps": [step("A", mcp_servers={"a": DB | {"env": {"A": "{{x}}"}}})],
            }
        },
    ),
    "two new servers of one name": (
        {},
        flow(step("A", mcp_servers={"a": DB}), step("B", mcp_servers={"a": {"command": "b"}})),
    ),
}
SAID = {
    "a privilege": [
        "9 loosened a [None > -v /a:/b] `a` now has `-v /a:/b`",
        "8 settings-changed a [docker run -i db:1 > docker run -i -v /a:/b db:1] `a` starts "
        "`docker run -i -v /a:/b db:1`, and started `docker run -i db:1`",
    ],
    "a safeguard": [
        "8 reach-changed a [none > process] `a` has the reach `process`, and had `none`",
        "8 loosened a [--net none > None] `a` no longer has `--net none`",
        "8 settings-changed a [docker run -i --net none db:1 > docker run -i db:1] `a` starts "
        "`docker run -i db:1`, and started `docker run -i --net none db:1`",
    ],
    "a host": [
        "4 host-added a [example.com > example.org] `a` has a new host: `example.org`, and had "
        "`example.com`",
        "4 settings-changed a [https://example.com > https://example.org] `a` changes `url` from "
        "`https://example.com` to `https://example.org`",
    ],
    "a variable": [
        "6 settings-changed a [None > 1] `a` now sets `env.A` to `1`",
        "7 settings-changed a [None > x] `a` now sets `env.LD_PRELOAD` to `x`, so it can load "
        "other code",
    ],
    "a removed server": [
        "3 server-removed a [a > None] server `a` is removed",
    ],
    "a server switched off": [
        "2 server-removed a [a > None] server `a` is removed",
    ],
    "a user's server": [
        "2 server-removed a [a > None] server `a` is removed, so a user's own server loses these "
        "settings",
    ],
    "a tool that asks": [
        "4 tightened a [x, y > ] `a` must ask before it runs tools: `x`, `y`",
    ],
    "a tool that asks no more": [
        "4 loosened a [ > x] `a` may run tools without asking: `x`",
        "7 tools-removed a [* > *, -y] `a` loses tools: `y`",
    ],
    "another server's rule": [
        "4 deny-rule-removed None [mcp__b__x > None] deny rule `mcp__b__x` is removed",
    ],
    "a mode": [
        "2 settings-changed None [untrusted > never] the file changes `approval_policy` from "
        "`untrusted` to `never`",
    ],
    "a review's setting": [
        "3 review-setting-added None [/a > /b] the review changes `claude_path` from `/a` to "
        "`/b`, so it runs other code",
        "5 review-setting-added None [None > ${A}] the review now sets `env.A_TOKEN` to `${A}`, "
        "so it gets a credential",
    ],
    "a review's command": [
        "1 allowed-command-removed None [ls > None] allowed command `ls` is removed",
    ],
    "an approval": [
        "4 approval-added None [0 > 1] more approvals come before the step: 1, and there were 0",
    ],
    "a moved file": [
        "3 folder-changed a [x > y] `a` has relative paths, which start from `y` and not `x`",
    ],
    "an input": [
        "11 settings-changed a [1 > {{x}}] `a` changes `env.A` from `1` to `{{x}}`",
    ],
    "two new servers of one name": [
        "5 server-added a [None > reach process; command db; no tools] new server `a`: reach "
        "process; command `db`; no tools",
        "10 server-added a [None > reach process; command b; no tools] new server `a`: reach "
        "process; command `b`; no tools",
    ],
}


def said(case):
    return [
        f"{c['line']} {c['kind']} {c['server']} [{c['before']} > {c['after']}] {c['message']}"
        for c in changes(*CASES[case])
    ]


@pytest.mark.parametrize("case", CASES)
def test_what_is_said(case):
    assert said(case) == SAID[case]


def test_another_command_is_said_once():
    found = changes(claude(DB), claude({"command": "other"}))
    assert [change["message"] for change in found] == [
        "`a` has a new command: `other`, and had `db`"
    ]
