"""XML text as a tree of elements. No entity is expanded, and nothing outside the text is opened."""

import re
from typing import NamedTuple, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from axibench.model.errors import AxibenchError, NotStructured

_AS_TEXT = "Measure it as text with `axibench count`, or `axibench profile --read-as text`"
# What holds no references, so that a search passes over it, or else a reference to an entity that XML does not define.
_UNDEFINED_ENTITY = r"(?s)<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|(&(?!(?:lt|gt|amp|quot|apos);)[\w.:-]+;)"


class Tree(NamedTuple):
    root: Element  # names keep their namespace prefixes, and `xmlns` is an attribute like any other
    has_comments: bool  # or processing instructions, or a DOCTYPE: none is part of the data


def tree_of(text: str) -> Tree:
    has_comments = False

    def note_comment(*_: object) -> None:
        nonlocal has_comments
        has_comments = True

    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.specified_attributes = True  # a DTD's default would be copied into every element
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.CommentHandler = note_comment
    parser.ProcessingInstructionHandler = note_comment
    parser.StartDoctypeDeclHandler = note_comment
    parser.EntityDeclHandler = _refuse_entity
    document = text.lstrip()  # the parser allows no blank line above the declaration
    try:
        parser.Parse(document, True)
    except expat.ExpatError as error:
        line = error.lineno + text.count("\n", 0, len(text) - len(document))
        raise _broken(expat.ErrorString(error.code), line) from None
    if "<!DOCTYPE" in text:
        _require_defined_entities(text)
    return Tree(builder.close(), has_comments)


def _refuse_entity(name: str, *_: object) -> NoReturn:
    raise AxibenchError(f"its DOCTYPE declares the XML entity '{name}', and entities are never expanded", _AS_TEXT)


def _require_defined_entities(text: str) -> None:
    """Where a DOCTYPE names a DTD elsewhere, the parser drops an entity such as `&nbsp;` without a word."""
    for found in re.finditer(_UNDEFINED_ENTITY, text):
        if found[1]:
            raise _broken(f"undefined entity {found[1]}", text.count("\n", 0, found.start()) + 1)


def _broken(fault: str, line: int) -> NotStructured:
    return NotStructured(f"broken XML on line {line}: {fault}", _AS_TEXT)
