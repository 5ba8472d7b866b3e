"""How what a local server is started with differs."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from mcplint.grants import facts
from mcplint.grants.changes import Change, only_in, widens_if
from mcplint.model.server import Server
from mcplint.syntax.tree import Scalar
from mcplint.values import widening
from mcplint.values.arguments import Word, program_name
from mcplint.values.commands import CommandLine
from mcplint.values.environment import loads_code
from mcplint.values.packages import Package
from mcplint.values.versions import allowed_by, exact_version

_ANY_VERSION = ("", "latest", "*")
_RELEASE = r"[=v]{0,2}\d+(?:\.\d+)*"
_COMMIT = r"[0-9a-f]{7,40}"


_OF_A_CONTAINER = {
    "-e": "--env",
    "-i": "--interactive",
    "-p": "--publish",
    "-t": "--tty",
    "-u": "--user",
    "-v": "--volume",
    "-w": "--workdir",
    "--net": "--network",
}
_QUIET = {"-q": "--quiet"}
_SPELLINGS = {"npx": {"-y": "--yes", **_QUIET}, "uvx": _QUIET, "uv": _QUIET, "pipx": _QUIET}
_TAKES_FOLDERS = r"(?:^|/)(?:mcp-)?server-filesystem$|^mcp/filesystem$"
"""Servers whose arguments are the only folders that they may use."""


class _Line(NamedTuple):
    server: Server
    parsed: CommandLine

    @property
    def nodes(self) -> list[Scalar]:
        command = [self.server.command] if self.server.command else []
        return [*command, *self.server.args]

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(node.text for node in self.nodes)

    @property
    def written(self) -> tuple[str, ...]:
        return tuple(node.written.text for node in self.nodes)


def command_line_changes(old: Server, new: Server) -> Iterator[Change]:
    """For two local servers whose `command` or `args` differ. It yields at least one change."""
    assert old.command_line and new.command_line
    before, after = _Line(old, old.command_line), _Line(new, new.command_line)
    versions = list(_version_changes(before, after))
    yield from versions
    if versions and _differ_only_in_versions(before, after):
        return

    is_filled_alike = before.words == after.words
    change = Change(
        "arguments-changed",
        "narrows",
        new.name,
        before=before.written if is_filled_alike else before.words,
        after=after.written if is_filled_alike else after.words,
        span=_first_new_word(before, after).span,
    )
    if _only_closes_the_container(before, after) or _only_loses_folders(before, after):
        yield change
    else:
        reason = _why_wider(before, after)
        yield change._replace(effect=widens_if(bool(reason)), reason=reason)


def has_the_same_words(old: Server, new: Server) -> bool:
    assert old.command_line and new.command_line
    before, after = _Line(old, old.command_line), _Line(new, new.command_line)
    if before.words == after.words:
        return before.written == after.written
    is_plain = not _from_inputs(before) and not _from_inputs(after)
    return is_plain and _in_one_spelling(before) == _in_one_spelling(after)


def _in_one_spelling(line: _Line) -> list[str]:
    """Only a runner's or a container engine's own options are known to have other spellings."""
    program, *words = line.words
    parsed = line.parsed
    if parsed.container and not parsed.script:
        options = [
            option._replace(flag=_OF_A_CONTAINER.get(option.flag, option.flag))
            for option in parsed.container.options
        ]
        return [*_outside_the_options(line), *map(facts.spelt, options)]
    spellings = _SPELLINGS.get(program_name(program), {})
    own = list(takewhile({*spellings, *spellings.values()}.__contains__, words))
    return [program, *(spellings.get(word, word) for word in own), *words[len(own) :]]


def _first_new_word(old: _Line, new: _Line) -> Scalar:
    known = set(old.words)
    return next((node for node in new.nodes if node.text not in known), new.nodes[-1])


def _version_changes(old: _Line, new: _Line) -> Iterator[Change]:
    earlier = {(package.registry, package.name): package for package in old.parsed.packages}
    known_specs = {package.spec for package in old.parsed.packages}
    for package in new.parsed.packages:
        previous = earlier.get((package.registry, package.name))
        if previous is None or not is_same_package(previous, package):
            continue
        if package.spec in known_specs or previous.version == package.version:
            continue
        is_pin, trouble = is_a_pin(previous, package), known_trouble(package)
        yield Change(
            "pinned" if is_pin else "version-changed",
            "narrows" if is_pin and not trouble else "widens",
            new.server.name,
            keys=(package.name + package.extras,),
            before=(previous.version or "any",),
            after=(package.version or "any",),
            reason=trouble,
            span=package.node.span,
        )


def _differ_only_in_versions(old: _Line, new: _Line) -> bool:
    """Putting the new specifiers in place of the old ones gives exactly the new words."""
    if len(old.parsed.packages) != len(new.parsed.packages):
        return False
    expected = {node: node.text for node in old.nodes}
    for previous, package in zip(old.parsed.packages, new.parsed.packages, strict=True):
        if previous.spec == package.spec:
            continue
        if not _differs_only_in_version(previous, package) or previous.node not in expected:
            return False
        expected[previous.node] = expected[previous.node].replace(previous.spec, package.spec, 1)
    is_filled_alike = _from_inputs(old) == _from_inputs(new)
    return is_filled_alike and tuple(expected[node] for node in old.nodes) == new.words


def _differs_only_in_version(old: Package, new: Package) -> bool:
    """A Python marker, or a `#subdirectory=`, must not ride along with a pin."""
    is_plain = not re.search(r"[;&]|#\w+=", old.spec + new.spec)
    same_tail = re.findall(r"[;&].*|#\w+=.*", old.spec) == re.findall(r"[;&].*|#\w+=.*", new.spec)
    return is_same_package(old, new) and old.version != new.version and (is_plain or same_tail)


def _from_inputs(line: _Line) -> list[str]:
    """The words that someone can change when the pipeline is run, as they are written."""
    return [node.written.text for node in line.nodes if node.written is not node]


def _only_closes_the_container(old: _Line, new: _Line) -> bool:
    """Only options that open it are gone, and only options that close it are new."""
    before, after = old.parsed.container, new.parsed.container
    if not (before and after) or old.parsed.script or new.parsed.script:
        return False
    if old.words == new.words or _from_inputs(old) != _from_inputs(new):
        return False
    if _outside_the_options(old) != _outside_the_options(new):
        return False
    old_options = [facts.spelt(option) for option in before.options]
    new_options = [facts.spelt(option) for option in after.options]
    may_go = {facts.spelt(option) for option in before.options if facts.may_safely_go(option)}
    may_come = {facts.spelt(option) for option in after.options if facts.closes(option)}
    gone = may_go.difference(new_options)
    come = may_come.difference(old_options)
    kept = [option for option in old_options if option not in gone]
    return bool(gone or come) and kept == [option for option in new_options if option not in come]


def _outside_the_options(line: _Line) -> list[str]:
    container = line.parsed.container
    if container is None or container.image is None:
        return list(line.words)
    nodes = line.nodes
    verb, image = nodes.index(container.verb.node), nodes.index(container.image.node)
    return [node.text for node in nodes[: verb + 1] + nodes[image:]]


def _only_loses_folders(old: _Line, new: _Line) -> bool:
    before, after = _folders(old), _folders(new)
    if not after or only_in(after, before) or not only_in(before, after):
        return False
    has_the_same_start = old.words[: -len(before)] == new.words[: -len(after)]
    is_at_the_end = old.words[-len(before) :] == before and new.words[-len(after) :] == after
    return has_the_same_start and is_at_the_end and not _from_inputs(new)


def _folders(line: _Line) -> tuple[str, ...]:
    names = [package.name for package in line.parsed.packages] + line.parsed.modules
    names += [program_name(program.text) for program in line.parsed.programs]
    if not any(re.search(_TAKES_FOLDERS, name) for name in names):
        return ()
    return _texts(line.parsed.arguments)


def _why_wider(old: _Line, new: _Line) -> str:
    before, after = old.parsed, new.parsed
    old_folders = {folder.rstrip("/") for folder in _folders(old)}
    new_folders = [folder for folder in _folders(new) if not _is_inside(folder, old_folders)]
    old_code, new_code = _texts(before.inline_code), _texts(after.inline_code)
    reasons = {
        "it is no longer read-only": widening.drops_read_only(old.words, new.words),
        "it reaches more folders": new_folders or widening.opens_the_disk(old.words, new.words),
        "its code comes from elsewhere": only_in(
            _texts(after.registries), _texts(before.registries)
        ),
        "it runs other code": only_in(new_code, old_code) or _script_changes(old, new),
        "it can load other code": only_in(_code_loaders(after), _code_loaders(before)),
        "a limit is lifted": widening.lifts_a_limit(old.words, new.words),
        "it names another host": widening.names_a_new_host(old.words, new.words),
    }
    return next((reason for reason, holds in reasons.items() if holds), "")


def _code_loaders(line: CommandLine) -> list[str]:
    loaders = filter(loads_code, line.assignments)
    return [f"{name.text}={value.text}" for name, value in loaders if value]


def _is_inside(folder: str, folders: set[str]) -> bool:
    """`folders` have no final `/`."""
    if ".." in re.split(r"[/\\]", folder):
        return folder.rstrip("/") in folders
    return any(folder[: slash.start()] in folders for slash in re.finditer("/", f"{folder}/"))


def _script_changes(old: _Line, new: _Line) -> bool:
    """An interpreter is given another file or module, or one more to load."""
    return bool(only_in(facts.operands(new.server), facts.operands(old.server)))


def _texts(words: list[Word]) -> tuple[str, ...]:
    return tuple(word.text for word in words)


def is_same_package(old: Package, new: Package) -> bool:
    return (old.registry, old.name, old.extras) == (new.registry, new.name, new.extras)


def is_a_pin(old: Package, new: Package) -> bool:
    if not is_same_package(old, new) or not new.pinned or old.spec == new.spec:
        return False
    if old.registry == "docker":
        return _pins_an_image(old, new)
    if old.pinned:
        return False
    if re.fullmatch(_COMMIT, new.version) and not new.version.isdigit():  # of a git branch
        return True
    if old.version in _ANY_VERSION:
        return bool(re.fullmatch(_RELEASE, new.version)) or _is_in_range(new, ">=0")
    return _is_in_range(new, old.version)


def _pins_an_image(old: Package, new: Package) -> bool:
    """A digest is added, a tag replaces `latest`, or `1.2` becomes `1.2.3`."""
    if "@" in old.spec:
        return False
    if old.version in _ANY_VERSION:
        return True
    return new.spec.startswith((f"{old.spec}@", f"{old.spec}.")) or _drops_only_the_tag(old, new)


def _drops_only_the_tag(old: Package, new: Package) -> bool:
    return new.spec.startswith(old.spec.removesuffix(f":{old.version}") + "@")


def _is_in_range(package: Package, version_range: str) -> bool:
    """A pre-release is never what a bare name gets."""
    version = exact_version(package.registry, package.version)
    return version is not None and bool(allowed_by(package.registry, version_range, [version]))


def known_trouble(package: Package) -> str:
    """Why this version is worse than the newest, in words that follow "so". Empty if it is not."""
    from mcplint.analysis.advisories import flaws_in, malware_in

    malware = malware_in(package)
    if malware and malware.is_certain:
        return f"it runs known malware ({', '.join(malware.ids)})"
    if flaws := flaws_in(package):
        return f"it runs a release with a published flaw ({', '.join(flaws.ids)})"
    return ""
