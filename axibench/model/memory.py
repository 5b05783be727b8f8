"""The limits on memory, and the refusal of a text whose value alone would pass them."""

import re
from collections.abc import Mapping

from axibench.model.errors import AxibenchError

MB = 10**6
MEMORY = 2000 * MB
MODEST_PAYLOAD = 8 * 2**20  # bytes
MODEST_MEMORY = 600 * MB  # for a payload of up to that size
VALUE_MEMORY = 1400 * MB  # leaves room for the program and one format

_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?'
_BLOCK = 2**20  # characters searched at a time


def require_room_to_read(text: str, weights: Mapping[str, int]) -> None:
    """`weights` gives the bytes that reading takes for each mark in the text."""
    if len(text) <= MODEST_PAYLOAD:
        return
    need = sum(text.count(mark) * weight for mark, weight in weights.items())
    if need > VALUE_MEMORY:  # marks inside strings cost nothing, but take longer to tell apart
        need = _outside_strings(text, weights)
    if need > VALUE_MEMORY:
        raise AxibenchError(
            f"its values would take about {round(need // MB, -2):,} MB of memory, "
            f"over the limit of {VALUE_MEMORY // MB:,} MB",
            "Measure a part or a sample of it, or count it as text with `axibench count`",
        )


def _outside_strings(text: str, weights: Mapping[str, int]) -> int:
    need = 0
    for block in re.finditer(rf'(?:[^"]{{1,64}}+|{_STRING}){{1,{_BLOCK // 64}}}+', text):
        bare = re.sub(_STRING, '""', block[0])
        need += sum(bare.count(mark) * weight for mark, weight in weights.items())
    return need
