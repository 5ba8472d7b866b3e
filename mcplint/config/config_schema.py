"""The JSON Schema of mcplint.toml, for editors. mcplint itself reads the file by hand."""

from collections.abc import Collection

from mcplint.clients.table import KINDS
from mcplint.config.settings import LEVELS, Policy, key_of
from mcplint.model.faults import SEVERITIES

Schema = dict[str, object]

_STRING: Schema = {"type": "string"}
_POLICY_LISTS = {
    "allowed-hosts": "The hosts that servers may be at.",
    "allowed-packages": "The packages and images that servers may run.",
    "allowed-commands": "The commands that servers may start.",
    "allowed-registries": "The hosts of the registries that packages may come from.",
    "allowed-domains": "The domains that WebFetch rules and reviews may allow.",
    "forbidden-env": "The variables that no server may get.",
    "forbidden-tools": "The tools that no session may run without asking.",
}


def config_schema(rule_ids: Collection[str]) -> Schema:
    rule, rules, policy = (
        {"$ref": f"#/definitions/{name}"} for name in ("rule", "rules", "policy")
    )
    override = {
        "path": _described(_STRING, "A pattern as in .gitignore."),
        "rules": rules,
        "policy": policy,
    }
    include = {
        "path": _described(_STRING, "A pattern as in .gitignore."),
        "kind": _described({"enum": list(KINDS)}, "What to read the files as."),
    }
    ignore = {
        "rule": rule,
        "path": _described(_STRING, "A pattern as in .gitignore."),
        "server": _described(_STRING, "A glob for the server's name."),
        "reason": _described(_STRING, "Why, for whoever reads this file."),
        # TOML has dates and JSON has none, so no type is given.
        "expires": _described({"format": "date"}, "The last day on which it waives anything."),
    }
    settings = {
        "extend": _described(_STRING, "The path of a configuration that is read first."),
        "enforce": _described(
            _list_of(rule), "Rules that only an [[ignore]] in this file can waive."
        ),
        "exclude": _described(_list_of(_STRING), "Paths to leave out, as in .gitignore."),
        "include": _described(
            _list_of(_table(include, "path", "kind")),
            "Files that no tool would find by their name. The first entry that matches counts.",
        ),
        "fail-on": _described({"enum": list(SEVERITIES)}, "The mildest severity that fails."),
        "baseline": _described(_STRING, "The path of a file of known findings."),
        "varying-servers": _described(
            _list_of(_STRING), "Servers whose tools are locked by name only."
        ),
        "trusted-code": _described(
            _list_of(_STRING), "Code whose edits are no changes of grant, as .gitignore patterns."
        ),
        "rules": rules,
        "policy": policy,
        "overrides": _described(
            _list_of(_table(override, "path")), "Other settings for some paths. Later ones win."
        ),
        "ignore": _described(_list_of(_table(ignore, "rule")), "Suppressions."),
    }
    levels = {name: {"enum": list(LEVELS)} for name in sorted(rule_ids)}
    lists = {
        key: _described(_list_of(_STRING), _POLICY_LISTS[key])
        for key in map(key_of, Policy._fields)
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "mcplint.toml",
        **_table(settings),
        "definitions": {
            "rule": {"enum": sorted(rule_ids)},
            "rules": _described(_table(levels), "A severity for each rule."),
            "policy": _described(
                _table(lists), "What servers may use. Each key is a list of globs."
            ),
        },
    }


def _table(properties: object, *required: str) -> Schema:
    table: Schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return {**table, "required": list(required)} if required else table


def _list_of(item: object) -> Schema:
    return {"type": "array", "items": item}


def _described(schema: Schema, description: str) -> Schema:
    return {"description": description, **schema}
