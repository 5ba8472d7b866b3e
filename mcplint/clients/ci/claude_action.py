"""A step that uses anthropics/claude-code-action, or its base action."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mcplint.base.words import either, quote
from mcplint.clients.ci.action_step import ActionStep, compare_inputs
from mcplint.clients.ci.claude import ClaudeRun
from mcplint.clients.ci.expressions import is_unknown
from mcplint.clients.ci.flags import Arguments, read_arguments
from mcplint.clients.ci.job import Job, Step, path_from
from mcplint.clients.ci.words import split_like_the_action, without_comment_lines
from mcplint.formats.filling import Scope
from mcplint.formats.servers import read_server
from mcplint.formats.shapes import list_at, mapping_at, scalar_at
from mcplint.formats.validation import CLEAN
from mcplint.model.client import Client
from mcplint.model.faults import Fault, Severity
from mcplint.model.grants import Effect
from mcplint.model.server import Server
from mcplint.syntax.excerpts import Excerpt
from mcplint.syntax.tree import Entry, Scalar, Span
from mcplint.values.arguments import names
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


FULL_ACTION = "claude-code-action"
ACTIONS = (FULL_ACTION, f"{FULL_ACTION}/base-action", "claude-code-base-action")

_HARMLESS_INPUTS = names(
    """prompt prompt_file direct_prompt override_prompt custom_instructions system_prompt
    append_system_prompt model anthropic_model fallback_model max_turns timeout_minutes
    use_sticky_comment include_fix_links branch_name_template bot_name bot_id use_node_cache"""
)
_OLD_INPUTS = {
    "allowed_tools": "--allowedTools",
    "disallowed_tools": "--disallowedTools",
    "mcp_config": "--mcp-config",
}
_VERSION_1_OR_LATER = r"main|v[1-9]\d*(?:\.\d+)*"
_VERSION_0 = r"beta|v0(?:\.\d+)*"


def read_claude_action(action: ActionStep, job: Job, step: Step) -> None:
    admits_others = action.input("allowed_non_write_users").text.strip()
    if action.repository == FULL_ACTION and not admits_others:  # it checks for write access
        step = step._replace(open_trigger=None)
    run = ClaudeRun(job, step)
    words, slips, misread = split_like_the_action(action.input("claude_args"))
    job.draft.ignored_settings += slips
    for part in misread:
        run.compared.code("commands", " ".join(part.text.split()), at=part.span)
    if _is_version_0(action):
        words = [word._replace(may_be_dropped=True) for word in words]
    arguments = read_arguments(words, dashes="--")
    for stray in arguments.operands[:1]:  # it is no prompt here
        run.compared.code("commands", stray.text, at=stray.value.span)
    run.read_settings("settings", action.input("settings"))
    read_inputs = _read_old_inputs(action, run)
    run.config_files.clear()  # that of `mcp_config` is not dropped
    run.read_arguments(arguments)
    compare_inputs(action, run.agent, but={"claude_args", "settings", *read_inputs})

    has_inline_servers = any(
        server.key.source.within and _is_in(server.key.span, action.input("claude_args").span)
        for server in run.servers.values()
    )
    is_sure_to_add_servers = action.repository == FULL_ACTION and _add_own_servers(
        action, arguments, run
    )
    if not _is_version_0(action):
        _report_dropped_files(run.config_files, has_inline_servers or is_sure_to_add_servers, job)
    run.finish(action.uses.span)


def _read_old_inputs(action: ActionStep, run: ClaudeRun) -> set[str]:
    """Gives the inputs that need no other comparison. A commit could be of either version."""
    if _is_version_1(action) and action.repository == FULL_ACTION:
        for name, flag in _OLD_INPUTS.items():
            if name in action.keys:
                message = f"version 1 of the action has no input `{name}`, and ignores it"
                help = f"pass `{flag}` in `claude_args`"
                fault = Fault(action.keys[name].span, message, help)
                run.agent.job.draft.ignored_settings.append(fault)
        return set(_HARMLESS_INPUTS)
    run.read_tools(Effect.ALLOW, without_comment_lines(action.input("allowed_tools")))
    run.read_servers([action.input("mcp_config")])
    if _is_version_0(action):
        run.read_tools(Effect.DENY, without_comment_lines(action.input("disallowed_tools")))
        return {*_HARMLESS_INPUTS, *_OLD_INPUTS}
    return set(_HARMLESS_INPUTS)


def _add_own_servers(action: ActionStep, arguments: Arguments, run: ClaudeRun) -> bool:
    """Gives whether one of them starts on every event."""
    prompt, tracks_progress = action.input("prompt").text, action.input("track_progress").text
    answers_mentions = not prompt.strip() or tracks_progress == "true"
    if answers_mentions or is_unknown(prompt) or is_unknown(tracks_progress):
        run.answers_mentions = scalar_at(
            action.uses.span, "true" if answers_mentions else "perhaps"
        )

    # All that are granted count as started, so that no grant is overlooked.
    signs_commits = action.input("use_commit_signing").text not in ("", "false")
    started = _servers_started(run.allowed, answers_mentions, signs_commits)
    own = [name for name in started if name not in run.servers]
    client = run.agent.format.client
    run.servers |= {name: server(name, client, action.uses.span) for name in own}

    joined = [option.word.value.span for option in arguments.options if option.is_joined]
    seen = [node for node in run.allowed if not any(_is_in(node.span, span) for span in joined)]
    if _is_version_1(action):
        run.agent.idle_grants += absent_tools(run.allowed, own)
        run.agent.idle_grants += _never_started(run.allowed, seen, own, answers_mentions)
    surely_started = _servers_started(seen, answers_mentions, signs_commits=False)
    return "github" in surely_started or "github_comment" in surely_started


def _is_version_0(action: ActionStep) -> bool:
    return bool(re.fullmatch(_VERSION_0, action.ref))


def _is_version_1(action: ActionStep) -> bool:
    return bool(re.fullmatch(_VERSION_1_OR_LATER, action.ref))


def _is_in(inner: Span, outer: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def _report_dropped_files(files: list[Excerpt], has_inline_servers: bool, job: Job) -> None:
    """The files are read all the same, as a later version may load them."""
    paths = [file for file in files if not is_unknown(file.text)]
    if has_inline_servers:
        why, dropped = "beside inline servers, its own included", paths
    else:
        why, dropped = "that another follows", paths[:-1]
    never_opened = {path.span for path in dropped}
    missing = job.draft.missing_files
    missing[:] = [fault for fault in missing if fault.span not in never_opened]
    for path in dropped:
        message = f"the action drops an `--mcp-config` file {why}"
        job.draft.ignored_settings.append(Fault(path.span, message, *_advice(path)))


def _advice(path: Excerpt) -> tuple[str, Severity]:
    if path_from(".", path.text) == ".mcp.json":
        return "remove the option: Claude Code loads `.mcp.json` without it", "note"
    return "write the JSON in its place, in single quotes, or use `.mcp.json`", "warning"


def _servers_started(
    allowed: list[Scalar], answers_mentions: bool, signs_commits: bool
) -> list[str]:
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


def _never_started(
    allowed: list[Scalar], seen: list[Scalar], names: list[str], answers_mentions: bool
) -> Iterator[Fault]:
    """The grants that the action overlooks when it chooses its servers. It looks at `seen`."""
    noticed = [entry for entry in seen if not (answers_mentions and entry.text == "mcp__github")]
    running = _servers_started(noticed, answers_mentions, signs_commits=True)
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
