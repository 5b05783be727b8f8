"""Finds what there is to ask about in a payload: its tables, and the single values outside them."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from axibench.generators.questions.tables import Table, dotted, is_askable, leaves
from axibench.model.questions import Path
from axibench.model.shape import wrapper_key

_MOST_TABLES = 60  # more add nothing to a quiz of a few thousand questions
_ROWS_OPENED = 30  # of each table, in search of the lists inside them
_MAP_FROM = 3  # entries that are look-alike objects
_SCALAR_MAP_FROM = 100  # entries; no record has so many fields
_ALIKE = 0.8  # the share of a map's entries that have one field in common


class Fact(NamedTuple):
    at: Path
    name: str
    value: Any


class Survey(NamedTuple):
    tables: list[Table]  # the longest outer one first
    facts: list[Fact]


def survey(value: Any) -> Survey:
    parts = list(_parts(value, ()))
    # Some formats drop the key around a whole payload, so no question relies on it.
    wrapper = wrapper_key(value)
    named = []
    for at, part in parts:
        is_wrapped = len(at) > 1 and at[0] == wrapper
        named.append(Fact(at, dotted(at[1:] if is_wrapped else at), part))
    uses = Counter(part.name for part in named)
    named = [part for part in named if uses[part.name] == 1]

    tables = []
    for part in named:
        if type(part.value) in (list, dict) and part.value:
            is_whole = part.at in ((), (wrapper,))
            tables.append(Table(part.at, part.value, "the data" if is_whole else part.name))
    tables.sort(key=lambda table: -len(table.rows))
    del tables[_MOST_TABLES:]
    for table in tables:  # grows as it goes, so lists are found at any depth
        tables.extend(islice(_inner_tables(table), _MOST_TABLES - len(tables)))
    return Survey(tables, [part for part in named if part.at and is_askable(part.value)])


def _parts(value: Any, at: Path) -> Iterator[tuple[Path, Any]]:
    if type(value) is not dict or _is_map(value):
        yield at, value
        return
    for key, item in value.items():
        if at or key != "help":  # a tool's hints are no part of its data
            yield from _parts(item, (*at, key))


def _is_map(value: dict[str, Any]) -> bool:
    """Whether the keys name things, such as packages, and not fields."""
    types = set(map(type, value.values()))
    if types != {dict}:
        return len(value) >= _SCALAR_MAP_FROM and len(types) == 1
    entries_with = Counter(chain.from_iterable(value.values()))
    return len(value) >= _MAP_FROM and max(entries_with.values(), default=0) >= _ALIKE * len(value)


def _inner_tables(table: Table) -> Iterator[Table]:
    for row, entry in enumerate(table.rows[:_ROWS_OPENED]):
        for field, inner in leaves(entry):
            if type(inner) is list and inner:
                name = f"the list {dotted(field)}" if field else "the list"
                at = (*table.at, table.keys[row], *field)
                yield Table(at, inner, f"{name} (in {table.row_name(row)})", table.cells([row], table.id_column))
