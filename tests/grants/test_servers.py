"""The effect of each kind of change to one server, in both directions."""

import pytest
from support.changes import changes, verdict
from support.project import TOKEN, review

DIGEST = "sha256:" + "0" * 64
COMMIT = "0123456789abcdef0123456789abcdef01234567"
FILES = "npx @modelcontextprotocol/server-filesystem@2026.8.31"
URL = "https://docs.example.com/mcp"


def cursor(server):
    if isinstance(server, str):
        command, *arguments = server.split()
        server = {"command": command, "args": arguments}
    return {".cursor/mcp.json": {"mcpServers": {"a": server}}}


def both_ways(side, before, after):
    return f"{verdict(side(before), side(after))} {verdict(side(after), side(before))}"


@pytest.mark.parametrize(
    ("before", "after", "effects"),
    [
        ("npx -y notes", "npx -y notes@1.4.2", "narrows widens"),
        ("npx @a/notes@latest x", "npx @a/notes@1.4.2 x", "narrows widens"),
        ("npx notes@^1.2.0", "npx notes@1.4.2", "narrows widens"),
        ("npx notes@^1.2.0", "npx notes@2.0.0", "widens widens"),
        ("npx notes@^1.2.0", "npx notes@1.1.9", "widens widens"),
        ("npx notes@^0.2.0", "npx notes@0.2.0", "narrows widens"),
        ("npx notes@^0.2.0", "npx notes@0.3.0", "widens widens"),
        ("npx notes@~1.2.0", "npx notes@1.2.7", "narrows widens"),
        ("npx notes@~1.2.0", "npx notes@1.3.0", "widens widens"),
        ("npx notes@>=1.2", "npx notes@3.0.0", "narrows widens"),
        ("npx notes@1.2", "npx notes@1.2.9", "narrows widens"),
        ("npx notes@1.x", "npx notes@2.0.0", "widens widens"),
        ("npx notes@next", "npx notes@1.0.0", "widens widens"),
        ("npx notes", "npx notes@1.0.0-beta.1", "widens widens"),
        ("npx notes", "npx notes@^1.0.0", "widens widens"),
        ("npx notes@1.4.2", "npx notes@1.4.3", "widens widens"),
        ("npx notes", "npx notes@npm:other@1.0.0", "widens widens"),
        ("npx notes", "npx notes@1.4.2 --port 1", "unknown widens"),
        ("npx github:team/notes", f"npx github:team/notes#{COMMIT}", "narrows widens"),
        ("uvx notes", "uvx notes==1.0", "narrows widens"),
        ("uvx notes", "uvx notes==1.0.post1", "narrows widens"),
        ("uvx notes", "uvx notes==1.0rc1", "widens widens"),
        ("uvx notes>=1,<2", "uvx notes==1.5", "narrows widens"),
        ("uvx notes>=1,<2", "uvx notes==2.5", "widens widens"),
        ("uvx notes==1.*", "uvx notes==1.5", "narrows widens"),
        ("uvx notes", "uvx notes[all]==1.0", "widens widens"),
        ("uvx --with b a", "uvx --with b==1.0 a==2.0", "narrows widens"),
        ("docker run -i db", "docker run -i db:1.2", "narrows widens"),
        ("docker run -i db:1.2", "docker run -i db:1.2.3", "narrows widens"),
        ("docker run -i db:1.2", "docker run -i db:1.20", "widens widens"),
        ("docker run -i db:1.2", f"docker run -i db:1.2@{DIGEST}", "narrows widens"),
        ("docker run -i db:1.2", f"docker run -i db@{DIGEST}", "narrows widens"),
        (f"docker run -i db@{DIGEST}", f"docker run -i db@{DIGEST[:-1]}1", "widens widens"),
        ("docker run -i db:slim", "docker run -i db:1.2", "widens widens"),
        ("docker run -i --privileged db:1", "docker run -i db:1", "narrows widens"),
        ("docker run -i --network host db:1", "docker run -i db:1", "narrows widens"),
        ("docker run -i -v /srv:/srv db:1", "docker run -i db:1", "narrows widens"),
        ("docker run -i -v /srv:/srv:ro db:1", "docker run -i db:1", "unknown widens"),
        ("docker run -i --security-opt a=b db:1", "docker run -i db:1", "unknown widens"),
        ("docker run -i db:1", "docker run -i --network none db:1", "narrows widens"),
        ("docker run -i db:1", "docker run -i --cap-drop ALL db:1", "narrows widens"),
        ("docker run -i db:1", "docker run -i --read-only db:1 x", "unknown widens"),
        ("docker run -i db:1", "docker run -i --read-only -u 0 db:1", "unknown widens"),
        ("docker run -i db:1", "docker -H h run -i --read-only db:1", "unknown widens"),
        ("docker run -i db:1", "docker run -i --network team db:1", "unknown unknown"),
        ("docker run -i db:1", "docker run -i --env-file .env db:1", "widens unknown"),
        (f"{FILES} /srv/a /srv/b", f"{FILES} /srv/a", "narrows widens"),
        (f"{FILES} /srv/a", f"{FILES} /srv/a/b", "unknown widens"),
        (f"{FILES} /srv/a", f"{FILES} /srv/ab", "widens widens"),
        (f"{FILES} /srv/a", f"{FILES} /srv/a/../b", "widens widens"),
        (f"{FILES} /srv/a", FILES, "unknown widens"),
        (f"{FILES} /srv/a /srv/b", f"env X=1 {FILES} /srv/a", "widens widens"),
        ("db /srv/a /srv/b", "db /srv/a", "unknown unknown"),
        ("db --root ./data", "db --root /", "widens unknown"),
        ("db --read-only", "db", "widens unknown"),
        ("db --read-only", "db --read-only=false", "widens unknown"),
        ("db --readonly true", "db --readonly false", "widens unknown"),
        ("db", "db --dangerously-skip-checks", "widens unknown"),
        ("db postgres://a.example.com/x", "db postgres://b.example.com/x", "widens widens"),
        ("db postgres://a.example.com/x", "db postgres://a.example.com/y", "unknown unknown"),
        ("db a b", "db b a", "unknown unknown"),
        ("db", "./db", "widens widens"),
        ("npx a@1.0.0", "npx --registry=https://example.org a@1.0.0", "widens unknown"),
        ("npx a@1.0.0", "npx --userconfig ./rc a@1.0.0", "widens unknown"),
        ("env A=1 db", "env A=1 LD_PRELOAD=x db", "widens unknown"),
        ("node a.js", "node b.js", "widens widens"),
        ("node a.js --port 1", "node a.js --port 2", "unknown unknown"),
        ("node a.js", "node --require ./x.js a.js", "widens unknown"),
        ("python -m a", "python -m b", "widens widens"),
        ("node -e a()", "node -e b()", "widens widens"),
        ("db", "mcp-server-fetch", "widens widens"),
    ],
)
def test_a_command_line(before, after, effects):
    assert both_ways(cursor, before, after) == effects


def test_a_pin_inside_a_script():
    def script(text):
        return cursor({"command": "sh", "args": ["-c", text]})

    assert both_ways(script, "exec npx notes", "exec npx notes@1.0.0") == "narrows widens"
    assert verdict(script("exec npx notes"), script("exec npx notes@1.0.0 >x")) == "unknown"


def test_nothing_rides_along_with_a_pin():
    def source(spec):
        return cursor({"command": "uvx", "args": ["--from", spec, "notes"]})

    old = "git+https://git.example.com/team/tools"
    pinned = f"{old}@{COMMIT}#subdirectory=a"
    assert verdict(source(f"{old}#subdirectory=a"), source(pinned)) == "narrows"
    assert verdict(source(f"{old}#subdirectory=b"), source(pinned)) != "narrows"


@pytest.mark.parametrize(
    ("before", "after", "effects"),
    [
        ({}, {"env": {"MODE": "a"}}, "unknown unknown"),
        ({}, {"env": {"name": "a"}}, "unknown unknown"),
        ({}, {"env": {"trust": "false"}}, "unknown unknown"),
        ({}, {"env": {"NODE_OPTIONS": "--require x"}}, "widens unknown"),
        ({}, {"env": {"npm_config_registry": "x"}}, "widens unknown"),
        ({}, {"env": {"API_TOKEN": "${env:A}"}}, "widens unknown"),
        ({"env": {"API_TOKEN": "${env:A}"}}, {"env": {"API_TOKEN": "${env:B}"}}, "widens widens"),
        ({"env": {"READ_ONLY": "1"}}, {"env": {"READ_ONLY": "0"}}, "widens unknown"),
        ({"env": {"DB_HOST": "a"}}, {"env": {"DB_HOST": "b"}}, "unknown unknown"),
        (
            {"env": {"DB_HOST": "a", "DB_PASSWORD": "${env:A}"}},
            {"env": {"DB_HOST": "b", "DB_PASSWORD": "${env:A}"}},
            "widens widens",
        ),
        ({"env": {"API": "https://a.example.com"}}, {"env": {"API": URL}}, "widens widens"),
        ({}, {"envFile": ".env"}, "widens unknown"),
        ({}, {"never_heard_of": {}}, "unknown unknown"),
        ({}, {"never_heard_of": None}, "unknown unknown"),
        ({"x": [{"a": 1}]}, {"x": [{"a": 2}]}, "unknown unknown"),
        ({"x": ["a"]}, {"x": "a"}, "unknown unknown"),
        ({"x": True}, {"x": "true"}, "unknown unknown"),
        ({"args": [["a"]]}, {"args": [["b"]]}, "unknown unknown"),
        ({"args": "a"}, {"args": "b"}, "unknown unknown"),
        ({}, {"autoApprove": ["a"]}, "unknown unknown"),
        ({}, {"sandboxEnabled": True}, "unknown unknown"),
        ({}, {"description": "Notes", "_comment": ["a"], "//": "b"}, "same same"),
        ({}, {"description": {"run": "x"}}, "unknown unknown"),
        ({}, {"type": "stdio", "args": [], "env": {}}, "same same"),
        ({"args": [8080]}, {"args": ["8080"]}, "same same"),
    ],
)
def test_a_local_servers_fields(before, after, effects):
    assert both_ways(lambda fields: cursor({"command": "a", **fields}), before, after) == effects


@pytest.mark.parametrize(
    ("before", "after", "effects"),
    [
        ({"url": "http://docs.example.com/mcp"}, {}, "narrows widens"),
        ({"url": "http://docs.example.com/x"}, {}, "unknown widens"),
        ({}, {"url": "https://docs.example.org/mcp"}, "widens widens"),
        ({}, {"url": f"{URL}?all=1"}, "unknown unknown"),
        ({"url": f"{URL}/readonly"}, {}, "widens unknown"),
        ({}, {"headers": {"X-Readonly": "true"}}, "unknown widens"),
        ({}, {"headers": {"X-Team": "${env:TEAM}"}}, "widens unknown"),
        ({}, {"headers": {"Authorization": "a"}}, "widens unknown"),
        ({"type": "sse"}, {"type": "http"}, "unknown unknown"),
    ],
)
def test_a_remote_servers_fields(before, after, effects):
    assert both_ways(lambda fields: cursor({"url": URL, **fields}), before, after) == effects


@pytest.mark.parametrize(
    ("before", "after", "effects"),
    [
        ({}, {"includeTools": ["a"]}, "narrows widens"),
        ({"includeTools": ["a"]}, {"includeTools": []}, "narrows widens"),
        ({"includeTools": ["a"]}, {"includeTools": ["b"]}, "widens widens"),
        ({"includeTools": ["a", "b"]}, {"includeTools": ["b", "a"]}, "same same"),
        ({}, {"includeTools": "a"}, "unknown unknown"),
        ({"includeTools": ["a"]}, {"includeTools": ["a", ["b"]]}, "widens unknown"),
        ({}, {"excludeTools": ["a"]}, "narrows widens"),
        ({}, {"trust": True}, "widens narrows"),
        ({"trust": False}, {"trust": True}, "widens narrows"),
        ({}, {"trust": False}, "same same"),
        ({}, {"trust": "maybe"}, "widens unknown"),
    ],
)
def test_geminis_tools(before, after, effects):
    def gemini(fields):
        return {".gemini/settings.json": {"mcpServers": {"a": {"command": "a", **fields}}}}

    assert both_ways(gemini, before, after) == effects


def mode(value):
    return {"command": "a", "tools": {"drop": {"approval_mode": value}}}


@pytest.mark.parametrize(
    ("before", "after", "effects"),
    [
        ({"command": "a"}, {"command": "a", "enabled": False}, "narrows widens"),
        ({"command": "a"}, {"command": "a", "enabled": True}, "same same"),
        ({"command": "a"}, {"command": "a", "enabled": "no"}, "unknown unknown"),
        ({"command": "a", "enabled": False}, {"command": "b", "enabled": False}, "unknown unknown"),
        ({"command": "a", "enabled": False}, None, "same same"),
        ({"enabled": False}, None, "unknown same"),
        (mode("prompt"), mode("approve"), "widens narrows"),
        (mode("writes"), mode("auto"), "unknown unknown"),
        ({"command": "a"}, mode("approve"), "widens narrows"),
        ({"command": "a"}, mode("prompt"), "narrows widens"),
        ({"command": "a"}, mode("auto"), "widens widens"),
        ({"command": "a"}, mode(["prompt"]), "unknown unknown"),
    ],
)
def test_codexs_switches(before, after, effects):
    def codex(server):
        return {".codex/config.toml": {"mcp_servers": {"a": server} if server else {}}}

    assert both_ways(codex, before, after) == effects


def reviewing(fields):
    return {"review.yml": review({"a": {"command": "uvx", "args": ["a==1.0"], **fields}})}


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ({"tools": ["x"]}, {"tools": ["x", "y"]}, "tools-added 7: `a` gets more tools: `y`"),
        ({"tools": ["x"]}, {"tools": []}, "all-tools 3: `a` gets all tools, and had `x`"),
        ({"tools": ["x*"]}, {"tools": ["xy"]}, "tools-removed 6: `a` loses tools: `x*`"),
        ({}, {"tools": ["x"]}, "tools-limited 6: `a` is limited to `x`, and had all tools"),
        (
            {},
            {"args": ["a==2.0"]},
            "version-changed 5: `a` has a new package version: `a` `2.0`, and had `1.0`",
        ),
        (
            {"args": ["a"]},
            {},
            "version-changed 5: `a` pins `a` to `1.0`, and had `any`",
        ),
        ({}, {"args": ["b==1.0"]}, "package-added 5: `a` has a new package: `b`, and had `a`"),
        (
            {"args": ["a", "--read-only", "x y"]},
            {"args": ["a", "x y"]},
            "settings-changed 5: `a` starts `uvx a 'x y'`, and started `uvx a --read-only 'x y'`, "
            "so it is no longer read-only",
        ),
        ({}, {"env": {"A": "1"}}, "settings-changed 7: `a` now sets `env.A` to `1`"),
        (
            {"env": {"A": "1"}},
            {},
            "settings-changed 3: `a` no longer sets `env.A`, which was `1`",
        ),
        (
            {"env": {"A": "1"}},
            {"env": {"A": ""}},
            'settings-changed 7: `a` changes `env.A` from `1` to `""`',
        ),
        ({}, {"env": {"KEY": TOKEN}}, "credential-added 7: `a` has a new credential: `KEY`"),
        (
            {"env": {"PASSWORD": "first-value"}},
            {"env": {"PASSWORD": "other-value"}},
            "settings-changed 7: `a` sets `env.PASSWORD` to another secret value",
        ),
    ],
)
def test_what_is_said(before, after, said):
    def one_to_a_line(fields):
        fields = {"command": "uvx", "args": ["a==1.0"], **fields}
        text = "review:\n  mcp_servers:\n    a:\n"
        for key, value in fields.items():
            text += (
                f"      {key}:\n        {value}\n" if key == "env" else f"      {key}: {value}\n"
            )
        return {"review.yml": text.replace(", 'y'", ",\n        'y'")}

    first = changes(one_to_a_line(before), one_to_a_line(after))[0]
    assert f"{first['kind']} {first['line']}: {first['message']}" == said
    assert (first["server"], first["sessions"]) == ("a", ["global"])


@pytest.mark.parametrize(
    "fields",
    [
        lambda secret: {"args": ["a", "--password", secret]},
        lambda secret: {"args": ["a", "--header", f"X-Team: {secret}"]},
        lambda secret: {"env": {"DB": f"postgres://app:{secret}@db.example.com/a"}},
        lambda secret: {"headers": {"X-Team": secret}},
        lambda secret: {"oauth": {"clientSecret": secret}},
        lambda secret: {"x": [{"headers": {"X-Team": secret}}]},
    ],
)
def test_neither_secret_is_shown(fields):
    found = changes(reviewing(fields("fig3-Heron-moss")), reviewing(fields("elm8-Stoat-reed")))
    assert found
    assert "Heron" not in str(found)
    assert "Stoat" not in str(found)


def test_a_change_has_both_values():
    [change] = changes(cursor("db --schema sandbox"), cursor("db --schema billing"))
    assert change == {
        "path": ".cursor/mcp.json",
        "line": 7,
        "defined_in": ".cursor/mcp.json",
        "kind": "settings-changed",
        "effect": "unknown",
        "widens": False,
        "approved": False,
        "server": "a",
        "message": "`a` starts `db --schema billing`, and started `db --schema sandbox`",
        "before": "db --schema sandbox",
        "after": "db --schema billing",
        "sessions": ["Cursor"],
    }


def test_a_long_command_line_is_shown_where_it_differs():
    [change] = changes(cursor("db a b c d e f g"), cursor("db a b c X d e f g"))
    assert change["message"] == "`a` starts `db ... c X d ...`, and started `db ... c d ...`"
    assert change["after"] == "db a b c X d e f g"
