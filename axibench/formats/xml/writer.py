"""Any value as well-formed XML, on one line. It undoes the reader: `@name` is an attribute, and `#text` is text."""

import re
from collections.abc import Iterator
from typing import Any

from axibench.formats.base import Document, joined
from axibench.formats.xml.names import ATTRIBUTE, CONTENT, ITEM, LIST_ROOT, TEXT, VALUE_ROOT, escape, name_for
from axibench.model.errors import Unsupported
from axibench.model.payload import MAX_BYTES

_REFERENCES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_FORBIDDEN = r"\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"  # XML cannot hold these, even as references
# A parser would turn a bare CR into LF, and any white space in an attribute into a space.
_SPECIAL_IN_TEXT = re.compile(rf"[&<>\r{_FORBIDDEN}]")
_SPECIAL_IN_ATTRIBUTE = re.compile(rf'[&<"\t\n\r{_FORBIDDEN}]')
_DECLARATION = f"{ATTRIBUTE}xmlns:"
_BUILT_IN_PREFIXES = frozenset({"xml"})


def write(document: Document) -> str:
    return joined(_root(document.value), between="")


def _root(value: Any) -> Iterator[str]:
    if type(value) is list:
        return _element(LIST_ROOT, value, _BUILT_IN_PREFIXES)
    if type(value) is dict and len(value) == 1:
        [(key, inner)] = value.items()
        if type(inner) is not list and key not in (VALUE_ROOT, LIST_ROOT):
            return _element(key, inner, _BUILT_IN_PREFIXES)
    return _element(VALUE_ROOT, value, _BUILT_IN_PREFIXES)


def _element(key: str, value: Any, prefixes: frozenset[str]) -> Iterator[str]:
    """`prefixes` are the namespaces that are declared around it."""
    if type(value) is dict:
        yield from _object(key, value, prefixes)
        return
    name = name_for(key, prefixes)
    if value in (None, "", []):
        yield f"<{name}/>"
    elif type(value) is list:
        yield f"<{name}>"
        yield from _member(ITEM, value, prefixes)
        yield f"</{name}>"
    else:
        yield f"<{name}>{_text(value)}</{name}>"


def _object(key: str, members: dict[str, Any], prefixes: frozenset[str]) -> Iterator[str]:
    attributes = {name: value for name, value in members.items() if name.startswith(ATTRIBUTE) and _is_scalar(value)}
    if declared := [name.removeprefix(_DECLARATION) for name, uri in attributes.items() if _declares(name, uri)]:
        prefixes = prefixes.union(declared)
    name = name_for(key, prefixes)
    opening = name + "".join(_attribute(each, value, prefixes) for each, value in attributes.items())
    if len(attributes) == len(members):
        yield f"<{opening}/>"
        return
    yield f"<{opening}>"
    is_alone = len(members) == len(attributes) + 1
    for member, value in members.items():
        if member in attributes:
            continue
        if member == TEXT and is_alone and _is_scalar(value):
            yield _text(value)
        elif member == CONTENT and is_alone and _is_content(value):
            yield from _content(value, prefixes)
        else:
            yield from _member(member, value, prefixes)
    yield f"</{name}>"


def _member(key: str, value: Any, prefixes: frozenset[str]) -> Iterator[str]:
    """A list is its key's element, repeated. An empty list is written once, so that its key is not lost."""
    items = value if type(value) is list and value else [value]
    if len(key) * len(items) > MAX_BYTES:
        raise Unsupported(f"a key, repeated for each item of its list, would pass {MAX_BYTES >> 20} MB")
    for item in items:
        yield from _element(key, item, prefixes)


def _content(parts: list[Any], prefixes: frozenset[str]) -> Iterator[str]:
    for part in parts:
        if type(part) is dict:
            [(key, value)] = part.items()
            yield from _element(key, value, prefixes)
        else:
            yield _text(part)


def _attribute(key: str, value: Any, prefixes: frozenset[str]) -> str:
    if _declares(key, value):
        prefixes = frozenset({"xmlns"})
    name = name_for(key.removeprefix(ATTRIBUTE), prefixes)
    return f' {name}="{_SPECIAL_IN_ATTRIBUTE.sub(_reference, _spelled(value))}"'


def _declares(key: str, uri: Any) -> bool:
    """Whether the attribute binds a prefix to a namespace. The prefixes `xml` and `xmlns` cannot be bound."""
    prefix = key.removeprefix(_DECLARATION)
    return key.startswith(_DECLARATION) and prefix not in ("", "xml", "xmlns") and bool(uri)


def _is_scalar(value: Any) -> bool:
    return type(value) not in (dict, list)


def _is_content(value: Any) -> bool:
    if type(value) is not list or not value:
        return False
    return all(type(part) is str or (type(part) is dict and len(part) == 1) for part in value)


def _text(value: Any) -> str:
    return _SPECIAL_IN_TEXT.sub(_reference, _spelled(value))


def _spelled(value: Any) -> str:
    if value is None:
        return ""
    if type(value) is bool:
        return "true" if value else "false"
    return str(value)


def _reference(found: re.Match[str]) -> str:
    return _REFERENCES.get(found[0]) or escape(found[0])
