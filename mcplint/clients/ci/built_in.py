"""The servers that claude-code-action brings itself."""

from collections.abc import Iterator
from typing import NamedTuple

from mcplint.base.words import either, quote
from mcplint.formats.filling import Scope
from mcplint.formats.servers import read_server
from mcplint.formats.shapes import list_at, mapping_at, scalar_at
from mcplint.formats.validation import CLEAN
from mcplint.model.client import Client
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.syntax.tree import Entry, Scalar, Span
from mcplint.values.tools import parse_grant


class _BuiltIn(NamedTuple):
    command: tuple[str, ...]
    tools: tuple[str, ...] = ()
    """All of them, where they are few."""


_SERVERS = {
    "github": _BuiltIn(("docker", "run", "-i", "--rm", "ghcr.io/github/github-mcp-server")),
    "github_comment": _BuiltIn(
        ("bun", "run", "github-comment-server.ts"), ("update_claude_comment",)
    ),
    "github_inline_comment": _BuiltIn(
        ("bun", "run", "github-inline-comment-server.ts"), ("create_inline_comment",)
    ),
    "github_ci": _BuiltIn(
        ("bun", "run", "github-actions-server.ts"),
        ("get_ci_status", "get_workflow_run_details", "download_job_log"),
    ),
    "github_file_ops": _BuiltIn(
        ("bun", "run", "github-file-ops-server.ts"), ("commit_files", "delete_files")
    ),
}
_ANSWER_A_MENTION = ("github_comment", "github_ci")
# Names that people expect of the `github` server, and what its version 0.17.1 has in their place.
_NOT_IN_GITHUB = {
    "create_issue_comment": "add_issue_comment",
    "create_comment": "add_issue_comment",
    "add_comment": "add_issue_comment",
    "add_pull_request_comment": "add_issue_comment",
    "create_pull_request_comment": "add_issue_comment",
    "edit_issue": "update_issue",
    "issue_read": "get_issue",
    "issue_write": "update_issue",
    "pull_request_read": "get_pull_request",
}


def started(allowed: list[Scalar], answers_mentions: bool, signs_commits: bool) -> list[str]:
    """Some start only on a pull request. They are counted, as any run may be on one."""
    granted = {grant.server for entry in allowed if (grant := parse_grant(entry.text))}
    names = granted - {"github_file_ops"}
    if answers_mentions:
        names.update(_ANSWER_A_MENTION)
    if signs_commits:
        names.add("github_file_ops")
    return [name for name in _SERVERS if name in names]


def server(name: str, client: Client, place: Span) -> Server:
    command, *arguments = [scalar_at(place, word) for word in _SERVERS[name].command]
    fields = {
        "command": Entry(scalar_at(place, "command"), command),
        "args": Entry(scalar_at(place, "args"), list_at(place, arguments)),
    }
    entry = Entry(scalar_at(place, name), mapping_at(place, fields))
    return read_server(entry, client, "the action", CLEAN, Scope({}))


def absent_tools(allowed: list[Scalar], names: list[str]) -> Iterator[Fault]:
    """The grants of tools that these servers lack."""
    for entry in allowed:
        grant = parse_grant(entry.text)
        if grant is None or grant.server not in names or "*" in grant.tool:
            continue
        offered = _SERVERS[grant.server].tools
        message = f"the action's `{grant.server}` server has no tool {quote(grant.tool)}"
        if offered and grant.tool not in offered:
            yield Fault(entry.span, message, f"write {either([quote(tool) for tool in offered])}")
        elif not offered and grant.tool in _NOT_IN_GITHUB:
            yield Fault(entry.span, message, f"did you mean `{_NOT_IN_GITHUB[grant.tool]}`?")


def never_started(
    allowed: list[Scalar], seen: list[Scalar], names: list[str], answers_mentions: bool
) -> Iterator[Fault]:
    """The grants that the action overlooks when it chooses its servers. It looks at `seen`."""
    noticed = [entry for entry in seen if not (answers_mentions and entry.text == "mcp__github")]
    running = started(noticed, answers_mentions, signs_commits=True)
    if "github" in running:
        running.append("github_inline_comment")
    for entry in allowed:
        grant = parse_grant(entry.text)
        if grant and grant.server in names and grant.server not in running:
            if entry in seen:
                help = "without a `prompt`, name a tool, as in `mcp__github__get_issue`"
            else:
                help = "write a space after `--allowedTools`, in place of the `=`"
            message = f"the action does not start its `{grant.server}` server for this grant"
            yield Fault(entry.span, message, help)
