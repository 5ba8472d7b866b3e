"""Digests that locks store, so they must stay the same."""

import json


def digest_of(data: object) -> str:
    return _digest(json.dumps(data).encode())


def digest_of_file(text: str) -> str:
    """git may change the line ends."""
    return digest_of(text.replace("\r\n", "\n"))


def digest_of_bytes(data: bytes) -> str:
    """git may change the line ends."""
    return _digest(data.replace(b"\r\n", b"\n"))


def _digest(data: bytes) -> str:
    import hashlib  # it loads OpenSSL, which most checks do not need

    return "sha256:" + hashlib.sha256(data).hexdigest()[:32]
