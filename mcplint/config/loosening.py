"""The differences between two configurations, and which of them are shown to only tighten."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from fnmatch import fnmatchcase
from functools import partial
from posixpath import relpath
from typing import Generic, NamedTuple, TypeVar

from mcplint.config.settings import (
    CHECK_THRESHOLD,
    LAUNCH_THRESHOLD,
    LEVELS,
    Config,
    Ignore,
    Include,
    Level,
    Policy,
    key_of,
)
from mcplint.model.faults import Severity, is_at_least
from mcplint.syntax.tree import Span

Value = TypeVar("Value")
Globs = tuple[str, ...]

_NOT_SETTINGS = ("path", "paths", "places", "notes")
_COMPARED = (
    *("folder", "exclude", "includes", "fail_on", "severities", "policy", "overrides"),
    *("ignores", "baseline", "enforced", "enforcing_bases", "trusted_code"),
)
_ALLOW_LISTS = (
    *("allowed_hosts", "allowed_packages", "allowed_commands"),
    *("allowed_registries", "allowed_domains"),
)
_DENY_LISTS = ("forbidden_env", "forbidden_tools")
_PLAIN_NAME = r"(?!.*\.\.)[\w@./-]+"  # no wildcard, variable, port or `..`


class SettingChange(NamedTuple):
    key: str
    """As a user writes it, such as `policy.allowed-hosts`."""
    before: str | None
    after: str | None
    tightens: bool
    """Nothing that failed before can pass now."""
    span: Span | None
    """Where the new value is written."""


class _ForPath(NamedTuple, Generic[Value]):
    """What one of `[[overrides]]` gives to one key."""

    path: str
    value: Value


class _Setting(NamedTuple, Generic[Value]):
    """One key of `[rules]` or `[policy]`."""

    value: Value | None
    overrides: list[_ForPath[Value]]


def config_changes(before: Config, after: Config) -> list[SettingChange]:
    changes = [*_changes(before, after), *_enforce(before, after), *_enforcing_bases(before, after)]
    distinct: dict[object, SettingChange] = {}
    for change in changes:
        identity = change.key, change.before, change.after
        # If one change is found twice, the verdict that it loosens wins.
        if identity not in distinct or distinct[identity].tightens:
            distinct[identity] = change
    return list(distinct.values())


def _changes(before: Config, after: Config) -> Iterator[SettingChange]:
    yield from _folder(before, after)
    yield from _patterns("exclude", before.exclude, after.exclude, after)
    yield from _patterns("trusted-code", before.trusted_code, after.trusted_code, after)
    yield from _includes(before, after)
    yield from _fail_on(before, after)
    yield from _baseline(before, after)
    yield from _rules(before, after)
    yield from _policy(before, after)
    yield from _ignores(before, after)
    for field in after._fields:
        old, new = getattr(before, field), getattr(after, field)
        if field not in _COMPARED and field not in _NOT_SETTINGS and old != new:
            yield _change(key_of(field), old, new, False, after)


def _change(key: str, old: object, new: object, tightens: bool, after: Config) -> SettingChange:
    span = after.places.get(key) if new is not None else None
    return SettingChange(key, _text(old), _text(new), tightens, span)


def _text(value: object) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False, default=str)


def _folder(before: Config, after: Config) -> Iterator[SettingChange]:
    """In another folder, the same patterns mean other files."""
    if before.folder == after.folder:
        return
    keys = {
        "exclude": bool(after.exclude),
        "trusted-code": bool(after.trusted_code),
        "overrides": bool(before.overrides or after.overrides),
    }
    moved_to = relpath(after.folder, before.folder)
    for key, has_patterns in keys.items():
        if has_patterns:
            new = f"patterns from {moved_to}/"
            yield SettingChange(key, "patterns from ./", new, False, after.places.get(key))


def _patterns(key: str, old: Globs, new: Globs, after: Config) -> Iterator[SettingChange]:
    """For a list of the files that are left alone."""
    if any(pattern.startswith("!") for pattern in old + new):  # then the order matters
        is_same = old == new
        kept = tuple(pattern for pattern in old if pattern in new or pattern.startswith("!"))
        tightens = not new or new == kept
    else:
        is_same = set(old) == set(new)
        tightens = set(new) <= set(old)
    if not is_same:
        yield _change(key, old or None, new or None, tightens, after)


def _includes(before: Config, after: Config) -> Iterator[SettingChange]:
    """Only an entry that comes last, and takes no file from another kind, is sure to read more."""
    old, new = before.includes, after.includes
    if old == new:
        return
    kept, added = new[: len(old)], new[len(old) :]
    yield SettingChange(
        key="include",
        before=_includes_text(old, after.folder),
        after=_includes_text(new, after.folder),
        tightens=kept == old and not any(include.replaces_a_kind for include in added),
        span=after.places.get("include") if new else None,
    )


def _includes_text(includes: Sequence[Include], folder: str) -> str | None:
    texts = []
    for include in includes:
        start = "" if include.folder == folder else f" in {relpath(include.folder, folder)}/"
        texts.append(f"{_text(include.path)}{start} as {include.kind}")
    return ", ".join(texts) or None


def _fail_on(before: Config, after: Config) -> Iterator[SettingChange]:
    if before.fail_on != after.fail_on:
        defaults: tuple[Severity, ...] = (CHECK_THRESHOLD, LAUNCH_THRESHOLD)
        tightens = all(
            is_at_least(before.fail_on or default, after.fail_on or default) for default in defaults
        )
        yield _change("fail-on", before.fail_on, after.fail_on, tightens, after)


def _baseline(before: Config, after: Config) -> Iterator[SettingChange]:
    if before.baseline != after.baseline:
        old = before.baseline and relpath(before.baseline, after.folder)
        new = after.baseline and relpath(after.baseline, after.folder)
        yield _change("baseline", old, new, new is None, after)


def _enforce(before: Config, after: Config) -> Iterator[SettingChange]:
    old, new = sorted(before.enforced), sorted(after.enforced)
    if old != new:
        yield _change("enforce", old or None, new or None, set(old) <= set(new), after)


def _rules(before: Config, after: Config) -> Iterator[SettingChange]:
    for rule in sorted(_rules_named(before) | _rules_named(after)):
        old, new = _levels(before, rule), _levels(after, rule)
        tightens = partial(_level_tightens, is_enforced=bool(before.enforcer_of(rule)))
        yield from _setting_changes(f"rules.{rule}", old, new, tightens, after)


def _rules_named(config: Config) -> set[str]:
    return set(config.severities).union(*(override.severities for override in config.overrides))


def _levels(config: Config, rule: str) -> _Setting[Level]:
    overrides = [
        _ForPath(override.path, override.severities[rule])
        for override in config.overrides
        if rule in override.severities
    ]
    return _Setting(config.severities.get(rule), overrides)


def _level_tightens(old: Level | None, new: Level | None, is_enforced: bool) -> bool:
    """Where no level is set, a rule may give each finding a severity of its own."""
    if new in ("error", old):
        return True
    if old == "off":  # which leaves an enforced rule at its own severities
        return new is None or not is_enforced
    if old is None or new is None:
        return old == "note" and new is None
    return LEVELS.index(new) > LEVELS.index(old)


def _policy(before: Config, after: Config) -> Iterator[SettingChange]:
    packages_were_limited = _lists(before, "allowed_packages") != _Setting(None, [])
    for field in Policy._fields:
        old, new = _lists(before, field), _lists(after, field)
        tightens = partial(_list_tightens, field, packages_were_limited)
        yield from _setting_changes(f"policy.{key_of(field)}", old, new, tightens, after)


def _lists(config: Config, field: str) -> _Setting[Globs]:
    overrides = [
        _ForPath(override.path, globs)
        for override in config.overrides
        if (globs := _globs(override.policy, field)) is not None
    ]
    globs = _globs(config.policy, field)
    forbids_nothing = field in _DENY_LISTS and not globs
    return _Setting(None if forbids_nothing else globs, overrides)


def _globs(policy: Policy | None, field: str) -> Globs | None:
    globs = getattr(policy, field) if policy else None
    return None if globs is None else tuple(sorted(set(globs)))


def _list_tightens(
    field: str, packages_were_limited: bool, old: Globs | None, new: Globs | None
) -> bool:
    if field in _DENY_LISTS:
        return set(old or ()) <= set(new or ())
    if field not in _ALLOW_LISTS or new is None:
        return False
    if old is None:
        # Beside `allowed-packages`, no list of registries means that none is allowed.
        opens_a_registry = field == "allowed_registries" and packages_were_limited and bool(new)
        return not opens_a_registry
    return all(any(_is_within(glob, wider) for wider in old) for glob in set(new) - set(old))


def _is_within(glob: str, wider: str) -> bool:
    if wider == "*":
        return True
    is_one_name = bool(re.fullmatch(_PLAIN_NAME, glob))
    return is_one_name and glob.count("/") == wider.count("/") and fnmatchcase(glob, wider)


def _setting_changes(
    key: str,
    old: _Setting[Value],
    new: _Setting[Value],
    tightens: Callable[[Value | None, Value | None], bool],
    after: Config,
) -> Iterator[SettingChange]:
    if old.value != new.value:
        yield _change(key, old.value, new.value, tightens(old.value, new.value), after)
    if not _are_same_overrides(old.overrides, new.overrides):
        yield SettingChange(
            key=f"overrides.{key}",
            before=_overrides_text(old.overrides),
            after=_overrides_text(new.overrides),
            tightens=_overrides_tighten(old, new, tightens),
            span=after.places.get("overrides") if new.overrides else None,
        )


def _are_same_overrides(old: list[_ForPath[Value]], new: list[_ForPath[Value]]) -> bool:
    all_agree = len({override.value for override in old + new}) == 1
    return set(old) == set(new) if all_agree else old == new


def _overrides_tighten(
    old: _Setting[Value],
    new: _Setting[Value],
    tightens: Callable[[Value | None, Value | None], bool],
) -> bool:
    """Any two patterns may match one file, so a value is held against all that it could replace."""

    def holds(was: Value | None, now: Value | None) -> bool:
        return was == now or tightens(was, now)

    old_paths = [override.path for override in old.overrides]
    new_paths = [override.path for override in new.overrides]
    if old_paths == new_paths:
        pairs = zip(old.overrides, new.overrides, strict=True)
        return all(holds(was.value, now.value) for was, now in pairs)

    kept_before = [override for override in old.overrides if override in new.overrides]
    kept_after = [override for override in new.overrides if override in old.overrides]
    removed = [override.value for override in old.overrides if override not in kept_before]
    added = [override.value for override in new.overrides if override not in kept_after]
    old_values = [old.value, *(override.value for override in old.overrides)]
    new_values = [new.value, *(override.value for override in new.overrides)]
    return (
        kept_before == kept_after
        and all(holds(was, now) for was in old_values for now in added)
        and all(holds(was, now) for was in removed for now in new_values)
    )


def _overrides_text(overrides: Sequence[_ForPath[Value]]) -> str | None:
    return ", ".join(f"{_text(value)} for {_text(path)}" for path, value in overrides) or None


def _ignores(before: Config, after: Config) -> Iterator[SettingChange]:
    old_entries, new_entries = _waivers(before), _waivers(after)
    for scope in {**old_entries, **new_entries}:
        old, new = old_entries.get(scope), new_entries.get(scope)
        if _last_day(old) != _last_day(new):
            yield SettingChange(
                key="ignore",
                before=_ignore_text(old) if old else None,
                after=_ignore_text(new) if new else None,
                tightens=_last_day(new) < _last_day(old),
                span=new.span if new else None,
            )


def _waivers(config: Config) -> Mapping[object, Ignore]:
    """For each rule, path and server, the entry that lasts longest."""
    entries = sorted(filter(config.honours, config.ignores), key=_last_day)
    return {
        (ignore.rule, ignore.path and (ignore.folder, ignore.path), ignore.server): ignore
        for ignore in entries
    }


def _last_day(ignore: Ignore | None) -> date:
    if ignore is None:
        return date.min
    return ignore.expires or date.max


def _ignore_text(ignore: Ignore) -> str:
    texts = {"rule": ignore.rule, "path": ignore.path, "server": ignore.server}
    pairs = [f"{key} = {_text(text)}" for key, text in texts.items() if text is not None]
    if ignore.expires:
        pairs.append(f"expires = {ignore.expires}")
    return "{" + ", ".join(pairs) + "}"


def _enforcing_bases(before: Config, after: Config) -> Iterator[SettingChange]:
    """A base's setting of an enforced rule counts, even where an extending file replaces it."""
    for base in before.enforcing_bases:
        successors = [
            config
            for config in (*after.enforcing_bases, after)
            if base.enforced.keys() <= config.enforced.keys()
        ]
        comparisons = [
            list(_changes(_as_enforced_by(base, base), _as_enforced_by(successor, base)))
            for successor in successors or [after]
        ]
        yield from min(comparisons, key=_distance)


def _as_enforced_by(config: Config, base: Config) -> Config:
    """Only the settings that bear on what `base` enforces."""
    has_policy = "policy" in base.enforced

    def levels(severities: Mapping[str, Level]) -> Mapping[str, Level]:
        return {rule: level for rule, level in severities.items() if base.enforcer_of(rule)}

    overrides = [
        override._replace(
            severities=levels(override.severities), policy=override.policy if has_policy else None
        )
        for override in config.overrides
    ]
    return config._replace(
        severities=levels(config.severities),
        policy=config.policy if has_policy else None,
        overrides=tuple(overrides),
        includes=(),
        ignores=(),
        baseline=None,
    )


class _Distance(NamedTuple):
    """The successor with the least is taken to be the same base, after the change."""

    loosenings: int
    changes: int


def _distance(changes: list[SettingChange]) -> _Distance:
    loosenings = [change for change in changes if not change.tightens]
    return _Distance(len(loosenings), len(changes))
