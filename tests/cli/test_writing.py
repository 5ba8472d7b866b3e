"""Writing reports, baselines and standard output, also when the write fails."""

import json
import os
import resource
import stat

import pytest

SERVERS = {"mcpServers": {"notes": {"command": "~/notes"}}}
WRITERS = ["--output", "--write-baseline"]


def allow_tiny_files_only():
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))


@pytest.fixture(autouse=True)
def settings(project):
    project.write(".mcp.json", SERVERS)


@pytest.mark.parametrize("option", WRITERS)
def test_a_failed_write_leaves_the_old_file_whole(project, option):
    project.write("out/old", "the old text")
    project.env["PYTHONDONTWRITEBYTECODE"] = "1"
    with project.start("check", option, "out/old", preexec_fn=allow_tiny_files_only) as process:
        _, stderr = process.communicate()
    assert (process.returncode, "cannot write out/old: File too large" in stderr) == (2, True)
    assert project.read("out/old") == "the old text"
    assert os.listdir(project.root / "out") == ["old"]


def test_a_file_keeps_its_mode_and_its_link_and_a_new_one_follows_the_umask(project):
    old = project.write("old", "the old text")
    old.chmod(0o604)
    (project.root / "link").symlink_to("old")
    with project.start("check", "--write-baseline=link", "--output=a/new", umask=0o027) as process:
        process.communicate()
    assert "tilde-path" in project.read("old")
    assert stat.S_IMODE(old.stat().st_mode) == 0o604
    assert stat.S_IMODE((project.root / "a/new").stat().st_mode) == 0o640


@pytest.mark.parametrize("option", WRITERS)
@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("name", [".mcp.json", "mcplint.toml", "base.toml"])
def test_what_was_read_is_not_overwritten_through_a_link(project, option, link, name):
    project.write("mcplint.toml", 'extend = "base.toml"')
    project.write("base.toml", 'fail-on = "error"')
    before = project.read(name)
    link(project.root / name, project.root / "report")
    result = project("check", option, "report")
    assert (result.returncode, "not overwritten" in result.stderr) == (2, True)
    assert project.read(name) == before


def test_a_named_pipe_is_written_to(project):
    os.mkfifo(project.root / "pipe")
    with project.start("check", "--format=json", "--output=pipe") as process:
        assert json.loads(project.read("pipe"))["findings"]
        process.communicate()
    assert (project.root / "pipe").is_fifo()


def test_standard_output_can_be_named_even_if_it_is_a_file(project):
    with open(project.root / "log", "w") as log:
        arguments = ["check", "--format=github", "--output=/dev/stdout"]
        with project.start(*arguments, stdout=log) as process:
            process.communicate()
    assert project.read("log").startswith("::warning")
    assert "warning[tilde-path]" in project.read("log")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("arguments", ["--help", "--version", "rules", "check --help"])
def test_a_full_standard_output_exits_2(project, arguments):
    with open("/dev/full", "w") as full, project.start(*arguments.split(), stdout=full) as process:
        _, stderr = process.communicate()
    assert (process.returncode, stderr) == (2, "mcplint: No space left on device.\n")


def test_no_commands_line_in_the_help_is_cut_short(project):
    commands = project("--help").stdout.partition("Find faults:")[2]
    assert "run " in commands
    assert "..." not in commands


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("ch", "plain,check"), ("explain til", "plain,tilde-path"), ("check .m", "file,.m")],
)
def test_a_shell_completes_commands_rules_and_paths(project, typed, offered):
    words = {"COMP_WORDS": f"mcplint {typed}", "COMP_CWORD": str(len(typed.split()))}
    done = project.process(env={"_MCPLINT_COMPLETE": "bash_complete", **words})
    assert done.stdout == f"{offered}\n"


def test_braces_in_a_sarif_message_are_doubled(project):
    server = {"command": "db", "args": ["{{host}}"]}
    project.write("flow.yml", {"settings": {"mcp_servers": {"db": server}}})
    results = project("check", "flow.yml", "--format=sarif").json["runs"][0]["results"]
    assert any("`{{{{host}}}}`" in result["message"]["text"] for result in results)
