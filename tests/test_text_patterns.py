"""Line patterns in `profile` and `check`."""

import json
import random

import pytest

import axibench


def run_of(tests):
    lines = [f"tests/test_{at % 3}.py::test_case_{at} PASSED   [{at}%]" for at in range(tests)]
    return "\n".join(["The run starts here, é", "", *lines, "All of it went well."])


def rows(report, table):
    return report.result.tables[table].rows


@pytest.mark.parametrize("tokenizer", ["o200k", "cl100k", "claude"])
def test_patterns_come_first_and_add_up(tokenizer):
    report = axibench.profile(text=run_of(27), tokenizers=tokenizer)
    found = rows(report, "patterns")
    assert report.result.views[0].table == "patterns"
    assert (found[0]["pattern"], found[0]["lines"]) == ("<path>::<name> PASSED [<n>%]", 27)
    assert (
        sum(row["tokens"] for row in found)
        == rows(axibench.count(text=run_of(27), tokenizers=tokenizer), "counts")[0]["tokens"]
    )


def test_old_against_new(tmp_path):
    (tmp_path / "old").write_text(run_of(5))
    (tmp_path / "new").write_text(run_of(9) + "\nThat took a while.")
    report = axibench.profile(tmp_path / "old", tmp_path / "new")
    changes, (totals,) = rows(report, "pattern_changes"), rows(report, "totals")
    assert [(row["status"], row["old_lines"], row["new_lines"]) for row in changes] == [("grew", 5, 9), ("came", 0, 1)]
    assert sum(row["delta"] for row in changes) == totals["new"] - totals["old"]


def test_no_part_of_a_secret_is_shown(monkeypatch):
    monkeypatch.setenv("APP_PASSWORD", "-".join(["correct", "h0rse", "staple"]))
    key = "\n".join(f"-----{edge} PRIVATE KEY-----" for edge in ("BEGIN", "END")).replace("\n", "\nshorttail\n")
    text = f"It signs in with correct-h0rse-staple\nand password=swordfish\n{key}\nand ends"
    shown = json.dumps(rows(axibench.profile(text=text, format="text"), "patterns"))
    assert not [word for word in ("staple", "swordfish", "shorttail") if word in shown]


@pytest.fixture
def scenario(tmp_path):
    (tmp_path / "axibench.toml").write_text(
        'snapshot = "snap.json"\n[[scenario]]\nname = "run"\nkind = "detail"\nfile = "out.txt"\n'
    )
    return tmp_path


def test_check_names_the_pattern_that_grew(scenario):
    (scenario / "out.txt").write_text(run_of(5))
    axibench.check(scenario, update=True)
    assert "PASSED" not in (scenario / "snap.json").read_text()
    (scenario / "out.txt").write_text(run_of(20))
    (budget,) = rows(axibench.check(scenario), "budgets")
    assert "pattern `<path>::<name> PASSED [<n>%]` grew" in budget["cause"]


def test_a_snapshot_of_unique_lines_is_small(scenario):
    draw = random.Random(1)
    words = ["".join(draw.choices("ghijklmnop", k=5)) for _ in range(300)]
    text = "\n".join(" ".join(draw.choices(words, k=draw.randint(4, 9))) for _ in range(2000))
    (scenario / "out.txt").write_text(text)
    axibench.check(scenario, update=True)
    assert (scenario / "snap.json").stat().st_size < 1500
    (scenario / "out.txt").write_text(text + "\nretrying in 5s" * 900)
    (budget,) = rows(axibench.check(scenario), "budgets")
    assert "pattern `retrying in <n>` grew, at least +" in budget["cause"]


def test_a_text_snapshot_of_schema_1_holds_a_table(scenario):
    text = "NAME    READY   STATUS\nweb     1/1     Running\ndb      0/1     Pending\ncache   1/1     Running"
    (scenario / "out.txt").write_text(text)
    tokens = rows(axibench.count(text=text), "counts")[0]["tokens"]
    saved = {"run": {"tokens": tokens, "parts": {"(lines)": tokens - 8, "(padding)": 8}}}
    (scenario / "snap.json").write_text(
        json.dumps({"schema": 1, "kind": "snapshot", "tokenizer": "o200k", "scenarios": saved})
    )
    (budget,) = rows(axibench.check(scenario), "budgets")
    assert (budget["status"], budget["cause"]) == ("pass", "")
