"""Lays a project's settings over the global ones."""

from collections import abc
from typing import NamedTuple

from mcplint.clients.reviewer.dotted_keys import Replacement, with_entries
from mcplint.syntax.tree import Duplicate, Entry, Mapping, Scalar

Fields = abc.Mapping[str, Entry]


class Shadowed(NamedTuple):
    """A project's field that is lost, as the global server has it in another letter case."""

    loser: Scalar
    winner: Scalar

    @property
    def is_left_to_chance(self) -> bool:
        return not self.winner.text.islower()


def merge(under: Fields, over: Fields) -> dict[str, Entry]:
    """Mappings merge by key. Anything else, null included, replaces what was there."""
    merged = {**under, **over}
    for name, (key, value) in over.items():
        if name not in under or not isinstance(value, Mapping) or isinstance(value, Replacement):
            continue
        earlier_key, earlier = under[name]
        if isinstance(earlier, Mapping) and earlier_key.text == key.text:
            merged[name] = Entry(key, with_entries(value, earlier.entries | value.entries))
    return merged


class Spellings:
    """A server's fields may have any letter case. They are merged as they are spelt, and then
    the one in lower case is read."""

    def __init__(self) -> None:
        self.shadowed: list[Shadowed] = []
        self.repeated: list[Duplicate] = []
        """Fields that one entry has in two letter cases."""

    def lowered(self, body: Mapping) -> Mapping:
        """A server, with its fields under their lower-case names."""
        if all(name == name.lower() for name in body.entries):
            return body
        fields: dict[str, Entry] = {}
        for name, entry in body.entries.items():
            earlier = fields.get(name.lower())
            if earlier:
                self.repeated.append(Duplicate(earlier.key, entry.key))
            if earlier is None or name.islower():
                fields[name.lower()] = entry
        return with_entries(body, fields, Replacement if isinstance(body, Replacement) else Mapping)

    def merged(self, inherited: Fields, own: Fields) -> dict[str, Entry]:
        """The fields of a project's server. Both sides come from `lowered`."""
        in_force = {}
        for name, entry in own.items():
            earlier = inherited.get(name)
            if earlier and entry.key.text not in (name, earlier.key.text):
                self.shadowed.append(Shadowed(entry.key, earlier.key))
            else:
                in_force[name] = entry
        return merge(inherited, in_force)
