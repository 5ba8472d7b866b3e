"""Tries one host, package, command or registry against a list of the policy."""

import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Literal

from mcplint.base.globs import GlobList
from mcplint.base.words import quote
from mcplint.model.faults import Fault
from mcplint.syntax.tree import Scalar
from mcplint.values.arguments import is_computed
from mcplint.values.packages import python_name

Subject = Literal["host", "command", "package", "registry"]

_KEYS = {
    "host": "allowed-hosts",
    "command": "allowed-commands",
    "package": "allowed-packages",
    "registry": "allowed-registries",
}
# .., or %2e%2e in an address
_PARENT_FOLDER = r"(?i)(?:^|[/\\])(?:\.|%2e){2}(?:$|[/\\])"
# The `example` of example/notes, or the `https://example.com` of an address
_OWNER = r"(?:[^/]*://)?[^/]*"
# notes==1.0, notes@1.* or notes>=1
_PYTHON_GLOB = r"(?s)(?P<name>[^@<>=~/]*)(?P<rest>.*)"


class AllowList:
    def __init__(self, subject: Subject, globs: list[str]) -> None:
        self.subject = subject
        self.allows_anything = "*" in globs
        self._globs = GlobList(globs)

    def allows(self, name: str) -> bool:
        return self.allows_anything or any(
            self._vouches(glob, name) for glob in self._globs.matching(name)
        )

    def check(self, names: list[str], node: Scalar) -> Iterator[Fault]:
        """`names` spell one thing. A glob may match any of them, and messages use the first."""
        if any(map(self.allows, names)):
            return
        key = quote(_KEYS[self.subject])
        if is_computed(names[0]):
            yield self._not_known(node)
        else:
            message = f"the policy does not allow the {self.subject} {quote(names[0])}"
            yield Fault(node.span, message, f"use another, or add it to {key}")

    def _not_known(self, node: Scalar) -> Fault:
        reason = f"this {self.subject} is not known until run time"
        fault = cannot_vouch(self.subject, node, reason, "write it out")
        comes_from_an_input = "{{" in node.text and "$" not in node.text
        if not comes_from_an_input:
            return fault
        return fault._replace(help="write it out, or give the input a default", severity="warning")

    def _vouches(self, glob: str, name: str) -> bool:
        if is_computed(name) and not is_computed(glob):  # a glob may spell the variable out
            return False
        if re.search(_PARENT_FOLDER, name) and ".." not in glob:
            return False
        if self.subject == "package":
            # Before a `/` comes a registry or an owner, which anyone can name. So `*` stops there.
            has_same_shape = ("/" in name) == ("/" in glob)
            return has_same_shape and fnmatchcase(_owner(name), _owner(glob))
        return True


def cannot_vouch(subject: Subject, node: Scalar, reason: str, help: str) -> Fault:
    return Fault(node.span, f"{reason}, so {quote(_KEYS[subject])} cannot vouch for it", help)


def allow_list(subject: Subject, globs: list[str]) -> AllowList:
    is_of_hosts = subject in ("host", "registry")
    return _built(subject, _SameList(globs), str.lower if is_of_hosts else str)


def python_allow_list(globs: list[str]) -> AllowList:
    """`allowed-packages`, with each name in the normal form of Python's."""
    return _built("package", _SameList(globs), _python_glob)


class _SameList:
    """A key for a cache that does not go through the list, which may be long."""

    def __init__(self, globs: list[str]) -> None:
        self.globs = globs

    def __hash__(self) -> int:
        return id(self.globs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _SameList) and other.globs is self.globs


@lru_cache(maxsize=64)
def _built(subject: Subject, key: _SameList, respell: Callable[[str], str]) -> AllowList:
    return AllowList(subject, [respell(glob) for glob in key.globs])


def _python_glob(glob: str) -> str:
    if "/" in glob:  # an address
        return glob
    name, rest = re.findall(_PYTHON_GLOB, glob)[0]
    return python_name(name) + re.sub(r"^===?", "@", rest)


def _owner(name: str) -> str:
    owner: str = re.findall(_OWNER, name)[0]
    return owner
