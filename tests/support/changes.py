"""Compares two sets of files in memory, as `diff` compares two trees."""

import json

import yaml

from mcplint.app.discovery import candidates
from mcplint.config.settings import Config
from mcplint.files.disk import Disk
from mcplint.files.unsaved import Unsaved
from mcplint.formats.workspace import Workspace
from mcplint.grants.can import can, read_call
from mcplint.grants.compare import compare
from mcplint.grants.summary import summaries_of
from mcplint.loading.documents import load
from mcplint.model.decisions import Place
from mcplint.report.changes import Comparison, as_data
from mcplint.report.publish import changes as publishing


def as_bytes(name, content):
    if isinstance(content, str):
        return content.encode()
    if name.endswith(".toml"):
        return "".join(f"{json.dumps(k)} = {_toml(v)}\n" for k, v in content.items()).encode()
    if name.endswith((".json", ".code-workspace")):
        return json.dumps(content, indent=2).encode()
    text = yaml.dump(content, sort_keys=False, Dumper=yaml.CSafeDumper)
    return (f"---\n{text}---\n" if name.endswith(".md") else text).encode()


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value)


def grants_of(contents):
    texts = {name: as_bytes(name, content) for name, content in contents.items()}
    files = Unsaved(Disk("/nowhere"), texts)
    targets = candidates(files, texts, Config(files.root))
    return summaries_of(load(targets, Workspace(files), {}))


def changes(before, after):
    """As in `diff --format json`. Each side maps a file's name to its text or its data."""
    found = compare(grants_of(before), grants_of(after)).changes
    return as_data(Comparison("HEAD", publishing.changes(found), []))["changes"]


def verdict(before, after):
    """The worst effect, or `same`."""
    effects = {change["effect"] for change in changes(before, after)}
    return next((worst for worst in ("widens", "unknown", "narrows") if worst in effects), "same")


def decide(session, call):
    """What `can` answers, in a project at /work."""
    place = Place("/work", "/work", "/home/user", "/work")
    return can(session, read_call(call, session), place).decision.name.lower()


def decision(contents, call):
    """For files that have one session."""
    [summary] = [each for each in grants_of(contents) if not each.grants_nothing]
    return decide(summary.session, call)
