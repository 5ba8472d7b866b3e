"""Every rule against its fixtures and the examples in its manual."""

import shutil

import pytest
import regenerate
from support.project import ROOT

from mcplint.app.rules import all_rules

each_rule = pytest.mark.parametrize("rule", all_rules())


@each_rule
def test_bad_fixtures_give_the_expected_findings_and_fixes(rule):
    folder = ROOT / "fixtures" / rule
    stored = [folder / "expected.txt", *(p for p in folder.glob("fixed/**/*") if p.is_file())]
    fresh = regenerate.snapshots(rule)
    assert fresh == {path: path.read_text("utf-8") for path in stored}
    assert f"[{rule}]" in fresh[folder / "expected.txt"]


@each_rule
def test_good_fixtures_pass_every_rule(project, rule):
    shutil.copytree(ROOT / "fixtures" / rule / "good", project.root, dirs_exist_ok=True)
    result = project("check", "--format", "json")
    assert result.returncode == 0, result.stdout
    assert result.json["files"]
    assert rule not in [finding["rule"] for finding in result.json["findings"]]


@each_rule
def test_the_examples_in_the_manual_hold(project, rule):
    for verdict in ("bad", "good"):
        for example in all_rules()[rule].examples():
            if example.verdict == verdict:
                project.write(example.file, example.text)
        result = project("check", "--format", "json")
        rules = [finding["rule"] for finding in result.json["findings"]]
        assert (rule in rules) == (verdict == "bad")
    assert result.returncode == 0


def test_rules_lists_them_and_explain_prints_a_manual(project):
    listing = project("rules").stdout
    listed = [line.split()[0] for line in listing.splitlines() if line.startswith("  ")]
    assert sorted(listed) == list(all_rules())
    assert "\n\nSecrets:\n  forbidden-env " in listing
    manual = project("explain", "empty-tools").stdout
    assert manual.startswith("empty-tools (warning)\n\n`tools: []` grants every tool")
    assert "Bad, in review.yml:" in manual


def test_an_unknown_rule_gets_a_suggestion(project):
    slips = [["explain", "empty-tool"], ["explain", "empty"], ["check", "--select", "empty-tool"]]
    for arguments in slips:
        result = project(*arguments)
        assert result.returncode == 2
        assert "Did you mean `empty-tools`?" in result.stderr


def test_the_rules_that_always_stop_a_run_are_the_promised_ones():
    assert {rule.id for rule in all_rules().values() if rule.stops_a_launch} == {
        *("syntax", "input-limit", "duplicate-key", "schema", "server-name", "transport"),
        "unlocked-grant",
        *("forbidden-env", "unresolved-variable", "invalid-grant", "missing-file"),
        "malicious-package",
    }
