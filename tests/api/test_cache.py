"""The cache of `session`: it spares work, and never changes a result."""

import json
import os
import pickle
import random
import re
import sqlite3
import stat
import subprocess
import tomllib
import zlib
from concurrent.futures import Executor, Future
from contextlib import closing

import pytest

import axibench
from axibench.analyses.session.links import linked
from axibench.api import log_books
from axibench.api.cache import entries
from axibench.api.cache.identity import LIBRARIES, identity
from axibench.api.cache.packing import unpack
from axibench.readers.transcripts.locations import companions_of
from axibench.tokenizers.base import Tokenizer
from axibench.tokenizers.memory import remembering, with_memory
from tests.logs import assistant, claude_log, lines
from tests.support import AXIBENCH, ROOT, cli, posix_only

ROWS = json.dumps([{"id": number, "title": f"zebra task {number}"} for number in range(20)])
STEPS = [("t list --owner zebra", ROWS), ("cat /srv/zebra.txt", "a zebra line\n" * 40), ("ls", "a")]


class Watching(Executor):
    """Runs each task at once, and notes the name of the file that it reads."""

    def __init__(self):
        self.read = []

    def submit(self, task):
        self.read.append(os.path.basename(task.args[1]))
        future = Future()
        future.set_result(task())
        return future


def log(session, steps=STEPS, model="gpt-5"):
    return claude_log(steps, session=session, model=model)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "caches"))
    return tmp_path / "caches" / "axibench"


@pytest.fixture
def logs(write):
    write("zebra/a.jsonl", lines(log("a")))
    write("zebra/fork.jsonl", lines([*log("a"), *log("f")]))
    write("zebra/zebra.json", "{}")
    return write("zebra/b.jsonl", lines(log("b", model="/srv/zebra/local.gguf"))).parent


def read_again(logs, **options):
    """The files that had to be read. The result must be that of a run without the cache."""
    executor = Watching()
    report = axibench.session(logs, executor=executor, calls=True, **options)
    assert report.to_json() == axibench.session(logs, cache=False, calls=True, **options).to_json()
    return sorted(executor.read)


def test_only_what_changed_is_read_again(logs):
    assert len(read_again(logs)) == 4
    assert read_again(logs) == []
    with open(logs / "a.jsonl", "a") as file:
        file.write(lines([assistant("more", [], read=12_000, model="gpt-5", session="a", day=9)]))
    assert read_again(logs) == ["a.jsonl"]
    (logs / "a.jsonl").unlink()  # so that the fork now pays for what they shared
    assert read_again(logs) == []


def test_an_edit_that_keeps_size_and_time_is_seen(logs):
    read_again(logs)
    path, before = logs / "a.jsonl", (logs / "a.jsonl").stat()
    path.write_text(path.read_text().replace('"output_tokens": 10', '"output_tokens": 99'))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert read_again(logs) == ["a.jsonl"]


def test_a_write_ahead_log_is_part_of_a_database(tmp_path):
    path = str(tmp_path / "opencode.db")
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode=WAL; CREATE TABLE t (x)")
        before = identity(path, companions_of(path))
        database.execute("INSERT INTO t VALUES (1)")
        after = identity(path, companions_of(path))
    assert before[0] == after[0] and before != after


@pytest.mark.parametrize(
    "options",
    [{"cap": 10}, {"tokenizers": "cl100k"}, {"prices": [1, 2, 3, 4]}, {"command": "ls"}, {"round_trip": 5}],
    ids=str,
)
def test_options_do_not_share_figures(logs, options):
    read_again(logs)
    read_again(logs, **options)
    assert read_again(logs) == read_again(logs, **options) == []


def test_a_period_reads_only_the_logs_that_it_divides(logs, write):
    write("zebra/late.jsonl", lines(log("l")).replace("2026-12-", "2027-01-"))
    read_again(logs)
    assert read_again(logs, since="2026-01-01") == read_again(logs, since="2026-12-20") == []
    assert read_again(logs, since="2030-01-01") == []
    assert read_again(logs, since="2027-01-02") == ["late.jsonl"]
    assert read_again(logs, since="2027-01-01T23:00") == read_again(logs) == []


def test_a_log_that_was_left_out_is_counted_when_it_is_wanted(logs):
    read_again(logs, since="2030-01-01")
    assert read_again(logs) == ["a.jsonl", "b.jsonl", "fork.jsonl"]


def test_what_a_period_leaves_out_is_not_counted(write):
    compaction = {"type": "system", "subtype": "compact_boundary", "sessionId": "b"}
    recent = json.loads(json.dumps(log("c", [("ls", "recent")])).replace("2026-12-", "2027-01-").replace('"c"', '"b"'))
    write("logs/a.jsonl", lines(log("a", [("ls", "old file")])))
    path = write("logs/b.jsonl", lines([*log("b", [("ls", "compacted away")]), compaction, *recent]))
    seen = set()
    axibench.session(path.parent, since="2027-01-01", tokenizers=lambda text: seen.add(text) or len(text))
    assert "recent" in seen and not seen & {"old file", "compacted away"}


def test_it_holds_no_text_or_path(logs, folder):
    axibench.session(logs, calls=True)
    stored = [path.read_bytes() for path in folder.iterdir()]
    records = [unpack(data[32:]) for data in stored]
    tallies = [zlib.decompress(record.log.packed) for record in records if hasattr(record, "log")]
    assert any(b"t list" in data for data in tallies)
    assert not any(b"zebra" in data for data in (*stored, *tallies))


@posix_only
def test_it_is_private(logs, folder):
    folder.mkdir(parents=True)
    folder.chmod(0o777)
    axibench.session(logs)
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert {stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()} == {0o600}


@pytest.mark.parametrize("damage", ["flip", "cut", "swap"])
def test_a_damaged_entry_is_made_again(logs, folder, damage):
    read_again(logs)
    paths = sorted(folder.iterdir())
    contents = [path.read_bytes() for path in paths]
    for index, (path, data) in enumerate(zip(paths, contents, strict=True)):
        flipped = bytearray(data)
        flipped[random.Random(index).randrange(len(data))] ^= 1
        path.write_bytes({"flip": flipped, "cut": data[: len(data) // 2], "swap": contents[index - 1]}[damage])
    assert len(read_again(logs)) == 4
    assert read_again(logs) == []


def test_an_entry_cannot_call_anything(tmp_path):
    class Call:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    for data in (pickle.dumps(Call()), pickle.dumps(entries.Cache), pickle.dumps(entries.users_cache)):
        with pytest.raises(pickle.UnpicklingError):
            unpack(data)
    assert not (tmp_path / "made").exists()


def test_another_version_starts_afresh(logs, monkeypatch):
    read_again(logs)
    monkeypatch.setattr(entries, "code_version", lambda: b"another")
    assert len(read_again(logs)) == 4


def test_the_version_covers_every_library_that_measures():
    required = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = {re.match(r"[\w-]+", each)[0].replace("-", "_") for each in required}
    assert names - LIBRARIES == {"matplotlib", "numpy", "pandas", "psutil", "rich", "sandlock", "seccompy"}


def test_it_is_bounded(logs, folder, monkeypatch):
    monkeypatch.setattr(entries, "LIMIT", 10_000)
    read_again(logs)
    assert 0 < sum(path.stat().st_size for path in folder.iterdir()) <= 10_000
    assert len(list(folder.iterdir())) <= 2  # each takes a block of the disk


def test_it_may_be_absent_or_refuse_writes(logs, folder, monkeypatch):
    def refuse(path, content):
        raise PermissionError

    folder.parent.write_text("a file is in the way")
    assert read_again(logs) == read_again(logs) != []
    folder.parent.unlink()
    monkeypatch.setattr(entries.store, "write_private", refuse)
    assert read_again(logs) == read_again(logs) != []


def test_a_users_own_code_is_not_cached(logs, folder):
    axibench.session(logs, tokenizers=len)
    axibench.session(logs, through=str.upper)
    assert not folder.exists()


def test_runs_at_once_agree_with_no_cache(logs, folder):
    expected = cli("session", logs, "--json", "--no-cache").stdout
    assert not folder.exists()
    command = [*AXIBENCH, "session", str(logs), "--json"]
    runs = [subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert [run.communicate()[0] for run in runs] == [expected, expected]

    with open(logs / "a.jsonl", "a") as file:
        file.write(lines([assistant("more", [], read=12_000, model="gpt-5", session="a", day=9)]))
    code = f"import axibench, sys; axibench.session({str(logs)!r}); assert 'genai_prices' not in sys.modules"
    subprocess.run([AXIBENCH[0], "-c", code], check=True)


def test_a_text_that_is_remembered_is_not_counted():
    counted = []
    tokenizer = Tokenizer("t", "exact", "", lambda texts: counted.extend(texts) or list(map(len, texts)))
    old, new = "o" * 2000, "n" * 3000
    with remembering({}) as earlier:
        with_memory(tokenizer).count_all([old, "short"])
    counted.clear()
    with remembering(earlier):
        assert with_memory(tokenizer).count_all([new, old, "short"]) == [3000, 2000, 5]
    assert counted == [new, "short"]


def test_logs_are_linked_through_others():
    assert linked([[1], [2], [3], [9, 1], [3, 9], []]) == [[0, 2, 3, 4], [1], [5]]


def test_a_dask_cluster_gives_the_same_result(logs, monkeypatch):
    from distributed import Client, LocalCluster

    monkeypatch.setattr(log_books, "_PARALLEL_FROM", 0)  # so that the pricing is sent there too
    cluster = LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        report = axibench.session(logs, executor=client.get_executor(), cache=False)
    assert report.to_json() == axibench.session(logs, cache=False).to_json()
