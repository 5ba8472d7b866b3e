"""How the wrapper `mcplint confine` differs. What it wraps is compared as any command line is."""

from collections.abc import Iterator

from mcplint.analysis.confinement import confinement_of
from mcplint.analysis.reach import reach_of
from mcplint.grants.changes import Change
from mcplint.model.grants import Direction
from mcplint.model.server import Server
from mcplint.values.arguments import Word
from mcplint.values.hosts import parse_host


def confinement_changes(old: Server, new: Server) -> Iterator[Change]:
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
