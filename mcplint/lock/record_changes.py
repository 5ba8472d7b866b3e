"""What a change to the lock itself gives up. Its grants are compared in the files."""

from collections.abc import Iterator

from mcplint.grants.changes import Change, Event, FileChange
from mcplint.lock.drift import drift_between
from mcplint.lock.file import Lock, ToolRecord
from mcplint.lock.probed_tools import Records
from mcplint.lock.rebuilding import name_of_label


def record_changes(before: Lock, after: Lock) -> Iterator[FileChange]:
    """Recording a server's tools for the first time is no change."""
    records = Records(after.probed)
    for old in before.probed:
        homes = _files_that_have_it(old, after)
        alike = records.with_launch(old.launch)
        same_launch = [new for new in alike if new.path == old.path] or alike
        namesakes = [new for new in after.probed if new.path in homes and new.server == old.server]
        successors = same_launch or namesakes
        event: Event | None = None
        if homes and not successors:
            event = "record-lost"
        elif any(new.names_only and not old.names_only for new in successors):
            event = "record-reduced"
        elif any(_has_drifted(old, new) for new in successors):
            event = "record-changed"
        if event:
            change = Change(event, "unknown", old.server, span=after.span_of(old.path))
            yield FileChange(after.source.path, change, [], [])


def _files_that_have_it(record: ToolRecord, lock: Lock) -> list[str]:
    """Its own file, or any if that is gone. A server that is switched off needs no record."""
    paths = [record.path] if record.path in lock.files else list(lock.files)
    return [
        path
        for path in paths
        for label in lock.files[path].get("servers", ())
        if name_of_label(label) == record.server and label not in lock.files[path].get("off", ())
    ]


def _has_drifted(old: ToolRecord, new: ToolRecord) -> bool:
    offer = new.offer.names_only() if old.names_only else new.offer
    if old.digest and new.digest not in (None, old.digest):
        return True
    return any(drift.kind != "tool-removed" for drift in drift_between(old.offer, offer))
