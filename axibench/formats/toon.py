"""TOON, with the bytes of python-toon, and the `help[N]:` block that AXI tools add to it."""

import re
from typing import Any

import toons

from axibench.formats.base import Appetite, Document, Format, Indentation, Losses, by_decoding, only_looks_numeric
from axibench.formats.stand_ins import MARK, load_exactly, with_stand_ins
from axibench.model.errors import AxibenchError
from axibench.model.numbers import ExactDecimal, decimal_of
from axibench.model.payload import too_deep

HINT_BLOCK = r"(?m)^help\[(\d+)\]:(.*(?:\n(?:[ \t]+|- ).*)*)"


def _format(name: str, delimiter: str) -> Format:
    def dump(value: Any, floats: set[float]) -> str:
        if all(1e-6 <= abs(number) < 2**53 for number in floats if number):
            return toons.dumps(value, delimiter=delimiter)
        import toon  # toons, 28 times faster, spells floats outside that range differently

        return str(toon.encode(value, {"delimiter": delimiter}))

    def encode(document: Document) -> str:
        document.require_finite()
        census = document.census
        if census.has_exact_decimals:
            return dump(with_stand_ins(document.value, _canonical), census.floats).replace(MARK, "")
        return dump(document.value, census.floats)

    return Format(
        name,
        encode,
        _losses,
        states_count=lambda document: list in document.census.types,
        appetite=Appetite(Indentation.HEADED),
    )


def _losses(document: Document, text: str) -> Losses:
    """Our reader differs from the plain decoder only on hints and on long numbers."""
    census = document.census
    has_hints = type(document.value) is dict and "help" in document.value
    check = by_decoding(read) if has_hints or census.has_exact_decimals else by_decoding(toons.loads, node_bytes=60)
    found = check(document, text)
    # python-toon writes these as the integers that they are in binary: 6.369378175777078e16 ends in 784.
    large = (number for number in census.floats if 2**53 <= abs(number) < 1e21)
    return (*found, "digits") if any(decimal_of(number) != int(number) for number in large) else found


def _canonical(number: ExactDecimal) -> str:
    """From 1e-6 up to 1e21, TOON has no exponent and no trailing zeros."""
    if not 1e-6 <= abs(number) < 1e21:
        return number.text
    digits = format(decimal_of(number), "f")
    return digits.rstrip("0").removesuffix(".") if "." in digits else digits


def _decode_exactly(text: str) -> Any:
    return load_exactly(toons.loads, text)


def has_comments(text: str) -> bool:
    """A comment is a whole line. A `#` after a value is part of that value."""
    return "#" in text and bool(re.search(r"(?m)^ *#", re.sub(HINT_BLOCK, "", text)))


def writes_as(text: str, other_than: Any) -> bool:
    """Whether this very text is the TOON of a value other than the one given."""
    try:
        value = read(text)
        return value != other_than and any(form.encode(Document(value)) == text.strip("\n") for form in FORMATS)
    except AxibenchError:
        return False


def hints_of(block: re.Match[str]) -> list[str]:
    """The hints of a block. Tools often leave out the dashes and quotes that TOON asks for."""
    try:
        hints = toons.loads(block[0])["help"]
        if all(type(hint) is str for hint in hints):
            return list(hints)
    except (ValueError, KeyError):
        pass
    return [line.strip().removeprefix("- ") for line in block[2].split("\n") if line.strip()]


def _holds_hints(block: re.Match[str]) -> bool:
    """False for valid TOON with other things than text in it. `- Next: run it` is a hint that lacks its quotes."""
    try:
        items = toons.loads(block[0])["help"]
    except (ValueError, KeyError):
        return True
    return all(type(item) is str or (type(item) is dict and len(item) == 1) for item in items)


def _without_hints(block: re.Match[str]) -> str:
    return "\n" * block[0].count("\n") if _holds_hints(block) else block[0]  # so that line numbers hold


def _quoted_if_text(line: re.Match[str]) -> str:
    return f'{line[1]}: "{line[2]}"' if only_looks_numeric(line[1], line[2]) else line[0]


def read(text: str) -> Any:
    blocks = list(filter(_holds_hints, re.finditer(HINT_BLOCK, text)))
    text = re.sub(r"(?m)^([\w .-]+): ([0-9]+[.e][0-9]+)$", _quoted_if_text, text)
    try:
        value = _decode_exactly(re.sub(HINT_BLOCK, _without_hints, text))
    except ValueError as error:
        if "nesting depth" in str(error):
            raise too_deep() from None
        cause = str(error).replace(MARK, "").replace("TOON parse error", "broken TOON")[:200]
        raise AxibenchError(cause, "If it was cut off, measure it as text with `axibench count`") from None
    if not blocks:
        return value
    if blocks[0].start() == 0 and type(value) not in (dict, list):
        raise AxibenchError("broken TOON: loose text follows the hints", "Measure it as text with `axibench count`")
    members = value if type(value) is dict and "help" not in value else {"items": value}
    return {**members, "help": [hint for block in blocks for hint in hints_of(block)]}


FORMATS = [_format("toon", ","), _format("toon-tab", "\t"), _format("toon-pipe", "|")]
