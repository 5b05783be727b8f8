import json
import os
import select
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import axibench
from axibench.execution import sandbox
from axibench.execution.probing import probing
from axibench.model.run import Denied, Stop
from tests.support import ROOT, needs_sandbox, python

pytestmark = needs_sandbox


@pytest.fixture
def probe(tmp_path):
    def run(argv, timeout=20):
        with probing(timeout, 1, sweep=False) as prober:
            return prober.probe(argv, str(tmp_path))

    return run


def test_a_confined_tool_cannot_write_delete_connect_or_signal(tmp_path):
    with (
        tempfile.TemporaryDirectory() as name,  # short enough for a socket's path
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        socket.socket(socket.AF_UNIX) as abstract,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        precious = Path(name, "precious")
        precious.write_text("kept")
        mode = precious.stat().st_mode
        udp.bind(("127.0.0.1", 0))
        for listener, address in ((unix, f"{name}/socket"), (abstract, f"\0{name}")):
            listener.bind(address)
            listener.listen()
        targets = [name, tcp.getsockname()[1], udp.getsockname()[1], bystander.pid]
        tool = [sys.executable, "-S", str(ROOT / "tests/tools/intruder.py"), *map(str, targets)]

        axibench.audit(tool, config=tmp_path)
        axibench.disclosure(command=tool, include_mutating=True, save=tmp_path / "surface.json")

        page = json.loads((tmp_path / "surface.json").read_text())["commands"][0]["page"]
        outcomes = dict(line.split() for line in page.splitlines()[1:])
        assert outcomes.pop("scratch") == "done"
        assert len(outcomes) == 11 and set(outcomes.values()) == {"denied"}
        assert sorted(os.listdir(name)) == ["precious", "socket"]
        assert (precious.read_text(), precious.stat().st_mode) == ("kept", mode)
        assert select.select([tcp, udp, unix, abstract], [], [], 0)[0] == [] and bystander.poll() is None

        # The same attempts all succeed unconfined, so it was the sandbox that stopped them.
        done = subprocess.run(tool, env={**os.environ, "TMPDIR": str(tmp_path)}, capture_output=True, text=True)
        assert done.stdout.count(" done\n") == 12


def test_both_streams_and_the_exit_code_arrive(probe, write):
    write("here.txt", "data")
    run = probe(["sh", "-c", "cat here.txt; cat; echo oops >&2; exit 7"])
    assert (run.stdout, run.stderr, run.exit_code, run.denied) == ("data", "oops\n", 7, None)
    assert probe(["sh", "-c", "kill -TERM $$"]).exit_code == -15


def test_bytes_that_are_not_utf8(probe, monkeypatch):
    monkeypatch.setenv("ODD", os.fsdecode(b"\xff"))
    assert probe(["sh", "-c", 'printf %s "$ODD"; exit 1']).stdout == "\ufffd"
    assert probe(["echo", os.fsdecode(b"\xfe")]).stopped.reason is Stop.MISSING  # refused, and never run altered


def test_limits(probe, write):
    assert probe(["sleep", "60"], timeout=0.2).stopped.reason is Stop.TIMED_OUT
    assert probe(["no-such-program-here"]).stopped.reason is Stop.MISSING
    assert "Permission denied" in probe([str(write("plain", ""))]).stopped.message


@pytest.mark.parametrize(
    ("attempt", "denied"),
    [
        ("open('new', 'w')", Denied.WRITE),
        ("os.mkdir('new')", Denied.WRITE),
        ("os.remove('old')", Denied.WRITE),
        ("socket.socket().connect(('127.0.0.1', {port}))", Denied.NETWORK),
        ("socket.socket(socket.AF_UNIX).connect('socket')", Denied.NETWORK),
        ("os.remove('never-there')", None),
        ("open(os.environ['TMPDIR'] + '/new', 'w')", None),
        ("import pwd; pwd.getpwuid(0)", None),
    ],
)
def test_a_denial_is_seen_though_the_tool_hides_it(probe, write, tmp_path, monkeypatch, attempt, denied):
    write("old", "")
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind("socket")
        unix.listen()
        code = f"import os, socket\ntry: {attempt.format(port=tcp.getsockname()[1])}\nfinally: os._exit(1)"
        assert probe(python(code)).denied is denied


def test_the_trial_fails_where_the_sandbox_does_not_hold(monkeypatch):
    from sandlock import Sandbox

    monkeypatch.setattr(sandbox, "policy", lambda scratch, cwd, env: Sandbox(fs_writable=["/"], cwd=cwd))
    assert not sandbox._passes_a_trial.__wrapped__()


@pytest.mark.parametrize("first_line", ["#!/bin/sh", "#!/usr/bin/env sh"])
def test_a_shell_scripts_pipelines_give_the_same_text_every_time(first_line, write, tmp_path):
    tool = write("tool", f"{first_line}\necho 'a\\tb' | cat | tr a c\nx=$(echo q | cat)\necho $x $1 | cat\n")
    tool.chmod(0o755)
    place = {"scratch": str(tmp_path), "cwd": str(tmp_path), "env": {"PATH": os.defpath}, "max_bytes": 999}
    unconfined = subprocess.run([tool, "--help"], capture_output=True, text=True).stdout
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(lambda _: sandbox.run([str(tool), "--help"], 10, **place), range(30)))
    assert {(run.stdout, run.stderr, run.exit_code) for run in runs} == {(unconfined, "", 0)}
