import datetime

import genai_prices
import pytest
from hypothesis import given
from hypothesis import strategies as st

from axibench.analyses import cost
from axibench.analyses.prices import Terms, prices_for
from axibench.model.session import Usage

PRICES = cost.Prices(3, 3.75, 0.3, 15, 6)


@pytest.mark.parametrize("model", ["claude-sonnet-4-5", "claude-opus-4-7", "gpt-5.4"])
@pytest.mark.parametrize("read", [50_000, 400_000])
def test_a_request_costs_what_genai_prices_says(model, read):
    written = 2000 * model.startswith("claude")
    usage = Usage(100, written, read, 300, written // 2)
    theirs = genai_prices.Usage(
        input_tokens=usage.context,
        cache_write_tokens=written,
        cache_write_1h_tokens=written // 2,
        cache_read_tokens=read,
        output_tokens=300,
    )
    expected = genai_prices.calc_price(
        theirs, model, genai_request_timestamp=datetime.datetime(2026, 12, 1, tzinfo=datetime.UTC)
    )
    assert prices_for(Terms(model, "2026-12-01"), usage.context).of(usage) == pytest.approx(float(expected.total_price))


def test_an_unknown_model_has_no_prices():
    assert prices_for(Terms("no-such-model")) is None
    assert cost.Trips(None).usd(100, 1) is None


@given(st.lists(st.tuples(st.integers(1, 5000), st.floats(0, 1), st.booleans()), min_size=1, max_size=12))
def test_the_prices_of_all_tokens_add_up_to_the_bill_where_the_cache_never_missed(steps):
    usages, context = [], 0
    for growth, cached, hour in steps:
        written = round(growth * (1 - cached))
        context += growth
        usages.append(Usage(0, written, context - written, 0, written if hour else 0))
    growths = [growth for growth, _, _ in steps]
    readings = [cost.reading(usage, PRICES, growth) for usage, growth in zip(usages, growths, strict=True)]
    carried = cost.carrying_prices(readings, [1.0] * len(usages))
    assert sum(price * growth for price, growth in zip(carried, growths, strict=True)) == pytest.approx(
        sum(map(PRICES.of, usages))
    )


def test_a_round_trip_grows_with_the_context_unless_it_is_fixed():
    near, far = (cost.Trips(PRICES, context=size).usd(0, 1) for size in (10_000, 110_000))
    assert far - near == pytest.approx(100_000 * 0.3 / 1e6)
    assert cost.Trips(PRICES, 600, 110_000).usd(0, 1) == cost.Trips(PRICES).usd(600)
