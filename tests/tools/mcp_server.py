"""A stdio MCP server that lists three tools, one a page."""

import json
import sys

for line in sys.stdin:
    request = json.loads(line)
    if request.get("method") == "initialize":
        info = {"name": "test", "version": "1"}
        result = {
            "protocolVersion": request["params"]["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": info,
        }
    elif request.get("method") == "tools/list":
        page = int((request.get("params") or {}).get("cursor") or 0)
        tool = {"name": f"get_{page}", "description": "Gets it.", "inputSchema": {"type": "object"}}
        result = {"tools": [tool]} | ({"nextCursor": str(page + 1)} if page < 2 else {})
    else:
        continue
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
