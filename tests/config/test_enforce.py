"""Every way in which an enforced rule could be lowered or lost."""

import json

import pytest
from support.project import ROOT, review, step

from mcplint import api

BASE = "enforce = ['policy']\n[policy]\nallowed-hosts = ['*.example.com']\n"
EXTEND = "extend = 'org/base.toml'\n"
OUTSIDE = {"url": "https://docs.example.org/mcp", "tools": ["search"]}
FILE = "team/review.yml"


@pytest.fixture
def project(project):
    project.write("org/base.toml", BASE)
    project.write("mcplint.toml", EXTEND)
    project.write(FILE, review({"docs": OUTSIDE}))
    return project


def assert_fails(project, *flags, **options):
    result = project("check", *flags, **options)
    assert (result.returncode, "error[policy]" in result.stdout) == (1, True), result.printed


def assert_does_not_start(project, *flags):
    for command in ("render", "run"):
        result = project(command, FILE, *flags)
        assert (result.returncode, "[policy]" in result.stderr) == (1, True), result.printed


@pytest.mark.parametrize(
    "text",
    [
        "enforce = []",
        "rules.policy = 'off'",
        "rules.policy = 'note'",
        "fail-on = 'error'\nrules.policy = 'warning'",
        "policy.allowed-hosts = ['*']",
        "exclude = ['team/']",
        "exclude = ['*']",
        "[[overrides]]\npath = 'team/'\nrules.policy = 'off'",
        "[[overrides]]\npath = 'team/'\nrules.policy = 'note'",
        "[[overrides]]\npath = 'team/'\npolicy.allowed-hosts = ['*']",
        "[[ignore]]\nrule = 'policy'",
        "enforce = ['policy']\n[[ignore]]\nrule = 'policy'",
    ],
)
@pytest.mark.parametrize("name", ["mcplint.toml", "middle.toml"])
def test_no_setting_of_an_extending_file_lowers_it(project, text, name):
    project.write("mcplint.toml", "extend = 'middle.toml'")
    project.write(name, EXTEND + text)
    assert_fails(project)
    assert_does_not_start(project)


@pytest.mark.parametrize(
    "flags", [["--ignore", "policy"], ["--select", "tilde-path"], ["--fix"], ["team"], [FILE]]
)
def test_no_flag_loses_it(project, flags):
    assert_fails(project, *flags)


@pytest.mark.parametrize(("own", "flags"), [("fail-on = 'error'", []), ("", ["--fail-on=error"])])
def test_no_higher_threshold_lets_it_pass(project, own, flags):
    project.write("org/base.toml", "fail-on = 'warning'\nrules.policy = 'warning'\n" + BASE)
    project.write("mcplint.toml", EXTEND + own)
    result = project("check", *flags)
    assert (result.returncode, "enforced by org/base.toml" in result.stderr) == (1, True)
    assert 'failures="1"' in project("check", "--format", "junit", *flags).stdout
    assert_does_not_start(project, *flags)


def test_it_is_as_severe_as_its_file_says_and_can_be_raised(project):
    project.write("org/base.toml", "rules.policy = 'note'\n" + BASE)
    project.write("mcplint.toml", EXTEND + "rules.policy = 'off'")
    assert [f["severity"] for f in project.check(select=["policy"])] == ["note"]
    project.write("mcplint.toml", EXTEND + "rules.policy = 'error'")
    assert_fails(project)


def test_its_own_file_cannot_switch_it_off(project):
    project.write("org/base.toml", "rules.policy = 'off'\n" + BASE)
    assert_fails(project)


def test_a_comment_does_not_waive_it_and_is_told_so(project):
    text = project.read(FILE).replace("docs:", "docs: # mcplint: ignore[policy] ours")
    project.write(FILE, text)
    assert_fails(project)
    assert_does_not_start(project)
    [note] = [f for f in project.check() if f["rule"] == "unused-suppression"]
    assert "org/base.toml" in note["help"]


def test_no_baseline_waives_it(project):
    project.write("free.toml", BASE.replace("'policy'", ""))
    assert project("check", "--config=free.toml", "--write-baseline=old.json").returncode == 0
    assert_fails(project, "--baseline=old.json")
    project.write("mcplint.toml", EXTEND + "baseline = 'old.json'")
    assert_fails(project)
    assert_fails(project, "--write-baseline=new.json")
    assert "policy" not in {e["rule"] for e in json.loads(project.read("new.json"))["findings"]}


def test_the_enforcing_files_own_exceptions_hold(project):
    waiver = "[[ignore]]\nrule = 'policy'\nserver = 'docs'\n"
    project.write("org/base.toml", "exclude = ['vendor/']\n" + BASE + waiver)
    project.write("vendor/review.yml", review({"other": OUTSIDE}))
    project.write("mcplint.toml", EXTEND + "[[ignore]]\nrule = 'tilde-path'")
    assert project.found(select=["policy"]) == []


def test_both_policies_apply(project):
    project.write("mcplint.toml", EXTEND + "policy.allowed-hosts = ['a.example.*']")
    hosts = ["a.example.com", "b.example.com", "a.example.org"]
    servers = {host[::6]: {"url": f"https://{host}"} for host in hosts}
    project.write(FILE, review(servers))
    assert project.found(select=["policy"]) == [f"policy {FILE}:6", f"policy {FILE}:8"]


def test_an_excluded_file_meets_only_the_enforced_rules_and_is_not_fixed(project):
    project.write("org/base.toml", "enforce = ['transport']")
    project.write("mcplint.toml", EXTEND + "exclude = ['team/', 'old/']")
    servers = {"a": {"url": "https://a.example.com/mcp"}, "b": {"command": "~/b"}}
    before = project.write("old/.mcp.json", {"mcpServers": servers}).read_text()
    assert [f["rule"] for f in project.check()] == ["transport"]
    assert project("check", "--fix").returncode == 1
    assert project.read("old/.mcp.json") == before


@pytest.mark.parametrize(
    "text", ["rules.syntax = 'off'", "exclude = ['.mcp.json']", "[[ignore]]\nrule = 'syntax'"]
)
def test_a_file_cannot_escape_by_being_unreadable(project, text):
    project.write("mcplint.toml", EXTEND + text)
    project.write(".mcp.json", "{")
    assert "syntax .mcp.json:1" in project.found(ignore=["syntax"])


@pytest.mark.parametrize("text", ["", "extend = '../mcplint.toml'\n[[ignore]]\nrule = 'policy'"])
def test_a_nearer_configuration_does_not_undo_it(project, text):
    project.write("team/mcplint.toml", text)
    assert_fails(project, cwd="team")
    assert_does_not_start(project)


def test_the_hook_checks_excluded_files_and_follows_a_change_to_the_base(project):
    project.write("mcplint.toml", EXTEND + "exclude = ['team/']")
    project.git("init")
    project.commit()
    assert_fails(project, "--changed", FILE)
    assert_fails(project, "--changed", "org/base.toml")
    assert project("check", "--changed").returncode == 0


def test_an_input_meets_the_enforced_policy(project):
    project.write("mcplint.toml", EXTEND + "policy.allowed-hosts = ['*']")
    servers = {"a": {"command": "npx", "args": ["mcp-remote@1.0.0", "https://{{host}}/mcp"]}}
    steps = [step("A", mcp_servers=servers, allowed_tools=["mcp__a__search"])]
    project.write("flow.yml", {"inputs": {"host": None}, "steps": steps})
    assert api.render("flow.yml", root=project.root, inputs={"host": "a.example.com"})["sessions"]
    with pytest.raises(api.Error, match="does not pass"):
        api.render("flow.yml", root=project.root, inputs={"host": "a.example.org"})


def test_no_rule_reads_the_policy_past_overrides_and_enforce():
    texts = {path.name: path.read_text() for path in (ROOT / "rules").rglob("*.py")}
    assert "context.policies" in "".join(texts.values())
    assert [name for name, text in texts.items() if "config.policy" in text] == []
