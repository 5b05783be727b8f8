"""Reads a large JSON text with orjson, twice as fast, wherever that is sure to give what `json` gives."""

from typing import Any

from axibench.model import engines

# Characters. Below this, importing orjson takes longer than it saves. Above, it reserves too much memory: twelve
# times the text.
SIZES = range(2**18, 2**24)
# Of nodes to characters. orjson holds a tree of its own beside the value, which is heavy where nodes are tiny.
_MOST_COMMAS = 1 / 8


def suits(text: str) -> bool:
    return len(text) in SIZES and text.count(",") + text.count("[") <= len(text) * _MOST_COMMAS


def read(text: str) -> list[Any] | None:
    """The one document, in a list. None leaves the text to `json`. The caller has ruled out long numbers."""
    import orjson

    try:
        value = orjson.loads(text)
        written = orjson.dumps(value)
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        return None
    # orjson keeps the last of two equal keys in silence. A member that went took its colon with it.
    if "\\u003" in text or written.count(b":") != text.count(":"):
        return None
    engines.ran("orjson")
    return [value]
