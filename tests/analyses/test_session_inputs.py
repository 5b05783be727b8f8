"""The ways of giving logs to `session`, and of choosing a period."""

from datetime import date

import pandas
import pytest

import axibench
from tests.logs import claude_log, lines

ROWS = [
    {"command": "t list", "output": "[1, 2]", "timestamp": "2026-12-01T23:59:59Z", "usage": {"input": 9}, "id": 7},
    {"command": "t view", "output": "no", "timestamp": "2026-12-02T00:00:00Z", "exit_code": 1, "model": "gpt-5"},
]


def tables(*logs, **options):
    return axibench.session(*logs, calls=True, **options).tables


def test_any_iterable_of_paths(write):
    paths = [write(f"{name}.jsonl", lines(claude_log([("ls", name)], model="gpt-5", session=name))) for name in "ab"]
    expected = tables(*paths)["totals"]
    assert expected[0]["requests"] == 4
    for given in (iter(paths), set(paths), paths[0].parent.glob("*"), pandas.Series(map(str, paths)), [paths]):
        assert tables(given)["totals"] == expected


def without_ids(found):
    """A log that names no session gets a digest of its own bytes for an id."""
    return {name: [{**row, "session": None} for row in rows] for name, rows in found.items()}


def test_rows_and_frames_equal_the_file(write):
    expected = without_ids(tables(write("a.jsonl", lines(ROWS))))
    frame = pandas.DataFrame(ROWS).assign(timestamp=lambda each: pandas.to_datetime(each["timestamp"]))
    saved = write(
        "b.jsonl", frame.assign(timestamp=[1796169599000, 1796169600000]).to_json(orient="records", lines=True)
    )
    for given in (ROWS, iter(ROWS), frame, frame.convert_dtypes(), pandas.json_normalize(ROWS), saved):
        assert without_ids(tables(given)) == expected
    of_frame, of_file = (without_ids(tables(given, until="2026-12-01")) for given in (frame, saved))
    assert of_frame == of_file != expected


def test_a_mapping_names_its_conditions(write):
    groups = tables({"old": [write("a.jsonl", lines(ROWS))], "new": pandas.DataFrame(ROWS[:1])})["groups"]
    assert {row["condition"]: row["mean"] for row in groups if row["measure"] == "requests"} == {"old": 2, "new": 1}


@pytest.mark.parametrize(
    ("options", "commands"),
    [
        ({"until": "2026-12-01"}, ["t list"]),
        ({"until": date(2026, 12, 1)}, ["t list"]),
        ({"until": "2026-12-01T23:00"}, []),
        ({"until": "2026-12-02T00:30+01:00"}, []),
        ({"since": "2026-12-02", "until": "2026-12-02"}, ["t view"]),
    ],
)
def test_until(options, commands):
    assert [row["command"] for row in tables(ROWS, **options)["calls"]] == commands


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        (iter([]), {}, "empty"),
        ({}, {}, "empty"),
        ({"old": []}, {}, "'old' has no logs"),
        ([ROWS[0], {"command": "ls"}], {}, "row 2 has no 'output'"),
        (pandas.DataFrame({"command": [float("nan")], "output": ["a"]}), {}, "row 1 .* command"),
        (7, {}, "type int"),
        (ROWS, {"until": "soon"}, "--until cannot be soon"),
        (ROWS, {"since": "2026-12-02", "until": "2026-12-01"}, "before --since"),
    ],
)
def test_what_is_refused(given, options, message):
    with pytest.raises(axibench.UsageError, match=message):
        axibench.session(given, **options)
