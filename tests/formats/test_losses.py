import json

import pytest
from hypothesis import given

import axibench
from axibench.formats import WRITTEN
from tests.support import by, values

EVERY = list(WRITTEN)


def numbered(value, counter):
    if isinstance(value, dict):
        return {key: numbered(item, counter) for key, item in value.items()}
    if isinstance(value, list):
        return [numbered(item, counter) for item in value]
    counter.append(f"leaf{len(counter)}z")
    return counter[-1]


@given(values)
def test_no_format_leaves_out_a_value(value):
    leaves = []
    value = numbered(value, leaves)
    for row in axibench.compare(value, formats=EVERY).tables["formats"]:
        if row["fidelity"] == "unsupported":
            assert row["loses"] and row["tokens"] is None
        else:
            text = axibench.encode(value, row["format"])
            assert all(leaf in text for leaf in leaves), row["format"]
            assert bool(row["loses"]) == (row["fidelity"] == "lossy")


@given(values)
def test_encode_gives_the_text_that_was_counted(o200k, value):
    for name, tokens in by(axibench.compare(value, formats=EVERY), "formats", "format").items():
        assert tokens is None or tokens == o200k(axibench.encode(value, name))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"a":{"b":{"c":{"d":1}}}}', {"toon": 13, "json": 12, "json-pretty": 30}),
        ("[[1,2],[3,4]]", {"toon": 22, "json": 9}),
        ('[{"a":{"b":"123"}}]', {"toon": 12, "json": 9}),
        ('{"t":"日本語のテキストです"}', {"json": 11}),
    ],
)
def test_small_inputs_with_known_counts(text, expected):
    assert by(axibench.compare(text=text, formats=list(expected)), "formats", "format") == expected


@pytest.mark.parametrize("name", EVERY)
def test_a_ragged_field_and_a_big_integer_are_in_every_format(name):
    text = axibench.encode({"rows": [{"a": 9007199254740993}, {"a": 2, "b": "x"}]}, name)
    assert "b" in text and "x" in text and "9007199254740993" in text


@pytest.mark.parametrize(
    ("value", "name", "loses"),
    [
        ([{"v": "42"}], "csv", "types"),
        ([{"v": "42"}], "toon", ""),
        ([{"v": 42, "w": "x", "b": True}], "csv", ""),
        ([{"v": None, "w": 1}], "csv", "nulls"),
        ([{"v": {"w": 1}}], "csv", "nesting"),
        ({"rows": [{"v": 1}]}, "csv", "wrapper key"),
        ({"rows": [{"v": 1}]}, "jsonl", "wrapper key"),
        ([{"v": "x"}, {"w": "y"}], "tsv", "absent fields"),
        ([{"v": 1}], "markdown-list", "field names, types"),
        ({"v": None}, "toml", "it has no null"),
        ({"v": float("nan")}, "json", "it has no NaN or infinity"),
        ({"v": float("nan")}, "yaml", ""),
    ],
)
def test_losses_are_named(value, name, loses):
    assert by(axibench.compare(value, formats=name), "formats", "format", "loses") == {name: loses}


def test_a_list_row():
    rows = [{"n": 1, "title": "Fix it", "state": "open", "who": "bob", "due": None}]
    assert axibench.encode(rows, "markdown-list") == "- #1 Fix it — open (bob, null)"
    assert axibench.encode([{"name": "pip", "version": "23"}], "markdown-list") == "- pip 23"


def test_rows_say_what_would_reveal_a_cut():
    report = axibench.compare(axibench.generate("list"))
    states = by(report, "formats", "format", "states")
    assert (states["toon"], states["json"], states["markdown-list"]) == ("keys+count", "keys", "neither")


@pytest.mark.parametrize(
    ("dataset", "like"), {"list": "toon", "detail": "plain", "error": "plain", "empty": "plain"}.items()
)
def test_hybrid(dataset, like):
    assert axibench.encode(dataset=dataset, format="hybrid") == axibench.encode(dataset=dataset, format=like)


def test_rows_with_nothing_in_common_do_not_make_a_huge_table():
    report = axibench.compare([{f"field{number}": 1} for number in range(3000)], formats="csv,json")
    assert by(report, "formats", "format", "fidelity") == {"json": "lossless", "csv": "unsupported"}


def test_a_format_of_ones_own():
    def vandal(value):
        value.clear()
        raise KeyError("gone")

    checked = axibench.custom_format("checked", json.dumps, json.loads)
    careless = axibench.custom_format("careless", json.dumps, lambda text: json.loads(text.replace("true", "1")))
    report = axibench.compare({"a": True}, formats=[vandal, repr, checked, careless, "json"])
    assert by(report, "formats", "format", "fidelity") == {
        "vandal": "unsupported",
        "repr": "unchecked",
        "checked": "lossless",
        "careless": "lossy",
        "json": "lossless",
    }
