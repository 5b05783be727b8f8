"""What a field's values say, whatever it is called: whether they tell rows apart, and what they look like."""

import re
from enum import Enum, auto
from typing import Any, NamedTuple

from axibench.model.fields import Field
from axibench.model.findings.profile import Mark, Trait

_SAMPLE = 100  # values: enough to judge a column by, however long the list
_MOST = 0.8  # of the values must have a shape for the column to have it; a few may be odd
_DISTINCT = 0.9  # of the values must differ for them to tell rows apart; real lists repeat a name now and then
_LOOKED_AT = 200  # characters of a value, by which its shape is plain


class Shape(Enum):
    URL = auto()
    TIME = auto()
    OPAQUE = auto()  # a hash or a UUID
    SEVERITY = auto()
    STATE = auto()
    PERCENTAGE = auto()
    PATH = auto()
    NUMBER = auto()
    FLAG = auto()
    PHRASE = auto()
    WORD = auto()


# The first that fits is the shape.
_PATTERNS = {
    Shape.URL: r"[\w+]{1,20}://.*",
    Shape.TIME: r"\d{4}[-/]\d\d[-/]\d\d(?:[T ].*)?|.{1,30} ago|(?:\d{1,4}[smhdy]){1,3}"
    r"|[A-Z][a-z]{2} +\d\d? +(?:\d\d:\d\d(?::\d\d)?|\d{4})",  # as ls and syslog print it
    Shape.SEVERITY: r"(?i:trace|debug|info|note|notice|hint|warn(?:ing)?|error|fatal"
    r"|low|medium|moderate|high|critical)",
    Shape.STATE: r"(?i:ok|up|down|open|closed|pending|queued|running|stopped|exited|done|completed?|success|succeeded"
    r"|pass|passed|fail|failed|failure|skipped|cancell?ed|(?:in)?active|enabled|disabled|(?:un)?healthy|ready)",
    Shape.PERCENTAGE: r"[\d.]+%",
    Shape.NUMBER: r"-?[\d.,]+ ?(?:[kKMGT]i?)?B?",
    Shape.OPAQUE: r"(?:[a-z0-9]+[-:])?(?=[a-fA-F-]*\d)[0-9a-fA-F-]{7,}",
    Shape.PATH: r"(?:[~.]{0,2}/|[A-Z]:\\)\S*|[\w.-]+/[\w./-]+",
    Shape.PHRASE: r"(?s:\S+\s.*)",
}
_ADDRESS = r"\d+(?:\.\d+){2,}"  # or a version: digits and dots, but no quantity


class Column(NamedTuple):
    shape: Shape
    sample: list[str]  # the values that are not blank, as text
    filled: float  # the share of the values that are not blank
    variety: float  # the share of the sample that differs
    length: int  # the median, in characters

    @property
    def tells_rows_apart(self) -> bool:
        return self.variety >= _DISTINCT

    @property
    def is_constant(self) -> bool:
        return len(self.sample) > 1 and len(set(self.sample)) == 1


def sampled(values: list[Any]) -> list[Any]:
    """Values from all over the list, since a sorted one starts with many that are alike."""
    return values[:: len(values) // _SAMPLE + 1]


def column_of(field: Field, marks: tuple[Mark, ...]) -> Column:
    values = sampled(field.element().values)
    filled = [value for value in values if value not in (None, "", [], {})]
    if not filled:
        return Column(Shape.WORD, sample=[], filled=0.0, variety=0.0, length=0)
    sample = [str(value) for value in filled]
    lengths = sorted(map(len, sample))
    return Column(
        shape=Shape.TIME if Trait.TIMESTAMP in marks else _shape(filled, sample),
        sample=sample,
        filled=len(filled) / len(values),
        variety=len(set(sample)) / len(sample),
        length=lengths[len(lengths) // 2],
    )


def _shape(values: list[Any], sample: list[str]) -> Shape:
    types = set(map(type, values))
    if types == {bool}:
        return Shape.FLAG
    if str not in types:
        return Shape.NUMBER
    starts = [text[:_LOOKED_AT] for text in sample]
    if _most_match(_ADDRESS, starts):
        return Shape.WORD
    return next((shape for shape, pattern in _PATTERNS.items() if _most_match(pattern, starts)), Shape.WORD)


def _most_match(pattern: str, texts: list[str]) -> bool:
    matches = filter(re.compile(pattern).fullmatch, texts)
    return len(list(matches)) >= _MOST * len(texts)
