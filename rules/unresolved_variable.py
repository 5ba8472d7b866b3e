"""Nothing will fill a `{{name}}`, a `<<name>>` or an `${input:id}`.

The text is passed on as written, so the server gets `{{db_host}}` as its host. Client files and
gitlab-reviewer's settings have no `{{name}}` templates. In a Claude Code plugin,
`${user_config.KEY}` needs that key under `userConfig`.

A CodeGenesis pipeline fills its servers from its inputs alone, before any step runs. Step outputs
and loop variables exist only in prompts, where this finding is a warning. An input without a
default passes `check`, and `render` and `run` ask for its value.

Declare the input, correct the name, or give it with `--input NAME=VALUE`.

```yaml bad flow.yml
settings:
  mcp_servers:
    db: {command: db-server, args: ["{{db_host}}"]}
```

```yaml good flow.yml
inputs:
  db_host: {default: db.example.com}
settings:
  mcp_servers:
    db: {command: db-server, args: ["{{db_host}}"]}
```
"""

from collections.abc import Iterator

from mcplint.base.words import closest, quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.client import Client, Plugin
from mcplint.model.document import Document
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.tree import Scalar
from mcplint.values.templates import MAX_PER_VALUE, Reference, placeholders
from mcplint.values.variables import variables_in

_OPTION = "${user_config.V}"
_FAULTY_STATES = ("unknown", "too-late", "unmapped")


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    for reference in server.references:
        if reference.state in _FAULTY_STATES:
            yield _fault(reference, server.client)
    if server.client.plugin and "${user_config." in server.text:
        yield from _check_options(server, server.client.plugin)
    for name in (*server.env, *server.headers):
        if "{{" in name or "<<" in name:
            setting = server.env.get(name) or server.headers[name]
            yield from _check_never_filled(setting.key, "a key")
    for tool in server.listed_tools:
        yield from _check_never_filled(tool, "a tool's name")


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    for entry in session.allowed_tools:
        yield from _check_never_filled(entry, "`allowed_tools`")


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    client = document.client
    if client is None:
        return
    for reference in document.references:
        if reference.state in _FAULTY_STATES:
            yield _fault(reference, client)._replace(severity="warning")

    reported_names = set()
    for reference in context.missing_inputs:
        if reference.state == "unmapped":
            yield _fault(reference, client)
        elif reference.name not in reported_names:
            reported_names.add(reference.name)
            message = f"the input {quote(reference.name)} has no value"
            yield Fault(reference.span, message, f"give it with `--input {reference.name}=VALUE`")


def _check_options(server: Server, plugin: Plugin) -> Iterator[Fault]:
    for value in server.values:
        options = [each for each in variables_in(value.node.text) if each.form == _OPTION]
        for option in options[:MAX_PER_VALUE]:
            span = value.node.find(option.written, option.offset)
            if value.field == "helper":
                message = f"Claude Code refuses {quote(option.written)} in a header helper"
                yield Fault(span, message, "put the option in `headers` instead")
            elif option.name not in plugin.options:
                help = f"declare {quote(option.name)} under `userConfig` in the plugin's manifest"
                if match := closest(option.name, plugin.options):
                    help = f"did you mean {quote(match)}?"
                yield Fault(span, f"nothing fills {quote(option.written)}", help)


def _check_never_filled(node: Scalar, place: str) -> Iterator[Fault]:
    """For a place where templates do not work at all."""
    if matches := placeholders(node.text):
        written, offset = matches[0].group(), matches[0].start()
        message = f"nothing fills {quote(written)} in {place}"
        yield Fault(node.find(written, offset), message, "write the name out")


def _fault(reference: Reference, client: Client) -> Fault:
    if reference.state == "unmapped":
        message = f"this sub-pipeline needs the input {quote(reference.name)}, which has no default"
        return Fault(reference.span, message, "give it under this step's `inputs`")
    message = f"nothing fills {quote(reference.written)}"
    return Fault(reference.span, message, _help(reference, client))


def _help(reference: Reference, client: Client) -> str:
    if reference.state == "too-late":
        return "servers are filled from inputs alone: pass it as an input to a sub-pipeline"
    if reference.suggestion:
        return f"did you mean {quote(reference.suggestion)}?"
    is_editor_input = reference.written.startswith("$")
    if is_editor_input:
        return f"declare an input with the id {quote(reference.name)} under `inputs`"
    has_templates = client.permissions.granted_by == "step"
    if not has_templates:
        help = f"{client.name} has no templates: write the value out"
        name = reference.name.upper().replace(".", "_").replace("-", "_")
        variable = client.variables.spell(name)
        return f"{help}, or use `{variable}`" if variable else help
    if reference.name.startswith("steps."):
        return "no earlier step that is visible from here has that `output_key`"
    return f"declare {quote(reference.name)} under `inputs`, or give it with `--input`"


RULE = Rule(
    id="unresolved-variable",
    topic="starting",
    severity="error",
    manual=__doc__,
    stops_a_launch=True,
    check_server=check_server,
    check_session=check_session,
    check_document=check_document,
)
