"""Passes a whole result, or a surface that is about to be saved, through the masking step."""

import json
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Any

from axibench.model.result import Result, Table
from axibench.model.secrets import known_secrets, mask_known, mask_text
from axibench.model.surface import Command, Surface

Commands = Iterable[Sequence[str]]

# Columns of our own words, which code reads. A password that happens to be "fail" must not change a verdict.
_OWN_WORDS = ("status", "rule", "kind", "strategy", "format", "tokenizer", "part", "protocol")
# A server's settings are masked whatever their names. A shorter one, such as `file` or `info`, is an ordinary word in
# its tools' own names, unless it is known to be a credential.
_SHORTEST_SETTING = 8


def without_secrets(result: Result, commands: Commands) -> Result:
    """For a result that quotes these commands, or what they printed."""
    return _masked(result, partial(mask_text, known=known_secrets(commands, os.environ)))


def without_known_secrets(result: Result, commands: Commands, private: Collection[str] = ()) -> Result:
    """For a result whose names are free of secrets that show, but may echo one that the commands were handed.

    `private` holds the values of servers' headers and environments.
    """
    known = _known(commands, private)
    return _masked(result, partial(mask_known, known=known)) if known else result


def fit_to_save(surface: Surface, commands: Commands, private: Collection[str] = ()) -> Surface:
    """A help page may show a secret as a flag's default. All else stays, so that the page counts the same."""
    mask = partial(mask_known, known=_known(commands, private))

    def masked(command: Command) -> Command:
        command = command._replace(
            summary=mask(command.summary),
            page=command.page and mask(command.page),
            short_page=command.short_page and mask(command.short_page),
        )
        if not private:
            return command
        path, args, flags = (tuple(map(mask, words)) for words in (command.path, command.args, command.flags))
        return command._replace(path=path, args=args, flags=flags)

    servers = (
        each._replace(instructions=mask(each.instructions), tools=tuple(map(mask, each.tools)))
        for each in surface.servers
    )
    return surface._replace(
        commands=tuple(map(masked, surface.commands)), instructions=mask(surface.instructions), servers=tuple(servers)
    )


def as_secret_flags(commands: Commands, private: Collection[str]) -> list[str]:
    """All that is known to be secret, as the one command line that `excerpt` takes: it must mask before it cuts."""
    return [f"--secret={value}" for value in sorted(_known(commands, private))]


def _known(commands: Commands, private: Collection[str]) -> frozenset[str]:
    settings = {value for value in private if len(value) >= _SHORTEST_SETTING}
    in_a_definition = {json.dumps(value, ensure_ascii=False)[1:-1] for value in settings}
    return known_secrets(commands, os.environ) | settings | in_a_definition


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
