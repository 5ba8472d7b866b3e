"""A stdio server that misbehaves in one way: `raw_server.py FOLDER WAY`.

It records its process ids, and each method that it is asked for, in FOLDER.
"""

import json
import os
import signal
import sys
import time

folder, way = sys.argv[1:3]
ODD_TOOLS = [
    {"name": "twice", "annotations": {"readOnlyHint": "yes"}, "x-own": [1]},
    {"name": "twice", "description": "\ud800", "inputSchema": {"type": "array"}},
    {"name": "red\x1b[31m\n::error::x"},
]


def record(name, line):
    with open(os.path.join(folder, name), "a") as file:
        file.write(f"{line}\n")


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def leave_children():
    # The second one leaves the process group, which only Linux lets us follow.
    for detached in {False, sys.platform == "linux"}:
        if pid := os.fork():
            record("pids", pid)
            continue
        if detached:
            os.setsid()
        time.sleep(300)
        os._exit(0)


def page(cursor):
    tool = {"name": f"tool{cursor}", "inputSchema": {"type": "object"}}
    return {
        "pages": {"tools": [tool], "nextCursor": "" if cursor == "++" else cursor + "+"},
        "repeats-a-page": {"tools": [tool], "nextCursor": "same"},
        "pages-for-ever": {"tools": [], "nextCursor": cursor + "+"},
        "odd": {"tools": ODD_TOOLS},
        "nameless": {"tools": [{}]},
        "deep": {"tools": [{"name": "deep", "inputSchema": json.loads("[" * 99 + "]" * 99)}]},
        "echoes": {"tools": [{"name": os.environ.get("PLAIN")}]},
        "stateless": {
            "tools": [tool],
            "resultType": "complete",
            "ttlMs": 0,
            "cacheScope": "public",
        },
    }.get(way, {"tools": [tool]})


def reply_to(method, params):
    capabilities = {} if way in ("no-tools", "undeclared") else {"tools": {}}
    if method == "initialize" and way != "stateless":
        record("capabilities", " ".join(sorted(params["capabilities"])))
        version = "1999-01-01" if way == "unknown-revision" else params["protocolVersion"]
        about = {"serverInfo": {"name": "raw", "version": "1"}, "instructions": "Be brief."}
        return {"result": {"protocolVersion": version, "capabilities": capabilities, **about}}
    if method == "server/discover":
        about = {"resultType": "complete", "ttlMs": 0, "cacheScope": "public"}
        return {
            "result": {"supportedVersions": ["2026-07-28"], "capabilities": capabilities} | about
        }
    if method == "tools/list" and way not in ("no-tools", "refuses"):
        if way == "empty-cursor":
            name = "second" if params.get("cursor") == "" else "first"
            return {"result": {"tools": [{"name": name}], "nextCursor": ""}}
        return {"result": page(params.get("cursor") or "")}
    return {"error": {"code": -32601, "message": f"No such method. {os.environ.get('PLAIN')}"}}


def misbehave_at_once():
    if way in ("children", "hangs"):
        leave_children()
    if way == "hangs":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        record("hanging", "yes")
        time.sleep(300)
    if way == "junk":
        print("Listening", os.environ.get("PLAIN"))
    while way in ("endless-line", "endless-junk"):
        sys.stdout.write("x" * 2**16 if way == "endless-line" else "y\n" * 2**10)
    while way == "endless-stderr":
        sys.stderr.write("x" * 2**20)
    while way == "endless-pings":
        send(id=time.monotonic_ns(), method="ping")


record("pids", os.getpid())
misbehave_at_once()
for line in sys.stdin:
    message = json.loads(line)
    record("methods", message["method"])
    if "id" in message:
        send(id=message["id"], **reply_to(message["method"], message.get("params") or {}))
