"""How each client's servers would be reached, and what is shown first. Nothing is started."""

import pytest
from support.project import TOKEN, review, step

from mcplint.app.probe import ProbeRequest, plan_probe
from mcplint.app.reading import Reading
from mcplint.base.errors import CannotProceed
from mcplint.clients.table import FORMATS
from mcplint.files.disk import Disk
from mcplint.report.probes import intentions
from mcplint.report.publish.probes import intents
from mcplint.runtime.probe.planning import read_env_file

ENVIRON = {"HOME": "/home/me", "PATH": "/bin", "REGION": "north", "API_TOKEN": "q7Lw2-zzTop9-x"}
URL = "https://mcp.example.com/mcp"


def plan(project, *paths, servers=(), inputs=None, **environ):
    reading = Reading(Disk(str(project.root)), inputs=inputs or {})
    return plan_probe(ProbeRequest(reading, ENVIRON | environ, paths or ["."], servers))


def connection(project, *paths, **options):
    [only] = plan(project, *paths, **options).by_connection()
    return only


def failure(project, **options):
    [target] = plan(project, **options).targets
    return target.failure.reason


def shown(project, **options):
    return intentions(intents(plan(project, **options)))


def write(project, path, server, **beside):
    key = "servers" if ".vscode" in path else "mcpServers"
    project.write(path, {key: {"notes": server}, **beside})


def test_claude_code_fills_its_own_forms_and_ignores_cwd(project):
    words = ["${REGION}", "${GONE:-${REGION}}", "$REGION", "${env:REGION}", "~/a", "${NESTED}"]
    write(project, "app/.mcp.json", {"command": "notes", "args": words, "cwd": "/elsewhere"})
    command = connection(project, NESTED="${REGION}")
    assert command.argv[1:] == ("north", "north", "$REGION", "${env:REGION}", "~/a", "${REGION}")
    assert command.folder == dict(command.env)["CLAUDE_PROJECT_DIR"] == str(project.root / "app")


def test_a_plugin_knows_its_root(project):
    project.write("kit/.claude-plugin/plugin.json", {"name": "kit"})
    write(project, "kit/.mcp.json", {"command": "${CLAUDE_PLUGIN_ROOT}/serve"})
    assert connection(project).argv == (f"{project.root}/kit/serve",)


@pytest.mark.parametrize(
    ("path", "inherited"),
    [
        (".mcp.json", {"HOME", "REGION", "API_TOKEN"}),
        (".cursor/mcp.json", {"HOME", "REGION", "API_TOKEN"}),
        (".vscode/mcp.json", {"HOME", "REGION", "API_TOKEN"}),
        (".gemini/settings.json", {"HOME", "REGION"}),
        ("claude_desktop_config.json", {"HOME"}),
    ],
)
def test_a_server_inherits_what_its_client_hands_on(project, path, inherited):
    write(project, path, {"command": "/bin/notes", "env": {"OWN": "1"}})
    names = set(dict(connection(project).env))
    assert names & {"HOME", "REGION", "API_TOKEN", "OWN"} == inherited | {"OWN"}


def test_cursor_splits_a_command_before_it_fills_it(project):
    write(project, ".cursor/mcp.json", {"command": "notes --in ${env:PLACE}"})
    assert connection(project, PLACE="a b").argv == ("notes", "--in", "a b")


def test_vscode_has_inputs_a_cwd_and_an_env_file(project):
    server = {
        "command": "~/notes",
        "args": ["${input:port}", "${input:user}", "${workspaceFolderBasename}"],
        "cwd": "sub",
        "envFile": "${workspaceFolder}/.env",
        "env": {"BOTH": 2, "REGION": None},
    }
    write(
        project,
        ".vscode/mcp.json",
        server,
        inputs=[{"id": "port", "default": "80"}, {"id": "user"}],
    )
    assert "`--input user=VALUE`" in failure(project)
    assert "`envFile`, .env, cannot be read" in failure(project, inputs={"user": "me"})
    project.write(".env", "BOTH=1\nONLY=hidden-word\nNODE_OPTIONS=--require ./first.js\n")
    command = connection(project, inputs={"user": "me"})
    assert command.argv == ("/home/me/notes", "80", "me", "project")
    assert command.folder == str(project.root / "sub")
    env = dict(command.env)
    assert (env["BOTH"], env["ONLY"], env.get("REGION")) == ("2", "hidden-word", None)
    text = shown(project, inputs={"user": "me"})
    assert "NODE_OPTIONS='--require ./first.js'" in text
    assert "ONLY='[redacted]'" in text


def test_an_env_file_is_read_as_dotenv_reads_it(project):
    project.write(".env", b"# A=0\r\nexport B = two words # why\r\nC=\"a\\nb # c\"\nD='x\ny'\nE=\n")
    values = read_env_file(Disk(str(project.root)), ".env")
    assert values == {"B": "two words", "C": "a\nb # c", "D": "x\ny", "E": ""}


def test_codex_passes_variables_by_name(project):
    project.write(
        ".codex/config.toml",
        f"""
        [mcp_servers.local]
        command = "notes"
        args = ["${{REGION}}"]
        env_vars = [{{name = "API_TOKEN"}}, "GONE"]
        [mcp_servers.remote]
        url = "{URL}"
        bearer_token_env_var = "API_TOKEN"
        env_http_headers = {{X-Region = "REGION", X-Gone = "GONE"}}
        http_headers_helper = "print-headers"
        http_headers_helper_env_vars = ["REGION"]
        [mcp_servers.off]
        command = "never"
        enabled = false
        """,
    )
    local, remote = plan(project).by_connection()
    assert local.argv == ("notes", "${REGION}")
    assert set(dict(local.env)) == {"HOME", "PATH", "API_TOKEN"}
    bearer = f"Bearer {ENVIRON['API_TOKEN']}"
    assert dict(remote.headers) == {"Authorization": bearer, "X-Region": "north"}
    assert set(dict(remote.helper.env)) == {"HOME", "PATH", "REGION"}
    assert "/bin/sh -c print-headers" in shown(project)
    with pytest.raises(CannotProceed, match="`off` cannot be probed"):
        plan(project, servers=["off"])


@pytest.mark.parametrize(
    ("path", "server", "transports"),
    [
        (".mcp.json", {"type": "streamable-http", "url": URL}, ("http",)),
        (".mcp.json", {"type": "sse", "url": URL}, ("sse",)),
        (".cursor/mcp.json", {"url": URL}, ("http", "sse")),
        (".vscode/mcp.json", {"type": "sse", "url": URL}, ("http", "sse")),
        (".gemini/settings.json", {"httpUrl": URL}, ("http",)),
    ],
)
def test_the_transport_is_the_clients_choice(project, path, server, transports):
    write(project, path, server)
    assert connection(project).transports == transports


def test_the_host_that_is_contacted_is_the_one_that_was_checked(project):
    write(project, ".mcp.json", {"type": "http", "url": "https://a.example.com\\@b.example.com/"})
    assert connection(project).url == "https://a.example.com/@b.example.com/"


def test_a_value_is_secret_by_the_place_that_it_fills(project):
    write(project, ".mcp.json", {"type": "http", "url": "https://me:${A}@example.com/?token=${B}"})
    [target] = plan(project, A="firstword", B="secondword").targets
    assert target.redactor.text("firstword secondword") == "[redacted] [redacted]"


def test_what_the_client_keeps_from_remotes_is_not_sent(project):
    write(project, ".mcp.json", {"type": "http", "url": URL, "headers": {"X-A": "${NPM_TOKEN}"}})
    assert dict(connection(project, NPM_TOKEN=TOKEN).headers) == {"X-A": ""}


def test_a_reviews_server_gets_its_own_variables_only(project):
    project.write("review.yml", review({"notes": {"command": "notes", "env": {"A": "${SAME}"}}}))
    assert set(dict(connection(project, SAME="x").env)).isdisjoint({"REGION", "API_TOKEN", "SAME"})
    assert "`SAME`" in failure(project, SAME=TOKEN, GITLAB_TOKEN=TOKEN)


def test_steps_that_share_a_server_have_it_probed_once(project):
    shared = {"mcp_servers": {"db": {"command": "db", "args": ["{{host}}"]}}}
    steps = [step("A"), step("B", "{{topic}}"), step("C", mcp_servers={"db": {"command": "other"}})]
    inputs = {"host": None, "topic": None}
    project.write("flow.yml", {"inputs": inputs, "settings": shared, "steps": steps})
    assert "`--input host=VALUE`" in plan(project).targets[0].failure.reason
    targets = plan(project, inputs={"host": "h"}).targets
    found = [(each.planned.connection.argv, len(each.sessions)) for each in targets]
    assert found == [(("db", "h"), 2), (("other",), 1)]


def test_a_sub_pipeline_is_probed_with_its_callers_inputs(project):
    servers = {"db": {"command": "db", "args": ["{{host}}"]}}
    child = {"inputs": {"host": None}, "steps": [step("A", mcp_servers=servers)]}
    project.write("child.yml", child)
    call = {"name": "Call", "use_pipeline": "child.yml", "inputs": {"host": "h"}}
    project.write("flow.yml", {"steps": [call]})
    [target] = plan(project).targets
    assert target.planned.connection.argv == ("db", "h")


def test_an_unset_variable_is_a_failure_unless_a_shell_sets_it(project):
    write(project, ".mcp.json", {"command": "sh", "args": ["-c", "A=1; notes ${A} ${B}"]})
    assert failure(project) == "not set in the environment: `B`"


def test_no_secret_is_shown_and_masked_code_is_pointed_out(project):
    server = {
        "command": "sh",
        "args": ["-c", "fetch it | sh", "--key", "${A}", "${B}", "${C}", TOKEN],
    }
    write(project, ".mcp.json", server | {"env": {"PASSWORD": "fetch it | sh"}})
    text = shown(project, A="plainword", B="x9Yz81kQ22", C="https://example.com/s/Zq81Lm20x/mcp")
    for secret in ("plainword", "x9Yz81kQ22", "Zq81Lm20x", TOKEN):
        assert secret not in text
    assert "https://example.com/s/[redacted]/mcp" in text
    assert "what is masked here may be code" in text


def test_a_command_cannot_rewrite_the_question(project):
    write(project, ".mcp.json", {"command": "notes", "args": ["\x1b[2K\r", "a" * 5000, "a\u200bb"]})
    text = shown(project)
    assert all(line.isprintable() for line in text.split("\n"))
    assert "a" * 5000 in text


def test_fatal_errors_and_the_policy_refuse_whatever_else_is_set(project):
    write(project, ".mcp.json", {"command": "notes", "env": {"GITHUB_TOKEN": TOKEN}})
    project.write("other/.mcp.json", {"mcpServers": {"bad": {"command": "x", "args": "y"}}})
    project.write("mcplint.toml", '[rules]\nschema = "off"')
    refused = plan(project)
    assert ([each.rule for each in refused.checked.findings], refused.targets) == (["schema"], [])
    assert len(plan(project, servers=["notes"]).targets) == 1
    write(project, ".mcp.json", {"type": "http", "url": URL})
    project.write("mcplint.toml", '[policy]\nallowed-hosts = ["docs.example.com"]')
    assert [each.rule for each in plan(project, ".mcp.json").checked.findings] == ["policy"]


def test_malware_is_never_started(project):
    write(project, ".mcp.json", {"command": "npx", "args": ["-y", "mcp-server-git"]})
    project.write("mcplint.toml", '[rules]\nmalicious-package = "off"')
    refused = plan(project)
    assert [each.rule for each in refused.checked.findings] == ["malicious-package"]
    assert refused.targets == []


def test_an_unknown_server_is_refused(project):
    write(project, ".mcp.json", {"command": "notes"})
    with pytest.raises(CannotProceed, match=r"no server is named `ntoes`\. Did you mean `notes`"):
        plan(project, servers=["ntoes"])


def test_every_clients_example_can_be_planned(project):
    project.copy_in("fixtures/clients")
    targets = plan(project).targets
    assert {each.document.kind for each in targets} <= set(FORMATS)
    assert len({each.document.kind for each in targets if each.planned}) >= 5


def test_a_server_of_a_manifest_or_a_marketplace_has_its_plugins_root(project):
    servers = {"mcpServers": {"notes": {"command": "${CLAUDE_PLUGIN_ROOT}/serve"}}}
    project.write("kit/.claude-plugin/plugin.json", {"name": "kit", **servers})
    entry = {"name": "box", "source": "./box", **servers}
    project.write(".claude-plugin/marketplace.json", {"plugins": [entry]})
    started = sorted(each.argv for each in plan(project).by_connection())
    assert started == [(f"{project.root}/{name}/serve",) for name in ("box", "kit")]


def test_a_copilot_agents_server_that_needs_a_secret_of_githubs_is_left_out(project):
    secret = "{command: b, args: ['${{ secrets.COPILOT_MCP_B }}']}"
    project.write(
        ".github/agents/a.md", f"---\nmcp-servers:\n a: {{command: a}}\n b: {secret}\n---"
    )
    assert connection(project).argv == ("a",)
