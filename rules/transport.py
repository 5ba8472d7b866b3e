"""A server does not have exactly one of `command` and `url`, or its `type` or URL is wrong.

Such a server is skipped or never connects, and the session goes on without its tools. The rule
reports a `type` that is unknown, that disagrees with the fields, or that is missing where the
client needs it. It reports a URL that is malformed or has a space at either end, and any URL in
Claude Desktop or CodeGenesis, which start only local servers. Claude Code takes an empty `url` as a
slot that the user fills in later, so that is a note.

In gitlab-reviewer, each project is checked after merging, and `command: ""` clears an inherited
command. A global server cannot have a variable in its host or port.

Keep one of the two fields, with the matching `type`. `--fix` adds a missing `type`.

```json bad .mcp.json
{"mcpServers": {"docs": {"url": "https://docs.example.com/mcp"}}}
```

```json good .mcp.json
{"mcpServers": {"docs": {"type": "http", "url": "https://docs.example.com/mcp"}}}
```
"""

import re
from collections.abc import Iterator

from mcplint.base.words import closest, either, fold, quote
from mcplint.lint.rule import Context, Rule
from mcplint.model.client import Client
from mcplint.model.faults import Fault, Related, Severity, safe, unsafe
from mcplint.model.server import GLOBAL, Server
from mcplint.syntax import edits
from mcplint.syntax.tree import Scalar
from mcplint.values.whitespace import describe_whitespace, trimmed

# ${URL}, or https://${HOST}/mcp
_VARIABLE_BEFORE_THE_PATH = r"(?:[^/?#]*://)?[^/?#]*\$\{"

_LAST_OF_LATIN_1 = 0xFF


def check_server(server: Server, context: Context) -> Iterator[Fault]:
    client = server.client
    if server.url and not client.transports.schemes:
        message = f"{client.name} starts local servers only, and cannot use `url`"
        help = "give a `command` instead, such as a bridge like `mcp-remote`"
        yield Fault(_url_key(server).span, message, help)
        return
    if _sets_both(server):
        yield _has_both(server)
    elif server.command or server.url:
        yield from _check_refused_fields(server)
    elif _is_an_empty_slot(server):
        message = f"{client.name} lists the server {quote(server.name)} as not configured"
        yield Fault(_url_key(server).span, message, "fill in `url` to use it", "note")
    elif not _lack_is_reported_elsewhere(server) and not _needs_no_transport(server):
        yield _has_neither(server)
    yield from _check_type(server)
    yield from _check_url(server)
    for name, (key, value) in server.headers.items():
        if any(ord(character) > _LAST_OF_LATIN_1 for character in value.text):
            message = (
                f"{quote(name)} has a character beyond Latin-1, which HTTP clients refuse to send"
            )
            yield Fault(key.span, message, "write it in ASCII, or percent-encode it", "warning")
    if server.layer == GLOBAL and client.transports.parses_global_urls:
        yield from _check_unexpanded_url(server)


def _sets_both(server: Server) -> bool:
    if server.client.transports.empty_counts_as_set:
        return "command" in server.fields and "url" in server.fields
    return bool(server.command and server.url)


def _url_key(server: Server) -> Scalar:
    names = server.client.fields.urls
    return next(server.fields[name].key for name in names if name in server.fields)


def _has_both(server: Server) -> Fault:
    """The key to change is a project's own, or else the one that is written later."""
    url_key = _url_key(server)
    other, to_change = sorted(
        [server.fields["command"].key, url_key],
        key=lambda key: (not server.inherits(key), key.span.start),
    )
    if server.inherits(other) and not server.inherits(to_change):
        help = f'clear the inherited one with `{other.text}: ""`, or use another name'
        related = Related(other.span, "inherited from here")
    else:
        help = "keep one of them"
        related = Related(other.span, "the other one")
    message = f"the server {quote(server.name)} has both `command` and `{url_key.text}`"
    return Fault(to_change.span, message, help, related=(related,))


def _check_refused_fields(server: Server) -> Iterator[Fault]:
    transports = server.client.transports
    refused = transports.local_only if server.url else transports.remote_only
    for name in refused:
        if name in server.fields:
            transport = "remote" if server.url else "local"
            message = f"{server.client.name} refuses a {transport} server that has `{name}`"
            yield Fault(server.fields[name].key.span, message, "remove it")


def _is_an_empty_slot(server: Server) -> bool:
    transports, url = server.client.transports, server.fields.get("url")
    if not transports.url_may_be_empty or url is None or server.type is None:
        return False
    return url.value.value == "" and server.type.text in transports.remote_types


def _lack_is_reported_elsewhere(server: Server) -> bool:
    """Whether `command` or the URL is malformed, or the global server has neither as well."""
    malformed = {name.lower() for name in server.malformed}
    if any(name.lower() in malformed for name in ("command", *server.client.fields.urls)):
        return True
    base = server.base
    return base is not None and not base.command and not base.url


def _stands_alone(server: Server) -> bool:
    return bool(server.fields) and server.fields.keys() <= server.client.transports.may_stand_alone


def _needs_no_transport(server: Server) -> bool:
    return _stands_alone(server) and server.client.transports.standing_alone is None


def _has_neither(server: Server) -> Fault:
    transports = server.client.transports
    if transports.schemes:
        message = f"the server {quote(server.name)} has neither `command` nor `url`"
        help = "add one of them"
    else:
        message = f"the server {quote(server.name)} has no `command`"
        help = "add the executable to start"

    if _stands_alone(server):
        help = "that works only for users whose own settings define this server"
        severity = transports.standing_alone if server.enabled else "note"
        return Fault(server.key.span, message, help, severity)
    if server.base and not server.fields:
        help = "a project cannot remove one server: grant it to the projects that need it instead"
    return Fault(server.key.span, message, help)


def _check_type(server: Server) -> Iterator[Fault]:
    transports, declared = server.client.transports, server.type
    if not transports.types:
        return
    has_one_transport = bool(server.command) != bool(server.url)
    if declared is None:
        needs_type = transports.url_needs_type if server.url else transports.command_needs_type
        if needs_type and has_one_transport and "type" not in server.malformed:
            yield _missing_type(server)
    elif declared.text not in transports.types:
        yield _unknown_type(declared, server)
    elif has_one_transport:
        fitting_types = transports.remote_types if server.url else transports.local_types
        if declared.text not in fitting_types:
            yield _wrong_type(server, declared)


def _transport_key(server: Server) -> Scalar:
    return _url_key(server) if server.url else server.fields["command"].key


def _usual_type(server: Server) -> str:
    transports = server.client.transports
    if server.url:
        return next(iter(transports.remote_types), "http")
    return next(iter(transports.local_types), "stdio")


def _missing_type(server: Server) -> Fault:
    key, transports = _transport_key(server), server.client.transports
    likely = _likely_type(server, server.url.text) if server.url else ""
    word = likely if likely in transports.remote_types else _usual_type(server)
    is_yaml = key.source.syntax == "yaml"
    entry = f"type: {word}" if is_yaml else f'"type": "{word}"'
    fix = None if "type" in server.fields or is_yaml else safe(edits.insert_before(key, entry))
    skips = "skips" if transports.missing_type == "error" else "may skip"
    message = f"{server.client.name} {skips} a server that has `{key.text}` and no `type`"
    return Fault(key.span, message, f"add `{entry}`", transports.missing_type, fix=fix)


def _likely_type(server: Server, url: str) -> str:
    if url.startswith("ws"):
        return "ws"
    transport = server.fields.get("transport")  # another client's word for `type`
    if transport and "sse" in (transport.value.value, transport.value.text_at("type")):
        return "sse"
    without_query = url.partition("?")[0]
    return "sse" if without_query.rstrip("/").endswith("/sse") else "http"


def _unknown_type(declared: Scalar, server: Server) -> Fault:
    client = server.client
    types, severity = client.transports.types, client.transports.unknown_type
    message = f"{client.name} has no server type {quote(declared.text)}"
    word = fold(declared.text)
    guess = _same_type(word, client) or closest(word, types)
    if guess in client.transports.remote_types and server.command and not server.url:
        guess = next(iter(client.transports.local_types), None)
    if guess is None or guess not in types:
        return Fault(declared.span, message, f"use {either(map(quote, types))}", severity)
    fix = unsafe(edits.replace(declared, guess))
    return Fault(declared.span, message, f"did you mean `{guess}`?", severity, fix=fix)


def _same_type(word: str, client: Client) -> str | None:
    """The client's word for a type that another client spells this way."""
    if "http" in word or word == "remote":
        return next(iter(client.transports.remote_types), None)
    if word in ("local", "stdio"):
        return next(iter(client.transports.local_types), None)
    return None


def _wrong_type(server: Server, declared: Scalar) -> Fault:
    key = _transport_key(server)
    message = f"the type `{declared.text}` does not go with `{key.text}`"
    help = f"set `type` to `{_usual_type(server)}`"
    if server.inherits(server.fields["type"].key) and not server.inherits(key):
        related = Related(declared.span, "inherited from here")
        return Fault(key.span, message, help, related=(related,))
    return Fault(declared.span, message, help, server.client.transports.wrong_type)


def _check_url(server: Server) -> Iterator[Fault]:
    if not server.url or not server.address:
        return
    scheme, problem = server.address.scheme, server.address.fault
    if scheme and scheme not in server.client.transports.schemes:
        problem = f"has the scheme {quote(scheme)}"
    if problem:
        help = "write a full address, such as `https://example.com/mcp`"
        yield Fault(server.url.span, f"the URL {problem}", help)
    elif stray := describe_whitespace(server.url.text):
        yield _untrimmed_url(server.url, stray, server.client)


def _untrimmed_url(url: Scalar, stray: str, client: Client) -> Fault:
    hides_the_scheme = url.text[0].isspace() and not client.transports.trims_url
    fix = unsafe(edits.replace(url, trimmed(url.text)), enables=True)
    severity: Severity = "error" if hides_the_scheme else "warning"
    return Fault(url.span, f"the URL {stray}", "remove it", severity, fix=fix)


def _check_unexpanded_url(server: Server) -> Iterator[Fault]:
    if server.url and re.match(_VARIABLE_BEFORE_THE_PATH, server.url.text):
        yield Fault(
            server.url.span,
            f"{server.client.name} does not start if a global URL has a variable before its path",
            "write the host out, or move the server under `projects`",
        )


RULE = Rule(
    id="transport",
    topic="starting",
    severity="error",
    manual=__doc__,
    stops_a_launch=True,
    check_server=check_server,
)
