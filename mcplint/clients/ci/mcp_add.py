"""The server that `claude mcp add` or `claude mcp add-json` defines for the rest of a job."""

from mcplint.clients.ci.flags import Arguments, read_arguments
from mcplint.clients.ci.job import Job
from mcplint.clients.ci.words import Word
from mcplint.formats.shapes import list_at, mapping_at, scalar_at
from mcplint.syntax.tree import Entry, Mapping, Node, Span
from mcplint.values.arguments import names

_LISTS = names("-e --env -H --header")
_UNDERSTOOD = _LISTS | names("-s --scope -t --transport")


def added_server(words: list[Word], job: Job) -> Entry | None:
    """`words` follow `claude`. None if they add no server, or if it cannot be read exactly."""
    verb = [word.text for word in words[:2]]
    arguments = read_arguments(words[2:], lists=_LISTS)
    is_understood = all(option.flag in _UNDERSTOOD for option in arguments.options)
    if not arguments.operands[1:] or not is_understood:
        return None
    name, first, *_ = arguments.operands
    if verb == ["mcp", "add"]:
        return Entry(name.value.node, _fields(arguments, name.value.span))
    if verb != ["mcp", "add-json"]:
        return None
    source = job.parse(first.value, job.agents.claude.syntax)
    if source.root is None:
        return None
    job.draft.sources[source] = job.agents.claude.client
    return Entry(name.value.node, source.root)


def as_config(server: Entry) -> Mapping:
    place = server.key.span
    servers = mapping_at(place, {server.key.text: server})
    return mapping_at(place, {"mcpServers": Entry(scalar_at(place, "mcpServers"), servers)})


def _fields(arguments: Arguments, place: Span) -> Mapping:
    _, first, *rest = [word.value.node for word in arguments.operands]
    transports = arguments.values("-t") + arguments.values("--transport")
    fields: dict[str, Node] = {}
    if transports and transports[-1].text != "stdio":
        fields = {"type": transports[-1].value.node, "url": first}
    else:
        fields = {"command": first, "args": list_at(first.span, rest)}
    if variables := arguments.values("-e") + arguments.values("--env"):
        fields["env"] = _pairs(variables, "=")
    if headers := arguments.values("-H") + arguments.values("--header"):
        fields["headers"] = _pairs(headers, ":")
    entries = {name: Entry(scalar_at(node.span, name), node) for name, node in fields.items()}
    return mapping_at(place, entries)


def _pairs(words: list[Word], separator: str) -> Mapping:
    entries = {}
    for word in words:
        name = word.text.partition(separator)[0]
        key, value = word.value.part(0, len(name)), word.value.part(len(name) + 1).stripped()
        entries[name] = Entry(key.node, value.node)
    return mapping_at(words[0].value.span, entries)
