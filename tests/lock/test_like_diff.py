"""The lock has no code for any one format. These hold it to `diff` on all of them."""

import json
import os
import shutil
from contextlib import suppress
from itertools import permutations
from random import Random

import jsonschema
import pytest
from grants.test_properties import PROJECTS, fresh, leaves, variants, with_leaf
from support.changes import as_bytes, changes
from support.project import ROOT, TOKEN
from support.sampling import some_of

from mcplint import api
from mcplint.app.lock import lock
from mcplint.app.reading import Reading
from mcplint.files.disk import Disk
from mcplint.grants.compare import compare
from mcplint.grants.summary import summaries_of
from mcplint.lock.file import schema_text
from mcplint.lock.rebuilding import summaries_in
from mcplint.report.publish.lock import lock_text

RULES = ["unlocked-grant", "stale-lock"]
LOST_AGENT = "an agent is no longer found"
"""Here the lock knows less than `diff`, and is stricter. tests/grants/test_jobs.py has both."""
FIXTURES = ROOT / "fixtures"
FOLDERS = [
    *FIXTURES.glob("*/bad"),
    *FIXTURES.glob("*/good"),
    *(path for path in FIXTURES.iterdir() if not (path / "bad").exists()),
]


def write_all(project, files):
    for name, content in files.items():
        project.write(name, as_bytes(name, content))


def replace_all(project, old, new):
    for name in old:
        (project.root / name).unlink(missing_ok=True)
        with suppress(OSError):  # git keeps no empty folder, and one can mark a plugin
            os.removedirs((project.root / name).parent)
    write_all(project, new)


def effects_by_lock(project, path=".", folder="."):
    effects = {"wider than the lock": "widens", "not in the lock": "unknown"}
    findings = api.check(path, root=project.root / folder, select=RULES)["findings"]
    starts = [
        each["message"].partition(":")[0]
        for each in findings
        if each["rule"] in RULES and LOST_AGENT not in each["message"]
    ]
    return {effects.get(start, "narrows") for start in starts}


def effects_of(found):
    return {change["effect"] for change in found if LOST_AGENT not in change["message"]}


@pytest.mark.parametrize(
    "folder", some_of(sorted(FOLDERS), one_in=3), ids=lambda f: str(f.relative_to(FIXTURES))
)
def test_a_fixture_is_within_its_lock(project, folder):
    shutil.copytree(folder, project.root, dirs_exist_ok=True)
    result = lock(Reading(Disk(str(project.root))))
    locking = project("lock")
    assert locking.returncode == (2 if result.unreadable else 0), locking.printed
    if result.unreadable:
        return
    jsonschema.validate(json.loads(project.read("mcplint.lock")), json.loads(schema_text()))
    assert effects_by_lock(project) == set()
    assert "is up to date" in project("lock").stdout

    for document in (each for each in result.entries if each.is_read):
        folder, name = os.path.split(document.path)
        assert effects_by_lock(project, document.path) == set(), document.path
        assert effects_by_lock(project, name, folder) == set(), document.path

    # `check` skips the comparison for an entry that has not changed.
    for document, entry in result.entries.items():
        real = summaries_of([document], used=frozenset())
        stored = json.loads(json.dumps(entry))
        rebuilt = summaries_in(document.path, stored, document.source.character(0), None)
        assert compare(rebuilt, real).changes == compare(real, rebuilt).changes == []


def with_files_changed(files):
    for name in files:
        yield f"without {name}", {other: files[other] for other in files if other != name}
    yield "moved", {f"app/{name}": content for name, content in files.items()}


NOTES = {"command": "notes-server", "args": ["--level"]}
SAMPLES = dict(PROJECTS)
SAMPLES["unread"] = {"tools/servers.json": {"mcpServers": {"notes": NOTES}}}
SAMPLES["parts of a plugin"] = {
    ".claude-plugin/plugin.json": {"name": "a"},
    ".mcp.json": {"notes": NOTES},
    "agents/a.md": {"tools": ["Read", "mcp__wiki__search"]},
    "commands/b.md": {"allowed-tools": ["mcp__wiki__search"]},
    "skills/c/SKILL.md": {"allowed-tools": ["Bash(ls)"]},
}
SAMPLES["action"] = {
    ".github/actions/a/action.yml": {
        "runs": {
            "using": "composite",
            "steps": [{"run": "claude -p Go --allowedTools Read", "shell": "bash"}],
        }
    }
}
SAMPLES["settings beside each other"] = {
    ".mcp.json": {"mcpServers": {"notes": {"command": "notes-server"}}},
    ".claude/settings.json": {"permissions": {"deny": ["Bash(rm:*)"], "defaultMode": "dontAsk"}},
    ".claude/settings.local.json": {
        "permissions": {"additionalDirectories": ["/data"]},
        "disableAllHooks": True,
    },
}
each_sample = pytest.mark.parametrize("files", SAMPLES.values(), ids=SAMPLES)


@pytest.mark.parametrize("files", [each for each in SAMPLES.values() if len(each) > 1])
def test_check_judges_files_that_come_go_and_move_as_diff_does(repository, files):
    for label, changed in some_of(with_files_changed(fresh(files)), one_in=3):
        for before, after in permutations([fresh(files), changed]):
            replace_all(repository, after, before)
            (repository.root / "mcplint.lock").unlink(missing_ok=True)
            assert repository("lock").returncode == 0
            repository.commit()
            replace_all(repository, before, after)
            by_diff = effects_of(api.diff("HEAD", root=repository.root)["changes"])
            # The entry that a moved bundle leaves behind is stale.
            assert effects_by_lock(repository) - {"narrows"} == by_diff - {"narrows"}, label
        replace_all(repository, fresh(files) | changed, {})


@each_sample
def test_check_judges_each_changed_leaf_as_diff_does(repository, files):
    write_all(repository, fresh(files))
    assert repository("lock").returncode == 0
    repository.commit()
    for trail, changed in some_of(variants(files, Random(11)), one_in=12):
        write_all(repository, changed)
        by_lock = effects_by_lock(repository)
        fails = bool(by_lock - {"narrows"})
        if fails and by_lock == effects_of(changes(fresh(files), changed)):
            continue  # which spares starting git
        report = api.diff("HEAD", root=repository.root)
        assert fails if report["unreadable"] else by_lock == effects_of(report["changes"]), trail


@each_sample
def test_a_token_stays_out_of_the_lock_whichever_leaf_holds_it(project, files):
    for trail in some_of(leaves(files), one_in=4):
        write_all(project, with_leaf(files, trail, lambda _: TOKEN))
        assert TOKEN not in lock_text(lock(Reading(Disk(str(project.root))))), trail
