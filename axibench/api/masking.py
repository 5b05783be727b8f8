"""Passes a whole result, or a surface that is about to be saved, through the masking step."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Any

from axibench.model.result import Result, Table
from axibench.model.secrets import known_secrets, mask_known, mask_text
from axibench.model.surface import Surface

Commands = Iterable[Sequence[str]]

# Columns of our own words, which code reads. A password that happens to be "fail" must not change a verdict.
_OWN_WORDS = ("status", "rule", "kind", "strategy", "format", "tokenizer")


def without_secrets(result: Result, commands: Commands) -> Result:
    """For a result that quotes these commands, or what they printed."""
    return _masked(result, partial(mask_text, known=known_secrets(commands, os.environ)))


def without_known_secrets(result: Result, commands: Commands) -> Result:
    """For a result whose names are free of secrets that show, but may echo one that the commands were handed."""
    known = known_secrets(commands, os.environ)
    return _masked(result, partial(mask_known, known=known)) if known else result


def fit_to_save(surface: Surface, commands: Commands) -> Surface:
    """A help page may show a secret as a flag's default. All else stays, so that the page counts the same."""
    mask = partial(mask_known, known=known_secrets(commands, os.environ))
    masked = (
        each._replace(
            summary=mask(each.summary),
            page=each.page and mask(each.page),
            short_page=each.short_page and mask(each.short_page),
        )
        for each in surface.commands
    )
    return surface._replace(commands=tuple(masked))


def _masked(result: Result, mask_one: Callable[[str], str]) -> Result:
    mask = cache(mask_one)  # cells repeat

    def value(item: Any) -> Any:
        if isinstance(item, list):
            return [value(each) for each in item]
        return mask(item) if isinstance(item, str) else item

    def members(items: Mapping[str, Any]) -> dict[str, Any]:
        return {key: item if key in _OWN_WORDS else value(item) for key, item in items.items()}

    tables = {name: Table(table.columns, list(map(members, table.rows))) for name, table in result.tables.items()}
    steps = [step._replace(command=[mask(word) for word in step.command]) for step in result.next_steps]
    return result._replace(
        tables=tables, about=members(result.about), findings=members(result.findings), next_steps=steps
    )
