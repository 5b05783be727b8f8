"""YAML as PyYAML writes it with keys in order and Unicode unescaped, through ryaml's faster emitter."""

import io
import re
from collections.abc import Callable
from typing import Any

from axibench.formats.base import Document, Format, Seam, by_decoding
from axibench.native import compiled_core

# Strings that PyYAML leaves bare and a YAML 1.2 reader takes for numbers, such as the short hash 1234e56.
_NUMBER_IN_1_2 = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)[eE][-+]?[0-9]+|0o[0-7]+|[-+]\.[0-9]+|[-+]?0[0-9]+")
_SLICE = 1000  # rows


def _emit(value: Any, width: int) -> str:
    stream = io.StringIO()
    dumper = compiled_core("ryaml")._RSafeDumper(stream, sort_keys=False, allow_unicode=True, width=width)
    dumper.open()
    dumper.represent(value)
    dumper.close()
    return stream.getvalue().removesuffix("\n").removesuffix("\n...")


def _emit_in_slices(document: Document, change: Callable[[Any], Any], width: int) -> str:
    """The emitter builds a tree of its own, so a long list goes through it a slice at a time."""
    found = document.top_rows
    if found is None or len(found.rows) <= _SLICE:
        return _emit(change(document.value), width)
    slices = (found.rows[start : start + _SLICE] for start in range(0, len(found.rows), _SLICE))
    rows = [_emit(change(each), width) for each in slices]
    if not found.at:
        return "\n".join(rows)
    parts = []
    for key, item in document.value.items():
        if key == found.at[0]:
            parts += [_emit(change({key: [0]}), width).removesuffix("\n- 0"), *rows]
        else:
            parts.append(_emit(change({key: item}), width))
    return "\n".join(parts)


def _dump(document: Document, width: int) -> str:
    """The emitter escapes emoji and cannot be told to quote, so those strings pass through it in disguise."""
    numbers = set(filter(_NUMBER_IN_1_2.fullmatch, document.census.strings))
    wide = [] if document.letters.isascii() else sorted(set(re.findall("[\U00010000-\U0010fffe]", document.letters)))
    if not numbers and not wide:
        return _emit_in_slices(document, lambda value: value, width)
    used = set(document.letters)
    unused = (letter for letter in map(chr, range(0x3400, 0xD7A4)) if letter not in used)
    quoting = "@" + next(unused, "\uf8ff")  # a bare scalar cannot start with @
    disguises = dict(zip(wide, unused, strict=False))
    hide = str.maketrans(disguises)

    def disguise(string: str) -> str:
        return quoting + string if string in numbers else string if string.isascii() else string.translate(hide)

    text = _emit_in_slices(document, lambda value: _with_strings(value, disguise), width).replace(quoting, "")
    reveal = {stand_in: letter for letter, stand_in in disguises.items()}
    return re.sub(f"[{''.join(reveal)}]", lambda match: reveal[match[0]], text) if reveal else text


def _with_strings(value: Any, change: Callable[[str], str]) -> Any:
    if type(value) is dict:
        return {change(key): _with_strings(item, change) for key, item in value.items()}
    if type(value) is list:
        return [_with_strings(item, change) for item in value]
    return change(value) if type(value) is str else value


_losses = by_decoding(
    lambda text: compiled_core("ryaml").loads(text),
    lambda text, at: Seam("\n- ", f"{at[0]}:" if at else ""),
)
FORMATS = [
    Format("yaml", lambda document: _dump(document, 2**31 - 1), _losses),
    Format("yaml-folded", lambda document: _dump(document, 80), _losses),
]
