"""Claude's hooks: `hooks.EVENT` is a list of groups, each with a matcher and its handlers."""

from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Sequence, entries_of

_TOOL_EVENTS = (
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "PermissionRequest",
    "PermissionDenied",
)
"""Those whose matcher is compared with a tool's name."""

_WHAT_RUNS = {"command": "command", "http": "url", "mcp_tool": "tool"}
"""By a handler's type. The other types ask a model."""


def tool_matchers(hooks: Node | None) -> list[Scalar]:
    groups = [group for event in _TOOL_EVENTS for group in hooks.items_at(event)] if hooks else []
    matchers = (group.scalar("matcher") for group in groups)
    return [matcher for matcher in matchers if matcher and isinstance(matcher.value, str)]


def without_order(hooks: Entry) -> Entry:
    """All the hooks that match run at once, so their order and their grouping mean nothing.

    `hooks.EVENT.MATCHER.runs` lists what they run, and a handler's other keys come beside it.
    """
    if not isinstance(hooks.value, Mapping):
        return hooks
    events = {name: _by_matcher(event) for name, event in hooks.value.entries.items()}
    return _mapping(hooks.key, events)


def is_well_formed(group: Node) -> bool:
    handlers, matcher = group.get("hooks"), group.get("matcher")
    if not isinstance(handlers, Sequence) or (matcher and not isinstance(matcher.value, str)):
        return False
    return all(_what_runs(handler) for handler in handlers.items)


def _by_matcher(event: Entry) -> Entry:
    """An event of any other shape is left as it is written."""
    groups = event.value
    if not isinstance(groups, Sequence) or not all(map(is_well_formed, groups.items)):
        return event
    if any(entries_of(group).keys() - {"matcher", "hooks"} for group in groups.items):
        return event
    handlers: dict[str, list[Node]] = {}
    for group in groups.items:
        handlers.setdefault(group.text_at("matcher") or "*", []).extend(group.items_at("hooks"))
    return _mapping(
        event.key, {matcher: _listed(each) for matcher, each in handlers.items() if each}
    )


def _listed(handlers: list[Node]) -> Entry:
    runs = []
    entries = {}
    for number, handler in enumerate(sorted(handlers, key=_sorting_key), start=1):
        main = _what_runs(handler)
        assert main
        runs.append(main.value)
        if options := _options(handler, main):
            entries[str(number)] = _mapping(main.key, options)
    last = _what_runs(handlers[-1])
    assert last
    return _mapping(last.key, {"runs": Entry(last.key, Sequence(last.key.source, runs)), **entries})


def _sorting_key(handler: Node) -> list[str]:
    main = _what_runs(handler)
    fields = sorted(f"{name}={entry.value.value}" for name, entry in entries_of(handler).items())
    return [main.value.value if main else "", *fields]


def _what_runs(handler: Node) -> Entry | None:
    kind = handler.text_at("type")
    entry = entries_of(handler).get(_WHAT_RUNS.get(kind, "prompt")) if kind else None
    return entry if entry and isinstance(entry.value.value, str) else None


def _options(handler: Node, main: Entry) -> dict[str, Entry]:
    options = {name: entry for name, entry in entries_of(handler).items() if entry is not main}
    if handler.text_at("type") == "command":
        del options["type"]
    return options


def _mapping(key: Scalar, entries: dict[str, Entry]) -> Entry:
    return Entry(key, Mapping.of(key.source, entries))
