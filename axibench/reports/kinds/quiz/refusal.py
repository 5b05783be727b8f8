"""Why a quiz does not start."""

from axibench.model.errors import AxibenchError
from axibench.model.text import plural
from axibench.reports.cells import money


def over_budget(requests: int, usd: float, budget: float) -> AxibenchError:
    return AxibenchError(
        f"nothing was sent: {plural(requests, 'request')} would cost about {money(usd)}, "
        f"over the budget of {money(budget)}",
        "Raise --budget, or use fewer --questions or --formats. --dry-run gives the estimate for each format",
    )


def too_many(requests: int, most: int) -> AxibenchError:
    return AxibenchError(
        f"nothing was sent: the model's price is unknown, and {requests:,} requests are over the limit of {most:,}",
        f"Add --max-requests {requests} or --prices, or use fewer --questions or --formats",
    )
