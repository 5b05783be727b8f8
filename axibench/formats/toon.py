"""TOON, with the bytes of python-toon, and the `help[N]:` block that AXI tools add to it."""

import re
from typing import Any

import toons

from axibench.formats.base import (
    Appetite,
    Document,
    Exactness,
    Format,
    Indentation,
    Losses,
    Specimen,
    Stretches,
    only_looks_numeric,
)
from axibench.formats.reading import Claim, Parsed, Reader, Sample
from axibench.formats.round_trip import by_decoding
from axibench.formats.stand_ins import MARK, load_exactly, with_stand_ins
from axibench.model import engines
from axibench.model.errors import AxibenchError, BrokenToon, MiscountedToon
from axibench.model.losses import Loss
from axibench.model.numbers import ExactDecimal, decimal_of
from axibench.model.payload import too_deep

_PLAIN_FROM, _PLAIN_BELOW = 1e-6, 1e21  # the numbers that TOON spells without an exponent
_EXACT_BELOW = 2**53  # from here, a float cannot hold every integer
_SUFFIXES = ("toon",)
_BYTES_FOR = {"[": 104, "\n": 250, ",": 70}  # measured on CPython 3.13
HINT_BLOCK = r"(?m)^help\[(\d+)\]:(.*(?:\n(?:[ \t]+|- ).*)*)"
# What YAML gives a meaning to, and TOON would leave as part of a string.
_ONLY_YAML = (
    r"(?m): (?:'.*'|~|[|>][-+]?|\*\w+|&\S+ [\[{!].*|!\S+ .*"
    r"|True|False|TRUE|FALSE|Null|NULL|-?\.inf|\.nan|0[xo]\w+)$"
    r"|^ *(?:<<:|'|\? )"  # a merge, and keys that TOON would put in double quotes
    r'|^(?! *")[^:\n]*+:(?=\S).*: '  # a key with a colon in it
)
# A `#` that is set off by more than a space, or that follows anything but words.
_PLAINLY_A_COMMENT = r"""(?::|: (?:[-+.\d]+|(?i:true|false|null)|~|[|>][-+]?|[*&]\w+)|["'\]} \t]) # """


def _format(name: str, delimiter: str, variant_of: str | None = None) -> Format:
    def dump(value: Any, floats: set[float]) -> str:
        if all(_PLAIN_FROM <= abs(number) < _EXACT_BELOW for number in floats if number):
            engines.ran("toons")
            return toons.dumps(value, delimiter=delimiter)
        import toon  # toons, 28 times faster, spells floats outside that range differently

        engines.ran("python-toon")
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
        states_count=_states_count,
        reference="python-toon",
        suffixes=() if variant_of else _SUFFIXES,
        scan=_scan,
        exactness=Exactness.BY_DESIGN,
        variant_of=variant_of,
        appetite=Appetite(Indentation.HEADED),
    )


def _losses(document: Document, text: str) -> Losses:
    """Our reader differs from the plain decoder only on hints and on long numbers."""
    census = document.census
    has_hints = type(document.value) is dict and "help" in document.value
    check = by_decoding(read) if has_hints or census.has_exact_decimals else by_decoding(toons.loads, node_bytes=60)
    found = check(document, text)
    # python-toon writes these as the integers that they are in binary: 6.369378175777078e16 ends in 784.
    large = (number for number in census.floats if _EXACT_BELOW <= abs(number) < _PLAIN_BELOW)
    return (*found, Loss.DIGITS) if any(decimal_of(number) != int(number) for number in large) else found


def _canonical(number: ExactDecimal) -> str:
    """From 1e-6 up to 1e21, TOON has no exponent and no trailing zeros."""
    if not _PLAIN_FROM <= abs(number) < _PLAIN_BELOW:
        return number.text
    digits = format(decimal_of(number), "f")
    return digits.rstrip("0").removesuffix(".") if "." in digits else digits


def _decode_exactly(text: str) -> Any:
    engines.ran("toons")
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
        # toons has one exception for every fault, so only its message tells a wrong count from the rest.
        is_miscounted = "Array declared length" in str(error) or "Invalid array length" in str(error)
        fault = MiscountedToon if is_miscounted else BrokenToon
        raise fault(cause, "If it was cut off, measure it as text with `axibench count`") from None
    if not blocks:
        return value
    if blocks[0].start() == 0 and type(value) not in (dict, list):
        raise BrokenToon("broken TOON: loose text follows the hints", "Measure it as text with `axibench count`")
    members = value if type(value) is dict and "help" not in value else {"items": value}
    return {**members, "help": [hint for block in blocks for hint in hints_of(block)]}


def _parse(text: str, guessing: bool) -> Parsed:
    return Parsed(read(text), "toon", has_comments=has_comments(text))


def _claim(sample: Sample) -> Claim:
    if sample.opens_with_counted_header:
        return Claim.SURE
    if not sample.opens_as_outline:
        return Claim.NO
    if sample.has_counted_header:
        at_margin = re.search(r"(?m)^[\w.]+\[\d+\](?:\{.*\})?:", sample.text)
        return Claim.SURE if at_margin or _READER.can_read(sample.text) else Claim.NO
    return Claim.SURE if _is_plain_toon(sample.text) else Claim.NO


def _is_plain_toon(text: str) -> bool:
    """TOON without arrays is nearly YAML, but YAML would drop the `#12` of `title: Fix #12`."""
    if re.search(r"(?m)^ *(?:-|#)", text) or re.search(_ONLY_YAML, text) or re.search(_PLAINLY_A_COMMENT, text):
        return False
    try:
        value = toons.loads(text)
    except ValueError:
        return False
    if type(value) is not dict:
        return False
    # An AXI tool's `key: value` lines are unquoted, colons and all. A key with nothing after it is YAML's null.
    flat = not re.search(r"(?m)^ |:$|: [\[{]|^[^:\n]* [^:\n]* [^:\n]*:", text)
    return flat or (toons.dumps(value) == text.strip("\n") and not re.search(r"(?m)^( *)\S+:$(?!\n\1 )", text))


def _doubts(sample: Sample, parsed: Parsed) -> tuple[str, ...]:
    if " # " not in sample.text or sample.has_counted_header:
        return ()
    line = sample.text.count("\n", 0, sample.text.index(" # ")) + 1
    return (f"read as TOON, where the # on line {line} is text; in a file named .yaml it could start a comment",)


def _states_count(document: Document) -> bool:
    return list in document.census.types


def _scan(specimen: Specimen) -> Stretches:
    from axibench.formats.anatomy.lines import scan_lines

    return scan_lines(specimen.text, specimen.root)


_READER = Reader("toon", _parse, _BYTES_FOR, _claim, _SUFFIXES, _scan, _states_count, title="TOON", doubts=_doubts)
READERS = [_READER]
TOON = _format("toon", ",")
FORMATS = [TOON, _format("toon-tab", "\t", variant_of="toon"), _format("toon-pipe", "|", variant_of="toon")]
