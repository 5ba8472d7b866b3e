"""Finds the secrets of a document.

Files are searched by their tree and not by their format, so a secret under a misspelt key or in
a section that is not ours is found as well.
"""

import re
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from mcplint.base.words import closest, fold
from mcplint.model.document import Document
from mcplint.model.server import Server
from mcplint.model.session import servers_of
from mcplint.syntax.tree import Mapping, Node, Scalar, Sequence, Source
from mcplint.values.flags import name_arguments
from mcplint.values.headers import HEADER
from mcplint.values.masking import Redactor

PROSE = frozenset({"prompt", "system_prompt", "description", "message", "instructions"})
"""Keys whose text is searched for evident secrets only."""

_PLAIN_WORD = r"(?<![^\W_])[a-z]{4,12}(?![^\W_])"
_redactors: WeakKeyDictionary[Document, Redactor] = WeakKeyDictionary()


class NamedScalar(NamedTuple):
    name: str
    """The key or the flag that says whether the value is secret."""
    node: Scalar


def redactor_of(document: Document | None) -> Redactor:
    """One that knows the document's secrets. It is shared, so teach it no more."""
    if document is None:
        return Redactor()
    if document not in _redactors:
        _redactors[document] = new_redactor(document)
    return _redactors[document]


def new_redactor(document: Document) -> Redactor:
    redactor = Redactor(_public_words(document))
    for source in document.sources:
        for name, node in named_scalars(source):
            if name not in PROSE:
                redactor.learn_setting(name, node.text)
    for name, text in document.inputs.items():
        redactor.learn_setting(name, text)
    for name, node in document.named_values:
        redactor.learn_setting(name, node.text)
    in_ci = [session for session in document.sessions if session.in_ci]
    for server in [*document.servers, *servers_of(in_ci)]:  # these load the project's too
        _learn_server(server, redactor)
    return redactor


def _learn_server(server: Server, redactor: Redactor) -> None:
    """What the file's tree alone does not give away."""
    texts = [argument.text for argument in server.args]
    namings = name_arguments(texts, server.command.text if server.command else "")
    for text, (name, is_header) in zip(texts, namings, strict=True):
        if name:
            redactor.learn_argument(name, text)
        if is_header:
            redactor.learn_argument(HEADER, text)
    for field, name, node in server.values:
        was_filled = node.written is not node
        if field == "headers":
            redactor.learn_header(name, node.text)
        elif was_filled or field in server.client.fields.variable_names:
            redactor.learn_setting(name, node.text)


def _public_words(document: Document) -> set[str]:
    """Plain words in the names of servers and packages, such as `postgres`."""
    names = [server.name for server in document.servers]
    for server in document.servers:
        if server.command_line:
            names += [package.name for package in server.command_line.packages]
    return set(re.findall(_PLAIN_WORD, " ".join(names)))


@lru_cache(maxsize=256)
def named_scalars(source: Source) -> list[NamedScalar]:
    if source.root is None:
        return []
    collector = _ScalarCollector()
    for root in [source.root, *source.later_documents]:
        collector.visit(root, "")
    return collector.found


class _ScalarCollector:
    def __init__(self) -> None:
        self.found: list[NamedScalar] = []
        self._names_seen: dict[Node, set[str]] = {}

    def visit(self, node: Node, name: str, command: str = "") -> None:
        """`command` is the one beside the node, which may be its list of arguments."""
        if isinstance(node, Scalar):
            self.found.append(NamedScalar(name, node))
            return
        names_seen = self._names_seen.setdefault(node, set())
        if name in names_seen:  # an alias
            return
        names_seen.add(name)
        if isinstance(node, Sequence):
            texts = [item.text if isinstance(item, Scalar) else "" for item in node.items]
            for item, naming in zip(node.items, name_arguments(texts, command), strict=True):
                is_header = naming.is_header or name == HEADER
                self.visit(item, HEADER if is_header else naming.name or name)
        elif isinstance(node, Mapping):
            for key, value in node.pairs:
                is_more_than_a_name = any(sign in key.text for sign in "=: ")
                if is_more_than_a_name:  # a command, or a key that has run into its value
                    self.found.append(NamedScalar(HEADER if name == HEADER else "", key))
                own_command = node.text_at("command") if key.text == "args" else None
                self.visit(value, name_under(name, key.text), own_command or "")


@lru_cache(maxsize=4096)
def name_under(parent: str, key: str) -> str:
    """The name of the value at `key`, in a mapping that has the name `parent`."""
    if parent == HEADER or key in ("default", "value", "<<"):
        return parent
    word = fold(key)
    if word.endswith(("headers", "header")):
        holds_variable_names = word.startswith("env")
        return "" if holds_variable_names else HEADER
    is_a_slip = word.startswith("h") and "der" in word and closest(word, ["headers"])
    return HEADER if is_a_slip else key
