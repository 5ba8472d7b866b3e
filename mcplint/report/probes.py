"""What a probe prints: the question before it, its progress, and its result."""

import json
import shlex
from collections.abc import Callable
from typing import Literal, NamedTuple, TypedDict

from mcplint.base.terminal import all_visible, log_line
from mcplint.base.words import count, did_you_mean
from mcplint.report import Masked

_INHERITED = {
    "all": "all of your environment",
    "no-secrets": "your environment, less what looks secret",
    "basic": "HOME, PATH and a few more variables",
}
_CHANGES = {
    "tool-added": "the tool `{tool}` is not in the lock",
    "tool-removed": "the tool `{tool}` is gone",
    "text": "text that the model reads has changed: {place}",
    "annotations": "an annotation has changed: {place}",
    "schema": "a schema has changed: {place}",
    "other": "a field has changed: {place}",
    "prompt": "the prompt `{tool}` is new, changed or gone",
    "masked": "text has changed that looks like a secret, and is masked in the lock",
}
_NO_RECORD = "the lock has no tools to compare with. `mcplint lock --probe` records them"


class Process(NamedTuple):
    argv: list[Masked]
    folder: Masked
    inherits: Literal["all", "no-secrets", "basic"]
    env: dict[Masked, Masked]
    hides_code: bool
    """Something that is masked may be more than a credential."""
    skips_sandbox: bool


class Intent(NamedTuple):
    """One thing that is about to be started or contacted."""

    places: list[Masked]
    url: Masked | None
    headers: list[Masked]
    process: Process | None
    """With a URL, it is the header helper."""
    variables: list[Masked]
    """The names of those whose values it is handed."""
    is_unlocked: bool


class Change(TypedDict):
    """One difference from the lock."""

    kind: str
    tool: Masked | None
    field: Masked | None
    before: Masked | None
    after: Masked | None


class Server(TypedDict):
    path: Masked
    name: Masked
    status: Literal["ok", "failed"]
    tools: list[Masked]
    error: Masked | None
    changes: list[Change]
    lacks_a_record: bool
    missing_tools: list[Masked]
    warnings: list[Masked]


class ProbeReport(TypedDict):
    version: int
    servers: list[Server]


def intentions(intents: list[Intent]) -> str:
    """Nothing is cut, since this is what the user agrees to."""
    lines = [f"Probing starts or contacts {count(len(intents), 'server')}, with your rights:"]
    for intent in intents:
        lines += ["", ", ".join(intent.places), *(f"  {line}" for line in _intent_lines(intent))]
    return "".join(_visible(line) for line in [*lines, ""])


def _intent_lines(intent: Intent) -> list[str]:
    lines = []
    if intent.url:
        lines.append(f"contacts  {intent.url}")
    if intent.headers:
        lines.append(f"sends     {', '.join(intent.headers)}")
    if intent.process:
        lines += _process_lines(intent.process)
    if intent.variables:
        lines.append(f"is given  {', '.join(intent.variables)}")
    if intent.is_unlocked:
        lines.append("warning:  this is not in the lock, so nobody has approved it.")
    return lines


def _process_lines(process: Process) -> list[str]:
    lines = [f"runs      {shlex.join(process.argv)}", f"in        {process.folder}"]
    lines += [f"with      {name}={shlex.quote(text)}" for name, text in process.env.items()]
    lines.append(f"inherits  {_INHERITED[process.inherits]}")
    if process.hides_code:
        lines.append("warning:  what is masked here may be code. Read it in the file first.")
    if process.skips_sandbox:
        lines.append("warning:  it runs outside the sandbox that its client would give it.")
    return lines


def progress_line(server: Server, done: int, total: int) -> str:
    outcome = "failed" if server["error"] else count(len(server["tools"]), "tool")
    return _visible(f"[{done}/{total}] {server['name']}: {outcome}")


def as_json(report: ProbeReport) -> str:
    return json.dumps(report, indent=2) + "\n"


def as_text(report: ProbeReport, drift_label: str = "error") -> str:
    servers = report["servers"]
    if not servers:
        return "No enabled servers were found.\n"
    lines = [line for server in servers for line in _server_lines(server, drift_label)]
    return "".join(_visible(line) for line in [*lines, "", _summary(servers)])


def _server_lines(server: Server, drift_label: str) -> list[str]:
    title = f"{server['name']} ({server['path']})"
    if server["error"]:
        return [f"{title}: failed", f"  error: {server['error']}"]
    tools = server["tools"]
    lines = [f"{title}: {count(len(tools), 'tool')}", *(f"  {tool}" for tool in tools)]
    lines += [f"  warning: {warning}" for warning in server["warnings"]]
    if server["lacks_a_record"]:
        lines.append(f"  error: {_NO_RECORD}")
    for tool in server["missing_tools"]:
        hint = did_you_mean(tool, tools)
        lines.append(f"  error: `{tool}` is granted, but the server has no such tool.{hint}")
    for change in server["changes"]:
        lines += [f"  {line}" for line in _change_lines(change, drift_label)]
    return lines


def _change_lines(change: Change, label: str) -> list[str]:
    place = f"`{change['field']}` of `{change['tool']}`" if change["tool"] else "the instructions"
    heading = _CHANGES[change["kind"]].format(tool=change["tool"], place=place)
    values = {"was": change["before"], "now": change["after"]}
    shown = [f"  {word}: {text}" for word, text in values.items() if text is not None]
    return [f"{label}: {heading}", *shown]


def _summary(servers: list[Server]) -> str:
    parts = [count(sum(len(server["tools"]) for server in servers), "tool")]
    if missing := sum(len(server["missing_tools"]) for server in servers):
        parts.append(f"{count(missing, 'granted tool')} missing")
    if changes := sum(len(server["changes"]) for server in servers):
        parts.append(f"{count(changes, 'change')} since the lock")
    if unrecorded := [server for server in servers if server["lacks_a_record"]]:
        parts.append(f"{count(len(unrecorded), 'server')} not recorded")
    if failed := [server for server in servers if server["error"]]:
        parts.append(f"{count(len(failed), 'server')} failed")
    return f"Probed {count(len(servers), 'server')}: {', '.join(parts)}."


def _visible(line: str) -> str:
    """With its line end. A character that takes no room is spelt out, as controls are."""
    return log_line(all_visible(line)) + "\n"


OUTPUTS: dict[str, Callable[[ProbeReport], str]] = {"text": as_text, "json": as_json}
