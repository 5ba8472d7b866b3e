"""What docs/commands.md promises."""

import os
import re
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.project import ROOT, TOKEN, Project, review, step

from mcplint import api

NOTES = {"command": "notes", "args": ["~/notes", "{{topic}}"], "env": {"NOTES_TOKEN": TOKEN}}
DOCS = {"command": "docs", "tools": ["search"]}


@pytest.fixture
def changed(repository):
    """Files with findings and a secret, none of which is in the last commit."""
    repository.commit()
    first = step("A", mcp_servers={"notes": NOTES}, allowed_tools=["mcp__notes"])
    inputs = {"topic": {"default": "tea"}}
    repository.write("flow.yml", {"inputs": inputs, "steps": [first, step("B")]})
    repository.write("review.yml", {"projects": {"shop/api": review({"docs": DOCS})}})
    repository.write("servers.txt", '{"servers": {"a": {}}}')
    repository.write("other.toml", 'exclude = ["flow.yml"]')
    repository("check", "flow.yml", "--write-baseline", "baseline.json")
    return repository


def as_flags(options):
    flags = []
    for name, value in options.items():
        if name == "inputs":
            flags += [f"--input={key}={text}" for key, text in value.items()]
        elif value is True:
            flags.append(f"--{name.replace('_', '-')}")
        else:
            flags.append(f"--{name}={value}")
    return flags


@pytest.mark.parametrize(
    ("command", "arguments", "options"),
    [
        ("check", [], {}),
        ("check", ["flow.yml"], {"select": "tilde-path"}),
        ("check", [], {"ignore": "tilde-path", "inputs": {"topic": "~/a"}}),
        ("check", [], {"baseline": "baseline.json"}),
        ("check", [], {"config": "other.toml"}),
        ("check", ["servers.txt"], {"kind": "vscode"}),
        ("grants", [], {}),
        ("grants", ["flow.yml"], {"step": "A"}),
        ("grants", ["review.yml"], {"project": "shop/api"}),
        ("diff", ["HEAD"], {}),
        ("diff", ["HEAD", "review.yml"], {}),
        ("render", ["flow.yml"], {"step": "B", "model": "a-model", "claude": "bin/claude"}),
        ("render", ["flow.yml"], {"inputs": {"topic": "coffee"}}),
        ("render", ["flow.yml"], {"show_secrets": True}),
        ("render", ["review.yml"], {"project": "shop/api", "prompt": "Go", "directory": "."}),
    ],
)
def test_a_function_quietly_returns_what_its_command_prints(
    changed, capfd, monkeypatch, command, arguments, options
):
    if command == "render":
        changed.write("mcplint.toml", '[rules]\nhardcoded-secret = "off"')
    printed = changed(command, *arguments, *as_flags(options), "--format", "json")
    if command == "render":
        options = options | {"environ": changed.env}
    with monkeypatch.context() as patch:
        patch.setattr(os, "chdir", lambda path: pytest.fail("the working directory was changed"))
        returned = getattr(api, command)(*arguments, root=changed.root, **options)
    assert returned == printed.json
    assert (TOKEN in repr(returned)) == ("show_secrets" in options)
    assert capfd.readouterr() == ("", "")


def test_paths_are_one_or_several_and_the_root_is_the_working_directory(changed, monkeypatch):
    monkeypatch.chdir(changed.root)
    expected = api.check("flow.yml", root=changed.root)
    assert [file["path"] for file in expected["files"]] == ["flow.yml"]
    for paths in ("flow.yml", ["flow.yml"], changed.root / "flow.yml", iter(["flow.yml"])):
        assert api.check(paths) == expected


@pytest.mark.parametrize(
    ("command", "arguments", "options", "told"),
    [
        ("check", ["gone.yml"], {}, "gone.yml does not exist"),
        ("check", [], {"root": "no/such/folder"}, "is not a folder"),
        ("check", [], {"kind": "vs-code"}, "`vscode`"),
        ("check", [], {"select": "tilde-pat"}, "`tilde-path`"),
        ("check", [], {"config": "flow.yml"}, "flow.yml"),
        ("check", [], {"baseline": "gone.json"}, "gone.json"),
        ("check", [f"{TOKEN}.yml"], {}, "does not exist"),
        ("check", [7], {}, "TypeError"),
        ("grants", ["gone.yml"], {}, "gone.yml does not exist"),
        ("render", ["flow.yml"], {"step": "C"}, "`C`"),
        ("diff", ["no-such-ref"], {}, "no-such-ref"),
        ("render", ["flow.yml"], {"fail_on": "never"}, "fail_on"),
        ("render", ["gone.yml"], {}, "gone.yml"),
    ],
)
def test_every_failure_is_one_error_type(changed, capfd, command, arguments, options, told):
    with pytest.raises(api.Error, match=re.escape(told)) as raised:
        getattr(api, command)(*arguments, **{"root": changed.root} | options)
    assert TOKEN not in "".join(traceback.format_exception(raised.value))
    assert capfd.readouterr() == ("", "")


def test_render_says_why_it_refuses_a_file(project):
    project.write("review.yml", review({"a b": DOCS | {"args": [TOKEN]}}))
    with pytest.raises(api.Error, match="does not pass the check") as raised:
        api.render("review.yml", root=project.root)
    assert "server-name" in [finding["rule"] for finding in raised.value.findings]
    assert TOKEN not in repr(raised.value.findings)


def test_a_file_that_cannot_be_read_is_in_the_result(repository):
    repository.commit()
    repository.write(".mcp.json", "{")
    assert repository.found() == ["syntax .mcp.json:1"]
    assert ".mcp.json" in repr(api.grants(root=repository.root)["unreadable"])
    assert ".mcp.json" in repr(api.diff("HEAD", root=repository.root)["unreadable"])


def test_threads_on_different_roots_get_their_own_answers(tmp_path_factory):
    def make(name, severity):
        """The paths are the same in each root, and all that is in them differs."""
        project = Project(tmp_path_factory.mktemp(name))
        project.git("init")
        project.commit()
        project.write("mcplint.toml", f'[rules]\ntilde-path = "{severity}"')
        project.write("team.yml", {"mcp_servers": {name: {"command": f"~/{name}"}}})
        only = step("A", context="team.yml", allowed_tools=[f"mcp__{name}"])
        project.write("flow.yml", {"steps": [only]})
        return project.root

    def answers(root):
        return [
            api.check(root=root),
            api.grants(root=root),
            api.diff("HEAD", root=root),
            api.render("flow.yml", root=root),
        ]

    roots = [make("notes", "note"), make("wiki", "warning")]
    together = threading.Barrier(len(roots))

    def answers_in_step(root):
        together.wait(60)
        return answers(root)

    alone = [answers(root) for root in roots]
    assert all(one != other for one, other in zip(*alone, strict=True))
    with ThreadPoolExecutor(len(roots)) as pool:
        for _ in range(10):
            assert list(pool.map(answers_in_step, roots)) == alone


def test_the_example_in_the_manual(project, monkeypatch, capsys):
    page = (ROOT / "docs/commands.md").read_text("utf-8")
    example = re.search(r"(?s)```python\n(.*?)```", page)[1]
    monkeypatch.chdir(project.root)
    with pytest.raises(SystemExit, match="is not a folder"):
        exec(example, {})
    project.write("path/to/repository/.mcp.json", "{")
    exec(example, {})
    assert capsys.readouterr().out.startswith(".mcp.json 1 ")
