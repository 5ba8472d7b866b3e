"""Places where people put a client's files, and where the client does not look."""

import re
from typing import NamedTuple


class WrongPlace(NamedTuple):
    pattern: str
    """For the end of a path."""
    clue: str
    """For the text, which shows what the file is meant to be."""
    client: str
    right_place: str


_SERVERS, _FRONT_MATTER = r"""(?i)servers"\s*:\s*\{\s*["]""", r"\A---\s[\s\S]*?\ndescription:"
_CLAUDE = "Claude Code"
_PLACES = (
    WrongPlace(r"\.claude/\.?mcp\.json", _SERVERS, _CLAUDE, "`.mcp.json`, at the project's root"),
    WrongPlace(
        r"\.claude-plugin/\.?mcp\.json", _SERVERS, _CLAUDE, "`.mcp.json`, at the plugin's root"
    ),
    WrongPlace(
        r"\.claude-plugin/(?:hooks\.json|(?:agents|commands|hooks|skills)/.*\.(?:md|json))",
        r'"hooks"|\A---',
        _CLAUDE,
        "its folder at the plugin's root, beside `.claude-plugin`",
    ),
    WrongPlace(
        r"\.claude/(?:hooks|permissions|setting|hooks/hooks|settings[_-]local)\.json"
        r"|\.claude/settings\.(?:jsonc|ya?ml|toml)",
        r"hooks|permissions|deny",
        _CLAUDE,
        "`.claude/settings.json`",
    ),
    WrongPlace(
        r"\.claude/skills/(?:[^/]+\.md|[^/]+/skill\.md|[^/]+/.+/SKILL\.md)|\.claude/skill/.*\.md",
        _FRONT_MATTER,
        _CLAUDE,
        "`.claude/skills/NAME/SKILL.md`",
    ),
    WrongPlace(r"\.claude/(?:agent|subagents)/.*\.md", _FRONT_MATTER, _CLAUDE, "`.claude/agents/`"),
    WrongPlace(r"\.cursor/\.mcp\.json", _SERVERS, "Cursor", "`.cursor/mcp.json`"),
    WrongPlace(r"\.cursor/hooks/hooks\.json", '"hooks"', "Cursor", "`.cursor/hooks.json`"),
    WrongPlace(r"\.codex/(?:\.?mcp|config)\.json", _SERVERS, "Codex", "`.codex/config.toml`"),
    WrongPlace(r"\.gemini/\.?mcp\.json", _SERVERS, "Gemini CLI", "`.gemini/settings.json`"),
    WrongPlace(
        r"\.gemini/policies/[^/]+\.toml",
        r"\[\[rule\]\]",
        "Gemini CLI",
        "a folder that `policyPaths` names in `.gemini/settings.json`",
    ),
)


def misplaced(path: str, text: str) -> WrongPlace | None:
    for place in _PLACES:
        if re.search(rf"(?:^|/)(?:{place.pattern})$", path) and re.search(place.clue, text):
            return place
    return None
