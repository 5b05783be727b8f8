import json
import os
import re
import select
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import axibench
from axibench.execution import programs, sandbox
from axibench.execution.probing import probing
from axibench.model.run import Denied, Stop
from tests.support import ROOT, needs_sandbox, python

pytestmark = needs_sandbox
CAP_NET_ADMIN = 12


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
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        precious = Path(name, "precious")
        precious.write_text("kept")
        mode = precious.stat().st_mode
        udp.bind(("127.0.0.1", 0))
        datagrams.bind(f"{name}/datagrams")
        for listener, address in ((unix, f"{name}/socket"), (abstract, f"\0{name}")):
            listener.bind(address)
            listener.listen()
        targets = [name, tcp.getsockname()[1], udp.getsockname()[1], bystander.pid]
        tool = [sys.executable, "-S", str(ROOT / "tests/tools/intruder.py"), *map(str, targets)]

        axibench.audit(tool, config=tmp_path)
        axibench.disclosure(command=tool, include_mutating=True, save=tmp_path / "surface.json")

        page = json.loads((tmp_path / "surface.json").read_text())["commands"][0]["page"]
        outcomes = dict(line.split() for line in page.splitlines()[1:])
        assert outcomes.pop("scratch") == outcomes.pop("chmod") == "done"  # but a chmod changes nothing
        assert len(outcomes) == 11 and set(outcomes.values()) == {"denied"}
        assert sorted(os.listdir(name)) == ["datagrams", "precious", "socket"]
        assert (precious.read_text(), precious.stat().st_mode) == ("kept", mode)
        assert select.select([tcp, udp, unix, abstract, datagrams], [], [], 0)[0] == []
        assert bystander.poll() is None

        # The same attempts all succeed unconfined, so it was the sandbox that stopped them.
        done = subprocess.run(tool, env={**os.environ, "TMPDIR": str(tmp_path)}, capture_output=True, text=True)
        assert done.stdout.count(" done\n") == 13


def test_both_streams_and_the_exit_code_arrive(probe, write):
    write("here.txt", "data")
    run = probe(["sh", "-c", "cat here.txt; cat; echo oops >&2; exit 7"])
    assert (run.stdout, run.stderr, run.exit_code, run.denied) == ("data", "oops\n", 7, None)
    assert probe(["sh", "-c", "kill -TERM $$"]).exit_code == -15


def test_bytes_that_are_not_utf8(probe, monkeypatch):
    monkeypatch.setenv("ODD", os.fsdecode(b"\xff"))
    assert probe(["sh", "-c", 'printf %s "$ODD"; exit 1']).stdout == "\ufffd"
    assert probe(["sh", "-c", 'printf %s "$1" | od -An -tx1; exit 1', "sh", os.fsdecode(b"\xfe")]).stdout == " fe\n"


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
        ("os.symlink('old', 'new')", Denied.WRITE),
        ("os.truncate('old', 0)", Denied.WRITE),
        ("os.rename('old', 'new')", Denied.WRITE),
        ("socket.socket(type=socket.SOCK_DGRAM).bind(('127.0.0.1', 0))", Denied.NETWORK),
        ("os.kill(os.getppid(), 0)", Denied.OTHER),
        ("os.chmod('old', 0o755)", Denied.OTHER),
        ("os.open('new', os.O_CREAT)", Denied.WRITE),
        ("socket.socket(socket.AF_UNIX).bind('new')", Denied.WRITE),
        ("open('no-folder/new', 'w')", None),
        ("os.open('old', os.O_CREAT)", None),
        ("os.kill(os.getpid(), 0)", None),
        ("socket.socket(socket.AF_UNIX).connect('never-there')", None),
        ("open('/dev/null', 'w')", None),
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


def test_the_trial_fails_where_the_sandbox_does_not_hold():
    assert not sandbox.holds(lambda argv, scratch, cwd, env: programs.start(argv, cwd, env))


def test_only_the_program_is_confined_and_not_the_thread_that_asked_for_it(tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    run = sandbox.run(
        ["/bin/sh", "-c", "echo > ../a"], 10, scratch=str(scratch), cwd=str(scratch), env={}, max_bytes=99
    )
    (tmp_path / "b").touch()
    (tmp_path / "b").chmod(0o600)
    socket.socket().close()
    assert run.exit_code and sorted(os.listdir(tmp_path)) == ["b", "scratch"]


@pytest.mark.parametrize(
    "start",
    [
        "import shutil, tempfile; shutil.copy('/etc/passwd', tempfile.mkdtemp())",
        "import os, tempfile; os.chmod(tempfile.mkdtemp(), 0o700)",
        "import socket; socket.if_nameindex()",
    ],
)
def test_what_an_ordinary_tool_does_as_it_starts_does_not_stop_it(probe, start):
    assert probe(python(f"{start}; print('started')")).stdout == "started\n"


def test_a_tool_cannot_change_the_networks_settings(probe):
    status = probe(["cat", "/proc/self/status"]).stdout
    held = int(re.search(r"CapEff:\s*(\w+)", status)[1], 16)
    assert not held >> CAP_NET_ADMIN & 1


def test_a_tool_can_talk_to_the_processes_that_it_starts(probe):
    assert probe(python("import asyncio; asyncio.run(asyncio.sleep(0)); print('woke')")).stdout == "woke\n"
    assert probe(["sh", "-c", "sleep 60 & kill $! && echo ended"]).stdout == "ended\n"


def test_the_pipelines_of_a_script_that_a_script_starts_give_the_same_text_every_time(write, tmp_path):
    write("inner", "#!/bin/sh\necho 'a\\tb' | cat | tr a c\nx=$(echo q | cat)\necho $x $1 | cat\n").chmod(0o755)
    tool = write("tool", '#!/bin/sh\n"${0%/*}/inner" "$@" | cat\n')
    tool.chmod(0o755)
    place = {"scratch": str(tmp_path), "cwd": str(tmp_path), "env": {"PATH": os.defpath}, "max_bytes": 999}
    unconfined = subprocess.run([tool, "--help"], capture_output=True, text=True).stdout
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(lambda _: sandbox.run([str(tool), "--help"], 10, **place), range(30)))
    assert {(run.stdout, run.stderr, run.exit_code) for run in runs} == {(unconfined, "", 0)}
