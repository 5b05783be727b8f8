"""The fewest pieces of a vocabulary that spell a text, found by SentencePiece.

Its unigram model chooses the pieces with the best total score. Where every score is -1, those are the fewest.
"""

import struct
from collections.abc import Iterable

# It loads a model only as a protocol buffer. These are the fields of sentencepiece_model.proto that we set, each with
# its tag. So few are not worth a dependency on protobuf.
_PIECE, _TEXT, _NORMALIZER = b"\x0a", b"\x0a", b"\x1a"
_SCORE = b"\x15" + struct.pack("<f", -1.0)
_IS_UNKNOWN = b"\x18\x02"  # the type of the one piece that every model must have
_LEAVE_SPACES_ALONE = b"\x18\x00\x20\x00\x28\x00"  # add_dummy_prefix, remove_extra_whitespaces, escape_whitespaces

_AFTER_EACH, _ITS_ID = "\1", 0  # the first piece


class Unigram:
    def __init__(self, pieces: Iterable[str]) -> None:
        """Each character of a text must be a piece by itself. No piece or text may hold the control character 1."""
        from sentencepiece import SentencePieceProcessor  # installed only where ctok is

        fields = [_field(_PIECE, _field(_TEXT, piece.encode()) + _SCORE) for piece in (_AFTER_EACH, *pieces)]
        fields.append(_field(_PIECE, _field(_TEXT, b"<unk>") + _IS_UNKNOWN))
        fields.append(_field(_NORMALIZER, _LEAVE_SPACES_ALONE))
        self._processor = SentencePieceProcessor(model_proto=b"".join(fields))

    def fewest(self, texts: list[str]) -> list[int]:
        """They are spelled as one text, which takes half the time of giving SentencePiece a list."""
        ids: list[int] = self._processor.encode(_AFTER_EACH.join([*texts, ""]))
        counts, start = [], 0
        for _ in texts:
            end = ids.index(_ITS_ID, start)
            counts.append(end - start)
            start = end + 1
        return counts


def _field(tag: bytes, value: bytes) -> bytes:
    """Of under 16 kB. Its length is written seven bits to a byte."""
    high, low = divmod(len(value), 0x80)
    return b"%b%c%c%b" % (tag, low | 0x80, high, value)
