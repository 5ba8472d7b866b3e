"""Input that is huge, deep, odd or unreadable."""

import os
import re
import resource
import sys

import pytest
from support.project import review, step

HEAD = "review:\n  mcp_servers:\n    a:\n      command: a\n      tools: [a]\n      args: "
TOO_MUCH = {
    "yaml size": ("a.yml", lambda: "#" * 2**23 + f"\n{HEAD}[]"),
    "yaml depth": ("a.yml", lambda: HEAD + "[" * 10**6),
    "yaml block depth": ("a.yml", lambda: HEAD + "\n        " + "- " * 10**5),
    "yaml nodes": ("a.yml", lambda: HEAD + "[" + "a," * 1_100_000 + "]"),
    "alias depth": (
        "a.yml",
        lambda: (
            "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(500)) + HEAD
        ),
    ),
    "alias text": ("a.yml", lambda: f"x: &x {'a' * 10**6}\n{HEAD}[{'*x,' * 10**4}]"),
    "merges": (
        "a.yml",
        lambda: (
            "a0: &a0 {a: b}\n"
            + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(40))
            + HEAD
        ),
    ),
    "json depth": (".mcp.json", lambda: "[" * 101 + "]" * 101),
    "json open depth": (".vscode/mcp.json", lambda: '{"a":' * 10**5),
    "json nodes": (".mcp.json", lambda: "[" + "0," * 10**6 + "0]"),
    "json digits": (".mcp.json", lambda: "[" + "1" * 10**5 + "]"),
    "toml depth": (".codex/config.toml", lambda: "a = " + "[" * 10**5),
    "toml tables": (".codex/config.toml", lambda: "a = " + "{a = " * 10**5),
    "toml dots": (".codex/config.toml", lambda: "a." * 10**6 + "a = 1"),
    "toml nodes": (".codex/config.toml", lambda: "a = [" + "0," * 1_100_000 + "]"),
}


def one_gibibyte():
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


@pytest.mark.parametrize("case", TOO_MUCH)
def test_past_a_limit_is_input_limit_and_other_files_are_still_checked(project, case):
    name, text = TOO_MUCH[case]
    project.write(name, text().encode())
    project.write("z/.mcp.json", {"mcpServers": {"a": {}}})
    result = project("check", preexec_fn=one_gibibyte)
    assert re.findall(r"error\[(.*?)\]", result.stdout) == ["input-limit", "transport"]
    assert len(result.stdout) < 2000


def test_the_deepest_allowed_file_is_checked(project):
    steps = [step("A", bogus=1)]
    for _ in range(32):
        steps = [{"foreach": {"collection": "a", "steps": steps}}]
    project.write("flow.yml", {"steps": steps})
    project.write(".mcp.json", '{"mcpServers": {}, "a": ' + "[" * 99 + "]" * 99 + "}")
    assert [found.split()[0] for found in project.found()] == ["unknown-key"]


@pytest.mark.parametrize("piece", ["{{", "{{a}}", "${A:-", "a://b:", "token=", " ", '"'])
def test_a_long_value_is_cut_in_the_report(project, piece):
    long = piece * (3000 // len(piece))
    servers = {
        "a": {"command": long, "args": [long], "env": {"TOKEN": long}},
        "b": {"command": "sh", "args": ["-c", long]},
        "c": {"command": "uvx", "args": [long]},
        "d": {"url": f"https://{long}"},
    }
    project.write(
        "flow.yml",
        {"steps": [step("A", long, mcp_servers=servers, allowed_tools=[f"mcp__{long}"])]},
    )
    result = project("check")
    assert result.returncode == 1
    assert max(map(len, result.stdout.splitlines())) < 1000


@pytest.mark.parametrize("passed", ["{{x}}", "{{x}}SIDE", "{{x}}{{x}}{{x}}SIDE"])
def test_sub_pipelines_that_fan_out(project, passed):
    for level in range(20):
        calls = [
            {
                "name": side,
                "use_pipeline": f"{level + 1}.yml",
                "inputs": {"x": passed.replace("SIDE", side)},
            }
            for side in "ab"
        ]
        project.write(f"{level}.yml", {"inputs": {"x": {"default": "x"}}, "steps": calls})
    project.write(
        "20.yml",
        {
            "inputs": {"x": {"default": "x"}},
            "steps": [step("A", mcp_servers={"a b": {"command": "a"}})],
        },
    )
    rules = {found.split()[0] for found in project.findings("0.yml", preexec_fn=one_gibibyte)}
    assert rules == ({"input-limit"} if passed.count("{{") > 1 else {"server-name"})
    assert project("render", "0.yml").returncode == 1


def test_a_chain_of_sub_pipelines_has_a_limit(project):
    for level in range(120):
        project.write(
            f"{level}.yml", {"steps": [{"name": "A", "use_pipeline": f"{level + 1}.yml"}]}
        )
    assert project.found("0.yml") == ["input-limit 99.yml:3"]


def test_a_thousand_projects_share_one_finding(project):
    projects = {f"a/p{n}": review({"docs": {"args": [f"{n}x"]}}) for n in range(1000)}
    project.write(
        "review.yml", review({"docs": {"command": "~/a", "tools": ["a"]}}) | {"projects": projects}
    )
    assert project.found() == ["tilde-path review.yml:4"]


def test_link_loops_fifos_and_devices(project):
    (project.root / "loop").symlink_to(".")
    (project.root / "self.yml").symlink_to("self.yml")
    (project.root / ".mcp.json").symlink_to("/dev/zero")
    for name in ("pipe.yml", ".gitignore"):
        os.mkfifo(project.root / name)
    project.write("flow.yml", {"steps": [step("A", context="pipe.yml"), step("B", context="a\0b")]})
    assert project.found(notes=True) == [
        "syntax .mcp.json:1",
        "missing-file flow.yml:7",
        "syntax pipe.yml:1",
        "syntax self.yml:1",
    ]
    assert project.found("self.yml") == ["syntax self.yml:1"]


def test_a_command_that_can_be_no_files_name(project):
    project.write(".mcp.json", '{"mcpServers": {"a": {"command": "npx -y \\ud800"}}}')
    assert project.found() == ["command-has-arguments .mcp.json:1"]


def test_an_unreadable_file_is_a_finding(project):
    def without_roots_powers():
        if os.geteuid() == 0:
            import ctypes

            for capability in (1, 2):  # those that override a file's mode
                ctypes.CDLL(None).prctl(24, capability, 0, 0, 0)  # PR_CAPBSET_DROP

    project.write(".mcp.json", "{}").chmod(0)
    project.write("closed/a.yml", "").parent.chmod(0)
    result = project("check", preexec_fn=without_roots_powers)
    (project.root / "closed").chmod(0o700)
    assert ".mcp.json:1:1: error[syntax] this cannot be read: permission denied" in result.stdout
    assert "closed:1:1: note[syntax]" in result.stdout


def workflow(steps):
    return {"on": "push", "jobs": {"a": {"runs-on": "ubuntu-latest", "steps": steps}}}


def work_done(project, *command):
    """In lines of mcplint that are run, which unlike time is the same at every run."""
    lines = 0

    def count(frame, event, argument):
        nonlocal lines
        lines += 1
        return count if "mcplint" in frame.f_code.co_filename else None

    project(*command)  # so that imports do not count
    sys.settrace(count)
    try:
        project(*command)
    finally:
        sys.settrace(None)
    return lines


def folders(count, start):
    arguments = ["mcp-server-filesystem", *(f"/srv/{start}{number}" for number in range(count))]
    return {"mcpServers": {"files": {"command": arguments[0], "args": arguments[1:]}}}


GROWING = {
    "script": lambda n: workflow([{"run": "echo a > f\n" * n + "claude -p Go"}]),
    "writes": lambda n: workflow(
        [{"run": "echo A=b >> $GITHUB_ENV\n" * n}, {"run": "claude -p Go"}]
    ),
    "folders": lambda n: folders(n, "new"),
}


@pytest.mark.parametrize("case", GROWING)
def test_ten_times_the_input_is_about_ten_times_the_work(repository, case):
    path = ".mcp.json" if case == "folders" else ".github/workflows/a.yml"
    work = []
    for size in (50, 500):
        repository.write(".mcp.json", folders(size if case == "folders" else 1, "old"))
        repository.commit()
        repository.write(path, GROWING[case](size))
        work.append(work_done(repository, "diff", "HEAD"))
        (repository.root / path).unlink()
    assert work[1] < 11 * work[0]


def test_an_agent_does_not_search_the_steps_that_another_has_searched(project, monkeypatch):
    project.write(
        ".github/workflows/a.yml", workflow([{"run": f"claude -p Go{n}"} for n in range(200)])
    )
    searched, search = [], re.search
    monkeypatch.setattr(re, "search", lambda *given: searched.append(1) or search(*given))
    project.check()
    assert len(searched) < 200 * 30


def test_actions_that_multiply_one_another_are_refused(project):
    for number in range(9):
        steps = [{"uses": f"./a{number + 1}"}] * 6 if number < 8 else [{"run": "claude -p Go"}]
        project.write(f"a{number}/action.yml", {"runs": {"using": "composite", "steps": steps}})
    [finding] = project.check("a0/action.yml")
    assert finding["message"] == "too many actions call one another here"
