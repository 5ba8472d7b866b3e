"""YAML, built from the C parser's events.

PyYAML's own composer drops duplicate keys, forgets how a scalar was typed and can overflow the
stack, so it is not used.
"""

import re
from typing import Any

import yaml

from mcplint.syntax.failures import MAX_DEPTH, Cause, OverLimit, Unreadable
from mcplint.syntax.tree import Entry, Mapping, Node, Scalar, Sequence, Source
from mcplint.syntax.yaml_limits import check_limits

# The `: {{` of `key: {{name}}`
_UNQUOTED_TEMPLATE = r"[:-] \{\{"

_INDENT_HELP = "line it up with its siblings, and quote values that hold `: `"
# By a part of the parser's message.
_CAUSES = {
    "mapping values": Cause("a `: ` stands where no key can start", _INDENT_HELP),
    "expected key": Cause("this does not fit the mapping around it", _INDENT_HELP),
    "'-' indicator": Cause("this does not fit the list around it", _INDENT_HELP),
    "sequence entries": Cause(
        "a `- ` stands where no list can start", "put it on a line of its own"
    ),
    "expected ':'": Cause("this key has no `:`", "add `: ` after the key"),
    "',' or ']'": Cause(
        "a list lacks a `,` or its `]`", "close it, and quote values with brackets"
    ),
    "',' or '}'": Cause(
        "a mapping lacks a `,` or its `}`", "close it, and quote values with braces"
    ),
    "end of stream": Cause("this quote is never closed", "add the closing quote"),
    "escape": Cause("this `\\` starts no known escape", "double it, or use single quotes"),
    "hexdecimal": Cause("this `\\` starts no known escape", "double it, or use single quotes"),
    "start any token": Cause("a value cannot start with this character", "put the value in quotes"),
    "node content": Cause("a value is missing here", "add it, or close the bracket before it"),
    "document start": Cause("this does not belong to the document above it", _INDENT_HELP),
}


_CONSTANTS = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"], None),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
}
# 8080, or -1.5
_NUMBER = re.compile(r"[-+]?[0-9]{1,30}(?P<fraction>\.[0-9]{1,30})?")
# The `&name !!str ` of `&name !!str value`
_ANCHOR_AND_TAG = r"(?:[&!][^\s,\]}]*\s*)+"
_STYLES = {"'": "quoted", '"': "quoted", "|": "block", ">": "block"}


def parse(source: Source, text: str | None = None) -> Node:
    """`text` stands in for the source's own, and has everything at the same offset."""
    text = source.text if text is None else text
    check_limits(text)
    builder = _Builder(source, text)
    try:
        builder.read()
    except (yaml.MarkedYAMLError, yaml.reader.ReaderError) as error:
        offset = builder.later_document_start
        if offset is None:
            raise _explain(error, source) from None
        # The tools read the first document alone, so a fault in a later one breaks nothing.
        builder.documents.append(Scalar(source, "", "").placed(offset, offset))
    if not builder.documents:
        return Scalar(source, None, "").placed(0, 0)
    root, *later = builder.documents
    source.later_documents = [document for document in later if document.value is not None]
    return root


class _Builder:
    def __init__(self, source: Source, text: str) -> None:
        self.source = source
        self.parser: Any = yaml.CSafeLoader(text)
        self.documents: list[Node] = []
        self.later_document_start: int | None = None
        """Where the document that is being read starts, unless it is the first."""
        self.anchors: dict[str, Node] = {}

    def read(self) -> None:
        while event := self.parser.get_event():
            start = event.start_mark.index
            if type(event) is yaml.DocumentStartEvent:
                if self.documents:
                    self.later_document_start = start
                self.documents.append(self.node(self.parser.get_event(), depth=0, in_flow=False))

    def node(self, event: Any, depth: int, in_flow: bool) -> Node:
        kind = type(event)
        if kind is yaml.AliasEvent:
            if event.anchor not in self.anchors:
                help = "define the anchor above it, or quote a value that starts with `*`"
                raise Unreadable("this alias names no anchor", help, event.start_mark.index)
            return self.anchors[event.anchor]
        node: Node
        if kind is yaml.ScalarEvent:
            node = self.scalar(event, in_flow)
        else:
            node = self.collection(event, depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def collection(self, event: Any, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise OverLimit.depth(event.start_mark.index)
        children = []
        in_flow = bool(event.flow_style)
        next_event = self.parser.get_event()
        while type(next_event) not in (yaml.MappingEndEvent, yaml.SequenceEndEvent):
            children.append(self.node(next_event, depth, in_flow))
            next_event = self.parser.get_event()
        is_list = type(event) is yaml.SequenceStartEvent
        node = Sequence(self.source, children) if is_list else self.mapping(children)
        # A block's own end mark lies past any comments that follow it.
        ends_with_last_child = children and not in_flow
        end = children[-1].end if ends_with_last_child else next_event.end_mark.index
        node.start = event.start_mark.index
        node.end = max(node.start, end)  # a last child that is an alias ends further up
        return node

    def scalar(self, event: Any, in_flow: bool) -> Scalar:
        value = text = event.value
        if event.style:
            style = _STYLES[event.style]
        elif event.tag and event.tag.endswith(":str"):
            style = "tagged"
        else:
            style = "flow" if in_flow else "plain"
            if text in _CONSTANTS:
                value = _CONSTANTS[text]
                text = "" if value is None else text
            elif number := _NUMBER.fullmatch(text):
                value = float(text) if number["fraction"] else int(text)
        start = event.start_mark.index
        end = event.end_mark.index
        if event.anchor or event.tag:
            prefix = re.compile(_ANCHOR_AND_TAG).match(self.source.text, start, end)
            if prefix:
                start = prefix.end()
        return Scalar(self.source, value, text, style).placed(start, end)

    def mapping(self, children: list[Node]) -> Mapping:
        """`children` holds keys and values in turn."""
        pairs = [Entry(self.key(children[i]), children[i + 1]) for i in range(0, len(children), 2)]
        mapping = Mapping(self.source, pairs)
        merge = mapping.entries.get("<<")
        if merge and merge.key.style in ("plain", "flow"):
            inherited = _inherited_entries(merge)
            del mapping.entries["<<"]
            mapping.set_entries(inherited | mapping.entries)
        return mapping

    def key(self, node: Node) -> Scalar:
        """A key as text. An unquoted `{{name}}` is a mapping whose key is a mapping."""
        if isinstance(node, Scalar):
            return node
        text = f"(a collection on line {node.span.line})"
        return Scalar(self.source, text, text).placed(node.start, node.end)


def _inherited_entries(merge: Entry) -> dict[str, Entry]:
    """What `<<: *one` or `<<: [*one, *two]` brings in. The first to have a key wins."""
    parents = merge.value.items if isinstance(merge.value, Sequence) else [merge.value]
    entries: dict[str, Entry] = {}
    for parent in parents:
        if not isinstance(parent, Mapping):
            raise Unreadable("`<<` can only merge mappings", "give it one", merge.key.start)
        for name, entry in parent.entries.items():
            entries.setdefault(name, entry)
    return entries


def _explain(error: Any, source: Source) -> Unreadable:
    if isinstance(error, yaml.reader.ReaderError):
        bytes_before = source.text.encode()[: error.position]
        offset = len(bytes_before.decode(errors="ignore"))
        return Unreadable("YAML does not allow this control character", "remove it", offset)
    offset = min(error.problem_mark.index, len(source.text))
    problem = error.problem or ""
    if "nesting depth" in problem:  # libyaml reads ahead, and may meet its own limit first
        return OverLimit.depth(offset)
    if source.text.startswith("\t", offset) or "tab character" in problem:
        return Unreadable("a tab is used for indentation", "indent with spaces", offset)
    was_noticed_late = offset >= len(source.head) or "expected ':'" in problem
    if was_noticed_late and error.context_mark:
        offset = error.context_mark.index
    line = source.line(source.position(offset).line)
    if re.search(_UNQUOTED_TEMPLATE, source.text[line.start : offset + len("{{")]):
        help = "put the whole value in quotes"
        return Unreadable("an unquoted `{{` starts a YAML mapping", help, offset)
    for clue, cause in _CAUSES.items():
        if clue in problem:
            return cause.at(offset)
    return Unreadable(f"this is not valid YAML ({problem})", _INDENT_HELP, offset)
