"""Changes that come close to a proof of narrowing, and must not be taken for one."""

import pytest
from support.changes import changes, grants_of, verdict
from support.project import review, step

from mcplint.grants.compare import compare

FILES = "npx @modelcontextprotocol/server-filesystem@2026.8.31"
ASK = {"approval": {"message": "Go on?"}}
DROP = step("Drop", mcp_servers={"db": {"command": "db"}}, allowed_tools=["mcp__db__drop"])


def server(line, **fields):
    command, *arguments = line.split() if isinstance(line, str) else line
    return {"command": command, "args": arguments, **fields}


def cursor(*arguments, **fields):
    return {".cursor/mcp.json": {"mcpServers": {"a": server(*arguments, **fields)}}}


def filled(line, default):
    one = step("A", mcp_servers={"a": server(line)})
    return {"flow.yml": {"inputs": {"x": {"default": default}}, "steps": [one]}}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("npx notes", ["npx", "notes@1.0.0", ["x"]]),
        ("npx notes", "npx -p notes@1.0.0 -p notes@1.0.0 notes"),
        ("uvx --with b==1.0 a", "uvx --with b==1.0 a==1.0 x"),
        ("uvx --with b==1.0 a==1.0", "uvx --with b==1.0 a==2.0"),
        ("uvx notes>=1", "uvx notes>=2"),
        ("uvx notes>=1", "uvx notes==1..0"),
        ("npx notes@1.0.0", "npx notes@=1.0.0"),
        ("npx notes@^0.0", "npx notes@0.1.0"),
        ("npx notes@^0.0.0", "npx notes@0.0.1"),
        ("npx notes@1", "npx notes@2.0.0"),
        ("docker run -i db", "docker run -i db:slim"),
        ("docker run -i --privileged db:1", "db"),
        ("docker run -i --privileged db:1", "podman run -i db:1"),
        ("docker run -i --privileged db:1", "docker container run -i db:1"),
        ("docker run -i --privileged", "docker run -i"),
        ("sh -c docker run -i --privileged db:1", "sh -c docker run -i db:1"),
        (f"{FILES} /a /b", FILES.replace("npx", "npx --yes") + " /a"),
        (f"{FILES} /a /b", FILES.replace("npx", "bunx") + " /a"),
        (["sh", "-c", f"{FILES} /a /b"], ["sh", "-c", f"{FILES} /a <x"]),
    ],
)
def test_no_narrowing(before, after):
    assert verdict(cursor(before), cursor(after)) in ("unknown", "widens")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("uvx --with b==1.0 a", "uvx --with b==1.0 a==1.0"),
        ("npx notes@^0.0", "npx notes@0.0.5"),
        ("npx notes@^0", "npx notes@0.5.0"),
        ("npx notes@1", "npx notes@1.5.0"),
        ("docker run --privileged -i db:1", "docker run -i db:1"),
        (f"{FILES} /a /b /c", f"{FILES} /c"),
    ],
)
def test_a_narrowing_beside_them(before, after):
    assert verdict(cursor(before), cursor(after)) == "narrows"


@pytest.mark.parametrize(
    ("before", "after", "default"),
    [
        ("npx notes a", "npx notes@1.0.0 {{x}}", "a"),
        ("docker run -i --privileged db:1", "docker run -i {{x}}", "db:1"),
        (f"{FILES} /a /b", FILES + " {{x}}", "/a"),
    ],
)
def test_a_word_that_an_input_can_replace_proves_nothing(before, after, default):
    assert verdict(filled(before, default), filled(after, default)) == "unknown"


@pytest.mark.parametrize(
    ("before", "after", "effect"),
    [
        ({"x": [{"a": 1}, {"a": 2}]}, {"x": [{"a": 3}, {"a": 2}]}, "unknown"),
        ({"x": [{"id": "a"}, {"id": "a", "b": 1}]}, {"x": [{"id": "a", "b": 1}]}, "unknown"),
        ({"x": {"name": "a"}}, {"x": {"name": "b"}}, "unknown"),
        ({"x": {}}, {"x": []}, "unknown"),
        ({"x": "1"}, {"x": "2"}, "unknown"),
        ({}, {"parameters": {"a": 1}}, "unknown"),
        ({"type": "stdio"}, {"type": "other"}, "unknown"),
        ({"env": {"A_TOKEN": "a", "B": "a"}}, {"env": {"A_TOKEN": "a", "B": "b"}}, "unknown"),
    ],
)
def test_fields_that_could_be_taken_for_others(before, after, effect):
    assert verdict(cursor("a", **before), cursor("a", **after)) == effect


def test_what_a_pipeline_tells_the_model_is_no_grant():
    def flow(example):
        db = {"command": "db", "parameters": {"table": {"example": example}}}
        return {"flow.yml": {"steps": [step("A", mcp_servers={"db": db})]}}

    assert verdict(flow("a"), flow("b")) == "same"


def test_a_remote_server_that_gains_a_type_may_begin_to_work():
    def remote(**fields):
        return {".mcp.json": {"mcpServers": {"a": {"url": "https://example.com", **fields}}}}

    assert verdict(remote(), remote(type="stdio")) == "unknown"


@pytest.mark.parametrize(
    ("before", "after", "effect"),
    [
        (["*_a"], ["*_a", "x*_a"], "same"),
        (["*_a", "x*_a"], ["*_a"], "same"),
        (["*_a", "b"], ["*_a"], "narrows"),
    ],
)
def test_inner_wildcards_in_a_list_of_tools(before, after, effect):
    def listing(tools):
        return {"review.yml": review({"a": {"command": "a", "tools": tools}})}

    assert verdict(listing(before), listing(after)) == effect


@pytest.mark.parametrize(
    "wrap",
    [
        lambda steps: ({"parallel": {"branches": [{"steps": steps}]}}, {}),
        lambda steps: ({"name": "Call", "use_pipeline": "b.yml"}, {"b.yml": {"steps": steps}}),
    ],
    ids=["branch", "call"],
)
def test_an_approval_for_each_item_counts_inside_branches_and_calls(wrap):
    def flow(outer, inner):
        wrapped, files = wrap(inner)
        loop = {"foreach": {"collection": "a,b", "steps": [wrapped]}}
        return files | {"a.yml": {"steps": [*outer, loop]}}

    found = changes(flow([], [ASK, DROP]), flow([ASK], [DROP]))
    assert (found[0]["path"], found[0]["before"]) == ("a.yml", "1, with 1 for each item")


def test_a_step_without_tools_does_not_hide_the_next():
    after = [DROP, step("Think"), step("New", allowed_tools=["Bash"])]
    assert verdict({"a.yml": {"steps": [DROP]}}, {"a.yml": {"steps": after}}) == "widens"


def test_an_approval_that_stays_between_two_steps_is_no_change():
    steps = [step("Think", allowed_tools=["Read"]), ASK, DROP]
    assert verdict({"a.yml": {"steps": steps}}, {"b.yml": {"steps": steps}}) == "same"


def test_only_a_file_that_has_moved_is_listed_as_moved():
    one, other = {"steps": [DROP]}, {"steps": [ASK, step("A", allowed_tools=["Read"])]}
    before, after = {"a.yml": one, "b.yml": other}, {"a.yml": one, "c.yml": other}
    assert compare(grants_of(before), grants_of(after)).moves == {"c.yml": "b.yml"}


def gemini(**fields):
    return {".gemini/settings.json": {"mcpServers": {"a": {"command": "db", **fields}}}}


def kiro(**fields):
    return {".kiro/settings/mcp.json": {"mcpServers": {"a": {"command": "db", **fields}}}}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (cursor("uvx --with b==1.0 a --quiet"), cursor("uvx a==1.0")),
        (
            cursor("docker --context a run -i --privileged db:1"),
            cursor("docker --context b run -i db:1"),
        ),
        (
            cursor(["sh", "-c", "docker run -i --privileged db:1"]),
            cursor("docker run -i db:1"),
        ),
        (filled("mcplint confine -- db {{x}}", "a"), filled("mcplint confine -- db {{x}}", "b")),
        (filled("mcplint confine -- db a", "a"), filled("mcplint confine -- db {{x}}", "a")),
        (gemini(trust=True, cwd="a"), gemini(trust=False, cwd="b")),
        (kiro(autoApprove=[{"name": "a"}]), kiro(autoApprove=[{"name": "b"}])),
        (gemini(includeTools=["a*b"]), gemini()),
    ],
)
def test_nothing_rides_along_with_a_harmless_change(before, after):
    assert verdict(before, after) in ("unknown", "widens")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (cursor("uvx --with b==1.0 a"), cursor("uvx --with b==1.0 a==1.0")),
        (cursor("uvx --with b a==1.0"), cursor("uvx --with b==1.0 a==1.0")),
        (gemini(trust=True), gemini(trust=False)),
        (gemini(url="ws://example.com"), gemini(url="wss://example.com")),
    ],
)
def test_a_harmless_change_beside_what_stays_narrows(before, after):
    assert verdict(before, after) == "narrows"


def test_a_pin_to_malware_widens():
    [change] = changes(cursor("npx postmark-mcp"), cursor("npx postmark-mcp@1.0.16"))
    assert change["effect"] == "widens"
    assert "it runs known malware (MAL-" in change["message"]


def test_a_setting_of_claudes_comes_with_its_line_and_both_values():
    def settings(helper):
        return {".claude/settings.json": {"model": "a", "apiKeyHelper": helper}}

    [change] = changes(settings("./old"), settings("./new"))
    said = [change[field] for field in ("kind", "line", "before", "after")]
    assert said == ["hook-added", 3, "./old", "./new"]


def claude(servers, **settings):
    return {".mcp.json": {"mcpServers": servers}, ".claude/settings.json": settings}


def test_a_new_server_that_only_a_setting_holds_back_is_unknown():
    off = {"disabledMcpjsonServers": ["db"]}
    [change] = changes(claude({}, **off), claude({"db": {"command": "db"}}, **off))
    assert (change["effect"], change["server"], change["line"]) == ("unknown", "db", 3)


def test_the_mode_that_denies_in_place_of_asking_hides_no_lost_deny_rule():
    servers, mode = {"db": {"command": "db"}}, {"defaultMode": "dontAsk"}
    before = claude(servers, permissions=mode | {"deny": ["mcp__db__drop"]})
    assert verdict(before, claude(servers, permissions=mode)) == "widens"


def test_another_command_does_not_hide_the_arguments_that_change_with_it():
    found = changes(cursor("db --read-only"), cursor("other"))
    assert any("no longer read-only" in change["message"] for change in found)
