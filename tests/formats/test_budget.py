"""Large payloads in little memory: the same texts and verdicts, or a refusal that says why."""

import json
import random
import sys
from functools import cache

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import axibench
from axibench import formats
from axibench.analyses.matrix import render
from axibench.formats import budget, pieces
from axibench.formats.base import Document, Room
from axibench.formats.delimited import reader as delimited
from axibench.formats.extent import extent_of
from axibench.formats.round_trip import by_decoding
from axibench.model import memory
from axibench.tokenizers import claude_segments, openai

words = st.sampled_from(["k", "kk", "", "1e5", "a: b", "two\nlines", "🙂", "word " * 30, "x" * 130])
values = st.recursive(
    st.none() | st.integers(-9, 9) | words,
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(words, inner, max_size=5),
    max_leaves=30,
)


def nested(value, depth):
    for _ in range(depth):
        value = {"a": value}
    return value


@cache
def bulk_counter(name):
    counter = openai.Counter(name)
    counter.expect(10**9)
    return counter


def rows_by_format(report):
    return {row["format"]: row for row in report.tables["formats"]}


@settings(max_examples=150, derandomize=True)
@given(values, st.integers(1, 6), st.sampled_from(["yaml", "yaml-folded"]))
def test_yaml_written_in_pieces_is_the_same_text(value, size, name):
    whole = formats.resolve(name).encode(Document(value))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "PIECE", size)
        assert formats.resolve(name).encode(Document(value)) == whole
    assert yaml.safe_load(whole) == value


def test_no_piece_is_large_however_deep_the_bulk_lies(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE", 50)
    value = {"features": [{"id": 1}, {"ring": [[[n, -n] for n in range(500)]]}]}
    found = [piece.value for piece in pieces.pieces(value)]
    assert max(Document(each).census.nodes for each in found) <= 55
    rings = [each["features"][0]["ring"][0] for each in found[1:]]
    assert [point for ring in rings for point in ring] == value["features"][1]["ring"][0]


def test_a_check_in_pieces_finds_the_one_changed_value_and_never_decodes_the_whole(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE", 50)
    lengths = []

    def decode(text):
        lengths.append(len(text))
        return json.loads(text.replace("777", "778"))

    document = Document({"a": {"b": list(range(1000))}})
    document.room = Room(free=0, share=0, value=1)
    _, text, verdict = render(document, formats.resolve("json")._replace(losses=by_decoding(decode)))
    assert (verdict.fidelity, verdict.losses) == ("lossy", ("values",))
    assert max(lengths) < len(text) / 10


@pytest.mark.parametrize("name", ["json", "json-pretty", "yaml", "toon", "toml", "plain"])
@pytest.mark.parametrize(
    "value",
    [
        nested(list(range(3000)), 60),
        nested([{"x": n, "y": [n]} for n in range(500)], 40),
        {"k" * 500: {str(n): {"v": n} for n in range(500)}},
    ],
    ids=["deep list", "deep rows", "long key"],
)
def test_the_length_of_a_text_is_foreseen(value, name):
    form, document = formats.resolve(name), Document(value)
    extent = extent_of(document)
    foreseen = extent.characters + extent.indentation[form.appetite.indentation]
    assert 0.7 < foreseen / len(form.encode(document)) < 2


def test_only_the_formats_that_cannot_be_afforded_are_refused(monkeypatch):
    text = json.dumps(nested([0] * 20_000, 60))
    free = rows_by_format(axibench.compare(text=text))
    monkeypatch.setattr(budget, "_LEAST_ROOM", 0)
    monkeypatch.setattr(budget, "MODEST_MEMORY", budget._PROGRAM + 4 * memory.MB)
    tight = rows_by_format(axibench.compare(text=text))
    assert {name for name in free if tight[name] != free[name]} == {"json-pretty", "yaml"}
    assert tight["yaml"]["fidelity"] == "unsupported"
    assert "MB of memory, over the limit" in tight["yaml"]["loses"]


def test_a_value_that_cannot_fit_is_refused_before_it_is_read(monkeypatch):
    monkeypatch.setattr(memory, "MODEST_PAYLOAD", 0)
    monkeypatch.setattr(memory, "VALUE_MEMORY", memory.MB)
    lists = json.dumps([[]] * 20_000)
    with pytest.raises(axibench.AxibenchError, match="over the limit of 1 MB"):
        axibench.compare(text=lists)
    assert json.loads(axibench.encode(text=json.dumps([lists]), format="json")) == [lists]


@pytest.mark.parametrize("name", ["o200k", "cl100k"])
@pytest.mark.parametrize("parts", [["[],"], ["{},", "[],", '"",'], ["a"], list("etaoinshr"), ["[\n  ", "], ", "/\n "]])
def test_a_long_run_counted_in_windows_has_the_same_tokens(name, parts, monkeypatch):
    text = "é " + "".join(random.Random(0).choices(parts, k=40_000)) + "'s end"
    counter = bulk_counter(name)
    whole = list(counter._at_once(text))
    monkeypatch.setattr(openai, "_CHUNK", 5000)
    monkeypatch.setattr(openai, "LONGEST_RUN", 20_000)
    assert [token for tokens in counter._bulk_tokens(text) for token in tokens] == whole


def test_claudes_segments_are_the_same_in_batches(monkeypatch):
    text = "".join(random.Random(0).choices([*"ab1 '\n,é\r", "'s", "ll"], k=5000))
    monkeypatch.setattr(claude_segments, "_BATCH", 5)
    assert [each for batch in claude_segments._segments(text) for each in batch] == claude_segments._SEGMENT.findall(
        text
    )


def test_a_long_table_holds_equal_rows_once_and_writes_them_all(monkeypatch):
    text = "n\n" + "1\n1.0\n-0.0\n0.0\n" * 5
    apart = {
        name: formats.resolve(name).encode(Document(delimited.read(text, ",").rows())) for name in ("json", "yaml")
    }
    monkeypatch.setattr(delimited, "_MANY_ROWS", 3)
    rows = delimited.read(text, ",").rows()
    assert len(set(map(id, rows))) == 4
    assert extent_of(Document(rows)).repeated == 16 * (sys.getsizeof(rows[0]) + 8)
    assert {name: formats.resolve(name).encode(Document(rows)) for name in apart} == apart
