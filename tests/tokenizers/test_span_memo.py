import random

import numpy
import pytest

from axibench.tokenizers import span_memo


def number_of(span):
    return sum(span) * 100 + len(span)


@pytest.mark.parametrize("slot_bits", [2, 17])
def test_each_span_gets_its_own_number_however_few_slots_there_are(slot_bits, monkeypatch):
    monkeypatch.setattr(span_memo, "_SLOT_BITS", slot_bits)
    memo, dice = span_memo.SpanMemo(lambda spans: map(number_of, spans)), random.Random(16)
    for _ in range(50):
        # Spans that differ only in their last byte, or in zeros at their end, on either side of each length of key.
        spans = [b"a" * dice.randrange(30) + dice.choice([b"a", b"b", b"\0", b"\0\0"]) for _ in range(200)]
        edges = numpy.cumsum([0, *map(len, spans)])
        assert memo.between(b"".join(spans), edges).tolist() == list(map(number_of, spans))


def test_a_short_span_is_asked_for_once():
    asked = []

    def numbers_of(spans):
        asked.extend(spans)
        return map(number_of, spans)

    memo = span_memo.SpanMemo(numbers_of)
    for _ in range(3):
        memo.between(b"abab" + b"a longer span", numpy.array([0, 2, 4, 17]))
    assert sorted(asked) == [b"a longer span", b"ab"]
