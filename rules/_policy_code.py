"""`allowed-commands`, `allowed-packages` and `allowed-registries`: which code a server runs."""

from collections.abc import Iterator

from mcplint.analysis.confinement import confinement_of
from mcplint.analysis.sources import code_variables, command_lines, registries
from mcplint.base.words import quote
from mcplint.config.settings import Policy
from mcplint.model.faults import Fault
from mcplint.model.server import Server
from mcplint.values.arguments import Word, is_computed, names, program_name
from mcplint.values.commands import CommandLine
from mcplint.values.packages import Package
from mcplint.values.urls import parse_url
from mcplint.values.variables import UNKNOWN, blank_references

from ._allow_lists import (
    AllowList,
    Subject,
    allow_list,
    cannot_vouch,
    python_allow_list,
)

# These start nothing, or only what is checked in its own right.
_HARMLESS_BUILTINS = names("cd exec command set unset true false : test [ exit wait shift umask")
_NO_REGISTRIES: list[str] = []


def check_code(server: Server, policy: Policy) -> Iterator[Fault]:
    limits = (policy.allowed_commands, policy.allowed_packages, policy.allowed_registries)
    if all(globs is None for globs in limits):
        return
    lines = command_lines(server)
    faults: list[Fault] = []
    for line in lines:
        if policy.allowed_commands is not None:
            faults += _check_commands(server, line, allow_list("command", policy.allowed_commands))
        if policy.allowed_packages is not None:
            faults += _check_packages(line, policy.allowed_packages)
    faults += _check_registries(server, lines, policy)
    yield from faults

    reported = {fault.span for fault in faults if fault.severity is None}
    for fault in _what_cannot_be_known(server, lines, policy):
        if fault.span not in reported:
            reported.add(fault.span)
            yield fault


def _check_commands(server: Server, line: CommandLine, allowed: AllowList) -> Iterator[Fault]:
    confinement = confinement_of(server)
    for program in line.programs:
        is_the_wrapper = confinement is not None and program is confinement.program
        if program.text not in _HARMLESS_BUILTINS and not is_the_wrapper:
            yield from allowed.check([program.text], program.node)


def _check_packages(line: CommandLine, globs: list[str]) -> Iterator[Fault]:
    for package in line.packages:
        yield from _list_for(package, globs).check(_names_of(package), package.node)
    for path in line.local_packages:
        yield from allow_list("package", globs).check([path.text], path.node)
    for program in line.programs:
        could_be_a_runner = UNKNOWN in program_name(blank_references(program.text))
        if could_be_a_runner:
            yield from allow_list("package", globs).check([UNKNOWN], program.node)


def _list_for(package: Package, globs: list[str]) -> AllowList:
    return python_allow_list(globs) if package.registry == "pypi" else allow_list("package", globs)


def _names_of(package: Package) -> list[str]:
    if not is_computed(package.version):
        return [package.name, package.label]
    # What follows an `@` can be an alias or an address, and so any other package.
    may_be_another = package.registry != "docker" and "@" in package.spec[1:]
    return [package.spec] if may_be_another else [package.name]


def _check_registries(server: Server, lines: list[CommandLine], policy: Policy) -> Iterator[Fault]:
    """An allowed name from another registry is another package."""
    if policy.allowed_registries is None and policy.allowed_packages is None:
        return
    allowed = allow_list("registry", policy.allowed_registries or _NO_REGISTRIES)
    for registry in registries(server):
        yield from _check_registry(registry, allowed)
    names_each_package = policy.allowed_packages is not None and "*" not in policy.allowed_packages
    if policy.allowed_registries is None or names_each_package:
        return
    for line in lines:
        for package in line.packages:
            if address := _own_address(package):
                yield from _check_registry(Word(address, package.node), allowed)


def _check_registry(registry: Word, allowed: AllowList) -> Iterator[Fault]:
    address = parse_url(registry.text)
    if address.fault and not allowed.allows_anything:
        reason = "this names a file or a folder, which can lead to any registry"
        yield cannot_vouch("registry", registry.node, reason, "give the registry's URL instead")
    else:
        hosts = [address.host, address.label] if address.known else [UNKNOWN]
        yield from allowed.check(hosts, registry.node)


def _own_address(package: Package) -> str | None:
    """For a package or an image whose name says which host it comes from."""
    if "://" in package.name:
        return "https://" + package.name.partition("://")[2]
    host, slash, _ = package.name.partition("/")
    is_a_host = "." in host or ":" in host or host == "localhost" or is_computed(host)
    return f"https://{host}" if package.registry == "docker" and slash and is_a_host else None


def _what_cannot_be_known(
    server: Server, lines: list[CommandLine], policy: Policy
) -> Iterator[Fault]:
    """Each fault names the first list that it gets round."""
    of_packages = _limiting("package", policy.allowed_packages)
    of_code = of_packages or _limiting("command", policy.allowed_commands)
    of_anything = of_code or _limiting("registry", policy.allowed_registries)
    for line in lines:
        for doubt in line.doubts:
            if subject := of_anything if doubt.hides_commands else of_packages:
                yield cannot_vouch(subject, doubt.node, doubt.reason, doubt.help)
    if of_code is None:
        return
    for line in lines:
        for code in line.inline_code:
            help = "move the code to a file or a package"
            yield cannot_vouch(of_code, code.node, "inline code can start anything", help)
    for name, _ in code_variables(server):
        reason = f"{quote(name.text)} can make the server run other code"
        yield cannot_vouch(of_code, name.node, reason, "remove the variable")


def _limiting(subject: Subject, globs: list[str] | None) -> Subject | None:
    """None where the list is left out or allows anything."""
    if globs is None or allow_list(subject, globs).allows_anything:
        return None
    return subject
