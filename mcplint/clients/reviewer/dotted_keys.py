"""Inside a project's sections, gitlab-reviewer takes `a.b: x` for `a: {b: x}`."""

from mcplint.syntax.tree import Duplicate, Entry, Mapping, Node, Scalar

_DEEPEST_SETTING = 5
"""`review.mcp_servers.NAME.env.KEY`. Nothing below it decodes, so nothing there needs splitting."""


class Path(Mapping):
    """The mapping that the rest of a dotted key stands for."""

    __slots__ = ("written_key",)
    written_key: Scalar


class Replacement(Mapping):
    """Its key is cleared and then filled, as by `env: null` beside `env.A: x`."""

    __slots__ = ()


class Splitter:
    def __init__(self) -> None:
        self.clashes: list[Duplicate] = []
        """Two spellings of one path. Which of them gitlab-reviewer uses is left to chance."""

    def split(self, section: Node) -> Node:
        if not isinstance(section, Mapping) or not _has_dotted_key(section):
            return section
        return with_entries(section, self._nested(list(section.entries.values()), depth=2))

    def _nested(self, entries: list[Entry], depth: int) -> dict[str, Entry]:
        by_name: dict[str, list[Entry]] = {}
        for entry in map(_split_once, entries):
            by_name.setdefault(entry.key.text, []).append(entry)
        return {name: self._combined(group, depth) for name, group in by_name.items()}

    def _combined(self, group: list[Entry], depth: int) -> Entry:
        """One entry for all that is written under one name."""
        filled = [entry for entry in group if _children(entry.value)]
        leaves = [entry for entry in group if not _children(entry.value)]
        has_a_value = any(not isinstance(leaf.value, Mapping) for leaf in leaves)
        if has_a_value and len(leaves) > 1:
            self.clashes.append(Duplicate(leaves[0].key, leaves[1].key))
        if not filled:
            return leaves[-1]
        key, first = filled[0]
        if depth >= _DEEPEST_SETTING:
            return filled[0]

        children = [child for entry in filled for child in _children(entry.value)]
        entries = self._nested(children, depth + 1)
        if isinstance(first, Path) and not has_a_value:
            first.set_entries(entries)
            return Entry(key, first)
        return Entry(key, with_entries(first, entries, Replacement if has_a_value else Mapping))


def with_entries(node: Node, entries: dict[str, Entry], kind: type[Mapping] = Mapping) -> Mapping:
    """A mapping in the place of `node`. The file's own tree stays as it is written."""
    mapping = kind.of(node.source, entries)
    mapping.start, mapping.end = node.start, node.end
    return mapping


def _children(node: Node) -> list[Entry]:
    return list(node.entries.values()) if isinstance(node, Mapping) else []


def _has_dotted_key(mapping: Mapping) -> bool:
    return any(
        "." in name or (isinstance(value, Mapping) and _has_dotted_key(value))
        for name, (_, value) in mapping.entries.items()
    )


def _split_once(entry: Entry) -> Entry:
    key, value = entry
    first, dot, rest = key.text.partition(".")
    if not dot:
        return entry
    path = Path(key.source, [Entry(_part(key, rest, len(first) + 1), value)])
    path.start, path.end = key.start, key.end
    path.written_key = key
    return Entry(_part(key, first, 0), path)


def _part(key: Scalar, text: str, index: int) -> Scalar:
    span = key.find(text, index)
    return Scalar(key.source, text, text, "plain").placed(span.start, span.end)
