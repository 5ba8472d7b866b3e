"""`allowed-domains` and `forbidden-tools`: what a session lets the agent do without asking."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache

from mcplint.base.words import quote
from mcplint.clients.claude_code.rules import WHOLE_LINE, calls_of
from mcplint.config.settings import Policy
from mcplint.model.calls import BASH, EDIT, FETCH, WRITE, Call, server_call
from mcplint.model.faults import Fault
from mcplint.model.grants import Effect
from mcplint.model.jobs import Hidden, InCi
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.syntax.tree import Scalar
from mcplint.values.patterns import ANY, NAME, TooIntricate, from_glob, is_plain, matches, shown
from mcplint.values.tools import as_tool_prefix
from mcplint.values.urls import parse_url

from ._allow_lists import allow_list

# `?` and `[a-z]`, which a glob has beside `*`
_ONE_CHARACTER = r"\?|\[[^\]]+\]"
_BETWEEN_COMMANDS = r"[;&|`()\n]"
# docs.example.com, *.example.com or localhost:8080
_DOMAIN = r"[\w.*:-]+"


def check_tools(session: Session, policy: Policy) -> Iterator[Fault]:
    if session.in_ci:
        yield from _check_unread(session.in_ci, policy)
    if policy.allowed_domains is not None:
        yield from _check_domains(session, policy.allowed_domains)
    for glob in policy.forbidden_tools or ():
        for node in dict.fromkeys(_allowing(session, glob)):
            message = f"this lets {quote(glob)} run without asking, which the policy forbids"
            help = "name only the tools that are needed, and none that `forbidden-tools` matches"
            if node.text == "by default":
                message = f"by default, {session.client.name} runs {quote(glob)} without asking"
                help = "the policy forbids that, so add a rule that denies it or asks first"
            yield Fault(node.span, message, help)


def _allowing(session: Session, glob: str) -> Iterator[Scalar]:
    """Where the session lets a call that the glob matches run without asking."""
    widened = re.sub(_ONE_CHARACTER, "*", glob)
    for region in _calls_of(widened):
        try:
            found = [*_built_in(session, region), *_of_servers(session, region)]
        except TooIntricate:
            found = [
                (rule.node, region)
                for rule in session.grants
                if rule.effect is Effect.ALLOW and rule.is_a_rule
            ]
        for node, call in found:
            is_one_call = is_plain(call.tool + call.argument)
            if widened == glob or not is_one_call or fnmatchcase(str(call), glob):
                yield node


@lru_cache(maxsize=1024)
def _calls_of(glob: str) -> list[Call]:
    """It is read as Claude Code reads an ask rule, and also takes the limits that those lack."""
    tool, _, limit = glob.removesuffix(")").partition("(")
    if tool == WRITE and limit:
        return [call for call in calls_of(f"{EDIT}({limit})", Effect.ASK) if call.tool == WRITE]
    if tool == FETCH and "://" in limit:
        return [Call(FETCH, from_glob(parse_url(limit).host))]
    is_a_name = tool in ("Agent", "Skill")
    calls = [] if is_a_name and limit else calls_of(glob, Effect.ASK)
    return [call for call in calls if call.tool != WHOLE_LINE] or [
        Call(from_glob(tool, star=NAME), from_glob(limit))
    ]


def _built_in(session: Session, region: Call) -> Iterator[tuple[Scalar, Call]]:
    if region.server is not None:
        return
    for rule, call in session.rules.allowing(region):
        if call.server is None and "/" not in call.tool:
            yield rule.node, call
    for rule, line in session.rules.allowing(Call(WHOLE_LINE)):
        commands = [Call(BASH, part.strip()) for part in re.split(_BETWEEN_COMMANDS, line.argument)]
        if is_plain(line.argument):
            yield from ((rule.node, call) for call in commands if region.covers(call))


def _of_servers(session: Session, region: Call) -> Iterator[tuple[Scalar, Call]]:
    """The glob may spell a server's name as the file does, or as the names of its tools do."""
    for name in filter(session.starts, session.servers):
        spellings = [server_call(each) for each in {name, as_tool_prefix(name)}]
        for part in (part for each in spellings for part in region.overlaps(each)):
            tools = session.tools_of(name)._replace(argument=part.argument)
            for rule, call in session.rules_with(name).allowing(tools):
                yield _entry_for(call, session.servers[name]) or rule.node, call
    if session.complete and not session.client.permissions.asks_the_user:
        return
    # A user's own server counts if a rule names it, or if a mode allows every server.
    for part in region.overlaps(server_call(ANY)):
        for rule, call in session.rules.allowing(part):
            is_meant = not rule.is_implied or (rule.keys and not session.in_ci)
            if is_meant and not session.server_called(call.server or ""):
                yield rule.node, call


def _entry_for(call: Call, server: Server) -> Scalar | None:
    """Of a server's list of the only tools that it offers."""
    listed = server.listed_tools
    return next((tool for tool in listed if matches(from_glob(tool.text), call.argument)), None)


def _check_unread(in_ci: InCi, policy: Policy) -> Iterator[Fault]:
    """What cannot be read could be anything that the policy refuses."""
    lists = [policy.allowed_hosts, policy.allowed_packages, policy.allowed_commands]
    lists.append(policy.allowed_registries)
    limits_servers = policy.forbidden_env or any(map(_is_a_limit, lists))
    limits_tools = policy.forbidden_tools or _is_a_limit(policy.allowed_domains)
    unread = in_ci.hiding(Hidden.SERVERS) if limits_servers else []
    unread += in_ci.hiding(Hidden.TOOLS) if limits_tools else []
    for fault in unread:
        yield fault._replace(message="this cannot be read, and so does not pass the policy")


def _is_a_limit(globs: list[str] | None) -> bool:
    return globs is not None and "*" not in globs


def _check_domains(session: Session, globs: list[str]) -> Iterator[Fault]:
    allowed = allow_list("host", globs)
    if allowed.allows_anything:
        return
    for rule, call in session.rules.allowing(Call(FETCH)):
        domain = shown(call.argument).strip()
        if domain == "*":
            message = "this allows every domain, and the policy allows only some"
            yield Fault(rule.span, message, "name the domains, from those in `allowed-domains`")
        elif not re.fullmatch(_DOMAIN, domain) or not allowed.allows(domain):
            message = f"the policy does not allow the domain {quote(domain)}"
            yield Fault(rule.span, message, "use another, or add it to `allowed-domains`")
