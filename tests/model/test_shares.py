import random

from axibench.model.columns import share


def test_a_share_is_shown_as_if_it_had_been_rounded_once():
    dice = random.Random(16)
    for _ in range(2000):
        part, whole = dice.randrange(10**5), dice.randrange(1, 10**5)
        exact, kept = 100 * part / whole, share(part, whole)
        assert [f"{kept:.{digits}f}" for digits in (0, 1, 2)] == [f"{exact:.{digits}f}" for digits in (0, 1, 2)]


def test_most_shares_have_two_decimals():
    assert share(1, 3) == 33.33
