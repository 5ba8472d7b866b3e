"""Digests that locks store, so they must stay the same."""

import hashlib
import json


def digest_of(data: object) -> str:
    return "sha256:" + hashlib.sha256(json.dumps(data).encode()).hexdigest()[:32]


def digest_of_file(text: str) -> str:
    """git may change the line ends."""
    return digest_of(text.replace("\r\n", "\n"))


def digest_of_bytes(data: bytes) -> str:
    """git may change the line ends."""
    return "sha256:" + hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:32]
