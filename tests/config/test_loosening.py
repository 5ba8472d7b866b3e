"""Which differences between two configurations are shown to only tighten."""

from typing import NamedTuple

import pytest

from mcplint.app.rules import all_rules
from mcplint.config.config_file import find_config
from mcplint.config.loosening import config_changes
from mcplint.config.settings import Config
from mcplint.files.disk import Disk

HOSTS = "policy.allowed-hosts"
IGNORE = "[[ignore]]\nrule = 'policy'\n"
PROD = "[[overrides]]\npath = 'prod/'\n"
LAB = "[[overrides]]\npath = 'lab/'\n"


def read(project, text, base=""):
    project.write("mcplint.toml", text)
    project.write("base.toml", base)
    return find_config(Disk(str(project.root)), all_rules())


def verdicts(before, after):
    return [(change.key, change.tightens) for change in config_changes(before, after)]


@pytest.mark.parametrize(
    ("key", "loose", "strict"),
    [
        (HOSTS, "", f"{HOSTS} = ['a']"),
        (HOSTS, f"{HOSTS} = ['a', 'b']", f"{HOSTS} = ['a']"),
        (HOSTS, f"{HOSTS} = ['*']", f"{HOSTS} = ['*.example.com']"),
        (HOSTS, f"{HOSTS} = ['*.example.com']", f"{HOSTS} = ['a.example.com']"),
        ("policy.forbidden-env", "", "policy.forbidden-env = ['A']"),
        ("exclude", "exclude = ['a']", ""),
        ("exclude", "exclude = ['a', 'b', '!a/c']", "exclude = ['a', '!a/c']"),
        ("fail-on", "fail-on = 'error'", ""),
        ("fail-on", "", "fail-on = 'warning'"),
        ("baseline", "baseline = 'known.json'", ""),
        ("enforce", "", "enforce = ['policy']"),
        ("rules.policy", "rules.policy = 'off'", ""),
        ("rules.policy", "rules.policy = 'note'", "rules.policy = 'warning'"),
        ("rules.tilde-path", "", "rules.tilde-path = 'error'"),
        ("ignore", IGNORE, ""),
        ("ignore", IGNORE, IGNORE + "expires = 2030-01-01"),
        (f"overrides.{HOSTS}", "", f"{PROD}{HOSTS} = ['a']"),
        (f"overrides.{HOSTS}", f"{PROD}{HOSTS} = ['a', 'b']", f"{PROD}{HOSTS} = ['a']"),
        ("overrides.rules.policy", f"{LAB}rules.policy = 'off'", ""),
    ],
)
def test_what_tightens_one_way_does_not_the_other_way(project, key, loose, strict):
    before, after = read(project, loose), read(project, strict)
    assert verdicts(before, after) == [(key, True)]
    assert verdicts(after, before) == [(key, False)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "rules.policy = 'warning'"),
        ("exclude = ['a', '!a/b']", "exclude = ['!a/b', 'a']"),
        ("exclude = ['a', '!a/b']", "exclude = ['a']"),
        ("policy.allowed-packages = ['a*']", "policy.allowed-packages = ['a/b']"),
        ("policy.allowed-commands = ['a/*']", "policy.allowed-commands = ['a/..']"),
        (f"{HOSTS} = ['a']", f"{HOSTS} = ['a']\n{LAB}{HOSTS} = ['b']"),
        (
            f"{PROD}rules.policy = 'error'\n{LAB}rules.policy = 'off'",
            f"{LAB}rules.policy = 'off'\n{PROD}rules.policy = 'error'",
        ),
        (
            "enforce = ['policy']\nrules.policy = 'off'",
            "enforce = ['policy']\nrules.policy = 'note'",
        ),
    ],
)
def test_what_is_not_proved_does_not_tighten(project, before, after):
    [change] = config_changes(read(project, before), read(project, after))
    assert not change.tightens


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{HOSTS} = ['a', 'b']", "# Ours.\n[policy]\nallowed-hosts = ['b', 'a']"),
        ("exclude = ['a', 'b']", "exclude = ['b', 'a']"),
        (IGNORE + "reason = 'a'", IGNORE + "reason = 'b'"),
        ("", "[policy]\nforbidden-env = []"),
        (
            f"{PROD}{HOSTS} = []\n{LAB}rules.policy = 'off'",
            f"{LAB}rules.policy = 'off'\n{PROD}{HOSTS} = []",
        ),
    ],
)
def test_layout_is_no_change(project, before, after):
    assert config_changes(read(project, before), read(project, after)) == []


def test_a_setting_that_moves_into_a_base_is_no_change(project):
    text = f"enforce = ['policy']\n{HOSTS} = ['a']\n{IGNORE}"
    alone, extending = read(project, text), read(project, "extend = 'base.toml'", text)
    assert config_changes(alone, extending) == config_changes(extending, alone) == []


def test_an_enforcing_base_counts_where_the_extending_file_hides_it(project):
    own = f"extend = 'base.toml'\n{HOSTS} = ['*']"
    before = read(project, own, f"enforce = ['policy']\n{HOSTS} = ['a']")
    after = read(project, own, f"enforce = ['policy']\n{HOSTS} = ['a', 'b']")
    [change] = config_changes(before, after)
    assert change[:4] == (HOSTS, '["a"]', '["a", "b"]', False)
    assert change.span.place == "base.toml:2:8"
    on_its_own = read(project, f"enforce = ['policy']\n{HOSTS} = ['*']")
    assert verdicts(before, on_its_own) == [(HOSTS, False)]


def test_a_field_that_nobody_thought_of_does_not_tighten():
    Later = NamedTuple("Later", [*Config.__annotations__.items(), ("new_key", int)])
    Later.honours = Config.honours
    before, after = Later(*Config("/"), 1), Later(*Config("/"), 2)
    assert verdicts(before, after) == [("new-key", False)]
