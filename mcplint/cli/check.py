"""`mcplint check`."""

import os
import sys
from typing import NoReturn

import click

from mcplint.app.check import CheckRequest, CheckResult, check
from mcplint.base.errors import CannotProceed
from mcplint.base.terminal import wants_colour
from mcplint.base.words import count
from mcplint.cli import options
from mcplint.cli.output import note, summary
from mcplint.loading.documents import STDIN
from mcplint.model.faults import Severity
from mcplint.report.findings import OUTPUTS, text
from mcplint.report.publish.findings import check_report


@click.command("check")
@options.paths
@options.format_option(OUTPUTS)
@options.path_option("--output", "FILE", "Write the report here, and print text.")
@click.option("--annotate", is_flag=True, help="Print GitHub's annotations in place of text.")
@options.rules_option("--select", "Only these rules, as in transport,policy.")
@options.rules_option("--ignore", "Every rule but these.")
@options.fail_on_option("warning")
@options.path_option("--baseline", "FILE", "Leave out the findings that this file lists.")
@options.path_option("--write-baseline", "FILE", "List today's findings here, and pass.")
@click.option("--fix", is_flag=True, help="Apply the fixes that leave no doubt about intent.")
@click.option("--unsafe-fixes", is_flag=True, help="With --fix or --diff: the other fixes too.")
@click.option("--diff", is_flag=True, help="Print the fixes, and change nothing.")
@click.option("--changed", is_flag=True, help="PATHs are a commit's: check what uses them too.")
@options.path_option("--stdin-filename", "PATH", "Read standard input as if it were PATH.")
@options.user
@options.reading
def command(
    *,
    paths: tuple[str, ...],
    format: str,
    output: str | None,
    annotate: bool,
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    fail_on: Severity | None,
    baseline: str | None,
    write_baseline: str | None,
    fix: bool,
    unsafe_fixes: bool,
    diff: bool,
    changed: bool,
    stdin_filename: str | None,
    user: bool,
    input_pairs: tuple[str, ...],
    input_file: str | None,
    kind: str | None,
    config: str | None,
) -> None:
    """Lint files and folders.

    PATH defaults to the working directory, and - is standard input. No server is started and no
    connection is opened.
    """
    if user and changed:
        raise click.UsageError("--user and --changed do not go together.")
    if stdin_filename is not None:
        _require_standard_input(paths, stdin_filename)
    if fix and not diff and STDIN in paths:
        raise CannotProceed("--fix cannot rewrite standard input. Use --diff.")
    stdin_name = stdin_filename or STDIN
    reading = options.reading_of(paths, input_pairs, input_file, config, kind, stdin_name)
    paths = tuple(stdin_name if path == STDIN else path for path in paths)
    request = CheckRequest(
        reading=options.for_this_user(reading, paths) if user else reading,
        paths=paths if paths or changed else ["."],
        select=_rule_ids(select),
        ignore=_rule_ids(ignore),
        fail_on=fail_on,
        baseline=baseline,
        uses_a_baseline=not write_baseline,
        changed=changed,
        between=_commits_of_the_hook(),
    )
    if unsafe_fixes and not (fix or diff):
        note("--unsafe-fixes changes nothing without --fix.")
    if diff:
        _print_fixes(request, unsafe_fixes)
    result = _fixed(request, unsafe_fixes) if fix else check(request)
    if write_baseline:
        result = _write_baseline(result, write_baseline)
    for message in result.notes():
        note(message)
    if output:
        _write_report(result, format, output)
    printed = "text" if output else format
    if annotate and printed == "text":
        printed = "github"
    sys.stdout.write(_rendered(result, printed, wants_colour(sys.stdout)))
    sys.exit(1 if result.fails else 0)


def _require_standard_input(paths: tuple[str, ...], name: str) -> None:
    if STDIN not in paths:
        raise click.UsageError("--stdin-filename names standard input, so give - as a PATH.")
    if not name or os.path.isdir(name):
        raise click.UsageError("--stdin-filename takes the path of a file.")


def _commits_of_the_hook() -> tuple[str, str] | None:
    """pre-commit sets these for --from-ref and --to-ref, and before a push."""
    old, new = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    return (old, new) if old and new else None


def _rule_ids(lists: tuple[str, ...]) -> list[str]:
    return [name for names in lists for name in names.replace(",", " ").split()]


def _rendered(result: CheckResult, format: str, colour: bool = False) -> str:
    report = check_report(result, OUTPUTS[format])
    return text.render(report, colour) if format == "text" else OUTPUTS[format].render(report)


# A plain check is the common case, and does not pay for the imports below.


def _fixed(request: CheckRequest, unsafe: bool) -> CheckResult:
    from mcplint.app.fix import fix

    return fix(request, unsafe)


def _print_fixes(request: CheckRequest, unsafe: bool) -> NoReturn:
    from mcplint.app.fix import preview_fixes
    from mcplint.report import patches
    from mcplint.report.publish.fixes import patch

    preview = preview_fixes(request, unsafe)
    for file in preview.files:
        sys.stdout.write(patches.as_text(patch(file)))
    summary(preview.unfixed)
    sys.exit(1 if preview.files or preview.unfixed.fails else 0)


def _write_baseline(result: CheckResult, path: str) -> CheckResult:
    from mcplint.app.saving import write_baseline

    left = write_baseline(result, path)
    click.echo(f"Wrote {count(left.baselined, 'finding')} to the baseline.", err=True)
    if any(finding.hides_a_file for finding in left.findings):
        note("a file that cannot be read stays out of a baseline. Mend or exclude it.")
    return left


def _write_report(result: CheckResult, format: str, path: str) -> None:
    from mcplint.app.saving import write_report

    write_report(result, path, _rendered(result, format))
