"""What a format loses, found by decoding its text and comparing that with the value."""

from collections.abc import Callable, Iterator
from sys import getsizeof
from typing import Any, NamedTuple

from axibench.formats.base import Document, LossCheck, Losses, TooLargeToDecode
from axibench.model.losses import Loss
from axibench.model.numbers import ExactDecimal
from axibench.model.shape import Collection, Keys

_PART = 2**17  # characters decoded at a time
_LONGEST_PART = 2**21  # a row longer than this is no small thing to decode
_DECODER_COPIES = 2  # of the text, as UTF-8 and as the decoder's own strings


class Seam(NamedTuple):
    """Where a list's text can be cut, and what makes a part a whole document."""

    between_rows: str
    opening: str = ""  # may end with a null, where a part starts with the comma before its first row
    closing: str = ""


def by_decoding(
    decode: Callable[[str], Any], seam: Callable[[str, Keys], Seam] | None = None, node_bytes: int = 150
) -> LossCheck:
    """Fidelity from a round trip. Given a `seam`, a long list is decoded in parts, in a tenth of the memory.

    `node_bytes` is what the decoder holds for each node, beside the value that it returns.
    """

    def losses(document: Document, text: str) -> Losses:
        if not text or text.isspace():
            return (Loss.NESTING,)  # an empty object in TOON or TOML, which no reader can tell from no output
        found = document.top_rows if seam and len(text) > _PART else None
        if seam and found and _equal_in_parts(found, map(decode, _parts(text, seam(text, found.at)))):
            return ()
        if document.room:
            need = document.room.value + node_bytes * document.census.nodes + (1 + _DECODER_COPIES) * getsizeof(text)
            if need > document.room.share:
                raise TooLargeToDecode
        decoded = decode(text)
        return () if decoded == document.value else differences(document.value, decoded)

    return losses


def by_digits(on_floats: LossCheck, on_exact_decimals: LossCheck) -> LossCheck:
    """The slower check, whose decoder keeps every digit, is for the documents that need it."""

    def losses(document: Document, text: str) -> Losses:
        check = on_exact_decimals if document.census.has_exact_decimals else on_floats
        return check(document, text)

    return losses


def _parts(text: str, seam: Seam) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find(seam.between_rows, start + _PART)
        is_last = end < 0
        if is_last:
            end = len(text)
        if end - start > _LONGEST_PART:
            raise TooLargeToDecode
        yield (seam.opening if start else "") + text[start:end] + ("" if is_last else seam.closing)
        start = end


def _equal_in_parts(found: Collection, parts: Iterator[Any]) -> bool:
    rest: dict[str, Any] = {}
    done = 0
    try:
        for part in parts:
            rows = part
            if found.at:
                rows = part.pop(found.at[0])
                rest |= part
            if done and rows[0] is None:
                del rows[0]  # the opening's: every real row is an object
            if rows != found.rows[done : done + len(rows)]:
                return False
            done += len(rows)
    except Exception:  # a row is too long, or a cut fell in another list than the rows
        return False
    return done == len(found.rows) and rest == found.rest


def differences(original: Any, decoded: Any) -> Losses:
    """What kinds of thing a round trip lost."""
    if type(original) is dict and len(original) == 1 and not isinstance(decoded, dict):
        return (Loss.WRAPPER_KEY, *differences(next(iter(original.values())), decoded))
    return tuple(dict.fromkeys(_differences(original, decoded)))


def _differences(original: Any, decoded: Any) -> Iterator[Loss]:
    if type(original) is dict and isinstance(decoded, dict):
        for key, item in original.items():
            if key in decoded:
                yield from _differences(item, decoded[key])
            else:
                yield Loss.NULLS if item is None else Loss.FIELDS
        if decoded.keys() - original.keys():
            yield Loss.ABSENT_FIELDS
    elif type(original) is list and isinstance(decoded, list | tuple):
        if len(original) != len(decoded):
            yield Loss.ITEMS
        for pair in zip(original, decoded, strict=False):
            yield from _differences(*pair)
    elif type(original) in (dict, list):
        yield Loss.NESTING
    elif original is None:
        if decoded is not None:
            yield Loss.NULLS
    elif any(isinstance(original, kind) != isinstance(decoded, kind) for kind in (str, bool)):
        yield Loss.TYPES
    elif original != decoded and (original == original or decoded == decoded):  # NaN differs from itself
        yield Loss.DIGITS if type(original) is ExactDecimal else Loss.VALUES
