"""o200k and cl100k, with tiktoken's counts and without its half second of loading.

A process starts on tiktoken with only the ranks that its texts can use, and remembers the cost of each segment. For
a large job, or after many small ones, it loads gigatoken, which is ten times faster from then on.
"""

import re
from _thread import allocate_lock
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, pairwise
from typing import Any

from axibench import native
from axibench.model import engines
from axibench.model.errors import AxibenchError, RunTooLong
from axibench.tokenizers.base import Tokenizer
from axibench.tokenizers.repeats import parts_of
from axibench.tokenizers.vocabulary import Vocabulary

# Part of each encoding's definition, so they must equal tiktoken's to the letter. A test compares them.
_SUFFIX = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_UPPER, _LOWER, _LEAD = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]", r"[^\r\n\p{L}\p{N}]?"
PATTERNS = {
    "o200k": rf"{_LEAD}{_UPPER}*{_LOWER}+{_SUFFIX}|{_LEAD}{_UPPER}+{_LOWER}*{_SUFFIX}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    "cl100k": rf"'(?i:[sdmt]|ll|ve|re)|{_LEAD}+\p{{L}}++"
    r"|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s",
}
# What each Unicode class holds of ASCII. Compiling the whole classes takes a twentieth of a small run.
_IN_ASCII = {
    _UPPER: "[A-Z]",
    _LOWER: "[a-z]",
    r"\p{L}\p{N}": "A-Za-z0-9",
    r"\p{L}": "[A-Za-z]",
    r"\p{N}": "[0-9]",
}

# Both patterns always split after an ASCII letter or digit that is followed by other ASCII, an apostrophe aside.
# So the text on each side can be counted apart. A segment runs from one such place to the next.
_SEGMENT = re.compile(r"[^A-Za-z0-9]*[A-Za-z0-9]*(?:[^\0-&(-\x7f][^A-Za-z0-9]*[A-Za-z0-9]*)*")
_PUNCTUATION = r"[!-/:-@\[-`{-~]"
_CHUNK_END = rf"[A-Za-z0-9](?=[\0-&(-/:-@\[-`{{-\x7f])|\n(?=[^\s/])|{_PUNCTUATION}\n?(?= )"
_CHUNK = 2**18
_RUN = r"[^\W\d_]+|[\W_]+"
LONGEST_RUN = 12 * 2**20  # BPE takes some 50 bytes of memory for each byte of an unbroken run

# A run of small letters, or of punctuation such as `[],[],`, is one piece for both patterns wherever it starts or ends.
_INSIDE_A_RUN = r"[a-z]{4096}|[!-&(-.:-@\[-`{-~]{4096}"
_UNSETTLED = 16  # tokens at the end of a window that what follows may change. They fit in that match, at 128 bytes.

# gigatoken and tiktoken class recently assigned letters differently. On all other characters a test proves them equal.
UNPROVEN = (
    r"[^\0-\u06ff\u0900-\u097f\u0e00-\u0e7f\u1e00-\u2bff\u3000-\u9fff\uac00-\ud7a3\ue000-\uffff\U0001f000-\U0001faff]"
)

# Costs of the light route, in microseconds, and what gigatoken takes to load. A build takes 4 ms, but is charged
# more: a process that keeps needing one is in a loop.
_PER_CHARACTER, _PER_NEW_CHARACTER, _PER_BUILD, _BULK_LOAD = 0.09, 0.7, 60_000, 300_000
_PER_SEARCHED_CHARACTER = 0.015  # to find what repeats. Only the rest is charged as above.
_MOST_AT_ONCE = 2**22  # characters. The search holds every part, which can take twenty times the text's memory.
_PATIENCE = 3 * _BULK_LOAD  # spent on small jobs before loading anyway


class Counter:
    def __init__(self, name: str) -> None:
        self._name = name
        self._vocabulary = Vocabulary(name)
        self._lock = allocate_lock()  # neither gigatoken nor the state below is safe across threads
        self._costs: dict[str, int] = {}
        self._words: set[bytes] = set()
        self._ranks = self._vocabulary.within(bytes([byte]) for byte in range(256))
        self._light: Any = None
        self._only_ascii = True  # of all that the light route has seen
        self._bulk: Any = None
        self._spent = 0.0

    def count_all(self, texts: Sequence[str]) -> list[int]:
        texts = list(map(_well_formed, texts))
        with self._lock:
            counts = self._light_counts(texts)
            if counts is None:
                return [sum(map(len, self._bulk_tokens(text))) for text in texts]
            return counts

    def sizes(self, text: str) -> list[int]:
        with self._lock:
            if self._segment([text]) is None:
                return list(chain.from_iterable(self._size_of[ids].tolist() for ids in self._bulk_tokens(text)))
            size_of = {rank: len(token) for token, rank in self._ranks.items()}
            return list(map(size_of.__getitem__, _encode(self._light, text)))

    def expect(self, characters: int) -> None:
        with self._lock:
            self._load_bulk_if_it_pays(characters * _PER_CHARACTER)

    def _afford(self, cost: float) -> bool:
        """Whether the light route takes on this cost, which is then spent."""
        self._load_bulk_if_it_pays(cost)
        self._spent += cost
        return self._bulk is None

    def _load_bulk_if_it_pays(self, cost: float) -> None:
        # A worker has part of a large job. Which part is chance, and chance must not choose the engine.
        pays = cost > _BULK_LOAD or self._spent + cost > _PATIENCE or engines.is_worker()
        if self._bulk is None and pays:
            import gigatoken

            self._bulk = gigatoken.Tokenizer.from_tiktoken(self._vocabulary.rank_file, self._name)
            self._bulk.encode("")  # imports numpy now, not once in each forked worker
            self._costs, self._words = {}, set()

    def _light_counts(self, texts: Sequence[str]) -> list[int] | None:
        """None once the bulk engine has taken over."""
        characters = sum(map(len, texts))
        if characters > _MOST_AT_ONCE:
            self._load_bulk_if_it_pays(characters * _PER_CHARACTER)
        if not self._afford(characters * _PER_SEARCHED_CHARACTER):
            return None
        parted = list(map(parts_of, texts))
        distinct = list(set[str]().union(*parted))
        segmented = self._segment(distinct)
        if segmented is None:
            return None
        costs = (sum(map(self._costs.__getitem__, segments)) for segments in segmented)
        cost_of = dict(zip(distinct, costs, strict=True))
        return [sum(cost_of[part] * times for part, times in parts.items()) for parts in parted]

    def _segment(self, texts: Sequence[str]) -> list[list[str]] | None:
        """Each text's segments, all of them priced, or None once the bulk engine has taken over."""
        if not self._afford(sum(map(len, texts)) * _PER_CHARACTER):
            return None
        segmented = [_SEGMENT.findall(text) for text in texts]
        new = set[str]().union(*segmented).difference(self._costs)
        words = _words(new) - self._words
        if not self._afford(sum(map(len, words)) * _PER_NEW_CHARACTER):
            return None
        ranks = self._ranks | self._vocabulary.within(words) if words else self._ranks
        only_ascii = self._only_ascii and all(map(str.isascii, texts))
        if self._light is None or len(ranks) > len(self._ranks) or only_ascii != self._only_ascii:
            if not self._afford(_PER_BUILD):
                return None
            pattern = _for_ascii(PATTERNS[self._name]) if only_ascii else PATTERNS[self._name]
            self._light = native.tiktoken_encoder(self._name, pattern, ranks)
            self._ranks, self._only_ascii = ranks, only_ascii
        self._words |= words
        engines.ran("tiktoken", self._name)
        self._costs.update({segment: len(_encode(self._light, segment)) for segment in new})
        return segmented

    def _bulk_tokens(self, text: str) -> Iterator[Any]:
        for chunk in _chunks(text):
            yield from self._in_windows(chunk) or [self._at_once(chunk)]

    def _at_once(self, chunk: str) -> Any:
        if len(chunk) > LONGEST_RUN and any(len(run[0]) > LONGEST_RUN for run in re.finditer(_RUN, chunk)):
            cause = f"the text has an unbroken run of over {LONGEST_RUN >> 20} MB"
            raise RunTooLong(cause, "Count it without that")
        proven = chunk.isascii() or not re.search(UNPROVEN, chunk)
        engines.ran("gigatoken" if proven else "tiktoken", self._name)
        return self._bulk.encode(chunk) if proven else _encode(self._whole, chunk)

    def _in_windows(self, chunk: str) -> list[Any] | None:
        """A long run, encoded a window at a time. None if there is none, or if a cut could have changed a token.

        Tokens are what BPE gives for a whole run exactly if BPE gives back each pair of neighbours from its own
        text. Inside a window that holds already, so only the pair across each cut is tried.
        """
        if len(chunk) <= 2 * _CHUNK:
            return None
        windows: list[Any] = []
        start = 0
        for near in range(_CHUNK, len(chunk), _CHUNK):
            if run := re.compile(_INSIDE_A_RUN).match(chunk, near):
                tokens = self._at_once(chunk[start : run.end()])
                windows.append(tokens[:-_UNSETTLED])
                start = run.end() - int(self._size_of[tokens[-_UNSETTLED:]].sum())
        if not windows:
            return None
        windows.append(self._at_once(chunk[start:]))
        for left, right in pairwise(windows):
            pair = [int(left[-1]), int(right[0])]
            text = self._bulk.decode(pair).decode(errors="replace")
            if list(self._bulk.encode(text)) != pair:
                return None
        return windows

    @cached_property
    def _whole(self) -> native.Encode:
        return native.tiktoken_encoder(self._name, PATTERNS[self._name], self._vocabulary.whole())

    @cached_property
    def _size_of(self) -> Any:
        return self._vocabulary.sizes()


def _for_ascii(pattern: str) -> str:
    for whole, part in _IN_ASCII.items():
        pattern = pattern.replace(whole, part)
    return pattern


def _well_formed(text: str) -> str:
    """A lone surrogate becomes U+FFFD, as in tiktoken."""
    if text.isascii() or not re.search("[\ud800-\udfff]", text):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _encode(encode: native.Encode, text: str) -> list[int]:
    try:
        return encode(text)
    except ValueError as error:
        raise AxibenchError(f"tiktoken cannot split this text: {error}", "Shorten its longest run of spaces") from None


def _words(segments: set[str]) -> set[bytes]:
    """What to look up for these segments. No token joins a digit to other ASCII, so numbers are looked up apart."""
    plain = "\x80".join(filter(str.isascii, segments)).encode("latin-1")
    return set(re.findall(rb"[0-9]+|[^0-9\x80]+", plain)) | {each.encode() for each in segments if not each.isascii()}


def _chunks(text: str) -> Iterator[str]:
    """Parts that can be counted apart, which bounds memory and what an unproven character slows down."""
    start = 0
    while start < len(text):
        cut = re.compile(_CHUNK_END).search(text, start + _CHUNK) if len(text) > start + _CHUNK else None
        chunk = text[start : cut.end() if cut else len(text)]
        yield chunk
        start += len(chunk)


@cache
def load(name: str) -> Tokenizer:
    counter = Counter(name)
    return Tokenizer(name, "exact", f"{name}_base", counter.count_all, counter.sizes, counter.expect)
