"""Changes to steps, projects, permissions and whole files."""

import pytest
from support.changes import changes, verdict
from support.project import TOKEN, review, step

DB = {"db": {"command": "db"}}
ASK = {"approval": {"message": "Go on?"}}
READ = step("Read", allowed_tools=["mcp__db__read"])
DROP = step("Drop", allowed_tools=["mcp__db__drop"])


def flow(steps, name="flow.yml", **settings):
    return {name: {"settings": {"mcp_servers": DB, **settings}, "steps": steps}}


def each(*steps):
    return {"foreach": {"collection": "a,b", "steps": list(steps)}}


def side_by_side(*branches):
    return {"parallel": {"branches": [{"steps": steps} for steps in branches]}}


def both_ways(side, before, after):
    return f"{verdict(side(before), side(after))} {verdict(side(after), side(before))}"


@pytest.mark.parametrize(
    ("before", "after", "effects"),
    [
        ([ASK, DROP], [DROP], "widens narrows"),
        ([ASK, DROP], [DROP, ASK], "widens narrows"),
        ([ASK, ASK, DROP], [ASK, DROP], "widens narrows"),
        ([ASK, step("Think")], [step("Think")], "unknown narrows"),
        ([READ, ASK, DROP], [ASK, READ, DROP], "unknown widens"),
        ([READ, ASK, DROP], [ASK, DROP], "narrows widens"),
        ([each(ASK, DROP)], [ASK, each(DROP)], "widens narrows"),
        ([each(ASK), DROP], [ASK, DROP], "same same"),
        ([ASK, DROP], [side_by_side([ASK], [DROP])], "widens narrows"),
        ([ASK, DROP], [side_by_side([], [ASK]), DROP], "same same"),
        ([READ, DROP], [DROP, READ], "same same"),
        ([READ], [READ | {"name": "Look", "prompt": "Other", "model": "x"}], "same same"),
        ([READ, DROP], [DROP | {"name": "B"}, READ | {"name": "A"}], "same same"),
        ([READ, DROP], [DROP | {"name": "Read"}], "widens widens"),
        ([READ], [READ, READ | {"name": "Again"}], "widens narrows"),
        ([READ], [READ, step("Think")], "same narrows"),
        ([READ], [READ, step("Think", mcp_servers={"db": {"command": "b"}})], "widens narrows"),
        ([READ], [READ, step("Think", mcp_servers={"b": {"command": "db"}})], "widens narrows"),
        ([DROP | {"name": "Read"}, READ], [READ], "narrows widens"),
        (
            [step("A", allowed_tools=["Read", "mcp__db__read"])],
            [step("B", allowed_tools=["Read"])],
            "narrows widens",
        ),
    ],
)
def test_steps(before, after, effects):
    assert both_ways(flow, before, after) == effects


@pytest.mark.parametrize(
    ("before", "after", "effects"),
    [
        (["Read"], ["Read", "Bash"], "widens narrows"),
        (["Bash"], ["Bash(ls)"], "narrows widens"),
        (["Bash"], ["Bash", "Bash(ls)"], "same same"),
        (["Bash(git:*)"], ["Bash(git log:*)"], "narrows widens"),
        (["mcp__db"], ["mcp__db__*", "mcp__db__read"], "same same"),
        (["mcp__db__a"], ["mcp__db__a,Bash"], "widens narrows"),
        ([], ["mcp__other"], "unknown narrows"),
    ],
)
def test_allowed_tools(before, after, effects):
    assert both_ways(lambda tools: flow([step("A", allowed_tools=tools)]), before, after) == effects


def test_an_approval_in_a_sub_pipeline_counts_unless_the_call_is_optional():
    def calling(optional):
        call = {"name": "Ask", "use_pipeline": "ask.yml", "optional": optional}
        return flow([call, DROP]) | {"ask.yml": {"steps": [ASK]}}

    assert both_ways(calling, False, True) == "widens narrows"


def test_a_sub_pipeline_that_is_also_called_without_the_approval():
    def calling(steps):
        return {"main.yml": {"steps": steps}} | flow([DROP], "drop.yml")

    call = {"name": "Call", "use_pipeline": "drop.yml"}
    [change] = changes(calling([ASK, call]), calling([call, ASK, call]))
    assert (change["path"], change["defined_in"], change["line"]) == ("main.yml", "drop.yml", 6)
    assert change["message"] == "fewer approvals come before the step: 0, and there were 1"


def test_the_working_directory():
    assert verdict(flow([READ]), flow([READ], working_directory="/")) == "unknown"


def test_inputs_are_filled_in_and_a_new_one_is_seen():
    def hosted(argument, default):
        servers = {"db": {"command": "db", "args": [argument]}}
        data = flow([READ], mcp_servers=servers)
        data["flow.yml"]["inputs"] = {"schema": {"default": default}}
        return data

    [change] = changes(hosted("{{schema}}", "a"), hosted("{{schema}}", "b"))
    assert (change["before"], change["after"]) == ("db a", "db b")
    [change] = changes(hosted("a", "a"), hosted("{{schema}}", "a"))
    assert (change["effect"], change["after"]) == ("unknown", "db {{schema}}")


def claude(permissions, servers=DB):
    return {
        ".mcp.json": {"mcpServers": servers},
        ".claude/settings.json": {"permissions": permissions},
    }


@pytest.mark.parametrize(
    ("before", "after", "effects"),
    [
        ({}, {"allow": ["mcp__db__read"]}, "widens narrows"),
        ({}, {"deny": ["mcp__db__drop"]}, "narrows widens"),
        ({}, {"deny": ["mcp__db"]}, "narrows widens"),
        ({"ask": ["mcp__db__a"]}, {"deny": ["mcp__db__a"]}, "narrows widens"),
        ({"allow": ["mcp__db"]}, {"allow": ["mcp__db"], "ask": ["mcp__db__a"]}, "narrows widens"),
        ({}, {"allow": ["mcp__personal"]}, "widens narrows"),
        ({}, {"deny": ["mcp__personal__a"]}, "narrows widens"),
        ({}, {"deny": ["mcp__*__drop"]}, "narrows widens"),
    ],
)
def test_claudes_permissions(before, after, effects):
    assert both_ways(claude, before, after) == effects


def test_a_difference_that_only_two_wildcards_together_show():
    before = {"allow": ["mcp__db__get_*"], "ask": ["mcp__db__*_key"]}
    assert verdict(claude(before), claude({"allow": ["mcp__db__get_*"]})) == "widens"


def test_a_servers_rules_go_with_it_but_a_new_one_is_seen():
    rules = {"deny": ["mcp__db__drop"]}
    assert verdict(claude(rules), claude({}, servers={})) == "narrows"
    assert verdict(claude({}), claude({"allow": ["mcp__db"]}, servers={})) == "widens"


@pytest.mark.parametrize(
    ("name", "before", "after", "effects"),
    [
        (".codex/config.toml", {}, {"approval_policy": "never"}, "widens narrows"),
        (".codex/config.toml", {}, {"approval_policy": "untrusted"}, "narrows widens"),
        (".codex/config.toml", {}, {"sandbox_mode": "workspace-write"}, "widens unknown"),
        (".codex/config.toml", {}, {"notify": ["say"]}, "widens unknown"),
        (".codex/config.toml", {}, {"model": "other"}, "same same"),
        (".gemini/settings.json", {}, {"tools": {"allowed": ["a"]}}, "widens narrows"),
        (".gemini/settings.json", {}, {"tools": {"exclude": ["a"]}}, "narrows widens"),
        (
            ".gemini/settings.json",
            {},
            {"general": {"defaultApprovalMode": "yolo"}},
            "widens narrows",
        ),
        (".gemini/settings.json", {}, {"general": {"vimMode": True}}, "same same"),
    ],
)
def test_a_clients_own_settings(name, before, after, effects):
    assert both_ways(lambda settings: {name: {"x": 1, **settings}}, before, after) == effects


def test_deleting_a_clients_file_drops_its_limits():
    assert verdict({".codex/config.toml": {"approval_policy": "untrusted"}}, {}) == "widens"
    assert verdict({"review.yml": review(DB, claude_path="/a")}, {}) == "narrows"


def test_an_editors_input_counts_if_a_server_uses_it():
    def vscode(*inputs):
        servers = {"db": {"command": "db", "args": ["${input:schema}"]}}
        return {".vscode/mcp.json": {"inputs": list(inputs), "servers": servers}}

    schema, other = {"id": "schema", "default": "a"}, {"id": "other"}
    assert verdict(vscode(schema), vscode(other, schema | {"description": "Which"})) == "same"
    assert verdict(vscode(schema), vscode(schema | {"default": "b"})) == "unknown"


@pytest.mark.parametrize("lists", [{"excluded": ["db"]}, {"allowed": ["b"]}])
def test_a_server_that_gemini_no_longer_leaves_out_is_new(lists):
    name, servers = ".gemini/settings.json", {"mcpServers": DB}
    assert changes({name: servers | {"mcp": lists}}, {name: servers})[0]["kind"] == "server-added"


@pytest.mark.parametrize(
    ("before", "after", "effects"),
    [
        ({}, {"allowed_domains": ["example.com"]}, "widens narrows"),
        (
            {"allowed_domains": ["*.example.com"]},
            {"allowed_domains": ["a.example.com"]},
            "narrows widens",
        ),
        ({}, {"allowed_commands": ["ls"]}, "widens narrows"),
        ({}, {"use_agents": True}, "widens narrows"),
        ({}, {"claude_path": "/a"}, "widens unknown"),
        ({}, {"provider": "bedrock"}, "widens unknown"),
        ({}, {"env": {"GH_TOKEN": TOKEN}}, "widens unknown"),
        ({"env": {"GH_TOKEN": "a"}}, {"env": {"GH_TOKEN": "b"}}, "unknown unknown"),
        ({}, {"env": {"MODE": "a"}}, "unknown unknown"),
        ({}, {"env": {"NODE_OPTIONS": "--import a"}}, "widens unknown"),
        ({}, {"env": {"ANTHROPIC_BASE_URL": "https://example.com"}}, "widens unknown"),
        ({}, {"trust": False}, "unknown unknown"),
        ({}, {"model": "a", "instructions": "Be brief.", "timeout": "1m"}, "same same"),
    ],
)
def test_a_reviews_settings(before, after, effects):
    assert both_ways(lambda keys: {"review.yml": review(DB, **keys)}, before, after) == effects


def test_new_domains_and_commands_are_named():
    after = review({}, allowed_domains=["example.com"], allowed_commands=["ls"])
    found = changes({"review.yml": review({})}, {"review.yml": after})
    assert [(change["kind"], change["line"], change["message"]) for change in found] == [
        ("allowed-domain-added", 4, "new allowed domain `example.com`"),
        ("allowed-command-added", 6, "new allowed command `ls`"),
    ]


def test_a_global_edit_is_listed_once_with_the_projects_that_it_reaches():
    projects = {
        "a/inherits": review({"db": {"args": ["x"]}}),
        "a/own-list": review({"db": {"tools": ["read"]}}),
        "a/none": review(None),
    }

    def settings(tools):
        servers = {"db": {"command": "db", "tools": tools}}
        return {"review.yml": review(servers) | {"projects": projects}}

    [change] = changes(settings(["read"]), settings(None))
    assert change["sessions"] == ["global", "a/inherits"]


def test_a_project_without_a_section_has_the_global_grant():
    alone = {"review.yml": review(DB)}
    [change] = changes({"review.yml": review(DB) | {"projects": {"a/b": review(None)}}}, alone)
    assert (change["kind"], change["sessions"]) == ("server-added", ["a/b"])
    assert verdict(alone, {"review.yml": review(DB) | {"projects": {"a/b": review({})}}}) == "same"


def test_a_renamed_project_is_another_project():
    def granted_to(name):
        return {"review.yml": {"projects": {name: review(DB)}}}

    assert verdict(granted_to("a/b"), granted_to("a/c")) == "widens"


@pytest.mark.parametrize(
    ("server", "effect"),
    [
        ({"command": "npx", "args": ["-y", "@example/notes@1.4.2"]}, "same"),
        ({"command": "node", "args": ["/opt/notes/server.js"]}, "same"),
        ({"command": "notes", "args": ["--port=1", "https://example.com/a"]}, "same"),
        ({"url": "https://example.com/mcp"}, "same"),
        ({"url": "https://example.com/mcp", "headersHelper": "headers"}, "unknown"),
        ({"command": "node", "args": ["server"]}, "unknown"),
        ({"command": "./notes"}, "unknown"),
        ({"command": "notes", "args": ["--config=notes.toml"]}, "unknown"),
        ({"command": "notes", "args": ["${CLAUDE_PROJECT_DIR}"]}, "unknown"),
        ({"command": "npx", "args": ["notes@1.4.2", "."]}, "unknown"),
        ({"command": "notes", "env": {"DATA": "data/notes"}}, "unknown"),
    ],
)
def test_a_client_file_moves_to_another_folder(server, effect):
    data = {"mcpServers": {"a": server}}
    assert verdict({"a/.mcp.json": data}, {"b/.mcp.json": data}) == effect


def test_a_moved_file_is_followed_through_an_edit_but_not_to_another_client():
    def servers(*names):
        return {"mcpServers": {name: {"command": name} for name in names}}

    before = {"a/.mcp.json": servers("x", "y"), "c/.mcp.json": servers("z")}
    assert verdict(before, {"d/.mcp.json": servers("z"), "b/.mcp.json": servers("x")}) == "narrows"
    assert verdict(before, {"a/.cursor/mcp.json": servers("x", "y")}) == "widens"
    assert verdict(before, before | {"b/.mcp.json": servers("z")}) == "widens"
    assert verdict(flow([ASK, DROP]), flow([ASK, DROP], "ci/nightly.yml")) == "same"


def test_a_new_server_is_described():
    server = {"command": "docker", "args": ["run", "-i", "--privileged", "-e", "A_TOKEN", "db:1"]}
    [change] = changes({}, {".mcp.json": {"mcpServers": {"db": server}}})
    assert (change["line"], change["before"]) == (3, None)
    assert change["message"] == (
        "new server `db`: reach process; package `db:1`; credentials `A_TOKEN`; "
        "with `--privileged`; all tools"
    )
