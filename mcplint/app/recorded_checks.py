"""What the lock records of mcplint's own checks, so that `--accept-locked` can approve a change."""

import json
from collections.abc import Iterator, Sequence

from mcplint.base.digests import digest_of_bytes
from mcplint.base.errors import CannotProceed
from mcplint.base.paths import name_of
from mcplint.config.config_file import our_table
from mcplint.config.settings import Config
from mcplint.config.unread_configs import FILE_NAMES
from mcplint.files.system import FileSystem, read_if_present
from mcplint.files.walking import walk
from mcplint.grants.waivers import suppressions_in
from mcplint.loading.recognition import format_at
from mcplint.model.document import Document


def checks_of(files: FileSystem, config: Config, documents: Sequence[Document]) -> list[str]:
    """A line for each setting, baseline, suppression and submodule under the root."""

    def is_wanted(path: str) -> bool:
        return name_of(path) in FILE_NAMES or looks_like_a_baseline(files, path)

    met = {
        found.path for found in walk(files, ".", is_wanted, config.excluded()) if not found.error
    }
    configurations = {path for path in met if name_of(path) in FILE_NAMES}
    baselines = met - configurations | (
        {files.relative(config.baseline)} if config.baseline else set()
    )
    configurations |= set(map(files.relative, config.every_file()))
    lines = list(suppressions_in(documents))
    for path in configurations | baselines:
        data = None if path.startswith("../") else read_if_present(files, path)
        if data is not None:
            said = _settings(path, data) if path in configurations else [digest_of_bytes(data)]
            lines += [f"{path}: {each}" for each in said]
    lines += [f"{path}: submodule at {commit}" for path, commit in files.submodules().items()]
    return sorted(lines)


def looks_like_a_baseline(files: FileSystem, path: str) -> bool:
    """CI may name one that the configuration does not."""
    if not path.endswith(".json") or format_at(files.absolute(path)):
        return False
    return b'"fingerprint"' in (read_if_present(files, path) or b"")


def _settings(path: str, data: bytes) -> Iterator[str]:
    try:
        table = our_table(path, data, False)
    except CannotProceed:
        yield digest_of_bytes(data)
        return
    if table is not None and not table.value:
        yield "no settings"
    for key, value in table.value.items() if table else ():
        inner = (
            {f"{key}.{name}": each for name, each in value.items()}
            if isinstance(value, dict)
            else {key: value}
        )
        yield from (f"{name} = {json.dumps(each, default=str)}" for name, each in inner.items())
