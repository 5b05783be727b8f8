"""The commands as MCP tools, over standard input and output: JSON-RPC, a message a line."""

import json
import sys
from typing import Any

from .board import Refused
from .calls import Misused, call, counting_failure
from .cli import VERSION
from .commands import COMMANDS, DESCRIPTION, Command, Parameter

PROTOCOLS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")  # newest first; these tools are alike in all
TOOLS = {f"{command.noun}_{command.verb}": command for command in COMMANDS}

# JSON-RPC's own codes
PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602


def serve() -> None:
    for line in sys.stdin:
        if line.strip() and (response := respond(line)):
            print(json.dumps({"jsonrpc": "2.0"} | response), flush=True)


def respond(line: str) -> dict[str, Any] | None:
    """The response to one message. A notification has none."""
    try:
        message = json.loads(line)
    except ValueError:
        return {"id": None} | _error(PARSE_ERROR, "not JSON")
    if not isinstance(message, dict):
        return {"id": None} | _error(INVALID_REQUEST, "not a JSON object")
    if "id" not in message:
        return None
    return {"id": message["id"]} | _outcome(message.get("method"), message.get("params") or {})


def _outcome(method: object, params: object) -> dict[str, Any]:
    if not isinstance(params, dict):
        return _error(INVALID_PARAMS, "params must be an object")
    match method:
        case "initialize":
            asked = params.get("protocolVersion")
            result: dict[str, Any] = {
                "protocolVersion": asked if asked in PROTOCOLS else PROTOCOLS[0],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "tracker", "version": VERSION},
                "instructions": DESCRIPTION,
            }
            return {"result": result}
        case "ping":
            return {"result": {}}
        case "tools/list":
            return {"result": {"tools": [_definition(name, command) for name, command in TOOLS.items()]}}
        case "tools/call":
            name, arguments = str(params.get("name")), params.get("arguments") or {}
            if name not in TOOLS or not isinstance(arguments, dict):
                return _error(INVALID_PARAMS, f"no tool {name} takes these arguments")
            return {"result": _call(TOOLS[name], arguments)}
        case _:
            return _error(METHOD_NOT_FOUND, f"unknown method {method}")


def _error(code: int, message: str) -> dict[str, Any]:
    return {"error": {"code": code, "message": message}}


def _call(command: Command, arguments: dict[str, Any]) -> dict[str, Any]:
    try:
        with counting_failure(command):
            reply = call(command, arguments)
    except (Misused, Refused) as error:
        return {"content": [{"type": "text", "text": str(error)}], "isError": True}
    return {"content": [{"type": "text", "text": reply.as_text()}], "isError": False}


def _definition(name: str, command: Command) -> dict[str, Any]:
    schema = {
        "type": "object",
        "properties": {each.name: _property(each) for each in command.required + command.optional},
        "required": [each.name for each in command.required],
    }
    annotations = {"readOnlyHint": not command.changes}
    return {"name": name, "description": command.summary, "inputSchema": schema, "annotations": annotations}


def _property(parameter: Parameter) -> dict[str, Any]:
    schema: dict[str, Any] = {
        "type": "integer" if parameter.kind is int else "string",
        "description": parameter.summary,
    }
    if parameter.choices:
        schema["enum"] = parameter.choices
    return schema
