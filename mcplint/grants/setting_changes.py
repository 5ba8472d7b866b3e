"""How the grants that are no rules differ. They are compared key by key."""

from collections.abc import Iterable, Iterator, Sequence

from mcplint.grants.changes import Change, Event
from mcplint.model.grants import Effect, Grant, Key, Scale, Verdict

_Keys = tuple[str, ...]


def setting_changes(
    old: Iterable[Grant], new: Iterable[Grant]
) -> Iterator[tuple[Key | None, Change]]:
    """Each with its row. The options of a grant that comes or goes are told with that grant."""
    before, after = _by_keys(old), _by_keys(new)
    owners: set[_Keys] = set()
    for keys in sorted(after | before, key=len):
        had, has = before.get(keys, []), after.get(keys, [])
        added, removed = _only_in(has, had), _only_in(had, has)
        is_an_option = any(keys[:length] in owners for length in range(len(keys)))
        if (not added and not removed) or is_an_option:
            continue
        key = next((grant.key for grant in has + had if grant.key), None)
        verdict = _verdict(key, had, has)
        owners.update((*keys, grant.scope) for grant in added + removed if grant.key)
        if verdict.direction:
            yield from ((key, change) for change in _described(key, had, has, verdict))


def _by_keys(grants: Iterable[Grant]) -> dict[_Keys, list[Grant]]:
    found: dict[_Keys, list[Grant]] = {}
    for grant in grants:
        if grant.keys and not grant.is_a_rule:
            found.setdefault(grant.keys, []).append(grant)
    return found


def _only_in(grants: Sequence[Grant], others: Sequence[Grant]) -> list[Grant]:
    known = {(other.kind, other.effect, other.scope) for other in others}
    return [grant for grant in grants if (grant.kind, grant.effect, grant.scope) not in known]


def _verdict(key: Key | None, had: list[Grant], has: list[Grant]) -> Verdict:
    if key and key.judge:
        verdict = key.judge(had, has)
    elif key and key.scale:
        verdict = _on_a_scale(key.scale, had, has)
    else:
        verdict = _by_effects(_only_in(has, had), _only_in(had, has))
    if key and verdict.direction == "widens":
        return verdict._replace(reason=verdict.reason or key.reason)
    is_proved = key and not key.may_guard and not any(each.is_second_hand for each in had + has)
    return Verdict("unknown") if verdict.direction == "narrows" and not is_proved else verdict


def _by_effects(added: list[Grant], removed: list[Grant]) -> Verdict:
    gained, lost = {each.effect for each in added}, {each.effect for each in removed}
    if Effect.ALLOW in gained or lost & {Effect.ASK, Effect.DENY}:
        return Verdict("widens")
    return Verdict("unknown" if Effect.UNKNOWN in gained | lost else "narrows")


def _on_a_scale(scale: Scale, had: list[Grant], has: list[Grant]) -> Verdict:
    old, new = (side[0].scope if side else scale.usual for side in (had, has))
    before, after = scale.tier_of(old), scale.tier_of(new)
    if before is None or after is None or any(each.effect is Effect.UNKNOWN for each in had + has):
        return Verdict("unknown")
    if after > before:
        return Verdict("widens")
    if scale.is_usual_certain or (had and has):
        return Verdict(None if old == new else "narrows" if after < before else "unknown")
    # What is not set could be anything, so only an end of the scale compares with it.
    is_at_an_end = after == 0 if has else before == len(scale.tiers) - 1
    return Verdict("narrows" if is_at_an_end else "unknown")


def _described(
    key: Key | None, had: list[Grant], has: list[Grant], verdict: Verdict
) -> Iterator[Change]:
    assert verdict.direction
    added, removed = _only_in(has, had), _only_in(had, has)
    first = (added or has or had)[0]
    # The line says which file it is in.
    keys = first.keys[1:] if first.keys[0].endswith(".json") and first.keys[1:] else first.keys
    change = Change("setting-changed", verdict.direction, keys=keys, reason=verdict.reason)
    change = change._replace(span=first.span)
    old, new = (
        [each.node for each in side if each.node.written is not each.node]
        for side in (removed, added)
    )
    if key and key.stands_for and (old or new):
        yield Change(
            "code-differs",
            verdict.direction,
            noun=key.stands_for,
            before=tuple(node.written.text for node in old) or None,
            after=tuple(node.written.text for node in new) or None,
            span=new[0].span if new else None,
        )
    elif key and key.stands_for:
        sentence = verdict.reason or f"{key.stands_for} has changed"
        yield Change("explained", verdict.direction, noun=sentence, span=first.span)
    elif all(grant.kind == "hook" for grant in added + removed):
        for hook in added:
            replaced = _scopes(removed) if len(added) == 1 else None
            yield _of_hook(hook, "hook-added")._replace(before=replaced)
        event: Event = "hook-dropped" if verdict.direction == "narrows" else "hook-removed"
        yield from (_of_hook(grant, event) for grant in removed if len(added) != 1)
    elif first.option_of:
        keys = first.option_of, ".".join(keys[keys.index(first.option_of) + 1 :])
        yield change._replace(
            event="hook-changed", keys=keys, before=_scopes(had), after=_scopes(has)
        )
    elif first.kind == "trigger" and not (had and has):
        yield change._replace(event="trigger-added" if has else "trigger-removed", keys=keys[1:])
    else:
        yield change._replace(before=_scopes(had), after=_scopes(has))


def _of_hook(hook: Grant, event: Event) -> Change:
    """A hook's event is the user's word. The occasion of a helper is ours."""
    is_new = event == "hook-added"
    is_an_event = hook.when in hook.keys and " " not in (hook.when or "")
    matcher = [key for key in hook.keys[-1:] if key not in ("*", hook.when)]
    return Change(
        event,
        "widens" if is_new else "narrows" if event == "hook-dropped" else "unknown",
        noun="" if is_an_event else hook.when or "",
        keys=(hook.when or "", *matcher) if is_an_event else (),
        before=None if is_new else (hook.scope,),
        after=(hook.scope,) if is_new else None,
        span=hook.span,
    )


def _scopes(grants: list[Grant]) -> tuple[str, ...] | None:
    return tuple(grant.scope for grant in grants) if grants else None
