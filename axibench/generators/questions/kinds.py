"""Each kind of question, as a lazy stream of all that one table gives."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from decimal import localcontext
from itertools import islice, pairwise
from typing import Any, TypeVar

from axibench.generators.dice import Dice
from axibench.generators.questions.tables import Column, Table, literal
from axibench.model.numbers import decimal_of, number_from
from axibench.model.questions import Kind, Question, Version

Item = TypeVar("Item")

_LONGEST_LIST = 8  # values in an answer
_CUT_OFF_PAIRS = 6  # each version is one more text to encode in every format, and to pay for uncached
_MOST_CUT = 0.2  # the share of rows that a cut-off version may lack; more would show at a glance
_DIGITS = 200  # enough to add any askable numbers exactly


def in_turns(streams: Iterable[Iterable[Item]]) -> Iterator[Item]:
    """One item from each stream in turn, until all are spent."""
    waiting = deque(map(iter, streams))
    while waiting:
        stream = waiting.popleft()
        for item in stream:
            yield item
            waiting.append(stream)
            break


def lookups(table: Table, dice: Dice) -> Iterator[Question]:
    yield from in_turns(_lookups(table, column, dice) for column in dice.shuffled(table.facts))


def finds(table: Table, dice: Dice) -> Iterator[Question]:
    if len(table.rows) > 1:
        yield from in_turns(_finds(table, column, dice) for column in dice.shuffled(table.facts))


def counts(table: Table, dice: Dice) -> Iterator[Question]:
    text = f"How many rows are present in {table.name}?"
    yield Question(Kind.COUNT, text, len(table.rows), table.named_by, table.at)
    yield from in_turns(_counts(table, column, dice) for column in dice.shuffled(table.facts))


def filters(table: Table, dice: Dice) -> Iterator[Question]:
    yield from in_turns(_filters(table, column, dice) for column in dice.shuffled(table.facts))


def aggregates(table: Table, dice: Dice) -> Iterator[Question]:
    numeric = [column for column in table.facts if len(column.ranked) > 1]
    yield from in_turns(_aggregates(table, column, dice) for column in dice.shuffled(numeric))


def cut_offs(table: Table, dice: Dice) -> Iterator[Question]:
    """Pairs with one wording: a version that has all the rows it names, and one that lacks some."""
    for sent in range(len(table.rows), 1, -1)[:_CUT_OFF_PAIRS]:
        text = f"When it was sent, {table.name} had {sent} rows. Were rows cut off, so that fewer are here? Yes or no."
        lost = dice.between(1, max(1, int(sent * _MOST_CUT)))
        for shown in dice.shuffled([sent, sent - lost]):
            yield Question(Kind.CUT_OFF, text, shown < sent, table.named_by, table.at, Version(table.at, shown))


def _lazily_shuffled(items: Sequence[Item], dice: Dice) -> Iterator[Item]:
    left = list(items)
    while left:
        index = dice.between(0, len(left) - 1)
        left[index], left[-1] = left[-1], left[index]
        yield left.pop()


def _lookups(table: Table, column: Column, dice: Dice) -> Iterator[Question]:
    """Values take turns, and the commonest is asked for no more often than the next."""
    groups = column.groups
    if len(table.rows) > 1 and len(groups) < 2:
        return
    waiting = [_lazily_shuffled(rows, dice) for rows in groups if len(rows) > 1]
    first_round = (rows[0] for rows in groups if len(rows) == 1)
    turn = [*first_round, *map(next, waiting)]
    while turn:
        for row in _lazily_shuffled(turn, dice):
            text = f"What is the {column.name} of {table.row_name(row)}?"
            yield Question(Kind.LOOKUP, text, column.values[row], table.cells([row], column, table.id_column))
        following = {rows: row for rows in waiting for row in islice(rows, 1)}
        waiting = list(following)
        turn = list(following.values()) if len(following) > 1 else []


def _finds(table: Table, column: Column, dice: Dice) -> Iterator[Question]:
    for row in _lazily_shuffled([rows[0] for rows in column.groups if len(rows) == 1], dice):
        text = f"Which row of {table.name} has {_equal(column, row)}? Give its {table.id_name}."
        yield Question(Kind.FIND, text, table.id_of(row), table.cells([row], column, table.id_column))


def _equal(column: Column, row: int) -> str:
    return f"{column.name} equal to {literal(column.values[row])}"


def _shared(table: Table, column: Column, dice: Dice) -> Iterator[tuple[str, list[int]]]:
    """Conditions that several rows meet, but not all, each with those rows."""
    for rows in _lazily_shuffled([rows for rows in column.groups if 1 < len(rows) < len(table.rows)], dice):
        yield _equal(column, rows[0]), rows


def _above(column: Column, dice: Dice, most: int) -> Iterator[tuple[str, list[int]]]:
    """Conditions on a number that two to `most` rows meet, each with those rows."""
    top = column.ranked[::-1][: most + 1]
    steps = enumerate(pairwise(map(column.values.__getitem__, top)), start=1)
    sizes = [size for size, (higher, lower) in steps if higher > lower and size > 1]
    for size in _lazily_shuffled(sizes, dice):
        yield f"{column.name} greater than {literal(column.values[top[size]])}", top[:size]


def _counts(table: Table, column: Column, dice: Dice) -> Iterator[Question]:
    for condition, rows in in_turns([_shared(table, column, dice), _above(column, dice, len(table.rows))]):
        text = f"How many rows of {table.name} have {condition}?"
        # Numbers are never shortened, so one row shows whether the field is still there.
        telling = rows[:1] if column.ranked else rows
        yield Question(Kind.COUNT, text, len(rows), table.cells(telling, column), table.at)


def _filters(table: Table, column: Column, dice: Dice) -> Iterator[Question]:
    for condition, rows in in_turns([_shared(table, column, dice), _above(column, dice, _LONGEST_LIST)]):
        if len(rows) <= _LONGEST_LIST:
            text = f"Which rows of {table.name} have {condition}? Give the {table.id_name} of each."
            answer = [table.id_of(row) for row in sorted(rows)]
            yield Question(Kind.FILTER, text, answer, table.cells(rows, column, table.id_column), table.at)


def _aggregates(table: Table, column: Column, dice: Dice) -> Iterator[Question]:
    yield from dice.shuffled(_summaries(table, column, column.ranked, f"all rows of {table.name}", None))
    for other in dice.shuffled(table.facts):
        if other is not column:
            for condition, rows in _shared(table, other, dice):
                scope = f"the rows of {table.name} that have {condition}"
                having = [row for row in rows if column.values[row] is not None]
                yield from dice.some(_summaries(table, column, having, scope, other), 1, 1)


def _summaries(table: Table, column: Column, rows: list[int], scope: str, by: Column | None) -> list[Question]:
    numbers = [column.values[row] for row in rows]
    if len(set(numbers)) < 2:
        return []
    answers = {"sum of": _exact_sum(numbers), "highest": max(numbers), "lowest": min(numbers)}
    cells = table.cells(rows, column, by)
    return [
        Question(Kind.AGGREGATE, f"What is the {word} {column.name} across {scope}?", answer, cells, table.at)
        for word, answer in answers.items()
        if answer != 0  # the first thing that anyone would guess
    ]


def _exact_sum(numbers: list[Any]) -> float:
    if set(map(type, numbers)) == {int}:
        return int(sum(numbers))
    with localcontext(prec=_DIGITS):
        return number_from(format(sum(map(decimal_of, numbers)), "f"))
