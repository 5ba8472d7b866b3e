"""Each client's approvals and off switch, as `diff` sees them."""

import pytest
from support.changes import verdict
from support.project import ROOT


def fixture(name, old="", new=""):
    text = (ROOT / "fixtures/clients" / name).read_text()
    assert old in text
    return {name: text.replace(old, new, 1)}


@pytest.mark.parametrize(
    ("name", "stricter", "looser"),
    [
        (".roo/mcp.json", '["search"]', '["search", "write"]'),
        (".roo/mcp.json", '["search"]', '["*"]'),
        (".roo/mcp.json", '["erase"]', "[]"),
        ("cline_mcp_settings.json", '["search"]', '["search", "write"]'),
        (".kiro/settings/mcp.json", '["search"]', '["*"]'),
        (".kiro/agents/writer.json", '"@notes/search"', '"@notes"'),
        (".kiro/agents/writer.json", '"@docs/lookup"', '"@docs"'),
        (".amazonq/cli-agents/writer.json", '"@docs/get_*"', '"@docs/*"'),
        (".amazonq/cli-agents/writer.json", 'Json": false', 'Json": true'),
        (".gitlab/duo/mcp.json", '["search"]', "true"),
        (".zed/settings.json", '"default": "confirm"', '"default": "allow"'),
        (".zed/settings.json", '"default": "deny"', '"default": "confirm"'),
        ("opencode.json", '"notes_write": "ask"', '"notes_write": "allow"'),
        ("opencode.json", '"bash": "ask"', '"bash": "allow"'),
        (".crush.json", '"mcp_notes_search"', '"mcp_notes_search", "mcp_docs_edit"'),
        (".crush.json", '"view"', '"view", "bash"'),
        (".github/mcp.json", '["search", "list"]', '["*"]'),
        (".config/goose/config.yaml", "[search, list]", "[]"),
        (".factory/mcp.json", '["erase"]', "[]"),
    ],
)
def test_more_tools_widen_and_fewer_narrow(name, stricter, looser):
    strict, loose = fixture(name), fixture(name, stricter, looser)
    assert (verdict(strict, loose), verdict(loose, strict)) == ("widens", "narrows")


@pytest.mark.parametrize(
    ("name", "stricter", "looser"),
    [
        (".kilocode/mcp.json", '["search"]', '["search", "write"]'),
        ("kilo.json", '"docs_edit": "deny"', '"docs_edit": "ask"'),
        (".qwen/settings.json", '"mcp__notes__search"', '"mcp__notes"'),
        (".cursor/cli.json", "Mcp(notes:search)", "Mcp(notes:*)"),
        (".amp/settings.json", '["search", "list"]', '["search", "list", "write"]'),
    ],
)
def test_what_is_known_second_hand_is_never_shown_to_narrow(name, stricter, looser):
    strict, loose = fixture(name), fixture(name, stricter, looser)
    assert (verdict(strict, loose), verdict(loose, strict)) == ("widens", "unknown")


@pytest.mark.parametrize(
    ("name", "on", "off"),
    [
        *(
            (name, '"disabled": false', '"disabled": true')
            for name in (
                *(".roo/mcp.json", ".kilocode/mcp.json", "cline_mcp_settings.json", ".crush.json"),
                *(".kiro/settings/mcp.json", ".amazonq/mcp.json", ".factory/mcp.json"),
            )
        ),
        *(
            (name, '"enabled": true', '"enabled": false')
            for name in ("opencode.json", "kilo.json", ".zed/settings.json")
        ),
        (".config/goose/config.yaml", "enabled: true\n    avail", "enabled: false\n    avail"),
    ],
)
def test_only_a_clients_own_off_switch_narrows(name, on, off):
    started, stopped = fixture(name), fixture(name, on, off)
    assert (verdict(stopped, started), verdict(started, stopped)) == ("widens", "narrows")
    anothers = on.replace("disabled", "enabled") if "disabled" in on else on.replace("en", "dis", 1)
    assert verdict(started, fixture(name, on, anothers)) == "unknown"


def test_the_order_of_opencodes_patterns_is_a_grant():
    def with_rules(*rules):
        return {"opencode.json": {"permission": {"bash": dict(rules)}}}

    allow, deny = ("git *", "allow"), ("git push *", "deny")
    assert verdict(with_rules(allow, deny), with_rules(deny, allow)) == "widens"


def test_a_type_that_makes_a_skipped_server_start_is_a_change():
    skipped = fixture("opencode.json", '"type": "local",', "")
    assert verdict(skipped, fixture("opencode.json")) == "unknown"
