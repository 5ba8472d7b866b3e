"""Thousands of rules take time in proportion."""

import pytest

from mcplint.model.calls import Call


@pytest.mark.parametrize("command", [["check"], ["grants"], ["diff", "HEAD"]], ids=" ".join)
def test_ten_times_the_rules_are_matched_ten_times_as_often(repository, monkeypatch, command):
    def write(count, word):
        spellings = ["Bash(make {}:*)", "mcp__db__{}", "mcp__db__{}_*", "mcp__{}__read"]
        rules = {
            effect: [
                each.format(f"{effect}{n:03}{word}") for each in spellings for n in range(count)
            ]
            for effect in ("allow", "deny")
        }
        repository.write(".claude/settings.json", {"permissions": rules})

    def matches_for(count):
        write(count, "old")
        repository.commit()
        write(count, "new")
        calls.clear()
        repository(*command)
        return len(calls)

    def counted(method):
        return lambda *given: calls.append(1) or method(*given)

    calls = []
    monkeypatch.setattr(Call, "covers", counted(Call.covers))
    monkeypatch.setattr(Call, "overlaps", counted(Call.overlaps))
    repository.write(".mcp.json", {"mcpServers": {"db": {"command": "db"}}})
    assert 0 < matches_for(50) <= 11 * matches_for(5)
