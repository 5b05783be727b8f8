"""A server's definitions, taken apart and counted again after each edit."""

import json
from collections.abc import Sequence

from axibench.analyses.cost import Trips
from axibench.analyses.disclosure.trim import edits, parts
from axibench.analyses.disclosure.trim.edits import EDITS, Draft
from axibench.analyses.disclosure.trim.repeats import repeats_in
from axibench.model.columns import share
from axibench.model.findings.disclosure import Strategy, StrategyCost
from axibench.model.findings.trim import Advice, LongText, RepeatedText, Saving, TextKind, Trim, TrimFindings
from axibench.model.secrets import excerpt
from axibench.model.surface import Surface
from axibench.tokenizers.base import Tokenizer

_EXCERPT = 60  # characters: enough to find the sentence again


def what_to_trim(
    surface: Surface,
    tokenizer: Tokenizer,
    trips: Trips,
    typical: Sequence[StrategyCost],
    deferred_up_front: int,
    argv: Sequence[str],
) -> TrimFindings | None:
    """None for a saved surface whose pages are no longer definitions. `typical` prices a task under each strategy."""
    pages = [command.page or "" for command in surface.commands]
    if not pages or not all(map(_is_definition, pages)):
        return None
    by_strategy = {cost.strategy: cost for cost in typical}
    today, search = by_strategy[Strategy.MANIFEST], by_strategy[Strategy.SEARCH]
    savings = _edit_savings(surface, today.tokens, tokenizer, trips)
    if (saved := today.tokens - deferred_up_front) > 0:
        savings.append(
            Saving(Trim.DEFERRED, len(pages), deferred_up_front, saved, share(saved, today.tokens), search.usd)
        )

    divided = [parts.divide(each.name, each.page or "", tokenizer) for each in surface.commands]
    divided.sort(key=lambda each: -each.size.tokens)
    tools = [each.size for each in divided]
    keywords = [keyword for each in divided for keyword in each.keywords]
    draft = Draft.of(surface)
    return TrimFindings(
        tokens=today.tokens,
        tools=tools,
        keywords=keywords,
        parts=parts.over_all_tools(tools, keywords),
        repeated=[
            RepeatedText(
                excerpt(each.sentence.text, _EXCERPT, argv), each.sentence.parameter, each.tools, each.repeated
            )
            for each in repeats_in(draft.tools, tokenizer)
        ],
        longest=_longest(draft, tokenizer),
        savings=savings,
        advice=_advise(savings, deferring_pays=_is_cheaper(search, today)),
    )


def _is_definition(page: str) -> bool:
    try:
        return isinstance(json.loads(page), dict)
    except (ValueError, RecursionError):
        return False


def _edit_savings(surface: Surface, today: int, tokenizer: Tokenizer, trips: Trips) -> list[Saving]:
    unedited = Draft.of(surface).count(tokenizer)

    def measured(name: Trim, changes: Sequence[Trim]) -> Saving:
        draft = Draft.of(surface)
        places = sum(EDITS[change](draft, tokenizer) for change in changes)
        saved = unedited - draft.count(tokenizer)
        return Saving(name, places, today - saved, saved, share(saved, today), trips.usd(today - saved))

    alone = [measured(change, [change]) for change in EDITS]
    savings = [each for each in alone if each.saved > 0]
    if len(savings) > 1:
        savings.append(measured(Trim.TOGETHER, [each.change for each in savings]))
    return savings


def _longest(draft: Draft, tokenizer: Tokenizer) -> list[LongText]:
    by_kind = {
        TextKind.DESCRIPTION: edits.longest_descriptions(draft, tokenizer),
        TextKind.ENUM: edits.longest_enums(draft, tokenizer),
    }
    found = [
        LongText(each.node.tool.name, each.node.parameter, kind, each.tokens)
        for kind, longest in by_kind.items()
        for each in longest
    ]
    return sorted(found, key=lambda each: -each.tokens)


def _is_cheaper(cost: StrategyCost, other: StrategyCost) -> bool:
    if cost.usd is None or other.usd is None:
        return cost.with_trips < other.with_trips
    return cost.usd < other.usd


def _advise(savings: Sequence[Saving], deferring_pays: bool) -> Advice:
    by_change = {each.change: each for each in savings}
    with_a_loss = [each for each in savings if each.change in EDITS and each.change is not Trim.LABELS]
    return Advice(
        free=by_change.get(Trim.LABELS),
        largest=max(with_a_loss, key=lambda each: each.saved, default=None),
        together=by_change.get(Trim.TOGETHER),
        deferred=by_change.get(Trim.DEFERRED) if deferring_pays else None,
    )
