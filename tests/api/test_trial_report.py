"""The report of a trial, from runs in a file."""

import json
import random
from math import exp, log, sqrt
from statistics import fmean, stdev

import pytest

from axibench.api.trial_report import report_runs, report_saved
from axibench.model.errors import AxibenchError, UsageError
from axibench.model.trial import TrialRun
from axibench.reports import plots
from axibench.reports.agent import render
from axibench.reports.saved import from_document, to_document

T_NINE = 2.262157  # Student's t at 97.5%, with nine degrees of freedom


def run(task="a", condition="old", repeat=1, success=True, **more):
    return {"task": task, "condition": condition, "repeat": repeat, "success": success, **more}


def ours(key, **more):
    return {"axibench": "trial", "schema": 1, "key": key, **run(**more)}


@pytest.fixture
def report(tmp_path):
    def of(*lines, baseline=None):
        path = tmp_path / "runs.jsonl"
        path.write_text("".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines))
        return report_saved(str(path), baseline)

    return of


def rows(result, table, **wanted):
    return [row for row in result.tables[table].rows if wanted.items() <= row.items()]


def warnings(result):
    return "\n".join(result.findings.get("warnings", []))


def test_differences_and_the_ratio_are_t_intervals_over_task_means(report):
    draw = random.Random(1)
    costs = {
        (task, condition): [draw.uniform(0.01, 0.2) for _ in range(draw.randint(1, 4))]
        for task in range(10)
        for condition in ("old", "new")
    }
    result = report(*(run(*cell, n, usd=usd) for cell, each in costs.items() for n, usd in enumerate(each)))
    old, new = ([fmean(costs[task, condition]) for task in range(10)] for condition in ("old", "new"))

    def interval(gaps):
        margin = T_NINE * stdev(gaps) / sqrt(10)
        return [fmean(gaps), fmean(gaps) - margin, fmean(gaps) + margin]

    (gap,), (ratio,) = rows(result, "differences", measure="usd"), rows(result, "cost_ratios")
    pairs = list(zip(new, old, strict=True))
    assert [gap["difference"], gap["low"], gap["high"]] == pytest.approx(interval([a - b for a, b in pairs]), abs=1e-5)
    expected = [exp(bound) for bound in interval([log(a / b) for a, b in pairs])]
    assert [ratio["ratio"], ratio["low"], ratio["high"]] == pytest.approx(expected, abs=1e-3)
    assert [row["usd"] for row in rows(result, "conditions")] == pytest.approx([fmean(old), fmean(new)], abs=1e-6)


def test_many_repeats_of_one_task_decide_nothing(report):
    result = report(*(run("a", name, n, name == "new") for name in ("old", "new") for n in range(50)))
    (gap,) = rows(result, "differences")
    assert (gap["pairs"], gap["difference"], gap["verdict"]) == (1, 100, "inconclusive")
    assert "success is inconclusive" in result.findings["verdicts"][0]
    assert "only 1 task," in warnings(result)


def test_a_clear_difference_on_enough_tasks_has_no_warning(report):
    lines = [run(task, "old", 1, task % 2, usd=0.2 + task / 100, turns=4, seconds=9) for task in range(20)]
    lines += [run(task, "new", 1, 1, usd=0.1, turns=4, seconds=9) for task in range(20)]
    result = report(*lines)
    assert [row["verdict"] for row in rows(result, "differences")] == [
        "higher",
        "lower",
        "inconclusive",
        "inconclusive",
    ]
    assert "success is higher, +50.0 points" in result.findings["verdicts"][0]
    assert "cost is lower, -$0.1950" in result.findings["verdicts"][0]
    assert not warnings(result)
    assert rows(report(*lines, baseline="new"), "differences", condition="old")[0]["difference"] == -50


def test_errors_are_in_no_figure_and_a_retry_replaces_one(report):
    result = report(
        run(success=None, error="lost"),
        run(usd=1),
        run("b", success=False, usd=9, error="the check crashed"),
        run("a", "new", success=None),
    )
    old, new = rows(result, "conditions")
    assert (old["runs"], old["errors"], old["success"], old["usd"]) == (1, 1, 100, 1)
    assert (new["runs"], new["errors"], new["success"]) == (0, 1, None)
    assert [row["error"] for row in rows(result, "errors")] == ["the check crashed", "it was not graded"]
    assert "cannot be compared" in result.findings["verdicts"][0]


def test_only_shared_tasks_are_paired(report):
    result = report(run("a", usd=1), run("b", usd=50), run("a", "new", usd=2))
    assert rows(result, "differences", measure="usd")[0]["difference"] == 1
    assert "new lacks 1 of 2 tasks (b)" in warnings(result)


def test_unknown_dollars_are_not_zero(report):
    result = report(run(usd=2), run(repeat=2), run(repeat=3, usd=float("nan")), run(condition="new", usd=None))
    assert [row["usd"] for row in rows(result, "conditions")] == [2, None]
    assert not rows(result, "differences", measure="usd")
    assert "dollars are unknown for 3 of 4 runs" in warnings(result)


def test_counters_are_averaged_and_compared(report):
    counts = [("old", 1, 2), ("old", 2, 3), ("new", 1, 0)]
    result = report(*(run("a", name, repeat, **{"count.help_lookups": n}) for name, repeat, n in counts))
    assert [row["mean"] for row in rows(result, "counters", counter="help_lookups")] == [2.5, 0]
    assert rows(result, "counter_differences", measure="help_lookups")[0]["difference"] == -2.5
    assert "counters[2]{condition,help_lookups}" in render(result)


@pytest.mark.parametrize("line", [run(success=1), run(success=1.0), run(success="True"), run(" a ", repeat="1")])
def test_a_run_counts_once_however_it_is_spelled(report, line):
    result = report(run(), line)
    assert rows(result, "conditions")[0]["runs"] == 1
    assert "1 duplicate line" in warnings(result)


def test_names_that_read_the_same_are_one_and_near_ones_are_pointed_out(report):
    result = report(run("caf\u00e9 a"), run("cafe\u0301\u00a0a", "Old"))
    assert rows(result, "differences")[0]["pairs"] == 1
    assert "old and Old are counted apart" in warnings(result)


def test_lines_without_a_repeat_are_each_a_run(report):
    line = {"task": "a", "condition": "old", "success": 1}
    assert rows(report(line, line), "conditions")[0]["runs"] == 2


def test_our_own_file_keeps_its_baseline_and_its_latest_configuration(report):
    result = report(
        ours("1", condition="new", success=False, baseline="old"),
        {"axibench": "quiz", "schema": 1, "key": "2"},
        ours("3", success=False, halt="turn cap", baseline="old"),
        ours("4", condition="new", baseline="old"),
        ours("5", repeat=2, error="lost"),
        '{"axibench":"trial","sch',
    )
    assert result.about["baseline"] == "old"
    assert [(row["success"], row["capped"]) for row in rows(result, "conditions")] == [(100, 0), (0, 1)]
    assert "1 run that a changed configuration" in warnings(result)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("task,condition", "line 2 is not a JSON object"),
        ({"task": "b", "condition": "old"}, "line 2 has no 'success'"),
        (run(success=False), "lines 1 and 2 give different results"),
        (run("b", success=0.5), "line 2: 'success' is 0.5"),
        (run("b", success="maybe"), "line 2: 'success'"),
        (run(None), "line 2: 'task' is null"),
        (run("b", usd=-1), "line 2: 'usd' is -1"),
        (run("b", usd="1,5"), "line 2: 'usd'"),
        (run("b", seconds=float("inf")), "line 2: 'seconds'"),
        (run("b", turns=10**400), "line 2: 'turns'"),
        (run("b", turns=True), "line 2: 'turns'"),
        (run("b", repeat=[1]), "line 2: 'repeat'"),
    ],
)
def test_a_bad_line_is_named(report, line, cause):
    with pytest.raises(AxibenchError, match=cause):
        report(run(), line)


def test_no_runs_and_an_unknown_baseline_are_refused(report):
    with pytest.raises(AxibenchError, match="holds no runs"):
        report()
    with pytest.raises(UsageError, match="Choose from: old"):
        report(run(), baseline="olde")


def test_a_plan_that_was_cut_short_says_what_it_lacks():
    result = report_runs([TrialRun("b", "new", 0, True)], None, conditions=["old", "new"], tasks=["a", "b"])
    assert result.about["baseline"] == "old"
    assert "old lacks 2 of 2 tasks" in warnings(result)
    assert plots.available(result) == []


@pytest.mark.parametrize(("field", "unit"), [("usd", "dollars"), ("seconds", "seconds")])
def test_a_saved_result_plots_success_against_cost(report, field, unit):
    result = from_document(to_document(report(run(**{field: 2}), run("a", "new", 1, False, **{field: 3}))))
    (axes,) = plots.draw(result).axes
    assert sorted(tuple(line.get_xydata()[0]) for line in axes.lines) == [(2, 100), (3, 0)]
    assert unit in axes.get_xlabel()
    assert plots.draw(result, "differences").axes[0].lines[-1].get_xdata()[0] == -100
