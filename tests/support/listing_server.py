"""A stdio server that offers what a JSON file says: `listing_server.py FILE`."""

import json
import sys

with open(sys.argv[1]) as file:
    offer = json.load(file)

for line in sys.stdin:
    request = json.loads(line)
    result = {"tools": offer["tools"], "prompts": offer.get("prompts", [])}
    if request["method"] == "initialize":
        result = {
            "protocolVersion": request["params"]["protocolVersion"],
            "capabilities": {"tools": {}, "prompts": {}},
            "serverInfo": {"name": "listing", "version": "1"},
            "instructions": offer.get("instructions", ""),
        }
    if "id" in request:
        reply = json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result})
        print(reply.replace("Infinity", "1e999"), flush=True)
