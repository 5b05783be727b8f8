"""A bundled OpenAI vocabulary: its rank file, and an index that finds the ranks a text can use."""

import os
import sys
from array import array
from binascii import a2b_base64
from collections.abc import Iterable
from typing import Any

import marisa_trie

DATA = os.path.join(os.path.dirname(__file__), "data")
_LONGEST_TOKEN = 128


class Vocabulary:
    def __init__(self, name: str) -> None:
        self.rank_file = os.path.join(DATA, f"{name}.tiktoken")
        self._trie = marisa_trie.BinaryTrie()
        self._trie.mmap(os.path.join(DATA, f"{name}.trie"))
        self._ranks = array("I")  # by the trie's key number, stored little-endian
        with open(os.path.join(DATA, f"{name}.ranks"), "rb") as file:
            self._ranks.frombytes(file.read())
        if sys.byteorder == "big":
            self._ranks.byteswap()

    def within(self, words: Iterable[bytes]) -> dict[bytes, int]:
        """Every token that occurs in one of `words`, with its rank. BPE can use no other on them."""
        tails = {word[start : start + _LONGEST_TOKEN] for word in words for start in range(len(word))}
        tokens = set[bytes]().union(*map(self._trie.prefixes, tails))
        return {token: self._ranks[self._trie[token]] for token in tokens}

    def sizes(self) -> Any:
        """An array of each token's length in bytes, by rank. It measures the base64, since decoding it all is slow."""
        import numpy

        lines = numpy.fromfile(self.rank_file, numpy.uint8)  # each is a token in base64, a space and its rank
        ends = numpy.flatnonzero(lines == ord(" "))
        starts = numpy.append(0, numpy.flatnonzero(lines == ord("\n"))[:-1] + 1)
        return (ends - starts) // 4 * 3 - (lines[ends - 1] == ord("=")) - (lines[ends - 2] == ord("="))

    def whole(self) -> dict[bytes, int]:
        with open(self.rank_file, "rb") as file:
            tokens = file.read().split()[::2]
        return {token: rank for rank, token in enumerate(map(a2b_base64, tokens))}
