import subprocess
import sys

LOOK_UP_AND_THEN_IMPORT = """
import sys
from axibench.analyses.prices import Terms, prices_for

ours = prices_for(Terms("claude-opus-4-6"))
assert "genai_prices.update_prices" not in sys.modules

import genai_prices.data
from genai_prices import UpdatePrices, Usage, calc_price

assert genai_prices.__version__ and genai_prices.data.providers
assert float(calc_price(Usage(input_tokens=1000), "claude-opus-4-6").total_price * 1000) == ours.input
assert not hasattr(genai_prices, "no_such_name")
"""


def test_a_deferred_package_is_whole_for_a_program_that_imports_it_later():
    subprocess.run([sys.executable, "-c", LOOK_UP_AND_THEN_IMPORT], check=True)
