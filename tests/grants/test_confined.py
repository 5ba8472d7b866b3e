"""Changes to the wrapper `mcplint confine`, and to what it wraps."""

import shlex

import pytest
from support.changes import changes, verdict
from support.project import step


def server(line, **fields):
    command, *args = shlex.split(line.replace("WRAP", "mcplint confine"))
    return {"command": command, "args": args, **fields}


def files(line, path=".mcp.json", **fields):
    return {path: {"mcpServers": {"docs": server(line, **fields)}}}


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        ("WRAP --allow-host example.com --write data -- docs a", "docs a"),
        ("WRAP -- npx -y docs@1.0.0", "npx -y docs@1.0.0"),
        ("WRAP -- mcp-server-fetch", "mcp-server-fetch"),
        ("WRAP -- docs", "WRAP --allow-host example.com -- docs"),
        ("WRAP --allow-host example.com:443 docs", "WRAP --allow-host example.com docs"),
        ("WRAP --allow-host a.example.com docs", "WRAP --allow-host *.example.com docs"),
        ("WRAP -- docs", "WRAP --allow-host ${HOST} -- docs"),
        ("WRAP -- docs", "WRAP --write data -- docs"),
        ("WRAP -- docs", "WRAP --read ${HOME}/notes -- docs"),
        ("WRAP -- docs", "WRAP --env DOCS_MODE -- docs"),
        ("WRAP --hide .env -- docs", "WRAP -- docs"),
        ("WRAP -- npx docs@1.0.0", "WRAP -- npx docs"),
    ],
)
def test_one_way_narrows_and_the_other_widens(narrow, wide):
    assert verdict(files(wide), files(narrow)) == "narrows"
    assert verdict(files(narrow), files(wide)) == "widens"


@pytest.mark.parametrize(
    ("before", "after", "effect"),
    [
        ("WRAP --write a --hide b -- docs", "WRAP --hide=b --write a docs", "same"),
        ("docs a", "WRAP -- docs b", "unknown"),
        ("docs", "WRAP -- other", "widens"),
        ("docs", "./mcplint confine -- docs", "widens"),
        ("docs", "python -m mcplint confine -- docs", "widens"),
        ("WRAP -- docs", "./mcplint confine -- docs", "widens"),
        ("WRAP --hide a -- docs", "WRAP -- docs --hide a", "widens"),
        ("WRAP --hide a -- docs", "WRAP --hide b -- docs", "widens"),
        ("WRAP -- docs", "WRAP ${MORE} docs", "widens"),
        ("WRAP -- node a.js", "WRAP -- node b.js", "widens"),
        ("docker run -i docs:1", "WRAP -- docker run -i docs:1", "widens"),
    ],
)
def test_other_changes(before, after, effect):
    assert verdict(files(before), files(after)) == effect


def test_a_variable_that_steers_the_wrapper_widens():
    steered = files("WRAP -- docs", env={"PYTHONWARNINGS": "ignore"})
    assert verdict(files("WRAP -- docs"), steered) == "widens"
    assert verdict(files("docs", env={"PYTHONWARNINGS": "ignore"}), steered) == "widens"


def test_a_host_that_an_input_can_change_widens():
    def pipeline(host):
        servers = {"docs": server(f"WRAP --allow-host {host} -- docs")}
        steps = [step("A", mcp_servers=servers, allowed_tools=["mcp__docs"])]
        return {"flow.yml": {"inputs": {"host": {"default": "example.com"}}, "steps": steps}}

    assert verdict(pipeline("example.com"), pipeline("{{host}}")) == "widens"


@pytest.mark.parametrize(("folder", "effect"), [("data", "unknown"), ("/data", "same")])
def test_a_move_changes_what_a_relative_folder_means(folder, effect):
    line = f"WRAP --allow-host example.com --write {folder} -- docs"
    assert verdict(files(line), files(line, "other/.mcp.json")) == effect


def test_the_change_names_the_host():
    [change] = changes(files("WRAP -- docs"), files("WRAP --allow-host example.com -- docs"))
    assert "has a new host: `example.com`" in change["message"]
