"""`mcplint init`."""

import os
import re
from textwrap import indent

import click

from mcplint.app.init import Adoption, Part, repository_of
from mcplint.app.init_source import source_of
from mcplint.base.errors import CannotProceed
from mcplint.base.terminal import one_line
from mcplint.base.words import count
from mcplint.cli.output import errors, note
from mcplint.model.findings import at_or_above
from mcplint.report.publish.lock import lock_text

_OWNER = r"@[\w.-]+(?:/[\w.-]+)*|[\w.+-]+@[\w.-]+"
_NEXT_STEPS = """
Next:
  1. Run `mcplint grants` to read what the lock approves.
  2. Commit these files, and run `pre-commit install` in each clone.
  3. Make the CI job a required check, and require the code owners' review.

From then on, whoever widens a grant runs `mcplint lock` and commits the lock."""
_WITHOUT_A_HOST = (
    "no CI file or remote shows GitHub or GitLab, so there is no CI job. Have yours run "
    "`mcplint check` and `mcplint diff BASE --strict --accept-locked`."
)
_WHAT_TO_DO = (
    "To waive old ones, run `mcplint check --write-baseline FILE`, name that file as `baseline` in "
    "the configuration, and run `mcplint lock`."
)
_WITHOUT_AN_OWNER = (
    "without a CODEOWNERS entry, whoever widens a grant can also approve it, or switch the job "
    "off. To add the entries, run `mcplint init --owner @TEAM`."
)


@click.command("init")
@click.option(
    "--source",
    metavar="URL@REF",
    help="mcplint's git repository and a commit.  [default: where this copy came from]",
)
@click.option("--owner", metavar="@TEAM", help="Who must review the lock, for CODEOWNERS.")
def command(*, source: str | None, owner: str | None) -> None:
    """Set up the hook, the CI job and the lock in this repository.

    Old findings go in a baseline, so that only new ones fail. Lines are only ever added to a file,
    and a second run changes nothing.
    """
    if owner and not re.fullmatch(_OWNER, owner):
        raise CannotProceed("--owner takes @user, @organisation/team or an email address.")
    top = repository_of(os.getcwd())
    origin = source_of(source)
    adoption = Adoption(top, origin, owner)
    adoption.add_lock(None if adoption.is_locked else _lock_text(adoption))
    checked = adoption.check()
    adoption.write()

    for part in sorted(adoption.parts, key=lambda part: part.addition.text is None):
        click.echo(_described(part))
    added = "".join(part.addition.lines for part in adoption.parts)
    if added:
        click.echo(_NEXT_STEPS)
    if not adoption.hosts:
        note(_WITHOUT_A_HOST)
    elif origin.is_local and origin.url in added:
        note(f"CI cannot reach {origin.url}. Write a URL that it can in its place.")
    if not owner:
        note(_WITHOUT_AN_OWNER)
    for path in adoption.ignored_by_git():
        note(f"git ignores {path}. Add it with `git add --force`.")
    if failing := at_or_above(checked.findings, checked.threshold):
        note(f"`mcplint check` still fails, with {count(len(failing), 'finding')}. {_WHAT_TO_DO}")


def _lock_text(adoption: Adoption) -> str:
    result = adoption.lock()
    if result.unreadable:
        errors(result.unreadable, result.files)
        raise CannotProceed(
            "a file that cannot be read cannot be locked, so nothing was written. Mend it, or "
            'list it in mcplint.toml, as in `exclude = ["tests/data/"]`.'
        )
    return lock_text(result)


def _described(part: Part) -> str:
    lines, text = part.addition
    path = one_line(part.path)
    if not lines:
        return f"Kept {path} as it is."
    if text is None:
        what_to_do = f"Merge these lines into {path} by hand, and then run `mcplint lock`:"
        return f"\n{what_to_do}\n\n{indent(lines, '    ')}"
    return f"{'Wrote' if part.is_new else 'Added to'} {path}, which {part.purpose}."
