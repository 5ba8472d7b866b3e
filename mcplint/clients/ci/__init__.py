"""Agents in CI: GitHub's workflows and composite actions, and GitLab's pipelines.

Their readers are imported only when the bytes of a file, or of a local file that it names, speak
of an agent.
"""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from mcplint.base.paths import join
from mcplint.clients.ci import keys, known_agents
from mcplint.clients.claude_code import modes
from mcplint.files.system import MAX_READ
from mcplint.formats.clues import may_hide_a_key
from mcplint.formats.format import Format, Inputs
from mcplint.formats.workspace import Workspace
from mcplint.model.client import Client, InForce, Permissions
from mcplint.model.document import Document
from mcplint.model.grants import Keys
from mcplint.syntax.failures import NotUtf8

CI_KINDS = WORKFLOW, ACTION, GITLAB = ("github-workflow", "github-action", "gitlab-ci")
GITLAB_MAIN_FILE = ".gitlab-ci.yml"
ACTION_FILES = ("action.yml", "action.yaml")
CLAUDES_OWN_OPTION = r"--(?:(?:dis)?allowed(?:Tools|-tools)|dangerously-skip-permissions)"
# Not CLAUDE.md, or a path through .claude/
_NAMES_AN_AGENT = rb"claude(?!\.md|/)|run-gemini-cli|" + CLAUDES_OWN_OPTION.lower().encode()
_LOCAL_CALL = rb"""uses["']? *:\s*["']?(\./[^\s"',}]*)"""
# ./triage, ci/triage.sh or $GITHUB_WORKSPACE/ci/triage.py
_SCRIPT = rb"""(?<![\w./-])(?:[A-Z_]+/)?(\./[\w./-]+|[\w./-]+\.(?:sh|bash|py|[cm]?[jt]s)\b)"""
# ci/build.yml, or ci/*
_YAML_FILE = rb"""(?<![^\s"'\[,])/?([\w./*@+-]+(?:\.ya?ml\b|/\*))"""


class Agents(NamedTuple):
    """The formats of the JSON that the agents are given. Nobody is there for them to ask."""

    claude: Format
    gemini: Format
    others: Mapping[str, Client]


def formats(claude: Format, gemini: Format) -> dict[str, Format]:
    agents = Agents(
        _unattended(claude, keys.CLAUDES, modes.in_force),
        _unattended(gemini, keys.GEMINIS, keys.with_yolo),
        {name: _other_agent(name) for name in known_agents.NAMES},
    )
    workflow = Format(
        kind=WORKFLOW,
        paths=(".github/workflows/*.yml", ".github/workflows/*.yaml"),
        client=agents.claude.client,
        other_clients=(agents.gemini.client, *agents.others.values()),
        read=partial(_read_github, agents),
        is_in_place=partial(_may_lead_to_an_agent, _called_files),
        accepts=_has_an_agent,
        syntax="yaml",
        servers_key="",
        schema_file="github-steps.json",
        basis="The sources of claude-code-action and run-gemini-cli.",
    )
    action = workflow._replace(kind=ACTION, paths=ACTION_FILES)
    gitlab = workflow._replace(
        kind=GITLAB,
        paths=(GITLAB_MAIN_FILE, "*.gitlab-ci.yml", ".gitlab/**/*.yml", ".gitlab/**/*.yaml"),
        read=partial(_read_gitlab, agents),
        is_in_place=partial(_may_lead_to_an_agent, _included_files),
        schema_file="gitlab-jobs.json",
        basis="GitLab's reference for its YAML, and the options of Claude Code 2.1.358.",
    )
    return {format.kind: format for format in (workflow, action, gitlab)}


def repository_of(workspace: Workspace, path: str) -> str:
    """The folder where a job starts, and from which its file names other files."""
    for folder in ("/.github/", "/.gitlab/", f"/{GITLAB_MAIN_FILE}"):
        before, found, _ = f"/{path}".rpartition(folder)
        if found:
            return before.removeprefix("/") or "."
    files = workspace.files
    return files.relative(files.repository_root(join(path, "..")) or ".")


def is_generated(workspace: Workspace, path: str) -> bool:
    """From the agentic workflow beside it."""
    stem = path.removesuffix(".lock.yml")
    return stem != path and ".github/workflows/" in path and workspace.exists(f"{stem}.md")


def names_an_agent(data: bytes) -> bool:
    if re.search(_NAMES_AN_AGENT, data.lower()) or may_hide_a_key(data):
        return True
    return known_agents.names_another_agent(data.decode(errors="replace").lower())


def may_start_an_agent(script: str) -> bool:
    """Itself, or through a script of the repository."""
    data = script.encode(errors="replace")
    return names_an_agent(data) or bool(_scripts_named_in(data))


def _other_agent(name: str) -> Client:
    table = keys.CODEXS if name == known_agents.CODEX else keys.OTHERS
    return Client(name, permissions=Permissions("job", table, in_force=keys.not_worked_out))


def _unattended(format: Format, table: Keys, in_force: InForce) -> Format:
    client = format.client
    permissions = client.permissions._replace(granted_by="job", keys=table, in_force=in_force)
    # A runner's paths are the same for everyone.
    starting = client.starting._replace(is_shared=False)
    return format._replace(client=client._replace(permissions=permissions, starting=starting))


def _may_lead_to_an_agent(
    files_named_in: Callable[[bytes], list[str]], workspace: Workspace, path: str
) -> bool:
    """A search of the file's bytes, and of those of the local files that it calls or includes."""
    paths = [path]
    for each in paths:
        try:
            data = workspace.files.read(each)
        except (OSError, ValueError):
            return True  # the reader says why
        if len(data) > MAX_READ or names_an_agent(data.replace(b"\0", b"")):  # in UTF-16 too
            return True
        for name in [*files_named_in(data), *_scripts_named_in(data)]:
            if "*" in name:
                return True
            named = join(repository_of(workspace, path), name)
            if named not in paths and workspace.exists(named) and not workspace.is_folder(named):
                paths.append(named)
    return False


def _scripts_named_in(data: bytes) -> list[str]:
    found = [name.decode(errors="replace") for name in re.findall(_SCRIPT, data)]
    return [name.lstrip("/") for name in found if "../" not in name]


def _called_files(data: bytes) -> list[str]:
    called = [name.decode(errors="replace") for name in re.findall(_LOCAL_CALL, data)]
    workflows = [name for name in called if name.endswith((".yml", ".yaml"))]
    return workflows + [join(name, file) for name in called for file in ACTION_FILES]


def _included_files(data: bytes) -> list[str]:
    names = re.findall(_YAML_FILE, data) if b"include" in data else []
    return [name.decode(errors="replace") for name in names]


def _has_an_agent(document: Document) -> bool:
    """Or may have one, in a part that could not be read."""
    if document.sessions or document.over_limit or document.violations:
        return True
    return any(
        not source.text
        or isinstance(source.failure, NotUtf8)
        or names_an_agent(source.text.encode())
        for source in document.sources
        if source.failure
    )


def _read_github(
    agents: Agents, workspace: Workspace, format: Format, path: str, inputs: Inputs
) -> Document:
    from mcplint.clients.ci import github

    return github.read(workspace, format, path, agents)


def _read_gitlab(
    agents: Agents, workspace: Workspace, format: Format, path: str, inputs: Inputs
) -> Document:
    from mcplint.clients.ci import gitlab

    return gitlab.read(workspace, format, path, agents)
