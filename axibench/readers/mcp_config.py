"""An MCP client's configuration -> its servers. Reading one starts nothing."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from axibench.model.errors import AxibenchError
from axibench.model.mcp import Server, Status, Transport, Unlisted
from axibench.readers.files import read_text, reading
from axibench.readers.mcp_variables import Variables

# Where the servers stand: Claude, Cursor and Gemini; VS Code; Codex; OpenCode, and VS Code's settings.json.
_SECTIONS = ("mcpServers", "servers", "mcp_servers", "mcp")
_URL_KEYS = ("httpUrl", "url", "serverUrl")
_PROJECT_FOLDERS = (".vscode", ".cursor", ".gemini", ".codex")  # a configuration in one belongs to the folder above
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_EXAMPLE = 'Write a configuration like this: {"mcpServers": {"demo": {"command": "python", "args": ["server.py"]}}}'


def read(path: str, environment: Mapping[str, str]) -> list[Server | Unlisted]:
    """Every server in the file's order. One that is disabled or badly described is Unlisted, and says why."""
    with reading(path):
        document = _parse(path)
        entries = _entries(document)
        if not entries:
            raise AxibenchError("it configures no MCP server", f"Leave out --mcp to read a saved reply. {_EXAMPLE}")
    places = _places(path)
    return [
        _server_or_why(name, entry, Variables(environment, places))
        if _is_enabled(name, entry, document)
        else Unlisted(name, Status.DISABLED, "the configuration disables it")
        for name, entry in entries.items()
    ]


def is_configuration(path: str) -> bool:
    try:
        return bool(_entries(_parse(path)))
    except (AxibenchError, OSError):
        return False


def checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise AxibenchError("the server's URL is not valid", "Write it like this: http://localhost:8000/mcp")
    return url


def checked_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """Without the line break that ends a token which was read from a file."""
    stripped = {name: value.strip() for name, value in headers.items()}
    for name, value in stripped.items():
        if not (value.isascii() and value.isprintable()):
            raise AxibenchError(f"the header {name} has a character that HTTP does not allow", "Check its value")
    return stripped


def _parse(path: str) -> Any:
    import tomllib

    text = read_text(path)
    try:
        return tomllib.loads(text) if path.lower().endswith(".toml") else json.loads(_as_strict_json(text))
    except (ValueError, RecursionError) as error:
        raise AxibenchError(f"not a valid configuration in JSON or TOML ({error})", _EXAMPLE) from None


def _as_strict_json(text: str) -> str:
    """Blanks the comments and trailing commas that editors allow, so that an error keeps its line and column."""

    def blank(found: re.Match[str]) -> str:
        return found[0] if found[0].startswith('"') else re.sub(r"[^\n]", " ", found[0])

    without_comments = re.sub(rf"{_STRING}|//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z)", blank, text)
    return re.sub(rf"{_STRING}|,(?=\s*+[\]}}])", blank, without_comments)


def _entries(document: Any) -> dict[str, Any]:
    if type(document) is not dict:
        return {}
    for key in _SECTIONS:
        section = document.get(key)
        if key == "mcp" and type(section) is dict and type(section.get("servers")) is dict:
            section = section["servers"]
        if type(section) is dict and any(type(entry) is dict for entry in section.values()):
            return section
    # A Claude Code plugin's .mcp.json has its servers at the top.
    return document if all(map(_says_how_to_reach, document.values())) else {}


def _says_how_to_reach(entry: Any) -> bool:
    return type(entry) is dict and any(key in entry for key in ("command", *_URL_KEYS))


def _places(path: str) -> dict[str, str]:
    folder = os.path.dirname(os.path.abspath(path))
    project = os.path.dirname(folder) if os.path.basename(folder) in _PROJECT_FOLDERS else folder
    return {
        "workspaceFolder": project,
        "workspaceFolderBasename": os.path.basename(project),
        "CLAUDE_PLUGIN_ROOT": folder,
        "userHome": os.path.expanduser("~"),
        "pathSeparator": os.sep,
        "/": os.sep,
    }


def _is_enabled(name: str, entry: Any, document: dict[str, Any]) -> bool:
    if type(entry) is dict and (entry.get("disabled") is True or entry.get("enabled") is False):
        return False
    gemini = document.get("mcp")
    if type(gemini) is not dict:
        return True
    allowed, excluded = gemini.get("allowed"), gemini.get("excluded")
    if type(excluded) is list and name in excluded:
        return False
    return type(allowed) is not list or name in allowed


def _server_or_why(name: str, entry: Any, variables: Variables) -> Server | Unlisted:
    try:
        if not _says_how_to_reach(entry):
            raise AxibenchError("it has neither a command nor a url")
        is_remote = any(entry.get(key) for key in _URL_KEYS)
        server = _remote(name, entry, variables) if is_remote else _local(name, entry, variables)
        only = _tool_names(entry, "includeTools", "enabled_tools")
        hidden = _tool_names(entry, "excludeTools", "disabled_tools", "disabledTools") or ()
    except AxibenchError as error:
        return Unlisted(name, Status.FAILED, error.cause)
    return server._replace(filled_in=frozenset(variables.used), only_tools=only, hidden_tools=hidden)


def _tool_names(entry: dict[str, Any], *spellings: str) -> tuple[str, ...] | None:
    for key in spellings:
        if type(entry.get(key)) is list:
            return tuple(_text(name, key) for name in entry[key])
    return None


def _local(name: str, entry: dict[str, Any], variables: Variables) -> Server:
    command, args = entry.get("command"), entry.get("args") or []
    if not command or type(args) is not list:
        raise AxibenchError("it needs a command, and its args must be a list")
    words = [*command, *args] if type(command) is list else [command, *args]
    argv = tuple(variables.fill(_text(word, "command")) for word in words)
    settings = _texts(entry, "env") | _texts(entry, "environment")
    env = {key: variables.fill(value, bare=True) for key, value in settings.items()}
    # A client starts in the project's folder, which is what a relative path in the configuration means.
    folder = os.path.expanduser(variables.fill(_text(entry.get("cwd") or "", "cwd")))
    return Server(name, argv=argv, env=env, folder=os.path.join(variables.fill("${workspaceFolder}"), folder))


def _remote(name: str, entry: dict[str, Any], variables: Variables) -> Server:
    key = next(key for key in _URL_KEYS if entry.get(key))
    url = checked_url(variables.fill(_text(entry[key], key)))
    written = _texts(entry, "headers") | _texts(entry, "http_headers")
    headers = {header: variables.fill(value, bare=True) for header, value in written.items()}
    headers |= {header: variables.value(variable) for header, variable in _texts(entry, "env_http_headers").items()}
    if token := entry.get("bearer_token_env_var"):
        headers["Authorization"] = f"Bearer {variables.value(_text(token, 'bearer_token_env_var'))}"
    transport = transport_of(url, entry.get("type"))
    return Server(name, transport, url=url, headers=checked_headers(headers))


def transport_of(url: str, declared: Any = None) -> Transport:
    """Where no type is declared, clients take an endpoint named `/sse` for the older transport."""
    if declared in (None, "remote"):
        return Transport.SSE if urlsplit(url).path.rstrip("/").endswith("/sse") else Transport.HTTP
    return Transport.SSE if declared == "sse" else Transport.HTTP


def _texts(entry: dict[str, Any], key: str) -> dict[str, str]:
    section = entry.get(key) or {}
    if type(section) is not dict:
        raise AxibenchError(f"its {key} must be an object")
    return {name: _text(value, key) for name, value in section.items() if value is not None}


def _text(value: Any, key: str) -> str:
    if type(value) in (bool, int, float):
        return json.dumps(value)
    if type(value) is not str:
        raise AxibenchError(f"its {key} must hold text")
    return value
