import os
import subprocess
import sys

import pytest
from support.api import Api
from support.project import ROOT, Project
from support.sandbox import Sandbox


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def repository(project):
    project.git("init", "--initial-branch=main")
    return project


@pytest.fixture
def api(project):
    """The scripted model, and an environment in which the real CLI talks to it alone."""
    server = Api()
    project.env |= {
        "ANTHROPIC_API_KEY": "dummy-api-key-for-tests",
        "ANTHROPIC_BASE_URL": server.url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
    }
    project.install_claude()
    yield server
    server.close()


@pytest.fixture
def http_server(project):
    """The URL of a real MCP server on loopback."""
    command = [sys.executable, ROOT / "tests/support/server.py", project.records, "--http"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}/mcp"
        finally:
            process.kill()


@pytest.fixture
def sandbox(project):
    """Skips the test where bubblewrap does not work, or fails it when REQUIRE_SANDBOX is set."""
    return Sandbox(project)


def pytest_collection_modifyitems(items):
    """The slow installs go first, so that no worker is still at one when the others are done."""
    items.sort(key=lambda item: "installing" not in item.fixturenames)


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """A git repository that holds the working tree's product, as a user would clone it."""
    copy = Project(tmp_path_factory.mktemp("clone"))
    copy.copy_in("mcplint", "rules", "pyproject.toml", "README.md", "LICENSE")
    copy.copy_in(".pre-commit-hooks.yaml", "templates")
    copy.git("init")
    copy.commit()
    return copy


@pytest.fixture(scope="session")
def installing(clone):
    """The environment for pip, which needs the machine's own settings to reach its packages."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("GIT_", "PYTHON"))}
    git = {k: v for k, v in clone.env.items() if k.startswith("GIT_")}
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    # Most of what pip would compile is never imported.
    return kept | git | {"PATH": path, "PIP_COMPILE": "0"}


@pytest.fixture(scope="session")
def wheel(clone, installing, tmp_path_factory):
    """Built from a git URL. Its tests are in one `xdist_group`, so that it is built once."""
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "pip", "wheel", "--no-deps", f"git+file://{clone.root}"]
    built = subprocess.run(command, cwd=folder, env=installing, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    [path] = folder.glob("mcplint-*.whl")
    return path
