"""Changes to mcplint's own checks. Whatever is not shown to tighten them is unknown."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mcplint.config.baseline import BaselineEntry
from mcplint.config.comments import comments_in
from mcplint.config.loosening import config_changes
from mcplint.config.settings import Config
from mcplint.grants.changes import Change, FileChange
from mcplint.model.document import Document
from mcplint.syntax.outline import outline
from mcplint.syntax.tree import Source, Span


class _Waiver(NamedTuple):
    """What a comment waives, free of its line and of the names of steps."""

    path: str
    rule: str
    keys: tuple[str, ...]


def configuration_changes(before: Config, after: Config) -> Iterator[FileChange]:
    for setting in config_changes(before, after):
        change = Change(
            "checks-changed",
            "narrows" if setting.tightens else "unknown",
            keys=(setting.key,),
            before=None if setting.before is None else (setting.before,),
            after=None if setting.after is None else (setting.after,),
            span=setting.span,
        )
        path = setting.span.source.path if setting.span else after.path or before.path
        yield FileChange(path or "mcplint.toml", change, [], [])


def new_suppressions(
    before: Sequence[Document], after: Sequence[Document], moves: Mapping[str, str]
) -> Iterator[FileChange]:
    """`moves` gives the old path of a file that was moved."""
    known = Counter(waiver for source in _sources(before) for waiver, _ in _waivers(source))
    for source, document in _sources(after).items():
        for waiver, span in _waivers(source):
            earlier = waiver._replace(path=moves.get(source.path, source.path))
            if known[earlier] > 0:
                known[earlier] -= 1
            else:
                change = Change("suppression-added", "unknown", after=(waiver.rule,), span=span)
                yield FileChange(source.path, change, [document], [])


def baseline_growth(
    path: str, before: Sequence[BaselineEntry], after: Sequence[BaselineEntry]
) -> Iterator[FileChange]:
    """An entry without a digest waives all that the same entry with one does."""
    known = set(before)
    for entry in after:
        if entry not in known and entry._replace(digest=None) not in known:
            change = Change("baseline-grew", "unknown", keys=(entry.path,), after=(entry.rule,))
            yield FileChange(path, change, [], [])


def suppressions_in(documents: Sequence[Document]) -> Iterator[str]:
    """A line for each, as the lock has them."""
    for source in _sources(documents):
        for waiver, _ in _waivers(source):
            yield f"{waiver.path}: ignore[{waiver.rule}] at {'.'.join(waiver.keys) or 'its top'}"


def _sources(documents: Sequence[Document]) -> dict[Source, Document]:
    return {
        source: document
        for document in documents
        for source in document.sources
        if "mcplint" in source.text and not source.within
    }


def _waivers(source: Source) -> Iterator[tuple[_Waiver, Span]]:
    for comment in comments_in(source):
        trail = outline(source).trail(max(source.line(comment.line).end - 1, 0))
        keys = tuple(key.text for key in trail if _is_a_key(key.span))
        for rule in comment.rules:
            yield _Waiver(source.path, rule, keys), comment.span


def _is_a_key(span: Span) -> bool:
    """The other parts of a trail are the names of steps."""
    return span.source.text[span.end : span.end + 20].lstrip(" ").startswith((":", "=", ".", "]"))
