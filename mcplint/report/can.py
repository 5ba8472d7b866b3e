"""The answers of `mcplint can`."""

import json
from typing import TypedDict

from mcplint.base.terminal import log_line, one_line
from mcplint.report import Masked

_MOST_REASONS = 3


class Reason(TypedDict):
    path: Masked
    line: int
    text: Masked


class Answer(TypedDict):
    path: Masked
    client: str
    session: Masked
    decision: str
    because: list[Reason]
    note: str | None
    """What the client does of its own accord."""


class CanReport(TypedDict):
    version: int
    call: Masked
    answers: list[Answer]
    unreadable: list[Masked]
    """The files that could not be read in full."""


def as_json(report: CanReport) -> str:
    return json.dumps(report, indent=2) + "\n"


def as_text(report: CanReport) -> str:
    return "".join(map(_line, report["answers"])) or "No agent's settings were found.\n"


def _line(answer: Answer) -> str:
    session = f"{log_line(answer['path'])} ({one_line(answer['session'])})"
    return f"{answer['decision']:8}  {session}: {_why(answer)}\n"


def _why(answer: Answer) -> str:
    reasons = [
        f"`{one_line(each['text'])[:80]}` at {log_line(each['path'])}:{each['line']}"
        for each in answer["because"][:_MOST_REASONS]
    ]
    if more := len(answer["because"][_MOST_REASONS:]):
        reasons.append(f"{more:,} more")
    listed = ", ".join(reasons)
    if reasons and answer["decision"] == "unknown":
        listed = f"it depends on {listed}"
    return "; ".join(filter(None, [listed, answer["note"]])) or "no rule is about it"


OUTPUTS = {"text": as_text, "json": as_json}
