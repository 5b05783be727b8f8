"""ctok's internals: its model, and the steps of its count."""

import os
from collections import defaultdict
from collections.abc import Iterable
from importlib import import_module
from typing import Any

_BETWEEN_PIECES = "\ue000"  # ctok drops private characters from a text, so no piece of its vocabularies has one


class Ctok:
    """The steps inside `ctok.token_count`, which also adds a message frame and spells out every token."""

    def __init__(self, version: str) -> None:
        from ctok import constants, engine

        self._engine = engine
        self._normalize = import_module("ctok.normalize")  # a function of the package has the same name
        self._model = ctok_model(version)
        self.pieces: frozenset[str] = self._model.vocab
        self._trie = _GrowingTrie(self.pieces)
        # The marks that it writes at each edge of a word, and before a word that it has put in small letters.
        self.opening: str = constants.BOW_G
        self.closing: str = constants.EOW_G
        self.capital: str = constants.SHIFT_G
        self.all_capitals: str = constants.CAPS_G
        self.fewest_capitals: int | None = self._model.allcaps_min  # in a word that takes that last mark

    def content(self, text: str) -> int:
        """As `ctok.engine.tile`. The frame ends in two newlines, which are spelled with those that end the text."""
        engine, model = self._engine, self._model
        folded = self._normalize.nfc(text, fold_quotes=model.fold_quotes)
        marked = self._normalize.stream_norm(folded, model, raw_head_space=self._normalize.raw_head_space(text))

        def alone(at: int) -> int:
            return int(engine.char_cost(model, marked[at]))

        newlines = len(folded) - len(folded.rstrip("\n"))
        tail = self.fewest_pieces("\n" * (newlines + 2)) - 1 if newlines else 0
        return int(engine.min_vocab_tile(marked, self._trie.grown_for(marked), alone)[0]) + tail

    def fewest_pieces(self, marked: str) -> int:
        """Of a text that has its marks, and whose every character is one token at most."""
        if marked in self.pieces:
            return 1
        return int(self._engine.min_vocab_tile(marked, self._trie.grown_for(marked), _one_byte)[0])


class _GrowingTrie:
    """`ctok.engine.ReverseTrie`, with only the pieces that end as some part of a text does.

    The whole one takes an eighth of the time of `session` on a small log.
    """

    _END = None  # the key that marks a whole piece
    _ENDING = 4  # characters

    def __init__(self, pieces: Iterable[str]) -> None:
        self.root: dict[str | None, Any] = {}
        self._waiting: dict[str, list[str]] = defaultdict(list)
        for piece in pieces:
            self._waiting[piece[-self._ENDING :]].append(piece)
        for ending in [ending for ending in self._waiting if len(ending) < self._ENDING]:
            self._add(ending)

    def grown_for(self, text: str) -> "_GrowingTrie":
        for start in range(len(text)):
            if (ending := text[start : start + self._ENDING]) in self._waiting:
                self._add(ending)
        return self

    def _add(self, ending: str) -> None:
        for piece in self._waiting.pop(ending):
            node = self.root
            for character in reversed(piece):
                node = node.setdefault(character, {})
            node[self._END] = None


def _one_byte(_position: int) -> int:
    return 1


def ctok_model(version: str) -> Any:
    """`ctok.main._model`, which takes half a second, as it reads the marks in each piece a character at a time.

    ctok still reads the pieces that are one character or hold raw bytes. The marks of the others are replaced at once.
    """
    import ctok.main
    import orjson
    from ctok.constants import ATOM_TO_GLYPH

    family = ctok.main.FAMILIES[ctok.main._family(version)]
    with open(os.path.join(ctok.__path__[0], "data", family.pieces), "rb") as file:
        document = orjson.loads(file.read())
    groups, plain = document["tokens"], []
    for name in groups.keys() - {"bytes_fallback", "contractions"}:
        plain += [piece for piece in groups[name] if "⟨0x" not in piece]
        groups[name] = [piece for piece in groups[name] if len(piece) == 1 or "⟨0x" in piece]
    model = ctok.main.TokenizerModel({"meta": document["meta"] | dict(family.meta), "tokens": groups})
    joined = _BETWEEN_PIECES.join(plain)
    for atom, glyph in ATOM_TO_GLYPH.items():
        joined = joined.replace(atom, glyph)
    model.vocab = model.vocab.union(joined.split(_BETWEEN_PIECES))
    del model.trie  # which lacks those
    return model
