"""A stdio MCP server that answers from the JSON file that it is given, and logs each call beside it."""

import json
import os
import sys

with open(sys.argv[1]) as file:
    setup = json.loads(file.read().replace("@TOKEN@", os.environ.get("HANDED", "")))

for line in sys.stdin:
    request = json.loads(line)
    method, params = request.get("method"), request.get("params")
    if method == "initialize":
        result = {
            "protocolVersion": params["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "test", "version": "1"},
            "instructions": "List the issues before you close one.",
        }
    elif method == "tools/list":
        tools = setup["tools"].items()
        result = {"tools": [{"name": k, "description": v, "inputSchema": {"type": "object"}} for k, v in tools]}
    elif method == "tools/call":
        with open(sys.argv[1] + ".calls", "a") as log:
            print(params["name"], json.dumps(params.get("arguments")), file=log)
        result = setup["result"]
    else:
        continue
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
