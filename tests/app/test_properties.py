"""Seeded properties. They call the command line in this process, to be quick."""

import contextlib
import json
import tempfile
from itertools import islice
from pathlib import Path

import fuzz
import fuzz_faults
import jsonschema
import tomli
import yaml
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from support.project import TOKEN

from mcplint import syntax
from mcplint.cli import mcplint
from mcplint.clients.table import FORMATS
from mcplint.report.findings import OUTPUTS

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)


@contextlib.contextmanager
def folder(name, data):
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(data)
        yield Path(name)


def cli(*arguments):
    result = CliRunner().invoke(mcplint, arguments, catch_exceptions=False)
    assert "internal error" not in result.output
    return result


def test_no_mutant_has_a_fault():
    for mutant in islice(fuzz.mutants(fuzz.fixture_folders(), seed=0), 80):
        assert fuzz.faults_in(mutant) == [], str(mutant)


scalars = (
    st.booleans()
    | st.integers(-(2**63), 2**63 - 1)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text()
)
data = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=12
)


@seeded
@given(data | st.none(), st.booleans(), st.sampled_from([None, 0, "\t"]))
def test_our_json_tree_agrees_with_the_standard_library(value, ascii_only, indent):
    text = json.dumps(value, ensure_ascii=ascii_only, indent=indent)
    for name in ("json", "json+comments+commas"):
        source = syntax.parse("a", text.encode(), name)
        assert source.root.value == json.loads(text)
        assert fuzz_faults.misplaced_nodes(source) == []


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml(k)} = {toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + "".join(f"{toml(item)}, # ]\n" for item in value) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


@seeded
@given(
    st.dictionaries(
        st.text(), st.tuples(st.sampled_from(["[{}]\nk", "[[{}]]\nk.j", "[t.{}]\n'k'"]), data)
    )
)
def test_our_toml_tree_agrees_with_the_standard_library(tables):
    text = "".join(f"{head.format(toml(f'_{k}'))} = {toml(v)}\n" for k, (head, v) in tables.items())
    source = syntax.parse("a", text.encode(), "toml")
    assert source.root.value == tomli.loads(text)
    assert fuzz_faults.misplaced_nodes(source) == []


words = st.sampled_from(
    [
        "run",
        "-it",
        "-y",
        "a b",
        "$HOME",
        "${A}",
        "${env:A}/$B",
        "~/a",
        "é",
        "",
        "{{a}}",
        1.5,
        7,
        True,
    ]
)
local = st.fixed_dictionaries(
    {"command": st.sampled_from(["docker", "npx", "node a.js", "server"])},
    optional={
        "args": st.lists(words, max_size=4),
        "env": st.dictionaries(st.sampled_from("AB"), words),
    },
)
remote = st.fixed_dictionaries(
    {"url": st.sampled_from(["https://example.com/sse", "http://$HOST/a"])},
    optional={
        "headers": st.dictionaries(st.sampled_from("AB"), words),
        "type": st.sampled_from(["http", "HTTP"]),
    },
)
servers = st.dictionaries(st.sampled_from(["a", "b-1", "c__d"]), local | remote, min_size=1)


@st.composite
def files(draw, servers=servers):
    """A file's name, its bytes, and the function that reads them back."""
    chosen = draw(servers)
    name, content = draw(
        st.sampled_from(
            [
                ("review.yml", {"review": {"mcp_servers": chosen}}),
                ("flow.yml", {"steps": [{"name": "A", "prompt": "Go", "mcp_servers": chosen}]}),
                (".mcp.json", {"mcpServers": chosen}),
                (".vscode/mcp.json", {"servers": chosen}),
                (".codex/config.toml", chosen),
            ]
        )
    )
    if name.endswith(".toml"):
        text, load = f"# kept\nmcp_servers = {toml(content)}\n", tomli.loads
    elif name.endswith(".json"):
        text, load = json.dumps(content, indent=draw(st.sampled_from([None, 2]))), json.loads
    else:
        style = draw(st.sampled_from([None, True, False]))
        text, load = (
            "# kept\n"
            + yaml.dump(content, default_flow_style=style, width=draw(st.sampled_from([20, 200]))),
            yaml.safe_load,
        )
    return name, text.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))).encode(), load


SECRET = "plain-Value-42"


@st.composite
def planted(draw):
    chosen = draw(servers)
    server = chosen[draw(st.sampled_from(sorted(chosen)))]
    plants = [
        {"env": {"API_TOKEN": SECRET}},
        {"env": {"A": f"${{PASSWORD:-{SECRET}}}"}},
        {"args": ["--password", SECRET]},
        {"args": [f"--api-key={SECRET}", "~/a"]},
        {"args": [TOKEN]},
        {"command": f"node a.js --token {SECRET}"},
        {"http_headers": {"X-Team": SECRET}},
        {"headers": {"X-Team": SECRET}},
        {"url": f"http://me:{SECRET}@example.com/?token={SECRET}"},
    ]
    server.update(draw(st.sampled_from(plants)))
    return chosen


@seeded
@given(files(planted()), st.sampled_from([0, 0, 1, 3]))
def test_a_planted_secret_appears_in_no_output(file, cut):
    name, text, _ = file
    commands = [["check", "--format", format] for format in OUTPUTS]
    commands += [
        ["check", "--diff", "--unsafe-fixes"],
        ["config", "show", name],
    ]
    commands += [["render", name, "--format", format] for format in ("text", "json")]
    commands += [["grants", "--format", format] for format in ("text", "markdown", "json")]
    with folder(name, text.rstrip()[: -cut or None]):
        for command in commands:
            printed = cli(*command).output
            assert SECRET[:-3] not in printed, command
            assert TOKEN[:-3] not in printed, command


def leaves(value, path=()):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {
            leaf: found for key, item in items for leaf, found in leaves(item, (*path, key)).items()
        }
    return {path: value}


@seeded
@given(files(), st.booleans())
def test_fixes_converge_and_change_nothing_else(file, unsafe):
    name, before, load = file
    arguments = ["check", "--fix", "--unsafe-fixes"] if unsafe else ["check", "--fix"]
    with folder(name, before) as path:
        cli(*arguments)
        after = path.read_bytes()
        cli(*arguments)
        assert path.read_bytes() == after
    assert after.startswith(b"# kept") == before.startswith(b"# kept")
    assert (b"\r\n" in before and b"\n" in after.replace(b"\r\n", b"")) is False
    old, new = leaves(load(before.decode())), leaves(load(after.decode()))
    may_change = {"-it", "node a.js", "HTTP"} if unsafe else {"-it"}
    for place, value in old.items():
        if unsafe and name.endswith(".toml"):
            place = tuple("http_headers" if key == "headers" else key for key in place)
        if isinstance(value, str) and "$" not in value and value not in may_change:
            siblings = [found for other, found in new.items() if other[:-1] == place[:-1]]
            assert value in siblings if "args" in place else new[place] == value


@seeded
@given(files().filter(lambda file: file[0].endswith(".yml")))
def test_whatever_renders_is_accepted_as_a_claude_config(file):
    name, text, _ = file
    with folder(name, text):
        result = cli("render", name, "--format", "json", "--show-secrets", "--input", "a=x")
        assert result.exit_code in (0, 1)
        for session in json.loads(result.stdout)["sessions"] if result.exit_code == 0 else ():
            jsonschema.validate(
                session["mcp_config"], json.loads(FORMATS["claude-code"].schema.text())
            )
            Path(".mcp.json").write_text(json.dumps(session["mcp_config"]))
            assert cli("check", ".mcp.json", "--select", "transport,schema").exit_code == 0
