"""Names and versions in npm, PyPI and container image specifiers."""

import re
from typing import NamedTuple

from mcplint.syntax.tree import Scalar

_COMMIT_OR_RELEASE = r"[0-9a-fA-F]{7,64}|v?\d+(?:\.\d+)+"
_ARCHIVE_HASH = r"(?:^|&)sha(?:256|384|512)=[0-9a-fA-F]{64,}"
_ARCHIVE_ENDINGS = (".tgz", ".tar", ".tar.gz", ".whl", ".zip")
# https://example.com/a.git@main. The `@` of a login comes before the path.
_URL_AND_REVISION = r"(?P<url>[^/]*//[^/]*/.*)@(?P<revision>[^@]+)"

# notes@1.2.3 or @example/notes, where what follows the `@` may be anything that npm installs
_NPM_NAME = r"(?s)(?P<name>@[^/@]+/[^/@]+|[^/@:]+)(?:@(?P<version>.*))?"
_NPM_EXACT = r"=?v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?"
# git@example.com:team/notes
_SSH_ADDRESS = r"[\w.-]+@[\w-]+(?:\.[\w-]+)+:"

# notes, notes[all]==1.0 or uv's notes@1.0
_SIMPLE_REQUIREMENT = (
    r"(?P<name>[\w.-]+)(?P<extras>\[[^\]]*\])?(?:(?:===?|@)(?P<version>[\w.!+*-]+))?"
)
# notes[all] @ https://example.com/notes.zip, or notes@./notes
_NAMED_PLACE = r"(?s)[\w.-]+ *(?:\[[^\]]*\] *)?@ *(?P<place>[^\s/\\:]*[/\\:]\S*|\.\.?)(?:\s+;.*)?"
# notes==${VERSION}, which is no requirement until it is filled
_NAME_AND_REST = r"(?s)(?P<name>[\w.-]+)(?P<extras>\[[^\]]*\])? *(?:===?|@|(?=[<>!~]))(?P<rest>.*)"
_PYTHON_EXACT = r"v?\d[\w.!+-]*"

# 1.2, sha-1a2b3c4 or alpine-1.2
_FIXED_TAG = r"v?\d|(?:sha-)?[0-9a-f]{7}|.*?\d\.\d"


class Package(NamedTuple):
    registry: str
    """`npm`, `pypi`, `docker`, or `action` for one of GitHub's."""
    name: str
    """A Python name is in its normal form. For a repository or an archive, its address."""
    version: str
    pinned: bool
    node: Scalar
    extras: str = ""
    """As in `[all]`."""
    spec: str = ""
    """The whole specifier, as it is written."""
    is_fetched: bool = True
    """False after `--no-install`, where the name is that of a command which is installed."""

    @property
    def label(self) -> str:
        starts_with_an_operator = self.version.startswith(("<", ">", "!", "~"))
        if not self.version or starts_with_an_operator:
            return self.name + self.version
        is_a_tag = self.registry == "docker" and ":" not in self.version
        return f"{self.name}:{self.version}" if is_a_tag else f"{self.name}@{self.version}"


def package(registry: str, spec: str, node: Scalar) -> Package | None:
    """None for a local path."""
    if not spec or _is_local(spec):
        return None
    read = {"npm": _npm, "pypi": _pypi, "docker": _image}[registry]
    found = read(spec, node)
    return found._replace(spec=spec) if found else None


def python_name(name: str) -> str:
    """The form in which two Python names are equal, by PEP 503."""
    return re.sub(r"[-_.]+", "-", name).lower()


def _is_local(spec: str) -> bool:
    return spec.startswith((".", "/", "\\", "~/", "file:")) or spec[1:3] in (":\\", ":/")


def _is_a_local_archive(spec: str) -> bool:
    return spec.lower().endswith(_ARCHIVE_ENDINGS) and "://" not in spec


def _npm(spec: str, node: Scalar) -> Package | None:
    if _is_a_local_archive(spec):
        return None
    if spec.startswith("jsr:"):  # another registry, so the prefix is a part of the name
        found = _npm_name(spec.removeprefix("jsr:"), node)
        return found._replace(name=f"jsr:{found.name}")
    found = _npm_name(spec.removeprefix("npm:"), node)
    # In `name@npm:other` and `name@team/other` it is the second half that is installed.
    target = found.version.strip()
    if _is_local(target):
        return None
    names_another = "$" not in target and ("/" in target or ":" in target)
    return _npm_name(target.removeprefix("npm:"), node) if names_another else found


def _npm_name(spec: str, node: Scalar) -> Package:
    parts = re.fullmatch(_NPM_NAME, spec)
    if parts is None or re.match(_SSH_ADDRESS, spec):
        return _from_an_address("npm", spec, node)
    version = parts["version"] or ""
    return Package("npm", parts["name"], version, bool(re.fullmatch(_NPM_EXACT, version)), node)


def _pypi(spec: str, node: Scalar) -> Package | None:
    spec = spec.strip()
    if _is_a_local_archive(spec):
        return None
    if parts := re.fullmatch(_SIMPLE_REQUIREMENT, spec):
        return _python_package(parts["name"], parts["extras"], parts["version"] or "", node)
    if parts := re.fullmatch(_NAMED_PLACE, spec):
        place = parts["place"]
        if not place.startswith("$"):
            return None if _is_local(place) else _from_an_address("pypi", place, node)
    if re.match(r"[\w+]+://", spec):
        return _from_an_address("pypi", spec, node)
    return _requirement(spec, node)


def _requirement(spec: str, node: Scalar) -> Package:
    from packaging.requirements import InvalidRequirement, Requirement

    try:
        requirement = Requirement(spec)
    except (InvalidRequirement, RecursionError):
        requirement = None
    if requirement is None or requirement.url:
        if parts := re.fullmatch(_NAME_AND_REST, spec):
            return _python_package(parts["name"], parts["extras"], parts["rest"].strip(), node)
        return Package("pypi", spec, "", False, node)
    extras = f"[{','.join(sorted(requirement.extras))}]" if requirement.extras else ""
    version = str(requirement.specifier).removeprefix("==")
    for clause in sorted(requirement.specifier, key=str):
        if clause.operator in ("==", "===") and "*" not in clause.version:
            version = clause.version
    return _python_package(requirement.name, extras, version, node)


def _python_package(name: str, extras: str | None, version: str, node: Scalar) -> Package:
    pinned = bool(re.fullmatch(_PYTHON_EXACT, version))
    return Package("pypi", python_name(name), version, pinned, node, extras or "")


def _from_an_address(registry: str, spec: str, node: Scalar) -> Package:
    """A git repository, an archive or a script."""
    address, _, fragment = spec.partition("#")
    if registry == "npm" and fragment:
        revision = fragment.partition("::")[0]
    elif parts := re.fullmatch(_URL_AND_REVISION, address):
        address, revision = parts["url"], parts["revision"]
    else:
        revision = ""
    has_a_hash = registry == "pypi" and bool(re.search(_ARCHIVE_HASH, fragment))
    pinned = has_a_hash or bool(re.fullmatch(_COMMIT_OR_RELEASE, revision))
    return Package(registry, address, revision, pinned, node)


def _image(spec: str, node: Scalar) -> Package:
    name, _, digest = spec.partition("@")
    tag = ""
    if ":" in name.rpartition("/")[2] and not name.endswith("}"):
        name, _, tag = name.rpartition(":")
    name = name.removeprefix("docker.io/").removeprefix("library/")
    pinned = bool(digest or re.match(_FIXED_TAG, tag[:128]))
    return Package("docker", name, digest or tag, pinned, node)
