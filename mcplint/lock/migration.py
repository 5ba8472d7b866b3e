"""Turns a lock of version 1 into one of version 2, which approves the same and no more.

Version 1 has each setting as a list of keys with a value, and each rule translated and sorted. They
go back to where a file would have them. What it could not record is left out, and so is unlocked.
"""

import json
import re
import shlex
from collections.abc import Iterator
from typing import Any

from mcplint.lock.digests import Data
from mcplint.lock.recording import UNQUOTED, as_in_json
from mcplint.model.grants import LIKE_A_STRUCTURE, LIKE_A_SWITCH_OR_NUMBER, MAY_NOT_LOAD
from mcplint.values.tools import as_tool_prefix

_Keys = tuple[str, ...]

_OF_VS_CODE = {
    "vscode-settings": ((), ("mcp",)),
    "code-workspace": (("settings",), ("settings", "mcp")),
    "devcontainer": (("customizations", "vscode", "settings"), ("customizations", "vscode", "mcp")),
}
"""The sections of the editor's settings, and of those beside its servers."""
_SECTIONS = {
    "includeDirectories": "context",
    "defaultApprovalMode": "general",
    "serverCommand": "mcp",
    **dict.fromkeys(("tool_permissions", "always_allow_tool_actions", "profiles"), "agent"),
    "allowed_tools": "permissions",
    "disabled_tools": "options",
}
_HAVE_SECTIONS = ("gemini", "qwen", "zed", "crush")
_OF_A_PROJECT = ("claude-code", "claude-settings", "claude-user", "claude-managed")
_IN_CI = ("github-workflow", "github-action", "gitlab-ci")
_ORDER_OF = "the order of "


def migrated(lock: Data) -> Data:
    files = {path: _file(entry) for path, entry in lock["files"].items()}
    for path, digest in lock.get("unread", {}).items():
        files[path] = {"kind": "unread", "settings": {"servers": digest}}
    kept = {key: lock[key] for key in ("root", "exclude", "include", "faulty", "probed")}
    return {"version": 2, **kept, "files": files}


def _file(entry: Data) -> Data:
    servers = entry["servers"]
    return {
        "kind": entry["kind"],
        "project": entry.get("traits", {}).get("project_folder", "."),
        "uses": entry.get("uses", []),
        "servers": {label: _fields(server) for label, server in servers.items()},
        "off": [label for label, server in servers.items() if not server.get("enabled", True)],
        "shared": entry["shared"],
        "sessions": [new for old in entry["sessions"] for new in _sessions(old, entry)],
    }


def _fields(server: Data) -> Data:
    """In YAML, a quoted `true` was the same as a plain one."""
    return {
        name: as_in_json(value) if "syntax" in server and isinstance(value, str) else value
        for name, value in server["fields"].items()
    }


def _sessions(old: Data, entry: Data) -> Iterator[Data]:
    kind = entry["kind"]
    settings = _tree(old.get("settings", []), kind)
    client = _client(old, settings, kind)
    for keys, text in _rules(old, entry, client):
        _at(settings, keys[:-1]).setdefault(keys[-1], []).append(text)
    if kind in _IN_CI or kind == "claude-agent":
        mode = "--permission-mode" if kind in _IN_CI else "permissionMode"
        settings |= {mode: old["mode"]} if "mode" in old else {}
    if kind == "review" and {"effect": "allow", "tool": "Agent"} in old.get("rules", []):
        settings["use_agents"] = True
    approvals = old.get("approvals", {})
    session = {key: old[key] for key in ("name", "servers", "without") if key in old} | {
        "default": old.get("is_default", False),
        "approvals": approvals.get("in_all", 0),
        "item_approvals": approvals.get("each_time", 0),
        "settings": settings,
        **({"client": client} if client else {}),
        **{key: value for key, value in old.get("traits", {}).items() if key == "refines"},
    }
    yield session
    if kind in ("opencode", "kilo"):
        yield from _opencodes_agents(session)


def _client(old: Data, settings: Data, kind: str) -> str | None:
    """A plugin's manifest may bring agents and skills, whose keys mean other things."""
    if kind not in ("claude-plugin", "claude-marketplace"):
        client: str | None = old.get("client") if kind in _IN_CI else None
        return client
    if not re.fullmatch(r"command .*|.*\.md: Claude Code", old["name"]):
        return None
    is_an_agent = "tools" in settings or "agents/" in old["name"]
    return "Claude Code plugin agent" if is_an_agent else "Claude Code skill"


def _tree(settings: list[Data], kind: str) -> Data:
    tree: Data = {}
    orders = {}
    for setting in settings:
        keys, value = _keys(tuple(setting["keys"]), kind), setting["value"]
        if keys == ("front matter",):
            tree[MAY_NOT_LOAD] = "yes"
        elif keys[0].startswith(_ORDER_OF):
            orders[keys[0].removeprefix(_ORDER_OF)] = value
        elif keys[-1] in ("allowedMcpServers", "deniedMcpServers"):
            _at(tree, keys[:-1])[keys[-1]] = [_policy(text) for text in value]
        elif value not in ("a list", "chosen commands") or keys[-1] not in ("core", "bash"):
            _at(tree, keys[:-1])[keys[-1]] = _value(value)
        else:  # the rules go here
            _at(tree, keys[:-1])[keys[-1]] = []
    shaped: Data = _shaped(tree, (), orders)
    return shaped


def _keys(keys: _Keys, kind: str) -> _Keys:
    first, *rest = [f"${key}" if key.startswith("$") else key for key in keys]
    if kind.startswith(_OF_A_PROJECT) and first != "projects" and not first.endswith(".json"):
        return _file_of_settings(kind), first, *rest
    if kind in _OF_VS_CODE:
        return *_OF_VS_CODE[kind][first in ("inputs", "sandbox")], first, *rest
    if kind in _HAVE_SECTIONS and first in _SECTIONS:
        return _SECTIONS[first], first, *rest
    if dotted := re.fullmatch(r"(agent|mode|provider)\.(.+)\.(\w+)|(extensions)\.(.+)", first):
        return *filter(None, dotted.groups()), *rest
    return tuple(rest) if first == "ignored" and rest else (first, *rest)


def _file_of_settings(kind: str) -> str:
    return "managed-settings.json" if kind.startswith("claude-managed") else "settings.json"


def _at(tree: Data, keys: _Keys) -> Data:
    for key in keys:
        tree = tree.setdefault(key, {})
    return tree


def _value(value: str | list[str]) -> Any:
    """A text that could be taken for something else is in quotes."""
    if isinstance(value, list):
        return [_value(item) for item in value]
    is_quoted = re.fullmatch(f'"(?:{LIKE_A_SWITCH_OR_NUMBER}|{LIKE_A_STRUCTURE})"', value)
    return json.loads(value) if is_quoted or value in ("null", "{}") else as_in_json(value)


def _policy(text: str) -> Data:
    name, _, value = text.partition(" ")
    return {name: shlex.split(value) if name == "serverCommand" else value}


def _shaped(node: Any, keys: _Keys, orders: dict[str, list[str]]) -> Any:
    """Gives back lists of objects, groups of hooks, and the order of OpenCode's rules."""
    if not isinstance(node, dict) or not node or UNQUOTED in node:
        return node
    if keys[-2:-1] == ("hooks",) and all(
        isinstance(each, dict) and "runs" in each for each in node.values()
    ):
        return [{"matcher": matcher, "hooks": _handlers(each)} for matcher, each in node.items()]
    inner = {key: _shaped(value, (*keys, key), orders) for key, value in node.items()}
    if all(map(str.isdigit, inner)):
        return [inner[key] for key in sorted(inner, key=int)]
    if keys[-1:] == ("inputs",) and all(
        isinstance(each, dict) and "id" in each for each in inner.values()
    ):
        return list(inner.values())
    order = orders.get(".".join(keys), [])
    return dict(sorted(inner.items(), key=lambda item: _turn(item[0], order)))


def _turn(key: str, order: list[str]) -> int:
    """Of overlapping patterns the order was kept. A `*` that it lacks came first."""
    return order.index(key) + 1 if key in order else -(key == "*")


def _handlers(listed: Data) -> list[Data]:
    handlers = []
    for number, runs in enumerate(listed["runs"], start=1):
        options = {"type": "command"} | _shaped(listed.get(str(number), {}), (), {})
        what = {"command": "command", "http": "url", "mcp_tool": "tool"}.get(
            options["type"], "prompt"
        )
        handlers.append(options | {what: runs[UNQUOTED] if isinstance(runs, dict) else runs})
    return handlers


def _rules(old: Data, entry: Data, client: str | None) -> Iterator[tuple[_Keys, str]]:
    """Each as it would be written, with the keys of its list."""
    kind, rules = entry["kind"], old.get("rules", [])
    places = [
        tuple(each["keys"])
        for each in old.get("settings", [])
        if each["value"] == "chosen commands"
    ]
    taken_back = {(each["effect"], each["tool"][:5]) for each in rules if each["tool"][4:6] == "(!"}
    for rule in rules:
        effect, server, tool = rule["effect"], rule.get("server"), rule["tool"]
        text = rule.get("glob") or (f"mcp__{as_tool_prefix(server)}__{tool}" if server else tool)
        limit = text.partition("(")[2].removesuffix(")")
        # Without their order, only the reading that allows least is safe.
        if (effect, tool[:5]) in taken_back and (effect == "allow" or limit.startswith("!")):
            continue
        if kind == "review":
            name = "allowed_commands" if text.startswith("Bash") else "allowed_domains"
            yield from [((name,), limit.removeprefix("domain:"))] if limit else []
        elif kind == "agentic-workflow":
            yield from ((keys, limit or "*") for keys in places)
        elif kind == "cursor-cli":
            yield ("permissions", effect), f"Mcp({server}:{tool})" if server else tool
        elif client == "Gemini CLI":
            has_a_list = any(each["value"] == "a list" for each in old.get("settings", []))
            yield from (
                [(("settings", "tools", "core"), tool)]
                if has_a_list and effect == "allow" and not server
                else []
            )
        else:
            yield _claudes_list(effect, client or kind), text
    yield from _rules_beside_servers(entry)


def _claudes_list(effect: str, kind: str) -> _Keys:
    is_allow = effect == "allow"
    if kind in _IN_CI and effect == "ask":
        return "--settings", "permissions", effect
    if kind in _IN_CI:
        return ("--allowedTools" if is_allow else "--disallowedTools",)
    if kind.startswith(_OF_A_PROJECT):
        return _file_of_settings(kind), "permissions", effect
    if kind.endswith("agent"):
        return ("disallowedTools",)
    if kind.endswith(("skill", "command")):
        return ("allowed-tools" if is_allow else "disallowed-tools",)
    return ("allowed_tools",)


def _rules_beside_servers(entry: Data) -> Iterator[tuple[_Keys, str]]:
    """Version 1 kept these with their servers, among the rules that come from a server's fields."""
    for label, server in entry["servers"].items():
        name, own = server.get("name", label), json.dumps(server["fields"])
        for rule in server.get("rules", []):
            effect, tool = rule["effect"], rule["tool"]
            is_a_field = json.dumps(tool) in own or (tool == "*" and '"trust"' in own)
            if entry["kind"] in ("kiro-agent", "amazon-q-agent") and tool and effect != "deny":
                if effect == "only" or not is_a_field:
                    yield ("tools" if effect == "only" else "allowedTools",), f"@{name}/{tool}"
            elif entry["kind"] == "crush" and effect == "allow":
                yield ("permissions", "allowed_tools"), f"mcp_{name}_{tool}"
            elif entry["kind"] == "qwen" and tool and not is_a_field:
                yield ("permissions", effect), f"mcp__{name}__{tool}"


def _opencodes_agents(session: Data) -> Iterator[Data]:
    """Each agent but the default one is a session of its own."""
    settings = session["settings"]
    tables = {key: settings[key] for key in ("tools", "permission") if key in settings}
    for key in ("agent", "mode"):
        for name in set(settings.get(key, {})) - {settings.get("default_agent", "build")}:
            own = tables | {key: {name: settings[key].pop(name)}}
            yield session | {"name": name, "refines": session["name"], "settings": own}
