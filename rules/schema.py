"""A value has the wrong type, a required field is missing, or servers are under an ignored key.

Clients skip a server that they cannot parse, and a key that they do not know, and most say nothing.
`mcplint schema KIND` prints the JSON Schema that is enforced. A number where a string belongs is
only a warning in clients that may accept it. gitlab-reviewer drops a project's whole section for
one value of the wrong type.

Give the value the type that the message names, or move the servers. `--fix` adds missing quotes,
and `--unsafe-fixes` renames the key.

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "notes-server", "args": "--read-only"}}}
```

```json good .mcp.json
{"mcpServers": {"notes": {"command": "notes-server", "args": ["--read-only"]}}}
```
"""

import re
from collections.abc import Iterator

from mcplint.base.words import closest, either, quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.document import Document
from mcplint.model.faults import Fault, safe, unsafe
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.model.violations import Misplaced, Violation
from mcplint.syntax import edits
from mcplint.syntax.tree import Mapping, Node, Scalar, Sequence, Span
from mcplint.values import templates

from ._hooks import shape_faults

_SCHEMA_TYPES = {
    "array": "a list",
    "object": "a mapping",
    "string": "a string",
    "number": "a number",
    "integer": "a whole number",
    "boolean": "`true` or `false`",
}
_SCALAR_TYPES = {str: "a string", bool: "a boolean", int: "a number", float: "a number"}
_TOO_LONG_FOR_A_TEMPLATE = 200


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    yield from map(_misplaced_fault, document.misplaced)
    for violation in document.violations:
        fault = _violation_fault(violation)
        if violation.outcome:
            fault = fault._replace(help=f"{fault.help}; {violation.outcome}")
        yield fault
    yield from document.refusals


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    if session.settings:
        yield from shape_faults(session)


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    yield from _check_names(server)
    yield from _check_whole_numbers(server)


def _check_whole_numbers(server: Server) -> Iterator[Fault]:
    """JSON Schema takes `5.0` for a whole number, and some clients do not."""
    for field in server.client.parsing.whole_numbers:
        name, _, inner_name = field.partition(".")
        if name not in server.fields:
            continue
        outer = server.fields[name].value
        node = outer.get(inner_name) if inner_name else outer
        if node and isinstance(node.value, float) and node.value.is_integer():
            yield Fault(node.span, f"`{field}` must be a whole number", "write it in digits alone")


def _check_names(server: Server) -> Iterator[Fault]:
    """In YAML, `{NAME=value}` and `{Name:value}` are keys without values."""
    for name, variable in server.env.items():
        if "=" in name:
            message = "a variable's name cannot hold `=`"
            yield Fault(variable.key.span, message, "write `NAME: value`")
    for name, header in server.headers.items():
        if ":" in name and "${" not in name:
            yield Fault(header.key.span, "a header's name cannot hold `:`", "write `Name: value`")


def _misplaced_fault(misplaced: Misplaced) -> Fault:
    key, right, client = misplaced.key, misplaced.right, misplaced.client.name
    if misplaced.mistake == "inside-another":
        message = f"{client} does not read a server inside another"
        for_dots = "quote a name that has" if key.source.syntax == "toml" else "use a name without"
        help = f"move it up a level, or {for_dots} a dot"
        return Fault(key.span, message, help)

    if misplaced.mistake == "no-wrapper":
        message = f"{client} does not read a server that is outside `{right}`"
    elif right.endswith(f".{key.text}"):
        message = f"{client} does not read servers under {quote(key.text)} here"
    else:
        message = f"{client} does not read servers under {quote(key.text)}"

    if not right:
        return Fault(key.span, message, "correct this key, or its indentation")
    if misplaced.mistake == "not-nested":
        return Fault(key.span, message, f"write `{right}` as mappings, one inside the other")
    if misplaced.mistake == "wrong-key":
        fix = unsafe(edits.replace(key, right), enables=True)
        return Fault(key.span, message, f"rename the key to `{right}`", fix=fix)
    return Fault(key.span, message, f"move the servers under `{right}`, each by name")


def _violation_fault(violation: Violation) -> Fault:
    keyword, subject = violation.keyword, violation.subject
    if keyword == "required":
        return _missing_key_fault(violation)
    if keyword == "type":
        return _wrong_type_fault(violation)
    refuses_any_value = keyword == "not" and not violation.expected
    if refuses_any_value:
        message = f"{violation.client.name} refuses a file that has {subject}"
        return Fault(_key_or_first_line(violation), message, violation.hint)
    if keyword == "enum":
        return _unknown_word_fault(violation)
    if keyword == "minLength" or (keyword == "not" and "enum" in violation.expected):
        return Fault(_key_or_first_line(violation), f"{subject} is empty", "give it a value")
    return Fault(violation.node.span, f"{subject} must be {violation.hint}", "correct the value")


def _unknown_word_fault(violation: Violation) -> Fault:
    node, words = violation.node, violation.expected
    message = f"{violation.subject} must be {either(map(quote, words))}"
    guess = closest(node.text, words) if isinstance(node, Scalar) else None
    return Fault(node.span, message, f"did you mean `{guess}`?" if guess else "use one of those")


def _missing_key_fault(violation: Violation) -> Fault:
    key = violation.expected
    is_a_step = violation.subject.endswith("entry of `steps`")
    subject = "this step" if is_a_step else violation.subject
    help = violation.hint if key == "prompt" else f"add `{key}`"
    return Fault(_key_or_first_line(violation), f"{subject} has no `{key}`", help)


def _wrong_type_fault(violation: Violation) -> Fault:
    node = violation.node
    takes_text = _expected_types(violation)[0] == "string"
    if takes_text and _is_unquoted_template(node):
        written = node.span.text
        message = f"without quotes, YAML reads `{written}` as a mapping"
        return Fault(node.span, message, f'write `"{written}"`', fix=safe(edits.add_quotes(node)))

    message = f"{violation.subject} must be {_describe_expected(violation)}, not {_describe(node)}"
    is_filled_scalar = isinstance(node, Scalar) and node.value is not None
    if takes_text and is_filled_scalar and not violation.hint and not violation.help:
        severity = violation.client.parsing.scalar_for_string
        fix = safe(edits.add_quotes(node))
        return Fault(node.span, message, "put it in quotes", severity, fix=fix)

    is_on_one_line = isinstance(node, Scalar) and node.span.text.strip() and node.style != "block"
    span = node.span if is_on_one_line else _key_or_first_line(violation)
    return Fault(span, message, violation.help or _wrong_type_help(violation))


def _wrong_type_help(violation: Violation) -> str:
    node, key = violation.node, violation.key
    main_type = _expected_types(violation)[0]
    if main_type == "array" and isinstance(node.value, str):
        return "write a list, with one entry for each item"
    if main_type == "object" and key and key.text in ("command", "args", "url"):
        return "it belongs inside a server, under that server's name"
    if main_type == "string" and node.source.is_yaml and not isinstance(node, Scalar):
        return "put it in quotes if it is meant as text"
    return f"write {_describe_expected(violation)} here"


def _expected_types(violation: Violation) -> list[str]:
    """The main one comes first."""
    expected = violation.expected
    return [expected] if isinstance(expected, str) else expected


def _is_unquoted_template(node: Node) -> bool:
    """YAML reads `{{name}}` as a mapping."""
    if not isinstance(node, Mapping):
        return False
    span = node.span
    is_short = span.end - span.start < _TOO_LONG_FOR_A_TEMPLATE
    return is_short and bool(re.fullmatch(templates.PATTERN, span.text))


def _describe_expected(violation: Violation) -> str:
    types = _expected_types(violation)
    if not violation.node.source.is_yaml:
        return either(_SCHEMA_TYPES[name] for name in types if name != "null")
    if violation.hint and violation.key:
        return violation.hint
    return _SCHEMA_TYPES[types[0]]


def _describe(node: Node) -> str:
    if isinstance(node, Mapping):
        return "a mapping"
    if isinstance(node, Sequence):
        return "a list"
    if node.value is None:
        return "empty"
    if isinstance(node.value, float) and not node.value.is_integer():
        return "a fraction"
    return _SCALAR_TYPES.get(type(node.value), "a date")


def _key_or_first_line(violation: Violation) -> Span:
    if violation.key:
        return violation.key.span
    span = violation.node.span
    end = min(span.end, span.source.line(span.line).end)
    return span._replace(end=max(span.start, end))


RULE = Rule(
    id="schema",
    topic="files",
    severity="error",
    manual=__doc__,
    stops_a_launch=True,
    check_document=check_document,
    check_session=check_session,
    check_server=check_server,
)
