"""Puts the questions of a payload in one seeded order, of which a draw is the start."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from axibench.generators.dice import Dice
from axibench.generators.questions import kinds
from axibench.generators.questions.kinds import in_turns
from axibench.generators.questions.survey import Fact, survey
from axibench.generators.questions.tables import Table, spelling
from axibench.model.questions import Cells, Kind, Question
from axibench.model.secrets import mask_text

_COMMONEST_SHARE = 0.25  # of a kind's questions that may have one answer
_MOST_REFUSED = 2000  # in a row; a stream that gives so many guessable questions has no others
_SAME_FACTS = 2  # single values with one answer: most of an object's flags are false


def draw(value: Any, count: int, seed: int = 0) -> list[Question]:
    """The first `count` questions for this seed, or all that there are. A larger draw starts with the same ones."""
    found = survey(value)

    def across_tables(ask: Callable[[Table, Dice], Iterator[Question]]) -> Iterator[Question]:
        streams = [ask(table, Dice(seed, ask.__name__, index)) for index, table in enumerate(found.tables)]
        return in_turns([*streams[:1], in_turns(streams[1:])])  # the main table gets half

    lookups = in_turns([across_tables(kinds.lookups), _of_facts(found.facts, Dice(seed, "facts"))])
    streams = [_fair(lookups, share=1)]  # balanced field by field, as a flag has only two answers
    for ask in (kinds.finds, kinds.counts, kinds.filters, kinds.aggregates):
        streams.append(_fair(across_tables(ask), _COMMONEST_SHARE))
    if found.tables:
        streams.append(kinds.cut_offs(found.tables[0], Dice(seed, "cut-offs")))
    return list(islice(in_turns(streams), count))


def _of_facts(facts: list[Fact], dice: Dice) -> Iterator[Question]:
    times: Counter[str] = Counter()
    for fact in dice.shuffled(facts):
        times[spelling(fact.value)] += 1
        if times[spelling(fact.value)] <= _SAME_FACTS:
            place = Cells(fact.at[:-1], fact.at[-1:], ())
            yield Question(Kind.LOOKUP, f"What is the value of {fact.name}, outside any list?", fact.value, (place,))


def _fair(questions: Iterable[Question], share: float) -> Iterator[Question]:
    """Without repeats, unfit questions, and those whose answer has had its share."""
    asked: set[str] = set()
    times: Counter[str] = Counter()
    refused = 0
    for question in questions:
        answer = spelling(question.answer)
        if question.text in asked or times[answer] > share * len(asked) or _is_unfit(question):
            refused += 1
            if refused == _MOST_REFUSED:
                return
            continue
        refused = 0
        asked.add(question.text)
        times[answer] += 1
        yield question


def _is_unfit(question: Question) -> bool:
    written = f"{question.text} {question.answer}"  # questions and replies are saved, so none may hold a secret
    return _gives_away(question) or mask_text(written) != written


def _gives_away(question: Question) -> bool:
    wording = question.text.casefold()
    answers = question.answer if type(question.answer) is list else [question.answer]
    return all(
        answer in wording and re.search(rf"(?<![^\W_]){re.escape(answer)}(?![^\W_])", wording)
        for answer in map(spelling, answers)
    )
