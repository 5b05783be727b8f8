"""`session` holds one log's text at a time, however many logs there are."""

import gc

import axibench
from axibench.execution.workers import collected_between, collector_paused
from axibench.model.session import Call
from tests.logs import claude_log, lines

NEARLY_YAML = "name: zebra\nstripes: [1, 2\nlegs: 4\n"


def calls_held():
    return sum(type(each) is Call for each in gc.get_objects())


def test_no_call_outlives_its_log_while_the_collector_is_paused(write):
    for name in "abc":
        log = write(f"logs/{name}.jsonl", lines(claude_log([("tool show", NEARLY_YAML)] * 3, session=name)))
    gc.collect()
    before = calls_held()
    with collector_paused():
        assert axibench.session(log.parent, cache=False).tables["totals"][0]["tool_calls"] == 9
        assert calls_held() == before


def test_a_cycle_is_freed_before_the_next_task():
    gc.collect()
    before = calls_held()
    with collector_paused():
        with collected_between():
            cycle = [Call("a", "a", None, ([],), 0)]
            cycle.append(cycle)
            del cycle
            assert calls_held() == before + 1
        with collected_between():
            assert calls_held() == before
