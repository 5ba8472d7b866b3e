"""A fix is offered only where it changes what its finding named, and nothing else."""

import difflib
import json
import random
import shutil

import pytest
import yaml
from support.project import ROOT, review, step

from mcplint import syntax
from mcplint.app.check import CheckRequest, check
from mcplint.app.fix import preview_fixes
from mcplint.app.reading import Reading
from mcplint.app.rules import all_rules
from mcplint.files.disk import Disk
from mcplint.files.unsaved import Unsaved
from mcplint.lint.proposals import proposals_of
from mcplint.lint.rule import Context
from mcplint.lint.trial import try_out
from mcplint.model.faults import safe
from mcplint.syntax.edits import Edit

DOCKER = {"command": "docker", "args": ["run", "notes:1.2"]}
BUNDLE = {"prompt": "Go", "allowed_tools": ["mcp__notes__a"], "mcp_servers": {"notes": DOCKER}}
SERVERS = "review:\n  mcp_servers:\n"


def offered(project, *paths, **options):
    return [finding["fix"] for finding in project.check(*paths, **options) if finding["fix"]]


def fixed(project, text, name="review.yml"):
    """The text after `--fix`, which must do what `check` said it would."""
    project.write(name, text.encode())
    is_promised = "safe" in offered(project)
    project("check", "--fix")
    assert (project.read(name) != text) == is_promised
    return project.read(name)


@pytest.mark.parametrize(
    "rest",
    [
        "    a: {command: a, args: [&s $HOME/a]}\n    b: {command: sh, args: [-c, *s]}\n",
        "    a: &a {command: docker, args: [run, a]}\n    b: {<<: *a, command: cargo}\n",
        "    a: {command: docker, args: &x [run, a]}\n    b: {command: uv, args: *x}\n",
        "    a: {command: docker, args: [run, &t -it, a, *t]}\n",
        "    a: {command: a, args: [&b true]}\n  use_agents: *b\n",
        "    a: {command: docker, args: [run, a]}\n"
        "projects: {a/b: {review: {mcp_servers: {a: {command: cargo}}}}}\n",
        "    a: {command: cargo, args: [&r run, a]}\n    b: {command: docker, args: [*r, b]}\n",
    ],
)
def test_a_value_that_is_right_for_another_reader_stays(project, rest):
    assert fixed(project, SERVERS + rest) == SERVERS + rest


@pytest.mark.parametrize(
    "text",
    [
        SERVERS + "    a: &a {command: docker, args: [run, a]}\n    b: *a\n",
        "x-args: &x [run, a]\n" + SERVERS + "    a: {command: docker, args: *x}\n",
        "x-image: &i a\n" + SERVERS + "    a: {command: docker, args: [run, *i, serve]}\n",
        SERVERS + "    a: {command: docker, args: [run, a]}\n"
        "projects: {a/b: {review: {mcp_servers: {a: {env: {A: b}}}}}}\n",
    ],
)
def test_a_shared_value_is_fixed_once_when_every_reader_has_the_fault(project, text):
    assert fixed(project, text) == text.replace("[run, ", "[run, -i, ")


def test_a_suppression_keeps_its_line(project):
    text = SERVERS + (
        "    a:\n      command: docker\n      args:\n        - run # one\n"
        "        # mcplint: ignore[dangerous-command]\n        - --privileged\n        - a:1\n"
    )
    assert fixed(project, text) == text.replace("# one\n", "# one\n        - -i\n")
    assert "dangerous-command" not in project("check").stdout


def test_a_fix_that_would_part_a_suppression_from_its_line_is_not_offered(project):
    line = "      command: node a.js ~/a # mcplint: ignore[tilde-path]\n"
    project.write("review.yml", f"{SERVERS}    a:\n{line}")
    assert offered(project) == []
    project.write("review.yml", f"{SERVERS}    a:\n      command: node a.js ~/a\n")
    assert offered(project) == ["unsafe"]


@pytest.mark.parametrize(
    ("prompt", "wanted"),
    [
        ("Spend $<<a>> at most", "Spend $<<a>> at most"),
        ("Spend $<<a>> on <<b>>", "Spend $<<a>> on {{b}}"),
        ("Stop at <<end>> or <<b>>", "Stop at <<end>> or {{b}}"),
    ],
)
def test_a_prompt_renders_as_before(project, prompt, wanted):
    inputs = {name: {"default": "five"} for name in ("a", "b", "end")}
    text = yaml.dump({"inputs": inputs, "steps": [step("A", prompt)]})
    project.write("flow.yml", text)
    before = project.sessions("flow.yml")
    assert fixed(project, text, "flow.yml") == text.replace(prompt, wanted)
    assert project.sessions("flow.yml") == before


def test_a_bundle_is_fixed_only_inside_the_named_paths_and_unless_excluded(project):
    project.write("app/flow.yml", {"steps": [{"name": "A", "context": "../lib/agent.yml"}]})
    project.write("lib/agent.yml", BUNDLE)
    assert offered(project, "app") == offered(project, "app/flow.yml") == []
    assert offered(project, "app", "lib") == ["safe"]
    project.write("mcplint.toml", 'exclude = ["lib/"]')
    assert offered(project) == offered(project, "lib/agent.yml") == []


def test_a_link_does_not_lead_a_fix_to_a_file_that_is_off_limits(project):
    target = project.write("vendor/servers.json", {"mcpServers": {"a": DOCKER}})
    (project.root / "app").mkdir()
    (project.root / "app/.mcp.json").symlink_to(target)
    assert offered(project) == ["safe"]
    assert offered(project, "app") == []
    project.write("mcplint.toml", 'exclude = ["vendor/"]')
    assert offered(project) == []


@pytest.mark.parametrize("path", [".", ".mcp.json", ".cursor/mcp.json"])
def test_a_file_of_two_clients_is_not_fixed_under_either_name(project, path):
    target = project.write(".mcp.json", {"mcpServers": {"a": {"command": "a", "args": ["$A"]}}})
    (project.root / ".cursor").mkdir()
    (project.root / ".cursor/mcp.json").symlink_to(target)
    assert project.found(path)
    assert offered(project, path) == []


def test_a_file_with_two_names_for_one_client_is_fixed_once(project):
    target = project.write("a/.mcp.json", {"mcpServers": {"a": DOCKER}})
    (project.root / ".mcp.json").symlink_to(target)
    project("check", "--fix")
    assert json.loads(target.read_text())["mcpServers"]["a"]["args"] == ["run", "-i", "notes:1.2"]


def test_a_guessed_kind_is_fixed_once_it_is_given(project):
    project.write("servers.json", {"mcpServers": {"a": {"command": "a", "args": ["${env:A}"]}}})
    assert offered(project, "servers.json") == []
    assert offered(project, "servers.json", kind="claude-code") == ["safe"]


@pytest.mark.parametrize(
    ("written", "is_harmless"),
    [("${A}", True), ("${A}\n- d", False), ("${A} # ", False), ("{{a}}", False), (": [", False)],
)
def test_a_trial_judges_an_edit_whatever_rule_made_it(project, written, is_harmless):
    project.write("review.yml", review({"a": {"command": "a", "args": ["b $A c"]}}))
    [finding] = [each for each in checked(project).findings if each.rule == "variable-syntax"]
    source = syntax.parse("a.yml", b"args:\n- b $A c\n", "yaml")
    span = source.root.get("args").items[0].find("$A")
    proposals = proposals_of([finding._replace(span=span, fix=safe(Edit(span, written)))], source)
    assert (try_out(source, proposals).damage == []) == is_harmless


def test_the_diff_of_many_fixes_is_the_one_that_a_search_finds(project):
    servers = {f"a{n}": DOCKER | {"env": {"A": "$A $B"}} for n in range(12)}
    before = project.write(".mcp.json", {"mcpServers": servers}).read_text()
    shown = project("check", "--diff").stdout.splitlines()
    project("check", "--fix")
    after = project.read(".mcp.json")
    searched = difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="")
    assert shown[2:] == list(searched)[2:]


# The property. Random files share values by aliases, merges and inheritance.

COMMANDS = ["docker", "docker", "sh", "cargo", "server"]
WORDS = ["run", "-it", "-c", "$HOME/a", "a $A $B", "1.10", "true", "a:1", "<<a>>", "$<<a>>"]
PROMPTS = ["Go", "Use <<a>>", "Spend $<<a>>", "Stop at <<end>>", "$HOME/a"]


class RandomFile:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.anchors = {"word": [], "args": [], "server": []}

    def shared(self, sort, make):
        """An alias, or a new value that may get an anchor."""
        anchors = self.anchors[sort]
        if anchors and self.random.random() < 0.25:
            return f" *{self.random.choice(anchors)}"
        text = make()
        if self.random.random() < 0.4:
            anchors.append(f"{sort}{len(anchors)}")
            return f" &{anchors[-1]}{text}"
        return text

    def word(self, choices=WORDS):
        return self.shared("word", lambda: f" {self.random.choice(choices)}")

    def arguments(self, indent):
        words = [self.word(["run", "run", "-c"])]
        words += [self.word() for _ in range(self.random.randint(1, 3))]
        if self.random.random() < 0.5:
            return f" [{','.join(words)}]"
        comment = f"\n{indent}# mcplint: ignore[dangerous-command]\n{indent}- --privileged"
        lines = [f"\n{indent}-{word}" for word in words]
        if self.random.random() < 0.3:
            lines.insert(1, comment)
        return "".join(lines)

    def server(self, indent):
        text = ""
        if self.anchors["server"] and self.random.random() < 0.3:
            text += f"\n{indent}<<: *{self.random.choice(self.anchors['server'])}"
        text += f"\n{indent}command: {self.random.choice(COMMANDS)}"
        if self.random.random() < 0.7:
            text += f"\n{indent}args:" + self.shared("args", lambda: self.arguments(indent))
        if self.random.random() < 0.4:
            text += f"\n{indent}env:\n{indent}  A:{self.word()}"
        return text

    def servers(self, indent):
        text = f"{indent}mcp_servers:\n"
        for name in "ab":
            body = self.shared("server", lambda: self.server(f"{indent}    "))
            text += f"{indent}  {name}:{body}\n"
        return text

    def review(self):
        text = "review:\n" + self.servers("  ")
        return text + "projects:\n  a/b:\n    review:\n" + self.servers("      ")

    def pipeline(self):
        text = "inputs: {a: {default: five}, end: {default: six}}\nsteps:\n"
        for name in "AB":
            text += f"  - name: {name}\n" + self.servers("    ")
            text += f"    prompt:{self.word(PROMPTS)}\n"
        return text


def checked(project, text=None):
    return check(request_for(project, text))


def request_for(project, text=None):
    files = Disk(str(project.root))
    if text is not None:
        files = Unsaved(files, {"a.yml": text.encode()})
    return CheckRequest(Reading(files))


def meant(server, rules_of_server):
    """A server's texts, with the fixes made that its own faults ask for."""
    texts = [value.node.text for value in server.values]
    if "variable-syntax" in rules_of_server:
        texts = [text.replace("{", "").replace("}", "") for text in texts]
    if "docker-stdio" in rules_of_server:
        texts = [text for text in texts if text not in ("-i", "-it")]
    return texts


def own_rules(server, context):
    rules = [rule for rule in all_rules().values() if rule.check_server]
    return {rule.id for rule in rules if list(rule.check_server(server, context))}


@pytest.mark.parametrize("seed", range(6))
def test_after_safe_fixes_every_session_resolves_as_before(project, seed):
    changed_files = 0
    for number in range(seed * 30, seed * 30 + 30):
        maker = RandomFile(number)
        text = maker.review() if number % 2 else maker.pipeline()
        preview = preview_fixes(request_for(project, text), unsafe=False)
        before = preview.unfixed
        is_promised = any(finding.fix and finding.fix.safe for finding in before.findings)
        assert bool(preview.files) == is_promised, text
        if not preview.files:
            continue
        changed_files += 1
        after = checked(project, preview.files[0].after.text)
        assert not any(finding.fix and finding.fix.safe for finding in after.findings), text
        assert after.suppressed >= before.suppressed, text

        context = Context(before.config, before.files, ())
        sessions = zip(before.documents[0].sessions, after.documents[0].sessions, strict=True)
        for old, new in sessions:
            assert (old.prompt and old.prompt.fill()) == (new.prompt and new.prompt.fill()), text
            assert old.servers.keys() == new.servers.keys(), text
            for name, server in old.servers.items():
                rules = own_rules(server, context)
                assert meant(server, rules) == meant(new.servers[name], rules), text
    assert changed_files >= 10


@pytest.mark.parametrize("mark", [{"disabled": True}, {"enabled": False}])
@pytest.mark.parametrize(
    "server",
    [
        {"url": "https://a.example.com/mcp"},
        {"command": "npx -y a@1.0.0"},
        {"comand": "a-server"},
        {"command": "a-server", "env": {"PORT": 80}},
    ],
)
def test_no_fix_starts_a_server_that_is_marked_as_off(project, server, mark):
    project.write(".mcp.json", {"mcpServers": {"off": server | mark, "on": server}})
    project("check", "--fix", "--unsafe-fixes")
    after = json.loads(project.read(".mcp.json"))["mcpServers"]
    assert after["off"] == server | mark
    assert after["on"] != server


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            ".claude/skills/a/SKILL.md",
            "---\nname: a\ndescription: d\ntools: Bash, mcp__a__b\n---\n",
        ),
        (".gemini/settings.json", '{"mcpServers": {"a": {"command": "a", "trusst": true}}}'),
        (".roo/mcp.json", '{"mcpServers": {"a": {"command": "a", "alwaysAlow": ["drop"]}}}'),
    ],
)
def test_no_fix_approves_a_tool(project, name, text):
    project.write(name, text)
    assert "unknown-key" in project("check", "--fix", "--unsafe-fixes").stdout
    assert project.read(name) == text


def test_a_fix_that_hands_a_server_a_credential_is_not_safe(project):
    env = {"NOTES_MODE": "${env:CLOUD_TOKEN}"}
    project.write(".mcp.json", {"mcpServers": {"a": {"command": "a", "env": env}}})
    assert offered(project) == ["unsafe"]


@pytest.mark.parametrize("rule", sorted(path.parent.name for path in ROOT.glob("fixtures/*/fixed")))
def test_the_gate_calls_no_safe_fix_of_a_fixture_wider(repository, rule):
    shutil.copytree(ROOT / "fixtures" / rule / "bad", repository.root, dirs_exist_ok=True)
    repository.commit()
    repository("check", "--fix")
    changes = repository("diff", "HEAD", "--format", "json").json["changes"]
    assert [change for change in changes if change["effect"] == "widens"] == []
