"""Decides which of the rules' fixes are offered. One that cannot be shown harmless is dropped."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from mcplint.config.comments import comments_in
from mcplint.lint.proposals import Proposal, in_turns, proposals_of
from mcplint.lint.rule import Context, Rule
from mcplint.lint.sharing import Sharing
from mcplint.lint.trial import try_out
from mcplint.model.document import Document
from mcplint.model.faults import Fix
from mcplint.model.findings import Finding
from mcplint.syntax.edits import Edit, Splice
from mcplint.syntax.tree import Source, Span
from mcplint.values.masking import merged


class Judge(Protocol):
    """Knows what lies beyond one file's text. `documents` are those that use the file."""

    def may_rewrite(self, path: str, documents: Sequence[Document]) -> bool: ...

    def widened(
        self, before: Source, after: Source, documents: Sequence[Document], may_enable: bool
    ) -> list[Span]:
        """The parts of the old text that grant more in the new one."""


Damage = Callable[[list[Proposal]], list[Span]]
"""Tries some fixes together, and gives the places where they do harm."""

_FEWEST_RETRIES = 8
_CHARACTERS_TO_RETRY = 500_000
"""A retry parses the file again, so a large file gets fewer."""


def with_sound_fixes(
    findings: list[Finding],
    documents: Sequence[Document],
    rules: Mapping[str, Rule],
    context: Context,
    judge: Judge,
) -> list[Finding]:
    fixable: dict[Source, list[Finding]] = {}
    for finding in findings:
        if finding.fix:
            fixable.setdefault(finding.fix.edit.span.source, []).append(finding)

    # Links can give a file several names, and an edit must be sound under each.
    users: dict[str, dict[Source, list[Document]]] = {}
    sizes = {len(source.text) for source in fixable}
    for document in documents:
        for source in document.sources:
            if len(source.text) in sizes:
                names = users.setdefault(context.files.real_path(source.path), {})
                names.setdefault(source, []).append(document)

    offered: dict[Source, dict[Splice, bool]] = {}
    for names in users.values():
        all_users = [document for each in names.values() for document in each]
        if all(source in fixable and judge.may_rewrite(source.path, all_users) for source in names):
            under_each_name = []
            for source, its_users in names.items():
                sound = _sound(source, fixable[source], its_users, rules, context)
                under_each_name.append(_not_widening(source, sound, its_users, judge))
            is_safe = {
                splice: all(each[splice] for each in under_each_name)
                for splice in set.intersection(*map(set, under_each_name))
            }
            offered |= dict.fromkeys(names, is_safe)

    return [finding._replace(fix=_as_offered(finding.fix, offered)) for finding in findings]


def _as_offered(fix: Fix | None, offered: Mapping[Source, Mapping[Splice, bool]]) -> Fix | None:
    is_safe = offered.get(fix.edit.span.source, {}).get(fix.edit.splice) if fix else None
    return fix._replace(safe=fix.safe and is_safe) if fix and is_safe is not None else None


def _not_widening(
    source: Source, proposals: list[Proposal], documents: Sequence[Document], judge: Judge
) -> dict[Splice, bool]:
    """Those that may be offered, each with whether it may count as safe."""

    def passing(some: list[Proposal], may_enable: bool) -> list[Proposal]:
        def damage(group: list[Proposal]) -> list[Span]:
            return judge.widened(source, try_out(source, group).after, documents, may_enable)

        some.sort(key=lambda proposal: proposal.edit.splice)
        return _passing_a_trial(source, in_turns(some), damage)

    held_in_full = [each for each in proposals if each.safe or not each.enables]
    found = {proposal.edit.splice: True for proposal in passing(held_in_full, may_enable=False)}
    rest = [each for each in proposals if each.enables and each.edit.splice not in found]
    return found | {proposal.edit.splice: False for proposal in passing(rest, may_enable=True)}


def _sound(
    source: Source,
    findings: list[Finding],
    documents: Sequence[Document],
    rules: Mapping[str, Rule],
    context: Context,
) -> list[Proposal]:
    suppressed_lines = _suppressed_lines(source)
    proposals = [
        proposal
        for proposal in proposals_of(findings, source)
        if proposal.edit.text != proposal.edit.span.text
        and not _parts_a_line(proposal.edit, suppressed_lines)
    ]
    safe = [proposal for proposal in proposals if proposal.safe]
    unsafe = [proposal for proposal in proposals if not proposal.safe]
    if safe:
        sharing = Sharing(source, safe, documents, rules, context)
        safe = [proposal for proposal in safe if sharing.suits_every_use(proposal)]
    groups = in_turns(safe) + in_turns(unsafe)
    return _passing_a_trial(source, groups, lambda group: try_out(source, group).damage)


def _suppressed_lines(source: Source) -> set[int]:
    if "mcplint:" not in source.text:
        return set()
    return {comment.line for comment in comments_in(source)}


def _parts_a_line(edit: Edit, lines: set[int]) -> bool:
    """Whether it would move something onto or off one of these lines, and so from its comment."""
    span = edit.span
    if not lines or not {"\n", "\r"}.intersection(edit.text + span.text):
        return False
    bounds = span.bounds
    adds_a_line_below = span.start == span.source.line(bounds.line).end and not span.text
    return not adds_a_line_below and not lines.isdisjoint(range(bounds.line, bounds.end_line + 1))


def _passing_a_trial(
    source: Source, groups: list[list[Proposal]], damage_of: Damage
) -> list[Proposal]:
    """Each group is tried at once. One that does damage is split, to find the fixes at fault."""
    passed: list[Proposal] = []
    waiting = deque(groups)
    retries = max(_FEWEST_RETRIES, _CHARACTERS_TO_RETRY // (len(source.text) + 1))
    for _ in range(len(groups) + retries):
        if not waiting:
            break
        group = waiting.popleft()
        damage = damage_of(group)
        if not damage:
            passed += group
        elif len(group) > 1:
            waiting += _split(group, damage)
    return passed


def _split(group: list[Proposal], damage: list[Span]) -> list[list[Proposal]]:
    """Those that are clear of the damage from the others, or else into halves."""
    places = merged((span.start, span.end + 1) for span in damage)
    clear: list[Proposal] = []
    suspects: list[Proposal] = []
    for proposal in group:
        start = proposal.edit.span.start
        count = bisect_right(places, start, key=lambda place: place[0])
        is_in_the_damage = count > 0 and start < places[count - 1][1]
        if is_in_the_damage:
            suspects.append(proposal)
        else:
            clear.append(proposal)
    if clear and suspects:
        return [clear, suspects]
    middle = len(group) // 2
    return [group[:middle], group[middle:]]
