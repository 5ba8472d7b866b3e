"""Tells a file's format: a client's by its path, and YAML by its content."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from mcplint.base.endings import has_ending, rests_after
from mcplint.base.paths import name_of
from mcplint.clients import unread
from mcplint.clients.table import FORMATS
from mcplint.formats.clues import may_hide_a_key, may_mention_servers
from mcplint.formats.format import Content, Evidence, Format
from mcplint.syntax.tree import Node, Source

YAML_SUFFIXES = (".yml", ".yaml")
_CONTENTS = {format.kind: format.content for format in FORMATS.values() if format.content}


class Claim(NamedTuple):
    pattern: str
    format: Format

    def is_for(self, absolute_path: str) -> bool:
        return has_ending(absolute_path, self.pattern)


def _turn(claim: Claim) -> tuple[int, bool]:
    """The longest claim is first, and of two alike, the one that may decline."""
    return -len(claim.pattern.replace("*", "")), not claim.format.may_decline


_CLAIMS = sorted(
    (Claim(pattern, format) for format in FORMATS.values() for pattern in format.paths), key=_turn
)
_NAME_ENDINGS = tuple({name_of(claim.pattern).rpartition("*")[2] for claim in _CLAIMS})
_CLAIMS_BY_START: dict[str, list[Claim]] = {}
"""By the first part of their pattern: a folder's name, or a file's."""
for _claim in _CLAIMS:
    _CLAIMS_BY_START.setdefault(_claim.pattern.partition("/")[0], []).append(_claim)
_CLAIMS_BY_WILDCARD = [claim for claim in _CLAIMS if "*" in claim.pattern.partition("/")[0]]
_WILDCARD_ENDINGS = tuple(claim.pattern.rpartition("*")[2] for claim in _CLAIMS_BY_WILDCARD)
_STARTS = {start.lower() for start in _CLAIMS_BY_START}
_TELLING_ENDINGS = (*YAML_SUFFIXES, *_WILDCARD_ENDINGS)


def may_be_claimed(absolute_path: str) -> bool:
    """A quick look, which is all that most of a repository's files get."""
    path = absolute_path.lower()
    if "/." in path or path.endswith(_TELLING_ENDINGS):
        return True
    return not _STARTS.isdisjoint(path.split("/"))


def is_candidate(absolute_path: str) -> bool:
    """Whether a walk should look at this file."""
    is_yaml = absolute_path.lower().endswith(YAML_SUFFIXES)
    return is_yaml or bool(formats_at(absolute_path)) or is_an_agents_own(absolute_path)


def is_an_agents_own(path: str) -> bool:
    """Whether it counts even if no format takes it. Some systems find a file in any letter case."""
    if unread.belongs_to_an_agent(path):
        return unread.may_grant(path)
    return path != path.lower() and format_at(path) is None and bool(format_at(path.lower()))


def patterns_in(absolute_folder: str) -> list[str]:
    """What formats claim in a folder such as `app/.cursor`, as patterns that start there."""
    claims = _claims_through(absolute_folder)
    return [rest for claim in claims for rest in rests_after(absolute_folder, claim.pattern)]


def formats_at(absolute_path: str) -> list[Format]:
    """The formats that claim this path, in the order in which they get their turn."""
    if not absolute_path.endswith(_NAME_ENDINGS):
        return []
    claims = [each for each in _claims_through(absolute_path) if each.is_for(absolute_path)]
    if absolute_path.endswith(_WILDCARD_ENDINGS):
        claims += [each for each in _CLAIMS_BY_WILDCARD if each.is_for(absolute_path)]
    return list({claim.format.kind: claim.format for claim in sorted(claims, key=_turn)}.values())


def format_at(absolute_path: str) -> Format | None:
    """The format that takes a file at this path, whatever it holds."""
    return next((format for format in formats_at(absolute_path) if not format.may_decline), None)


def _claims_through(absolute_path: str) -> list[Claim]:
    """Those that start with one of the path's names. Nearly every path has none."""
    folder, _, name = absolute_path.rpartition("/")
    return _claims_through_folder(folder) + _CLAIMS_BY_START.get(name, [])


@lru_cache(maxsize=64)  # each file of a folder asks
def _claims_through_folder(folder: str) -> list[Claim]:
    return [claim for name in folder.split("/") for claim in _CLAIMS_BY_START.get(name, ())]


def worth_parsing(data: bytes) -> bool:
    """A quick look at the bytes, which lets nearly all other tools' YAML go unparsed."""
    if may_mention_servers(data) or may_hide_a_key(data):
        return True
    return any(content.has_clue(data) for content in _CONTENTS.values())


def has_our_words(data: bytes) -> bool:
    """The same look, at bytes that may be UTF-16."""
    return worth_parsing(data.replace(b"\0", b""))


def format_of_yaml(source: Source, at_least: Evidence = Evidence.FAIR) -> Format | None:
    """A later document counts too, so that settings which the tool never reads are reported."""
    if source.root is None:
        return None
    for root in [source.root, *source.later_documents]:
        if format := _format_of_tree(root, source.path, at_least):
            return format
    return None


def format_of_unparsed(data: bytes) -> Format | None:
    """The format of YAML that did not parse, if it is plainly one of ours."""
    return _best(lambda content: content.in_bytes(data), Evidence.FAIR)


def _format_of_tree(root: Node, path: str, at_least: Evidence) -> Format | None:
    for kind, content in _CONTENTS.items():
        if content.is_certain and content.is_certain(root):
            return FORMATS[kind]
    return _best(lambda content: content.in_tree(root, path), at_least)


def _best(weigh: Callable[[Content], Evidence], at_least: Evidence) -> Format | None:
    """Of formats with the same evidence, the first in the table wins."""
    best_kind, best_evidence = None, Evidence.NONE
    for kind, content in _CONTENTS.items():
        evidence = weigh(content)
        if evidence > best_evidence:
            best_kind, best_evidence = kind, evidence
    return FORMATS[best_kind] if best_kind and best_evidence >= at_least else None
