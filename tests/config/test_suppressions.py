"""Suppression comments and `[[ignore]]` entries."""

import random
from datetime import date, timedelta
from fnmatch import fnmatchcase

import pytest

from mcplint import api
from mcplint.base.globs import config_globs
from mcplint.config.settings import Ignore
from mcplint.config.suppressions import IgnoreIndex, file_of

TILDES = {"mcpServers": {"a": {"command": "~/a"}, "b": {"command": "~/b"}}}


@pytest.mark.parametrize(
    ("comment", "gets_a_hint"),
    [
        ("mcplint: ignor[tilde-path]", True),
        ("mcp-lint: ignore[tilde-path]", True),
        ("MCPLint: Ignore[tilde-path]", True),
        ("mcplnt: ignore[tilde-path]", True),
        ("mcplint ignore[tilde-path]", True),
        ("mcplint: disable=tilde-path", True),
        ("mcplint-disable-line tilde-path", True),
        ("mcplint ignores nothing here", False),
        ("mcplint: run it before a release", False),
        ("pylint: disable=all", False),
        ("mypy: ignore[misc]", False),
    ],
)
def test_a_misspelt_comment_waives_nothing_and_gets_a_hint(project, comment, gets_a_hint):
    project.write(".codex/config.toml", f"[mcp_servers.a]\ncommand = '~/a' # {comment}")
    hints = ["unused-suppression"] if gets_a_hint else []
    assert [finding["rule"] for finding in project.check()] == ["tilde-path", *hints]


@pytest.mark.parametrize("name", ["servers", "mcp_servers"])
def test_a_steps_name_is_not_taken_for_a_table_of_servers(project, name):
    project.write(
        "flow.yml",
        f"""
        steps:
          - name: {name}
            prompt: Go
            mcp_servers:
              db: # mcplint: ignore[tilde-path] it expands the tilde itself
                command: ~/db
        """,
    )
    assert project.found(select=["tilde-path", "unused-suppression"], notes=True) == []


@pytest.mark.parametrize(
    ("days", "rules"), [(0, []), (-1, ["tilde-path", "tilde-path", "unused-suppression"])]
)
def test_an_entry_waives_up_to_its_last_day(project, days, rules):
    project.write(".mcp.json", TILDES)
    day = date.today() + timedelta(days)
    project.write("mcplint.toml", f"[[ignore]]\nrule = 'tilde-path'\nexpires = {day}")
    findings = project.check()
    assert [finding["rule"] for finding in findings] == rules
    assert all(f"expired on {day}" in finding["message"] for finding in findings[2:])


def test_what_was_waived_is_counted(project):
    project.write(".mcp.json", TILDES)
    project.write(
        "mcplint.toml", "baseline = 'known.json'\n[[ignore]]\nrule = 'tilde-path'\nserver = 'a'"
    )
    for _ in range(2):
        assert project("check", "--write-baseline", "known.json").returncode == 0
    project.write("below/README", "")
    assert "(1 suppressed, 1 in the baseline)" in project("check").stdout
    assert "(1 suppressed" in project("check", "..", cwd="below").stdout
    report = api.check(root=project.root)
    assert (report["suppressed"], report["baselined"], report["findings"]) == (1, 1, [])


def test_the_index_finds_what_trying_every_entry_finds():
    chance = random.Random(1)
    pieces = ["a", "b", "ab", "/", "*", "**", "?", "[ab]", "./", "../", " ", "\\a", "!"]

    def pattern():
        return chance.choice([None, "".join(chance.choices(pieces, k=chance.randint(0, 4)))])

    def name():
        return "".join(chance.choices("ab", k=chance.randint(1, 3)))

    def covers(ignore, path, server):
        on_path = not ignore.path or path == file_of(ignore) or globs[ignore].matches(path)
        return on_path and (ignore.server is None or fnmatchcase(server, ignore.server))

    ignores = [Ignore("rule", pattern(), pattern(), None, "/top", n) for n in range(400)]
    globs = {ignore: config_globs("/top", [ignore.path or ""]) for ignore in ignores}
    index = IgnoreIndex(ignores)
    for _ in range(60):
        path, server = f"/top/{name()}/{name()}", name()
        found = {ignore for scope in index.matching("rule", path, server) for ignore in scope}
        assert found == {ignore for ignore in ignores if covers(ignore, path, server)}
