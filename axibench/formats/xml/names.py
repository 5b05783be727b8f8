"""How the parts of an XML document are named in a value, and how any key becomes an XML name."""

import re
from functools import lru_cache
from xml.parsers import expat

ATTRIBUTE = "@"  # before an attribute's name
TEXT = "#text"  # the text of an element that also has attributes
CONTENT = "#content"  # the text and children of an element, as a list, where their order matters

# A document has one root, so any other value is written inside one of these.
VALUE_ROOT, LIST_ROOT = "json-value", "json-list"
ITEM = "item"  # an item of a list that has no key

_EMPTY_KEY = "_x_"
_ESCAPE = re.compile(r"_x((?!D[89A-F])(?!0000_)[0-9A-F]{4}|(?:0[1-9A-F]|10)[0-9A-F]{4})_")  # no NUL or surrogate
_REMEMBERED = 4096  # names: rows share a few, and a map of ids must not fill the memory


def escape(character: str) -> str:
    """`_x0020_` for a space, or six digits where four are too few."""
    code = ord(character)
    return f"_x{code:04X}_" if code <= 0xFFFF else f"_x{code:06X}_"


@lru_cache(_REMEMBERED)
def name_for(key: str, prefixes: frozenset[str]) -> str:
    """A colon stays only after one of the namespace `prefixes`, since parsers refuse any other."""
    prefix, _, local = key.partition(":")
    if local and prefix in prefixes:
        return f"{_local_name(prefix)}:{_local_name(local)}"
    return _local_name(key)


@lru_cache(_REMEMBERED)
def key_for(name: str) -> str:
    if name == _EMPTY_KEY:
        return ""
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), name)


def _local_name(key: str) -> str:
    if not key:
        return _EMPTY_KEY
    spelled = [character if _may_follow(character) else escape(character) for character in key]
    if not _may_start(key[0]):
        spelled[0] = escape(key[0])
    for look_alike in re.finditer(r"_(?=x[0-9A-F]{4}|x_\Z)", key):
        spelled[look_alike.start()] = escape("_")
    return "".join(spelled)


@lru_cache(_REMEMBERED)
def _may_start(character: str) -> bool:
    return _is_name(f"{character}a")


@lru_cache(_REMEMBERED)
def _may_follow(character: str) -> bool:
    return _is_name(f"a{character}a")


def _is_name(name: str) -> bool:
    """Asks the parser, whose table of letters is narrower than Python's."""
    if not re.fullmatch(r"[\w.-]+", name):
        return False
    try:
        expat.ParserCreate().Parse(f"<{name}/>", True)
    except expat.ExpatError:
        return False
    return True
