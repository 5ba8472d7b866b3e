"""In place of a masked value, the lock holds what is left of it and a digest of the whole.

To compare, the digest is looked up among the values that the files hold today. So a lock keeps
matching when a later release masks more, or less.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from mcplint.base.digests import digest_of
from mcplint.values.masking import MASK

Data = dict[str, Any]
"""A JSON object."""

_WITH_DIGEST = re.compile(r"(?s)(?P<shown>.*) (?P<digest>sha256:[0-9a-f]{32})")


def with_digest(shown: str, real: object) -> str:
    return f"{shown} {digest_of(real)}"


def has_digest(text: str) -> bool:
    return bool(_WITH_DIGEST.fullmatch(text))


def digests_in(data: object) -> set[str]:
    texts = [value for value in values_in(data) if isinstance(value, str) and "sha256:" in value]
    return {match["digest"] for match in map(_WITH_DIGEST.fullmatch, texts) if match}


def values_in(data: object) -> Iterator[object]:
    """Every key and plain value."""
    if isinstance(data, dict):
        yield from data
        data = list(data.values())
    if isinstance(data, list):
        for item in data:
            yield from values_in(item)
    else:
        yield data


class Restorer:
    """Puts back each masked value that the files still hold."""

    def __init__(self, todays_values: Iterable[object]) -> None:
        self._by_digest = {digest_of(value): value for value in todays_values}
        # What is not put back must equal nothing in the files, even if they spell the mask.
        texts = "\n".join(map(str, self._by_digest.values()))
        self._mask = MASK
        while self._mask in texts:
            self._mask = f"[{self._mask}]"

    def restored(self, data: Any) -> Any:
        if isinstance(data, dict):
            return {str(self.restored(key)): self.restored(value) for key, value in data.items()}
        if isinstance(data, list):
            return [self.restored(item) for item in data]
        match = _WITH_DIGEST.fullmatch(data) if isinstance(data, str) else None
        if match is None:
            return data
        if match["digest"] in self._by_digest:
            return self._by_digest[match["digest"]]
        return match["shown"].replace(MASK, self._mask) if MASK in match["shown"] else self._mask
