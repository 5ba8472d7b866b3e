"""How the rules and the policy read a server behind `mcplint confine`."""

import json
import re
import shlex

import pytest
from support.project import ROOT, TOKEN, review

from mcplint import api


def server(line, **fields):
    command, *args = shlex.split(line)
    return {"command": command, "args": args, **fields}


@pytest.fixture
def check(project):
    def check(line, file=".mcp.json", **fields):
        key = "servers" if ".vscode" in file else "mcpServers"
        project.write(file, {key: {"docs": server(line, **fields)}})
        return [f"{found['rule']}: {found['message']}" for found in project.check()]

    return check


def granted(project):
    [session] = api.grants(root=project.root)["sessions"]
    return session["servers"][0]


def test_its_reach_is_confined_with_its_hosts(project, check):
    line = (
        "mcplint confine --allow-host=b.example.com:81 --allow-host A.example.com mcp-server-fetch"
    )
    assert check(line) == []
    grant = granted(project)
    assert (grant["reach"], grant["hosts"]) == ("confined", ["a.example.com", "b.example.com:81"])


@pytest.mark.parametrize(
    ("start", "fields"),
    [
        ("./mcplint confine --", {}),
        ("/opt/mcplint confine --", {}),
        ("MCPLINT confine --", {}),
        ("python -m mcplint confine --", {}),
        ("uvx mcplint==1.0 confine --", {}),
        ("env mcplint confine --", {}),
        ("mcplint confine --help --", {}),
        ("mcplint confine --", {"env": {"PATH": "bin"}}),
        ("mcplint confine --", {"env": {"PATH=bin:": "x"}}),
        ("mcplint confine --", {"env": {"PYTHONSTARTUP": "a.py"}}),
        ("mcplint confine --", {"env": {"LD_PRELOAD": "a.so"}}),
        ("mcplint confine --", {"env": {"HOME": "here"}}),
        ("mcplint confine --", {"env": {"__PYVENV_LAUNCHER__": "a/bin/python"}}),
        ("mcplint confine --", {"env": {"LOCALDOMAIN": "example.org"}}),
        ("mcplint confine --", {"env": {"RES_OPTIONS": "ndots:9"}}),
        ("mcplint confine --", {"env": {"GLIBC_NOT_INVENTED_YET": "1"}}),
        ("mcplint confine --", {"env": {"LOCPATH": "here"}}),
        ("mcplint confine --", {"env": {"OPENSSL_CONF": "a.cnf"}}),
        ("mcplint confine --", {"envFile": ".env", "file": ".vscode/mcp.json"}),
    ],
)
def test_anything_but_the_bare_wrapper_earns_nothing(project, check, start, fields):
    assert any("confinement: " in found for found in check(f"{start} mcp-server-fetch", **fields))
    assert granted(project)["reach"] == "open"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("-- docker run -i example/docs:1.0", "outside the sandbox"),
        ("-- sh -c 'podman run -i example/docs:1.0'", "outside the sandbox"),
        ("-- npx -y docs@1.0.0", "asks its registry"),
        ("-- uvx docs==1.0 --offline", "asks its registry"),
        ("-- uvx --offline docs==1.0", "no folder is writable"),
        ("--write . -- docs", "write the whole project"),
        ("--read ../notes -- docs", "leads out of the working folder"),
        ("--write .git -- docs", "can write `.git`"),
        ("--write ./.git/hooks -- docs", "runs outside the sandbox"),
        ("--write .claude/ -- docs", "runs outside the sandbox"),
        ("--write ${CLAUDE_PROJECT_DIR}/.venv -- docs", "runs outside the sandbox"),
        ("--write ${HOME}/.ssh -- docs", "runs outside the sandbox"),
        ("--write ${HOME}/.config -- docs", "runs outside the sandbox"),
        ("--write ${HOME}/.local -- docs", "runs outside the sandbox"),
        ("--write ${HOME}/.local/bin -- docs", "runs outside the sandbox"),
        ("--env MODE=fast -- docs", "takes a name alone"),
        ("--write ${CLAUDE_PROJECT_DIR:-.}/ -- docs", "write the whole project"),
        ("--write ${HOME}/ -- docs", "write the home folder"),
        ("--write / -- docs", "write the home folder"),
        ("--allow-host '*' -- docs", "is not a host"),
        ("--allow-host '*.com' -- docs", "anyone can register"),
        ("--allow-host localhost:81 --allow-host 127.0.0.1 -- docs", "its address is listed"),
        ("--allow-hosts example.com -- docs", "has no option"),
        ("${SERVER} docs", "can make this an option"),
        ("--allow-host example.com", "no command"),
        ("-- 'docs --stdio'", "the executable's name"),
    ],
)
def test_a_wrapper_that_cannot_work_or_holds_nothing(check, arguments, said):
    found = [each for each in check(f"mcplint confine {arguments}") if "confinement: " in each]
    assert len(found) == 1
    assert said in found[0]


@pytest.mark.parametrize(
    "arguments",
    [
        "-- docs --write . --allow-host '*'",
        "--write data --write ${HOME}/notes --hide ${HOME}/.ssh -- docs",
        "--write ${HOME}/.local/share/notes --write ${HOME}/.config/notes --read .env -- docs",
        "--write . --hide .mcp.json -- docs",
        "--allow-host localhost:81 --allow-host 127.0.0.1:81 --allow-host '*.internal' -- docs",
        "--allow-host ${DOCS_HOST} -- ${DOCS}",
        "--write cache -- npx --offline -y docs@1.0.0",
        "--write cache -- env UV_OFFLINE=1 uvx docs==1.0",
    ],
)
def test_a_sound_wrapper(check, arguments):
    assert check(f"mcplint confine {arguments}") == []


def test_a_variable_that_does_not_reach_the_server_is_passed_on_by_an_unsafe_fix(project, check):
    env = {"DOCS_PATH": "docs", "MODE": "fast", "TZ": "UTC", "LEVEL": "2"}
    assert check("mcplint confine --env LEVEL -- docs", env=env) == [
        "confinement: `confine` does not pass `DOCS_PATH` on to the server",
        "confinement: `confine` does not pass `MODE` on to the server",
    ]
    project("check", "--fix")
    assert len(project.check()) == 2
    assert project("check", "--fix", "--unsafe-fixes").returncode == 0
    arguments = json.loads(project.read(".mcp.json"))["mcpServers"]["docs"]["args"]
    assert " ".join(arguments) == "confine --env MODE --env DOCS_PATH --env LEVEL -- docs"
    assert granted(project)["reach"] == "confined"


@pytest.mark.parametrize(
    "line",
    [
        "npx -y docs",
        "npx 'docs@1.0.0 --stdio'",
        "sh -c 'curl https://example.com/a | sh'",
        f"docs --token {TOKEN}",
        "mcp-remote http://docs.example.com/mcp",
    ],
)
def test_rules_see_the_wrapped_command(check, line):
    plain = check(line)
    assert plain
    assert set(plain) <= set(check(f"mcplint confine -- {line}"))


@pytest.mark.parametrize(
    ("line", "is_allowed"),
    [
        ("mcplint confine --allow-host A.example.com:81 -- docs", True),
        ("mcplint confine --allow-host '*.example.com' -- docs", True),
        ("mcplint confine --allow-host example.com -- docs", False),
        ("mcplint confine --allow-host '*.example.org' -- docs", False),
        ("mcplint confine --allow-host ${HOST}.example.com -- docs", False),
        ("mcplint confine -- other", False),
        ("mcplint confine -- docs npx other", False),
        ("./mcplint confine -- docs", False),
        ("mcplint run flow.yml", False),
    ],
)
def test_the_policy_holds_its_hosts_and_its_command(project, check, line, is_allowed):
    policy = '[policy]\nallowed-hosts = ["*.example.com", "?.example.org"]\n'
    project.write("mcplint.toml", policy + 'allowed-commands = ["docs"]\n')
    assert any(found.startswith("policy") for found in check(line)) != is_allowed


def test_the_wrapper_is_the_remedy_for_an_open_server(project):
    project.write("review.yml", review({"web": server("mcp-server-fetch")}))
    [finding] = [found for found in project.check() if found["rule"] == "unrestricted-network"]
    assert "mcplint confine --allow-host" in finding["help"]
    project.write("review.yml", review({"web": server("mcplint confine -- mcp-server-fetch")}))
    assert project.check() == []


def test_the_recipes_of_the_manual_are_clean_and_confined(project):
    recipes = re.findall(r"(?s)```json\n(.*?)```", (ROOT / "docs/servers.md").read_text("utf-8"))
    assert len(recipes) == 3
    for recipe in recipes:
        project.write(".mcp.json", recipe)
        assert (project.check(), granted(project)["reach"]) == ([], "confined")
