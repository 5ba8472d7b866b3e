"""Rewrite everything that comes from real output: `python scripts/regenerate.py`.

That is docs/rules.md, docs/keys.md, the tables of clients, the hook's pattern, each fixture's
`expected.txt` and `fixed/`, and each block of a page that follows an `<!-- output of ... -->`
comment. The tests fail when any of it is stale.
"""

import os
import re
import shlex
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

import from_formats
import in_process

from mcplint.app.rules import all_rules, rules_by_heading

ROOT = Path(__file__).resolve().parent.parent
_OUTPUT_BLOCK = re.compile(
    r"(?P<opening><!-- output of `mcplint (?P<arguments>[^`]*)` in (?P<folder>\S+) -->\n```\w*\n)"
    r".*?```\n",
    re.DOTALL,
)
_RULES_INTRO = """# Rules

This page is generated from the modules in `rules/`. `mcplint explain RULE` prints an entry.

An `error` will not work, or breaks a guarantee. A `warning` works, but is risky or does not do what
it appears to. A `note` is advice. Errors of the rules marked * stop `render` and `run`, whatever is
[configured](configuration.md)."""


class _Outcome(NamedTuple):
    printed: str
    changed_files: dict[Path, str]


def _run(folder: Path, *arguments: str) -> _Outcome:
    """Run a command in a copy of a folder."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder, Path(scratch, "copy"))
        done = in_process.run(arguments, copy, dict(os.environ))
        before, after = _texts_in(folder), _texts_in(copy)
    changed = {path: text for path, text in after.items() if text != before.get(path)}
    return _Outcome(done.stdout + done.stderr, changed)


def _texts_in(folder: Path) -> dict[Path, str]:
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder): path.read_text("utf-8") for path in files}


def snapshots(rule: str) -> dict[Path, str]:
    """A rule's `expected.txt`, and the files of its `fixed/`."""
    folder = ROOT / "fixtures" / rule
    checked = _run(folder / "bad", "check", "--select", rule)
    fixed = _run(folder / "bad", "check", "--select", rule, "--fix", "--unsafe-fixes")
    files = {folder / "fixed" / path: text for path, text in fixed.changed_files.items()}
    return {folder / "expected.txt": checked.printed} | files


def rules_page() -> str:
    lines = [_RULES_INTRO]
    for heading, group in rules_by_heading().items():
        lines += ["", f"**{heading}**", "", "| Rule | Default | Reports |", "|---|---|---|"]
        for rule in group:
            severity = f"{rule.severity} *" if rule.stops_a_launch else rule.severity
            lines.append(f"| [`{rule.id}`](#{rule.id}) | {severity} | {rule.summary} |")
    for rule in all_rules().values():
        lines += ["", f"## {rule.id}", "", rule.manual_as_markdown()]
    return "\n".join([*lines, ""])


def pages() -> dict[Path, str]:
    def fresh(match: re.Match[str]) -> str:
        outcome = _run(ROOT / match["folder"], *shlex.split(match["arguments"]))
        return match["opening"] + outcome.printed + "```\n"

    paths = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    texts = {path: _OUTPUT_BLOCK.sub(fresh, path.read_text("utf-8")) for path in paths}
    clients, hooks = ROOT / "docs/clients.md", ROOT / ".pre-commit-hooks.yaml"
    return texts | {
        ROOT / "docs/rules.md": rules_page(),
        ROOT / "docs/keys.md": from_formats.keys_page(),
        clients: from_formats.with_tables(texts[clients]),
        hooks: from_formats.with_pattern(hooks.read_text("utf-8")),
    }


def main() -> None:
    files = pages()
    for rule in all_rules():
        shutil.rmtree(ROOT / "fixtures" / rule / "fixed", ignore_errors=True)
        files |= snapshots(rule)
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    main()
