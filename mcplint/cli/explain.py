"""`mcplint explain`."""

import click

from mcplint.app.rules import all_rules
from mcplint.cli import options
from mcplint.config.settings import require_rules


@click.command("explain")
@click.argument("rule", shell_complete=options.rule_ids)
def command(rule: str) -> None:
    """Print a rule's manual."""
    require_rules([rule], all_rules())
    found = all_rules()[rule]
    click.echo(f"{found.id} ({found.severity})\n\n{found.manual_as_text()}")
