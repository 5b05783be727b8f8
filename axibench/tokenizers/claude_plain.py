"""Prices plain words, and the gaps between them, as ctok would.

ctok writes marks into a text, such as one at each edge of a word, and then finds the fewest pieces that spell it. Most
of its time goes on telling what kind each character is, which for these is known.
"""

import re
import string
from collections.abc import Sequence
from functools import cached_property

from axibench.native.ctok_steps import Ctok
from axibench.tokenizers.unigram import Unigram

SYMBOLS = "→—–…•─│└"  # common in tools' output, and to ctok no different from ASCII punctuation
_APART = "\0"  # between gaps, none of which holds it
_PUNCTUATION = f"[{re.escape(string.punctuation)}{SYMBOLS}]"
_SPACE_BEFORE_PUNCTUATION = re.compile(f" (?={_PUNCTUATION})(?!'{_APART})")  # but not before a quote that opens a word
_SPACE_AFTER_PUNCTUATION = re.compile(f" (?<={_PUNCTUATION} )(?! )")
_ENGINE_FROM = 40_000  # characters spelled so far, which take ctok half as long as SentencePiece takes to load


class Plain:
    def __init__(self, ctok: Ctok) -> None:
        self._ctok = ctok
        self._characters = 0

    def words(self, words: Sequence[str]) -> list[int]:
        """Each is a whole run of ASCII letters."""
        return self._fewest(list(map(self._marked, words)))

    def gaps(self, gaps: Sequence[str]) -> list[int]:
        """Each is all that stands between two words: ASCII white space, digits and punctuation, and `SYMBOLS`.

        Punctuation is marked like a word on a side where it meets a space. One space between two marks is not written.
        """
        opening, closing = self._ctok.opening, self._ctok.closing
        text = _APART + "".join([gap + _APART for gap in gaps])
        text = _SPACE_AFTER_PUNCTUATION.sub(f"{closing} ", text)
        text = _SPACE_BEFORE_PUNCTUATION.sub(f" {opening}", text)
        text = text.replace(_APART, opening + _APART + closing)  # the marks of the words on either side
        text = text.replace(f"{closing} {opening}", closing + opening)
        return self._fewest([marked[1:-1] for marked in text.split(_APART)[1:-1]])

    def _marked(self, word: str) -> str:
        ctok = self._ctok
        if word.isupper() and ctok.fewest_capitals is not None and len(word) >= ctok.fewest_capitals:
            return f"{ctok.all_capitals}{ctok.opening}{word.lower()}{ctok.closing}"
        if word.istitle():
            return f"{ctok.capital}{ctok.opening}{word.lower()}{ctok.closing}"
        return f"{ctok.opening}{word}{ctok.closing}"

    def _fewest(self, marked: list[str]) -> list[int]:
        self._characters += sum(map(len, marked))
        if self._characters < _ENGINE_FROM:
            return list(map(self._ctok.fewest_pieces, marked))
        return self._engine.fewest(marked) if marked else []

    @cached_property
    def _engine(self) -> Unigram:
        return Unigram(self._ctok.pieces.union(string.printable, SYMBOLS))
