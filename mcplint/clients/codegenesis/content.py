"""Tells a pipeline or a bundle from other YAML."""

from mcplint.base.paths import name_of
from mcplint.formats.clues import (
    has_any,
    has_servers_among,
    has_top_key,
    lead_of,
    mentions_servers,
    top_keys,
)
from mcplint.formats.format import Content, Evidence
from mcplint.formats.server_keys import mcp_servers_key
from mcplint.syntax.tree import Node, entries_of

AGENT_FILES = ("agent.yml", "agent.yaml")
"""The YAML file of a bundle that is a folder."""

_OWN_WORDS = (b"use_pipeline", b"output_key", b"allowed_tools")
_STEP_WORDS = (b"prompt", b"context", b"foreach", b"approval", b"guard", b"branches")

_PIPELINE_KEYS = frozenset({"pipeline", "settings", "inputs", "steps", "outputs"})
_BUNDLE_KEYS = frozenset({"system_prompt", "prompt", "model", "max_turns", "allowed_tools"})
_SIGNS_OF_A_STEP = frozenset({"prompt", "context", "use_pipeline", "allowed_tools"})
_STEP_KEYS = _SIGNS_OF_A_STEP | {
    "name",
    "description",
    "agent",
    "system_prompt",
    "model",
    "max_turns",
    "output_key",
    "optional",
    "fail_if",
    "fail_message",
    "inputs",
}
_SIGNS_OF_A_CI_STEP = frozenset({"run", "uses", "image", "script", "command", "commands"})
# Each kind of block, with a key that it has inside.
_BLOCKS = {
    "foreach": "collection",
    "parallel_foreach": "collection",
    "guard": "collection",
    "parallel": "branches",
    "approval": "message",
}


def _has_pipeline_clue(data: bytes) -> bool:
    if has_any(data, _OWN_WORDS):
        return True
    return has_top_key(data, b"steps") and has_any(data, _STEP_WORDS)


def _is_pipeline(root: Node) -> bool:
    steps = root.items_at("steps")
    has_shared_servers = "mcp_servers" in root.entries_at("settings")
    has_a_title = "name" in root.entries_at("pipeline") and top_keys(root) <= _PIPELINE_KEYS
    return any(map(_is_step, steps)) or has_shared_servers or (bool(steps) and has_a_title)


def _pipeline_in_tree(root: Node, path: str) -> Evidence:
    if has_servers_among(_PIPELINE_KEYS, root):
        return Evidence.GOOD
    if lead_of(_PIPELINE_KEYS, entries_of(root).keys()) > 0:
        return Evidence.FAINT
    return Evidence.NONE


def _pipeline_in_bytes(data: bytes) -> Evidence:
    has_steps = has_top_key(data, b"steps")
    if mentions_servers(data):
        is_ours = has_steps or has_top_key(data, b"settings")
    else:
        has_a_title = has_top_key(data, b"pipeline") and b"prompt:" in data
        is_ours = has_steps and (has_a_title or has_any(data, (*_OWN_WORDS, b"{{steps.")))
    return Evidence.PLAIN if is_ours else Evidence.NONE


def _is_step(node: Node) -> bool:
    is_block = any(inner in node.entries_at(block) for block, inner in _BLOCKS.items())
    if is_block or mcp_servers_key(node):
        return True
    keys = entries_of(node).keys()
    if not keys & _SIGNS_OF_A_STEP or keys & _SIGNS_OF_A_CI_STEP:
        return False
    return lead_of(_STEP_KEYS, keys) > 0


def _has_bundle_clue(data: bytes) -> bool:
    return b"allowed_tools" in data


def _bundle_in_tree(root: Node, path: str) -> Evidence:
    servers_key = mcp_servers_key(root)
    keys = top_keys(root) - {"name", "description", servers_key}
    is_agent_file = name_of(path) in AGENT_FILES
    lead = lead_of(_BUNDLE_KEYS, keys)
    if is_agent_file:
        lead += 1  # the name counts like one more known key

    if servers_key == "mcp_servers":
        is_ours = lead >= 0
    else:
        grants_something = servers_key is not None or "allowed_tools" in keys
        has_own_key = is_agent_file or bool(keys & {"allowed_tools", "system_prompt"})
        is_ours = grants_something and has_own_key and lead > 0
    return Evidence.FAIR if is_ours else Evidence.NONE


def _bundle_in_bytes(data: bytes) -> Evidence:
    return Evidence.FAIR if mentions_servers(data) else Evidence.NONE


PIPELINE_CONTENT = Content(_has_pipeline_clue, _is_pipeline, _pipeline_in_tree, _pipeline_in_bytes)
BUNDLE_CONTENT = Content(_has_bundle_clue, None, _bundle_in_tree, _bundle_in_bytes)
