"""Each fast writer against its reference library, and each fidelity claim against a decoder it did not use."""

import csv
import io
import json
import tomllib

import pytest
import tomli_w
import toon
import yaml
from hypothesis import assume, given
from markdown_it import MarkdownIt

import axibench
from axibench import formats
from axibench.analyses.matrix import render
from axibench.formats import pieces, round_trip
from axibench.formats.base import Document
from axibench.formats.json import format as json_format
from axibench.formats.yaml import reader as yaml_reader
from axibench.formats.yaml import writer as yaml_format
from tests.support import CORPUS, flat_rows, needs_shared, typed, values


def written(value, name):
    _, text, verdict = render(Document(value), formats.resolve(name))
    return text, verdict


@given(values)
def test_toon_has_python_toons_bytes(value):
    for name, delimiter in [("toon", ","), ("toon-tab", "\t"), ("toon-pipe", "|")]:
        text, verdict = written(value, name)
        assert text == toon.encode(value, {"delimiter": delimiter})
        comes_back = bool(text) and typed(toon.decode(text)) == typed(value)
        assert (verdict.fidelity == "lossless" or verdict.losses == ("digits",)) == comes_back


@needs_shared
def test_toons_own_fixtures():
    cases = [case for path in CORPUS.glob("toon-spec/*.json") for case in json.loads(path.read_text("utf-8"))["tests"]]
    cases = [case for case in cases if case.get("options", {}).get("indentSize", 2) == 2]
    assert len(cases) > 150
    for case in cases:
        name = {",": "toon", "\t": "toon-tab", "|": "toon-pipe"}[case.get("options", {}).get("delimiter", ",")]
        assert axibench.encode(text=json.dumps(case["input"]), format=name) == case["expected"], case["name"]


@given(values)
def test_orjson_has_the_standard_librarys_bytes(value):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_format, "_ORJSON_FROM", 0)
        assert written(value, "json")[0] == json.dumps(value, separators=(",", ":"), ensure_ascii=False)
        assert written(value, "json-pretty")[0] == json.dumps(value, indent=2, ensure_ascii=False)


@given(values)
def test_yaml_has_pyyamls_bytes_and_means_the_same_in_both_versions(value):
    value = json.loads(json.dumps(value))
    text, verdict = written(value, "yaml")
    assert verdict.fidelity == "lossless"
    assert typed(yaml.safe_load(text)) == typed(yaml_reader.read(text)) == typed(value)
    strings = Document(value).census.strings
    if not any(yaml_format._NUMBER_IN_1_2.fullmatch(each) or max(each, default="") > "\uffff" for each in strings):
        for name, width in [("yaml", 2**31 - 1), ("yaml-folded", 80)]:
            reference = yaml.dump(value, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True, width=width)
            assert written(value, name)[0] == reference.removesuffix("\n")


def test_yaml_is_not_handicapped_by_emoji_nor_misread_for_hashes():
    assert written({"a": "ship 🚀 㐀", "sha": "1234e56"}, "yaml")[0] == "a: ship 🚀 㐀\nsha: '1234e56'"


@given(values | flat_rows.map(lambda rows: {"r": [{"a": str(row), "b": 1.5, "c": True} for row in rows]}))
def test_toml_has_tomli_ws_bytes(value):
    text, verdict = written(value, "toml")
    if text is None:
        assert type(value) is list or type(None) in Document(value).census.types
    else:
        assert text == tomli_w.dumps(value).removesuffix("\n")
        assert verdict.fidelity == ("lossless" if value else "lossy")
        assert typed(tomllib.loads(text)) == typed(value)


@pytest.mark.parametrize("dataset", ["list", "nested", "ragged"])
@pytest.mark.parametrize("name", ["yaml", "toml"])
@pytest.mark.parametrize("rest", [{}, {"kind": "List", "meta": {"page": 1}}, {"help": ["word " * 30] * 5}])
def test_long_lists_are_written_and_checked_in_parts_to_the_same_effect(dataset, name, rest, monkeypatch):
    value = {"total": 40} | axibench.generate(dataset, rows=40) | rest if rest else axibench.generate(dataset, rows=40)
    whole = written(value, name)
    monkeypatch.setattr(round_trip, "_PART", 200)
    monkeypatch.setattr(pieces, "PIECE", 70)
    assert written(value, name) == whole
    assert formats.resolve(name).losses(Document(value | {"more": 1}), whole[0]) == ("fields",)
    value["tasks"][-1]["number"] = -1
    assert formats.resolve(name).losses(Document(value), whole[0]) == ("values",)


@given(flat_rows)
def test_csv_keeps_every_cell_and_is_lossless_only_if_it_reads_back(rows):
    assume("\0" not in json.dumps(rows, ensure_ascii=False).replace("\\u0000", "\0"))
    for name, delimiter in [("csv", ","), ("tsv", "\t")]:
        text, verdict = written(rows, name)
        header, *cells = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        assert header == list(rows[0])
        spelled = [
            [v if type(v) is str else "" if v is None else json.dumps(v) for v in map(row.get, header)] for row in rows
        ]
        assert cells == spelled
        if any(None in row.values() for row in rows):
            assert "nulls" in verdict.losses


@given(flat_rows)
def test_a_markdown_table_keeps_its_shape(rows):
    for name in ("markdown", "markdown-tight"):
        tokens = MarkdownIt().enable("table").parse(written(rows, name)[0])
        assert sum(token.type == "td_open" for token in tokens) == len(rows) * len(rows[0])
