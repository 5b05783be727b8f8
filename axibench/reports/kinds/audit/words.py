"""The shape of a rule's words, and the phrases that they share."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from axibench.model.evidence import Sample
from axibench.model.findings.audit import Case
from axibench.model.secrets import excerpt

_QUOTED = 100  # characters of output, enough to recognise a line
_TELLS_OF_AN_ERROR = re.compile(r"(?i)error|unknown|no such|invalid")


class Words(NamedTuple):
    evidence: Callable[[Case[Any]], str]
    fix: str
    needs: str = ""  # what would give the rule something to judge, unless a probe always does


def ending(sample: Sample) -> str:
    return sample.run.stopped.message if sample.run.stopped else exits(sample)


def exits(sample: Sample) -> str:
    return f"exits {sample.run.exit_code}"


def exits_and_prints(sample: Sample) -> str:
    return f"{exits(sample)} and prints {telling_line(sample)}"


def telling_line(sample: Sample) -> str:
    """The line that best says what happened, quoted."""
    lines = [line.strip() for line in sample.text.splitlines() if line.strip()]
    if not lines:
        return "nothing"
    if sample.run.exit_code:
        lines = list(filter(_TELLS_OF_AN_ERROR.search, lines)) or lines
    return quote(sample, lines[0])


def quote(sample: Sample, line: str) -> str:
    return f'"{excerpt(line, _QUOTED, sample.run.argv)}"'
