"""Secrets in arguments, scripts and connection strings, and what only looks like one."""

import json
import shlex

import pytest
from support.project import TOKEN, review

from mcplint.analysis.secrets import redactor_of
from mcplint.app.check import CheckRequest, check
from mcplint.app.reading import Reading
from mcplint.files.disk import Disk
from mcplint.report import publish
from mcplint.values.masking import Redactor

SECRET = "fig3-Heron-moss81"
URL = "https://docs.example.com/mcp"

# Each is a command line. `@@` stands for the secret.
REPORTED = [
    "serve 'Server=db;Uid=app;Pwd=@@;'",
    "serve 'PWD=@@;DSN=orders'",
    "serve 'Server = db; Password = @@'",
    "serve 'Data Source=db;User ID=app;Password=one @@ two;Pooling=true'",
    "serve 'Driver={ODBC 18};Server=db;PWD={a;@@};Encrypt=yes'",
    """serve 'Host=db;Password="a;b @@";Port=5432'""",
    "serve '--db=Server=db;Pwd=@@'",
    "serve 'jdbc:sqlserver://db;user=app;password=a&b,@@;encrypt=true'",
    "serve 'jdbc:mysql://db/orders?user=app&pwd=@@'",
    "serve jdbc:oracle:thin:app/@@@db:1521:orders",
    "serve 'host=db password = @@ dbname=orders'",
    f"mcp-proxy --headers X-Api-Key @@ {URL}",
    f"uvx mcp-proxy==0.8.0 -H Authorization 'Bearer @@' {URL}",
    "mcp-proxy -e NOTES_TOKEN @@ notes-server",
    f"npx mcp-remote@1.0.0 {URL} --header 'X-Api-Key: @@'",
    "serve https://@@@docs.example.com/mcp",
    "serve https://@@:x-oauth-basic@git.example.com/notes",
    "uvx --from git+https://@@@git.example.com/notes notes",
    f"curl -u ci:@@ {URL}",
    f"curl -sSu 'ci:a b @@' {URL}",
    f"curl --user=ci@example.com:@@ {URL}",
    f"curl -uci:@@ {URL}",
    f"curl -u @@: {URL}",
    f"docker run -i --rm -u app:staff notes:1.2 curl -u ci:@@ {URL}",
    "docker run -i -e API_TOKENS=@@ notes:1.2",
    "env GITHUB_TOKENS=@@ serve",
    "env VAULT_SECRET_ID=@@ serve",
    "env DB_PW=@@ serve",
    "mysql -u root -p@@ shop",
    "/usr/bin/mariadb-dump -p@@ shop",
    "sshpass -p @@ ssh -p 2222 db serve",
    "sshpass -p@@ ssh db serve",
    "redis-cli -h db -a @@",
    "sqlcmd -S db -P @@",
    "serve --secret-id @@",
    "serve --pwd @@",
]
ONLY_MASKED = [
    f"mcp-proxy --headers X-Team @@ {URL}",
    f"mcp-proxy {URL} -H team @@",
    f"npx mcp-remote@1.0.0 {URL} --header 'X-Team: a b @@'",
    f"npx mcp-remote@1.0.0 {URL} --header X-Team:@@",
    f"npx mcp-remote@1.0.0 {URL} '--header=X-Team: @@'",
    f"curl -sH 'X-Team: @@' {URL}",
    f"curl '-HX-Team: @@' {URL}",
    """serve --headers '{"X-Team": "@@"}'""",
    "serve --http-header X-Team=@@",
    "serve https://@@@o1.ingest.sentry.example.com/2",
]
LOOKALIKES = [
    "docker run -i -u app:staff notes:1.2",
    "docker run --rm -e HOME --user=app:staff2 -i notes:1.2",
    "podman exec -iu app:staff2 notes serve",
    "docker -H tcp://build.example.com:2376 run -i notes:1.2",
    "docker run -i -e NOTES_TOKEN example/notes-server:1.2",
    "mcp-proxy --port 80 docker run -i -e NOTES_TOKEN example/notes-server:1.2",
    "docker run -i -v $PWD:work -e PWD=/srv/orders notes:1.2",
    "sudo -H node notes.js",
    "serve --allow 'Bash(pwd:*)' --allow 'Bash(gh auth:*)'",
    "serve -H localhost:8080 -u db:5432",
    "serve -u jdbc:postgresql://db/orders",
    f"serve --allow-headers Authorization notes-server {URL}",
    "serve 'Server=db;Uid=app;Pwd=${DB_PASSWORD};Pooling=true'",
    "serve 'Server=db;SharedAccessKeyName=RootManageSharedAccessKey'",
    "uvx --from git+ssh://git@git.example.com/notes notes",
    "serve https://deploy-bot-2024-eu@git.example.com/notes",
    "env MAX_TOKENS=20000000 CONTEXT_TOKENS=2000000000000000 serve",
    "env CLIENT_ID=0a1b2c3d4e5f6a7b8c9d AWS_SECRET_ID=prod/orders/database serve",
]


def as_arguments(line):
    command, *arguments = shlex.split(line)
    return {"command": command, "args": arguments}


def as_script(line):
    return {"command": "sh", "args": ["-c", f"cd /srv && {line}"]}


def as_whole_line(line):
    return {"command": line}


def printed(project, server):
    """By every command. The misspelt variable puts the server's line in an excerpt."""
    fields = {**server, "tools": ["a"], "env": {"A": "$A"}}
    project.write("review.yml", f"review:\n  mcp_servers:\n    a: {json.dumps(fields)}\n")
    commands = [
        ["check"],
        ["check", "--diff", "--unsafe-fixes"],
        ["config", "show", "review.yml"],
        ["render", "review.yml"],
        ["grants", "--format", "json"],
    ]
    return "".join(project(*command).printed for command in commands)


def redactor_for(project, server):
    project.write("review.yml", review({"a": server}))
    [document] = check(CheckRequest(Reading(Disk(str(project.root))))).documents
    return redactor_of(document)


def reported(project, server):
    project.write("review.yml", review({"a": server}))
    return "hardcoded-secret" in [finding["rule"] for finding in project.check()]


FORMS = pytest.mark.parametrize("form", [as_arguments, as_script, as_whole_line])


@FORMS
@pytest.mark.parametrize("line", REPORTED + ONLY_MASKED)
def test_a_secret_is_printed_nowhere(project, line, form):
    server = form(line.replace("@@", SECRET, 1))
    assert reported(project, server) == (line in REPORTED)
    output = printed(project, server)
    assert "[redacted]" in output
    assert "fig3" not in output
    assert "moss81" not in output


@pytest.mark.parametrize("secret", [SECRET, "aB3x9"])
@pytest.mark.parametrize("line", REPORTED[:4] + REPORTED[11:15] + ONLY_MASKED[:-1])
def test_an_argument_is_masked_alone_and_joined_to_the_others(project, line, secret):
    server = as_arguments(line.replace("@@", secret, 1))
    redactor = redactor_for(project, server)
    joined = " ".join([server["command"], *server["args"]])
    for text in [*server["args"], joined]:
        assert secret not in publish.value(redactor, text)


@FORMS
@pytest.mark.parametrize("line", LOOKALIKES)
def test_a_lookalike_stays_readable(project, line, form):
    server = form(line)
    assert not reported(project, server)
    assert "[redacted]" not in printed(project, server)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Pwd=a1 b2;Server=db", "Pwd=[redacted];Server=db"),
        ('a "Server=db;Pwd=a1 b2" b; c', 'a "Server=db;Pwd=[redacted]" b; c'),
        ("a Server=db;Pwd=a1 b2 --port 1", "a Server=db;Pwd=[redacted] --port 1"),
        ("a -H 'X: 1 2' b", "a -H 'X: [redacted]' b"),
        ("a --header='X: 1 2' b", "a --header='X: [redacted]' b"),
        ("a --header X: Bearer 1 b", "a --header X: [redacted] b"),
        ('sh -c "a -H \\"X: 1 2\\" b"', 'sh -c "a -H \\"X: [redacted]\\" b"'),
        ("a \\\n -H \\\n X:abc b", "a \\\n -H \\\n X:[redacted] b"),
        ("curl -uci:my-password b", "curl -uci:[redacted] b"),
        ("curl -u ci:word b", "curl -u ci:[redacted] b"),
    ],
)
def test_only_the_secret_is_masked(text, shown):
    assert publish.value(Redactor(), text) == shown


def test_one_of_many_secrets_with_the_same_ending_is_found():
    redactor = Redactor()
    for number in range(200):
        redactor.learn(f"Key-{number}-of-orders")
    assert redactor.text("Key-7-of-orders, Key-x-of-orders") == "[redacted], Key-x-of-orders"


@pytest.mark.parametrize(
    ("value", "is_reported"),
    [
        ("[REDACTED_NOTES_KEY]", False),
        ("REDACTED", False),
        ("***REMOVED***", False),
        ("sk-redacted", False),
        (f"[{SECRET}]", True),
        (f"redacted-{SECRET}", True),
        (f"[{TOKEN}]", True),
    ],
)
def test_a_credential_that_was_taken_out_is_none(project, value, is_reported):
    assert reported(project, {"command": "a", "env": {"NOTES_API_KEY": value}}) == is_reported


@pytest.mark.parametrize("token", [TOKEN, SECRET, "fig3Heron7moss81Reed"])
def test_a_token_in_place_of_a_variables_name_is_told_to_move(project, token):
    text = f'[mcp_servers.a]\nurl = "{URL}"\nbearer_token_env_var = "{token}"\n'
    project.write(".codex/config.toml", text)
    [finding] = [found for found in project.check() if found["rule"] == "hardcoded-secret"]
    assert finding["help"].endswith("in an environment variable, and write its name here")


def test_a_baseline_that_masked_a_lookalike_still_matches(project):
    servers = {
        "a": {"command": "sh", "args": ["-c", "docker run -i -u app:staff notes"]},
        "b": {"command": "node", "env": {"DB": "Password=fig3-Heron;Server=<host>"}},
    }
    project.write(".mcp.json", {"mcpServers": servers})
    stored = [
        ("placeholder", "59e4f6793ba51b210926adf74a44a884"),
        ("unpinned-package", "2a7c74d3eaac1e60ddc4dcf6ee818674"),
    ]
    entries = [{"path": ".mcp.json", "rule": rule, "fingerprint": name} for rule, name in stored]
    project.write("baseline.json", {"version": 1, "findings": entries})
    rules = [rule for rule, _ in stored]
    assert len(project.check(select=rules)) == len(stored)
    assert project.check(select=rules, baseline="baseline.json") == []


@pytest.mark.parametrize(
    "text",
    [
        "contents: write, id-token: write",
        "secrets: inherit",
        "GOOGLE_APPLICATION_CREDENTIALS=/app/gcp-credentials.json",
        "sign --key ${SIGNING_KEY:-./deploy.key}",
        "API_KEY=$(openssl rand -hex 8) serve",
        "close-older-key: weekly-report",
        "Bash(DEBUG=pw:api make pages)",
        "Bash(npm run auth:log-in)",
        "Bash(pnpm secret:scan:*)",
        "mysql -u root -p shop",
        "sshpass -e ssh -p 2222 db",
        "mkdir -p build && ssh -p 2222 db",
        "It starts with -----BEGIN PRIVATE KEY----- and is long.",
    ],
)
def test_an_ordinary_setting_comes_out_whole(text):
    redactor = Redactor()
    redactor.learn_setting("", text)
    assert publish.value(redactor, text) == text


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\\n", " ", "\n    "])
@pytest.mark.parametrize("end", ["", "-----END PRIVATE KEY-----"])
def test_a_private_key_is_masked_however_its_lines_end(line_end, end):
    lines = ["-----BEGIN PRIVATE KEY-----", "TWFkZSB1cA" * 6, "Zm9yIHRlc3Rz" * 2, end]
    assert Redactor().text(line_end.join(lines).removesuffix(line_end)) == "[redacted]"


@pytest.mark.parametrize("command", [["check"], ["grants"], ["diff", "HEAD"], ["lock"]])
def test_a_password_in_a_rule_or_a_key_is_printed_nowhere(repository, command):
    repository("lock")
    repository.commit()
    rule, key = f"Bash(mysql -u root -p{SECRET} shop:*)", f"tool --password {SECRET}"
    repository.write(".claude/settings.json", {"permissions": {"allow": [rule]}})
    repository.write(".vscode/settings.json", {"chat.tools.terminal.autoApprove": {key: True}})
    printed = repository(*command).printed + repository.read("mcplint.lock")
    assert "[redacted] shop" in printed
    assert SECRET not in printed


def test_the_image_after_a_switch_is_no_password(project):
    server = {"command": "podman", "args": ["run", "-i", "--passwd", "stock:2.0"]}
    project.write(".mcp.json", {"mcpServers": {"stock": server}})
    assert project.check() == []
