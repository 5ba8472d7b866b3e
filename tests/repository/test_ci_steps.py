"""Executes the scripts of the GitHub action and the GitLab template in shallow clones.

Each installs mcplint once, in a test of its own. The other tests use the mcplint under test.
"""

import json
import re
import shlex
import subprocess
import sys

import pytest
import yaml
from support.project import MCPLINT, ROOT
from support.sampling import slow

ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())
INSTALL, CHECK, COMPARE = ACTION["runs"]["steps"]
TEMPLATE = yaml.safe_load((ROOT / "templates/mcplint.gitlab-ci.yml").read_bytes())
JOB = TEMPLATE["mcplint"]
LABEL = "mcplint-approved"

NOTES = {"notes": {"command": "notes-server"}}
WIDER = NOTES | {"proposed": {"command": "proposed-server"}}
UNRANKED = {"notes": {"command": "notes-server", "args": ["--colour=blue"]}}
FAULTY = {"notes": {"command": "~/notes-server"}}


class Change:
    """A branch that is behind main, their test merge, and a runner that checks one of them out."""

    def __init__(self, origin, folder):
        self.origin = origin
        self.temp = folder
        self.checkout = folder / "checkout"
        launcher = folder / "mcplint/bin/mcplint"
        launcher.parent.mkdir(parents=True)
        calls = shlex.quote(str(origin.records / "calls"))
        launcher.write_text(f'#!/bin/sh\necho "$1" >>{calls}\nexec {shlex.join(MCPLINT)} "$@"\n')
        launcher.chmod(0o755)
        (origin.bin / "python3").symlink_to(sys.executable)
        self.env = origin.env | {"PATH": f"{origin.bin}:/usr/bin:/bin"}

    def propose(self, servers, ref="topic", depth=1):
        origin = self.origin
        origin.write(".mcp.json", {"mcpServers": NOTES})
        origin.write("other/.mcp.json", {"mcpServers": {"dropped": {"command": "dropped-server"}}})
        self.fork = origin.commit()
        origin.write("other/.mcp.json", {"mcpServers": {"merged": {"command": "merged-server"}}})
        self.main = origin.commit()
        origin.git("switch", "--create", "topic", self.fork)
        origin.write(".mcp.json", {"mcpServers": servers})
        origin.commit()
        self.head = origin.commit()
        origin.git("switch", "--create", "merge", "main")
        origin.git("merge", "--no-ff", "--no-edit", "topic")
        options = [f"--depth={depth}"] if depth else []
        origin.git("clone", *options, "--branch", ref, f"file://{origin.root}", self.checkout)

    def cut_off(self):
        self.origin.git("-C", self.checkout, "remote", "set-url", "origin", self.temp / "gone")

    def bash(self, script, env):
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
        return subprocess.run(
            command, cwd=self.checkout, env=self.env | env, capture_output=True, text=True
        )

    def github(self, step, labels=(), action="labeled", **given):
        pull = {
            "base": {"sha": self.fork, "ref": "main"},  # it lags behind main, as GitHub's can
            "head": {"sha": self.head},
            "labels": [{"name": name} for name in labels],
        }
        event = {"action": action, "pull_request": pull, "label": {"name": [*labels, ""][0]}}
        (self.temp / "event.json").write_text(json.dumps(event))
        inputs = {name: spec["default"] for name, spec in ACTION["inputs"].items()}
        assert inputs["diff-ref"] == "${{ github.event.pull_request.base.sha }}"
        inputs["diff-ref"] = self.fork
        inputs |= {name.replace("_", "-"): value for name, value in given.items()}
        assert "${{" not in step["run"]
        env = {
            name: inputs[re.fullmatch(r"\$\{\{ inputs\.(\S+) \}\}", value)[1]]
            for name, value in step.get("env", {}).items()
        }
        runner = {
            "RUNNER_TEMP": self.temp,
            "GITHUB_EVENT_PATH": self.temp / "event.json",
            "GITHUB_STEP_SUMMARY": self.temp / "summary.md",
        }
        return self.bash(step["run"], runner | env)

    def gitlab(self, **variables):
        env = {"venv": self.temp / "mcplint", "CI_DEFAULT_BRANCH": "main"}
        return self.bash("\n".join(JOB["script"]), env | variables)

    def compare(self, host, labels=(), strict="", fail_on_widen=""):
        """The head of the branch, on either host."""
        if host == "github":
            return self.github(COMPARE, labels, strict=strict, fail_on_widen=fail_on_widen)
        return self.gitlab(
            CI_MERGE_REQUEST_DIFF_BASE_SHA=self.fork,
            CI_MERGE_REQUEST_LABELS=",".join(labels),
            MCPLINT_STRICT=strict,
            MCPLINT_FAIL_ON_WIDEN=fail_on_widen,
        )


@pytest.fixture
def change(repository, tmp_path):
    return Change(repository, tmp_path)


on_both_hosts = pytest.mark.parametrize("host", ["github", "gitlab"])


def assert_only_the_change_is_blamed(result):
    assert result.returncode == 1, result.stderr
    assert "`proposed`" in result.stdout
    assert "`merged`" not in result.stdout
    assert "`dropped`" not in result.stdout


@slow
def test_the_action_installs_mcplint(change, clone, installing):
    change.propose(NOTES)
    change.env = installing | {"GITHUB_ACTION_PATH": clone.root}
    (change.temp / "mcplint/bin/mcplint").unlink()
    installed = change.github(INSTALL)
    assert installed.returncode == 0, installed.stderr
    assert "no findings" in change.github(CHECK).stdout


@slow
@pytest.mark.xdist_group("wheel")
def test_the_template_installs_mcplint(change, wheel, installing):
    change.propose(NOTES)
    env = installing | {"MCPLINT_SOURCE": wheel, "TMPDIR": change.temp}
    result = change.bash("\n".join(JOB["before_script"] + JOB["script"]), env)
    assert (result.returncode, "no findings" in result.stdout) == (0, True), result.stderr


def test_one_check_gives_the_action_its_annotations_and_its_sarif(change):
    change.propose(FAULTY)
    result = change.github(CHECK, [LABEL], sarif_file="out dir/a.sarif")
    assert (result.returncode, change.origin.recorded("calls")) == (1, ["check"])
    assert "::warning title=mcplint (tilde-path),file=.mcp.json," in result.stdout
    assert json.loads((change.checkout / "out dir/a.sarif").read_text())["runs"][0]["results"]
    passed = change.github(CHECK, fail_on="error", paths=".mcp.json\nout dir\n")
    assert (passed.returncode, passed.stdout.startswith("::warning")) == (0, True)
    assert change.github(CHECK, paths="$(touch made)").returncode == 2
    assert not (change.checkout / "made").exists()


def test_the_template_writes_both_reports_and_no_label_waives_a_finding(change):
    change.propose(WIDER | FAULTY)
    result = change.compare("gitlab", [LABEL], strict="true")
    assert (result.returncode, "warning[tilde-path]" in result.stdout) == (1, True)
    assert sorted(change.origin.recorded("calls")) == ["check", "diff"]
    artifacts = JOB["artifacts"]
    [issue] = json.loads((change.checkout / artifacts["reports"]["codequality"]).read_text())
    assert issue["check_name"] == "tilde-path"
    assert "`proposed`" in (change.checkout / artifacts["paths"][0]).read_text()
    assert change.gitlab(MCPLINT_FAIL_ON="error").returncode == 0


def test_the_template_starts_no_pipeline_of_its_own():
    assert list(TEMPLATE) == ["mcplint"]
    assert {"rules", "only", "except"}.isdisjoint(JOB)


@pytest.mark.parametrize("depth", [1, None])
@pytest.mark.parametrize("ref", ["merge", "topic"])
def test_the_action_finds_the_base(change, ref, depth):
    change.propose(WIDER, ref, depth)
    assert_only_the_change_is_blamed(change.github(COMPARE, strict="true"))
    assert "`proposed`" in (change.temp / "summary.md").read_text()
    is_shallow = (change.checkout / ".git/shallow").exists()
    assert is_shallow == (ref == "merge" and depth == 1)


def test_a_head_that_is_itself_a_merge_is_not_taken_for_the_test_merge(change):
    change.propose(WIDER)
    origin = change.origin
    origin.git("switch", "topic")
    origin.git("merge", "--no-edit", "main")  # its first parent has the new server already
    change.head = origin.git("rev-parse", "HEAD")
    origin.git("-C", change.checkout, "fetch", "--depth=1", "origin", "topic")
    origin.git("-C", change.checkout, "checkout", "FETCH_HEAD")
    assert_only_the_change_is_blamed(change.github(COMPARE, strict="true"))


def test_the_action_takes_another_ref_as_it_is(change):
    change.propose(NOTES)
    result = change.github(COMPARE, strict="true", diff_ref="main")
    assert (result.returncode, "`dropped`" in result.stdout) == (1, True)


def test_a_checkout_without_the_pull_request_does_not_pass(change):
    change.propose(WIDER, "main")
    result = change.github(COMPARE, strict="true")
    assert (result.returncode, "Set ref on actions/checkout" in result.stdout) == (2, True)


@pytest.mark.parametrize("pipeline", ["branch", "merge request", "no diff base", "merged results"])
def test_the_template_finds_the_base(change, pipeline):
    change.propose(WIDER, "merge" if pipeline == "merged results" else "topic")
    target = {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main"}
    request = target | {"CI_MERGE_REQUEST_DIFF_BASE_SHA": change.fork}
    variables = {
        "branch": {"CI_COMMIT_BRANCH": "topic"},
        "merge request": request | {"CI_MERGE_REQUEST_TARGET_BRANCH_SHA": ""},
        "no diff base": target,
        "merged results": request | {"CI_MERGE_REQUEST_TARGET_BRANCH_SHA": change.main},
    }
    assert_only_the_change_is_blamed(change.gitlab(MCPLINT_STRICT="true", **variables[pipeline]))


def test_the_template_only_checks_the_default_branch(change):
    change.propose(WIDER, "main")
    result = change.gitlab(MCPLINT_STRICT="true", CI_COMMIT_BRANCH="main")
    assert (result.returncode, change.origin.recorded("calls")) == (0, ["check"])


@pytest.mark.parametrize("ref", ["topic", "merge"])
def test_a_widening_fails_the_action_unless_the_label_is_set_on_it(change, ref):
    change.propose(WIDER, ref)
    assert change.compare("github").returncode == 0
    refused = change.compare("github", [f"not-{LABEL}", f"{LABEL} later"], fail_on_widen="True")
    assert (refused.returncode, f"add the label {LABEL}" in refused.stdout) == (1, True)
    approved = change.compare("github", [LABEL, "bug"], strict="true")
    assert (approved.returncode, "`proposed`" in approved.stdout) == (0, True)


def test_the_label_does_not_outlive_a_push(change):
    change.propose(WIDER, depth=None)
    assert change.github(COMPARE, [LABEL], action="synchronize", strict="true").returncode == 1
    assert change.github(COMPARE, ["bug", LABEL], strict="true").returncode == 1
    change.head = change.origin.git("rev-parse", "topic~")  # the checkout has a later commit
    assert change.github(COMPARE, [LABEL], strict="true").returncode == 1


def test_no_label_approves_on_gitlab(change):
    change.propose(WIDER)
    assert change.compare("gitlab").returncode == 0
    assert change.compare("gitlab", [LABEL], strict="true").returncode == 1


@on_both_hosts
def test_only_the_strict_gate_fails_on_what_cannot_be_ranked(change, host):
    change.propose(UNRANKED)
    assert change.compare(host, fail_on_widen="true").returncode == 0
    assert change.compare(host, strict="true", fail_on_widen="true").returncode == 1
    assert change.compare(host, strict="yes").returncode == 2


@on_both_hosts
def test_the_strict_gate_passes_a_narrowing(change, host):
    change.propose({})
    assert change.compare(host, strict="true").returncode == 0


@pytest.mark.parametrize(
    ("host", "setting"), [("github", "fetch-depth: 0"), ("gitlab", "GIT_DEPTH")]
)
def test_a_base_that_cannot_be_fetched_says_what_to_set(change, host, setting):
    change.propose(WIDER)
    change.cut_off()
    gated = change.compare(host, [LABEL], strict="true")
    assert (gated.returncode, setting in gated.stdout) == (2, True)
    plain = change.compare(host)
    assert (plain.returncode, setting in plain.stdout) == (0, True)


def test_a_full_clone_needs_no_fetch(change):
    change.propose(WIDER, depth=None)
    change.cut_off()
    assert_only_the_change_is_blamed(change.github(COMPARE, strict="true"))
    assert_only_the_change_is_blamed(change.gitlab(MCPLINT_STRICT="true", CI_COMMIT_BRANCH="topic"))


def test_every_example_in_the_manual_is_strict():
    text = (ROOT / "docs/ci.md").read_text("utf-8") + (ROOT / "README.md").read_text("utf-8")
    examples = re.findall(r"(?s)```yaml\n(.*?)```", text)
    steps = [each for each in examples if "/mcplint@" in each or "MCPLINT_SOURCE" in each]
    assert steps
    assert all(re.search(r'strict: true|MCPLINT_STRICT: "true"', each) for each in steps)
