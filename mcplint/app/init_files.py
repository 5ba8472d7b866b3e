"""The lines that `init` adds to a repository's files. No line that is there is ever changed.

Each function takes a file's text, which is empty for a new file, and gives an `Addition`.
"""

import json
import os
import re
from collections.abc import Sequence
from itertools import takewhile
from textwrap import indent
from typing import NamedTuple

import mcplint
from mcplint import syntax
from mcplint.app.init_source import Source
from mcplint.base.paths import name_of
from mcplint.config.unread_configs import SHARED_FILE
from mcplint.syntax import tree
from mcplint.syntax.tree import Node, scalars_of

GITLAB_JOB = ".gitlab/mcplint.gitlab-ci.yml"

_HOOK = """\
- repo: {url}
  rev: {ref}
  hooks:
    - id: mcplint
"""
_WORKFLOW = """\
name: mcplint
on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
permissions:
  contents: read
jobs:
  mcplint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
"""
_WITH_THE_ACTION = """\
      - uses: {action}
        with:
          strict: true
          accept-locked: true
"""
# The checkout is GitHub's test merge, whose first parent is the base.
_WITH_PIP = """\
        with:
          fetch-depth: 2
      - name: Install mcplint
        env:
          SOURCE: {source}
        run: |
          python3 -I -m venv "$RUNNER_TEMP/mcplint"
          "$RUNNER_TEMP/mcplint/bin/pip" install --quiet "$SOURCE"
      - name: Check the settings, and compare the grants
        run: |
          "$RUNNER_TEMP/mcplint/bin/mcplint" check --annotate
          "$RUNNER_TEMP/mcplint/bin/mcplint" diff HEAD^ --strict --accept-locked
"""
_GITLAB_SETTINGS = """\
mcplint:
  stage: {stage}
  variables:
    MCPLINT_SOURCE: {source}
    MCPLINT_STRICT: "true"
    MCPLINT_ACCEPT_LOCKED: "true"
"""
_IN_MERGE_REQUESTS = """\
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
"""


class Addition(NamedTuple):
    lines: str
    """What the file needs, for a user to add by hand. Empty if it has all of it."""
    text: str | None = None
    """The whole file with those lines. None if there is no safe place for them."""


def hook(text: str, source: Source) -> Addition:
    repos = _parsed(text, "yaml", "repos")
    hooks = [each for repo in _items(repos) for each in repo.items_at("hooks")]
    if any(each.text_at("id") == "mcplint" for each in hooks):
        return Addition("")
    item = _HOOK.format(url=_as_yaml(source.url), ref=_as_yaml(source.ref))
    return Addition(_listed("repos", item), _with_item(text, "repos", item))


def workflow(text: str, source: Source) -> Addition:
    if source.action:
        steps = _WITH_THE_ACTION.format(action=source.action)
    else:
        steps = _WITH_PIP.format(source=_as_yaml(source.for_pip))
    return _whole_file(text, _WORKFLOW + steps)


def gitlab_job(text: str) -> Addition:
    paths = (f"{folder}/templates/{name_of(GITLAB_JOB)}" for folder in mcplint.__path__)
    with open(next(filter(os.path.exists, paths)), encoding="utf-8") as file:
        return _whole_file(text, file.read())


def gitlab_pipeline(text: str, source: Source) -> Addition:
    """The job must be in the pipelines that stop a merge."""
    if "MCPLINT_SOURCE" in text:
        return Addition("")
    job = _GITLAB_SETTINGS.format(stage=_as_yaml(_stage_in(text)), source=_as_yaml(source.for_pip))
    if "merge_request" in text and not _parsed(text, "yaml", "workflow", "rules"):
        job += _IN_MERGE_REQUESTS
    item = f"- local: {GITLAB_JOB}\n"
    is_included = GITLAB_JOB in text
    included = text if is_included else _with_item(text, "include", item)
    whole = included and _appended(included, job)
    is_sound = whole and _parsed(whole, "yaml", "mcplint", "variables", "MCPLINT_SOURCE")
    lines = job if is_included else _listed("include", item) + job
    return Addition(lines, whole if is_sound else None)


def _stage_in(pipeline: str) -> str:
    """One that exists. An included file may name the stages, and `.pre` is always among them."""
    stages = [stage.text for stage in scalars_of(_parsed(pipeline, "yaml", "stages"))]
    if not stages:
        return ".pre" if _parsed(pipeline, "yaml", "include") else "test"
    return "test" if "test" in stages else stages[0]


def baseline_setting(text: str, path: str, baseline: str) -> Addition:
    line = f"baseline = {json.dumps(baseline)}\n"
    if name_of(path) != SHARED_FILE:
        return Addition(line, _inserted(text, int(text.startswith("\ufeff")), line))
    heading = re.search(r"(?m)^\[tool\.mcplint\].*\n", text)
    table = f"[tool.mcplint]\n{line}"
    whole = _inserted(text, heading.end(), line) if heading else _appended(text, table)
    is_sound = _parsed(whole, "toml", "tool", "mcplint", "baseline")
    return Addition(table, whole if is_sound else None)


def code_owners(text: str, patterns: Sequence[str], owner: str) -> Addition:
    """They must be last, since the last line that matches decides."""
    entries = [line.split() for line in text.splitlines() if line.strip()]
    at_the_end = takewhile(lambda words: owner in words[1:], reversed(entries))
    owned = {words[0] for words in at_the_end}
    lines = "".join(f"{pattern} {owner}\n" for pattern in patterns if pattern not in owned)
    if lines and re.search(r"(?m)^\^?\[", text):  # GitLab's last section may be optional
        lines = f"[mcplint]\n{lines}"
    return Addition(lines, _appended(text, lines))


def _whole_file(text: str, wanted: str) -> Addition:
    """One that is there may be an older job, which gates nothing."""
    return Addition("") if "accept-locked" in text else Addition(wanted, None if text else wanted)


def _with_item(text: str, key: str, item: str) -> str | None:
    """With one more item in the YAML list under a key at the top."""
    old = _parsed(text, "yaml", key)
    opening = re.search(rf"(?m)^\ufeff?{key}:[ \t]*(?:#.*)?\r?\n(?=(?:\s*#.*\n|\s*\n)*( *)-)", text)
    if opening:
        whole = _inserted(text, opening.end(), indent(item, opening[1]))
    else:
        whole = _appended(text, _listed(key, item))
    has_one_more = len(_items(_parsed(whole, "yaml", key))) == len(_items(old)) + 1
    return whole if has_one_more else None


def _listed(key: str, item: str) -> str:
    return f"{key}:\n{indent(item, '  ')}"


def _appended(text: str, lines: str) -> str:
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    return _inserted(text, len(text), gap + lines)


def _inserted(text: str, offset: int, lines: str) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    return text[:offset] + lines.replace("\n", newline) + text[offset:]


def _parsed(text: str, language: str, *keys: str) -> Node | None:
    """The value under those keys. None too if the text has a fault."""
    source = syntax.parse("", text.encode(errors="surrogateescape"), language)
    node = None if source.failure or source.duplicates else source.root
    for key in keys:
        node = node and node.get(key)
    return node


def _items(node: Node | None) -> list[Node]:
    return node.items if isinstance(node, tree.Sequence) else []


def _as_yaml(text: str) -> str:
    """A commit such as `1234567` would be read as a number."""
    bare = _parsed(f"key: {text}", "yaml", "key")
    return text if isinstance(bare, tree.Scalar) and bare.value == text else json.dumps(text)
