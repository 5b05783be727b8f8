"""An MCP server with two tools. Run with a mode, it speaks stdio; `answer` also serves the tests over HTTP."""

import json
import os
import sys
import time

INSTRUCTIONS = "Check the shelf label before moving a crate."
TOOLS = [
    {"name": name, "description": f"Runs {name}.", "inputSchema": {"type": "object"}}
    for name in ("get_crate", "list_crates")
]


def answer(request, mode, instructions=INSTRUCTIONS):
    about = {"capabilities": {"tools": {}}, "instructions": instructions}
    modern = {"resultType": "complete", "ttlMs": 0, "cacheScope": "public"} if mode == "modern" else {}
    method, reply = request["method"], {"jsonrpc": "2.0", "id": request["id"]}
    if method == "initialize" and not modern:
        result = about | {"protocolVersion": "2024-11-05", "serverInfo": {"name": "crates", "version": "1"}}
    elif method == "server/discover" and modern:
        result = about | {"supportedVersions": ["2026-07-28"]}
    elif method == "tools/list" and (request.get("params") or {}).get("cursor") is None:
        result = {"tools": TOOLS[:1], "nextCursor": ""}
    elif method == "tools/list":
        result = {"tools": TOOLS[1:]}
    elif method == "tools/call":
        result = {"content": [{"type": "text", "text": str(os.getpid())}]}
    else:
        return reply | {"error": {"code": -32601, "message": "Method not found"}}
    return reply | {"result": result | modern}


def wait_for_the_others(folder, servers):
    """Returns only if all of them run at once."""
    open(os.path.join(folder, str(os.getpid())), "w").close()
    while len(os.listdir(folder)) < servers:
        time.sleep(0.01)


if __name__ == "__main__":
    if sys.argv[1] == "meet":
        wait_for_the_others(sys.argv[2], int(sys.argv[3]))
    for line in sys.stdin:
        if "id" in (message := json.loads(line)):
            print(json.dumps(answer(message, sys.argv[1], os.environ.get("SAY", INSTRUCTIONS))), flush=True)
