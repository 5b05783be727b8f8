import json
import statistics

import pytest

import axibench
from axibench.analyses import intervals
from tests.support import CAPTURED, CORPUS, SHARED, by, cli_json, needs_claude, needs_shared

PUBLISHED = {
    "json": (-25.8, -35.5, -38.2),
    "json-pretty": (-59.6, -64.1, -65.5),
    "yaml": (-40.3, -49.7, -52.4),
    "toml": (-41.0, -51.4, -54.1),
    "markdown": (-16.4, -8.3, -5.5),
    "markdown-list": (39.4, 8.8, 2.4),
    "csv": (31.4, 21.5, 19.2),
}


@needs_shared
@pytest.mark.parametrize(
    ("folder", "answers"), [("study", "study/expected.json"), ("corpus/payloads", "corpus/payload-tokens.json")]
)
def test_published_counts(folder, answers):
    for name, expected in json.loads((SHARED / answers).read_text()).items():
        assert by(axibench.compare(SHARED / folder / name, formats=list(expected)), "formats", "format") == expected, (
            name
        )


@needs_shared
def test_every_corpus_payload_is_read_and_toon_mostly_loses():
    assert "skipped" not in axibench.compare(CORPUS / "payloads").result.about
    names = json.loads((CORPUS / "payload-tokens.json").read_text())
    (totals,) = axibench.compare([CORPUS / "payloads" / name for name in names], formats="toon").tables["totals"]
    assert (totals["wins"], totals["ties"], totals["losses"]) == (6, 3, 19)


@needs_shared
@needs_claude
def test_the_order_on_claude_differs():
    report = axibench.compare(
        SHARED / "study/detail.json", formats="json,toon", tokenizers="o200k,claude-legacy,claude"
    )
    assert [row["tokens"] for row in report.tables["formats"]] == [76, 85, 83, 92, 122, 123]
    assert "differs between o200k and claude" in report.findings["order"]
    assert {row["other_tokenizer"] for row in report.tables["order_changes"]} == {"claude"}


@pytest.mark.parametrize(("column", "rows", "repeats", "points"), [(0, 3, 20, 6), (1, 15, 1, 4), (2, 1000, 1, 4)])
def test_the_list_reproduces_the_studys_table(column, rows, repeats, points):
    found = by(axibench.compare(dataset="list", rows=rows, repeats=repeats), "formats", "format", "toon_change")
    assert {name: found[name] for name in PUBLISHED} == pytest.approx(
        {name: figures[column] for name, figures in PUBLISHED.items()}, abs=points
    )


def test_a_crossover_is_where_the_order_turns():
    report = axibench.compare(dataset="list", rows="3,100", formats="csv,markdown-list,toon")
    (turn,) = report.tables["crossovers"]
    before, after = (
        by(axibench.compare(dataset="list", rows=turn["rows"] + step), "formats", "format") for step in (-1, 0)
    )
    assert before["markdown-list"] <= before["csv"] and after["csv"] < after["markdown-list"]
    assert [round(row["share"]) for row in report.tables["toon_header"]] == [23, 1]


def test_repeats_give_paired_intervals_and_ties():
    report = axibench.compare(dataset="list", rows=3, repeats=5, formats="toon,markdown-kv")
    draws = [by(axibench.compare(dataset="list", rows=3, seed=seed), "formats", "format") for seed in range(5)]
    changes = [100 * (draw["toon"] / draw["json"] - 1) for draw in draws]
    margin = 2.776 * statistics.stdev(changes) / 5**0.5
    toon, tied = report.tables["formats"]
    assert (toon["low"], toon["high"]) == pytest.approx(
        (statistics.mean(changes) - margin, statistics.mean(changes) + margin), abs=0.01
    )
    assert (toon["tie"], tied["tie"]) == (False, True)


@pytest.mark.parametrize(("freedom", "quantile"), [(11, 2.201), (19, 2.093), (60, 2.000), (1000, 1.962)])
def test_t_against_a_printed_table(freedom, quantile):
    assert intervals.t_quantile(freedom) == pytest.approx(quantile, abs=0.001)


def test_the_closing_lines():
    report = axibench.compare(
        CAPTURED / "pip-list.json", formats="json,toon,markdown-list,as-given", baseline="as-given"
    )
    tokens = by(report, "formats", "format")
    assert list(tokens.values()) == sorted(tokens.values())
    assert report.findings["cheapest_lossless"].startswith(
        f"toon, {tokens['toon']:,} tokens, saves {tokens['as-given'] - tokens['toon']:,}"
    )
    assert "markdown-list" in report.findings["cheaper"][0] and "field names" in report.findings["cheaper"][0]
    assert by(report, "formats", "format", "change")["as-given"] == 0


def test_cuts_are_reported_apart_from_formats():
    report = axibench.compare(CAPTURED / "ruff-check.json", fields="code,message")
    (cuts,) = report.tables["cuts"]
    assert "as-given" not in by(report, "formats", "format")
    assert cuts["kept"] == by(report, "formats", "format")["json"] < cuts["whole"] < cuts["as_given"]


def test_a_folder_says_what_it_skipped():
    report = axibench.compare(CAPTURED)
    skipped = {line.partition(":")[0] for line in report.result.about["skipped"]}
    assert "pytest-v.txt" in skipped and "pip-list.json" not in skipped and "what_if" not in report.tables
    assert all(row["wins"] + row["ties"] + row["losses"] == row["payloads"] for row in report.tables["totals"])


def test_a_large_payload_across_processes_counts_as_tiktoken_does(write, o200k):
    value = axibench.generate("list", rows=12_000, language="ja")
    rows = cli_json("compare", write("big.json", json.dumps(value)), "-f", "json,toon,yaml,toml,csv")["tables"][
        "formats"
    ]
    assert {row["format"]: row["tokens"] for row in rows} == {
        name: o200k(axibench.encode(value, name)) for name in ("json", "toon", "yaml", "toml", "csv")
    }
    assert [row["fidelity"] for row in rows].count("lossless") == 4


def test_a_float_printed_in_full_is_not_a_loss():
    text = '{"a": 0.10000000000000001, "b": 1.500000000000000000000, "c": "0.123456789012345678901"}'
    assert {row["fidelity"] for row in axibench.compare(text=text, formats="json").tables["formats"]} == {"lossless"}
