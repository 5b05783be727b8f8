"""Marks a reply against the expected value, by that value's type."""

import json
import re
from collections import Counter
from decimal import Decimal
from typing import Any

from axibench.model.numbers import decimal_of, number_from
from axibench.model.questions import Mark

_LONGEST_SENTENCE = 300  # characters around the answer; more is a discussion, in which any value may turn up
_WRAPPING = " \t\r\n\"'`*“”‘’"
_NUMBER = re.compile(
    r"(?<![\w.])(?<!\w-)-?(?:\d{1,3}(?:[,_\u00a0\u202f]\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?(?:e[-+]?\d{1,4})?"
    r"(?!\w|[.-]\d)"
)
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_NOTHING = re.compile(r"\b(?:null|none|nil|nothing|empty|n/a)\b|^\[\]$")
_DOUBT = re.compile(r"\b(?:or|not|never|cannot|maybe)\b|n't\b")
# In a sentence, text counts only where a value would stand: "it is X", "assigned to X", or "X is the one".
_LEADS_IN = re.compile(r"(?:\b(?:is|are|was|were|it's|be|has|to|by|in|named|called)|[:=])$")
_LEADS_OUT = re.compile(r"(?:is|are|was|were|has|have)\b")
_ANOTHER_CLAUSE = re.compile(r"[,;.\n]\s.*\b(?:is|are|was|were)\b")
_BULLET = re.compile(r"(?m)^ *(?:[-*•]|\d+[.)]) ")


def mark(reply: str, expected: Any, question: str = "") -> Mark:
    """Text that spells a number or a boolean, such as "14", is matched as one.

    With the `question`, numbers that a sentence only repeats from it are not taken for answers.
    """
    said = _final_answer(reply)
    if not said:
        return Mark.UNPARSED
    if _is_exactly(said, expected):
        return Mark.RIGHT
    if len(said) > len(str(expected)) + _LONGEST_SENTENCE:
        return Mark.UNPARSED
    if isinstance(expected, list):
        return _mark_list(said, expected)
    if isinstance(expected, str):
        expected = _typed(expected)
    if expected is None:
        return _right_if(bool(_NOTHING.search(said)) and not _DOUBT.search(said))
    if isinstance(expected, bool):
        return _mark_truth(said, expected)
    if isinstance(expected, int | float):
        return _mark_number(said, decimal_of(expected), _folded(question))
    return _right_if(_states(said, _bare(_folded(expected))))


def _right_if(is_right: bool) -> Mark:
    return Mark.RIGHT if is_right else Mark.WRONG


def _folded(text: str) -> str:
    return text.casefold().replace("\u2212", "-").strip()


def _bare(text: str) -> str:
    return " ".join(text.strip(_WRAPPING).removesuffix(".").strip(_WRAPPING).split())


def _final_answer(reply: str) -> str:
    """Without a model's thinking, a code fence, or the working above a line that starts "Answer:"."""
    said = _folded(reply).rpartition("</think>")[2]
    said = re.sub(r"(?m)^```\w*$", "", said)
    return re.split(r"\n\**(?:final )?answer\**:", said)[-1].strip()


def _typed(text: str) -> Any:
    """Only plain spellings: "007" and "1.10" may be a code and a version."""
    if re.fullmatch(r"-?(?:0|[1-9][0-9]{0,99})", text):
        return int(text)
    if re.fullmatch(r"-?(?:0|[1-9][0-9]*)\.[0-9]*[1-9]", text):
        return number_from(text)
    return _TRUTHS.get(text.casefold(), text)


def _is_exactly(said: str, expected: Any) -> bool:
    if not isinstance(expected, str):
        return False
    escaped = json.dumps(expected, ensure_ascii=False)
    wanted = {_bare(_folded(expected)), _bare(_folded(escaped))} - {""}
    return said == _folded(expected) or _bare(said) in wanted


def _mark_truth(said: str, expected: bool) -> Mark:
    words = re.findall(r"\w+", said)
    truths = {_TRUTHS[word] for word in words if word in _TRUTHS}
    opening = re.match(r"\W*(yes|no|true|false)\W*?[,.:!]\s(?!\W*(?:yes|no|true|false|or)\W*$)", said)
    if opening:  # "Yes, there is no last row"
        return _right_if(_TRUTHS[opening[1]] is expected)
    if not truths:
        return Mark.UNPARSED
    return _right_if(truths == {expected} and not _DOUBT.search(said))


def _numbers(text: str) -> list[Decimal]:
    return [Decimal(re.sub(r"[,_\s]", "", found)) for found in _NUMBER.findall(text)]


def _mark_number(said: str, expected: Decimal, question: str) -> Mark:
    if re.fullmatch(r"-?\d{1,3}(?: \d{3})+(?:\.\d+)?", _bare(said)):
        said = said.replace(" ", "")
    numbers = Counter(_numbers(said))
    if not numbers:
        return Mark.UNPARSED
    is_sentence = re.search(r"[^\W\d]{2}", said)
    if is_sentence and len(numbers) > 1:
        numbers -= Counter(_numbers(question))
    return _right_if(set(numbers) == {expected} and not _DOUBT.search(said))


def _states(said: str, expected: str) -> bool:
    before, found, after = _bare(said).rpartition(expected) if expected else ("", "", "")
    if not found or before[-1:].isalnum() or after[:1].isalnum() or _DOUBT.search(f"{before} {after}"):
        return False
    before, after = before.strip(_WRAPPING), after.strip(_WRAPPING)
    if not before:
        return bool(_LEADS_OUT.match(after)) and not _ANOTHER_CLAUSE.search(after)
    is_one_sentence = not re.search(r"[;.]\s", before)
    return is_one_sentence and bool(_LEADS_IN.search(before)) and not after


def _mark_list(said: str, expected: list[Any]) -> Mark:
    """In any order, with nothing missing and nothing more."""
    if not expected:
        return _right_if(bool(_NOTHING.search(said)))
    spelled = [_bare(_folded(item if isinstance(item, str) else _literal(item))) for item in expected]
    if sorted(spelled) == sorted(map(_bare, _listed(said))):
        return Mark.RIGHT
    # Each value is struck out whole, the longest first, since it may have a comma of its own.
    rest = _BULLET.sub("", said)
    for item in sorted(spelled, key=len, reverse=True):
        rest, found = re.subn(rf"(?<![\w.-]){re.escape(item)}(?:\.0+)?(?![\w-]|\.\w)", "\0", rest, count=1)
        if not found:
            has_no_number = not any(isinstance(each, str | bool) for each in expected) and not _numbers(said)
            return Mark.UNPARSED if has_no_number else Mark.WRONG
    lead = rest.partition("\0")[0]
    opening = re.match(r"(?s).*(?:\b(?:are|is|were)\b|:)", lead)
    if opening and not _DOUBT.search(opening[0]) and not _ANOTHER_CLAUSE.search(opening[0]):
        rest = rest[opening.end() :]
    return _right_if(not re.search(r"\w", re.sub(r"\band\b", "", rest)))


def _literal(item: Any) -> str:
    return "null" if item is None else str(item).removesuffix(".0")


def _listed(said: str) -> list[str]:
    """The texts of a reply that is a JSON list, whose quotes and backslashes are escaped."""
    try:
        items = json.loads(said)
    except (ValueError, RecursionError):
        return []
    return list(map(str, items)) if type(items) is list else []
