import json
import subprocess
import sys

import pytest

from axibench.api.runs import Runs
from axibench.model.errors import AxibenchError
from axibench.model.runs import Job, Limits, Outcome, digest
from tests.support import ROOT, posix_only

STORED = (ROOT / "tests" / "stored" / "runs-1.jsonl").read_bytes()
JOBS = [Job(key, lambda: Outcome({"task": "naïve\u2028\n", "success": True}, 0.5)) for key in "abcd"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "runs.jsonl"


def opened(path, kind="trial"):
    return Runs(str(path), kind)


@pytest.mark.parametrize(
    "saved",
    [STORED, STORED.rstrip(), STORED + b"\0\0\0", b"\xef\xbb\xbf" + STORED.replace(b"\n", b"\r\n\r\n")],
    ids=["as stored", "no last newline", "power cut", "Windows"],
)
def test_a_rerun_asks_only_for_errors_and_what_is_missing(path, saved):
    path.write_bytes(saved)
    runs = opened(path)
    facts = {"task": "count", "condition": "old", "repeat": 1, "success": True, "turns": 3, "seconds": 4.5}
    assert runs.outcomes["a"] == Outcome(facts, 0.02)
    assert [job.key for job in runs.missing(JOBS + JOBS)] == ["c", "d"]
    assert runs.run(JOBS, Limits(2)).usd == 1
    assert path.read_bytes().startswith(saved)
    assert opened(path).outcomes == runs.outcomes
    assert opened(path).run(JOBS, Limits()).requests == 0
    assert opened(path, "quiz").outcomes == {}


@pytest.mark.parametrize("saved", [STORED.replace(b"\n", b"\r"), STORED + b'{"axibench":"trial","reply":"a\\"}'])
def test_old_line_ends_and_a_cut_after_a_brace_are_read(path, saved):
    path.write_bytes(saved)
    assert list(opened(path).outcomes) == ["a", "b", "c"]


def test_a_kill_at_any_byte_loses_only_that_line(path):
    _, first, second, _ = STORED.splitlines(keepends=True)
    for cut in range(0, len(first + second), 3):
        saved = (first + second)[:cut]
        path.write_bytes(saved)
        whole = sum(line.rstrip() in saved for line in (first, second))
        assert opened(path).run(JOBS, Limits()).requests == len(JOBS) - whole
        assert opened(path).missing(JOBS) == []


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b'{\n "rows": []\n}\n', "line 2 is not a JSON object"),
        (b"id,title\n", "not a runs file"),
        (b'{"task":"a","condition":"b","success":true}\n', "axibench did not write line 1"),
        (STORED.replace(b'"schema":1', b'"schema":2'), "newer"),
        (STORED.replace(b"0.02", b"NaN"), "line 2 is damaged"),
        (STORED.replace(b"0.02}", b"0.02,}"), "line 2 is not a JSON object"),
        (STORED.decode().encode("utf-16"), "not UTF-8"),
    ],
)
def test_any_other_file_is_left_alone(path, saved, cause):
    path.write_bytes(saved)
    with pytest.raises(AxibenchError, match=cause):
        opened(path).run(JOBS, Limits())
    assert path.read_bytes() == saved


@posix_only
def test_a_new_file_is_private_and_flat_and_made_only_by_a_run(path):
    runs = opened(path)
    assert not path.exists()
    runs.run(JOBS[:1], Limits())
    assert path.stat().st_mode & 0o777 == 0o600
    line = {"axibench": "trial", "schema": 1, "key": "a", "task": "naïve\u2028\n", "success": True, "usd": 0.5}
    assert json.loads(path.read_bytes()) == line


@posix_only
def test_two_runs_at_once_keep_every_line(path):
    code = """
import sys
from axibench.api.runs import Job, Limits, Outcome, Runs
jobs = [Job(f"{sys.argv[2]}{n}", lambda: Outcome({"reply": "x" * 9000})) for n in range(300)]
Runs(sys.argv[1], "trial").run(jobs, Limits(4))
"""
    processes = [subprocess.Popen([sys.executable, "-c", code, path, name], cwd=ROOT) for name in "ab"]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(opened(path).outcomes) == 600


def test_a_digest_tells_its_causes_apart():
    causes = [("ab", "c"), ("a", "bc"), (1,), ("1",), (True,), ({"a": 1, "b": 2},), ({"b": 2, "a": 1},), ("\ud800",)]
    assert len({digest(*each) for each in causes}) == len(causes)
