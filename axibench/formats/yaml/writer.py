"""YAML as PyYAML writes it with keys in order and Unicode unescaped, through ryaml's faster emitter."""

import io
import re
from collections.abc import Callable
from typing import Any

from axibench import native
from axibench.formats import pieces
from axibench.formats.base import Document, Losses
from axibench.formats.round_trip import Seam, by_decoding, by_digits
from axibench.formats.stand_ins import MARK, load_exactly, with_stand_ins
from axibench.model.numbers import ExactDecimal
from axibench.model.shape import Keys

_FIRST_ANCHOR = "&id001"
# Strings that PyYAML leaves bare and a YAML 1.2 reader takes for numbers, such as the short hash 1234e56.
_NUMBER_IN_1_2 = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)[eE][-+]?[0-9]+|0o[0-7]+|[-+]\.[0-9]+|[-+]?0[0-9]+")


def _emit(value: Any, width: int) -> str:
    """Without the anchors that the emitter gives to a list or an object that stands in several places."""
    text = _emit_with_anchors(value, width)
    return _emit_with_anchors(_unshared(value), width) if _FIRST_ANCHOR in text else text


def _unshared(value: Any) -> Any:
    if type(value) is dict:
        return {key: _unshared(item) for key, item in value.items()}
    return [_unshared(item) for item in value] if type(value) is list else value


def _emit_with_anchors(value: Any, width: int) -> str:
    stream = io.StringIO()
    dumper = native.yaml_dumper(stream, width)
    dumper.open()
    dumper.represent(value)
    dumper.close()
    return _without_ending(stream.getvalue())


def _without_ending(text: str) -> str:
    return text.removesuffix("\n").removesuffix("\n...")


def _emit_with_tags(value: Any, width: int) -> str:
    from axibench.formats.yaml import tags as yaml_tags

    return _without_ending(yaml_tags.dump(value, width))


def _emit_in_pieces(document: Document, change: Callable[[Any], Any], width: int) -> str:
    """The emitter builds a tree of its own, so a large value goes through it a piece at a time."""
    emit = _emit_with_tags if document.census.has_tags else _emit
    if document.census.nodes <= pieces.PIECE:
        return emit(change(document.value), width)
    parts = []
    for piece in pieces.pieces(document.value):
        if piece.shared is None:
            parts.append(emit(change(piece.value), width))
        else:
            lead, whole = pieces.continuation(change(piece.value), piece.shared)
            parts.append(emit(whole, width).removeprefix(emit(lead, width)))
    return "".join(parts)


def dump(document: Document, width: int) -> str:
    if not document.census.has_exact_decimals:
        return _dump_in_disguise(document, width)
    marked = Document(with_stand_ins(document.value, _as_float), document.census)
    return _dump_in_disguise(marked, width).replace(MARK, "")


def _as_float(number: ExactDecimal) -> str:
    """YAML 1.1, which PyYAML reads, takes an exponent for text unless it has a sign and follows a point."""
    mantissa, _, exponent = number.text.lower().partition("e")
    if not exponent:
        return mantissa
    point = "" if "." in mantissa else ".0"
    sign = "" if exponent.startswith(("+", "-")) else "+"
    return f"{mantissa}{point}e{sign}{exponent}"


def _dump_in_disguise(document: Document, width: int) -> str:
    """The emitter escapes emoji and cannot be told to quote, so those strings pass through it in disguise."""
    numbers = set(filter(_NUMBER_IN_1_2.fullmatch, document.census.strings))
    wide = [] if document.letters.isascii() else sorted(set(re.findall("[\U00010000-\U0010fffe]", document.letters)))
    if not numbers and not wide:
        return _emit_in_pieces(document, lambda value: value, width)
    used = set(document.letters)
    unused = (letter for letter in map(chr, range(0x3400, 0xD7A4)) if letter not in used)
    quoting = "@" + next(unused, "\uf8ff")  # a bare scalar cannot start with @
    disguises = dict(zip(wide, unused, strict=False))
    hide = str.maketrans(disguises)

    def disguise(string: str) -> str:
        if string in numbers:
            return quoting + string
        return string if string.isascii() else string.translate(hide)

    text = _emit_in_pieces(document, lambda value: _with_strings(value, disguise), width).replace(quoting, "")
    reveal = {stand_in: letter for letter, stand_in in disguises.items()}
    return re.sub(f"[{''.join(reveal)}]", lambda match: reveal[match[0]], text) if reveal else text


def _with_strings(value: Any, change: Callable[[str], str]) -> Any:
    if type(value) is dict:
        return {type(key)(change(key)): _with_strings(item, change) for key, item in value.items()}
    if type(value) is list:
        return [_with_strings(item, change) for item in value]
    return change(value) if type(value) is str else value


def _decode(text: str) -> Any:
    return native.load_yaml(text)


def _seam(text: str, at: Keys) -> Seam:
    return Seam("\n- ", f"{at[0]}:" if at else "")


_untagged_losses = by_digits(by_decoding(_decode, _seam), by_decoding(lambda text: load_exactly(_decode, text), _seam))


def losses(document: Document, text: str) -> Losses:
    if not document.census.has_tags:
        return _untagged_losses(document, text)
    from axibench.formats.yaml import reader as yaml_reader

    return by_decoding(yaml_reader.read)(document, text)
