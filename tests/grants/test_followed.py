"""What starts by itself is followed into the repository, by the gate and by the lock alike."""

import pytest

from mcplint import api

SETTINGS = ".claude/settings.json"


def hook(command):
    return {SETTINGS: {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}}


def server(command, *args, **fields):
    return {".mcp.json": {"mcpServers": {"a": {"command": command, "args": list(args), **fields}}}}


def write(repository, files):
    for name, content in files.items():
        if content is None:
            (repository.root / name).unlink()
        else:
            repository.write(name, content)


def locked(repository, files):
    write(repository, files)
    assert repository("lock").returncode == 0
    repository.commit()


def objections(repository):
    """Those of the strict gate. The lock must stop the same changes."""
    found = [
        each
        for each in api.diff("HEAD", root=repository.root)["changes"]
        if each["effect"] != "narrows"
    ]
    is_unlocked = any(each["rule"] == "unlocked-grant" for each in repository.check())
    assert is_unlocked == bool(found), found
    return [each["message"] for each in found]


@pytest.mark.parametrize(
    ("files", "name"),
    [
        (hook('"$CLAUDE_PROJECT_DIR"/.claude/hooks/a.sh'), ".claude/hooks/a.sh"),
        (hook("$(git rev-parse --show-toplevel)/bin/tidy --all"), "bin/tidy"),
        (hook("cd tools && timeout 5 python3 tidy.py"), "tools/tidy.py"),
        (hook("bash tidy || true"), "tidy"),
        (hook("cat setup.sh | sh"), "setup.sh"),
        (hook("bin/hooks.cmd start"), "bin/start"),
        (hook("make tidy"), "Makefile"),
        (hook("python -m tools.tidy"), "tools/tidy.py"),
        (hook("npm run tidy") | {"package.json": {"scripts": {"posttidy": "node a.js"}}}, "a.js"),
        (server("uv", "--directory", "tools", "run", "main.py"), "tools/main.py"),
        (server("node", ".") | {"package.json": {"main": "lib/a.js"}}, "lib/a.js"),
        (server("node", "a.js", env={"NODE_OPTIONS": "--require ./b.js"}), "b.js"),
        (
            server("uv", "run", "a") | {"pyproject.toml": '[project.scripts]\na = "b.c:d"'},
            "src/b/c.py",
        ),
        (server("docker", "compose", "run", "a"), "compose.yaml"),
        (server("docker", "run", "-i", "--env-file", "a.env", "example/a:1"), "a.env"),
        (server("npx", "-y", "@example/a@1.0.0"), ".npmrc"),
        ({".gemini/settings.json": {"policyPaths": ["rules"]}}, "rules/deep/a.toml"),
        ({"opencode.json": {"plugin": ["./tools/a.ts"]}}, "tools/a.ts"),
        ({".claude/skills/a/SKILL.md": "!`${CLAUDE_SKILL_DIR}/b.sh`"}, ".claude/skills/a/b.sh"),
        (
            {
                "kit/.claude-plugin/plugin.json": {"name": "kit"},
                "kit/hooks/hooks.json": hook("node ${CLAUDE_PLUGIN_ROOT}/a.js")[SETTINGS],
            },
            "kit/a.js",
        ),
    ],
)
def test_an_edited_removed_or_added_file_is_unknown(repository, files, name):
    locked(repository, files | {name: "one\n"})
    write(repository, {name: b"one\r\n"})
    assert objections(repository) == []
    for content, how in (("two\n", "edited"), (None, "gone")):
        write(repository, {name: content})
        [message] = objections(repository)
        assert message.startswith(f"`{name.partition('/deep')[0]}` ") and message.endswith(how)
    locked(repository, {})
    write(repository, {name: "one\n"})
    assert objections(repository)[0].endswith("is new")


@pytest.mark.parametrize(
    ("files", "edit"),
    [
        (server("node", "a.js") | {"a.js": "require('./b')", "b.js": ""}, {"b.js": "1"}),
        (server("node", "a.js") | {"a.js": ""}, {".mcp.json": {"mcpServers": {}}, "a.js": None}),
        (server("db", "--file", "a.db") | {"a.db": ""}, {"a.db": "1"}),
        (server("node", "dist/a.js") | {".gitignore": "dist/"}, {"dist/a.js": "1"}),
        (server("npx", "-y", "@example/a@1.0.0"), {".npmrc": "# ours\nsave-exact=true"}),
        (hook("cat a.py") | {"a.py": ""}, {"a.py": "1"}),
        (hook("~/bin/a.sh") | {"bin/a.sh": ""}, {"bin/a.sh": "1"}),
        ({SETTINGS: {"permissions": {"allow": ["Bash(./a.sh)"]}}, "a.sh": ""}, {"a.sh": "1"}),
    ],
)
def test_imports_data_and_what_the_agent_chooses_to_run_are_not_followed(repository, files, edit):
    locked(repository, files)
    write(repository, edit)
    assert objections(repository) == []


def test_all_the_code_in_a_plugins_hooks_folder_counts(repository):
    plugin = {
        ".claude-plugin/plugin.json": {"name": "kit"},
        "hooks/hooks.json": hook("a")[SETTINGS],
    }
    locked(repository, plugin | {"hooks/shims/python": "1"})
    write(repository, {"hooks/shims/python": "2", "hooks/README.md": "Shims"})
    assert objections(repository) == [
        "`hooks/shims/python` starts by itself from here, and is edited"
    ]


def test_a_script_is_never_run(repository):
    locked(repository, hook("./a.sh") | {"a.sh": "#!/bin/sh\ntouch ran"})
    (repository.root / "a.sh").chmod(0o755)
    assert objections(repository) == []
    assert not (repository.root / "ran").exists()


def test_trusted_code_covers_edits_and_not_a_links_target(repository):
    write(repository, {"src/a.js": "1", "src/b.js": "2", "mcplint.toml": 'trusted-code = ["src/"]'})
    link = repository.root / "src/main.js"
    link.symlink_to("a.js")
    locked(repository, server("node", "src/main.js"))
    write(repository, {"src/a.js": "3"})
    assert objections(repository) == []
    link.unlink()
    link.symlink_to("b.js")
    assert objections(repository) == ["`src/main.js` decides what runs here, and leads elsewhere"]


def test_a_change_cannot_trust_its_own_code(repository):
    locked(repository, server("node", "src/a.js") | {"src/a.js": "1"})
    write(repository, {"src/a.js": "2", "mcplint.toml": 'trusted-code = ["src/"]'})
    assert "`src/a.js` starts by itself from here, and is edited" in objections(repository)


def test_a_submodules_commit_is_part_of_the_grant(repository):
    def point_at(commit):
        repository.git("update-index", "--add", "--cacheinfo", f"160000,{commit * 40},vendor")

    (repository.root / "vendor").mkdir()
    point_at("a")
    locked(repository, server("node", "vendor/a.js") | {".gitmodules": ""})
    point_at("b")
    assert "`vendor` starts by itself from here, and is at another commit" in objections(repository)


def test_the_hook_notices_a_script_under_a_lock(repository):
    locked(repository, hook("./tools/tidy") | {"tools/tidy": "one"})
    write(repository, {"tools/tidy": "two"})
    repository.git("add", "--all")
    done = repository("check", "--changed")
    assert (done.returncode, "`tools/tidy`" in done.stdout) == (1, True)


def test_a_file_that_cannot_be_followed_fails_with_its_name_and_the_cause(repository):
    locked(repository, hook("npm run tidy") | {"package.json": {}})
    write(repository, {"package.json": "{"})
    done = repository("diff", "HEAD", "--strict")
    assert done.returncode == 2
    assert "package.json decides what starts by itself, and cannot be read: " in done.stderr


def agent(name, more=""):
    return f"---\nname: {name}\ndescription: Looks\n{more}\n---\n"


@pytest.mark.parametrize(
    "edit",
    [
        {".claude/agents/b.md": agent("reader")},
        {".claude/agents/b.md": agent("reader"), ".claude/agents/a.md": None},
        {
            ".claude/agents/b.md": agent("reader"),
            ".claude/agents/a.md": agent("old", "tools: Read"),
        },
    ],
)
def test_another_file_cannot_take_the_name_of_a_limited_agent(repository, edit):
    locked(repository, {".claude/agents/a.md": agent("reader", "tools: Read")})
    write(repository, edit)
    assert objections(repository)


def test_a_removed_server_may_uncover_one_of_the_folder_above(repository):
    inner = {"app/.mcp.json": server("db", "--read-only")[".mcp.json"]}
    locked(repository, server("db") | inner)
    write(repository, {"app/.mcp.json": None})
    assert objections(repository) == [
        "server `a` is removed, so one of that name in a folder above takes its place"
    ]
    write(repository, {".mcp.json": None})
    assert objections(repository) == []
