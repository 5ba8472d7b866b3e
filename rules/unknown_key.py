"""A key is not one that the format has.

Clients silently drop unknown keys. A misspelt field of a server is an error, because the setting is
lost: in gitlab-reviewer, `tool:` for `tools:` grants every tool. So is a misspelling of a required
key. Keys that start with `x-`, and keys that hold a YAML anchor, are left alone. Where a client may
have more fields than mcplint knows of, a likely misspelling is a warning and any other key is a
note.

The same goes for a hook's event, such as `PreToolUSe`, and for `allowed-tools` in an agent, which
then has every tool.

Correct the key or remove it. `--unsafe-fixes` applies the suggestion.

```json bad .mcp.json
{"mcpServers": {"notes": {"command": "notes-server", "arg": ["--read-only"]}}}
```

```json good .mcp.json
{"mcpServers": {"notes": {"command": "notes-server", "args": ["--read-only"]}}}
```
"""

from collections.abc import Iterator

from mcplint.base.words import closest, quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.document import Document
from mcplint.model.faults import Fault, unsafe
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax import edits
from mcplint.syntax.tree import entries_of

from ._hooks import event_faults


def check_document(document: Document, context: Context) -> Iterator[Fault]:
    for unknown in document.unknown_keys:
        key, suggestion = unknown.key, unknown.suggestion
        if unknown.is_input:
            message = f"the sub-pipeline has no input {quote(key.text)}"
        else:
            message = f"{unknown.client.name} ignores the unknown key {quote(key.text)}"
        is_certain = unknown.client.fields.are_all_known
        if suggestion is None and not is_certain:
            message = f"{unknown.client.name} is not known to read {quote(key.text)}"
            yield Fault(key.span, message, "check the key against its manual", "note")
            continue
        if suggestion is None:
            yield Fault(key.span, message, "remove it, or move it to where it belongs")
            continue
        is_there_already = unknown.parent.get(suggestion) is not None
        loses_a_setting = unknown.misspells_required or (unknown.in_server and is_certain)
        yield Fault(
            key.span,
            message,
            f"did you mean {quote(suggestion)}?",
            severity="error" if loses_a_setting else None,
            fix=None if is_there_already else unsafe(edits.replace(key, suggestion), enables=True),
            stops_a_launch=unknown.misspells_required,
        )


def check_session(session: Session, context: Context) -> Iterator[Fault]:
    if session.settings:
        yield from event_faults(session)


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    """Clients differ in the keys of `oauth`, so only a slip for one of the client's own counts."""
    known = server.client.fields.oauth_keys
    for name, (key, _) in entries_of(
        server.fields["oauth"].value if "oauth" in server.fields else None
    ).items():
        if name not in known and (meant := closest(name, known)):
            message = f"{server.client.name} ignores the unknown key {quote(name)}"
            yield Fault(key.span, message, f"did you mean `{meant}`?")


RULE = Rule(
    id="unknown-key",
    topic="files",
    severity="warning",
    manual=__doc__,
    check_document=check_document,
    check_session=check_session,
    check_server=check_server,
)
