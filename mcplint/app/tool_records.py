"""Holds what a probe found to the lock's records, and makes new records of it."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict

from mcplint.app.probe import Probed, ProbeResult
from mcplint.app.probe_targets import ProbeTarget
from mcplint.files.system import FileSystem
from mcplint.lock.drift import Drift, drift_between
from mcplint.lock.file import Lock, ToolRecord
from mcplint.lock.probed_tools import launch_of, records_in
from mcplint.model.tools import Offer
from mcplint.values.masking import mask

_ROUNDS = 300_000
"""What is masked may be a weak password, so a guess at it must be slow to test."""


def with_drift(
    result: ProbeResult, lock: Lock, files: FileSystem, environ: Mapping[str, str]
) -> ProbeResult:
    def compared(probed: Probed) -> Probed:
        target = probed.target
        if probed.offer is None:
            return probed
        record = record_for(target, lock, files)
        if record is None:
            return probed._replace(lacks_a_record=lock.was_probed)
        portable = _portable(target, lock.top, environ)
        sent = (probed.offer.names_only() if record.names_only else probed.offer).with_texts(
            portable
        )
        masked = target.redactor.strangers_text
        drift = drift_between(
            record.offer.with_texts(portable).with_texts(masked), sent.with_texts(masked)
        )
        if not drift and record.digest and record.digest != _digest_of(sent):
            drift = [Drift("masked", None)]
        return probed._replace(drift=drift)

    return ProbeResult([compared(probed) for probed in result.servers])


def record_for(target: ProbeTarget, lock: Lock, files: FileSystem) -> ToolRecord | None:
    """Or that of an earlier launch, so that a probe shows what a new version changes."""
    path = files.relative(target.document.path, lock.top)
    if record := records_in(lock).of(path, target.server):
        return record
    own = [each for each in lock.probed if (each.path, each.server) == (path, target.name)]
    in_use = set(map(launch_of, target.document.servers)) if own else set()
    return next((record for record in own if record.launch not in in_use), None)


def records_of(result: ProbeResult, top: str, environ: Mapping[str, str]) -> list[ToolRecord]:
    """For documents that were read from `top`. A server that failed gives none."""
    records = []
    for probed in result.servers:
        target = probed.target
        if probed.offer is None:
            continue
        sent = probed.offer.with_texts(_portable(target, top, environ))
        offer = sent.with_texts(target.redactor.strangers_text)
        digest = None if offer == sent else _digest_of(sent)
        launches = {launch_of(session.servers[target.name]) for session in target.sessions}
        records += [
            ToolRecord(target.document.path, target.name, launch, offer, digest=digest)
            for launch in launches
        ]
    return records


def _digest_of(offer: Offer) -> str:
    text = json.dumps(asdict(offer), sort_keys=True).encode()
    return "pbkdf2:" + hashlib.pbkdf2_hmac("sha256", text, b"mcplint", _ROUNDS, 16).hex()


def _portable(target: ProbeTarget, top: str, environ: Mapping[str, str]) -> Callable[[str], str]:
    """Takes this machine's secrets and folders out of a server's text, and nothing else."""
    folders = {"<project>": top, "<home>": environ.get("HOME", "").rstrip("/")}
    patterns = {
        name: re.compile(rf"(?<![\w.-]){re.escape(folder)}(?![\w-])")
        for name, folder in folders.items()
        if os.path.isabs(folder) and folder != "/"
    }

    def portable(text: str) -> str:
        text = mask(text, target.redactor.known_ranges(text))
        for name, pattern in patterns.items():
            text = pattern.sub(name, text)
        return text

    return portable
