"""TOON, with the bytes of python-toon, and the `help[N]:` block that AXI tools add to it."""

import re
from typing import Any

import toons

from axibench.formats.base import Document, Format, by_decoding, only_looks_numeric
from axibench.model.errors import AxibenchError
from axibench.model.payload import too_deep

HINT_BLOCK = r"(?m)^help\[(\d+)\]:(.*(?:\n(?:[ \t]+|- ).*)*)"


def _format(name: str, delimiter: str) -> Format:
    def encode(document: Document) -> str:
        document.require_finite()
        if all(1e-6 <= abs(number) < 2**53 for number in document.census.floats if number):
            return toons.dumps(document.value, delimiter=delimiter)
        import toon  # toons, 28 times faster, spells floats outside that range differently

        return str(toon.encode(document.value, {"delimiter": delimiter}))

    return Format(name, encode, by_decoding(toons.loads), states_count=lambda document: list in document.census.types)


def hints_of(block: re.Match[str]) -> list[str]:
    """The hints of a block. Tools often leave out the dashes and quotes that TOON asks for."""
    try:
        hints = toons.loads(block[0])["help"]
        if all(type(hint) is str for hint in hints):
            return list(hints)
    except (ValueError, KeyError):
        pass
    return [line.strip().removeprefix("- ") for line in block[2].split("\n") if line.strip()]


def _quoted_if_text(line: re.Match[str]) -> str:
    return f'{line[1]}: "{line[2]}"' if only_looks_numeric(line[1], line[2]) else line[0]


def read(text: str) -> Any:
    blocks = list(re.finditer(HINT_BLOCK, text))
    text = re.sub(r"(?m)^([\w .-]+): ([0-9]+[.e][0-9]+)$", _quoted_if_text, text)
    try:
        value = toons.loads(re.sub(HINT_BLOCK, lambda block: "\n" * block[0].count("\n"), text))
    except ValueError as error:
        if "nesting depth" in str(error):
            raise too_deep() from None
        cause = str(error).replace("TOON parse error", "broken TOON")[:200]
        raise AxibenchError(cause, "If it was cut off, measure it as text with `axibench count`") from None
    if not blocks:
        return value
    members = value if type(value) is dict and "help" not in value else {"items": value}
    return {**members, "help": [hint for block in blocks for hint in hints_of(block)]}


FORMATS = [_format("toon", ","), _format("toon-tab", "\t"), _format("toon-pipe", "|")]
