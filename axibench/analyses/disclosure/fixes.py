"""Measures small changes to a CLI's help on the walk that an agent makes today, and ranks them with the strategies."""

from typing import NamedTuple

from axibench.analyses.cost import Trips
from axibench.analyses.disclosure.costs import price
from axibench.analyses.disclosure.sizes import Sizes
from axibench.analyses.disclosure.state_once import stated_once
from axibench.analyses.disclosure.strategies import walk_pages
from axibench.model.columns import share
from axibench.model.findings.disclosure import Strategy, StrategyCost
from axibench.model.findings.fixes import Effort, Fix, Fixes, MeasuredFix, RankedChange
from axibench.model.surface import Path, Surface
from axibench.tokenizers.base import Tokenizer

# Both are per cent of the tokens that a typical task reads today.
_WORTH_NAMING = 5  # less is within what the choice of commands changes
_WORTH_DOING_FIRST = 25  # a restructuring nearly always saves more, but it changes what the tool prints to everyone


class _Changed(NamedTuple):
    fix: Fix
    tokens: dict[Path, int]  # of each page afterwards
    pages: int
    share: float


def weigh(surface: Surface, sizes: Sizes, typical: list[StrategyCost], tokenizer: Tokenizer, trips: Trips) -> Fixes:
    """`typical` is what each strategy costs in a typical task."""
    today = next(each for each in typical if each.strategy is Strategy.WALK)
    measured = []
    for changed in filter(None, [_state_once(surface, sizes, tokenizer), _short_help(surface, sizes, tokenizer)]):
        walk = walk_pages(surface, sizes._replace(pages=changed.tokens)).at(today.touched)
        cost = _ranked(changed.fix, Effort.SMALL, price(Strategy.WALK, today.touched, walk, trips), today)
        if (cost.saves or 0) >= _WORTH_NAMING:
            measured.append(MeasuredFix(changed.fix, cost, changed.pages, changed.share))
    measured.sort(key=lambda each: _cheapness(each.cost))
    strategies = [
        _ranked(each.strategy, Effort.NONE if each is today else Effort.RESTRUCTURING, each, today) for each in typical
    ]
    ranking = sorted([*strategies, *(each.cost for each in measured)], key=_cheapness)
    saves_much = any((each.cost.saves or 0) >= _WORTH_DOING_FIRST for each in measured)
    comes_first = saves_much or ranking[0].effort is Effort.SMALL
    return Fixes(measured, ranking, measured[0] if comes_first else None)


def _cheapness(change: RankedChange) -> tuple[float, int]:
    return change.usd or 0, change.with_trips


def _ranked(change: Fix | Strategy, effort: Effort, cost: StrategyCost, today: StrategyCost) -> RankedChange:
    saves = share(today.tokens - cost.tokens, today.tokens)
    return RankedChange(change.value, effort, cost.tokens, cost.round_trips, cost.with_trips, cost.usd, saves)


def _state_once(surface: Surface, sizes: Sizes, tokenizer: Tokenizer) -> _Changed | None:
    pairs = zip(surface.commands, stated_once(surface).commands, strict=True)
    rewritten = {after.path: after.page or "" for before, after in pairs if after.page != before.page}
    if not rewritten:
        return None
    tokens = sizes.pages | _counted(rewritten, tokenizer)
    total = sum(sizes.pages.values())
    gone = share(total - sum(tokens.values()), total) or 0
    return _Changed(Fix.STATE_ONCE, tokens, sum(1 for path in rewritten if path), gone)


def _short_help(surface: Surface, sizes: Sizes, tokenizer: Tokenizer) -> _Changed | None:
    """A sampled page counts as it was printed. The others shrink as the sample does, the root page apart."""
    sampled = {each.path: each.short_page for each in surface.commands if each.short_page and each.page}
    short = _counted(sampled, tokenizer)
    below_root = [path for path in short if path]
    if not below_root:
        return None
    ratio = sum(short[path] for path in below_root) / sum(sizes.pages[path] for path in below_root)
    scaled = {path: round(tokens * ratio) for path, tokens in sizes.pages.items() if path}
    return _Changed(Fix.SHORT_HELP, sizes.pages | scaled | short, len(below_root), ratio * 100)


def _counted(pages: dict[Path, str], tokenizer: Tokenizer) -> dict[Path, int]:
    return dict(zip(pages, tokenizer.count_all(list(pages.values())), strict=True))
