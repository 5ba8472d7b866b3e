"""gitlab-reviewer would alter an unquoted value.

It parses the value as a number or a boolean and prints it again: `1.10` becomes `1.1`, `007`
becomes `7`, `true` becomes `1`, and `null` becomes empty. An unquoted date keeps the file from
loading. Under a project, it makes gitlab-reviewer drop that project's section, which is an error.
That holds for a server's name and values, `review.env` and the allowed commands and domains.
Values that survive, such as `8080` and `no`, are not reported. mcplint itself passes every value as
typed.

Put the value in quotes. `--fix` does so, and `--unsafe-fixes` for a project's date.

```yaml bad review.yml
review:
  mcp_servers:
    docs: {command: docs-server, args: [--api, 1.10], tools: [search]}
```

```yaml good review.yml
review:
  mcp_servers:
    docs: {command: docs-server, args: [--api, "1.10"], tools: [search]}
```
"""

from collections.abc import Iterator

from mcplint.lint.rule import Context, Rule
from mcplint.model.client import Client
from mcplint.model.faults import Fault, safe, unsafe
from mcplint.model.server import GLOBAL, Server, Value
from mcplint.model.session import Session
from mcplint.syntax import edits
from mcplint.syntax.tree import Scalar, entries_of
from mcplint.values import go_yaml
from mcplint.values.secret_names import is_secret_name

_SPECIAL_FLOATS = {".inf": "+Inf", "+.inf": "+Inf", "-.inf": "-Inf", ".nan": "NaN"}


def applies_to(client: Client) -> bool:
    return client.parsing.coerces_scalars


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    tools = [Value("tools", "", tool) for tool in server.listed_tools]
    for value in [Value("name", "", server.key), *server.values, *tools]:
        if go_yaml.is_date(value.node) and _is_a_projects_own(value.node, server):
            yield _date_in_a_project(value.node)
        else:
            yield from _check_value(value)


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    review = session.review
    if review is None:
        return
    values = [Value("allowed", "", entry) for entry in [*review.domains, *review.commands]]
    env = entries_of(review.settings["env"].value) if "env" in review.settings else {}
    values += [
        Value("env", name, node) for name, (_, node) in env.items() if isinstance(node, Scalar)
    ]
    for value in values:
        yield from _check_value(value)


def _check_value(value: Value) -> Iterator[Fault]:
    node = value.node
    message = _what_happens_to(value) if go_yaml.is_unquoted(node) else None
    if message and node.value is None:
        help = 'write `""` if it is meant to be empty, or else put it in quotes'
        yield Fault(node.span, message, help, fix=unsafe(edits.Edit(node.span, '""')))
    elif message:
        yield Fault(node.span, message, "put it in quotes", fix=safe(edits.add_quotes(node)))


def _date_in_a_project(node: Scalar) -> Fault:
    """Quotes bring the whole section into force, so the fix changes more than this value."""
    message = "gitlab-reviewer reads this as a date, and then drops the project's section"
    fix = unsafe(edits.add_quotes(node))
    return Fault(node.span, message, "put it in quotes", "error", fix=fix, stops_a_launch=True)


def _is_a_projects_own(node: Scalar, server: Server) -> bool:
    if server.base is None:
        return server.layer != GLOBAL
    inherited = [value.node for value in server.base.values] + server.base.listed_tools
    return node not in inherited


def _what_happens_to(value: Value) -> str | None:
    """The message for an unquoted value. None if it is passed on as typed."""
    typed = value.node.span.text
    if not typed:
        return None
    if go_yaml.is_date(value.node):
        return "gitlab-reviewer reads this as a date, and then fails to load the file"
    passed = _as_passed(value.node, typed)
    if passed == typed:
        return None
    may_be_secret = value.field == "headers" or is_secret_name(value.name)
    if may_be_secret:
        return "gitlab-reviewer would alter this unquoted value"
    shown = f"`{passed}`" if passed else "empty"
    return f"gitlab-reviewer would pass this as {shown}"


def _as_passed(node: Scalar, typed: str) -> str:
    """What Go's YAML parser, and then a weak conversion to a string, make of a plain scalar."""
    if node.value is None:
        return ""
    if isinstance(node.value, bool):
        return "1" if node.value else "0"
    number = go_yaml.number_in(node)
    if number is None:
        return _SPECIAL_FLOATS.get(typed.lower(), typed)
    return str(number) if isinstance(number, int) else _without_exponent(number)


def _without_exponent(number: float) -> str:
    from decimal import Decimal

    return format(Decimal(repr(number)).normalize(), "f")


RULE = Rule(
    id="scalar-coercion",
    topic="files",
    severity="warning",
    manual=__doc__,
    applies_to=applies_to,
    check_server=check_server,
    check_session=check_session,
)
