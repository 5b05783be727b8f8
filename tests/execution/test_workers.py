import subprocess
import sys
import time

import psutil
import pytest

import axibench
from axibench.execution import workers
from tests.support import cli_json, python

pytestmark = pytest.mark.skipif(sys.platform != "linux" or workers.cores() < 2, reason="needs fork and two cores")
# Each case runs in a process of its own: the test runner has threads, and a process with threads is never forked.
PRELUDE = "import os, time, psutil\nfrom axibench.execution import workers\n"


def printed(code):
    return subprocess.run(python(PRELUDE + code), capture_output=True, text=True, timeout=60).stdout.strip()


def test_every_item_is_done_once_in_another_process():
    code = """
found = list(workers.spread(lambda number: (2 * number, os.getpid()), range(50)))
print(sorted(double for double, _ in found) == list(range(0, 100, 2)), os.getpid() in dict(found).values())
"""
    assert printed(code) == "True False"


@pytest.mark.parametrize(
    ("work", "error"), [("1 / number", "ZeroDivisionError"), ("os._exit(1)", "AxibenchError")], ids=["raises", "dies"]
)
def test_a_failure_is_raised_in_the_parent_and_no_worker_is_left(work, error):
    code = f"""
try:
    list(workers.spread(lambda number: {work}, range(9)))
except Exception as error:
    print(type(error).__name__)
workers.spread(time.sleep, [60, 60])  # dropped unread
print(psutil.Process().children())
"""
    assert printed(code).split() == [error, "[]"]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_end_when_their_parent_is_killed(method):
    code = f"""
workers.start_method = lambda: {method!r}
with workers.pool() as pool:
    pool.submit(time.sleep, 60)
    print(pool.submit(os.getpid).result(), flush=True)
    time.sleep(60)
"""
    with psutil.Popen(python(PRELUDE + code), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        children = parent.children()
        parent.kill()
    deadline = time.monotonic() + 20
    while any(map(is_alive, children)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert len(children) >= 2 and not any(map(is_alive, children))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_large_comparison_is_the_same_on_one_core(monkeypatch):
    forked = cli_json("compare", "--dataset", "nested", "--rows", 1500)["tables"]
    monkeypatch.setattr(workers, "cores", lambda: 1)
    assert axibench.compare(dataset="nested", rows=1500).tables == forked


SPAWN = "workers.start_method = lambda: 'spawn'\n"


@pytest.mark.parametrize(
    ("function", "size", "is_here"),
    [("operator.call", 2**20, False), ("operator.call", 10, True), ("lambda call: call()", 2**20, True)],
    ids=["large", "small", "unpicklable"],
)
def test_without_fork_only_a_large_job_that_can_be_pickled_goes_to_workers(function, size, is_here):
    code = f"""
import functools, operator
found = list(workers.spread({function}, [os.getpid, functools.partial(str.count, "x" * {size}, "y")]))
print(len(found), os.getpid() in found)
"""
    assert printed(SPAWN + code) == f"2 {is_here}"


def test_spawned_workers_give_the_same_comparison_and_a_users_format_stays_in_process():
    code = """
import axibench
text = "".join(f"- {{id: {n}, ref: !Ref env, price: 99999999999999.9{n}1}}\\n" for n in range(2100))
callers, pools, pool = [], [], workers.pool
def mine(value):
    callers.append(os.getpid())
    return str(len(value))
formats = ["json", "toon", "yaml", "csv", mine]
workers._LEAST_TO_SPAWN = 1
workers.pool = lambda *given: pools.append(given) or pool(*given)
spawned = axibench.compare(text=text, formats=formats).tables
workers.start_method = lambda: None
print(spawned == axibench.compare(text=text, formats=formats).tables, len(pools), callers == [os.getpid()] * 2)
"""
    assert printed(SPAWN + code) == "True 1 True"
