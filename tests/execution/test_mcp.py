import json
import os
import secrets
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

import axibench
from axibench.execution.mcp import connect
from axibench.model.mcp import Server
from tests.support import ROOT, python
from tests.tools.crates_server import INSTRUCTIONS, TOOLS, answer

CRATES = [sys.executable, str(ROOT / "tests" / "tools" / "crates_server.py")]


def tokens(text):
    return axibench.count(text=text).tables["counts"][0]["tokens"]


def whole():
    return tokens(json.dumps(TOOLS, separators=(",", ":"))) + tokens(INSTRUCTIONS)


def total(report):
    return report.tables["totals"][0]["manifest"]


def entry(argv, **more):
    return {"command": argv[0], "args": [str(word) for word in argv[1:]], **more}


def configure(folder, **servers):
    path = folder / ".mcp.json"
    path.write_text(json.dumps({"mcpServers": servers}))
    return path


@contextmanager
def over_http(token, mode="old", redirect=None):
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            seen.append(self.headers["Authorization"])
            body = json.dumps(answer(request, mode)).encode() if "id" in request else b""
            if redirect:
                self.send_response(307)
                self.send_header("Location", redirect)
            elif seen[-1] != f"Bearer {token}":
                self.send_response(401)
                body = b"{}"
            else:
                self.send_response(200 if body else 202)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/mcp", seen
        finally:
            server.shutdown()


@pytest.mark.parametrize(("mode", "protocol"), [("old", "2024-11-05"), ("modern", "2026-07-28")])
def test_each_protocol_gives_every_tool_and_the_instructions_by_either_transport(mode, protocol, monkeypatch, tmp_path):
    monkeypatch.setenv("KEY", token := secrets.token_hex(12))
    with over_http(token, mode) as (url, _):
        remote = axibench.disclosure(mcp=url, header="Authorization: Bearer ${KEY}", save=tmp_path / "saved.json")
    local = axibench.disclosure(command=[*CRATES, mode], mcp=True)
    assert (total(local), local.result.about["protocol"]) == (whole(), protocol)
    assert local.tables == remote.tables == axibench.disclosure(tmp_path / "saved.json").tables


def test_headers_do_not_follow_a_redirect_and_a_refusal_gives_its_status():
    token = secrets.token_hex(12)
    with over_http(token) as (other, seen), over_http(token, redirect=other) as (url, _):
        with pytest.raises(axibench.AxibenchError, match="HTTP 307"):
            axibench.disclosure(url, mcp=True, header={"Authorization": f"Bearer {token}"})
        assert not seen
        with pytest.raises(axibench.AxibenchError, match=r"HTTP 401.*--header"):
            axibench.disclosure(mcp=other)


def test_five_servers_run_at_once_and_none_is_left(tmp_path):
    (met := tmp_path / "met").mkdir()
    report = axibench.disclosure(
        mcp=configure(tmp_path, **{name: entry([*CRATES, "meet", met, 5]) for name in "abcde"})
    )
    assert [(row["tools"], row["tokens"]) for row in report.tables["servers"]] == [(2, whole())] * 5
    assert total(report) == 5 * whole()
    assert not any(psutil.pid_exists(int(pid)) for pid in os.listdir(met))


def test_a_server_that_fails_is_a_row_and_no_setting_is_kept(tmp_path):
    env = {"SAY": secrets.token_hex(12)}
    path = configure(
        tmp_path,
        echoes=entry([*CRATES, "old"], env=env, excludeTools=["get_crate"]),
        exits=entry(python("import os, sys; sys.exit('bad ' + os.environ['SAY'])"), env=env),
        hangs=entry(python("import sys; sys.stdin.read()")),
        missing=entry(["no-such-program-here"]),
        off=entry(python("open('started', 'w')"), disabled=True),
    )
    report = axibench.disclosure(mcp=path, timeout=2, save=tmp_path / "saved.json")
    echoes, exits, hangs, missing, off = report.tables["servers"]
    assert (echoes["tools"], echoes["instructions"]) == (1, tokens(env["SAY"]))
    assert "bad ***" in exits["why"]
    assert "timed out" in hangs["why"]
    assert "cannot start no-such-program-here" in missing["why"]
    assert (off["status"], off["tokens"], (tmp_path / "started").exists()) == ("disabled", None, False)
    assert env["SAY"] not in repr(report.result) + (tmp_path / "saved.json").read_text()
    assert axibench.disclosure(tmp_path / "saved.json").tables["servers"][1:] == [exits, hangs, missing, off]


def test_a_configuration_in_which_all_fail_still_says_why(tmp_path):
    report = axibench.disclosure(mcp=configure(tmp_path, a={"url": "http://localhost/${NOT_SET_HERE}"}))
    assert "NOT_SET_HERE is not set" in report.tables["servers"][0]["why"]
    assert report.result.failed


def test_without_the_switch_nothing_is_started(tmp_path):
    started = tmp_path / "started"
    with pytest.raises(axibench.AxibenchError, match="Add --mcp"):
        axibench.disclosure(configure(tmp_path, a=entry(python(f"open({str(started)!r}, 'w')"))))
    assert not started.exists()


@pytest.mark.parametrize("script", ["pass", "import sys; print('Crates server is up', file=sys.stderr)"])
def test_a_server_taken_for_a_cli_gets_a_hint(script):
    with pytest.raises(axibench.AxibenchError, match="--mcp"):
        axibench.disclosure(command=python(script))


def test_instructions_count_in_saved_replies_under_every_strategy():
    replies = [answer({"id": 1, "method": "initialize"}, "old"), {"result": {"tools": TOOLS}}]
    told, untold = axibench.disclosure(replies), axibench.disclosure(replies[1])
    pairs = zip(told.tables["strategies"], untold.tables["strategies"], strict=True)
    assert {one["tokens"] - other["tokens"] for one, other in pairs} == {tokens(INSTRUCTIONS)}
    deferred = [report.tables["what_if"][-1]["saved"] for report in (told, untold)]
    assert deferred[0] == deferred[1]


def test_one_connection_serves_many_calls():
    with connect(Server("crates", argv=(*CRATES, "modern")), 15) as connection:
        (pid,) = {connection.call("get_crate")["content"][0]["text"] for _ in range(3)}
    assert not psutil.pid_exists(int(pid))


def test_a_server_has_one_total():
    report = axibench.disclosure({"tools": TOOLS, "instructions": INSTRUCTIONS})
    assert report.tables["totals"][0]["tokens"] == total(report) == whole()
    assert report.result.findings["total"].startswith(f"{whole():,} tokens")
    assert "all_pages" not in report.result.findings


def test_in_a_pair_a_header_goes_to_the_url_and_a_name_to_the_configuration(tmp_path):
    token = secrets.token_hex(12)
    path = configure(tmp_path, wanted=entry([*CRATES, "old"]), other=entry([*CRATES, "old"]))
    header = f"Authorization: Bearer {token}"
    with over_http(token) as (url, seen):
        with pytest.raises(axibench.AxibenchError, match="both of these are URLs"):
            axibench.disclosure(url, url, mcp=True, header=header)
        assert not seen
        for pair in ([url, path], [path, url]):
            report = axibench.disclosure(*pair, mcp=True, header=header, server="wanted")
            assert [row["tokens"] for row in report.tables["side_by_side"] if row["touched"] == 0] == [whole()] * 2
            assert token not in report.to_json()


@pytest.mark.parametrize(("program", "hinted"), [("mcp-server-crates", True), ("crates", False)])
def test_a_server_with_flags_of_its_own_gets_the_hint_as_a_next_step(program, hinted):
    page = f"usage: {program} [--zone ZONE]\n\noptions:\n  --zone ZONE  the zone to use"
    report = axibench.disclosure(command=python(f"print({page!r})"))
    assert ("--mcp" in repr(report.result.next_steps)) is hinted
