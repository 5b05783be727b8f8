"""The files in tests/stored were written by release 0.1.0, and are never regenerated."""

import csv
import io
import json

import pytest

import axibench
from axibench.reports.terminal import Screen
from tests.support import ROOT

STORED = ROOT / "tests" / "stored"
# Each stored result, with the plots that 0.1.0 drew of it.
PLOTS = {
    "audit": ["tokens"],
    "check": ["tokens"],
    "compare": ["formats"],
    "compare-many": ["totals", "payloads"],
    "compare-sweep": ["rows", "formats"],
    "count": ["tokens"],
    "disclosure": ["strategies", "tree"],
    "disclosure-mcp": ["strategies", "tree"],
    "generate": [],
    "profile": ["fields", "waterfall", "syntax"],
    "profile-text": ["waterfall", "syntax"],
    "session": ["context", "commands"],
    "study": [],
}


def load(path):
    return json.loads(path.read_text("utf-8"))


@pytest.mark.parametrize("name", PLOTS)
def test_a_result_opens_whole_and_in_every_form(name):
    path = STORED / "results-1" / f"{name}.json"
    saved, report = load(path), axibench.report(path)
    assert saved.items() <= report.to_dict().items()
    assert report.ok == (name != "audit")
    for table, rows in saved["tables"].items():
        assert len(list(csv.DictReader(io.StringIO(report.to_csv(table))))) == len(rows)
    lines = sum(len(rows) for rows in saved["tables"].values())
    assert Screen(120, colour=False).render(report.result, full=True).count("\n") >= lines
    assert report.to_markdown(full=True).count("\n|") >= lines
    assert set(PLOTS[name]) <= set(report.plots)
    page = report.to_html()
    assert "<table" in page and page.count("<img") == len(report.plots)


@pytest.mark.parametrize("name", ["surface-1.json", "surface-mcp-1.json"])
def test_a_surface_opens_whole(name, tmp_path):
    axibench.disclosure(STORED / name, save=tmp_path / "again.json")
    old, new = load(STORED / name)["commands"], load(tmp_path / "again.json")["commands"]
    assert all(before.items() <= after.items() for before, after in zip(old, new, strict=True))


def test_a_snapshot_still_passes():
    assert axibench.check(STORED).ok
