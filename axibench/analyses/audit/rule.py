"""The shape of a rule."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from axibench.model.evidence import Evidence, SampleKind
from axibench.model.findings.audit import Case

Count = Callable[[str], int]  # a text's tokens


class Rule(NamedTuple):
    principle: int
    name: str
    judge: Callable[[Evidence, Count], Iterable[Case[object]]]  # yields nothing if it has nothing to judge
    probe: SampleKind | None = None  # the kind that it depends on, if confinement can leave it with nothing
