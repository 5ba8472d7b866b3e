"""A credential is written in the file.

Anyone who can read the repository or its history has it. The rule knows the token formats of common
services, passwords and tokens in URLs, connection strings, logins after `-u`, and literal values
under secret-like names. It looks in `env`, `args`, scripts, hooks, permission rules, headers, URLs,
inputs' defaults and `${NAME:-default}`. Placeholders, digests, paths to key files, names of
variables and a container's `user:group` are not reported.

Revoke the credential, and pass the new one through a variable. `--unsafe-fixes` puts one in.

```json bad .mcp.json
{"mcpServers": {"db": {"command": "db-server", "env": {"DB_PASSWORD": "t4ble-Lamp-91"}}}}
```

```json good .mcp.json
{"mcpServers": {"db": {"command": "db-server", "env": {"DB_PASSWORD": "${DB_PASSWORD}"}}}}
```
"""

import re
from collections.abc import Iterator
from itertools import count

from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.document import Document
from mcplint.model.faults import Fault, unsafe
from mcplint.model.grants import Grant
from mcplint.model.server import Server, Value
from mcplint.model.session import Session
from mcplint.syntax import edits
from mcplint.syntax.outline import outline
from mcplint.syntax.tree import Scalar, Span
from mcplint.values.credentials import Secret, secrets_in
from mcplint.values.variables import is_gitlab_name


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    # An input's name may say nothing, while the key that it fills does.
    filled_secrets = set()
    secrets_by_variable: dict[str, str] = {}
    for server in document.servers:
        for value in server.values:
            written = value.node.written  # an input's value is not in the file
            if written is not value.node and (secret := _first_secret(value.name, value.node)):
                filled_secrets.add(_text_of(secret, value.node))
            if secret := _first_secret(value.name, written):
                yield _fault(server, value._replace(node=written), secret, secrets_by_variable)

    for name, node in document.named_values:
        secret = _first_secret(name, node)
        if secret is None and node.text in filled_secrets:
            secret = Secret(0, len(node.text), certain=True)
        if secret:
            help = "revoke it, and give the new one at run time"
            yield Fault(_span_of(secret, node), f"{quote(name)} holds a credential", help)

    told = {node.span.start for _, node in document.named_values}
    for session in document.sessions:
        yield from _in_settings(session, told) if session.settings else ()


def _in_settings(session: Session, told: set[int]) -> Iterator[Fault]:
    """In a variable, a rule or a hook. A job's own variables are left to other tools."""
    for grant in session.grants:
        is_a_variable = grant.kind == "credential" and not session.in_ci
        if is_a_variable or grant.when or (grant.is_a_rule and not grant.is_implied):
            name, node = (grant.keys[-1], _value_of(grant)) if is_a_variable else ("", grant.node)
            secret = _first_secret(name, node)
            if secret and node.span.start not in told:
                subject = quote(name) if name else "this hook" if grant.when else "this rule"
                help = "revoke it, and keep the new one in the environment"
                yield Fault(_span_of(secret, node), f"{subject} holds a credential", help)


def _value_of(variable: Grant) -> Scalar:
    """A variable's grant stands at its key."""
    value = outline(variable.span.source).value_of(variable.node)
    return value if isinstance(value, Scalar) else variable.node


def _first_secret(name: str, node: Scalar) -> Secret | None:
    for secret in secrets_in(node.text, name):
        if secret.certain:
            return secret
    return None


def _text_of(secret: Secret, node: Scalar) -> str:
    return node.text[secret.start : secret.end]


def _span_of(secret: Secret, node: Scalar) -> Span:
    return node.find(_text_of(secret, node), secret.start)


def _fault(
    server: Server, value: Value, secret: Secret, secrets_by_variable: dict[str, str]
) -> Fault:
    variables, node = server.client.variables, value.node
    text = _text_of(secret, node)
    is_a_default = node.text.endswith(":-", 0, secret.start)
    if value.field in server.client.fields.variable_names:
        help = "revoke it, put the new one in an environment variable, and write its name here"
        edit = None
    elif not variables.spelling or value.field == "helper":
        help = f"revoke it, and {variables.alternative}"
        edit = None
    elif is_a_default:
        help = "revoke it, and remove the default"
        edit = edits.substitute(node, secret.start - len(":-"), f":-{text}", "")
    else:
        name = _choose_variable(server, value, secret, secrets_by_variable)
        variable = variables.spell_secret(name)
        help = f"revoke it, and write {quote(variable)} in its place"
        edit = edits.substitute(node, secret.start, text, variable)
    message = f"{_subject(server, value)} holds a credential"
    return Fault(_span_of(secret, node), message, help, fix=unsafe(edit))


def _subject(server: Server, value: Value) -> str:
    if value.name and value.field not in server.client.fields.variable_names:
        return quote(value.name)
    return "an argument" if value.field == "args" else f"`{value.field}`"


def _choose_variable(
    server: Server, value: Value, secret: Secret, secrets_by_variable: dict[str, str]
) -> str:
    """Choose a name and note it, as two credentials must never end up behind one variable."""
    text = _text_of(secret, value.node)
    names = _variable_names(server, value, secret, first_number=len(secrets_by_variable) + 2)
    chosen = next(name for name in names if secrets_by_variable.get(name) in (None, text))
    secrets_by_variable[chosen] = text
    return chosen


def _variable_names(
    server: Server, value: Value, secret: Secret, first_number: int
) -> Iterator[str]:
    """Names for a variable, the most natural first. They never run out."""
    if value.field == "env" and value.name.isidentifier() and secret.name in (value.name, "token"):
        yield value.name
    purpose = "token" if secret.name.lower() == "authorization" else secret.name
    words = re.findall(r"[A-Z0-9]+", f"{server.name[:60]} {purpose[:60]}".upper())
    stem = "_".join(words)
    if not stem[:1].isalpha() or is_gitlab_name(stem):
        stem = f"MCP_{stem}"
    if stem not in server.env and stem not in server.text:
        yield stem
    for number in count(first_number):
        yield f"{stem}_{number}"


RULE = Rule(
    id="hardcoded-secret",
    topic="secrets",
    severity="warning",
    manual=__doc__,
    check_document=check_document,
)
