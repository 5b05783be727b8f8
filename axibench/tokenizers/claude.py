"""Claude's tokenizers as ctok reconstructs them, without the message frame.

ctok tiles text in Python, at a quarter of a megabyte a second. No piece of its vocabularies reaches across the edge
of a word, a number or a line, so the text is cut there. ctok prices each distinct segment once, and the segments of
each distinct line are added up once.
"""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec

from axibench.model import engines
from axibench.model.errors import AxibenchError
from axibench.tokenizers.base import Tokenizer
from axibench.tokenizers.claude_lines import Lines
from axibench.tokenizers.claude_segments import Segments

VERSIONS = {"claude": "4.8", "claude-legacy": "3.0"}


def available() -> bool:
    return find_spec("ctok") is not None


@cache
def load(name: str) -> Tokenizer:
    if not available():
        raise AxibenchError(
            f"the {name} tokenizer needs the ctok package, which needs Python 3.12 or later",
            "Install axibench on Python 3.12 or later, or use o200k",
        )
    lines = Lines(Segments(VERSIONS[name]))

    def count_all(texts: Sequence[str]) -> list[int]:
        engines.ran("ctok", name)
        return list(map(lines.count, texts))

    return Tokenizer(name, "reconstruction", f"ctok, Claude {VERSIONS[name]}, no message frame", count_all)
