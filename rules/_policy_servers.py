"""Holds one server, or anything else that starts by itself, to a policy."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from mcplint.analysis.reach import addresses, variables_passed
from mcplint.analysis.self_starting import self_starting
from mcplint.analysis.sources import command_lines
from mcplint.base.words import quote
from mcplint.config.settings import Policy
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.model.session import Session
from mcplint.values.arguments import Word
from mcplint.values.hosts import parse_host
from mcplint.values.script import downloads
from mcplint.values.urls import parse_url
from mcplint.values.variables import UNKNOWN, variables_in

from ._allow_lists import AllowList, allow_list, cannot_vouch
from ._policy_code import check_code

# Clients mend a URL such as `https:example.com`, which we do not parse.
_MAY_BE_MENDED = r"(?i)(?:http|ws)s?:"
_URL = r"""https?://[^\s"'<>|;)]+"""


def check_against(server: Server, policy: Policy) -> Iterator[Fault]:
    if policy.allowed_hosts is not None:
        yield from _check_hosts(server, policy.allowed_hosts)
    yield from check_code(server, policy)
    if policy.forbidden_env:
        yield from _check_environment(server, policy.forbidden_env)


def check_self_starting(session: Session, policy: Policy) -> Iterator[Fault]:
    """A hook, a helper, or the model's own address."""
    for server in self_starting(session):
        yield from check_against(server, policy._replace(forbidden_env=None))
        programs = [each for line in command_lines(server) for each in line.programs]
        if policy.allowed_hosts is not None and downloads(programs):
            allowed = allow_list("host", policy.allowed_hosts)
            for url in re.findall(_URL, server.text) or [f"https://{UNKNOWN}"]:
                address = parse_url(url)
                yield from allowed.check(
                    [address.host, address.label] if address.known else [UNKNOWN], server.key
                )


def _check_hosts(server: Server, globs: list[str]) -> Iterator[Fault]:
    allowed = allow_list("host", globs)
    for address, node in addresses(server):
        if not address.fault:
            hosts = [address.host, address.label] if address.known else [UNKNOWN]
            yield from allowed.check(hosts, node)
        elif re.search(_MAY_BE_MENDED, node.text) and not allowed.allows_anything:
            reason = f"this URL {address.fault}"
            yield cannot_vouch("host", node, reason, "write it as `https://HOST/PATH`")
    for line in command_lines(server):
        for confinement in line.confinements:
            for word in confinement.hosts:
                yield from _check_allowed_host(word, allowed)


def _check_allowed_host(word: Word, allowed: AllowList) -> Iterator[Fault]:
    """An `--allow-host` of `mcplint confine`."""
    host = parse_host(word.text)
    if host is None:
        yield from allowed.check([word.text], word.node)
        return
    spellings = [host.name, str(host)]
    faults = list(allowed.check(spellings, word.node))
    if host.is_pattern and not faults:  # the glob `?.example.com` matches `*.example.com` as text
        faults += allowed.check([f"*.{spelling}" for spelling in spellings], word.node)
    yield from faults


def _check_environment(server: Server, globs: list[str]) -> Iterator[Fault]:
    first_mentions = {word.text: word.node for word in reversed(_variables_named(server))}
    for name, node in first_mentions.items():
        if any(fnmatchcase(name.upper(), glob.upper()) for glob in globs):
            message = f"the policy forbids giving a server {quote(name)}"
            yield Fault(node.span, message, "remove it: it matches `forbidden-env`")


def _variables_named(server: Server) -> list[Word]:
    named = [Word(name, setting.key) for name, setting in server.env.items()]
    named += variables_passed(server)
    for line in command_lines(server):
        named += [assignment.name for assignment in line.assignments]
        for word in line.script:
            named += [Word(variable.name, word.node) for variable in variables_in(word.text)]
    return named
