"""Masks what a probe is about to do, and what servers answered."""

import json
import re

from mcplint.app.probe import Probed, ProbePlan, ProbeResult
from mcplint.app.probe_targets import ProbeTarget
from mcplint.base.words import quote
from mcplint.lock.drift import Drift
from mcplint.report import Masked, publish
from mcplint.report import probes as published
from mcplint.report.publish import data
from mcplint.runtime.probe.connection import Command, ProbeFailed
from mcplint.runtime.probe.planning import Planned
from mcplint.values.arguments import Assignment, Word
from mcplint.values.environment import loads_code, registries_set_by
from mcplint.values.masking import MASK, Redactor

_LONGEST_QUOTATION = 600
_SIGN_OF_CODE = r"[\s;|`()<>]"


def intents(plan: ProbePlan) -> list[published.Intent]:
    return [
        _intent(targets, any(map(plan.is_unlocked, targets)))
        for targets in plan.by_connection().values()
    ]


def probe_report(result: ProbeResult) -> published.ProbeReport:
    return {"version": 1, "servers": [server(probed) for probed in result.servers]}


def server(probed: Probed) -> published.Server:
    target, redactor = probed.target, probed.target.redactor
    tools = probed.offer.tools if probed.offer else ()
    return {
        "path": publish.path(target.document.path),
        "name": publish.text(redactor, target.name),
        "status": "failed" if probed.failure else "ok",
        "tools": sorted(publish.text(redactor, tool.name) for tool in tools),
        "error": _error(target, probed.failure) if probed.failure else None,
        "changes": [_change(redactor, drift) for drift in probed.drift],
        "lacks_a_record": probed.lacks_a_record,
        "missing_tools": [publish.text(redactor, tool) for tool in probed.missing_tools],
        "warnings": [publish.sentence(redactor, warning) for warning in probed.warnings],
    }


def _change(redactor: Redactor, drift: Drift) -> published.Change:
    def shown(value: object) -> Masked | None:
        if value is None:
            return None
        return Masked(
            redactor.strangers_text(value if isinstance(value, str) else json.dumps(value))
        )

    return {
        "kind": drift.kind,
        "tool": shown(drift.tool),
        "field": shown(drift.field),
        "before": shown(drift.before),
        "after": shown(drift.after),
    }


def _error(target: ProbeTarget, failure: ProbeFailed) -> Masked:
    """What the server said is masked before it is cut, as a secret may be long or span lines."""
    sentences = [failure.reason]
    if target.planned and target.planned.not_passed:
        names = ", ".join(map(quote, target.planned.not_passed))
        sentences.append(f"Not set in the environment: {names}")
    text = publish.text(target.redactor, ". ".join(sentences))
    said = " ".join(publish.text(target.redactor, failure.said).split())
    if not said:
        return text
    dots = "..." if len(said) > _LONGEST_QUOTATION else ""
    return Masked(f"{text}: {dots}{said[-_LONGEST_QUOTATION:]}")


def _intent(targets: list[ProbeTarget], is_unlocked: bool) -> published.Intent:
    """They have one connection, though what is secret in one file need not look so in another."""
    redactor = Redactor()
    for target in targets:
        redactor.adopt(target.redactor)
    first, planned = targets[0], targets[0].planned
    assert planned
    intent = published.Intent(
        places=list(dict.fromkeys(_place(redactor, target) for target in targets)),
        url=None,
        headers=[],
        process=None,
        variables=[publish.text(redactor, name) for name in planned.filled_in],
        is_unlocked=is_unlocked,
    )
    connection = planned.connection
    if isinstance(connection, Command):
        return intent._replace(process=_process(redactor, connection, first, planned))
    helper = connection.helper
    return intent._replace(
        url=publish.value(redactor, connection.url),
        headers=[publish.text(redactor, header.name) for header in connection.headers],
        process=_process(redactor, helper, first, planned) if helper else None,
    )


def _place(redactor: Redactor, target: ProbeTarget) -> Masked:
    span = target.server.key.span
    return Masked(f"{publish.text(redactor, target.name)} ({span.source.path}:{span.line})")


def _process(
    redactor: Redactor, command: Command, target: ProbeTarget, planned: Planned
) -> published.Process:
    program, *arguments = command.argv
    argv = [publish.value(redactor, program), *data.arguments(redactor, arguments, program)]
    loading_code = {
        name: text
        for name, text in (planned.from_env_file | planned.own_env).items()
        if _decides_what_runs(name, text, target)
    }
    env = dict.fromkeys(planned.from_env_file, data.HIDDEN)
    for name, text in (loading_code | planned.own_env).items():
        env[name] = publish.value(redactor, text, name)
    has_masked_script = any(
        MASK in shown and re.search(_SIGN_OF_CODE, word)
        for shown, word in zip(argv, command.argv, strict=True)
    )
    has_masked_program = MASK in argv[0] or any(MASK in env[name] for name in loading_code)
    client = target.server.client
    sandbox = client.fields.sandbox_switch
    return published.Process(
        argv=argv,
        folder=publish.text(redactor, command.folder),
        inherits=client.environment.inherits,
        env={publish.text(redactor, name): shown for name, shown in env.items()},
        hides_code=has_masked_script or has_masked_program,
        skips_sandbox=bool(sandbox and sandbox.find(target.server.fields)),
    )


def _decides_what_runs(name: str, text: str, target: ProbeTarget) -> bool:
    """As `NODE_OPTIONS` may. Such a value is shown even if it comes from an `envFile`."""
    node = target.server.key
    assignment = Assignment(Word(name, node), Word(text, node))
    return loads_code(assignment) or bool(registries_set_by(assignment))
