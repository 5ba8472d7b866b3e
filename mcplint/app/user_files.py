"""Finds the files that clients keep for the user and for the machine."""

from collections.abc import Iterator, Mapping

from mcplint.clients.table import FORMATS
from mcplint.files.expanding import expand
from mcplint.files.system import FileSystem
from mcplint.loading.documents import Target

SYSTEM_ROOT = "/"
_CONFIG_FOLDER = "~/.config/"
_MANAGED_PLACES = ("/", "$PROGRAMDATA/", "$PROGRAMFILES/")


def user_targets(files: FileSystem, environment: Mapping[str, str]) -> list[Target]:
    """`environment` says where the home folder is, and the folders that clients let one move."""
    targets: dict[str, Target] = {}
    for format in FORMATS.values():
        for place in format.user_paths:
            for path in _files_at(files, place, environment):
                new = Target(path, named=False, is_managed=place.startswith(_MANAGED_PLACES))
                target = targets.get(path, new)
                targets[path] = target._replace(usual_kinds=(*target.usual_kinds, format.kind))
    return [targets[path] for path in sorted(targets)]


def _files_at(files: FileSystem, place: str, environment: Mapping[str, str]) -> Iterator[str]:
    if place.startswith(_CONFIG_FOLDER):
        moved = f"$XDG_CONFIG_HOME/{place.removeprefix(_CONFIG_FOLDER)}"
        yield from _files_at(files, moved, environment)
    start, _, pattern = place.partition("/")
    for folder in filter(None, _folders(start, environment)):
        yield from expand(files, files.absolute(folder), pattern)


def _folders(start: str, environment: Mapping[str, str]) -> list[str | None]:
    if start == "~":
        return [environment.get("HOME"), environment.get("USERPROFILE")]
    if start.startswith("$"):
        return [environment.get(start.removeprefix("$"))]
    return [SYSTEM_ROOT]
