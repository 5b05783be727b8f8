"""A snapshot's field paths, followed through today's value and cleared of secrets."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from axibench.model.fields import ANY_KEY, ITEM, STEP
from axibench.model.secrets import mask_text


class Gap(NamedTuple):
    """Where a path can be followed no further."""

    path: str  # up to the first key that is not there
    holder: str  # the path that was still there; empty for the root
    held: list[Any]  # what stands at `holder`

    @property
    def is_empty(self) -> bool:
        """Whether only empty lists, empty objects and nulls stand where the field was."""
        return all(each in (None, [], {}) for each in self.held)


def is_field(path: str) -> bool:
    """Other parts, such as `(root)` and `(standard error)`, are in brackets. A key that starts with one is quoted."""
    return not path.startswith("(")


def key_of(step: str) -> str:
    name = step.removeprefix(".")
    if name.startswith('"'):
        with suppress(ValueError):
            return str(json.loads(name))
    return name


def gaps(paths: Iterable[str], value: Any) -> list[Gap]:
    """The fields that the value lacks, each named once, at its top.

    Keys are looked up in the value itself, since whether they fold into `*` depends on how many there are today.
    """
    reached: dict[str, list[Any]] = {"": [value]}
    found: dict[str, Gap] = {}
    for path in filter(is_field, paths):
        holder = here = ""
        for step in re.findall(STEP, path):
            above, here = here, here + step
            if here not in reached:
                reached[here] = _below(reached[above], step)
            if reached[here]:
                holder = here
            elif step.removeprefix(".") not in (ITEM, ANY_KEY):  # fewer items are no lost field, but their fields are
                found.setdefault(here, Gap(here, holder, reached[holder]))
                break
    return list(found.values())


def _below(values: list[Any], step: str) -> list[Any]:
    if step == ITEM:
        return [item for each in values if type(each) is list for item in each]
    objects = [each for each in values if type(each) is dict]
    if step.removeprefix(".") == ANY_KEY:
        return [member for each in objects for member in each.values()]
    key = key_of(step)
    return [each[key] for each in objects if key in each]


def without_secrets(parts: dict[str, int], known: Collection[str]) -> dict[str, int]:
    """Folds each key that is a secret into `*`."""

    @cache
    def folded(step: str) -> str:
        key = key_of(step)
        if mask_text(key, known) == key:
            return step
        return f".{ANY_KEY}" if step.startswith(".") else ANY_KEY

    cleared: Counter[str] = Counter()
    for path, tokens in parts.items():
        cleared[re.sub(STEP, lambda step: folded(step[0]), path) if is_field(path) else path] += tokens
    return dict(cleared)
