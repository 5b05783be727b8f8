"""What a session report shows first, and what it plots."""

import json
import shlex

import pytest

import axibench
from axibench.model.errors import AxibenchError
from axibench.reports.terminal import Screen
from tests.logs import assistant, claude_log, lines
from tests.support import cli

PROSE = "\n".join(f"step {number} of the build went well" for number in range(400))
DATA = json.dumps([{"id": number, "state": "open"} for number in range(200)], indent=2)


@pytest.fixture
def logs(write):
    for session in ("s1", "s2"):
        steps = [(f"tool{number}", f"{session} {number}\n{PROSE}") for number in range(7)]
        log = write(f"logs/{session}.jsonl", lines(claude_log([*steps, ("gh api", "[1]")], session, growth=5000)))
    return log.parent


def shown(report):
    return {view.table: view.limit for view in report.result.views}


def test_the_first_screen_is_the_bill_the_top_commands_and_three_actions(logs):
    report = axibench.session(logs)
    assert list(shown(report)) == ["totals", "bill", "commands", "actions"]
    assert shown(report)["actions"] == 3
    assert "best_lossless_format" not in report.findings
    assert max(map(len, Screen(80, colour=False).render(report.result).splitlines())) <= 80
    assert len(repr(report).splitlines()) < 35


def test_formats_are_shown_where_they_matter_or_are_asked_for(logs, write):
    data = write("data.jsonl", lines(claude_log([("gh api", DATA)], growth=5000)))
    for report in (axibench.session(data), axibench.session(logs, formats="toon"), axibench.session(length=3)):
        assert "savings" in shown(report)
        assert "best_lossless_format" in report.findings


def test_each_next_step_works(logs):
    steps = [step.purpose for step in axibench.session(logs).result.next_steps]
    tables, one = (cli("session", logs, *shlex.split(step)[1:3]).stdout for step in steps)
    assert "sessions[2]{" in tables and "days[9]{" in tables and "totals[" not in tables
    assert "session: s1" in one and "--calls" in one


def test_a_table_that_was_asked_for_says_that_it_is_empty(logs):
    assert "hints: none" in repr(axibench.session(logs, show="hints"))


def test_an_unknown_table_is_refused(logs):
    with pytest.raises(AxibenchError, match="sesions"):
        axibench.session(logs, show="sesions")


def test_the_window_marks_a_miss_and_a_compaction(write):
    usages = [(0, 50_000), (50_000, 10_000), (0, 61_000), (61_000, 1000), (0, 20_000), (20_000, 1000)]
    records = [assistant(f"m{at}", [], read, written) for at, (read, written) in enumerate(usages)]
    (axes,) = axibench.session(write("a.jsonl", lines(records))).plot("window").axes
    marks = {each.get_label(): each for each in (*axes.lines, *axes.collections)}
    assert 3 in marks["cache miss"].get_xdata()
    assert [segment[0][0] for segment in marks["compaction"].get_segments()] == [4.5]
    assert "62,000" in axes.get_title()


@pytest.mark.filterwarnings("error")
def test_every_plot_is_drawn(logs):
    report = axibench.session({"both": logs, "one": logs / "s1.jsonl"})
    assert report.plots == ["conditions", "bill", "window", "days", "context", "commands"]
    assert report.to_html().count("<img") == len(report.plots)


def test_a_result_without_the_newer_tables_keeps_its_plots(logs, write):
    saved = axibench.session(logs).to_dict()
    saved["tables"] = {name: saved["tables"][name] for name in ("totals", "commands", "savings", "timeline")}
    report = axibench.report(write("old.json", json.dumps({**saved, "views": []})))
    assert report.plots == ["context", "commands"]
    assert all(report.plot(name).axes[0].get_title() for name in report.plots)
