"""Reads the tables of one configuration file, over those of the file that it extends."""

from collections.abc import Collection, Sequence

from mcplint.base.paths import join
from mcplint.clients.table import KINDS
from mcplint.config import expect
from mcplint.config.settings import (
    Config,
    Ignore,
    Include,
    Level,
    Override,
    Policy,
    key_of,
    merged_policy,
    require_rules,
)
from mcplint.loading.recognition import is_candidate
from mcplint.model.faults import SEVERITIES
from mcplint.syntax.tree import Node, Span, entries_of

KEYS = (
    "extend",
    "enforce",
    "exclude",
    "include",
    "fail-on",
    "baseline",
    "varying-servers",
    "trusted-code",
    "rules",
    "policy",
    "overrides",
    "ignore",
)
_LEVELS: tuple[Level, ...] = (*SEVERITIES, "off")
_LISTS_OF_HOSTS = ("allowed-hosts", "allowed-registries", "allowed-domains")


def extended(base: Config, table: Node, rule_ids: Collection[str]) -> Config:
    """Tables merge by key, `enforce` adds up, and any other value replaces the base's."""
    config = base._replace(
        path=table.source.path,
        severities={**base.severities, **_severities(table.get("rules"), rule_ids)},
        policy=merged_policy(base.policy, _policy(table.get("policy"))),
        enforced=_enforced(base, table, rule_ids),
        enforcing_bases=(*base.enforcing_bases, base) if base.enforced else (),
        places={**base.places, **_places(table)},
        exclude=_texts(table.get("exclude"), base.exclude),
        varying_servers=_texts(table.get("varying-servers"), base.varying_servers),
        trusted_code=_texts(table.get("trusted-code"), base.trusted_code),
    )
    if includes := table.get("include"):
        named = [_include(entry, base.folder) for entry in expect.tables(includes, "include")]
        config = config._replace(includes=_includes_over(base, named))
    if fail_on := table.get("fail-on"):
        config = config._replace(fail_on=expect.choice(fail_on, SEVERITIES))
    if baseline := table.get("baseline"):
        config = config._replace(baseline=join(base.folder, expect.path(baseline)))
    if overrides := table.get("overrides"):
        entries = expect.tables(overrides, "overrides")
        config = config._replace(overrides=tuple(_override(entry, rule_ids) for entry in entries))
    if ignores := table.get("ignore"):
        entries = expect.tables(ignores, "ignore")
        own = [_ignore(entry, base.folder, rule_ids) for entry in entries]
        config = config._replace(ignores=(*_enforcers_ignores(base), *own))
    return config


def _texts(node: Node | None, inherited: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(expect.strings(node) or ()) if node else inherited


def bound_by(outer: Config, config: Config) -> Config:
    """A configuration takes nothing from one in a folder above it, but what that one enforces."""
    own = {rule: path for rule, path in config.enforced.items() if rule not in outer.enforced}
    return config._replace(
        enforced={**outer.enforced, **own},
        enforcing_bases=(*outer.enforcing_bases, outer, *config.enforcing_bases),
        includes=_includes_over(outer, config.includes),
        ignores=(*_enforcers_ignores(outer), *config.ignores),
    )


def _includes_over(base: Config, includes: Sequence[Include]) -> tuple[Include, ...]:
    """A file would escape what the base enforces if it were dropped, or read as another kind."""
    if not base.enforced:
        return tuple(includes)
    return (*base.includes, *(include.for_unread_files() for include in includes))


def _enforcers_ignores(config: Config) -> list[Ignore]:
    """The exceptions to an enforced rule go wherever the rule goes."""
    return [
        ignore
        for ignore in config.ignores
        if config.enforcer_of(ignore.rule) and config.honours(ignore)
    ]


def _enforced(base: Config, table: Node, rule_ids: Collection[str]) -> dict[str, str]:
    enforced = dict(base.enforced)
    expect.strings(table.get("enforce"))
    for item in table.items_at("enforce"):
        enforced.setdefault(_rule_id(item, rule_ids), table.source.path)
    return enforced


def _places(table: Node) -> dict[str, Span]:
    places = {}
    for name, (key, value) in entries_of(table).items():
        places[name] = key.span
        for inner_name, inner in entries_of(value).items():
            places[f"{name}.{inner_name}"] = inner.key.span
    return places


def _severities(table: Node | None, rule_ids: Collection[str]) -> dict[str, Level]:
    entries = expect.table(table).values() if table else ()
    return {_rule_id(key, rule_ids): expect.choice(level, _LEVELS) for key, level in entries}


def _policy(table: Node | None) -> Policy | None:
    if table is None:
        return None
    keys = [key_of(field) for field in Policy._fields]
    expect.table(table, keys)
    policy = Policy(*(expect.strings(table.get(key)) for key in keys))
    for key in _LISTS_OF_HOSTS:
        for host in table.items_at(key):
            if "/" in expect.string(host):
                expect.fail(host.span, "write the host alone, with no scheme or path.")
    return policy


def _override(table: Node, rule_ids: Collection[str]) -> Override:
    expect.table(table, ("path", "rules", "policy"))
    pattern = _pattern(table, "overrides")
    return Override(
        path="**" if pattern in (".", "./", "/") else pattern,
        severities=_severities(table.get("rules"), rule_ids),
        policy=_policy(table.get("policy")),
    )


def _include(table: Node, folder: str) -> Include:
    expect.table(table, ("path", "kind"))
    pattern = _pattern(table, "include")
    kind = table.get("kind")
    if kind is None:
        expect.fail(table.span, "this `[[include]]` has no `kind`.")
    return include_of(pattern, expect.choice(kind, KINDS), folder)


def include_of(pattern: str, kind: str, folder: str) -> Include:
    """A wide pattern such as `*.json` is not meant to take `.mcp.json` from its client."""
    return Include(pattern, kind, folder, replaces_a_kind=is_candidate(f"/{pattern}"))


def _pattern(table: Node, name: str) -> str:
    path = table.get("path")
    if path is None:
        expect.fail(table.span, f"this `[[{name}]]` has no `path`.")
    pattern = expect.path(path)
    if pattern.startswith(("!", "#")) or ".." in pattern.split("/"):
        expect.fail(path.span, "this matches no file. Name paths below the configuration's folder.")
    return pattern


def _ignore(table: Node, folder: str, rule_ids: Collection[str]) -> Ignore:
    entries = expect.table(table, ("rule", "path", "server", "reason", "expires"))
    for name, entry in entries.items():
        if name != "expires":
            expect.string(entry.value)
    rule, expires = table.get("rule"), table.get("expires")
    if rule is None:
        expect.fail(table.span, "this `[[ignore]]` has no `rule`.")
    return Ignore(
        rule=_rule_id(rule, rule_ids),
        path=table.text_at("path"),
        server=table.text_at("server"),
        expires=expect.day(expires) if expires else None,
        folder=folder,
        span=rule.span,
    )


def _rule_id(node: Node, rule_ids: Collection[str]) -> str:
    name = expect.string(node)
    require_rules([name], rule_ids, f"{node.span.place}: ")
    return name
