import json
import random

import pytest

from axibench.analyses import paired
from axibench.model.findings.paired import Verdict
from tests.support import CORPUS, needs_shared


def means(file, group, name, unit, measure):
    rows = map(json.loads, (CORPUS / "trials" / file).read_text("utf-8").splitlines())
    return paired.unit_means((row[unit], row[measure]) for row in rows if row[group] == name)


def github(condition, measure):
    return means("axi-github.jsonl", "condition", condition, "task", measure)


def figures(found, digits):
    return [round(value, digits) for value in found[1:4]]


def units(*values):
    return dict(enumerate(values))


@needs_shared
@pytest.mark.parametrize(
    ("baseline", "expected", "verdict"),
    [
        ("json-compact", [3.3, 1.1, 5.5], Verdict.HIGHER),
        ("json-pretty", [0.8, -1.3, 3.0], Verdict.INCONCLUSIVE),
        ("csv", [0.9, -2.1, 3.9], Verdict.INCONCLUSIVE),
    ],
)
def test_toons_published_answers(baseline, expected, verdict):
    sides = [means("toon-answers.jsonl", "format", name, "question", "correct") for name in ("toon", baseline)]
    found = paired.success_difference(*sides)
    assert (figures(found, 1), found.verdict) == (expected, verdict)


@needs_shared
@pytest.mark.parametrize(
    ("condition", "averages", "success", "usd"),
    [
        ("cli", [0.859, 0.0539, 3.2, 17.4], [-14.1, -31.5, 3.2], [0.0038, -0.0013, 0.0088]),
        ("mcp-no-toolsearch", [0.871, 0.1481, 5.6, 34.2], [-12.9, -27.5, 1.6], [0.0979, 0.0079, 0.1879]),
        ("mcp-with-toolsearch", [0.824, 0.1465, 8.0, 41.1], [-17.6, -35.8, 0.5], [0.0963, 0.0041, 0.1885]),
        ("mcp-with-code-mode", [0.835, 0.1005, 7.4, 43.4], [-16.5, -35.4, 2.5], [0.0503, 0.0265, 0.0741]),
    ],
)
def test_axis_published_runs(condition, averages, success, usd):
    digits = {"success": 3, "usd": 4, "turns": 1, "seconds": 1}
    assert [round(sum(github(condition, name).values()) / 17, digits[name]) for name in digits] == averages
    assert figures(paired.success_difference(github(condition, "success"), github("axi", "success")), 1) == success
    assert figures(paired.difference(github(condition, "usd"), github("axi", "usd")), 4) == usd


@needs_shared
def test_axis_cost_ratio():
    assert figures(paired.ratio(github("mcp-no-toolsearch", "usd"), github("axi", "usd")), 2) == [2.11, 1.46, 3.04]


def test_repeats_are_averaged_and_only_shared_units_are_paired():
    condition = paired.unit_means([("a", 1), ("a", 3), ("b", 4), ("c", 6), ("alone", 99)])
    found = paired.difference(condition, {"a": 1, "b": 2, "c": 3, "other": 0})
    assert (found.pairs, figures(found, 2), found.verdict) == (3, [2, -0.48, 4.48], Verdict.INCONCLUSIVE)
    assert paired.difference(condition, {}) is None


def test_a_ratio_is_geometric_and_leaves_out_zeros():
    found = paired.ratio(units(2, 4, 8, 0), units(1, 1, 1, 1))
    assert (found.pairs, figures(found, 1)) == (3, [4, 0.7, 22.4])


def test_identical_results_leave_a_loss_possible():
    same = units(*[1] * 20)
    assert figures(paired.success_difference(same, same), 1) == [0, -16.8, 16.8]  # Clopper-Pearson, for 0 of 20
    assert paired.possible_loss(same, same) == pytest.approx(16.8, abs=0.05)


@pytest.mark.parametrize("compare", [paired.difference, paired.success_difference])
@pytest.mark.parametrize(("count", "verdict"), [(1, "inconclusive"), (5, "inconclusive"), (6, "lower")])
def test_equal_differences_are_judged_as_a_sign_test_would(compare, count, verdict):
    assert compare(units(*[0] * count), units(*[1] * count)).verdict == verdict


@pytest.mark.parametrize(("count", "lost", "gained"), [(10, 0.3, 0), (20, 0.14, 0), (50, 0.1, 0.02), (100, 0.05, 0)])
def test_the_possible_loss_covers_the_true_one(count, lost, gained):
    chance, covered = random.Random(count), 0
    for _ in range(500):
        draws = [chance.random() for _ in range(count)]
        sides = units(*(draw >= lost for draw in draws)), units(*(draw < 1 - gained for draw in draws))
        covered += paired.possible_loss(*sides) >= 100 * (lost - gained)
    assert covered >= 0.95 * 500


def test_a_detectable_difference_is_found_four_times_in_five():
    chance, count, found = random.Random(1), 310, 0
    assert paired.detectable_difference(count) == pytest.approx(5, abs=0.05)
    for _ in range(400):
        draws = [chance.random() for _ in range(count)]
        sides = units(*(draw >= 0.075 for draw in draws)), units(*(draw < 0.975 for draw in draws))
        found += paired.success_difference(*sides).verdict is Verdict.LOWER
    assert 0.75 < found / 400 < 0.88
    assert paired.detectable_difference(5) is None
