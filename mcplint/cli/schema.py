"""`mcplint schema`."""

import json

import click

from mcplint.app.rules import all_rules
from mcplint.clients.table import FORMATS, KINDS
from mcplint.config.config_schema import config_schema
from mcplint.lock.file import schema_text

_CONFIG, _LOCK = "config", "lock"


@click.command("schema")
@click.argument("kind", type=click.Choice([*KINDS, _CONFIG, _LOCK]))
def command(kind: str) -> None:
    """Print a kind's JSON Schema, for editors.

    `config` is mcplint.toml, and `lock` is mcplint.lock.
    """
    if kind == _CONFIG:
        click.echo(json.dumps(config_schema(all_rules()), indent=2))
    elif kind == _LOCK:
        click.echo(schema_text(), nl=False)
    else:
        click.echo(FORMATS[kind].schema.text(), nl=False)
