"""A variable is spelt in a way that this client passes on as literal text.

Each client has its own spelling: `${NAME}` for Claude Code and Gemini CLI, `${env:NAME}` for Cursor
and VS Code, `{env:NAME}` for OpenCode, and none for Claude Desktop and Codex. With another, the
server gets the dollar sign and the name, and fails later with an unrelated message. Where a
client's spelling is not confirmed, this is a note. In a CodeGenesis pipeline, `<<name>>` is filled
only by `mcplint run`. A script for `sh -c` is left alone, as the shell expands it.

No client fills `{workspaceFolder}` without its `$`, or a variable inside another's default. In
`${DIR:-${HOME}/notes}` the first `}` ends the variable, so `/notes}` is added to its value.

A Copilot agent gets only the secrets whose names start with `COPILOT_MCP_`.

Use the spelling in the help line. `--fix` rewrites it.

```json bad .cursor/mcp.json
{"mcpServers": {"db": {"command": "db-server", "env": {"DB_HOST": "${DB_HOST}"}}}}
```

```json good .cursor/mcp.json
{"mcpServers": {"db": {"command": "db-server", "env": {"DB_HOST": "${env:DB_HOST}"}}}}
```
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from mcplint.base.words import quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.client import Client
from mcplint.model.document import Document
from mcplint.model.faults import Fault, Fix, safe, unsafe
from mcplint.model.server import Server, Value
from mcplint.syntax import edits
from mcplint.syntax.tree import Scalar
from mcplint.values.secret_names import is_secret_name
from mcplint.values.templates import MAX_PER_VALUE, Reference
from mcplint.values.variables import ENVIRONMENT_FORMS, Variable, is_gitlab_name, variables_in

# Only names that a server is unlikely to fill in itself, as it may fill in `{city}`.
_WELL_KNOWN = (
    r"workspaceFolder(?:Basename)?|workspaceRoot|userHome|(?:env|input):[A-Za-z_][\w.-]*"
    r"|HOME|CLAUDE_PLUGIN_ROOT|CLAUDE_PLUGIN_DATA|CLAUDE_PROJECT_DIR"
)
_FOLDERS = r"workspaceFolder(?:Basename)?|workspaceRoot|userHome"
# Each mistake, with a pattern whose one group is what belongs between `${` and `}`.
_SLIPS = {
    "lacks its `$`": rf"(?<![${{])\{{({_WELL_KNOWN})\}}(?!\}})",
    "lacks its braces": rf"\$({_FOLDERS})\b",
    "has parentheses for braces": rf"\$\(({_FOLDERS}|(?:env|input):[\w.-]+)\)",
    "lacks its `}`": rf"\$\{{({_WELL_KNOWN}|[A-Z][A-Z0-9]*_[A-Z0-9_]+)(?=[/\\][^}}$]*\Z|\Z)",
}


class Slip(NamedTuple):
    written: str
    offset: int
    mistake: str
    """Ends the sentence "`x` ..."."""
    meant: str


# ${{ secrets.TOKEN }}
_EXPRESSION = r"\$\{\{ *(?P<context>\w+)\.(?P<name>[\w.-]+) *\}\}"
_ANOTHER_HOSTS_ROOT = r"(?<!:-)\$\{(?:(?:CURSOR_|CODEX_|COPILOT_)?PLUGIN_ROOT|extensionPath)\}"
_SHELL_FORMS = ("$V", "${V}", "${V:-d}", "%V%", "other")


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    if document.references:
        yield from _check_angle_brackets(document.references)


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    if server.references:
        yield from _check_angle_brackets(server.references)
    if not _may_hold_a_variable(server.text):
        return
    if server.client.variables.contexts:
        yield from islice(_check_expressions(server), MAX_PER_VALUE)
    for value in server.values:
        if not _may_hold_a_variable(value.node.text):
            continue
        mistakes = [
            variable
            for variable in variables_in(value.node.text)
            if not _is_filled(variable, value, server.client)
            and not _is_intended(variable, value, server)
        ]
        for variable in mistakes[:MAX_PER_VALUE]:
            yield _fault(variable, value.node, server.client)
        if server.client.plugin and (root := re.search(_ANOTHER_HOSTS_ROOT, value.node.text)):
            message = f"{server.client.name} does not fill in `{root[0]}`, which is another host's"
            yield Fault(
                value.node.find(root[0]), message, "write `${CLAUDE_PLUGIN_ROOT}`", "warning"
            )
        if value.field != "helper":
            yield from islice(_check_defaults(value, server), MAX_PER_VALUE)
            yield from islice(_check_slips(value, server), MAX_PER_VALUE)


def _may_hold_a_variable(text: str) -> bool:
    return "$" in text or "%" in text or "{" in text


def _is_filled(variable: Variable, value: Value, client: Client) -> bool:
    variables = client.variables
    if variables.only_in and value.field not in variables.only_in:
        return False
    is_its_own = variable.form == "${V}" and variable.name in variables.own_names
    return is_its_own or variable.form in variables.forms


def _check_expressions(server: Server) -> Iterator[Fault]:
    client, variables = server.client, server.client.variables
    for value in server.values:
        for match in re.finditer(_EXPRESSION, value.node.text):
            span = value.node.find(match[0], match.start())
            if match["context"] not in variables.contexts:
                known = " and ".join(f"`{name}`" for name in variables.contexts)
                message = f"{client.name} is not known to fill {quote(match[0])}"
                yield Fault(span, message, f"only {known} are documented here", "note")
            elif not match["name"].upper().startswith(variables.secret_prefix):
                prefix = variables.secret_prefix
                message = f"{client.name} passes on only names that start with `{prefix}`"
                help = f"name it {quote(prefix + match['name'])}, here and on GitHub"
                yield Fault(span, message, help, None if match["context"] == "secrets" else "note")


def _check_defaults(value: Value, server: Server) -> Iterator[Fault]:
    """The client fills in a script too, before the shell sees it."""
    client = server.client
    for variable in variables_in(value.node.text):
        if variable.form in client.variables.forms and "${" in (variable.default or ""):
            span = value.node.find(variable.written, variable.offset)
            message = f"{client.name} ends the variable {quote(variable.name)} at the first `}}`"
            yield Fault(span, message, "write the default without a variable in it")


def _check_slips(value: Value, server: Server) -> Iterator[Fault]:
    node, client, line = value.node, server.client, server.command_line
    is_a_script = line is not None and node in line.for_a_shell
    for slip in slips_in(node.text):
        if is_a_script and slip.written.startswith("$") and slip.written[1] not in "{(":
            continue  # it may be the script's own variable
        if slip.written.startswith("{env:") and "{env:V}" in client.variables.forms:
            continue
        span = node.find(slip.written, slip.offset)
        message = f"{quote(slip.written)} {slip.mistake}, and is passed on as literal text"
        meant = variables_in(slip.meant)[0]
        if meant.form in client.variables.forms:
            edit = edits.substitute(node, slip.offset, slip.written, slip.meant)
            fix = unsafe(edit, enables=True) if node.written is node else None
            yield Fault(span, message, f"write {quote(slip.meant)}", fix=fix)
        else:
            yield Fault(span, message, _fault(meant, node, client).help)


def _check_angle_brackets(references: Iterable[Reference]) -> Iterator[Fault]:
    for reference in references:
        written = reference.written
        if written.startswith("<<") and reference.state in ("filled", "later", "unset"):
            right = "{{" + reference.name + "}}"
            message = f"mcplint fills {quote(written)}, but CodeGenesis passes it on as text"
            node, offset = reference.node, reference.offset
            if node.text.endswith("$", 0, offset):
                help = f"write `{right}`, and part it from the `$`, as `${right}` is not filled"
                yield Fault(reference.span, message, help)
            else:
                fix = safe(edits.substitute(node, offset, written, right), enables=True)
                yield Fault(reference.span, message, f"write `{right}`", fix=fix)


def _is_intended(variable: Variable, value: Value, server: Server) -> bool:
    """Whether it is there for another program to expand, or is no variable at all."""
    line = server.command_line
    if variable.written.startswith("{"):
        return True  # `_check_slips` reports those that were meant as variables
    if value.field == "helper" or (line and value.node in line.for_a_shell):
        return variable.form in _SHELL_FORMS
    if line and line.bridged and value.name == "--header":  # mcp-remote fills these from `env`
        return variable.form == "${V}" and variable.name in server.env
    return _is_part_of_a_password(variable, value)


def _is_part_of_a_password(variable: Variable, value: Value) -> bool:
    if variable.form not in ("$V", "%V%") or not is_secret_name(value.name):
        return False
    text = value.node.text
    starts_a_word = variable.offset == 0 or text[variable.offset - 1] == " "
    is_the_last_word = starts_a_word and text.endswith(variable.written)
    return not is_the_last_word


def _fault(variable: Variable, node: Scalar, client: Client) -> Fault:
    span = node.find(variable.written, variable.offset)
    if not client.variables.are_all_known:
        message = f"{client.name} is not known to fill in {quote(variable.written)}"
        return Fault(span, message, "check that the server gets its value", "note")
    message = f"{client.name} passes {quote(variable.written)} on as literal text"
    if client.permissions.gitlab_variables and is_gitlab_name(variable.name):
        return Fault(span, message, "remove it: a server is not to be handed a GitLab variable")
    if not client.variables.spelling:
        return Fault(span, message, client.variables.alternative)
    if variable.form not in ENVIRONMENT_FORMS:
        example = client.variables.spell("NAME")
        help = f"write the value out, or use an environment variable: `{example}`"
        return Fault(span, message, help)
    if variable.default:
        message = f"{client.name} has no defaults, and passes this variable on as literal text"
    right = client.variables.spell(variable.name)
    return Fault(span, message, f"write {quote(right)}", fix=_respell(variable, node, right))


def _respell(variable: Variable, node: Scalar, right: str) -> Fix | None:
    was_filled_from_an_input = node.written is not node
    if was_filled_from_an_input:
        return None
    edit = edits.substitute(node, variable.offset, variable.written, right)
    is_set_by_claude = variable.name.startswith("CLAUDE_")
    offer = unsafe if variable.default or is_set_by_claude else safe
    return offer(edit, enables=True)


RULE = Rule(
    id="variable-syntax",
    topic="starting",
    severity="warning",
    manual=__doc__,
    check_document=check_document,
    check_server=check_server,
)


def slips_in(text: str) -> Iterator[Slip]:
    if "{" not in text and "$" not in text:
        return
    for mistake, pattern in _SLIPS.items():
        for match in re.finditer(pattern, text):
            yield Slip(match[0], match.start(), mistake, "${" + match[1] + "}")
