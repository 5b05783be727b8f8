import os
import sys

import psutil
import pytest

import axibench
from axibench.execution import workers
from axibench.execution.forks import forked_map
from tests.support import cli_json

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="work is forked only on Linux")


def test_every_item_is_done_once_even_if_a_worker_dies():
    parent = os.getpid()

    def double(number):
        if number == 1 and os.getpid() != parent:
            os._exit(1)
        return 2 * number

    assert sorted(forked_map(double, range(50), 2)) == list(range(0, 100, 2))


def test_an_error_is_raised_in_the_parent_and_no_worker_is_left():
    before = psutil.Process().children()
    with pytest.raises(ZeroDivisionError):
        list(forked_map(lambda number: 1 / number, range(9), 2))
    forked_map(str, range(9), 2)  # dropped unread
    assert psutil.Process().children() == before


def test_a_large_comparison_is_the_same_on_one_core(monkeypatch):
    forked = cli_json("compare", "--dataset", "nested", "--rows", 1500)["tables"]
    monkeypatch.setattr(workers, "cores", lambda: 1)
    assert axibench.compare(dataset="nested", rows=1500).tables == forked
