"""`mcplint probe` against real processes and sockets. Each command probes many servers."""

import json
import os
import pty
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.project import ROOT, wait_for

from mcplint.app.probe import ProbeRequest, plan_probe, probe
from mcplint.app.reading import Reading
from mcplint.files.disk import Disk
from mcplint.runtime.cancel import Cancel

SECRET = "Zk3-plain-but-secret-81q"


def raw(project, way, **fields):
    script = ROOT / "tests/support/raw_server.py"
    arguments = ["-IS", str(script), str(project.records), way]
    return {"command": sys.executable, "args": arguments, **fields}


def probed(project, *options, **environ):
    result = project("probe", "--yes", "--format", "json", *options, env=environ)
    return result, {server["name"]: server for server in result.json["servers"]}


@pytest.fixture
def sdk_port(project):
    command = [sys.executable, ROOT / "tests/support/sdk_server.py", project.records]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield int(process.stdout.readline())
        finally:
            process.kill()


class _Misbehaving(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        way = self.path.strip("/").partition("?")[0]
        self.server.asked.append(way)
        self.send_response(int(way) if way.isdigit() else 200)
        self.send_header("Content-Type", "text/html" if way == "html" else "application/json")
        if way == "307":
            self.send_header("Location", f"http://localhost:{self.server.server_port}/moved?k=v")
        if way == "packed":
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        with suppress(OSError):
            if way == "broken":
                self.wfile.write(f'{{"a": "{"x" * 200} {SECRET}'.encode())
            while way == "floods":
                self.wfile.write(b" " * 2**20)
            if way == "hangs":
                self.rfile.read()

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


@pytest.fixture
def misbehaving():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Misbehaving) as server:
        server.asked = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server
        server.shutdown()


def test_sdk_servers_are_listed_on_every_transport(project, sdk_port):
    url = f"http://127.0.0.1:{sdk_port}"
    script = str(ROOT / "tests/support/sdk_server.py")
    helper = 'echo "{\\"X-From\\": \\"$CLAUDE_CODE_MCP_SERVER_NAME\\"}"'
    servers = {
        "stdio": {"command": sys.executable, "args": [script, str(project.records), "--stdio"]},
        "http": {"type": "http", "url": f"{url}/mcp", "headersHelper": helper},
        "sse": {"type": "sse", "url": f"{url}/sse", "headers": {"X-Key": "${PLAIN}"}},
    }
    project.write(".mcp.json", {"mcpServers": servers})
    project.write(".cursor/mcp.json", {"mcpServers": {"guessed": {"url": f"{url}/sse"}}})
    result, found = probed(project, PLAIN=SECRET)
    assert result.returncode == 0, result.stdout
    assert [each["tools"] for each in found.values()] == [["search"]] * 4
    expected = {"path": ".mcp.json", "status": "ok", "error": None, "changes": []}
    assert expected.items() <= found["sse"].items()
    assert {f"x-key: {SECRET}", "x-from: http"} <= set(project.recorded("headers"))
    assert project.recorded("calls") == []
    assert SECRET not in result.printed


def test_each_way_of_failing_is_bounded_and_explained(project, misbehaving):
    local = {
        "endless-line": "more than 16 MiB",
        "endless-junk": "more than 5,000 messages",
        "endless-pings": "more than 5,000 messages",
        "endless-stderr": "more than 32 MiB to stderr",
        "repeats-a-page": "no last page",
        "pages-for-ever": "no last page",
        "nameless": "a tool that has no name",
        "deep": "levels deep",
        "unknown-revision": "1999-01-01",
        "refuses": "error -32601: No such method. [redacted]",
    }
    remote = {
        "401": "401 Unauthorized",
        "500": "500 Internal Server Error",
        "307": "the redirect was not followed",
        "html": "text/html",
        "packed": "compressed",
        "broken": "not valid MCP",
        "floods": "more than 16 MiB",
    }
    dying = "printf '%s\\n' \"$PLAIN\" " + "x" * 580 + " >&2; exit 4"
    unused = socket.socket()
    unused.bind(("127.0.0.1", 0))
    asks = {"type": "http", "url": f"{misbehaving.url}/never"}
    others = {
        "absent": ({"command": "absent"}, "the command `absent` was not found"),
        "folder": ({"command": str(project.root)}, "Permission denied"),
        "unset": ({"command": "x", "args": ["${GONE}"]}, "not set in the environment: `GONE`"),
        "dies": (
            {"command": "sh", "args": ["-c", dying]},
            "status 4 before it had listed its tools: [redacted] xx",
        ),
        "sse": ({"type": "sse", "url": f"{misbehaving.url}/401"}, "401 Unauthorized"),
        "closed": (
            asks | {"url": f"http://127.0.0.1:{unused.getsockname()[1]}"},
            "cannot be reached",
        ),
        "helper": (asks | {"headersHelper": "echo $PLAIN; exit 2"}, "helper exited with status 2"),
        "header": (asks | {"headers": {"X-A": "${TWO_LINES}"}}, "`X-A` holds a character"),
    }
    servers = {way: raw(project, way, env={"A": "${PLAIN}"}) for way in local}
    servers |= {way: asks | {"url": f"{misbehaving.url}/{way}?a=${{PLAIN}}"} for way in remote}
    servers |= {name: server for name, (server, _) in others.items()}
    project.write(".mcp.json", {"mcpServers": servers | {"sound": raw(project, "sound")}})
    with unused:
        result, found = probed(project, "--timeout", "100", PLAIN=SECRET, TWO_LINES="a\nb")
    assert result.returncode == 3
    reasons = local | remote | {name: reason for name, (_, reason) in others.items()}
    for name, reason in reasons.items():
        assert (found[name]["status"], found[name]["tools"]) == ("failed", [])
        assert reason in found[name]["error"], name
    assert found["sound"]["tools"] == ["tool"]
    assert SECRET[-8:] not in result.printed
    assert {"moved", "never"}.isdisjoint(misbehaving.asked)
    project.assert_nothing_is_left()


def test_odd_servers_are_listed_and_a_missing_tool_fails(project):
    ways = ["pages", "odd", "junk", "children", "no-tools", "stateless", "echoes"]
    servers = {way: raw(project, way, env={"A": "${PLAIN}"}) for way in ways}
    project.write(".mcp.json", {"mcpServers": servers | {"again": servers["odd"]}})
    allowed = ["mcp__junk__tol", "mcp__junk__to*", "mcp__pages__tool_", "mcp__no-tools"]
    permissions = {"allow": allowed, "deny": ["mcp__junk__erase"]}
    project.write(".claude/settings.json", {"permissions": permissions})
    result = project("probe", "--yes", env={"PLAIN": SECRET})
    assert result.returncode == 1, result.stdout
    for expected in [
        "pages (.mcp.json): 3 tools\n  tool\n  tool+\n  tool++\n",
        "again (.mcp.json): 3 tools\n  red\\x1b[31m\\n::error::x\n  twice\n  twice\n",
        "warning: it writes text that is not MCP",
        "error: `tol` is granted, but the server has no such tool. Did you mean `tool`?",
        "no-tools (.mcp.json): 0 tools\n",
        "stateless (.mcp.json): 1 tool\n",
        "Probed 8 servers: 13 tools, 1 granted tool missing.\n",
    ]:
        assert expected in result.stdout
    assert "starts or contacts 7 servers" in result.stderr
    assert SECRET not in result.printed
    assert project.recorded("methods").count("initialize") == 7
    assert "tools/call" not in project.recorded("methods")
    assert set(project.recorded("capabilities")) == {"elicitation roots"}
    project.assert_nothing_is_left()


def test_definitions_are_kept_as_sent_and_hanging_ends(project, misbehaving):
    def answers(servers, seconds):
        project.write(".mcp.json", {"mcpServers": servers})
        plan = plan_probe(ProbeRequest(Reading(Disk(str(project.root))), project.env))
        return probe(plan, seconds, Cancel(), lambda probed: None).servers

    [odd] = answers({"odd": raw(project, "odd")}, 60)
    assert odd.offer.instructions == "Be brief."
    assert [json.dumps(tool.sent) for tool in odd.offer.tools[:2]] == [
        '{"name": "twice", "annotations": {"readOnlyHint": "yes"}, "x-own": [1]}',
        '{"name": "twice", "description": "\\ud800", "inputSchema": {"type": "array"}}',
    ]
    remote = {"type": "http", "url": f"{misbehaving.url}/hangs"}
    hanging = {
        "local": {"command": "sh", "args": ["-c", "read a; read b; read c"]},
        "remote": remote,
        "helper": remote | {"headersHelper": "exec /bin/sleep 300"},
    }
    assert ["timed out" in each.failure.reason for each in answers(hanging, 0.3)] == [True] * 3


def test_it_asks_at_a_terminal_and_ctrl_c_leaves_nothing(project):
    servers = {"hangs": raw(project, "hangs"), "quick": raw(project, "sound")}
    project.write(".mcp.json", {"mcpServers": servers})
    ours, theirs = pty.openpty()
    seen = bytearray()

    def wait_to_see(text):
        while text not in seen:
            seen.extend(os.read(ours, 4096))

    with project.start("probe", "--timeout", "100", stdin=theirs, stderr=theirs) as process:
        os.close(theirs)
        wait_to_see(b"Continue? [y/N] ")
        assert project.recorded("pids") == []
        os.write(ours, b"y\n")
        wait_to_see(b"[1/2] quick: 1 tool")
        wait_for(lambda: project.recorded("hanging"))
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[0], process.returncode) == ("", 130)
    os.close(ours)
    project.assert_nothing_is_left()


def test_nothing_starts_without_consent_the_sdk_or_a_sound_file(project, tmp_path):
    project.write(".mcp.json", {"mcpServers": {"notes": raw(project, "sound")}})
    unasked = project("probe", stdin="y\n")
    assert unasked.returncode == 2
    assert "raw_server.py" in unasked.stderr
    assert "Pass --yes" in unasked.stderr

    (tmp_path / "mcp.py").write_text("raise ModuleNotFoundError('mcp')")
    without = project("probe", "--yes", env={"PYTHONPATH": str(tmp_path)})
    assert without.returncode == 2
    assert "pip install '.[probe]'" in without.stderr

    project.write(".cursor/mcp.json", "{")
    refused = project("probe", "--yes")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "error[syntax]" in refused.stderr
    assert project.recorded("pids") == []


def test_it_sees_the_tools_that_codex_would(project):
    ways = ("empty-cursor", "undeclared")
    project.write(".mcp.json", {"mcpServers": {way: raw(project, way) for way in ways}})
    _, found = probed(project)
    assert [found[way]["tools"] for way in ways] == [["first", "second"], ["tool"]]
