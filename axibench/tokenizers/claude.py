"""Claude's tokenizers as ctok reconstructs them, without the message frame.

ctok tiles text in Python, at a quarter of a megabyte a second. No piece of its vocabularies reaches across the edge
of a word, a number or a line, so the text is cut there. ctok prices each distinct segment once, and the segments of
each distinct line are added up once.
"""

import re
import string
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec

from axibench.model import engines
from axibench.model.errors import AxibenchError
from axibench.tokenizers.base import Tokenizer
from axibench.tokenizers.claude_segments import BATCH, MEMORY, Segments, has_joins

VERSIONS = {"claude": "4.8", "claude-legacy": "3.0"}
_LINE_MEMORY = 2**24  # characters in all the lines remembered
_ENDS_MEMORY = 1000  # most texts open with a letter, a line number or a bracket

# A break is a whole run of newlines between two lines, with the second one's number if a harness has put one there.
# ctok drops control and private characters, which may join two runs, so there is no break beside one.
_NO_EDGE = r"\x01-\x08\n-\x1f\x7f-\x9f\ue000-\uf8ff"
_NOT_AN_EDGE, _LETTER = re.compile(f"[{_NO_EDGE}]"), re.compile("[A-Za-z]")
_BREAK = re.compile(rf"(\n(?<![{_NO_EDGE}]\n)\n*+(?: *+[0-9]++(?=[\t→]))?)(?=[^{_NO_EDGE}])")

# `bytes.split` is several times faster than a regular expression. It finds the words once all else is made a space,
# and the gaps between them once letters are, and their own white space is disguised.
_LETTERS = string.ascii_letters.encode()
_NOT_LETTERS = bytes(range(256)).translate(None, _LETTERS)
_SPACE, _DISGUISED = b" \t\n", b"\1\2\3"
_ONLY_WORDS = bytes.maketrans(_NOT_LETTERS, b" " * len(_NOT_LETTERS))
_ONLY_GAPS = bytes.maketrans(_SPACE + _LETTERS, _DISGUISED + b" " * len(_LETTERS))
_SPACE_RESTORED = bytes.maketrans(_DISGUISED, _SPACE)


class _Stretches(dict[bytes, int]):
    """What a word, or all that stands between two words, costs."""

    def __init__(self, segments: Segments) -> None:
        self._segments = segments

    def __missing__(self, stretch: bytes) -> int:
        if len(self) > MEMORY:
            self.clear()
        cost = self[stretch] = self._segments.cost(stretch.translate(_SPACE_RESTORED).decode())
        return cost


class _Lines(dict[str, int]):
    """What a line, or the break between two, costs in the middle of a text. An agent reads the same lines often."""

    def __init__(self, segments: Segments) -> None:
        self._segments = segments
        self._stretches = _Stretches(segments)
        self._newline = segments["\n"]
        self._characters = 0
        self._ends = lru_cache(_ENDS_MEMORY)(self._added_by_ends)

    def count(self, text: str) -> int:
        if len(text) > BATCH:
            return self._segments.count(text)
        text = text.replace("\r\n", "\n")  # ctok drops a carriage return
        body = text.rstrip("\n")
        if not body or _NOT_AN_EDGE.search(body[0] + body[-1]):
            return self._segments.count(text)
        lines = _BREAK.split(body)
        letter = _LETTER.search(lines[0])
        opening = lines[0][: letter.end()] if letter else lines[0]
        return sum(map(self.__getitem__, lines)) + self._ends(opening, len(text) - len(body))

    def _added_by_ends(self, opening: str, final_newlines: int) -> int:
        """ctok spells the start of a text, up to its first letter, and its last newlines by the frame around them."""
        return self._segments.count(opening + "\n" * final_newlines) - self[opening]

    def __missing__(self, line: str) -> int:
        if len(self) > MEMORY or self._characters > _LINE_MEMORY:
            self.clear()
            self._characters = 0
        is_break = line[0] == "\n"
        cost = self._segments[line] if is_break else self._between_newlines(line) - 2 * self._newline
        self._characters += len(line)
        self[line] = cost
        return cost

    def _between_newlines(self, line: str) -> int:
        text = f"\n{line}\n"
        if has_joins(line):
            return self._segments.in_the_middle(text)
        data = text.encode()
        stretches = data.translate(_ONLY_WORDS).split() + data.translate(_ONLY_GAPS).split()
        return sum(map(self._stretches.__getitem__, stretches))


def available() -> bool:
    return find_spec("ctok") is not None


@cache
def load(name: str) -> Tokenizer:
    if not available():
        raise AxibenchError(
            f"the {name} tokenizer needs the ctok package, which needs Python 3.12 or later",
            "Install axibench on Python 3.12 or later, or use o200k",
        )
    lines = _Lines(Segments(VERSIONS[name]))

    def count_all(texts: Sequence[str]) -> list[int]:
        engines.ran("ctok", name)
        return [lines.count(text) if text else 0 for text in texts]

    return Tokenizer(name, "reconstruction", f"ctok, Claude {VERSIONS[name]}, no message frame", count_all)
