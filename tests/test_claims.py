import json

import pytest

from axibench import claims
from axibench.claims.catalogue import POST, Claim
from axibench.claims.verdicts import judge
from tests.support import ROOT, cli, needs_claude

RESULTS = ROOT / "results"


@needs_claude
def test_the_committed_study_is_not_stale(tmp_path):
    assert cli("study", "-o", tmp_path / "out").returncode == 0
    fresh, committed = (json.loads((folder / "study.json").read_text()) for folder in (tmp_path / "out", RESULTS))
    assert fresh["tables"] == committed["tables"], "run `axibench study -o results/`"
    page = (tmp_path / "out" / "README.md").read_text("utf-8")
    assert page == (RESULTS / "README.md").read_text("utf-8") and POST in page
    assert {path.name for path in (tmp_path / "out").glob("*.png")} == {path.name for path in RESULTS.glob("*.png")}


def test_without_ctok_it_says_what_is_missing(monkeypatch):
    monkeypatch.setattr("axibench.tokenizers.claude.available", lambda: False)
    report = claims.study()
    assert {row["claude"] for row in report.tables["claims"]} == {None} and "3.12" in report.findings["not_measured"]


@pytest.mark.parametrize(
    ("unit", "figures", "otherwise", "verdict"),
    [
        ("%", (9, 11), None, ("holds", "")),
        ("%", (9, 20), None, ("holds with conditions", "on o200k only")),
        ("tokens", (9, 20), None, ("holds", "")),
        ("%", (20, 20), lambda _: 10, ("holds with conditions", "if so")),
        ("%", (20, 20), lambda _: 30, ("does not hold", "")),
    ],
)
def test_a_verdict_follows_from_the_tolerance(unit, figures, otherwise, verdict):
    claim = Claim("", "", 10, unit, 1, lambda figure: figure, "if so", otherwise)
    judged = judge(claim, dict(zip(("o200k", "claude"), figures, strict=True)))
    assert (judged.verdict, judged.condition) == verdict
