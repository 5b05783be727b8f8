import pytest

from axibench.model.errors import AxibenchError
from axibench.model.mcp import Status
from axibench.readers.mcp_config import read

URL = "http://localhost:1/mcp"
CONFIGURATIONS = {
    ".mcp.json": """{"mcpServers": {
        "local": {"command": "run", "args": ["${UNSET:-fast}"], "env": {"A": "${WORD}"}},
        "remote": {"type": "http", "url": "URL", "headers": {"Authorization": "Bearer ${WORD}"}},
        "off": {"command": "run", "disabled": true}}}""",
    ".vscode/mcp.json": """\ufeff{ // the team's "servers"\r
        "servers": {"local": {"command": "run", "args": ["fast",], "env": {"A": "${env:WORD}"}}, /* , */
        "remote": {"url": "URL", "headers": {"Authorization": "Bearer ${env:WORD}"}},
        "off": {"command": "run", "disabled": true},}}""",
    ".gemini/settings.json": """{"mcp": {"excluded": ["off"]}, "mcpServers": {
        "local": {"command": "run", "args": ["fast"], "env": {"A": "$WORD"}},
        "remote": {"httpUrl": "URL", "headers": {"Authorization": "Bearer $WORD"}}, "off": {"command": "run"}}}""",
    ".codex/config.toml": """[mcp_servers]
        local = {command = "run", args = ["fast"], env = {A = "plum"}}
        remote = {url = "URL", bearer_token_env_var = "WORD"}
        off = {command = "run", enabled = false}""",
    "opencode.jsonc": """{"mcp": {
        "local": {"type": "local", "command": ["run", "fast"], "environment": {"A": "{env:WORD}"}},
        "remote": {"type": "remote", "url": "URL", "headers": {"Authorization": "Bearer {env:WORD}"}},
        "off": {"enabled": false}}}""",
}


@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_each_clients_form_gives_the_same_servers(name, tmp_path):
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(CONFIGURATIONS[name].replace("URL", URL).encode())
    local, remote, off = read(str(path), {"WORD": "plum"})
    assert (local.argv, local.env, local.headers) == (("run", "fast"), {"A": "plum"}, {})
    assert tmp_path.samefile(local.folder)
    assert (remote.url, remote.headers) == (URL, {"Authorization": "Bearer plum"})
    assert off.status is Status.DISABLED


@pytest.mark.parametrize(
    ("entry", "why"),
    [
        ('{"command": "run", "args": "fast"}', "must be a list"),
        ('{"command": "run", "env": {"A": "${input:key}"}}', "only its client"),
        ('{"url": "localhost:1"}', "URL is not valid"),
        ("{}", "neither"),
    ],
)
def test_a_bad_entry_says_why(entry, why, tmp_path):
    (path := tmp_path / "mcp.json").write_text(f'{{"mcpServers": {{"a": {entry}}}}}')
    assert why in read(str(path), {})[0].why


def test_an_error_keeps_its_line(tmp_path):
    (path := tmp_path / "mcp.json").write_text('/* one\ntwo */ {\n"servers" {}}')
    with pytest.raises(AxibenchError, match="line 3"):
        read(str(path), {})
