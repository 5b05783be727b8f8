"""Checks and resolves the options that several commands share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from axibench import tokenizers
from axibench.cuts import Cuts
from axibench.model.errors import UsageError
from axibench.tokenizers import TokenizerSpec
from axibench.tokenizers.base import Tokenizer

if TYPE_CHECKING:
    from axibench.analyses.cost import Prices, Trips

Item = TypeVar("Item")
Tokenizers = TokenizerSpec | Sequence[TokenizerSpec] | None
Names = str | Sequence[str] | None
PriceList = str | Sequence[float] | Mapping[str, float] | None
TIMEOUT = 30.0  # seconds
_LONGEST_TIMEOUT = 24 * 60 * 60
_LARGEST_NUMBER = 1e9  # no price or weight is near it, and it keeps out infinity


def listed(option: str, given: Any) -> list[Any]:
    """A list from a list, from comma-separated text, or from one item."""
    if given is None:
        return []
    items = list(given) if type(given) in (list, tuple, range) else [given]
    parts: list[Any] = []
    for item in items:
        if type(item) is str:
            parts += [part.strip() for part in item.split(",") if part.strip()]
        else:
            parts.append(item)
    if not parts:
        raise UsageError(f"--{option} is empty", "Give one name, or several with commas between")
    return parts


def whole(option: str, given: Any, least: int = 0, most: int | None = None) -> int:
    try:
        number = int(given) if type(given) is str else given.__index__()
    except (AttributeError, ValueError):
        number = least - 1
    if number < least or (most is not None and number > most):
        span = f"of {least} or more" if most is None else f"from {least} to {most:,}"
        raise UsageError(f"--{option} cannot be {given}", f"Give a whole number {span}")
    return number


def seconds(given: float | str) -> float:
    try:
        if 0 < float(given) <= _LONGEST_TIMEOUT:
            return float(given)
    except (TypeError, ValueError):
        pass
    raise UsageError(f"--timeout cannot be {given}", "Give a number of seconds above 0, up to a day")


def resolve_tokenizers(given: Tokenizers, model: str | None = None) -> list[Tokenizer]:
    """Those asked for, else the model's, else the default."""
    return distinct(map(tokenizers.resolve, listed("tokenizers", given) or [model or tokenizers.DEFAULT]))


def one_tokenizer(given: Tokenizers, model: str | None = None) -> Tokenizer:
    first, *others = resolve_tokenizers(given, model)
    if others:
        raise UsageError("this command counts with one tokenizer at a time", "Run it once for each")
    return first


def distinct(records: Iterable[Any]) -> list[Any]:
    """Drops repeats, and numbers different records that share a name, as two lambdas do."""
    named: dict[str, Any] = {}
    for record in records:
        if record not in named.values():
            unique = record._replace(name=f"{record.name}-{len(named) + 1}") if record.name in named else record
            named[unique.name] = unique
    return list(named.values())


def resolve_cuts(fields: Names, truncate: int | None, limit: int | None) -> Cuts:
    return Cuts(
        tuple(listed("fields", fields)),
        None if truncate is None else whole("truncate", truncate, 1),
        None if limit is None else whole("limit", limit, 1),
    )


def resolve_cap(given: int | None) -> int | None:
    return None if given is None else whole("cap", given, 1)


def named_numbers(option: str, given: Any, names: Sequence[str]) -> dict[str, float]:
    """From a mapping, from `name=number` pairs, or from numbers in the order of `names`."""
    items = [f"{name}={value}" for name, value in given.items()] if hasattr(given, "items") else listed(option, given)
    found = {}
    try:
        for place, item in enumerate(items):
            name, _, number = str(item).rpartition("=")
            found[name.strip().replace("-", "_") or names[place]] = float(number)
        if found.keys() <= set(names) and all(0 <= number < _LARGEST_NUMBER for number in found.values()):
            return found
    except (IndexError, ValueError):
        pass
    raise UsageError(
        f"--{option} cannot be {given}", f"Give numbers for {','.join(names)}, in that order or as name=number"
    )


def resolve_prices(given: PriceList) -> "Prices | None":
    from axibench.analyses.cost import Prices

    if given is None:
        return None
    found = named_numbers("prices", list(given) if isinstance(given, tuple) else given, Prices._fields)
    if missing := [name for name in ("input", "cache_write", "cache_read", "output") if name not in found]:
        raise UsageError(
            f"--prices lacks {', '.join(missing)}", "Give dollars a million tokens, such as 3,3.75,0.30,15"
        )
    return Prices(**{"cache_write_1h": found["cache_write"], **found})


def resolve_trips(
    model: str | None, prices: PriceList, round_trip: int | None, context: int | None
) -> tuple["Trips", str]:
    """How round trips are priced where there is no log, and whose prices those are."""
    from axibench.analyses import cost
    from axibench.analyses.prices import Terms, prices_for

    size = cost.CONTEXT if context is None else whole("context", context)
    fixed = None if round_trip is None else whole("round-trip", round_trip)
    given, model = resolve_prices(prices), model or cost.DEFAULT_MODEL
    found = given or prices_for(Terms(model), size)
    trips = cost.Trips(found, fixed, size)
    if given:
        return trips, "as given"
    return trips, model if found else f"unknown for {model}"


def stated(**options: Any) -> dict[str, Any]:
    """The options to record in a Result's provenance."""
    return {
        name: list(value) if type(value) is tuple else value for name, value in options.items() if value or value == 0
    }
