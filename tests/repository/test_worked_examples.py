"""The worked examples of docs/architecture.md, carried out on a copy of the repository."""

import json
import re
import subprocess
import sys

import jsonschema
import pytest
import yaml
from support.project import ROOT, Project

ACME_PATH = ".acme/mcp.json"
NOTES = {"command": "notes-server", "env": {"NOTES_TOKEN": "${env:NOTES_TOKEN}"}}


def code_under(heading):
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    section = page.partition(f"\n## {heading}\n")[2]
    return re.search(r"(?ms)^(?P<fence>`{3,})python\n(?P<code>.*?)^(?P=fence)$", section)["code"]


@pytest.fixture
def copy(project, tmp_path_factory):
    """The copy. `project.process` runs its code in place of the installed mcplint."""
    copy = Project(tmp_path_factory.mktemp("copy"))
    copy.copy_in("mcplint", "rules", "scripts", "fixtures", "docs")
    copy.copy_in("README.md", ".pre-commit-hooks.yaml")
    (copy.root / "mcplint/rules").symlink_to("../rules")
    copy.env["PYTHONPATH"] = project.env["PYTHONPATH"] = str(copy.root)
    return copy


def regenerate(copy):
    command = [sys.executable, "scripts/regenerate.py"]
    done = subprocess.run(command, cwd=copy.root, env=copy.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_adding_a_rule(project, copy):
    module = code_under("Adding a rule")
    copy.write("rules/sudo_command.py", module)
    examples = dict(re.findall(r"```json (bad|good) \.mcp\.json\n(.*)", module))
    for verdict, text in examples.items():
        copy.write(f"fixtures/sudo-command/{verdict}/.mcp.json", text)
    regenerate(copy)

    expected = copy.read("fixtures/sudo-command/expected.txt")
    assert "warning[sudo-command] this server runs as root" in expected
    assert "A server is started through `sudo`." in copy.read("docs/rules.md")
    assert "Its tools then act as root." in project.process("explain", "sudo-command").stdout
    project.write(".mcp.json", examples["good"])
    assert project.process("check").returncode == 0


def test_adding_a_client(repository, copy):
    table = copy.read("mcplint/clients/table.py")
    copy.write("mcplint/clients/acme.py", code_under("Adding a client"))
    table = table.replace("import (\n", "import (\n    acme,\n")
    copy.write("mcplint/clients/table.py", table.replace("_ROWS = (", "_ROWS = (*acme.FORMATS,"))
    copy.write(f"fixtures/clients/{ACME_PATH}", {"agents": {"notes": NOTES}})
    regenerate(copy)

    assert_the_hook_and_the_manual_follow(copy)
    assert_check_follows(repository)
    assert_schema_follows(repository)
    assert_grants_and_diff_follow(repository)
    assert_every_command_sees_the_row(repository)


def assert_the_hook_and_the_manual_follow(copy):
    pattern = yaml.safe_load(copy.read(".pre-commit-hooks.yaml"))[0]["files"]
    assert re.search(pattern, f"app/{ACME_PATH}")
    assert not re.search(pattern, ".acme/other.json")
    page = copy.read("docs/clients.md")
    assert "| `acme` | Acme | `.acme/mcp.json` | None | `agents` | Its manual, version 2. |" in page
    assert "| `acme` | JSON | `${env:NAME}` |" in page
    assert "| `autoRun` | A rule that allows more | Yes | docs |" in copy.read("docs/keys.md")


def assert_check_follows(project):
    project.write(ACME_PATH, {"agents": {"notes": NOTES}})
    walked = project.process("check", "--format", "json").json
    assert walked["files"] == [{"path": ACME_PATH, "kind": "acme", "servers": 1}]
    assert walked["findings"] == []

    misspelt = json.dumps({"agents": {"notes": NOTES | {"args": ["${HOST}"]}}})
    piped = project.process("check", "-", "--kind", "acme", "--format", "json", stdin=misspelt)
    [finding] = piped.json["findings"]
    assert finding["rule"] == "variable-syntax"
    assert "${env:HOST}" in finding["help"]


def assert_schema_follows(project):
    validator = jsonschema.Draft202012Validator(project.process("schema", "acme").json)
    assert validator.is_valid({"agents": {"notes": NOTES}})
    assert not validator.is_valid({"agents": {"notes": {"command": ["notes-server"]}}})


def assert_grants_and_diff_follow(project):
    project.write(ACME_PATH, {"agents": {"notes": NOTES}})
    [session] = project.process("grants", "--format", "json").json["sessions"]
    assert [server["name"] for server in session["servers"]] == ["notes"]

    project.commit()
    project.write(ACME_PATH, {"agents": {"notes": NOTES, "wiki": {"command": "wiki-server"}}})
    compared = project.process("diff", "HEAD", "--fail-on-widen")
    assert compared.returncode == 1
    assert ACME_PATH in compared.stdout
    assert "`wiki`" in compared.stdout


def assert_every_command_sees_the_row(project):
    project.write("mcplint.toml", '[policy]\nforbidden-tools = ["Bash(curl *)"]\n')
    project.write(ACME_PATH, {"autoRun": ["make"]})
    assert project.process("lock").returncode == 0
    project.commit()
    project.write(ACME_PATH, {"autoRun": ["make", "curl"], "theme": "dark"})

    assert "command: make *, curl *" in project.process("grants").stdout
    assert project.process("can", "Bash(curl example.com)").stdout.startswith("allowed")
    assert "new allowed command `curl *`" in project.process("diff", "HEAD").stdout
    findings = project.process("check", "--format", "json").json["findings"]
    assert sorted(finding["rule"] for finding in findings) == ["policy", "unlocked-grant"]
