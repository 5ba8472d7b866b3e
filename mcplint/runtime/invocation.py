"""Follows one invocation's events, and judges it by them. The CLI's exit code says little."""

import os
from fnmatch import filter as matching
from typing import Any, NamedTuple

from mcplint.base.errors import CannotProceed
from mcplint.base.words import closest, quote
from mcplint.launch import LaunchPlan
from mcplint.runtime.cancel import Cancel
from mcplint.runtime.events import Event
from mcplint.runtime.locate import INSTALL, find_executable
from mcplint.runtime.logs import server_errors
from mcplint.runtime.process import Process, TimedOut, TooMuchOutput, environment, started
from mcplint.runtime.progress import RunningStep
from mcplint.values.tools import grant_for, parse_grant

_BUSY_STATUSES = (429, 529)
_NAMELESS_TOOL = "a tool"
_WAIT_LONGER = "set MCP_TIMEOUT in milliseconds, as in MCP_TIMEOUT=120000"
_STATUS_HELP = {
    "pending": f"did not start in time. To wait longer, {_WAIT_LONGER}",
    # A server that misses the deadline is reported either way.
    "failed": f"failed to start or connect. Try it by hand. If it is just slow, {_WAIT_LONGER}",
    "needs-auth": "wants credentials that it did not get",
}


class Outcome(NamedTuple):
    output: str | None = None
    error: str | None = None
    timed_out: bool = False
    busy: bool = False
    """The API is rate-limited or overloaded."""
    unwanted_tools: tuple[str, ...] = ()
    log: str = ""
    """What the CLI or a server wrote, which may explain the error."""


def invoke(plan: LaunchPlan, step: RunningStep, cancel: Cancel) -> Outcome:
    cancel.check()
    step.record.attempts += 1
    try:
        with started(plan, step.progress.root) as process:
            return _follow(process, plan, step, cancel)
    except TimedOut:
        return Outcome(error=f"timed out after {plan.timeout:g} s", timed_out=True)
    except TooMuchOutput as what:
        return Outcome(error=f"the CLI wrote {what}, and was stopped")
    except BrokenPipeError:  # ours, not the CLI's
        raise
    except OSError as error:
        return Outcome(error=f"could not start: {error.strerror}: {error.filename}")
    except ValueError:
        return Outcome(
            error="could not start: an argument or a variable holds a forbidden character"
        )


def _follow(process: Process, plan: LaunchPlan, step: RunningStep, cancel: Cancel) -> Outcome:
    initialised = False
    for event in process.events(plan.timeout, cancel):
        if event.text("type") == "system" and event.text("subtype") == "init":
            initialised = True
            if refusal := _refuse(event, process, plan, step.progress.root):
                return refusal
            _warn_of_missing_tools(event, plan, step)
        elif event.text("type") == "result":
            process.wait()
            return _judge(event, step, initialised)
        else:
            _relay(event, step)
    return _without_result(process.wait(), process.stderr())


def _refuse(init: Event, process: Process, plan: LaunchPlan, root: str) -> Outcome | None:
    """Stop a session that is not the one that was checked, and say why."""
    wrong_tools = _wrong_tools(init, plan)
    problems = _server_problems(init, plan, root)
    if wrong_tools:
        process.kill()
    elif problems:
        process.interrupt()
    if not problems:
        return wrong_tools
    log = [process.stderr()]
    for name in problems:
        if not _missing_command(
            plan.mcp_config["mcpServers"][name], _folder_of_servers(plan, root)
        ):
            errors = server_errors(name, init.text("session_id"), environment(plan))
            log += [f"{name}: {error}" for error in errors]
    told = [f"the server {quote(name)} {problem}" for name, problem in problems.items()]
    return Outcome(error="; ".join(told), log="\n".join(log))


def _server_problems(init: Event, plan: LaunchPlan, root: str) -> dict[str, str]:
    """By the name of each server that is not connected."""
    servers = {server.text("name"): server for server in init.parts("mcp_servers")}
    reasons = {name: server.text("error") for name, server in servers.items()}
    for error in init.parts("mcp_server_errors"):
        reasons[error.text("name")] = error.text("message")
    problems = {}
    for name, entry in plan.mcp_config["mcpServers"].items():
        reason = f" (the CLI says: {reasons[name]})" if reasons.get(name) else ""
        if name not in servers:
            problems[name] = f"was skipped by the CLI{reason}"
        elif (status := servers[name].text("status")) != "connected":
            missing = _missing_command(entry, _folder_of_servers(plan, root))
            told = missing or _STATUS_HELP.get(status, f"is {status or 'in no known state'}")
            problems[name] = told + reason
    return problems


def _wrong_tools(init: Event, plan: LaunchPlan) -> Outcome | None:
    if plan.builtin_tools is None:
        return None
    if not init.has_only_texts("tools"):
        return Outcome(error="the CLI's list of tools cannot be read, so the review is not safe")
    ours = tuple(f"mcp__{name}__" for name in plan.mcp_config["mcpServers"])
    built_in = [tool for tool in init.texts("tools") if not tool.startswith(ours)]
    unwanted = tuple(tool for tool in built_in if tool not in plan.builtin_tools)
    if unwanted:
        error = f"the CLI offers {', '.join(map(quote, unwanted))}, which a review must not have"
        return Outcome(error=error, unwanted_tools=unwanted)
    return None


def _folder_of_servers(plan: LaunchPlan, root: str) -> str:
    return os.path.join(root, plan.servers_cwd or plan.cwd)


def _missing_command(server: dict[str, Any], folder: str) -> str | None:
    command = server.get("command", "")
    if not command or "${" in command or "PATH" in server.get("env", {}):
        return None
    if find_executable(command, folder):
        return None
    return f"failed to start: there is no executable {quote(command)}"


def _warn_of_missing_tools(init: Event, plan: LaunchPlan, step: RunningStep) -> None:
    offered = init.texts("tools")
    for rule in plan.allowed_tools:
        grant = parse_grant(rule, plan.mcp_config["mcpServers"])
        if grant and not matching(offered, grant_for(grant.server, grant.tool)):
            prefix = f"mcp__{grant.server}__"
            tools = [tool.removeprefix(prefix) for tool in offered if tool.startswith(prefix)]
            match = closest(grant.tool, tools)
            hint = f"; did you mean {quote(match)}?" if match else ""
            lacks = "tools" if grant.tool == "*" else f"tool {quote(grant.tool)}"
            step.warn(f"the server {quote(grant.server)} has no {lacks}{hint}")


def _relay(event: Event, step: RunningStep) -> None:
    """Tools' arguments and results are never shown, as they may hold anything."""
    if event.text("type") == "assistant":
        for block in event.part("message").parts("content"):
            if block.text("type") == "tool_use":
                step.say(f"calls {block.text('name') or _NAMELESS_TOOL}")
    elif event.text("subtype") == "permission_denied":
        _tell_of_denial(event, step)
    elif event.text("subtype") == "api_retry":
        status = event.amount("error_status") or "nothing"
        step.say(f"the API answered {status}, and the CLI tries again")


def _tell_of_denial(denial: Event, step: RunningStep) -> None:
    step.denied(denial.text("tool_use_id"), denial.text("tool_name") or _NAMELESS_TOOL)


def _judge(result: Event, step: RunningStep, initialised: bool) -> Outcome:
    step.record.cost_usd += result.amount("total_cost_usd")
    for denial in result.parts("permission_denials"):
        _tell_of_denial(denial, step)
    text, subtype = result.optional_text("result"), result.text("subtype")
    if subtype == "success" and not result.flag("is_error") and text is not None:
        return Outcome(text) if initialised else Outcome(error="the CLI sent no init event")
    known = {
        "error_max_turns": "reached `max_turns` before it had an answer",
        "error_max_budget_usd": "reached `max_budget_usd` before it had an answer",
    }
    no_answer = f"the CLI reported {subtype or 'a result'}, with no answer"
    told = text or "; ".join(result.texts("errors")) or no_answer
    busy = result.amount("api_error_status") in _BUSY_STATUSES
    return Outcome(error=known.get(subtype, told), busy=busy)


def _without_result(code: int | None, stderr: str) -> Outcome:
    if "unknown option" in stderr:
        raise CannotProceed(f"this Claude CLI is too old for one of mcplint's flags. {INSTALL}")
    ending = "no code" if code is None else f"code {code}"
    return Outcome(error=f"the CLI ended with {ending} and no result", log=stderr)
