"""The files that keep an agent from reading some paths. All have the syntax of .gitignore."""

from collections.abc import Iterable

from mcplint.clients.claude_code.rules import read_list
from mcplint.formats.draft import Draft
from mcplint.formats.keys import DENY, DOCS
from mcplint.formats.settings_file import Settings, settings_file
from mcplint.formats.shapes import list_setting, scalar_at
from mcplint.model.grants import Grant, Key, Written
from mcplint.values.agents_files import IGNORE_FILES


def _lines(draft: Draft) -> Settings:
    source = draft.source
    lines = map(source.line, range(1, len(source.line_starts) + 1))
    patterns = [line for line in lines if line.text.strip() and not line.text.startswith("#")]
    return list_setting("hides", [scalar_at(line, line.text.rstrip()) for line in patterns])


def _hidden(written: Written) -> Iterable[Grant]:
    """Claude Code's rules for paths are of that syntax too."""
    return read_list(
        DENY, [scalar_at(line.span, f"Read({line.text})") for line in written.items or ()]
    )


FORMATS = (
    settings_file(
        "ignore-file",
        "An agent",
        "ignore file",
        tuple(sorted(IGNORE_FILES)),
        {"hides": Key(_hidden, DOCS, "A removed line, or a new one with `!`")},
        "The clients' documentation.",
        syntax="text",
        settings_of=_lines,
    ),
)
