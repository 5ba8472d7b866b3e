"""What a confined server can read and write."""

import os
import shutil
import subprocess
import sys
import venv

import pytest
from support.project import ROOT
from support.sandbox import python

from mcplint.clients.table import FORMATS
from mcplint.values.confinement import RUN_LATER

WAITING = "import sys; print('ready', flush=True); sys.stdin.read()"


def test_only_the_named_folders_are_written(sandbox, project):
    project.write("data/old", "")
    code = "open('data/new', 'w'); open('outside', 'w')"
    assert "Read-only" in sandbox.failure_of(code, "--write", "data")
    assert (project.root / "data/new").exists()
    assert not (project.root / "outside").exists()
    sandbox.unconfined(code)
    assert (project.root / "outside").exists()


def test_the_temporary_folder_is_its_own(sandbox):
    code = "import os, tempfile; tempfile.mkstemp(); print(len(os.listdir(tempfile.gettempdir())))"
    assert [sandbox.confined(code).stdout for _ in range(2)] == ["1\n", "1\n"]


@pytest.mark.parametrize("hidden", ["keys", "keys/key", "link"])
@pytest.mark.parametrize("writable", [[], ["--write", "keys"]])
def test_a_hidden_path_is_not_read(sandbox, project, hidden, writable):
    project.write("keys/key", "the key")
    (project.root / "link").symlink_to("keys")
    code = "print(open('keys/key').read())"
    assert "keys/key" in sandbox.failure_of(code, "--hide", hidden, *writable)
    assert sandbox.unconfined(code).stdout == "the key\n"


def test_a_writable_folder_shows_inside_a_hidden_one(sandbox, project):
    project.write("all/notes/a", "")
    project.write("all/key", "")
    code = "import os; open('all/notes/b', 'w'); print(sorted(os.listdir('all')))"
    assert sandbox.confined(code, "--hide", "all", "--write", "all/notes").stdout == "['notes']\n"
    assert (project.root / "all/notes/b").exists()
    assert sandbox.unconfined(code).stdout == "['key', 'notes']\n"


def test_a_hidden_file_cannot_be_moved_into_view_for_the_next_start(sandbox, project):
    key = project.write("conf/key", "")
    code = "import os; os.rename('conf', 'moved')"
    assert "busy" in sandbox.failure_of(code, "--write", ".", "--hide", "conf/key")
    assert key.exists()
    sandbox.unconfined(code)
    assert not key.exists()


def test_a_path_through_a_link_that_the_server_could_change_is_refused(sandbox, project):
    project.write("data/real/a", "")
    (project.root / "data/link").symlink_to("real")
    (project.root / "outer").symlink_to("data/link")
    done = sandbox.confined("print('ran')", "--write", "data", "--hide", "outer/a")
    assert (done.returncode, done.stdout) == (125, "")
    assert "a link that the server could change" in done.stderr


def test_it_sees_no_other_process_and_has_no_privilege(sandbox):
    code = """
        import os
        print(sorted(name for name in os.listdir("/proc") if name.isdigit()), os.listdir("/run"))
        print([line.split()[1] for line in open("/proc/self/status") if line.startswith("CapPrm")])
        print(bool(os.statvfs("/proc/sys").f_flag & os.ST_RDONLY))
    """
    confined = sandbox.confined(code).stdout
    assert confined == "['1', '2'] []\n['0000000000000000']\nTrue\n"
    assert sandbox.unconfined(code).stdout != confined


@pytest.fixture
def at_home(project):
    """The project lies in the home folder, beside its owner's keys."""
    project.root = project.root.rename(project.home / "project")
    project.write("../.ssh/key", "the key")
    project.write("../notes/a", "a note")
    return project


def test_of_the_home_folder_it_sees_only_the_project_and_what_is_named(sandbox, at_home):
    at_home.write("readme", "")
    code = "import os; print(*sorted(os.listdir('..')), *os.listdir())"
    assert sandbox.confined(code).stdout == "project readme\n"
    assert (
        sandbox.confined(code, "--read", at_home.home / "notes").stdout == "notes project readme\n"
    )
    assert sandbox.unconfined(code).stdout == ".ssh notes project readme\n"
    assert "Read-only" in sandbox.failure_of(
        "open('../notes/b', 'w')", "--read", at_home.home / "notes"
    )


@pytest.mark.parametrize("folder", ["..", "/"])
def test_the_home_folder_stays_hidden_when_the_server_starts_in_it_or_above(
    sandbox, at_home, folder
):
    code = "import os; print(os.listdir(os.environ['HOME']))"
    assert sandbox.confined(code, cwd=folder).stdout == "[]\n"


@pytest.mark.parametrize("name", [".env", ".env.local", ".envrc", "apps/web/prod.env"])
@pytest.mark.parametrize("options", [[], ["--write", "."], ["--read", "."]])
def test_a_file_of_variables_is_hidden_unless_it_is_named(sandbox, project, name, options):
    project.write(name, "A=b")
    project.write(".env.example", "A=")
    code = f"open('.env.example').read(); open({name!r}).read()"
    assert name in sandbox.failure_of(code, *options)
    assert sandbox.failure_of(code, *options, "--read", name) == "none\n"


def program(project, path, text):
    project.write(f"../{path}", text).chmod(0o755)


@pytest.mark.parametrize("layout", ["nvm", "pyenv", "uv", "script"])
def test_a_server_starts_with_a_runtime_that_is_installed_at_home(sandbox, at_home, layout):
    home, command = at_home.home, ["notes"]
    shell, server = (
        shutil.which("sh"),
        'read -r word <"$LIBRARY"; echo "$word" "$HOME"/.[sc]*/[kc]*',
    )
    at_home.write("../.cargo/credentials", "")
    folder = {"nvm": ".nvm/v22/bin", "pyenv": ".pyenv/shims"}.get(layout, ".local/bin")
    (home / folder).mkdir(parents=True)
    if layout == "nvm":
        library = ".nvm/v22/lib/node_modules/left-pad/index"
        program(at_home, ".nvm/v22/bin/node", f'#!{shell}\n. "$1"')
        program(at_home, ".nvm/v22/lib/node_modules/notes/cli", f"#!/usr/bin/env node\n{server}")
        (home / folder / "notes").symlink_to("../lib/node_modules/notes/cli")
    elif layout == "pyenv":
        library = ".pyenv/versions/3/lib/os"
        program(at_home, ".pyenv/versions/3/bin/notes", f"#!{shell}\n{server}")
        program(at_home, f"{folder}/notes", f"#!{shell}\nexec ~/.pyenv/versions/3/bin/notes")
    elif layout == "uv":
        library, tool = (
            ".local/share/uv/python/3.12.1/lib/os",
            home / ".local/share/uv/tools/notes/bin",
        )
        program(at_home, ".local/share/uv/python/3.12.1/bin/python", f'#!{shell}\n. "$1"')
        program(at_home, ".local/share/uv/tools/notes/bin/notes", f"#!{tool}/python\n{server}")
        (home / ".local/share/uv/python/3.12").symlink_to("3.12.1")
        (tool / "python").symlink_to(home / ".local/share/uv/python/3.12/bin/python")
        (home / folder / "notes").symlink_to(tool / "notes")
    else:
        library, command = "code/notes/node_modules/left-pad", ["sh", home / "code/notes/dist/a.sh"]
        at_home.write("../code/notes/package.json", {})
        at_home.write("../code/notes/dist/a.sh", server)
    at_home.write(f"../{library}", "started\n")
    env = {"PATH": f"{home / folder}:{at_home.bin}", "LIBRARY": str(home / library)}
    done = at_home.process("confine", "--env", "LIBRARY", "--", *command, env=env)
    assert done.stdout == f"started {home}/.[sc]*/[kc]*\n", done.stderr


def test_a_file_among_its_arguments_is_not_shown_for_that(sandbox, at_home):
    done = at_home.process("confine", "--", shutil.which("cat"), at_home.home / ".ssh/key")
    assert (done.returncode, done.stdout) == (1, "")


@pytest.mark.parametrize("option", ["--write", "--read"])
@pytest.mark.parametrize("path", ["data", "../.ssh", "{project}/data"])
def test_a_path_of_the_project_must_not_lead_out_of_it(sandbox, at_home, option, path):
    (at_home.root / "data").symlink_to("../.ssh")
    done = sandbox.confined("print('ran')", option, path.format(project=at_home.root))
    assert (done.returncode, done.stdout) == (125, "")
    assert "leads out of the working folder" in done.stderr


@pytest.mark.parametrize(
    ("path", "options", "is_there"),
    [
        ("conf/key", ["--hide", "conf/key"], True),
        ("conf/key", ["--hide", "conf"], True),
        ("conf/key", ["--hide", "conf/key"], False),
        (".env", [], True),
        (".env.local", [], False),
    ],
)
def test_it_is_stopped_when_a_hidden_path_is_made_anew(sandbox, project, path, options, is_there):
    if is_there:
        project.write(path, "old")
    new = project.write(f"../tmp/{path}", "the key")
    with sandbox.start(WAITING, *options) as wrapper:
        assert wrapper.stdout.readline() == "ready\n"
        if "conf/key" in options and is_there:
            new.rename(project.root / path)
        else:
            top = path.partition("/")[0]
            shutil.rmtree(project.root / "conf", ignore_errors=True)
            (project.tmp / top).rename(project.root / top)
        assert wrapper.wait(60) == 125
        assert "was not hidden" in wrapper.stderr.read()
    assert path in sandbox.failure_of(f"open({path!r})", *options)


@pytest.mark.parametrize(
    "path",
    [
        *(".git/hooks/pre-commit", ".git/config", "lib/.git/hooks/pre-commit", ".bashrc"),
        *(".mcp.json", ".claude/settings.local.json", "app/.cursor/mcp.json"),
    ],
)
def test_what_runs_later_stays_read_only(sandbox, project, path):
    for name in (".git/hooks/a", ".git/config", "lib/.git/hooks/a", ".bashrc", ".mcp.json"):
        project.write(name, "")
    project.write(".claude/settings.json", "")
    project.write("app/.cursor/rules", "")
    code = f"open('notes', 'w'); open({path!r}, 'w')"
    assert f"Read-only file system: '{path}'" in sandbox.failure_of(code, "--write", ".")
    sandbox.unconfined(code)


def test_a_server_that_may_commit_still_cannot_change_what_git_runs(sandbox, repository):
    code = "open('.git/index.lock', 'w'); open('.git/hooks/pre-commit', 'w')"
    assert "pre-commit" in sandbox.failure_of(code, "--write", ".", "--write", ".git")


def test_settings_that_the_server_makes_are_set_aside(sandbox, project):
    code = "import os; os.mkdir('new'); open('new/settings.json', 'w'); os.rename('new', '.claude')"
    done = sandbox.confined(code, "--write", ".")
    assert (done.returncode, os.listdir(project.root)) == (125, [".claude.set-aside-1"])
    assert "If it is yours, rename it back" in done.stderr


def test_every_hidden_folder_of_a_client_is_among_what_runs_later():
    starts = {path.partition("/")[0] for format in FORMATS.values() for path in format.paths}
    assert {name for name in starts if name.startswith(".")} <= RUN_LATER


@pytest.mark.parametrize("folder", [".", ".venv"])
def test_mcplint_and_its_python_stay_read_only(sandbox, project, folder):
    venv.create(project.root / ".venv", symlinks=True)
    [packages] = project.root.glob(".venv/lib/python*/site-packages")
    shutil.copytree(ROOT / "mcplint", packages / "mcplint")
    (packages / "others.pth").write_text("\n".join(p for p in sys.path if "site-packages" in p))
    paths = [packages, packages / "mcplint/runtime/confine/proxy.py", ".venv/pyvenv.cfg"]
    code = f"import os; print([os.access(p, os.W_OK) for p in {list(map(str, paths))}])"
    command = [".venv/bin/python", "-m", "mcplint", "confine", "--write", folder, *python(code)]
    done = subprocess.run(
        command, cwd=project.root, env=project.env, capture_output=True, text=True
    )
    assert done.stdout == "[False, False, False]\n", done.stderr
