"""The size of an image in a message, read from the header of its base64 and no further."""

import struct
from binascii import a2b_base64
from typing import Any, NamedTuple

from axibench.readers.transcripts.blocks import is_media

_HEADER = 30  # bytes that hold the size of a PNG, a GIF or a WebP
_JPEG_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}  # the markers of the segments that state the size
_MOST_SEGMENTS = 1000  # before a JPEG's frame; real files have a dozen


class Size(NamedTuple):
    width: int
    height: int


def size_of(block: Any) -> Size | None:
    """None for a block that is no image, or that only points to one, or whose header is damaged."""
    if not is_media(block):
        return None
    try:
        size = _size(_base64_in(block))
    except (ValueError, struct.error):
        return None
    return size if size and size.width and size.height else None


def _base64_in(block: dict[str, Any]) -> str:
    holder = block.get("source") or block.get("image_url") or block.get("inlineData") or block
    data = holder.get("data") or holder.get("url") if type(holder) is dict else holder
    if type(data) is not str:
        return ""
    return data.partition(",")[2] if data.startswith("data:") else data


def _bytes_at(data: str, offset: int, count: int) -> bytes:
    """Four characters hold three bytes."""
    group, skipped = divmod(offset, 3)
    groups = (skipped + count + 2) // 3
    return a2b_base64(data[group * 4 : (group + groups) * 4])[skipped : skipped + count]


def _size(data: str) -> Size | None:
    header = _bytes_at(data, 0, _HEADER)
    if header.startswith(b"\x89PNG"):
        return Size(*struct.unpack_from(">II", header, 16))
    if header.startswith(b"GIF8"):
        return Size(*struct.unpack_from("<HH", header, 6))
    if header.startswith(b"\xff\xd8"):
        return _jpeg_size(data)
    if header.startswith(b"WEBP", 8):
        return _webp_size(header)
    return None


def _jpeg_size(data: str) -> Size | None:
    offset = 2
    for _ in range(_MOST_SEGMENTS):
        lead, marker, length, height, width = struct.unpack(">BBHxHH", _bytes_at(data, offset, 9))
        if lead != 0xFF:
            return None
        if marker in _JPEG_FRAMES:
            return Size(width, height)
        offset += 2 + length
    return None


def _webp_size(header: bytes) -> Size:
    if header.startswith(b"VP8X", 12):  # extended
        return Size(int.from_bytes(header[24:27], "little") + 1, int.from_bytes(header[27:30], "little") + 1)
    if header.startswith(b"VP8L", 12):  # lossless; here and below, each edge has 14 bits
        (bits,) = struct.unpack_from("<I", header, 21)
        return Size((bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1)
    width, height = struct.unpack_from("<HH", header, 26)
    return Size(width & 0x3FFF, height & 0x3FFF)
