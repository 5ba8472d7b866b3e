"""`extend`, `[[overrides]]`, the schema, and configurations that are not in effect."""

import tomllib

import jsonschema
import pytest
from support.project import step

from mcplint import api
from mcplint.app.rules import all_rules
from mcplint.config.config_file import find_config
from mcplint.config.config_tables import KEYS
from mcplint.files.trees import open_trees

TILDE = {"mcpServers": {"a": {"command": "~/a"}}}
OUTSIDE = {"mcpServers": {"a": {"type": "http", "url": "https://a.example.org/mcp"}}}


def test_tables_merge_and_other_values_replace(project):
    project.write("org/first.toml", "rules.tilde-path = 'error'\npolicy.allowed-commands = []")
    project.write("org/base.toml", "extend = 'first.toml'\nexclude = ['a/']")
    project.write("mcplint.toml", "extend = 'org/base.toml'\npolicy.allowed-hosts = []")
    for folder in "ab":
        project.write(f"{folder}/.mcp.json", TILDE)
    found = [(f["rule"], f["severity"], f["path"]) for f in project.check()]
    assert found == [("policy", "error", "b/.mcp.json"), ("tilde-path", "error", "b/.mcp.json")]

    own = "exclude = ['b/']\nrules.policy = 'off'"
    project.write("mcplint.toml", f"extend = 'org/base.toml'\n{own}")
    assert project.found() == ["tilde-path a/.mcp.json:4"]


def test_a_base_is_read_from_the_same_commit(project):
    project.write("mcplint.toml", "extend = 'org/base.toml'")
    project.write("org/base.toml", "exclude = ['old/']")
    project.git("init")
    project.commit()
    project.write("org/base.toml", "exclude = ['new/']")
    with open_trees(str(project.root), "HEAD") as trees:
        config = find_config(trees.commit, all_rules())
    assert config.exclude == ("old/",)
    assert config.paths == (f"{project.root}/mcplint.toml", f"{project.root}/org/base.toml")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("extend = 'gone.toml'", "mcplint.toml:1:10: cannot read gone.toml"),
        ("extend = 'mcplint.toml'", "cycle: mcplint.toml > mcplint.toml"),
        ("extend = 'org/back.toml'", "cycle: mcplint.toml > org/back.toml > mcplint.toml"),
        ("extend = 'org/pyproject.toml'", "has no [tool.mcplint] table"),
        ("extend = ['a']", "a string"),
        ("enforce = ['polcy']", "Did you mean `policy`?"),
        ("enforce = 'policy'", "a list of strings"),
        ("baseline = 'gone.json'", "cannot read the baseline gone.json"),
        ("[overrides]\npath = 'a'", "two brackets"),
        ("[[overrides]]\nrules.policy = 'off'", "has no `path`"),
        ("[[overrides]]\npath = '../a'", "matches no file"),
        ("[[overrides]]\npath = 'a'\nexclude = []", "unknown key `exclude`"),
        ("[[ignore]]\nrule = 'policy'\nexpires = 'soon'", "a date such as"),
    ],
)
def test_a_configuration_that_cannot_be_used_is_named(project, text, told):
    project.write("org/back.toml", "extend = '../mcplint.toml'")
    project.write("org/pyproject.toml", "")
    project.write("mcplint.toml", text)
    with pytest.raises(api.Error) as raised:
        project.check()
    assert told in str(raised.value)


def test_later_overrides_win_key_by_key(project):
    project.write(
        "mcplint.toml",
        """
        rules.policy = "off"
        [[overrides]]
        path = "prod/"
        rules.policy = "warning"
        policy.allowed-hosts = ["*.example.com"]
        [[overrides]]
        path = "prod/old/"
        policy.allowed-hosts = ["*"]
        [[overrides]]
        path = "prod/core/"
        rules.policy = "error"
        """,
    )
    for folder in ("lab", "prod", "prod/old", "prod/core"):
        project.write(f"{folder}/.mcp.json", OUTSIDE)
    found = [(f["path"], f["severity"]) for f in project.check()]
    assert found == [("prod/.mcp.json", "warning"), ("prod/core/.mcp.json", "error")]


def test_an_override_holds_for_what_its_files_pull_in(project):
    project.write("mcplint.toml", "[[overrides]]\npath = 'prod/'\npolicy.allowed-commands = []")
    project.write("sub.yml", {"steps": [step("A", mcp_servers={"a": {"command": "a"}})]})
    assert project.found(select=["policy"]) == []
    project.write("prod/flow.yml", {"steps": [{"name": "B", "use_pipeline": "../sub.yml"}]})
    assert project.found(select=["policy"]) == ["policy sub.yml:6"]


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        ("pyproject.toml", "[tool.mcp-lint.policy]", "`[tool.mcp-lint]` is not read"),
        ("pyproject.toml", "[tool.mcp_lint]", "Did you mean `[tool.mcplint]`?"),
        ("pyproject.toml", "[tools.mcplint]", "Did you mean `[tool.mcplint]`?"),
        ("pyproject.toml", "[[mcplint.ignore]]", "Did you mean `[tool.mcplint]`?"),
        (".mcplint.toml", "", "Did you mean `mcplint.toml`?"),
        ("team/mcplint.toml", "", "team/mcplint.toml is not in effect"),
        ("team/pyproject.toml", "[tool.mcplint]", "team/pyproject.toml is not in effect"),
    ],
)
def test_a_configuration_that_is_not_in_effect_is_pointed_out(project, name, text, told):
    project.write("team/a/.mcp.json", OUTSIDE)
    project.write(name, text)
    result = project("check")
    assert (result.returncode, told in result.stderr) == (0, True), result.stderr


def test_other_tools_tables_and_a_base_are_not_pointed_out(project):
    project.write("team/.mcp.json", OUTSIDE)
    project.write("pyproject.toml", "[tool.cpplint]\n[tool.maturin]\n[tool.pylint.main]")
    project.write("team/pyproject.toml", "[tool.ruff]")
    assert project("check").stderr == ""
    project.write("mcplint.toml", "extend = 'team/mcplint.toml'")
    project.write("team/mcplint.toml", "")
    assert project("check").stderr == ""
    project.write("pyproject.toml", "[tool.mcplint]")
    assert "pyproject.toml is not in effect" in project("check").stderr


def test_the_schema_has_every_key_and_refuses_what_mcplint_refuses(project):
    schema = project("schema", "config").json
    jsonschema.Draft7Validator.check_schema(schema)
    assert set(schema["properties"]) == set(KEYS)
    validator = jsonschema.Draft7Validator(schema)
    good = "enforce = ['policy']\n[[ignore]]\nrule = 'policy'\nexpires = 2030-01-01"
    assert validator.is_valid(tomllib.loads(good))
    for bad in ("fail_on = 'note'", "rules.polcy = 'off'", "[[overrides]]", "policy.hosts = []"):
        assert not validator.is_valid(tomllib.loads(bad))
