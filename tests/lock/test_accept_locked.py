"""Under `--accept-locked`, nothing wider or looser passes unless the lock's file changes too."""

import pytest

from mcplint import api

SETTINGS = ".claude/settings.json"
SERVER = {".mcp.json": {"mcpServers": {"a": {"command": "node", "args": ["a.js"]}}}, "a.js": "1"}
STALE = "Refresh the lock on the base first"


def allowing(*rules):
    return {SETTINGS: {"permissions": {"allow": list(rules)}}}


def write(repository, files):
    for name, content in files.items():
        repository.write(name, content)


def gate(repository, **options):
    return repository("diff", "HEAD", "--strict", "--accept-locked", **options)


@pytest.fixture
def adopted(repository):
    write(repository, SERVER | allowing("Read") | {"mcplint.toml": '[rules]\nschema = "error"'})
    repository("lock")
    repository.commit()
    return repository


CHANGES = [
    allowing("Read", "Bash(make)"),
    {"a.js": "2"},
    {".cursor/later.json": {"start": "a"}},
    {"mcplint.toml": '[rules]\nschema = "error"\ntransport = "off"'},
    {"app/mcplint.toml": 'fail-on = "error"'},
    {
        "known.json": {
            "version": 1,
            "findings": [{"rule": "schema", "path": "a", "fingerprint": "a"}],
        }
    },
    {".claude/agents/a.md": "---\n# mcplint: ignore[schema]\ndescription: Looks\n---\n"},
]


@pytest.mark.parametrize("change", CHANGES, ids=lambda change: next(iter(change)))
def test_a_change_passes_once_the_lock_records_it(adopted, change):
    write(adopted, change)
    refused = gate(adopted)
    assert (refused.returncode, "run `mcplint lock`" in refused.stdout) == (1, True)
    adopted("lock")
    passed = gate(adopted)
    assert (passed.returncode, passed.stdout.splitlines()[0]) == (0, "Approved by the lock:")
    assert adopted("diff", "HEAD", "--strict").returncode == 1
    report = api.diff("HEAD", root=adopted.root, accept_locked=True)
    assert {each["approved"] for each in report["changes"]} == {True}


@pytest.mark.parametrize("change", CHANGES, ids=lambda change: next(iter(change)))
@pytest.mark.parametrize(
    "rides_along", [{}, {".cursor/hooks.json": {"hooks": {"stop": [{"command": "a"}]}}}]
)
def test_what_a_stale_lock_still_records_does_not_pass(adopted, change, rides_along):
    write(adopted, change)
    adopted("lock")
    adopted.git("stash", "push", "--include-untracked", "--", *change)
    adopted.commit()
    adopted.git("stash", "pop")
    write(adopted, rides_along)
    adopted("lock")
    done = gate(adopted)
    assert (done.returncode, STALE in done.stdout) == (1, True)


def test_a_stale_grant_cannot_ride_along_with_a_new_one_in_its_file(adopted):
    write(adopted, allowing())
    adopted.commit()
    write(adopted, allowing("Read", "Bash(make)"))
    adopted("lock")
    report = api.diff("HEAD", root=adopted.root, accept_locked=True)
    assert {each["after"]: each["approved"] for each in report["changes"]} == {
        "Read": False,
        "make": True,
    }


def test_the_change_that_adopts_mcplint_passes(repository):
    write(repository, SERVER)
    repository.commit()
    write(repository, {"mcplint.toml": 'exclude = ["samples/"]\nfail-on = "error"'})
    assert "There is no lock" in gate(repository).stdout
    repository("lock")
    assert gate(repository).returncode == 0


def test_a_removed_lock_or_one_in_a_subfolder_approves_nothing(adopted):
    write(adopted, {"app/mcplint.toml": "", f"app/{SETTINGS}": allowing("Bash")[SETTINGS]})
    adopted("lock", cwd="app")
    adopted("lock")
    assert gate(adopted).returncode == 1
    (adopted.root / "app/mcplint.lock").unlink()
    assert gate(adopted).returncode == 0
    (adopted.root / "mcplint.lock").unlink()
    assert gate(adopted).returncode == 1


def test_a_file_that_the_new_lock_leaves_out_is_not_approved(adopted):
    write(adopted, {"mcplint.toml": 'exclude = [".claude/", ".mcp.json"]'} | allowing("Bash"))
    adopted("lock")
    assert gate(adopted).returncode == 1


def test_a_file_that_the_base_could_not_read_passes_once_it_is_locked(adopted):
    write(adopted, {".mcp.json": "{"})
    adopted.commit()
    assert gate(adopted).returncode == 2
    write(adopted, {".mcp.json": {"mcpServers": {"b": {"command": "b"}}}})
    assert gate(adopted).returncode == 2
    adopted("lock")
    assert gate(adopted).returncode == 0


def test_check_does_not_look_at_the_recorded_checks(adopted):
    write(adopted, {"mcplint.toml": 'fail-on = "error"'})
    assert adopted.found() == []
