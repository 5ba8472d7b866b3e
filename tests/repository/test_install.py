"""The built wheel, and the pre-commit hook through real pre-commit."""

import subprocess
import sys
import zipfile

import pytest
from support.project import review, step


@pytest.mark.xdist_group("wheel")
def test_the_wheel_holds_every_file_of_the_product(clone, wheel):
    """The test of the GitLab template installs this wheel, and lints with it."""
    files = clone.git("ls-files", "mcplint", "rules", "templates").splitlines()
    expected = {"mcplint/" + path.removeprefix("mcplint/") for path in files}
    assert expected - set(zipfile.ZipFile(wheel).namelist()) == set()


def test_the_hook_checks_a_commit_and_what_it_breaks(repository, clone, installing, tmp_path):
    project = repository
    project("init", "--source", f"{clone.root}@{clone.git('rev-parse', 'HEAD')}")
    lock = project.root / "mcplint.lock"
    approving_nothing = lock.read_bytes()
    lock.unlink()
    call = {"name": "B", "use_pipeline": "child.yml"}
    project.write(
        "flow.yml",
        {"steps": [step("A", context="team", mcp_servers={"db": {"command": "db"}}), call]},
    )
    project.write("team/agents/a.md", "---\ntools: mcp__db\n---\n")
    project.write("child.yml", {"steps": [step("C")]})
    project.write("old/.mcp.json", "an old fault, which stops no other commit")
    project.write("mcplint.toml", 'exclude = ["vendor/"]')
    project.commit()

    def hook(name, content):
        """What the hook says of a commit that changes or deletes one file. None if it passes."""
        if content is None:
            project.git("rm", "-r", name)
        else:
            project.git("add", project.write(name, content))
        env = installing | {"PRE_COMMIT_HOME": str(tmp_path / "hooks")}
        command = [sys.executable, "-m", "pre_commit", "run"]
        done = subprocess.run(command, cwd=project.root, env=env, capture_output=True, text=True)
        project.git("reset", "--hard")
        assert done.returncode in (0, 1), done.stdout
        return done.stdout if done.returncode else None

    assert hook("README.md", "mcp_servers: [") is None
    assert hook("main.py", "") is None
    assert hook("vendor/.mcp.json", "{") is None
    assert "error[server-name]" in hook("a b.yaml", review({"a b": {"command": "a"}}))
    assert "error[syntax]" in hook(".codex/config.toml", "[")
    assert "error[unknown-server]" in hook("team/agents/a.md", "---\ntools: mcp__gone\n---\n")
    assert "flow.yml:" in hook(
        "child.yml", {"inputs": {"new": None}, "steps": [step("C", "{{new}}")]}
    )
    assert "error[missing-file]" in hook("team", None)
    assert "old/.mcp.json" in hook("mcplint.toml", "")
    assert "error[unlocked-grant]" in hook("mcplint.lock", approving_nothing)
