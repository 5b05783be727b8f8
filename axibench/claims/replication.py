"""The post's figures, each with our tolerance and the way to measure it again on look-alike data."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from axibench.analyses.cost import ASSUMED_ROUND_TRIP
from axibench.claims.evidence import saving
from axibench.claims.runs import Runs, cell

Measure = Callable[[Runs], float]


class Figure(NamedTuple):
    topic: str
    name: str
    published: float
    unit: str
    tolerance: float  # in that unit
    measure: Measure


def _count(topic: str, name: str, published: int, measure: Measure) -> Figure:
    """Our wording is not the post's, so a count may differ by a tenth."""
    return Figure(topic, name, published, "tokens", round(published / 10, 1), measure)


_TOON_AGAINST = {
    "json": (-25.8, -35.5, -38.2),
    "json-pretty": (-59.6, -64.1, -65.5),
    "yaml": (-40.3, -49.7, -52.4),
    "toml": (-41.0, -51.4, -54.1),
    "markdown": (-16.4, -8.3, -5.5),
    "markdown-list": (39.4, 8.8, 2.4),
    "csv": (31.4, 21.5, 19.2),
}
_SIZES = (3, 15, 1000)
_COLLECTIONS = [
    *(
        Figure(
            "Collections",
            f"TOON against {form}, {rows:,} rows",
            figure,
            "%",
            6 if rows == 3 else 4,
            partial(Runs.toon_against, form=form, dataset="list", rows=rows),
        )
        for form, figures in _TOON_AGAINST.items()
        for rows, figure in zip(_SIZES, figures, strict=True)
    ),
    *(
        _count(
            "Collections", f"TOON, {rows:,} rows", tokens, partial(Runs.tokens, form="toon", dataset="list", rows=rows)
        )
        for rows, tokens in zip(_SIZES, (46, 198, 12_463), strict=True)
    ),
    _count("Collections", "TOON's header", 12, partial(Runs.header, rows=15)),
    Figure(
        "Collections",
        "The header's share at 3 rows",
        26,
        "%",
        4,
        partial(Runs.header_share, rows=3),
    ),
    Figure(
        "Collections",
        "The header's share at 100 rows",
        1,
        "%",
        0.5,
        partial(Runs.header_share, rows=100),
    ),
]
_OBJECTS = [
    *(
        _count(
            "Objects and errors", f"The {dataset} in {form}", tokens, partial(Runs.tokens, form=form, dataset=dataset)
        )
        for dataset, figures in {
            "detail": {"json": 76, "markdown-kv": 78, "toml": 82, "toon": 85, "yaml-folded": 89, "json-pretty": 102},
            "error": {"toon": 24, "plain": 20},
        }.items()
        for form, tokens in figures.items()
    ),
]


def _saving(runs: Runs, against: str) -> float:
    return saving(runs.session("toon"), runs.session(against))


def _trips_saved(runs: Runs, against: str) -> float:
    return (runs.session(against) - runs.session("toon")) / ASSUMED_ROUND_TRIP


_SESSION = [
    *(
        _count("A session", f"40 calls in {form}", tokens, partial(Runs.session, form=form))
        for form, tokens in {"toon": 5215, "json": 7060, "json-pretty": 12_360}.items()
    ),
    *(
        Figure("A session", f"TOON's saving against {form}", figure, "%", 3, partial(_saving, against=form))
        for form, figure in {"json": 26, "json-pretty": 58}.items()
    ),
    *(
        Figure(
            "A session",
            f"That saving against {form}, at 600 tokens a trip",
            figure,
            "trips",
            1,
            partial(_trips_saved, against=form),
        )
        for form, figure in {"json": 3, "json-pretty": 12}.items()
    ),
]


def _fold(runs: Runs, level: str, column: str = "tokens") -> float:
    return cell(runs.tmux, "fold", column, level=level)


def _break_even(runs: Runs) -> float:
    return cell(runs.tmux, "break_even", "without_trips", strategy="slice")


_REQUIRED = "names and required arguments"
_DISCLOSURE = [
    _count("Disclosure", "The whole surface", 1517, lambda runs: runs.strategy("manifest", 1)),
    _count("Disclosure", "The mean resource", 138, lambda runs: runs.strategy("slice", 1)),
    _count(
        "Disclosure",
        "The largest resource",
        246,
        lambda runs: max(row["tokens"] for row in runs.tmux.tables["resources"]),
    ),
    _count("Disclosure", "Every resource, one by one", 1660, lambda runs: runs.strategy("slice", 12)),
    Figure(
        "Disclosure",
        "Slicing's overhead",
        9,
        "%",
        3,
        lambda runs: 100 * (runs.strategy("slice", 12) / runs.strategy("manifest", 1) - 1),
    ),
    Figure("Disclosure", "Slices that cost as much as the whole", 11, "slices", 1, _break_even),
    # These turn on how a fold is worded, which the post does not fix: hence a third.
    *(
        Figure("Disclosure", f"A fold of {level}", tokens, "tokens", round(tokens / 3, 1), partial(_fold, level=level))
        for level, tokens in {"names": 20, _REQUIRED: 54, "signatures": 123}.items()
    ),
    _count("Disclosure", "The help page that a fold saves", 122, partial(_fold, level="names", column="help_page")),
    Figure(
        "Disclosure",
        "Visits that the middle fold pays for",
        12,
        "visits",
        4,
        partial(_fold, level=_REQUIRED, column="pays_for_visits"),
    ),
]
FIGURES = [*_COLLECTIONS, *_OBJECTS, *_SESSION, *_DISCLOSURE]
