"""The bill by session and by day, and the way from there to one session."""

import json
import random

import pytest

import axibench
from axibench.analyses.intervals import interval, positive_interval
from axibench.model.errors import UsageError
from tests.logs import assistant, claude_log, lines
from tests.support import cli

PRICES = "1,2,0.5,10"  # dollars a million tokens of input, cache write, cache read and output


@pytest.fixture
def logs(write):
    first = [assistant("a1", [], written=1000, session="alpha"), assistant("a2", [], read=1000, session="alpha", day=2)]
    fork = [{**first[0], "sessionId": "alps"}, assistant("b1", [], read=1000, written=4000, session="alps", day=2)]
    write("logs/1.jsonl", lines(first))
    return write("logs/2.jsonl", lines(fork)).parent


def pairs(rows, name):
    return [(row[name], row["requests"], row["usd"]) for row in rows]


def test_sessions_and_days_hold_each_request_once(logs):
    tables = axibench.session(logs, prices=PRICES).tables
    # a1 costs 2,000 + 100 millionths of a dollar, a2 500 + 100, and b1 500 + 8,000 + 100.
    assert pairs(tables["sessions"], "session") == [("alps", 1, 0.0086), ("alpha", 2, 0.0027)]
    assert pairs(tables["days"], "day") == [("2026-12-01", 1, 0.0021), ("2026-12-02", 2, 0.0092)]


def test_every_harness_adds_up_to_its_totals(request):
    tables = axibench.session(request.path.parents[1] / "readers/fixtures", prices=PRICES).tables
    for table in ("sessions", "days"):
        for column in ("requests", "usd"):
            added = sum(row[column] or 0 for row in tables[table])
            assert added == pytest.approx(tables["totals"][0][column], abs=1e-4)


def test_a_fork_costs_the_same_alone_as_among_the_rest(logs):
    report = axibench.session(logs, prices=PRICES, session="alps")
    assert pairs(report.tables["sessions"], "session") == [("alps", 1, 0.0086)]
    assert report.tables["totals"][0]["usd"] == 0.0086
    assert {row["session"] for row in report.tables["context"]} == {"alps"}


def test_the_start_of_an_id_must_name_one_session(logs):
    assert axibench.session(logs, session="alph").tables["sessions"][0]["session"] == "alpha"
    with pytest.raises(UsageError, match="2 sessions"):
        axibench.session(logs, session="alp")
    with pytest.raises(UsageError, match="no session"):
        axibench.session(logs, session="beta")


def test_a_call_can_be_looked_up(write):
    log = write("a.jsonl", lines(claude_log([("ls /secret", "one"), ("pwd", "two")])))
    printed = cli("session", log, "--calls", "--json").stdout
    calls = json.loads(printed)["tables"]["calls"]
    assert [(row["session"], row["time"]) for row in calls] == [("s1", f"2026-12-0{day}T10:00:00") for day in (1, 2)]
    assert "secret" not in printed


def test_an_interval_of_costs_is_positive_and_covers_at_least_as_often_as_students():
    dice, true_mean = random.Random(0), 1.6487  # of the standard lognormal: the square root of e
    samples = [[dice.lognormvariate(0, 1) for _ in range(10)] for _ in range(2000)]
    ours, students = ([method(each, 6) for each in samples] for method in (positive_interval, interval))
    assert min(each.low for each in students) < 0 < min(each.low for each in ours)
    covered, before = (sum(low <= true_mean <= high for low, high in found) for found in (ours, students))
    assert covered > max(before, 0.88 * len(samples))


def test_one_dear_session_takes_no_interval_below_zero(write):
    for name, sizes in {"a": (1000, 2000, 900_000), "b": (1000, 3000)}.items():
        for size in sizes:
            id = f"{name}{size}"
            log = write(f"{name}/{size}.jsonl", lines([assistant(id, [], written=size, session=id)]))
    rows = axibench.session(log.parents[1] / "a", log.parent, group=True).tables["groups"]
    assert all(0 <= row["low"] <= row["mean"] <= row["high"] for row in rows)
    assert next(row["low"] for row in rows if row["measure"] == "usd") > 0
