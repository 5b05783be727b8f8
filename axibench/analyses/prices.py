"""Looks up what a provider charges for a request: in genai-prices' data, and in our tables for what it lacks."""

import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from axibench import native
from axibench.analyses.cost import Prices
from axibench.model import engines

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo

_FAST, _BATCH = "fast", "batch"
# Times the standard price. Source: ccusage 20.0.24, cost.rs. genai-prices lists the same for OpenRouter's -fast models.
_FAST_FACTORS = {"claude-opus-4-6": 6.0, "claude-opus-4-7": 6.0, "claude-opus-4-8": 2.0}
# Source: the pricing pages of Anthropic, OpenAI and Google, which halve the price of both tiers.
_TIER_FACTORS = {_BATCH: 0.5, "flex": 0.5}
_CLAUDE_HOUR_FACTOR = 2.0  # a one-hour cache write, times the input price. Source: Anthropic's pricing page.
_SEARCH_USD = 0.01  # Source: the pricing pages of Anthropic and OpenAI, $10 for a thousand searches.

_UNDATED = "2027-01-01"  # whose prices apply where there is no date, so that a result does not change from day to day
_DAWN = "0001-01-01"  # when a model's first prices are taken to start
_NOON = "T12:00"  # stands in for the time of day
_BEDROCK_ID = re.compile(r"^arn:aws|(?:^|[./])(?:anthropic|amazon|meta|mistral|openai|deepseek|qwen)\.[a-z]")
_BEDROCK_AFFIXES = re.compile(r"^(?:[\w-]+\.)?anthropic\.|-v\d+(?::\d+)?$")
_WINDOW_MARK = re.compile(r"\[\w+\]$")  # Claude Code's, as in claude-opus-4-6[1m]


class Terms(NamedTuple):
    """All that decides a request's prices, beside its size. Each is as logged, or empty."""

    model: str
    time: str = ""  # ISO 8601, in UTC
    provider: str = ""
    speed: str = ""
    service_tier: str = ""


class Tariff(NamedTuple):
    """Past a size of context, every token of a request may cost more."""

    thresholds: list[int]  # ascending
    prices: list[Prices]  # up to the first threshold, then past each
    search_usd: float

    def at(self, context: int) -> Prices:
        return self.prices[bisect_left(self.thresholds, context)]


class Calendar(NamedTuple):
    """When a model's prices change."""

    days: list[str]  # ascending
    varies_by_hour: bool

    def first_like(self, time: str) -> str:
        """A moment with the same prices, which stands for every day until they next change."""
        day, hour = (time or _UNDATED)[: len(_UNDATED)], time[len(_UNDATED) :][: len(_NOON)]
        first = self.days[bisect_right(self.days, day) - 1]
        return first + (hour if self.varies_by_hour and len(hour) == len(_NOON) else _NOON)


class LookUps(NamedTuple):
    """What genai-prices has answered. It is slow to import, which a process that knows these may be spared."""

    calendars: dict[tuple[str, str], Calendar | None]  # by model and provider
    tariffs: dict[Terms, Tariff | None]


_known = LookUps({}, {})


def prices_for(terms: Terms, context: int = 0) -> Prices | None:
    """None for a model whose prices are unknown."""
    tariff = _tariff_for(terms)
    return tariff.at(context) if tariff else None


def search_fees(terms: Terms, searches: int) -> float:
    """In dollars, for web searches that the provider ran."""
    if not searches:
        return 0.0
    tariff = _tariff_for(terms)
    return searches * (tariff.search_usd if tariff else _SEARCH_USD)


def looked_up() -> LookUps:
    return LookUps(dict(_known.calendars), dict(_known.tariffs))


def learn(earlier: LookUps) -> None:
    _known.calendars.update(earlier.calendars)
    _known.tariffs.update(earlier.tariffs)


def are_bundled() -> bool:
    """False once the program that calls us has had genai-prices fetch newer prices than it came with."""
    snapshots = sys.modules.get("genai_prices.data_snapshot")
    return snapshots is None or not snapshots.get_snapshot().from_auto_update


def _tariff_for(terms: Terms) -> Tariff | None:
    listed = (terms.model, terms.provider)
    if listed not in _known.calendars:
        _known.calendars[listed] = _calendar(*listed)
    calendar = _known.calendars[listed]
    if calendar is None:
        return None
    engines.ran("genai-prices")
    alike = Terms(terms.model, calendar.first_like(terms.time), terms.provider, terms.speed, terms.service_tier)
    if alike not in _known.tariffs:
        _known.tariffs[alike] = _tariff(*alike)
    return _known.tariffs[alike]


def _calendar(model: str, provider: str) -> Calendar | None:
    listing = _listing(model, provider) if model else None
    if listing is None:
        return None
    from genai_prices.types import StartDateConstraint, TimeOfDateConstraint

    periods = listing.prices if isinstance(listing.prices, list) else []
    constraints = [each.constraint for each in (*periods, *(listing.price_variants or ()))]
    changes = {each.start_date.isoformat() for each in constraints if isinstance(each, StartDateConstraint)}
    return Calendar(sorted({_DAWN, *changes}), any(isinstance(each, TimeOfDateConstraint) for each in constraints))


@lru_cache(1024)
def _listing(model: str, provider: str) -> "ModelInfo | None":
    native.defer_package("genai_prices")
    from genai_prices.data_snapshot import get_snapshot

    for seller, name in _spellings(_WINDOW_MARK.sub("", model.lower()), provider):
        with suppress(LookupError):
            _, found = get_snapshot().find_provider_model(name, None, seller or None, None)
            return found
    return None


def _spellings(model: str, provider: str) -> Iterator[tuple[str, str]]:
    """The providers and names to look a model up by, from the most exact to its maker's own list."""
    if provider:
        yield provider, model
    if _BEDROCK_ID.search(model):
        yield "aws", model
    prefix, slash, rest = model.partition("/")
    if slash:
        yield "openrouter", model
        yield prefix, rest  # as LiteLLM and OpenCode write it
    yield "", model
    bare = _BEDROCK_AFFIXES.sub("", model.rpartition("/")[2])
    yield "", bare
    yield "", bare.replace(".", "-")


def _tariff(model: str, moment: str, provider: str, speed: str, tier: str) -> Tariff | None:
    listing = _listing(model, provider)
    assert listing is not None
    when = datetime.fromisoformat(moment).replace(tzinfo=UTC)
    if model.lower().endswith(f"-{_FAST}"):
        speed = _FAST
    if listing.id.endswith(f"-{_FAST}"):  # its list price is the fast one already
        speed = ""
    by_speed = {"speed": speed}
    by_tier = {"processing": tier} if tier == _BATCH else {"service_tier": tier}
    standard = vars(listing.get_prices(when))
    if standard.get("input_mtok") is None:
        return None

    factor = 1.0
    if speed == _FAST and vars(listing.get_prices(when, by_speed)) == standard:
        dashed = listing.id.replace(".", "-")
        factor *= next((times for name, times in _FAST_FACTORS.items() if name in dashed), 1.0)
    if vars(listing.get_prices(when, by_tier)) == standard:
        factor *= _TIER_FACTORS.get(tier, 1.0)

    listed = vars(listing.get_prices(when, by_speed | by_tier))
    thresholds = sorted({step.start for price in listed.values() for step in getattr(price, "tiers", ())})
    is_claude = "claude" in listing.id
    prices = [_prices(listed, size, factor, is_claude) for size in (0, *(start + 1 for start in thresholds))]
    searches = _price_at(listed.get("web_searches_kcount"), 0)
    return Tariff(thresholds, prices, _SEARCH_USD if searches is None else searches / 1000)


def _prices(listed: dict[str, Any], context: int, factor: float, is_claude: bool) -> Prices:
    def rate(name: str, otherwise: float) -> float:
        price = _price_at(listed.get(f"{name}_mtok"), context)
        return otherwise if price is None else price * factor

    fresh = rate("input", 0)
    write = rate("cache_write", fresh)
    hour = rate("cache_write_1h", fresh * _CLAUDE_HOUR_FACTOR if is_claude else write)
    return Prices(fresh, write, rate("cache_read", fresh), rate("output", 0), hour)


def _price_at(price: Any, context: int) -> float | None:
    if hasattr(price, "tiers"):
        passed = [step.price for step in price.tiers if context > step.start]
        price = passed[-1] if passed else price.base
    return None if price is None else float(price)
