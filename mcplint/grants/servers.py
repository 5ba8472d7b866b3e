"""How one server differs. Every field that differs yields a change, unless it is shown harmless."""

from collections.abc import Iterator

from mcplint.analysis.confinement import confinement_of, unwrapped
from mcplint.analysis.reach import reach_of
from mcplint.grants import facts
from mcplint.grants.changes import Change, only_in, widens_if
from mcplint.grants.command_lines import command_line_changes, has_the_same_words
from mcplint.grants.leaves import Difference, differences, server_leaves
from mcplint.grants.setting_changes import setting_changes
from mcplint.model.grants import Direction
from mcplint.model.server import Server
from mcplint.syntax.tree import Scalar, Span
from mcplint.values import widening
from mcplint.values.arguments import Word
from mcplint.values.hosts import parse_host
from mcplint.values.secret_names import is_secret_name

_REACH_ORDER = ("none", "remote", "confined", "process", "unknown", "open")


def server_changes(old: Server, new: Server) -> list[Change]:
    """Its tools are compared apart, as they depend on the session."""
    differing = [
        difference
        for difference in differences(server_leaves(old), server_leaves(new))
        if not _is_compared_elsewhere(difference, old, new)
    ]
    by_rows = [
        change._replace(event="field-changed", server=new.name)
        for _, change in setting_changes(old.grants, new.grants)
    ]
    if not differing:
        return by_rows
    found = [*_new_facts(old, new), *by_rows]
    in_command_line = [each for each in differing if each.keys in (("command",), ("args",))]
    if in_command_line and _has_plain_command_line(old) and _has_plain_command_line(new):
        found += _confinement_changes(old, new)
        before, after = unwrapped(old), unwrapped(new)
        only_the_command_differs = [each.keys for each in in_command_line] == [("command",)]
        is_said_already = only_the_command_differs and _names_the_new_command(found, new)
        if not has_the_same_words(before, after) and not is_said_already:
            found += command_line_changes(before, after)
        differing = [each for each in differing if each not in in_command_line]
    found += [_field_change(difference, new) for difference in differing]
    first_place = next((change.span for change in found if change.span), None)
    return [change._replace(span=change.span or first_place) for change in found]


def _names_the_new_command(changes: list[Change], new: Server) -> bool:
    added = [change.after for change in changes if change.noun == "command"]
    return new.command is not None and (new.command.text,) in added


def _has_plain_command_line(server: Server) -> bool:
    """Any other, such as one with a list in `args`, is compared as an unknown field is."""
    arguments = server.fields.get("args")
    written = arguments.value.value if arguments else None
    is_a_list_of_texts = isinstance(written, list) and len(written) == len(server.args)
    return server.command_line is not None and (not written or is_a_list_of_texts)


def _is_compared_elsewhere(difference: Difference, old: Server, new: Server) -> bool:
    if len(difference.keys) > 1:
        return False
    [field] = difference.keys
    if field == "type":
        return _transport(old) == _transport(new)
    off_switch = new.client.fields.off_switch
    if off_switch and field == off_switch.field:
        return all(isinstance(_value(server, field, True), bool) for server in (old, new))
    return False


def _value(server: Server, field: str, default: object = None) -> object:
    return server.fields[field].value.value if field in server.fields else default


def _transport(server: Server) -> object:
    """In most clients a local server is the same without its type. A remote one may not be."""
    written, transports = _value(server, "type"), server.client.transports
    if server.command and not server.url and not written and not transports.command_needs_type:
        return next(iter(transports.local_types), None)
    return written


def _new_facts(old: Server, new: Server) -> Iterator[Change]:
    """What is known to widen. The fields that bring it about are reported as well."""
    before, after = reach_of(old) or "unknown", reach_of(new) or "unknown"
    if _REACH_ORDER.index(after) > _REACH_ORDER.index(before):
        yield Change("reach-changed", "widens", new.name, before=(before,), after=(after,))
    readers = {
        "host": facts.url_hosts,
        "package": facts.package_names,
        "command": facts.commands,
        "credential": facts.secret_credentials,
    }
    for noun, read in readers.items():
        had, has = read(old), read(new)
        if noun == "credential":
            had += facts.in_place_of_secrets(old, new)
        if added := only_in(has, had):
            replaced = only_in(had, has) or None
            span = _place_of(added[0], new)
            yield Change("fact-added", "widens", new.name, noun, (), replaced, added, span=span)
    if added := only_in(facts.privileges(new), facts.privileges(old)):
        span = _place_of(added[0].rpartition(" ")[2], new)
        yield Change("switch-added", "widens", new.name, after=added, span=span)
    if removed := only_in(facts.safeguards(old), facts.safeguards(new)):
        yield Change("switch-removed", "widens", new.name, before=removed)


def _place_of(text: str, server: Server) -> Span | None:
    nodes: list[Scalar] = [
        value.node for value in server.values if text in value.node.text or text == value.name
    ]
    return nodes[0].span if nodes else None


def _field_change(difference: Difference, new: Server) -> Change:
    reason = _why_wider(difference, new)
    effect: Direction = "narrows" if _only_gains_tls(difference, new) else widens_if(bool(reason))
    keys, before, after = difference.keys, difference.before, difference.after
    return Change(
        "field-changed", effect, new.name, "", keys, before, after, reason, difference.span
    )


def _only_gains_tls(difference: Difference, server: Server) -> bool:
    if difference.keys[0] not in server.client.fields.urls:
        return False
    before, after = " ".join(difference.before or ()), " ".join(difference.after or ())
    return before.startswith(("http://", "ws://")) and after == before.replace("://", "s://", 1)


def _why_wider(difference: Difference, server: Server) -> str:
    name = difference.keys[-1]
    before = [f"{name}={text}" for text in difference.before or ()]
    after = [f"{name}={text}" for text in difference.after or ()]
    is_a_variable = difference.keys[0] == "env"
    if widening.drops_read_only(before, after):
        return "it is no longer read-only"
    if is_a_variable and widening.loads_other_code(name, difference.after or ()):
        return "it can load other code"
    if is_a_variable and widening.names_a_new_host(before, after):
        return "it names another host"
    names_a_host = is_a_variable and name.upper().endswith("HOST") and not is_secret_name(name)
    if names_a_host and after and facts.secret_credentials(server):
        return "its credentials may go to another host"
    return ""


def _confinement_changes(old: Server, new: Server) -> Iterator[Change]:
    """A wrapper that is gone shows as a wider reach, or as another command."""
    before, after = confinement_of(old), confinement_of(new)
    if after is None:
        return
    span = after.program.node.span
    if before is None:
        had = (reach_of(old) or "unknown",)
        yield Change("reach-changed", "narrows", new.name, "", (), had, ("confined",), span=span)
        return

    def added(effect: Direction, noun: str, words: list[Word]) -> Iterator[Change]:
        if words:
            texts = tuple(map(_spelt, words))
            yield Change("fact-added", effect, new.name, noun, after=texts, span=words[0].node.span)

    def removed(effect: Direction, flag: str, words: list[Word]) -> Iterator[Change]:
        if words:
            texts = tuple(f"{flag} {_spelt(word)}" for word in words)
            yield Change("switch-removed", effect, new.name, before=texts, span=span)

    yield from added("widens", "host", _hosts_beyond(after.hosts, before.hosts))
    yield from added("widens", "readable path", _beyond(after.readable, before.readable))
    yield from added("widens", "variable", _beyond(after.variables, before.variables))
    yield from added("widens", "writable folder", _beyond(after.writable, before.writable))
    yield from added("narrows", "hidden path", _beyond(after.hidden, before.hidden))
    yield from removed("narrows", "--allow-host", _hosts_beyond(before.hosts, after.hosts))
    yield from removed("narrows", "--read", _beyond(before.readable, after.readable))
    yield from removed("narrows", "--env", _beyond(before.variables, after.variables))
    yield from removed("narrows", "--write", _beyond(before.writable, after.writable))
    yield from removed("widens", "--hide", _beyond(before.hidden, after.hidden))


def _spelt(word: Word) -> str:
    """A value that an input fills is not the same as that value written out."""
    written = word.node.written.text
    return word.text if written == word.node.text else f"{written} = {word.text}"


def _beyond(words: list[Word], others: list[Word]) -> list[Word]:
    known = {_spelt(other) for other in others}
    return [word for word in words if _spelt(word) not in known]


def _hosts_beyond(words: list[Word], others: list[Word]) -> list[Word]:
    known = [host for other in others if (host := parse_host(_spelt(other)))]

    def is_covered(word: Word) -> bool:
        host = parse_host(_spelt(word))
        return host is not None and any(other.covers(host) for other in known)

    return [word for word in _beyond(words, others) if not is_covered(word)]
