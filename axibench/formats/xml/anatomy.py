"""The scanner for XML. The names of elements and attributes are its keys."""

import re
from functools import lru_cache

from axibench.formats.anatomy.marks import COMMENT, HEADER, KEY, PUNCTUATION, QUOTE, VALUE, gap, plain
from axibench.formats.base import Stretches
from axibench.formats.xml.names import ATTRIBUTE, CONTENT, ITEM, LIST_ROOT, TEXT, VALUE_ROOT, key_for
from axibench.model.fields import Field

_QUOTED = r""""[^"]*+"|'[^']*+'"""
_REMARK = r"<!--.*?-->|<\?.*?\?>"
_DOCTYPE = rf"""<!DOCTYPE(?:[^>\["']++|{_QUOTED}|\[(?:{_REMARK}|{_QUOTED}|[^\]])*+\])*+>"""
_PART = re.compile(
    r"(?P<declaration><\?xml\s.*?\?>)"
    rf"|(?P<comment>{_REMARK}|{_DOCTYPE})"
    r"|(?P<cdata><!\[CDATA\[(?P<literal>.*?)\]\]>)"
    r"|(?P<closing></(?P<closed>[^\s>]++)(?P<rest>\s*+>))"
    rf"""|(?P<opening><(?P<name>[^\s/>]++)(?P<attributes>(?:\s++[^\s=/>]++\s*+=\s*+(?:{_QUOTED}))*+)(?P<end>\s*+/?>))"""
    r"|(?P<text>[^<]++|<)",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"(\s++)([^\s=]++)(\s*+=\s*+)({_QUOTED})")
_CDATA_OPENING, _CDATA_CLOSING = plain("<![CDATA[", QUOTE), plain("]]>", QUOTE)


def scan_xml(text: str, root: Field) -> Stretches:
    open_fields: list[Field] = []
    for part in _PART.finditer(text):
        field = open_fields[-1] if open_fields else root
        match part.lastgroup:
            case "opening":
                is_wrapper = not open_fields and part["name"] in (VALUE_ROOT, LIST_ROOT)
                child = root if is_wrapper else _child(field, part["name"])
                yield from _opening_tag(part, child)
                if not part["end"].endswith("/>"):
                    open_fields.append(child)
            case "closing":
                yield field, plain("</", PUNCTUATION) + plain(part["closed"], KEY) + gap(part["rest"])
                del open_fields[-1:]
            case "text" if part[0].isspace():
                yield field, gap(part[0])
            case "text":
                yield _text_field(field), _characters(part[0])
            case "cdata":
                yield _text_field(field), _CDATA_OPENING + plain(part["literal"], VALUE) + _CDATA_CLOSING
            case "declaration":
                yield root, plain(part[0], HEADER)
            case "comment":
                yield root, plain(part[0], COMMENT)


def _opening_tag(tag: re.Match[str], field: Field) -> Stretches:
    yield field, PUNCTUATION + plain(tag["name"], KEY)
    for space, name, equals, quoted in _ATTRIBUTE.findall(tag["attributes"]):
        letters = _attribute_lead(space, name, equals) + QUOTE + _characters(quoted[1:-1]) + QUOTE
        yield field.member(ATTRIBUTE + key_for(name)), letters
    yield field, gap(tag["end"])


@lru_cache(4096)
def _attribute_lead(space: str, name: str, equals: str) -> str:
    return gap(space) + plain(name, KEY) + gap(equals)


def _child(parent: Field, name: str) -> Field:
    if name == ITEM and parent.item:
        return parent.item
    return parent.member(CONTENT).member(key_for(name)).element()


def _text_field(element: Field) -> Field:
    content = element.member(CONTENT)
    return element.member(TEXT) if content is element else content.element()


def _characters(text: str) -> str:
    """A reference such as `&amp;` is XML's way to quote."""
    if "&" not in text:
        return plain(text, VALUE)
    return "".join(plain(part, QUOTE if part.startswith("&") else VALUE) for part in re.split(r"(&#?\w+;)", text))
