"""`mcplint schema`."""

import json

import click

from mcplint.app.rules import all_rules
from mcplint.clients.table import FORMATS
from mcplint.config.config_schema import config_schema

_CONFIG = "config"


@click.command("schema")
@click.argument("kind", type=click.Choice([*FORMATS, _CONFIG]))
def command(kind: str) -> None:
    """Print a kind's JSON Schema, for editors.

    `config` is mcplint.toml.
    """
    if kind == _CONFIG:
        click.echo(json.dumps(config_schema(all_rules()), indent=2))
    else:
        click.echo(FORMATS[kind].schema.text(), nl=False)
