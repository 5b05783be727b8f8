"""`trial --runs FILE`, with no configuration."""

import json

import pytest

from tests.support import CORPUS, cli, cli_json, needs_shared

AXI_RUNS = CORPUS / "trials" / "axi-github.jsonl"
# Success, dollars, turns and seconds, as AXI published them.
MEANS = {
    "axi": "100.0 0.0502 3.0 15.7",
    "cli": "85.9 0.0539 3.2 17.4",
    "mcp-no-toolsearch": "87.1 0.1481 5.6 34.2",
    "mcp-with-toolsearch": "82.4 0.1465 8.0 41.1",
    "mcp-with-code-mode": "83.5 0.1005 7.4 43.4",
}
# Against axi, worked out apart from this code.
SUCCESS_GAPS = {
    "cli": "-14.1 -31.5 3.2 inconclusive",
    "mcp-no-toolsearch": "-12.9 -27.5 1.6 inconclusive",
    "mcp-with-toolsearch": "-17.6 -35.8 0.5 inconclusive",
    "mcp-with-code-mode": "-16.5 -35.4 2.5 inconclusive",
}
USD_GAPS = {
    "cli": "0.0038 -0.0013 0.0088 inconclusive",
    "mcp-no-toolsearch": "0.0979 0.0079 0.1879 higher",
    "mcp-with-toolsearch": "0.0963 0.0041 0.1885 higher",
    "mcp-with-code-mode": "0.0503 0.0265 0.0741 higher",
}


@pytest.fixture
def runs(write):
    lines = [
        {"task": task, "condition": condition, "repeat": 1, "success": 1, "usd": usd, "turns": 2, "seconds": 3}
        for task in "abc"
        for condition, usd in [("old", 0.2), ("new", 0.1)]
    ]
    return write("runs.jsonl", "\n".join(map(json.dumps, lines)))


@needs_shared
def test_axis_published_runs():
    tables = cli_json("trial", "--runs", AXI_RUNS, "--baseline", "axi")["tables"]

    def shown(table, form, measure=None):
        return {row["condition"]: form.format(**row) for row in tables[table] if row.get("measure") == measure}

    assert shown("conditions", "{success:.1f} {usd:.4f} {turns:.1f} {seconds:.1f}") == MEANS
    assert shown("differences", "{difference:.1f} {low:.1f} {high:.1f} {verdict}", "success") == SUCCESS_GAPS
    assert shown("differences", "{difference:.4f} {low:.4f} {high:.4f} {verdict}", "usd") == USD_GAPS
    assert shown("cost_ratios", "{ratio:.2f} {low:.2f} {high:.2f}")["mcp-no-toolsearch"] == "2.11 1.46 3.04"


def test_it_reports_and_leaves_the_file_alone(runs, tmp_path):
    before = runs.read_bytes()
    done = cli("trial", "--runs", runs, cwd=tmp_path)
    assert done.returncode == 0
    assert "new against old: success is inconclusive" in done.stdout
    assert cli("trial", "--runs", runs, "-o", runs, cwd=tmp_path).returncode != 0
    assert runs.read_bytes() == before


def test_a_missing_file_is_not_made(tmp_path):
    done = cli("trial", "--runs", "absent.jsonl", cwd=tmp_path)
    assert done.returncode == 1
    assert "absent.jsonl" in done.stdout
    assert not (tmp_path / "absent.jsonl").exists()
