"""Each row of each client's table of keys, against a case that is written out in keys.yml."""

import json
from copy import deepcopy

import pytest
import yaml
from from_formats import rows_of
from support.changes import grants_of, verdict
from support.project import ROOT

from mcplint.clients.table import FORMATS

GROUPS = yaml.safe_load((ROOT / "tests/data/keys.yml").read_text())
SERVERS_KEYS = {format.servers_key for format in FORMATS.values()}


def cases_of(group):
    for keys, written in group.get("cases", {}).items():
        is_several = len(written) != 3 or not isinstance(written[2], str)
        yield from ((keys.split(" > "), *case) for case in (written if is_several else [written]))
    for other in GROUPS:
        if other["file"] == group.get("like"):
            yield from ((*case[:3], "unknown") for case in cases_of(other))


def files_with(group, keys, value):
    if group.get("whole"):
        return {} if value is None else {group["file"]: value}
    data = json.loads(json.dumps(group.get("base", {})))
    if keys[0] == "@":
        keys = [next(key for key in data if key in SERVERS_KEYS), "db", *keys[1:]]
    holder = data
    if value is None and not has(data, keys):
        return group.get("beside", {}) | {group["file"]: data}
    for key in keys[:-1]:
        holder = holder[int(key)] if isinstance(holder, list) else holder.setdefault(key, {})
    holder[keys[-1]] = deepcopy(value)
    if value is None:
        del holder[keys[-1]]
    return group.get("beside", {}) | {group["file"]: data}


def has(data, keys):
    for key in keys:
        data = data[int(key)] if isinstance(data, list) else data.get(key)
        if data is None:
            return False
    return True


CASES = [(group, *case) for group in GROUPS for case in cases_of(group)]


@pytest.mark.parametrize(
    ("group", "keys", "narrow", "wide", "back"),
    [pytest.param(*case, id=f"{case[0]['file']} {'.'.join(case[1])}") for case in CASES],
)
def test_a_key(group, keys, narrow, wide, back):
    before, after = files_with(group, keys, narrow), files_with(group, keys, wide)
    assert (verdict(before, after), verdict(after, before)) == ("widens", back)


def test_each_row_that_can_widen_has_a_case():
    """One case does for a row that several files or clients share."""
    tried = []
    for group, keys, _, wide, _ in CASES:
        summaries = grants_of(files_with(group, keys, wide))
        client = next(each.session.client for each in summaries if each.path == group["file"])
        names = {*keys, *group.get("covers", ())}
        tried += [(client, row) for row in rows_of(client) if name_of(row) in names]
    same_rows = {id(row.key.read) for _, row in tried}
    namesakes = {(client.name, name_of(row), row.is_of_a_server) for client, row in tried}
    untried = {
        f"{client.label}: {'.'.join(row.keys)}"
        for format in FORMATS.values()
        for client in (format.client, *format.other_clients)
        for row in rows_of(client)
        if id(row.key.read) not in same_rows
        and (client.name, name_of(row), row.is_of_a_server) not in namesakes
    }
    assert untried == set()


def name_of(row):
    return [row.keys[0], *(key for key in row.keys if "*" not in key and key != "command")][-1]
