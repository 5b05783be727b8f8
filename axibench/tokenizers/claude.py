"""Claude's tokenizers as ctok reconstructs them, without the message frame.

ctok tiles text in Python, at a quarter of a megabyte a second. No piece of its vocabularies reaches across the edge
of a word, a number or a line, so the text is cut there, and each distinct segment is priced once.
"""

from _thread import allocate_lock
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from importlib.util import find_spec

from axibench.model import engines
from axibench.model.errors import AxibenchError
from axibench.tokenizers.base import Tokenizer
from axibench.tokenizers.claude_segments import Segments

VERSIONS = {"claude": "4.8", "claude-legacy": "3.0"}
_BULK_FROM = 500_000  # characters counted so far. They take about as long as numpy takes to load.
_SMALLEST_BULK = 1500  # characters. Fewer take less time than numpy's own overhead.


class _Counter:
    def __init__(self, name: str) -> None:
        self._name = name
        self._segments = Segments(VERSIONS[name])
        self._characters = 0
        self._lock = allocate_lock()

    def count_all(self, texts: Sequence[str]) -> list[int]:
        engines.ran("ctok", self._name)
        characters = sum(map(len, texts))
        with self._lock:
            self._characters += characters
            is_large_job = self._characters >= _BULK_FROM or engines.is_worker()
            if is_large_job and characters >= _SMALLEST_BULK:
                return self._in_bulk(texts)
            return list(map(self._segments.count, texts))

    @cached_property
    def _in_bulk(self) -> Callable[[Sequence[str]], list[int]]:
        from axibench.tokenizers.claude_bulk import Bulk

        return Bulk(self._segments).count_all


def available() -> bool:
    return find_spec("ctok") is not None


@cache
def load(name: str) -> Tokenizer:
    if not available():
        raise AxibenchError(
            f"the {name} tokenizer needs the ctok package, which needs Python 3.12 or later",
            "Install axibench on Python 3.12 or later, or use o200k",
        )
    source = f"ctok, Claude {VERSIONS[name]}, no message frame"
    return Tokenizer(name, "reconstruction", source, _Counter(name).count_all)
