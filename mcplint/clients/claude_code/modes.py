"""What Claude Code's mode comes to, and the other settings that depend on one another."""

from collections.abc import Iterable, Iterator

from mcplint.clients.claude_code.rules import (
    PRIORITIES,
    SHELL_READ,
    SHELL_WRITE,
    WORKING_FOLDER,
    whole_tool,
)
from mcplint.formats.keys import ALLOW, ASK, UNKNOWN, nobody_is_asked
from mcplint.model.calls import BASH, EDIT, EVERYTHING, READ, WRITE, Call, server_call
from mcplint.model.decisions import runs_any_command
from mcplint.model.grants import BY_DEFAULT, Grant, Scale, rule
from mcplint.model.session import Session
from mcplint.values.patterns import ANY

# In plan mode, a model may approve commands. So it is not shown to be stricter than the default.
MODES = Scale(
    (
        ("dontAsk",),
        ("plan", "default", "manual"),
        ("acceptEdits",),
        ("auto",),
        ("bypassPermissions",),
    ),
    usual="default",
)

_FILE_COMMANDS = ("mkdir", "touch", "rm", "rmdir", "mv", "cp", "sed -i")


def in_force(session: Session, grants: list[Grant]) -> Iterator[Grant]:
    modes = _not_overridden(list(filter(_is_a_mode, grants)))
    asks_a_model = any(mode.scope in ("plan", "auto") for mode in modes)
    for grant in grants:
        is_an_allow_rule = grant.is_a_rule and grant.effect is ALLOW
        if asks_a_model and is_an_allow_rule and runs_any_command(grant):  # it is set aside
            yield grant._replace(is_certain=False)
        elif not _is_a_mode(grant) or grant.keys[-1].endswith(("Mode", "-mode")):
            yield grant
    folders = [c.argument for each in grants for c in each.calls if c.tool == WORKING_FOLDER]
    for mode in modes:
        for grant in _grants_of(mode, folders):
            is_certain = mode.is_certain and grant.is_certain
            keys = mode.keys if grant.is_a_rule else ()
            yield grant._replace(keys=keys, key=mode.key, is_certain=is_certain)
    yield from _sandboxed_commands(grants)


def _is_a_mode(grant: Grant) -> bool:
    scale = grant.key.scale if grant.key else None
    is_on_the_scale = scale is not None and scale.tiers is MODES.tiers
    return is_on_the_scale and MODES.tier_of(grant.scope) is not None and not grant.calls


def _not_overridden(modes: list[Grant]) -> list[Grant]:
    """The last one holds. If the CLI may never get that, so may the one before."""
    certain = [number for number, mode in enumerate(modes) if mode.is_certain]
    left = modes[certain[-1] :] if certain else modes
    is_overridden_perhaps = len(left) > 1
    return [mode._replace(is_certain=False) for mode in left] if is_overridden_perhaps else left


def _grants_of(mode: Grant, folders: list[str]) -> Iterable[Grant]:
    node = mode.node
    if mode.scope in ("bypassPermissions", "auto"):  # in the latter, a model decides
        return [rule(ALLOW, node, EVERYTHING)._replace(is_certain=mode.scope != "auto")]
    if mode.scope == "acceptEdits":
        paths = [f"./{ANY}", *folders]
        edits = [Call(tool, path) for tool in (EDIT, WRITE, SHELL_WRITE) for path in paths]
        commands = [Call(BASH, f"{command} {ANY}") for command in _FILE_COMMANDS]
        return [
            rule(ALLOW, node, *edits, scope="Edit(./**)"),
            *(rule(ALLOW, node, command) for command in commands),
        ]
    if mode.scope == "plan":
        asked = [rule(ASK, node, call) for call in (Call(EDIT), Call(WRITE), server_call(ANY))]
        check = Grant("other", UNKNOWN, "a model checks commands", node, priority=BY_DEFAULT)
        return [
            *(each._replace(priority=PRIORITIES[ASK]) for each in asked),
            check._replace(calls=tuple(whole_tool(BASH))),
        ]
    return [nobody_is_asked(node)] if mode.scope == "dontAsk" else []


def _sandboxed_commands(grants: list[Grant]) -> Iterator[Grant]:
    """They run without asking, on a machine that has a sandbox."""
    last = {grant.keys[-1]: grant for grant in grants if grant.keys[-2:-1] == ("sandbox",)}
    enabled, unasked = last.get("enabled"), last.get("autoAllowBashIfSandboxed")
    if enabled and enabled.scope == "true" and not (unasked and unasked.scope == "false"):
        calls = (*whole_tool(BASH), Call(SHELL_WRITE, f"./{ANY}"), Call(SHELL_READ))
        scope = "commands in it run without asking"
        yield Grant("other", UNKNOWN, scope, enabled.node, ("sandbox",), calls=calls)


def folder_calls(folder: str) -> list[Call]:
    """What a folder of `additionalDirectories` allows."""
    start = folder.rstrip("/")
    return [
        Call(tool, path)
        for tool in (READ, SHELL_READ, WORKING_FOLDER)
        for path in (start, f"{start}/{ANY}")
    ]
