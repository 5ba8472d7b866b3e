"""A scripted Messages API on loopback. It is the only stand-in in the tests."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Use(NamedTuple):
    """A reply that calls a tool. A string is a text reply, and a number is an HTTP error."""

    tool: str
    arguments: dict | None = None


class Request:
    def __init__(self, body):
        self.body = body
        self.text = json.dumps(body, ensure_ascii=False)
        self.tools = {tool["name"] for tool in body.get("tools", [])}
        self.system = "\n".join(block["text"] for block in body.get("system", []))
        self.blocks = [
            block
            for message in body["messages"]
            if message["role"] == "user"
            for block in _blocks(message["content"])
        ]

    @property
    def prompt(self):
        """The user's text, without the reminders that the CLI puts around it."""
        texts = [block["text"] for block in self.blocks if block["type"] == "text"]
        return next(text for text in texts if not text.lstrip().startswith("<system-reminder>"))

    @property
    def results(self):
        """The text of each tool result so far."""
        return [
            "".join(part.get("text", "") for part in _blocks(block["content"]))
            for block in self.blocks
            if block["type"] == "tool_result"
        ]


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def calling(*uses):
    """A script that makes these calls in turn, then answers with their results."""

    def script(request):
        done = request.results
        return uses[len(done)] if len(done) < len(uses) else "\n".join(done)

    return script


class Api(ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, handler=None):
        super().__init__(("127.0.0.1", 0), handler or Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.script = lambda request: "done"
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def stall(self, request):
        """A script that never answers."""
        self.closing.wait(120)
        return "late"

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """The CLI hangs up whenever a test ends it early."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.partition("?")[0] != "/v1/messages":
            self.send(404, "application/json", "{}")
            return
        request = Request(body)
        self.server.requests.append(request)
        reply = self.server.script(request)
        if isinstance(reply, int):
            kind = {429: "rate_limit_error", 529: "overloaded_error"}.get(reply, "api_error")
            error = {"type": "error", "error": {"type": kind, "message": "scripted"}}
            self.send(reply, "application/json", json.dumps(error))
            return
        events = _events(reply, body["model"], len(self.server.requests))
        stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        self.send(200, "text/event-stream", stream)

    def send(self, status, content_type, text):
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


def _events(reply, model, number):
    if isinstance(reply, Use):
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": reply.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments or {})}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}
    usage = {"input_tokens": 100, "output_tokens": 10}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": []}
    stop = "tool_use" if isinstance(reply, Use) else "end_turn"
    return [
        {"type": "message_start", "message": {**message, "model": model, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]
