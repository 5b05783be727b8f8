"""The one masking step, for every command line, excerpt and key that enters a result, a snapshot or a message.

A secret is found by its place, by its shape, or because it is known from a command line or the environment.
Mask a text before cutting it short: half a secret has lost its shape.
"""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from axibench.model.secret_places import is_credential, spans_in_text, starts_in_words
from axibench.model.secret_shapes import PRIVATE_KEY, Span, shaped_spans
from axibench.model.text import without_colour

MASK = "***"
_SHORTEST_KNOWN = 4  # a shorter value, such as the 1 of USE_AUTH=1, is in every text
_SHORTEST_INSIDE_A_WORD = 8  # a shorter one is masked only where it stands alone: `test`, but not `latest`
_SHORTEST_SHAPED = 12  # a vendor's prefix and eight characters
_LONGEST_LINE = 200  # of a command's own, in one of our messages
_READ_ON = 20_000  # characters past an excerpt's end that are read, so that a secret which it cuts is seen whole


def mask_text(text: str, known: Collection[str] = ()) -> str:
    """The text with MASK for each secret. `known` comes from `known_secrets`."""
    return _masked(text, [*_spans(text), *_echoes(text, known)])


def mask_known(text: str, known: Collection[str]) -> str:
    """For a text that is kept to be counted again, where an example of a token has to stay."""
    return _masked(text, list(_echoes(text, known)))


def mask_blocks(text: str) -> str:
    """Masks only the secrets that span lines, and keeps their line breaks, for a text that is then masked by line."""
    if "PRIVATE KEY" not in text:
        return text
    return re.sub(PRIVATE_KEY, lambda key: re.sub(".+", MASK, key[0]), text)


def mask_words(argv: Sequence[str]) -> tuple[str, ...]:
    """A command line with MASK for each secret, word for word."""
    return tuple(map(_masked, argv, _spans_by_word(argv)))


def excerpt(text: str, length: int, argv: Sequence[str] = ()) -> str:
    """The start of something that the command `argv` printed, fit to be quoted."""
    return mask_text(without_colour(text[: length + _READ_ON]), known_secrets([argv], os.environ))[:length]


def last_line(text: str, argv: Sequence[str]) -> str:
    """What a command that failed said last, fit to be quoted."""
    lines = excerpt(text.strip()[-_READ_ON:], _READ_ON, argv).splitlines()
    return lines[-1][:_LONGEST_LINE] if lines else ""


def is_secret(word: str) -> bool:
    """Whether a word or a key is a secret, or holds one."""
    if len(word) < _SHORTEST_SHAPED and word.isidentifier():  # most keys, answered without compiling a pattern
        return False
    return mask_text(word) != word


def holds_secret(argv: Sequence[str]) -> bool:
    """Whether a command line has a secret in it, such as one that the shell put in from the environment."""
    known = known_secrets([], os.environ)
    return any(mask_known(masked, known) != word for word, masked in zip(argv, mask_words(argv), strict=True))


def known_secrets(commands: Iterable[Sequence[str]], environment: Mapping[str, str]) -> frozenset[str]:
    """The secrets that these commands were handed, and so may print in any context."""
    values = {value for name, value in environment.items() if is_credential(name, value) and not _is_setting(value)}
    for value in environment.values():
        if "://" in value:  # such as DATABASE_URL
            values.update(value[span.start : span.end] for span in spans_in_text(value))
    for argv in commands:
        for word, spans in zip(argv, _spans_by_word(argv), strict=True):
            values.update(word[span.start : span.end] for span in spans)
    return maskable(values)


def maskable(values: Iterable[str]) -> frozenset[str]:
    """Those of some private values that are long enough to be told from ordinary text."""
    return frozenset(value for value in values if len(value) >= _SHORTEST_KNOWN)


def _is_setting(value: str) -> bool:
    return value.lower() in ("true", "false", "none")


def _spans(text: str, earlier_words: Sequence[str] = ()) -> list[Span]:
    return [*spans_in_text(text), *shaped_spans(text, earlier_words)]


def _spans_by_word(argv: Sequence[str]) -> Iterator[list[Span]]:
    earlier_words: list[str] = []
    for word, start in zip(argv, starts_in_words(argv), strict=True):
        spans = _spans(word, earlier_words)
        if start is not None:
            spans.append(Span(start, len(word)))
        yield spans
        earlier_words.append(word)


def _echoes(text: str, known: Collection[str]) -> Iterator[Span]:
    for value in known:
        if value in text:
            pattern = re.escape(value)
            if len(value) < _SHORTEST_INSIDE_A_WORD:
                pattern = rf"(?<![A-Za-z0-9]){pattern}(?![A-Za-z0-9])"
            yield from (Span(*found.span()) for found in re.finditer(pattern, text))


def _masked(text: str, spans: list[Span]) -> str:
    """Spans that overlap or touch become one MASK."""
    kept: list[str] = []
    reached = 0
    for span in sorted(spans):
        if span.start > reached or not kept:
            kept.append(text[reached : span.start])
        reached = max(reached, span.end)
    return MASK.join([*kept, text[reached:]])
