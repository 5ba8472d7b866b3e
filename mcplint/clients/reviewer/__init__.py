"""The settings of gitlab-reviewer. Their reader is imported only when a file needs it."""

from mcplint.base.words import fold
from mcplint.clients import claude_cli
from mcplint.clients.claude_code.rules import read_rule
from mcplint.formats.clues import has_any, has_servers_among, mentions_servers
from mcplint.formats.format import Content, Evidence, Format, Inputs
from mcplint.formats.keys import (
    ALLOW,
    SOURCE,
    VARIABLES,
    each_item,
    guarding,
    harmless,
    offered_tools,
)
from mcplint.formats.server_keys import mcp_servers_key
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Client, Examples, Parsing, Permissions, Starting, Transports
from mcplint.model.document import Document
from mcplint.model.grants import Grant, Key, Keys, Written
from mcplint.syntax.tree import Node, Scalar, entries_of

_GRANT_WORDS = (b"allowed_domains", b"allowed_commands")
_SIGNS_OF_A_REVIEW = frozenset(
    {"mcp_servers", "allowed_domains", "allowed_commands", "use_agents", "claude_path"}
)
_SECTIONS = frozenset(
    {"review", "projects", "gitlab", "bedrock", "checkout", "publish", "gate", "ui", "log"}
)
_MAX_GROUP_DEPTH = 3
"""People nest a project under its groups, though its key must be the whole path."""


def _has_clue(data: bytes) -> bool:
    return has_any(data, (*_GRANT_WORDS, b"use_agents"))


def _is_certain(root: Node) -> bool:
    entries = entries_of(root).items()
    return any(_is_review(name, value) or _is_projects(name, value) for name, (_, value) in entries)


def _in_tree(root: Node, path: str) -> Evidence:
    entries = entries_of(root)
    has_dotted_key = any("review.mcp_servers" in name for name in entries)
    if has_dotted_key or has_servers_among(_SECTIONS, root):
        return Evidence.GOOD
    if entries.keys() & {"review", "projects", "gitlab"}:
        return Evidence.FAINT
    return Evidence.NONE


def _in_bytes(data: bytes) -> Evidence:
    if mentions_servers(data):
        is_ours = has_any(data.lower(), (b"review:", b"projects:"))
    else:
        is_ours = b"review:" in data and has_any(data, _GRANT_WORDS)
    return Evidence.GOOD if is_ours else Evidence.NONE


def _is_review(name: str, node: Node) -> bool:
    """A misspelt `review` counts, so that it can be reported."""
    if not fold(name).startswith("rev"):
        return False
    first_parts = {key.partition(".")[0] for key in entries_of(node)}
    return bool(mcp_servers_key(node) or first_parts & _SIGNS_OF_A_REVIEW)


def _is_projects(name: str, node: Node) -> bool:
    if not fold(name).startswith("proj"):
        return False
    if name.startswith("projects."):
        return _is_project(node, 0)
    return any(_is_project(entry.value, _MAX_GROUP_DEPTH) for entry in entries_of(node).values())


def _is_project(node: Node, levels_left: int) -> bool:
    for name, (_, value) in entries_of(node).items():
        if "mcp_servers" in name.split(".") or _is_review(name, value):
            return True
        if levels_left and _is_project(value, levels_left - 1):
            return True
    return False


REVIEW_CONTENT = Content(_has_clue, _is_certain, _in_tree, _in_bytes)


def _read(workspace: Workspace, format: Format, path: str, inputs: Inputs) -> Document:
    from mcplint.clients.reviewer import settings

    return settings.read(workspace, format, path, inputs)


def read_for_project(workspace: Workspace, path: str, project: str | None) -> Document:
    """The global settings and one project's section, which is all that its review reads."""
    from mcplint.clients.reviewer import settings

    # People nest a project under its groups, and that is this project's fault too.
    parts = project.split("/") if project else []
    names = ["/".join(parts[:length]) for length in range(1, len(parts) + 1)]
    return settings.read(workspace, REVIEW, path, {}, only=names)


def _allowed(spelling: str) -> Key:
    """The launcher puts each entry of a list into a rule of the Claude CLI."""
    read = each_item(lambda item: [read_rule(ALLOW, item, spelling.format(item.text))])
    return Key(read, SOURCE, "An entry that allows more")


def _agents(written: Written) -> list[Grant]:
    from mcplint.clients.reviewer.decoding import is_on

    is_set = isinstance(written.value, Scalar) and is_on(written.value)
    return [read_rule(ALLOW, written.key, "Agent")] if is_set else []


def _chooses(reason: str) -> Key:
    def read(written: Written) -> list[Grant]:
        return [Grant("other", ALLOW, written.text, written.key)]

    return guarding(Key(read, SOURCE, "Another value", reason))


_KEYS: Keys = {
    "allowed_commands": _allowed("Bash({})"),
    "allowed_domains": _allowed("WebFetch(domain:{})"),
    "use_agents": Key(_agents, SOURCE, "`true`"),
    "env": VARIABLES,
    "claude_path": _chooses("it runs other code"),
    "provider": _chooses("the review goes to another service"),
    **harmless(
        """agent_concurrency categories exclude instructions max_budget_usd max_diff_kb model
        timeout"""
    ),
}
REVIEW = Format(
    kind="review",
    read=_read,
    content=REVIEW_CONTENT,
    syntax="yaml",
    servers_key="mcp_servers",
    schema_file="review.json",
    client=Client(
        name="gitlab-reviewer",
        parsing=Parsing(coerces_scalars=True),
        names=claude_cli.STRICT_NAMES,
        transports=Transports(parses_global_urls=True),
        variables=claude_cli.VARIABLES,
        environment=claude_cli.ENVIRONMENT._replace(inherits="basic"),
        starting=Starting(needs_absolute_paths=True),
        permissions=Permissions(
            granted_by="server",
            keys=_KEYS,
            server_keys={"tools": offered_tools(SOURCE, stars="anywhere", if_empty="all")},
            examples=Examples("`git log *`", "`docs.example.com`"),
            tools_key="tools",
            servers_run_unasked=True,
            answer=claude_cli.answer,
            reads_untrusted_text=True,
            gitlab_variables="error",
        ),
    ),
)
