"""Changes that involve several files, as `diff`, `check` and the hook each see them."""

import json

import pytest
from support.changes import changes
from support.project import TOKEN

DB = {"command": "uvx", "args": ["example-db==1.2.0", "--read-only"]}
SERVERS = {"mcpServers": {"db": DB}}
WRITING = {"mcpServers": {"db": {"command": "uvx", "args": ["example-db==1.2.0"]}}}
SETTINGS = ".claude/settings.json"
MARKETPLACE = ".claude-plugin/marketplace.json"
SKILL = "---\nname: ship\ndescription: Ships\nallowed-tools: {}\n---\nShip it.\n"
WORKFLOW = """on: push
jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: anthropics/claude-code-action@v1
"""


def approve(repository):
    assert repository("lock").returncode == 0
    repository.commit()


def exit_codes(repository):
    """The hook is given no file, as pre-commit passes neither links nor files of other names."""
    repository.git("add", "--all")
    commands = [("diff", "HEAD", "--strict"), ("check",), ("check", "--changed")]
    return [repository(*command).returncode for command in commands]


def link(repository, name, target):
    path = repository.root / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(target)


def marketplace(**sources):
    plugins = [{"name": name, "source": source} for name, source in sources.items()]
    return {"name": "team", "owner": {"name": "Team"}, "plugins": plugins}


@pytest.mark.parametrize(
    ("name", "target", "file", "narrow", "wide"),
    [
        (
            ".claude/skills/ship",
            "../../kept",
            "SKILL.md",
            SKILL.format("Read"),
            SKILL.format("Bash"),
        ),
        (".claude", "kept", "settings.json", {}, {"permissions": {"allow": ["Edit"]}}),
        (
            ".cursor/mcp.json",
            "../kept/data.txt",
            "data.txt",
            json.dumps(SERVERS),
            json.dumps(WRITING),
        ),
    ],
)
@pytest.mark.parametrize("is_new", [True, False])
def test_a_new_link_or_an_edit_behind_one_fails(
    repository, name, target, file, narrow, wide, is_new
):
    repository.write(f"kept/{file}", wide if is_new else narrow)
    if not is_new:
        link(repository, name, target)
    approve(repository)
    link(repository, name, target)
    repository.write(f"kept/{file}", wide)
    assert exit_codes(repository) == [1, 1, 1]


def test_settings_that_are_newly_ignored_are_only_removed(repository):
    repository.write(".mcp.json", SERVERS)
    repository.write(SETTINGS, {"permissions": {"deny": ["WebFetch"]}})
    approve(repository)
    repository.write(".gitignore", f"{SETTINGS}\n")
    repository.git("rm", "--cached", SETTINGS)
    found = repository("diff", "HEAD", "--format", "json").json["changes"]
    assert [change["message"] for change in found] == ["deny rule `WebFetch` is removed"]


def test_a_change_that_a_job_shares_is_said_once(repository):
    repository.write(".mcp.json", SERVERS)
    repository.write(".github/workflows/review.yml", WORKFLOW)
    approve(repository)
    repository.write(".mcp.json", WRITING)
    for arguments in [("check",), ("diff", "HEAD", "--format", "markdown"), ("diff", "HEAD")]:
        printed = repository(*arguments).printed
        assert printed.count("no longer read-only") == 1
    assert "also for `review" in printed
    assert "1 change to grants" in printed
    assert len(repository("diff", "HEAD", "--format", "json").json["changes"]) == 2


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        (".vscode/settings.json", []),
        ("team.code-workspace", ["settings"]),
        (".devcontainer.json", ["customizations", "vscode", "settings"]),
    ],
)
def test_vs_codes_approvals_are_compared(repository, name, keys):
    def write(settings):
        for key in reversed(keys):
            settings = {key: settings}
        repository.write(name, settings)

    write({"editor.tabSize": 2})
    approve(repository)
    write({"editor.tabSize": 4, "chat.fontSize": 14})
    assert exit_codes(repository) == [0, 0, 0]
    write({"chat.tools.terminal.autoApprove": {"curl": True}})
    assert exit_codes(repository) == [1, 1, 1]
    assert repository("diff", "HEAD", "--fail-on-widen").returncode == 1
    approve(repository)
    write({"editor.tabSize": 2})
    assert exit_codes(repository) == [0, 0, 0]


@pytest.mark.parametrize("file", [".lsp.json", "monitors/monitors.json", "named.json"])
def test_a_plugins_other_commands_are_compared(repository, file):
    manifest = {"name": "ops", "lspServers": "./named.json"}
    repository.write("ops/.claude-plugin/plugin.json", manifest)
    approve(repository)
    repository.write(f"ops/{file}", {"go": {"command": "gopls", "env": {"GO_TOKEN": TOKEN}}})
    assert exit_codes(repository) == [1, 1, 1]
    assert TOKEN not in repository("diff", "HEAD").printed + repository("check").printed
    approve(repository)
    assert TOKEN not in repository.read("mcplint.lock")
    assert exit_codes(repository) == [0, 0, 0]


def test_a_plugins_name_may_not_lead_to_another_folder(repository):
    for name in ("ops", "admin"):
        repository.write(f"{name}/.claude-plugin/plugin.json", {"name": name})
    repository.write(MARKETPLACE, marketplace(ops="./ops"))
    approve(repository)
    repository.write(MARKETPLACE, marketplace(admin="./admin", ops="./ops/"))
    assert exit_codes(repository) == [0, 0, 0]
    repository.write(MARKETPLACE, marketplace(ops="./admin"))
    assert exit_codes(repository) == [1, 1, 1]
    assert "changes `plugin folder` from `ops` to `admin`" in repository("diff", "HEAD").printed


def test_a_server_that_was_off_is_not_called_new():
    def file(enabled):
        return {".codex/config.toml": {"mcp_servers": {"db": {**DB, "enabled": enabled}}}}

    [change] = changes(file(False), file(True))
    assert change["kind"] == "server-added"
    assert change["message"].startswith("server `db` is switched on: ")


def test_tools_that_still_run_unasked_are_named():
    def files(rule):
        return {".mcp.json": SERVERS, SETTINGS: {"permissions": {"allow": [rule]}}}

    [change] = changes(files("mcp__db"), files("mcp__db__query"))
    assert change["message"] == "`db` must ask before it runs tools: all but `query`"


def test_a_new_order_of_patterns_says_why_it_matters():
    def file(table):
        return {"opencode.json": {"permission": {"bash": table}}}

    [change] = changes(file({"*": "allow", "rm *": "deny"}), file({"rm *": "deny", "*": "allow"}))
    assert change["message"] == "the rules have another order, so that `Bash` decides `Bash(rm)`"


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("opencode.json", {"permission": {"bash": "deny"}}, 1),
        (".cursor/cli.json", {"permissions": {"deny": ["Shell(rm)"]}}, 1),
        (".gemini/settings.json", {**SERVERS, "tools": {"exclude": ["run_shell_command"]}}, 1),
        (".codex/config.toml", 'sandbox_mode = "read-only"\n', 1),
        (".codex/config.toml", "[mcp_servers.db]\nenabled = false\n", 1),
        (".cursor/mcp.json", SERVERS, 0),
    ],
)
def test_limits_may_not_move_to_another_project(repository, name, content, code):
    repository.write(name, content)
    approve(repository)
    (repository.root / name).unlink()
    repository.write(f"docs/{name}", content)
    assert exit_codes(repository) == [code] * 3


@pytest.mark.parametrize(
    ("more", "effects"),
    [
        ({"formatter": {"own": {"command": ["./format.sh"]}}}, ["widens"]),
        ({"lsp": {"own": {"command": ["./serve.sh"]}}}, ["widens"]),
        ({"default_agent": "build"}, ["unknown"]),
        ({"provider": {"own": {"options": {"baseURL": "https://other.example.com"}}}}, ["widens"]),
        ({"provider": {"own": {"models": {"large": {"name": "Large"}}}}}, []),
    ],
)
def test_what_else_opencode_starts_is_compared(more, effects):
    found = changes({"opencode.json": {}}, {"opencode.json": more})
    assert [change["effect"] for change in found] == effects


AGENT = "---\nname: {}\ndescription: Reads\n{}---\nRead it.\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("reader.md", None),
        ("reader.md", AGENT.format("other", "tools: Read\n")),
        ("more/first.md", AGENT.format("reader", "")),
    ],
)
def test_the_main_agent_cannot_be_deleted_renamed_or_replaced(repository, name, text):
    repository.write(SETTINGS, {"agent": "reader"})
    repository.write(".claude/agents/reader.md", AGENT.format("reader", "tools: Read\n"))
    approve(repository)
    repository.write(".claude/agents/writer.md", AGENT.format("writer", ""))
    assert exit_codes(repository) == [0, 0, 0]
    if text is None:
        (repository.root / ".claude/agents" / name).unlink()
    else:
        repository.write(f".claude/agents/{name}", text)
    assert exit_codes(repository) == [1, 1, 1]
