"""`allowed-domains` and `forbidden-tools`: what a session lets the agent do without asking."""

import re
from collections.abc import Iterator

from mcplint.analysis.unasked import limit_of, rules_that_grant, unasked_built_ins
from mcplint.base.words import quote
from mcplint.config.settings import Policy
from mcplint.model.faults import Fault
from mcplint.model.jobs import Hidden, InCi
from mcplint.model.session import Session

from ._allow_lists import allow_list

# docs.example.com, *.example.com or localhost:8080
_DOMAIN = r"[\w.*:-]+"


def check_tools(session: Session, policy: Policy) -> Iterator[Fault]:
    if session.in_ci:
        yield from _check_unread(session.in_ci, policy)
    if policy.allowed_domains is not None:
        yield from _check_domains(session, policy.allowed_domains)
    for glob in policy.forbidden_tools or ():
        for rule in rules_that_grant(session, glob):
            message = f"this lets {quote(glob)} run without asking, which the policy forbids"
            help = "name only the tools that are needed, and none that `forbidden-tools` matches"
            yield Fault(rule.span, message, help)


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
    for rule in unasked_built_ins(session, "WebFetch"):
        domain = limit_of(rule.tool).removeprefix("domain:").strip().lower().rstrip(".")
        if domain == "*":
            message = "this allows every domain, and the policy allows only some"
            yield Fault(rule.span, message, "name the domains, from those in `allowed-domains`")
        elif not re.fullmatch(_DOMAIN, domain) or not allowed.allows(domain):
            message = f"the policy does not allow the domain {quote(domain)}"
            yield Fault(rule.span, message, "use another, or add it to `allowed-domains`")
