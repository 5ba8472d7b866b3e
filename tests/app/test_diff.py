"""`diff` on real git repositories: which files it reads, and how it ends."""

import shutil

import pytest
from support.project import review, step

from mcplint import api

NONE = {"mcpServers": {}}
SHELL = {"mcpServers": {"shell": {"command": "shell"}}}
OPEN = "review:\n  mcp_servers:\n    docs:{comment}\n      url: https://docs.example.com/mcp\n"


def found(repository, *paths, **options):
    report = api.diff("HEAD", paths, root=repository.root, **options)
    listed = [f"{c['effect']} {c['kind']} {c['path']}" for c in report["changes"]]
    return listed + [f"unreadable {path}" for path in report["unreadable"]]


def committed(repository, files):
    for name, content in files.items():
        repository.write(name, content)
    repository.commit()


@pytest.mark.parametrize(
    ("arguments", "codes"),
    [([], [0, 0, 0]), (["b"], [0, 1, 1]), (["a", "x"], [0, 0, 1])],
    ids=["narrows", "widens", "unknown"],
)
def test_which_changes_each_gate_fails(repository, arguments, codes):
    committed(repository, {".mcp.json": {"mcpServers": {"a": {"command": "a"}}}})
    servers = {"a": {"command": arguments[0], "args": arguments[1:]}} if arguments else {}
    repository.write(".mcp.json", {"mcpServers": servers})
    gates = [[], ["--fail-on-widen"], ["--strict"]]
    assert [repository("diff", "HEAD", *gate).returncode for gate in gates] == codes
    assert repository("diff", "HEAD", "--strict", "--fail-on-widen").returncode == codes[2]


def test_the_report_has_widenings_first_and_works_from_a_subfolder(repository):
    def settings(argument):
        servers = {"db": {"command": "db", "args": [argument]}}
        return review(servers) | {"projects": {"shop/api": review({})}}

    committed(repository, {"a/.mcp.json": SHELL, "a/review.yml": settings("x")})
    (repository.root / "a/.mcp.json").unlink()
    repository.write("a/review.yml", settings("y"))
    repository.write("b/.cursor/mcp.json", {"mcpServers": {"new": {"url": "https://example.com"}}})
    assert repository("diff", "HEAD", cwd="a").stdout == (
        "Widens:\n"
        "  b/.cursor/mcp.json:3: new server `new`: reach remote; host `example.com`; all tools\n\n"
        "Not shown to be harmless:\n"
        "  a/review.yml:6: `db` starts `db y`, and started `db x`\n"
        "    for every project without a section, `shop/api`\n\n"
        "Narrows:\n"
        "  a/.mcp.json:3: server `shell` is removed\n\n"
        "3 changes to grants since `HEAD`: 1 widening, 1 unknown, 1 narrowing.\n"
    )
    assert "1 change" in repository("diff", "HEAD", "b").stdout


def test_the_report_can_go_to_a_file_that_is_not_compared(repository):
    committed(repository, {".mcp.json": NONE})
    repository.write(".mcp.json", SHELL)
    result = repository("diff", "HEAD", "--format", "markdown", "--output", "out/grants.md")
    assert result.stdout.startswith("Widens:")
    assert "### Widens\n\n- `.mcp.json:3`: new server" in repository.read("out/grants.md")
    assert repository("diff", "HEAD", "--output", ".mcp.json").returncode == 2


def test_merge_base_leaves_out_what_main_has_done_since(repository):
    committed(repository, {".mcp.json": SHELL})
    repository.git("branch", "topic")
    committed(repository, {".mcp.json": NONE})
    repository.git("switch", "topic")
    assert repository("diff", "main", "--strict").returncode == 1
    assert repository("diff", "main", "--strict", "--merge-base").returncode == 0
    repository.git("switch", "--orphan", "apart")
    repository.commit()
    result = repository("diff", "main", "--merge-base")
    assert (result.returncode, "share no commit" in result.stderr) == (2, True)


@pytest.mark.parametrize("ref", ["gone", "--output=made"])
def test_an_unknown_ref_exits_2(repository, ref):
    repository.commit()
    result = repository("diff", "--", ref)
    assert (result.returncode, "git does not know" in result.stderr) == (2, True)


@pytest.mark.parametrize("sides", [("{", NONE), (NONE, "{")])
def test_a_side_that_does_not_parse_is_an_error(repository, sides):
    committed(repository, {".mcp.json": sides[0]})
    repository.write(".mcp.json", sides[1])
    result = repository("diff", "HEAD", "--format", "markdown")
    assert result.returncode == 2
    assert "`.mcp.json` could not be read" in result.stdout
    assert "No change" not in result.stdout


def test_an_edit_to_a_file_with_errors_is_not_trusted(repository):
    def flow(tools):
        return {"steps": [step("A", allowed_tools=tools)]}

    committed(repository, {"flow.yml": flow("Read")})
    assert found(repository) == []
    repository.write("flow.yml", flow("Bash"))
    assert found(repository) == ["unknown has-errors flow.yml"]


def test_a_bundle_is_read_from_the_ref_even_through_a_link(repository):
    (repository.root / "link").symlink_to("team")
    flow = {"steps": [step("A", context="link", mcp_servers={"db": {"command": "a"}})]}
    committed(repository, {"flow.yml": flow, "team/agent.yml": {"allowed_tools": ["mcp__db__a"]}})
    repository.write("team/agent.yml", {"allowed_tools": ["mcp__db"]})
    assert "widens all-tools flow.yml" in found(repository)


def test_a_bundle_that_loses_its_last_step_is_no_new_grant(repository):
    bundle = {"prompt": "Go", "mcp_servers": {"db": {"command": "a"}}}
    steps = [step("A", allowed_tools=["Read"]), {"name": "B", "context": "b.yml"}]
    committed(repository, {"flow.yml": {"steps": steps}, "b.yml": bundle})
    repository.write("flow.yml", {"steps": steps[:1]})
    assert found(repository) == ["narrows server-removed flow.yml"]


def test_a_clients_file_is_not_hidden_by_being_called_a_bundle(repository):
    committed(repository, {".mcp.json": NONE})
    repository.write(".mcp.json", SHELL)
    repository.write("flow.yml", {"steps": [step("A", context=".mcp.json")]})
    assert "widens server-added .mcp.json" in found(repository)


def test_a_clients_folder_that_is_a_link_is_followed_by_diff_and_check(repository):
    (repository.root / ".cursor").symlink_to("misc")
    committed(repository, {"misc/mcp.json": NONE})
    repository.write("misc/mcp.json", {"mcpServers": {"a": {"url": "http://example.com"}}})
    assert found(repository) == ["widens server-added .cursor/mcp.json"]
    assert repository.found() == ["insecure-url .cursor/mcp.json:4"]


@pytest.mark.parametrize("key", [r"mcp\x5fservers", r"\u006dcp_servers", "mcp_\\\n    servers"])
def test_a_key_that_is_written_with_an_escape(repository, key):
    repository.commit()
    repository.write("a.yml", f'review:\n  ? "{key}"\n  : {{shell: {{command: shell}}}}\n')
    assert found(repository) == ["widens server-added a.yml"]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_our_yaml_in_another_encoding_is_not_passed_over(repository, encoding):
    committed(repository, {"old.yml": "# café\na: 0\n".encode(encoding)})
    repository.write("other.yml", "# café\na: 1\n".encode(encoding))
    assert found(repository) == []
    repository.write("new.yml", "# café\nmcp_servers: {}\n".encode(encoding))
    assert found(repository) == ["unreadable new.yml"]


def test_a_file_is_not_hidden_by_looking_like_another_tools(repository):
    committed(repository, {"b.yml": {"mcp_servers": {"a": {"command": "a"}}}})
    disguise = dict.fromkeys(["kind", "spec", "metadata"], 1)
    repository.write("b.yml", disguise | {"mcp_servers": {"a": {"command": "b"}}})
    assert "widens command-added b.yml" in found(repository)
    repository.write("b.yml", disguise)
    assert found(repository) == ["narrows server-removed b.yml"]


def test_a_named_file_is_compared_whatever_it_is_called_or_excluded_by(repository):
    committed(
        repository, {"ci/a.json": NONE, "ci/.mcp.json": NONE, "mcplint.toml": "exclude=['ci']"}
    )
    repository.write("ci/a.json", SHELL)
    repository.write("ci/.mcp.json", SHELL)
    assert found(repository) == []
    assert found(repository, "ci/a.json") == ["widens server-added ci/a.json"]
    assert found(repository, "ci") == [
        "widens server-added ci/.mcp.json",
        "unknown settings-changed ci/a.json",
    ]
    with pytest.raises(api.Error, match="exists on neither side"):
        found(repository, "gone")


def test_a_change_cannot_exclude_itself(repository):
    repository.commit()
    repository.write("a/.mcp.json", SHELL)
    repository.write("a/broken/.mcp.json", "{")
    repository.write("mcplint.toml", "exclude = ['a']")
    assert found(repository) == [
        "widens server-added a/.mcp.json",
        "unknown checks-changed mcplint.toml",
        "unreadable a/broken/.mcp.json",
    ]


@pytest.mark.parametrize("name", ["mcplint.toml", "team/mcplint.toml"])
def test_a_change_to_a_configuration(repository, name):
    committed(repository, {name: "[policy]\nallowed-hosts = ['a', 'b']\n"})
    repository.write(name, "[policy]\nallowed-hosts = ['a']\n")
    assert found(repository) == [f"narrows checks-changed {name}"]
    repository.write(name, "[policy]\nallowed-hosts = ['*']\n")
    assert found(repository) == [f"unknown checks-changed {name}"]
    (repository.root / name).unlink()
    assert found(repository) == [f"unknown checks-changed {name}"]


def test_a_change_to_a_base_configuration(repository):
    committed(repository, {"mcplint.toml": "extend = 'base.toml'", "base.toml": ""})
    repository.write("base.toml", "[rules]\npolicy = 'off'\n")
    assert found(repository) == ["unknown checks-changed base.toml"]


def test_a_configuration_that_could_not_be_read_before(repository):
    committed(repository, {"mcplint.toml": "nonsense"})
    repository.write("mcplint.toml", "")
    assert found(repository) == ["unknown has-errors mcplint.toml"]


def test_a_new_suppression_is_seen_and_a_moved_one_is_not(repository):
    waived = OPEN.format(comment="  # mcplint: ignore[unrestricted-network] ours")
    committed(repository, {"a.yml": OPEN.format(comment="")})
    repository.write("a.yml", waived)
    assert found(repository) == ["unknown suppression-added a.yml"]
    repository.commit()
    (repository.root / "a.yml").unlink()
    repository.write("b.yml", "\n\n# Moved\n" + waived.replace("ours", "our own"))
    assert found(repository) == []


def test_a_baseline_that_grows(repository):
    committed(repository, {"a.yml": OPEN.format(comment="")})
    repository("check", "--select", "unrestricted-network", "--write-baseline", "known.json")
    assert found(repository) == ["unknown baseline-grew known.json"]
    repository.commit()
    repository("check", "--select", "schema", "--write-baseline", "known.json")
    assert found(repository) == []


def test_a_submodule_is_followed_and_one_that_cannot_be_read_is_unknown(repository):
    def in_submodule(*arguments):
        repository.git("-C", "tools", *arguments)

    repository.write("tools/.mcp.json", NONE)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "First"]):
        in_submodule(*arguments)
    repository.commit()
    assert found(repository) == []
    repository.write("tools/.mcp.json", SHELL)
    in_submodule("commit", "-am", "Second")
    repository.git("add", "tools")
    assert found(repository) == ["widens server-added tools/.mcp.json"]
    in_submodule("checkout", "HEAD~")
    assert found(repository) == ["unknown submodule-unread tools"]
    shutil.rmtree(repository.root / "tools/.git")
    assert found(repository) == ["unknown submodule-unread tools"]
