"""The published claims, each with its figure, its tolerance and the way to measure it again."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from axibench.claims.runs import ROUND_TRIP, Runs, cell

POST = "The best rule in AXI is not the one it leads with"
Measure = Callable[[Runs], float]


class Claim(NamedTuple):
    topic: str
    claim: str
    published: float
    unit: str
    tolerance: float  # in that unit
    measure: Measure
    condition: str = ""  # under which `otherwise` is the fair measure
    otherwise: Measure | None = None

    @property
    def is_count(self) -> bool:
        """A count belongs to the tokenizer that it was made with. A ratio or a conclusion should carry over."""
        return self.unit in ("tokens", "trips", "visits")


def _count(topic: str, claim: str, published: int, measure: Measure) -> Claim:
    """Our wording is not the post's, so a count may differ by a tenth."""
    return Claim(topic, claim, published, "tokens", round(published / 10, 1), measure)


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
        Claim(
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
    _count("Collections", "TOON's header", 12, lambda runs: cell(runs.sweep, "toon_header", "tokens", rows=15)),
    Claim(
        "Collections",
        "The header's share at 3 rows",
        26,
        "%",
        4,
        lambda runs: cell(runs.sweep, "toon_header", "share", rows=3),
    ),
    Claim(
        "Collections",
        "The header's share at 100 rows",
        1,
        "%",
        0.5,
        lambda runs: cell(runs.sweep, "toon_header", "share", rows=100),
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
    Claim(
        "Objects and errors",
        "TOON against json on the detail",
        11.8,
        "%",
        4,
        lambda runs: runs.toon_against("json", "detail"),
    ),
]


def _saving(runs: Runs, against: str) -> float:
    return 100 * (1 - runs.policy("toon") / runs.policy(against))


def _trips_saved(runs: Runs, against: str) -> float:
    return (runs.policy(against) - runs.policy("toon")) / ROUND_TRIP


_SESSION = [
    *(
        _count("A session", f"40 calls in {form}", tokens, partial(Runs.policy, name=form))
        for form, tokens in {"toon": 5215, "json": 7060, "json-pretty": 12_360}.items()
    ),
    *(
        Claim("A session", f"TOON's saving against {form}", figure, "%", 3, partial(_saving, against=form))
        for form, figure in {"json": 26, "json-pretty": 58}.items()
    ),
    *(
        Claim(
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


def _break_even(runs: Runs, column: str) -> float:
    return cell(runs.tmux, "break_even", column, strategy="slice")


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
    Claim(
        "Disclosure",
        "Slicing's overhead",
        9,
        "%",
        3,
        lambda runs: 100 * (runs.strategy("slice", 12) / runs.strategy("manifest", 1) - 1),
    ),
    # These turn on how a fold is worded, which the post does not fix: hence a third.
    *(
        Claim("Disclosure", f"A fold of {level}", tokens, "tokens", round(tokens / 3, 1), partial(_fold, level=level))
        for level, tokens in {"names": 20, _REQUIRED: 54, "signatures": 123}.items()
    ),
    _count("Disclosure", "The help page that a fold saves", 122, partial(_fold, level="names", column="help_page")),
    Claim(
        "Disclosure",
        "Visits that the middle fold pays for",
        12,
        "visits",
        4,
        partial(_fold, level=_REQUIRED, column="pays_for_visits"),
    ),
]


def _quotes_share(runs: Runs) -> float:
    quotes, indentation = (
        sum(row["saves"] for row in runs.detail.tables["syntax"] if row["kind"] == kind)
        for kind in ("quotes", "indentation")
    )
    return float(100 * quotes / (quotes + indentation))


def _formats_share(runs: Runs) -> float:
    steps = runs.wide.tables["what_if"]
    return float(
        100 * sum(row["saves"] for row in steps if "format" in row["change"]) / sum(row["saves"] for row in steps)
    )


def _pruning_saves(runs: Runs) -> float:
    ranked, pruned = (
        cell(runs.trace, "hint_simulation", "tokens", hints=name, follow_rate=25) for name in ("ranked", "pruned")
    )
    return float(pruned < ranked)


_CONCLUSIONS = [
    Claim(
        "Conclusions",
        "TOON saves about 40% against json, on nested rows too",
        -40,
        "%",
        6,
        lambda runs: runs.toon_against("json", "nested"),
        "on flat tables",
        lambda runs: runs.toon_against("json", "list", 1000),
    ),
    Claim(
        "Conclusions",
        "Quotes are most of what TOON's quotes and indentation cost on the detail",
        75,
        "%",
        25,
        _quotes_share,
    ),
    Claim(
        "Conclusions",
        "TOON beats YAML on the detail",
        -4.5,
        "%",
        2.5,
        lambda runs: runs.toon_against("yaml", "detail"),
        "if YAML is folded at 80 columns",
        lambda runs: runs.toon_against("yaml-folded", "detail"),
    ),
    Claim(
        "Conclusions",
        "No two formats change places from o200k's order on the detail",
        0,
        "pairs",
        0,
        lambda runs: len(runs.order.tables.get("order_changes", ())),
    ),
    Claim(
        "Conclusions",
        "Slices are cheaper than the whole surface up to 11 of 12",
        11,
        "slices",
        1,
        partial(_break_even, column="with_trips"),
        "if a round trip is free",
        partial(_break_even, column="without_trips"),
    ),
    Claim("Conclusions", "Format gives most of what can be saved on a wide list", 75, "%", 25, _formats_share),
    Claim(
        "Conclusions",
        "Pruned hints cost less than ranked ones if a quarter are followed (a simulation; 1 is yes)",
        1,
        "",
        0,
        _pruning_saves,
    ),
]
CLAIMS = [*_CONCLUSIONS, *_COLLECTIONS, *_OBJECTS, *_SESSION, *_DISCLOSURE]
