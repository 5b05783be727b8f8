"""Claude's tokenizers as ctok reconstructs them, without the message frame.

ctok tiles text in Python, at a quarter of a megabyte a second. No piece of its vocabularies reaches across the start
of a word or a number, so the text is cut there, and ctok prices each distinct segment once.
"""

import re
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec

from axibench.model.errors import AxibenchError
from axibench.tokenizers.base import Tokenizer

VERSIONS = {"claude": "4.8", "claude-legacy": "3.0"}
_FRAMES = {"4.8": 6, "3.0": 7}
_MEMORY = 400_000  # segments remembered

# Cut before an ASCII letter or digit whose left neighbour is printable ASCII of another class. An apostrophe binds to
# what follows it, and a space is spelled differently before a digit, so neither is cut from it.
_CUT = re.compile(r"(?=[0-9A-Za-z])(?:(?<=[\t\n -&(-@\[-`{-~])(?![0-9])|(?<=[\t\n!-&(-/:-~])(?=[0-9]))")
_DIGITS = frozenset("0123456789")


class _Costs(dict[str, int]):
    """What a segment costs in the middle of a text, found by counting it before a stand-in for the next one."""

    def __init__(self, version: str) -> None:
        self.version = version
        self._letter = self.direct("a")
        self._opening_digit = self.direct("0") - self._letter  # a message may pay extra to open with a number

    def direct(self, text: str) -> int:
        import ctok

        return int(ctok.token_count(text, self.version)) - _FRAMES[self.version]

    def opening(self, segment: str) -> int:
        return self._opening_digit if segment[:1] in _DIGITS else 0

    def __missing__(self, segment: str) -> int:
        if len(self) > _MEMORY:
            self.clear()
        following = "0" if segment[-1].isalpha() else "a"
        self[segment] = cost = self.direct(segment + following) - self._letter - self.opening(segment)
        return cost

    def count(self, text: str) -> int:
        *segments, last = _CUT.split(text)
        return sum(map(self.__getitem__, segments)) + self.direct(last) - self.opening(last) + self.opening(text)


def available() -> bool:
    return find_spec("ctok") is not None


@cache
def load(name: str) -> Tokenizer:
    if not available():
        raise AxibenchError(
            f"the {name} tokenizer needs the ctok package, which needs Python 3.12 or later",
            "Install axibench on Python 3.12 or later, or use o200k",
        )
    costs = _Costs(VERSIONS[name])

    def count_all(texts: Sequence[str]) -> list[int]:
        return [costs.count(text) if text else 0 for text in texts]

    return Tokenizer(name, "reconstruction", f"ctok, Claude {VERSIONS[name]}, no message frame", count_all)
